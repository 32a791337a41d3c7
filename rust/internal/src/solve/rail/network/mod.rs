//! Solves every line against the stops, the land and the other lines, and reports what could not be had.

mod structures;

use super::meeting::{Contact, Index, meetings};
use super::plan::Plan;
use super::profile::Demands;
use super::route::{Origin, Piece, route};
use super::{BED_TOLERANCE, Face, Line, profile};
use crate::geometry::Segment;
use crate::grid::triangles::height_at;
use crate::grid::{Grid, Lattice};
use crate::model::diagnostic::{Code, Diagnostic, Subject, place};
use crate::model::inputs::Inputs;
use crate::model::rail::{MAX_LENGTH, Rail};
use crate::solve::platform::Platform;
use glam::{DVec3, Vec3Swizzles};

/// A drawn line meets an earlier one that it misses by less than this, in metres. More is a conflict.
const LEVEL_CROSSING: f64 = 1.0;
/// A fitted line is level where it meets another for no more than this many posts.
const LEVEL_POSTS: usize = 120;
/// How far fitted lines stay above the sea on an island, in metres.
const FREEBOARD: f64 = 1.0;
/// Heights are rounded to this many steps a metre, so that rounding noise from a distant edit moves nothing.
const HEIGHT_STEPS: f64 = 4_194_304.0;

/// The hard constraints, solved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Network {
    /// In order of precedence, as are the platforms.
    pub lines: Vec<Line>,
    pub platforms: Vec<Platform>,
    /// Every portal and abutment.
    pub(crate) faces: Vec<Face>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Network {
    /// `natural` gives stations their heights, and lines are fitted to `ground`.
    pub(crate) fn solve(inputs: &Inputs, natural: &Grid<f32>, ground: &Grid<f32>) -> Self {
        let (lattice, mut diagnostics) = (inputs.lattice(), Vec::new());
        let found = &mut diagnostics;
        let platforms: Vec<_> = inputs.stations.iter().map(|station| station.platform(natural, &lattice)).collect();
        let mut drafts: Vec<_> = group(&inputs.rails)
            .into_iter()
            .filter_map(|members| Draft::new(members, &platforms, ground, &lattice, found))
            .collect();
        // Lines that are wholly drawn have the least freedom, so the others are fitted to them.
        let mut order: Vec<_> = (0..drafts.len()).collect();
        order.sort_by_key(|&index| drafts[index].plan.posts.iter().any(|post| post.fitted));
        for index in order {
            drafts[index].heights = solve_heights(inputs, &platforms, &drafts, index, found);
        }
        let lines = structures::finish(&drafts, inputs, &platforms, found);
        let reaches = lines.iter().flat_map(|line| line.reaches(lattice.spacing.x));
        Self { faces: reaches.flat_map(|reach| reach.faces).flatten().collect(), lines, platforms, diagnostics }
    }

    /// Whether solving again would give the same, now that the inputs have gone from `old` to `new`.
    pub(crate) fn still_holds(&self, old: &Inputs, new: &Inputs, natural: &Grid<f32>, ground: &Grid<f32>) -> bool {
        let lattice = new.lattice();
        let same_land = |line: &Line| {
            line.points.iter().zip(&line.ground).all(|(point, &known)| height_at(ground, &lattice, point.xz()) == known)
        };
        (&old.rails, &old.stations, old.island, old.sea_level) == (&new.rails, &new.stations, new.island, new.sea_level)
            && new.stations.iter().map(|station| station.platform(natural, &lattice)).eq(self.platforms.iter().copied())
            && self.lines.iter().all(same_land)
    }

    /// The line that a rail is part of.
    pub fn line_of(&self, rail: usize) -> Option<&Line> {
        self.lines.iter().find(|line| line.members.contains(&rail))
    }
}

fn group(rails: &[Rail]) -> Vec<Vec<&Rail>> {
    let mut lines: Vec<Vec<&Rail>> = Vec::new();
    for rail in rails {
        match lines.iter_mut().find(|members| !rail.line.is_empty() && members[0].line == rail.line) {
            Some(members) => members.push(rail),
            None => lines.push(vec![rail]),
        }
    }
    lines
}

