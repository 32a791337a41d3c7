//! The shapes of piers, abutments, arches and girders. The deck and the parapets are swept with the line.

use super::Detail;
use super::kit::{DECK_OVERHANG, slab_depth};
use super::mesh::Mason;
use super::piers::{BATTER, MOST_BATTER};
use super::row::{Row, SIDES};
use crate::geometry::outline::rectangle;
use crate::model::style::{Bridge, BridgeKind, Model};
use glam::{Affine3A, Vec2, Vec3, vec2};
use std::f64::consts::PI;

// All in metres.
/// The deck stands out this far from the walls under it, and a pier this far from those walls.
const CORNICE: f32 = 0.25;
const PILASTER: f32 = 0.14;
/// What is under the deck goes this far up into it.
const EMBEDDED: f32 = 0.1;
/// The depth of an arch's ring, and how far it and other bands stand out.
const RING: f32 = 0.75;
const RELIEF: f32 = 0.08;
const BAND_HEIGHT: f32 = 0.45;
const FLANGE: Vec2 = vec2(0.24, 0.07);
const WEB: f32 = 0.04;
const RIB_SPACING: f64 = 2.0;
/// A rib is twice this thick.
const HALF_RIB: f64 = 0.03;
/// It ends this far inside the edge of the outer flanges.
const RIB_INSET: f32 = 0.03;
/// There is an inner girder for each so much between the middle and an outer one.
const HALF_WIDTH_PER_GIRDER: f32 = 1.5;
/// The beam on a column is this deep in its middle, and this deep at its tips.
const CAP_BEAM: f32 = 1.1;
const CAP_BEAM_TIP: f32 = 0.45;
/// No arch rises by more than this many times its half span.
const STEEPEST_ARCH: f32 = 1.25;
/// The share of a girder bridge's width that its columns take up.
const COLUMN_SHARE: f32 = 0.55;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pier {
    /// The offsets of its two faces.
    pub offsets: [f64; 2],
    /// The height of the lowest ground under it, from the bed.
    pub foot: f32,
    pub is_abutment: bool,
}

/// What lies between two piers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bay {
    pub offsets: [f64; 2],
    /// Otherwise it has girders.
    pub is_arch: bool,
}

/// Returns half the width of the masonry under the deck.
pub fn body_half_width(row: &Row) -> f32 {
    row.half_width + DECK_OVERHANG - CORNICE
}

fn under_deck(bridge: &Bridge) -> f32 {
    EMBEDDED.min(slab_depth(bridge) * 0.5) - slab_depth(bridge)
}

impl Pier {
    pub fn build(&self, bridge: &Bridge, mason: &mut Mason) {
        let half = body_half_width(&mason.row(self.offsets[0].midpoint(self.offsets[1])));
        let top = under_deck(bridge);
        let is_viaduct = bridge.kind == BridgeKind::Viaduct;
        let springing = -bridge.deck_depth - (bridge.bay_length - bridge.pier_thickness) * 0.5;
        let bottom = self.foot.min(-bridge.deck_depth) - mason.footing();
        if let Some(model) = bridge.pier.filter(|_| !self.is_abutment) {
            return self.stand_in(model, half, [bottom, top], mason);
        }
        let face = half + PILASTER;
        if self.is_abutment || mason.quality.detail == Detail::Distant {
            let half = if is_viaduct || self.is_abutment { face } else { half * COLUMN_SHARE };
            return self.shaft(bridge, [half; 2], [bottom, top], 0.0, mason);
        }
        let shaft_top = if is_viaduct { springing.max(bottom) } else { (-bridge.deck_depth - CAP_BEAM).max(bottom) };
        let batter = ((shaft_top - self.foot) * BATTER).clamp(0.0, MOST_BATTER);
        let shaft = if is_viaduct { face } else { half * COLUMN_SHARE };
        if is_viaduct {
            self.shaft(bridge, [face; 2], [shaft_top, top], 0.0, mason);
        } else {
            let depth = -bridge.deck_depth;
            let beam = [
                [-shaft, shaft_top],
                [-half, depth - CAP_BEAM_TIP],
                [-half, top],
                [half, top],
                [half, depth - CAP_BEAM_TIP],
                [shaft, shaft_top],
            ];
            mason.extrude(bridge.material, self.offsets, &beam.map(Vec2::from));
        }
        self.shaft(bridge, [shaft + batter, shaft], [bottom, shaft_top], batter * 0.5, mason);
        if is_viaduct && mason.quality.has_trim() && springing > self.foot {
            let offsets = [self.offsets[0] - 2.0 * f64::from(RELIEF), self.offsets[1] + 2.0 * f64::from(RELIEF)];
            let band = face + 2.0 * RELIEF;
            mason.block(bridge.trim_material, offsets, [-band, band], [springing - BAND_HEIGHT, springing]);
        }
    }

