//! What differs between two terrains, found by comparing them rather than by tracking edits.

use super::Staleness;
use crate::geometry::Area;
use crate::grid::{Dirty, Lattice, Raster, Rect, Sample};
use crate::solve::footprint::{Difference, MASK_FADE, Ribbon};
use crate::solve::slope::Limits;
use crate::terrain::distance::Target;
use crate::terrain::{Map, Terrain};
use glam::{DVec3, IVec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Change {
    /// Samples of the final ground.
    pub heights: Dirty,
    /// Samples whose biome, biome colour or masks differ.
    pub paint: Dirty,
    /// Samples on beds, platforms and rivers that have moved, whether or not the ground has.
    pub holds: Dirty,
    /// Samples at which the water's level, depth or current differs.
    pub water: Dirty,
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
        let Some(old) = old.filter(|old| old.lattice == new.lattice) else { return Self::everywhere(old, new) };
        let both = [old, new];
        let [before, after] = both.map(|terrain| &terrain.inputs.controls);
        let heights = new.heights().diff(old.heights());
        let biomes = painted(both, |terrain| terrain.inputs.controls.biome_map.as_ref());
        let masks: Vec<_> = (0..before.masks.len().max(after.masks.len()))
            .map(|index| painted(both, |terrain| terrain.inputs.controls.masks.get(index)?.raster.as_ref()))
            .collect();
        let recoloured = before.palette() != after.palette();
        let paint = masks.iter().fold(if recoloured { all.into() } else { biomes.clone() }, Dirty::with);
        let differences = new.footprints().differences(old.footprints());
        let moved = |of_pads: bool, group: Option<&str>| {
            let parts = differences.iter().map(|difference| moved_part(difference, of_pads, group, &new.lattice));
            parts.fold(Dirty::default(), |all, part| all.with(&part))
        };

        let openings = new.caves().openings.diff(&old.caves().openings);
        let depths = new.changed_depths(old);
        let same_step = old.inputs.height_step == new.inputs.height_step;
        let natural = if same_step { new.natural_heights().diff(old.natural_heights()).bounds() } else { all };
        let everywhere_unless = |same: bool| if same { Rect::default() } else { all };
        let measured = |target: Target| {
            let is_same = |difference: &Difference| {
                let [old, new] =
                    [difference.old, difference.new].map(|side| side.map(|footprint| target.segments_of(footprint)));
                old.unwrap_or_default() == new.unwrap_or_default()
            };
            everywhere_unless(differences.iter().all(is_same))
        };
        let region = |map: Map| match map {
            Map::Height => heights.bounds(),
            Map::NaturalHeight => natural,
            Map::CutFill => heights.bounds().union(natural),
            Map::Earthworks => heights.bounds().union(new.land_heights().diff(old.land_heights()).bounds()),
            Map::Slope | Map::Aspect => heights.map(|rect| rect.grow(1)).bounds().intersect(all),
            Map::SlopeLimit => Limits::of(&new.inputs).changed_limits(&Limits::of(&old.inputs)).bounds(),
            Map::BiomeId => biomes.bounds(),
            Map::Mask(index) => masks[index].bounds(),
            Map::Trace(kind) => {
                let of_land = new.stages.traces[kind].diff(&old.stages.traces[kind]).bounds();
                everywhere_unless(old.traces(kind).eq(new.traces(kind))).union(of_land)
            }
            Map::Channel(index) => {
                painted(both, |terrain| terrain.inputs.controls.channels[index].raster.as_ref()).bounds()
            }
            Map::PlatformMask(group) => moved(true, group.as_deref()).bounds(),
            Map::RailMask(group) => moved(false, group.as_deref()).bounds(),
            Map::Opening => openings.bounds(),
            Map::WaterDepth => depths.map(|rect| rect.grow(1)).bounds().intersect(all),
            Map::WaterDistance => everywhere_unless(depths.is_empty()),
            Map::RailDistance(group) => measured(Target::Rails(group)),
            Map::OpenRailDistance(group) => measured(Target::OpenRails(group)),
            Map::StationDistance(group) => measured(Target::Stations(group)),
            Map::Shape(measure) => heights.map(|rect| rect.grow(new.shape.reach(measure))).bounds().intersect(all),
            // These are made from other maps, and are added once those are known.
            Map::Wetness | Map::Texture(_) | Map::Noise(_) => Rect::default(),
        };

        // A name that has come, has gone or stands for another map now differs everywhere.
        let mut names = new.map_names();
        let kept: FxHashSet<_> = names.iter().collect();
        let gone: Vec<_> = old.map_names().into_iter().filter(|name| !kept.contains(name)).collect();
        names.extend(gone);
        let maps = names.into_iter().map(|name| {
            let rect =
                new.map_named(&name).filter(|map| old.map_named(&name).as_ref() == Some(map)).map_or(all, region);
            (name, rect)
        });
        let maps = maps.filter(|(_, rect)| !rect.is_empty()).collect();
        let mut change = Self {
            maps,
            paint,
            holds: moved(false, None)
                .with(&moved(true, None))
                .with(&new.water().rivers.differing_samples(&old.water().rivers, &new.lattice)),
            water: new.water().currents.diff(&old.water().currents).with(&depths),
            heights,
            openings,
            caves: new.caves().differing(old.caves()),
        };
        change.add_derived_maps(old, new);
        change
    }

    /// Returns the change to a first terrain, or to one on another lattice.
    fn everywhere(old: Option<&Terrain>, new: &Terrain) -> Self {
        let all = new.lattice.rect();
        let chunks = old.into_iter().chain([new]).flat_map(|terrain| terrain.caves().chunks());
        Self {
            heights: all.into(),
            paint: all.into(),
            holds: all.into(),
            water: all.into(),
            openings: all.into(),
            caves: chunks.map(|(key, _)| key).collect(),
            maps: new.map_names().into_iter().map(|name| (name, all)).collect(),
        }
    }

    /// Textures may follow the wetness, so that comes first.
    fn add_derived_maps(&mut self, old: &Terrain, new: &Terrain) {
        let all = new.lattice.rect();
        let wetness = Staleness { old, new, change: self }.of_wetness().bounds().intersect(all);
        if !wetness.is_empty() {
            self.maps.push(("wetness".into(), wetness));
        }
        // A slot that has come or gone is listed already.
        let kept_slots = old.inputs.controls.textures.len().min(new.inputs.controls.textures.len());
        if kept_slots > 0 {
            let textures = Staleness { old, new, change: self }.of_textures().bounds().intersect(all);
            let slots = (0..kept_slots).filter(|_| !textures.is_empty());
            self.maps.extend(slots.map(|slot| (format!("texture:{slot}"), textures)));
        }
    }

    /// Returns the corners of a box around the ground that differs, as it was and as it is.
    pub fn bounds(&self, old: Option<&Terrain>, new: &Terrain) -> Option<[DVec3; 2]> {
        let is_resized = old.is_some_and(|old| old.lattice != new.lattice);
        let changed =
            self.heights.bounds().union(self.paint.bounds()).union(self.openings.bounds()).union(self.water.bounds());
        let mut boxes = Vec::new();
        for terrain in old.into_iter().chain([new]) {
            if !changed.is_empty() {
                let all = terrain.lattice.rect();
                // A sample shapes the cells all round it.
                let samples = if is_resized { all } else { changed.grow(1).intersect(all) };
                let [lowest, highest] = terrain.height_range(samples).map(f64::from);
                let Area { low, high } = terrain.lattice.area_of(samples);
                boxes.push([DVec3::new(low.x, lowest, low.y), DVec3::new(high.x, highest, high.y)]);
            }
            let caves = self.caves.iter().filter_map(|&key| terrain.caves().chunk(key));
            boxes.extend(caves.map(|surface| surface.bounds.map(|corner| corner.as_dvec3())));
        }
        boxes.into_iter().reduce(|[low, high], [other_low, other_high]| [low.min(other_low), high.max(other_high)])
    }

    /// Returns each rectangle in which some maps differ, with their names.
    pub fn maps_by_region(&self, all_samples: Rect) -> Vec<(Vec<String>, Rect)> {
        let mut groups: Vec<(Vec<String>, Rect)> = Vec::new();
        let mut places = FxHashMap::default();
        for (name, rect) in &self.maps {
            let place = *places.entry((rect.min, rect.max)).or_insert(groups.len());
            match groups.get_mut(place) {
                Some((names, _)) => names.push(name.clone()),
                None => groups.push((vec![name.clone()], *rect)),
            }
        }
        // A listener that keeps only the last it hears then has the heights, unless a map has changed everywhere.
        groups.sort_by_key(|(names, rect)| (*rect == all_samples, names.iter().any(|name| name == "height")));
        groups
    }

    /// Where one map differs.
    pub fn of_map(&self, name: &str) -> Rect {
        self.maps.iter().find(|(changed, _)| changed == name).map_or(Rect::default(), |&(_, rect)| rect)
    }
}

