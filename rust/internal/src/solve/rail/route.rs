//! Turns one rail, or the stubs of one line, into a chain of Bézier pieces with its gaps filled.

use crate::geometry::{Area, bezier};
use crate::model::rail::{Knot, Rail};
use crate::solve::footprint::Footprints;
use glam::{DVec2, DVec3, Vec3Swizzles};

/// Points closer than this in plan are one point, in metres.
const SAME_PLACE: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Drawn,
    /// A span without handles between two stations.
    Gap,
    /// From one stub to the next.
    Join,
}

#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub points: [DVec3; 4],
    pub tilts: [f32; 2],
    pub origin: Origin,
    /// Whether its heights come from the land.
    pub fitted: bool,
}

impl Piece {
    fn between(from: &Knot, to: &Knot, origin: Origin, fitted: bool) -> Self {
        let start = from.position;
        let end = to.position;
        let [out, back] = if origin == Origin::Join { [DVec3::ZERO; 2] } else { [from.handle_out, to.handle_in] };
        Self { points: [start, start + out, end + back, end], tilts: [from.tilt, to.tilt], origin, fitted }
    }

    pub fn is_straight(&self) -> bool {
        self.points[0] == self.points[1] && self.points[2] == self.points[3]
    }

    pub fn at(&self, t: f64) -> DVec3 {
        bezier(self.points, t)
    }

    /// In plan, and never less than the curve's own length.
    pub fn hull_length(&self) -> f64 {
        self.points.windows(2).map(|pair| pair[0].xz().distance(pair[1].xz())).sum()
    }

    fn chord(&self) -> DVec2 {
        (self.points[3] - self.points[0]).xz()
    }

    /// The directions of travel in plan at its start and its end.
    pub fn headings(&self) -> [DVec2; 2] {
        let [a, b, c, d] = self.points.map(Vec3Swizzles::xz);
        let first = |legs: [DVec2; 3]| legs.into_iter().find(|leg| leg.length() > 1e-6).unwrap_or(DVec2::X).normalize();
        [first([b - a, c - a, d - a]), first([d - c, d - b, d - a])]
    }
}

/// The chain, and whether it is closed. It is empty when the members have no length in plan.
pub fn route(members: &[&Rail], platforms: &Footprints) -> (Vec<Piece>, bool) {
    let closed = members.len() == 1 && members[0].closed;
    let mut pieces = Vec::new();
    // The handles at a stub's ends shape no span, but tell which way the track goes on.
    let mut hints = Vec::new();
    let mut last: Option<Knot> = None;
    for (rail, reversed) in members.iter().zip(directions(members)) {
        let mut knots = rail.knots.clone();
        if reversed {
            knots.reverse();
            for knot in &mut knots {
                *knot = Knot { handle_in: knot.handle_out, handle_out: knot.handle_in, tilt: -knot.tilt, ..*knot };
            }
        }
        let mut add = |from: &Knot, to: &Knot, origin| {
            let mut piece = Piece::between(from, to, origin, origin == Origin::Join || rail.settings.follows_terrain);
            if origin == Origin::Drawn && is_gap(&piece, rail, platforms) {
                piece.origin = Origin::Gap;
                piece.fitted = true;
            }
            if piece.hull_length() > SAME_PLACE {
                pieces.push(piece);
                hints.push(
                    [from.handle_out - from.handle_in, to.handle_out - to.handle_in]
                        .map(|hint| hint.xz().try_normalize()),
                );
            }
        };
        if let Some(last) = &last {
            add(last, &knots[0], Origin::Join);
        }
        knots.windows(2).for_each(|pair| add(&pair[0], &pair[1], Origin::Drawn));
        if closed {
            add(&knots[knots.len() - 1], &knots[0], Origin::Drawn);
        }
        last = knots.last().copied();
    }
    (curve_gaps(&pieces, &hints, closed), closed)
}

fn is_gap(piece: &Piece, rail: &Rail, platforms: &Footprints) -> bool {
    let reach = f64::from(rail.settings.influence_radius);
    let near = |point: DVec3| {
        let candidates = platforms.near(Area::at(point.xz()).grow(reach));
        let distances = candidates.map(|platform| (platform.distance(point.xz()), platform.subject));
        let in_reach = distances.filter(|&(distance, _)| distance <= reach);
        in_reach.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, station)| station)
    };
    rail.settings.fill_gaps
        && piece.is_straight()
        && near(piece.points[0]).is_some_and(|first| near(piece.points[3]).is_some_and(|second| first != second))
}

/// Returns which stubs to reverse, so that the joins between them are as short as they can be.
///
/// This is the Viterbi algorithm, with two states for each stub.
fn directions(members: &[&Rail]) -> Vec<bool> {
    let end = |rail: &Rail, last: bool| rail.knots[if last { rail.knots.len() - 1 } else { 0 }].position.xz();
    let mut lengths = [0.0; 2];
    let mut came_from = Vec::new();
    for pair in members.windows(2) {
        let best = [false, true].map(|reversed| {
            let via =
                |earlier: bool| lengths[usize::from(earlier)] + end(pair[0], !earlier).distance(end(pair[1], reversed));
            (via(false).min(via(true)), via(true) < via(false))
        });
        lengths = best.map(|(length, _)| length);
        came_from.push(best.map(|(_, earlier)| earlier));
    }
    let mut reversed = vec![lengths[1] < lengths[0]];
    for choices in came_from.iter().rev() {
        reversed.push(choices[usize::from(reversed[reversed.len() - 1])]);
    }
    reversed.reverse();
    reversed
}

/// Gives each gap handles, so that it leaves both ends along the track that is known there.
fn curve_gaps(pieces: &[Piece], hints: &[[Option<DVec2>; 2]], closed: bool) -> Vec<Piece> {
    let count = pieces.len();
    let curve = |index: usize| {
        let mut piece = pieces[index];
        let neighbours = [
            (closed || index > 0).then(|| &pieces[(index + count - 1) % count]),
            (closed || index + 1 < count).then(|| &pieces[(index + 1) % count]),
        ];
        let direction = piece.chord().normalize_or(DVec2::X);
        let known = [0, 1].map(|end| match neighbours[end] {
            Some(other) if other.origin == Origin::Drawn => Some(other.headings()[1 - end]),
            // Two gaps that meet share the direction between their chords.
            Some(other) => hints[index][end].or_else(|| {
                Some(
                    (other.chord().normalize_or_zero() + direction)
                        .normalize_or(direction.perp() * (end as f64 * 2.0 - 1.0)),
                )
            }),
            None => hints[index][end],
        });
        // A free end mirrors the other one, which gives an arc.
        let mirrored = |heading: DVec2| 2.0 * heading.dot(direction) * direction - heading;
        let headings = [0, 1].map(|end| known[end].or(known[1 - end].map(mirrored)).unwrap_or(direction));
        // This length makes a circular arc when the ends allow one, and a wide turn when they point away.
        let handle = |heading: DVec2| {
            let flat = heading * piece.chord().length() * 2.0 / (3.0 * (1.0 + heading.dot(direction).max(-0.2)));
            DVec3::new(flat.x, 0.0, flat.y)
        };
        let [out, back] = headings.map(handle);
        piece.points[1] = piece.points[0] + out;
        piece.points[2] = piece.points[3] - back;
        piece
    };
    (0..count).map(|index| if pieces[index].origin == Origin::Drawn { pieces[index] } else { curve(index) }).collect()
}
