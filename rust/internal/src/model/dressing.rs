//! What decides the look of the ground beyond the control maps: where textures go by rule, and the painted tint.

use super::controls::MAX_TEXTURES;
use super::diagnostic::{Checker, Code, Diagnostic};
use super::rule::{MAX_RULES, Rule};
use crate::grid::Raster;

/// The painted maps of the tint: how much red, green and blue it takes away, and then the wetness.
pub const TINT_MAPS: usize = 4;
pub const WETNESS: usize = 3;

/// Where one texture appears by itself, apart from its biomes and its map.
#[derive(Clone, Debug, PartialEq)]
pub struct Placing {
    /// What messages call the texture.
    pub name: String,
    pub is_automatic: bool,
    /// The least and the greatest slope that it covers, in degrees.
    pub slopes: [f32; 2],
    pub slope_feather: f32,
    /// Whether it covers the floors, the walls and the roofs of caves.
    pub cave_surfaces: [bool; 3],
    pub rules: Vec<Rule>,
}

impl Default for Placing {
    fn default() -> Self {
        Self {
            name: String::new(),
            is_automatic: false,
            slopes: [0.0, 90.0],
            slope_feather: 0.0,
            cave_surfaces: [false; 3],
            rules: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dressing {
    /// One for each of the controls' textures, in their order. Those past the last are only painted.
    pub placings: Vec<Placing>,
    /// Each is zero everywhere when absent.
    pub tint: [Option<Raster<u8>>; TINT_MAPS],
}

impl Dressing {
    pub fn rules_of(&self, slot: usize) -> &[Rule] {
        self.placings.get(slot).map_or(&[], |placing| &placing.rules)
    }

    /// Returns the slots that cover caves' floors, walls and roofs. A floor or a roof with none takes the walls'.
    pub fn cave_slots(&self) -> [Option<usize>; 3] {
        let [floor, wall, roof] =
            [0, 1, 2].map(|surface| self.placings.iter().rposition(|placing| placing.cave_surfaces[surface]));
        [floor.or(wall), wall, roof.or(wall)]
    }

    pub(super) fn repair(&mut self, found: &mut Vec<Diagnostic>) {
        self.placings.truncate(MAX_TEXTURES);
        for placing in &mut self.placings {
            placing.slopes = placing.slopes.map(|degrees| degrees.max(-90.0).min(180.0));
            placing.slope_feather = placing.slope_feather.max(0.0).min(180.0);
            let first = found.len();
            if placing.rules.len() > MAX_RULES {
                let message = format!("Only the first {MAX_RULES} auto_rules are used. Remove the rest.");
                found.push(Diagnostic::new(Code::BadSetting, message));
                placing.rules.truncate(MAX_RULES);
            }
            for rule in &mut placing.rules {
                rule.repair(&mut Checker { found, owner: None });
            }
            for diagnostic in &mut found[first..] {
                diagnostic.message = format!("In the texture \"{}\": {}", placing.name, diagnostic.message);
            }
        }
    }
}
