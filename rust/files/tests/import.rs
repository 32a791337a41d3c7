use belvedere_files::heights::{Encoding, Heights};
use belvedere_files::read::{Layout, decode};
use belvedere_files::{Error, Result};
use glam::UVec2;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::io::Cursor;
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

fn import_as(bytes: &[u8], name: &str, encoding: Encoding, smooth: bool) -> Result<Heights> {
    Heights::of(decode(bytes, name.as_ref(), Layout::default())?, encoding, smooth)
}

fn import(bytes: &[u8], name: &str) -> Result<Heights> {
    import_as(bytes, name, Encoding::Auto, false)
}

fn metres(heights: &Heights) -> Vec<f32> {
    let (low, high) = heights.metres.unwrap();
    heights.base.iter().map(|base| ((low + base * (high - low)) * 100.0).round() / 100.0).collect()
}

fn png(size: [u32; 2], color: png::ColorType, depth: png::BitDepth, gamma: bool, pixels: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size[0], size[1]);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if gamma {
        encoder.set_source_gamma(png::ScaledFloat::new(1.0));
    }
    encoder.write_header().unwrap().write_image_data(pixels).ok();
    file
}

fn ramp(gamma: bool) -> Vec<u8> {
    let pixels: Vec<_> = (0..64u16).flat_map(|index| (30000 + index % 32).to_be_bytes()).collect();
    png([32, 2], png::ColorType::Grayscale, png::BitDepth::Sixteen, gamma, &pixels)
}

fn geotiff() -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    let mut image = encoder.new_image::<colortype::GrayI16>(3, 2).unwrap();
    image.encoder().write_tag(Tag::ModelPixelScaleTag, &[0.001, 0.001, 0.0][..]).unwrap();
    image.encoder().write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 10.0, 60.0, 0.0][..]).unwrap();
    image.encoder().write_tag(Tag::GeoKeyDirectoryTag, &[1u16, 1, 0, 1, 1024, 0, 1, 2][..]).unwrap();
    image.encoder().write_tag(Tag::GdalNodata, "-999").unwrap();
    image.write_data(&[-5, 7, 7, 7, 7, -999]).unwrap();
    file.into_inner()
}

const GRID: &str = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 2.5\nNODATA_value -9999\n1.5 2 3\n4 5 -6.25\n";

#[test]
fn a_16_bit_ramp_is_exact_whatever_its_gamma_or_name() {
    for (gamma, name) in [(false, "a.PNG"), (true, "a.tif")] {
        let base = import(&ramp(gamma), name).unwrap().base;
        assert!((0..32).all(|x| (base[x] * 655.35 - (300.0 + 0.01 * x as f32)).abs() < 0.001));
    }
}

#[test]
fn map_tiles_are_decoded_and_are_warned_of_with_no_encoding() {
    let tile = |pixel: [u8; 3]| png([2, 2], png::ColorType::Rgb, png::BitDepth::Eight, false, &pixel.repeat(4));
    assert_eq!(metres(&import_as(&tile([1, 154, 18]), "a", Encoding::TerrainRgb, false).unwrap())[0], 497.8);
    assert_eq!(metres(&import_as(&tile([129, 2, 128]), "a", Encoding::Terrarium, false).unwrap())[0], 258.5);
    assert!(import(&tile([1, 154, 18]), "a").unwrap().warnings[0].contains("terrain_rgb"));
    assert!(import_as(&tile([1, 154, 18]), "a", Encoding::Terrarium, false).unwrap().warnings[0].contains("other"));
    assert!(import_as(&ramp(false), "a", Encoding::Terrarium, false).is_err());
}

#[test]
fn elevation_models_keep_their_metres_and_shape_and_lose_their_voids() {
    let heights = import(&geotiff(), "a.tif").unwrap();
    assert_eq!(metres(&heights)[..2], [-5.0, 7.0]);
    assert!((4.0..=7.0).contains(&metres(&heights)[5]));
    // A degree at 60° north is 55.80 km across and 111.41 km long.
    assert!(heights.spacing.unwrap().abs_diff_eq([55.80, 111.41].into(), 0.01));
    assert_eq!(heights.grid(None).0, UVec2::new(3, 3));

    let bytes: Vec<_> = (0..1201 * 1201).flat_map(|at| if at == 5000 { i16::MIN } else { -12 }.to_be_bytes()).collect();
    let heights = import(&bytes, "s34e018.HGT").unwrap();
    assert!(metres(&heights).iter().all(|&height| height == -12.0));
    assert!(heights.spacing.unwrap().abs_diff_eq([77.43, 92.43].into(), 0.02), "{:?}", heights.spacing);
}

