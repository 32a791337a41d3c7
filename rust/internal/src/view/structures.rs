//! Chooses a level of detail for each piece of the structures, and makes the meshes that a renderer lacks.
//!
//! Pieces are taken nearest first, and each level has only so many metres to give. So however much line lies close to a
//! viewer, the triangles in view are bounded.

use super::Viewer;
use crate::solve::memo::{Memo, Stamp};
use crate::structures::mesh::Mesh;
use crate::structures::{Block, Detail, Structures};
use glam::Vec3Swizzles;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// Viewers are rounded to this many metres, so that a small move asks for no work.
const VIEWER_STEP: f64 = 12.0;

/// One mesh: some pieces of a block, at one level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StructurePart {
    block: Stamp,
    pub detail: Detail,
    /// A bit for each piece.
    pieces: u8,
}

/// What has been handed to a renderer.
#[derive(Clone, Default)]
pub struct ShownStructures {
    pub structures: Arc<Structures>,
    outlook: Outlook,
    parts: Arc<FxHashSet<StructurePart>>,
}

#[derive(Default)]
pub struct StructureUpdate {
    pub meshes: Vec<(StructurePart, Mesh)>,
    pub removed: Vec<StructurePart>,
}

/// All that the choice of levels depends on.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Outlook {
    viewers: Vec<Viewer>,
    /// Scales the reach of every level.
    scale: f64,
}

/// A piece that a viewer may be near enough to for more than the least detail.
struct NearPiece {
    distance: f64,
    block: usize,
    /// Its place in that block.
    index: usize,
    length: f64,
}

impl Outlook {
    pub fn new(viewers: &[Viewer], scale: f64) -> Self {
        let rounded = |viewer: &Viewer| Viewer {
            position: (viewer.position / VIEWER_STEP).round() * VIEWER_STEP,
            altitude: (viewer.altitude / VIEWER_STEP).floor() * VIEWER_STEP,
        };
        Self { viewers: viewers.iter().map(rounded).collect(), scale }
    }

    fn parts<'a>(&self, structures: &'a Structures) -> Vec<(StructurePart, &'a Memo<Block>)> {
        let blocks: Vec<_> = structures.blocks().collect();
        let furthest = Detail::Far.quality().reach * self.scale;
        let mut near = Vec::new();
        for (block, memo) in blocks.iter().enumerate() {
            if !self.viewers.iter().any(|viewer| memo.area.grow(furthest).contains(viewer.position)) {
                continue;
            }
            for (index, piece) in memo.pieces.iter().enumerate() {
                let distance_to =
                    |viewer: &Viewer| (piece.centre.xz().as_dvec2() - viewer.position).extend(viewer.altitude).length();
                let distance = self.viewers.iter().map(distance_to).fold(f64::INFINITY, f64::min);
                near.push(NearPiece { distance, block, index, length: piece.length });
            }
        }
        near.sort_by(|a, b| a.distance.total_cmp(&b.distance));

        // A block has a mask of pieces for each level. All start as distant, and the nearest move to finer levels.
        let mut masks: Vec<[u8; 4]> =
            blocks.iter().map(|block| [0, 0, 0, u8::MAX >> (8 - block.pieces.len())]).collect();
        let mut near = near.into_iter().peekable();
        for detail in [Detail::Near, Detail::Middle, Detail::Far] {
            let quality = detail.quality();
            let mut room = quality.most_length * self.scale * self.scale * self.viewers.len() as f64;
            while let Some(NearPiece { block, index, length, .. }) =
                near.next_if(|next| next.distance <= quality.reach * self.scale && next.length <= room)
            {
                room -= length;
                masks[block][detail as usize] |= 1 << index;
                masks[block][Detail::Distant as usize] &= !(1 << index);
            }
        }
        let parts_of = |(block, masks): (&'a Memo<Block>, [u8; 4])| {
            let used = Detail::ALL.into_iter().zip(masks).filter(|&(_, pieces)| pieces != 0);
            used.map(move |(detail, pieces)| (StructurePart { block: block.stamp(), detail, pieces }, block))
        };
        blocks.into_iter().zip(masks).flat_map(parts_of).collect()
    }
}

impl ShownStructures {
    pub(super) fn updated(&self, structures: Arc<Structures>, outlook: Outlook) -> (Self, StructureUpdate) {
        if Arc::ptr_eq(&structures, &self.structures) && outlook == self.outlook {
            return (self.clone(), StructureUpdate::default());
        }
        let wanted = outlook.parts(&structures);
        let parts: FxHashSet<_> = wanted.iter().map(|&(part, _)| part).collect();
        let lacking: Vec<_> = wanted.into_iter().filter(|(part, _)| !self.parts.contains(part)).collect();
        let mesh =
            |&(part, block): &(StructurePart, &Memo<Block>)| (part, block.mesh(part.pieces, &part.detail.quality()));
        let meshes = lacking.par_iter().map(mesh).filter(|(_, mesh)| !mesh.is_empty()).collect();
        let removed = self.parts.difference(&parts).copied().collect();
        (Self { structures, outlook, parts: Arc::new(parts) }, StructureUpdate { meshes, removed })
    }

    pub(super) fn suit(&self, outlook: &Outlook) -> bool {
        self.parts.is_empty() || self.outlook == *outlook
    }
}
