//! The weights that a textured material blends by, four to a plane.
//!
//! The shader applies slope bands itself, so a texture with no other rule follows sculpting for free.

use crate::grid::{Dirty, Lattice};
use crate::model::controls::{Controls, TextureSlot};
use crate::model::inputs::Inputs;
use crate::query::Staleness;
use crate::query::block::Block;
use crate::query::rules::Readings;
use glam::IVec2;

/// The most texels along a side.
const MOST_TEXELS: i32 = 4097;
/// A terrain with up to this many cells along a side has two texels to a cell.
const MOST_DOUBLED_CELLS: i32 = 1024;

/// One weight of one texture slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    /// Where its biome and map rules put it.
    Automatic(usize),
    /// Where it was painted, and not handed back.
    Painted(usize),
}

/// The weights that are needed, in the order in which they are packed.
pub fn weights(controls: &Controls) -> Vec<Weight> {
    let of_slot = |(index, slot): (usize, &TextureSlot)| {
        let ruled = !slot.biomes.is_empty() || !slot.map.is_empty();
        [ruled.then_some(Weight::Automatic(index)), slot.paint.is_some().then_some(Weight::Painted(index))]
    };
    controls.textures.iter().enumerate().flat_map(of_slot).flatten().collect()
}

/// Returns the weights of each run of four slots of which any needs one: the automatic, and then the painted. A shader
/// can work on such a plane as one vector.
pub fn weights_in_fours(inputs: &Inputs) -> Vec<Weight> {
    let count = inputs.controls.textures.len();
    let mut needed = weights(&inputs.controls);
    needed.extend((0..count).filter(|&slot| !inputs.dressing.rules_of(slot).is_empty()).map(Weight::Automatic));
    // The first slot takes whatever the others leave.
    needed.retain(|&weight| weight != Weight::Automatic(0));
    let of_kind =
        |kind: fn(usize) -> Weight| (0..count).step_by(4).map(move |first| [0, 1, 2, 3].map(|i| kind(first + i)));
    let planes = of_kind(Weight::Automatic).chain(of_kind(Weight::Painted));
    planes.filter(|plane| plane.iter().any(|weight| needed.contains(weight))).flatten().collect()
}

/// Twice as fine as a small terrain, and coarser than a very large one.
pub fn texels(terrain: &Lattice) -> Lattice {
    let cells = terrain.size - 1;
    let longest = cells.max_element();
    let scaled = if longest <= MOST_DOUBLED_CELLS {
        cells * 2
    } else {
        (cells / ((longest - 1) / (MOST_TEXELS - 1) + 1)).max(IVec2::ONE)
    };
    Lattice::spanning(scaled + 1, terrain.extent())
}

impl Weight {
    /// Returns the samples at which it may differ.
    pub(super) fn stale(self, staleness: Staleness) -> Dirty {
        match self {
            Self::Automatic(slot) => staleness.of_automatic_weight(slot),
            Self::Painted(slot) => staleness.of_painted_weight(slot),
        }
    }

    pub(super) fn values(self, readings: &mut Readings<Block>) -> Vec<f32> {
        match self {
            Self::Automatic(slot) => readings.automatic_weights(slot),
            Self::Painted(slot) => readings.places.painted_weights(slot),
        }
    }
}
