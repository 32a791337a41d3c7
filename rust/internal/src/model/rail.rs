//! Rails as designers draw them: a curve, and the settings of the line that it asks for.

use super::diagnostic::{Checker, Code, Diagnostic, Subject};
use super::station::within_reach;
use glam::DVec3;

/// The longest line, in metres.
pub const MAX_LENGTH: f64 = 200_000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RailSettings {
    /// Metres from the line to untouched land.
    pub influence_radius: f32,
    /// Below 1 the ground only moves part of the way to the bed.
    pub strength: f32,
    pub bed_width: f32,
    /// Rise over run.
    pub max_grade: f32,
    /// Fits the line to the land instead of using the curve's heights.
    pub follows_terrain: bool,
    pub fill_gaps: bool,
    /// Of straight cut and fill faces. 0 gives a rounded blend.
    pub side_slope_degrees: f32,
    /// The line tunnels where the land is more than this many metres above it. 0 is never.
    pub tunnel_depth: f32,
    /// The line is a bridge where it is more than this above the land, and over other lines. 0 is never.
    pub bridge_height: f32,
    pub tunnel: TunnelShape,
}

/// The cross-section of a tunnel, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TunnelShape {
    pub profile: TunnelProfile,
    /// Of the floor. It is widened where the bed needs more.
    pub width: f32,
    /// From the floor to the crown.
    pub height: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TunnelProfile {
    /// Upright walls under a rounded roof.
    Arch,
    /// A circle through the crown and the floor's edges.
    Round,
    Box,
}

impl Default for RailSettings {
    fn default() -> Self {
        Self {
            influence_radius: 20.0,
            strength: 1.0,
            bed_width: 6.0,
            max_grade: 0.07,
            follows_terrain: false,
            fill_gaps: true,
            side_slope_degrees: 0.0,
            tunnel_depth: 0.0,
            bridge_height: 0.0,
            tunnel: TunnelShape { profile: TunnelProfile::Arch, width: 9.0, height: 7.0 },
        }
    }
}

/// What carries a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Structure {
    Earthworks,
    Tunnel,
    Bridge,
}

/// A stretch between two offsets whose structure the designer has chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ForcedSpan {
    pub structure: Structure,
    pub start: f64,
    pub end: f64,
}

/// A point of a cubic Bézier curve. The handles are relative to it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Knot {
    pub position: DVec3,
    pub handle_in: DVec3,
    pub handle_out: DVec3,
    /// Banking, in radians.
    pub tilt: f32,
}

impl From<DVec3> for Knot {
    fn from(position: DVec3) -> Self {
        Self { position, ..Self::default() }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rail {
    /// The caller's number for it, which diagnostics and queries give back.
    pub index: usize,
    pub name: String,
    pub groups: Vec<String>,
    pub knots: Vec<Knot>,
    pub closed: bool,
    /// Rails with the same non-empty name are stubs of one line, which takes the first one's settings.
    pub line: String,
    pub settings: RailSettings,
    /// Where two overlap, the later counts.
    pub forced_spans: Vec<ForcedSpan>,
}

impl Rail {
    /// Returns whether the rail can be used.
    pub(crate) fn repair(&mut self, found: &mut Vec<Diagnostic>) -> bool {
        let usable = |knot: &Knot| {
            let ends = [DVec3::ZERO, knot.handle_in, knot.handle_out];
            knot.tilt.is_finite() && ends.into_iter().all(|handle| within_reach(knot.position + handle))
        };
        if let Some(point) = self.knots.iter().position(|knot| !usable(knot)) {
            found.push(
                self.bad_curve(&format!("point {point} is not a number, or is too far away. Move it onto the terrain")),
            );
            return false;
        }
        if self.knots.is_empty() {
            found.push(self.bad_curve("its curve has no points. Add two or more"));
            return false;
        }
        let (own, default) = (&mut self.settings, RailSettings::default());
        let mut check = Checker { found, owner: Some((Subject::Rail(self.index), &self.name)) };
        check.range("rail_bed_width", &mut own.bed_width, [0.0, 200.0], default.bed_width);
        let least = own.bed_width * 0.5;
        check.range(
            "rail_influence_radius",
            &mut own.influence_radius,
            [least, 500.0],
            default.influence_radius.max(least),
        );
        check.range("rail_flatten_strength", &mut own.strength, [0.0, 1.0], default.strength);
        check.range("rail_max_grade", &mut own.max_grade, [0.0, 100.0], default.max_grade);
        check.range("rail_side_slope_degrees", &mut own.side_slope_degrees, [0.0, 89.0], 0.0);
        check.range("rail_tunnel_depth", &mut own.tunnel_depth, [0.0, 10_000.0], 0.0);
        check.range("rail_bridge_height", &mut own.bridge_height, [0.0, 10_000.0], 0.0);
        check.range("rail_tunnel_width", &mut own.tunnel.width, [1.0, 200.0], default.tunnel.width);
        check.range("rail_tunnel_height", &mut own.tunnel.height, [1.0, 100.0], default.tunnel.height);
        self.forced_spans.retain(|&ForcedSpan { start, end, .. }| {
            let usable = start < end;
            if !usable {
                let message = format!(
                    "A forced span of \"{}\" runs from {start} to {end}, so it is ignored. Make it end after it starts.",
                    self.name
                );
                found.push(Diagnostic::new(Code::BadSetting, message).about(Subject::Rail(self.index)));
            }
            usable
        });
        true
    }

    pub(crate) fn bad_curve(&self, cause_and_fix: &str) -> Diagnostic {
        let message = format!("Rail \"{}\" is left out: {cause_and_fix}.", self.name);
        Diagnostic::new(Code::BadCurve, message).about(Subject::Rail(self.index))
    }
}
