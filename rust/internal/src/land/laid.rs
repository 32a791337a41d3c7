//! A landform made ready to be laid on the ground.
//!
//! Its shape and its relief are worked out in its own plan, so they move and turn with it. Both fade to nothing at its
//! rim, with no slope, so it has no foot to be seen.

use super::chance::{Use, folded};
use super::forms::{self, Form, Forms, MIDDLE, NODES_IN_RADIUS};
use super::relief::Patch;
use super::spine::{self, Spine};
use super::spots::{Row, Spots, row};
use crate::geometry::Area;
use crate::grid::TILE;
use crate::math::{clamp, max, smoothstep};
use crate::model::landform::{Blend, Kind, Shape};
use crate::model::landscape::Landscape;
use crate::simd::vectorized;
use glam::{DMat2, DVec2, Mat2, Vec2, Vec3Swizzles};
use std::sync::Arc;

/// No gully or crag is much more than this share of the radius across.
const COARSEST_SHARE: f32 = 0.17;
/// Where it is raised or lowered into the land, the crease is rounded over this share of its height.
const CREASE: f32 = 0.08;
/// The share of a mesa's height at which its cliffs end.
const MESA_RIM: f32 = 0.96;
/// A volcano's gullies are this share of its radius apart, and their walls have this steepness against the slope's.
const VOLCANO_GULLY_SPACING: f32 = 0.2;
const VOLCANO_GULLY_STRENGTH: f32 = 1.1;
/// They start below this share of its height.
const VOLCANO_GULLY_TOP: f32 = 0.85;

/// Where a landform lies. That is all that the mask which it paints needs.
pub struct Outline {
    pub shape: Shape,
    /// It changes nothing outside this.
    pub area: Area,
    seed: u32,
    /// From the terrain's metres to its own.
    to_plan: Mat2,
    /// Along its own X and Z, in metres.
    radii: Vec2,
    spine: Option<Spine>,
}

pub struct Laid {
    pub outline: Outline,
    form: Option<Arc<Form>>,
}

impl Outline {
    /// The shape has been repaired.
    pub fn new(shape: &Shape) -> Self {
        let middle = shape.space.translation.xz();
        let axes = [shape.space.x_axis, shape.space.z_axis].map(|axis| axis.xz() * f64::from(shape.radius));
        let mut radii = DVec2::from(axes.map(DVec2::length));
        let mut to_plan = DMat2::from_cols(axes[0] / radii.x, axes[1] / radii.y).inverse();
        let disc_reach = (axes[0] * axes[0] + axes[1] * axes[1]).map(f64::sqrt);
        let reach = if shape.kind == Kind::Image { axes[0].abs() + axes[1].abs() } else { disc_reach };
        let mut area = Area { low: middle - reach, high: middle + reach };
        let mut spine = None;
        if shape.kind.follows_a_path() {
            // It is as wide all along its path, however it is stretched.
            radii = DVec2::splat(radii.x.midpoint(radii.y));
            let ahead = axes[0].normalize();
            to_plan = DMat2::from_cols(ahead, ahead.perp()).transpose();
            let course = spine::course(shape, radii.x);
            area = Area::around(course.iter().map(|point| point.xz())).grow(radii.x);
            spine = Some(Spine::new(&course, radii.x as f32, shape.is_closed, |point| {
                (to_plan * (point - middle)).as_vec2()
            }));
        }
        Self {
            shape: shape.clone(),
            area,
            seed: folded(shape.seed),
            to_plan: to_plan.as_mat2(),
            radii: radii.as_vec2(),
            spine,
        }
    }

    #[inline(always)]
    fn in_plan(&self, xs: &Row, zs: &Row) -> [Row; 2] {
        let middle = self.shape.space.translation.as_vec3();
        let Mat2 { x_axis, y_axis } = self.to_plan;
        [
            row!(|i| (xs[i] - middle.x) * x_axis.x + (zs[i] - middle.z) * y_axis.x),
            row!(|i| (xs[i] - middle.x) * x_axis.y + (zs[i] - middle.z) * y_axis.y),
        ]
    }

    #[inline(always)]
    fn on_disc(&self, [xs, zs]: &[Row; 2]) -> [Row; 2] {
        [row!(|i| clamp(xs[i] / self.radii.x, -1.0, 1.0)), row!(|i| clamp(zs[i] / self.radii.y, -1.0, 1.0))]
    }

    #[inline(always)]
    fn faded(&self, outward: f32) -> f32 {
        smoothstep((1.0 - outward) / self.shape.edge)
    }

    /// Returns how much of the land it stands for at places in its plan, when it follows no path.
    #[inline(always)]
    fn weights_on_disc(&self, [us, vs]: &[Row; 2]) -> Row {
        if self.shape.kind == Kind::Image {
            return row!(|i| self.faded(us[i].abs()) * self.faded(vs[i].abs()));
        }
        let outward = forms::outwardness(self.shape.kind, forms::seed_of(&self.shape), [us, vs]);
        row!(|i| self.faded(outward[i]))
    }

    /// Returns how much of the land it stands for at some places, from 0 beyond its rim to 1.
    pub fn weights(&self, xs: &Row, zs: &Row) -> Row {
        let plan = self.in_plan(xs, zs);
        let Some(spine) = &self.spine else { return self.weights_on_disc(&self.on_disc(&plan)) };
        let bearings = spine.bearings(self.seed, [&plan[0], &plan[1]]);
        bearings.map_or([0.0; TILE], |bearings| bearings.outward.map(|outward| self.faded(outward)))
    }
}

