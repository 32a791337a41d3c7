//! Decides where a line runs on earthworks, in a tunnel or on a bridge.

use super::Line;
use crate::model::rail::{ForcedSpan, Structure};
use glam::{DVec2, Vec3Swizzles};
use std::ops::Range;

/// The line is on the ground when it is within this many metres of it.
const AT_GROUND: f64 = 0.5;
/// A cutting, an embankment or a stretch on the ground that is shorter than this joins its neighbour, in metres.
const SHORTEST_SPAN: f64 = 8.0;
/// Two tunnels or two bridges that are closer than this become one, in metres.
const SHORTEST_GAP: f64 = 24.0;
/// After that, one that is shorter than this becomes earthworks.
const SHORTEST_STRUCTURE: f64 = 16.0;
/// The mean rise over run of the face that ends a cutting or an embankment.
const FACE_SLOPE: f64 = 1.8;
/// The least run of that face, in cells. Over fewer, the grid would show as saw teeth.
const FACE_CELLS: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpanKind {
    Ground,
    Cutting,
    Embankment,
    Tunnel,
    Bridge,
}

impl SpanKind {
    pub const ALL: [Self; 5] = [Self::Ground, Self::Cutting, Self::Embankment, Self::Tunnel, Self::Bridge];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ground => "ground",
            Self::Cutting => "cutting",
            Self::Embankment => "embankment",
            Self::Tunnel => "tunnel",
            Self::Bridge => "bridge",
        }
    }

    pub fn structure(self) -> Structure {
        match self {
            Self::Tunnel => Structure::Tunnel,
            Self::Bridge => Structure::Bridge,
            _ => Structure::Earthworks,
        }
    }
}

/// A stretch between two offsets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub kind: SpanKind,
    pub start: f64,
    pub end: f64,
}

/// The steep ground at a portal or an abutment. It lies within the tunnel's or the bridge's span.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Face {
    /// Where the earthworks end, and the way out of them.
    pub at: DVec2,
    pub outward: DVec2,
    /// Metres from its foot to its top, in plan.
    pub run: f64,
    /// How far it reaches to each side.
    pub radius: f64,
}

/// Segments in a row that are all on earthworks. On a closed line they may go round past its start.
pub(crate) struct Reach {
    pub segments: Vec<usize>,
    /// Before and after it. `None` where the line ends, or goes on for ever.
    pub faces: [Option<Face>; 2],
}

/// Each run of equal values.
fn runs<T: PartialEq + Copy>(values: &[T]) -> Vec<(T, Range<usize>)> {
    let mut start = 0;
    let run = |run: &[T]| {
        start += run.len();
        (run[0], start - run.len()..start)
    };
    values.chunk_by(PartialEq::eq).map(run).collect()
}

impl Line {
    /// Metres that a segment lies above the land.
    fn above(&self, segment: usize) -> f64 {
        let at = |point: usize| self.points[point].y - f64::from(self.ground[point]);
        (at(segment) + at(segment + 1)) * 0.5
    }

    fn length_of(&self, segment: usize) -> f64 {
        self.offsets[segment + 1] - self.offsets[segment]
    }

