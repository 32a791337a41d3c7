//! Where a rule, or a texture's weight, may differ between two terrains on one lattice.

use super::Change;
use super::swatch::Swatch;
use super::wetness::SHORE_REACH;
use crate::geometry::Area;
use crate::grid::{Dirty, Raster, Rect};
use crate::model::dressing::{TINT_MAPS, WETNESS};
use crate::model::rule::Rule;
use crate::terrain::{Map, Measure, Terrain};

/// Two terrains and their difference. Its methods return samples.
#[derive(Clone, Copy)]
pub struct Staleness<'a> {
    pub old: &'a Terrain,
    pub new: &'a Terrain,
    pub change: &'a Change,
}

impl Staleness<'_> {
    fn everywhere(&self) -> Dirty {
        self.new.lattice.rect().into()
    }

    fn within(&self, metres: f64, of: &Dirty) -> Dirty {
        of.map(|rect| rect.grow((metres / self.new.lattice.spacing.x).min(1e6) as i32 + 2))
    }

    pub fn of_paint(&self, paint: impl Fn(&Terrain) -> Option<&Raster<u8>>) -> Dirty {
        Raster::changed_samples([self.old, self.new].map(&paint), &self.new.lattice, |pixels| pixels.spacing)
    }

    pub fn of_measure(&self, measure: Measure) -> Dirty {
        self.change.heights.map(|rect| rect.grow(self.new.shape.reach(measure)))
    }

    pub fn of_shores(&self) -> Dirty {
        let beside_water = if self.new.water().is_empty() { Dirty::default() } else { self.of_slopes() };
        self.within(SHORE_REACH, &self.change.water).with(&beside_water)
    }

    fn of_slopes(&self) -> Dirty {
        self.change.heights.map(|rect| rect.grow(1))
    }

    pub fn of_wetness(&self) -> Dirty {
        self.of_measure(Measure::Occlusion)
            .with(&self.of_shores())
            .with(&self.change.of_map("flow").into())
            .with(&self.of_paint(|terrain| terrain.inputs.dressing.tint[WETNESS].as_ref()))
    }

    fn of_noise(&self) -> Dirty {
        if self.old.inputs.noise_offset == self.new.inputs.noise_offset { Dirty::default() } else { self.everywhere() }
    }

    /// `reach` is the greatest value of a distance that makes any difference.
    fn of_map(&self, name: &str, reach: f32) -> Dirty {
        let map = self.new.map_named(name);
        if map != self.old.map_named(name) {
            return self.everywhere();
        }
        let changed = self.change.of_map(name);
        match map {
            Some(Map::Noise(_)) => self.of_noise(),
            Some(Map::WaterDistance) => self.within(reach.into(), &self.change.water),
            _ if changed.is_empty() => Dirty::default(),
            Some(Map::RailDistance(None) | Map::OpenRailDistance(None) | Map::StationDistance(None))
                if has_all_on_terrain(self.old) && has_all_on_terrain(self.new) =>
            {
                self.within(reach.into(), &self.change.holds)
            }
            Some(Map::WaterDepth) => self.change.water.clone(),
            Some(Map::Height) => self.change.heights.clone(),
            Some(Map::Slope | Map::Aspect) => self.of_slopes(),
            Some(Map::Opening) => self.change.openings.clone(),
            Some(Map::Shape(measure)) => self.of_measure(measure),
            Some(Map::Wetness) => self.of_wetness(),
            Some(Map::Texture(_)) => self.of_textures(),
            _ => changed.into(),
        }
    }

    pub fn of_rules(&self, rules: &[Rule]) -> Dirty {
        let of_noise = if rules.iter().any(Rule::has_noise) { self.of_noise() } else { Dirty::default() };
        rules.iter().fold(of_noise, |all, rule| all.with(&self.of_map(&rule.map, rule.reach())))
    }

    pub fn of_painted_weight(&self, slot: usize) -> Dirty {
        self.of_paint(|terrain| terrain.inputs.controls.textures.get(slot)?.paint.as_ref())
            .with(&self.of_paint(|terrain| terrain.inputs.controls.restored.as_ref()))
    }

    pub fn of_automatic_weight(&self, slot: usize) -> Dirty {
        let [before, after] = [self.old, self.new].map(|terrain| {
            let texture = terrain.inputs.controls.textures.get(slot)?;
            Some((&texture.biomes, &texture.map, terrain.inputs.dressing.rules_of(slot)))
        });
        if before != after {
            return self.everywhere();
        }
        let Some((biomes, map, rules)) = after else { return Dirty::default() };
        let is_usable = |name: &str| !name.starts_with("texture:");
        let of_biomes = if biomes.is_empty() { Rect::default() } else { self.change.of_map("biome_id") };
        let of_map = if is_usable(map) { self.of_map(map, f32::INFINITY) } else { Dirty::default() };
        let of_rules =
            if rules.iter().all(|rule| is_usable(&rule.map)) { self.of_rules(rules) } else { Dirty::default() };
        of_rules.with(&of_map).with(&of_biomes.into())
    }

    pub fn of_colors(&self) -> Dirty {
        let [old, new] = [self.old, self.new].map(|terrain| &terrain.inputs.controls);
        if old.palette() != new.palette() {
            return self.everywhere();
        }
        let of_tint = |map: usize| self.of_paint(|terrain| terrain.inputs.dressing.tint[map].as_ref());
        let of_land = self.of_textures().with(&self.of_shores()).with(&self.change.of_map("biome_id").into());
        let samples = (0..TINT_MAPS).fold(of_land, |all, map| all.with(&of_tint(map)));
        samples.map(|rect| rect.grow(Swatch::WIDEST_STEP))
    }

    /// Every slot's share depends on all the others.
    pub fn of_textures(&self) -> Dirty {
        let count = self.new.inputs.controls.textures.len();
        let placings = &self.new.inputs.dressing.placings;
        if count != self.old.inputs.controls.textures.len() || *placings != self.old.inputs.dressing.placings {
            return self.everywhere();
        }
        let of_slot = |slot: usize| self.of_automatic_weight(slot).with(&self.of_painted_weight(slot));
        (0..count).fold(self.of_slopes(), |all, slot| all.with(&of_slot(slot)))
    }
}

/// Rails and stations off the terrain move no samples, and yet are measured to.
fn has_all_on_terrain(terrain: &Terrain) -> bool {
    let is_on_terrain = |area: Area| terrain.lattice.holds(area.low) && terrain.lattice.holds(area.high);
    let network = terrain.network();
    network.lines.iter().all(|line| is_on_terrain(line.plan.area))
        && network.pads().all(|(_, pad)| is_on_terrain(Area::at(pad.centre)))
}
