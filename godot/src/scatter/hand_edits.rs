//! The stored form of what was taken out of a scatter or put into it by hand.
//!
//! A dictionary of `version`, `removed` (local X and Z of each), and `adopted`: for each, its item's index, then its
//! basis and its origin column by column, with Y as the height above the ground.

use crate::scatter_item::TerrainScatterItem;
use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use belvedere_internal::model::identity::former_places;
use belvedere_internal::scatter::Prop;
use glam::{Affine3A, Vec2, Vec3Swizzles};
use godot::prelude::*;

const VERSION: i64 = 1;

type Item = Option<Gd<TerrainScatterItem>>;

#[derive(Default)]
pub struct HandEdits {
    /// It is replaced rather than changed, since the undo history or a duplicate may share it.
    pub stored: VarDictionary,
    /// The items that the indexes in `stored` refer to.
    items: Vec<Item>,
    /// The adopted props of items that have been taken out. They come back if their item does, as in an undo.
    orphans: Vec<(Item, Prop)>,
}

impl HandEdits {
    pub fn new(stored: VarDictionary, items: Vec<Item>) -> Self {
        Self { stored, items, orphans: Vec::new() }
    }

    pub fn is_readable(&self) -> bool {
        is_readable(&self.stored)
    }

    /// The places of the promoted props, and the adopted ones.
    pub fn read(&self, found: &mut Vec<Diagnostic>) -> (Vec<Vec2>, Vec<Prop>) {
        read(&self.stored, found)
    }

    /// Gives each adopted prop the index that its item has in a new list.
    pub fn follow(&mut self, items: Vec<Item>) {
        if items == self.items || !self.is_readable() {
            return;
        }
        let places = former_places(&self.items, &items);
        let (removed, before) = self.read(&mut Vec::new());
        let mut adopted = Vec::new();
        for &prop in &before {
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
        if adopted != before {
            self.stored = write(&removed, &adopted);
        }
        self.items = items;
    }

    pub fn adopt(&mut self, prop: Prop) {
        let (removed, mut adopted) = self.read(&mut Vec::new());
        adopted.push(prop);
        self.stored = write(&removed, &adopted);
    }

    /// Forgets an adopted prop, or has a scattered one left out.
    pub fn take_out(&mut self, prop: &Prop) {
        let (mut removed, mut adopted) = self.read(&mut Vec::new());
        let at = prop.transform.translation.xz();
        let is_it =
            |other: &Prop| other.transform.translation.xz() == at && other.transform.matrix3 == prop.transform.matrix3;
        match adopted.iter().position(is_it) {
            Some(place) => drop(adopted.remove(place)),
            None => removed.push(at),
        }
        self.stored = write(&removed, &adopted);
    }
}

fn is_readable(stored: &VarDictionary) -> bool {
    stored.is_empty() || stored.get_or_nil("version").try_to::<i64>().ok() == Some(VERSION)
}

fn read(stored: &VarDictionary, found: &mut Vec<Diagnostic>) -> (Vec<Vec2>, Vec<Prop>) {
    if !is_readable(stored) {
        found.push(Diagnostic::new(
            Code::BadData,
            "The promoted and adopted props are of a newer format, so they are ignored. Update the add-on.",
        ));
        return Default::default();
    }
    let numbers = |key: &str| stored.get_or_nil(key).try_to::<PackedFloat32Array>().unwrap_or_default().to_vec();
    let finite = |values: &[f32]| values.iter().all(|value| value.is_finite());
    let prop = |values: &[f32; 13]| Prop { item: values[0] as u32, transform: Affine3A::from_cols_slice(&values[1..]) };
    (
        numbers("removed")
            .as_chunks::<2>()
            .0
            .iter()
            .filter(|values| finite(*values))
            .map(|&values| values.into())
            .collect(),
        numbers("adopted").as_chunks().0.iter().filter(|values| finite(*values)).map(prop).collect(),
    )
}

fn write(removed: &[Vec2], adopted: &[Prop]) -> VarDictionary {
    let removed: PackedFloat32Array = removed.iter().flat_map(Vec2::to_array).collect();
    let adopted: PackedFloat32Array =
        adopted.iter().flat_map(|prop| [prop.item as f32].into_iter().chain(prop.transform.to_cols_array())).collect();
    vdict! { "version" => VERSION, "removed" => &removed, "adopted" => &adopted }
}
