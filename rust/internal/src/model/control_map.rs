//! What can be done to a control map of any kind: make it, resize it, and turn it into an image or bytes and back.

use super::controls::{BiomePixel, ControlMap, MapKind, NO_LIMIT, with_raster};
use crate::grid::codec::{DecodeError, Reader, Writer};
use crate::grid::{Contested, Grid, Lattice, Overlap, Raster, Sample};
use glam::{DVec2, IVec2};

impl ControlMap {
    pub fn blank(kind: MapKind, size: IVec2) -> Self {
        match kind {
            MapKind::Biome => Self::Biome(Grid::new(size, [0; 3]).into()),
            MapKind::SlopeLimit => Self::SlopeLimit(Grid::new(size, NO_LIMIT).into()),
            MapKind::Mask => Self::Mask(Grid::new(size, 0).into()),
            MapKind::Channel => Self::Channel(Grid::new(size, 0).into()),
        }
    }

    /// Reads an image, given as red, green, blue and alpha in 0..1.
    pub fn from_image(kind: MapKind, size: IVec2, pixel: impl Fn(IVec2) -> [f32; 4] + Sync) -> Self {
        let byte = |value: f32| (value * 255.0 + 0.5) as u8;
        match kind {
            MapKind::Biome => {
                let read = |at| match pixel(at).map(byte) {
                    [id, second, share, _] if id == second || share == 0 => [id, id, 0],
                    [id, second, share, _] => [id, second, share],
                };
                Self::Biome(Grid::from_fn(size, [0; 3], read).into())
            }
            MapKind::SlopeLimit => {
                // `min` also turns NaN into no limit.
                let read = |at| (pixel(at)[0].min(1.0) * f32::from(NO_LIMIT) + 0.5) as u16;
                Self::SlopeLimit(Grid::from_fn(size, NO_LIMIT, read).into())
            }
            MapKind::Channel => Self::Channel(Grid::from_fn(size, 0, |at| byte(pixel(at)[0]).into()).into()),
            MapKind::Mask => {
                let read = |[red, _, _, alpha]: [f32; 4]| byte(red * alpha);
                Self::Mask(Grid::from_fn(size, 0, |at| read(pixel(at))).into())
            }
        }
    }

    /// The inverse of [`Self::from_image`]: RGB bytes for biomes, `f32` for slope limits and channels, and bytes for masks.
    pub fn to_image(&self) -> Vec<u8> {
        match self {
            Self::Biome(map) => map.grid.read(map.grid.rect()).into_flattened(),
            Self::Mask(map) => map.grid.read(map.grid.rect()),
            Self::Channel(map) => {
                let bytes = |value: u16| (f32::from(value) / 255.0).to_le_bytes();
                map.grid.read(map.grid.rect()).into_iter().flat_map(bytes).collect()
            }
            Self::SlopeLimit(map) => {
                let bytes = |limit: u16| (f32::from(limit) / f32::from(NO_LIMIT)).to_le_bytes();
                map.grid.read(map.grid.rect()).into_iter().flat_map(bytes).collect()
            }
        }
    }

    pub fn kind(&self) -> MapKind {
        match self {
            Self::Biome(_) => MapKind::Biome,
            Self::SlopeLimit(_) => MapKind::SlopeLimit,
            Self::Mask(_) => MapKind::Mask,
            Self::Channel(_) => MapKind::Channel,
        }
    }

    pub fn size(&self) -> IVec2 {
        with_raster!(self, raster => raster.grid.size())
    }

    pub fn extent(&self) -> Option<DVec2> {
        with_raster!(self, raster => raster.extent)
    }

    pub fn set_extent(&mut self, extent: Option<DVec2>) {
        with_raster!(self, raster => raster.extent = extent);
    }

    /// The tiles in which a map of the same kind and size differs.
    pub(crate) fn differing_tiles(&self, other: &Self) -> Vec<IVec2> {
        let dirty = match (self, other) {
            (Self::Biome(a), Self::Biome(b)) => a.grid.diff(&b.grid),
            (Self::SlopeLimit(a), Self::SlopeLimit(b)) | (Self::Channel(a), Self::Channel(b)) => a.grid.diff(&b.grid),
            (Self::Mask(a), Self::Mask(b)) => a.grid.diff(&b.grid),
            _ => return Vec::new(),
        };
        dirty.tiles(0, dirty.bounds())
    }

    pub(crate) fn copy_tiles(&mut self, from: &Self, keys: &[IVec2]) {
        fn copy<T: Sample>(to: &mut Raster<T>, from: &Raster<T>, keys: &[IVec2]) {
            to.grid.extend(keys.iter().map(|&key| (key, from.grid.tile(key).cloned())));
        }
        match (self, from) {
            (Self::Biome(to), Self::Biome(from)) => copy(to, from, keys),
            (Self::SlopeLimit(to), Self::SlopeLimit(from)) | (Self::Channel(to), Self::Channel(from)) => {
                copy(to, from, keys)
            }
            (Self::Mask(to), Self::Mask(from)) => copy(to, from, keys),
            _ => {}
        }
    }

