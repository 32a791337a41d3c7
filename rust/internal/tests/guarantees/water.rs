//! Water, Clearance and Determinism on random land with rivers, lakes, a sea, lines and stations.

use crate::scenes::*;
use crate::water_scenes::*;
use belvedere_internal::glam::{DVec2, DVec3, Vec3Swizzles};
use belvedere_internal::grid::Rect;
use belvedere_internal::model::diagnostic::{Code, Subject};
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::rail::Structure;
use belvedere_internal::monitor::Monitor;
use belvedere_internal::query::Change;
use belvedere_internal::solve::water::{Channel, Current};
use belvedere_internal::terrain::{Map, Terrain};
use belvedere_internal::view::{View, ViewSettings, Viewer, WaterPart};
use proptest::prelude::*;
use proptest::test_runner::TestCaseResult;
use std::collections::BTreeMap;
use std::sync::Arc;

pub fn level(terrain: &Terrain, at: DVec2) -> Option<f32> {
    terrain.water_at(at).map(|[level, _]| level)
}

fn channels(terrain: &Terrain) -> impl Iterator<Item = &Channel> {
    terrain.inputs().waters.rivers.iter().filter_map(|river| terrain.water().rivers.channel_of(river.index))
}

fn has(terrain: &Terrain, code: Code) -> bool {
    message(terrain, code).is_some()
}

/// Whether a diagnostic excuses a place, by being about the bed or the platform that lies on it.
fn is_excused(terrain: &Terrain, at: DVec2, codes: &[Code]) -> bool {
    let near = terrain
        .footprints()
        .all()
        .iter()
        .filter(|footprint| footprint.distance(at) <= 3.0 * terrain.lattice().diagonal());
    near.count() > 0 && codes.iter().any(|&code| has(terrain, code))
}

fn check_shores(terrain: &Terrain) -> TestCaseResult {
    let lattice = terrain.lattice();
    let levels = &terrain.water().levels;
    let is_wet = |sample| levels.get(sample) > terrain.heights().get(sample);
    for wet in lattice.rect().points().filter(|&sample| is_wet(sample)) {
        for dry in Rect::around(wet).intersect(lattice.rect()).points().filter(|&near| !is_wet(near)) {
            let shortfall = levels.get(wet) - terrain.heights().get(dry);
            let is_held = shortfall <= 0.01
                || is_excused(
                    terrain,
                    lattice.position(dry),
                    &[Code::UnderWater, Code::RiverBlocked, Code::ConstraintConflict],
                );
            prop_assert!(is_held, "dry ground at {} is {shortfall} m under the water beside it", lattice.position(dry));
        }
    }
    Ok(())
}

fn check_rivers(terrain: &Terrain) -> TestCaseResult {
    let lattice = terrain.lattice();
    let is_in_culvert = |at: DVec2| {
        let lines = terrain.network().lines.iter().filter(|line| !line.culverts.is_empty());
        lines.into_iter().any(|line| line.distance(at) <= 2.0 * lattice.diagonal())
    };
    for channel in channels(terrain) {
        prop_assert!(channel.sections.is_sorted_by(|a, b| a.level >= b.level));
        let mut lowest = f32::INFINITY;
        for (index, section) in channel.sections.iter().enumerate().filter(|(_, section)| lattice.holds(section.at)) {
            let Some(surface) = level(terrain, section.at) else {
                // Where its current has died away it is part of a lake, whose edge may be filled.
                let is_allowed = section.speed < 0.1
                    || is_in_culvert(section.at)
                    || is_excused(terrain, section.at, &[Code::RiverBlocked]);
                prop_assert!(is_allowed, "the river is dry at {}", section.at);
                continue;
            };
            // Another river's surface may slope across this one where they meet.
            let is_shared = channels(terrain).any(|other| {
                let reach = f64::from(other.widest + section.half_width) + 3.0 * lattice.diagonal();
                !std::ptr::eq(other, channel) && other.plan.nearest(section.at, reach, |_| true).is_some()
            });
            if !is_shared {
                prop_assert!(surface <= lowest + 0.01, "the river rises by {} at {}", surface - lowest, section.at);
                lowest = surface;
                let near = &channel.sections[index.saturating_sub(3)..(index + 4).min(channel.sections.len())];
                let is_its_own = surface <= near[0].level + 0.01 && surface >= near[near.len() - 1].level - 0.01;
                prop_assert!(
                    is_its_own,
                    "the water at {} is at {surface}, and the river at {}",
                    section.at,
                    section.level
                );
            }
        }
        let mouth = channel.sections[channel.sections.len() - 1];
        let mut others = channels(terrain).filter(|&other| !std::ptr::eq(other, channel));
        let level_of = |other: &Channel| {
            let foot = other.plan.nearest(mouth.at, f64::from(other.widest) + 2.0 * lattice.diagonal(), |_| true)?;
            Some((foot.distance < 0.01, foot.interpolate(|point| other.sections[point].level.into())))
        };
        if let Some((_, joined)) = others.find_map(|other| level_of(other).filter(|found| found.0)) {
            let is_met = (f64::from(mouth.level) - joined).abs() <= 0.26 || has(terrain, Code::RiverUphill);
            prop_assert!(
                is_met,
                "a mouth at {} is at {}, and the river that it joins at {joined}",
                mouth.at,
                mouth.level
            );
        }
    }
    Ok(())
}

