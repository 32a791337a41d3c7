//! Rivers, lakes and the sea, as people place them.

use super::diagnostic::{Checker, Code, Diagnostic};
use super::profile::Profile;
use super::rail::{Knot, MAX_LENGTH};
use super::station::{tidy_outline, within_reach};
use crate::setting::Setting;
use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

/// The most rivers of one terrain, and the most lakes.
pub const MAX_BODIES: usize = 1000;
/// The most points of one river's curve.
pub const MAX_POINTS: usize = 10_000;

pub const WIDTH: Setting = Setting::new("width", 10.0, [0.1, 500.0]).slider(0.5, 100.0, 0.1).exponential().unit("m");
pub const RIVER_DEPTH: Setting = Setting::new("depth", 1.5, [0.05, 100.0]).slider(0.1, 10.0, 0.05).unit("m");
pub const VARIATION: Setting = Setting::new("width_variation", 0.45, [0.0, 1.0]);
pub const SPEED: Setting = Setting::new("flow_speed", 1.0, [0.0, 20.0]).slider(0.0, 5.0, 0.05).unit("m/s");
pub const FALLS: Setting = Setting::new("falls", 0.8, [0.0, 1.0]);
pub const CULVERT_WIDTH: Setting = Setting::new("culvert_width", 4.0, [0.0, 500.0]).slider(0.0, 20.0, 0.1).unit("m");
pub const LAKE_DEPTH: Setting = Setting::new("depth", 5.0, [0.05, 1000.0]).slider(0.1, 50.0, 0.1).unit("m");
pub const SMOOTHING: Setting = Setting::new("outline_smoothing", 0.0, [0.0, 1.0]);
pub const BANK_SLOPE: Setting = Setting::new("bank_slope_degrees", 24.0, [2.0, 80.0]).slider(2.0, 80.0, 0.1).unit("°");
pub const BANK_WIDTH: Setting = Setting::new("bank_width", 16.0, [0.0, 200.0]).slider(0.0, 100.0, 0.1).unit("m");

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Waters {
    /// Whether there is water at the sea's level, wherever the edge can reach.
    pub has_sea: bool,
    pub rivers: Vec<Body<RiverShape>>,
    pub lakes: Vec<Body<LakeShape>>,
}

