//! The released maps.

use belvedere_internal::terrain::Map as Current;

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

    pub(super) fn current(&self) -> Current {
        match self.clone() {
            Self::Height => Current::Height,
            Self::NaturalHeight => Current::NaturalHeight,
            Self::CutFill => Current::CutFill,
            Self::Slope => Current::Slope,
            Self::SlopeLimit => Current::SlopeLimit,
            Self::BiomeId => Current::BiomeId,
            Self::Opening => Current::Opening,
            Self::RailDistance(group) => Current::RailDistance(group),
            Self::StationDistance(group) => Current::StationDistance(group),
            Self::OpenRailDistance(group) => Current::OpenRailDistance(group),
            Self::Trace(kind) => Current::Trace(kind),
            Self::Mask(index) => Current::Mask(index),
            Self::Channel(index) => Current::Channel(index),
            Self::PlatformMask => Current::PlatformMask(None),
            Self::RailMask => Current::RailMask(None),
        }
    }

    /// Returns `None` for a newer map.
    pub(super) fn released(map: Current) -> Option<Self> {
        Some(match map {
            Current::Height => Self::Height,
            Current::NaturalHeight => Self::NaturalHeight,
            Current::CutFill => Self::CutFill,
            Current::Slope => Self::Slope,
            Current::SlopeLimit => Self::SlopeLimit,
            Current::BiomeId => Self::BiomeId,
            Current::Opening => Self::Opening,
            Current::RailDistance(group) => Self::RailDistance(group),
            Current::StationDistance(group) => Self::StationDistance(group),
            Current::OpenRailDistance(group) => Self::OpenRailDistance(group),
            Current::Trace(kind) => Self::Trace(kind),
            Current::Mask(index) => Self::Mask(index),
            Current::Channel(index) => Self::Channel(index),
            Current::PlatformMask(None) => Self::PlatformMask,
            Current::RailMask(None) => Self::RailMask,
            _ => return None,
        })
    }
}
