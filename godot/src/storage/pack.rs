//! Packs a level for a saved game.
//!
//! The engine packs an instanced scene as that scene's name, and so drops what a player has done inside it. An instance
//! whose children are editable is packed with their properties.

use super::scenes;
use crate::tree;
use godot::global::Error;
use godot::prelude::*;

/// The classes of node that hold a player's work.
const CLASSES: [&str; 2] = ["TerrainGenerator", "TerrainScatter"];

pub fn with_work_in_instances(mut level: Gd<Node>) -> Result<Gd<PackedScene>, Error> {
    let mut opened = Vec::new();
    for class in CLASSES {
        for node in tree::descendants(&level, class).iter_shared() {
            for instance in scenes::owners(&node) {
                if level.is_ancestor_of(&instance) && !level.is_editable_instance(&instance) {
                    level.set_editable_instance(&instance, true);
                    opened.push(instance);
                }
            }
        }
    }
    let mut packed = PackedScene::new_gd();
    let result = packed.pack(&level);
    for instance in opened {
        level.set_editable_instance(&instance, false);
    }
    if result == Error::OK { Ok(packed) } else { Err(result) }
}