fn check_lakes(terrain: &Terrain) -> TestCaseResult {
    for lake in &terrain.inputs().waters.lakes {
        let at = lake.shape.space.translation.xz();
        let is_reported = terrain.diagnostics().iter().any(|found| found.feature == Some(lake.index));
        let own_level = terrain.water().level_of_lake(lake.index);
        prop_assert!(is_reported || own_level == Some(lake.shape.level()), "{} is at {own_level:?}", lake.name);
        let sample = terrain.lattice().nearest(at);
        // A higher lake may have drowned it.
        prop_assert!(
            own_level.is_none_or(|own| terrain.water().levels.get(sample) >= own),
            "{} is not filled",
            lake.name
        );
    }
    Ok(())
}

/// Returns the worst place at which a line is too near the water under its middle, and by how much.
fn worst_clearance(terrain: &Terrain, line: usize) -> Option<(f64, DVec3)> {
    let line = &terrain.network().lines[line];
    let shortfall = |point: usize| {
        let position = line.points[point];
        let sample = terrain.lattice().nearest(position.xz());
        let surface = terrain.water().levels.get(sample);
        let bottom = terrain.land_heights().get(sample);
        let is_stream = terrain.water().currents.get(sample).is(Current::STREAM);
        let needed = match line.structure_at(point) {
            _ if surface <= bottom || !terrain.lattice().holds(position.xz()) => return None,
            Structure::Tunnel => return Some((position.y + f64::from(line.tunnel.height - bottom), position)),
            _ if is_stream => 1.0,
            Structure::Bridge => line.settings.clearance,
            Structure::Earthworks => return Some((f64::INFINITY, position)),
        };
        Some((f64::from(surface + needed) - position.y, position))
    };
    (0..line.points.len()).filter_map(shortfall).max_by(|a, b| a.0.total_cmp(&b.0)).filter(|worst| worst.0 > 0.02)
}

fn check_slopes(terrain: &Terrain) -> TestCaseResult {
    let has_faces = terrain.network().lines.iter().any(|line| line.faces().next().is_some());
    let limit = f64::from(terrain.inputs().max_slope_degrees).to_radians().tan();
    for (a, b) in pairs(terrain.heights()).filter(|_| !has_faces && !has(terrain, Code::SlopeLimitUnreachable)) {
        let run = terrain.lattice().position(a).distance(terrain.lattice().position(b));
        prop_assert!(
            f64::from((terrain.heights().get(a) - terrain.heights().get(b)).abs()) <= limit * run + 2e-3,
            "too steep at {a}"
        );
    }
    Ok(())
}

