use crate::tiff_writer::words;
use crate::*;

const HEADER: &str = "BYTEORDER I\nLAYOUT BIL\nNROWS 2\nNCOLS 2\nNBITS 16\nPIXELTYPE SIGNEDINT\nULXMAP 10\nULYMAP 60\nXDIM 0.001\nYDIM 0.001\nNODATA -9999\n";

#[test]
fn a_bil_is_read_by_its_header_and_refused_without_it() {
    let samples = words(&[-5, 6, -9999, 8]);
    let picture = open(&[("a.BIL", &samples), ("a.HDR", HEADER.as_bytes()), ("a.prj", DEGREES.as_bytes())]).unwrap();
    assert_eq!(heights(&picture), [Some(-5.0), Some(6.0), None, Some(8.0)]);
    assert_spacing(&picture, [55.80, 111.41]);
    assert!(refusal(&[("a.bil", &samples)]).contains("a.hdr"));
    assert!(refusal(&[("a.bil", &samples[..6]), ("a.hdr", HEADER.as_bytes())]).contains("cut off"));
    assert!(refusal(&[("a.hdr", HEADER.as_bytes())]).contains("Choose the .bil"));
    assert!(refusal(&[("a.raw", &samples), ("a.hdr", b"ENVI\nsamples = 2")]).contains("ENVI"));
}

#[test]
fn an_flt_holds_floats() {
    let samples: Vec<_> = [1.5f32, 2.0, 3.0, -9999.0].iter().flat_map(|value| value.to_le_bytes()).collect();
    let header = b"ncols 2\r\nnrows 2\r\nxllcorner 5e5\r\nyllcorner 4e6\r\ncellsize 10\r\nNODATA_value -9999\r\nbyteorder LSBFIRST";
    let picture = open(&[("a.flt", &samples), ("a.hdr", header)]).unwrap();
    assert_eq!(heights(&picture), [Some(1.5), Some(2.0), Some(3.0), None]);
    assert_spacing(&picture, [10.0; 2]);
}

proptest! {
    #![proptest_config(cases(500))]

    #[test]
    fn the_first_band_is_found_in_every_layout(width in 2..9usize, height in 2..9usize, bands in 1..4usize, layout in 0..3usize, skipped in 0..9usize, kind in 0..4usize, is_big: bool) {
        let value = |x: usize, z: usize, band: usize| (x + 10 * z) as i32 - 40 + 100 * band as i32;
        let mut samples: Vec<_> = (0..width * height * bands).map(|index| (index % width, index / width % height, index / width / height)).collect();
        samples.sort_by_key(|&(x, z, band)| [(z, band, x), (z, x, band), (band, z, x)][layout]);
        let (bits, pixel_type) = [(16, "SIGNEDINT"), (32, "SIGNEDINT"), (32, "FLOAT"), (64, "FLOAT")][kind];
        let mut file = vec![0x55; skipped];
        for (x, z, band) in samples {
            let value = value(x, z, band);
            let mut bytes = [&(value as i16).to_le_bytes()[..], &value.to_le_bytes(), &(value as f32).to_le_bytes(), &f64::from(value).to_le_bytes()][kind].to_vec();
            if is_big {
                bytes.reverse();
            }
            file.extend(bytes);
        }
        let header = format!(
            "nrows {height}\nncols {width}\nnbands {bands}\nnbits {bits}\npixeltype {pixel_type}\nskipbytes {skipped}\nlayout {}\nbyteorder {}",
            ["bil", "bip", "bsq"][layout],
            if is_big { "M" } else { "I" }
        );
        let picture = open(&[("a.bil", &file), ("a.hdr", header.as_bytes())]).unwrap();
        prop_assert_eq!(picture.values, (0..width * height).map(|index| value(index % width, index / width, 0) as f32).collect::<Vec<_>>());
    }

    #[test]
    fn a_damaged_header_is_refused_or_sound(damage in any_damage()) {
        let header = format!("{HEADER}NBANDS 1\nSKIPBYTES 0000\nBANDROWBYTES 0004\nTOTALROWBYTES 0004");
        assert_refused_or_sound(&[("a.bil", &words(&[1, 2, 3, 4])), ("a.hdr", &damaged(header.as_bytes(), &damage))]);
    }
}
