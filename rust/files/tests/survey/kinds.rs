//! What is not RAW is never taken for RAW, and what is RAW always is.

use crate::*;

/// Makes a file as long as a square of 16-bit samples.
fn padded(start: &[u8], filler: u8) -> Vec<u8> {
    let mut file = start.to_vec();
    file.resize(2 * 33 * 33, filler);
    file
}

#[test]
fn other_formats_are_refused_by_name_even_when_their_length_is_a_square() {
    let files: [(&str, &[u8], u8, &str); 8] = [
        ("a.raw", b"PK\x03\x04", 0, "archive"),
        ("a.r16", b"8BPS\0\x01", 0, "painting program"),
        ("a", b"LASF", 0, "point cloud"),
        ("a.dat", b"\x89HDF", 0, "NetCDF"),
        ("a.sdat", b"", 7, "SAGA"),
        ("a.avif", b"", 7, "picture"),
        ("a.raw", b"<html><body>404: that tile was not found on this server.</body></html>", b'\n', "text"),
        (
            "a.raw",
            b"version 1\noid sha256:4d7a214614ab2935c943f9e0ff69d22eadbb8f32b1258daaa5e2ca24d17e2393\n",
            b' ',
            "text",
        ),
    ];
    for (name, start, filler, cause) in files {
        let message = refusal(&[(name, &padded(start, filler))]);
        assert!(message.contains(cause), "{name}: {message}");
    }
}

proptest! {
    #![proptest_config(cases(1000))]

    #[test]
    fn gentle_ground_is_raw_at_any_level(level in 0..60000u16, rise in 0..4u16, is_wide: bool) {
        let levels = (0..33 * 33).map(|index: u16| level + rise * (index % 33 + index / 33) / 8);
        let file: Vec<_> = if is_wide { levels.flat_map(u16::to_le_bytes).collect() } else { levels.map(|level| level as u8).collect() };
        prop_assert!(open(&[("a.raw", &file)]).unwrap().format.starts_with("RAW"));
    }
}
