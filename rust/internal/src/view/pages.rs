//! Whole-terrain textures cut into square pages, so that an edit sends only the pages that it touches.

use super::splat;
use super::splat::Weight;
use crate::grid::{Dirty, Lattice, Rect};
use crate::math::round;
use crate::monitor::{Cancelled, Monitor};
use crate::query::Change;
use crate::simd::vectorized;
use crate::terrain::Terrain;
use glam::{IVec2, ivec2};
use rayon::prelude::*;

/// The most pages in one picture. Desktop drivers allow texture arrays of 2048 layers.
const MAX_PAGES: i32 = 1100;
/// A map is shown at no more than this many texels a side.
const MAP_TEXELS: i32 = 1025;

#[derive(Clone, Debug, PartialEq)]
pub enum Picture {
    /// At every sample, the normal's X and Z as bytes around 127, with mipmaps.
    Normals,
    /// At every pixel of the biome map, the blended sRGB colour and the main id as bytes, with mipmaps.
    Biomes,
    /// A named map as `f32`, without mipmaps.
    Map(String),
    /// These [`weights`](super::weights) of the texture slots as bytes, four to a plane, with mipmaps.
    Splat(Vec<Weight>),
}

/// Where a picture's texels lie, and how they are cut up. Pages are numbered row after row, plane after plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paging {
    pub texels: Lattice,
    /// Texels along a page's side. Past the picture's edge, the edge repeats.
    pub side: i32,
    pub count: IVec2,
}

pub struct Page {
    pub index: usize,
    pub bytes: Vec<u8>,
}

pub struct PictureUpdate {
    pub picture: Picture,
    pub paging: Paging,
    /// Whether every page is here, and the texture has to be made anew.
    pub is_new: bool,
    pub pages: Vec<Page>,
}

fn map_stride(terrain: &Terrain) -> i32 {
    (terrain.lattice.size.max_element() - 2) / (MAP_TEXELS - 1) + 1
}

impl Picture {
    pub(super) fn paging(&self, terrain: &Terrain) -> Paging {
        let lattice = terrain.lattice;
        let texels = match (self, &terrain.inputs.controls.biome_map) {
            (Self::Normals, _) => lattice,
            (Self::Splat(_), _) => splat::texels(&lattice),
            (Self::Biomes, None) => Lattice::spanning(IVec2::splat(2), lattice.extent()),
            (Self::Biomes, Some(map)) => map.on(&lattice).with_border(),
            (Self::Map(_), _) => {
                let stride = map_stride(terrain);
                Lattice {
                    size: (lattice.size - 1) / stride + 1,
                    spacing: lattice.spacing * f64::from(stride),
                    ..lattice
                }
            }
        };
        let count = |side| texels.rect().blocks(side).size();
        let side = [64, 128, 256]
            .into_iter()
            .find(|&side| count(side).element_product() <= (MAX_PAGES / self.planes() as i32).min(side * 3))
            .unwrap_or(512);
        Paging { texels, side, count: count(side) }
    }

    /// `shown` is the terrain that the existing pages were made from.
    pub(super) fn update(
        &self,
        terrain: &Terrain,
        paging: Paging,
        shown: Option<&Terrain>,
        change: Option<&Change>,
        monitor: &Monitor,
    ) -> Result<PictureUpdate, Cancelled> {
        let all = paging.texels.rect();
        let stale = |plane: usize| match (shown, change) {
            (None, _) => all.into(),
            (Some(_), None) => Dirty::default(),
            (Some(shown), Some(change)) => self.stale_texels(plane, shown, terrain, &paging, change),
        };
        let due = (0..self.planes())
            .flat_map(|plane| stale(plane).blocks(paging.side, 0, all).into_iter().map(move |at| (plane, at)));
        let make = |(plane, at): (usize, IVec2)| {
            monitor.check()?;
            let texels = Rect::sized(at * paging.side, IVec2::splat(paging.side));
            let pages = Rect::sized(IVec2::ZERO, paging.count);
            let bytes = match self {
                Self::Normals => vectorized!(normals(terrain, texels)),
                Self::Biomes => biomes(terrain, &paging, texels),
                Self::Map(name) => map(terrain, name, texels, all),
                Self::Splat(_) => splat::page(terrain, self.plane(plane), &paging.texels, texels),
            };
            Ok(Page { index: plane * pages.area() + pages.index(at), bytes })
        };
        let pages = due.collect::<Vec<_>>().into_par_iter().map(make).collect::<Result<_, _>>()?;
        Ok(PictureUpdate { picture: self.clone(), paging, is_new: shown.is_none(), pages })
    }

    fn planes(&self) -> usize {
        if let Self::Splat(weights) = self { weights.len().div_ceil(4).max(1) } else { 1 }
    }

    fn plane(&self, index: usize) -> &[Weight] {
        if let Self::Splat(weights) = self { weights.chunks(4).nth(index).unwrap_or_default() } else { &[] }
    }

