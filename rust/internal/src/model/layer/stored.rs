//! A layer's stored form: kind 16 of the format in `codec`.
//!
//! Its fields are the cell size and the origin (3 × f64), the deltas' tiles (f32), the number of masks (u8), each
//! mask's index (u8) and raster (i16), and for flow and for sediment a flag (u8) followed by a raster (u8) if set.
//! The volume follows, unless it is empty.

use super::{Deltas, Layer};
use crate::grid::codec::{DecodeError, Reader, Writer};
use crate::grid::{Rect, TILE_SIDE};
use crate::model::volume::Volume;
use glam::IVec2;

const KIND: u16 = 16;

impl Layer {
    pub fn encode(&self) -> Vec<u8> {
        let mut writer = Writer::new(KIND);
        writer.put([self.cell_size, self.origin.x, self.origin.y]);
        self.deltas.write_to(&mut writer);
        writer.put(self.masks.len() as u8);
        for (&index, mask) in &self.masks {
            writer.put(index);
            writer.put_raster(mask);
        }
        for trace in &self.traces {
            writer.put(u8::from(trace.is_some()));
            if let Some(trace) = trace {
                writer.put_raster(trace);
            }
        }
        if !self.volume.is_empty() {
            self.volume.write(&mut writer);
        }
        writer.finish()
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let (mut reader, KIND) = Reader::new(bytes)? else { return Err(DecodeError::Damaged) };
        let [cell_size, x, z]: [f64; 3] = reader.get()?;
        let mut layer =
            Self { cell_size, origin: (x, z).into(), deltas: Deltas::read_from(&mut reader)?, ..Self::default() };
        for _ in 0..reader.get::<u8>()? {
            layer.masks.insert(reader.get()?, reader.get_raster(0)?);
        }
        for trace in &mut layer.traces {
            *trace = (reader.get::<u8>()? != 0).then(|| reader.get_raster(0)).transpose()?;
        }
        if !reader.is_done() {
            layer.volume = Volume::read_from(&mut reader)?;
        }
        if layer.is_storable() { Ok(layer) } else { Err(DecodeError::Damaged) }
    }

    /// Whether its stored form can be read again. One that reaches too far from its origin cannot.
    pub fn is_storable(&self) -> bool {
        let is_placed = (0.0..1e6).contains(&self.cell_size) && self.origin.is_finite();
        is_placed && self.masks.len() <= u8::MAX.into() && self.deltas.is_storable() && self.volume.is_storable()
    }
}

impl Deltas {
    pub(crate) fn write_to(&self, writer: &mut Writer) {
        writer.put_tiles(self.keys().filter_map(|key| Some((key, self.chunk(key)?.clone()))).collect());
    }

    pub(crate) fn read_from(reader: &mut Reader) -> Result<Self, DecodeError> {
        let mut deltas = Self::default();
        for (key, chunk) in reader.get_tiles::<f32>()? {
            deltas.set_chunk(key, Some(chunk));
        }
        Ok(deltas)
    }

    pub(crate) fn is_storable(&self) -> bool {
        let keys = Rect::sized(IVec2::ZERO, IVec2::ONE).grow(Self::MAX_INDEX / TILE_SIDE + 1);
        let is_finite =
            |key| self.chunk(key).is_some_and(|chunk| chunk.as_flattened().iter().all(|delta| delta.is_finite()));
        self.keys().all(|key| keys.contains(key) && is_finite(key))
    }
}
