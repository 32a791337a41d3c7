use crate::tiff_writer::Tiff;
use crate::*;
use image::{ImageFormat, RgbImage};

const FORMATS: [(ImageFormat, &str); 7] = [
    (ImageFormat::Jpeg, "a.jpg"),
    (ImageFormat::WebP, "a.webp"),
    (ImageFormat::Tga, "a.TGA"),
    (ImageFormat::Bmp, "a.bmp"),
    (ImageFormat::Gif, "a.gif"),
    (ImageFormat::Pnm, "a.ppm"),
    (ImageFormat::Png, "a.png"),
];

/// Red in the north, and blue in the south.
fn flag(format: ImageFormat) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    RgbImage::from_fn(16, 32, |_, z| if z < 16 { [255, 0, 0] } else { [0, 0, 255] }.into())
        .write_to(&mut file, format)
        .unwrap();
    file.into_inner()
}

fn colors(picture: &Picture, indexes: [usize; 2]) -> [[f32; 4]; 2] {
    indexes.map(|index| picture.color(index).map(|value| (value * 10.0).round() / 10.0))
}

const RED_THEN_BLUE: [[f32; 4]; 2] = [[1.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]];

#[test]
fn every_format_opens_north_first_and_is_refused_when_cut_off() {
    for (format, name) in FORMATS {
        let file = flag(format);
        let mut picture = open(&[(name, &file)]).unwrap();
        assert_eq!(colors(&picture, [0, 511]), RED_THEN_BLUE, "{name}");
        picture.flip();
        assert_eq!(colors(&picture, [511, 0]), RED_THEN_BLUE, "{name}");
        assert!(refusal(&[(name, &file[..file.len() * 2 / 3])]).contains("cut off"), "{name}");
        if format != ImageFormat::Tga {
            assert_eq!(open(&[("misnamed.raw", &file)]).unwrap().size, picture.size, "{name}");
        }
    }
}

#[test]
fn a_jpeg_is_turned_as_its_exif_says() {
    let mut file = flag(ImageFormat::Jpeg);
    let upside_down = b"\xff\xe1\0\x22Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x03\0\0\0\0\0\0\0";
    file.splice(2..2, *upside_down);
    assert_eq!(colors(&open(&[("a.jpg", &file)]).unwrap(), [511, 0]), RED_THEN_BLUE);
}

#[test]
fn palette_planar_float_and_cmyk_tiffs_give_their_colours() {
    let floats = [1.0f32, 0.0, 0.0, 0.0, 0.0, 1.0].repeat(2).into_iter().flat_map(f32::to_le_bytes).collect();
    let tiffs = [
        Tiff::new([2, 2], 1, 1, 1, vec![vec![0x40, 0x40]]).shorts(262, &[3]).shorts(320, &[65535, 0, 0, 0, 0, 65535]),
        Tiff::new([2, 2], 3, 8, 1, vec![vec![255, 0, 255, 0], vec![0; 4], vec![0, 255, 0, 255]])
            .shorts(262, &[2])
            .shorts(284, &[2]),
        Tiff::new([2, 2], 3, 32, 3, vec![floats]).shorts(262, &[2]),
        Tiff::new([2, 2], 4, 8, 1, vec![[0, 255, 255, 0, 255, 255, 0, 0].repeat(2)]).shorts(262, &[5]),
    ];
    for (index, tiff) in tiffs.iter().enumerate() {
        assert_eq!(colors(&open(&[("a.tif", &tiff.bytes())]).unwrap(), [2, 3]), RED_THEN_BLUE, "{index}");
    }
    let white_is_zero = Tiff::new([2, 2], 1, 4, 1, vec![vec![0x0f, 0x0f]]).shorts(262, &[0]);
    assert_eq!(colors(&open(&[("a.tif", &white_is_zero.bytes())]).unwrap(), [0, 1]), [[1.0; 4], [0.0, 0.0, 0.0, 1.0]]);
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn a_damaged_picture_is_refused_or_sound(damage in any_damage(), (format, name) in prop::sample::select(&FORMATS[..])) {
        assert_refused_or_sound(&[(name, &damaged(&flag(format), &damage))]);
    }
}
