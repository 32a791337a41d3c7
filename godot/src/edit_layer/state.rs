//! All that a layer holds at one time, for copies, undo and telling whether it is saved.

use super::TerrainEditLayer;
use crate::erosion::Making;
use crate::stored::Stored;
use crate::{aftermath, threads};
use belvedere_internal::model::layer::Layer;
use godot::prelude::*;

/// A layer's properties apart from its contents.
#[derive(Clone, PartialEq)]
pub struct Settings {
    name: String,
    kind: i32,
    visible: bool,
    locked: bool,
    /// The bits of the two alphas, so that NaN equals itself.
    height_alpha: u64,
    weight_alpha: u64,
    making: Option<Making>,
}

/// All that a layer holds at one time. It shares the layer's chunks.
#[derive(Clone)]
pub struct LayerState {
    settings: Settings,
    contents: Stored<Layer>,
}

impl PartialEq for LayerState {
    fn eq(&self, other: &Self) -> bool {
        self.settings == other.settings && self.contents.value() == other.contents.value()
    }
}

impl TerrainEditLayer {
    pub(super) fn settings(&self) -> Settings {
        Settings {
            name: self.base().get_name().into(),
            kind: self.kind,
            visible: self.visible,
            locked: self.locked,
            height_alpha: self.height_alpha.to_bits(),
            weight_alpha: self.weight_alpha.to_bits(),
            making: self.making.clone(),
        }
    }

    pub fn state(&self) -> LayerState {
        LayerState { settings: self.settings(), contents: self.contents.clone() }
    }

    pub fn put_back(this: &Gd<Self>, state: &LayerState) {
        let LayerState { settings, contents } = state;
        aftermath::change(this, |layer| {
            layer.kind = settings.kind;
            layer.visible = settings.visible;
            layer.locked = settings.locked;
            layer.height_alpha = f64::from_bits(settings.height_alpha);
            layer.weight_alpha = f64::from_bits(settings.weight_alpha);
            layer.making.clone_from(&settings.making);
            layer.contents.assign(contents);
        });
        // This emits `changed`, so it comes when the layer is whole and no longer borrowed.
        this.clone().set_name(&settings.name);
    }

    /// Takes the settings as they are now for those of its file, unless those are known.
    pub fn note_settings(&self) {
        threads::lock(&self.saved_settings).get_or_insert_with(|| self.settings());
    }
}
