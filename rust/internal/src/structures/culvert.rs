//! The head wall at each mouth of a culvert. It stands in front of the step between the bed and the stream.

use super::mesh::Mason;
use super::piece::{Work, WorkKind};
use super::row::{Row, SIDES};
use super::site::Site;
use crate::geometry::outline::rectangle;
use crate::model::style::LineStyle;
use glam::Vec2;

// All in metres.
/// A head wall goes on beside the stream for this far, and further by this for each metre of its height.
const WING: f64 = 1.0;
const WING_RUN: f64 = 0.9;
/// The barrel is seen for this far before it ends in darkness.
const RECESS: f32 = 0.9;
/// The greatest half width of the opening, its greatest height over the water, and the least wall above it.
const WIDEST: f64 = 2.2;
const TALLEST: f32 = 2.4;
const LINTEL: f32 = 0.7;
const COPING: Vec2 = Vec2::new(0.55, 0.3);
const RELIEF: f32 = 0.1;
const RING: f32 = 0.35;
/// The least half width of the opening.
const NARROWEST: f64 = 0.5;
/// The wall's top is this far above the bed.
const PROUD: f32 = 0.05;
/// The opening's half width is this share of the stream's width, and its height is this many of those half widths.
const OPENING_SHARE: f64 = 0.4;
const OPENING_RISE: f32 = 1.5;
/// The arch is made of this many flat pieces.
const ARCH_PIECES: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeadWall {
    sign: f32,
    offsets: [f64; 2],
    /// The offset of the opening's middle, and half its width.
    opening: [f64; 2],
    /// Metres from the line's middle to the wall's back and its face.
    back: f32,
    face: f32,
    /// Heights from the line's middle.
    top: f32,
    level: f32,
    foot: f32,
}

pub fn plan(site: &Site, rows: &[Row], works: &mut Vec<Work>) {
    let diagonal = site.terrain.lattice().diagonal() as f32;
    for culvert in &site.line.ribbon.culverts {
        for (side, mouth) in culvert.mouths.iter().enumerate() {
            let Some(mouth) = mouth else { continue };
            let [start, end] = mouth.points.map(|point| rows[point].offset);
            let row = &rows[mouth.points[0].midpoint(mouth.points[1])];
            let level = mouth.level - row.middle.y;
            let wing = WING + WING_RUN * f64::from(-level).max(0.0);
            let offsets = [(start - wing).max(rows[0].offset), (end + wing).min(rows[rows.len() - 1].offset)];
            let back = row.half_width + diagonal * 0.5;
            let face = row.half_width + 2.0 * diagonal + RECESS;
            let ground = site.height(row.unbanked().place(Vec2::X * SIDES[side] * face)).unwrap_or(mouth.level);
            let middle = start.midpoint(end);
            let half = ((end - start) * OPENING_SHARE).clamp(NARROWEST, WIDEST);
            let wall = HeadWall {
                sign: SIDES[side],
                offsets,
                opening: [middle, half],
                back,
                face,
                top: row.arms[side].y * back + PROUD,
                level,
                foot: ground.min(mouth.level) - row.middle.y,
            };
            let has_room = offsets[0] < middle - half && middle + half < offsets[1];
            if has_room && wall.top - level > LINTEL {
                works.push(Work::new(WorkKind::Culvert(wall), rows, offsets).unbanked());
            }
        }
    }
}

impl HeadWall {
    pub fn build(&self, style: &LineStyle, mason: &mut Mason) {
        let Some(masonry) = style.portal.or(style.wall) else { return };
        let [middle, half] = self.opening;
        let bottom = self.foot - mason.footing();
        let across = [self.back * self.sign, self.face * self.sign];
        mason.block(masonry.material, [self.offsets[0], middle - half], across, [bottom, self.top]);
        mason.block(masonry.material, [middle + half, self.offsets[1]], across, [bottom, self.top]);

        let crown = (self.level + TALLEST.min(half as f32 * OPENING_RISE)).min(self.top - LINTEL);
        let rise = (half as f32).min(crown - self.level);
        let over_arch = |[inner, outer]: [f32; 2], top: &dyn Fn(f32) -> f32| {
            let outline_at = |piece: usize| {
                let (sine, cosine) = libm::sincos(std::f64::consts::PI * piece as f64 / ARCH_PIECES as f64);
                let soffit = crown - rise + rise * sine as f32;
                let [left, right] = [inner * self.sign, outer * self.sign];
                (middle - half * cosine, rectangle([left.min(right), left.max(right)], [soffit, top(soffit)]))
            };
            (0..=ARCH_PIECES).map(outline_at).collect::<Vec<_>>()
        };
        mason.loft(masonry.material, &over_arch([self.back, self.face], &|_| self.top));
        mason.darkness(
            masonry.material,
            [middle - half, middle + half],
            (self.face - RECESS) * self.sign,
            [bottom, crown],
        );
        if mason.quality.has_trim() {
            mason.solid(masonry.trim_material, &over_arch([self.face, self.face + RELIEF], &|soffit| soffit + RING));
            let across = [self.face + RELIEF - COPING.x, self.face + RELIEF].map(|aside| aside * self.sign);
            let offsets = [self.offsets[0] - f64::from(RELIEF), self.offsets[1] + f64::from(RELIEF)];
            mason.block(masonry.trim_material, offsets, across, [self.top - RELIEF, self.top + COPING.y]);
        }
    }
}
