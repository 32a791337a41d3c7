//! Tells a file's format. Its content decides, and RAW, which has no mark, is only what nothing else claims.

use super::header::Header;
use super::source::{Origin, Sidecar};
use super::{Layout, pictures, raw, text, xyz};
use crate::{Result, refuse};
use image::ImageFormat;
use std::collections::HashSet;

/// So many bytes from a file's start are enough to judge it by.
const START_BYTES: usize = 4096;
const UNPACK: &str = "Unpack it, and choose the file inside.";
const SAVE_AS_PICTURE: &str = "Save it as PNG, EXR or TIFF.";
const SAVE_AS_GEOTIFF: &str = "Convert it to GeoTIFF, with QGIS or gdal_translate.";
const MAKE_A_GRID: &str = "Make a grid of it, with QGIS or gdal_grid, and save that as GeoTIFF.";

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

/// A format that is not read.
struct Foreign {
    name: &'static str,
    marks: &'static [&'static [u8]],
    extensions: &'static [&'static str],
    advice: &'static str,
}

#[rustfmt::skip]
const FOREIGN: [Foreign; 17] = [
    Foreign { name: "an archive", marks: &[b"PK\x03\x04", b"\x1f\x8b\x08", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ", b"BZh91AY", b"\x28\xb5\x2f\xfd"], extensions: &["zip", "gz", "tgz", "tar", "7z", "rar", "xz", "bz2", "zst"], advice: UNPACK },
    Foreign { name: "a painting program's own file", marks: &[b"8BPS\0", b"gimp xcf"], extensions: &["psd", "psb", "xcf", "kra", "ora", "pdn", "aseprite", "afphoto"], advice: SAVE_AS_PICTURE },
    Foreign { name: "a picture in a format that is not read", marks: &[b"qoif", b"DDS |", b"\xabKTX"], extensions: &["avif", "dds", "heic", "heif", "jxl", "qoi", "ktx", "ktx2", "ico", "pcx", "pfm"], advice: SAVE_AS_PICTURE },
    Foreign { name: "a drawing or a document", marks: &[b"%PDF-"], extensions: &["pdf", "svg", "ai", "eps"], advice: SAVE_AS_PICTURE },
    Foreign { name: "a Godot resource", marks: &[b"RSRC", b"RSCC", b"GST2"], extensions: &["res", "tres", "ctex", "import"], advice: "Choose the file that it was made from." },
    Foreign { name: "a model", marks: &[b"glTF", b"BLENDER"], extensions: &["glb", "gltf", "obj", "fbx", "blend", "stl"], advice: "Bake a heightmap from it, as EXR." },
    Foreign { name: "a point cloud", marks: &[b"LASF"], extensions: &["las", "laz", "e57", "ply"], advice: MAKE_A_GRID },
    Foreign { name: "a shapefile", marks: &[], extensions: &["shp", "shx", "dbf"], advice: MAKE_A_GRID },
    Foreign { name: "JPEG 2000", marks: &[b"\0\0\0\x0cjP  ", b"\xff\x4f\xff\x51"], extensions: &["jp2", "j2k"], advice: SAVE_AS_GEOTIFF },
    Foreign { name: "NetCDF, HDF or GRIB", marks: &[b"CDF\x01", b"CDF\x02", b"\x89HDF", b"\x0e\x03\x13\x01", b"GRIB"], extensions: &["nc", "h5", "hdf", "bag", "grb", "grb2"], advice: SAVE_AS_GEOTIFF },
    Foreign { name: "an ERDAS or PDS image", marks: &[b"EHFA_HEADER", b"PDS_VERSION"], extensions: &["img", "ecw", "ers", "cub"], advice: SAVE_AS_GEOTIFF },
    Foreign { name: "a GeoPackage or a database of tiles", marks: &[b"SQLite format"], extensions: &["gpkg", "mbtiles"], advice: SAVE_AS_GEOTIFF },
    Foreign { name: "DTED or a USGS DEM", marks: &[b"UHL1"], extensions: &["dt0", "dt1", "dt2", "dem"], advice: SAVE_AS_GEOTIFF },
    Foreign { name: "a Surfer, SAGA, Idrisi or ArcInfo grid", marks: &[b"DSAA", b"DSBB", b"DSRB"], extensions: &["grd", "sdat", "sgrd", "rst", "adf", "vrt"], advice: SAVE_AS_GEOTIFF },
    Foreign { name: "a Terragen, BT or HF2 terrain", marks: &[b"TERRAGEN", b"binterr", b"HF2\0"], extensions: &["ter", "bt", "hf2", "hfz"], advice: SAVE_AS_GEOTIFF },
    Foreign { name: "a NumPy array", marks: &[b"\x93NUMPY"], extensions: &["npy", "npz"], advice: "Save it as a float TIFF, or as R32." },
    Foreign { name: "only the description of another file", marks: &[], extensions: &["hdr", "prj", "tfw", "wld", "stx", "xml"], advice: "Choose the .bil, .flt, .asc or .tif of the same name." },
];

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
    let is_named_raw = raw::EXTENSIONS.contains(&extension);
    let is_sized = layout.size.is_some();
    let by_mark = FOREIGN.iter().find(|foreign| foreign.marks.iter().any(|mark| start.starts_with(mark)));
    let by_name = FOREIGN.iter().find(|foreign| foreign.extensions.contains(&extension));
    // Whoever gives a size says that the file is RAW, and only a mark overrules that.
    if let Some(foreign) = by_name.filter(|_| !is_sized).or(by_mark.filter(|_| !(is_sized && is_named_raw))) {
        return refuse(format!("It is {}. {}", foreign.name, foreign.advice));
    }
    if ["bil", "bip", "bsq", "flt"].contains(&extension) && !is_sized {
        return refuse(format!("Its header is missing. Put {}.hdr, which came with it, beside it.", origin.stem()));
    }
    if named_picture.is_some() || ["json", "asc", "xyz", "csv"].contains(&extension) {
        return refuse(format!("Its content is not what .{extension} stands for. Export or download it again."));
    }
    if is_prose(&text(start)) && !(is_sized && is_named_raw) {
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
    const FAR: u8 = 24;
    const LEAST_KINDS: usize = 8;
    let letters: Vec<_> = words.trim_end().bytes().collect();
    let far_count =
        |apart: usize| letters.iter().zip(letters.iter().skip(apart)).filter(|(a, b)| a.abs_diff(**b) >= FAR).count();
    let is_numeric = letters.iter().all(|letter| b"0123456789.,;-+e \t\r\n".contains(letter));
    let spaces = letters.iter().filter(|letter| b" ,;\t\n".contains(letter)).count();
    let digits = letters.iter().filter(|letter| letter.is_ascii_digit()).count();
    let is_table = is_numeric && digits > spaces && spaces * 20 > letters.len();
    let is_jumpy = far_count(1).min(far_count(2)) * 8 > letters.len();
    is_printable(words)
        && letters.iter().filter(|letter| letter.is_ascii()).count() * 2 > letters.len()
        && letters.iter().collect::<HashSet<_>>().len() >= LEAST_KINDS
        && (is_jumpy || is_table)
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
