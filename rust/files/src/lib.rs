//! Reads the heightmaps and masks that other tools make, and writes terrain for other engines. Knows no engine.
//!
//! Rows run along X, and the first row is the northmost, at the least Z.

pub mod colors;
pub mod heights;
pub mod read;
mod repair;
pub mod write;

use glam::UVec2;

/// The most samples along either side of a file.
pub const MAX_SIDE: u32 = 16384;

/// Each message names the cause and the fix.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("It cannot be read ({0}). Check the path and its permissions.")]
    Unreadable(std::io::Error),
    #[error("It cannot be written ({0}). Choose a folder that you may write to.")]
    Unwritable(#[from] std::io::Error),
    #[error("It is damaged or cut off: {0}. Export or download it again.")]
    Damaged(String),
    /// It is of an unknown kind, too large or ambiguous, or an option is wrong.
    #[error("{0}")]
    Refused(String),
}

pub type Result<T> = std::result::Result<T, Error>;

fn damaged(cause: impl ToString) -> Error {
    Error::Damaged(cause.to_string().trim_end_matches('.').into())
}

fn refuse<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::Refused(message.into()))
}

/// Called before anything is allocated for a size that a file claims.
fn checked_size(width: u64, height: u64) -> Result<UVec2> {
    if [width, height].iter().all(|side| (2..=MAX_SIDE.into()).contains(side)) {
        return Ok(UVec2::new(width as u32, height as u32));
    }
    refuse(format!("It is {width} × {height} samples, and a side must have from 2 to {MAX_SIDE}. Crop or resample it."))
}

fn area(size: UVec2) -> usize {
    size.x as usize * size.y as usize
}

/// The least and the greatest finite value, if there is any.
pub fn range(values: &[f32]) -> Option<(f32, f32)> {
    let finite = values.iter().filter(|value| value.is_finite());
    let (low, high) = finite.fold((f32::MAX, f32::MIN), |(low, high), &value| (low.min(value), high.max(value)));
    (low <= high).then_some((low, high))
}
