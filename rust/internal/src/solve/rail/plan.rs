//! Samples a route at even steps of its length in plan.
//!
//! Each piece is sampled by itself, so moving one point of a curve leaves the other pieces' samples as they were.

use super::route::Piece;
use crate::math::lerp;
use glam::{DVec2, DVec3, Vec3Swizzles};

/// The longest step between samples, in metres.
pub const SPACING: f64 = 1.0;
/// A turn at a single point is a corner when its cosine is below this: about 8°.
const CORNER: f64 = 0.99;

#[derive(Clone, Copy, Debug)]
pub struct Post {
    pub at: DVec2,
    /// Metres along the plan.
    pub distance: f64,
    /// The height that the curve gives it.
    pub drawn: f64,
    pub tilt: f32,
    /// Whether its height comes from the land instead.
    pub fitted: bool,
}

/// Two or more posts, no two neighbours in one place. When closed, the last repeats the first.
#[derive(Clone, Debug)]
pub struct Plan {
    pub posts: Vec<Post>,
    pub closed: bool,
}

impl Plan {
    pub fn sample(pieces: &[Piece], closed: bool) -> Option<Self> {
        let mut posts: Vec<Post> = Vec::new();
        for piece in pieces {
            let points = even_points(piece);
            for (step, point) in points.iter().enumerate() {
                let tilt = lerp(piece.tilts[0], piece.tilts[1], step as f32 / (points.len() - 1) as f32);
                let mut post = Post { at: point.xz(), distance: 0.0, drawn: point.y, tilt, fitted: piece.fitted };
                match posts.last_mut() {
                    Some(last) if step == 0 || last.at.distance(post.at) < 1e-4 => last.fitted &= piece.fitted,
                    last => {
                        post.distance = last.map_or(0.0, |last| last.distance + last.at.distance(post.at));
                        posts.push(post);
                    }
                }
            }
        }
        let last = posts.len().checked_sub(1).filter(|&last| last > 0)?;
        if closed {
            posts[0].fitted &= posts[last].fitted;
            posts[last] = Post { distance: posts[last].distance, ..posts[0] };
        }
        Some(Self { posts, closed })
    }

    pub fn length(&self) -> f64 {
        self.posts[self.posts.len() - 1].distance
    }

    /// The shorter way along the plan between two distances.
    pub fn separation(&self, a: f64, b: f64) -> f64 {
        let direct = (a - b).abs();
        if self.closed { direct.min(self.length() - direct) } else { direct }
    }

    /// The directions of travel into and out of a post.
    pub fn headings(&self, index: usize) -> [DVec2; 2] {
        let count = self.posts.len() - 1;
        let segments = match self.closed {
            true => [(index + count - 1) % count, index % count],
            false => [index.saturating_sub(1), index.min(count - 1)],
        };
        segments.map(|first| (self.posts[first + 1].at - self.posts[first].at).normalize_or(DVec2::X))
    }

    /// The posts at which the line turns sharply, each with the cosine of its turn.
    pub fn corners(&self) -> impl Iterator<Item = (usize, f64)> {
        let turn = |index| (index, self.headings(index)[0].dot(self.headings(index)[1]));
        (0..self.posts.len()).map(turn).filter(|&(_, cosine)| cosine < CORNER)
    }
}

/// The piece's ends and evenly spaced points between them.
fn even_points(piece: &Piece) -> Vec<DVec3> {
    let steps_for = |length: f64| (length / SPACING - 1e-6).ceil().max(1.0) as usize;
    let [start, .., end] = piece.points;
    let mut points = vec![start];
    if piece.is_straight() {
        let steps = steps_for(piece.hull_length());
        points.extend((1..steps).map(|step| start + (end - start) * (step as f64 / steps as f64)));
    } else {
        let fine = steps_for(piece.hull_length()).max(32);
        let (mut lengths, mut last) = (vec![0.0], start.xz());
        for step in 1..=fine {
            let point = piece.at(step as f64 / fine as f64).xz();
            lengths.push(lengths[step - 1] + last.distance(point));
            last = point;
        }
        let (steps, mut index) = (steps_for(lengths[fine]), 0);
        for step in 1..steps {
            let wanted = lengths[fine] * step as f64 / steps as f64;
            while lengths[index + 1] < wanted {
                index += 1;
            }
            let across = (wanted - lengths[index]) / (lengths[index + 1] - lengths[index]);
            points.push(piece.at((index as f64 + across) / fine as f64));
        }
    }
    points.push(end);
    points
}
