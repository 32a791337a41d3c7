//! One ribbon's distance, height and width at every sample of a tile.
//!
//! The height of the nearest point alone would jump where the nearest point does, as inside a hairpin. So all
//! segments in reach are averaged, with weights that close in on the nearest one as the bed is approached (Shepard's
//! method). Each segment offers its own plane, not its end's height, which keeps an even grade exactly even.

use super::nearest::{Block, maybe_nearest};
use super::site::{BedSegment, Stretch};
use crate::grid::{TILE, Tile};
use crate::math::{clamp, max, min, smoothstep};
use crate::simd::vectorized;
use glam::{Vec2, vec2};
use std::ops::Range;

const LANES: usize = 8;
/// On the bed, a segment this many metres further than the nearest has a sixteenth of its weight.
const SHARPNESS: f32 = 0.02;
/// A segment's change of width or of cross-slope is carried this many metres past its ends.
const OVERRUN: f32 = 1.0;
/// A segment of an underpass keeps the samples that are up to this many metres past its ends.
const UNDERPASS_OVERRUN: f32 = 0.5;

pub struct Bed {
    /// Exact up to the stretch's radius, and at least that beyond.
    pub distance: Tile<f32>,
    pub height: Tile<f32>,
    /// The distance up to which samples are pinned.
    pub pinned_width: Tile<f32>,
    /// Falls from 1 to 0 across the face of a portal or an abutment. `None` when it is 1 everywhere.
    pub kept: Option<Box<Tile<f32>>>,
    /// One bit for each sample of the round piece beyond an end that gives way.
    pub past_joined_ends: [u64; TILE],
}

/// Where a point lies, as one segment sees it.
#[derive(Clone, Copy)]
struct Place {
    squared_distance: f32,
    /// Metres from the segment's start, in its direction and to its right.
    along: f32,
    aside: f32,
}

impl BedSegment {
    #[inline(always)]
    fn locate(&self, x: f32, z: f32) -> Place {
        let x = x - self.from.x;
        let z = z - self.from.y;
        let along = x * self.direction.x + z * self.direction.y;
        let aside = z * self.direction.x - x * self.direction.y;
        let beyond = along - clamp(along, 0.0, self.length);
        Place { squared_distance: beyond * beyond + aside * aside, along, aside }
    }

    /// Returns how far its grade has risen at a place.
    #[inline(always)]
    fn rise(&self, place: Place) -> f32 {
        self.grade * clamp(place.along, self.carry[0], self.carry[1])
    }

    /// Returns how far its cross-slope has risen at a place. Beyond `width` it rises no more.
    #[inline(always)]
    fn bank(&self, place: Place, width: f32) -> f32 {
        self.interpolate(self.cross_slope, place) * clamp(place.aside, -width, width)
    }

    #[inline(always)]
    fn interpolate(&self, [start, per_metre]: [f32; 2], place: Place) -> f32 {
        start + per_metre * clamp(place.along, -OVERRUN, self.length + OVERRUN)
    }

    /// Calls `visit` with each row in reach, that row's Z, and the whole groups of columns that are in reach.
    #[inline(always)]
    fn each_row(&self, radius: f32, cell: f32, visit: impl FnMut(usize, f32, Range<usize>)) {
        self.each_row_of(&[0..TILE, 0..TILE], radius, cell, visit);
    }

