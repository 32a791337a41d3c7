//! Lists and replaces the resources that hold the control layers' pixels.

use super::slot::Slot;
use super::{Address, TerrainControlLayers};
use crate::control_map::TerrainControlMap;
use godot::prelude::*;

impl TerrainControlLayers {
    /// The maps that it holds itself, by the names that their files get.
    pub fn own_maps(&self) -> Vec<(String, Gd<TerrainControlMap>)> {
        let mut maps = Vec::new();
        for (address, slot) in self.read_textures().iter_mut() {
            maps.extend(slot.map.clone().map(|map| (address.file_name(), map)));
        }
        maps.extend(self.restored.clone().map(|map| ("restored".into(), map)));
        maps
    }

    /// Those of its textures and channels too.
    pub(super) fn control_maps(&self) -> Vec<(String, Gd<TerrainControlMap>)> {
        let paint = |(name, holder): (String, Gd<Resource>)| Some((name, holder.get("paint").try_to().ok()?));
        self.own_maps().into_iter().chain(self.dressing().into_iter().filter_map(paint)).collect()
    }

    /// Puts another map in the place of one that it holds itself.
    pub fn replace_map(&mut self, old: &Gd<TerrainControlMap>, new: Gd<TerrainControlMap>) {
        let new = Some(TerrainControlMap::claimed(new, self.id(), false));
        if self.restored.as_ref() == Some(old) {
            self.restored.clone_from(&new);
        }
        let mut slots = self.settled();
        for (_, slot) in slots.iter_mut().filter(|(_, slot)| slot.map.as_ref() == Some(old)) {
            slot.map.clone_from(&new);
        }
        slots.publish();
        slots.settle();
    }

    pub(super) fn painted_maps(&self) -> Vec<Gd<TerrainControlMap>> {
        let painted = |(_, slot): (Address, &mut Slot)| slot.map.clone().filter(|_| slot.is_painted());
        let held: Vec<_> = self.slots().iter_mut().filter_map(painted).collect();
        let paints = self.dressing().into_iter().filter_map(|(_, holder)| holder.get("paint").try_to().ok());
        held.into_iter().chain(paints).chain(self.restored.clone()).collect()
    }
}
