//! Rivers and lakes for tests, and random scenes with them.

use crate::scenes::*;
use belvedere_internal::glam::{DAffine3, DVec2, DVec3, IVec2, dvec2};
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::rail::{Crossing, Knot, Rail};
use belvedere_internal::model::water::{Body, LakeShape, RiverShape};
use belvedere_internal::noise::Noise;
use proptest::prelude::*;

pub fn add_river<'a>(inputs: &'a mut Inputs, points: &[[f64; 2]]) -> &'a mut RiverShape {
    let knots = points.iter().map(|&[x, z]| Knot::from(DVec3::new(x, 0.0, z))).collect();
    let index = inputs.waters.rivers.len() + inputs.waters.lakes.len();
    let shape = RiverShape { knots, ..RiverShape::default() };
    &mut inputs.waters.rivers.push_mut(Body { index, name: format!("River{index}"), shape }).shape
}

pub fn add_lake(inputs: &mut Inputs, place: [f64; 3]) -> &mut LakeShape {
    let index = inputs.waters.rivers.len() + inputs.waters.lakes.len();
    let shape = LakeShape { space: DAffine3::from_translation(place.into()), ..LakeShape::default() };
    &mut inputs.waters.lakes.push_mut(Body { index, name: format!("Lake{index}"), shape }).shape
}

pub fn square(half: f64) -> Vec<DVec2> {
    [[-half, -half], [half, -half], [half, half], [-half, half]].map(DVec2::from).into()
}

/// How a river is placed: where it starts, which way it goes, and how its course bends.
#[derive(Clone, Debug)]
enum Plan {
    /// It is traced, and the hollows on its way get lakes.
    Traced(DVec2),
    Drawn(DVec2, f64, Vec<f64>),
    /// It ends this share of the way along the first river.
    Joining(DVec2, f64),
}

fn any_place() -> impl Strategy<Value = DVec2> + Clone {
    [-150.0..150.0, -150.0..150.0].prop_map(DVec2::from)
}

fn any_river() -> impl Strategy<Value = (Plan, [f32; 3])> {
    let bends = prop::collection::vec(-0.7..0.7, 2..6);
    let plan = prop_oneof![
        any_place().prop_map(Plan::Traced),
        (any_place(), 0.0..6.3, bends).prop_map(|(start, heading, bends)| Plan::Drawn(start, heading, bends)),
        (any_place(), 0.2..0.9).prop_map(|(start, share)| Plan::Joining(start, share)),
    ];
    (plan, [1.0f32..22.0, 0.3..2.5, 0.0..1.0])
}

