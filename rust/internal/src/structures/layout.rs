//! Lays out the rows of one line, and decides how it ends.

use super::meeting::{END_TO_END, Meeting};
use super::row::{Cover, Row, Stretch};
use super::{Styled, joining, portal, tunnel};
use crate::geometry::Area;
use crate::model::rail::Structure;
use crate::solve::footprint::{End, Ribbon};
use crate::solve::rail::{SpanKind, spans_of};
use crate::terrain::Terrain;
use glam::{Vec2, Vec3, Vec3Swizzles};
use std::f32::consts::FRAC_PI_2;

/// The straight pieces in each quarter of the round piece beyond an end.
const CAP_STEPS: usize = 4;
/// The tangent of half a turn, above which the rows beside it lean with its mitre, and at which it is cut short.
const LEANING_MITRE: f32 = 0.07;
const SHARPEST_MITRE: f32 = 2.5;
/// Rows lean for this many times as far as the mitre reaches along the line.
const LEANING_REACH: f32 = 1.5;
/// No edge reaches a tunnel whose floor is this many metres under the bed.
const DEEPEST_FOOTING: f32 = 45.0;
/// Two lines that meet end to end are in line if the cosine between them is above this.
const IN_LINE: f32 = 0.99999;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Free,
    /// It meets another line's end at an angle.
    Corner,
    /// It goes on as another line, or ends on one.
    Joined,
}

#[derive(Debug, PartialEq)]
pub struct Layout {
    /// One for each point of the line.
    pub rows: Vec<Row>,
    pub endings: [Ending; 2],
    /// The rows of the round piece before the first row, and after the last. Either may have none.
    pub caps: [Vec<Row>; 2],
    pub portals: Vec<portal::Mouth>,
}

impl Layout {
    pub fn new(line: &Styled, meetings: &[Meeting], terrain: &Terrain) -> Self {
        let ribbon = &*line.ribbon;
        let mut rows = plain_rows(ribbon, line.kit.half_extent);
        mark_platforms(&mut rows, ribbon, terrain);
        mark_tunnels_below(&mut rows, line, terrain);
        joining::join(&mut rows, line, meetings);
        let portals = tunnel::cover_tunnels(&mut rows, line, meetings, terrain);
        let endings = [0, rows.len() - 1].map(|point| ending(ribbon, &rows[point], point, meetings));
        let caps = [0, 1].map(|end| cap(ribbon, &rows, end, endings[end]));
        Self { rows, endings, caps, portals }
    }

    /// Returns the rows from one point to another, with the round piece beyond an end that they reach.
    pub fn rows_between(&self, first: usize, last: usize) -> Vec<Row> {
        let mut rows = if first == 0 { self.caps[0].clone() } else { Vec::new() };
        rows.extend_from_slice(&self.rows[first..=last]);
        if last + 1 == self.rows.len() && !self.caps[1].is_empty() {
            rows.pop();
            rows.extend_from_slice(&self.caps[1]);
        }
        rows
    }
}

fn plain_rows(ribbon: &Ribbon, half_extent: f32) -> Vec<Row> {
    let segments = &ribbon.plan.segments;
    let count = segments.len();
    let spans = spans_of(ribbon);
    let mut span = 0;
    let mut rows = Vec::with_capacity(count + 1);
    let mut corners = Vec::new();
    for point in 0..=count {
        let beside = match ribbon.is_closed() {
            true => [(point + count - 1) % count, point % count],
            false => [point.saturating_sub(1), point.min(count - 1)],
        };
        let [arriving, leaving] = beside.map(|segment| segments[segment].direction().as_vec2());
        let heading = (arriving + leaving).normalize_or(leaving);
        let half_turn =
            (arriving.perp_dot(heading) / arriving.dot(heading).max(1e-3)).clamp(-SHARPEST_MITRE, SHARPEST_MITRE);
        if half_turn.abs() > LEANING_MITRE {
            corners.push((point, half_turn));
        }
        let aside = heading.perp() * (1.0 + half_turn * half_turn).sqrt();
        let right = Vec3::new(aside.x, ribbon.cross_slopes[point], aside.y);
        let offset = ribbon.offsets[point];
        while span + 1 < spans.len() && offset >= spans[span].end {
            span += 1;
        }
        rows.push(Row {
            offset,
            middle: ribbon.points[point].as_vec3(),
            ahead: Vec3::new(heading.x, 0.0, heading.y),
            arms: [-right, right],
            half_width: ribbon.half_widths[point],
            flares: [0.0; 2],
            evenness: 0.0,
            even_height: 0.0,
            fill: (ribbon.points[point].y as f32 - ribbon.ground[point]).max(0.0),
            shade: 1.0,
            headroom: f32::INFINITY,
            stretch: Stretch { span: spans[span].kind, cover: Cover::Sky, is_cap: false, is_over_tunnel: false },
            dash_offsets: [offset, ribbon.offsets[(point + 1).min(count)]],
        });
    }
    lean_into_corners(&mut rows, &corners, half_extent);
    rows
}

