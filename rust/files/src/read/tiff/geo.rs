//! The tags of a GeoTIFF, by the OGC's standard, and GDAL's own.

use super::samples::Decoder;
use crate::read::header::number;
use crate::read::source::{Origin, Sidecar};
use crate::read::survey::{self, Body, Projection, Survey, System, Unit};
use crate::{Result, damaged};
use tiff::tags::Tag;

const GDAL_METADATA: u16 = 42112;
const USER_DEFINED: u16 = 32767;

// The keys.
const MODEL_TYPE: u16 = 1024;
const CITATIONS: [u16; 2] = [3073, 1026];
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const ANGULAR_UNIT: u16 = 2054;
const ANGULAR_UNIT_SIZE: u16 = 2055;
const EQUATORIAL_RADIUS: u16 = 2057;
const POLAR_RADIUS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const PROJECTED_SYSTEM: u16 = 3072;
const METHOD: u16 = 3075;
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const STANDARD_PARALLEL: u16 = 3078;
const ORIGIN_LATITUDE: u16 = 3081;
const FALSE_NORTHING: u16 = 3083;
const CENTRE_LATITUDE: u16 = 3089;
const SCALE_FACTOR: u16 = 3092;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

// Their values.
const GEOGRAPHIC: u16 = 2;
const MERCATOR: u16 = 7;
const EQUIRECTANGULAR: u16 = 17;

struct Keys {
    /// Each has the key, the tag that holds its value or else 0, a count, and the value or its place in that tag.
    entries: Vec<[u16; 4]>,
    doubles: Vec<f64>,
    text: String,
}

impl Keys {
    fn read(decoder: &mut Decoder) -> Self {
        let directory = decoder.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
        Self {
            entries: directory.as_chunks().0.iter().skip(1).copied().collect(),
            doubles: doubles(decoder, Tag::GeoDoubleParamsTag),
            text: decoder.get_tag_ascii_string(Tag::GeoAsciiParamsTag).unwrap_or_default(),
        }
    }

    fn entry(&self, key: u16, tag: u16) -> Option<[u16; 4]> {
        self.entries.iter().copied().find(|entry| entry[..2] == [key, tag])
    }

    /// 0 stands for a key that is not set.
    fn code(&self, key: u16) -> Option<u16> {
        self.entry(key, 0).map(|entry| entry[3]).filter(|&code| code != 0)
    }

    fn registered(&self, key: u16) -> Option<u16> {
        self.code(key).filter(|&code| code != USER_DEFINED)
    }

    fn number(&self, key: u16) -> Option<f64> {
        self.doubles.get(usize::from(self.entry(key, Tag::GeoDoubleParamsTag.to_u16())?[3])).copied()
    }

    fn text(&self, key: u16) -> Option<&str> {
        let [_, _, length, start] = self.entry(key, Tag::GeoAsciiParamsTag.to_u16())?.map(usize::from);
        self.text.get(start..(start + length).min(self.text.len()))
    }

    /// `size` is that of a unit of the file's own.
    fn unit(&self, key: u16, size: Option<f64>) -> Option<Unit> {
        let code = self.code(key)?;
        let named = survey::unit_of_code(code);
        Some(size.filter(|_| matches!(named, Unit::Unknown(_))).map_or(named, Unit::Known))
    }
}

fn doubles(decoder: &mut Decoder, tag: Tag) -> Vec<f64> {
    decoder.get_tag_f64_vec(tag).unwrap_or_default()
}

pub fn survey(decoder: &mut Decoder, origin: Origin) -> Result<Survey> {
    let keys = Keys::read(decoder);
    let mut survey = Survey { system: system(&keys), ..Survey::default() };
    let scale = doubles(decoder, Tag::ModelPixelScaleTag);
    let ties = doubles(decoder, Tag::ModelTiepointTag);
    let [column, row, level, east, north, height] = ties.first_chunk().copied().unwrap_or_default();
    survey.transform = match (&scale[..], &doubles(decoder, Tag::ModelTransformationTag)[..]) {
        (&[across, down, ..], _) => {
            if down < 0.0 {
                survey.warnings.push("Its row spacing is negative, and it is read north first, as GDAL does. If it is mirrored, turn on flip.".into());
            }
            Some([east - column * across, across, 0.0, north + row * down.abs(), 0.0, -down.abs()])
        }
        (_, &[column_x, row_x, _, west, column_y, row_y, _, north, ..]) => {
            Some([west, column_x, row_x, north, column_y, row_y])
        }
        _ => origin.sidecar_text(Sidecar::World)?.map(|text| world_transform(&text)).transpose()?,
    };
    if survey.transform.is_none() && !ties.is_empty() {
        survey.warnings.push("It is placed by control points, so its spacing is unknown. Set the cell size.".into());
    }
    // The third scale counts only in a file with a vertical system. Many others have 0 or 1 there.
    let has_vertical_system = keys.code(VERTICAL_SYSTEM).is_some();
    if let Some(&factor) = scale.get(2).filter(|&&factor| factor != 0.0 && has_vertical_system) {
        survey.factor = Some(factor);
        survey.offset = Some(height - level * factor);
    }
    survey.void = decoder.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| number(text.trim()));
    if let Ok(xml) = decoder.get_tag_ascii_string(Tag::from_u16_exhaustive(GDAL_METADATA)) {
        survey::read_band_metadata(&xml, &mut survey)?;
    }
    let mut survey = survey.with_sidecars(origin)?;
    if survey.is_located() && survey.system.is_none() {
        survey.warnings.push("It names no coordinate system, so its unit is unknown. Check the cell size.".into());
    }
    Ok(survey)
}

