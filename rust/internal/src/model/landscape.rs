//! The settings of generated land.

use super::diagnostic::Checker;
use crate::setting::Setting;

const SHARE: [f32; 2] = [0.0, 1.0];

pub const RANGE_WIDTH: Setting =
    Setting::new("range_width", 2000.0, [100.0, 100_000.0]).slider(250.0, 16_000.0, 1.0).exponential().unit("m");
pub const VALLEY_WIDTH: Setting = Setting::new("valley_width", 0.5, SHARE);
pub const SHARPNESS: Setting = Setting::new("sharpness", 1.0, SHARE);
pub const BRANCHING: Setting = Setting::new("branching", 0.5, SHARE);
pub const PLATEAU: Setting = Setting::new("plateau", 0.0, SHARE);
pub const SCREE: Setting = Setting::new("scree", 0.5, SHARE);
pub const COAST: Setting = Setting::new("coast", 0.0, SHARE);
pub const GULLIES: Setting = Setting::new("gullies", 0.5, SHARE);
pub const CRAGS: Setting = Setting::new("crags", 0.5, SHARE);
pub const LEDGES: Setting = Setting::new("ledges", 0.3, SHARE);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Landscape {
    /// About the metres from a main valley to the middle of the range beside it. All else is in proportion to it.
    pub range_width: f32,
    pub ranges: RangeShape,
    /// How far the sea reaches inland. At 0 there is none.
    pub coast: f32,
    pub relief: Relief,
}

/// What the ranges are solved from, each from 0 to 1. They are solved again only when this or the seed changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RangeShape {
    pub valley_width: f32,
    pub sharpness: f32,
    pub branching: f32,
    pub plateau: f32,
    pub scree: f32,
}

/// The fine relief that is laid over ranges, heightmaps and landforms. Each is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Relief {
    pub gullies: f32,
    pub crags: f32,
    pub ledges: f32,
}

impl Default for Landscape {
    fn default() -> Self {
        Self {
            range_width: RANGE_WIDTH.initial(),
            ranges: RangeShape {
                valley_width: VALLEY_WIDTH.initial(),
                sharpness: SHARPNESS.initial(),
                branching: BRANCHING.initial(),
                plateau: PLATEAU.initial(),
                scree: SCREE.initial(),
            },
            coast: COAST.initial(),
            relief: Relief { gullies: GULLIES.initial(), crags: CRAGS.initial(), ledges: LEDGES.initial() },
        }
    }
}

impl Landscape {
    /// Returns the nominal metres in a metre. All sizes of features are given in those.
    pub fn nominal_scale(&self) -> f32 {
        RANGE_WIDTH.initial() / self.range_width
    }

    pub(crate) fn repair(&mut self, check: &mut Checker) {
        for (setting, value) in [
            (RANGE_WIDTH, &mut self.range_width),
            (VALLEY_WIDTH, &mut self.ranges.valley_width),
            (SHARPNESS, &mut self.ranges.sharpness),
            (BRANCHING, &mut self.ranges.branching),
            (PLATEAU, &mut self.ranges.plateau),
            (SCREE, &mut self.ranges.scree),
            (COAST, &mut self.coast),
            (GULLIES, &mut self.relief.gullies),
            (CRAGS, &mut self.relief.crags),
            (LEDGES, &mut self.relief.ledges),
        ] {
            check.named(format_args!("The landscape's {}", setting.name), setting, value);
        }
    }
}
