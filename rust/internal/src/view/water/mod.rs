//! The water's surface, in patches on the terrain's lattice, and the sea beyond the edge.
//!
//! It has one level of detail. It is as fine as the ground along shores and on rivers, and coarse where it is deep and calm.

mod open_sea;
mod patch;

use crate::grid::Rect;
use crate::query::Change;
use crate::terrain::Terrain;
use glam::{IVec2, Vec2, Vec3};
use rayon::prelude::*;
use std::sync::Arc;

/// A terrain has at most this many patches along a side, and a patch at least this many cells.
const MOST_PATCHES: u32 = 16;
const LEAST_CELLS: u32 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum WaterPart {
    Patch([i32; 2]),
    OpenSea,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WaterMesh {
    pub vertices: Vec<WaterVertex>,
    /// Clockwise from above.
    pub indices: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaterVertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// In metres a second, along X and Z.
    pub flow: Vec2,
    /// It is negative under a bank.
    pub depth: f32,
    pub foam: f32,
    /// From 0 to 1 as the ground that is drawn under it comes to an end.
    pub bottomless: f32,
}

fn patch_cells(terrain: &Terrain) -> i32 {
    (terrain.lattice.size.max_element() as u32 - 1).div_ceil(MOST_PATCHES).next_power_of_two().max(LEAST_CELLS) as i32
}

fn cells_of(terrain: &Terrain) -> Rect {
    Rect::sized(IVec2::ZERO, terrain.lattice.size - 1)
}

impl WaterPart {
    /// Returns every part that may have triangles.
    pub fn all(terrain: &Terrain) -> Vec<Self> {
        if terrain.water().is_empty() {
            return Vec::new();
        }
        let patches = cells_of(terrain).blocks(patch_cells(terrain)).points();
        patches.map(|key| Self::Patch(key.into())).chain([Self::OpenSea]).collect()
    }

    /// Returns the parts whose meshes differ between two terrains.
    fn differing(old: &Terrain, new: &Terrain, change: &Change) -> Vec<Self> {
        let edge_of = |terrain: &Terrain| (terrain.water().sea_level(), terrain.stages.horizon.is_some());
        if old.lattice != new.lattice
            || edge_of(old) != edge_of(new) && (old.water().sea_level().or(new.water().sea_level())).is_some()
        {
            let mut all = [Self::all(old), Self::all(new)].concat();
            all.sort_unstable();
            all.dedup();
            return all;
        }
        let patches = change.water.blocks(patch_cells(new), patch::MARGIN, cells_of(new));
        let horizon_of = |terrain: &Terrain| terrain.stages.horizon.as_ref().map(Arc::as_ptr);
        let is_sea_new = new.water().sea_level().is_some() && horizon_of(old) != horizon_of(new);
        patches.into_iter().map(|key| Self::Patch(key.into())).chain(is_sea_new.then_some(Self::OpenSea)).collect()
    }

    pub fn mesh(self, terrain: &Terrain) -> WaterMesh {
        match self {
            Self::Patch(key) => {
                let side = patch_cells(terrain);
                patch::mesh(
                    terrain,
                    Rect::sized(IVec2::from(key) * side, IVec2::splat(side)).intersect(cells_of(terrain)),
                )
            }
            Self::OpenSea => open_sea::mesh(terrain),
        }
    }
}

/// Returns the meshes that replace those of an `old` terrain. One with no triangles only removes the old one.
pub(super) fn update(old: Option<&Terrain>, new: &Terrain, change: Option<&Change>) -> Vec<(WaterPart, WaterMesh)> {
    let parts = match (old, change) {
        (_, None) => Vec::new(),
        (None, _) => WaterPart::all(new),
        (Some(old), Some(change)) => WaterPart::differing(old, new, change),
    };
    parts.into_par_iter().map(|part| (part, part.mesh(new))).collect()
}
