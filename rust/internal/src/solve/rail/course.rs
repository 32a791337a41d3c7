//! One line laid out in plan, with the land under it and the stops that it touches. It knows of no other line.

use super::banking;
use super::fairing::{self, Shortfall};
use super::fording::Fording;
use super::height_pins;
use super::plan::{CORNER, Plan};
use super::route::{Origin, Piece, Route};
use super::sounding::{self, Sounding};
use crate::geometry::{Area, Segment};
use crate::grid::triangles::height_at;
use crate::grid::{Grid, Lattice};
use crate::model::committed::Committed;
use crate::model::diagnostic::{Code, Diagnostic, place};
use crate::model::rail::{BED_WIDTH, Crossing, ForcedSpan, MAX_LENGTH, Rail, RailSettings, Structure};
use crate::solve::footprint::{Footprint, Footprints, Pad};
use crate::solve::memo::Stamp;
use crate::solve::water::Water;
use glam::{DVec3, Vec3Swizzles};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

#[derive(Debug, PartialEq)]
pub struct Course {
    pub name: String,
    pub settings: RailSettings,
    pub forced_spans: Vec<ForcedSpan>,
    pub plan: Plan,
    pub has_fitted_points: bool,
    /// Metres from the line to the edge of its bed, at each point.
    pub half_widths: Vec<f32>,
    /// The greatest of those.
    pub widest: f64,
    /// How far from the line samples are pinned, at most.
    pub pinned_width: f64,
    /// The height of the land at each point.
    pub land: Vec<f64>,
    /// The water at each point. It is empty if there is none near the line.
    pub soundings: Vec<Sounding>,
    pub fording: Fording,
    /// The cross-slope at each point, if it met no other line.
    pub cross_slopes: Vec<f32>,
    pub committed: Option<Arc<Committed>>,
    /// Whether it uses none of the settings that need it to be solved together with the lines that it meets.
    pub is_plain: bool,
    pub stops: Vec<Stop>,
    /// For each point, the one of those that it is level with.
    pub stop_at: Vec<Option<usize>>,
    /// The height of each point that the designer has pinned.
    pub height_pins: BTreeMap<usize, f64>,
    /// Segments that may be steeper than its limit, since they lie beside a line that is, with the grade allowed.
    pub borrowed_grades: Vec<(Range<usize>, f64)>,
    /// Whether it has a style, so that something stands on its bed.
    pub is_built_on: bool,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, PartialEq)]
pub struct Stop {
    pub name: String,
    pub height: f32,
    pub platform: Stamp,
}

impl Course {
    /// `members` are one rail, or the stubs of one line, and `own_stops` the platforms that it must run through. The error
    /// says why they make no line.
    pub fn lay(
        members: &[&Rail],
        own_stops: &[&Footprint],
        platforms: &Footprints,
        land: &Grid<f32>,
        lattice: &Lattice,
    ) -> Result<Self, Diagnostic> {
        let rail = members[0];
        let settings = rail.settings;
        let pads: Vec<_> = own_stops.iter().filter_map(|stop| Some(&**stop.pad()?)).collect();
        let mut route = Route::new(members, &pads, platforms);
        let plan = match &rail.committed {
            Some(committed) => Plan::of_committed(committed),
            None => plan_of(&mut route, rail, platforms)?,
        };
        let half_widths = half_widths(rail, &plan);
        let widest = half_widths.iter().copied().fold(0.0, f32::max).into();
        let is_banked = settings.uses_tilt || settings.design_speed > 0.0;
        let is_shaped = settings.min_radius > 0.0 || settings.vertical_radius > 0.0 || rail.width_curve.is_some();
        let is_held = !own_stops.is_empty() || !rail.height_pins.is_empty();
        let mut course = Self {
            name: if members.len() > 1 { rail.line.clone() } else { rail.name.clone() },
            settings,
            forced_spans: rail.forced_spans.clone(),
            has_fitted_points: plan.points.iter().any(|point| point.fitted),
            half_widths,
            widest,
            pinned_width: widest + lattice.diagonal(),
            land: land_under(&plan, land, lattice).collect(),
            soundings: Vec::new(),
            fording: Fording::default(),
            cross_slopes: Vec::new(),
            committed: rail.committed.clone(),
            is_plain: !is_banked && !is_shaped && !is_held && settings.crossing == Crossing::Level,
            stops: Vec::new(),
            stop_at: vec![None; plan.points.len()],
            height_pins: BTreeMap::new(),
            borrowed_grades: Vec::new(),
            is_built_on: rail.style.is_some(),
            diagnostics: Vec::new(),
            plan,
        };
        let straights = route.stop_straights.iter().map(|(stop, straight)| (own_stops[*stop], straight));
        course.find_stops(platforms, straights, lattice.diagonal());
        if let Some(committed) = &rail.committed {
            // It still serves the stops that it touches, but they no longer set its height.
            course.stop_at.fill(None);
            course.cross_slopes = committed.points.iter().map(|point| point.cross_slope).collect();
            return Ok(course);
        }
        course.cross_slopes =
            banking::held(&course.plan, &banking::wanted(&course.plan, &settings), &course.level_at_stops());
        course.diagnostics = match settings.min_radius > 0.0 {
            true => course.report_radius(&route),
            false => report_reshaping(rail, &route.pieces, widest).into_iter().collect(),
        };
        for &pin in members.iter().flat_map(|member| &member.height_pins) {
            height_pins::apply(&mut course, pin);
        }
        Ok(course)
    }

