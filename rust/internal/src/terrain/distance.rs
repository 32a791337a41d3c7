//! Exact horizontal distances to lines and stations, for single points and for blocks of samples.

use super::Terrain;
use crate::geometry::Segment;
use crate::grid::{Lattice, Rect};
use crate::model::rail::Structure;
use crate::solve::rail::Line;
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use rstar::{AABB, PointDistance, RTree, RTreeObject};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Neighbouring segments that share a box in the index.
struct Run {
    segments: Vec<Segment>,
    /// The line, and its segment that comes first here.
    owner: (usize, usize),
}

impl Run {
    fn nearest(&self, position: DVec2) -> (usize, f64) {
        let squares = self.segments.iter().map(|segment| segment.offset(position).length_squared());
        squares.enumerate().fold((0, f64::INFINITY), |best, entry| if entry.1 < best.1 { entry } else { best })
    }
}

impl RTreeObject for Run {
    type Envelope = AABB<[f64; 2]>;

    fn envelope(&self) -> Self::Envelope {
        let corners = self.segments.iter().map(Segment::bounds);
        let (low, high) = corners.fold((DVec2::MAX, DVec2::MIN), |all, own| (all.0.min(own.0), all.1.max(own.1)));
        AABB::from_corners(low.into(), high.into())
    }
}

impl PointDistance for Run {
    fn distance_2(&self, point: &[f64; 2]) -> f64 {
        self.nearest((*point).into()).1
    }
}

/// A set of segments to measure to. A station is a segment with no length.
pub struct Field(RTree<Run>);

impl Field {
    fn new(owners: impl Iterator<Item = (usize, Vec<Segment>)>) -> Self {
        const RUN: usize = 8;
        let mut runs = Vec::new();
        for (owner, segments) in owners {
            runs.extend(
                segments
                    .chunks(RUN)
                    .enumerate()
                    .map(|(i, run)| Run { segments: run.to_vec(), owner: (owner, i * RUN) }),
            );
        }
        Self(RTree::bulk_load(runs))
    }

    /// Infinite when the set is empty.
    pub fn distance(&self, position: DVec2) -> f64 {
        self.0.nearest_neighbor(&position.into()).map_or(f64::INFINITY, |run| run.nearest(position).1.sqrt())
    }

    /// The distance at the points `rect` of a lattice, row after row.
    pub fn fill(&self, lattice: &Lattice, rect: Rect, out: &mut [f32]) {
        let (centre, radius) = circle(lattice, rect);
        let reach = self.distance(centre) + 2.0 * radius + 1e-6;
        if reach.is_infinite() {
            return out.fill(f32::INFINITY);
        }
        let runs = self.0.locate_within_distance(centre.into(), reach * reach);
        let mut stack: Vec<_> = runs.flat_map(|run| &run.segments).collect();
        fill_block(&mut stack, 0, lattice, rect, &mut |at, distance| out[rect.index(at)] = distance);
    }
}

fn circle(lattice: &Lattice, rect: Rect) -> (DVec2, f64) {
    let (low, high) = (lattice.position(rect.min), lattice.position(rect.max - 1));
    (low.midpoint(high), low.distance(high) * 0.5)
}

/// Narrows the candidates, `stack[first..]`, to those that can be nearest somewhere in the block, then splits it.
fn fill_block(
    stack: &mut Vec<&Segment>,
    first: usize,
    lattice: &Lattice,
    block: Rect,
    write: &mut impl FnMut(IVec2, f32),
) {
    let ((centre, radius), end) = (circle(lattice, block), stack.len());
    let offsets = stack[first..].iter().map(|segment| segment.offset(centre));
    let to_best = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default();
    let (best, best_way) = (to_best.length(), to_best.normalize_or_zero());
    for index in first..end {
        // Distance to a segment is convex, so its tangent plane bounds a rival from below. The distance to the
        // best one's nearest point bounds that one from above.
        let offset = stack[index].offset(centre);
        let distance = offset.length();
        let lead = radius * (offset / distance - best_way).length() + radius * radius / (2.0 * best);
        if distance - best <= (2.0 * radius).min(lead) + 1e-6 {
            stack.push(stack[index]);
        }
    }
    if block.area() <= 16 || stack.len() - end <= 2 {
        for at in block.points() {
            let position = lattice.position(at);
            let squares = stack[end..].iter().map(|segment| segment.offset(position).length_squared());
            write(
                at,
                squares.fold(f64::INFINITY, |least, square| if square < least { square } else { least }).sqrt() as f32,
            );
        }
    } else {
        let half = (block.size() + 1) / 2;
        for quarter in Rect::sized(IVec2::ZERO, IVec2::splat(2)).points() {
            let quarter = Rect::sized(block.min + quarter * half, half).intersect(block);
            if !quarter.is_empty() {
                fill_block(stack, end, lattice, quarter, write);
            }
        }
    }
    stack.truncate(end);
}

