//! `TerrainGenerator`'s methods that make navigation meshes.
//!
//! The navigation classes are called by name, as gdext counts them experimental and leaves them out.

use crate::convert::{Frame, vector3};
use crate::generator::TerrainGenerator;
use crate::generator::structures::all_triangles;
use crate::navigation;
use crate::scatter::{Listing, TerrainScatter};
use belvedere_internal::geometry::Area;
use belvedere_internal::navigation::Post;
use belvedere_internal::structures::Quality;
use glam::{Quat, Vec3, Vec3Swizzles};
use godot::classes::ClassDb;
use godot::global::Error;
use godot::prelude::*;
use std::f32::consts::FRAC_PI_4;

/// The most cells along the side of a source.
const MOST_CELLS: u32 = 1024;
/// The corners of an octagon that holds a circle are this many radii from its centre.
const OCTAGON_CORNER: f32 = 1.083;
/// An obstruction starts this many metres, and its radius, below a prop's foot, so that it reaches the ground on the
/// downhill side.
const OBSTRUCTION_DEPTH: f32 = 1.0;

#[godot_api(secondary)]
impl TerrainGenerator {
    /// The ground, its structures and every blocking prop on it, as a [NavigationMeshSourceGeometryData3D] in the space of a node,
    /// for baking yourself. An empty region is the whole terrain. Above 1025 samples a side, the ground is coarser.
    #[func(gd_self)]
    fn build_navigation_source(
        this: Gd<Self>,
        space: Option<Gd<Node3D>>,
        #[opt(default = Rect2i::default())] region: Rect2i,
    ) -> Option<Gd<Resource>> {
        if crate::threads::refuses(this.upcast_ref(), "build_navigation_source") {
            return None;
        }
        let generator = this.bind();
        let terrain = generator.built()?;
        let samples = crate::generator::api_maps::clipped(terrain, region)?;
        let cells = (samples.size().max_element() - 1) as u32;
        let lod = cells.div_ceil(MOST_CELLS).next_power_of_two().ilog2();
        let mesh = terrain.mesh(samples, lod)?;
        let to_space = space.map_or(glam::DAffine3::IDENTITY, |space| Frame::of(&space).space_of(&this));
        let point = |local: Vec3| vector3(to_space.transform_point3(local.as_dvec3()));
        let area = Area::around([samples.min, samples.max - 1].map(|sample| terrain.lattice().position(sample)));
        let blocks = generator.structures()?.blocks().filter(|block| block.area.overlaps(area));
        let solid: Vec<_> = blocks.flat_map(|block| all_triangles(&block.whole_mesh(&Quality::SOLID))).collect();
        let touches =
            |triangle: &&[Vec3; 3]| Area::around(triangle.map(|corner| corner.xz().as_dvec2())).overlaps(area);
        let structures = solid.iter().filter(touches).flatten().copied();
        let deepest = generator.wading_depth();
        let position = |index: u32| Vec3::from(mesh.positions[index as usize]);
        let triangles = mesh.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(position));
        let ground = triangles.filter(|&triangle| !terrain.is_too_deep_to_wade(triangle, deepest)).flatten();
        let faces: PackedVector3Array = ground.chain(structures).map(point).collect();
        let mut source =
            ClassDb::singleton().instantiate("NavigationMeshSourceGeometryData3D").try_to::<Gd<Resource>>().ok()?;
        source.call("add_faces", &[faces.to_variant(), Transform3D::IDENTITY.to_variant()]);
        drop(generator);
        for post in TerrainScatter::listings_on(&this).iter().flat_map(Listing::posts) {
            let outline: PackedVector3Array = octagon_around(post).map(point).collect();
            let bottom = point(post.foot).y - post.radius - OBSTRUCTION_DEPTH;
            let height = post.height + post.radius + OBSTRUCTION_DEPTH;
            source.call(
                "add_projected_obstruction",
                &[outline.to_variant(), bottom.to_variant(), height.to_variant(), false.to_variant()],
            );
        }
        Some(source)
    }

    /// Bakes the ground into a [NavigationRegion3D], with blocking props as obstacles, and waits for it. The agent's
    /// size comes from its mesh, if it has one, and the nodes under it are baked too. An empty `region` is the whole
    /// terrain, and bakes of regions that share an edge join. [TerrainNavigation] does this in the background.
    #[func(gd_self)]
    fn bake_navigation(
        this: Gd<Self>,
        navigation_region: Option<Gd<Node3D>>,
        #[opt(default = Rect2i::default())] region: Rect2i,
    ) -> Error {
        let Some(node) = navigation_region.filter(|node| node.is_class("NavigationRegion3D")) else {
            godot_error!("There is nothing to bake into. Pass a NavigationRegion3D.");
            return Error::ERR_INVALID_PARAMETER;
        };
        if crate::threads::refuses(this.upcast_ref(), "bake_navigation") {
            return Error::ERR_UNCONFIGURED;
        }
        navigation::bake_into(node, &this, region).map_or(Error::ERR_UNCONFIGURED, |()| Error::OK)
    }
}

/// Returns the corners of a level octagon that holds a post's foot.
fn octagon_around(post: Post) -> impl Iterator<Item = Vec3> {
    (0..8).map(move |step| {
        let outward = Quat::from_rotation_y(step as f32 * FRAC_PI_4) * Vec3::X;
        post.foot + outward * post.radius * OCTAGON_CORNER
    })
}
