//! Navigation meshes, in tiles whose edges meet at the same vertices.
//!
//! A tile is made from the scene alone, so any tile can be made again without the others:
//!
//! 1. `solids` samples the ground, and every triangle over it, in columns.
//! 2. `floors` finds where an agent can stand and step, and keeps its radius from the rest. These two steps are the method
//!    of Recast (Mononen 2009), with heights that are not rounded, so that neither slope nor relief is limited.
//! 3. `patches` covers those floors with flat rectangles.
//! 4. `thinning` takes out every vertex that the shape does not need.
//! 5. `polygons` adds the vertices that the neighbours have on their common edges, and joins triangles.

mod floors;
mod layout;
mod patches;
mod polygons;
mod ring;
mod scene;
mod solids;
mod thinning;
mod tile;

pub use layout::{Agent, MOST_CELLS, Settings};
pub use polygons::Polygons;
pub use scene::{Extras, Obstruction, Post, Scene, Sources};

use crate::monitor::{Cancelled, Monitor};
use glam::{DVec2, IVec2};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;
use tile::Tile;

const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// The tiles of a scene, some of which may still be due. It never changes once made.
pub struct Navigation {
    pub scene: Arc<Scene>,
    tiles: FxHashMap<IVec2, Arc<Tile>>,
    due: Vec<IVec2>,
}

/// What one step of baking has changed.
pub struct Step {
    pub navigation: Arc<Navigation>,
    pub baked_count: usize,
    /// Whether the tiles are laid out anew, so that none of the earlier ones holds.
    pub is_new_layout: bool,
    /// Those that are new or replaced. One with no polygons is gone.
    pub meshes: Vec<(IVec2, Polygons)>,
}

impl Navigation {
    /// Bakes up to `most_tiles` of those that are due, nearest to some places first.
    pub fn advance(
        previous: Option<&Self>,
        scene: Arc<Scene>,
        places: &[DVec2],
        most_tiles: usize,
        monitor: &Monitor,
    ) -> Result<Step, Cancelled> {
        let previous = previous.filter(|previous| previous.scene.layout == scene.layout);
        let mut due =
            previous.map_or_else(|| scene.layout.keys().points().collect(), |previous| previous.due_in(&scene));
        due.sort_by_cached_key(|&key| (scene.layout.metres_to(key, places) as u64, key.to_array()));
        let later = due.split_off(most_tiles.min(due.len()));

        let bake = |&key: &IVec2| monitor.check().map(|()| (key, Arc::new(Tile::bake(&scene, key))));
        let baked = due.par_iter().map(bake).collect::<Result<Vec<_>, _>>()?;
        let mut tiles = previous.map(|previous| previous.tiles.clone()).unwrap_or_default();
        let mut changed = FxHashSet::default();
        for (key, tile) in baked {
            let old = tiles.insert(key, tile.clone()).unwrap_or_default();
            if old != tile {
                changed.insert(key);
            }
            let has_new_border = |&side: &IVec2| !old.border(side).eq(tile.border(side));
            changed.extend(SIDES.into_iter().filter(has_new_border).map(|side| key + side));
        }
        changed.retain(|key| tiles.contains_key(key));

        let navigation = Self { scene, tiles, due: later };
        let mut keys: Vec<_> = changed.into_iter().collect();
        keys.sort_by_key(IVec2::to_array);
        let meshes = keys.into_par_iter().map(|key| (key, navigation.polygons(key))).collect();
        Ok(Step { navigation: Arc::new(navigation), baked_count: due.len(), is_new_layout: previous.is_none(), meshes })
    }

    /// Returns the tiles that are still due, and those that another scene changes.
    fn due_in(&self, scene: &Arc<Scene>) -> Vec<IVec2> {
        let mut due: FxHashSet<_> = self.due.iter().copied().collect();
        if !Arc::ptr_eq(scene, &self.scene) {
            due.extend(scene.tiles_changed_since(&self.scene));
        }
        due.into_iter().collect()
    }

    pub fn due_count(&self) -> usize {
        self.due.len()
    }

    fn polygons(&self, key: IVec2) -> Polygons {
        let neighbours = SIDES.into_iter().filter_map(|side| Some(self.tiles.get(&(key + side))?.border(-side)));
        Polygons::of(&self.tiles[&key], &neighbours.flatten().collect::<Vec<_>>(), &self.scene.layout)
    }

    /// Returns every tile that has been baked.
    pub fn tiles(&self) -> Vec<(IVec2, Polygons)> {
        let keys: Vec<_> = self.scene.layout.keys().points().filter(|key| self.tiles.contains_key(key)).collect();
        keys.into_par_iter().map(|key| (key, self.polygons(key))).collect()
    }

    /// Returns those as one mesh.
    pub fn whole(&self) -> Polygons {
        Polygons::joined(self.tiles().into_iter().map(|(_, polygons)| polygons).collect())
    }
}
