//! Fit, measured on the triangles that are drawn, from the cab and from afar.

use crate::drawn::Drawn;
use crate::scenes::*;
use crate::styles::any_railway;
use belvedere_internal::glam::{DVec2, DVec3, Vec3Swizzles, dvec3};
use belvedere_internal::model::diagnostic::Code;
use belvedere_internal::model::rail::Structure;
use belvedere_internal::monitor::Monitor;
use belvedere_internal::query::Change;
use belvedere_internal::solve::rail::Line;
use belvedere_internal::structures::{Structures, WorkKind};
use belvedere_internal::terrain::Terrain;
use belvedere_internal::view::Viewer;
use proptest::prelude::*;
use std::sync::Arc;

/// A fault counts if it covers a pixel, which is this share of its distance, or else if it is this many metres.
const PIXEL: f64 = 0.001;
const LEAST_SEEN: f64 = 0.03;

/// One viewer's picture of a terrain, and what is wrong with it.
struct Survey<'a> {
    terrain: &'a Terrain,
    drawn: Drawn,
    eye: DVec3,
    faults: Vec<String>,
}

/// Returns the place on a line's bed that is some metres to the right, part of the way along a segment.
fn on_bed(line: &Line, segment: usize, aside: f64) -> DVec3 {
    let right = line.plan.segments[segment].along.normalize().perp();
    line.points[segment].lerp(line.points[segment + 1], 0.377)
        + dvec3(right.x, line.cross_slopes[segment].into(), right.y) * aside
}

impl Survey<'_> {
    fn visible_at(&self, place: DVec3) -> f64 {
        (place.distance(self.eye) * PIXEL).max(LEAST_SEEN)
    }

    fn is_hidden(&self, line: &Line, segment: usize) -> bool {
        line.structures[segment] == Structure::Tunnel && line.points[segment].distance(self.eye) > 200.0
    }

    fn meets_another(&self, line: &Line, place: DVec3, reach: f64) -> bool {
        let mut others = self.terrain.network().lines.iter().filter(|other| other.members != line.members);
        others.any(|other| other.distance(place.xz()) < reach)
    }

    fn has_twin_surfaces(&self, bed: DVec3) -> bool {
        let hits = self.drawn.hits(bed + DVec3::Y * 2.0, bed - DVec3::Y);
        hits.get(1).is_some_and(|second| second.is_front && second.distance - hits[0].distance < 0.001)
    }

    /// The running surface is whole, is on top, has no twin to flicker with, and has no step.
    fn surfaces(&mut self, line: &Line) {
        for aside in [-1.73, -0.31, 1.19] {
            let mut last: Option<f64> = None;
            for segment in 0..line.structures.len() {
                let bed = on_bed(line, segment, aside);
                if self.is_hidden(line, segment) {
                    last = None;
                    continue;
                }
                let hits = self.drawn.hits(bed + DVec3::Y * 2.0, bed - DVec3::Y);
                let Some(top) = hits.first().filter(|top| top.is_structure && top.is_front) else {
                    self.faults.push(format!("{} has a gap or is buried at {bed:.1}: {:?}", line.name, hits.first()));
                    continue;
                };
                let beside = on_bed(line, segment, aside + self.visible_at(bed));
                if self.has_twin_surfaces(bed) && self.has_twin_surfaces(beside) {
                    self.faults.push(format!("{} flickers at {bed:.1}", line.name));
                }
                // A track meets another's rails, and a road's surface, as it should.
                let rise = top.position.y - bed.y;
                let is_crossed = line.half_bed() < 4.0 && self.meets_another(line, bed, 12.0);
                if last.is_some_and(|last| (rise - last).abs() > 0.025 + self.visible_at(bed)) && !is_crossed {
                    self.faults.push(format!("{} steps from {last:.2?} to {rise:.2} m at {bed:.1}", line.name));
                }
                last = Some(rise);
            }
        }
    }

    /// No light gets under the edge of what lies on earthworks.
    fn edges(&mut self, line: &Line) {
        for segment in (0..line.structures.len()).step_by(3).filter(|&segment| line.is_on_ground(segment)) {
            for side in [-1.0, 1.0] {
                let [outside, inside] = [1.3, 0.6].map(|share| on_bed(line, segment, side * share * line.half_bed()));
                let Some(ground) = self.drawn.ground_under(outside + DVec3::Y) else { continue };
                let height = ground.y + self.visible_at(ground);
                let is_low = height < outside.y.min(inside.y)
                    && !self.drawn.hits(inside.with_y(height), inside + DVec3::Y).is_empty();
                let is_in_the_open = self.drawn.hits(outside + DVec3::Y, outside.with_y(height)).is_empty();
                if is_low && is_in_the_open && self.drawn.hits(outside.with_y(height), inside.with_y(height)).is_empty()
                {
                    self.faults.push(format!("{} floats {:.2} m at {outside:.1}", line.name, outside.y - ground.y));
                }
            }
        }
    }

    /// No pier, wall, portal or parapet stands in a vehicle's way.
    fn gauge(&mut self, line: &Line) {
        let half = line.half_bed() * 0.55;
        for segment in 1..line.structures.len() {
            for (aside, up) in [(-half, 0.8), (0.0, 0.8), (half, 0.8), (-half, 3.8), (0.0, 4.6), (half, 3.8)] {
                let [from, to] = [segment - 1, segment].map(|segment| on_bed(line, segment, aside) + DVec3::Y * up);
                if let Some(hit) = self.drawn.hits(from, to).iter().find(|hit| hit.is_structure) {
                    self.faults.push(format!("{} is blocked {up} m up by {:.1?}", line.name, hit.corners));
                }
            }
        }
    }

    /// Each pier comes down to the ground that is drawn.
    fn piers(&mut self, line: &Line, structures: &Structures) {
        let pieces = structures.blocks().flat_map(|block| &block.pieces);
        let is_own = |centre: DVec3| line.points.iter().any(|point| point.distance(centre) < 0.001);
        for work in pieces.filter(|piece| is_own(piece.centre.as_dvec3())).flat_map(|piece| &piece.works) {
            let WorkKind::Pier(pier) = &work.kind else { continue };
            let middle =
                line.offsets.partition_point(|&offset| offset < pier.offsets[0].midpoint(pier.offsets[1]) - 0.9);
            for side in [-1.0, 1.0] {
                let [outside, inside] = [line.half_bed() + 2.0, 0.0]
                    .map(|aside| on_bed(line, middle.min(line.structures.len() - 1), side * aside));
                let Some(ground) = self.drawn.ground_under(outside) else { continue };
                let height = ground.y + 0.05;
                let hits = self.drawn.hits(outside.with_y(height), inside.with_y(height));
                if height < inside.y - 2.0 && hits.is_empty() && !self.meets_another(line, outside, 4.0) {
                    self.faults.push(format!("a pier of {} floats at {ground:.1}", line.name));
                }
            }
        }
    }

    /// A gap anywhere shows the back of a triangle. So from a cab, nothing may be seen from behind.
    fn outlook(&mut self, line: &Line) {
        for segment in (3..line.structures.len() - 3).step_by(2) {
            let from = on_bed(line, segment, 0.1) + DVec3::Y * 2.5;
            if from.distance(self.eye) > 60.0 {
                continue;
            }
            for ray in 0..40 {
                let turn = DVec2::from_angle((segment * 40 + ray) as f64 * 2.399963);
                let rise = ray as f64 / 24.0 - 0.75;
                let to = from + dvec3(turn.x, rise, turn.y).normalize() * 16.0;
                // A crack that is too fine to see lets only one of these through.
                let is_seen_from_behind = |shift: DVec3| self.drawn.shows_a_back(from + shift, to + shift);
                if [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z]
                    .into_iter()
                    .all(|way| is_seen_from_behind(way * LEAST_SEEN))
                {
                    let hit = self.drawn.hits(from, to)[0];
                    self.faults.push(format!("from {} at {from:.1}, a gap shows {:.1?}", line.name, hit.corners));
                }
            }
        }
    }
}

