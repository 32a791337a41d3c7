//! The head wall and the wing walls at each mouth of a tunnel.
//!
//! The head wall is set into the face that ends the cutting. The wing walls line the notch in front of it.

use super::bridge::on_side;
use super::kit::{Kit, LINING_FOOT};
use super::mesh::{Cutout, Mason};
use super::row::{Row, SIDES, row_at};
use crate::geometry::outline::mirrored;
use crate::model::style::Masonry;
use glam::{Affine3A, Vec2, Vec3, vec2};

// All in metres.
/// The head wall goes this far above and beside the tunnel's shell.
const PARAPET: f32 = 1.0;
pub const SHOULDER: f32 = 1.8;
const RING: f32 = 0.7;
const RELIEF: f32 = 0.15;
const COPING: f32 = 0.3;
pub const HEAD_WALL_RISE: f32 = PARAPET + COPING * 2.0;
/// A wing wall ends this far in front of the face, at this height, and is splayed by this for each metre.
pub const WING_LEAD: f64 = 3.0;
const WING_END_HEIGHT: f32 = 0.9;
const SPLAY: f32 = 0.1;
const WING_THICKNESS: f32 = 0.9;
/// It starts at this share of the bore's height, and its face is at least this far inside the bore.
const WING_HEIGHT_SHARE: f32 = 0.8;
const WING_INSET: f32 = 0.05;
const WING_COPING_OVERHANG: f32 = 0.08;
/// The height of the string course, and of a wing wall's coping.
const THIN_COPING: f32 = COPING * 0.7;

/// One end of a tunnel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mouth {
    /// The offsets of the head wall's front and its back.
    pub wall: [f64; 2],
    /// The offset at which the wing walls end. There are none at a bridge.
    pub wing_end: Option<f64>,
    /// The height of the lowest ground under it, from the bed.
    pub foot: f32,
    /// On each side that has the mouth of a line alongside, the metres to where the two head walls meet.
    pub shared_at: [Option<f32>; 2],
    /// On each side. There is none where it would stand on another line.
    pub has_wings: [bool; 2],
}

impl Mouth {
    /// Returns the offsets between which it lies.
    pub fn extent(&self) -> [f64; 2] {
        let ends = [self.wall[1], self.wing_end.unwrap_or(self.wall[0])];
        [ends[0].min(ends[1]), ends[0].max(ends[1])]
    }

    /// Returns the spaces that are left to the head walls beside it.
    pub fn shared_spaces(&self, rows: &[Row]) -> impl Iterator<Item = Cutout> {
        let row = row_at(rows, self.wall[0]);
        let beyond = move |(sign, at): (f32, Option<f32>)| {
            Some(Cutout::beyond(row.middle + row.right() * sign * at?, row.right() * sign))
        };
        SIDES.into_iter().zip(self.shared_at).filter_map(beyond)
    }

    pub fn build(&self, kit: &Kit, mason: &mut Mason) {
        let Some(masonry) = kit.style.portal else { return };
        let outward = (self.wall[0] - self.wall[1]).signum();
        if let Some(model) = kit.style.portal_model {
            let row = mason.row(self.wall[0]);
            let out = row.ahead * outward as f32;
            let place = Affine3A::from_cols(Vec3::Y.cross(out).into(), Vec3::Y.into(), out.into(), row.middle.into());
            return mason.mesh.add_copy(model, place);
        }
        let bottom = self.foot - mason.footing();
        let corner = kit.tube.outside + vec2(SHOULDER, PARAPET);
        let mut opening = kit.tube.opening.clone();
        let last = opening.len() - 1;
        for end in [0, last] {
            opening[end].y = bottom.min(-LINING_FOOT);
        }
        let frame =
            [[-corner.x, bottom], [-corner.x, corner.y], [corner.x, corner.y], [corner.x, bottom]].map(Vec2::from);
        let wall: Vec<_> = opening[..1].iter().chain(&frame).chain(opening.iter().rev()).copied().collect();
        mason.solid(masonry.material, &self.wall.map(|offset| (offset, wall.clone())));
        if mason.quality.has_trim() {
            self.trim(masonry, &opening, corner, mason);
        }
        for (sign, _) in SIDES.into_iter().zip(self.has_wings).filter(|&(_, has_wing)| has_wing) {
            self.wing(masonry, kit, sign, bottom, mason);
        }
    }

    /// Adds the ring around the opening, a string course above it, and the coping.
    fn trim(&self, masonry: Masonry, opening: &[Vec2], corner: Vec2, mason: &mut Mason) {
        let [front, back] = self.wall;
        let relief = (front - back).signum() * f64::from(RELIEF);
        let left = &opening[..=opening.len() / 2];
        let grown = |index: usize| {
            let [before, after] = [index.max(1) - 1, index + 1].map(|near| opening[near]);
            let [arriving, leaving] = [opening[index] - before, after - opening[index]].map(Vec2::normalize_or_zero);
            let outward = (arriving + leaving).normalize_or(Vec2::Y).perp();
            opening[index] + outward * RING / outward.dot(leaving.perp()).max(0.5)
        };
        let outer_left: Vec<_> = (0..left.len()).map(grown).collect();
        let outer = [outer_left.clone(), mirrored(&outer_left[..left.len() - 1])].concat();
        let ring: Vec<_> = opening[..1].iter().chain(&outer).chain(opening.iter().rev()).copied().collect();
        let outlines = [(front + relief, ring.clone()), (front, ring)];
        mason.loft(masonry.trim_material, &outlines);
        mason.end(masonry.trim_material, front + relief, &outlines[0].1, relief > 0.0);

        let half = corner.x + RELIEF;
        let offsets = [front + relief, back - relief];
        let course = corner.y - PARAPET;
        for heights in [[corner.y, corner.y + COPING], [course, course + THIN_COPING]] {
            mason.block(masonry.trim_material, offsets, [-half, half], heights);
        }
    }

    fn wing(&self, masonry: Masonry, kit: &Kit, sign: f32, bottom: f32, mason: &mut Mason) {
        let Some(wing_end) = self.wing_end else { return };
        let inner = kit.tube.opening.iter().map(|point| point.x).fold(0.0, f32::max) + RING * 0.5;
        let inner = inner.min(kit.tube.bore.x - WING_INSET);
        let outer = kit.tube.outside.x.max(inner + WING_THICKNESS);
        let splay = SPLAY * (WING_LEAD as f32);
        let ends = [(self.wall[0], 0.0, kit.tube.bore.y * WING_HEIGHT_SHARE), (wing_end, splay, WING_END_HEIGHT)];
        let outline = |[left, right]: [f32; 2], [low, high]: [f32; 2]| {
            on_side(sign, &[[left, low], [left, high], [right, high], [right, low], [left, low]])
        };
        let wall = ends.map(|(offset, splay, top)| (offset, outline([inner + splay, outer + splay], [bottom, top])));
        mason.solid(masonry.material, &wall);
        if mason.quality.has_trim() {
            let coping = ends.map(|(offset, splay, top)| {
                let across = [inner + splay - WING_COPING_OVERHANG, outer + splay + WING_COPING_OVERHANG];
                (offset, outline(across, [top, top + THIN_COPING]))
            });
            mason.solid(masonry.trim_material, &coping);
        }
    }
}
