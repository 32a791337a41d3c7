//! One set of tiles over a scatter, which are small near the viewers and large far from them.

use super::draws::{Draw, Grain};
use super::stock::Stock;
use super::tile::Tile;
use belvedere_internal::scatter::Patchwork;
use glam::DVec3;

/// The smallest fine tiles are about this many times the distance at which the finest level ends.
const FINEST_RATIO: f64 = 1.5;
/// The side in metres of the smallest coarse tiles, and of the largest of any.
const SMALLEST_COARSE_SIDE: f64 = 300.0;
const LARGEST_SIDE: f64 = 1200.0;
/// A viewer may come this near, in sides, before a tile is split. Levels that end nearer are left out of it.
const NEAREST_SIDES: f64 = 0.8;
/// Tiles are chosen again when a viewer has moved by this share of the smallest.
const STEP_SHARE: f64 = 0.15;

pub struct Tiling {
    grain: Grain,
    pub tiles: Patchwork<Tile>,
    /// The eyes that the tiles were chosen for. `None` when they have to be chosen again.
    pub eyes: Option<Vec<DVec3>>,
    /// Tiles up to this level have every level of detail.
    finest_level: i32,
}

impl Tiling {
    pub fn new(grain: Grain) -> Self {
        Self { grain, tiles: Patchwork::default(), eyes: None, finest_level: 0 }
    }

    pub fn outdate(&mut self) {
        self.tiles.outdate_if(0, usize::MAX, |_| true);
        self.eyes = None;
    }

    /// Returns the sides in metres that the smallest and the largest tiles should have. With one level they are regions.
    fn sides(&self, draws: &[Vec<Draw>], view_distance: f64) -> [f64; 2] {
        let changes = draws.iter().flatten().map(|draw| f64::from(draw.piece.range[0])).filter(|&begin| begin > 0.0);
        let widest = LARGEST_SIDE.min(view_distance / 2.0);
        match (self.grain, changes.reduce(f64::min)) {
            (Grain::Coarse, _) => [SMALLEST_COARSE_SIDE, widest],
            (Grain::Fine, Some(first_change)) => [first_change * FINEST_RATIO, widest],
            (Grain::Fine, None) => [f64::INFINITY, 0.0],
        }
    }

    /// Decides which tiles there should be.
    pub fn choose(&mut self, stock: Stock, eyes: &[DVec3], view_distance: f64) {
        let placements = stock.placements;
        let levels = placements.levels_between(self.sides(stock.draws, view_distance));
        let finest_level = if eyes.is_empty() { 0 } else { levels[0] };
        if std::mem::replace(&mut self.finest_level, finest_level) != finest_level {
            self.outdate();
        }
        let step = placements.pattern().region_side() * f64::from(levels[0]).exp2() * STEP_SHARE;
        let is_near = |known: &Vec<DVec3>| {
            known.len() == eyes.len() && known.iter().zip(eyes).all(|(old, new)| old.distance(*new) < step)
        };
        if self.eyes.as_ref().is_some_and(|known| levels == [0, 0] || is_near(known)) {
            return;
        }
        let is_used = stock.draws.iter().flatten().any(|draw| draw.grain() == self.grain);
        let squares = is_used.then(|| placements.squares_to_draw(eyes, levels, |square| self.tiles.is_split(square)));
        self.tiles.want(squares.unwrap_or_default());
        self.eyes = Some(eyes.to_vec());
    }

    /// Builds the next tile that is due, and returns the one that it replaces.
    pub fn build_next(&mut self, stock: Stock, attach: impl FnOnce(&Tile)) -> Option<Option<Tile>> {
        self.tiles.build_next(|square, is_shown| {
            let side = square.side(stock.placements.pattern().region_side());
            let nearest = if square.level <= self.finest_level { 0.0 } else { side * NEAREST_SIDES };
            let is_in_it = |draw: &Draw| draw.grain() == self.grain && f64::from(draw.edges[1].distance()) > nearest;
            let tile = Tile::build(square, stock, is_in_it, is_shown);
            attach(&tile);
            tile
        })
    }
}
