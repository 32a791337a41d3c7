//! Whole-terrain erosion.
//!
//! Rivers cut first on a coarse copy of the ground, where they gather water from the whole map, and then on ever
//! finer ones, which add their tributaries. The levels are set by the terrain's size and not by its resolution, so
//! the same valleys appear at any resolution. Each step is sequential or a pure map, so threads change nothing.

mod preview;
pub(crate) mod rivers;
pub(crate) mod thermal;

use crate::grid::filter::{Filter, Kernel};
use crate::grid::{Grid, Lattice, Raster, Rect};
use crate::math::{mix, tan_degrees};
use crate::model::erosion::{Erosion, Version};
use crate::model::layer::Layer;
use crate::monitor::{Cancelled, Monitor};
use crate::terrain::{Map, Terrain};
use glam::{DVec2, IVec2, Vec2};
use rayon::prelude::*;
use rivers::{Rain, River};

/// Cells along the longer side of the coarsest level.
const COARSEST: i32 = 128;
/// And at most along the finest. A larger terrain gets a layer with a coarser cell than its own.
const FINEST: i32 = 4096;
/// Rounds of rain on each level, coarsest first. The finer levels repeat the last.
const ROUNDS: [u32; 4] = [24, 8, 3, 2];
/// How far each level cuts in all.
const INCISION: [f32; 4] = [0.75, 0.4, 0.25, 0.15];
/// A step along a diagonal is longer, so it falls further for the same slope, and it has more cells beside it to drain.
/// The second version slows such streams by this, which was measured to leave no direction favoured.
const DIAGONAL_PACE: f32 = 0.57;
/// Hollows fill and spill over on this many of the coarsest levels.
const OVERFLOWING_LEVELS: usize = 3;
/// Streams keep their leanings for this many rounds, and each level has this many seeds to itself.
const ROUNDS_WITH_ONE_SEED: u32 = 8;
const SEEDS_FOR_A_LEVEL: u32 = 64;
/// The ground creeps this far at an `amount` of 1.
const CREEP_ON_A_LEVEL: f32 = 0.5;
const MOST_CREEP_IN_A_ROUND: f32 = 0.15;
/// A greater `amount` than this adds no creep.
const MOST_CREEP_AMOUNT: f32 = 2.0;
/// The slides at a `thermal_amount` of 1. They are shared out as if a level had at least this many rounds.
const SLIDES_ON_A_LEVEL: f32 = 24.0;
const FEWEST_SHARING_ROUNDS: u32 = 6;
/// The share of its strength that the flow from the coarser levels keeps on the next.
const COARSER_FLOW_SHARE: f32 = 0.8;
/// The share of the progress that comes before the layer is made.
const SIMULATION_SHARE: f32 = 0.95;

/// Heights row after row.
pub(crate) struct Heightfield {
    pub size: IVec2,
    pub spacing: Vec2,
    pub heights: Vec<f32>,
}

pub struct Eroded {
    pub layer: Layer,
    /// Cubic metres that rivers took over the terrain's edge, before any mask. All else that is cut is put down.
    pub carried_off: f64,
}

impl Erosion {
    /// Erodes the natural ground. With a `mask`, the result is multiplied by that map.
    pub fn run(&self, terrain: &Terrain, mask: Option<&Map>, monitor: &Monitor) -> Result<Eroded, Cancelled> {
        let levels = levels(terrain.lattice());
        let natural_on = |level: &Lattice| natural_on(terrain, level);
        let (planes, carried_off) = self.simulate(&levels, natural_on, monitor)?;
        Ok(Eroded { layer: into_layer(planes, &levels[levels.len() - 1], terrain, mask), carried_off })
    }

    /// Returns the change, the sediment and the flow on the last level, and the cubic metres that were carried off.
    fn simulate(
        &self,
        levels: &[Lattice],
        natural_on: impl Fn(&Lattice) -> Vec<f32>,
        monitor: &Monitor,
    ) -> Result<([Vec<f32>; 3], f64), Cancelled> {
        let work_on = |(index, level): (usize, &Lattice)| (level.rect().area() * rounds_on(index) as usize) as f32;
        let work: f32 = levels.iter().enumerate().map(work_on).sum();
        // The change so far, the sediment laid down and the strongest flow, on the latest level.
        let mut planes: [Vec<f32>; 3] = Default::default();
        let mut last: Option<&Lattice> = None;
        let mut river = River::default();
        let mut carried_off = 0.0;
        let mut done = 0.0;
        for (index, level) in levels.iter().enumerate() {
            let natural = natural_on(level);
            let [change, sediment, mut flow] =
                planes.map(|plane| last.map_or(vec![0.0; natural.len()], |last| refine(&plane, last, level)));
            let heights = natural.iter().zip(change).map(|(natural, change)| natural + change).collect();
            let mut field = Heightfield { size: level.size, spacing: level.spacing.as_vec2(), heights };
            let cells = (level.size.max_element() - 1) as f32;
            let rain = self.rain_on(index, cells);
            let rounds = rounds_on(index);
            let creep =
                self.amount.min(MOST_CREEP_AMOUNT) * (CREEP_ON_A_LEVEL / rounds as f32).min(MOST_CREEP_IN_A_ROUND);
            let slides =
                (self.thermal_amount * SLIDES_ON_A_LEVEL / rounds.max(FEWEST_SHARING_ROUNDS) as f32).ceil() as u32;
            river.sediment = sediment;
            for round in 0..rounds {
                monitor.check()?;
                if self.amount > 0.0 {
                    let seed = self.seed_of(index, round);
                    carried_off += river.run(&mut field, &rain, seed) * level.spacing.element_product();
                    thermal::creep(&mut field, creep);
                    // The last rounds show where the water ends up running.
                    if round + 2 >= rounds {
                        let faded = if round + 2 == rounds { COARSER_FLOW_SHARE } else { 1.0 };
                        let places = flow.par_iter_mut().zip(&river.water);
                        places.for_each(|(flow, &water)| *flow = (*flow * faded).max(strength(water, cells)));
                    }
                }
                for _ in 0..slides {
                    monitor.check()?;
                    thermal::slide(&mut field, tan_degrees(self.talus_degrees.into()) as f32, None);
                }
                done += level.rect().area() as f32;
                monitor.reach(done / work * SIMULATION_SHARE);
            }
            field.heights.iter_mut().zip(natural).for_each(|(height, natural)| *height -= natural);
            planes = [field.heights, std::mem::take(&mut river.sediment), flow];
            last = Some(level);
        }
        Ok((planes, carried_off))
    }