/// A line on its way to being solved.
struct Draft<'a> {
    members: Vec<&'a Rail>,
    plan: Plan,
    index: Index,
    /// How far from the line samples are pinned.
    pinned_width: f64,
    ground: Vec<f64>,
    /// For each post, the stop that it is level with.
    stops: Vec<Option<usize>>,
    /// Empty until solved.
    heights: Vec<f64>,
}

impl<'a> Draft<'a> {
    fn new(
        members: Vec<&'a Rail>,
        platforms: &[Platform],
        ground: &Grid<f32>,
        lattice: &Lattice,
        found: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let (rail, (pieces, closed)) = (members[0], route(&members, platforms));
        if pieces.iter().map(Piece::hull_length).sum::<f64>() > MAX_LENGTH {
            found
                .push(rail.bad_curve(&format!("it is longer than {} km. Split it or shorten it", MAX_LENGTH / 1000.0)));
            return None;
        }
        let Some(plan) = Plan::sample(&pieces, closed) else {
            found.push(rail.bad_curve("seen from above, all its points are in one place. Add a point, or move one"));
            return None;
        };
        let half_bed = f64::from(rail.settings.bed_width) * 0.5;
        found.extend(reshaped(rail, &pieces, half_bed));
        let ground = plan.posts.iter().map(|post| height_at(ground, lattice, post.at).into()).collect();
        let (index, pinned_width) = (Index::new(&plan), half_bed + lattice.diagonal());
        let draft = Self { members, plan, index, pinned_width, ground, stops: Vec::new(), heights: Vec::new() };
        Some(Self { stops: draft.find_stops(platforms, lattice.diagonal()), ..draft })
    }

    fn name(&self) -> &str {
        if self.members.len() > 1 { &self.members[0].line } else { &self.members[0].name }
    }

    fn position(&self, post: usize, height: f64) -> DVec3 {
        DVec3::new(self.plan.posts[post].at.x, height, self.plan.posts[post].at.y)
    }

    fn report(&self, code: Code, position: DVec3, what: String) -> Diagnostic {
        let message = format!("Rail \"{}\" near {} {what}", self.name(), place(position));
        Diagnostic::new(code, message).at(position).about(Subject::Rail(self.members[0].index))
    }

    /// Where this line's bed overlaps the other's, which may be itself.
    fn meetings(&self, other: &Self) -> Vec<Vec<Contact>> {
        if self.members[0].settings.strength == 0.0 || other.members[0].settings.strength == 0.0 {
            return Vec::new();
        }
        meetings(&self.plan, &other.plan, &other.index, self.pinned_width + other.pinned_width + 0.5)
    }

    /// For each post, the first stop whose platform its part of the bed touches.
    fn find_stops(&self, platforms: &[Platform], margin: f64) -> Vec<Option<usize>> {
        let posts = &self.plan.posts;
        let mut stops = vec![None; posts.len()];
        let mut direct = stops.clone();
        for (stop, platform) in platforms.iter().enumerate().rev().filter(|(_, platform)| platform.is_stop) {
            let (low, high) = platform.bounds(margin + self.pinned_width);
            for index in (0..posts.len()).filter(|&i| posts[i].at.cmpge(low).all() && posts[i].at.cmple(high).all()) {
                let (at, [into, out]) = (posts[index].at, self.plan.headings(index));
                let across = |side: glam::DVec2| {
                    platform.touches(at - side * self.pinned_width, at + side * self.pinned_width, margin)
                };
                // Past an end or a corner the bed is round.
                let round = into.dot(out) < 0.99 || !self.plan.closed && (index == 0 || index + 1 == posts.len());
                if across(out.perp()) || round && platform.distance(at) <= margin + self.pinned_width {
                    direct[index] = Some(stop);
                    stops[index.saturating_sub(1)..(index + 2).min(posts.len())].fill(Some(stop));
                }
            }
        }
        // The platform's edge falls between two posts, so the one beyond is pinned too.
        stops.iter_mut().zip(direct).for_each(|(stop, direct)| *stop = direct.or(*stop));
        if self.plan.closed {
            let shared = stops[0].or(stops[posts.len() - 1]);
            (stops[0], stops[posts.len() - 1]) = (shared, shared);
        }
        stops
    }

