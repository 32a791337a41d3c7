//! What a line's structures must stand on and keep off: the ground, and other beds and platforms.

use super::meeting::has_come_back;
use super::row::Row;
use super::{Styled, meeting};
use crate::geometry::Area;
use crate::model::diagnostic::{Code, Diagnostic, place};
use crate::model::rail::Structure;
use crate::solve::cave::Section;
use crate::solve::footprint::{Footprint, Ribbon, Shape};
use crate::terrain::Terrain;
use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

/// The metres between the places at which something wide is tested.
const PROBE_STEP: f32 = 1.0;
/// What passes over a bed leaves this many metres above it. A taller tunnel counts as a bed that is that much higher.
pub const HEADROOM: f32 = 5.5;
/// A foundation keeps this many metres above a tunnel's crown.
const TUNNEL_COVER: f64 = 2.5;
/// A bed that is this close to the line's own height is on its level, and no obstacle to a pier.
const SAME_LEVEL: f64 = 1.0;

pub struct Site<'a> {
    pub line: &'a Styled,
    pub terrain: &'a Terrain,
    /// Those that come near the line. Its own is among them only if it passes itself.
    obstacles: Vec<&'a Footprint>,
}

impl<'a> Site<'a> {
    pub fn new(line: &'a Styled, terrain: &'a Terrain) -> Self {
        let mut obstacles: Vec<_> = terrain.footprints().near(super::surroundings(line)).collect();
        obstacles.retain(|footprint| footprint.stamp() != line.ribbon.stamp() || passes_itself(line));
        Self { line, terrain, obstacles }
    }

    /// Returns the height of the heightfield, or `None` off the terrain.
    pub fn height(&self, at: Vec3) -> Option<f32> {
        self.terrain.height(at.xz().as_dvec2())
    }

    /// Returns the height of the first ground under a point, caves and holes included.
    pub fn ground_under(&self, at: Vec3) -> Option<f32> {
        let height = self.height(at)?;
        if !self.terrain.caves().openings.cuts(self.terrain.lattice(), at.xz().as_dvec2()) {
            return Some(height);
        }
        let from = at.with_y(at.y.max(height) + 0.1).as_dvec3();
        self.terrain.raycast(from, DVec3::NEG_Y).map(|hit| hit.position.y as f32)
    }

    /// Returns places across a row, from one X to another.
    pub fn across(row: &Row, [from, to]: [f32; 2]) -> impl Iterator<Item = Vec3> + Clone {
        let steps = ((to - from).abs() / PROBE_STEP).ceil().max(1.0);
        (0..=steps as usize).map(move |step| row.place(Vec2::X * (from + (to - from) * step as f32 / steps)))
    }

    /// Returns the height of the highest bed or platform that comes within `margin` metres of some places in plan, and that
    /// `counts` by its height and what carries it. `point` is the line's own point there.
    pub fn highest_near(
        &self,
        places: impl Iterator<Item = Vec3> + Clone,
        point: usize,
        margin: f64,
        counts: impl Fn(&Bed) -> bool,
    ) -> Option<f32> {
        self.heights_near(places, point, margin, counts).map(|[_, highest]| highest)
    }

    /// Like [`Self::highest_near`], with the lowest before it.
    pub fn heights_near(
        &self,
        places: impl Iterator<Item = Vec3> + Clone,
        point: usize,
        margin: f64,
        counts: impl Fn(&Bed) -> bool,
    ) -> Option<[f32; 2]> {
        if self.obstacles.is_empty() {
            return None;
        }
        let plan = places.map(|at| at.xz().as_dvec2());
        let area = Area::around(plan.clone()).grow(margin);
        let mut range: Option<[f32; 2]> = None;
        let mut offer = |bed: Bed| {
            if counts(&bed) {
                let height = bed.crown.map_or(bed.height, |crown| bed.height.max(crown - f64::from(HEADROOM))) as f32;
                range = Some(range.map_or([height; 2], |[low, high]| [low.min(height), high.max(height)]));
            }
        };
        for footprint in &self.obstacles {
            match &footprint.shape {
                Shape::Pad(pad)
                    if pad.area(0.0).overlaps(area) && plan.clone().any(|at| pad.distance(at) <= margin) =>
                {
                    offer(Bed { height: pad.height.into(), crown: None });
                }
                Shape::Ribbon(ribbon) if ribbon.plan.area.overlaps(area.grow(self.half_tunnel(ribbon))) => {
                    let is_itself = ribbon.stamp() == self.line.ribbon.stamp();
                    let reach = meeting::reach(self.line, self.line);
                    for segment in ribbon.plan.any_segments_near(area.grow(self.half_tunnel(ribbon))) {
                        let is_tunnel = ribbon.structures[segment] == Structure::Tunnel;
                        let half_width = margin
                            + if is_tunnel { self.half_tunnel(ribbon) } else { ribbon.half_widths[segment].into() };
                        let touches = |at| ribbon.plan.segments[segment].offset(at).length() <= half_width;
                        if (!is_itself || has_come_back(ribbon, [point, segment], reach, reach))
                            && plan.clone().any(touches)
                        {
                            offer(Bed::of(ribbon, segment));
                        }
                    }
                }
                _ => {}
            }
        }
        range
    }

    /// Returns the height of the highest bed or platform that a pier of some half sizes would stand in the way of.
    pub fn bed_under(&self, row: &Row, point: usize, half_width: f32, margin: f64) -> Option<f32> {
        let deck = f64::from(row.middle.y);
        let ground = f64::from(self.height(row.middle).unwrap_or(f32::MIN));
        let is_in_the_way =
            |bed: &Bed| bed.height < deck - SAME_LEVEL && bed.crown.is_none_or(|crown| crown + TUNNEL_COVER > ground);
        self.highest_near(Self::across(row, [-half_width, half_width]), point, margin, is_in_the_way)
    }

    /// Returns half the width of a line's bore, which is more than its bed's.
    fn half_tunnel(&self, ribbon: &Ribbon) -> f64 {
        Section::of(ribbon, self.terrain.lattice()).widest()
    }

    /// `what` finishes a sentence that starts with the line's name and the place.
    pub fn report(&self, row: &Row, what: &str) -> Diagnostic {
        let at = row.middle.as_dvec3();
        Diagnostic::new(Code::StructureLeftOut, format!("Rail \"{}\" near {} {what}", self.line.name, place(at))).at(at)
    }
}

/// A piece of a bed or a platform.
pub struct Bed {
    pub height: f64,
    /// The height of the roof, if it is in a tunnel.
    pub crown: Option<f64>,
}

impl Bed {
    fn of(ribbon: &Ribbon, segment: usize) -> Self {
        let height = ribbon.points[segment].y;
        let is_tunnel = ribbon.structures[segment] == Structure::Tunnel;
        Self { height, crown: is_tunnel.then(|| height + f64::from(ribbon.tunnel.height)) }
    }
}

fn passes_itself(line: &Styled) -> bool {
    let plan = &line.ribbon.plan;
    let reach = meeting::reach(line, line);
    let first_of = |block: usize| plan.block_segments(block).start;
    plan.blocks_near(plan.area).into_iter().any(|block| {
        let mut near = plan.any_segments_near(plan.block_area(block).grow(reach)).step_by(4);
        near.any(|segment| has_come_back(&line.ribbon, [first_of(block), segment], 0.0, reach))
    })
}
