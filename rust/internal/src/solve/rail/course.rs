//! One line laid out in plan, with the land under it and the stops that it touches. It knows of no other line.

use super::plan::{CORNER, Plan};
use super::route::{Origin, Piece, route};
use crate::geometry::{Area, Segment};
use crate::grid::triangles::height_at;
use crate::grid::{Grid, Lattice};
use crate::model::diagnostic::{Code, Diagnostic, place};
use crate::model::rail::{ForcedSpan, MAX_LENGTH, Rail, RailSettings};
use crate::solve::footprint::{Footprints, Pad};
use glam::{DVec3, Vec3Swizzles};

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
    pub stops: Vec<Stop>,
    /// For each point, the one of those that it is level with.
    pub stop_at: Vec<Option<usize>>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, PartialEq)]
pub struct Stop {
    pub name: String,
    pub height: f32,
}

impl Course {
    /// `members` are one rail, or the stubs of one line. The error says why they make no line.
    pub fn lay(
        members: &[&Rail],
        platforms: &Footprints,
        land: &Grid<f32>,
        lattice: &Lattice,
    ) -> Result<Self, Diagnostic> {
        let rail = members[0];
        let (pieces, closed) = route(members, platforms);
        if pieces.iter().map(Piece::hull_length).sum::<f64>() > MAX_LENGTH {
            return Err(
                rail.bad_curve(&format!("it is longer than {} km. Split it or shorten it", MAX_LENGTH / 1000.0))
            );
        }
        let plan = Plan::sample(&pieces, closed).ok_or_else(|| {
            rail.bad_curve("seen from above, all its points are in one place. Add a point, or move one")
        })?;
        let half_widths = vec![rail.settings.bed_width * 0.5; plan.points.len()];
        let widest = half_widths.iter().copied().fold(0.0, f32::max).into();
        let mut course = Self {
            name: if members.len() > 1 { rail.line.clone() } else { rail.name.clone() },
            settings: rail.settings,
            forced_spans: rail.forced_spans.clone(),
            has_fitted_points: plan.points.iter().any(|point| point.fitted),
            half_widths,
            widest,
            pinned_width: widest + lattice.diagonal(),
            land: land_under(&plan, land, lattice).collect(),
            stops: Vec::new(),
            stop_at: vec![None; plan.points.len()],
            diagnostics: report_reshaping(rail, &pieces, widest).into_iter().collect(),
            plan,
        };
        course.find_stops(platforms, lattice.diagonal());
        Ok(course)
    }

    pub fn lies_on(&self, land: &Grid<f32>, lattice: &Lattice) -> bool {
        land_under(&self.plan, land, lattice).eq(self.land.iter().copied())
    }

    /// Returns the area within which it can meet another line.
    pub fn meeting_area(&self) -> Area {
        self.plan.polyline.area.grow(self.pinned_width + 0.5)
    }

    pub fn max_grade(&self) -> f64 {
        self.settings.max_grade.into()
    }

    pub fn is_fitted(&self, point: usize) -> bool {
        self.plan.points[point].fitted
    }

    pub fn stop_height(&self, point: usize) -> Option<f64> {
        self.stop_at[point].map(|stop| self.stops[stop].height.into())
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
    fn find_stops(&mut self, platforms: &Footprints, margin: f64) {
        let last = self.plan.last();
        let mut beside = self.stop_at.clone();
        for platform in platforms.near(self.meeting_area()) {
            let Some(pad) = platform.pad().filter(|pad| !pad.gives_way) else { continue };
            let touching = self.points_touching(pad, margin);
            if touching.is_empty() {
                continue;
            }
            let stop = self.stops.len();
            self.stops.push(Stop { name: platform.name.clone(), height: pad.height });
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
