use crate::tiff_writer::{Tiff, words};
use crate::*;
use belvedere_files::Error;

const UTM: [(u16, u16); 2] = [(1024, 1), (3072, 32616)];

fn plain() -> Tiff {
    Tiff::new([2, 2], 1, 16, 2, vec![words(&[100, 200, 300, -1])])
}

fn utm(tiff: Tiff) -> Tiff {
    tiff.located(30.0, 4e6, &UTM, &[])
}

fn read(tiff: &Tiff) -> Picture {
    open(&[("a.tif", &tiff.bytes())]).unwrap()
}

fn metadata(items: &[(&str, &str)]) -> String {
    let item = |(role, value): &(&str, &str)| format!(r#"<Item name="A" sample="0" role="{role}">{value}</Item>"#);
    format!("<GDALMetadata>{}</GDALMetadata>", items.iter().map(item).collect::<String>())
}

#[test]
fn a_stored_scale_and_offset_come_after_the_voids_and_before_the_unit() {
    let scaled = |unit| {
        utm(plain()).text(42113, "-1").text(42112, &metadata(&[("scale", "0.1"), ("offset", "90"), ("unittype", unit)]))
    };
    assert_eq!(heights(&read(&scaled("metre"))), [Some(100.0), Some(110.0), Some(120.0), None]);
    assert_eq!(heights(&read(&scaled("ft")))[0], Some(30.48));
    assert!(read(&scaled("metre")).warnings.is_empty());
    assert!(read(&scaled("cubit")).warnings[0].contains("unknown unit, \"cubit\""));
}

#[test]
fn feet_are_known_by_an_epsg_code_alone() {
    let with = |codes: &[(u16, u16)]| read(&plain().located(250.0, 5e5, codes, &[]));
    // Tennessee's state plane is in US survey feet, and so is NAVD88 as 6360.
    let both = with(&[(1024, 1), (3072, 2274), (4096, 6360)]);
    assert_spacing(&both, [76.2002; 2]);
    assert_eq!((heights(&both)[0], both.warnings.len()), (Some(30.48), 0));
    assert_eq!(heights(&with(&[(1024, 1), (3072, 32616), (4096, 8228)]))[0], Some(30.48));
    assert_eq!(heights(&with(&[(1024, 1), (3072, 2274), (4096, 5703)]))[0], Some(100.0));
    assert!(with(&[(1024, 1), (3072, 2274)]).warnings[0].contains("feet"));
    for unknown in [[(3072, 31)], [(3076, 9999)], [(1025, 1)]] {
        assert!(with(&unknown).warnings[0].contains("unknown"), "{unknown:?}");
    }
}

#[test]
fn every_kind_of_mercator_is_scaled_to_the_ground() {
    // At 60° north the sphere's northing is 8,399,738 m and its scale 2. The ellipsoid's are 8,362,699 m and 1.99497.
    let with = |northing: f64, codes: &[(u16, u16)], numbers: &[(u16, f64)]| {
        read(&plain().located(100.0, northing + 100.0, codes, numbers))
    };
    for code in [3857, 3785] {
        assert_spacing(&with(8_399_738.0, &[(1024, 1), (3072, code)], &[]), [50.0; 2]);
    }
    assert_spacing(&with(8_362_699.0, &[(1024, 1), (3072, 3395)], &[]), [50.126; 2]);
    let own = [(1024, 1), (3072, 32767), (3075, 7), (3076, 9001)];
    assert_spacing(&with(8_363_699.0, &own, &[(3083, 1000.0)]), [50.126; 2]);
    assert_spacing(&with(8_362_699.0 / 1.99497, &own, &[(3078, 60.0)]), [100.0; 2]);
}

#[test]
fn degrees_are_measured_on_the_files_own_planet() {
    let mars = read(&plain().located(0.001, 0.001, &[(1024, 2)], &[(2057, 3_396_190.0), (2058, 3_396_190.0)]));
    assert_spacing(&mars, [59.275; 2]);
}

#[test]
fn voids_are_marked_by_alpha_by_a_mask_inside_or_beside_or_by_a_missing_tile() {
    let expected = [Some(100.0), None, Some(300.0), Some(-1.0)];
    let with_alpha = Tiff::new([2, 2], 2, 16, 2, vec![words(&[100, 255, 0, 0, 300, 255, -1, 255])]).shorts(338, &[2]);
    assert_eq!(heights(&read(&utm(with_alpha.clone()))), expected);
    let filled = Heights::of(read(&utm(with_alpha)), Encoding::Auto, false).unwrap();
    assert!(filled.warnings[0].starts_with("1 voids"));

    let mut masked = utm(plain());
    masked.next = Some(Tiff::new([2, 2], 1, 1, 1, vec![vec![0x80, 0xc0]]).shorts(254, &[4]).shorts(262, &[4]).into());
    assert_eq!(heights(&read(&masked)), expected);
    let beside = Tiff::new([2, 2], 1, 8, 1, vec![vec![255, 0, 255, 255]]).bytes();
    assert_eq!(heights(&open(&[("a.tif", &utm(plain()).bytes()), ("a.tif.msk", &beside)]).unwrap()), expected);

    let sparse =
        utm(Tiff::new([17, 2], 1, 16, 2, vec![vec![], words(&[7; 256])]).shorts(322, &[16]).shorts(323, &[16]));
    assert_eq!(heights(&read(&sparse))[15..18], [Some(0.0), Some(7.0), Some(0.0)]);
    assert_eq!(heights(&read(&sparse.text(42113, "-9999")))[15..18], [None, Some(7.0), None]);
}

#[test]
fn zstd_is_read_and_another_compression_is_named_and_not_called_damage() {
    let mut tiff = utm(plain()).shorts(259, &[50000]);
    // A frame of eight bytes, in one block that is stored as it is.
    tiff.chunks[0].splice(..0, [0x28, 0xb5, 0x2f, 0xfd, 0x20, 8, 8 << 3 | 1, 0, 0]);
    assert_eq!(heights(&read(&tiff))[2], Some(300.0));
    for (code, name) in [(34887, "LERC"), (34925, "LZMA"), (60000, "60000")] {
        let error = open(&[("a.tif", &tiff.clone().shorts(259, &[code]).bytes())]).unwrap_err();
        assert!(matches!(&error, Error::Refused(message) if message.contains(name)), "{error}");
    }
}

#[test]
fn the_files_beside_a_tiff_place_and_scale_it() {
    let auxiliary = format!(
        "<PAMDataset><SRS>{DEGREES}</SRS><PAMRasterBand band=\"1\"><NoDataValue>-1.0E+00</NoDataValue><Scale>2</Scale></PAMRasterBand></PAMDataset>"
    );
    let world = b"0.001\r\n0\r\n0\r\n0.001\r\n10\r\n60\r\n";
    let picture =
        open(&[("a.tif", &plain().bytes()), ("a.tfw", world), ("a.tif.aux.xml", auxiliary.as_bytes())]).unwrap();
    assert_spacing(&picture, [55.80, 111.41]);
    // Its rows run northward, so they are swapped.
    assert_eq!(heights(&picture), [Some(600.0), None, Some(200.0), Some(400.0)]);
}

proptest! {
    #![proptest_config(cases(1500))]

    #[test]
    fn any_layout_of_tiles_and_planes_gives_the_same_samples(width in 2..40u16, height in 2..40u16, bands in 1..5u16, is_planar: bool) {
        let value = |x: u16, z: u16, band: u16| (x + 50 * z + 3000 * band) as i16;
        let mut chunks = Vec::new();
        for plane in 0..if is_planar { bands } else { 1 } {
            for top in (0..height).step_by(16) {
                for left in (0..width).step_by(16) {
                    let in_chunk = if is_planar { plane..plane + 1 } else { 0..bands };
                    let pixel = |index: u16| in_chunk.clone().map(move |band| value(left + index % 16, top + index / 16, band));
                    chunks.push(words(&(0..256).flat_map(pixel).collect::<Vec<_>>()));
                }
            }
        }
        let tiff = Tiff::new([width, height], bands, 16, 1, chunks).shorts(322, &[16]).shorts(323, &[16]);
        let picture = read(&tiff.shorts(284, &[1 + u16::from(is_planar)]));
        let kept = if bands == 2 { 1 } else { bands };
        let pixel = |index: u16| (0..kept).map(move |band| f32::from(value(index % width, index / width, band)));
        prop_assert_eq!(picture.values, (0..width * height).flat_map(pixel).collect::<Vec<_>>());
    }

    #[test]
    fn lzw_tiles_that_overhang_the_edge_are_read(width in 2..16u16, period in 1..40usize, run in 1..9usize) {
        let tile: Vec<_> = (0..256).map(|index| (index / run % period) as u8).collect();
        let packed = weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8).encode(&tile).unwrap();
        let tiff = Tiff::new([width, 16], 1, 8, 1, vec![packed]).shorts(259, &[5]).shorts(322, &[16]).shorts(323, &[16]);
        let expected: Vec<_> = tile.chunks(16).flat_map(|row| &row[..width.into()]).map(|&level| f32::from(level)).collect();
        prop_assert_eq!(read(&tiff).values, expected);
    }

    #[test]
    fn a_damaged_geotiff_is_refused_or_sound(damage in any_damage(), kind in 0..3usize) {
        let mut masked = utm(plain()).text(42112, &metadata(&[("scale", "0.1")]));
        masked.next = Some(Tiff::new([2, 2], 1, 1, 1, vec![vec![0x80, 0xc0]]).shorts(254, &[4]).shorts(262, &[4]).into());
        let palette = Tiff::new([2, 2], 1, 2, 1, vec![vec![0x10, 0xb0]]).shorts(262, &[3]).shorts(320, &[999; 12]);
        let tiled = Tiff::new([17, 2], 3, 8, 1, vec![vec![1; 256]; 6]).shorts(322, &[16]).shorts(323, &[16]).shorts(284, &[2]);
        let file = [masked, palette, tiled.shorts(262, &[2]).located(9.0, 9.0, &[(3075, 7)], &[(3078, 9.0)])][kind].bytes();
        assert_refused_or_sound(&[("a.tif", &damaged(&file, &damage))]);
    }
}
