//! Terrain solved from noise, paint, rails and stations. Knows nothing of any engine.
//!
//! Describe the world in [`Inputs`], call [`Terrain::build`], then query the [`Terrain`] or draw it through a
//! [`view::View`]. Passing the previous terrain to the next build redoes only what changed, and gives the same
//! bits as building afresh. Parallel work runs on the current rayon pool.
//!
//! `IVec2` counts samples or pixels. `DVec2` and `DVec3` are metres in the terrain's local space, where the grid
//! is centred on the origin. The `y` of a 2D vector runs along local Z.

// This crate is a front over `belvedere-internal`. It names each released item, so that nothing new shows through.
// A type is re-exported for as long as it has its released shape. The others are copies of that shape, in `released`,
// which convert to and from what is there now.

mod released;

pub use belvedere_internal::glam;
pub use belvedere_internal::terrain::BuildError;
pub use released::inputs::Inputs;
pub use released::terrain::{Change, Terrain};

/// Caves, overhangs, tunnels and holes.
pub mod cave {
    pub use crate::released::tools::Carving;
    pub use belvedere_internal::model::volume::Volume;
    pub use belvedere_internal::solve::cave::{CELLS, Caves, MAX_CHUNKS, Openings, Surface, Vertex, with_mesher};
    pub use belvedere_internal::tools::carve::Carver;
}

/// The stored form of maps and layers.
pub mod codec {
    pub use belvedere_internal::grid::codec::{DecodeError, VERSION};
}

/// Reports of bad input and of constraints that cannot all hold.
pub mod diagnostic {
    pub use crate::released::diagnostic::{Code, Diagnostic};
    pub use belvedere_internal::model::diagnostic::Subject;
}

/// Edit layers, and the strokes that sculpt them.
pub mod edit {
    pub use crate::released::tools::{LayerPatch, MaskStroke, Sculpting};
    pub use belvedere_internal::model::layer::{Deltas, Edit, Layer};
    pub use belvedere_internal::tools::sculpt::{Blend, Preset, Sculptor, Stamp, StampShape, Towards};
}

/// Erosion, which makes an edit layer.
pub mod erosion {
    pub use crate::released::tools::Erosion;
    pub use belvedere_internal::tools::erosion::Eroded;
}

/// Samples stored in square tiles that are shared between copies.
pub mod grid {
    pub use belvedere_internal::grid::{Dirty, Grid, Lattice, Rect, Sample, TILE, TILE_SIDE, Tile, TileMap, box_blur};
}

/// Everything that a terrain is made from, and the limits on it.
pub mod inputs {
    pub use crate::released::inputs::Inputs;
    pub use belvedere_internal::grid::MAX_RESOLUTION;
    pub use belvedere_internal::model::inputs::{BUILT_IN_MASKS, MAX_HEIGHT, MAX_REACH};
}

/// The progress of a build, and the way to cancel it.
pub mod monitor {
    pub use belvedere_internal::monitor::{Cancelled, Monitor};
}

/// What shapes the natural ground.
pub mod natural {
    pub use belvedere_internal::model::island::Island;
    pub use belvedere_internal::model::profile::Profile;
}

/// The noise that the base is made of.
pub mod noise {
    pub use belvedere_internal::noise::{Fractal, MAX_OCTAVES, Noise, NoiseKind};
}

/// The control maps that artists paint or assign.
pub mod paint {
    pub use belvedere_internal::grid::{Placed, Raster};
    pub use belvedere_internal::model::controls::{
        Biome, BiomePixel, BiomeShape, Channel, ControlMap, Controls, MAX_BIOMES, MAX_MASKS, MAX_TEXTURES, MapKind,
        Mask, NO_LIMIT, Palette, TextureSlot, default_color,
    };

    /// The shape and strength of a brush.
    pub mod brush {
        pub use belvedere_internal::tools::brush::{Brush, Falloff, Shape};
    }

    /// A stroke on a control map, and its undo record.
    pub mod stroke {
        pub use crate::released::tools::{Patch, Stroke};
        pub use belvedere_internal::tools::paint::Ink;
    }
}

/// What can be asked of a solved terrain.
pub mod query {
    pub use crate::released::map::Map;
    pub use belvedere_internal::query::{Hit, NearestRail, Sampler, Volumes};
}

/// Rails as they are drawn, and the lines that are solved from them.
pub mod rail {
    pub use crate::released::inputs::{Rail, RailSettings};
    pub use crate::released::network::{Line, Network};
    pub use belvedere_internal::geometry::Segment;
    pub use belvedere_internal::model::rail::{ForcedSpan, Knot, MAX_LENGTH, Structure, TunnelProfile, TunnelShape};
    pub use belvedere_internal::solve::rail::{Span, SpanKind};
}

/// Props placed by rule.
pub mod scatter {
    pub use crate::released::scatter::{Rule, Scatter};
    pub use belvedere_internal::scatter::{MAX_PROPS, Pattern, Prop};
}

/// The run-time choice of instruction set.
pub mod simd {
    pub use belvedere_internal::simd::set_baseline_only;
}

/// Stations and their platforms.
pub mod station {
    pub use crate::released::inputs::{Station, StationSettings};
    pub use crate::released::network::Platform;
}

/// Meshes and texture pages for drawing.
pub mod view {
    pub use crate::released::view::{Part, Picture, PictureUpdate, Update, View, ViewSettings};
    pub use belvedere_internal::view::{
        Attributes, CHUNK_CELLS, Chunk, Layout, MAX_MESH_VERTICES, Mesh, Page, Paging, Viewer, Weight, weights,
    };
}