fn painted<'a, T: Sample>(both: [&'a Terrain; 2], raster: impl Fn(&'a Terrain) -> Option<&'a Raster<T>>) -> Dirty {
    Raster::changed_samples(both.map(raster), &both[1].lattice, |pixels| pixels.spacing)
}

/// Returns the samples on the part of a pad or a ribbon that has moved, or has joined or left a group.
fn moved_part(difference: &Difference, of_pads: bool, group: Option<&str>, lattice: &Lattice) -> Dirty {
    let sides = [difference.old, difference.new].map(|side| side.filter(|footprint| footprint.is_in(group)));
    let areas = match of_pads {
        true => match sides.map(|side| side?.pad()) {
            [old, new] if old == new => Vec::new(),
            pads => pads.into_iter().flatten().map(|pad| pad.mask_area()).collect(),
        },
        false => moved_stretches(sides.map(|side| Some(&**side?.ribbon()?))),
    };
    areas.into_iter().map(|area| lattice.points_in(area)).collect()
}

/// Returns areas around the points of two ribbons, apart from those that both start with or end with.
fn moved_stretches(ribbons: [Option<&Ribbon>; 2]) -> Vec<Area> {
    const POINTS_IN_AN_AREA: usize = 32;
    let mut same_head = 0;
    let mut same_tail = 0;
    if let [Some(old), Some(new)] = ribbons
        && (old.strength, old.is_built_on) == (new.strength, new.is_built_on)
    {
        // A point counts with the structures on both sides of it.
        let describe = |ribbon: &Ribbon, point: usize| {
            let structures = [point.wrapping_sub(1), point].map(|segment| ribbon.structures.get(segment).copied());
            (ribbon.points[point], ribbon.half_widths[point], ribbon.cross_slopes[point], structures)
        };
        let shorter = old.points.len().min(new.points.len());
        same_head = (0..shorter).take_while(|&point| describe(old, point) == describe(new, point)).count();
        let is_same_from_end =
            |&back: &usize| describe(old, old.points.len() - back) == describe(new, new.points.len() - back);
        same_tail = (1..=shorter - same_head).take_while(is_same_from_end).count();
    }
    let mut areas = Vec::new();
    for ribbon in ribbons.into_iter().flatten() {
        // A point shapes the segments on both sides of it, which are a metre long at most.
        let margin = ribbon.widest + MASK_FADE + 1.0;
        let stretches = ribbon.points[same_head..ribbon.points.len() - same_tail].chunks(POINTS_IN_AN_AREA);
        areas.extend(stretches.map(|points| Area::around(points.iter().map(|point| point.xz())).grow(margin)));
    }
    areas
}