impl Laid {
    /// The `forms` have been made for its shape.
    pub fn new(shape: &Shape, forms: &Forms) -> Self {
        Self { outline: Outline::new(shape), form: forms.of(shape) }
    }

    /// Lays it on the heights at some places. Returns its own ground there, and how much of that shows.
    pub fn lay(&self, landscape: &Landscape, [xs, zs]: [&Row; 2], heights: &mut Row) -> Option<(Patch, Row)> {
        let Outline { shape, seed, radii, .. } = &self.outline;
        let scale = landscape.nominal_scale();
        let plan = vectorized!(self.outline.in_plan(xs, zs));
        let mut patch = Patch::at(row!(|i| plan[0][i] * scale), row!(|i| plan[1][i] * scale));
        let mut levels = [shape.space.translation.y as f32; TILE];
        let weights = vectorized!(self.shape_smoothly(&plan, scale, &mut patch, &mut levels));
        if weights.iter().all(|&weight| weight == 0.0) {
            return None;
        }
        let smooth = patch.heights;
        if shape.roughness > 0.0 {
            patch.roughen(&landscape.relief, *seed, radii.min_element() * scale * COARSEST_SHARE);
        }
        let mut shown = [0.0; TILE];
        for i in (0..TILE).filter(|&i| weights[i] > 0.0) {
            let mut relief = (patch.heights[i] - smooth[i]) * shape.roughness * smoothstep(weights[i] * 3.0);
            if shape.kind == Kind::Mesa && smooth[i] > 0.0 {
                // No crag stands above the top of a mesa.
                relief = relief.min(max(shape.scaled_height() * scale * MESA_RIM - smooth[i], 0.0));
            }
            shown[i] = blend(shape, (smooth[i] + relief) / scale, levels[i], weights[i], &mut heights[i]);
        }
        Some((patch, shown))
    }

    /// Gives a patch its shape before any relief, and returns its weights.
    #[inline(always)]
    fn shape_smoothly(&self, plan: &[Row; 2], scale: f32, patch: &mut Patch, levels: &mut Row) -> Row {
        let Outline { shape, seed, radii, spine, .. } = &self.outline;
        let height = shape.scaled_height();
        if let Some(spine) = spine {
            let Some(bearings) = spine.bearings(*seed, [&plan[0], &plan[1]]) else { return [0.0; TILE] };
            spine.shape(patch, &bearings, shape, *seed, scale);
            *levels = bearings.levels;
            return row!(|i| self.outline.faded(bearings.outward[i]));
        }
        let disc = self.outline.on_disc(plan);
        let nodes = match &shape.image {
            Some(image) if self.form.is_none() => (image.grid.size() - 1).as_vec2() * 0.5,
            _ => Vec2::splat(NODES_IN_RADIUS),
        };
        let middle = if self.form.is_some() { Vec2::splat(MIDDLE) } else { nodes };
        let spots = Spots::new(&row!(|i| middle.x + disc[0][i] * nodes.x), &row!(|i| middle.y + disc[1][i] * nodes.y));
        let [heights, across, down] = match (&self.form, &shape.image) {
            (Some(form), _) => form.heights.spline(&spots),
            (None, Some(image)) => spots.spline(&spots.taps_of(&image.grid)),
            (None, None) => [[0.0; TILE]; 3],
        };
        let per_metre = nodes * height / *radii;
        patch.heights = row!(|i| heights[i] * height * scale);
        patch.slopes = [row!(|i| across[i] * per_metre.x), row!(|i| down[i] * per_metre.y)];
        match &self.form {
            Some(form) => {
                patch.cover = form.cover.linear(&spots);
                patch.flow = form.flow.linear(&spots);
            }
            None => patch.cover_by_slope(),
        }
        if shape.kind == Kind::Volcano {
            let flanks: Row = row!(|i| smoothstep(((VOLCANO_GULLY_TOP - heights[i]) * 5.0).min(heights[i] * 30.0)));
            let spacing = radii.min_element() * scale * VOLCANO_GULLY_SPACING;
            patch.cut_gullies(Use::Spurs.of(*seed), spacing, VOLCANO_GULLY_STRENGTH, &flanks);
        }
        self.outline.weights_on_disc(&disc)
    }
}

/// Blends a landform's own height, on which it stands at `level`, into the land's. Returns how much of it shows.
fn blend(shape: &Shape, height: f32, level: f32, weight: f32, land: &mut f32) -> f32 {
    let crease = max(shape.scaled_height().abs() * CREASE, 1e-3);
    // A valley's path is its floor, and a ridge's is its foot.
    let standing = if shape.kind == Kind::Valley { shape.scaled_height() } else { 0.0 };
    let above = level + standing + height - *land;
    let change = match shape.blend {
        // Only an image does not run out to nothing by itself.
        Blend::Add if shape.kind == Kind::Image => height * weight,
        Blend::Add => height,
        Blend::Raise => rounded_excess(above, crease) * weight,
        Blend::Lower => -rounded_excess(-above, crease) * weight,
        Blend::Replace => above * weight,
    };
    *land += change;
    if matches!(shape.blend, Blend::Raise | Blend::Lower) { smoothstep(change.abs() / crease) * weight } else { weight }
}

/// Returns a value where that is well above 0, and 0 where it is well below, with a parabola between.
fn rounded_excess(value: f32, width: f32) -> f32 {
    let within = clamp(value + width, 0.0, 2.0 * width);
    within * within / (4.0 * width) + max(value - width, 0.0)
}
