//! Survey files and pictures, written here byte by byte, mean what GDAL takes them to mean.

mod bil;
mod geotiff;
mod kinds;
mod pictures;
mod text;
mod tiff_writer;

use belvedere_files::Result;
use belvedere_files::heights::{Encoding, Heights};
use belvedere_files::read::{Layout, Picture, Source, open_from};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::path::Path;

const DEGREES: &str = r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]"#;

/// Files by their names. The first is the one that is opened.
struct Folder<'a>(&'a [(&'a str, &'a [u8])]);

impl Source for Folder<'_> {
    fn has(&self, path: &Path) -> bool {
        self.0.iter().any(|(name, _)| Path::new(name) == path)
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        Ok(self.0.iter().find(|(name, _)| Path::new(name) == path).unwrap().1.to_vec())
    }
}

fn open(files: &[(&str, &[u8])]) -> Result<Picture> {
    open_from(&Folder(files), files[0].0.as_ref(), Layout::default())
}

fn refusal(files: &[(&str, &[u8])]) -> String {
    open(files).unwrap_err().to_string()
}

/// To the centimetre, with `None` for a void.
fn heights(picture: &Picture) -> Vec<Option<f32>> {
    let height = |pixel: &[f32]| {
        let is_clear = picture.alpha_marks_voids && pixel[pixel.len() - 1] == 0.0;
        (!is_clear && !pixel[0].is_nan()).then(|| (pixel[0] * 100.0).round() / 100.0)
    };
    picture.values.chunks(picture.channels).map(height).collect()
}

#[track_caller]
fn assert_spacing(picture: &Picture, expected: [f64; 2]) {
    let spacing = picture.spacing.unwrap();
    assert!((spacing / glam::DVec2::from(expected) - 1.0).abs().max_element() < 2e-4, "{spacing}, not {expected:?}");
}

fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(22), failure_persistence: None, ..ProptestConfig::default() }
}

/// Overwrites some bytes of a file, and may cut its end off.
fn any_damage() -> impl Strategy<Value = (Vec<(usize, u8)>, Option<usize>)> {
    let byte = prop_oneof![any::<u8>(), prop::sample::select(b"0123456789-.e ,[]\"\n".to_vec())];
    (prop::collection::vec((any::<usize>(), byte), 1..4), prop::option::weighted(0.1, any::<usize>()))
}

fn damaged(file: &[u8], (changes, cut): &(Vec<(usize, u8)>, Option<usize>)) -> Vec<u8> {
    let mut bytes = file.to_vec();
    for &(place, byte) in changes {
        bytes[place % file.len()] = byte;
    }
    bytes.truncate(cut.map_or(file.len(), |cut| cut % file.len()));
    bytes
}

#[track_caller]
fn assert_refused_or_sound(files: &[(&str, &[u8])]) {
    if let Ok(heights) = open(files).and_then(|picture| Heights::of(picture, Encoding::Auto, false)) {
        assert_eq!(heights.base.len() as u32, heights.size.element_product());
        assert!(heights.base.iter().all(|base| base.is_finite()));
        assert!(heights.grid(None).1.is_none_or(|cell| cell.is_finite() && cell > 0.0));
    }
}
