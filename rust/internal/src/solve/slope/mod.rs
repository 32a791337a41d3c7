//! Slope limits, solved exactly and incrementally.
//!
//! The highest ground under a surface `h` that keeps the limits is the min-plus envelope
//! `low(p) = min over q of h(q) + cost(p, q)`, and `high` is its mirror. Any fixed mix of the two keeps the limits
//! too. Heights and costs are integers and every cost is positive, so the envelope is the only fixed point of
//! local relaxation: any order of work, from any earlier state, ends on the same bits.
//!
//! Only each tile's rim of the envelopes is kept. A tile is solved from its input and its neighbours' rims.

mod breach;
mod costs;
mod limits;
mod rim;
mod sweep;
mod window;

pub use breach::{Breach, breaches};
pub use limits::Limits;

use crate::grid::{Dirty, Grid, Pins, Rect, TILE, Tile, TileMap};
use crate::math::terraced;
use crate::monitor::{Cancelled, Monitor};
use crate::simd::vectorized;
use glam::{IVec2, ivec2};
use rayon::prelude::*;
use rim::{NeighbourMarks, Rim};
use std::collections::HashSet;
use std::sync::Arc;
use window::Visit;

/// Tiles are visited in batches of this many, which bounds the memory held by results that are not yet stored.
const BATCH_TILES: usize = 256;

/// One use of the solver.
pub struct Pass<'a> {
    limits: &'a Limits<'a>,
    input: &'a Grid<f32>,
    role: Role<'a>,
}

