//! Keeps a scatter's nodes up to date with its placements and the viewers, a little in each frame.

use super::bodies::Bodies;
use super::draws::Grain;
use super::stock::Stock;
use super::tile::Tile;
use super::tiling::Tiling;
use crate::aftermath;
use belvedere_internal::scatter::{Patchwork, Placed, Square};
use glam::DVec3;
use godot::classes::node::InternalMode;
use godot::prelude::*;

/// So many tiles and bodies are checked in a frame for nodes that a user has freed.
const CHECKED: usize = 32;

enum Retired {
    Tile(Tile),
    Bodies(Bodies),
}

/// What the nodes depend on, apart from the stock.
pub struct Staging<'a> {
    pub holder: &'a Gd<Node3D>,
    pub eyes: &'a [DVec3],
    pub view_distance: f64,
    pub collision_layer: Option<u32>,
}

pub struct Display {
    tilings: [Tiling; 2],
    bodies: Patchwork<Bodies>,
    retired: Vec<Retired>,
    has_chosen_bodies: bool,
    checked: usize,
}

impl Default for Display {
    fn default() -> Self {
        let tilings = [Grain::Fine, Grain::Coarse].map(Tiling::new);
        Self { tilings, bodies: Patchwork::default(), retired: Vec::new(), has_chosen_bodies: false, checked: 0 }
    }
}

impl Display {
    pub fn outdate(&mut self, regions: &[Square]) {
        if regions.is_empty() {
            return;
        }
        for tiling in &mut self.tilings {
            tiling.tiles.outdate(regions);
            tiling.eyes = None;
        }
        self.bodies.outdate(regions);
        self.has_chosen_bodies = false;
    }

    pub fn outdate_tiles(&mut self) {
        self.tilings.iter_mut().for_each(Tiling::outdate);
    }

    pub fn outdate_bodies(&mut self) {
        self.bodies.outdate_if(0, usize::MAX, |_| true);
        self.has_chosen_bodies = false;
    }

    /// Gives up every node. They are freed as there is time.
    pub fn retire(&mut self) {
        self.retired.extend(self.bodies.take().map(Retired::Bodies));
        for tiling in &mut self.tilings {
            self.retired.extend(tiling.tiles.take().map(Retired::Tile));
            tiling.eyes = None;
        }
        self.has_chosen_bodies = false;
    }

    /// Looks for nodes that a user has freed, so that they are made again.
    pub fn check(&mut self, is_thorough: bool) {
        let count = if is_thorough { usize::MAX } else { CHECKED };
        self.checked = self.checked.wrapping_add(CHECKED - 1);
        for tiling in &mut self.tilings {
            if tiling.tiles.outdate_if(self.checked, count, |tile| !tile.is_whole()) {
                tiling.eyes = None;
            }
        }
        self.has_chosen_bodies &= !self.bodies.outdate_if(self.checked, count, |bodies| !bodies.is_whole());
    }

    /// Decides which squares there should be.
    pub fn choose(&mut self, stock: Stock, staging: &Staging) {
        let placements = stock.placements;
        self.tilings.iter_mut().for_each(|tiling| tiling.choose(stock, staging.eyes, staging.view_distance));
        // How the bodies are cut up depends on all the props, so they wait for those.
        if !self.has_chosen_bodies && (placements.is_complete() || staging.collision_layer.is_none()) {
            let squares = staging.collision_layer.map(|_| placements.squares_to_collide(staging.eyes));
            self.bodies.want(squares.unwrap_or_default());
            self.has_chosen_bodies = true;
        }
    }

    /// Frees one thing that was given up. Returns false if there was none.
    pub fn free_one(&mut self) -> bool {
        match self.retired.pop() {
            Some(Retired::Tile(tile)) => tile.free(),
            Some(Retired::Bodies(bodies)) => bodies.free(),
            None => return false,
        }
        true
    }

    /// Builds the nodes of one square. Returns false if none was due.
    pub fn build_one(&mut self, stock: Stock, staging: &Staging) -> bool {
        let attach = |tile: &Tile| aftermath::attach(staging.holder, tile.node(), InternalMode::DISABLED);
        if let Some(replaced) = self.tilings.iter_mut().find_map(|tiling| tiling.build_next(stock, attach)) {
            if let Some(tile) = replaced {
                tile.free();
            }
            return true;
        }
        let bodies = |square: Square, _| {
            let bodies = Bodies::build(square, stock, staging.collision_layer.unwrap_or_default());
            bodies.nodes().for_each(|node| aftermath::attach(staging.holder, node, InternalMode::DISABLED));
            bodies
        };
        let Some(replaced) = self.bodies.build_next(bodies) else { return false };
        self.retired.extend(replaced.map(Retired::Bodies));
        true
    }

    /// Swaps in whatever is ready.
    pub fn settle(&mut self) {
        for tiling in &mut self.tilings {
            self.retired.extend(tiling.tiles.settle(Tile::show).into_iter().map(Tile::hidden).map(Retired::Tile));
        }
        self.retired.extend(self.bodies.settle(|_| ()).into_iter().map(Retired::Bodies));
    }

    pub fn must_choose(&self) -> bool {
        self.tilings.iter().any(|tiling| tiling.eyes.is_none()) || !self.has_chosen_bodies
    }

    pub fn is_current(&self) -> bool {
        self.tilings.iter().all(|tiling| tiling.tiles.is_current())
            && self.bodies.is_current()
            && self.retired.is_empty()
    }

    pub fn lacks_bodies(&self) -> bool {
        self.bodies.iter().any(|(_, bodies)| bodies.is_lacking)
    }

    /// Shows or hides one prop at once, as the stock's removals have it.
    pub fn follow_removal(&mut self, region: Square, placed: &Placed, stock: Stock) {
        let place = glam::Vec3Swizzles::xz(placed.prop.transform.translation).as_dvec2();
        let holds_it = |square: Square| square.holds(place, stock.placements.pattern().region_side());
        let tiles = self.tilings.iter_mut().flat_map(|tiling| tiling.tiles.overlapping(region));
        for (square, tile) in tiles.filter(|(square, _)| holds_it(*square)) {
            tile.refill(square, placed.prop.item, stock);
        }
        for (_, bodies) in self.bodies.overlapping(region).filter(|(square, _)| holds_it(*square)) {
            bodies.set_standing(placed.id, placed.stands(stock.removals));
        }
    }

    pub fn all_bodies(&self) -> impl Iterator<Item = &Bodies> {
        let retired = self
            .retired
            .iter()
            .filter_map(|retired| if let Retired::Bodies(bodies) = retired { Some(bodies) } else { None });
        self.bodies.iter().map(|(_, bodies)| bodies).chain(retired)
    }
}
