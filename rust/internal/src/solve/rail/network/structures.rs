//! Gives solved lines their tunnels and bridges, and reports the earthworks and crossings that are left.

use super::{Draft, LEVEL_CROSSING, largest};
use crate::model::diagnostic::{Code, Diagnostic};
use crate::model::inputs::Inputs;
use crate::model::rail::Structure;
use crate::solve::platform::Platform;
use crate::solve::rail::meeting::Contact;
use crate::solve::rail::{BED_TOLERANCE, Line};
use glam::Vec3Swizzles;
use std::ops::Range;

/// Cuttings and embankments beyond this many metres are reported.
const DEEP: f64 = 20.0;
/// The least rock between a tunnel's crown and a bed or a platform over it, in cells.
const COVER: f64 = 2.0;

/// A run of one line's posts that overlap a line in plan.
struct Meeting {
    other: usize,
    contacts: Vec<Contact>,
}

pub(super) fn finish(
    drafts: &[Draft],
    inputs: &Inputs,
    platforms: &[Platform],
    found: &mut Vec<Diagnostic>,
) -> Vec<Line> {
    let cover = COVER * f64::from(inputs.cell_size);
    let mut lines: Vec<_> = drafts.iter().map(Draft::line).collect();
    let choose = |index: usize, line: &Line, crossings: &[Range<usize>]| {
        let at_stop: Vec<_> = drafts[index].stops.iter().map(Option::is_some).collect();
        line.choose_structures(&at_stop, crossings, &drafts[index].members[0].forced_spans)
    };
    for (index, line) in lines.iter_mut().enumerate() {
        line.structures = choose(index, line, &[]);
    }
    let meetings: Vec<Vec<_>> = (0..drafts.len()).map(|index| meetings_of(drafts, &lines, index)).collect();
    for index in 0..lines.len() {
        let crossings: Vec<_> =
            meetings[index].iter().filter_map(|meeting| meeting.to_bridge(&lines, index, cover)).collect();
        if lines[index].settings.bridge_height > 0.0 && !crossings.is_empty() {
            lines[index].structures = choose(index, &lines[index], &crossings);
        }
    }
    for (index, draft) in drafts.iter().enumerate() {
        found.extend(deepest_earthworks(draft, &lines[index]));
        for (platform, station) in platforms.iter().zip(&inputs.stations).filter(|(platform, _)| !platform.is_stop) {
            let under = (0..)
                .zip(&lines[index].points)
                .filter(|(_, point)| platform.distance(point.xz()) <= draft.pinned_width);
            let gaps = under.map(|(post, point)| (post, f64::from(platform.height) - point.y));
            found.extend(squeezed_tunnel(draft, &lines[index], gaps, cover, &format!("station \"{}\"", station.name)));
        }
        for meeting in &meetings[index] {
            let (line, other) = (&lines[index], &lines[meeting.other]);
            let under =
                meeting.contacts.iter().filter(|contact| other.structures[contact.segment] != Structure::Bridge);
            let gaps = under.map(|contact| (contact.post, headroom(contact, line, other)));
            found.extend(squeezed_tunnel(draft, line, gaps, cover, &format!("rail \"{}\"", other.name)));
            if meeting.other == index {
                found.extend(meeting.keep_underpass(draft, &mut lines[index]));
            }
        }
    }
    lines
}

/// Meetings with another line matter only if one of the two has structures, or may have.
fn meetings_of(drafts: &[Draft], lines: &[Line], index: usize) -> Vec<Meeting> {
    let is_plain = lines[index].settings.bridge_height == 0.0 && !lines[index].structures.contains(&Structure::Tunnel);
    let others = (0..drafts.len()).filter(|&other| other == index || !is_plain);
    let with =
        |other| drafts[index].meetings(&drafts[other]).into_iter().map(move |contacts| Meeting { other, contacts });
    others.flat_map(with).collect()
}

fn structure_at(line: &Line, post: usize) -> Structure {
    line.structures[post.min(line.structures.len() - 1)]
}

/// Metres that `other` lies above `line`.
fn headroom(contact: &Contact, line: &Line, other: &Line) -> f64 {
    contact.value(|point| other.points[point].y) - line.points[contact.post].y
}

