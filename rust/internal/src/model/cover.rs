//! Biomes that are painted for cover alone.

use super::controls::BiomePixel;
use crate::grid::Raster;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cover {
    /// The ids of the biomes that leave the shape of the ground to what lies under them.
    pub biomes: Vec<u8>,
    /// The biomes that were there before. It is read only where the biome map has cover, and is biome 0 when absent.
    pub under: Option<Raster<BiomePixel>>,
}

impl Cover {
    pub fn is_on(&self, [first, second, share]: BiomePixel) -> bool {
        self.biomes.contains(&first) || share > 0 && self.biomes.contains(&second)
    }
}
