//! The `TerrainRiver` node.

use crate::hints::slider;
use crate::{aftermath, feature};
use belvedere_internal::model::water::{self, Banks, RiverShape};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Curve, IPath3D, Path3D};
use godot::prelude::*;

/// A river, which flows from the first point of its curve to the last and carves its bed and its banks.
///
/// Only the plan of the curve counts: the river's level is fitted to the land, and never rises. Points without handles
/// are joined by a smooth curve. Where it touches a lake, the sea or another river, it has that water's level. Move, hide
/// or delete the node, and the ground follows.
#[derive(GodotClass)]
#[class(tool, init, base = Path3D)]
pub struct TerrainRiver {
    /// The terrain that it is laid on. When empty, the nearest one above it in the scene tree.
    #[export]
    #[var(get, set, hint = NODE_TYPE, hint_string = "TerrainGenerator")]
    terrain: Option<Gd<Node3D>>,
    /// The distance from one waterline to the other. It is never under about three of the terrain's cells.
    #[export]
    #[var(hint = RANGE, hint_string = slider(water::WIDTH))]
    #[init(val = water::WIDTH.default)]
    width: f64,
    /// Multiplies [member width], from the source to the mouth.
    #[export]
    pub width_curve: Option<Gd<Curve>>,
    /// How much it widens, narrows and wanders by itself. 0 is a canal.
    #[export]
    #[var(hint = RANGE, hint_string = slider(water::VARIATION))]
    #[init(val = water::VARIATION.default)]
    width_variation: f64,
    /// Picks where it widens and narrows.
    #[export]
    seed: i64,
    /// The depth of the water in its middle. It is deeper where it crosses a hollow.
    #[export]
    #[var(hint = RANGE, hint_string = slider(water::RIVER_DEPTH))]
    #[init(val = water::RIVER_DEPTH.default)]
    depth: f64,
    /// Multiplies [member depth], from the source to the mouth.
    #[export]
    pub depth_curve: Option<Gd<Curve>>,
    /// The speed of the water in its middle, where it is level. It runs up to four times as fast downhill.
    #[export_group(name = "Flow")]
    #[export]
    #[var(hint = RANGE, hint_string = slider(water::SPEED))]
    #[init(val = water::SPEED.default)]
    flow_speed: f64,
    /// How far its steep reaches are broken into pools and drops. At 0 they are even rapids.
    #[export]
    #[var(hint = RANGE, hint_string = slider(water::FALLS))]
    #[init(val = water::FALLS.default)]
    falls: f64,
    /// Where it is no wider than this, lines cross it on a culvert and not on a bridge.
    #[export]
    #[var(hint = RANGE, hint_string = slider(water::CULVERT_WIDTH))]
    #[init(val = water::CULVERT_WIDTH.default)]
    culvert_width: f64,
    /// How steeply the banks rise from the water. They are made gentler where the terrain's slope limit needs that.
    #[export_group(name = "Banks", prefix = "bank_")]
    #[export]
    #[var(hint = RANGE, hint_string = slider(water::BANK_SLOPE))]
    #[init(val = water::BANK_SLOPE.default)]
    bank_slope_degrees: f64,
    /// How far from the water the banks meet untouched land. A high bank takes more room by itself.
    #[export]
    #[var(hint = RANGE, hint_string = slider(water::BANK_WIDTH))]
    #[init(val = water::BANK_WIDTH.default)]
    bank_width: f64,

    base: Base<Path3D>,
}

#[godot_api]
impl IPath3D for TerrainRiver {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            self.base_mut().add_to_group(feature::GROUP);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        feature::warnings(self.get_target())
    }
}

#[godot_api]
impl TerrainRiver {
    /// Returns the terrain that it is laid on, or null.
    #[func]
    pub fn get_target(&self) -> Option<Gd<Node3D>> {
        feature::target_of(&self.base(), self.get_terrain())
    }

    /// Returns [member terrain].
    #[func]
    fn get_terrain(&self) -> Option<Gd<Node3D>> {
        aftermath::alive(&self.terrain)
    }

    /// Sets [member terrain].
    #[func]
    fn set_terrain(&mut self, terrain: Option<Gd<Node3D>>) {
        self.terrain = terrain;
        self.base_mut().update_configuration_warnings();
    }
}

impl TerrainRiver {
    /// Returns its shape, apart from its curves.
    pub fn read(&self) -> RiverShape {
        RiverShape {
            width: self.width as f32,
            depth: self.depth as f32,
            variation: self.width_variation as f32,
            seed: self.seed,
            speed: self.flow_speed as f32,
            falls: self.falls as f32,
            culvert_width: self.culvert_width as f32,
            banks: Banks { slope_degrees: self.bank_slope_degrees as f32, width: self.bank_width as f32 },
            ..RiverShape::default()
        }
    }
}
