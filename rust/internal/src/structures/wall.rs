//! Retaining walls, where a cut or a fill has no room for its side slope.
//!
//! The ground there has been steepened. The height by which it outruns the side slope is the height that a wall has to
//! hold. The wall stands in front of that face, with level backfill from its top back into the ground.

use super::bridge::on_side;
use super::kit::DECK_TOP;
use super::mesh::Mason;
use super::piece::{PIECE_SEGMENTS, Work, WorkKind};
use super::row::{Row, SIDES};
use super::site::{Bed, Site};
use crate::math::tan_degrees;
use crate::model::style::LineStyle;
use crate::solve::footprint::runs;
use glam::{Vec2, Vec3Swizzles};

/// A wall is measured at every so many points of the line. It divides the points of a piece.
const POST_STEP: usize = 4;
/// The fewest of those in a wall.
const LEAST_POSTS: usize = 5;
/// A rounded blend counts as a face of this angle.
const ROUNDED_DEGREES: f64 = 45.0;
// The rest are in metres.
const LEAST_HEIGHT: f32 = 1.5;
/// The most from a wall's face to where its backfill meets the ground, beyond the cells over which a face is rounded.
const WIDEST_BACKFILL: f32 = 3.5;
const ROUNDING_CELLS: f32 = 1.5;
/// A wall is this high at its ends, and rises from there by at most this in a metre.
const END_HEIGHT: f32 = 0.2;
const TAPER: f32 = 0.4;
/// A face leans back by this for each metre up.
const BATTER: f32 = 0.08;
const COPING: Vec2 = Vec2::new(0.6, 0.25);
const PARAPET: f32 = 0.8;
/// Backfill goes on until the ground is this far above it.
const BURIED: f32 = 0.6;
/// In a cutting, a wall's face is at least this far from the bed.
const VERGE: f32 = 0.3;
/// A wall keeps this far from other beds and from platforms.
const BED_MARGIN: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Post {
    offset: f64,
    /// Metres from the line's middle to the wall's face, and to the far edge of its backfill.
    face: f32,
    back: f32,
    /// Heights from the line's middle.
    foot: f32,
    top: f32,
}

/// The part of a wall that lies in one piece of a line.
#[derive(Clone, Debug, PartialEq)]
pub struct Wall {
    sign: f32,
    /// Whether it holds a cutting back, rather than an embankment up.
    is_in_cutting: bool,
    posts: Vec<Post>,
    has_ends: [bool; 2],
}

/// The ground beside one row.
struct Flank<'a> {
    site: &'a Site<'a>,
    row: Row,
    point: usize,
    sign: f32,
    /// The height of the bed's edge, from the line's middle.
    edge_height: f32,
    /// Metres from the line's middle to where the level ground ends, and to where the earthworks do.
    toe: f32,
    limit: f32,
}

pub fn plan(site: &Site, rows: &[Row], works: &mut Vec<Work>) {
    if site.line.kit.style.wall.is_none() || !site.line.ribbon.pins_ground() {
        return;
    }
    for (side, sign) in SIDES.into_iter().enumerate() {
        let flanks: Vec<_> =
            (0..rows.len()).step_by(POST_STEP).map(|point| Flank::new(site, rows, point, side)).collect();
        let excesses: Vec<_> = flanks.iter().map(Flank::excess).collect();
        let kinds: Vec<_> =
            excesses.iter().map(|excess| (excess.abs() >= LEAST_HEIGHT).then_some(*excess > 0.0)).collect();
        for (kind, run) in runs(&kinds).into_iter().filter(|(_, run)| run.len() >= LEAST_POSTS) {
            let Some(is_in_cutting) = kind else { continue };
            let flanks = &flanks[run.clone()];
            let posts = posts_along(flanks, &excesses[run], is_in_cutting);
            // The wall is cut wherever a piece of the line ends.
            let mut first = 0;
            for last in 1..posts.len() {
                let is_at_end = last + 1 == posts.len();
                if is_at_end || flanks[last].point.is_multiple_of(PIECE_SEGMENTS) {
                    let has_ends = [first == 0, is_at_end];
                    let wall = Wall { sign, is_in_cutting, posts: posts[first..=last].to_vec(), has_ends };
                    let offsets = [posts[first].offset, posts[last].offset];
                    works.push(Work::new(WorkKind::Wall(wall), rows, offsets).unbanked());
                    first = last;
                }
            }
        }
    }
}

