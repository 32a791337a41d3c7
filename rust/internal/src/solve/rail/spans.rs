//! A solved line as the stretches that people name: cuttings, embankments, tunnels and bridges.

use super::Line;
use crate::model::rail::Structure;
use crate::solve::footprint::{Ribbon, runs};
use std::ops::Range;

/// The line is on the ground when it is within this many metres of it.
const AT_GROUND: f64 = 0.5;
/// A cutting, an embankment or a stretch on the ground that is shorter than this joins its neighbour, in metres.
const SHORTEST_SPAN: f64 = 8.0;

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

/// Returns spans with a stretch cut out of them, and given to a new span if there is a `kind` for one.
pub fn overwrite(spans: &[Span], stretch: Range<f64>, kind: Option<SpanKind>) -> Vec<Span> {
    let around = |&span: &Span| {
        [Span { end: span.end.min(stretch.start), ..span }, Span { start: span.start.max(stretch.end), ..span }]
    };
    let new = kind.map(|kind| Span { kind, start: stretch.start, end: stretch.end });
    spans.iter().flat_map(around).chain(new).filter(|span| span.start < span.end).collect()
}

impl Line {
    pub fn spans(&self) -> Vec<Span> {
        spans_of(self)
    }
}

/// Returns the spans in order, covering the whole line.
pub fn spans_of(ribbon: &Ribbon) -> Vec<Span> {
    let above_land = |point: usize| ribbon.points[point].y - f64::from(ribbon.ground[point]);
    let kind_of =
        |segment: usize| match (ribbon.structures[segment], (above_land(segment) + above_land(segment + 1)) * 0.5) {
            (Structure::Tunnel, _) => SpanKind::Tunnel,
            (Structure::Bridge, _) => SpanKind::Bridge,
            (_, above) if above > AT_GROUND => SpanKind::Embankment,
            (_, above) if above < -AT_GROUND => SpanKind::Cutting,
            _ => SpanKind::Ground,
        };
    let mut spans: Vec<Span> = Vec::new();
    for (kind, run) in runs(&(0..ribbon.structures.len()).map(kind_of).collect::<Vec<_>>()) {
        let span = Span { kind, start: ribbon.offsets[run.start], end: ribbon.offsets[run.end] };
        match spans.last_mut().filter(|last| last.kind.structure() == kind.structure()) {
            Some(last) if last.kind == kind || span.end - span.start < SHORTEST_SPAN => last.end = span.end,
            Some(last) if last.end - last.start < SHORTEST_SPAN => *last = Span { start: last.start, ..span },
            _ => spans.push(span),
        }
    }
    spans
}