fn faults(terrain: &Arc<Terrain>, eye: DVec3) -> Vec<String> {
    let altitude = (eye.y - terrain.height(eye.xz()).map_or(60.0, f64::from)).max(0.0);
    let drawn = Drawn::new(terrain, Viewer { position: eye.xz(), altitude });
    let structures = drawn.view.structures().clone();
    let mut survey = Survey { terrain, drawn, eye, faults: Vec::new() };
    for line in &terrain.network().lines {
        survey.surfaces(line);
        survey.edges(line);
        survey.gauge(line);
        survey.piers(line, &structures);
        survey.outlook(line);
    }
    survey.faults
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..cases(10) })]

    #[test]
    fn structures_fit_the_ground_and_each_other_at_every_level_of_detail(inputs in any_railway().no_shrink(), along in 0.0..1.0) {
        let terrain = Arc::new(build(&inputs));
        let is_unsolved = |code| [Code::ConstraintConflict, Code::GradeUnreachable].contains(&code);
        prop_assume!(!terrain.diagnostics().iter().any(|found| is_unsolved(found.code)));
        let main = &terrain.network().lines[0];
        let cab = main.points[(along * main.structures.len() as f64) as usize] + DVec3::Y * 3.0;
        let junctions = terrain.network().junctions().into_iter().map(|junction| junction.position + DVec3::Y * 3.0);
        for eye in junctions.chain([cab, cab + dvec3(0.0, 150.0, 330.0), dvec3(600.0, 400.0, 900.0)]) {
            let faults = faults(&terrain, eye);
            prop_assert!(faults.is_empty(), "from {eye:.0}, {} faults: {:#?}", faults.len(), &faults[..faults.len().min(8)]);
        }
    }

    #[test]
    fn edited_structures_are_the_same_as_fresh_ones(
        mut inputs in any_railway().no_shrink(),
        edits in prop::collection::vec((0..5, 0..4usize, -25.0..25.0), 3),
    ) {
        let mut terrain = build(&inputs);
        let mut structures = Structures::of(&terrain, None);
        for (kind, place, amount) in edits {
            let place = place % inputs.rails.len();
            match kind {
                0 | 1 => inputs.rails[place].knots[1].position.z += amount,
                2 => inputs.rails[place].style = inputs.rails[(place + 1) % inputs.rails.len()].style.clone(),
                3 => inputs.stations.push(station(inputs.stations.len(), [amount * 6.0, 60.0, 30.0])),
                _ if inputs.rails.len() > 1 => drop(inputs.rails.remove(place)),
                _ => {}
            }
            let edited = Terrain::build(inputs.clone(), Some(&terrain), &Monitor::default()).unwrap();
            structures = Structures::of(&edited, Some((&structures, &terrain, &Change::between(Some(&terrain), &edited))));
            let fresh = Structures::of(&build(&inputs), None);
            prop_assert!(structures.blocks().eq(fresh.blocks()));
            prop_assert_eq!(structures.diagnostics(), fresh.diagnostics());
            terrain = edited;
        }
    }
}