/// Measures one whole wall, with a post at each flank.
fn posts_along(flanks: &[Flank], excesses: &[f32], is_in_cutting: bool) -> Vec<Post> {
    let wanted: Vec<_> = flanks.iter().zip(excesses).map(|(flank, &excess)| flank.height_for(excess)).collect();
    let heights = tapered(evened(&wanted));
    let posts: Vec<_> = flanks.iter().zip(heights).map(|(flank, height)| flank.post(height)).collect();
    if is_in_cutting { posts } else { with_even_face(&posts, flanks) }
}

/// Brings a wall's heights down toward both its ends, so that it runs out into the slope.
fn tapered(mut heights: Vec<f32>) -> Vec<f32> {
    let last = heights.len() - 1;
    for (post, height) in heights.iter_mut().enumerate() {
        let most = END_HEIGHT + TAPER * (post.min(last - post) * POST_STEP) as f32;
        *height = height.clamp(-most, most);
    }
    heights
}

/// Averages each value with its neighbours.
fn evened(values: &[f32]) -> Vec<f32> {
    let mean_around = |index: usize| {
        let near = &values[index.saturating_sub(2)..(index + 3).min(values.len())];
        near.iter().sum::<f32>() / near.len() as f32
    };
    (0..values.len()).map(mean_around).collect()
}

/// Straightens the face of a wall under an embankment, and finds the ground under it again.
fn with_even_face(posts: &[Post], flanks: &[Flank]) -> Vec<Post> {
    let faces = evened(&evened(&posts.iter().map(|post| post.face).collect::<Vec<_>>()));
    let moved = |((post, flank), face): ((&Post, &Flank), f32)| Post { face, foot: flank.foot_under(face), ..*post };
    posts.iter().zip(flanks).zip(faces).map(moved).collect()
}

impl<'a> Flank<'a> {
    fn new(site: &'a Site<'a>, rows: &[Row], point: usize, side: usize) -> Self {
        let lattice = site.terrain.lattice();
        let row = &rows[point];
        let toe = row.half_width + lattice.diagonal() as f32;
        let limit = site.line.ribbon.earthworks_radius(lattice) as f32;
        Self { site, row: row.unbanked(), point, sign: SIDES[side], edge_height: row.arms[side].y * toe, toe, limit }
    }

    /// Returns how far the ground lies above the bed's edge, some metres from the line's middle.
    fn rise_at(&self, aside: f32) -> f32 {
        let at = self.row.place(Vec2::X * self.sign * aside);
        self.site.height(at).map_or(0.0, |ground| ground - at.y - self.edge_height)
    }

    fn cell(&self) -> f32 {
        self.site.terrain.lattice().spacing.x as f32
    }

    fn widest(&self) -> f32 {
        self.toe + ROUNDING_CELLS * self.cell() + WIDEST_BACKFILL
    }

    /// Returns the height by which the face outruns its side slope. It is negative on a fill, and 0 with no room for a wall.
    fn excess(&self) -> f32 {
        const PROBES: usize = 6;
        let ribbon = &self.site.line.ribbon;
        if !self.row.stretch.is_on_earthworks() || !ribbon.is_on_ground(self.point.saturating_sub(POST_STEP)) {
            return 0.0;
        }
        let degrees = if ribbon.side_slope_degrees > 0.0 { ribbon.side_slope_degrees.into() } else { ROUNDED_DEGREES };
        let slope = tan_degrees(degrees) as f32;
        let reach = (self.limit - self.toe).max(2.0 * self.cell());
        let mut excess: f32 = 0.0;
        for probe in 1..=PROBES {
            let run = reach * probe as f32 / PROBES as f32;
            let rise = self.rise_at(self.toe + run);
            // The slope is steady from the shoulder on, so a face that is not too steep here never is.
            if probe == 2 && rise.abs() < slope * (run - ROUNDING_CELLS * self.cell()) * 0.9 && excess == 0.0 {
                return 0.0;
            }
            if rise.abs() - slope * run > excess.abs() {
                excess = (rise.abs() - slope * run).copysign(rise);
            }
        }
        if excess.abs() < LEAST_HEIGHT {
            return 0.0;
        }
        let places = Site::across(&self.row, [self.sign * self.toe, self.sign * self.widest().min(self.limit)]);
        let foot = f64::from(self.row.middle.y + excess.min(0.0));
        let is_in_the_way = |bed: &Bed| bed.crown.is_none_or(|crown| crown > foot);
        let is_open = self.site.highest_near(places.clone(), self.point, BED_MARGIN, is_in_the_way).is_none();
        let is_whole = places.into_iter().all(|at| !self.site.terrain.is_hole(at.xz().as_dvec2()));
        if is_open && is_whole { excess } else { 0.0 }
    }