/// Hills, 400 m across, with water of every kind. Some of it is drawn uphill, overlaps or spills.
pub fn any_watered_land() -> impl Strategy<Value = Inputs> {
    let land = (
        any::<i64>(),
        10.0f32..110.0,
        prop::sample::select(vec![1.0f32, 2.0, 2.0]),
        prop::sample::select(vec![0.0f32, -40.0, 2500.0]),
    );
    let lakes = prop::collection::vec((any_place(), -2.0..8.0, prop::option::of((12.0..45.0, 0.0f32..1.0))), 0..3);
    let limit = prop::sample::select(vec![90.0, 90.0, 45.0, 32.0]);
    (land, prop::collection::vec(any_river(), 1..4), lakes, prop::option::weighted(0.3, 0.25f32..0.45), limit).prop_map(
        |((seed, relief, cell_size, min_height), rivers, lakes, sea, max_slope_degrees)| {
            let mut inputs = Inputs {
                resolution: IVec2::splat((400.0 / cell_size) as i32 + 1),
                cell_size,
                min_height,
                max_height: min_height + relief,
                noise: Noise { seed, frequency: 0.005, ..Noise::default() },
                sea_level: min_height + relief * sea.unwrap_or_default(),
                max_slope_degrees,
                ..Inputs::default()
            };
            inputs.waters.has_sea = sea.is_some();
            let land = build(&inputs);
            for (at, rise, outline) in lakes {
                let lake = add_lake(&mut inputs, [at.x, height(&land, at.x, at.y) + rise, at.y]);
                if let Some((half, smoothing)) = outline {
                    lake.outline = square(half);
                    lake.smoothing = smoothing;
                }
            }
            for (plan, [width, depth, variation]) in rivers {
                let points: Vec<DVec2> = match plan {
                    Plan::Traced(from) => {
                        let Some(trace) = land.trace_river(from) else { continue };
                        trace.lakes.iter().for_each(|&lake| _ = add_lake(&mut inputs, lake.into()));
                        trace.points.iter().map(|point| dvec2(point.x, point.z)).collect()
                    }
                    Plan::Drawn(start, heading, bends) => {
                        let step = |(at, heading): &mut (DVec2, f64), bend: f64| {
                            *heading += bend;
                            *at += DVec2::from_angle(*heading) * 60.0;
                            Some(*at)
                        };
                        [start].into_iter().chain(bends.into_iter().scan((start, heading), step)).collect()
                    }
                    Plan::Joining(start, share) => {
                        let knots = inputs.waters.rivers.first().map_or(&[][..], |first| &first.shape.knots);
                        let end = knots.get((knots.len() as f64 * share) as usize).map(|knot| knot.position);
                        vec![start, end.map_or(DVec2::ZERO, |end| dvec2(end.x, end.z))]
                    }
                };
                let river = add_river(&mut inputs, &points.into_iter().map(Into::into).collect::<Vec<_>>());
                *river = RiverShape { width, depth, variation, ..river.clone() };
            }
            inputs
        },
    )
}

/// A line right across the land, at heights that count from its lowest.
fn any_crossing_line(is_free: bool) -> impl Strategy<Value = Rail> {
    let crossings = vec![Crossing::Level, Crossing::Level, Crossing::Level, Crossing::Under];
    let shape = (0.0..6.3f64, -110.0..110.0, -30.0..30.0, 10.0..50.0, prop::bool::weighted(0.3));
    let settings = (0.03f32..0.1, 3.0f32..9.0, any::<bool>(), any::<bool>(), prop::sample::select(crossings));
    (shape, settings).prop_map(
        move |((angle, aside, bend, height, is_drawn), (grade, clearance, has_structures, is_faired, crossing))| {
            let place = |along: f64, aside: f64| DVec2::from_angle(angle).rotate(dvec2(along, aside));
            let points = [place(-150.0, aside), place(0.0, aside + bend), place(150.0, aside)];
            let mut line = smoothed(rail(0, &points.map(|at| [at.x, height, at.y])));
            let settings = &mut line.settings;
            settings.follows_terrain = !is_drawn;
            settings.max_grade = grade;
            settings.clearance = clearance;
            settings.crossing = if is_free { Crossing::Level } else { crossing };
            settings.vertical_radius = if is_faired { 300.0 } else { 0.0 };
            settings.bridge_height = if has_structures { 8.0 } else { 0.0 };
            settings.tunnel_depth = if has_structures { 14.0 } else { 0.0 };
            line
        },
    )
}

/// Nothing holds its one line, so that can always keep out of the water.
pub fn any_free_line_over_water() -> impl Strategy<Value = Inputs> {
    (any_watered_land(), any_crossing_line(true)).prop_map(|(land, line)| with_features(land, vec![line], Vec::new()))
}

pub fn any_watered_scene() -> impl Strategy<Value = Inputs> {
    let stations = prop::collection::vec((any_station(), any::<bool>()), 0..3);
    (any_watered_land(), prop::collection::vec(any_crossing_line(false), 0..3), stations).prop_map(
        |(land, lines, stations)| {
            let stations = stations.into_iter().map(|(mut station, is_on_ground)| {
                station.settings.on_ground = is_on_ground;
                station
            });
            with_features(land, lines, stations.collect())
        },
    )
}
