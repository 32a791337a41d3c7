//! Each generator's current terrain, reachable without borrowing the node.
//!
//! With threads enabled, gdext makes a system call at the end of every borrow, which costs several times what a
//! height query does. Point queries look their terrain up here instead.

use crate::convert::{Frame, world_transform};
use crate::threads;
use belvedere_internal::terrain::Terrain;
use godot::prelude::*;
use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

struct Published {
    terrain: Arc<Terrain>,
    /// Where the node stood in its last frame. The engine tells only the main thread where a node in the tree is.
    transform: Transform3D,
}

static TERRAINS: RwLock<BTreeMap<InstanceId, Published>> = RwLock::new(BTreeMap::new());

#[inline]
fn terrains() -> RwLockReadGuard<'static, BTreeMap<InstanceId, Published>> {
    TERRAINS.read().unwrap_or_else(PoisonError::into_inner)
}

fn terrains_mut() -> RwLockWriteGuard<'static, BTreeMap<InstanceId, Published>> {
    TERRAINS.write().unwrap_or_else(PoisonError::into_inner)
}

#[inline]
pub fn read<R>(generator: InstanceId, question: impl FnOnce(&Terrain) -> Option<R>) -> Option<R> {
    question(&terrains().get(&generator)?.terrain)
}

/// For work that takes too long to hold the lock through.
pub fn terrain(generator: InstanceId) -> Option<Arc<Terrain>> {
    Some(terrains().get(&generator)?.terrain.clone())
}

/// Where a generator stands, on any thread.
#[inline]
pub fn frame(generator: &Gd<super::TerrainGenerator>) -> Frame {
    if threads::is_main() || !generator.is_inside_tree() {
        return Frame::at(world_transform(generator));
    }
    Frame::at(terrains().get(&generator.instance_id()).map_or(Transform3D::IDENTITY, |published| published.transform))
}

/// Withdraws the terrain when its generator is freed.
#[derive(Default)]
pub struct Publication(Option<(InstanceId, Transform3D)>);

impl Publication {
    pub fn set(&mut self, generator: InstanceId, terrain: Arc<Terrain>, transform: Transform3D) {
        self.0 = Some((generator, transform));
        terrains_mut().insert(generator, Published { terrain, transform });
    }

    pub fn move_to(&mut self, transform: Transform3D) {
        if let Some((generator, known)) = self.0.as_mut().filter(|(_, known)| *known != transform) {
            *known = transform;
            terrains_mut().entry(*generator).and_modify(|published| published.transform = transform);
        }
    }
}

impl Drop for Publication {
    fn drop(&mut self) {
        let withdrawn = self.0.and_then(|(generator, _)| terrains_mut().remove(&generator));
        // Freed only once the lock is released.
        drop(withdrawn);
    }
}
