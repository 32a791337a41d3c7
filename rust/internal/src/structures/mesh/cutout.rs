//! Cuts convex spaces out of convex polygons.
//!
//! A polygon is split by a space's planes in turn, as in Sutherland and Hodgman's clipping, and the parts outside are
//! kept.

use super::Corner;
use glam::Vec3;

/// A corner within this many metres of a plane is on it.
const ON_PLANE: f32 = 2e-4;

/// A convex space.
pub struct Cutout {
    bounds: [Vec3; 2],
    /// Each is a point, and the way out.
    planes: Vec<(Vec3, Vec3)>,
}

impl Cutout {
    /// Returns all that lies beyond a plane, in one direction.
    pub fn beyond(point: Vec3, direction: Vec3) -> Self {
        Self { bounds: [Vec3::MIN, Vec3::MAX], planes: vec![(point, -direction)] }
    }

    /// Returns the space from `bottom` up to `above` metres over a quadrilateral, which is anticlockwise from above.
    pub fn under(corners: [Vec3; 4], bottom: f32, above: f32, spare: f32) -> Option<Self> {
        let up = (corners[2] - corners[0]).cross(corners[3] - corners[1]);
        if up.y < 1e-6 {
            return None;
        }
        let centre = corners[0] + corners.iter().map(|corner| corner - corners[0]).sum::<Vec3>() * 0.25;
        let mut planes = Vec::with_capacity(6);
        for (index, &from) in corners.iter().enumerate() {
            let along = (corners[(index + 1) % 4] - from).with_y(0.0);
            if along.length() > 1e-3 {
                let outward = along.cross(Vec3::Y).normalize();
                planes.push((from + outward * spare, outward));
            }
        }
        planes.push((centre + Vec3::Y * above, up.normalize()));
        planes.push((centre.with_y(bottom), Vec3::NEG_Y));
        let [low, high] = bounds_of(corners.into_iter());
        Some(Self { bounds: [(low - spare).with_y(bottom), high + spare + Vec3::Y * above], planes })
    }

    fn may_touch(&self, [low, high]: [Vec3; 2]) -> bool {
        low.cmple(self.bounds[1]).all() && self.bounds[0].cmple(high).all()
    }

    /// Adds the parts of a polygon that lie outside. It is left whole if none of it lies inside.
    fn subtract_from(&self, polygon: Vec<Corner>, parts: &mut Vec<Vec<Corner>>) {
        let count = parts.len();
        let mut inside = polygon.clone();
        for &plane in &self.planes {
            let [within, beyond] = split(&inside, plane);
            if within.len() < 3 {
                parts.truncate(count);
                return parts.push(polygon);
            }
            if beyond.len() >= 3 {
                parts.push(beyond);
            }
            inside = within;
        }
    }

    /// Returns the part of a polygon that lies inside, if any does.
    pub fn part_inside(&self, polygon: &[Corner]) -> Option<Vec<Corner>> {
        self.planes.iter().try_fold(polygon.to_vec(), |inside, &plane| {
            let [within, _] = split(&inside, plane);
            (within.len() >= 3).then_some(within)
        })
    }

    fn is_clear_of(&self, polygon: &[Corner]) -> bool {
        let is_beyond = |&(point, outward): &(Vec3, Vec3)| {
            polygon.iter().all(|corner| (corner.position - point).dot(outward) >= -ON_PLANE)
        };
        self.planes.iter().any(is_beyond)
    }
}

fn bounds_of(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::MAX, Vec3::MIN], |[low, high], point| [low.min(point), high.max(point)])
}

/// Returns the part of a convex polygon within a plane, and the part beyond it.
fn split(polygon: &[Corner], (point, outward): (Vec3, Vec3)) -> [Vec<Corner>; 2] {
    let height_of = |corner: &Corner| {
        let height = (corner.position - point).dot(outward);
        if height.abs() <= ON_PLANE { 0.0 } else { height }
    };
    if polygon.iter().all(|corner| height_of(corner) >= 0.0) {
        return [Vec::new(), polygon.to_vec()];
    }
    if polygon.iter().all(|corner| height_of(corner) <= 0.0) {
        return [polygon.to_vec(), Vec::new()];
    }
    let mut within = Vec::new();
    let mut beyond = Vec::new();
    for (index, corner) in polygon.iter().enumerate() {
        let next = &polygon[(index + 1) % polygon.len()];
        let [height, next_height] = [corner, next].map(height_of);
        within.extend((height <= 0.0).then_some(*corner));
        beyond.extend((height >= 0.0).then_some(*corner));
        if height * next_height < 0.0 {
            let crossing = corner.toward(next, height / (height - next_height));
            within.push(crossing);
            beyond.push(crossing);
        }
    }
    [within, beyond]
}

/// Whether any of the cut-outs takes a part of a convex polygon.
pub fn is_cut(polygon: &[Corner], cutouts: &[Cutout]) -> bool {
    cutouts.iter().any(|cutout| cutout.part_inside(polygon).is_some())
}

/// Returns what the cut-outs leave of a convex polygon, or `None` if they leave it whole.
pub fn subtract(polygon: &[Corner], cutouts: &[Cutout]) -> Option<Vec<Vec<Corner>>> {
    if cutouts.is_empty() {
        return None;
    }
    let bounds = bounds_of(polygon.iter().map(|corner| corner.position));
    let mut touching =
        cutouts.iter().filter(|cutout| cutout.may_touch(bounds) && !cutout.is_clear_of(polygon)).peekable();
    touching.peek()?;
    // A quadrilateral may be twisted, and its triangles are not.
    let triangle = |second: usize| vec![polygon[0], polygon[second], polygon[second + 1]];
    let mut parts: Vec<_> = (1..polygon.len() - 1).map(triangle).collect();
    for cutout in touching {
        for part in std::mem::take(&mut parts) {
            if cutout.is_clear_of(&part) { parts.push(part) } else { cutout.subtract_from(part, &mut parts) }
        }
    }
    Some(parts)
}
