//! One optional shared value for each tile, in rows that are themselves shared.

use super::Rect;
use glam::{IVec2, ivec2};
use std::sync::Arc;

#[derive(Debug)]
pub struct TileMap<T> {
    rows: Vec<Arc<[Option<Arc<T>>]>>,
}

impl<T> Clone for TileMap<T> {
    fn clone(&self) -> Self {
        Self { rows: self.rows.clone() }
    }
}

impl<T> TileMap<T> {
    /// An empty map with a slot for each tile of a grid of `samples`.
    pub fn covering(samples: IVec2) -> Self {
        let count = Rect::sized(IVec2::ZERO, samples).tiles().size();
        let blank: Arc<[_]> = (0..count.x).map(|_| None).collect();
        Self { rows: vec![blank; count.y as usize] }
    }

    /// `None` for an absent tile, and off the map.
    #[inline]
    pub fn get(&self, key: IVec2) -> Option<&Arc<T>> {
        self.rows.get(key.y as usize)?.get(key.x as usize)?.as_ref()
    }

    #[inline]
    pub(super) fn row(&self, z: usize) -> &[Option<Arc<T>>] {
        &self.rows[z]
    }

    pub fn slot(&mut self, key: IVec2) -> &mut Option<Arc<T>> {
        &mut Arc::make_mut(&mut self.rows[key.y as usize])[key.x as usize]
    }

    pub fn set(&mut self, key: IVec2, value: Option<Arc<T>>) {
        if self.get(key).map(Arc::as_ptr) != value.as_ref().map(Arc::as_ptr) {
            *self.slot(key) = value;
        }
    }

    pub fn shares(&self, other: &Self, key: IVec2) -> bool {
        self.get(key).map(Arc::as_ptr) == other.get(key).map(Arc::as_ptr)
    }

    /// The tiles that two maps of one size do not share. Their contents may still be equal.
    pub fn unshared<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = IVec2> + 'a {
        (0..)
            .zip(self.rows.iter().zip(&other.rows))
            .filter(|(_, (a, b))| !Arc::ptr_eq(a, b))
            .flat_map(|(z, (row, _))| (0..row.len() as i32).map(move |x| ivec2(x, z)))
            .filter(move |&key| !self.shares(other, key))
    }

    /// Row after row.
    pub fn iter(&self) -> impl Iterator<Item = (IVec2, &Arc<T>)> {
        (0..).zip(&self.rows).flat_map(|(z, row)| {
            (0..).zip(row.iter()).filter_map(move |(x, value)| Some((ivec2(x, z), value.as_ref()?)))
        })
    }
}
