//! Carves the rivers into one tile, and works out their level and their current there.

use super::banks::{BankField, SIDE_OVERSHOOT, Waterline, depth_within};
use super::channel::{Section, area_between};
use super::rivers::Rivers;
use super::{Current, DRY};
use crate::grid::{Lattice, Rect, TILE, Tile};
use crate::math::{clamp, lerp, max, smoothstep};
use crate::simd::vectorized;
use glam::{IVec2, Vec2};
use std::ops::Range;

/// Columns are worked on in groups of this many, so that the loops vectorise.
const LANES: usize = 8;
/// A sample within this many cell diagonals of a river's middle is one that the river cannot do without.
const CORE: f32 = 0.55;

pub struct Carved {
    pub ground: Tile<f32>,
    /// At the samples in the water, and those within a cell diagonal of it.
    pub levels: Tile<f32>,
    pub currents: Tile<Current>,
}

/// The part of a river between two sections, in metres from the tile's first sample.
struct Reach<'a> {
    sections: &'a [Section; 2],
    from: Vec2,
    along: Vec2,
    per_square: f32,
    cell: f32,
}

/// The weighted sums of the currents at a sample.
#[derive(Clone, Copy, Default)]
struct Stirring {
    weight: f32,
    velocity: Vec2,
    foam: f32,
    /// From 1 in the middle of a river to 0 just beyond its edge.
    centrality: f32,
    is_in_core: bool,
    is_too_wide: bool,
}

/// Returns `None` if no river reaches the tile. Ground that is under `still` water is never raised.
pub fn carve(
    rivers: &Rivers,
    land: &Tile<f32>,
    still: Option<&Tile<f32>>,
    lattice: &Lattice,
    key: IVec2,
) -> Option<Box<Carved>> {
    let area = lattice.area_of(Rect::of_tile(key));
    let mut parts: Vec<&[Section; 2]> = Vec::new();
    for channel in rivers.near(area) {
        let near = channel.plan.any_segments_near(area.grow(channel.furthest.into()));
        let near = near.filter_map(|segment| channel.sections[segment..].first_chunk());
        parts.extend(near.filter(|part| area_between(part).overlaps(area)));
    }
    if parts.is_empty() {
        return None;
    }
    // Sums are rounded, so their order must not depend on that of the list.
    parts.sort_by_key(|[from, to]| [from.at.x, from.at.y, to.at.x, to.at.y, from.half_width.into()].map(f64::to_bits));

    let diagonal = lattice.diagonal() as f32;
    let mut field = BankField::new();
    let mut stirrings = vec![[Stirring::default(); TILE]; TILE];
    for sections in parts {
        let from = (sections[0].at - area.low).as_vec2();
        let along = (sections[1].at - sections[0].at).as_vec2();
        let reach = Reach {
            sections,
            from,
            along,
            per_square: 1.0 / along.length_squared().max(1e-12),
            cell: lattice.spacing.x as f32,
        };
        vectorized!(reach.add_banks(&mut field));
        reach.add_water(&mut field, &mut stirrings, diagonal);
    }

    let ground = field.shape(land, lattice, key);
    let mut carved = Box::new(Carved { ground, levels: field.nearest_level, currents: [[Current::NONE; TILE]; TILE] });
    for (z, x) in (0..TILE).flat_map(|z| (0..TILE).map(move |x| (z, x))) {
        let is_still = still.is_some_and(|still| still[z][x] != DRY);
        if is_still {
            carved.ground[z][x] = carved.ground[z][x].min(land[z][x]);
        }
        if field.beyond[z][x] > diagonal {
            carved.levels[z][x] = DRY;
        } else {
            carved.currents[z][x] = stirrings[z][x].current(!is_still);
        }
    }
    Some(carved)
}