/// What a field measures to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// All, or those in a group.
    Rails(Option<String>),
    Stations(Option<String>),
    /// Like `Rails`, without their tunnels.
    OpenRails(Option<String>),
    /// One line's earthworks, by its place in the network.
    Bed(usize),
}

/// The fields of one terrain, each indexed when first asked for.
#[derive(Default)]
pub struct Distances {
    rails: OnceLock<Arc<Field>>,
    others: Mutex<HashMap<Target, Arc<Field>>>,
}

#[derive(Clone, Copy, Debug)]
pub struct NearestRail {
    /// The `index` of the line's first rail.
    pub index: usize,
    /// Metres along the solved line.
    pub offset: f64,
    pub point: DVec3,
    pub direction: DVec3,
}

impl Terrain {
    pub(crate) fn field(&self, target: Target) -> Arc<Field> {
        let make = |target: &Target| Arc::new(Field::new(self.segments(target).into_iter()));
        if target == Target::Rails(None) {
            return self.distances.rails.get_or_init(|| make(&target)).clone();
        }
        let mut others = self.distances.others.lock().unwrap_or_else(PoisonError::into_inner);
        others.entry(target).or_insert_with_key(make).clone()
    }

    pub(crate) fn segments(&self, target: &Target) -> Vec<(usize, Vec<Segment>)> {
        let counts =
            |group: &Option<String>, groups: &[String]| group.as_ref().is_none_or(|group| groups.contains(group));
        let lines = |wanted: &dyn Fn(usize, &Line, Structure) -> bool| {
            let of_line = |(index, line): (usize, &Line)| {
                let segments = line.segments().zip(&line.structures).filter(|&(_, &own)| wanted(index, line, own));
                (index, segments.map(|(segment, _)| segment).collect::<Vec<_>>())
            };
            self.network.lines.iter().enumerate().map(of_line).filter(|(_, segments)| !segments.is_empty()).collect()
        };
        match target {
            Target::Rails(group) => lines(&|_, line, _| counts(group, &line.groups)),
            Target::OpenRails(group) => lines(&|_, line, own| own != Structure::Tunnel && counts(group, &line.groups)),
            Target::Bed(wanted) => lines(&|index, _, own| index == *wanted && own == Structure::Earthworks),
            Target::Stations(group) => (self.inputs.stations.iter().filter(|station| counts(group, &station.groups)))
                .map(|station| (station.index, vec![Segment::new(station.position.xz(), station.position.xz())]))
                .collect(),
        }
    }

    /// The point of any solved line that is nearest in plan.
    pub fn nearest_rail(&self, position: DVec2) -> Option<NearestRail> {
        let field = self.field(Target::Rails(None));
        let run = position.is_finite().then(|| field.0.nearest_neighbor(&position.into()))??;
        let within = run.nearest(position).0;
        let (line, first, across) =
            (&self.network.lines[run.owner.0], run.owner.1 + within, run.segments[within].across(position));
        let (from, to) = (line.points[first], line.points[first + 1]);
        Some(NearestRail {
            index: line.members[0],
            offset: line.offsets[first] + from.distance(to) * across,
            point: from.lerp(to, across),
            direction: (to - from).normalize(),
        })
    }
}