    fn stale_texels(
        &self,
        plane: usize,
        shown: &Terrain,
        terrain: &Terrain,
        paging: &Paging,
        change: &Change,
    ) -> Dirty {
        let near = |rect| paging.texels.cover_rect(&terrain.lattice, rect, paging.texels.spacing);
        let [before, after] = [shown, terrain].map(|terrain| &terrain.inputs.controls);
        match self {
            Self::Normals => change.heights.map(|rect| rect.grow(1)),
            Self::Biomes if before.palette() != after.palette() || shown.lattice != terrain.lattice => {
                paging.texels.rect().into()
            }
            Self::Biomes => Dirty::from(change.of_map("biome_id")).map(near),
            Self::Splat(_) => self
                .plane(plane)
                .iter()
                .fold(Dirty::default(), |all, &weight| all.with(&splat::stale(weight, shown, terrain, change)))
                .map(near),
            Self::Map(name) => Dirty::from(change.of_map(name)).map(near),
        }
    }
}

#[inline(always)]
fn normals(terrain: &Terrain, texels: Rect) -> Vec<u8> {
    let side = texels.size().x as usize;
    let last = terrain.lattice.size - 1;
    let inside = texels.intersect(terrain.lattice.rect()).size();
    let width = inside.x as usize;
    let read = |z: i32, row: &mut [f32]| terrain.heights().read_row(ivec2(texels.min.x - 1, z), row);
    let [mut above, mut middle, mut below] = [(); 3].map(|()| vec![0.0; width + 2]);
    read(texels.min.y - 1, &mut middle);
    read(texels.min.y, &mut below);
    let per_run = |at: i32, last: i32| (if at == 0 || at == last { 1.0 } else { 0.5 }) / terrain.inputs.cell_size;
    let across: Vec<_> = (0..inside.x).map(|x| per_run(texels.min.x + x, last.x)).collect();
    let mut out = vec![[0u8; 2]; mipmapped(side)];
    for (z, row) in (texels.min.y..).zip(out.chunks_exact_mut(side).take(inside.y as usize)) {
        std::mem::swap(&mut above, &mut middle);
        std::mem::swap(&mut middle, &mut below);
        read(z + 1, &mut below);
        let down = per_run(z, last.y);
        let left = &middle[..width];
        let right = &middle[2..width + 2];
        let above = &above[1..=width];
        let below = &below[1..=width];
        let across = &across[..width];
        for (x, texel) in row[..width].iter_mut().enumerate() {
            let along_x = (left[x] - right[x]) * across[x];
            let along_z = (above[x] - below[x]) * down;
            let scale = 127.0 / (along_x * along_x + along_z * along_z + 1.0).sqrt();
            *texel = (((round(along_x * scale).1 + 127) | (round(along_z * scale).1 + 127) << 8) as u16).to_le_bytes();
        }
        let edge = row[width - 1];
        row[width..].fill(edge);
    }
    for z in inside.y as usize..side {
        out.copy_within((z - 1) * side..z * side, z * side);
    }
    fill_mipmaps(&mut out, side);
    out.into_flattened()
}

fn biomes(terrain: &Terrain, paging: &Paging, texels: Rect) -> Vec<u8> {
    let controls = &terrain.inputs.controls;
    let side = paging.side as usize;
    let palette = controls.palette();
    let mut pixels = vec![[0; 3]; side];
    let mut out = vec![[0; 4]; mipmapped(side)];
    for (z, row) in (texels.min.y..).zip(out.chunks_exact_mut(side).take(side)) {
        if let Some(map) = controls.biome_map.as_ref().map(|map| map.on(&terrain.lattice)) {
            map.read_row(ivec2(texels.min.x, z) - (paging.texels.size - map.lattice.size) / 2, &mut pixels);
        }
        for (texel, &pixel) in row.iter_mut().zip(&pixels) {
            *texel = palette.color(pixel);
            texel[3] = pixel[0];
        }
    }
    vectorized!(fill_mipmaps(&mut out, side));
    out.into_flattened()
}

fn map(terrain: &Terrain, name: &str, texels: Rect, all: Rect) -> Vec<u8> {
    let Some(map) = terrain.map_named(name) else { return vec![0; texels.area() * 4] };
    let inside = texels.intersect(all);
    let values = terrain.sampler(&map).read(inside, map_stride(terrain));
    // Filtering an infinite distance would give NaN.
    texels.points().flat_map(|at| values[inside.index(at.min(inside.max - 1))].min(1e9).to_le_bytes()).collect()
}

/// The texels in a square and all its mipmaps.
pub(super) fn mipmapped(side: usize) -> usize {
    (4 * side * side - 1) / 3
}

#[inline(always)]
pub(super) fn fill_mipmaps<const N: usize>(mut texels: &mut [[u8; N]], mut side: usize) {
    while side > 1 {
        let (large, rest) = texels.split_at_mut(side * side);
        for (rows, out) in large.chunks_exact(side * 2).zip(rest.chunks_exact_mut(side / 2)) {
            let upper = rows[..side].as_chunks::<2>().0;
            let lower = rows[side..].as_chunks::<2>().0;
            for ((out, [a, b]), [c, d]) in out.iter_mut().zip(upper).zip(lower) {
                for i in 0..N {
                    out[i] = ((u16::from(a[i]) + u16::from(b[i]) + u16::from(c[i]) + u16::from(d[i]) + 2) / 4) as u8;
                }
            }
        }
        texels = rest;
        side /= 2;
    }
}
