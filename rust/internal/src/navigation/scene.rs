//! All that agents walk on or around, sorted by the tiles that it reaches.

use super::layout::{Layout, Settings};
use crate::geometry::Area;
use crate::model::style::Asset;
use crate::query::Change;
use crate::solve::cave::Caves;
use crate::solve::memo::Memo;
use crate::structures::{Block, Structures};
use crate::terrain::Terrain;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// An upright cylinder that blocks the way, such as a tree's trunk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Post {
    pub foot: Vec3,
    pub radius: f32,
    pub height: f32,
}

/// An outline that blocks the way between two heights.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstruction {
    pub outline: Vec<Vec2>,
    pub heights: [f32; 2],
    /// Whether agents may come right up to it, whatever their radius.
    pub is_exact: bool,
}

/// What a user has added to the scene, in the terrain's space.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Extras {
    /// Their fronts are clockwise.
    pub triangles: Vec<[Vec3; 3]>,
    pub obstructions: Vec<Obstruction>,
}

/// What a scene is made from, but for its posts.
#[derive(Clone)]
pub struct Sources {
    pub settings: Settings,
    pub terrain: Arc<Terrain>,
    pub structures: Arc<Structures>,
    /// The triangles of each mesh that the structures have copies of.
    pub models: Arc<FxHashMap<Asset, Vec<[Vec3; 3]>>>,
    pub extras: Arc<Extras>,
}

/// What reaches one tile, besides the ground and the caves.
#[derive(Default)]
pub(super) struct Contents {
    pub blocks: Vec<Memo<Block>>,
    pub posts: Vec<Post>,
    pub extras: Extras,
}

impl PartialEq for Contents {
    fn eq(&self, other: &Self) -> bool {
        self.blocks.iter().map(Memo::stamp).eq(other.blocks.iter().map(Memo::stamp))
            && self.posts == other.posts
            && self.extras == other.extras
    }
}

pub struct Scene {
    pub sources: Sources,
    pub(super) layout: Layout,
    pub(super) contents: FxHashMap<IVec2, Contents>,
}

impl Scene {
    pub fn new(sources: Sources, posts: impl IntoIterator<Item = Post>) -> Self {
        let layout = Layout::new(sources.terrain.lattice(), &sources.settings);
        let mut contents = FxHashMap::<IVec2, Contents>::default();
        let mut add = |area: Area, put: &dyn Fn(&mut Contents)| {
            for key in layout.keys_near(area).points() {
                put(contents.entry(key).or_default());
            }
        };
        for block in sources.structures.blocks() {
            add(block.reach(), &|tile| tile.blocks.push(block.clone()));
        }
        for post in posts.into_iter().filter(|post| post.foot.is_finite() && post.radius.is_finite()) {
            add(Area::at(post.foot.xz().as_dvec2()).grow(post.radius.into()), &|tile| tile.posts.push(post));
        }
        for triangle in sources.extras.triangles.iter().filter(|corners| corners.iter().all(|at| at.is_finite())) {
            let area = Area::around(triangle.map(|corner| corner.xz().as_dvec2()));
            add(area, &|tile| tile.extras.triangles.push(*triangle));
        }
        for obstruction in &sources.extras.obstructions {
            let area = Area::around(obstruction.outline.iter().map(Vec2::as_dvec2));
            add(area, &|tile| tile.extras.obstructions.push(obstruction.clone()));
        }
        Self { sources, layout, contents }
    }

    /// The side of a cell in metres, which may be more than was asked for.
    pub fn cell_size(&self) -> f32 {
        self.layout.cell_size()
    }

    /// `old` has the same layout. A tile may be returned more than once.
    pub(super) fn tiles_changed_since(&self, old: &Self) -> Vec<IVec2> {
        if self.sources.settings != old.sources.settings {
            return self.layout.keys().points().collect();
        }
        let filled = self.contents.keys().chain(old.contents.keys()).copied();
        let mut keys: Vec<_> = filled.filter(|key| self.contents.get(key) != old.contents.get(key)).collect();
        let terrain = &self.sources.terrain;
        if !Arc::ptr_eq(terrain, &old.sources.terrain) {
            let change = Change::between(Some(&old.sources.terrain), terrain);
            let caves = change.caves.iter().map(|&key| Caves::samples(key)).collect();
            for samples in change.heights.with(&change.openings).with(&change.water).with(&caves).rects() {
                keys.extend(self.layout.keys_near(terrain.lattice().area_of(samples.grow(1))).points());
            }
        }
        keys
    }
}