    /// Returns the height of a wall that makes up an excess, as far as its backfill can reach. It is negative on a fill.
    fn height_for(&self, excess: f32) -> f32 {
        let within_reach = self.rise_at(self.widest());
        let spare = if self.widest() < self.limit { BURIED } else { 0.0 };
        excess.abs().min(within_reach * excess.signum() - spare).max(LEAST_HEIGHT * 0.5).copysign(excess)
    }

    fn post(&self, height: f32) -> Post {
        let step = self.cell().min(1.0) * 0.5;
        let mut asides =
            (0..).map(|count| self.toe + step * count as f32).take_while(|&aside| aside < self.widest() + 1.0);
        let offset = self.row.offset;
        if height > 0.0 {
            let back = asides.find(|&aside| self.rise_at(aside) >= height + BURIED).unwrap_or(self.widest() + 1.0);
            // The face leans back, so it starts far enough forward to stay in front of the ground.
            let face =
                self.row.half_width + VERGE + (self.toe - self.row.half_width - VERGE - height * BATTER).max(0.0) * 0.5;
            let back = back.max(face + height * BATTER + COPING.x + 0.1);
            return Post { offset, face, back, foot: self.edge_height.min(0.0), top: self.edge_height + height };
        }
        let face =
            asides.find(|&aside| self.rise_at(aside) <= height).unwrap_or(self.widest()).max(self.toe + COPING.x);
        let bed_edge = self.edge_height * self.row.half_width / self.toe;
        let top = self.edge_height.max(bed_edge) + DECK_TOP;
        Post { offset, face, back: self.toe - self.cell() * 0.5, foot: self.foot_under(face), top }
    }

    fn foot_under(&self, face: f32) -> f32 {
        self.edge_height + self.rise_at(face).min(self.rise_at(face + self.cell() + 1.0))
    }
}

impl Wall {
    /// Returns the metres from the line's middle to the far edge of its backfill.
    pub(super) fn reach(&self) -> f32 {
        self.posts.iter().map(|post| post.back.abs().max(post.face.abs())).fold(0.0, f32::max)
    }

    pub fn build(&self, style: &LineStyle, mason: &mut Mason) {
        let Some(masonry) = style.wall else { return };
        let footing = mason.footing();
        let outline_of = |post: &Post| {
            let Post { face, back, top, .. } = *post;
            let foot = post.foot - footing;
            if self.is_in_cutting {
                let lip = face + (top - post.foot) * BATTER;
                let rim = top + COPING.y;
                let rear = lip + COPING.x;
                return [
                    [face - footing * BATTER, foot],
                    [lip, top],
                    [lip, rim],
                    [rear, rim],
                    [rear, top],
                    [back, top],
                    [back, foot],
                ];
            }
            let rim = top + PARAPET;
            let front = face - COPING.x;
            [
                [back, foot],
                [back, top],
                [front, top],
                [front, rim],
                [face, rim],
                [face, top],
                [face + (top - foot) * BATTER, foot],
            ]
        };
        // Each run of the outline's points has its material: the face, the coping or the parapet, and the backfill.
        let parts = match self.is_in_cutting {
            true => [(0..2, masonry.material), (1..5, masonry.trim_material), (4..7, style.backfill_material)],
            false => [(0..3, style.backfill_material), (2..6, masonry.trim_material), (5..7, masonry.material)],
        };
        let last = self.posts.len() - 1;
        let stride = if mason.quality.detail <= super::Detail::Middle { 1 } else { 3 };
        let posts: Vec<_> = (0..last).step_by(stride).chain([last]).map(|post| &self.posts[post]).collect();
        for (points, material) in parts {
            let part_of = |post: &&Post| (post.offset, on_side(self.sign, &outline_of(post)[points.clone()]));
            mason.loft(material, &posts.iter().map(part_of).collect::<Vec<_>>());
        }
        for (end, post) in [&self.posts[0], &self.posts[last]].into_iter().enumerate() {
            if self.has_ends[end] {
                mason.end(masonry.material, post.offset, &on_side(self.sign, &outline_of(post)), end == 1);
            }
        }
    }
}
