//! Today's types under their released paths, so that the released tests' scenes can be built from them.

pub use belvedere_internal::model::inputs::Inputs;
pub use belvedere_internal::model::{diagnostic, layer as edit, profile as natural, station};
pub use belvedere_internal::terrain::Terrain;
pub use belvedere_internal::{glam, grid, monitor, noise};

pub mod paint {
    pub use belvedere_internal::grid::Raster;
    pub use belvedere_internal::model::controls::*;
}

pub mod rail {
    pub use belvedere_internal::model::rail::*;
    pub use belvedere_internal::solve::rail::Line;
}
