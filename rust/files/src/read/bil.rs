//! ESRI's BIL, BIP, BSQ and FLT: bare samples, laid out as a `.hdr` says. What it leaves out is taken as GDAL takes it.

use super::header::Header;
use super::source::Origin;
use super::survey::Survey;
use super::{Picture, Scale};
use crate::{Result, area, damaged, refuse};
use glam::UVec2;
use rayon::prelude::*;

const MOST_BANDS: u64 = 1024;

#[derive(Clone, Copy, PartialEq)]
enum Number {
    Unsigned,
    Signed,
    Float,
}

/// Bytes from one sample to the next, along each of the three ways.
struct Strides {
    column: u64,
    row: u64,
    band: u64,
}

pub fn decode(bytes: &[u8], header: &Header, origin: Origin) -> Result<Picture> {
    let size = header.size()?;
    let bands = header.count("nbands")?.unwrap_or(1);
    if !(1..=MOST_BANDS).contains(&bands) {
        return Err(damaged(format!("its .hdr gives {bands} bands")));
    }
    let skipped = header.count("skipbytes")?.unwrap_or_default();
    let samples = bytes.get(skipped as usize..).unwrap_or_default();
    let extension = origin.extension();
    let (number, width) = sample_type(header, &extension, samples.len() as u64 / (area(size) as u64 * bands))?;
    let strides = strides(header, &extension, size, bands, width as u64)?;
    let last = [(strides.column, u64::from(size.x)), (strides.row, u64::from(size.y)), (strides.band, bands)];
    let needed =
        last.iter().map(|&(stride, count)| u128::from(stride) * u128::from(count - 1)).sum::<u128>() + width as u128;
    if needed > samples.len() as u128 {
        return Err(damaged(format!("it has {} bytes of samples, and its .hdr describes {needed}", samples.len())));
    }
    let is_little_endian = header.word("byteorder").is_some_and(|order| order.starts_with(['i', 'l']));
    // Three or four bands of bytes are a picture in colour. Of anything else, the first band has the heights.
    let is_picture = number == Number::Unsigned && width == 1;
    let channels = if is_picture && bands >= 3 { bands.min(4) as usize } else { 1 };
    crate::check_memory(size, channels, width)?;
    let value = |index: usize| {
        let pixel = (index / channels) as u64;
        let start = pixel / u64::from(size.x) * strides.row
            + pixel % u64::from(size.x) * strides.column
            + (index % channels) as u64 * strides.band;
        sample(&samples[start as usize..][..width], number, is_little_endian)
    };
    let values = (0..area(size) * channels).into_par_iter().map(value).collect();
    let scale = if is_picture { Scale::Levels(255.0) } else { Scale::Metres };
    let mut picture = Picture::new("ESRI BIL", size, channels, values, scale);
    if samples.len() as u128 >= 2 * needed {
        picture.warnings.push("It is far longer than its .hdr describes. Check that the two belong together.".into());
    }
    let void = header.void()?.or((number == Number::Signed).then_some(i16::MIN.into()));
    Survey { grid: header.grid()?, void, ..Survey::default() }.with_sidecars(origin)?.apply(picture)
}

/// Returns the kind of number, and its bytes. `room` is how many bytes the file has for each sample.
fn sample_type(header: &Header, extension: &str, room: u64) -> Result<(Number, usize)> {
    let stated_bits = header.count("nbits")?;
    let bits = stated_bits.unwrap_or(if extension == "flt" { 32 } else { 8 * room.max(1) });
    let number = match header.word("pixeltype") {
        Some(name) if name.starts_with('f') => Number::Float,
        Some(name) if name.starts_with('s') => Number::Signed,
        Some(_) => Number::Unsigned,
        None if bits == 32 && (extension == "flt" || stated_bits.is_none()) => Number::Float,
        None if header.void()?.is_some_and(|void| void < 0.0) && bits > 8 => Number::Signed,
        None => Number::Unsigned,
    };
    match (number, bits) {
        (Number::Float, 32 | 64) | (Number::Signed | Number::Unsigned, 8 | 16 | 32) => Ok((number, bits as usize / 8)),
        _ => refuse(format!("Its samples have {bits} bits, which is not read. Convert it to GeoTIFF.")),
    }
}

fn strides(header: &Header, extension: &str, size: UVec2, bands: u64, width: u64) -> Result<Strides> {
    let stated = |key: &str, least: u64| Result::Ok(header.count(key)?.unwrap_or(least).max(least));
    let bare_row = u64::from(size.x) * width;
    let by_name = if ["bip", "bsq"].contains(&extension) { extension } else { "bil" };
    match header.word("layout").or(header.word("interleaving")).unwrap_or(by_name) {
        "bil" => {
            let band = stated("bandrowbytes", bare_row)?;
            Ok(Strides { column: width, row: stated("totalrowbytes", band.saturating_mul(bands))?, band })
        }
        "bip" => Ok(Strides { column: width * bands, row: stated("totalrowbytes", bare_row * bands)?, band: width }),
        "bsq" => {
            let band = (bare_row * u64::from(size.y)).saturating_add(stated("bandgapbytes", 0)?);
            Ok(Strides { column: width, row: bare_row, band })
        }
        other => refuse(format!("Its .hdr gives the layout \"{other:.20}\". Only BIL, BIP and BSQ are read.")),
    }
}

fn sample(bytes: &[u8], number: Number, is_little_endian: bool) -> f32 {
    let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
    let bits = if is_little_endian { bytes.iter().rev().fold(0, append) } else { bytes.iter().fold(0, append) };
    let unused = 64 - 8 * bytes.len();
    match number {
        Number::Unsigned => bits as f32,
        Number::Signed => ((bits << unused) as i64 >> unused) as f32,
        Number::Float if bytes.len() == 4 => f32::from_bits(bits as u32),
        Number::Float => f64::from_bits(bits) as f32,
    }
}
