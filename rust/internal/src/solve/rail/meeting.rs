//! Finds the stretches on which one plan runs close to another, or to a distant part of itself.

use super::plan::{Plan, Post};
use glam::DVec2;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

/// Segments in one box of the index.
const RUN: usize = 16;

pub struct Index(RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>);

impl Index {
    pub fn new(plan: &Plan) -> Self {
        let boxes = runs(plan).map(|(first, posts)| GeomWithData::new(Rectangle::from_aabb(bounds(posts, 0.0)), first));
        Self(RTree::bulk_load(boxes.collect()))
    }
}

/// The nearest point of the other plan to one post.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub post: usize,
    /// The other plan's segment, and the way along it.
    pub segment: usize,
    pub across: f64,
    pub gap: f64,
}

impl Contact {
    /// Interpolates values given at the other plan's posts.
    pub fn value(&self, at: impl Fn(usize) -> f64) -> f64 {
        at(self.segment) + (at(self.segment + 1) - at(self.segment)) * self.across
    }
}

/// Runs of consecutive posts of `plan` that lie within `reach` of `other`.
pub fn meetings(plan: &Plan, other: &Plan, index: &Index, reach: f64) -> Vec<Vec<Contact>> {
    // A line is always near itself; only a part that has gone away and come back counts.
    let own = std::ptr::eq(plan, other);
    let apart = |a: &Post, b: &Post| !own || plan.separation(a.distance, b.distance) > 2.0 * reach + 2.0;
    let mut contacts: Vec<Contact> = Vec::new();
    for (first, posts) in runs(plan) {
        let mut near: Vec<_> =
            index.0.locate_in_envelope_intersecting(&bounds(posts, reach)).map(|run| run.data).collect();
        near.sort_unstable();
        near.retain(|&start| !own || start.abs_diff(first) > 2 * RUN || turns_back(&plan.posts, first, start));
        let own_posts = if first + posts.len() == plan.posts.len() { posts } else { &posts[..RUN] };
        for (post, here) in (first..).zip(own_posts) {
            let segments = near.iter().flat_map(|&start| start..(start + RUN).min(other.posts.len() - 1));
            let found = segments.filter(|&segment| apart(here, &other.posts[segment])).map(|segment| {
                let (from, along) = (other.posts[segment].at, other.posts[segment + 1].at - other.posts[segment].at);
                let across = ((here.at - from).dot(along) / along.length_squared()).clamp(0.0, 1.0);
                Contact { post, segment, across, gap: here.at.distance(from + along * across) }
            });
            contacts.extend(found.filter(|contact| contact.gap <= reach).min_by(|a, b| a.gap.total_cmp(&b.gap)));
        }
    }
    contacts.chunk_by(|a, b| a.post + 1 == b.post).map(<[Contact]>::to_vec).collect()
}

/// Whether the line bends enough, from one run to a nearby one, that it could come back to itself.
fn turns_back(posts: &[Post], a: usize, b: usize) -> bool {
    let (first, last) = (&posts[a.min(b)], &posts[(a.max(b) + RUN).min(posts.len() - 1)]);
    last.distance - first.distance - first.at.distance(last.at) > 1.0
}

fn runs(plan: &Plan) -> impl Iterator<Item = (usize, &[Post])> {
    let last = plan.posts.len() - 1;
    (0..last).step_by(RUN).map(move |first| (first, &plan.posts[first..=(first + RUN).min(last)]))
}

fn bounds(posts: &[Post], margin: f64) -> AABB<[f64; 2]> {
    let corner = |pick: fn(DVec2, DVec2) -> DVec2| posts.iter().fold(posts[0].at, |all, post| pick(all, post.at));
    AABB::from_corners((corner(DVec2::min) - margin).into(), (corner(DVec2::max) + margin).into())
}
