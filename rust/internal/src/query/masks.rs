//! The built-in masks, which are full on the footprints and fade beside them.

use crate::geometry::Area;
use crate::grid::{Lattice, Rect};
use crate::math::smoothstep;
use crate::solve::footprint::{Footprint, Footprints, MASK_FADE, Ribbon, Shape};
use glam::DVec2;

pub struct FootprintMask<'a> {
    pub footprints: &'a Footprints,
    /// Whether it is of pads, or else of the ribbons' beds.
    pub of_pads: bool,
    pub group: Option<String>,
}

impl FootprintMask<'_> {
    fn near(&self, area: Area) -> impl Iterator<Item = &Footprint> {
        let near = self.footprints.any_near(area);
        near.filter(|footprint| footprint.pad().is_some() == self.of_pads && footprint.is_in(self.group.as_deref()))
    }

    pub fn at(&self, position: DVec2) -> f32 {
        let of_footprint = |footprint: &Footprint| match &footprint.shape {
            Shape::Pad(pad) => fade(pad.distance_to_yard(position)),
            Shape::Ribbon(ribbon) => {
                let segments = segments_on_ground(ribbon, Area::at(position));
                segments.map(|segment| of_segment(ribbon, segment, position)).fold(0.0, f32::max)
            }
        };
        self.near(Area::at(position)).map(of_footprint).fold(0.0, f32::max)
    }

    /// Writes the mask at the points `block` of a lattice, row after row.
    pub fn fill(&self, lattice: &Lattice, block: Rect, out: &mut [f32]) {
        out.fill(0.0);
        let mut raise = |area: Area, value: &dyn Fn(DVec2) -> f32| {
            for point in lattice.cover(area.low, area.high).intersect(block).points() {
                let mask = &mut out[block.index(point)];
                if *mask < 1.0 {
                    *mask = mask.max(value(lattice.position(point)));
                }
            }
        };
        for footprint in self.near(lattice.area_of(block)) {
            match &footprint.shape {
                Shape::Pad(pad) => raise(pad.mask_area(), &|position| fade(pad.distance_to_yard(position))),
                Shape::Ribbon(ribbon) => {
                    for segment in segments_on_ground(ribbon, lattice.area_of(block)) {
                        let area = ribbon.plan.segments[segment].area().grow(ribbon.widest + MASK_FADE);
                        raise(area, &|position| of_segment(ribbon, segment, position));
                    }
                }
            }
        }
    }
}

fn segments_on_ground(ribbon: &Ribbon, area: Area) -> impl Iterator<Item = usize> {
    ribbon.plan.any_segments_near(area.grow(ribbon.widest + MASK_FADE)).filter(|&segment| ribbon.is_on_ground(segment))
}

fn of_segment(ribbon: &Ribbon, segment: usize, position: DVec2) -> f32 {
    let foot = ribbon.plan.foot_on(segment, position);
    // The distance is rounded as the distance maps round it.
    fade(f64::from(foot.distance as f32) - ribbon.half_width_at(&foot))
}

fn fade(beyond: f64) -> f32 {
    1.0 - smoothstep((beyond / MASK_FADE) as f32)
}