    /// With no structures yet.
    fn line(&self) -> Line {
        let (rail, posts) = (self.members[0], &self.plan.posts);
        let points: Vec<_> = (0..posts.len())
            .map(|i| self.position(i, (self.heights[i] * HEIGHT_STEPS).round() / HEIGHT_STEPS))
            .collect();
        let mut offsets = vec![0.0];
        points.windows(2).for_each(|pair| offsets.push(offsets[offsets.len() - 1] + pair[0].distance(pair[1])));

        // The sharper the turn, the further from it the two beds overlap.
        let overlap = |cosine: f64| self.pinned_width / ((1.0 + cosine) * 0.5).max(1.0 / 16.0).sqrt();
        Line {
            members: self.members.iter().map(|rail| rail.index).collect(),
            name: self.name().to_owned(),
            groups: self.members.iter().flat_map(|rail| rail.groups.clone()).collect(),
            settings: rail.settings,
            closed: self.plan.closed,
            tilts: posts.iter().map(|post| post.tilt).collect(),
            ground: self.ground.iter().map(|&height| height as f32).collect(),
            corners: self.plan.corners().map(|(post, cosine)| (posts[post].at, overlap(cosine))).collect(),
            points,
            offsets,
            structures: Vec::new(),
            underpasses: Vec::new(),
        }
    }
}

/// The entry of greatest magnitude.
fn largest(values: impl Iterator<Item = (usize, f64)>) -> (usize, f64) {
    values.fold((0, 0.0), |best, entry| if entry.1.abs() > best.1.abs() { entry } else { best })
}

fn reshaped(rail: &Rail, pieces: &[Piece], half_bed: f64) -> Option<Diagnostic> {
    let bulges = pieces.iter().filter(|piece| piece.origin == Origin::Gap).flat_map(|piece| {
        let chord = Segment::new(piece.points[0].xz(), piece.points[3].xz());
        [0.25, 0.5, 0.75].map(|t| (chord.offset(piece.at(t).xz()).length(), piece.at(t)))
    });
    let (bulge, position) = bulges.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(bulge, _)| bulge > half_bed)?;
    let message = format!(
        "Rail \"{}\" curves up to {bulge:.0} m from its straight span near {}, to fill the gap between two stations. \
         To keep it as drawn, give the span handles or turn off rail_fill_gaps.",
        rail.name,
        place(position)
    );
    Some(Diagnostic::new(Code::RailReshaped, message).at(position).about(Subject::Rail(rail.index)))
}