/// Turns the rows beside each corner toward its mitre, so that the inner edge does not fold over itself.
fn lean_into_corners(rows: &mut [Row], corners: &[(usize, f32)], half_extent: f32) {
    for &(corner, half_turn) in corners {
        let reach = LEANING_REACH * half_extent * half_turn.abs();
        let offset = rows[corner].offset;
        let first = rows.partition_point(|row| row.offset < offset - f64::from(reach));
        for row in rows[first..].iter_mut().take_while(|row| row.offset < offset + f64::from(reach)) {
            let past = (row.offset - offset) as f32;
            if past != 0.0 {
                let lean = row.ahead * half_turn * past.signum() * (1.0 - past.abs() / reach);
                row.arms = [row.arms[0] - lean, row.arms[1] + lean];
            }
        }
    }
}

/// A platform is level ground, however far it is from the land.
fn mark_platforms(rows: &mut [Row], ribbon: &Ribbon, terrain: &Terrain) {
    for pad in terrain.network().platforms.any_near(ribbon.plan.area).filter_map(|platform| platform.pad()) {
        let area: Area = pad.area(ribbon.widest);
        for segment in ribbon.plan.any_segments_near(area).filter(|&segment| ribbon.is_on_ground(segment)) {
            if pad.distance(ribbon.points[segment].xz()) <= ribbon.widest {
                rows[segment].stretch.span = SpanKind::Ground;
            }
        }
    }
}

fn mark_tunnels_below(rows: &mut [Row], line: &Styled, terrain: &Terrain) {
    let plan = &line.ribbon.plan;
    let others = terrain.footprints().any_near(plan.area).filter_map(|footprint| footprint.ribbon());
    for other in others.filter(|other| other.stamp() != line.ribbon.stamp()) {
        let reach = f64::from(line.kit.half_extent + other.tunnel.width);
        let in_tunnel = |&segment: &usize| other.structures[segment] == Structure::Tunnel;
        for tunnel_segment in other.plan.any_segments_near(plan.area.grow(reach)).filter(in_tunnel) {
            let below = other.points[tunnel_segment];
            for segment in plan.segments_within(below.xz(), reach) {
                let depth = rows[segment].middle.y - below.y as f32;
                rows[segment].stretch.is_over_tunnel |= (other.tunnel.height..DEEPEST_FOOTING).contains(&depth);
            }
        }
    }
}

fn ending(ribbon: &Ribbon, row: &Row, point: usize, meetings: &[Meeting]) -> Ending {
    let mut ending = if ribbon.is_closed() { Ending::Joined } else { Ending::Free };
    for meeting in meetings.iter().filter(|meeting| meeting.points().contains(&point)) {
        let other = &meeting.other.ribbon;
        let foot = &meeting.feet[point - meeting.first_point];
        let other_ends = [other.points[0], other.points[other.points.len() - 1]];
        let is_at_end = |end: &glam::DVec3| end.xz().distance(ribbon.points[point].xz()) <= END_TO_END;
        let heading: Vec2 = other.plan.segments[foot.segment].direction().as_vec2();
        let is_in_line = heading.dot(row.ahead.xz()).abs() > IN_LINE && foot.distance < 0.01;
        if other.is_closed() || !other_ends.iter().any(is_at_end) || is_in_line {
            if foot.distance <= f64::from(meeting.other.kit.half_running_width) {
                return Ending::Joined;
            }
        } else {
            ending = Ending::Corner;
        }
    }
    ending
}

/// Returns the rows that turn both arms to meet beyond an end. At the far end they start with the line's last row.
fn cap(ribbon: &Ribbon, rows: &[Row], end: usize, ending: Ending) -> Vec<Row> {
    let [row, inner] = if end == 0 { [rows[0], rows[1]] } else { [rows[rows.len() - 1], rows[rows.len() - 2]] };
    if ending == Ending::Joined || !row.stretch.is_on_earthworks() && ending == Ending::Free {
        return Vec::new();
    }
    let along = row.middle - inner.middle;
    let sloped = along / along.xz().length().max(1e-6);
    let outward = if ribbon.ends[end] == End::Level { sloped.with_y(0.0) } else { sloped };
    let turned = |step: usize| {
        let way = Vec2::from_angle(FRAC_PI_2 * step as f32 / CAP_STEPS as f32);
        let stretch = Stretch { is_cap: true, ..row.stretch };
        Row { arms: row.arms.map(|arm| arm * way.x + outward * way.y), stretch, ..row }
    };
    if end == 0 { (1..=CAP_STEPS).rev().map(turned).collect() } else { (0..=CAP_STEPS).map(turned).collect() }
}
