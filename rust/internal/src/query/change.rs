//! What differs between two terrains, found by comparing them rather than by tracking edits.

use crate::grid::{Dirty, Raster, Rect, Sample};
use crate::solve::rail::Line;
use crate::solve::slope::Limits;
use crate::terrain::distance::Target;
use crate::terrain::{Map, Terrain};
use glam::{DVec3, IVec3, Vec3Swizzles};
use std::sync::Arc;

pub struct Change {
    /// Samples of the final ground.
    pub heights: Dirty,
    /// Samples whose biome, biome colour or masks differ.
    pub paint: Dirty,
    /// Samples on beds and platforms that have moved, whether or not the ground has.
    pub holds: Dirty,
    /// Samples at which the heightfield is cut differently.
    pub openings: Dirty,
    /// The volume's chunks that differ, have come or have gone.
    pub caves: Vec<IVec3>,
    /// Each map that differs, and a rectangle around all its samples that do. Maps that are gone are included.
    pub maps: Vec<(String, Rect)>,
}

impl Change {
    pub fn between(old: Option<&Terrain>, new: &Terrain) -> Self {
        let all = new.lattice.rect();
        let Some(old) = old.filter(|old| old.lattice == new.lattice) else {
            let maps = new.map_names().into_iter().map(|name| (name, all)).collect();
            let caves = old.into_iter().chain([new]).flat_map(|own| own.caves().chunks()).map(|(key, _)| key).collect();
            return Self {
                heights: all.into(),
                paint: all.into(),
                holds: all.into(),
                openings: all.into(),
                caves,
                maps,
            };
        };
        let both = [old, new];
        let [before, after] = both.map(|terrain| &terrain.inputs.controls);
        let heights = new.heights().diff(old.heights());
        let biomes = painted(both, |terrain| terrain.inputs.controls.biome_map.as_ref());
        let masks: Vec<_> = (0..before.masks.len().max(after.masks.len()))
            .map(|index| painted(both, |terrain| terrain.inputs.controls.masks.get(index)?.raster.as_ref()))
            .collect();
        let recoloured = before.palette() != after.palette();
        let paint = masks.iter().fold(if recoloured { all.into() } else { biomes.clone() }, Dirty::with);
        let (beds, yards) = (moved_beds(old, new), moved_yards(old, new));

        let openings = new.caves().openings.diff(&old.caves().openings);
        let same_step = old.inputs.height_step == new.inputs.height_step;
        let natural = if same_step { new.natural_heights().diff(old.natural_heights()).bounds() } else { all };
        let everywhere_unless = |same: bool| if same { Rect::default() } else { all };
        let same_lines = Arc::ptr_eq(&old.network, &new.network);
        let measured = |target: Target| everywhere_unless(same_lines || old.segments(&target) == new.segments(&target));
        let region = |map: Map| match map {
            Map::Height => heights.bounds(),
            Map::NaturalHeight => natural,
            Map::CutFill => heights.bounds().union(natural),
            Map::Slope => heights.map(|rect| rect.grow(1)).bounds().intersect(all),
            Map::SlopeLimit => Limits::changed(&old.inputs, &new.inputs).bounds(),
            Map::BiomeId => biomes.bounds(),
            Map::Mask(index) => masks[index].bounds(),
            Map::Trace(kind) => everywhere_unless(old.traces(kind).eq(new.traces(kind))),
            Map::Channel(index) => {
                painted(both, |terrain| terrain.inputs.controls.channels[index].raster.as_ref()).bounds()
            }
            Map::PlatformMask => yards.bounds(),
            Map::RailMask => beds.bounds(),
            Map::Opening => openings.bounds(),
            Map::RailDistance(group) => measured(Target::Rails(group)),
            Map::OpenRailDistance(group) => measured(Target::OpenRails(group)),
            Map::StationDistance(group) => measured(Target::Stations(group)),
        };
        let mut names = new.map_names();
        let gone: Vec<_> = old.map_names().into_iter().filter(|name| !names.contains(name)).collect();
        names.extend(gone);
        let maps = names.into_iter().map(|name| {
            let rect =
                new.map_named(&name).filter(|map| old.map_named(&name).as_ref() == Some(map)).map_or(all, region);
            (name, rect)
        });
        let maps = maps.filter(|(_, rect)| !rect.is_empty()).collect();
        Self { maps, paint, holds: beds.with(&yards), heights, openings, caves: new.caves().differing(old.caves()) }
    }

    /// Where one map differs.
    pub fn of_map(&self, name: &str) -> Rect {
        self.maps.iter().find(|(own, _)| own == name).map_or(Rect::default(), |&(_, rect)| rect)
    }
}

fn painted<'a, T: Sample>(both: [&'a Terrain; 2], raster: impl Fn(&'a Terrain) -> Option<&'a Raster<T>>) -> Dirty {
    Raster::changed_samples(both.map(raster), &both[1].lattice, |pixels| pixels.spacing)
}

fn moved_beds(old: &Terrain, new: &Terrain) -> Dirty {
    let (lattice, mut dirty) = (&new.lattice, Dirty::default());
    let mut add = |line: &Line, points: &[DVec3]| {
        for run in points.chunks(32) {
            let corner = |pick: fn(DVec3, DVec3) -> DVec3| run.iter().copied().fold(run[0], pick).xz();
            let margin = line.half_bed() + 2.0;
            dirty
                .add(lattice.cover(corner(DVec3::min) - margin, corner(DVec3::max) + margin).intersect(lattice.rect()));
        }
    };
    for index in 0..old.network.lines.len().max(new.network.lines.len()) {
        let lines = [old, new].map(|terrain| terrain.network.lines.get(index));
        let (head, tail) = match lines {
            [Some(a), Some(b)] if a.settings == b.settings => {
                // A point counts with the structures on both sides of it.
                let [a, b] = [a, b].map(|line| {
                    let sides = |index: usize| [index.wrapping_sub(1), index].map(|side| line.structures.get(side));
                    line.points.iter().enumerate().map(move |(index, point)| (point, sides(index)))
                });
                let head = a.clone().zip(b.clone()).take_while(|(a, b)| a == b).count();
                (head, a.skip(head).rev().zip(b.skip(head).rev()).take_while(|(a, b)| a == b).count())
            }
            _ => (0, 0),
        };
        for line in lines.into_iter().flatten() {
            add(line, &line.points[head..line.points.len() - tail]);
        }
    }
    dirty
}

fn moved_yards(old: &Terrain, new: &Terrain) -> Dirty {
    let [a, b] = [old, new].map(|terrain| &terrain.network.platforms);
    let moved =
        a.iter().filter(|platform| !b.contains(platform)).chain(b.iter().filter(|platform| !a.contains(platform)));
    let reach = moved.map(|platform| {
        let ((low, high), yard) = (platform.bounds(1.0), platform.yard_radius + 1.0);
        new.lattice.cover(low.min(platform.centre - yard), high.max(platform.centre + yard))
    });
    reach.map(|rect| rect.intersect(new.lattice.rect())).collect()
}
