//! Reports stations that are probably not where they were meant to be.

use super::network::Given;
use crate::grid::triangles::height_at;
use crate::model::diagnostic::{Code, Diagnostic, Subject, place};
use crate::solve::footprint::Pad;
use crate::solve::memo::Stamp;
use glam::DVec2;
use rustc_hash::FxHashSet;

/// A platform that is further than this many metres from the land on every side is reported.
const DEEP: f32 = 20.0;
/// So is one that is this far from it, if its blend is too narrow for a slope of 45°.
const SHEER: f32 = 8.0;
/// Slope limits give a platform a hill or a hollow of its own, which is only likely to be a mistake beyond this.
const VERY_DEEP: f32 = 50.0;

/// `served` holds the platforms that some line is level with. It is `None` when there are no lines to serve any.
pub fn of_all(given: &Given, served: Option<FxHashSet<Stamp>>) -> Vec<Diagnostic> {
    let committed = given.rails.iter().filter(|rail| rail.committed.is_some());
    let of_committed_lines: FxHashSet<_> = committed.flat_map(|rail| &rail.stops).collect();
    let mut found = Vec::new();
    for platform in given.platforms.all() {
        let Some(pad) = platform.pad() else { continue };
        let mut report = |code: Code, what: String| {
            let message = format!("Station \"{}\" near {} {what}", platform.name, place(pad.position()));
            found.push(Diagnostic::new(code, message).at(pad.position()).about(platform.subject));
        };
        if !pad.gives_way && served.as_ref().is_some_and(|served| !served.contains(&platform.stamp())) {
            let fix = match platform.subject {
                Subject::Station(index) if of_committed_lines.contains(&index) => {
                    "Its line is committed. Release that, or move the stop back."
                }
                _ => "Add it to a rail's stops (rail_stops), move it onto a line, or turn off station_is_stop.",
            };
            report(Code::StopUnserved, format!("is a stop that no line touches. {fix}"));
        }
        if let Some(above) = height_above_all_land(pad, given) {
            let fault = if above > 0.0 { "stands on a pillar" } else { "lies in a pit" };
            let way = if above > 0.0 { "above" } else { "below" };
            let fix = "Move it to the ground, or set station_height_mode to Terrain.";
            report(Code::StationOffGround, format!("{fault}, {:.0} m {way} the land. {fix}", above.abs()));
        }
    }
    found
}

/// Returns the metres that a pad lies above the land at its centre, if it is too far to that side of it all round.
fn height_above_all_land(pad: &Pad, given: &Given) -> Option<f32> {
    let limit = if given.has_slope_limits { VERY_DEEP } else { (pad.blend_distance as f32).clamp(SHEER, DEEP) };
    let above = |at: DVec2| pad.height - height_at(given.land, &given.settings.lattice, at);
    let at_centre = above(pad.centre);
    if at_centre.abs() <= limit {
        return None;
    }
    let area = pad.area(0.0);
    let rim = pad.rim(area.low.distance(area.high).max(1.0) / 8.0, area.grow(1.0));
    rim.into_iter().all(|at| above(at) * at_centre.signum() > limit * 0.5).then_some(at_centre)
}
