//! The stored form of what was taken out of a scatter or put into it by hand.
//!
//! A dictionary of `version`, `removed` (local X and Z of each), and `adopted`: for each, its item's index, then its
//! basis and its origin column by column, with Y as the height above the ground.

use belvedere_core::diagnostic::{Code, Diagnostic};
use belvedere_core::scatter::Prop;
use glam::{Affine3A, Vec2};
use godot::prelude::*;

const VERSION: i64 = 1;

pub fn is_readable(stored: &VarDictionary) -> bool {
    stored.is_empty() || stored.get_or_nil("version").try_to::<i64>().ok() == Some(VERSION)
}

pub fn read(stored: &VarDictionary, found: &mut Vec<Diagnostic>) -> (Vec<Vec2>, Vec<Prop>) {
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

pub fn write(removed: &[Vec2], adopted: &[Prop]) -> VarDictionary {
    let removed: PackedFloat32Array = removed.iter().flat_map(Vec2::to_array).collect();
    let adopted: PackedFloat32Array =
        adopted.iter().flat_map(|prop| [prop.item as f32].into_iter().chain(prop.transform.to_cols_array())).collect();
    vdict! { "version" => VERSION, "removed" => &removed, "adopted" => &adopted }
}
