//! One line's distance and height at every sample of a tile.
//!
//! The height of the nearest point alone would jump where the nearest point does, as inside a hairpin. So all
//! segments in reach are averaged, with weights that close in on the nearest one as the bed is approached. Each
//! segment offers its own plane, not its end's height, which keeps an even grade exactly even.

use super::site::{Sleeper, Stretch};
use crate::grid::{TILE, Tile};
use crate::math::{clamp, max, min, smoothstep};
use crate::simd::vectorized;
use glam::{Vec2, vec2};
use std::ops::Range;

const LANES: usize = 8;
/// On the bed, a segment this many metres further than the nearest has a sixteenth of its weight.
const SHARPNESS: f32 = 0.02;

pub struct Bed {
    /// Exact up to the stretch's radius, and at least that beyond.
    pub distance: Tile<f32>,
    pub height: Tile<f32>,
    /// Falls from 1 to 0 across the face of a portal or an abutment. `None` when it is 1 everywhere.
    pub kept: Option<Box<Tile<f32>>>,
}

impl Sleeper {
    /// The squared distance to a point, and how far along the segment's direction the point lies.
    #[inline(always)]
    fn locate(&self, x: f32, z: f32) -> (f32, f32) {
        let (x, z) = (x - self.from.x, z - self.from.y);
        let (along, aside) = (x * self.direction.x + z * self.direction.y, z * self.direction.x - x * self.direction.y);
        let beyond = along - clamp(along, 0.0, self.length);
        (beyond * beyond + aside * aside, along)
    }

    /// Calls `visit` with each row in reach and the whole groups of columns that are.
    #[inline(always)]
    fn each_row(&self, radius: f32, cell: f32, mut visit: impl FnMut(usize, f32, Range<usize>)) {
        let (centre, reach) = (self.from + self.direction * (self.length * 0.5), radius + self.length * 0.5);
        let index = |metres: f32| clamp(metres / cell, 0.0, TILE as f32) as usize;
        let groups = index(centre.x - reach) / LANES..index(centre.x + reach + cell).div_ceil(LANES);
        for z in index(centre.y - reach)..index(centre.y + reach + cell) {
            visit(z, z as f32 * cell, groups.clone());
        }
    }
}

#[inline(always)]
fn lanes<T>(row: &[T; TILE], group: usize) -> &[T; LANES] {
    &row.as_chunks().0[group]
}

#[inline(always)]
fn lanes_mut<T>(row: &mut [T; TILE], group: usize) -> &mut [T; LANES] {
    &mut row.as_chunks_mut().0[group]
}

impl Bed {
    pub fn new(stretch: &Stretch, cell: f32) -> Self {
        let radius = stretch.radius;
        let mut bed =
            Self { distance: [[radius * radius * 1.01; TILE]; TILE], height: [[0.0; TILE]; TILE], kept: None };
        let xs = std::array::from_fn(|x| x as f32 * cell);
        vectorized!(bed.find_nearest(stretch, cell, &xs));
        vectorized!(bed.soften(stretch, cell, &xs));
        for sleepers in stretch.underpasses.iter().rev() {
            bed.keep_underpass(sleepers, stretch.pinned_width, cell);
        }
        bed.kept = stretch.face_runs.map(|runs| Box::new(cross_faces(stretch, runs, cell)));
        bed
    }

    #[inline(always)]
    fn find_nearest(&mut self, stretch: &Stretch, cell: f32, xs: &[f32; TILE]) {
        for sleeper in &stretch.sleepers {
            sleeper.each_row(
                stretch.radius,
                cell,
                #[inline(always)]
                |row, z, groups| {
                    for group in groups {
                        let (mut squares, mut heights) =
                            (*lanes(&self.distance[row], group), *lanes(&self.height[row], group));
                        for (lane, &x) in lanes(xs, group).iter().enumerate() {
                            let square = sleeper.locate(x, z).0;
                            heights[lane] = if square < squares[lane] { sleeper.height } else { heights[lane] };
                            squares[lane] = min(square, squares[lane]);
                        }
                        *lanes_mut(&mut self.distance[row], group) = squares;
                        *lanes_mut(&mut self.height[row], group) = heights;
                    }
                },
            );
        }
        for distance in self.distance.as_flattened_mut() {
            *distance = distance.sqrt();
        }
    }

