//! A mountain or another feature that is laid on the land, and can be moved.

use super::diagnostic::{Checker, Code, Diagnostic};
use super::inputs::{MAX_HEIGHT, MAX_REACH};
use super::rail::Knot;
use crate::grid::Raster;
use crate::setting::Setting;
use glam::{DAffine3, Vec3Swizzles};

/// The most landforms of one terrain, and the most points of a ridge or a valley.
pub const MAX_LANDFORMS: usize = 1000;
pub const MAX_POINTS: usize = 1000;

pub const RADIUS: Setting =
    Setting::new("radius", 200.0, [0.0, 50_000.0]).slider(1.0, 4000.0, 0.1).exponential().unit("m");
pub const HEIGHT: Setting = Setting::new("height", 120.0, [-MAX_HEIGHT, MAX_HEIGHT]).slider(0.0, 1000.0, 0.1).unit("m");
pub const EDGE: Setting = Setting::new("edge_softness", 0.4, [0.01, 1.0]);
pub const ROUGHNESS: Setting = Setting::new("roughness", 1.0, [0.0, 2.0]);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    #[default]
    Mountain,
    Mesa,
    Volcano,
    Crater,
    Image,
    Ridge,
    Valley,
}

/// How a landform meets the land. All but the first stand it at its own height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Blend {
    #[default]
    Add,
    Raise,
    Lower,
    Replace,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Landform {
    /// The caller's number for it, which diagnostics give back.
    pub index: usize,
    pub name: String,
    pub shape: Shape,
    /// The name of the mask that it paints, or nothing.
    pub mask: String,
}

/// All that a landform's ground depends on.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub kind: Kind,
    pub seed: i64,
    pub blend: Blend,
    /// Its own space, as the terrain sees it. That scales the next two.
    pub space: DAffine3,
    /// Metres from its middle, or from its path, to its rim.
    pub radius: f32,
    /// Of a crater or a valley, the depth.
    pub height: f32,
    /// The share of its radius over which it fades into the land.
    pub edge: f32,
    /// Multiplies the fine relief.
    pub roughness: f32,
    pub image: Option<Raster<f32>>,
    /// In the terrain's space.
    pub path: Vec<Knot>,
    pub is_closed: bool,
}

impl Default for Shape {
    fn default() -> Self {
        Self {
            kind: Kind::default(),
            seed: 0,
            blend: Blend::default(),
            space: DAffine3::IDENTITY,
            radius: RADIUS.initial(),
            height: HEIGHT.initial(),
            edge: EDGE.initial(),
            roughness: ROUGHNESS.initial(),
            image: None,
            path: Vec::new(),
            is_closed: false,
        }
    }
}

impl Kind {
    pub fn follows_a_path(self) -> bool {
        matches!(self, Self::Ridge | Self::Valley)
    }
}

impl Shape {
    /// Returns why it cannot be laid, and how to mend that.
    fn fault(&self) -> Option<String> {
        let is_near = |place: &glam::DVec3| place.length() <= MAX_REACH;
        let [across, down] = [self.space.x_axis, self.space.z_axis].map(|axis| axis.xz() * f64::from(self.radius));
        let longest = across.length().max(down.length());
        let on_path = self.path.iter().flat_map(|knot| [&knot.position, &knot.handle_in, &knot.handle_out]);
        let fault = if !self.space.is_finite() || !is_near(&self.space.translation) || !on_path.clone().all(is_near) {
            "it is not at a place near the terrain. Move it back".into()
        } else if across.perp_dot(down).abs() <= longest * 0.01 {
            "it has no size. Give it a radius and a scale above 0, and keep it upright".into()
        } else if longest > f64::from(RADIUS.allowed[1]) || self.scaled_height().abs() > MAX_HEIGHT {
            format!(
                "it is scaled too far. Keep its radius under {} m, and its height under {MAX_HEIGHT} m",
                RADIUS.allowed[1]
            )
        } else if self.kind == Kind::Image && self.image.is_none() {
            "it has no image that can be read. Assign one, or choose another kind".into()
        } else if self.kind.follows_a_path() && self.path.len() < 2 {
            "it has no path. Give it a Path3D with two or more points, as a child or as its path".into()
        } else if self.path.len() > MAX_POINTS {
            format!("its path has {} points. Keep it to {MAX_POINTS}", self.path.len())
        } else {
            return None;
        };
        Some(fault)
    }

    pub fn scaled_height(&self) -> f32 {
        self.height * self.space.y_axis.y as f32
    }
}

impl Landform {
    /// Returns whether it can be used.
    pub(super) fn repair(&mut self, found: &mut Vec<Diagnostic>) -> bool {
        let first_new = found.len();
        let shape = &mut self.shape;
        let mut check = Checker { found, owner: None };
        for (setting, value) in [
            (RADIUS.falling_back_to(0.0), &mut shape.radius),
            (HEIGHT, &mut shape.height),
            (EDGE, &mut shape.edge),
            (ROUGHNESS, &mut shape.roughness),
        ] {
            check.named(format_args!("The {} of the landform \"{}\"", setting.name, self.name), setting, value);
        }
        let fault = shape.fault();
        if let Some(fault) = &fault {
            let message = format!("The landform \"{}\" is left out: {fault}.", self.name);
            found.push(Diagnostic::new(Code::BadLandform, message));
        }
        for diagnostic in &mut found[first_new..] {
            diagnostic.feature = Some(self.index);
            diagnostic.position = Some(shape.space.translation).filter(|place| place.is_finite());
        }
        fault.is_none()
    }
}