    /// Makes the change between two states of a map on this one, which others may have changed since `from`. Returns
    /// false, and does nothing, unless all three are of one kind and size.
    pub fn carry(&mut self, from: &Self, to: &Self, overlap: Overlap) -> bool {
        if from.size() != self.size() || to.size() != self.size() {
            return false;
        }
        match (self, from, to) {
            (Self::Biome(now), Self::Biome(from), Self::Biome(to)) => {
                // The rim of a brush changes only a pixel's second id, and that gives way to the other's paint.
                let resolve = |pixel: Contested<BiomePixel>| match pixel.from[0] == pixel.to[0] {
                    true => pixel.now,
                    false => overlap.id(pixel),
                };
                now.grid.carry(&from.grid, &to.grid, resolve);
            }
            (Self::SlopeLimit(now), Self::SlopeLimit(from), Self::SlopeLimit(to)) => {
                now.grid.carry(&from.grid, &to.grid, |limit| overlap.amount(limit));
            }
            (Self::Mask(now), Self::Mask(from), Self::Mask(to)) => {
                now.grid.carry(&from.grid, &to.grid, |amount| overlap.amount(amount));
            }
            (Self::Channel(now), Self::Channel(from), Self::Channel(to)) => {
                now.grid.carry(&from.grid, &to.grid, |value| overlap.id(value));
            }
            _ => return false,
        }
        true
    }

    /// Whether nothing is painted on it.
    pub fn is_blank(&self) -> bool {
        with_raster!(self, raster => raster.grid.uniform(raster.grid.rect()) == Some(raster.grid.fill()))
    }

    /// Whether this is a slope limit map that allows no slope anywhere.
    pub fn forbids_all_slope(&self) -> bool {
        matches!(self, Self::SlopeLimit(map) if map.grid.uniform(map.grid.rect()) == Some(0))
    }

    /// The same picture in another number of pixels. Ids are picked, never averaged.
    pub fn resampled(&self, size: IVec2) -> Self {
        let target = Lattice::spanning(size, DVec2::ONE);
        let mut whole = self.clone();
        whole.set_extent(None);
        let mut resampled = match &whole {
            Self::Biome(map) => Self::Biome(picked(map, &target)),
            Self::Channel(map) => Self::Channel(picked(map, &target)),
            Self::SlopeLimit(map) => Self::SlopeLimit(interpolated(map, &target, |value| value as u16)),
            Self::Mask(map) => Self::Mask(interpolated(map, &target, |value| value as u8)),
        };
        resampled.set_extent(self.extent());
        resampled
    }

    /// Adds unpainted pixels on every side, as far as `max_side` allows, until the map covers `extent`.
    pub fn grow_to(&mut self, extent: DVec2, max_side: i32) {
        let Some(covered) = self.extent() else { return };
        let size = self.size();
        let spacing = Lattice::spanning(self.size(), covered).spacing;
        let wanted = ((extent - covered) / spacing * 0.5 - 1e-3).ceil().as_ivec2();
        let margin = wanted.min((max_side - size) / 2).max(IVec2::ZERO);
        if margin == IVec2::ZERO {
            return;
        }
        with_raster!(self, raster => {
            let old = &raster.grid;
            let pixel = |at: IVec2| if old.rect().contains(at - margin) { old.get(at - margin) } else { old.fill() };
            raster.grid = Grid::from_fn(size + margin * 2, old.fill(), pixel);
            raster.extent = Some(covered + margin.as_dvec2() * 2.0 * spacing);
        });
    }
}

fn interpolated<T: Sample + Into<f32>>(map: &Raster<T>, target: &Lattice, truncate: fn(f32) -> T) -> Raster<T> {
    let placed = map.on(target);
    Grid::from_fn(target.size, map.grid.fill(), |at| truncate(placed.bilinear(target.position(at)) + 0.5)).into()
}

fn picked<T: Sample>(map: &Raster<T>, target: &Lattice) -> Raster<T> {
    let placed = map.on(target);
    Grid::from_fn(target.size, map.grid.fill(), |at| placed.nearest(target.position(at))).into()
}

const KINDS: [MapKind; 4] = [MapKind::Biome, MapKind::SlopeLimit, MapKind::Mask, MapKind::Channel];

impl ControlMap {
    /// Kinds 0 to 3, each with one raster as its field.
    pub fn encode(&self) -> Vec<u8> {
        let mut writer = Writer::new(KINDS.iter().position(|&kind| kind == self.kind()).unwrap_or_default() as u16);
        with_raster!(self, raster => writer.put_raster(raster));
        writer.finish()
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let (mut reader, kind) = Reader::new(bytes)?;
        let mut map = Self::blank(*KINDS.get(usize::from(kind)).ok_or(DecodeError::Damaged)?, IVec2::ONE);
        with_raster!(&mut map, raster => *raster = reader.get_raster(raster.grid.fill())?);
        Ok(map)
    }
}