impl Reach<'_> {
    /// Returns the columns and the rows within some metres of it.
    #[inline(always)]
    fn samples_within(&self, metres: f32) -> [Range<usize>; 2] {
        let low = (self.from.min(self.from + self.along) - metres) / self.cell;
        let high = (self.from.max(self.from + self.along) + metres) / self.cell + 1.0;
        [0, 1].map(|axis| (low[axis] as usize).min(TILE)..(high[axis] as usize).min(TILE))
    }

    /// Returns how far along it a sample is, from 0 to 1, and the metres to that sample.
    #[inline(always)]
    fn foot(&self, x: usize, z: usize) -> (f32, f32) {
        let east = x as i32 as f32 * self.cell - self.from.x;
        let south = z as i32 as f32 * self.cell - self.from.y;
        let share = clamp((east * self.along.x + south * self.along.y) * self.per_square, 0.0, 1.0);
        let east = east - self.along.x * share;
        let south = south - self.along.y * share;
        (share, (east * east + south * south).sqrt())
    }

    #[inline(always)]
    fn add_banks(&self, field: &mut BankField) {
        let [from, to] = *self.sections;
        let [columns, rows] = self.samples_within(max(from.half_width, to.half_width) + max(from.reach, to.reach));
        for z in rows {
            for group in columns.start / LANES..columns.end.div_ceil(LANES).min(TILE / LANES) {
                for x in (0..LANES).map(|lane| group * LANES + lane) {
                    let (share, distance) = self.foot(x, z);
                    let beyond = distance - lerp(from.half_width, to.half_width, share);
                    let line = Waterline {
                        beyond,
                        level: lerp(from.level, to.level, share),
                        slope: from.bank_slope,
                        freeboard: lerp(from.freeboard, to.freeboard, share),
                        nearness: 1.0 - max(beyond, 0.0) / lerp(from.reach, to.reach, share),
                    };
                    field.add(x, z, line);
                }
            }
        }
    }

    fn add_water(&self, field: &mut BankField, stirrings: &mut [[Stirring; TILE]], diagonal: f32) {
        let [from, to] = self.sections;
        let heading = self.along.normalize_or_zero();
        let [columns, rows] = self.samples_within(from.half_width.max(to.half_width) + diagonal);
        for (z, x) in rows.flat_map(|z| columns.clone().map(move |x| (z, x))) {
            let (share, distance) = self.foot(x, z);
            let half_width = lerp(from.half_width, to.half_width, share);
            let centrality = 1.0 - distance / (half_width + diagonal);
            if centrality <= 0.0 {
                continue;
            }
            // The sides of a deep and narrow bed are steeper than its banks.
            let depth = lerp(from.depth, to.depth, share);
            let side_slope = from.bank_slope.max(depth * SIDE_OVERSHOOT / half_width);
            field.depth[z][x] = field.depth[z][x].max(depth_within(half_width - distance, side_slope, depth));

            // The parts that are abreast of a sample count far more than those upstream and downstream of it.
            let offset = Vec2::new(x as f32, z as f32) * self.cell - self.from - self.along * share;
            let ahead = offset.dot(heading) / diagonal;
            let weight = centrality / (1.0 + ahead * ahead * ahead * ahead);
            let stirring = &mut stirrings[z][x];
            stirring.weight += weight;
            stirring.velocity += heading * lerp(from.speed, to.speed, share) * weight;
            stirring.foam += lerp(from.foam, to.foam, share) * weight;
            stirring.centrality = stirring.centrality.max(centrality);
            stirring.is_in_core |= distance <= CORE * diagonal;
            stirring.is_too_wide |= !from.is_stream;
        }
    }
}

impl Stirring {
    /// The water is fastest in the middle, and slows toward the banks.
    fn current(&self, is_running: bool) -> Current {
        let per_weight = 1.0 / self.weight.max(1e-12);
        let freedom = 1.0 - (1.0 - self.centrality) * (1.0 - self.centrality);
        let foam = self.foam * per_weight * if is_running { 1.0 } else { smoothstep(self.centrality * 2.0) };
        let kinds = [(true, Current::RUNNING), (self.is_in_core, Current::CORE), (!self.is_too_wide, Current::STREAM)];
        let flags =
            kinds.into_iter().filter(|&(applies, _)| applies && is_running).fold(0, |flags, (_, flag)| flags | flag);
        Current::new(self.velocity * per_weight * freedom, foam, flags)
    }
}
