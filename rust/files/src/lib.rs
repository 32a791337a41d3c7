//! Reads the heightmaps and masks that other tools make, and writes terrain for other engines. Knows no engine.
//!
//! Rows run along X, and the first row is the northmost, at the least Z.

pub mod colors;
pub mod heights;
pub mod memory;
pub mod read;
mod repair;
pub mod roles;
pub mod write;

use glam::UVec2;

/// The most samples along either side of a file.
pub const MAX_SIDE: u32 = 16384;

/// Each message names the cause and the fix.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("It cannot be read ({0}). Check the path and its permissions.")]
    Unreadable(std::io::Error),
    #[error("It cannot be written ({0}). Make room on the disk, or choose a folder that you may write to.")]
    Unwritable(#[from] std::io::Error),
    #[error("It is damaged or cut off: {0}. Export or download it again.")]
    Damaged(String),
    #[error("It needs about {} MiB of memory, which is not free. Close other programs, or crop or resample it.", .0 >> 20)]
    TooLarge(u64),
    #[error("It was cancelled.")]
    Cancelled,
    /// It is of an unknown kind, too large or ambiguous, or an option is wrong.
    #[error("{0}")]
    Refused(String),
}

pub type Result<T> = std::result::Result<T, Error>;

/// Is told how much of some work is done, from 0 to 1, and stops it by failing.
pub type Proceed<'a> = &'a dyn Fn(f32) -> Result<()>;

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

/// Refuses a picture that could not be decoded and turned into a terrain's base in the memory that is free.
/// `stored_bytes` is the size of one pixel as the decoder gives it.
fn check_memory(size: UVec2, channels: usize, stored_bytes: usize) -> Result<()> {
    /// For each sample: the base, its repair, the engine's image and the terrain's own tiles.
    const IMPORT_BYTES: usize = 16;
    let per_pixel = channels * size_of::<f32>() + stored_bytes.max(IMPORT_BYTES);
    require_memory(area(size) as u64 * per_pixel as u64)
}

fn require_memory(bytes: u64) -> Result<()> {
    if memory::has_room(bytes) { Ok(()) } else { Err(Error::TooLarge(bytes)) }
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
