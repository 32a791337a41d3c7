//! The `TerrainLake` node.

use crate::hints::slider;
use crate::{aftermath, convert, feature};
use belvedere_internal::model::water::{self, Banks, LakeShape};
use glam::DAffine3;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

/// A lake whose level is the node's height.
///
/// With no [member outline] it floods the hollow that it stands in, and changes no ground. If it stands higher than that
/// hollow can hold, it is filled to the brim and the terrain reports `lake_spills`. With an outline it digs its own basin
/// and holds its rim, anywhere. Move, hide or delete the node, and the water follows.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct TerrainLake {
    /// The terrain that it is laid on. When empty, the nearest one above it in the scene tree.
    #[export]
    #[var(get, set, hint = NODE_TYPE, hint_string = "TerrainGenerator")]
    terrain: Option<Gd<Node3D>>,
    /// The corners of its shore, in order, along the node's X and Z. The properties below apply only with one.
    #[export]
    outline: PackedVector2Array,
    /// How far the corners of [member outline] are rounded. At 1 the shore is one smooth curve.
    #[export]
    #[var(hint = RANGE, hint_string = slider(water::SMOOTHING))]
    #[init(val = water::SMOOTHING.default)]
    outline_smoothing: f64,
    /// How deep it is dug. Land that is lower already stays so.
    #[export]
    #[var(hint = RANGE, hint_string = slider(water::LAKE_DEPTH))]
    #[init(val = water::LAKE_DEPTH.default)]
    depth: f64,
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

    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for TerrainLake {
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
impl TerrainLake {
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

impl TerrainLake {
    /// `space` is its own, as the terrain sees it.
    pub fn read(&self, space: DAffine3) -> LakeShape {
        LakeShape {
            space,
            outline: self.outline.as_slice().iter().copied().map(convert::dvec2).collect(),
            smoothing: self.outline_smoothing as f32,
            depth: self.depth as f32,
            banks: Banks { slope_degrees: self.bank_slope_degrees as f32, width: self.bank_width as f32 },
        }
    }
}
