//! What a survey file says of its own numbers, and how that turns them into metres on the ground.
//!
//! Each format fills in a [`Survey`]. The files beside it add to that, and it is applied in one place.

mod auxiliary;
mod epsg;
mod system;
mod wkt;

pub use auxiliary::read_band_metadata;
pub use epsg::{height_unit_of_system, system_of_code, unit_of_code};
pub use system::{Body, Projection, System, Unit};
pub use wkt::system_of_text;

use super::source::{Origin, Sidecar};
use super::{Picture, Scale};
use crate::{Result, damaged};
use glam::{DVec2, UVec2};
use rayon::prelude::*;

/// With no coordinate system, a cell under this is degrees: it is about 1 km, and no elevation model has 1 cm cells.
const SURELY_DEGREES: f64 = 0.01;
/// Up to this, a cell is degrees if the land would otherwise be too steep to be real.
const PERHAPS_DEGREES: f64 = 0.1;
/// No land has a mean rise over run of more than this.
const STEEPEST: f64 = 20.0;

/// Where the samples lie, in the units of the coordinate system.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// Eastward from one column to the next, and southward from one row to the next.
    pub step: DVec2,
    /// The easting and the northing of the middle.
    pub middle: DVec2,
}

impl Grid {
    /// `column` and `row` are the moves from one to the next, and `corner` is the first sample's outer one.
    pub fn of_transform(corner: DVec2, column: DVec2, row: DVec2, size: UVec2) -> Self {
        let middle = corner + (column * f64::from(size.x) + row * f64::from(size.y)) / 2.0;
        // A turned grid is read unturned, but never mirrored.
        let across = column.length().copysign(column.x);
        let down = row.length().copysign(-column.perp_dot(row) * across);
        Self { step: DVec2::new(across, down), middle }
    }
}

#[derive(Debug, Default)]
pub struct Survey {
    pub grid: Option<Grid>,
    pub system: Option<System>,
    /// The stored value that marks a void.
    pub void: Option<f64>,
    /// A height is its stored value times the factor, plus the offset.
    pub factor: Option<f64>,
    pub offset: Option<f64>,
    /// This overrules the coordinate system's.
    pub height_unit: Option<Unit>,
    /// GDAL's six numbers, which overrule `grid`.
    pub transform: Option<[f64; 6]>,
    pub warnings: Vec<String>,
}

impl Survey {
    /// Adds the `.prj` if the file names no coordinate system, and the `.aux.xml`, which overrules the file.
    pub fn with_sidecars(mut self, origin: Origin) -> Result<Self> {
        if self.system.is_none()
            && self.is_located()
            && let Some(text) = origin.sidecar_text(Sidecar::Projection)?.filter(|text| !text.trim().is_empty())
        {
            self.read_system(&text, ".prj");
        }
        if let Some(xml) = origin.sidecar_text(Sidecar::Auxiliary)? {
            auxiliary::read(&xml, &mut self)?;
        }
        Ok(self)
    }

    fn read_system(&mut self, text: &str, file: &str) {
        match system_of_text(text) {
            Some(system) => self.system = Some(system),
            None => self.warnings.push(format!(
                "Its {file} names no coordinate system that is known, so its unit is unknown. Check the cell size."
            )),
        }
    }

    pub fn is_located(&self) -> bool {
        self.grid.is_some() || self.transform.is_some()
    }

    pub fn apply(mut self, mut picture: Picture) -> Result<Picture> {
        picture.warnings.append(&mut self.warnings);
        if let Some([west, column_x, row_x, north, column_y, row_y]) = self.transform {
            let column = DVec2::new(column_x, column_y);
            self.grid =
                Some(Grid::of_transform(DVec2::new(west, north), column, DVec2::new(row_x, row_y), picture.size));
        }
        if let Some(void) = self.void {
            mark_voids(&mut picture, void as f32);
        }
        self.convert_heights(&mut picture)?;
        if let Some(grid) = self.grid {
            self.locate(grid, &mut picture);
        }
        Ok(picture)
    }

