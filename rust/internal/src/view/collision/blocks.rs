//! Decides which blocks of the structures get a collider, and in what order.
//!
//! A collider that is outdated stays until those that replace it are all made, so that nothing falls through a deck.

use super::{Coverage, KEPT_REACH};
use crate::solve::memo::{Memo, Stamp};
use crate::structures::{Block, Structures};
use glam::DVec2;
use rustc_hash::FxHashSet;
use std::sync::Arc;

#[derive(Default)]
pub struct BlockQueue {
    made: FxHashSet<Stamp>,
    outdated: Vec<Stamp>,
    /// The last is the most urgent.
    due: Vec<Memo<Block>>,
    planned: Option<(Arc<Structures>, Coverage)>,
}

impl Coverage {
    /// Returns the metres from a block to the nearest place, as a share of the radius.
    fn remoteness(&self, block: &Block) -> f64 {
        let distance = |place: &DVec2| place.distance(place.clamp(block.area.low, block.area.high));
        match self {
            Self::Nowhere => f64::INFINITY,
            Self::Everywhere => 0.0,
            Self::Around(places, radius) => places.iter().map(distance).fold(f64::INFINITY, f64::min) / radius,
        }
    }
}

impl BlockQueue {
    /// Works out what is due, if the structures have changed or the coverage has moved.
    pub fn plan(&mut self, structures: &Arc<Structures>, coverage: &Coverage) {
        if self.planned.as_ref().is_some_and(|planned| Arc::ptr_eq(&planned.0, structures) && planned.1 == *coverage) {
            return;
        }
        let within = |reach: f64| structures.blocks().filter(move |block| coverage.remoteness(block) <= reach);
        let kept: FxHashSet<_> = within(KEPT_REACH).map(Memo::stamp).collect();
        self.outdated = self.made.difference(&kept).copied().collect();
        self.due = within(1.0).filter(|block| !self.made.contains(&block.stamp())).cloned().collect();
        self.due.sort_by(|a, b| coverage.remoteness(b).total_cmp(&coverage.remoteness(a)));
        self.planned = Some((structures.clone(), coverage.clone()));
    }

    /// Has a block's collider made again.
    pub fn forget(&mut self, stamp: Stamp) {
        self.made.remove(&stamp);
        self.planned = None;
    }

    pub fn is_current(&self) -> bool {
        self.due.is_empty()
    }

    /// Returns the most urgent block, which then counts as made.
    pub fn next_block(&mut self) -> Option<Memo<Block>> {
        self.due.pop().inspect(|block| {
            self.made.insert(block.stamp());
        })
    }

    /// Returns the colliders that can be dropped now.
    pub fn take_outdated(&mut self) -> Vec<Stamp> {
        let outdated = if self.is_current() { std::mem::take(&mut self.outdated) } else { Vec::new() };
        for stamp in &outdated {
            self.made.remove(stamp);
        }
        outdated
    }
}
