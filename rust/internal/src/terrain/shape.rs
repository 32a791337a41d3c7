//! The shape of the ground around each place: how it curves, how steep it is, and what stands over it.
//!
//! These are measured on a coarse lattice of nodes. A square of nodes is measured when it is first read, and is handed on
//! to later terrains while the ground within its reach stays the same.

use super::Terrain;
use crate::grid::{Lattice, Rect};
use crate::math::{atan_degrees, clamp, lerp, max, smoothstep};
use crate::simd::vectorized;
use glam::{DVec2, IVec2, ivec2};
use std::sync::{Arc, OnceLock};

/// Nodes lie about this many metres apart, and from 2 to 16 samples.
const NODE_SPACING: f64 = 4.0;
/// Nodes along the side of a square.
const SIDE: usize = 32;
/// How many nodes away the horizon is looked for, in each of eight directions.
const STEPS: [i32; 7] = [1, 2, 3, 5, 8, 11, 14];
const REACH: usize = 14;
/// Curvature and the broad slope read this many nodes each way.
const NEAR_REACH: i32 = 2;
/// Nodes along the side of all that a square reads.
const WINDOW: usize = SIDE + 2 * REACH;
/// Ground whose highest horizon has the first gradient has no talus, and at the second has it all. They are 31° and 50°.
const TALUS_GRADIENTS: [f32; 2] = [0.6, 1.2];
/// No water stays on a slope of this many degrees.
const DRY_SLOPE: f32 = 60.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// From -1 in a sharp hollow to 1 on a sharp crest. On a ridge it is about the gradient of the sides.
    Curvature,
    /// The mean of the slopes around, in degrees. Unlike the slope, it is not level along a crest.
    BroadSlope,
    /// The share of the sky that is hidden, beyond what a plane would hide.
    Occlusion,
    /// From 0 to 1, by how steeply the ground nearby towers over the place.
    Talus,
    /// From 0 to 1. Water gathers where the ground is hollow and shaded, and runs off where it is steep.
    Dampness,
}

type Row = [f32; SIDE];
type Square = [[Row; SIDE]; 5];

pub struct Shape {
    pub nodes: Lattice,
    /// Samples from one node to the next.
    stride: i32,
    keys: Rect,
    /// It is made when the first square is read.
    squares: OnceLock<Vec<OnceLock<Arc<Square>>>>,
}

impl Shape {
    pub(super) fn new(lattice: &Lattice) -> Self {
        let stride = ((NODE_SPACING / lattice.spacing.x).round().clamp(2.0, 16.0) as u32).next_power_of_two() as i32;
        let size = (lattice.size - 2) / stride + 2;
        let nodes = Lattice { size, spacing: lattice.spacing * f64::from(stride), origin: lattice.origin };
        Self { nodes, stride, keys: nodes.rect().blocks(SIDE as i32), squares: OnceLock::new() }
    }

    /// Takes over the squares of an earlier terrain on the same lattice that still hold.
    pub(super) fn inherit(&self, terrain: &Terrain, previous: &Terrain) {
        let Some(known) = previous.shape.squares.get() else { return };
        let mut squares = known.clone();
        let changed = terrain.heights().diff(previous.heights());
        let reach = self.reach(Measure::Occlusion);
        let samples = Rect::sized(IVec2::ZERO, self.nodes.size * self.stride);
        for key in changed.blocks(SIDE as i32 * self.stride, reach, samples) {
            squares[self.keys.index(key)].take();
        }
        self.squares.get_or_init(|| squares);
    }

    /// Returns how many samples away a height can change a measure.
    pub fn reach(&self, measure: Measure) -> i32 {
        let nodes = if matches!(measure, Measure::Curvature | Measure::BroadSlope) { NEAR_REACH } else { REACH as i32 };
        (nodes + 1) * self.stride
    }
}

impl Terrain {
    pub(crate) fn measure_at(&self, measure: Measure, position: DVec2) -> f32 {
        let indexes = self.shape.nodes.locate(position);
        let node = Lattice::floor(indexes);
        let across = (indexes - node.as_dvec2()).as_vec2();
        let [near, far] = [node, node + IVec2::Y].map(|from| {
            let mut pair = [0.0; 2];
            self.read_measure(measure, from, &mut pair);
            lerp(pair[0], pair[1], across.x)
        });
        lerp(near, far, across.y)
    }

    /// Copies a measure at a run of nodes along X. Off the lattice, the edge repeats.
    pub(crate) fn read_measure(&self, measure: Measure, from: IVec2, out: &mut [f32]) {
        let shape = &self.shape;
        let squares = shape.squares.get_or_init(|| vec![OnceLock::new(); shape.keys.area()]);
        let mut done = 0;
        while done < out.len() {
            let x = from.x + done as i32;
            let node = ivec2(x, from.y).clamp(IVec2::ZERO, shape.nodes.size - 1);
            let key = node / SIDE as i32;
            let square = squares[shape.keys.index(key)].get_or_init(|| self.measure_square(key));
            let run = &square[measure as usize][node.y as usize % SIDE][node.x as usize % SIDE..];
            let on_lattice = if x == node.x { (shape.nodes.size.x - x) as usize } else { 1 };
            let count = run.len().min(on_lattice).min(out.len() - done);
            out[done..][..count].copy_from_slice(&run[..count]);
            done += count;
        }
    }

