//! A river as it is solved: its level, its size and its current at each point.

use super::banks::felt_margin;
use crate::geometry::{Area, Polyline};
use crate::grid::{Dirty, Lattice};
use glam::DVec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    pub at: DVec2,
    pub level: f32,
    /// The level that it would have without pools and drops.
    pub bank_level: f32,
    pub half_width: f32,
    pub depth: f32,
    /// The banks' rise over run, the height of their crest, and the metres from the water to untouched land.
    pub bank_slope: f32,
    pub freeboard: f32,
    pub reach: f32,
    /// In metres a second, in its middle.
    pub speed: f32,
    /// From 0 on calm water to 1 on a fall.
    pub foam: f32,
    /// Whether it is small enough for a culvert.
    pub is_stream: bool,
}

#[derive(Debug, PartialEq)]
pub struct Channel {
    /// Two or more, from the source to the mouth. Their levels never rise.
    pub sections: Vec<Section>,
    pub plan: Polyline,
    /// The greatest half width.
    pub widest: f32,
    /// The most metres from its middle to untouched land.
    pub furthest: f32,
}

/// Returns an area that holds all the ground that the part between two sections shapes.
pub fn area_between([from, to]: &[Section; 2]) -> Area {
    Area::around([from.at, to.at]).grow((from.half_width.max(to.half_width) + from.reach.max(to.reach)).into())
}

impl Channel {
    pub fn new(sections: Vec<Section>) -> Self {
        let widest = sections.iter().map(|section| section.half_width).fold(0.0, f32::max);
        Self {
            plan: Polyline::new(&sections.iter().map(|section| section.at).collect::<Vec<_>>(), false),
            widest,
            furthest: widest + sections.iter().map(|section| section.reach).fold(0.0, f32::max),
            sections,
        }
    }

    pub fn area(&self) -> Area {
        self.plan.area.grow(self.furthest.into())
    }

    /// Returns the samples that two channels shape, apart from those of the parts that both start with or end with.
    pub fn differing_samples(channels: [Option<&Self>; 2], lattice: &Lattice) -> Dirty {
        let [new, old] = channels.map(|channel| channel.map_or(&[][..], |channel| &channel.sections));
        if std::ptr::eq(new, old) {
            return Dirty::default();
        }
        let [new_parts, old_parts] = [new, old].map(<[Section]>::array_windows::<2>);
        let same_head = new_parts.clone().zip(old_parts.clone()).take_while(|(new, old)| new == old).count();
        let [new_parts, old_parts] = [new_parts, old_parts].map(|parts| parts.skip(same_head));
        let same_tail =
            new_parts.clone().rev().zip(old_parts.clone().rev()).take_while(|(new, old)| new == old).count();
        let differing = [new_parts, old_parts].into_iter().flat_map(|parts| parts.rev().skip(same_tail));
        let areas: Vec<_> = differing.map(area_between).collect();
        let blocks = areas.chunk_by(|a, b| a.overlaps(*b)).flat_map(|run| run.chunks(Polyline::BLOCK));
        blocks
            .filter_map(|block| block.iter().copied().reduce(Area::union))
            .map(|area| lattice.points_in(area.grow(felt_margin(lattice))))
            .collect()
    }
}
