//! The maps that a terrain offers, and their names.

use super::Terrain;

#[derive(Clone, Debug, PartialEq)]
pub enum Map {
    Height,
    NaturalHeight,
    /// Height less natural height.
    CutFill,
    /// Degrees, as is the limit.
    Slope,
    SlopeLimit,
    BiomeId,
    /// To all, or to those in a group.
    RailDistance(Option<String>),
    StationDistance(Option<String>),
    /// To the lines where they are not in a tunnel.
    OpenRailDistance(Option<String>),
    /// 1 where the heightfield has a hole, or has been dug away or buried.
    Opening,
    PlatformMask,
    /// Flow (0) or sediment (1) from the visible erosion layers.
    Trace(usize),
    RailMask,
    /// By its place among the control layers' masks.
    Mask(usize),
    Channel(usize),
}

impl Map {
    pub fn is_distance(&self) -> bool {
        matches!(self, Self::RailDistance(_) | Self::OpenRailDistance(_) | Self::StationDistance(_))
    }
}

const FIXED: [(&str, Map); 14] = [
    ("height", Map::Height),
    ("natural_height", Map::NaturalHeight),
    ("cut_fill", Map::CutFill),
    ("slope", Map::Slope),
    ("slope_limit", Map::SlopeLimit),
    ("biome_id", Map::BiomeId),
    ("rail_distance", Map::RailDistance(None)),
    ("station_distance", Map::StationDistance(None)),
    ("open_rail_distance", Map::OpenRailDistance(None)),
    ("opening", Map::Opening),
    ("flow", Map::Trace(0)),
    ("sediment", Map::Trace(1)),
    ("mask:platform", Map::PlatformMask),
    ("mask:rail", Map::RailMask),
];

impl Terrain {
    /// Any group may be named. One with no members is infinitely far away.
    pub fn map_named(&self, name: &str) -> Option<Map> {
        let fixed = FIXED.iter().find(|(own, _)| *own == name).map(|(_, map)| map.clone());
        fixed.or_else(|| match name.split_once(':')? {
            ("rail_distance", group) => Some(Map::RailDistance(Some(group.into()))),
            ("open_rail_distance", group) => Some(Map::OpenRailDistance(Some(group.into()))),
            ("station_distance", group) => Some(Map::StationDistance(Some(group.into()))),
            ("channel", name) => {
                self.inputs.controls.channels.iter().position(|own| own.name == name).map(Map::Channel)
            }
            ("mask", mask) => self.inputs.controls.masks.iter().position(|own| own.name == mask).map(Map::Mask),
            _ => None,
        })
    }

    pub fn map_names(&self) -> Vec<String> {
        let masks = self
            .inputs
            .controls
            .masks
            .iter()
            .filter(|mask| !mask.is_vacant())
            .map(|mask| format!("mask:{}", mask.name));
        let channels = self.inputs.controls.channels.iter().map(|channel| format!("channel:{}", channel.name));
        let rails = self
            .network
            .lines
            .iter()
            .flat_map(|line| &line.groups)
            .flat_map(|group| ["", "open_"].map(|part| format!("{part}rail_distance:{group}")));
        let stations = self.inputs.stations.iter().flat_map(|station| &station.groups);
        let groups: std::collections::BTreeSet<_> =
            rails.chain(stations.map(|group| format!("station_distance:{group}"))).collect();
        FIXED.iter().map(|(name, _)| (*name).to_owned()).chain(masks).chain(channels).chain(groups).collect()
    }
}