/// A river or a lake.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body<Shape> {
    /// The caller's number for it, which diagnostics give back.
    pub index: usize,
    pub name: String,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Banks {
    pub slope_degrees: f32,
    /// The least metres from the water to untouched land. A high bank takes more.
    pub width: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RiverShape {
    /// From the source to the mouth. Their heights are not used.
    pub knots: Vec<Knot>,
    pub is_closed: bool,
    pub width: f32,
    pub depth: f32,
    /// These multiply the width and the depth, from the source to the mouth.
    pub width_curve: Option<Profile>,
    pub depth_curve: Option<Profile>,
    /// How much it widens and narrows by itself.
    pub variation: f32,
    pub seed: i64,
    /// In metres a second, where it is level.
    pub speed: f32,
    /// How far steep reaches are broken into pools and drops.
    pub falls: f32,
    /// Where it is no wider than this, lines cross it over a culvert.
    pub culvert_width: f32,
    pub banks: Banks,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LakeShape {
    /// Its own space, as the terrain sees it. The height of the origin is the lake's level.
    pub space: DAffine3,
    /// Corners along its own X and Z. With none it floods the land as it is, and the rest is not used.
    pub outline: Vec<DVec2>,
    pub smoothing: f32,
    pub depth: f32,
    pub banks: Banks,
}

impl Default for Banks {
    fn default() -> Self {
        Self { slope_degrees: BANK_SLOPE.initial(), width: BANK_WIDTH.initial() }
    }
}

impl Default for RiverShape {
    fn default() -> Self {
        Self {
            knots: Vec::new(),
            is_closed: false,
            width: WIDTH.initial(),
            depth: RIVER_DEPTH.initial(),
            width_curve: None,
            depth_curve: None,
            variation: VARIATION.initial(),
            seed: 0,
            speed: SPEED.initial(),
            falls: FALLS.initial(),
            culvert_width: CULVERT_WIDTH.initial(),
            banks: Banks::default(),
        }
    }
}

impl Default for LakeShape {
    fn default() -> Self {
        Self {
            space: DAffine3::IDENTITY,
            outline: Vec::new(),
            smoothing: SMOOTHING.initial(),
            depth: LAKE_DEPTH.initial(),
            banks: Banks::default(),
        }
    }
}

impl Waters {
    pub fn is_empty(&self) -> bool {
        !self.has_sea && self.rivers.is_empty() && self.lakes.is_empty()
    }

    pub(super) fn repair(&mut self, found: &mut Vec<Diagnostic>) {
        repair_all(&mut self.rivers, "river", RiverShape::repair, found);
        repair_all(&mut self.lakes, "lake", LakeShape::repair, found);
    }
}

/// Why a body is left out and how to mend that, with its place if it has one.
type Fault = (String, Option<DVec3>);
/// Brings a setting into its range, and reports it if it was not.
type Check<'a> = &'a mut dyn FnMut(Setting, &mut f32);

fn repair_all<Shape>(
    bodies: &mut Vec<Body<Shape>>,
    kind: &str,
    repair: fn(&mut Shape, Check) -> Result<(), Fault>,
    found: &mut Vec<Diagnostic>,
) {
    if bodies.len() > MAX_BODIES {
        let count = bodies.len();
        let message = format!("There are {count} {kind}s, and only the first {MAX_BODIES} are used. Remove the rest.");
        found.push(Diagnostic::new(Code::BadWater, message));
        bodies.truncate(MAX_BODIES);
    }
    bodies.retain_mut(|Body { index, name, shape }| {
        let first_new = found.len();
        let mut checker = Checker { found, owner: None };
        let outcome = repair(shape, &mut |setting, value| {
            checker.named(format_args!("The {} of the {kind} \"{name}\"", setting.name), setting, value);
        });
        if let Err((fault, position)) = &outcome {
            let message = format!("The {kind} \"{name}\" is left out: {fault}.");
            found.push(Diagnostic { position: *position, ..Diagnostic::new(Code::BadWater, message) });
        }
        for diagnostic in &mut found[first_new..] {
            diagnostic.feature = Some(*index);
        }
        outcome.is_ok()
    });
}

impl Banks {
    fn repair(&mut self, check: Check) {
        check(BANK_SLOPE, &mut self.slope_degrees);
        check(BANK_WIDTH, &mut self.width);
    }
}

impl RiverShape {
    fn repair(&mut self, check: Check) -> Result<(), Fault> {
        check(WIDTH, &mut self.width);
        check(RIVER_DEPTH, &mut self.depth);
        check(VARIATION, &mut self.variation);
        check(SPEED, &mut self.speed);
        check(FALLS, &mut self.falls);
        check(CULVERT_WIDTH, &mut self.culvert_width);
        self.banks.repair(check);

        if let Some(point) = self.knots.iter().position(|knot| !knot.is_usable()) {
            return Err((format!("point {point} is not a number, or is too far away. Move it onto the terrain"), None));
        }
        self.knots.dedup_by(|next, last| next.position.xz().distance(last.position.xz()) < 1e-3);
        let source = self.knots.first().map(|knot| knot.position);
        let span_length = |[from, to]: &[Knot; 2]| {
            from.position.xz().distance(to.position.xz()) + from.handle_out.xz().length() + to.handle_in.xz().length()
        };
        let fault = if self.knots.len() < 2 {
            "seen from above, its curve has fewer than two points. Add points, from the source to the mouth".into()
        } else if self.knots.len() > MAX_POINTS {
            format!("its curve has {} points. Keep it to {MAX_POINTS}", self.knots.len())
        } else if self.knots.array_windows().map(span_length).sum::<f64>() > MAX_LENGTH {
            format!("it is longer than {} km. Split it or shorten it", MAX_LENGTH / 1000.0)
        } else {
            return Ok(());
        };
        Err((fault, source))
    }
}

impl LakeShape {
    pub fn level(&self) -> f32 {
        self.space.translation.y as f32
    }

    /// Returns the outline's corners in the terrain's plan.
    pub fn corners(&self) -> impl Iterator<Item = DVec2> {
        self.outline.iter().map(|corner| self.space.transform_point3(DVec3::new(corner.x, 0.0, corner.y)).xz())
    }

    fn repair(&mut self, check: Check) -> Result<(), Fault> {
        check(SMOOTHING, &mut self.smoothing);
        check(LAKE_DEPTH, &mut self.depth);
        self.banks.repair(check);

        let place = self.space.translation;
        if !self.space.is_finite() || !within_reach(place) {
            return Err(("it is not at a place near the terrain. Move it back".into(), None));
        }
        tidy_outline(&mut self.outline)
            .map_err(|problem| (format!("its outline is no use, since {problem}"), Some(place)))?;
        let is_flattened = self.space.x_axis.xz().perp_dot(self.space.z_axis.xz()).abs() < 1e-6;
        let is_near = self.corners().all(|corner| within_reach(DVec3::new(corner.x, 0.0, corner.y)));
        if !self.outline.is_empty() && (is_flattened || !is_near) {
            return Err((
                "it is scaled to nothing, or too far. Reset its scale, and keep it upright".into(),
                Some(place),
            ));
        }
        Ok(())
    }
}
