//! The bores of each footprint, sorted into the chunks that they reach, and kept from one build to the next.

use super::bore::{self, Bore};
use super::limit::chunks_of_bore;
use super::{Ground, MAX_CHUNKS};
use crate::grid::{Dirty, Lattice};
use crate::model::rail::Structure;
use crate::solve::footprint::{Footprints, Ribbon};
use crate::solve::memo::{Memo, Stamp};
use glam::{IVec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The bores of one ribbon.
pub struct Tunnels {
    pub ribbon: Stamp,
    bores: Vec<Bore>,
    /// By X, Z and Y, each with the bores that reach it. It stops once there are too many.
    chunks: BTreeMap<[i32; 3], Vec<usize>>,
}

impl Tunnels {
    fn new(ribbon: &Memo<Ribbon>, ground: &Ground) -> Self {
        let bores = bore::survey(ribbon, ground);
        let mut chunks = BTreeMap::<_, Vec<_>>::new();
        let reached = bores
            .iter()
            .enumerate()
            .flat_map(|(index, bore)| chunks_of_bore(&ground.lattice, bore).map(move |key| (key, index)));
        for (key, index) in reached {
            chunks.entry(key.xzy().to_array()).or_default().push(index);
            if chunks.len() > MAX_CHUNKS {
                break;
            }
        }
        Self { ribbon: ribbon.stamp(), bores, chunks }
    }

    /// Returns those of every ribbon, in order of rank. `dirty` covers the ground that has changed since the old ones.
    pub fn of_all(footprints: &Footprints, ground: &Ground, dirty: &Dirty, old: &[Arc<Self>]) -> Vec<Arc<Self>> {
        // Only the way for a bridge depends on the ground.
        let areas = dirty.rects().iter().map(|rect| ground.lattice.area_reading(*rect));
        let on_new_ground: FxHashSet<_> =
            areas.flat_map(|area| footprints.any_near(area)).map(|footprint| footprint.stamp()).collect();
        let is_stale = |ribbon: &Memo<Ribbon>| {
            on_new_ground.contains(&ribbon.stamp()) && ribbon.structures.contains(&Structure::Bridge)
        };
        let known: FxHashMap<_, _> = old.iter().map(|tunnels| (tunnels.ribbon, tunnels)).collect();
        let of_ribbon = |ribbon: &Memo<Ribbon>| match known.get(&ribbon.stamp()) {
            Some(&known) if !is_stale(ribbon) || known.bores == bore::survey(ribbon, ground) => known.clone(),
            _ => Arc::new(Self::new(ribbon, ground)),
        };
        let ribbons: Vec<_> = footprints.all().iter().filter_map(|footprint| footprint.ribbon()).collect();
        ribbons.into_par_iter().with_min_len(32).map(of_ribbon).collect()
    }

    pub fn chunks(&self) -> impl Iterator<Item = IVec3> {
        self.chunks.keys().map(|&key| IVec3::from(key).xzy())
    }

    pub fn bores_in(&self, chunk: IVec3) -> impl Iterator<Item = &Bore> {
        self.chunks.get(&chunk.xzy().to_array()).into_iter().flatten().map(|&index| &self.bores[index])
    }

    /// Returns the samples under the bores that are in only one of two lists, or have changed their order.
    pub fn changed_samples(old: &[Arc<Self>], new: &[Arc<Self>], terrain: &Lattice) -> Dirty {
        // Tunnels that are in both lists, and in the same order, are passed over without looking at their bores.
        let old_places: FxHashMap<_, _> =
            old.iter().enumerate().map(|(place, tunnels)| (Arc::as_ptr(tunnels), place)).collect();
        let mut dirty = Dirty::default();
        let mut next_old = 0;
        let mut next_new = 0;
        for (new_place, tunnels) in new.iter().enumerate() {
            if let Some(&old_place) = old_places.get(&Arc::as_ptr(tunnels)).filter(|&&place| place >= next_old) {
                add_difference(&old[next_old..old_place], &new[next_new..new_place], terrain, &mut dirty);
                next_old = old_place + 1;
                next_new = new_place + 1;
            }
        }
        add_difference(&old[next_old..], &new[next_new..], terrain, &mut dirty);
        dirty
    }
}

/// Adds the samples under the bores of two lists, apart from those that both start with or end with.
fn add_difference(old: &[Arc<Tunnels>], new: &[Arc<Tunnels>], terrain: &Lattice, dirty: &mut Dirty) {
    let [old, new] = [old, new].map(|list| list.iter().flat_map(|tunnels| &tunnels.bores).collect::<Vec<_>>());
    let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    for bore in [&old, &new].into_iter().flat_map(|bores| &bores[head..bores.len() - tail]) {
        let [low, high] = bore.bounds(terrain.spacing.x);
        dirty.add(terrain.cover(low.xz(), high.xz()));
    }
}