    /// Adds four upright faces, which lean out toward the bottom by `spread` metres along the line.
    fn shaft(&self, bridge: &Bridge, [low, high]: [f32; 2], [bottom, top]: [f32; 2], spread: f32, mason: &mut Mason) {
        if top - bottom < 0.01 {
            return;
        }
        let [from, to] = self.offsets;
        let whole = [[-low, bottom], [-high, top], [high, top], [low, bottom]].map(Vec2::from);
        if spread == 0.0 {
            let outlines = mason.along(self.offsets, &whole);
            for side in [0..2, 2..4] {
                let wall: Vec<_> =
                    outlines.iter().map(|(offset, outline)| (*offset, outline[side.clone()].to_vec())).collect();
                mason.loft(bridge.material, &wall);
            }
            mason.end(bridge.material, from, &whole, false);
            return mason.end(bridge.material, to, &whole, true);
        }
        let flat = [-low, -low, low, low].map(|x| vec2(x, bottom));
        let spread = f64::from(spread);
        let outlines = [(from - spread, flat), (from, whole), (to, whole), (to + spread, flat)];
        mason.loft(bridge.material, &outlines.map(|(offset, outline)| (offset, outline.to_vec())));
    }

    /// Stretches a mesh over the pier's box.
    fn stand_in(&self, model: Model, half: f32, [bottom, top]: [f32; 2], mason: &mut Mason) {
        let row = mason.row(self.offsets[0].midpoint(self.offsets[1]));
        let size = Vec3::new(half * 2.0, top - bottom, (self.offsets[1] - self.offsets[0]) as f32);
        let scale = size / (model.bounds[1] - model.bounds[0]).max(Vec3::splat(1e-3));
        let axes = [row.right() * scale.x, Vec3::Y * scale.y, -row.ahead * scale.z];
        let centre = row.middle + Vec3::Y * bottom.midpoint(top);
        let place = Affine3A::from_cols(axes[0].into(), axes[1].into(), axes[2].into(), centre.into());
        mason.mesh.add_copy(model, place * Affine3A::from_translation(-model.bounds[0].midpoint(model.bounds[1])));
    }
}

impl Bay {
    /// Returns the height of a round arch's underside at an offset, from the bed.
    pub fn soffit(&self, bridge: &Bridge, offset: f64) -> f32 {
        let across = (offset - self.middle()) / self.radius();
        -bridge.deck_depth - self.rise(bridge) * (1.0 - (1.0 - across * across).max(0.0).sqrt() as f32)
    }

    pub fn build(&self, bridge: &Bridge, mason: &mut Mason) {
        if self.is_arch { self.arch(bridge, mason) } else { self.girders(bridge, mason) }
    }

    fn middle(&self) -> f64 {
        self.offsets[0].midpoint(self.offsets[1])
    }

    fn radius(&self) -> f64 {
        (self.offsets[1] - self.offsets[0]) * 0.5
    }

