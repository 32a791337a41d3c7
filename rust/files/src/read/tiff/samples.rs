//! Reads one image of a TIFF as bare numbers, whether it is in strips or tiles, in planes, or has tiles left out.

use super::{explain, open};
use crate::read::Scale;
use crate::{Result, area, checked_size, damaged, refuse};
use glam::UVec2;
use std::borrow::Cow;
use tiff::decoder::{DecodingResult as Chunk, Limits};
use tiff::tags::Tag;

pub type Decoder<'a> = tiff::decoder::Decoder<std::io::Cursor<&'a [u8]>>;

/// CMYK with alpha has five. Further bands are not kept.
const MOST_CHANNELS: usize = 5;
/// The value of `PlanarConfiguration` for bands that are stored one after another.
const PLANAR: u32 = 2;
/// Values of `SampleFormat`.
const SIGNED: u16 = 2;
const FLOAT: u16 = 3;

/// What the samples of a pixel stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Photometric {
    WhiteIsZero,
    BlackIsZero,
    Rgb,
    Palette,
    Mask,
    Cmyk,
    YCbCr,
}

pub struct Samples {
    pub size: UVec2,
    pub channels: usize,
    /// Interleaved.
    pub values: Vec<f32>,
    pub scale: Scale,
    pub photometric: Photometric,
}

/// Reads the image of an index. The samples of a tile that was left out become `absent`.
pub fn read(bytes: &[u8], image: usize, absent: f32) -> Result<Samples> {
    let mut decoder = open(bytes)?;
    decoder.seek_to_image(image).map_err(explain)?;
    let (width, height) = decoder.dimensions().map_err(explain)?;
    let size = checked_size(width.into(), height.into())?;
    check_compression(&mut decoder)?;
    let photometric = photometric(&mut decoder)?;
    let stored_lengths = stored_lengths(&mut decoder, bytes.len())?;
    let bands = decoder.get_tag_u32(Tag::SamplesPerPixel).unwrap_or(1) as usize;
    let bits = first_of(&mut decoder, Tag::BitsPerSample).unwrap_or(1);
    let scale = match first_of(&mut decoder, Tag::SampleFormat) {
        Some(SIGNED) => Scale::Metres,
        Some(FLOAT) => Scale::Unknown,
        _ => Scale::Levels((2f64.powi(bits.into()) - 1.0) as f32),
    };

    // A chunk is a strip or a tile. The picture and one chunk must both fit in memory.
    let is_planar = decoder.get_tag_u32(Tag::PlanarConfiguration).is_ok_and(|layout| layout == PLANAR);
    let chunk_bands = if is_planar { 1 } else { bands };
    let channels = bands.min(MOST_CHANNELS);
    let chunk_size = UVec2::from(decoder.chunk_dimensions());
    let chunk_rows = chunk_size.y.min(size.y.next_multiple_of(4096));
    let chunk_samples = (u64::from(chunk_size.x) * u64::from(chunk_rows)).saturating_mul(chunk_bands as u64);
    crate::check_memory(size, channels, 0)?;
    crate::require_memory(chunk_samples.saturating_mul(4 + u64::from(bits).div_ceil(8)))?;

    // The pixels are read by a second decoder, which leaves the bands as they are stored.
    let bytes = as_plain_bands(bytes, &mut decoder, photometric)?;
    let mut limits = Limits::default();
    limits.decoding_buffer_size = usize::MAX;
    limits.intermediate_buffer_size = bytes.len();
    let mut decoder = open(&bytes)?;
    decoder.seek_to_image(image).map_err(explain)?;
    let mut decoder = decoder.with_limits(limits);

    // Each chunk is copied to its place, and its bands to their channels.
    let row_length = chunk_size.x as usize * chunk_bands;
    let row_bytes = (row_length * usize::from(bits)).div_ceil(8);
    let across = size.x.div_ceil(chunk_size.x);
    let per_plane = across * size.y.div_ceil(chunk_size.y);
    let mut values = vec![absent; area(size) * channels];
    for (index, _) in (0..).zip(stored_lengths).filter(|&(_, length)| length > 0) {
        let plane = (index / per_plane) as usize;
        if plane >= channels {
            break;
        }
        let corner = UVec2::new(index % across, index % per_plane / across) * chunk_size;
        // A tile at the edge is read with its padding, in one go. Row by row, the LZW decoder can give up on sound data.
        let mut chunk = Chunk::U8(Vec::new());
        decoder.read_chunk_to_buffer(&mut chunk, index, row_bytes).map_err(explain)?;
        let chunk = numbers(chunk, bits, row_length);
        for (z, row) in (corner.y..size.y).zip(chunk.chunks(row_length)) {
            let targets = values[(z * size.x + corner.x) as usize * channels..].chunks_mut(channels);
            for (target, pixel) in targets.zip(row.chunks(chunk_bands)).take((size.x - corner.x) as usize) {
                target[plane..].iter_mut().zip(pixel).for_each(|(target, value)| *target = *value);
            }
        }
    }
    Ok(Samples { size, channels, values, scale, photometric })
}

fn first_of(decoder: &mut Decoder, tag: Tag) -> Option<u16> {
    decoder.find_tag_unsigned_vec(tag).ok()??.first().copied()
}