    /// Returns a cross-slope of nothing for each point at a stop.
    pub fn level_at_stops(&self) -> Vec<Option<f32>> {
        self.stop_at.iter().map(|stop| stop.map(|_| 0.0)).collect()
    }

    /// Returns the structure that the designer has chosen at about a point.
    pub fn forced_at(&self, point: usize) -> Option<Structure> {
        let distance = self.plan.points[point].distance;
        self.forced_spans.iter().rfind(|span| (span.start..span.end).contains(&distance)).map(|span| span.structure)
    }

    fn report_radius(&self, route: &Route) -> Vec<Diagnostic> {
        let least = self.settings.min_radius;
        let word = |shortfall| {
            let (at, allowed, what) = match shortfall {
                Shortfall::TooTight { at, radius } => {
                    let fix = "Give its stops more room, lengthen any handles there, or lower rail_min_radius.";
                    (at, radius, format!("curves with a radius of {radius:.1} m, limit {least} m. {fix}"))
                }
                Shortfall::LeavesWaypoint { at, miss, radius } => {
                    let fix = "Move them apart, or lower rail_min_radius.";
                    let rounded = (radius * 10.0).floor() / 10.0;
                    let why = format!("its points allow a radius of {rounded:.1} m, limit {least} m");
                    (at, radius, format!("misses a point by {miss:.1} m: {why}. {fix}"))
                }
            };
            let foot = self.plan.polyline.nearest(at.xz(), f64::INFINITY, |_| true);
            let height = foot.filter(|_| self.settings.follows_terrain).map_or(at.y, |foot| self.land[foot.segment]);
            let remedy = (allowed >= 1.0).then(|| ("rail_min_radius", allowed.floor()));
            Diagnostic { remedy, ..self.report(Code::RadiusUnreachable, at.with_y(height), what) }
        };
        fairing::shortfalls(route, &self.plan, least.into(), self.widest.max(1.0)).into_iter().map(word).collect()
    }

    pub fn lies_on(&self, land: &Grid<f32>, lattice: &Lattice) -> bool {
        land_under(&self.plan, land, lattice).eq(self.land.iter().copied())
    }

    /// A rail that does not move the ground takes no notice of water.
    pub fn sound(&self, water: &Water, lattice: &Lattice) -> Vec<Sounding> {
        if self.settings.strength > 0.0 {
            sounding::take(&self.plan, &self.half_widths, water, lattice)
        } else {
            Vec::new()
        }
    }

    /// Returns the area within which it can meet another line.
    pub fn meeting_area(&self) -> Area {
        self.plan.polyline.area.grow(self.pinned_width + 0.5)
    }

    pub fn max_grade(&self) -> f64 {
        self.settings.max_grade.into()
    }

    /// Returns the steepest that a segment may be, unless its own stops need more.
    pub fn grade_allowed(&self, segment: usize) -> f64 {
        let borrowed = self.borrowed_grades.iter().filter(|(segments, _)| segments.contains(&segment));
        borrowed.fold(self.max_grade(), |steepest, &(_, grade)| steepest.max(grade))
    }

    pub fn is_fitted(&self, point: usize) -> bool {
        self.plan.points[point].fitted
    }

    pub fn drawn_points(&self) -> impl Iterator<Item = usize> {
        (0..self.plan.points.len()).filter(|&point| !self.is_fitted(point))
    }

    pub fn is_banked(&self) -> bool {
        self.settings.uses_tilt || self.settings.design_speed > 0.0
    }

    /// Returns the height that a stop or a pin gives a point.
    pub fn held_height(&self, point: usize) -> Option<f64> {
        let at_stop = self.stop_at[point].map(|stop| self.stops[stop].height.into());
        at_stop.or_else(|| self.height_pins.get(&point).copied())
    }

    pub fn position(&self, point: usize, height: f64) -> DVec3 {
        let at = self.plan.points[point].at;
        DVec3::new(at.x, height, at.y)
    }

    /// `what` finishes a sentence that starts with the line's name and the place.
    pub fn report(&self, code: Code, position: DVec3, what: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::new(code, format!("Rail \"{}\" near {} {what}", self.name, place(position))).at(position)
    }

