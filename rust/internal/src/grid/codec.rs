//! The stored form of tiled samples.
//!
//! All numbers are little-endian. A header of `BLVD`, the format version (u16), the kind (u16) and a CRC-32 of the
//! rest (u32) is followed by the kind's own fields, then by one record for each tile that holds anything: its X
//! and Z (i32), the length of its data (u32), and the data. That is a raw DEFLATE stream of the tile's 64 × 64
//! samples split into byte planes, each byte stored as its difference from the one before.

use super::{Grid, MAX_RESOLUTION, Raster, Sample, TILE, Tile};
use glam::{DVec2, IVec2};
use rayon::prelude::*;
use std::sync::Arc;

const MAGIC: [u8; 4] = *b"BLVD";
pub const VERSION: u16 = 1;
const HEADER: usize = 12;
const DEFLATE_LEVEL: u8 = 4;

type Tiles<T> = Vec<(IVec2, Arc<Tile<T>>)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("it is damaged. Restore it from version control or a backup")]
    Damaged,
    #[error("it has format version {0}, and this Belvedere reads up to {VERSION}. Update the add-on")]
    Newer(u16),
}

pub(crate) struct Writer(Vec<u8>);

impl Writer {
    pub fn new(kind: u16) -> Self {
        Self([&MAGIC[..], &VERSION.to_le_bytes(), &kind.to_le_bytes(), &[0; 4]].concat())
    }

    pub fn put<T: Sample>(&mut self, value: T) {
        self.0.extend(bytemuck::bytes_of(&value));
    }

    pub fn put_tiles<T: Sample>(&mut self, tiles: Tiles<T>) {
        let packed: Vec<_> = tiles.par_iter().map(|(key, tile)| (key.to_array(), pack(tile))).collect();
        self.put(packed.len() as u32);
        for (key, data) in packed {
            self.put(key);
            self.put(data.len() as u32);
            self.0.extend(data);
        }
    }

    /// The size (2 × i32), the extent in metres (2 × f64, or zeros), and the tiles. Equal rasters give equal bytes.
    pub fn put_raster<T: Sample + PartialEq>(&mut self, Raster { grid, extent }: &Raster<T>) {
        self.put(grid.size().to_array());
        self.put(extent.unwrap_or_default().to_array());
        let painted = grid.tiles().iter().filter(|&(key, _)| grid.uniform(grid.tile_rect(key)) != Some(grid.fill()));
        self.put_tiles(painted.map(|(key, tile)| (key, tile.clone())).collect());
    }

    pub fn finish(mut self) -> Vec<u8> {
        let checksum = crc32fast::hash(&self.0[HEADER..]);
        self.0[HEADER - 4..HEADER].copy_from_slice(&checksum.to_le_bytes());
        self.0
    }
}

pub(crate) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    /// Checks the header, and returns the kind too.
    pub fn new(bytes: &'a [u8]) -> Result<(Self, u16), DecodeError> {
        let mut reader = Self(bytes);
        let magic: [u8; 4] = reader.get()?;
        let version: u16 = reader.get()?;
        let kind: u16 = reader.get()?;
        let checksum: u32 = reader.get()?;
        match version {
            _ if magic != MAGIC => Err(DecodeError::Damaged),
            VERSION if checksum == crc32fast::hash(reader.0) => Ok((reader, kind)),
            ..=VERSION => Err(DecodeError::Damaged),
            _ => Err(DecodeError::Newer(version)),
        }
    }

    pub fn is_done(&self) -> bool {
        self.0.is_empty()
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8], DecodeError> {
        self.0.split_off(..count).ok_or(DecodeError::Damaged)
    }

    pub fn get<T: Sample>(&mut self) -> Result<T, DecodeError> {
        self.take(size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    pub fn get_raster<T: Sample>(&mut self, fill: T) -> Result<Raster<T>, DecodeError> {
        let size = IVec2::from(self.get::<[i32; 2]>()?);
        let extent = DVec2::from(self.get::<[f64; 2]>()?);
        if size.min_element() < 1 || size.max_element() > MAX_RESOLUTION || !extent.is_finite() {
            return Err(DecodeError::Damaged);
        }
        let mut grid = Grid::new(size, fill);
        let tiles = self.get_tiles()?;
        if !tiles.iter().all(|&(key, _)| grid.rect().tiles().contains(key)) {
            return Err(DecodeError::Damaged);
        }
        grid.extend(tiles.into_iter().map(|(key, tile)| (key, Some(tile))));
        Ok(Raster { grid, extent: Some(extent).filter(|extent| extent.min_element() > 0.0) })
    }

    pub fn get_tiles<T: Sample>(&mut self) -> Result<Tiles<T>, DecodeError> {
        let mut packed = Vec::new();
        for _ in 0..self.get::<u32>()? {
            let key: [i32; 2] = self.get()?;
            let length: u32 = self.get()?;
            packed.push((IVec2::from(key), self.take(length as usize)?));
        }
        packed.into_par_iter().map(|(key, data)| Ok((key, unpack(data)?))).collect()
    }
}

fn pack<T: Sample>(tile: &Tile<T>) -> Vec<u8> {
    let bytes: &[u8] = bytemuck::cast_slice(tile.as_flattened());
    let planes = (0..size_of::<T>()).flat_map(|plane| bytes[plane..].iter().step_by(size_of::<T>()));
    let steps: Vec<_> =
        planes.scan(0u8, |last, &byte| Some(byte.wrapping_sub(std::mem::replace(last, byte)))).collect();
    miniz_oxide::deflate::compress_to_vec(&steps, DEFLATE_LEVEL)
}

fn unpack<T: Sample>(data: &[u8]) -> Result<Arc<Tile<T>>, DecodeError> {
    let steps = miniz_oxide::inflate::decompress_to_vec_with_limit(data, size_of::<Tile<T>>()).ok();
    let steps = steps.filter(|steps| steps.len() == size_of::<Tile<T>>()).ok_or(DecodeError::Damaged)?;
    let mut tile = [[T::zeroed(); TILE]; TILE];
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(tile.as_flattened_mut());
    let mut byte = 0u8;
    for (index, step) in steps.into_iter().enumerate() {
        byte = byte.wrapping_add(step);
        bytes[index % (TILE * TILE) * size_of::<T>() + index / (TILE * TILE)] = byte;
    }
    Ok(Arc::new(tile))
}
