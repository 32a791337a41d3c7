//! The weights that a textured material blends by, four to a plane.
//!
//! They do not depend on the heights. The shader applies slope bands itself, so textures follow sculpting for free.

use super::pages::{fill_mipmaps, mipmapped};
use crate::grid::{Dirty, Lattice, Raster, Rect};
use crate::model::controls::{Controls, TextureSlot};
use crate::query::Change;
use crate::terrain::{Map, Terrain};
use glam::IVec2;

/// The most texels along a side.
const MOST_TEXELS: i32 = 4097;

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

/// Returns 1 for each of those weights that goes on beyond the terrain's edge, and 0 for the rest. Only biomes go on.
pub fn far_weights(controls: &Controls) -> Vec<f32> {
    let is_there =
        |weight: Weight| matches!(weight, Weight::Automatic(index) if controls.textures[index].map.is_empty());
    weights(controls).into_iter().map(|weight| is_there(weight).into()).collect()
}

/// Twice as fine as a small terrain, and coarser than a very large one.
pub fn texels(terrain: &Lattice) -> Lattice {
    let cells = terrain.size - 1;
    let longest = cells.max_element();
    let scaled =
        if longest <= 1024 { cells * 2 } else { (cells / ((longest - 1) / (MOST_TEXELS - 1) + 1)).max(IVec2::ONE) };
    Lattice::spanning(scaled + 1, terrain.extent())
}

/// The samples at which a weight may differ.
pub fn stale(weight: Weight, old: &Terrain, new: &Terrain, change: &Change) -> Dirty {
    let both = [old, new].map(|terrain| &terrain.inputs.controls);
    let painted = |maps| Raster::changed_samples(maps, &new.lattice, |pixels| pixels.spacing);
    match weight {
        Weight::Painted(index) => painted(both.map(|controls| controls.textures[index].paint.as_ref()))
            .with(&painted(both.map(|controls| controls.restored.as_ref()))),
        Weight::Automatic(index) => {
            let [old, slot] = both.map(|controls| &controls.textures[index]);
            if (&old.biomes, &old.map) != (&slot.biomes, &slot.map) {
                return new.lattice.rect().into();
            }
            let biomes = if slot.biomes.is_empty() { Rect::default() } else { change.of_map("biome_id") };
            [biomes, change.of_map(&slot.map)].into_iter().collect()
        }
    }
}

pub fn page(terrain: &Terrain, plane: &[Weight], lattice: &Lattice, texels: Rect) -> Vec<u8> {
    let controls = &terrain.inputs.controls;
    let side = texels.size().x as usize;
    let inside = texels.intersect(lattice.rect());
    let positions = [0, 1]
        .map(|axis| (inside.min[axis]..inside.max[axis]).map(|i| lattice.position(IVec2::splat(i))[axis]).collect());
    let read = |raster: &Raster<u8>| {
        let mut values = vec![0.0; inside.area()];
        raster.on(&terrain.lattice).each_bilinear(&positions, f32::from, |index, value| values[index] = value / 255.0);
        values
    };
    let mut out = vec![[0; 4]; mipmapped(side)];
    for (channel, &weight) in plane.iter().enumerate() {
        let mut values = vec![1.0; inside.area()];
        let mut scale = |by: Vec<f32>| values.iter_mut().zip(by).for_each(|(value, by)| *value *= by);
        match weight {
            Weight::Painted(index) => {
                if let Some(paint) = &controls.textures[index].paint {
                    scale(read(paint));
                }
                controls
                    .restored
                    .iter()
                    .for_each(|restored| scale(read(restored).into_iter().map(|share| 1.0 - share).collect()));
            }
            Weight::Automatic(index) => {
                let slot = &controls.textures[index];
                if !slot.biomes.is_empty() {
                    let listed: [f32; 256] = std::array::from_fn(|id| slot.biomes.contains(&(id as i32)).into());
                    let share = |[id, second, share]: [u8; 3]| {
                        crate::math::lerp(
                            listed[usize::from(id)],
                            listed[usize::from(second)],
                            f32::from(share) / 255.0,
                        )
                    };
                    let mut shares = vec![listed[0]; inside.area()];
                    if let Some(map) = &controls.biome_map {
                        map.on(&terrain.lattice).each_bilinear(&positions, share, |index, share| shares[index] = share);
                    }
                    scale(shares);
                }
                match terrain.map_named(&slot.map) {
                    Some(Map::Mask(mask)) => {
                        scale(controls.masks[mask].raster.as_ref().map_or(vec![0.0; inside.area()], read))
                    }
                    Some(map) => scale(terrain.sampler(&map).read_on(lattice, inside)),
                    None if slot.map.is_empty() => {}
                    None => scale(vec![0.0; inside.area()]),
                }
            }
        }
        for (z, row) in out.chunks_exact_mut(side).take(side).enumerate() {
            let width = inside.size().x as usize;
            let values = &values[z.min(inside.size().y as usize - 1) * width..][..width];
            row.iter_mut()
                .enumerate()
                .for_each(|(x, texel)| texel[channel] = (values[x.min(width - 1)] * 255.0 + 0.5) as u8);
        }
    }
    crate::simd::vectorized!(fill_mipmaps(&mut out, side));
    out.into_flattened()
}
