//! How much earth the rails and the stations move.

use crate::grid::distances::fill_distances;
use crate::grid::{Rect, TILE};
use crate::model::rail::Structure;
use crate::solve::cave::Section;
use crate::solve::footprint::Ribbon;
use crate::terrain::Terrain;
use glam::{DVec2, IVec2};

/// Cubic metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Volumes {
    pub cut: f64,
    pub fill: f64,
    /// What tunnels' bores take out.
    pub tunnel: f64,
}

impl Terrain {
    /// Returns the width of a line's tunnels at their floor, and their height.
    pub fn tunnel_size(&self, ribbon: &Ribbon) -> DVec2 {
        Section::of(ribbon, &self.lattice).size()
    }

    /// Returns the earth that rails and stations move: all of it, or what lies within the radius of one rail's line.
    pub fn earthworks(&self, rail: Option<usize>) -> Volumes {
        let mut volumes = Volumes::default();
        let Some(rail) = rail else {
            volumes.tunnel =
                self.network().lines.iter().map(|line| self.tunnel_volume(line)).fold(0.0, |sum, volume| sum + volume);
            for key in self.heights().tiles().unshared(self.land_heights().tiles()) {
                self.add_moved_earth(key, |_| true, &mut volumes);
            }
            return volumes;
        };
        let Some(line) = self.network().line_of(rail) else { return volumes };
        volumes.tunnel = self.tunnel_volume(line);
        let radius = line.influence_radius;
        let mut distances = [0.0; TILE * TILE];
        for key in self.lattice.points_in(line.plan.area.grow(radius.into())).tiles().points() {
            let samples = self.heights().tile_rect(key);
            let near = line.plan.segments_near(self.lattice.area_of(samples).grow(radius.into()));
            let beds: Vec<_> =
                near.filter(|&segment| line.is_on_ground(segment)).map(|segment| line.plan.segments[segment]).collect();
            if !beds.is_empty() {
                fill_distances(&beds, &self.lattice, samples, &mut distances);
                self.add_moved_earth(key, |sample| distances[samples.index(sample)] <= radius, &mut volumes);
            }
        }
        volumes
    }

    /// Returns the earth that is moved within a station's blend, and nearer to it than to any other footprint.
    pub fn station_earthworks(&self, station: usize) -> Volumes {
        let mut volumes = Volumes::default();
        let Some(platform) = self.network().platforms.of_station(station) else { return volumes };
        let Some(pad) = platform.pad() else { return volumes };
        let belongs_to_station = |sample: IVec2| {
            let at = self.lattice.position(sample);
            let distance = pad.distance(at);
            let is_in_reach = distance <= pad.blend_distance.max(self.lattice.diagonal());
            is_in_reach
                && (distance <= 0.0 || self.footprints().nearest(at, distance, Some(platform.stamp())).is_none())
        };
        for key in self.lattice.points_in(pad.earthworks_area(&self.lattice)).tiles().points() {
            self.add_moved_earth(key, belongs_to_station, &mut volumes);
        }
        volumes
    }

    /// Returns how much more earth is moved than for another terrain on the same land.
    pub(super) fn earthworks_beyond(&self, other: &Self) -> Volumes {
        let tiles: Vec<_> = self.heights().tiles().unshared(other.heights().tiles()).collect();
        let differences = self.footprints().differences(other.footprints());
        let [before, after] = [(other, false), (self, true)].map(|(terrain, is_new)| {
            let footprints =
                differences.iter().filter_map(|difference| if is_new { difference.new } else { difference.old });
            let tunnels = footprints.filter_map(|footprint| Some(terrain.tunnel_volume(footprint.ribbon()?)));
            let mut volumes = Volumes { tunnel: tunnels.fold(0.0, |sum, volume| sum + volume), ..Volumes::default() };
            for &key in &tiles {
                terrain.add_moved_earth(key, |_| true, &mut volumes);
            }
            volumes
        });
        Volumes { cut: after.cut - before.cut, fill: after.fill - before.fill, tunnel: after.tunnel - before.tunnel }
    }

    fn tunnel_volume(&self, ribbon: &Ribbon) -> f64 {
        let segments = ribbon.plan.segments.iter().zip(&ribbon.structures);
        let length: f64 = segments
            .filter(|&(_, &structure)| structure == Structure::Tunnel)
            .map(|(segment, _)| segment.along.length())
            .sum();
        if length > 0.0 { length * Section::of(ribbon, &self.lattice).area() } else { 0.0 }
    }

    /// Adds the cut and the fill at the samples of a tile that count.
    fn add_moved_earth(&self, key: IVec2, counts: impl Fn(IVec2) -> bool, volumes: &mut Volumes) {
        let Some((built, land)) = self.heights().tile(key).zip(self.land_heights().tile(key)) else { return };
        for sample in self.heights().tile_rect(key).points() {
            let index = Rect::of_tile(key).index(sample);
            if built.as_flattened()[index] == land.as_flattened()[index] || !counts(sample) {
                continue;
            }
            // A sample on the edge stands for half a cell.
            let is_on_edge = sample.cmpeq(IVec2::ZERO) | sample.cmpeq(self.lattice.size - 1);
            let area =
                (self.lattice.spacing * DVec2::select(is_on_edge, DVec2::splat(0.5), DVec2::ONE)).element_product();
            let raised = f64::from(built.as_flattened()[index] - land.as_flattened()[index]) * area;
            if raised > 0.0 { volumes.fill += raised } else { volumes.cut -= raised }
        }
    }
}