/// A world file has six lines, the last two for the middle of the first sample.
fn world_transform(text: &str) -> Result<[f64; 6]> {
    match text.split_whitespace().map_while(number).collect::<Vec<_>>()[..] {
        [column_x, column_y, row_x, row_y, east, north, ..] => {
            Ok([east - (column_x + row_x) / 2.0, column_x, row_x, north - (column_y + row_y) / 2.0, column_y, row_y])
        }
        _ => Err(damaged("its world file does not have six numbers")),
    }
}

fn system(keys: &Keys) -> Option<System> {
    let is_projected = [PROJECTED_SYSTEM, METHOD, LINEAR_UNIT].iter().any(|&key| keys.code(key).is_some());
    let is_geographic = match keys.code(MODEL_TYPE) {
        Some(model) => model == GEOGRAPHIC,
        None => !is_projected && keys.code(GEOGRAPHIC_SYSTEM).is_some(),
    };
    let of_vertical_system = keys.registered(VERTICAL_SYSTEM).map(survey::height_unit_of_system);
    let height_unit = keys.unit(VERTICAL_UNIT, None).or(of_vertical_system);
    let mut system = if is_geographic {
        let unit = keys.unit(ANGULAR_UNIT, keys.number(ANGULAR_UNIT_SIZE).map(f64::to_degrees));
        System { unit: unit.unwrap_or(Unit::Known(1.0)), body: body(keys), ..System::new(Projection::Angles) }
    } else if let Some(described) = esri_system(keys) {
        described
    } else if is_projected || height_unit.is_some() {
        projected(keys)
    } else {
        return None;
    };
    system.height_unit = height_unit.or(system.height_unit);
    Some(system)
}

fn body(keys: &Keys) -> Body {
    let Some(radius) = keys.number(EQUATORIAL_RADIUS) else { return Body::EARTH };
    Body::of_radii(radius, keys.number(POLAR_RADIUS), keys.number(INVERSE_FLATTENING))
}

/// ArcGIS writes a system that the keys cannot hold as well-known text in a citation.
fn esri_system(keys: &Keys) -> Option<System> {
    let citations = CITATIONS.iter().filter(|_| keys.registered(PROJECTED_SYSTEM).is_none());
    let text = citations.filter_map(|&key| keys.text(key)?.split_once("ESRI PE String = ")).next()?.1;
    survey::system_of_text(text.trim_end_matches('|'))
}

fn projected(keys: &Keys) -> System {
    let stated_unit = keys.unit(LINEAR_UNIT, keys.number(LINEAR_UNIT_SIZE));
    let code = keys.registered(PROJECTED_SYSTEM);
    if let Some(registered) = code.and_then(|code| survey::system_of_code(code.into())) {
        return System { unit: stated_unit.unwrap_or(registered.unit.clone()), ..registered };
    }
    let is_for_web = CITATIONS.iter().filter_map(|&key| keys.text(key)).any(|name| {
        ["Pseudo-Mercator", "Web_Mercator", "Popular Visualisation"].iter().any(|mark| name.contains(mark))
    });
    let projection = match keys.code(METHOD) {
        _ if is_for_web => Projection::WebMercator,
        Some(MERCATOR) => Projection::Mercator,
        Some(EQUIRECTANGULAR) => Projection::Equirectangular,
        _ => Projection::Local,
    };
    let unknown = || Unit::Unknown(code.map_or("which is not named".into(), |code| format!("that of EPSG:{code}")));
    let unit = stated_unit.unwrap_or_else(unknown);
    let origin_latitude = keys.number(ORIGIN_LATITUDE).or(keys.number(CENTRE_LATITUDE)).unwrap_or(0.0);
    // Older programs give Mercator's latitude of true scale as its origin.
    let unstated_true_latitude = if projection == Projection::Mercator { origin_latitude } else { 0.0 };
    System {
        projection,
        body: body(keys),
        true_latitude: keys.number(STANDARD_PARALLEL).unwrap_or(unstated_true_latitude),
        scale_factor: keys.number(SCALE_FACTOR).unwrap_or(1.0),
        origin_latitude,
        false_northing: keys.number(FALSE_NORTHING).unwrap_or(0.0) * unit.size(),
        unit,
        height_unit: None,
    }
}
