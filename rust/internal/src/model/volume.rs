//! What an edit layer holds of caves, and how it is read on another lattice.
//!
//! The ground is a signed distance, positive in air. A layer does not store that distance but two bounds on it:
//! digging raises the lower one, and filling lowers the upper one. Any history of both comes to one such pair, so a
//! layer holds nothing of the ground under it, and outlives every change to that.

use super::bricks;
use super::bricks::Bricks;
use super::layer::Deltas;
use crate::grid::codec::{DecodeError, Reader, Writer};
use crate::grid::{Contested, Dirty, Lattice, Overlap, Rect, Sample};
use crate::math::lerp;
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, IVec2, IVec3, Vec3Swizzles, dvec3};
use std::collections::{BTreeMap, BTreeSet};

/// Distances are cut off at this many cells.
pub const REACH: f32 = 3.0;
/// Stored steps in a cell.
pub const STEPS: f32 = 256.0;
const WIDEST: u16 = (2.0 * REACH * STEPS) as u16;

/// How far the lower bound is above `-REACH`, and the upper one below `REACH`, in steps. Zeros bound nothing.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Bounds {
    pub raised: u16,
    pub lowered: u16,
}

/// A distance in cells, as steps above `-REACH`.
#[inline(always)]
pub fn steps(cells: f32) -> u16 {
    crate::math::clamp((cells + REACH) * STEPS + 0.5, 0.0, WIDEST.into()) as u16
}

impl Bounds {
    /// Air as far as `inside`, a distance that is positive within the shape.
    #[inline(always)]
    pub fn dug(inside: f32) -> Self {
        Self { raised: steps(inside), lowered: 0 }
    }

    #[inline(always)]
    pub fn filled(inside: f32) -> Self {
        Self { raised: 0, lowered: steps(inside) }
    }

    /// These bounds, then the later ones.
    #[inline(always)]
    pub fn then(self, later: Self) -> Self {
        Self {
            raised: self.raised.max(later.raised).min(WIDEST - later.lowered),
            lowered: self.lowered.max(later.lowered).min(WIDEST - later.raised),
        }
    }

    /// Keeps the lower bound at or below the upper one, which rounding can upset.
    pub fn ordered(raised: f32, lowered: f32) -> Self {
        let raised = ((raised + 0.5) as u16).min(WIDEST);
        Self { raised, lowered: ((lowered + 0.5) as u16).min(WIDEST - raised) }
    }
}

/// A value that can be read between points.
pub trait Voxel: Sample + PartialEq {
    fn parts(self) -> [f32; 2];
    /// `scale` is the size of the cells that it was stored on, in those that it is read on.
    fn from_parts(parts: [f32; 2], scale: f32) -> Self;
}

impl Voxel for Bounds {
    fn parts(self) -> [f32; 2] {
        [self.raised.into(), self.lowered.into()]
    }

    fn from_parts(parts: [f32; 2], scale: f32) -> Self {
        // Shrinking would turn "no bound" into one.
        let [raised, lowered] = parts.map(|part| (part - REACH * STEPS) * scale.max(1.0) + REACH * STEPS);
        Self::ordered(raised, lowered)
    }
}

impl Voxel for u8 {
    fn parts(self) -> [f32; 2] {
        [self.into(), 0.0]
    }

    fn from_parts([weight, _]: [f32; 2], _: f32) -> Self {
        (weight + 0.5) as u8
    }
}

/// A lattice carried upward at the same spacing, with its level 0 at height 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    pub origin: DVec3,
    pub cell: f64,
}

impl From<&Lattice> for Space {
    fn from(lattice: &Lattice) -> Self {
        Self { origin: dvec3(lattice.origin.x, 0.0, lattice.origin.y), cell: lattice.spacing.x }
    }
}

impl Space {
    #[inline]
    pub fn position(&self, point: IVec3) -> DVec3 {
        self.origin + point.as_dvec3() * self.cell
    }

    pub fn locate(&self, position: DVec3) -> DVec3 {
        (position - self.origin) / self.cell
    }

    /// The first and last point in a box.
    pub fn within(&self, low: DVec3, high: DVec3) -> [IVec3; 2] {
        let limit = DVec3::splat(1e8);
        [self.locate(low).ceil(), self.locate(high).floor()].map(|at| at.clamp(-limit, limit).as_ivec3())
    }

    /// The first and last of its points that read one brick of another space.
    pub fn under_brick(&self, other: &Self, key: IVec3) -> [IVec3; 2] {
        let first = key * bricks::SIDE;
        let slack = other.cell * 0.999;
        self.within(other.position(first) - slack, other.position(first + bricks::SIDE - 1) + slack)
    }

