//! Marching cubes over one chunk's field, leaving out the ground of every cell that the heightfield still draws.

use super::columns::{APART, POINTS};
use super::field::{ChunkDistances, LEVEL, STRIDES, gradient};
use super::openings::Marks;
use super::table::CASES;
use super::{CELLS, Surface, Vertex};
use crate::math::{clamp, lerp};
use crate::model::controls::MAX_TEXTURES;
use crate::model::volume::Space;
use crate::simd::vectorized;
use glam::{IVec2, IVec3, Vec3, Vec3Swizzles, ivec3};

/// Corners along a chunk's side.
const CORNERS: usize = CELLS as usize + 1;
const UNMADE: u32 = u32::MAX;
/// A surface is wholly a cave's once it is this many cells from the heightfield.
const DEPARTED: f32 = 0.6;
/// It is at its darkest this many metres under the ground.
const DARKEST: f32 = 9.0;
/// Room is reserved for this many indices for each edge that the surface crosses.
const INDICES_PER_CROSSING: usize = 7;
/// The field is a wall's where it changes by less than the first of these in a cell upward, and by more than the second
/// in all.
const WALL_MOST_LEAN: f32 = 0.3;
const WALL_LEAST_SLOPE: f32 = 0.8;

/// One texture slot's weights at the field's points, with the share of them that counts.
pub struct TexturePaint {
    pub slot: u8,
    pub weights: Vec<u8>,
    pub alpha: f32,
}

/// Adds a chunk's triangles by marching cubes (Lorensen and Cline 1987). `paints` are topmost first.
pub fn march(field: &ChunkDistances, marks: &Marks, paints: &[TexturePaint], surface: &mut Surface) {
    let air = vectorized!(air_rows(field));
    let columns = field.columns;
    let cases = &*CASES;
    let cells = columns.cells().size();
    let first = field.origin + 1;
    // The vertex on each edge that starts in the current level or the next.
    let mut made = vec![[UNMADE; 3]; 2 * CORNERS * CORNERS];
    let mut used = [false; 2];
    let crossings = vectorized!(count_crossings(&air));
    surface.vertices.reserve(crossings);
    surface.indices.reserve(crossings * INDICES_PER_CROSSING);
    for y in 0..CELLS as usize {
        if std::mem::take(&mut used[(y + 1) % 2]) {
            made[(y + 1) % 2 * CORNERS * CORNERS..][..CORNERS * CORNERS].fill([UNMADE; 3]);
        }
        for z in 0..cells.y as usize {
            // A whole row of cubes is tested at once. Those with both air and rock at their corners are crossed.
            let rows = [air[y][z], air[y][z + 1], air[y + 1][z], air[y + 1][z + 1]];
            let any = rows[0] | rows[1] | rows[2] | rows[3];
            let all = rows[0] & rows[1] & rows[2] & rows[3];
            let mut crossed = (any | any >> 1) & !(all & all >> 1) & ((1 << cells.x) - 1);
            while crossed != 0 {
                let x = crossed.trailing_zeros() as usize;
                crossed &= crossed - 1;
                let cube = ivec3(x as i32, y as i32, z as i32);
                let [bottom, top] = columns.span((z + 1) * POINTS + x + 1);
                let cell = (first + cube).xz();
                let on_ground = (bottom..=top).contains(&(first.y + cube.y));
                if on_ground && !marks.is_open(cell) {
                    continue;
                }
                // The eight corners pick the case. Each vertex is made once, and shared by the cubes round its edge.
                let case = &cases[(0..4).fold(0, |bits, row| bits | (rows[row] >> x & 3) << (2 * row)) as usize];
                let mut vertices = [0; 16];
                for (edge, vertex) in case.edges.iter().zip(&mut vertices) {
                    let at = (cube + edge.corner).as_usizevec3();
                    let known = &mut made[(at.y % 2 * CORNERS + at.z) * CORNERS + at.x][edge.axis];
                    if *known == UNMADE {
                        *known = surface.push(place(field, paints, cube + edge.corner, edge.axis));
                    }
                    *vertex = *known;
                }
                used = [true; 2];
                let start = surface.indices.len();
                surface.indices.extend(case.corners.iter().map(|&corner| vertices[usize::from(corner % 16)]));
                if on_ground && marks.has_hole(cell) {
                    drop_holed(field, marks, cell, start, surface);
                }
            }
        }
    }
}

/// For each level and row, a bit for each corner that is air.
#[inline(always)]
fn air_rows(field: &ChunkDistances) -> [[u64; CORNERS]; CORNERS] {
    let positive = |values: &[f32], start: usize| {
        let row = &values[start..start + CORNERS];
        let first = (0..CELLS as usize).fold(0u32, |bits, x| bits | u32::from(row[x] > 0.0) << x);
        u64::from(first) | u64::from(row[CELLS as usize] > 0.0) << CELLS
    };
    let mut air = [[0; CORNERS]; CORNERS];
    for (y, rows) in air.iter_mut().enumerate() {
        for (z, row) in rows.iter_mut().enumerate() {
            let start = (y + 1) * LEVEL + (z + 1) * POINTS + 1;
            *row = positive(&field.values, start);
            if !field.floors.is_empty() {
                *row &= positive(&field.floors, start);
            }
        }
    }
    air
}

