//! Decides which blocks of the structures get a collider, and in what order.
//!
//! A collider that is outdated stays until those that replace it are all made, so that nothing falls through a deck.

use super::apron::{self, Triangle};
use super::coverage::{Coverage, KEPT_REACH, Urgency};
use crate::geometry::AreaIndex;
use crate::solve::memo::{Memo, Stamp};
use crate::structures::mesh::Mesh;
use crate::structures::{Block, Quality, Structures};
use glam::DVec2;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::sync::Arc;

/// What one collider is made from: a block, and the pieces of others that its apron runs under.
#[derive(Clone)]
pub struct Stretch {
    block: Memo<Block>,
    /// Each has a bit for each of its pieces that touches the block.
    beside: Vec<(Memo<Block>, u8)>,
}

impl Stretch {
    pub fn all(structures: &Structures) -> Vec<Self> {
        let blocks: Vec<_> = structures.blocks().collect();
        let index = AreaIndex::new(blocks.iter().map(|block| block.area).collect());
        let stretch_of = |(place, &block): (usize, &&Memo<Block>)| {
            let others = index.overlapping_in_order(block.area).into_iter().filter(|&other| other != place);
            let beside = others.map(|other| (blocks[other].clone(), blocks[other].pieces_touching(block)));
            Self { block: block.clone(), beside: beside.filter(|&(_, pieces)| pieces != 0).collect() }
        };
        blocks.iter().enumerate().map(stretch_of).collect()
    }

    /// Two stretches with the same stamps have the same collider.
    pub fn stamps(&self) -> Vec<Stamp> {
        std::iter::once(&self.block).chain(self.beside.iter().map(|(block, _)| block)).map(Memo::stamp).collect()
    }

    /// Returns what collides of the block, and its apron.
    pub fn solid(&self) -> (Mesh, Vec<Triangle>) {
        let mesh = self.block.whole_mesh(&Quality::SOLID);
        let beside: Vec<_> = self.beside.iter().map(|(block, pieces)| block.mesh(*pieces, &Quality::SOLID)).collect();
        let neighbours: Vec<_> = beside.iter().flat_map(Mesh::triangles).collect();
        let apron = apron::under(&mesh.triangles().collect::<Vec<_>>(), &neighbours, apron::WIDTH);
        (mesh, apron)
    }
}

#[derive(Default)]
pub struct BlockQueue {
    structures: Arc<Structures>,
    /// Those of the structures, once any have been wanted.
    stretches: Option<Vec<Stretch>>,
    made: FxHashSet<Vec<Stamp>>,
    outdated: Vec<Vec<Stamp>>,
    /// The last is the most urgent.
    due: Vec<Stretch>,
    /// What `due` was planned for, and what it is sorted by, unless that has to be done again.
    coverage: Option<Coverage>,
    urgency: Option<Urgency>,
}

impl BlockQueue {
    /// Works out what is due, if the structures have changed or the coverage has moved.
    pub fn plan(&mut self, structures: &Arc<Structures>, coverage: &Coverage) {
        if !Arc::ptr_eq(&self.structures, structures) {
            self.structures = structures.clone();
            self.stretches = None;
        } else if self.coverage.as_ref() == Some(coverage) {
            return;
        }
        let stretches: &[Stretch] = match coverage {
            Coverage::Nowhere => &[],
            _ => self.stretches.get_or_insert_with(|| Stretch::all(structures)),
        };
        let within = |reach: f64| stretches.iter().filter(move |stretch| coverage.reaches(stretch.block.area, reach));
        let kept: FxHashSet<_> = within(KEPT_REACH).map(Stretch::stamps).collect();
        self.outdated = self.made.difference(&kept).cloned().collect();
        self.due = within(1.0).filter(|stretch| !self.made.contains(&stretch.stamps())).cloned().collect();
        self.coverage = Some(coverage.clone());
        self.urgency = None;
    }

    /// Puts what is due in order, and returns the metres from the most urgent block to a place that needs it.
    pub fn prioritize(&mut self, urgency: &Urgency) -> Option<u64> {
        if !self.due.is_empty() && self.urgency.as_ref() != Some(urgency) {
            self.due.sort_by_cached_key(|stretch| Reverse(urgency.metres_to(stretch.block.area)));
            self.urgency = Some(urgency.clone());
        }
        self.due.last().map(|stretch| urgency.metres_to(stretch.block.area))
    }

    /// Has a collider made again.
    pub fn forget(&mut self, stamps: &[Stamp]) {
        self.made.remove(stamps);
        self.coverage = None;
    }

    pub fn due_count(&self) -> usize {
        self.due.len()
    }

    pub fn is_current_at(&self, place: DVec2) -> bool {
        !self.due.iter().any(|stretch| stretch.block.area.contains(place))
    }

    /// Returns the most urgent stretch, which then counts as made.
    pub fn next_stretch(&mut self) -> Option<Stretch> {
        self.due.pop().inspect(|stretch| {
            self.made.insert(stretch.stamps());
        })
    }

    /// Returns the colliders that can be dropped now.
    pub fn take_outdated(&mut self) -> Vec<Vec<Stamp>> {
        let outdated = if self.due.is_empty() { std::mem::take(&mut self.outdated) } else { Vec::new() };
        for stamps in &outdated {
            self.made.remove(stamps);
        }
        outdated
    }
}
