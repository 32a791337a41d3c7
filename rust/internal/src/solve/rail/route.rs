//! Turns one rail, or the stubs of one line, into a chain of Bézier pieces with its gaps filled.

use super::stops;
use crate::geometry::{Area, bezier};
use crate::model::rail::{Knot, Rail};
use crate::solve::footprint::{Footprints, Pad};
use glam::{DVec2, DVec3, Vec3Swizzles};

/// Points closer than this in plan are one point, in metres.
const SAME_PLACE: f64 = 1e-3;
/// A handle grows as its end points away from the chord, until the cosine between them falls to this.
const WIDEST_TURN: f64 = -0.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Drawn,
    /// A span without handles between two stations.
    Gap,
    /// From one stub to the next.
    Join,
    /// The straight along one of the line's own stops.
    Platform,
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
        let [out, back] = if origin == Origin::Drawn { [from.handle_out, to.handle_in] } else { [DVec3::ZERO; 2] };
        Self { points: [start, start + out, end + back, end], tilts: [from.tilt, to.tilt], origin, fitted }
    }

    pub fn straight(from: DVec3, to: DVec3, tilts: [f32; 2], origin: Origin, fitted: bool) -> Self {
        Self { points: [from, from, to, to], tilts, origin, fitted }
    }

    /// Whether its shape is given, rather than made up to fill a gap.
    fn is_known(&self) -> bool {
        matches!(self.origin, Origin::Drawn | Origin::Platform)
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

/// A line as a chain of pieces. It has none when its rails have no length in plan.
pub struct Route {
    pub pieces: Vec<Piece>,
    pub closed: bool,
    /// For each piece, the way that the handles at its two ends point. Those at a stub's ends shape no span, but tell
    /// which way the track goes on.
    hints: Vec<[Option<DVec2>; 2]>,
    /// The level straight at each of the line's own stops, as a pad with no width.
    pub stop_straights: Vec<(usize, Pad)>,
}

/// A point of the chain, and what lies between it and the one before.
#[derive(Clone, Copy)]
pub struct Link {
    pub knot: Knot,
    pub origin: Origin,
    /// The rail whose settings that span follows.
    pub member: usize,
}

impl Route {
    /// `stops` are the pads that the line must run through, in order.
    pub fn new(members: &[&Rail], stops: &[&Pad], platforms: &Footprints) -> Self {
        let closed = members.len() == 1 && members[0].closed;
        let mut links = chain(members);
        let stop_straights = stops::thread(&mut links, stops, &members[0].stop_gaps, closed);
        let mut route = Self { pieces: Vec::new(), closed, hints: Vec::new(), stop_straights };
        let back_to_start = links.last().zip(links.first()).filter(|_| closed);
        for (from, to) in links.iter().zip(links.iter().skip(1)).chain(back_to_start) {
            let rail = members[to.member];
            let is_fitted = to.origin != Origin::Drawn || rail.settings.follows_terrain;
            let mut piece = Piece::between(&from.knot, &to.knot, to.origin, is_fitted);
            if to.origin == Origin::Drawn && is_gap(&piece, rail, platforms) {
                piece.origin = Origin::Gap;
                piece.fitted = true;
            }
            if piece.hull_length() > SAME_PLACE {
                route.pieces.push(piece);
                let hint = |link: &Link| (link.knot.handle_out - link.knot.handle_in).xz().try_normalize();
                route.hints.push([from, to].map(hint));
            }
        }
        route
    }

    /// Returns the way that a handle sets for the line at its start (0) or its end (1).
    pub fn heading_at_end(&self, end: usize) -> Option<DVec2> {
        let hints = if end == 0 { self.hints.first() } else { self.hints.last() };
        hints.filter(|_| !self.closed)?[end]
    }

    pub fn hull_length(&self) -> f64 {
        self.pieces.iter().map(Piece::hull_length).sum()
    }

    pub fn curve_gaps(&mut self) {
        self.pieces = curve_gaps(&self.pieces, &self.hints, self.closed);
    }
}

/// Returns the points of all the stubs, each stub turned so that it leads on to the next.
fn chain(members: &[&Rail]) -> Vec<Link> {
    let (places, stubs): (Vec<_>, Vec<_>) =
        (0..).zip(members.iter().copied()).filter(|(_, rail)| !rail.knots.is_empty()).unzip();
    let mut links = Vec::new();
    for ((member, rail), is_reversed) in places.into_iter().zip(&stubs).zip(directions(&stubs)) {
        let reverse =
            |knot: &Knot| Knot { handle_in: knot.handle_out, handle_out: knot.handle_in, tilt: -knot.tilt, ..*knot };
        let knots = if is_reversed { rail.knots.iter().rev().map(reverse).collect() } else { rail.knots.clone() };
        let first = links.len();
        links.extend(knots.into_iter().map(|knot| Link { knot, origin: Origin::Drawn, member }));
        if first > 0 {
            links[first].origin = Origin::Join;
        }
    }
    links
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
            Some(other) if other.is_known() => Some(other.headings()[1 - end]),
            // Two gaps that meet share the direction between their chords.
            Some(other) => hints[index][end].or_else(|| {
                let sideways = direction.perp() * (end as f64 * 2.0 - 1.0);
                Some((other.chord().normalize_or_zero() + direction).normalize_or(sideways))
            }),
            None => hints[index][end],
        });
        // A free end mirrors the other one, which gives an arc.
        let mirrored = |heading: DVec2| 2.0 * heading.dot(direction) * direction - heading;
        let headings = [0, 1].map(|end| known[end].or(known[1 - end].map(mirrored)).unwrap_or(direction));
        // This length makes a circular arc when the ends allow one, and a wide turn when they point away.
        let handle = |heading: DVec2| {
            let flat = heading * piece.chord().length() * 2.0 / (3.0 * (1.0 + heading.dot(direction).max(WIDEST_TURN)));
            DVec3::new(flat.x, 0.0, flat.y)
        };
        let [out, back] = headings.map(handle);
        piece.points[1] = piece.points[0] + out;
        piece.points[2] = piece.points[3] - back;
        piece
    };
    (0..count).map(|index| if pieces[index].is_known() { pieces[index] } else { curve(index) }).collect()
}
