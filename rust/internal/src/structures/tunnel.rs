//! Finds where a line's tunnels open, and what covers each row in them.
//!
//! A head wall stands where the hill has risen far enough over the line, and a shell covers the tunnel behind it until
//! the hill does. Lines that run side by side share one head wall, each building its own half.

use super::Styled;
use super::kit::Kit;
use super::meeting::Meeting;
use super::portal::{HEAD_WALL_RISE, Mouth, SHOULDER, WING_LEAD};
use super::row::{Cover, Row, SIDES, row_at};
use super::site::{Bed, Site};
use crate::math::{lerp, smoothstep};
use crate::model::diagnostic::Diagnostic;
use crate::model::rail::Structure;
use crate::solve::footprint::Ribbon;
use crate::terrain::Terrain;
use glam::{DVec2, Vec2, Vec3Swizzles};
use std::ops::Range;

/// The head wall stands where the ground over the line has reached this share of the tunnel's height.
const FACE_SHARE: f32 = 0.45;
/// It is set back by at most this many points. It also moves by at most this many metres to line up with another.
const DEEPEST_SETBACK: usize = 20;
/// It is at least this many metres thick.
const LEAST_THICKNESS: f64 = 0.6;
/// The middle of a wing wall keeps this many metres from other beds.
const WING_ROOM: f64 = 1.5;
/// Two mouths face one way if the cosine between them is above this.
const ALIKE: f64 = 0.95;
/// Daylight fades over this many metres, to this share.
const DAYLIGHT: f64 = 26.0;
const DARKEST: f32 = 0.55;
/// From afar, a tunnel's inside is seen for this many metres.
const SEEN_FROM_AFAR: f64 = 30.0;
/// A shell is left out where at least this many metres of ground would cover it.
const LEAST_COVER: f32 = 0.5;
/// A bed that passes over within this many metres in plan presses a portal down.
const BED_MARGIN: f64 = 1.0;
/// The portal keeps at least this share of the bore's height.
const LEAST_HEADROOM_SHARE: f32 = 0.8;

/// Where a head wall would stand if its line were alone.
#[derive(Clone, Copy)]
struct Opening {
    /// The points of the line at the tunnel's end, and at the wall's front.
    start: usize,
    front: usize,
    /// 1 if the line's offsets grow out of the tunnel, and otherwise -1.
    outward: f64,
    is_at_bridge: bool,
    position: DVec2,
    facing: DVec2,
}

/// Gives each row in a tunnel its cover and its shade, and returns the mouths.
pub fn cover_tunnels(rows: &mut [Row], line: &Styled, meetings: &[Meeting], terrain: &Terrain) -> Vec<Mouth> {
    let mut mouths = Vec::new();
    for segments in tunnels(&line.ribbon) {
        let mut lined = [segments.start, segments.end];
        let mut fronts = [f64::NEG_INFINITY, f64::INFINITY];
        for (end, opening) in openings(line, &segments, terrain).into_iter().enumerate() {
            let Some(opening) = opening else { continue };
            let (front, shared_at) = align_head_wall(rows, line, &opening, meetings, terrain);
            let thickness = if has_head_wall(&line.kit) { LEAST_THICKNESS } else { 0.0 };
            lined[end] = match end {
                0 => rows.partition_point(|row| row.offset < front + thickness).min(rows.len() - 1),
                _ => rows.partition_point(|row| row.offset <= front - thickness).max(1) - 1,
            };
            fronts[end] = front;
            let furthest_out = (rows[opening.start].offset * opening.outward).max(front * opening.outward);
            let wing_end = (furthest_out + WING_LEAD) * opening.outward;
            let has_room = |side: usize| is_clear_beside(rows, line, [front, wing_end], SIDES[side], meetings);
            mouths.push(Mouth {
                has_wings: [0, 1].map(|side| shared_at[side].is_none() && has_room(side)),
                wall: [front, rows[lined[end]].offset],
                wing_end: (!opening.is_at_bridge).then_some(wing_end),
                foot: lowest_ground(rows, [opening.start, lined[end]], &line.kit, terrain),
                shared_at,
            });
        }
        cover_rows(rows, &segments, lined, fronts, &line.kit, terrain);
    }
    keep_under_beds(rows, &mouths, line, terrain);
    mouths
}

