//! All that the footprints ask of one tile.

use crate::geometry::Area;
use crate::grid::{Lattice, Rect};
use crate::math::tan_degrees;
use crate::solve::footprint::{Effect, End, Footprints, GroundRun, Pad, Ribbon, Shape};
use crate::solve::memo::{Memo, Stamp};
use glam::{DVec2, IVec2, Vec2};

/// One segment of a ribbon, in metres from the tile's first sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BedSegment {
    pub from: Vec2,
    pub direction: Vec2,
    pub length: f32,
    pub height: f32,
    pub grade: f32,
    /// How far back and forward from its start its grade may be carried before the ribbon ends.
    pub carry: [f32; 2],
    /// How far back and forward from its start the foot of a face is. Infinite where none is near.
    pub feet: [f32; 2],
    /// The cross-slope at its start, and how much that grows in a metre.
    pub cross_slope: [f32; 2],
    /// How much narrower than at its widest the bed is on each side, and how much that grows in a metre.
    pub narrowing: [f32; 2],
}

/// The part of one ground run that reaches a tile. Distances are from the middle of the bed.
#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    /// Its footprint's place among the site's owners.
    pub owner: usize,
    pub pinned_width: f32,
    pub radius: f32,
    pub strength: f32,
    /// Rise over run of straight faces, or 0.
    pub side_slope: f32,
    pub effect: Effect,
    pub segments: Vec<BedSegment>,
    /// The run of the face at each end, if one is near.
    pub face_runs: Option<[f32; 2]>,
    pub corners: Vec<(Vec2, f32)>,
    pub underpasses: Vec<Vec<BedSegment>>,
    /// Each end that gives way to other beds, with the way out of it.
    pub joined_ends: Vec<(Vec2, Vec2)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PadPart {
    pub owner: usize,
    pub pad: Memo<Pad>,
    /// The owners whose beds it gives way to.
    pub gives_way_to: Vec<usize>,
}

/// It names no footprint, so it stays equal when one is renumbered, or changes somewhere else.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Site {
    pub pads: Vec<PadPart>,
    pub stretches: Vec<Stretch>,
}

impl Site {
    /// Returns a tile's site, and the footprints that own its parts.
    pub fn survey(footprints: &Footprints, lattice: &Lattice, key: IVec2) -> (Self, Vec<Stamp>) {
        let tile = TileFrame::new(lattice, key);
        let mut site = Self::default();
        let mut owners = Vec::new();
        let mut ribbons = Vec::new();
        for footprint in footprints.near(tile.surroundings(0.0)) {
            let owner = owners.len();
            let parts_before = site.pads.len() + site.stretches.len();
            match &footprint.shape {
                Shape::Pad(pad) if tile.is_reached_by(pad.earthworks_area(lattice)) => {
                    site.pads.push(PadPart { owner, pad: pad.clone(), gives_way_to: Vec::new() });
                }
                Shape::Ribbon(ribbon) if ribbon.strength > 0.0 => site.stretches.extend(tile.stretches(ribbon, owner)),
                _ => {}
            }
            if site.pads.len() + site.stretches.len() > parts_before {
                owners.push(footprint.stamp());
                ribbons.extend(footprint.ribbon().map(|ribbon| (owner, ribbon)));
            }
        }
        for part in site.pads.iter_mut().filter(|part| part.pad.gives_way) {
            let crossing = ribbons.iter().filter(|(_, ribbon)| crosses(ribbon, &part.pad, lattice));
            part.gives_way_to = crossing.map(|&(owner, _)| owner).collect();
        }
        (site, owners)
    }
}

/// Whether the samples that a ribbon and a pad pin may overlap.
fn crosses(ribbon: &Ribbon, pad: &Pad, lattice: &Lattice) -> bool {
    let margin = ribbon.widest + 2.0 * lattice.diagonal() + 0.5;
    let mut points = ribbon.plan.any_segments_near(pad.area(margin)).flat_map(|segment| [segment, segment + 1]);
    points.any(|point| pad.distance(DVec2::new(ribbon.points[point].x, ribbon.points[point].z)) <= margin)
}

struct TileFrame<'a> {
    lattice: &'a Lattice,
    samples: Rect,
    /// The position of the tile's first sample.
    origin: DVec2,
}

impl<'a> TileFrame<'a> {
    fn new(lattice: &'a Lattice, key: IVec2) -> Self {
        let samples = Rect::of_tile(key);
        Self { lattice, samples, origin: lattice.position(samples.min) }
    }

    fn is_reached_by(&self, area: Area) -> bool {
        self.lattice.points_in(area).overlaps(self.samples)
    }

    /// Returns an area that anything must overlap if it reaches the tile when grown by `margin`.
    fn surroundings(&self, margin: f64) -> Area {
        self.lattice.area_of(self.samples.grow(2)).grow(margin)
    }

    fn local(&self, position: DVec2) -> Vec2 {
        (position - self.origin).as_vec2()
    }