    fn convert_heights(&self, picture: &mut Picture) -> Result<()> {
        let factor = self.factor.unwrap_or(1.0);
        let offset = self.offset.unwrap_or(0.0);
        if !factor.is_normal() || !offset.is_finite() {
            return Err(damaged(format!("its heights have the scale {factor} and the offset {offset}")));
        }
        let is_scaled = factor != 1.0 || offset != 0.0;
        // Bytes are a picture, or an encoding of heights, unless the file says what they stand for.
        let is_picture = matches!(picture.scale, Scale::Levels(full) if full <= 255.0);
        if !(is_scaled || self.height_unit.is_some() || (self.grid.is_some() && !is_picture)) {
            return Ok(());
        }
        let of_system = self.system.as_ref().and_then(|system| system.height_unit.as_ref());
        let metres = match self.height_unit.as_ref().or(of_system) {
            Some(Unit::Known(metres)) => *metres,
            Some(Unit::Unknown(name)) => {
                picture.warnings.push(format!(
                    "Its heights are in an unknown unit, {name:.60}, and are read as metres. Check the height range."
                ));
                1.0
            }
            None => {
                if self.system.as_ref().is_some_and(System::is_in_feet) {
                    picture.warnings.push("Its spacing is in feet, and its heights, with no unit, are read as metres. If they are feet, set the height range.".into());
                }
                1.0
            }
        };
        picture.scale = Scale::Metres;
        let height_channels = picture.channels - usize::from(picture.alpha_marks_voids);
        picture.values.par_chunks_mut(picture.channels).for_each(|pixel| {
            for value in &mut pixel[..height_channels] {
                *value = ((f64::from(*value) * factor + offset) * metres) as f32;
            }
        });
        Ok(())
    }

    fn locate(&self, grid: Grid, picture: &mut Picture) {
        if grid.step.x < 0.0 {
            picture.mirror();
        }
        if grid.step.y < 0.0 {
            picture.flip();
        }
        let system = self.system.clone().unwrap_or_else(|| guess_system(grid, picture));
        if let Unit::Unknown(name) = &system.unit {
            picture.warnings.push(format!(
                "Its spacing is in an unknown unit, {name:.60}, and is read as {}. Check the cell size.",
                if system.projection == Projection::Angles { "degrees" } else { "metres" }
            ));
        }
        picture.spacing = Some(system.ground_metres(grid.step.abs(), grid.middle.y));
    }
}

/// A pixel in colour is a void only if red, green and blue all say so.
fn mark_voids(picture: &mut Picture, void: f32) {
    let is_color = picture.channels >= 3 && picture.scale == Scale::Levels(255.0);
    let deciding = if is_color { 3 } else { 1 };
    picture.values.par_chunks_mut(picture.channels).for_each(|pixel| {
        if pixel[..deciding].iter().all(|&value| value == void) {
            pixel[..deciding].fill(f32::NAN);
        }
    });
}

/// Tells degrees from metres for a file that does not say, and warns wherever it might be degrees.
fn guess_system(grid: Grid, picture: &mut Picture) -> System {
    let step = grid.step.x.abs();
    let is_on_globe = grid.middle.x.abs() <= 360.0 && grid.middle.y.abs() <= 90.0;
    let is_too_steep = || mean_rise(picture) > STEEPEST * step;
    if is_on_globe && (step < SURELY_DEGREES || (step < PERHAPS_DEGREES && is_too_steep())) {
        picture
            .warnings
            .push("It names no unit, and its cell size is read as degrees of latitude and longitude.".into());
        return System::new(Projection::Angles);
    }
    if is_on_globe && (step < PERHAPS_DEGREES || (step < 1.0 && is_too_steep())) {
        picture.warnings.push(
            "It names no unit, and its cell size is read as metres. If it is degrees, put its .prj beside it.".into(),
        );
    }
    System::new(Projection::Local)
}

fn mean_rise(picture: &Picture) -> f64 {
    let rows = picture.values.chunks(picture.size.x as usize * picture.channels);
    let pairs = rows.flat_map(|row| row.iter().zip(&row[picture.channels..]).step_by(picture.channels));
    let rises = pairs.map(|(left, right)| f64::from(left - right).abs()).filter(|rise| rise.is_finite());
    let (sum, count) = rises.fold((0.0, 0.0), |(sum, count), rise| (sum + rise, count + 1.0));
    sum / f64::max(count, 1.0)
}
