//! Threads a line through its own stops, wherever they stand.

use super::route::{Link, Origin};
use crate::solve::footprint::{Outline, Pad};
use glam::{DVec2, DVec3, Vec3Swizzles};

/// Even on the smallest platform the line is straight for this many metres each way.
const LEAST_HALF_LENGTH: f64 = 1.0;
/// A point of the curve within this many metres of one of its stops is replaced by that stop.
const ABSORBED: f64 = 2.0;

/// What a line passes on its way.
#[derive(Clone, Copy)]
enum Entry {
    Point(Link),
    /// It holds the stop's place in the list.
    Stop(usize),
}

/// Puts a straight along each stop into the chain. Returns each stop's place in the list with its straight.
pub fn thread(links: &mut Vec<Link>, stops: &[&Pad], stop_gaps: &[usize], closed: bool) -> Vec<(usize, Pad)> {
    if stops.is_empty() {
        return Vec::new();
    }
    let is_kept = |link: &Link| stops.iter().all(|stop| stop.distance(link.knot.position.xz()) > ABSORBED);
    let kept_before = |gap: usize| links[..gap].iter().filter(|link| is_kept(link)).count();
    let given: Option<Vec<_>> =
        given_gaps(stop_gaps, links.len(), stops.len()).map(|gaps| gaps.map(kept_before).collect());
    links.retain(is_kept);
    let points: Vec<_> = links.iter().map(|link| link.knot.position.xz()).collect();
    let centres: Vec<_> = stops.iter().map(|stop| stop.centre).collect();
    let gaps = given.unwrap_or_else(|| choose_gaps(&points, &centres, closed));

    // Each stop's way is set by its neighbours in the finished order.
    let mut order = Vec::new();
    let mut waiting = gaps.iter().enumerate().peekable();
    for gap in 0..=points.len() {
        while let Some((stop, _)) = waiting.next_if(|&(_, &chosen)| chosen == gap) {
            order.push((stops[stop].centre, Entry::Stop(stop)));
        }
        order.extend(links.get(gap).map(|&link| (link.knot.position.xz(), Entry::Point(link))));
    }
    links.clear();
    let mut straights = Vec::new();
    for (place, &(at, entry)) in order.iter().enumerate() {
        let before = if place > 0 { order.get(place - 1) } else { order.last().filter(|_| closed) };
        let after = order.get(place + 1).or(order.first().filter(|_| closed));
        match entry {
            Entry::Point(link) if matches!(before, Some((_, Entry::Stop(_)))) => {
                links.push(Link { origin: Origin::Join, ..link })
            }
            Entry::Point(link) => links.push(link),
            Entry::Stop(stop) => {
                let arriving = before.map_or(DVec2::ZERO, |&(from, _)| (at - from).normalize_or_zero());
                let leaving = after.map_or(DVec2::ZERO, |&(to, _)| (to - at).normalize_or_zero());
                let [start, end] = straight_along(stops[stop], (arriving + leaving).normalize_or(arriving.perp()));
                for (end, origin) in [(start, Origin::Join), (end, Origin::Platform)] {
                    let position = DVec3::new(end.x, stops[stop].height.into(), end.y);
                    links.push(Link { knot: position.into(), origin, member: 0 });
                }
                straights.push((stop, pad_between(start, end, stops[stop])));
            }
        }
    }
    straights
}

/// Returns a straight along a stop, as a pad with no width.
fn pad_between(start: DVec2, end: DVec2, stop: &Pad) -> Pad {
    let outline = Outline::Rounded { half_size: DVec2::new(start.distance(end) * 0.5, 0.0), radius: 0.0 };
    Pad { centre: start.midpoint(end), axis: (end - start).normalize(), outline, ..stop.clone() }
}

/// Returns, for each stop, how many of a curve's points come before it.
pub fn points_before_stops(points: &[DVec2], stops: &[DVec2], stop_gaps: &[usize], closed: bool) -> Vec<usize> {
    given_gaps(stop_gaps, points.len(), stops.len())
        .map_or_else(|| choose_gaps(points, stops, closed), Iterator::collect)
}

/// Returns those numbers as a rail's `stop_gaps` give them, unless points or stops have since come or gone.
fn given_gaps(stop_gaps: &[usize], points: usize, stops: usize) -> Option<impl Iterator<Item = usize>> {
    let total = stop_gaps.iter().fold(0, |sum: usize, &gap| sum.saturating_add(gap));
    let running_total = |sum: &mut usize, gap: &usize| {
        *sum += gap;
        Some(*sum)
    };
    (stop_gaps.len() == stops + 1 && total == points).then(|| stop_gaps[..stops].iter().scan(0, running_total))
}

/// Returns, for each stop, how many points come before it, so that the detours add up to the least.
///
/// This is dynamic programming over the stops in order. It takes each detour as if it were the only one in its gap.
fn choose_gaps(points: &[DVec2], stops: &[DVec2], closed: bool) -> Vec<usize> {
    // A single point is equally far from each stop on both its sides, so it is the point that is placed among the stops.
    if let ([point], [_, _, ..]) = (points, stops) {
        let stops_before = choose_gaps(stops, &[*point], closed)[0];
        return (0..stops.len()).map(|stop| usize::from(stop >= stops_before)).collect();
    }
    let detour = |stop: &DVec2, gap: usize| {
        let before = if gap > 0 { points.get(gap - 1) } else { points.last().filter(|_| closed) };
        let after = points.get(gap).or(points.first().filter(|_| closed));
        let direct = before.zip(after).map_or(0.0, |(before, after)| before.distance(*after));
        before.into_iter().chain(after).map(|point| point.distance(*stop)).sum::<f64>() - direct
    };
    // For each stop and gap: the least total with that stop in that gap or an earlier one, and the gap that gives it.
    let mut table: Vec<Vec<(f64, usize)>> = Vec::new();
    for stop in stops {
        let mut best = (f64::INFINITY, 0);
        let mut row = Vec::new();
        for gap in 0..=points.len() {
            let total = detour(stop, gap) + table.last().map_or(0.0, |earlier| earlier[gap].0);
            if total < best.0 {
                best = (total, gap);
            }
            row.push(best);
        }
        table.push(row);
    }
    let mut gaps = vec![0; stops.len()];
    let mut latest = points.len();
    for (gap, row) in gaps.iter_mut().zip(&table).rev() {
        latest = row[latest].1;
        *gap = latest;
    }
    gaps
}

/// Returns the ends of the straight through a station's origin. It runs along the platform's longer side, or on a round
/// one in the direction of travel.
fn straight_along(stop: &Pad, travel: DVec2) -> [DVec2; 2] {
    let (low, high) = match &stop.outline {
        Outline::Rounded { half_size, radius } if *half_size == DVec2::ZERO => {
            let half = travel.normalize_or(stop.axis) * radius.max(LEAST_HALF_LENGTH);
            return [stop.centre - half, stop.centre + half];
        }
        Outline::Rounded { half_size, .. } => (-*half_size, *half_size),
        Outline::Polygon(sides) => {
            sides.iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), side| (low.min(side.from), high.max(side.from)))
        }
    };
    let size = high - low;
    let longer = if size.x >= size.y { DVec2::X } else { DVec2::Y };
    let extents = [low.dot(longer).min(-LEAST_HALF_LENGTH), high.dot(longer).max(LEAST_HALF_LENGTH)];
    let [start, end] = extents.map(|extent| stop.to_terrain(longer * extent));
    if (end - start).dot(travel) < 0.0 { [end, start] } else { [start, end] }
}
