//! The bytes of one page of each kind of picture.

use crate::grid::{Lattice, Rect};
use crate::math::{clamp, round};
use crate::query::block::Block;
use crate::query::rules::Readings;
use crate::simd::vectorized;
use crate::terrain::Terrain;
use glam::ivec2;

/// One plane of a page with `N` bytes to a texel, and room for its mipmaps.
pub struct Sheet<const N: usize> {
    texels: Rect,
    bytes: Vec<[u8; N]>,
}

impl<const N: usize> Sheet<N> {
    pub fn new(texels: Rect) -> Self {
        Self { texels, bytes: vec![[0; N]; mipmapped(texels.size().x as usize)] }
    }

    /// Writes values from 0 to 1 at the texels `rect`. Channels past the last that is given are zero.
    pub fn write(&mut self, rect: Rect, channels: &[Vec<f32>]) {
        let width = rect.size().x as usize;
        let mut packed = vec![0u32; rect.area()];
        vectorized!(for (channel, values) in channels.iter().enumerate() {
            for (texel, &value) in packed.iter_mut().zip(values) {
                *texel |= (round(clamp(value, 0.0, 1.0) * 255.0).1 as u32) << (8 * channel);
            }
        });
        for (z, packed) in (rect.min.y..).zip(packed.chunks_exact(width)) {
            let row = &mut self.bytes[self.texels.index(ivec2(rect.min.x, z))..][..width];
            for (texel, packed) in row.iter_mut().zip(packed) {
                texel.copy_from_slice(&packed.to_le_bytes()[..N]);
            }
        }
    }

    /// Repeats the edge of the texels that were written, which are those within `all`, and adds the mipmaps.
    pub fn finish(mut self, all: Rect) -> Vec<u8> {
        let side = self.texels.size().x as usize;
        let [width, depth] = self.texels.intersect(all).size().to_array().map(|count| count as usize);
        for row in self.bytes.chunks_exact_mut(side).take(depth) {
            let edge = row[width - 1];
            row[width..].fill(edge);
        }
        for z in depth..side {
            self.bytes.copy_within((z - 1) * side..z * side, z * side);
        }
        vectorized!(fill_mipmaps(&mut self.bytes, side));
        self.bytes.into_flattened()
    }
}

/// Returns some planes of one page. `channels` gives those of a plane, by its place in the result, at a block of texels.
pub fn planes<const N: usize>(
    terrain: &Terrain,
    lattice: &Lattice,
    texels: Rect,
    count: usize,
    channels: impl Fn(usize, &mut Readings<Block>) -> Vec<Vec<f32>>,
) -> Vec<Vec<u8>> {
    let mut sheets: Vec<_> = (0..count).map(|_| Sheet::<N>::new(texels)).collect();
    let inside = texels.intersect(lattice.rect());
    for key in inside.tiles().points() {
        let rect = Rect::of_tile(key).intersect(inside);
        let mut readings = Readings::new(Block { terrain, lattice, rect });
        for (plane, sheet) in sheets.iter_mut().enumerate() {
            sheet.write(rect, &channels(plane, &mut readings));
        }
    }
    sheets.into_iter().map(|sheet| sheet.finish(lattice.rect())).collect()
}

#[inline(always)]
pub fn normals(terrain: &Terrain, texels: Rect) -> Vec<u8> {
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

pub fn biomes(terrain: &Terrain, lattice: &Lattice, texels: Rect) -> Vec<u8> {
    let controls = &terrain.inputs.controls;
    let side = texels.size().x as usize;
    let palette = controls.palette();
    let mut pixels = vec![[0; 3]; side];
    let mut out = vec![[0; 4]; mipmapped(side)];
    for (z, row) in (texels.min.y..).zip(out.chunks_exact_mut(side).take(side)) {
        if let Some(map) = controls.biome_map.as_ref().map(|map| map.on(&terrain.lattice)) {
            map.read_row(ivec2(texels.min.x, z) - (lattice.size - map.lattice.size) / 2, &mut pixels);
        }
        for (texel, &pixel) in row.iter_mut().zip(&pixels) {
            *texel = palette.color(pixel);
            texel[3] = pixel[0];
        }
    }
    vectorized!(fill_mipmaps(&mut out, side));
    out.into_flattened()
}

pub fn map(terrain: &Terrain, name: &str, texels: Rect, all: Rect, stride: i32) -> Vec<u8> {
    let Some(map) = terrain.map_named(name) else { return vec![0; texels.area() * 4] };
    let inside = texels.intersect(all);
    let values = terrain.sampler(&map).read(inside, stride);
    // Filtering an infinite distance would give NaN.
    texels.points().flat_map(|at| values[inside.index(at.min(inside.max - 1))].min(1e9).to_le_bytes()).collect()
}

/// The texels in a square and all its mipmaps.
pub fn mipmapped(side: usize) -> usize {
    (4 * side * side - 1) / 3
}

#[inline(always)]
pub fn fill_mipmaps<const N: usize>(mut texels: &mut [[u8; N]], mut side: usize) {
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