fn solve_heights(
    inputs: &Inputs,
    platforms: &[Platform],
    drafts: &[Draft],
    index: usize,
    found: &mut Vec<Diagnostic>,
) -> Vec<f64> {
    let draft = &drafts[index];
    let (posts, max_grade) = (&draft.plan.posts, f64::from(draft.members[0].settings.max_grade));
    let stops = &draft.stops;
    let pins: Vec<_> = stops.iter().map(|stop| stop.map(|stop| platforms[stop].height.into())).collect();
    let floor = inputs.island.map_or(f64::NEG_INFINITY, |_| f64::from(inputs.sea_level) + FREEBOARD);
    let demands = Demands { plan: &draft.plan, max_grade, pins: &pins, ground: &draft.ground, floor };
    let mut heights = profile::solve(&demands, &[]);
    let wishes = wishes(drafts, index, &heights);
    if !wishes.is_empty() {
        heights = profile::solve(&demands, &wishes);
    }

    let mut pinned: Vec<_> =
        (0..).zip(stops).filter_map(|(post, stop)| Some((post, (*stop)?, posts[post].distance))).collect();
    if let Some(&(post, stop, distance)) = pinned.first().filter(|_| draft.plan.closed) {
        pinned.push((post, stop, distance + draft.plan.length()));
    }
    for pair in pinned.windows(2).filter(|pair| pair[0].1 != pair[1].1) {
        let [first, second] = [0, 1].map(|end| pair[end].1);
        let (rise, run) = (f64::from(platforms[first].height - platforms[second].height).abs(), pair[1].2 - pair[0].2);
        if rise > max_grade * run + 1e-4 {
            let middle = if pair[1].0 > pair[0].0 { (pair[0].0 + pair[1].0) / 2 } else { pair[0].0 };
            let what = format!(
                "between \"{}\" and \"{}\" needs {:.1}%, limit {:.1}%. Bring their heights closer, lengthen the line or raise rail_max_grade.",
                inputs.stations[first].name,
                inputs.stations[second].name,
                rise / run * 100.0,
                max_grade * 100.0
            );
            found.push(draft.report(Code::GradeUnreachable, draft.position(middle, heights[middle]), what));
        }
    }

    let drawn = || (0..posts.len()).filter(|&i| !posts[i].fitted);
    let (post, moved) = largest(drawn().map(|i| (i, heights[i] - posts[i].drawn)));
    if moved.abs() > BED_TOLERANCE.into() {
        let grade = |i: usize| (posts[i + 1].drawn - posts[i].drawn) / (posts[i + 1].distance - posts[i].distance);
        let steepest =
            largest(drawn().filter(|&i| posts.get(i + 1).is_some_and(|next| !next.fitted)).map(|i| (i, grade(i))))
                .1
                .abs();
        let why = match steepest > max_grade + 1e-4 {
            true => format!("the curve needs {:.1}%, limit {:.1}%", steepest * 100.0, max_grade * 100.0),
            false => "it has to meet a stop, a stub or another rail".to_owned(),
        };
        let side = if moved > 0.0 { "above" } else { "below" };
        let what = format!(
            "runs {:.2} m {side} its curve: {why}. Write the solved line back, or move the points.",
            moved.abs()
        );
        found.push(draft.report(Code::RailRegraded, draft.position(post, heights[post]), what));
    }
    heights
}

/// The heights that would make a line's junctions and crossings level. `alone` is the line solved without them.
fn wishes(drafts: &[Draft], index: usize, alone: &[f64]) -> Vec<Vec<(usize, f64)>> {
    let draft = &drafts[index];
    let fitted = |post: usize| draft.plan.posts[post].fitted;
    let (mut meet, mut level) = (Vec::new(), Vec::new());
    for (other_index, other) in drafts.iter().enumerate() {
        for contacts in draft.meetings(other) {
            let all_fitted = contacts.iter().all(|contact| fitted(contact.post));
            if !other.heights.is_empty() {
                let wish: Vec<_> =
                    contacts.iter().map(|contact| (contact.post, contact.value(|i| other.heights[i]))).collect();
                let closest = (0..wish.len()).min_by(|&a, &b| contacts[a].gap.total_cmp(&contacts[b].gap)).unwrap_or(0);
                let miss = (wish[closest].1 - alone[wish[closest].0]).abs();
                if all_fitted || other_index < index && (BED_TOLERANCE.into()..LEVEL_CROSSING).contains(&miss) {
                    meet.push(wish);
                }
            } else if all_fitted && contacts.len() <= LEVEL_POSTS {
                // The other line is still to come, or is this one: a level stretch is one that it can meet.
                let mut posts: Vec<_> = contacts.iter().map(|contact| contact.post).collect();
                if other_index == index {
                    let across = contacts.iter().flat_map(|contact| [contact.segment, contact.segment + 1]);
                    let (first, last) = (across.clone().min().unwrap_or(0), across.max().unwrap_or(0));
                    if first < posts[0] || last - first > LEVEL_POSTS {
                        continue;
                    }
                    let (first, last) = draft
                        .meetings(other)
                        .iter()
                        .map(|run| (run[0].post, run[run.len() - 1].post))
                        .find(|&(start, end)| start <= last && first <= end)
                        .unwrap_or((first, last));
                    posts.extend(first..=last);
                }
                let height = posts.iter().map(|&post| alone[post]).sum::<f64>() / posts.len() as f64;
                level.push(posts.into_iter().map(|post| (post, height)).collect());
            }
        }
    }
    meet.extend(level);
    meet
}