    /// Gives each point the first stop whose platform its part of the bed touches. Both are held `margin` metres
    /// beyond their edges.
    fn find_stops<'a>(
        &mut self,
        platforms: &'a Footprints,
        straights: impl Iterator<Item = (&'a Footprint, &'a Pad)>,
        margin: f64,
    ) {
        let last = self.plan.last();
        let mut beside = self.stop_at.clone();
        let near = platforms.near(self.meeting_area()).filter_map(|platform| Some((platform, &**platform.pad()?)));
        for (platform, pad) in near.filter(|(_, pad)| !pad.gives_way).chain(straights) {
            let touching = self.points_touching(pad, margin);
            if touching.is_empty() {
                continue;
            }
            let stop = self.stops.len();
            self.stops.push(Stop { name: platform.name.clone(), height: pad.height, platform: platform.stamp() });
            for point in touching {
                self.stop_at[point].get_or_insert(stop);
                // The platform's edge falls between two points, so the one beyond is level too.
                beside[point.saturating_sub(1)].get_or_insert(stop);
                beside[(point + 1).min(last)].get_or_insert(stop);
            }
        }
        for (stop, beside) in self.stop_at.iter_mut().zip(beside) {
            *stop = stop.or(beside);
        }
        if self.plan.is_closed() {
            self.stop_at[0] = self.stop_at[0].or(self.stop_at[last]);
            self.stop_at[last] = self.stop_at[0];
        }
    }

    fn points_touching(&self, pad: &Pad, margin: f64) -> Vec<usize> {
        let area = pad.area(margin + self.pinned_width);
        let mut points: Vec<_> =
            self.plan.polyline.segments_near(area).flat_map(|segment| [segment, segment + 1]).collect();
        points.dedup();
        points.retain(|&point| {
            let at = self.plan.points[point].at;
            let [into, out] = self.plan.headings(point);
            let width = f64::from(self.half_widths[point]) + margin;
            let to_edge = out.perp() * width;
            // Past an end or a corner the bed is round.
            let is_round = into.dot(out) < CORNER || self.plan.is_end(point);
            area.contains(at)
                && (pad.touches(at - to_edge, at + to_edge, margin) || is_round && pad.distance(at) <= margin + width)
        });
        points
    }
}

fn plan_of(route: &mut Route, rail: &Rail, platforms: &Footprints) -> Result<Plan, Diagnostic> {
    let radius = f64::from(rail.settings.min_radius);
    if radius == 0.0 {
        route.curve_gaps();
    }
    let too_long = || rail.bad_curve(&format!("it is longer than {} km. Split it or shorten it", MAX_LENGTH / 1000.0));
    if route.hull_length() > MAX_LENGTH {
        return Err(too_long());
    }
    let plan = match radius > 0.0 {
        true => Plan::sample(&fairing::fair(route, radius, platforms), route.closed),
        false => Plan::sample(&route.pieces, route.closed),
    };
    match plan {
        Some(plan) if plan.length() > MAX_LENGTH => Err(too_long()),
        Some(plan) => Ok(plan),
        None => Err(rail.bad_curve("seen from above, all its points are in one place. Add a point, or move one")),
    }
}

fn half_widths(rail: &Rail, plan: &Plan) -> Vec<f32> {
    let width_at = |distance: f64| match &rail.width_curve {
        Some(curve) => {
            (rail.settings.bed_width * curve.at((distance / plan.length()) as f32)).clamp(0.0, BED_WIDTH.allowed[1])
        }
        None => rail.settings.bed_width,
    };
    plan.points.iter().map(|point| width_at(point.distance) * 0.5).collect()
}

fn land_under(plan: &Plan, land: &Grid<f32>, lattice: &Lattice) -> impl Iterator<Item = f64> {
    plan.points.iter().map(move |point| height_at(land, lattice, point.at).into())
}

/// Reports a filled gap that leaves its straight span by more than half the bed.
fn report_reshaping(rail: &Rail, pieces: &[Piece], half_bed: f64) -> Option<Diagnostic> {
    let bulges = pieces.iter().filter(|piece| piece.origin == Origin::Gap).flat_map(|piece| {
        let chord = Segment::new(piece.points[0].xz(), piece.points[3].xz());
        [0.25, 0.5, 0.75].map(|t| (chord.offset(piece.at(t).xz()).length(), piece.at(t)))
    });
    let (bulge, position) = bulges.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(bulge, _)| bulge > half_bed)?;
    let message = format!(
        "Rail \"{}\" curves up to {bulge:.0} m from its straight span near {}, to fill the gap between two stations. \
         To keep it as drawn, give the span handles or turn off rail_fill_gaps.",
        rail.name,
        place(position)
    );
    Some(Diagnostic::new(Code::RailReshaped, message).at(position))
}