    /// Bricks that lie in `source`, at this space's points from `low` to `high`. `None` if there are none there.
    pub fn read<T: Voxel>(&self, [low, high]: [IVec3; 2], source: &Self, bricks: &Bricks<T>) -> Option<Vec<T>> {
        let shift = source.locate(self.origin);
        if bricks.is_empty() {
            return None;
        } else if source.cell == self.cell && shift.abs_diff_eq(shift.round(), 1e-6) {
            return bricks.read([low, high].map(|corner| corner + shift.round().as_ivec3()));
        }
        // The points do not coincide, so each is interpolated trilinearly from the eight around it.
        let places = [0, 1, 2].map(|axis| {
            let place = |index| source.locate(self.position(IVec3::splat(index)))[axis].clamp(-1e8, 1e8);
            (low[axis]..=high[axis]).map(place).collect::<Vec<_>>()
        });
        let pairs =
            |along: &Vec<f64>| along.iter().flat_map(|at| [0, 1].map(|next| at.floor() as i32 + next)).collect();
        let corners = bricks.gather(&places.each_ref().map(pairs))?;
        let size = (high - low + 1) * 2;
        let value = |point: IVec3| {
            let corner = |step: IVec3| {
                let at = point * 2 + step;
                corners[((at.y * size.z + at.z) * size.x + at.x) as usize].parts()
            };
            let mix = |axis: usize, a: [f32; 2], b: [f32; 2]| {
                let at = places[axis][point[axis] as usize];
                [0, 1].map(|part| lerp(a[part], b[part], (at - at.floor()) as f32))
            };
            let row = |y, z| mix(0, corner(IVec3::new(0, y, z)), corner(IVec3::new(1, y, z)));
            let parts = mix(1, mix(2, row(0, 0), row(0, 1)), mix(2, row(1, 0), row(1, 1)));
            T::from_parts(parts, (source.cell / self.cell) as f32)
        };
        Some(bricks::points(IVec3::ZERO, high - low).map(value).collect())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Volume {
    pub(crate) shape: Bricks<Bounds>,
    /// Each texture's weight in 255ths, by its `id`.
    pub(crate) paints: BTreeMap<u32, Bricks<u8>>,
    /// Not zero at each point where the heightfield has a hole.
    pub holes: Deltas,
}

impl Volume {
    pub fn is_empty(&self) -> bool {
        self.chunk_count() == 0
    }

    pub fn chunk_count(&self) -> usize {
        self.shape.len() + self.paints.values().map(Bricks::len).sum::<usize>() + self.holes.keys().count()
    }

    pub fn byte_size(&self) -> usize {
        let holes = self.holes.keys().count() * size_of::<crate::grid::Tile<f32>>();
        self.shape.byte_size() + self.paints.values().map(Bricks::byte_size).sum::<usize>() + holes
    }

    /// The highest id of a texture that is painted in it, or 0.
    pub fn last_texture_id(&self) -> u32 {
        self.paints.keys().last().copied().unwrap_or_default()
    }

    fn paint(&self, id: u32) -> Bricks<u8> {
        self.paints.get(&id).cloned().unwrap_or_default()
    }

    pub(crate) fn change_paint(&mut self, id: u32, change: impl FnOnce(&mut Bricks<u8>)) {
        change(self.paints.entry(id).or_default());
        self.paints.retain(|_, paint| !paint.is_empty());
    }

    fn paint_ids(&self, other: &Self) -> BTreeSet<u32> {
        self.paints.keys().chain(other.paints.keys()).copied().collect()
    }

    /// The columns of points that differ.
    pub(crate) fn diff(&self, other: &Self) -> Dirty {
        let mut dirty =
            self.shape.differing_columns(&other.shape).collect::<Dirty>().with(&self.holes.diff(&other.holes));
        for id in self.paint_ids(other) {
            self.paint(id).differing_columns(&other.paint(id)).for_each(|rect| dirty.add(rect));
        }
        dirty
    }

    /// Whether the point of its `lattice` that is nearest to a position is a hole.
    pub(crate) fn has_hole(&self, lattice: &Lattice, position: DVec2) -> bool {
        self.holes.get(lattice.nearest(position)) != 0.0
    }

    /// Makes the change between two states of a volume on this one.
    pub(crate) fn carry(&mut self, from: &Self, to: &Self, overlap: Overlap) {
        self.shape.carry(&from.shape, &to.shape, |bounds| {
            let resolve = |part: fn(Bounds) -> u16| {
                overlap.amount(Contested { now: part(bounds.now), from: part(bounds.from), to: part(bounds.to) })
            };
            Bounds::ordered(resolve(|bounds| bounds.raised).into(), resolve(|bounds| bounds.lowered).into())
        });
        for id in from.paint_ids(to) {
            self.change_paint(id, |paint| paint.carry(&from.paint(id), &to.paint(id), |weight| overlap.amount(weight)));
        }
        self.holes.carry(&from.holes, &to.holes, |hole| overlap.id(hole));
    }

    pub(crate) fn is_storable(&self) -> bool {
        self.shape.is_storable() && self.paints.values().all(Bricks::is_storable) && self.holes.is_storable()
    }

    /// Lays another layer's volume over this one.
    pub(crate) fn absorb(&mut self, lattice: &Lattice, upper: &Self, upper_lattice: &Lattice, weight_alpha: f32) {
        let spaces = [lattice, upper_lattice].map(Space::from);
        lay(&mut self.shape, &upper.shape, spaces, Bounds::then);
        for (&id, paint) in &upper.paints {
            let faded = |weight: u8| (f32::from(weight) * weight_alpha + 0.5) as u8;
            for lower in self.paints.values_mut() {
                lay(lower, paint, spaces, |weight, over| weight.min(255 - faded(over)));
            }
            self.change_paint(id, |lower| lay(lower, paint, spaces, |weight, over| weight.saturating_add(faded(over))));
        }
        for &upper_rect in upper.holes.occupied().rects() {
            let rect = lattice.cover_rect(upper_lattice, upper_rect, upper_lattice.spacing);
            let either =
                |at| f32::from(self.holes.get(at) != 0.0 || upper.has_hole(upper_lattice, lattice.position(at)));
            let values: Vec<_> = rect.points().map(either).collect();
            self.holes.write(rect, &values);
        }
    }

    /// The shape's bricks, the number of paints (u32), each paint's id (u32) and bricks, and the holes' tiles (f32).
    pub(crate) fn write(&self, writer: &mut Writer) {
        self.shape.write(writer);
        writer.put(self.paints.len() as u32);
        for (&id, paint) in &self.paints {
            writer.put(id);
            paint.write(writer);
        }
        self.holes.write_to(writer);
    }

    pub(crate) fn read_from(reader: &mut Reader) -> Result<Self, DecodeError> {
        let shape =
            Bricks::read_from(reader, |bounds: &Bounds| bounds.raised.saturating_add(bounds.lowered) <= WIDEST)?;
        let paints = (0..reader.get::<u32>()?).map(|_| Ok((reader.get()?, Bricks::read_from(reader, |_| true)?)));
        Ok(Self { shape, paints: paints.collect::<Result<_, _>>()?, holes: Deltas::read_from(reader)? })
    }
}

/// Mixes the upper bricks into the lower ones. Each lie in a space of their own.
fn lay<T: Voxel>(
    lower: &mut Bricks<T>,
    upper: &Bricks<T>,
    [lower_space, upper_space]: [Space; 2],
    mix: impl Fn(T, T) -> T + Sync,
) {
    let keys_under = |upper_key: IVec3| {
        let corners = lower_space.under_brick(&upper_space, upper_key);
        let [low, high] = corners.map(|point| point.div_euclid(IVec3::splat(bricks::SIDE)));
        bricks::points(low, high)
    };
    let keys: BTreeSet<_> = upper.keys().flat_map(keys_under).map(|key| key.to_array()).collect();
    for key in keys {
        let low = IVec3::from(key) * bricks::SIDE;
        let corners = [low, low + bricks::SIDE - 1];
        let Some(values) = lower_space.read(corners, &upper_space, upper) else { continue };
        lower.change(corners, |point, value| mix(value, values[index_in(corners, point)]));
    }
}

/// The place of a point among those from `low` to `high`.
#[inline]
pub fn index_in([low, high]: [IVec3; 2], point: IVec3) -> usize {
    let level = Rect::new(low.xz(), high.xz() + 1);
    (point.y - low.y) as usize * level.area() + level.index(point.xz())
}

/// The parts in which two volumes differ.
#[derive(Clone, Debug)]
pub(crate) struct VolumeKeys {
    shape: Vec<IVec3>,
    paints: Vec<(u32, Vec<IVec3>)>,
    holes: Vec<IVec2>,
}

impl VolumeKeys {
    pub fn between(a: &Volume, b: &Volume) -> Self {
        let paints = a.paint_ids(b).into_iter().map(|id| (id, a.paint(id).differing(&b.paint(id))));
        let holes = a.holes.diff(&b.holes);
        Self {
            shape: a.shape.differing(&b.shape),
            paints: paints.filter(|(_, keys)| !keys.is_empty()).collect(),
            holes: holes.tiles(0, holes.bounds()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.shape.is_empty() && self.paints.is_empty() && self.holes.is_empty()
    }

    pub fn copy(&self, from: &Volume, to: &mut Volume) {
        to.shape.copy_bricks(&from.shape, &self.shape);
        for (id, keys) in &self.paints {
            to.change_paint(*id, |paint| paint.copy_bricks(&from.paint(*id), keys));
        }
        for &key in self.holes.iter() {
            to.holes.set_chunk(key, from.holes.chunk(key).cloned());
        }
    }
}