    /// Like [`Self::each_row`], within one block.
    #[inline(always)]
    fn each_row_of(
        &self,
        [columns, rows]: &Block,
        radius: f32,
        cell: f32,
        mut visit: impl FnMut(usize, f32, Range<usize>),
    ) {
        let centre = self.from + self.direction * (self.length * 0.5);
        let reach = radius + self.length * 0.5;
        let index =
            |metres: f32, within: &Range<usize>| clamp(metres / cell, within.start as f32, within.end as f32) as usize;
        let groups = index(centre.x - reach, columns) / LANES..index(centre.x + reach + cell, columns).div_ceil(LANES);
        for z in index(centre.y - reach, rows)..index(centre.y + reach + cell, rows) {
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

/// One stretch over the samples of one tile.
struct Sweep<'a> {
    stretch: &'a Stretch,
    cell: f32,
    /// The X of each column.
    xs: [f32; TILE],
    /// Each segment with each block in which it may be the nearest. They are in order within a block.
    maybe_nearest: Vec<(&'a BedSegment, Block)>,
}

impl Bed {
    pub fn new(stretch: &Stretch, cell: f32) -> Self {
        let sweep = Sweep {
            stretch,
            cell,
            xs: std::array::from_fn(|x| x as f32 * cell),
            maybe_nearest: maybe_nearest(stretch, cell),
        };
        let mut distance = [[stretch.radius * stretch.radius * 1.01; TILE]; TILE];
        let nearest_height = vectorized!(sweep.of_nearest(
            &mut distance,
            #[inline(always)]
            |segment, _| segment.height
        ));
        vectorized!(for distance in distance.as_flattened_mut() {
            *distance = distance.sqrt();
        });
        let softness = vectorized!(sweep.softness(&distance));
        let mut height = sweep.heights(&distance, &softness, &nearest_height);
        for segments in stretch.underpasses.iter().rev() {
            sweep.keep_underpass(segments, &mut height);
        }
        Self {
            height,
            pinned_width: sweep.pinned_widths(&distance, &softness),
            kept: stretch.face_runs.map(|runs| Box::new(sweep.kept_across_faces(runs))),
            past_joined_ends: sweep.past_joined_ends(&distance),
            distance,
        }
    }
}

impl Sweep<'_> {
    /// Returns a value of the nearest segment at each sample, and lowers `squares` to its squared distance.
    #[inline(always)]
    fn of_nearest(&self, squares: &mut Tile<f32>, value: impl Fn(&BedSegment, Place) -> f32) -> Tile<f32> {
        let mut values = [[0.0; TILE]; TILE];
        for (segment, block) in &self.maybe_nearest {
            segment.each_row_of(
                block,
                self.stretch.radius,
                self.cell,
                #[inline(always)]
                |row, z, groups| {
                    for group in groups {
                        let mut least = *lanes(&squares[row], group);
                        let mut chosen = *lanes(&values[row], group);
                        for (lane, &x) in lanes(&self.xs, group).iter().enumerate() {
                            let place = segment.locate(x, z);
                            let offered = value(segment, place);
                            chosen[lane] = if place.squared_distance < least[lane] { offered } else { chosen[lane] };
                            least[lane] = min(place.squared_distance, least[lane]);
                        }
                        *lanes_mut(&mut squares[row], group) = least;
                        *lanes_mut(&mut values[row], group) = chosen;
                    }
                },
            );
        }
        values
    }

    /// Returns, at each sample, how many metres further than the nearest a segment may be and still count for much.
    #[inline(always)]
    fn softness(&self, distances: &Tile<f32>) -> Tile<f32> {
        let mut softness = [[0.0; TILE]; TILE];
        // At a corner two parts of the bed overlap at different heights, so there even the bed is averaged.
        for &(corner, overlap) in &self.stretch.corners {
            for (row, z) in softness.iter_mut().zip(self.xs).filter(|(_, z)| (z - corner.y).abs() < 2.0 * overlap) {
                for (nearness, x) in row.iter_mut().zip(self.xs) {
                    *nearness = max(*nearness, smoothstep(2.0 - Vec2::distance(vec2(x, z), corner) / overlap));
                }
            }
        }
        for (softness, &distance) in softness.as_flattened_mut().iter_mut().zip(distances.as_flattened()) {
            let on_bed = min(distance, self.stretch.pinned_width);
            let off_bed = max(distance - self.stretch.pinned_width, 0.0);
            *softness = SHARPNESS + *softness * on_bed * 2.0 + off_bed;
        }
        softness
    }

    /// Sums are taken relative to the nearest segment's height, so a level line gives its height exactly.
    fn heights(&self, distances: &Tile<f32>, softness: &Tile<f32>, nearest: &Tile<f32>) -> Tile<f32> {
        let width = self.stretch.pinned_width;
        if self.stretch.segments.iter().any(|segment| segment.cross_slope != [0.0; 2]) {
            return vectorized!(self.average(
                distances,
                softness,
                nearest,
                #[inline(always)]
                |segment, place, base| segment.height - base + segment.rise(place) + segment.bank(place, width)
            ));
        }
        let first_height = self.stretch.segments[0].height;
        if self.stretch.segments.iter().all(|segment| segment.grade == 0.0 && segment.height == first_height) {
            return [[first_height; TILE]; TILE];
        }
        vectorized!(self.average(
            distances,
            softness,
            nearest,
            #[inline(always)]
            |segment, place, base| segment.height - base + segment.rise(place)
        ))
    }

    fn pinned_widths(&self, distances: &Tile<f32>, softness: &Tile<f32>) -> Tile<f32> {
        let widest = [[self.stretch.pinned_width; TILE]; TILE];
        if self.stretch.segments.iter().all(|segment| segment.narrowing == [0.0; 2]) {
            return widest;
        }
        vectorized!(self.average(
            distances,
            softness,
            &widest,
            #[inline(always)]
            |segment, place, _| -max(segment.interpolate(segment.narrowing, place), 0.0)
        ))
    }

    /// Returns `bases` plus the weighted mean of what each segment would add to them.
    #[inline(always)]
    fn average(
        &self,
        distances: &Tile<f32>,
        softness: &Tile<f32>,
        bases: &Tile<f32>,
        addition: impl Fn(&BedSegment, Place, f32) -> f32,
    ) -> Tile<f32> {
        let mut sums = [[0.0; TILE]; TILE];
        let mut weights = [[0.0; TILE]; TILE];
        // One metre past the radius, so that the nearest segment still counts at the radius.
        let reach = self.stretch.radius + 1.0;
        for segment in &self.stretch.segments {
            segment.each_row(
                reach,
                self.cell,
                #[inline(always)]
                |row, z, groups| {
                    for group in groups {
                        let mut sum = *lanes(&sums[row], group);
                        let mut total = *lanes(&weights[row], group);
                        let nearest = lanes(&distances[row], group);
                        let base = lanes(&bases[row], group);
                        let soft = lanes(&softness[row], group);
                        for (lane, &x) in lanes(&self.xs, group).iter().enumerate() {
                            let place = segment.locate(x, z);
                            let distance = place.squared_distance.sqrt();
                            let closeness = soft[lane] / (soft[lane] + max(distance - nearest[lane], 0.0));
                            let fade = closeness * closeness * max(reach - distance, 0.0);
                            let weight = fade * fade * segment.length;
                            sum[lane] += weight * addition(segment, place, base[lane]);
                            total[lane] += weight;
                        }
                        *lanes_mut(&mut sums[row], group) = sum;
                        *lanes_mut(&mut weights[row], group) = total;
                    }
                },
            );
        }
        for ((sum, base), &weight) in
            sums.as_flattened_mut().iter_mut().zip(bases.as_flattened()).zip(weights.as_flattened())
        {
            *sum = base + *sum / max(weight, 1e-20);
        }
        sums
    }

    /// Gives the lower track its own heights back, where the ribbon passes over it.
    fn keep_underpass(&self, segments: &[BedSegment], heights: &mut Tile<f32>) {
        let width = self.stretch.pinned_width;
        let mut least_squares = [[width * width; TILE]; TILE];
        for segment in segments {
            segment.each_row(width, self.cell, |row, z, groups| {
                for column in groups.start * LANES..(groups.end * LANES).min(TILE) {
                    let place = segment.locate(self.xs[column], z);
                    // Past the end of the underpass the line goes on, and the average is right.
                    let is_abreast = (-UNDERPASS_OVERRUN..segment.length + UNDERPASS_OVERRUN).contains(&place.along);
                    if place.squared_distance <= least_squares[row][column] && is_abreast {
                        least_squares[row][column] = place.squared_distance;
                        heights[row][column] =
                            segment.height + segment.grade * place.along + segment.bank(place, width);
                    }
                }
            });
        }
    }

    /// `runs` are those of the faces before and after the stretch.
    fn kept_across_faces(&self, runs: [f32; 2]) -> Tile<f32> {
        let way_up_face = vectorized!(self.of_nearest(
            &mut [[f32::INFINITY; TILE]; TILE],
            #[inline(always)]
            |segment, place| max((-place.along - segment.feet[0]) / runs[0], (place.along - segment.feet[1]) / runs[1])
        ));
        way_up_face.map(|row| row.map(|share| 1.0 - smoothstep(share)))
    }

    fn past_joined_ends(&self, distances: &Tile<f32>) -> [u64; TILE] {
        let mut bits = [0; TILE];
        for &(tip, outward) in &self.stretch.joined_ends {
            for (row, z) in
                self.xs.into_iter().enumerate().filter(|(_, z)| (z - tip.y).abs() <= self.stretch.pinned_width)
            {
                for (column, x) in self.xs.into_iter().enumerate() {
                    let offset = vec2(x, z) - tip;
                    let is_nearest_to_tip = offset.length() <= distances[row][column] + 1e-3;
                    bits[row] |= u64::from(offset.dot(outward) > 0.0 && is_nearest_to_tip) << column;
                }
            }
        }
        bits
    }
}
