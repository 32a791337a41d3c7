//! What a scatter's nodes are built from.

use super::draws::Draw;
use crate::prop::Model;
use belvedere_internal::scatter::{Placed, Placements, Removals};
use glam::Affine3A;
use godot::prelude::*;

#[derive(Clone, Copy)]
pub struct Stock<'a> {
    pub placements: &'a Placements,
    pub removals: &'a Removals,
    /// By item, as are the draws.
    pub models: &'a [Model],
    pub draws: &'a [Vec<Draw>],
}

pub fn transform(affine: Affine3A) -> Transform3D {
    let [a, b, c, origin] = affine.to_cols_array_2d().map(Vector3::from_array);
    Transform3D::from_cols(a, b, c, origin)
}

pub fn affine(transform: Transform3D) -> Affine3A {
    let Transform3D { basis, origin } = transform;
    Affine3A::from_cols_array_2d(&[basis.col_a(), basis.col_b(), basis.col_c(), origin].map(|column| column.to_array()))
}

/// Returns what takes a model to a prop. An adopted prop's transform is that of its scene's root, and so already has that
/// one's own turn and scale.
pub fn stance(placed: &Placed, root: Basis) -> Affine3A {
    if !placed.id.is_adopted() {
        return placed.prop.transform;
    }
    let undone = affine(Transform3D::new(root, Vector3::ZERO)).inverse();
    if undone.is_finite() { placed.prop.transform * undone } else { placed.prop.transform }
}