    fn stretches(&self, ribbon: &Ribbon, owner: usize) -> Vec<Stretch> {
        let reach = ribbon.earthworks_radius(self.lattice) + 1.0;
        let near = ribbon.plan.segments_near(self.surroundings(reach));
        let near: Vec<_> =
            near.filter(|&segment| self.is_reached_by(ribbon.plan.segments[segment].area().grow(reach))).collect();
        let count = ribbon.structures.len();
        let mut stretches = Vec::new();
        for run in &ribbon.ground_runs {
            // A run that goes round past the ribbon's start has its last segments before its first.
            let (wrapped, onward) = near.split_at(near.partition_point(|&segment| segment < run.first_segment));
            let onward = onward.iter().map(|&segment| segment - run.first_segment);
            let wrapped = wrapped.iter().map(|&segment| segment + count - run.first_segment);
            let places: Vec<_> = onward.chain(wrapped).take_while(|&place| place < run.to_ends.len()).collect();
            if !places.is_empty() {
                stretches.push(self.stretch(ribbon, owner, run, &places, &near));
            }
        }
        stretches
    }

    /// `places` count from the run's first segment, and `near` are all the ribbon's segments that reach the tile.
    fn stretch(&self, ribbon: &Ribbon, owner: usize, run: &GroundRun, places: &[usize], near: &[usize]) -> Stretch {
        let segments: Vec<_> = places.iter().map(|&place| self.segment_of_run(ribbon, run, place)).collect();
        let is_near_a_face = segments.iter().any(|segment| segment.feet != [f32::INFINITY; 2]);
        let underpasses = ribbon.underpasses.iter().map(|underpass| {
            let first = near.partition_point(|&segment| segment < underpass.start);
            let within = near[first..].iter().take_while(|&&segment| segment < underpass.end);
            within.map(|&segment| self.segment(ribbon, segment)).collect::<Vec<_>>()
        });
        let corners =
            ribbon.corners.iter().filter(|&&(at, overlap)| self.is_reached_by(Area::at(at).grow(2.0 * overlap)));
        Stretch {
            owner,
            pinned_width: ribbon.pinned_width(self.lattice) as f32,
            radius: ribbon.earthworks_radius(self.lattice) as f32,
            strength: ribbon.strength,
            side_slope: tan_degrees(ribbon.side_slope_degrees.into()) as f32,
            effect: ribbon.effect,
            segments,
            face_runs: is_near_a_face.then(|| run.faces.map(|face| face.map_or(1.0, |face| face.run as f32))),
            corners: corners.map(|&(at, overlap)| (self.local(at), overlap as f32)).collect(),
            underpasses: underpasses.filter(|segments| !segments.is_empty()).collect(),
            joined_ends: self.joined_ends(ribbon, run),
        }
    }

    fn joined_ends(&self, ribbon: &Ribbon, run: &GroundRun) -> Vec<(Vec2, Vec2)> {
        let first = ribbon.plan.segments[0];
        let last = ribbon.plan.segments[ribbon.plan.segments.len() - 1];
        let tips = [(first.from, -first.direction()), (last.from + last.along, last.direction())];
        let mut found = Vec::new();
        for (end, (tip, outward)) in tips.into_iter().enumerate() {
            let is_near = self.is_reached_by(Area::at(tip).grow(ribbon.pinned_width(self.lattice)));
            if ribbon.ends[end] == End::Joined && run.faces[end].is_none() && is_near {
                found.push((self.local(tip), outward.as_vec2()));
            }
        }
        found
    }

    fn segment_of_run(&self, ribbon: &Ribbon, run: &GroundRun, place: usize) -> BedSegment {
        let radius = ribbon.earthworks_radius(self.lattice);
        let diagonal = self.lattice.diagonal();
        let to_ends = run.to_ends[place];
        let carry = |end: usize| match ribbon.ends[end] {
            _ if ribbon.is_closed() || run.faces[end].is_some() => f64::INFINITY,
            End::Level => to_ends[end],
            End::Sloped => to_ends[end] + diagonal,
            End::Joined => to_ends[end] + ribbon.pinned_width(self.lattice),
        };
        let [back, forward] = [0, 1].map(|end| carry(end).min(radius + 1.0) as f32);
        let feet = [0, 1].map(|end| match run.faces[end].is_some() && to_ends[end] < radius + 2.0 {
            true => (to_ends[end] + diagonal) as f32,
            false => f32::INFINITY,
        });
        let index = (run.first_segment + place) % ribbon.structures.len();
        BedSegment { carry: [-back, forward], feet, ..self.segment(ribbon, index) }
    }

    fn segment(&self, ribbon: &Ribbon, index: usize) -> BedSegment {
        let segment = ribbon.plan.segments[index];
        let length = segment.along.length();
        let per_metre = |values: &[f32]| (values[index + 1] - values[index]) / length as f32;
        BedSegment {
            from: self.local(segment.from),
            direction: (segment.along / length).as_vec2(),
            length: length as f32,
            height: ribbon.points[index].y as f32,
            grade: ((ribbon.points[index + 1].y - ribbon.points[index].y) / length) as f32,
            carry: [0.0; 2],
            feet: [f32::INFINITY; 2],
            cross_slope: [ribbon.cross_slopes[index], per_metre(&ribbon.cross_slopes)],
            narrowing: [ribbon.widest as f32 - ribbon.half_widths[index], -per_metre(&ribbon.half_widths)],
        }
    }
}
