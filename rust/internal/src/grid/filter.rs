//! Separable resampling from one lattice onto another. A constant source gives exactly that constant.

use super::{Lattice, Placed, Rect, Sample};
use crate::math::lerp;
use crate::simd::vectorized;
use glam::{DVec2, IVec2, ivec2};

/// A target point's place is rounded to this many steps between two source points.
const CENTRE_STEPS: f64 = 1_048_576.0;

#[derive(Clone, Copy)]
pub enum Kernel {
    Linear,
    /// The cubic B-spline, which leaves no creases along pixel edges.
    Spline,
    /// A smooth bump with this radius in source points.
    Bell(f64),
}

impl Kernel {
    pub fn radius(self) -> f64 {
        match self {
            Self::Linear => 1.0,
            Self::Spline => 2.0,
            Self::Bell(radius) => radius,
        }
    }

    fn weight(self, distance: f64) -> f64 {
        let cube = |value: f64| if value > 0.0 { value * value * value } else { 0.0 };
        match self {
            Self::Linear => (1.0 - distance).max(0.0),
            Self::Spline => cube(2.0 - distance) - 4.0 * cube(1.0 - distance),
            Self::Bell(radius) => {
                let bump = (1.0 - (distance / radius) * (distance / radius)).max(0.0);
                bump * bump
            }
        }
    }
}

/// For each target point along one axis, the run of source points that it reads and their weights.
struct Taps {
    starts: Vec<i32>,
    width: usize,
    weights: Vec<f32>,
}

impl Taps {
    fn new(kernel: Kernel, centres: impl Iterator<Item = f64>) -> Self {
        let width = (kernel.radius() * 2.0).ceil() as usize;
        let mut taps = Self { starts: Vec::new(), width, weights: Vec::new() };
        for centre in centres {
            // Lattices that coincide must copy exactly, whatever rounding did to their positions.
            let centre = (centre * CENTRE_STEPS).round() / CENTRE_STEPS;
            let start = Lattice::floor(DVec2::splat(centre - kernel.radius())).x + 1;
            let weights = (start..start + width as i32).map(|i| kernel.weight((f64::from(i) - centre).abs()));
            let total = weights.clone().sum::<f64>().max(1e-30);
            taps.starts.push(start);
            taps.weights.extend(weights.map(|weight| (weight / total) as f32));
        }
        taps
    }

    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = (i32, &[f32])> {
        self.starts.iter().copied().zip(self.weights.chunks_exact(self.width))
    }
}

pub struct Filter([Taps; 2]);

impl Filter {
    /// Reads `source` at the points `rect` of `target`.
    pub fn new(kernels: [Kernel; 2], source: &Lattice, target: &Lattice, rect: Rect) -> Self {
        Self([0, 1].map(|axis| {
            let centre = |i| source.locate(target.position(IVec2::splat(i)))[axis];
            Taps::new(kernels[axis], (rect.min[axis]..rect.max[axis]).map(centre))
        }))
    }

    /// The source points that are read.
    pub fn footprint(&self) -> Rect {
        let first = self.0.each_ref().map(|taps| taps.starts[0]);
        let end = self.0.each_ref().map(|taps| taps.starts[taps.starts.len() - 1] + taps.width as i32);
        Rect::new(first.into(), end.into())
    }

    /// Fills `out`, row after row. `read` gives the footprint's row that starts at a source point.
    pub fn apply(&self, mut read: impl FnMut(IVec2, &mut [f32]), out: &mut [f32]) {
        let [across, down] = &self.0;
        let footprint = self.footprint();
        let width = across.starts.len();
        let mut source = vec![0.0; footprint.size().x as usize];
        // A ring of the source rows in use, each already filtered along X.
        let mut ring = vec![0.0; width * down.width];
        let slot = |z: i32| (z - footprint.min.y) as usize % down.width * width;
        let mut next = footprint.min.y;
        vectorized!(for ((start, weights), out) in down.iter().zip(out.chunks_exact_mut(width)) {
            for z in next.max(start)..start + down.width as i32 {
                read(ivec2(footprint.min.x, z), &mut source);
                for ((start, weights), value) in across.iter().zip(&mut ring[slot(z)..]) {
                    let run = &source[(start - footprint.min.x) as usize..];
                    *value = (1..weights.len()).fold(run[0], |sum, i| sum + (run[i] - run[0]) * weights[i]);
                }
                next = z + 1;
            }
            let first = &ring[slot(start)..][..width];
            out.copy_from_slice(first);
            for (z, &weight) in (start..).zip(weights).skip(1) {
                for ((sum, value), first) in out.iter_mut().zip(&ring[slot(z)..]).zip(first) {
                    *sum += (value - first) * weight;
                }
            }
        });
    }
}

/// Like a [`Filter`] of [`Kernel::Linear`], but not to the last bit. It saves the making of the taps, which for one tile
/// takes longer than their use.
pub fn interpolate_quickly(
    source: &Lattice,
    target: &Lattice,
    rect: Rect,
    mut read: impl FnMut(IVec2, &mut [f32]),
    out: &mut [f32],
) {
    let first = source.locate(target.position(rect.min));
    let corner = Lattice::floor(first);
    let start = (first - corner.as_dvec2()).as_vec2();
    let step = (target.spacing / source.spacing).as_vec2();
    let tap = |index: usize, axis: usize| {
        let along = start[axis] + step[axis] * index as f32;
        (along as usize, along - along as usize as f32)
    };
    let width = rect.size().x as usize;
    let columns: Vec<_> = (0..width).map(|x| tap(x, 0)).collect();
    let mut row = vec![0.0; tap(width.saturating_sub(1), 0).0 + 2];
    let mut widen = |z: usize, widened: &mut [f32]| {
        read(corner + ivec2(0, z as i32), &mut row);
        widened.iter_mut().zip(&columns).for_each(|(value, &(x, across))| *value = lerp(row[x], row[x + 1], across));
    };
    let mut near = vec![0.0; width];
    let mut far = vec![0.0; width];
    let mut far_row = None;
    vectorized!(for (index, out) in out.chunks_exact_mut(width).enumerate() {
        let (z, down) = tap(index, 1);
        if far_row != Some(z + 1) {
            if far_row == Some(z) {
                std::mem::swap(&mut near, &mut far)
            } else {
                widen(z, &mut near)
            }
            widen(z + 1, &mut far);
            far_row = Some(z + 1);
        }
        for ((value, &near), &far) in out.iter_mut().zip(&near).zip(&far) {
            *value = lerp(near, far, down);
        }
    });
}

impl<T: Sample + PartialEq + Into<f32>> Placed<'_, T> {
    /// The raster at the points `rect` of `target`, row after row.
    pub(crate) fn resample(&self, kernel: Kernel, target: &Lattice, rect: Rect, out: &mut [f32]) {
        let reach = self.lattice.spacing * kernel.radius();
        if let Some(value) = self.uniform(self.lattice.cover_rect(target, rect, reach)) {
            return out.fill(value.into());
        }
        let filter = Filter::new([kernel; 2], &self.lattice, target, rect);
        let mut pixels = vec![self.grid.fill(); filter.footprint().size().x as usize];
        let read = |from, row: &mut [f32]| {
            self.read_row(from, &mut pixels);
            row.iter_mut().zip(&pixels).for_each(|(value, &pixel)| *value = pixel.into());
        };
        filter.apply(read, out);
    }
}
