//! Adjusts a line's rows where it meets others: a way is made flat and flared, and sleepers line up.

use super::Styled;
use super::meeting::Meeting;
use super::row::{Row, SIDES};
use crate::geometry::Foot;
use crate::math::smoothstep;
use crate::solve::rail::SpanKind;
use glam::{Vec2, Vec3Swizzles};
use std::ops::Range;

/// A way goes from its own shape to a junction's over this many metres.
const EASING: f64 = 14.0;
/// A way widens into another by at most this many metres on each side, over this many times that length.
const FLARE: f32 = 2.5;
const FLARE_RUN: f32 = 2.6;
/// Sleepers are shared with a line whose heading has at least this cosine.
const ALONGSIDE: f32 = 0.9;
/// Their middles must also be within this share of their half widths together.
const SHARED_WIDTH: f64 = 0.7;
/// The other line's offset must change by so many metres for each metre of this one.
const SHARED_PACE: Range<f64> = 0.8..1.25;

pub fn join(rows: &mut [Row], line: &Styled, meetings: &[Meeting]) {
    for meeting in meetings {
        if line.kit.has_way {
            make_even(rows, line, meeting);
        }
        if line.kit.has_way && meeting.other.kit.has_way && meeting.is_led {
            flare(rows, line, meeting);
        }
        if !line.kit.has_way && meeting.is_led {
            share_dashes(rows, line, meeting);
        }
    }
}

/// Both lines are brought to the higher of their running heights, with no crown.
fn make_even(rows: &mut [Row], line: &Styled, meeting: &Meeting) {
    let other = &meeting.other.kit;
    let height = line.kit.running_height.max(other.running_height);
    let spare = if other.has_way { FLARE + 1.0 } else { 0.5 };
    let overlap = f64::from(line.kit.half_running_width + other.half_running_width + spare);
    let mut shared = meeting.contacts().filter(|(_, foot)| foot.distance <= overlap).map(|(point, _)| point);
    let Some(first) = shared.next() else { return };
    let [start, end] = [first, shared.last().unwrap_or(first)].map(|point| rows[point].offset);
    let length = rows[rows.len() - 1].offset;
    let laps: &[f64] = if line.ribbon.is_closed() { &[-length, 0.0, length] } else { &[0.0] };
    for lap in laps {
        let first = rows.partition_point(|row| row.offset < start + lap - EASING);
        for row in rows[first..].iter_mut().take_while(|row| row.offset <= end + lap + EASING) {
            let beyond = (start + lap - row.offset).max(row.offset - end - lap);
            let evenness = 1.0 - smoothstep((beyond / EASING) as f32);
            // Where two junctions are close, the way eases from the lower to the higher.
            let usual_height = line.kit.running_height;
            let rise = ((row.even_height - usual_height) * row.evenness).max((height - usual_height) * evenness);
            row.evenness = row.evenness.max(evenness);
            row.even_height = usual_height + rise / row.evenness.max(1e-6);
        }
    }
}

/// Rounds the corners of a junction, by widening each side as it nears the other way.
fn flare(rows: &mut [Row], line: &Styled, meeting: &Meeting) {
    let other = meeting.other;
    let most = FLARE.min(line.kit.half_running_width);
    let last_segment = other.ribbon.structures.len() - 1;
    for (point, foot) in meeting.contacts() {
        let row = &mut rows[point];
        let segment = &other.ribbon.plan.segments[foot.segment];
        let heading = segment.direction().as_vec2();
        let is_past_end = foot.segment == 0 && foot.across == 0.0 || foot.segment == last_segment && foot.across == 1.0;
        if is_past_end && !other.ribbon.is_closed() || row.stretch.span == SpanKind::Tunnel {
            continue;
        }
        // Lines that run side by side have no corner between them.
        let across = smoothstep(heading.perp_dot(row.ahead.xz()).abs() * 2.0 - 0.4);
        let side_of_approach = heading.perp_dot(row.middle.xz() - segment.from.as_vec2()).signum();
        for (side, sign) in SIDES.into_iter().enumerate() {
            let edge = row.place(Vec2::X * sign * line.kit.half_running_width).xz();
            let aside = heading.perp_dot(edge - segment.from.as_vec2());
            let beyond = aside.abs() - half_running_width(other, foot);
            // At an obtuse corner, widening leads away from the other way. Such a corner needs little rounding.
            let parting = (heading.perp_dot(row.right().xz() * sign) * side_of_approach).max(0.0);
            let most = most * across * (1.0 - parting).powi(2);
            let inside = -(beyond + most * parting + 0.5).min(0.0);
            // The share of the flare is whole at the other way's edge, and falls away on both sides of that.
            let share = (1.0 - (beyond + most * parting).max(0.0) / (FLARE * FLARE_RUN) - inside).max(0.0);
            row.flares[side] = row.flares[side].max(most * share * share);
        }
    }
}

fn half_running_width(line: &Styled, foot: &Foot) -> f32 {
    line.kit.half_running_width + (line.ribbon.half_width_at(foot) - line.ribbon.widest) as f32
}

/// Counts dashes by the leading line's offsets, so that at a turnout the sleepers of both make long timbers.
fn share_dashes(rows: &mut [Row], line: &Styled, meeting: &Meeting) {
    let other = &meeting.other.ribbon;
    let overlap = f64::from(line.kit.half_running_width + meeting.other.kit.half_running_width) * SHARED_WIDTH;
    for (point, feet) in meeting.points().zip(meeting.feet.array_windows::<2>()) {
        let heading = other.plan.segments[feet[0].segment].direction().as_vec2();
        let offsets = feet.map(|foot| foot.interpolate(|point| other.offsets[point]));
        let length = rows[point + 1].offset - rows[point].offset;
        let keeps_pace = SHARED_PACE.contains(&((offsets[1] - offsets[0]).abs() / length));
        if feet[0].distance <= overlap && keeps_pace && heading.dot(rows[point].ahead.xz()).abs() >= ALONGSIDE {
            rows[point].dash_offsets = offsets;
        }
    }
}
