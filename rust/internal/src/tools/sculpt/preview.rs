//! Shows what a stamp would do, before it is pressed.

use super::Stamp;
use crate::grid::Rect;
use crate::terrain::Terrain;
use crate::tools::brush::Brush;
use glam::{DVec2, DVec3, IVec2};

/// Returns `side` × `side` points of the stamped ground, row after row, over the square around the brush. Those off
/// the terrain have a Y of NaN, and there are none if the centre is off it.
pub fn preview_stamp(stamp: &Stamp, terrain: &Terrain, brush: &Brush, centre: DVec2, side: i32) -> Vec<DVec3> {
    let Some(base) = terrain.height(centre) else { return Vec::new() };
    let unturn = stamp.turn() * DVec2::new(1.0, -1.0);
    let point = |step: IVec2| {
        let offset = (step.as_dvec2() / f64::from(side - 1) * 2.0 - 1.0) * brush.radius;
        let place = centre + unturn.rotate(offset);
        let height = terrain.height(place).map_or(f32::NAN, |ground| ground + stamp.moves(brush, offset, ground, base));
        DVec3::new(place.x, height.into(), place.y)
    };
    Rect::sized(IVec2::ZERO, IVec2::splat(side)).points().map(point).collect()
}