#[test]
fn a_raw_file_says_which_byte_order_was_guessed() {
    let bytes: Vec<_> = (0..32 * 32u16).flat_map(|index| (30000 + 7 * (index % 32)).to_be_bytes()).collect();
    let warnings = import(&bytes, "a.r16").unwrap().warnings;
    assert!(warnings[0].starts_with("It is read as big-endian,"), "{warnings:?}");
}

#[test]
fn an_ascii_grid_opens_however_it_was_saved() {
    let wide: Vec<_> = format!("\u{feff}{GRID}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        GRID.replace('\n', "\r\n"),
        GRID.replace('\n', "\r"),
        format!("\u{feff}\n{GRID}\u{1a}"),
        GRID.to_uppercase(),
        GRID.replace(' ', " \t\u{a0}"),
        GRID.trim_end().replace('.', ","),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([wide]) {
        let heights = import(&bytes, "a.txt").unwrap();
        assert_eq!((metres(&heights), heights.grid(None).1), (vec![1.5, 2.0, 3.0, 4.0, 5.0, -6.25], Some(2.5)));
    }
}

#[test]
fn smoothing_turns_steps_into_a_slope() {
    let pixels: Vec<_> = (0..128).map(|index| index % 64 / 4).collect();
    let file = png([64, 2], png::ColorType::Grayscale, png::BitDepth::Eight, false, &pixels);
    assert!(import(&file, "a").unwrap().warnings[0].contains("8 bits"));
    let base = import_as(&file, "a", Encoding::Auto, true).unwrap().base;
    assert!(base[16..48].windows(2).all(|pair| ((pair[1] - pair[0]) * 255.0 - 0.25).abs() < 0.02));
}

#[test]
fn huge_claims_and_cut_off_files_name_their_cause() {
    let claim = |side| png([side; 2], png::ColorType::Rgba, png::BitDepth::Sixteen, false, &[]);
    assert!(import(&claim(100_000), "a").unwrap_err().to_string().contains("16384"));
    assert!(import(&claim(16384), "a").unwrap_err().to_string().contains("too short"));
    assert!(import(GRID.replace("ncols 3", "ncols 1e12").as_bytes(), "a").unwrap_err().to_string().contains("16384"));
    for file in [ramp(false), geotiff(), GRID.into()] {
        assert!(matches!(import(&file[..file.len() * 3 / 5], "a"), Err(Error::Damaged(_))));
    }
    assert!(import(&[7; 30], "a.r16").unwrap_err().to_string().contains("Give its size"));
    assert!(import(b"<html>Not found</html>   ", "a.png").is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_raw_squares_size_depth_and_byte_order_are_inferred(side in 8..40usize, start in 1..30000u16, rise in 1..30u16, big: bool, float: bool) {
        let levels: Vec<_> = (0..side * side).map(|at| start + rise * (at % side + at / side) as u16).collect();
        let sample = |&level: &u16| {
            let mut bytes = if float { (f32::from(level) / 65535.0).to_le_bytes().to_vec() } else { level.to_le_bytes().to_vec() };
            if big { bytes.reverse(); }
            bytes
        };
        let heights = import(&levels.iter().flat_map(sample).collect::<Vec<_>>(), "a.raw").unwrap();
        prop_assert_eq!(heights.base, levels.iter().map(|&level| f32::from(level) / 65535.0).collect::<Vec<_>>());
    }

    #[test]
    fn damage_gives_an_error_or_finite_heights(kind in 0..3usize, changes in prop::collection::vec(any::<(usize, u8)>(), 1..4)) {
        let mut file = [ramp(false), geotiff(), GRID.into()][kind].clone();
        let length = file.len();
        changes.into_iter().for_each(|(at, byte)| file[at % length] = byte);
        if let Ok(heights) = import(&file, "a") {
            prop_assert_eq!(heights.base.len() as u32, heights.size.element_product());
            prop_assert!(heights.base.iter().all(|base| base.is_finite()));
        }
    }
}
