//! The maps that a terrain offers, and the table that names and describes them.

use super::{Measure, Terrain};
use crate::model::rule::NOISE_SIZE;
use std::collections::BTreeSet;

/// One that holds a group's name is of the lines or stations in that group, and otherwise of all.
#[derive(Clone, Debug, PartialEq)]
pub enum Map {
    Height,
    NaturalHeight,
    /// Height less natural height.
    CutFill,
    Slope,
    SlopeLimit,
    BiomeId,
    RailDistance(Option<String>),
    StationDistance(Option<String>),
    /// To the lines where they are not in a tunnel.
    OpenRailDistance(Option<String>),
    /// 1 where the heightfield has a hole, or has been dug away or buried.
    Opening,
    PlatformMask(Option<String>),
    /// Flow (0) or sediment (1) from the landscape, the landforms and the visible erosion layers.
    Trace(usize),
    RailMask(Option<String>),
    /// By its place among the control layers' masks.
    Mask(usize),
    Channel(usize),
    WaterDepth,
    /// To the nearest water, and 0 on it.
    WaterDistance,
    /// The height less that of the land, which is what rails and stations have cut or filled.
    Earthworks,
    /// The compass bearing that the ground faces. North is -Z.
    Aspect,
    Shape(Measure),
    Wetness,
    /// By the width in metres of its largest patches.
    Noise(f32),
    /// The share that a slot is drawn with.
    Texture(usize),
}

/// What a map's values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// Metres above the terrain's origin.
    Elevation,
    Metres,
    /// Metres to something, which change no faster than the place does.
    Distance,
    Degrees,
    /// Degrees round the compass.
    Bearing,
    /// From 0 to 1.
    Share,
    /// From -1 to 1.
    Signed,
    /// Whole numbers, which are never interpolated.
    Id,
}

/// Whose groups a map can be narrowed to, by adding a colon and the group to its name.
#[derive(Clone, Copy, PartialEq)]
enum Groups {
    None,
    OfRails,
    OfStations,
}

/// A map that every terrain has.
pub struct BuiltInMap {
    pub name: &'static str,
    pub quantity: Quantity,
    groups: Groups,
    make: fn(Option<String>) -> Map,
}

const fn row(name: &'static str, quantity: Quantity, groups: Groups, make: fn(Option<String>) -> Map) -> BuiltInMap {
    BuiltInMap { name, quantity, groups, make }
}

pub const BUILT_IN_MAPS: &[BuiltInMap] = &[
    row("height", Quantity::Elevation, Groups::None, |_| Map::Height),
    row("natural_height", Quantity::Elevation, Groups::None, |_| Map::NaturalHeight),
    row("cut_fill", Quantity::Metres, Groups::None, |_| Map::CutFill),
    row("slope", Quantity::Degrees, Groups::None, |_| Map::Slope),
    row("slope_limit", Quantity::Degrees, Groups::None, |_| Map::SlopeLimit),
    row("biome_id", Quantity::Id, Groups::None, |_| Map::BiomeId),
    row("rail_distance", Quantity::Distance, Groups::OfRails, Map::RailDistance),
    row("station_distance", Quantity::Distance, Groups::OfStations, Map::StationDistance),
    row("open_rail_distance", Quantity::Distance, Groups::OfRails, Map::OpenRailDistance),
    row("opening", Quantity::Share, Groups::None, |_| Map::Opening),
    row("flow", Quantity::Share, Groups::None, |_| Map::Trace(0)),
    row("sediment", Quantity::Share, Groups::None, |_| Map::Trace(1)),
    row("water_depth", Quantity::Metres, Groups::None, |_| Map::WaterDepth),
    row("water_distance", Quantity::Distance, Groups::None, |_| Map::WaterDistance),
    row("earthworks", Quantity::Metres, Groups::None, |_| Map::Earthworks),
    row("aspect", Quantity::Bearing, Groups::None, |_| Map::Aspect),
    row("broad_slope", Quantity::Degrees, Groups::None, |_| Map::Shape(Measure::BroadSlope)),
    row("curvature", Quantity::Signed, Groups::None, |_| Map::Shape(Measure::Curvature)),
    row("occlusion", Quantity::Share, Groups::None, |_| Map::Shape(Measure::Occlusion)),
    row("talus", Quantity::Share, Groups::None, |_| Map::Shape(Measure::Talus)),
    row("wetness", Quantity::Share, Groups::None, |_| Map::Wetness),
    row("mask:platform", Quantity::Share, Groups::OfStations, Map::PlatformMask),
    row("mask:rail", Quantity::Share, Groups::OfRails, Map::RailMask),
];

impl Map {
    pub fn quantity(&self) -> Quantity {
        let is_it = |row: &&BuiltInMap| match (row.make)(None) {
            map @ Self::Shape(_) => map == *self,
            map => std::mem::discriminant(&map) == std::mem::discriminant(self),
        };
        match BUILT_IN_MAPS.iter().find(is_it) {
            Some(row) => row.quantity,
            None if matches!(self, Self::Channel(_)) => Quantity::Id,
            None => Quantity::Share,
        }
    }
}

impl Terrain {
    /// Any group may be named. One with no members is infinitely far away.
    pub fn map_named(&self, name: &str) -> Option<Map> {
        if let Some(row) = BUILT_IN_MAPS.iter().find(|row| row.name == name) {
            return Some((row.make)(None));
        }
        let controls = &self.inputs.controls;
        let painted = match name.split_once(':')? {
            ("channel", name) => controls.channels.iter().position(|channel| channel.name == name).map(Map::Channel),
            ("mask", name) => controls.masks.iter().position(|mask| mask.name == name).map(Map::Mask),
            ("texture", slot) => slot.parse().ok().filter(|&slot| slot < controls.textures.len()).map(Map::Texture),
            ("noise", size) => size.parse().ok().and_then(|size| NOISE_SIZE.accept(size).ok()).map(Map::Noise),
            _ => None,
        };
        let of_group =
            |row: &BuiltInMap| Some((row.make)(Some(name.strip_prefix(row.name)?.strip_prefix(':')?.into())));
        painted.or_else(|| BUILT_IN_MAPS.iter().filter(|row| row.groups != Groups::None).find_map(of_group))
    }

    pub fn map_names(&self) -> Vec<String> {
        let controls = &self.inputs.controls;
        // Without water its distance is infinite everywhere, which a program that reads every map may not expect.
        let is_listed = |row: &&BuiltInMap| (row.make)(None) != Map::WaterDistance || !self.water().is_empty();
        let mut names: Vec<_> = BUILT_IN_MAPS.iter().filter(is_listed).map(|row| row.name.to_owned()).collect();
        names.extend(controls.masks.iter().filter(|mask| !mask.is_vacant()).map(|mask| format!("mask:{}", mask.name)));
        names.extend(controls.channels.iter().map(|channel| format!("channel:{}", channel.name)));
        names.extend((0..controls.textures.len()).map(|slot| format!("texture:{slot}")));
        let rail_groups: BTreeSet<_> = self.network().lines.iter().flat_map(|line| &line.groups).collect();
        let station_groups: BTreeSet<_> = self.inputs.stations.iter().flat_map(|station| &station.groups).collect();
        let mut of_groups = BTreeSet::new();
        for row in BUILT_IN_MAPS {
            let groups = match row.groups {
                Groups::None => continue,
                Groups::OfRails => &rail_groups,
                Groups::OfStations => &station_groups,
            };
            of_groups.extend(
                groups.iter().map(|group| format!("{}:{group}", row.name)).filter(|name| !names.contains(name)),
            );
        }
        names.extend(of_groups);
        names
    }
}
