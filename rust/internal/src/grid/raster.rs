//! Pixels with an extent in metres.

use super::{CELL_CORNERS, Dirty, Grid, Lattice, Rect, Sample};
use crate::math::lerp;
use glam::{DVec2, IVec2, ivec2};

#[derive(Clone, Debug)]
pub struct Raster<T> {
    pub grid: Grid<T>,
    /// Metres from the first pixel to the last, centred on the origin. With none it covers the terrain.
    pub extent: Option<DVec2>,
}

impl<T: Sample> PartialEq for Raster<T> {
    fn eq(&self, other: &Self) -> bool {
        self.extent == other.extent && self.grid == other.grid
    }
}

impl<T> From<Grid<T>> for Raster<T> {
    fn from(grid: Grid<T>) -> Self {
        Self { grid, extent: None }
    }
}

impl<T: Sample> Raster<T> {
    /// An empty raster of the same size and extent.
    pub fn blank<U: Sample>(&self, fill: U) -> Raster<U> {
        Raster { grid: Grid::new(self.grid.size(), fill), extent: self.extent }
    }

    pub fn on(&self, terrain: &Lattice) -> Placed<'_, T> {
        let extent = self.extent.unwrap_or(terrain.extent());
        let covers = extent.cmpge(terrain.extent() * (1.0 - 1e-6)).all();
        Placed { grid: &self.grid, lattice: Lattice::spanning(self.grid.size(), extent), covers }
    }

    /// The terrain's samples that read a pixel which differs, when each reads `reach(pixels)` metres around it.
    pub(crate) fn changed_samples(
        maps: [Option<&Self>; 2],
        terrain: &Lattice,
        reach: impl Fn(&Lattice) -> DVec2,
    ) -> Dirty {
        match maps {
            [None, None] => Dirty::default(),
            [Some(old), Some(new)] if old.extent == new.extent && old.grid.size() == new.grid.size() => {
                let pixels = new.on(terrain).lattice;
                let to_samples = |rect| terrain.cover_rect(&pixels, rect, reach(&pixels)).intersect(terrain.rect());
                old.grid.diff(&new.grid).map(to_samples)
            }
            _ => terrain.rect().into(),
        }
    }
}

/// A raster laid over one terrain. Where the terrain has outgrown it, it reads as unpainted.
#[derive(Clone, Copy)]
pub struct Placed<'a, T> {
    pub grid: &'a Grid<T>,
    pub lattice: Lattice,
    covers: bool,
}

impl<'a, T: Sample> Placed<'a, T> {
    /// Takes a grid with a pixel for each point of a lattice.
    pub(crate) fn over(grid: &'a Grid<T>, lattice: Lattice) -> Self {
        Self { grid, lattice, covers: true }
    }

    #[inline]
    pub fn pixel(&self, at: IVec2) -> T {
        if self.covers || self.grid.rect().contains(at) { self.grid.get(at) } else { self.grid.fill() }
    }

    #[inline]
    pub fn nearest(&self, position: DVec2) -> T {
        self.pixel(self.lattice.nearest(position))
    }

    /// Its lattice, with a ring of unpainted pixels added if the terrain has outgrown it.
    pub(crate) fn with_border(&self) -> Lattice {
        if self.covers { self.lattice } else { Lattice::centred(self.lattice.size + 2, self.lattice.spacing) }
    }

    /// Calls `visit` with the nearest pixel to every pairing of the given X and Z positions, row after row.
    pub(crate) fn each_nearest(&self, positions: &[Vec<f64>; 2], mut visit: impl FnMut(usize, T)) {
        let [columns, rows] = self.along_axes(positions, |index| Lattice::floor(DVec2::splat(index + 0.5)).x);
        let mut pixels = Vec::new();
        let mut loaded = None;
        for (row, &z) in rows.iter().enumerate() {
            if loaded.replace(z) != Some(z) {
                self.gather(&columns, z, &mut pixels);
            }
            (row * columns.len()..).zip(&pixels).for_each(|(index, &pixel)| visit(index, pixel));
        }
    }

