//! Measures the water under a line and beside it.

use super::plan::{CORNER, Plan};
use crate::geometry::Polyline;
use crate::grid::Lattice;
use crate::solve::water::{Current, DRY, Water};

/// A fitted line is not cut down below water that lies within this many metres of its pinned samples.
pub const BESIDE: f64 = 10.0;
/// Probes across a line are this many cells apart.
const PROBE_CELLS: f64 = 0.7;

/// What is found across a line at one point. Each height is `DRY` where there is none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sounding {
    /// The highest level that the samples of its bed would touch, and the highest within `BESIDE` metres of those.
    pub touched: f32,
    pub beside: f32,
    /// The lowest ground under the water that it touches.
    pub bottom: f32,
    pub crossed: Crossed,
    /// The level of a river just beyond its left and its right side.
    pub at_sides: [f32; 2],
}

/// In order of how much it takes to cross.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Crossed {
    /// It may still lie on a shore, and fill the edge of a lake.
    Nothing,
    Stream,
    River,
    StillWater,
}

const NOTHING: Sounding =
    Sounding { touched: DRY, beside: DRY, bottom: f32::INFINITY, crossed: Crossed::Nothing, at_sides: [DRY; 2] };

/// Returns the metres beyond a line's pinned samples within which water matters to it.
pub fn reach(lattice: &Lattice) -> f64 {
    BESIDE + 2.0 * lattice.diagonal()
}

/// Returns a sounding for each point, or none at all if no water is near. `half_widths` are those of the bed.
pub fn take(plan: &Plan, half_widths: &[f32], water: &Water, lattice: &Lattice) -> Vec<Sounding> {
    let mut soundings = Vec::new();
    if water.is_empty() {
        return soundings;
    }
    let widest = f64::from(half_widths.iter().copied().fold(0.0, f32::max)) + lattice.diagonal();
    let blocks = 0..plan.last().div_ceil(Polyline::BLOCK);
    for block in blocks.filter(|&block| water.is_near(plan.polyline.block_area(block).grow(widest + reach(lattice)))) {
        let segments = plan.polyline.block_segments(block);
        for point in segments.start..=segments.end {
            let sounding = across(plan, point, half_widths[point].into(), water, lattice);
            if sounding != NOTHING {
                soundings.resize(plan.points.len(), NOTHING);
                soundings[point] = sounding;
            }
        }
    }
    soundings
}

fn across(plan: &Plan, point: usize, half_width: f64, water: &Water, lattice: &Lattice) -> Sounding {
    let middle = plan.points[point].at;
    let [into, out] = plan.headings(point);
    // The nearest sample to a probe may be half a diagonal further out than the probe is.
    let touching = half_width + 1.5 * lattice.diagonal();
    let step = lattice.spacing.x * PROBE_CELLS;
    let mut ways = vec![-out.perp(), out.perp()];
    // Past an end or a corner the bed is round.
    if plan.is_end(point) || into.dot(out) < CORNER {
        for way in [out, -into] {
            ways.extend([way, (way + way.perp()).normalize(), (way - way.perp()).normalize()]);
        }
    }
    let mut found = NOTHING;
    for (side, way) in ways.into_iter().enumerate() {
        for aside in (0..=((touching + BESIDE) / step) as usize).map(|steps| steps as f64 * step) {
            let sample = lattice.nearest(middle + way * aside);
            let level = water.levels.get(sample);
            if level == DRY || !lattice.rect().contains(sample) {
                continue;
            }
            found.beside = found.beside.max(level);
            if aside > touching + step {
                continue;
            }
            let ground = water.ground.get(sample);
            let current = water.currents.get(sample);
            found.touched = found.touched.max(level);
            if level <= ground {
                continue;
            }
            found.bottom = found.bottom.min(ground);
            let is_running = current.is_in_channel();
            if is_running && side < 2 && aside >= half_width + lattice.diagonal() * 0.5 {
                found.at_sides[side] = found.at_sides[side].max(level);
            }
            found.crossed = found.crossed.max(match is_running {
                true if current.is(Current::STREAM) => Crossed::Stream,
                true => Crossed::River,
                false if aside <= half_width * 0.5 => Crossed::StillWater,
                false => Crossed::Nothing,
            });
        }
    }
    found
}
