//! ESRI ASCII grids.

use super::header::{Header, number};
use super::source::Origin;
use super::survey::Survey;
use super::{Picture, Scale};
use crate::{Result, area, damaged};

const USUAL_VOID: f64 = -9999.0;

pub fn decode(text: &str, origin: Origin) -> Result<Picture> {
    // DOS tools end a file with Ctrl+Z.
    let mut words = text.trim_end_matches('\u{1a}').split_whitespace().peekable();
    let mut header = Header::default();
    while let Some(key) = words.next_if(|word| word.starts_with(char::is_alphabetic) && number(word).is_none()) {
        let value = words.next().filter(|word| number(word).is_some());
        header.insert(key, value.ok_or_else(|| damaged(format!("{key:.40} has no number")))?);
    }
    let size = header.size()?;
    let needed = area(size);
    // Each height takes a digit and a space, so a header that claims more is damage, and is reported below.
    if needed * 2 <= text.len() {
        crate::check_memory(size, 1, size_of::<f32>())?;
    }
    let height = |(index, word): (usize, &str)| {
        let row = index / size.x as usize + 1;
        number(word)
            .map(|value| value as f32)
            .ok_or_else(|| damaged(format!("\"{word:.40}\" in row {row} is not a number")))
    };
    let values = words.enumerate().map(height).collect::<Result<Vec<_>>>()?;
    if values.len() != needed {
        return Err(damaged(format!("it has {} heights, and {} × {} needs {needed}", values.len(), size.x, size.y)));
    }
    let survey = Survey { grid: header.grid()?, void: header.void()?.or(Some(USUAL_VOID)), ..Survey::default() };
    survey.with_sidecars(origin)?.apply(Picture::new("ASCII grid", size, 1, values, Scale::Metres))
}
