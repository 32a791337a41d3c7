//! Tells a file's format. Its content decides, and RAW, which has no mark, is only what nothing else claims.

use super::foreign::{self, SAVE_AS_GEOTIFF};
use super::header::Header;
use super::source::{Origin, Sidecar};
use super::{Layout, pictures, raw, text, xyz};
use crate::{Result, refuse};
use image::ImageFormat;
use std::collections::HashSet;

/// So many bytes from a file's start are enough to judge it by.
const START_BYTES: usize = 4096;

pub enum Kind {
    Picture(ImageFormat),
    Exr,
    Tiff,
    Manifest,
    AsciiGrid,
    Xyz,
    Bil(Header),
    Raw,
}

pub fn of(bytes: &[u8], origin: Origin, layout: Layout) -> Result<Kind> {
    let extension = origin.extension();
    let extension = extension.as_str();
    let start = &bytes[..bytes.len().min(START_BYTES)];
    match start {
        [0x89, b'P', b'N', b'G', ..] => return Ok(Kind::Picture(ImageFormat::Png)),
        [0x76, 0x2f, 0x31, 0x01, ..] => return Ok(Kind::Exr),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => return Ok(Kind::Tiff),
        _ => {}
    }
    let named_picture = ImageFormat::from_extension(extension).filter(|_| extension != "hdr");
    // Bare samples can start like a BMP or a JPEG by chance, so one that is not named as a picture must also decode.
    let marked_picture = image::guess_format(start).ok().filter(ImageFormat::reading_enabled);
    if let Some(format) = marked_picture.filter(|&format| named_picture.is_some() || pictures::is_one(bytes, format)) {
        return Ok(Kind::Picture(format));
    }
    // A TGA has no mark.
    if extension == "tga" || bytes.ends_with(b"TRUEVISION-XFILE.\0") {
        return Ok(Kind::Picture(ImageFormat::Tga));
    }
    let words = text(start).to_lowercase();
    if extension != "hdr"
        && let Some(kind) = of_text(&words, extension)
    {
        return Ok(kind);
    }
    if let Some(header) = header_beside(origin)? {
        return Ok(Kind::Bil(header));
    }
    // Whoever gives a size says that the file is RAW. Only a mark overrules that, and not if it is named as RAW too.
    let is_sized = layout.size.is_some();
    let is_surely_raw = is_sized && raw::EXTENSIONS.contains(&extension);
    let by_name = foreign::with_extension(extension).filter(|_| !is_sized);
    let by_mark = foreign::with_mark(start).filter(|_| !is_surely_raw);
    if let Some(foreign) = by_name.or(by_mark) {
        return refuse(format!("It is {}. {}", foreign.name, foreign.advice));
    }
    if ["bil", "bip", "bsq", "flt"].contains(&extension) && !is_sized {
        return refuse(format!("Its header is missing. Put {}.hdr, which came with it, beside it.", origin.stem()));
    }
    if named_picture.is_some() || ["json", "asc", "xyz", "csv"].contains(&extension) {
        return refuse(format!("Its content is not what .{extension} stands for. Export or download it again."));
    }
    if is_prose(&text(start)) && !is_surely_raw {
        return refuse("It is text, but not an ASCII grid, XYZ or a manifest. Save it as one of those, or as GeoTIFF.");
    }
    Ok(Kind::Raw)
}

fn of_text(words: &str, extension: &str) -> Option<Kind> {
    if !is_printable(words) {
        None
    } else if words.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"')) {
        Some(Kind::Manifest)
    } else if words.contains("ncols") {
        Some(Kind::AsciiGrid)
    } else {
        (extension == "xyz" || xyz::starts(words)).then_some(Kind::Xyz)
    }
}

fn is_printable(words: &str) -> bool {
    // DOS tools end a file with Ctrl+Z.
    words.chars().all(|letter| !letter.is_control() || letter.is_whitespace() || letter == '\u{1a}')
}

/// Bare samples may all be printable too. But each is near the one before it, whether they have one byte or two.
fn is_prose(words: &str) -> bool {
    /// Two bytes that differ by this much are far apart.
    const FAR: u8 = 24;
    /// Text has at least this many different letters.
    const LEAST_KINDS: usize = 8;
    /// A table has a separator, and prose a far letter, more often than once in so many letters.
    const LETTERS_PER_SEPARATOR: usize = 20;
    const LETTERS_PER_JUMP: usize = 8;
    let letters: Vec<_> = words.trim_end().bytes().collect();
    let far_count =
        |apart: usize| letters.iter().zip(letters.iter().skip(apart)).filter(|(a, b)| a.abs_diff(**b) >= FAR).count();
    let is_numeric = letters.iter().all(|letter| b"0123456789.,;-+e \t\r\n".contains(letter));
    let spaces = letters.iter().filter(|letter| b" ,;\t\n".contains(letter)).count();
    let digits = letters.iter().filter(|letter| letter.is_ascii_digit()).count();
    let is_table = is_numeric && digits > spaces && spaces * LETTERS_PER_SEPARATOR > letters.len();
    let is_jumpy = far_count(1).min(far_count(2)) * LETTERS_PER_JUMP > letters.len();
    let is_mostly_ascii = letters.iter().filter(|letter| letter.is_ascii()).count() * 2 > letters.len();
    let is_varied = letters.iter().collect::<HashSet<_>>().len() >= LEAST_KINDS;
    is_printable(words) && is_mostly_ascii && is_varied && (is_jumpy || is_table)
}

/// A `.hdr` of the same name may also be an unrelated picture of a sky.
fn header_beside(origin: Origin) -> Result<Option<Header>> {
    let Some(words) = origin.sidecar_text(Sidecar::Header)? else { return Ok(None) };
    if words.trim_start().starts_with("ENVI") {
        return refuse(format!("Its .hdr is ENVI's, and only ESRI's is read. {SAVE_AS_GEOTIFF}"));
    }
    let header = Header::of_lines(&words);
    Ok((header.word("ncols").is_some() || header.word("nrows").is_some()).then_some(header))
}
