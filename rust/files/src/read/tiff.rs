//! TIFF, and the GeoTIFF tags of elevation models.

use super::{Picture, Scale, geo};
use crate::{Error, Result, area, checked_size, damaged, refuse};
use glam::DVec2;
use tiff::TiffError;
use tiff::decoder::{DecodingResult as Samples, Limits};
use tiff::tags::Tag;

type Decoder<'a> = tiff::decoder::Decoder<std::io::Cursor<&'a [u8]>>;

const MODEL_TYPE: u16 = 1024;
const GEOGRAPHIC: u16 = 2;
const PROJECTION: u16 = 3072;
const WEB_MERCATOR: u16 = 3857;
const LINEAR_UNITS: u16 = 3076;
const VERTICAL_UNITS: u16 = 4099;

fn explain(error: TiffError) -> Error {
    match error {
        TiffError::UnsupportedError(what) => {
            Error::Refused(format!("This kind of TIFF is not read ({what}). Save it as grey, with Deflate or LZW."))
        }
        other => damaged(other),
    }
}

pub fn decode(bytes: &[u8]) -> Result<Picture> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = 1 << 31;
    limits.intermediate_buffer_size = bytes.len();
    let mut decoder = Decoder::new(std::io::Cursor::new(bytes)).map_err(explain)?;
    let (width, height) = decoder.dimensions().map_err(explain)?;
    let size = checked_size(width.into(), height.into())?;
    let mut numbers = |tags: [Tag; 2]| tags.into_iter().find_map(|tag| decoder.get_tag_u64_vec(tag).ok());
    let starts = numbers([Tag::StripOffsets, Tag::TileOffsets]).unwrap_or_default();
    let lengths = numbers([Tag::StripByteCounts, Tag::TileByteCounts]).unwrap_or_default();
    if starts.iter().zip(lengths).any(|(start, length)| start.saturating_add(length) > bytes.len() as u64) {
        return Err(damaged("its pixels run past its end"));
    }
    if decoder.get_tag_u32(Tag::Orientation).is_ok_and(|orientation| orientation != 1) {
        return refuse("It is stored turned or mirrored. Save it again with its first row at the top.");
    }
    let channels = decoder.get_tag_u32(Tag::SamplesPerPixel).unwrap_or(1).min(u16::MAX.into()) as usize;
    crate::check_memory(size, channels, channels * size_of::<f64>())?;
    let mut decoder = decoder.with_limits(limits);
    macro_rules! floats {
        ($samples:expr) => {
            $samples.into_iter().map(|value| value as f32).collect()
        };
    }
    let (values, scale): (Vec<f32>, _) = match decoder.read_image().map_err(explain)? {
        Samples::U8(samples) => (floats!(samples), Scale::Levels(255.0)),
        Samples::U16(samples) => (floats!(samples), Scale::Levels(65535.0)),
        Samples::U32(samples) => (floats!(samples), Scale::Levels(u32::MAX as f32)),
        Samples::U64(samples) => (floats!(samples), Scale::Levels(u64::MAX as f32)),
        Samples::I8(samples) => (floats!(samples), Scale::Metres),
        Samples::I16(samples) => (floats!(samples), Scale::Metres),
        Samples::I32(samples) => (floats!(samples), Scale::Metres),
        Samples::I64(samples) => (floats!(samples), Scale::Metres),
        Samples::F16(samples) => (samples.into_iter().map(f32::from).collect(), Scale::Unknown),
        Samples::F32(samples) => (samples, Scale::Unknown),
        Samples::F64(samples) => (floats!(samples), Scale::Unknown),
    };
    if values.is_empty() || values.len() % area(size) != 0 {
        return refuse("Its samples are smaller than a byte. Save it with 8 bits or more.");
    }
    let mut picture = Picture::new("TIFF", size, values.len() / area(size), values, scale);
    let void = decoder.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim().parse::<f64>().ok());
    let void = void.map(|void| void as f32).or((scale == Scale::Metres).then_some(-32768.0));
    picture.values.iter_mut().filter(|value| Some(**value) == void).for_each(|value| *value = f32::NAN);
    locate(&mut decoder, &mut picture);
    Ok(picture)
}

fn locate(decoder: &mut Decoder, picture: &mut Picture) {
    let mut doubles = |tag| decoder.get_tag_f64_vec(tag).unwrap_or_default();
    let scale = doubles(Tag::ModelPixelScaleTag);
    let tie = doubles(Tag::ModelTiepointTag);
    let (step, top) = match (&scale[..], &doubles(Tag::ModelTransformationTag)[..]) {
        (&[x, y, ..], _) => (DVec2::new(x, y), tie.get(4).copied().unwrap_or_default()),
        (_, &[a, b, _, _, c, d, _, top, ..]) => (DVec2::new(a.hypot(c), b.hypot(d).copysign(-d)), top),
        _ => return,
    };
    let keys = decoder.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
    let key = |id| keys.as_chunks::<4>().0.iter().skip(1).find(|entry| entry[..2] == [id, 0]).map(|entry| entry[3]);
    let unit = |id| match key(id) {
        Some(9002) => 0.3048,
        Some(9003) => 1200.0 / 3937.0,
        _ => 1.0,
    };
    let middle = top - step.y * f64::from(picture.size.y) / 2.0;
    picture.format = "GeoTIFF";
    picture.spacing = Some(match (key(MODEL_TYPE), key(PROJECTION)) {
        (Some(GEOGRAPHIC), _) => geo::metres(step.abs(), middle),
        (_, Some(WEB_MERCATOR)) => step.abs() * geo::mercator_scale(middle),
        _ => step.abs() * unit(LINEAR_UNITS),
    });
    if step.y < 0.0 {
        let row = picture.size.x as usize * picture.channels;
        picture.values = picture.values.rchunks(row).flatten().copied().collect();
    }
    // Bytes are a picture, or an encoding of heights.
    if picture.scale != Scale::Levels(255.0) {
        picture.scale = Scale::Metres;
        let metres = unit(VERTICAL_UNITS) as f32;
        picture.values.iter_mut().for_each(|value| *value *= metres);
        if unit(LINEAR_UNITS) != 1.0 && key(VERTICAL_UNITS).is_none() {
            picture.warnings.push("Its spacing is in feet, and its heights, with no unit, are read as metres. If they are feet, set the height range.".into());
        }
    }
}
