//! XYZ text: a line for each sample of a regular grid, in any order. A sample that has no line is a void.

use super::header::number;
use super::source::Origin;
use super::survey::{Grid, Survey};
use super::{Picture, Scale};
use crate::{MAX_SIDE, Result, area, checked_size, damaged, refuse};
use glam::{DVec2, DVec3};

/// Survey offices write these where they have no height.
const VOIDS: [f64; 4] = [-9999.0, -32767.0, -32768.0, -99999.0];
/// Coordinates are rounded when they are written, so one may miss the grid by this share of a cell.
const ROUNDING: f64 = 0.1;
/// With more samples than this for each line, the points only happen to lie on a fine grid.
const MOST_SAMPLES_PER_POINT: usize = 20;
/// How the names of the columns for east, north and height begin.
const COLUMN_NAMES: [&[&str]; 3] =
    [&["x", "lon", "east", "rechts", "ost"], &["y", "lat", "north", "hoch", "nord"], &["z", "alt", "h", "elev"]];

/// The lines that are not blank or comments, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    let trimmed = text.trim_end_matches('\u{1a}').split(ending).map(str::trim);
    (1..)
        .zip(trimmed)
        .filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', '/']) && !line.starts_with("sep="))
}

/// Returns what parts a line's fields, or `None` if any white space does.
///
/// A comma parts them only where nothing else does. Otherwise it is a decimal comma.
fn separator(line: &str) -> Option<&'static str> {
    const QUOTED_COMMA: &str = "\",\"";
    let has_three_fields_by = |mark: char| line.matches(mark).count() >= 2;
    if has_three_fields_by(';') {
        Some(";")
    } else if has_three_fields_by('\t') && !line.contains(",\t") {
        Some("\t")
    } else if line.contains(QUOTED_COMMA) {
        Some(QUOTED_COMMA)
    } else if line.contains(',') && !has_decimal_commas(line) {
        Some(",")
    } else {
        None
    }
}

/// Whether white space parts a line into three or more numbers, with any commas inside those.
fn has_decimal_commas(line: &str) -> bool {
    let has_loose_comma = [", ", " ,", ",\t"].iter().any(|loose| line.contains(loose));
    let starts_with_name = line.starts_with(char::is_alphabetic);
    line.split_whitespace().count() >= 3 && !has_loose_comma && !starts_with_name
}

fn fields(line: &str) -> Vec<&str> {
    fn bare(field: &str) -> &str {
        field.trim().trim_matches('"')
    }
    match separator(line) {
        None => line.split_whitespace().map(bare).collect(),
        // Several tabs in a row only line the columns up.
        Some("\t") => line.split('\t').filter(|field| !field.is_empty()).map(bare).collect(),
        Some(separator) => line.split(separator).map(bare).collect(),
    }
}

/// Whether the start of a text looks like XYZ. Its first line may be names, and its last may be cut off.
pub fn starts(text: &str) -> bool {
    let is_point = |line| {
        let fields = fields(line);
        (3..=8).contains(&fields.len()) && fields.iter().filter(|field| number(field).is_some()).count() >= 3
    };
    lines(text).skip(1).take(2).filter(|&(_, line)| is_point(line)).count() == 2
}

/// Returns where east, north and height are in a line, by the names of the columns.
fn columns(names: &[&str]) -> [usize; 3] {
    let axis_of = |name: &str| {
        let name = name.to_lowercase();
        COLUMN_NAMES.iter().position(|starts| starts.iter().any(|start| name.starts_with(start)))
    };
    match [0, 1, 2].map(|axis| names.iter().position(|name| axis_of(name) == Some(axis))) {
        [Some(east), Some(north), Some(height)] => [east, north, height],
        [Some(east), Some(north), None] => [east, north, east.max(north) + 1],
        _ => [0, 1, 2],
    }
}

fn points(text: &str) -> Result<Vec<DVec3>> {
    let mut lines = lines(text).peekable();
    let names = lines.next_if(|(_, line)| fields(line).iter().all(|field| number(field).is_none()));
    let [east, north, height] = names.map_or([0, 1, 2], |(_, line)| columns(&fields(line)));
    let point = |(line_number, line): (usize, &str)| {
        let fields = fields(line);
        let place = |column: usize| fields.get(column).copied().and_then(number).filter(|value| value.is_finite());
        let height = fields.get(height).and_then(|field| if field.is_empty() { Some(f64::NAN) } else { number(field) });
        match (place(east), place(north), height) {
            (Some(east), Some(north), Some(height)) => Ok(DVec3::new(east, north, height)),
            _ => Err(damaged(format!("line {line_number}, \"{line:.60}\", is not the three numbers of XYZ"))),
        }
    };
    lines.map(point).collect()
}

/// Evenly spaced coordinates.
struct Axis {
    least: f64,
    step: f64,
    count: u64,
}

impl Axis {
    /// Returns `None` if the coordinates are not evenly spaced. Whole rows may be missing.
    fn through(coordinates: impl Iterator<Item = f64>) -> Option<Self> {
        let mut sorted: Vec<_> = coordinates.collect();
        sorted.sort_unstable_by(f64::total_cmp);
        sorted.dedup();
        let gaps = || sorted.windows(2).map(|pair| pair[1] - pair[0]);
        let least_gap = gaps().min_by(f64::total_cmp)?;
        // Counting the cells gap by gap keeps the rounding of the least gap from adding up.
        let cells: f64 = gaps().map(|gap| (gap / least_gap).round()).sum();
        let least = *sorted.first()?;
        let step = (sorted.last()? - least) / cells;
        let is_on_grid = |value: &f64| ((value - least) / step + ROUNDING).fract() <= 2.0 * ROUNDING;
        sorted.iter().all(is_on_grid).then_some(Self { least, step, count: (cells as u64).saturating_add(1) })
    }

    fn index(&self, coordinate: f64) -> usize {
        ((coordinate - self.least) / self.step).round() as usize
    }

    fn middle(&self) -> f64 {
        self.least + self.step * (self.count - 1) as f64 / 2.0
    }
}

pub fn decode(text: &str, origin: Origin) -> Result<Picture> {
    let points = points(text)?;
    let axes = Axis::through(points.iter().map(|point| point.x)).zip(Axis::through(points.iter().map(|point| point.y)));
    let most_samples = (points.len() * MOST_SAMPLES_PER_POINT) as u64;
    let Some((east, north)) = axes.filter(|(east, north)| east.count.saturating_mul(north.count) <= most_samples)
    else {
        return refuse(format!(
            "Its XYZ points do not lie on a regular grid of 2 to {MAX_SIDE} a side. Make a grid of them, with QGIS or gdal_grid."
        ));
    };
    let size = checked_size(east.count, north.count)?;
    crate::check_memory(size, 1, size_of::<f32>())?;
    let mut values = vec![f32::NAN; area(size)];
    for point in points.iter().filter(|point| !point.z.is_nan() && !VOIDS.contains(&point.z)) {
        let row = size.y as usize - 1 - north.index(point.y);
        let value = &mut values[row * size.x as usize + east.index(point.x)];
        if !value.is_nan() && *value != point.z as f32 {
            return refuse(format!("Its XYZ has two heights at {}, {}. Keep one for each place.", point.x, point.y));
        }
        *value = point.z as f32;
    }
    let grid = Grid { step: DVec2::new(east.step, north.step), middle: DVec2::new(east.middle(), north.middle()) };
    let survey = Survey { grid: Some(grid), ..Survey::default() };
    survey.with_sidecars(origin)?.apply(Picture::new("XYZ", size, 1, values, Scale::Metres))
}
