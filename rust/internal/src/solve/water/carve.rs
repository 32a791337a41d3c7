//! Carves the rivers into one tile, and works out their level and their current there.

use super::banks::{BankField, SIDE_OVERSHOOT, Shore, at, depth_within, exact_band, felt_margin};
use super::channel::{Section, area_between};
use super::rivers::Rivers;
use super::{Current, DRY};
use crate::grid::{Lattice, Rect, TILE, Tile};
use crate::math::{lerp, max, min};
use crate::simd::vectorized;
use glam::{IVec2, Vec2};

/// Columns are worked on in groups of this many, so that the loops vectorise.
const LANES: usize = 8;
/// A sample within this many cell diagonals of a river's middle is one that the river cannot do without.
const CORE: f32 = 0.55;
/// The share of a rapid's foam that reaches its banks.
const EDGE_FOAM: f32 = 0.35;

pub struct Carved {
    pub ground: Tile<f32>,
    /// At the samples in the water, and those within a cell diagonal of it, if there are any.
    pub water: Option<Box<Running>>,
}

pub struct Running {
    pub levels: Tile<f32>,
    pub currents: Tile<Current>,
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
    let origin = lattice.position(Rect::of_tile(key).min);
    let area = lattice.area_of(Rect::of_tile(key)).grow(felt_margin(lattice));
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
    let mut field = BankField::new(lattice);
    let mut stirrings = Vec::new();
    for sections @ [from, to] in parts {
        let mut shore = Shore::between((from.at - origin).as_vec2(), (to.at - from.at).as_vec2());
        shore.half_widths = [from.half_width, to.half_width];
        shore.levels = [from.level, to.level];
        shore.bank_levels = [from.bank_level, to.bank_level];
        shore.freeboards = [from.freeboard, to.freeboard];
        shore.reaches = [from.reach, to.reach];
        shore.slope = from.bank_slope;
        vectorized!({
            field.add_banks(&shore);
            add_waterline(&shore, &mut field, lattice);
        });
        add_water(&shore, sections, &mut field, &mut stirrings, lattice);
    }

    let ground = field.shape(land, lattice, key);
    let mut carved = Box::new(Carved { ground, water: None });
    let still_at = |x: usize, z: usize| still.is_some_and(|still| still[z][x] != DRY);
    let uncarved = land.as_flattened().iter().zip(still.map_or(&[][..], |still| still.as_flattened()));
    for (height, (land, level)) in carved.ground.as_flattened_mut().iter_mut().zip(uncarved) {
        *height = if *level == DRY { *height } else { height.min(*land) };
    }
    for (z, row) in stirrings.iter().enumerate() {
        for x in (0..TILE).filter(|&x| field.beyond[z][x] <= diagonal) {
            let dry = || Box::new(Running { levels: [[DRY; TILE]; TILE], currents: [[Current::NONE; TILE]; TILE] });
            let Running { levels, currents } = &mut **carved.water.get_or_insert_with(dry);
            levels[z][x] = field.nearest_level[z][x];
            currents[z][x] = row[x].current(!still_at(x, z));
        }
    }
    Some(carved)
}

#[inline(always)]
fn add_waterline(shore: &Shore, field: &mut BankField, lattice: &Lattice) {
    let cell = lattice.spacing.x as f32;
    let band = exact_band(lattice);
    let [columns, rows] = shore.indexes_within(max(shore.half_widths[0], shore.half_widths[1]) + band, cell, TILE);
    if columns.is_empty() || rows.is_empty() {
        return;
    }
    let columns = columns.start / LANES * LANES..columns.end.next_multiple_of(LANES);
    let places: [f32; TILE] = std::array::from_fn(|x| x as f32 * cell);
    for z in rows {
        let known = field.beyond[z][columns.clone()].iter_mut().zip(&mut field.nearest_level[z][columns.clone()]);
        for ((nearest, level), &x) in known.zip(&places[columns.clone()]) {
            let (share, square) = shore.foot(x, places[z]);
            let beyond = square.sqrt() - at(shore.half_widths, share);
            let shore_level = at(shore.levels, share);
            *level = if beyond < min(*nearest, band) { shore_level } else { *level };
            *nearest = if beyond < band { min(beyond, *nearest) } else { *nearest };
        }
    }
}

/// `stirrings` stays empty until there is one.
fn add_water(
    shore: &Shore,
    [from, to]: &[Section; 2],
    field: &mut BankField,
    stirrings: &mut Vec<[Stirring; TILE]>,
    lattice: &Lattice,
) {
    let cell = lattice.spacing.x as f32;
    let diagonal = lattice.diagonal() as f32;
    let heading = shore.along.normalize_or_zero();
    let radius = from.half_width.max(to.half_width) + diagonal;
    let [columns, rows] = shore.indexes_within(radius, cell, TILE);
    if columns.is_empty() || rows.is_empty() {
        return;
    }
    stirrings.resize(TILE, [Stirring::default(); TILE]);
    let mut add = |x: usize, z: usize| {
        let place = Vec2::new(x as f32, z as f32) * cell;
        let (share, square) = shore.foot(place.x, place.y);
        let distance = square.sqrt();
        let half_width = at(shore.half_widths, share);
        let centrality = 1.0 - distance / (half_width + diagonal);
        if centrality <= 0.0 {
            return;
        }
        // The sides of a deep and narrow bed are steeper than its banks.
        let depth = lerp(from.depth, to.depth, share);
        let side_slope = max(from.bank_slope, depth * SIDE_OVERSHOOT / half_width);
        field.depth[z][x] = max(field.depth[z][x], depth_within(half_width - distance, side_slope, depth));

        // The parts that are abreast of a sample count far more than those upstream and downstream of it.
        let ahead = (place - shore.from - shore.along * share).dot(heading) / diagonal;
        let weight = centrality / (1.0 + ahead * ahead * ahead * ahead);
        let stirring = &mut stirrings[z][x];
        stirring.weight += weight;
        stirring.velocity += heading * lerp(from.speed, to.speed, share) * weight;
        stirring.foam += lerp(from.foam, to.foam, share) * weight;
        stirring.centrality = max(stirring.centrality, centrality);
        stirring.is_in_core |= distance <= CORE * diagonal;
        stirring.is_too_wide |= !from.is_stream;
    };
    for z in rows {
        for x in columns.clone() {
            add(x, z);
        }
    }
}

impl Stirring {
    /// The water is fastest in the middle, and slows toward the banks.
    fn current(&self, is_running: bool) -> Current {
        let per_weight = 1.0 / self.weight.max(1e-12);
        let freedom = 1.0 - (1.0 - self.centrality) * (1.0 - self.centrality);
        let foam = self.foam * per_weight * lerp(if is_running { EDGE_FOAM } else { 0.0 }, 1.0, freedom);
        let kinds =
            [(is_running, Current::RUNNING), (self.is_in_core, Current::CORE), (!self.is_too_wide, Current::STREAM)];
        let flags = kinds.into_iter().filter(|&(applies, _)| applies).fold(0, |flags, (_, flag)| flags | flag);
        let current = Current::new(self.velocity * per_weight * freedom, foam, flags);
        // Where a river's current has died away in a lake, nothing is left of it.
        if current.is_in_channel() { current } else { Current::NONE }
    }
}