    /// Returns one round's rain on the level with an `index`, which has some `cells` along its longer side.
    fn rain_on(&self, index: usize, cells: f32) -> Rain {
        Rain {
            incision: self.amount * INCISION[index.min(INCISION.len() - 1)] / rounds_on(index) as f32,
            evaporation: (self.evaporation * 100.0 / cells).min(1.0),
            capacity: self.capacity,
            overflows: index < OVERFLOWING_LEVELS,
            diagonal_pace: if self.version == Version::First { 1.0 } else { DIAGONAL_PACE },
        }
    }

    fn seed_of(&self, index: usize, round: u32) -> u32 {
        let folded = mix(self.seed as u32 ^ (self.seed >> 32) as u32);
        folded.wrapping_add(index as u32 * SEEDS_FOR_A_LEVEL + round / ROUNDS_WITH_ONE_SEED)
    }
}

fn rounds_on(index: usize) -> u32 {
    ROUNDS[index.min(ROUNDS.len() - 1)]
}

fn natural_on(terrain: &Terrain, level: &Lattice) -> Vec<f32> {
    resample(terrain.lattice(), level, Kernel::Linear, |from, row| terrain.natural_heights().read_row(from, row))
}

/// From 0 where only the rain on the spot runs to 1 in a main river.
fn strength(water: f32, cells_across: f32) -> f32 {
    ((water - 1.0).max(0.0).sqrt() / cells_across * 12.0).sqrt().min(1.0)
}

/// Coarsest first. The last has square cells: the terrain's own, or a whole multiple.
fn levels(terrain: &Lattice) -> Vec<Lattice> {
    let cells = terrain.size - 1;
    let stride = (cells.max_element() - 1) / FINEST + 1;
    let finest = Lattice {
        size: (cells + stride - 1) / stride + 1,
        spacing: terrain.spacing * f64::from(stride),
        origin: terrain.origin,
    };
    let longest = finest.size.max_element() - 1;
    let across =
        std::iter::successors(Some(COARSEST), |across| Some(across * 2)).take_while(|across| across * 4 <= longest * 3);
    let coarse = across.map(|across| {
        let cells = ((finest.size - 1) * across / longest).max(IVec2::ONE);
        Lattice { size: cells + 1, spacing: finest.extent() / cells.as_dvec2(), origin: finest.origin }
    });
    coarse.chain([finest]).collect()
}

fn resample(from: &Lattice, to: &Lattice, kernel: Kernel, read: impl Fn(IVec2, &mut [f32]) + Sync) -> Vec<f32> {
    const BAND: i32 = 64;
    let mut out = vec![0.0; to.rect().area()];
    out.par_chunks_mut((to.size.x * BAND) as usize).enumerate().for_each(|(band, out)| {
        let rect = Rect::sized(IVec2::Y * band as i32 * BAND, to.size.with_y(BAND)).intersect(to.rect());
        Filter::new([kernel; 2], from, to, rect).apply(&read, out);
    });
    out
}

fn refine(plane: &[f32], from: &Lattice, to: &Lattice) -> Vec<f32> {
    let read = |first: IVec2, row: &mut [f32]| {
        for (x, value) in (first.x..).zip(row) {
            let nearest = first.with_x(x).clamp(IVec2::ZERO, from.size - 1);
            *value = plane[from.rect().index(nearest)];
        }
    };
    resample(from, to, Kernel::Spline, read)
}

fn into_layer(mut planes: [Vec<f32>; 3], level: &Lattice, terrain: &Terrain, mask: Option<&Map>) -> Layer {
    let rect = level.rect();
    let half = terrain.lattice().extent() * 0.5;
    if let Some(sampler) = mask.map(|mask| terrain.sampler(mask)) {
        let weight = |at| sampler.at(level.position(at).min(half)).unwrap_or_default().clamp(0.0, 1.0);
        let weights: Vec<_> = (0..level.size.y)
            .into_par_iter()
            .flat_map_iter(|z| (0..level.size.x).map(move |x| IVec2::new(x, z)))
            .map(weight)
            .collect();
        for plane in planes.iter_mut() {
            plane.iter_mut().zip(&weights).for_each(|(value, weight)| *value *= weight);
        }
    }
    let [change, sediment, flow] = planes;
    let mut layer = Layer::on(level);
    layer.deltas.write(rect, &change);
    // Sediment is full at a depth of 1% of the height range.
    let depth = ((terrain.inputs().max_height - terrain.inputs().min_height) * 0.01).max(0.05);
    let extent: Option<DVec2> = Some(half * 2.0);
    let trace = |value: &(dyn Fn(usize) -> f32 + Sync)| {
        Some(Raster { grid: Grid::from_fn(level.size, 0, |at| (value(rect.index(at)) * 255.0 + 0.5) as u8), extent })
    };
    layer.traces = [trace(&|index| flow[index]), trace(&|index| sediment[index] / depth)];
    layer
}
