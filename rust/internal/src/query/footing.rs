//! Finds the surface that a place in space stands for, in a cave or on the heightfield, and the textures on it.

use super::textures::{Spot, Weights};
use crate::grid::triangles::height_at;
use crate::solve::cave::{CELLS, Surface};
use crate::terrain::Terrain;
use glam::{DVec3, IVec2, Vec3, Vec3Swizzles};

/// A place within this many cells of a cave's surface is on it.
const TOUCHING: f64 = 0.3;

impl Terrain {
    /// Returns the share that each texture slot is drawn with: on the wall or the roof of a cave that a place touches,
    /// or on a cave's floor under it, or else on the heightfield. `None` off the terrain, and in a hole.
    pub fn texture_weights(&self, position: DVec3) -> Option<Weights> {
        let at = Some(position.xz()).filter(|&at| self.lattice.holds(at))?;
        match self.cave_spot(position) {
            Some(spot) => Some(self.weights_on(at, &spot)),
            None => (!self.is_hole(at)).then(|| self.ground_weights(at)),
        }
    }

    fn cave_spot(&self, position: DVec3) -> Option<Spot> {
        let reach = self.lattice.spacing.x * TOUCHING;
        let squares = self.lattice.cover(position.xz() - reach, position.xz() + reach).blocks(CELLS);
        let column: Vec<_> = squares.points().flat_map(|square: IVec2| self.caves().chunks_over(square)).collect();
        let touched = column.iter().filter_map(|surface| touch(surface, position, reach));
        if let Some((_, spot)) = touched.min_by(|a, b| a.0.total_cmp(&b.0)) {
            return Some(spot);
        }
        let below = column.iter().filter_map(|surface| spot_on_ray(surface, position, DVec3::NEG_Y));
        let (drop, floor) = below.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let above_ground = position.y - f64::from(height_at(self.heights(), &self.lattice, position.xz()));
        let is_ground_first =
            (-reach..drop).contains(&above_ground) && !self.caves().openings.cuts(&self.lattice, position.xz());
        // From inside the rock, the first surface below is a roof.
        (floor.normal.y > 0.0 && !is_ground_first).then_some(floor)
    }
}

/// Looks along the normal of the nearest vertex. Returns how far away the surface is, if that is within `reach`.
fn touch(surface: &Surface, position: DVec3, reach: f64) -> Option<(f64, Spot)> {
    let [low, high] = surface.bounds.map(|corner| corner.as_dvec3());
    if position.clamp(low, high).distance(position) > reach {
        return None;
    }
    let distance = |place: Vec3| place.distance_squared(position.as_vec3());
    let nearest = surface.vertices.iter().min_by(|a, b| distance(a.position).total_cmp(&distance(b.position)))?;
    let normal = nearest.normal.as_dvec3();
    let (along, spot) = spot_on_ray(surface, position + normal * reach, -normal)?;
    (along <= 2.0 * reach).then_some(((along - reach).abs(), spot))
}

fn spot_on_ray(surface: &Surface, from: DVec3, direction: DVec3) -> Option<(f64, Spot)> {
    let (distance, corners, shares) = surface.raycast(from, direction)?;
    let mut spot = Spot::default();
    for (corner, share) in corners.into_iter().zip(shares.to_array()) {
        spot.normal += corner.normal * share;
        spot.depth += corner.depth * share;
        for [slot, weight] in corner.paint.map(u16::to_be_bytes) {
            spot.cave_paint[usize::from(slot)] += f32::from(weight) / 255.0 * share;
        }
    }
    spot.normal = spot.normal.normalize_or(Vec3::Y);
    Some((distance, spot))
}