#[derive(Clone, Copy)]
pub enum Role<'a> {
    /// Terraces the natural ground, if `step` is not 0, and limits it.
    Natural { step: f32 },
    /// Limits ground that was `settled` before earthworks changed parts of it.
    Earthworks { settled: &'a Grid<f32> },
    /// The input is `settled` with pinned samples put back to their `built` heights. They stay, and the ground
    /// around them gives way.
    Pinned { settled: &'a Grid<f32>, built: &'a Grid<f32>, pins: &'a Pins },
}

impl<'a> Pass<'a> {
    pub fn new(limits: &'a Limits<'a>, input: &'a Grid<f32>, role: Role<'a>) -> Self {
        Self { limits, input, role }
    }

    /// Whether a tile is known to keep the limits, unless a neighbour pulls on it.
    fn is_quiet(&self, key: IVec2) -> bool {
        let untouched = match self.role {
            Role::Natural { .. } => false,
            Role::Earthworks { settled } | Role::Pinned { settled, .. } => {
                Rect::around(key).points().all(|key| self.input.tiles().shares(settled.tiles(), key))
            }
        };
        untouched || !matches!(self.role, Role::Pinned { .. }) && self.limits.is_free(key)
    }

    /// The output on a tile that needs no limiting.
    fn unlimited(&self, key: IVec2) -> Option<Arc<Tile<f32>>> {
        let mut tile = self.input.tile(key)?.clone();
        if matches!(self.role, Role::Natural { step } if step > 0.0) {
            self.terrace(Arc::make_mut(&mut tile).as_flattened_mut());
        }
        Some(tile)
    }

    fn terrace(&self, heights: &mut [f32]) {
        if let Role::Natural { step } = self.role
            && step > 0.0
        {
            vectorized!(for height in heights {
                *height = terraced(*height, step);
            });
        }
    }
}

/// The result of a pass, and what is needed to update it.
#[derive(Clone, Debug)]
pub struct Limited {
    pub ground: Grid<f32>,
    /// Absent where both envelopes equal the input all round the tile.
    rims: TileMap<Rim>,
}

impl Limited {
    pub fn new(size: IVec2) -> Self {
        Self { ground: Grid::new(size, 0.0), rims: TileMap::covering(size) }
    }

    /// Brings the result up to date. `dirty` covers every sample at which anything in `pass` has changed.
    pub fn update(&mut self, pass: &Pass, dirty: &Dirty, monitor: &Monitor) -> Result<(), Cancelled> {
        let tiles = self.ground.rect().tiles();
        let before = self.rims.clone();
        // Off the grid the edge repeats, so a change on the edge reaches to the end of its tile and no further.
        let mut region = dirty.tiles(1, self.ground.rect());
        let mut rings = 0;
        // Relaxation only tightens, so the region is solved from nothing. If a tile outside it leaned on a value
        // that has since eased, the region takes that tile in and starts again.
        loop {
            let members: HashSet<IVec2> = region.iter().copied().collect();
            let (pulled, stranded) = self.solve_region(pass, &region, &members, &before, monitor)?;
            if stranded.is_empty() {
                return self.relax(pass, pulled, &before, monitor, |_, _| true);
            }
            // Growing ever faster keeps the restarts to a constant share of the work.
            let grown = stranded.iter().flat_map(|&key| Rect::sized(key, IVec2::ONE).grow(rings / 2).points());
            region.extend(grown.filter(|&key| tiles.contains(key)));
            sort_keys(&mut region);
            rings = rings * 2 + 1;
        }
    }

    /// Returns the tiles outside the region that it pulls on, and those that it no longer supports.
    fn solve_region(
        &mut self,
        pass: &Pass,
        region: &[IVec2],
        members: &HashSet<IVec2>,
        before: &TileMap<Rim>,
        monitor: &Monitor,
    ) -> Result<(Vec<IVec2>, Vec<IVec2>), Cancelled> {
        for &key in region {
            self.rims.set(key, None);
        }
        let limited = pass.limits.any();
        let needs_visit = |key: IVec2| {
            let near_rim = Rect::around(key).points().any(|key| self.rims.get(key).is_some());
            near_rim || limited && !pass.is_quiet(key)
        };
        let plan: Vec<_> = (region.par_iter().with_min_len(16))
            .map(|&key| (key, if needs_visit(key) { None } else { Some(pass.unlimited(key)) }))
            .collect();
        let queue = plan.iter().filter(|(_, tile)| tile.is_none()).map(|&(key, _)| key).collect();
        self.ground.extend(plan.into_iter().filter_map(|(key, tile)| Some((key, tile?))));

        let tiles = self.ground.rect().tiles();
        let mut latest = std::collections::HashMap::new();
        self.relax(pass, queue, before, monitor, |neighbour, (key, visit)| {
            let inside = members.contains(&neighbour);
            if !inside {
                latest.insert(key, visit.marks);
            }
            inside
        })?;
        let outside = |pick: fn(NeighbourMarks) -> u16| {
            let marked = latest.iter().flat_map(|(&key, &marks)| neighbours(key, pick(marks)));
            let mut keys: Vec<_> = marked.filter(|&key| tiles.contains(key) && !members.contains(&key)).collect();
            sort_keys(&mut keys);
            keys
        };
        Ok((outside(|marks| marks.pulled), outside(|marks| marks.stranded)))
    }

    /// Visits tiles until none pulls on a neighbour that `admit` lets in. Each visit offers it all neighbours.
    fn relax(
        &mut self,
        pass: &Pass,
        queue: Vec<IVec2>,
        before: &TileMap<Rim>,
        monitor: &Monitor,
        mut admit: impl FnMut(IVec2, (IVec2, &Visit)) -> bool,
    ) -> Result<(), Cancelled> {
        let tiles = self.ground.rect().tiles();
        // Tiles of one colour never touch, so they can be solved together and each sees its neighbours' latest.
        let colour = |key: IVec2| (key.x & 1) as usize + 2 * ((key.x ^ key.y) & 1) as usize;
        let mut waiting: [Vec<IVec2>; 4] = Default::default();
        for key in queue {
            waiting[colour(key)].push(key);
        }
        for turn in (0..4).cycle() {
            if waiting.iter().all(Vec::is_empty) {
                break;
            }
            let mut keys = std::mem::take(&mut waiting[turn]);
            sort_keys(&mut keys);
            for batch in keys.chunks(BATCH_TILES) {
                monitor.check()?;
                let visits: Vec<_> =
                    batch.par_iter().map(|&key| window::visit(pass, key, &self.rims, before)).collect();
                for (&key, visit) in batch.iter().zip(visits) {
                    for (bit, neighbour) in Rect::around(key).points().enumerate() {
                        if tiles.contains(neighbour)
                            && admit(neighbour, (key, &visit))
                            && visit.marks.pulled >> bit & 1 == 1
                        {
                            waiting[colour(neighbour)].push(neighbour);
                        }
                    }
                    self.rims.set(key, visit.rim);
                    self.ground.set_tile(key, visit.ground);
                }
            }
        }
        Ok(())
    }
}

/// The neighbours whose bits are set, counted row after row.
fn neighbours(key: IVec2, bits: u16) -> impl Iterator<Item = IVec2> {
    (0..9).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| key + ivec2(bit % 3 - 1, bit / 3 - 1))
}

fn sort_keys(keys: &mut Vec<IVec2>) {
    keys.sort_unstable_by_key(|key| (key.y, key.x));
    keys.dedup();
}

/// A tile and one sample all round it.
const SIDE: usize = TILE + 2;
type Padded<T> = [[T; SIDE]; SIDE];

#[inline(always)]
fn read_padded(grid: &Grid<f32>, key: IVec2, out: &mut Padded<f32>) {
    let rect = Rect::of_tile(key).grow(1);
    let whole = rect.intersect(grid.rect()) == rect;
    match [-1, 0, 1].map(|dx| grid.tile(key + ivec2(dx, 0))) {
        [Some(left), Some(middle), Some(right)] if whole => {
            for (z, row) in out[1..=TILE].iter_mut().enumerate() {
                row[0] = left[z][TILE - 1];
                row[SIDE - 1] = right[z][0];
                row[1..=TILE].copy_from_slice(&middle[z]);
            }
            grid.read_row(rect.min, &mut out[0]);
            grid.read_row(ivec2(rect.min.x, rect.max.y - 1), &mut out[SIDE - 1]);
        }
        _ => {
            for (z, row) in (rect.min.y..).zip(out) {
                grid.read_row(ivec2(rect.min.x, z), row);
            }
        }
    }
}