fn edit(inputs: &mut Inputs, (kind, which, amount): (usize, usize, f64)) {
    let waters = &mut inputs.waters;
    let river = waters.rivers.len().checked_sub(1).map(|last| which.min(last));
    let lake = waters.lakes.len().checked_sub(1).map(|last| which.min(last));
    match (kind, river, lake) {
        (0, Some(river), _) => {
            waters.rivers[river].shape.knots.iter_mut().skip(which).take(1).for_each(|knot| knot.position.x += amount)
        }
        (1, Some(river), _) => waters.rivers[river].shape.width += amount.abs() as f32 * 0.3,
        (2, Some(river), _) => drop(waters.rivers.remove(river)),
        (3, Some(_), _) => waters.rivers.rotate_left(1),
        (4, _, Some(lake)) => waters.lakes[lake].shape.space.translation.y += amount * 0.2,
        (5, _, Some(lake)) => waters.lakes[lake].shape.space.translation.x += amount,
        (6, _, Some(lake)) => drop(waters.lakes.remove(lake)),
        (7, ..) => waters.has_sea ^= true,
        (8, ..) => inputs.sea_level += amount as f32 * 0.2,
        (9, ..) => inputs.max_slope_degrees = 40.0 + amount as f32,
        (10, ..) => inputs.rails.iter_mut().take(1).for_each(|rail| rail.knots[1].position.z += amount),
        (11, ..) => inputs.stations.iter_mut().take(1).for_each(|station| station.position.x += amount),
        _ => {
            let mut mound = crate::landforms::landform(crate::landforms::KINDS[0], Default::default());
            mound.shape.space.translation = DVec3::new(amount * 6.0, 0.0, which as f64 * 60.0 - 60.0);
            mound.shape.radius = 30.0;
            mound.shape.height = amount as f32;
            inputs.landforms = vec![mound];
        }
    }
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn water_runs_downhill_lies_level_and_is_held_by_its_shores(inputs in any_watered_scene()) {
        let terrain = build(&inputs);
        check_shores(&terrain)?;
        check_rivers(&terrain)?;
        check_lakes(&terrain)?;
        check_slopes(&terrain)?;
        for (place, line) in terrain.network().lines.iter().enumerate() {
            let Some((shortfall, at)) = worst_clearance(&terrain, place) else { continue };
            let codes = [Code::ConstraintConflict, Code::UnderWater, Code::RiverBlocked];
            let is_about_it = |subject| subject == Some(Subject::Rail(line.members[0])) || matches!(subject, Some(Subject::Station(_)));
            let is_reported = terrain.diagnostics().iter().any(|found| codes.contains(&found.code) && is_about_it(found.subject));
            let is_at_stop = terrain.network().pads().any(|(_, pad)| pad.distance(at.xz()) < 10.0);
            prop_assert!(is_reported || is_at_stop && shortfall.is_infinite(), "{shortfall} m short at {at}");
        }
    }

    #[test]
    fn a_line_that_nothing_holds_always_keeps_out_of_the_water(inputs in any_free_line_over_water()) {
        let terrain = build(&inputs);
        for code in [Code::ConstraintConflict, Code::UnderWater, Code::RiverBlocked] {
            prop_assert_eq!(message(&terrain, code), None);
        }
        prop_assert_eq!(worst_clearance(&terrain, 0), None);
        let line = &terrain.network().lines[0];
        prop_assert!(grades(line).iter().all(|grade| grade.abs() <= f64::from(line.settings.max_grade) + 1e-4));
        for (point, position) in line.points.iter().enumerate().filter(|&(point, _)| line.structure_at(point) == Structure::Earthworks) {
            let off = terrain.height(position.xz()).map_or(0.0, |ground| (f64::from(ground) - position.y).abs());
            prop_assert!(off <= 0.02 || has(&terrain, Code::RadiusUnreachable), "the bed is {off} m off at point {point}");
        }
        check_shores(&terrain)?;
        check_rivers(&terrain)?;
    }
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn edited_water_is_solved_and_drawn_as_fresh_water(
        mut inputs in any_watered_scene(),
        edits in prop::collection::vec((0..14usize, 0..3usize, -20.0..20.0), 4),
    ) {
        let viewers = vec![Viewer { position: DVec2::ZERO, altitude: 300.0 }];
        let settings = ViewSettings { viewers, detail: 1.0, pictures: Vec::new(), occludes: false };
        let draw = |old: Option<&View>, terrain| View::update(old, Arc::new(terrain), &settings, &Monitor::default()).unwrap();
        let read = |terrain: &Terrain, map: &Map| terrain.sampler(map).read(terrain.lattice().rect(), 1);
        let first = draw(None, build(&inputs));
        let mut ground: BTreeMap<_, _> = first.meshes.into_iter().collect();
        let mut water: BTreeMap<WaterPart, _> = first.water.into_iter().collect();
        let mut view = first.view;
        for change in edits {
            edit(&mut inputs, change);
            let old = view.terrain.clone();
            let old_maps = [Map::WaterDepth, Map::WaterDistance].map(|map| read(&old, &map));
            let update = draw(Some(&view), rebuild(&inputs, &old));
            let fresh = draw(None, build(&inputs));
            view = update.view;
            let [terrain, expected] = [&view, &fresh.view].map(|view| &*view.terrain);
            prop_assert!(terrain.heights() == expected.heights(), "the ground differs after {change:?}");
            prop_assert!(terrain.water().levels == expected.water().levels, "the levels differ after {change:?}");
            prop_assert!(terrain.water().currents == expected.water().currents, "the currents differ after {change:?}");
            prop_assert!(terrain.network().lines == expected.network().lines, "the lines differ after {change:?}");
            prop_assert_eq!(terrain.diagnostics(), expected.diagnostics());

            let reported = Change::between(Some(&old), terrain);
            for (name, old_values) in ["water_depth", "water_distance"].into_iter().zip(old_maps) {
                let map = terrain.map_named(name).unwrap();
                let values = read(terrain, &map);
                prop_assert!(values == read(expected, &map), "{name} differs after {change:?}");
                let mut samples = terrain.lattice().rect().points().zip(values.iter().zip(&old_values));
                let missed = samples.find(|&(sample, (new, old))| new != old && !reported.of_map(name).contains(sample));
                prop_assert!(missed.is_none(), "a change of {name} is not reported: {missed:?}");
            }
            ground.extend(update.meshes);
            prop_assert!(fresh.meshes.iter().all(|(part, mesh)| ground.get(part) == Some(mesh)), "a chunk differs after {change:?}");
            water.extend(update.water);
            water.retain(|_, mesh| !mesh.indices.is_empty());
            let expected: BTreeMap<_, _> = fresh.water.into_iter().filter(|(_, mesh)| !mesh.indices.is_empty()).collect();
            prop_assert!(water == expected, "the water's surface differs after {change:?}");
        }
    }

    #[test]
    fn removed_water_leaves_no_trace(inputs in any_watered_scene()) {
        let dry = Inputs { waters: Default::default(), ..inputs.clone() };
        let drained = rebuild(&dry, &build(&inputs));
        let never_wet = build(&dry);
        prop_assert!(drained.heights() == never_wet.heights());
        prop_assert_eq!(drained.diagnostics(), never_wet.diagnostics());
        prop_assert_eq!(drained.water().levels.byte_size(), 0);
    }

    /// A side that no second triangle has is the surface's edge, which may lie only under a bank or on the terrain's edge.
    #[test]
    fn the_surface_is_closed_and_is_where_queries_say(inputs in any_watered_land()) {
        let terrain = build(&inputs);
        let lattice = terrain.lattice();
        let mut open_sides = BTreeMap::new();
        for part in WaterPart::all(&terrain).into_iter().filter(|&part| part != WaterPart::OpenSea) {
            let mesh = part.mesh(&terrain);
            for corners in mesh.indices.as_chunks::<3>().0 {
                let [a, b, c] = corners.map(|corner| mesh.vertices[corner as usize]);
                prop_assert!((b.position - a.position).cross(c.position - a.position).y < 0.0);
                let middle = (a.position.as_dvec3() + b.position.as_dvec3() + c.position.as_dvec3()) / 3.0;
                if let Some(surface) = level(&terrain, middle.xz()) {
                    prop_assert!((f64::from(surface) - middle.y).abs() < 2e-3, "the surface is off at {middle}");
                }
                for [from, to] in [[a, b], [b, c], [c, a]] {
                    let [start, end] = [from, to].map(|vertex| lattice.nearest(vertex.position.xz().as_dvec2()).to_array());
                    if open_sides.remove(&[end, start]).is_none() {
                        open_sides.insert([start, end], from.depth.max(to.depth));
                    }
                }
            }
        }
        for (ends, depth) in open_sides {
            let is_on_edge = ends.iter().all(|&end| !lattice.rect().grow(-1).contains(end.into()));
            prop_assert!(is_on_edge || depth <= 0.0, "the surface ends {depth} m above the ground at {ends:?}");
        }
    }
}
