//! The ground that a seed gives is promised, since sculpting sits on top of it. A released checksum never changes.

use crate::land::alpine;
use crate::landforms::{KINDS, landform};
use crate::scenes::*;
use crate::water_scenes::{add_lake, add_river, square};
use belvedere_internal::glam::{DAffine3, DQuat, IVec2, dvec3};
use belvedere_internal::grid::Grid;
use belvedere_internal::model::erosion::{Erosion, Version};
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::landform::Blend;
use belvedere_internal::model::landscape::{Landscape, RangeShape, Relief};
use belvedere_internal::monitor::Monitor;

#[test]
fn landscapes_give_the_ground_that_they_gave() {
    let stepped_coast = Landscape {
        range_width: 900.0,
        ranges: RangeShape { valley_width: 0.3, sharpness: 0.4, branching: 0.8, plateau: 0.7, scree: 0.9 },
        coast: 0.6,
        relief: Relief { gullies: 0.2, crags: 0.9, ledges: 0.8 },
    };
    let survey = Grid::from_fn(IVec2::splat(40), 0.0, |at| (at - 15).as_vec2().length() / 30.0);
    let all = [
        alpine(0, 257, 8.0),
        Inputs { landscape: Some(stepped_coast), ..alpine(-77, 257, 8.0) },
        Inputs { heightmap: Some(survey.into()), ..alpine(5, 257, 4.0) },
    ];
    assert_eq!(all.map(|inputs| build(&inputs).heights().checksum()), [979407413, 2212427270, 1263042990]);
}

#[test]
fn landforms_give_the_ground_that_they_gave() {
    // Its turn is written out, since no platform's sine is promised.
    let space = DAffine3::from_scale_rotation_translation(
        dvec3(1.2, 0.9, 1.0),
        DQuat::from_xyzw(0.0, 0.6, 0.0, 0.8),
        dvec3(5.0, 2.0, -9.0),
    );
    let checksum = |place: usize| {
        let mut laid = landform(KINDS[place], space);
        laid.shape.blend = [Blend::Add, Blend::Raise, Blend::Replace, Blend::Lower][place % 4];
        build(&Inputs { landforms: vec![laid], ..shaped(161, 1.0, |at| at.x * 0.1) }).heights().checksum()
    };
    assert_eq!(
        std::array::from_fn(checksum),
        [1183430730, 848449480, 1996173123, 3224368273, 1073684731, 2397183501, 4189783850]
    );
}

#[test]
fn the_second_erosion_and_its_stamp_are_what_they_were() {
    let mut inputs = Inputs { resolution: IVec2::splat(200), ..Inputs::default() };
    let terrain = build(&inputs);
    let erosion = Erosion { version: Version::Second, ..Erosion::default() };
    inputs.edits.push(visible(erosion.run(&terrain, None, &Monitor::default()).unwrap().layer));
    assert_eq!([terrain.natural_stamp(), build(&inputs).heights().checksum()], [632695528, 2233416124]);
}

#[test]
fn water_gives_the_ground_and_the_levels_that_it_gave() {
    let mut inputs = Inputs { resolution: IVec2::splat(300), sea_level: 22.0, max_height: 90.0, ..Inputs::default() };
    inputs.waters.has_sea = true;
    add_river(&mut inputs, &[[-130.0, -90.0], [-40.0, -20.0], [30.0, 10.0], [160.0, 90.0]]);
    add_river(&mut inputs, &[[-60.0, 120.0], [-40.0, -20.0]]).width = 3.0;
    let lake = add_lake(&mut inputs, [70.0, 38.0, -80.0]);
    lake.outline = square(30.0);
    lake.smoothing = 0.7;
    let terrain = build(&inputs);
    assert_eq!([terrain.heights().checksum(), terrain.water().levels.checksum()], [2938098915, 1323568058]);
}