fn check_compression(decoder: &mut Decoder) -> Result<()> {
    let name = match first_of(decoder, Tag::Compression).unwrap_or(1) {
        // None, CCITT group 4, LZW, JPEG, Deflate twice, PackBits, ZSTD and WebP.
        1 | 4 | 5 | 7 | 8 | 32946 | 32773 | 50000 | 50001 => return Ok(()),
        2 | 3 => "CCITT group 3".into(),
        6 => "old-style JPEG".into(),
        34712 => "JPEG 2000".into(),
        34887 => "LERC".into(),
        34925 => "LZMA".into(),
        50002 | 52546 => "JPEG XL".into(),
        code => format!("method {code}"),
    };
    refuse(format!("Its compression, {name}, is not supported. Save it again with Deflate, LZW or ZSTD."))
}

fn photometric(decoder: &mut Decoder) -> Result<Photometric> {
    Ok(match first_of(decoder, Tag::PhotometricInterpretation).unwrap_or(1) {
        0 => Photometric::WhiteIsZero,
        1 => Photometric::BlackIsZero,
        2 => Photometric::Rgb,
        3 => Photometric::Palette,
        4 => Photometric::Mask,
        5 => Photometric::Cmyk,
        6 => Photometric::YCbCr,
        _ => return refuse("Its colours are Lab, or of another kind that is not read. Save it as RGB or grey."),
    })
}

/// Returns the bytes of each strip or tile, having checked that they lie in the file.
fn stored_lengths(decoder: &mut Decoder, file_length: usize) -> Result<Vec<u64>> {
    let mut numbers = |tags: [Tag; 2]| tags.into_iter().find_map(|tag| decoder.get_tag_u64_vec(tag).ok());
    let starts = numbers([Tag::StripOffsets, Tag::TileOffsets]).unwrap_or_default();
    let lengths = numbers([Tag::StripByteCounts, Tag::TileByteCounts]).unwrap_or_default();
    let chunks = || starts.iter().zip(&lengths);
    if lengths.is_empty() || chunks().any(|(start, &length)| start.saturating_add(length) > file_length as u64) {
        return Err(damaged("its pixels run past its end"));
    }
    if chunks().any(|(&start, &length)| (start == 0) != (length == 0)) {
        return Err(damaged("a part of its pixels has a place but no length, or a length but no place"));
    }
    Ok(lengths)
}

/// The `tiff` crate refuses palettes and masks, and drops or inverts the bands of other kinds. It gives them all as
/// they are stored when the image is called grey, so this returns a copy of the file that says so.
fn as_plain_bands<'a>(bytes: &'a [u8], decoder: &mut Decoder, photometric: Photometric) -> Result<Cow<'a, [u8]>> {
    // YCbCr stays, so that the crate refuses the subsampling that it cannot undo.
    if matches!(photometric, Photometric::BlackIsZero | Photometric::YCbCr) {
        return Ok(bytes.into());
    }
    let is_little_endian = bytes.starts_with(b"II");
    let encode = |number: u16| if is_little_endian { number.to_le_bytes() } else { number.to_be_bytes() };
    let is_big_tiff = bytes[2..4] == encode(43);
    let (count_bytes, entry_bytes, value_offset) = if is_big_tiff { (8, 20, 12) } else { (2, 12, 8) };
    let first_entry = decoder.ifd_pointer().map_or(0, |directory| directory.0 as usize) + count_bytes;
    crate::require_memory(bytes.len() as u64)?;
    let mut copy = bytes.to_vec();
    let tag = encode(Tag::PhotometricInterpretation.to_u16());
    let mut entries = copy.get_mut(first_entry..).unwrap_or_default().chunks_exact_mut(entry_bytes);
    let entry =
        entries.find(|entry| entry[..2] == tag).ok_or_else(|| damaged("it does not say what its colours are"))?;
    const SHORT: u16 = 3;
    entry[2..4].copy_from_slice(&encode(SHORT));
    entry[value_offset..][..2].copy_from_slice(&encode(1));
    Ok(copy.into())
}

/// Samples of under a byte are packed from the top bit down, and each row starts a new byte.
fn numbers(chunk: Chunk, bits: u16, row_length: usize) -> Vec<f32> {
    macro_rules! floats {
        ($samples:expr) => {
            $samples.into_iter().map(|value| value as f32).collect()
        };
    }
    let bits = usize::from(bits);
    match chunk {
        Chunk::U8(packed) if bits < 8 => {
            let bit = |row: &[u8], index: usize| row[index / 8] >> (7 - index % 8) & 1;
            let sample =
                |row: &[u8], x: usize| (x * bits..(x + 1) * bits).fold(0, |sum, index| sum << 1 | bit(row, index));
            let rows = packed.chunks_exact((row_length * bits).div_ceil(8));
            rows.flat_map(|row| (0..row_length).map(move |x| f32::from(sample(row, x)))).collect()
        }
        Chunk::U8(samples) => floats!(samples),
        Chunk::U16(samples) => floats!(samples),
        Chunk::U32(samples) => floats!(samples),
        Chunk::U64(samples) => floats!(samples),
        Chunk::I8(samples) => floats!(samples),
        Chunk::I16(samples) => floats!(samples),
        Chunk::I32(samples) => floats!(samples),
        Chunk::I64(samples) => floats!(samples),
        Chunk::F16(samples) => samples.into_iter().map(f32::from).collect(),
        Chunk::F32(samples) => samples,
        Chunk::F64(samples) => floats!(samples),
    }
}
