//! Each generator's current terrain, reachable without borrowing the node.
//!
//! With threads enabled, gdext makes a system call at the end of every borrow, which costs several times what a
//! height query does. Point queries look their terrain up here instead.

use belvedere_core::Terrain;
use godot::obj::InstanceId;
use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

static TERRAINS: RwLock<BTreeMap<InstanceId, Arc<Terrain>>> = RwLock::new(BTreeMap::new());

#[inline]
pub fn read<R>(generator: InstanceId, question: impl FnOnce(&Terrain) -> Option<R>) -> Option<R> {
    question(TERRAINS.read().unwrap_or_else(PoisonError::into_inner).get(&generator)?)
}

/// Withdraws the terrain when its generator is freed.
#[derive(Default)]
pub struct Publication(Option<InstanceId>);

impl Publication {
    pub fn set(&mut self, generator: InstanceId, terrain: Arc<Terrain>) {
        self.0 = Some(generator);
        TERRAINS.write().unwrap_or_else(PoisonError::into_inner).insert(generator, terrain);
    }
}

impl Drop for Publication {
    fn drop(&mut self) {
        let withdrawn = self.0.and_then(|id| TERRAINS.write().unwrap_or_else(PoisonError::into_inner).remove(&id));
        // Freed only once the lock is released.
        drop(withdrawn);
    }
}