/// The edges that have air at one end only. A surface has at most that many vertices, and about twice the triangles.
#[inline(always)]
fn count_crossings(air: &[[u64; CORNERS]; CORNERS]) -> usize {
    let rows = air.as_flattened();
    let mut count = 0;
    for (index, row) in rows.iter().enumerate() {
        let toward = |step: usize| rows.get(index + step).map_or(0, |next| (row ^ next).count_ones());
        count += ((row ^ row >> 1) as u32).count_ones() + toward(1) + toward(CORNERS);
    }
    count as usize
}

/// The vertex on the edge from a corner of the chunk along an axis.
#[inline]
fn place(field: &ChunkDistances, paints: &[TexturePaint], corner: IVec3, axis: usize) -> Vertex {
    let columns = field.columns;
    let way = IVec3::AXES[axis];
    let point = field.origin + 1 + corner;
    let column = (corner.z as usize + 1) * POINTS + corner.x as usize + 1;
    let near = (corner.y as usize + 1) * LEVEL + column;
    let ends = [near, near + STRIDES[axis]];
    let far_column = column + STRIDES[axis] % LEVEL;
    let root = |values: &[f32]| {
        let [a, b] = ends.map(|end| values[end]);
        ((a > 0.0) != (b > 0.0)).then(|| (a / (a - b), b > 0.0))
    };
    let floor_root = if field.floors.is_empty() { None } else { root(&field.floors) };
    // Where both the rock and a floor end on this edge, the one that reaches further is the surface.
    let (values, across) = match (root(&field.values), floor_root) {
        (Some((rock, rising)), Some((floor, _))) if (floor > rock) == rising => (&field.floors, floor),
        (None, Some((floor, _))) => (&field.floors, floor),
        _ if field.is_ground(near, column, point.y) && field.is_ground(ends[1], far_column, point.y + way.y) => {
            return if axis == 1 {
                columns.vertex(point.xz())
            } else {
                columns.crossing(point.xz(), way.xz(), point.y)
            };
        }
        (rock, _) => (&field.values, rock.map_or(0.5, |(across, _)| across)),
    };
    let across = clamp(across, APART, 1.0 - APART);
    let space = Space::from(&columns.ground.lattice);
    let mut position = space.position(point) + way.as_dvec3() * (space.cell * f64::from(across));
    if axis == 1 && std::ptr::eq(values, &field.floors) {
        position += to_wall(field, ends[1], point.xz()).as_dvec3() * space.cell;
    }
    let depth = -lerp(columns.distance(column, point.y), columns.distance(far_column, point.y + way.y), across);
    let darkness = clamp((depth - DEPARTED) * space.cell as f32 * (1.0 / DARKEST), 0.0, 1.0);
    Vertex {
        position: position.as_vec3(),
        normal: gradient(values, ends, across).normalize_or(Vec3::Y),
        depth: clamp(depth * (1.0 / DEPARTED), -1.0, 1.0) + darkness,
        paint: if paints.is_empty() { [0; 4] } else { paint(paints, ends, across) },
    }
}

/// Returns the way from a floor's outermost points to the wall beside them, in cells, and zero for any other point.
/// Left on the grid, the floor's edge would be a row of saw teeth.
fn to_wall(field: &ChunkDistances, above: usize, sample: IVec2) -> Vec3 {
    let room = field.values[above];
    let slope = gradient(&field.values, [above; 2], 0.0) * 0.5;
    let is_upright = slope.y.abs() < WALL_MOST_LEAN && slope.length() > WALL_LEAST_SLOPE;
    let is_inside = field.columns.ground.lattice.rect().grow(-2).contains(sample);
    if is_upright && is_inside && room > 0.0 && room < slope.xz().abs().max_element() {
        -slope.with_y(0.0).normalize() * room.min(1.0) * (1.0 - 8.0 * APART)
    } else {
        Vec3::ZERO
    }
}

/// Returns the four strongest slots on an edge, packed as in [`Vertex::paint`].
fn paint(paints: &[TexturePaint], ends: [usize; 2], across: f32) -> [u16; 4] {
    let mut weights = [0u8; MAX_TEXTURES];
    let mut left = u8::MAX;
    for paint in paints {
        let [a, b] = ends.map(|end| f32::from(paint.weights[end]));
        let weight = ((lerp(a, b, across) * paint.alpha + 0.5) as u8).min(left);
        weights[usize::from(paint.slot)] += weight;
        left -= weight;
    }
    let mut slots: [u16; MAX_TEXTURES] = std::array::from_fn(|slot| (slot as u16) << 8 | u16::from(weights[slot]));
    slots.sort_by_key(|&slot| std::cmp::Reverse(slot as u8));
    std::array::from_fn(|rank| if slots[rank] as u8 == 0 { 0 } else { slots[rank] })
}

/// Takes out the triangles, from `start` on, that stand for ground with a hole in it.
fn drop_holed(field: &ChunkDistances, marks: &Marks, cell: IVec2, start: usize, surface: &mut Surface) {
    for triangle in surface.indices.split_off(start).as_chunks::<3>().0 {
        let corners = triangle.map(|index| surface.vertices[index as usize]);
        let middle = corners.iter().map(|corner| corner.position.xz().as_dvec2()).sum::<glam::DVec2>() / 3.0;
        let is_far_half = (field.columns.ground.lattice.locate(middle) - cell.as_dvec2()).element_sum() > 1.0;
        if !(marks.is_holed(cell, is_far_half) && corners.iter().all(|corner| corner.depth.abs() < 1.0)) {
            surface.indices.extend(triangle);
        }
    }
}