/// Shades the rows of one tunnel, and covers those between the points `lined`. `fronts` are its head walls' offsets.
fn cover_rows(
    rows: &mut [Row],
    segments: &Range<usize>,
    lined: [usize; 2],
    fronts: [f64; 2],
    kit: &Kit,
    terrain: &Terrain,
) {
    for point in lined[0].min(segments.start)..=lined[1].max(segments.end) {
        let depth = (rows[point].offset - fronts[0]).min(fronts[1] - rows[point].offset);
        rows[point].shade = lerp(1.0, DARKEST, smoothstep((depth / DAYLIGHT) as f32));
        if (lined[0]..lined[1]).contains(&point) {
            let is_bare = rows[point..=point + 1].iter().any(|row| is_thinly_covered(row, kit, terrain));
            let buried = if depth > SEEN_FROM_AFAR { Cover::Deep } else { Cover::Ground };
            rows[point].stretch.cover = if is_bare { Cover::Shell } else { buried };
        }
    }
}

/// Gives their headroom to the rows of head walls and shells that another line or a platform passes close over.
fn keep_under_beds(rows: &mut [Row], mouths: &[Mouth], line: &Styled, terrain: &Terrain) {
    if mouths.is_empty() {
        return;
    }
    let site = Site::new(line, terrain);
    let size = line.kit.tube.outside + Vec2::new(SHOULDER, HEAD_WALL_RISE);
    let headroom_at = |row: &Row, point: usize| {
        let is_close = |bed: &Bed| (size.y * 0.5..size.y).contains(&(bed.height as f32 - row.middle.y));
        let beds = site.heights_near(Site::across(row, [-size.x, size.x]), point, BED_MARGIN, is_close);
        beds.map_or(f32::INFINITY, |[lowest, _]| {
            (lowest - row.middle.y).max(line.kit.tube.bore.y * LEAST_HEADROOM_SHARE)
        })
    };
    for (point, row) in rows.iter_mut().enumerate().filter(|(_, row)| row.stretch.cover == Cover::Shell) {
        row.headroom = headroom_at(row, point);
    }
    for mouth in mouths {
        let [first, last] = mouth.wall.map(|offset| rows.partition_point(|row| row.offset < offset));
        let points = first.min(last).saturating_sub(1)..=first.max(last).min(rows.len() - 1);
        let least = points.clone().map(|point| headroom_at(&rows[point], point)).fold(f32::INFINITY, f32::min);
        for row in &mut rows[points] {
            row.headroom = least;
        }
    }
}

/// Says so if a line's free end is inside a hill, where there can be no portal.
pub fn report_buried_end(site: &Site, row: &Row) -> Option<Diagnostic> {
    let what = "ends inside a tunnel, so that end has no portal. Lead it out into the open, or onto another line.";
    (row.stretch.cover >= Cover::Ground && site.line.kit.style.portal.is_some()).then(|| site.report(row, what))
}

fn tunnels(ribbon: &Ribbon) -> impl Iterator<Item = Range<usize>> {
    ribbon.structure_runs().into_iter().filter(|run| run.0 == Structure::Tunnel).map(|(_, segments)| segments)
}

/// Returns the opening at a tunnel's start and the one at its end.
fn openings(line: &Styled, segments: &Range<usize>, terrain: &Terrain) -> [Option<Opening>; 2] {
    let ribbon = &*line.ribbon;
    let count = ribbon.structures.len();
    let beyond = [
        segments.start.checked_sub(1).or(ribbon.is_closed().then_some(count - 1)),
        Some(segments.end).filter(|&next| next < count).or(ribbon.is_closed().then_some(0)),
    ];
    [0, 1].map(|end| {
        let point_at = |step: usize| if end == 0 { segments.start + step } else { segments.end - step };
        let is_in_hill = |step: usize| {
            let at = ribbon.points[point_at(step)];
            terrain.height(at.xz()).is_some_and(|ground| ground - at.y as f32 >= FACE_SHARE * line.kit.tube.bore.y)
        };
        let outer = beyond[end].map(|segment| ribbon.structures[segment]);
        // A line that starts in a tunnel has a mouth there only if it starts in the open.
        if outer == Some(Structure::Tunnel) || outer.is_none() && is_in_hill(0) || segments.len() < 2 {
            return None;
        }
        let setback = (0..=DEEPEST_SETBACK.min(segments.len() / 3)).find(|&step| is_in_hill(step)).unwrap_or(0);
        let [position, behind] = [setback, setback + 1].map(|step| ribbon.points[point_at(step)].xz());
        Some(Opening {
            start: point_at(0),
            front: point_at(setback),
            outward: if end == 0 { -1.0 } else { 1.0 },
            is_at_bridge: outer == Some(Structure::Bridge),
            position,
            facing: (position - behind).normalize_or_zero(),
        })
    })
}

