//! Rails as designers draw them: a curve, and the settings of the line that it asks for.

use super::committed::Committed;
use super::diagnostic::{Checker, Code, Diagnostic, Subject};
use super::inputs::DISTANCES;
use super::profile::Profile;
use super::station::within_reach;
use super::style::LineStyle;
use crate::setting::Setting;
use glam::DVec3;
use std::sync::Arc;

/// The longest line, in metres.
pub const MAX_LENGTH: f64 = 200_000.0;

pub const INFLUENCE_RADIUS: Setting =
    Setting::new("rail_influence_radius", 20.0, [0.0, 500.0]).slider(0.0, 100.0, 0.1).unit("m");
pub const STRENGTH: Setting = Setting::new("rail_flatten_strength", 1.0, [0.0, 1.0]);
pub const BED_WIDTH: Setting = Setting::new("rail_bed_width", 6.0, [0.0, 200.0]).slider(0.0, 40.0, 0.1).unit("m");
pub const MAX_GRADE: Setting = Setting::new("rail_max_grade", 0.07, [0.0, 100.0]).slider(0.0, 0.5, 0.001);
pub const SIDE_SLOPE: Setting =
    Setting::new("rail_side_slope_degrees", 0.0, [0.0, 89.0]).slider(0.0, 89.0, 0.1).unit("°");
pub const BRIDGE_HEIGHT: Setting = Setting::new("rail_bridge_height", 0.0, DISTANCES).slider(0.0, 60.0, 0.1).unit("m");
pub const TUNNEL_DEPTH: Setting = Setting::new("rail_tunnel_depth", 0.0, DISTANCES).slider(0.0, 60.0, 0.1).unit("m");
pub const TUNNEL_WIDTH: Setting = Setting::new("rail_tunnel_width", 9.0, [1.0, 200.0]).slider(1.0, 40.0, 0.1).unit("m");
pub const TUNNEL_HEIGHT: Setting =
    Setting::new("rail_tunnel_height", 7.0, [1.0, 100.0]).slider(1.0, 30.0, 0.1).unit("m");
pub const MIN_RADIUS: Setting = Setting::new("rail_min_radius", 0.0, DISTANCES).slider(0.0, 500.0, 0.1).unit("m");
pub const VERTICAL_RADIUS: Setting =
    Setting::new("rail_vertical_radius", 0.0, [0.0, 100_000.0]).slider(0.0, 5000.0, 1.0).unit("m");
pub const DESIGN_SPEED: Setting =
    Setting::new("rail_design_speed", 0.0, [0.0, 2000.0]).slider(0.0, 300.0, 1.0).unit("km/h");
pub const MAX_BANK: Setting = Setting::new("rail_max_bank_degrees", 6.0, [0.0, 45.0]).slider(0.0, 45.0, 0.1).unit("°");
pub const CLEARANCE: Setting = Setting::new("rail_clearance", 6.0, [0.0, 1000.0]).slider(0.0, 30.0, 0.1).unit("m");
pub const SPACING: Setting = Setting::new("rail_spacing", 5.0, [0.5, 200.0]).slider(1.0, 30.0, 0.1).unit("m");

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
    /// The least radius in plan. Above 0, points without handles are the waypoints of a fair curve.
    pub min_radius: f32,
    /// The least radius of a change of grade, or 0 for one that suits the grade.
    pub vertical_radius: f32,
    /// Whether the bed banks with the curve's tilt.
    pub uses_tilt: bool,
    /// In km/h. Above 0, the bed banks on curves as suits this speed.
    pub design_speed: f32,
    pub max_bank_degrees: f32,
    pub crossing: Crossing,
    /// The least metres from the lower bed to the upper, where it goes over or under another line.
    pub clearance: f32,
}

