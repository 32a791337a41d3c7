//! Platform, Bed, Grade, Slope and Continuity, each waived only where a diagnostic says so.

use crate::scenes::*;
use crate::waivers::{is_contested, naming, neighbours, station_name, unreachable_segments};
use belvedere_internal::glam::{Vec3Swizzles, dvec2};
use belvedere_internal::model::diagnostic::Code;
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::terrain::Map;
use proptest::prelude::*;

/// A change of grade larger than this is a kink, which a cell cannot hold and the Bed guarantee does not cover.
const KINK: f64 = 0.025;
/// A kink disturbs the bed for this many segments each way.
const KINK_SEGMENTS: usize = 4;

/// Checks either the segments within a cell diagonal of an open line's ends, or all the others.
fn check_beds(inputs: &Inputs, at_ends: bool) -> Result<(), TestCaseError> {
    let terrain = build(inputs);
    let diagonal = terrain.lattice().spacing.length();
    for line in &terrain.network().lines {
        let grades = grades(line);
        let waived = unreachable_segments(&terrain, line);
        let length = line.offsets[grades.len()];
        for (segment, ends) in line.points.windows(2).enumerate() {
            let is_at_end = line.offsets[segment] < diagonal || line.offsets[segment + 1] > length - diagonal;
            let around = segment.saturating_sub(KINK_SEGMENTS)..(segment + KINK_SEGMENTS + 1).min(grades.len());
            let is_at_kink = grades[around].iter().any(|grade| (grade - grades[segment]).abs() > KINK);
            if is_at_end != at_ends || waived[segment] || is_at_kink {
                continue;
            }
            let across = (ends[1] - ends[0]).xz().normalize().perp() * line.half_bed();
            for (end, side) in ends.iter().flat_map(|end| [-1.0, -0.4, 0.0, 0.7, 1.0].map(|side| (end, side))) {
                let position = end.xz() + across * side;
                let Some(height) = terrain.height(position) else { continue };
                let gap = (f64::from(height) - nearest(line, position).1).abs();
                let is_kept = gap <= 0.02 || is_contested(&terrain, &line.name, position);
                prop_assert!(is_kept, "{} is {gap} m off at segment {segment} of {}", line.name, grades.len());
            }
        }
    }
    Ok(())
}

fn check_slopes(inputs: &Inputs) -> Result<(), TestCaseError> {
    let terrain = build(inputs);
    let lattice = terrain.lattice();
    let limits = terrain.sampler(&Map::SlopeLimit).read(lattice.rect(), 1);
    let limit_at = |sample| f64::from(limits[lattice.rect().index(sample)]);
    for (first, second) in pairs(terrain.heights()) {
        let run = lattice.position(first).distance(lattice.position(second));
        let allowed = limit_at(first).max(limit_at(second)).to_radians().tan() * run;
        let rounding = 1e-4 + f64::from(inputs.max_height.abs()) * 3e-7 + allowed * 1e-5;
        let rise = f64::from((terrain.heights().get(first) - terrain.heights().get(second)).abs());
        if rise > allowed + rounding {
            let cause = &neighbours(&terrain, lattice.position(first))[0].name;
            let is_diagnosed = naming(&terrain, Code::SlopeLimitUnreachable, cause).next().is_some();
            prop_assert!(is_diagnosed, "{} m too high at {}, beside {cause}", rise - allowed, lattice.position(first));
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn a_platform_is_level_wherever_no_diagnosed_rival_takes_its_ground(inputs in any_limited_scene()) {
        let terrain = build(&inputs);
        for station in &inputs.stations {
            let settings = station.settings;
            for step in 0..13 * 13 {
                let share = dvec2(f64::from(step % 13 - 6), f64::from(step / 13 - 6)) / 6.0;
                let offset = match settings.size.x > 0.0 {
                    true => station.axis.rotate(share * settings.size.as_dvec2() * 0.5),
                    false => share.clamp_length_max(1.0) * f64::from(settings.radius),
                };
                let position = station.position.xz() + offset;
                let Some(height) = terrain.height(position) else { continue };
                let is_level = (f64::from(height) - station.position.y).abs() <= 0.001;
                prop_assert!(is_level || is_contested(&terrain, &station.name, position), "{} at {position}", station.name);
            }
        }
    }

    #[test]
    fn a_bed_is_at_its_line_between_its_ends(inputs in any_limited_scene()) {
        check_beds(&inputs, false)?;
    }

    #[test]
    fn a_bed_is_at_its_line_at_its_ends(inputs in any_limited_scene()) {
        check_beds(&inputs, true)?;
    }

    #[test]
    fn a_line_keeps_its_grade_except_between_two_stops_that_are_diagnosed(
        mut inputs in any_scene(),
        closed in prop::bool::weighted(0.3),
    ) {
        for rail in &mut inputs.rails {
            rail.closed = closed;
        }
        let terrain = build(&inputs);
        for line in &terrain.network().lines {
            let waived = unreachable_segments(&terrain, line);
            let limit = f64::from(line.settings.max_grade) + 1e-6;
            for (segment, grade) in grades(line).into_iter().enumerate() {
                prop_assert!(grade.abs() <= limit || waived[segment], "{} has {grade} at segment {segment}", line.name);
            }
            for (station, stop) in terrain.network().pads().filter(|(_, pad)| !pad.gives_way) {
                let name = station_name(&terrain, station);
                for point in line.points.iter().filter(|point| stop.distance(point.xz()) <= 0.0) {
                    let is_level = (point.y - f64::from(stop.height)).abs() <= 0.001;
                    prop_assert!(is_level || is_contested(&terrain, &name, point.xz()), "{} at {name}", line.name);
                }
            }
        }
    }

    #[test]
    fn a_pair_is_too_steep_only_beside_a_node_that_is_diagnosed(inputs in any_limited_scene()) {
        check_slopes(&inputs)?;
    }
}

proptest! {
    #![proptest_config(cases(8))]

    /// A scene with a conflict is replaced by another, so that every case counted has been checked.
    #[test]
    fn halving_the_cell_about_halves_the_largest_step(
        rail in any_rail(),
        stations in prop::collection::vec(any_station(), 0..3),
    ) {
        let build_at = |side, cell| build(&with_features(flat(side, cell), vec![rail.clone()], stations.clone()));
        let terrains = [build_at(401, 0.5), build_at(801, 0.25)];
        for code in [Code::ConstraintConflict, Code::GradeUnreachable] {
            prop_assume!(terrains.iter().all(|terrain| message(terrain, code).is_none()));
        }
        let [coarse, fine] = terrains.map(|terrain| largest_step(terrain.heights()));
        prop_assert!(fine <= coarse * 0.62, "{coarse} became {fine}");
    }
}
