//! A quick picture of what erosion would do, from its two coarsest levels.

use super::{levels, natural_on};
use crate::grid::{Lattice, Rect, TILE};
use crate::model::erosion::Erosion;
use crate::monitor::Monitor;
use crate::terrain::{Map, Terrain};
use glam::{IVec2, Vec3};

const LEVELS: usize = 2;
const SUN: Vec3 = Vec3::new(-0.55, 0.63, -0.55);

impl Erosion {
    /// Returns the size of two pictures, and their shades before and after. Only the first `edit_count` edits count.
    pub fn preview(&self, terrain: &Terrain, edit_count: usize, mask: Option<&Map>) -> (IVec2, [Vec<u8>; 2]) {
        let mut levels = levels(terrain.lattice());
        levels.truncate(LEVELS);
        let ground_on = |level: &Lattice| {
            let mut heights = natural_on(terrain, level);
            for key in level.rect().tiles().points() {
                let mut added = [[0.0; TILE]; TILE];
                for edit in terrain.inputs.edits.iter().skip(edit_count) {
                    edit.layer.add_to(level, key, edit.height_alpha, &mut added);
                }
                for at in Rect::of_tile(key).intersect(level.rect()).points() {
                    heights[level.rect().index(at)] -= added[at.y as usize % TILE][at.x as usize % TILE];
                }
            }
            heights
        };
        let ([change, ..], _) = self.simulate(&levels, ground_on, &Monitor::default()).expect("nothing can cancel it");
        let level = &levels[levels.len() - 1];
        let before = ground_on(level);
        let weights =
            mask.map_or_else(|| vec![1.0; before.len()], |mask| terrain.sampler(mask).read_on(level, level.rect()));
        let after: Vec<_> = (0..before.len()).map(|index| before[index] + change[index] * weights[index]).collect();
        (level.size, [shaded(&before, level), shaded(&after, level)])
    }
}

fn shaded(heights: &[f32], level: &Lattice) -> Vec<u8> {
    let height = |at: IVec2| heights[level.rect().index(at.clamp(IVec2::ZERO, level.size - 1))];
    let run = level.spacing.as_vec2() * 2.0;
    let shade = |at: IVec2| {
        let [east, south] = [IVec2::X, IVec2::Y].map(|step| height(at + step) - height(at - step));
        (Vec3::new(-east / run.x, 1.0, -south / run.y).normalize().dot(SUN) * 220.0 + 25.0) as u8
    };
    level.rect().points().map(shade).collect()
}
