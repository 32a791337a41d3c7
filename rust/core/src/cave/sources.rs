//! All that shapes the volume apart from the ground, and the chunks that it reaches.

use super::bore::{self, Bore};
use super::march::Coat;
use super::volume::{Space, Volume};
use super::{CELLS, Ground, MAX_CHUNKS, bricks, field};
use crate::Inputs;
use crate::grid::{Dirty, Lattice, Rect};
use crate::rail::Network;
use glam::{IVec2, IVec3, Vec3Swizzles};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

pub struct Placed {
    pub volume: Volume,
    pub lattice: Lattice,
    pub space: Space,
    weight_alpha: f32,
}

#[derive(Default)]
pub struct Sources {
    /// Those that hold anything, bottom first.
    pub layers: Vec<Placed>,
    bores: Vec<Bore>,
    /// The id of each texture slot's paint.
    texture_ids: Vec<u32>,
}

pub struct Sites<'a> {
    /// By X, Z and Y, each with the bores that reach it.
    chunks: BTreeMap<[i32; 3], Vec<&'a Bore>>,
    holes: Dirty,
}

impl Sources {
    pub fn gather(inputs: &Inputs, network: &Network, ground: &Ground) -> Self {
        let layers = inputs.edits.iter().filter(|edit| !edit.layer.volume.is_empty()).map(|edit| {
            let lattice = edit.layer.lattice();
            Placed {
                volume: edit.layer.volume.clone(),
                space: Space::from(&lattice),
                lattice,
                weight_alpha: edit.weight_alpha,
            }
        });
        let texture_ids = inputs.controls.textures.iter().map(|slot| slot.cave_paint_id).collect();
        Self { layers: layers.collect(), bores: bore::survey(network, ground), texture_ids }
    }

    /// The samples whose columns may differ.
    pub fn changed_since(&self, old: &Self, terrain: &Lattice) -> Dirty {
        let reach = |layer: &Placed, other: &Volume| {
            layer.volume.diff(other).map(|rect| terrain.cover_rect(&layer.lattice, rect, layer.lattice.spacing))
        };
        let mut dirty = Dirty::default();
        for index in 0..self.layers.len().max(old.layers.len()) {
            let is_alike = |new: &Placed, before: &Placed| {
                let same_paint = (new.weight_alpha, &self.texture_ids) == (before.weight_alpha, &old.texture_ids);
                new.lattice == before.lattice && (same_paint || new.volume.paints.is_empty())
            };
            dirty = match (self.layers.get(index), old.layers.get(index)) {
                (Some(new), Some(before)) if is_alike(new, before) => dirty.with(&reach(new, &before.volume)),
                (new, before) => {
                    new.into_iter().chain(before).fold(dirty, |all, own| all.with(&reach(own, &Volume::default())))
                }
            };
        }
        let head = self.bores.iter().zip(&old.bores).take_while(|(a, b)| a == b).count();
        let tail =
            self.bores[head..].iter().rev().zip(old.bores[head..].iter().rev()).take_while(|(a, b)| a == b).count();
        for bore in [self, old].into_iter().flat_map(|own| &own.bores[head..own.bores.len() - tail]) {
            let [low, high] = bore.bounds(terrain.spacing.x);
            dirty.add(terrain.cover(low.xz(), high.xz()));
        }
        dirty
    }

    /// `None` when they reach too many chunks.
    pub fn sites(&self, terrain: &Lattice) -> Option<Sites<'_>> {
        let (space, mut chunks) = (Space::from(terrain), BTreeMap::<_, Vec<_>>::new());
        let of_bricks = self
            .layers
            .iter()
            .flat_map(|layer| layer.volume.shape.keys().map(|key| space.under_brick(&layer.space, key)));
        let of_bores = self.bores.iter().map(|bore| {
            let [low, high] = bore.bounds(space.cell);
            // A chunk's normals read one point outside it.
            (space.within(low - space.cell, high + space.cell), Some(bore))
        });
        let last = IVec3::new(terrain.size.x - 1, i32::MAX, terrain.size.y - 1);
        for ([low, high], bore) in of_bricks.map(|corners| (corners, None)).chain(of_bores) {
            // A point is also a corner of the cube before it.
            let [low, high] = [(low - 1).max(IVec3::ZERO.with_y(i32::MIN)), high.min(last)];
            for key in bricks::points(low >> CELLS.ilog2(), high >> CELLS.ilog2()).filter(|_| low.cmple(high).all()) {
                chunks.entry(key.xzy().to_array()).or_default().extend(bore);
                if chunks.len() > MAX_CHUNKS {
                    return None;
                }
            }
        }
        let holes = self.layers.iter().fold(Dirty::default(), |all, layer| {
            all.with(
                &layer
                    .volume
                    .holes
                    .occupied()
                    .map(|rect| terrain.cover_rect(&layer.lattice, rect, layer.lattice.spacing)),
            )
        });
        Some(Sites { chunks, holes })
    }

    /// The paint on a chunk, topmost first.
    pub fn coats(&self, terrain: &Lattice, key: IVec3) -> Vec<Coat> {
        let paints =
            self.layers.iter().rev().flat_map(|layer| layer.volume.paints.iter().map(move |paint| (layer, paint)));
        let coats = paints.filter_map(|(layer, (id, paint))| {
            let slot = self.texture_ids.iter().position(|own| own == id)? as u8;
            Some(Coat {
                slot,
                weights: Space::from(terrain).read(field::corners(key), &layer.space, paint)?,
                alpha: layer.weight_alpha,
            })
        });
        coats.collect()
    }
}

impl<'a> Sites<'a> {
    /// The level of each chunk over a square, with its bores.
    pub fn over(&self, square: IVec2) -> impl Iterator<Item = (i32, &[&'a Bore])> {
        let chunks = self.chunks.range([square.x, square.y, i32::MIN]..=[square.x, square.y, i32::MAX]);
        chunks.map(|(key, bores)| (key[2], bores.as_slice()))
    }

    /// The squares that can have a chunk or a cut sample.
    pub fn squares(&self, terrain: &Lattice) -> FxHashSet<IVec2> {
        let around = self.chunks.keys().flat_map(|&[x, z, _]| Rect::around(IVec2::new(x, z)).points());
        around.chain(self.holes.blocks(CELLS, 1, terrain.rect())).collect()
    }
}