/// What a line does where it crosses another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crossing {
    /// Both are made level, if they can be.
    Level,
    /// It takes the earlier line's surface, cross-slope included, and leaves that line alone.
    Match,
    Over,
    Under,
    /// As `Match`, unless one of the two would be on a bridge over the other there, or in a tunnel under it.
    Automatic,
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

impl RailSettings {
    /// Whether a line that lies `depth` metres under the land is deep enough for a tunnel.
    pub fn calls_for_tunnel(&self, depth: f64) -> bool {
        self.tunnel_depth > 0.0 && depth > self.tunnel_depth.into()
    }

    /// Whether a line that lies `height` metres above the land is high enough for a bridge.
    pub fn calls_for_bridge(&self, height: f64) -> bool {
        self.bridge_height > 0.0 && height > self.bridge_height.into()
    }
}

impl Default for RailSettings {
    fn default() -> Self {
        Self {
            influence_radius: INFLUENCE_RADIUS.initial(),
            strength: STRENGTH.initial(),
            bed_width: BED_WIDTH.initial(),
            max_grade: MAX_GRADE.initial(),
            follows_terrain: false,
            fill_gaps: true,
            side_slope_degrees: SIDE_SLOPE.initial(),
            tunnel_depth: TUNNEL_DEPTH.initial(),
            bridge_height: BRIDGE_HEIGHT.initial(),
            tunnel: TunnelShape {
                profile: TunnelProfile::Arch,
                width: TUNNEL_WIDTH.initial(),
                height: TUNNEL_HEIGHT.initial(),
            },
            min_radius: MIN_RADIUS.initial(),
            vertical_radius: VERTICAL_RADIUS.initial(),
            uses_tilt: false,
            design_speed: DESIGN_SPEED.initial(),
            max_bank_degrees: MAX_BANK.initial(),
            crossing: Crossing::Level,
            clearance: CLEARANCE.initial(),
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

impl Knot {
    /// Whether it and its handles are numbers, and are near enough to the terrain.
    pub(super) fn is_usable(&self) -> bool {
        let ends = [DVec3::ZERO, self.handle_in, self.handle_out];
        self.tilt.is_finite() && ends.into_iter().all(|handle| within_reach(self.position + handle))
    }
}

impl From<DVec3> for Knot {
    fn from(position: DVec3) -> Self {
        Self { position, ..Self::default() }
    }
}

/// Returns the Bézier control points of each span. Points without handles get a smooth curve through them, as Catmull
/// and Rom's.
pub(crate) fn smooth_spans(knots: &[Knot], is_closed: bool) -> impl Iterator<Item = [DVec3; 4]> {
    let count = knots.len() as isize;
    let knot_at = move |index: isize| {
        let index = if is_closed { index.rem_euclid(count) } else { index.clamp(0, count - 1) };
        &knots[index as usize]
    };
    (0..count - isize::from(!is_closed)).map(move |span| {
        let [before, from, to, after] = [-1, 0, 1, 2].map(|step| knot_at(span + step));
        let length = from.position.distance(to.position);
        let handle = |knot: &Knot, drawn: DVec3, way: DVec3| {
            let is_drawn = knot.handle_in != DVec3::ZERO || knot.handle_out != DVec3::ZERO;
            knot.position + if is_drawn { drawn } else { way.normalize_or_zero() * length / 3.0 }
        };
        let leaving = handle(from, from.handle_out, to.position - before.position);
        let arriving = handle(to, to.handle_in, from.position - after.position);
        [from.position, leaving, arriving, to.position]
    })
}

/// The other rails that a rail follows when they move, each by its `index`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Anchors {
    /// Its first and its last point are kept on these.
    pub ends: [Option<usize>; 2],
    /// It runs beside this one, at this many metres from its middle, from abreast of its first point to abreast of its last.
    pub beside: Option<(usize, f32)>,
}

impl Anchors {
    pub fn rails(&self) -> impl Iterator<Item = usize> {
        self.ends.into_iter().flatten().chain(self.beside.map(|(rail, _)| rail))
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
    /// Multiplies the bed's width, from the line's start to its end.
    pub width_curve: Option<Profile>,
    /// The `index` of each station that the line runs through, in order.
    pub stops: Vec<usize>,
    /// How many of the curve's points lie before each stop, since the last, and then after them all. Unless these add
    /// up, the stops go where they make the least detour.
    pub stop_gaps: Vec<usize>,
    pub anchors: Anchors,
    /// Replaces the curve, and is never moved.
    pub committed: Option<Arc<Committed>>,
    /// The line is held at the height of each of these, where it passes nearest to it.
    pub height_pins: Vec<DVec3>,
    /// What is built on it.
    pub style: Option<Arc<LineStyle>>,
}

impl Rail {
    /// Whether it gives the same line as another, through the same platforms. Its groups and its indexes may differ.
    pub(crate) fn has_shape_of(&self, other: &Self) -> bool {
        // Every field is named, so that a new one cannot be forgotten here.
        let Self {
            index: _,
            groups: _,
            name,
            knots,
            closed,
            line,
            settings,
            forced_spans,
            width_curve,
            stops: _,
            stop_gaps,
            // These have their effect through the knots.
            anchors: _,
            committed,
            height_pins,
            style,
        } = self;
        (name, knots, closed, line) == (&other.name, &other.knots, &other.closed, &other.line)
            && (settings, forced_spans, stop_gaps) == (&other.settings, &other.forced_spans, &other.stop_gaps)
            && (width_curve, committed) == (&other.width_curve, &other.committed)
            && (height_pins, style.is_some()) == (&other.height_pins, other.style.is_some())
    }

    /// Returns whether the rail can be used.
    pub(crate) fn repair(&mut self, found: &mut Vec<Diagnostic>) -> bool {
        if let Some(point) = self.knots.iter().position(|knot| !knot.is_usable()) {
            found.push(
                self.bad_curve(&format!("point {point} is not a number, or is too far away. Move it onto the terrain")),
            );
            return false;
        }
        if self.knots.is_empty() && self.stops.is_empty() && self.committed.is_none() {
            found.push(self.bad_curve("its curve has no points. Add two or more, or give it rail_stops"));
            return false;
        }
        let settings = &mut self.settings;
        let mut check = Checker { found, owner: Some((Subject::Rail(self.index), &self.name)) };
        check.setting(BED_WIDTH, &mut settings.bed_width);
        check.setting(INFLUENCE_RADIUS.at_least(settings.bed_width * 0.5), &mut settings.influence_radius);
        check.setting(STRENGTH, &mut settings.strength);
        check.setting(MAX_GRADE, &mut settings.max_grade);
        check.setting(SIDE_SLOPE, &mut settings.side_slope_degrees);
        check.setting(TUNNEL_DEPTH, &mut settings.tunnel_depth);
        check.setting(BRIDGE_HEIGHT, &mut settings.bridge_height);
        check.setting(TUNNEL_WIDTH, &mut settings.tunnel.width);
        check.setting(TUNNEL_HEIGHT, &mut settings.tunnel.height);
        check.setting(MIN_RADIUS, &mut settings.min_radius);
        check.setting(VERTICAL_RADIUS, &mut settings.vertical_radius);
        check.setting(DESIGN_SPEED, &mut settings.design_speed);
        check.setting(MAX_BANK, &mut settings.max_bank_degrees);
        check.setting(CLEARANCE, &mut settings.clearance);
        if let Some((_, spacing)) = &mut self.anchors.beside {
            check.setting(SPACING, spacing);
        }
        self.height_pins.retain(|&pin| {
            if !within_reach(pin) {
                let message = format!(
                    "One of the rail_height_pins of \"{}\" is not a number, or is too far away, so it is ignored. Remove it.",
                    self.name
                );
                found.push(Diagnostic::new(Code::BadSetting, message).about(Subject::Rail(self.index)));
            }
            within_reach(pin)
        });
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