    /// Every arch of a bridge springs from one height, so one that is not of the usual length is an ellipse.
    fn rise(&self, bridge: &Bridge) -> f32 {
        ((bridge.bay_length - bridge.pier_thickness) * 0.5).min(self.radius() as f32 * STEEPEST_ARCH)
    }

    fn arch(&self, bridge: &Bridge, mason: &mut Mason) {
        let steps = mason.quality.arch_steps;
        let offsets: Vec<_> = (0..=steps)
            .map(|step| self.middle() - self.radius() * libm::cos(PI * step as f64 / steps as f64))
            .collect();
        let top = under_deck(bridge);
        let slice = |&offset: &f64| {
            let half = body_half_width(&mason.row(offset));
            let soffit = self.soffit(bridge, offset);
            (offset, vec![vec2(half, top), vec2(half, soffit), vec2(-half, soffit), vec2(-half, top)])
        };
        let slices: Vec<_> = offsets.iter().map(slice).collect();
        mason.loft(bridge.material, &slices);
        if !mason.quality.has_trim() {
            return;
        }
        for sign in SIDES {
            let ring = |&(offset, ref slice): &(f64, Vec<Vec2>)| {
                let across = ((offset - self.middle()) / (self.radius() + f64::from(RING))) as f32;
                let outer =
                    (self.rise(bridge) + RING) * (1.0 - across * across).sqrt() - self.rise(bridge) - bridge.deck_depth;
                let [wall, soffit] = slice[1].to_array();
                let outline =
                    [[wall, outer.min(top)], [wall + RELIEF, outer.min(top)], [wall + RELIEF, soffit], [wall, soffit]];
                (offset, on_side(sign, &outline))
            };
            mason.loft(bridge.trim_material, &slices.iter().map(ring).collect::<Vec<_>>());
        }
    }

    fn girders(&self, bridge: &Bridge, mason: &mut Mason) {
        let half = body_half_width(&mason.row(self.middle()));
        let [bottom, top] = [-bridge.deck_depth, under_deck(bridge)];
        if !mason.quality.has_trim() {
            let underside = [[half, top], [half, bottom], [-half, bottom], [-half, top]].map(Vec2::from);
            return mason.loft(bridge.girder_material, &mason.along(self.offsets, &underside));
        }
        let outer = half - FLANGE.x;
        let inner_count =
            if mason.quality.detail == Detail::Near { (outer / HALF_WIDTH_PER_GIRDER) as usize } else { 0 };
        for girder in 0..inner_count + 2 {
            let x = outer * (2.0 * girder as f32 / (inner_count + 1) as f32 - 1.0);
            let flange_top = bottom + FLANGE.y;
            let right = [[WEB, top], [WEB, flange_top], [FLANGE.x, flange_top], [FLANGE.x, bottom]];
            let outline = [on_side(1.0, &right), on_side(-1.0, &right)].concat();
            let outline: Vec<_> = outline.into_iter().map(|point| point + Vec2::X * x).collect();
            mason.loft(bridge.girder_material, &mason.along(self.offsets, &outline));
        }
        let ribs = if mason.quality.detail == Detail::Near { (self.radius() * 2.0 / RIB_SPACING).round() } else { 0.0 };
        for rib in 1..ribs as usize {
            let offset = self.offsets[0] + self.radius() * 2.0 * rib as f64 / ribs;
            // One plate across all the girders stiffens them, and shows as a rib on the outer ones.
            let plate = rectangle([RIB_INSET - half, half - RIB_INSET], [bottom + FLANGE.y * 0.5, top]);
            mason.solid(bridge.girder_material, &[(offset - HALF_RIB, plate.clone()), (offset + HALF_RIB, plate)]);
        }
    }
}

/// Returns an outline that is drawn for the right side, on the side with this sign.
pub fn on_side(sign: f32, outline: &[[f32; 2]]) -> Vec<Vec2> {
    let points: Vec<_> = outline.iter().copied().map(Vec2::from).collect();
    if sign > 0.0 { points } else { crate::geometry::outline::mirrored(&points) }
}