/// Returns the offset of a head wall's front, and where it meets another on each side. It lines up with that of the
/// first line that leads it.
fn align_head_wall(
    rows: &[Row],
    line: &Styled,
    opening: &Opening,
    meetings: &[Meeting],
    terrain: &Terrain,
) -> (f64, [Option<f32>; 2]) {
    let row = &rows[opening.front];
    let mut shift = None;
    let mut shared_at: [Option<f32>; 2] = [None; 2];
    for meeting in meetings.iter().filter(|meeting| meeting.points().contains(&opening.front)) {
        let other = meeting.other;
        let foot = &meeting.feet[opening.front - meeting.first_point];
        let is_alongside = |theirs: &Opening| {
            let apart = theirs.position - opening.position;
            theirs.facing.dot(opening.facing) > ALIKE && apart.length() <= foot.distance + DEEPEST_SETBACK as f64
        };
        let mut theirs = tunnels(&other.ribbon).flat_map(|segments| openings(other, &segments, terrain)).flatten();
        let Some(theirs) = theirs.find(is_alongside).filter(|_| has_head_wall(&other.kit)) else { continue };
        let apart = theirs.position - opening.position;
        if meeting.is_led {
            shift = shift.or(Some(apart.dot(theirs.facing) * opening.outward));
        }
        let [our_half, their_half] = [line, other].map(|styled| styled.kit.tube.outside.x + SHOULDER);
        if (foot.distance as f32) < our_half + their_half {
            let to_right =
                -other.ribbon.plan.segments[foot.segment].offset(opening.position).as_vec2().dot(row.right().xz());
            let side = &mut shared_at[usize::from(to_right > 0.0)];
            let meets_at = foot.distance as f32 * our_half / (our_half + their_half);
            *side = Some(side.map_or(meets_at, |nearer| nearer.min(meets_at)));
        }
    }
    ((row.offset + shift.unwrap_or(0.0)).clamp(0.0, rows[rows.len() - 1].offset), shared_at)
}

/// Whether a wing wall between two offsets would keep off the beds of other lines.
fn is_clear_beside(rows: &[Row], line: &Styled, [from, to]: [f64; 2], sign: f32, meetings: &[Meeting]) -> bool {
    let steps = (to - from).abs().ceil().max(1.0);
    (0..=steps as usize).all(|step| {
        let at = row_at(rows, from + (to - from) * step as f64 / steps).place(Vec2::X * sign * line.kit.tube.bore.x);
        let mut others = meetings.iter().filter(|meeting| !meeting.is_with_itself).map(|meeting| &meeting.other.ribbon);
        others.all(|other| other.plan.nearest(at.xz().as_dvec2(), other.widest + WING_ROOM, |_| true).is_none())
    })
}

fn has_head_wall(kit: &Kit) -> bool {
    kit.style.portal.is_some() && kit.style.portal_model.is_none()
}

/// Returns how far the ground is above the bed, some metres to the right of a row.
fn cover_over(row: &Row, x: f32, terrain: &Terrain) -> f32 {
    let at = row.place(Vec2::X * x);
    terrain.height(at.xz().as_dvec2()).map_or(0.0, |ground| ground - at.y)
}

/// Returns the height of the lowest ground under a portal between two points, from the bed.
fn lowest_ground(rows: &[Row], [from, to]: [usize; 2], kit: &Kit, terrain: &Terrain) -> f32 {
    let half = kit.tube.outside.x + SHOULDER;
    let rows = &rows[from.min(to)..=from.max(to)];
    rows.iter().flat_map(|row| [-half, 0.0, half].map(|x| cover_over(row, x, terrain))).fold(0.0, f32::min)
}

fn is_thinly_covered(row: &Row, kit: &Kit, terrain: &Terrain) -> bool {
    let outside = kit.tube.outside;
    [-outside.x, 0.0, outside.x].iter().any(|&x| cover_over(row, x, terrain) < outside.y + LEAST_COVER)
}
