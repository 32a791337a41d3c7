//! Which physics engine the project uses.

use godot::classes::ProjectSettings;
use godot::prelude::*;

pub fn is_jolt() -> bool {
    ProjectSettings::singleton().get_setting("physics/3d/physics_engine").to_string().contains("Jolt")
}
