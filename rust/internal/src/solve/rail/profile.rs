//! The heights along one line: pinned at stops, as drawn where that keeps the grade, and fitted elsewhere.
//!
//! Every step keeps neighbours within their allowed rise, so the result does too.

use super::BED_TOLERANCE;
use super::fit::fit;
use super::plan::Plan;
use std::ops::Range;

/// The length over which a line eases from level to its full grade, in metres.
const VERTICAL_CURVE: f64 = 30.0;
/// Rounds of diffusion, which spread a change of grade over about 25 m.
const SMOOTHING: usize = 128;
/// A drawn height that moves by less than this has been followed, in metres.
const FOLLOWED: f64 = 1e-3;

/// What is asked of each post, in order of precedence.
pub struct Demands<'a> {
    pub plan: &'a Plan,
    pub max_grade: f64,
    /// These hold even where the grade cannot.
    pub pins: &'a [Option<f64>],
    /// For the posts that are fitted.
    pub ground: &'a [f64],
    /// The least height of those posts.
    pub floor: f64,
}

/// The lowest and highest height that each post can have.
struct Bounds {
    low: Vec<f64>,
    high: Vec<f64>,
}

impl Bounds {
    /// Where the known heights break the grade among themselves, `low` ends above `high`.
    fn around(known: impl Iterator<Item = Option<f64>> + Clone, allowed: &[f64]) -> Self {
        let mut low: Vec<_> = known.clone().map(|height| height.unwrap_or(f64::NEG_INFINITY)).collect();
        let mut high: Vec<_> = known.map(|height| height.unwrap_or(f64::INFINITY)).collect();
        let pairs = 0..allowed.len();
        for (pair, from, to) in pairs.clone().map(|i| (i, i, i + 1)).chain(pairs.rev().map(|i| (i, i + 1, i))) {
            low[to] = low[to].max(low[from] - allowed[pair]);
            high[to] = high[to].min(high[from] + allowed[pair]);
        }
        Self { low, high }
    }

    fn clamp(&self, index: usize, height: f64) -> f64 {
        height.max(self.low[index]).min(self.high[index])
    }

    /// For a known height: itself if it keeps the grade, and otherwise as much above as below.
    fn middle(&self, index: usize) -> f64 {
        (self.low[index] + self.high[index]) * 0.5
    }
}

/// The line laid out straight. A closed one goes round three times, and the middle lap is kept.
struct Track {
    /// The plan's post at each place.
    posts: Vec<usize>,
    lengths: Vec<f64>,
    /// The steepest grade from each place to the next, and the rise that it allows.
    grades: Vec<f64>,
    allowed: Vec<f64>,
    kept: Range<usize>,
}

impl Track {
    fn new(demands: &Demands) -> Self {
        let (plan, count) = (demands.plan, demands.plan.posts.len() - 1);
        let (posts, kept): (Vec<_>, _) = match plan.closed {
            true => ((0..=3 * count).map(|place| place % count).collect(), count..2 * count + 1),
            false => ((0..=count).collect(), 0..count + 1),
        };
        let length = |&post: &usize| plan.posts[post].at.distance(plan.posts[post + 1].at);
        let lengths: Vec<_> = posts[..posts.len() - 1].iter().map(length).collect();
        let mut grades = vec![demands.max_grade; lengths.len()];
        let pinned: Vec<_> =
            (0..).zip(&posts).filter_map(|(place, &post)| Some((place, demands.pins[post]?))).collect();
        for pair in pinned.windows(2) {
            let [(from, first), (to, second)] = [pair[0], pair[1]];
            let needed = (second - first).abs() / lengths[from..to].iter().sum::<f64>();
            grades[from..to].fill(needed.max(demands.max_grade));
        }
        let allowed = grades.iter().zip(&lengths).map(|(grade, length)| grade * length).collect();
        Self { posts, lengths, grades, allowed, kept }
    }

    fn bounds(&self, known: &[Option<f64>]) -> Bounds {
        Bounds::around(known.iter().copied(), &self.allowed)
    }
}

/// One height for each post. Each of the `wishes`, a set of posts and heights, is granted whole if the grade, the
/// pins and the earlier wishes allow.
pub fn solve(demands: &Demands, wishes: &[Vec<(usize, f64)>]) -> Vec<f64> {
    let (track, posts) = (Track::new(demands), &demands.plan.posts);
    let places = 0..track.posts.len();
    let mut pins: Vec<_> = track.posts.iter().map(|&post| demands.pins[post]).collect();
    for wish in wishes {
        grant(wish, demands, &track, &mut pins);
    }
    let pinned = track.bounds(&pins);

    let drawn: Vec<_> = track.posts.iter().map(|&post| (!posts[post].fitted).then_some(posts[post].drawn)).collect();
    let regraded = track.bounds(&drawn);
    let regrade = |place: usize| drawn[place].map(|_| pinned.clamp(place, regraded.middle(place)));
    let known: Vec<_> = places.clone().map(|place| pins[place].or_else(|| regrade(place))).collect();
    let mut heights: Vec<_> = known.iter().map(|height| height.unwrap_or_default()).collect();
    if known.contains(&None) {
        let room = track.bounds(&known);
        let target = |place: usize| room.clamp(place, demands.ground[track.posts[place]].max(demands.floor));
        let fitted = fit(&places.clone().map(target).collect::<Vec<_>>(), &track.allowed);
        heights = places.clone().map(|place| room.clamp(place, fitted[place].max(demands.floor))).collect();
    }

    // Only what is fitted or has been regraded is rounded, with room beside it for the curve.
    let mut free: Vec<_> = drawn.iter().map(Option::is_none).collect();
    let room = (VERTICAL_CURVE / super::plan::SPACING) as usize;
    let moved_by = |least: f64| {
        let heights = &heights;
        drawn
            .iter()
            .zip(heights)
            .enumerate()
            .filter(move |(_, (drawn, height))| drawn.is_some_and(|drawn| (drawn - *height).abs() > least))
    };
    // A curve that misses its limit by a hair, as a written-back one may, would be moved further by the rounding.
    let is_regraded = moved_by(BED_TOLERANCE.into()).next().is_some();
    for (place, _) in moved_by(FOLLOWED).filter(|_| is_regraded) {
        free[place.saturating_sub(room)..(place + room).min(places.end)].fill(true);
    }
    free.iter_mut().zip(&pins).for_each(|(free, pin)| *free &= pin.is_none());
    let mut start = 0;
    for run in free.chunk_by(PartialEq::eq) {
        if run[0] {
            round_off(&track, &mut heights, start..start + run.len());
        }
        start += run.len();
    }

    if demands.plan.closed {
        // The laps can differ by a little, so the middle one is made to meet itself.
        let lap =
            Bounds::around(track.posts.iter().map(|&post| Some(heights[track.kept.start + post])), &track.allowed);
        heights = places.map(|place| pinned.clamp(place, lap.middle(place))).collect();
        heights[track.kept.end - 1] = heights[track.kept.start];
    }
    track.kept.clone().map(|place| pins[place].unwrap_or(heights[place])).collect()
}

