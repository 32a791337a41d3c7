//! All that shapes the volume apart from the ground, and the chunks that it reaches.

use super::bore::Bore;
use super::limit::{Allowance, chunks_of_bore, chunks_of_volume};
use super::march::Coat;
use super::{CELLS, Ground, MAX_CHUNKS, bore, field};
use crate::grid::{Dirty, Lattice, Rect};
use crate::model::diagnostic::{Code, Diagnostic, Subject};
use crate::model::inputs::Inputs;
use crate::model::volume::{Space, Volume};
use crate::solve::rail::Network;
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
    pub bores: Vec<Bore>,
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
        let bores = network.lines.iter().flat_map(|line| bore::survey(line, ground)).collect();
        Self { layers: layers.collect(), bores, texture_ids }
    }

    /// Leaves out each layer's caves and each line's tunnels that do not fit in [`MAX_CHUNKS`], and reports them.
    pub fn trim(&mut self, network: &Network, ground: &Ground) -> Vec<Diagnostic> {
        let terrain = &ground.lattice;
        let too_many = |what: &str, fix: &str| {
            let message = format!(
                "{what} would take caves and tunnels past {MAX_CHUNKS} chunks of {CELLS} cells, so they are left out. \
                 Raise cell_size, {fix}."
            );
            Diagnostic::new(Code::BadSetting, message)
        };
        let mut allowance = Allowance::default();
        let mut found = Vec::new();
        for layer in &mut self.layers {
            if !allowance.take(chunks_of_volume(terrain, &layer.volume, layer.space)) {
                layer.volume.shape = Default::default();
                found.push(too_many("The caves of an edit layer", "or erase some of them"));
            }
        }
        self.bores.clear();
        for line in &network.lines {
            let bores = bore::survey(line, ground);
            if allowance.take(bores.iter().flat_map(|bore| chunks_of_bore(terrain, bore))) {
                self.bores.extend(bores);
            } else {
                let refusal = too_many("The tunnels of a line", "shorten them, or erase some caves");
                found.push(refusal.at(line.points[0]).about(Subject::Rail(line.members[0])));
            }
        }
        found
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
        let dug = self.layers.iter().flat_map(|layer| chunks_of_volume(terrain, &layer.volume, layer.space));
        let bored = self.bores.iter().flat_map(|bore| chunks_of_bore(terrain, bore).map(move |key| (key, Some(bore))));
        let mut chunks = BTreeMap::<_, Vec<_>>::new();
        for (key, bore) in dug.map(|key| (key, None)).chain(bored) {
            chunks.entry(key.xzy().to_array()).or_default().extend(bore);
            if chunks.len() > MAX_CHUNKS {
                return None;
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
