//! What was taken out of a scatter or put into it by hand, and the stored form of that.
//!
//! That is a dictionary of `version`, `removed` (local X and Z of each), and `adopted`: for each, its item's index, then
//! its basis and its origin column by column, with Y as the height above the ground. The optional `hidden` has the ids of
//! the adopted props that have been removed.

use crate::scatter_item::TerrainScatterItem;
use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use belvedere_internal::model::identity::former_places;
use belvedere_internal::scatter::{Prop, PropId, Removal, Removals};
use glam::Affine3A;
use godot::prelude::*;

const VERSION: i64 = 1;

type Item = Option<Gd<TerrainScatterItem>>;

#[derive(Default)]
pub struct HandEdits {
    /// It is made again when it is read after a change, since the undo history or a duplicate may share the last.
    stored: Option<VarDictionary>,
    pub is_of_newer_format: bool,
    pub removals: Removals,
    /// The removals that have been made or taken back, and that the nodes do not show yet.
    pub unshown: Vec<Removal>,
    adopted: Vec<Prop>,
    /// The items that the adopted props refer to.
    items: Vec<Item>,
    /// The adopted props of items that have been taken out. They come back if their item does, as in an undo.
    orphans: Vec<(Item, Prop)>,
}

impl HandEdits {
    pub fn replace(&mut self, stored: VarDictionary, items: Vec<Item>) {
        let is_readable = stored.is_empty() || stored.get_or_nil("version").try_to::<i64>().ok() == Some(VERSION);
        let (removals, adopted) = if is_readable { read(&stored) } else { Default::default() };
        let mut unshown = std::mem::take(&mut self.unshown);
        unshown.extend(self.removals.symmetric_difference(&removals));
        let is_of_newer_format = !is_readable;
        *self =
            Self { stored: Some(stored), is_of_newer_format, removals, unshown, adopted, items, orphans: Vec::new() };
    }

    pub fn stored(&mut self) -> VarDictionary {
        self.stored.get_or_insert_with(|| write(&self.removals, &self.adopted)).clone()
    }

    pub fn adopted(&self, found: &mut Vec<Diagnostic>) -> Vec<Prop> {
        let message = "The promoted and adopted props are of a newer format, so they are ignored. Update the add-on.";
        found.extend(self.is_of_newer_format.then(|| Diagnostic::new(Code::BadData, message)));
        self.adopted.clone()
    }

    /// Gives each adopted prop the index that its item has in a new list.
    pub fn follow(&mut self, items: Vec<Item>) {
        if items == self.items {
            return;
        }
        let places = former_places(&self.items, &items);
        let mut adopted = Vec::new();
        for &prop in &self.adopted {
            let old_place = prop.item as usize;
            match (places.iter().position(|&place| place == Some(old_place)), self.items.get(old_place)) {
                (Some(place), _) => adopted.push(Prop { item: place as u32, ..prop }),
                (None, Some(item)) => self.orphans.push((item.clone(), prop)),
                // Its item has yet to be assigned.
                (None, None) => adopted.push(prop),
            }
        }
        for (item, prop) in std::mem::take(&mut self.orphans) {
            match items.iter().position(|listed| listed.is_some() && *listed == item) {
                Some(place) => adopted.push(Prop { item: place as u32, ..prop }),
                None => self.orphans.push((item, prop)),
            }
        }
        if adopted != self.adopted {
            self.adopted = adopted;
            self.stored = None;
        }
        self.items = items;
    }

    pub fn adopt(&mut self, prop: Prop) {
        self.adopted.push(prop);
        self.stored = None;
    }

    pub fn forget_adopted(&mut self, id: PropId) {
        let mut ids = PropId::of_adopted(&self.adopted).into_iter();
        self.adopted.retain(|_| ids.next() != Some(id));
        self.stored = None;
    }

    /// Returns false if it was so already.
    pub fn set_removed(&mut self, removal: Removal, is_removed: bool) -> bool {
        let has_changed = if is_removed { self.removals.insert(removal) } else { self.removals.remove(&removal) };
        if has_changed {
            self.unshown.push(removal);
            self.stored = None;
        }
        has_changed
    }
}

fn read(stored: &VarDictionary) -> (Removals, Vec<Prop>) {
    let numbers = |key: &str| stored.get_or_nil(key).try_to::<PackedFloat32Array>().unwrap_or_default().to_vec();
    let finite = |values: &[f32]| values.iter().all(|value| value.is_finite());
    let prop = |values: &[f32; 13]| Prop { item: values[0] as u32, transform: Affine3A::from_cols_slice(&values[1..]) };
    let removed = numbers("removed");
    let places = removed.as_chunks::<2>().0.iter().filter(|values| finite(*values));
    let hidden = stored.get_or_nil("hidden").try_to::<PackedInt64Array>().unwrap_or_default();
    let ids = hidden.as_slice().iter().map(|&id| Removal::Adopted(PropId(id as u64)));
    (
        places.map(|&values| Removal::at(values.into())).chain(ids).collect(),
        numbers("adopted").as_chunks().0.iter().filter(|values| finite(*values)).map(prop).collect(),
    )
}

/// With nothing to hold it is empty, so that it is left out of the scene.
fn write(removals: &Removals, adopted: &[Prop]) -> VarDictionary {
    if removals.is_empty() && adopted.is_empty() {
        return VarDictionary::new();
    }
    let mut removals: Vec<_> = removals.iter().copied().collect();
    removals.sort_unstable();
    let removed: PackedFloat32Array =
        removals.iter().filter_map(|removal| removal.place()).flat_map(|at| at.to_array()).collect();
    let id_of = |removal: &Removal| if let Removal::Adopted(id) = removal { Some(id.0 as i64) } else { None };
    let hidden: PackedInt64Array = removals.iter().filter_map(id_of).collect();
    let adopted: PackedFloat32Array =
        adopted.iter().flat_map(|prop| [prop.item as f32].into_iter().chain(prop.transform.to_cols_array())).collect();
    let mut stored = vdict! { "version" => VERSION, "removed" => &removed, "adopted" => &adopted };
    if !hidden.is_empty() {
        stored.set("hidden", &hidden);
    }
    stored
}