/// `gaps` are posts, each with the metres that something named lies above it.
fn squeezed_tunnel(
    draft: &Draft,
    line: &Line,
    gaps: impl Iterator<Item = (usize, f64)>,
    cover: f64,
    name: &str,
) -> Option<Diagnostic> {
    let gaps = gaps.filter(|&(post, gap)| gap > LEVEL_CROSSING && structure_at(line, post) == Structure::Tunnel);
    let ((post, gap), needed) =
        (gaps.min_by(|a, b| a.1.total_cmp(&b.1))?, f64::from(line.settings.tunnel.height) + cover);
    let what = format!(
        "tunnels {gap:.1} m under {name}, and needs {needed:.1} m. Move one up or down, or lower rail_tunnel_height."
    );
    (gap < needed).then(|| draft.report(Code::ConstraintConflict, line.points[post], what))
}

impl Meeting {
    /// The segments that have to be a bridge for the line under them to keep its bed, abutments included.
    fn to_bridge(&self, lines: &[Line], index: usize, cover: f64) -> Option<Range<usize>> {
        let (line, other) = (&lines[index], &lines[self.other]);
        let over = self.contacts.iter().map(|contact| (contact, -headroom(contact, line, other)));
        let in_the_way = over.filter(|&(contact, gap)| {
            gap > LEVEL_CROSSING
                && !(other.structures[contact.segment] == Structure::Tunnel
                    && gap >= f64::from(other.settings.tunnel.height) + cover)
        });
        let spans = in_the_way.map(|(contact, gap)| {
            let room = (gap + line.half_bed() + 3.0) as usize;
            // On a closed line the range starts a lap on, so that it can reach back past the start.
            let post = contact.post + if line.closed { line.structures.len() } else { 0 };
            post.saturating_sub(room)..post + room
        });
        spans.reduce(|all, own| all.start.min(own.start)..all.end.max(own.end))
    }

    /// For the lower side of a line's meeting with itself, where both sides are on earthworks.
    fn keep_underpass(&self, draft: &Draft, line: &mut Line) -> Option<Diagnostic> {
        let on_ground = |contact: &&Contact| {
            [structure_at(line, contact.post), line.structures[contact.segment]] == [Structure::Earthworks; 2]
        };
        let gaps = self.contacts.iter().filter(on_ground).map(|contact| (contact.post, headroom(contact, line, line)));
        let (post, gap) = largest(gaps.clone());
        if gaps.map(|(_, gap)| gap).sum::<f64>() < 0.0 || gap.abs() <= f64::from(BED_TOLERANCE) * 0.5 {
            return None;
        }
        let (first, last) = (self.contacts[0].post, self.contacts[self.contacts.len() - 1].post);
        line.underpasses.push(first.saturating_sub(1)..(last + 1).min(line.points.len() - 1));
        let what = format!(
            "runs over its own bed, {:.2} m higher. The lower track keeps the ground. Move one aside, or set \
             rail_bridge_height.",
            gap.abs()
        );
        Some(draft.report(Code::ConstraintConflict, line.points[post], what))
    }
}

fn deepest_earthworks(draft: &Draft, line: &Line) -> Option<Diagnostic> {
    let posts = (0..line.points.len()).filter(|&post| structure_at(line, post) == Structure::Earthworks);
    let (post, depth) = largest(posts.map(|post| (post, draft.heights[post] - draft.ground[post])));
    let (works, setting) =
        if depth > 0.0 { ("embankment", "rail_bridge_height") } else { ("cutting", "rail_tunnel_depth") };
    let what = format!("needs a {:.0} m {works}. Move the line, allow a steeper grade, or use {setting}.", depth.abs());
    // Up to the depth that the designer has chosen for a structure, earthworks are as intended.
    let chosen = if depth > 0.0 { line.settings.bridge_height } else { line.settings.tunnel_depth };
    (depth.abs() > DEEP.max(f64::from(chosen) * 1.5) && line.settings.strength > 0.0)
        .then(|| draft.report(Code::DeepEarthworks, line.points[post], what))
}