    /// Sums are taken relative to the nearest segment's height, so a level line gives its height exactly.
    #[inline(always)]
    fn soften(&mut self, stretch: &Stretch, cell: f32, xs: &[f32; TILE]) {
        let mut softness = [[0.0; TILE]; TILE];
        // At a corner two parts of the bed overlap at different heights, so there even the bed is averaged.
        for &(corner, overlap) in &stretch.corners {
            for (z, row) in
                softness.iter_mut().enumerate().filter(|(z, _)| (*z as f32 * cell - corner.y).abs() < 2.0 * overlap)
            {
                for (near, &x) in row.iter_mut().zip(xs) {
                    *near = max(*near, smoothstep(2.0 - Vec2::distance(vec2(x, z as f32 * cell), corner) / overlap));
                }
            }
        }
        for (softness, &distance) in softness.as_flattened_mut().iter_mut().zip(self.distance.as_flattened()) {
            let (on_bed, off_bed) = (min(distance, stretch.pinned_width), max(distance - stretch.pinned_width, 0.0));
            *softness = SHARPNESS + *softness * on_bed * 2.0 + off_bed;
        }
        let [mut sums, mut weights] = [[[0.0; TILE]; TILE]; 2];
        // One metre past the radius, so that the nearest segment still counts at the radius.
        let reach = stretch.radius + 1.0;
        for sleeper in &stretch.sleepers {
            sleeper.each_row(
                reach,
                cell,
                #[inline(always)]
                |row, z, groups| {
                    for group in groups {
                        let (mut sum, mut total) = (*lanes(&sums[row], group), *lanes(&weights[row], group));
                        let [nearest, base, soft] =
                            [&self.distance, &self.height, &softness].map(|plane| lanes(&plane[row], group));
                        for (lane, &x) in lanes(xs, group).iter().enumerate() {
                            let (square, along) = sleeper.locate(x, z);
                            let distance = square.sqrt();
                            let closeness = soft[lane] / (soft[lane] + max(distance - nearest[lane], 0.0));
                            let fade = closeness * closeness * max(reach - distance, 0.0);
                            let weight = fade * fade * sleeper.length;
                            let rise = sleeper.grade * clamp(along, sleeper.carry[0], sleeper.carry[1]);
                            sum[lane] += weight * (sleeper.height - base[lane] + rise);
                            total[lane] += weight;
                        }
                        *lanes_mut(&mut sums[row], group) = sum;
                        *lanes_mut(&mut weights[row], group) = total;
                    }
                },
            );
        }
        for ((height, sum), &weight) in
            self.height.as_flattened_mut().iter_mut().zip(sums.as_flattened()).zip(weights.as_flattened())
        {
            *height += sum / max(weight, 1e-20);
        }
    }

    fn keep_underpass(&mut self, sleepers: &[Sleeper], width: f32, cell: f32) {
        let mut nearest = [[width * width; TILE]; TILE];
        for sleeper in sleepers {
            sleeper.each_row(width, cell, |row, z, groups| {
                for (column, nearest) in
                    nearest[row].iter_mut().enumerate().take(groups.end * LANES).skip(groups.start * LANES)
                {
                    let (square, along) = sleeper.locate(column as f32 * cell, z);
                    // Past the end of the underpass the line goes on, and the average is right.
                    if square <= *nearest && (-0.5..sleeper.length + 0.5).contains(&along) {
                        *nearest = square;
                        self.height[row][column] = sleeper.height + sleeper.grade * along;
                    }
                }
            });
        }
    }
}

fn cross_faces(stretch: &Stretch, runs: [f32; 2], cell: f32) -> Tile<f32> {
    let (mut nearest, mut gone) = ([[f32::INFINITY; TILE]; TILE], [[0.0; TILE]; TILE]);
    let xs: [f32; TILE] = std::array::from_fn(|x| x as f32 * cell);
    vectorized!(for sleeper in &stretch.sleepers {
        sleeper.each_row(
            stretch.radius,
            cell,
            #[inline(always)]
            |row, z, groups| {
                for group in groups {
                    let (mut squares, mut shares) = (*lanes(&nearest[row], group), *lanes(&gone[row], group));
                    for (lane, &x) in lanes(&xs, group).iter().enumerate() {
                        let (square, along) = sleeper.locate(x, z);
                        let past = max((-along - sleeper.feet[0]) / runs[0], (along - sleeper.feet[1]) / runs[1]);
                        shares[lane] = if square < squares[lane] { past } else { shares[lane] };
                        squares[lane] = min(square, squares[lane]);
                    }
                    *lanes_mut(&mut nearest[row], group) = squares;
                    *lanes_mut(&mut gone[row], group) = shares;
                }
            },
        );
    });
    gone.map(|row| row.map(|share| 1.0 - smoothstep(share)))
}
