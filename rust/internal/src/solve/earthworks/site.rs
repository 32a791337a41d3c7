//! Sorts the network into the tiles that it reaches.

use crate::grid::{Dirty, Lattice, Rect};
use crate::math::tan_degrees;
use crate::model::diagnostic::Subject;
use crate::solve::platform::Platform;
use crate::solve::rail::{Line, Network, Reach};
use glam::{DVec2, IVec2, Vec2, Vec3Swizzles, ivec2};
use std::collections::BTreeMap;
use std::sync::Arc;

/// One segment of a line, in metres from the tile's first sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sleeper {
    pub from: Vec2,
    pub direction: Vec2,
    pub length: f32,
    pub height: f32,
    pub grade: f32,
    /// How far back and forward from its start its grade may be carried before the line ends.
    pub carry: [f32; 2],
    /// How far back and forward from its start the foot of a face is. Infinite where none is near.
    pub feet: [f32; 2],
}

/// The part of one unbroken run of earthworks that reaches a tile. Distances are from the line.
#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    pub subject: Subject,
    pub pinned_width: f32,
    pub radius: f32,
    pub strength: f32,
    /// Rise over run of straight faces, or 0.
    pub side_slope: f32,
    pub sleepers: Vec<Sleeper>,
    /// The run of the face at each end, if one is near.
    pub face_runs: Option<[f32; 2]>,
    pub corners: Vec<(Vec2, f32)>,
    pub underpasses: Vec<Vec<Sleeper>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Yard {
    pub platform: Platform,
    /// The lines whose beds cross this lookout.
    pub yields_to: Vec<Subject>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Site {
    pub stretches: Vec<Stretch>,
    pub yards: Vec<Yard>,
}

#[derive(Clone, Debug, Default)]
pub struct Sites(Arc<BTreeMap<(i32, i32), Site>>);

impl Sites {
    pub fn survey(network: &Network, lattice: &Lattice) -> Self {
        let mut sites: BTreeMap<_, Site> = BTreeMap::new();
        let margin = lattice.diagonal();
        let built = || network.lines.iter().filter(|line| line.settings.strength > 0.0);
        for line in built() {
            for (key, stretch) in
                line.reaches(lattice.spacing.x).iter().flat_map(|reach| stretches(line, reach, lattice))
            {
                sites.entry(key).or_default().stretches.push(stretch);
            }
        }
        for &platform in &network.platforms {
            let crosses = |line: &&Line| {
                !platform.is_stop
                    && line
                        .points
                        .iter()
                        .any(|point| platform.distance(point.xz()) <= line.half_bed() + 2.0 * margin + 0.5)
            };
            let yard = Yard {
                platform,
                yields_to: built().filter(crosses).map(|line| Subject::Rail(line.members[0])).collect(),
            };
            let (low, high) = platform.bounds(platform.blend_distance.max(margin));
            for key in tiles_in(lattice, low, high) {
                sites.entry((key.y, key.x)).or_default().yards.push(yard.clone());
            }
        }
        Self(sites.into())
    }

    pub fn get(&self, key: IVec2) -> Option<&Site> {
        self.0.get(&(key.y, key.x))
    }

    pub fn changed_tiles(&self, other: &Self) -> Dirty {
        if Arc::ptr_eq(&self.0, &other.0) {
            return Dirty::default();
        }
        let differing = self.0.iter().filter(|&(key, site)| other.0.get(key) != Some(site)).map(|(key, _)| key);
        let gone = other.0.keys().filter(|key| !self.0.contains_key(key));
        differing.chain(gone).map(|&(z, x)| Rect::of_tile(ivec2(x, z))).collect()
    }
}

fn tiles_in(lattice: &Lattice, low: DVec2, high: DVec2) -> impl Iterator<Item = IVec2> + use<> {
    lattice.cover(low, high).intersect(lattice.rect()).tiles().points()
}

fn stretches(line: &Line, reach: &Reach, lattice: &Lattice) -> BTreeMap<(i32, i32), Stretch> {
    let pinned_width = line.half_bed() + lattice.diagonal();
    let radius = f64::from(line.settings.influence_radius).max(pinned_width + 1e-3);
    let blank = Stretch {
        subject: Subject::Rail(line.members[0]),
        pinned_width: pinned_width as f32,
        radius: radius as f32,
        strength: line.settings.strength,
        side_slope: tan_degrees(line.settings.side_slope_degrees.into()) as f32,
        sleepers: Vec::new(),
        face_runs: None,
        corners: Vec::new(),
        underpasses: vec![Vec::new(); line.underpasses.len()],
    };
    let origin = |key: IVec2| lattice.position(Rect::of_tile(key).min);
    let segments: Vec<_> = line.segments().collect();
    let tiles_of = |index: usize| {
        let (low, high) = segments[index].bounds();
        tiles_in(lattice, low - radius - 1.0, high + radius + 1.0)
    };
    let sleeper = |index: usize, key: IVec2| {
        let (segment, length) = (segments[index], segments[index].along.length());
        Sleeper {
            from: (segment.from - origin(key)).as_vec2(),
            direction: (segment.along / length).as_vec2(),
            length: length as f32,
            height: line.points[index].y as f32,
            grade: ((line.points[index + 1].y - line.points[index].y) / length) as f32,
            carry: [0.0; 2],
            feet: [f32::INFINITY; 2],
        }
    };
    let mut left = [0.0, reach.segments.iter().map(|&index| segments[index].along.length()).sum::<f64>()];
    let mut stretches = BTreeMap::new();
    for &index in &reach.segments {
        let [back, on] = [0, 1].map(|end| match line.closed || reach.faces[end].is_some() {
            true => radius + 1.0,
            false => left[end].min(radius + 1.0),
        } as f32);
        let feet = [0, 1].map(|end| match reach.faces[end].is_some() && left[end] < radius + 2.0 {
            true => (left[end] + lattice.diagonal()) as f32,
            false => f32::INFINITY,
        });
        for key in tiles_of(index) {
            let stretch: &mut Stretch = stretches.entry((key.y, key.x)).or_insert_with(|| blank.clone());
            stretch.sleepers.push(Sleeper { carry: [-back, on], feet, ..sleeper(index, key) });
            if feet != [f32::INFINITY; 2] {
                stretch.face_runs = Some(reach.faces.map(|face| face.map_or(1.0, |face| face.run as f32)));
            }
        }
        let length = segments[index].along.length();
        left = [left[0] + length, left[1] - length];
    }
    for (underpass, range) in line.underpasses.iter().enumerate() {
        for (index, key) in range.clone().flat_map(|index| tiles_of(index).map(move |key| (index, key))) {
            stretches
                .get_mut(&(key.y, key.x))
                .into_iter()
                .for_each(|own| own.underpasses[underpass].push(sleeper(index, key)));
        }
    }
    for &(corner, overlap) in &line.corners {
        for key in tiles_in(lattice, corner - 2.0 * overlap, corner + 2.0 * overlap) {
            if let Some(stretch) = stretches.get_mut(&(key.y, key.x)) {
                stretch.corners.push(((corner - origin(key)).as_vec2(), overlap as f32));
            }
        }
    }
    stretches.values_mut().for_each(|stretch| stretch.underpasses.retain(|sleepers| !sleepers.is_empty()));
    stretches
}