    /// The structure of each segment. `at_stop` marks points, and `crossings` are segments over another line,
    /// which on a closed line may be counted in any of three laps.
    pub(super) fn choose_structures(
        &self,
        at_stop: &[bool],
        crossings: &[Range<usize>],
        forced: &[ForcedSpan],
    ) -> Vec<Structure> {
        let (count, settings) = (self.points.len() - 1, &self.settings);
        if settings.strength == 0.0 {
            return vec![Structure::Earthworks; count];
        }
        let laps = if self.closed { 3 } else { 1 };
        let crosses = |segment: usize| {
            (0..laps).any(|lap| crossings.iter().any(|range| range.contains(&(segment + lap * count))))
        };
        let stops = |segment: usize| at_stop[segment] || at_stop[segment + 1];
        let exceeds = |metres: f64, limit: f32| limit > 0.0 && metres > limit.into();
        let wanted = |segment: usize| match self.above(segment) {
            _ if stops(segment) => Structure::Earthworks,
            above if exceeds(-above, settings.tunnel_depth) => Structure::Tunnel,
            above if exceeds(above, settings.bridge_height) || crosses(segment) => Structure::Bridge,
            _ => Structure::Earthworks,
        };
        let mut chosen: Vec<_> = (0..count).map(wanted).collect();

        // A closed line is cut open in its longest earthworks, or else between two structures, so that none is split.
        let longest = runs(&chosen)
            .into_iter()
            .filter(|_| self.closed)
            .max_by_key(|run| (run.0 == Structure::Earthworks, run.1.len()));
        let turn = longest.map_or(0, |(own, run)| match own {
            Structure::Earthworks => run.start.midpoint(run.end),
            _ => runs(&chosen)[0].1.end % count,
        });
        chosen.rotate_left(turn);
        let segments = |places: &Range<usize>| places.clone().map(|place| (place + turn) % count);
        let length = |places: &Range<usize>| segments(places).map(|segment| self.length_of(segment)).sum::<f64>();
        for [before, (between, gap), after] in runs(&chosen).array_windows() {
            let bridgeable = *between == Structure::Earthworks && !segments(gap).any(stops);
            if before.0 == after.0 && bridgeable && length(gap) < SHORTEST_GAP {
                chosen[gap.clone()].fill(before.0);
            }
        }
        for (_, run) in runs(&chosen) {
            if length(&run) < SHORTEST_STRUCTURE && !segments(&run).any(crosses) {
                chosen[run].fill(Structure::Earthworks);
            }
        }
        chosen.rotate_right(turn);

        for (segment, structure) in chosen.iter_mut().enumerate().filter(|&(segment, _)| !stops(segment)) {
            let middle = self.offsets[segment].midpoint(self.offsets[segment + 1]);
            let latest = forced.iter().rfind(|span| (span.start..span.end).contains(&middle));
            *structure = latest.map_or(*structure, |span| span.structure);
        }
        chosen
    }

    /// Each run of segments with one structure.
    pub fn structure_runs(&self) -> Vec<(Structure, Range<usize>)> {
        runs(&self.structures)
    }

    /// The spans in order, covering the whole line.
    pub fn spans(&self) -> Vec<Span> {
        let kind_of = |segment: usize| match (self.structures[segment], self.above(segment)) {
            (Structure::Tunnel, _) => SpanKind::Tunnel,
            (Structure::Bridge, _) => SpanKind::Bridge,
            (_, above) if above > AT_GROUND => SpanKind::Embankment,
            (_, above) if above < -AT_GROUND => SpanKind::Cutting,
            _ => SpanKind::Ground,
        };
        let mut spans: Vec<Span> = Vec::new();
        for (kind, run) in runs(&(0..self.structures.len()).map(kind_of).collect::<Vec<_>>()) {
            let span = Span { kind, start: self.offsets[run.start], end: self.offsets[run.end] };
            match spans.last_mut().filter(|last| last.kind.structure() == kind.structure()) {
                Some(last) if last.kind == kind || span.end - span.start < SHORTEST_SPAN => last.end = span.end,
                Some(last) if last.end - last.start < SHORTEST_SPAN => *last = Span { start: last.start, ..span },
                _ => spans.push(span),
            }
        }
        spans
    }

    pub(crate) fn reaches(&self, cell: f64) -> Vec<Reach> {
        let mut parts: Vec<(Structure, Vec<usize>)> =
            self.structure_runs().into_iter().map(|(structure, run)| (structure, run.collect())).collect();
        if self.closed && parts.len() > 1 && parts[0].0 == parts[parts.len() - 1].0 {
            let first = parts.remove(0).1;
            parts.last_mut().into_iter().for_each(|last| last.1.extend(&first));
        }
        let count = parts.len();
        let face = |beyond: Option<usize>, [inner, end]: [usize; 2]| {
            let beyond = beyond.filter(|_| count > 1).filter(|&index| index < count || self.closed)? % count;
            let room = parts[beyond].1.iter().map(|&segment| self.length_of(segment)).sum::<f64>() * 0.4;
            let depth = (self.points[end].y - f64::from(self.ground[end])).abs();
            Some(Face {
                at: self.points[end].xz(),
                outward: (self.points[end] - self.points[inner]).xz().normalize_or(DVec2::X),
                run: (depth / FACE_SLOPE).min(room).max(FACE_CELLS * cell),
                radius: self.settings.influence_radius.into(),
            })
        };
        let reach = |(index, (_, segments)): (usize, &(Structure, Vec<usize>))| {
            let (first, last) = (segments[0], segments[segments.len() - 1]);
            let before = index.checked_sub(1).or(self.closed.then_some(count - 1));
            let faces = [face(before, [first + 1, first]), face(Some(index + 1), [last, last + 1])];
            Reach { segments: segments.clone(), faces }
        };
        parts.iter().enumerate().filter(|(_, part)| part.0 == Structure::Earthworks).map(reach).collect()
    }
}