    /// Like [`Self::each_nearest`], interpolated. Where the raster is unpainted, `visit` may be skipped.
    pub(crate) fn each_bilinear(
        &self,
        positions: &[Vec<f64>; 2],
        value: impl Fn(T) -> f32,
        mut visit: impl FnMut(usize, f32),
    ) {
        self.each_bilinear_row(positions, value, |row, near, far, down| {
            let pairs = (row * near.len()..).zip(near.iter().zip(far));
            pairs.for_each(|(index, (&near, &far))| visit(index, lerp(near, far, down)));
        });
    }

    /// Calls `visit` with each row's number, the two rows of pixels around it interpolated along X, and its way between them.
    pub(crate) fn each_bilinear_row(
        &self,
        positions: &[Vec<f64>; 2],
        value: impl Fn(T) -> f32,
        mut visit: impl FnMut(usize, &[f32], &[f32], f32),
    ) {
        let [columns, rows] = self.along_axes(positions, split);
        let first = ivec2(columns[0].0, rows[0].0);
        let last = ivec2(columns[columns.len() - 1].0, rows[rows.len() - 1].0);
        let pixels = Rect::new(first, last + 2);
        if pixels.intersect(self.grid.rect()).tiles().points().all(|key| self.grid.tile(key).is_none()) {
            return;
        }
        let pairs: Vec<_> = columns.iter().flat_map(|&(x, _)| [x, x + 1]).collect();
        let mut pixels = Vec::new();
        let mut along_x = |z: i32, out: &mut Vec<f32>| {
            self.gather(&pairs, z, &mut pixels);
            out.clear();
            let neighbours = pixels.as_chunks().0.iter().zip(&columns);
            out.extend(neighbours.map(|(&[left, right], &(_, across))| lerp(value(left), value(right), across)));
        };
        let mut near = Vec::new();
        let mut far = Vec::new();
        let mut loaded = i32::MIN;
        for (row, &(z, down)) in rows.iter().enumerate() {
            for next in (loaded + 2).max(z)..z + 2 {
                std::mem::swap(&mut near, &mut far);
                along_x(next, &mut far);
            }
            loaded = z;
            visit(row, &near, &far, down);
        }
    }

    fn gather(&self, columns: &[i32], z: i32, out: &mut Vec<T>) {
        self.grid.gather(columns, z, out);
        if !self.covers {
            let outside = columns.iter().zip(out).filter(|(x, _)| !self.grid.rect().contains(ivec2(**x, z)));
            outside.for_each(|(_, pixel)| *pixel = self.grid.fill());
        }
    }

    fn along_axes<R>(&self, positions: &[Vec<f64>; 2], convert: impl Fn(f64) -> R) -> [Vec<R>; 2] {
        [0, 1].map(|axis| {
            positions[axis].iter().map(|&at| convert(self.lattice.locate(DVec2::splat(at))[axis])).collect()
        })
    }

    pub(crate) fn read_row(&self, from: IVec2, out: &mut [T]) {
        self.grid.read_row(from, out);
        if !self.covers {
            for (x, value) in (from.x..).zip(out) {
                if !self.grid.rect().contains(ivec2(x, from.y)) {
                    *value = self.grid.fill();
                }
            }
        }
    }

    /// The value of every pixel in `rect`, if they are all the same.
    pub(crate) fn uniform(&self, rect: Rect) -> Option<T>
    where
        T: PartialEq,
    {
        let inside = self.covers || rect.intersect(self.grid.rect()) == rect;
        self.grid.uniform(rect).filter(|&value| inside || value == self.grid.fill())
    }
}

impl<T: Sample + Into<f32>> Placed<'_, T> {
    #[inline]
    pub fn bilinear(&self, position: DVec2) -> f32 {
        let indexes = self.lattice.locate(position);
        self.interpolate(split(indexes.x), split(indexes.y))
    }

    #[inline]
    fn interpolate(&self, (x, across): (i32, f32), (z, down): (i32, f32)) -> f32 {
        let corners = match self.covers {
            true => self.grid.quad(ivec2(x, z)),
            false => CELL_CORNERS.map(|corner| self.pixel(ivec2(x, z) + corner)),
        };
        let [a, b, c, d] = corners.map(Into::into);
        lerp(lerp(a, b, across), lerp(c, d, across), down)
    }
}

#[inline]
fn split(index: f64) -> (i32, f32) {
    let whole = Lattice::floor(DVec2::splat(index)).x;
    (whole, (index - f64::from(whole)) as f32)
}