fn grant(wish: &[(usize, f64)], demands: &Demands, track: &Track, pins: &mut Vec<Option<f64>>) {
    let mut wanted = vec![None; demands.pins.len()];
    for &(post, height) in wish {
        wanted[post] = Some(height);
    }
    let trial: Vec<_> = pins.iter().zip(&track.posts).map(|(pin, &post)| pin.or(wanted[post])).collect();
    let bounds = track.bounds(&trial);
    if bounds.low.iter().zip(&bounds.high).all(|(low, high)| *low <= high + 1e-6) {
        *pins = trial;
    }
}

/// Turns the changes of grade in a run of free places into vertical curves, tangent to the track at both ends.
fn round_off(track: &Track, heights: &mut [f64], run: Range<usize>) {
    let ends = run.start.saturating_sub(1)..(run.end + 1).min(heights.len());
    if ends.len() < 3 {
        return;
    }
    // Tighter curves are tried until the two ends can be joined. Without any, they always can.
    let curves = std::iter::successors(Some(VERTICAL_CURVE), |length| Some(length * 0.5)).take(6);
    let mut eased = curves.chain([0.0]).map(|length| eased_bounds(track, heights, &run, &ends, length));
    let Some(room) = eased.find(|room| room.low.iter().zip(&room.high).all(|(low, high)| *low <= high + 1e-9)) else {
        return;
    };
    let lengths = &track.lengths[ends.start..ends.end - 1];
    let shares: Vec<_> = lengths.windows(2).map(|pair| pair[0] / (pair[0] + pair[1])).collect();
    let mut now: Vec<_> = ends.clone().map(|place| room.clamp(place - ends.start, heights[place])).collect();
    let mut next = now.clone();
    let inner = shares.len();
    for _ in 0..SMOOTHING {
        let (before, own, after) = (&now[..inner], &now[1..=inner], &now[2..inner + 2]);
        let (low, high, out) = (&room.low[1..=inner], &room.high[1..=inner], &mut next[1..=inner]);
        for i in 0..inner {
            let eased = (own[i] + before[i] + (after[i] - before[i]) * shares[i]) * 0.5;
            let raised = if eased > low[i] { eased } else { low[i] };
            out[i] = if raised < high[i] { raised } else { high[i] };
        }
        std::mem::swap(&mut now, &mut next);
    }
    heights[run.clone()].copy_from_slice(&now[run.start - ends.start..run.end - ends.start]);
}

/// The heights that a run can reach from its fixed ends, when a full change of grade takes `curve` metres.
fn eased_bounds(track: &Track, heights: &[f64], run: &Range<usize>, ends: &Range<usize>, curve: f64) -> Bounds {
    let mut room = Bounds { low: vec![f64::NEG_INFINITY; ends.len()], high: vec![f64::INFINITY; ends.len()] };
    let mut leave = |anchor: usize, behind: Option<usize>, onward: &mut dyn Iterator<Item = usize>| {
        let arriving =
            behind.map_or(0.0, |behind| (heights[anchor] - heights[behind]) / track.lengths[anchor.min(behind)]);
        let (mut low, mut high, mut travelled, mut last) = (heights[anchor], heights[anchor], 0.0, anchor);
        for place in std::iter::once(anchor).chain(onward) {
            if place != last {
                let (length, grade) = (track.lengths[place.min(last)], track.grades[place.min(last)]);
                travelled += length;
                let turn = if curve > 0.0 { grade * travelled / curve } else { f64::INFINITY };
                low += (arriving - turn).clamp(-grade, grade) * length;
                high += (arriving + turn).clamp(-grade, grade) * length;
            }
            let index = place - ends.start;
            (room.low[index], room.high[index]) = (room.low[index].max(low), room.high[index].min(high));
            last = place;
        }
    };
    if ends.start < run.start {
        leave(ends.start, ends.start.checked_sub(1), &mut (run.start..ends.end));
    }
    if ends.end > run.end {
        leave(run.end, Some(run.end + 1).filter(|&place| place < heights.len()), &mut (ends.start..run.end).rev());
    }
    room
}