    fn measure_square(&self, key: IVec2) -> Arc<Square> {
        let window = self.heights_around(key);
        let mut square = [[[0.0; SIDE]; SIDE]; 5];
        vectorized!(for z in 0..SIDE {
            let [curvature, broad_slope, occlusion, talus, dampness] = &mut square;
            curvature[z] = curvatures(&window, z);
            broad_slope[z] = broad_slopes(&window, z);
            [occlusion[z], talus[z]] = horizons(&window, z);
            for x in 0..SIDE {
                let gathered = clamp((occlusion[z][x] - curvature[z][x]) * 2.5, 0.0, 1.0);
                dampness[z][x] = gathered * max(1.0 - broad_slope[z][x] / DRY_SLOPE, 0.0);
            }
        });
        Arc::new(square)
    }

    /// Beyond an edge the ground is reflected through it, so that a slope carries on and the edge is no crest.
    fn heights_around(&self, key: IVec2) -> Window {
        let last = self.lattice.size - 1;
        let first_node = key * SIDE as i32 - REACH as i32;
        let scale = 1.0 / self.shape.nodes.spacing.x as f32;
        let height = |node: IVec2| {
            let sample = node * self.shape.stride;
            let on_edge = sample.clamp(IVec2::ZERO, last);
            let height = self.heights().get(on_edge);
            if sample == on_edge { height } else { 2.0 * height - self.heights().get(on_edge * 2 - sample) }
        };
        Window(std::array::from_fn(|z| std::array::from_fn(|x| height(first_node + ivec2(x as i32, z as i32)) * scale)))
    }
}

/// The heights of the nodes in and around a square, in node spacings.
struct Window([[f32; WINDOW]; WINDOW]);

impl Window {
    /// Returns the heights of the nodes at an offset from those of a row.
    #[inline(always)]
    fn heights(&self, z: usize, way: IVec2) -> &[f32] {
        &self.0[((z + REACH) as i32 + way.y) as usize][(REACH as i32 + way.x) as usize..][..SIDE]
    }

    /// Returns how much higher than each node of a row the node at an offset from it is.
    #[inline(always)]
    fn rises(&self, z: usize, way: IVec2) -> Row {
        let here = self.heights(z, IVec2::ZERO);
        let there = self.heights(z, way);
        let mut rises = [0.0; SIDE];
        for x in 0..SIDE {
            rises[x] = there[x] - here[x];
        }
        rises
    }
}

#[inline(always)]
fn curvatures(window: &Window, z: usize) -> Row {
    /// Beside a ridge whose sides have a gradient of 1, the nodes that are read lie this much lower in all.
    const DROP_BESIDE_RIDGE: f32 = 30.0;
    let mut sums = [0.0; SIDE];
    for way in Rect::around(IVec2::ZERO).grow(NEAR_REACH - 1).points() {
        let rises = window.rises(z, way);
        for x in 0..SIDE {
            sums[x] -= rises[x];
        }
    }
    for sum in &mut sums {
        *sum = clamp(*sum / DROP_BESIDE_RIDGE, -1.0, 1.0);
    }
    sums
}

/// Each gradient is measured across one cell of nodes, so that none straddles a crest that runs through a node.
#[inline(always)]
fn broad_slopes(window: &Window, z: usize) -> Row {
    let mut sums = [0.0; SIDE];
    let mut total_weight = 0.0;
    for cell in Rect::new(IVec2::splat(-NEAR_REACH), IVec2::splat(NEAR_REACH)).points() {
        let weight = if (cell * 2 + 1).abs() == IVec2::ONE { 3.0 } else { 1.0 };
        let [a, b] = [window.heights(z, cell), window.heights(z, cell + IVec2::X)];
        let [c, d] = [window.heights(z, cell + IVec2::Y), window.heights(z, cell + 1)];
        for x in 0..SIDE {
            let along_x = (b[x] + d[x] - a[x] - c[x]) * 0.5;
            let along_z = (c[x] + d[x] - a[x] - b[x]) * 0.5;
            sums[x] += (along_x * along_x + along_z * along_z).sqrt() * weight;
        }
        total_weight += weight;
    }
    for sum in &mut sums {
        *sum = atan_degrees(*sum / total_weight);
    }
    sums
}

/// Returns the occlusion and the talus, by horizon mapping (Max 1988). On a plane the horizons of two opposite
/// directions cancel, so only what they hide together counts.
#[inline(always)]
fn horizons(window: &Window, z: usize) -> [Row; 2] {
    const AXES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::ONE, ivec2(1, -1)];
    let mut hidden = [0.0; SIDE];
    let mut highest = [0.0; SIDE];
    for axis in AXES {
        let mut sines = [0.0; SIDE];
        for way in [axis, -axis] {
            let mut gradients = [f32::MIN; SIDE];
            let length = way.as_vec2().length();
            for step in STEPS {
                let per_run = 1.0 / (length * step as f32);
                let rises = window.rises(z, way * step);
                for x in 0..SIDE {
                    gradients[x] = max(gradients[x], rises[x] * per_run);
                }
            }
            for x in 0..SIDE {
                sines[x] += gradients[x] / (1.0 + gradients[x] * gradients[x]).sqrt();
                highest[x] = max(highest[x], gradients[x]);
            }
        }
        for x in 0..SIDE {
            hidden[x] += max(sines[x], 0.0) * (0.5 / AXES.len() as f32);
        }
    }
    let [none, all] = TALUS_GRADIENTS;
    for gradient in &mut highest {
        *gradient = smoothstep((*gradient - none) / (all - none));
    }
    [hidden, highest]
}
