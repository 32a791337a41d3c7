//! Turns the changes of grade in a stretch into vertical curves.
//!
//! The heights are diffused, which keeps their grade. They are held inside a funnel from each fixed end, which opens
//! only as fast as a curve could, so that the stretch is tangent to the line at both.

use super::envelope::Envelope;
use super::unrolled::Unrolled;
use std::ops::Range;

/// The length over which a line eases from level to its full grade, in metres.
pub const VERTICAL_CURVE: f64 = 30.0;
/// The lengths that are tried in turn until the two ends can be joined. With no curve at all, they always can.
const CURVE_SHARES: [f64; 7] = [1.0, 0.5, 0.25, 0.125, 0.0625, 0.03125, 0.0];
/// Rounds of diffusion, which spread a change of grade over about 25 m.
const DIFFUSION_ROUNDS: usize = 128;

/// Rounds the places `free`, and leaves all the others as they are.
pub fn round_off(line: &Unrolled, heights: &mut [f64], free: Range<usize>) {
    let span = free.start.saturating_sub(1)..(free.end + 1).min(heights.len());
    if span.len() < 3 {
        return;
    }
    let mut funnels = CURVE_SHARES.iter().map(|share| funnels(line, heights, &free, &span, VERTICAL_CURVE * share));
    let Some(room) = funnels.find(|room| room.is_open(1e-9)) else { return };
    let clamped = span.clone().map(|place| room.clamp(place - span.start, heights[place])).collect();
    let rounded = diffuse(clamped, &line.lengths[span.start..span.end - 1], &room);
    heights[free.clone()].copy_from_slice(&rounded[free.start - span.start..free.end - span.start]);
}

/// Moves each inner height half way to the straight line between its neighbours, over and over.
fn diffuse(mut heights: Vec<f64>, lengths: &[f64], room: &Envelope) -> Vec<f64> {
    let shares: Vec<_> = lengths.windows(2).map(|pair| pair[0] / (pair[0] + pair[1])).collect();
    let inner = shares.len();
    let low = &room.low[1..=inner];
    let high = &room.high[1..=inner];
    let mut next = heights.clone();
    for _ in 0..DIFFUSION_ROUNDS {
        let before = &heights[..inner];
        let here = &heights[1..=inner];
        let after = &heights[2..inner + 2];
        let out = &mut next[1..=inner];
        for i in 0..inner {
            let eased = (here[i] + before[i] + (after[i] - before[i]) * shares[i]) * 0.5;
            // These comparisons vectorise, and `clamp` does not.
            let raised = if eased > low[i] { eased } else { low[i] };
            out[i] = if raised < high[i] { raised } else { high[i] };
        }
        std::mem::swap(&mut heights, &mut next);
    }
    heights
}

/// Returns the heights that `span` can reach from its fixed ends, when a full change of grade takes `curve` metres.
fn funnels(line: &Unrolled, heights: &[f64], free: &Range<usize>, span: &Range<usize>, curve: f64) -> Envelope {
    let mut room = Envelope::unbounded(span.len());
    let mut open_from = |anchor: usize, behind: Option<usize>, onward: &mut dyn Iterator<Item = usize>| {
        let arriving_grade =
            behind.map_or(0.0, |behind| (heights[anchor] - heights[behind]) / line.lengths[anchor.min(behind)]);
        let mut low = heights[anchor];
        let mut high = heights[anchor];
        let mut travelled = 0.0;
        let mut last = anchor;
        room.narrow(anchor - span.start, low, high);
        for place in onward {
            let length = line.lengths[place.min(last)];
            let limit = line.grades[place.min(last)];
            travelled += length;
            let turned = if curve > 0.0 { limit * travelled / curve } else { f64::INFINITY };
            low += (arriving_grade - turned).clamp(-limit, limit) * length;
            high += (arriving_grade + turned).clamp(-limit, limit) * length;
            room.narrow(place - span.start, low, high);
            last = place;
        }
    };
    if span.start < free.start {
        open_from(span.start, span.start.checked_sub(1), &mut (free.start..span.end));
    }
    if span.end > free.end {
        let behind = Some(free.end + 1).filter(|&place| place < heights.len());
        open_from(free.end, behind, &mut (span.start..free.end).rev());
    }
    room
}
