//! The formats that are recognised but not read, each with advice on what to do instead.

const UNPACK: &str = "Unpack it, and choose the file inside.";
const SAVE_AS_PICTURE: &str = "Save it as PNG, EXR or TIFF.";
pub const SAVE_AS_GEOTIFF: &str = "Convert it to GeoTIFF, with QGIS or gdal_translate.";
const MAKE_A_GRID: &str = "Make a grid of it, with QGIS or gdal_grid, and save that as GeoTIFF.";

pub struct Foreign {
    pub name: &'static str,
    /// A file that starts with any of these is in this format.
    marks: &'static [&'static [u8]],
    extensions: &'static [&'static str],
    pub advice: &'static str,
}

const FOREIGN: [Foreign; 17] = [
    Foreign {
        name: "an archive",
        marks: &[
            b"PK\x03\x04",
            b"\x1f\x8b\x08",
            b"7z\xbc\xaf",
            b"Rar!\x1a",
            b"\xfd7zXZ",
            b"BZh91AY",
            b"\x28\xb5\x2f\xfd",
        ],
        extensions: &["zip", "gz", "tgz", "tar", "7z", "rar", "xz", "bz2", "zst"],
        advice: UNPACK,
    },
    Foreign {
        name: "a painting program's own file",
        marks: &[b"8BPS\0", b"gimp xcf"],
        extensions: &["psd", "psb", "xcf", "kra", "ora", "pdn", "aseprite", "afphoto"],
        advice: SAVE_AS_PICTURE,
    },
    Foreign {
        name: "a picture in a format that is not read",
        marks: &[b"qoif", b"DDS |", b"\xabKTX"],
        extensions: &["avif", "dds", "heic", "heif", "jxl", "qoi", "ktx", "ktx2", "ico", "pcx", "pfm"],
        advice: SAVE_AS_PICTURE,
    },
    Foreign {
        name: "a drawing or a document",
        marks: &[b"%PDF-"],
        extensions: &["pdf", "svg", "ai", "eps"],
        advice: SAVE_AS_PICTURE,
    },
    Foreign {
        name: "a Godot resource",
        marks: &[b"RSRC", b"RSCC", b"GST2"],
        extensions: &["res", "tres", "ctex", "import"],
        advice: "Choose the file that it was made from.",
    },
    Foreign {
        name: "a model",
        marks: &[b"glTF", b"BLENDER"],
        extensions: &["glb", "gltf", "obj", "fbx", "blend", "stl"],
        advice: "Bake a heightmap from it, as EXR.",
    },
    Foreign {
        name: "a point cloud",
        marks: &[b"LASF"],
        extensions: &["las", "laz", "e57", "ply"],
        advice: MAKE_A_GRID,
    },
    Foreign { name: "a shapefile", marks: &[], extensions: &["shp", "shx", "dbf"], advice: MAKE_A_GRID },
    Foreign {
        name: "JPEG 2000",
        marks: &[b"\0\0\0\x0cjP  ", b"\xff\x4f\xff\x51"],
        extensions: &["jp2", "j2k"],
        advice: SAVE_AS_GEOTIFF,
    },
    Foreign {
        name: "NetCDF, HDF or GRIB",
        marks: &[b"CDF\x01", b"CDF\x02", b"\x89HDF", b"\x0e\x03\x13\x01", b"GRIB"],
        extensions: &["nc", "h5", "hdf", "bag", "grb", "grb2"],
        advice: SAVE_AS_GEOTIFF,
    },
    Foreign {
        name: "an ERDAS or PDS image",
        marks: &[b"EHFA_HEADER", b"PDS_VERSION"],
        extensions: &["img", "ecw", "ers", "cub"],
        advice: SAVE_AS_GEOTIFF,
    },
    Foreign {
        name: "a GeoPackage or a database of tiles",
        marks: &[b"SQLite format"],
        extensions: &["gpkg", "mbtiles"],
        advice: SAVE_AS_GEOTIFF,
    },
    Foreign {
        name: "DTED or a USGS DEM",
        marks: &[b"UHL1"],
        extensions: &["dt0", "dt1", "dt2", "dem"],
        advice: SAVE_AS_GEOTIFF,
    },
    Foreign {
        name: "a Surfer, SAGA, Idrisi or ArcInfo grid",
        marks: &[b"DSAA", b"DSBB", b"DSRB"],
        extensions: &["grd", "sdat", "sgrd", "rst", "adf", "vrt"],
        advice: SAVE_AS_GEOTIFF,
    },
    Foreign {
        name: "a Terragen, BT or HF2 terrain",
        marks: &[b"TERRAGEN", b"binterr", b"HF2\0"],
        extensions: &["ter", "bt", "hf2", "hfz"],
        advice: SAVE_AS_GEOTIFF,
    },
    Foreign {
        name: "a NumPy array",
        marks: &[b"\x93NUMPY"],
        extensions: &["npy", "npz"],
        advice: "Save it as a float TIFF, or as R32.",
    },
    Foreign {
        name: "only the description of another file",
        marks: &[],
        extensions: &["hdr", "prj", "tfw", "wld", "stx", "xml"],
        advice: "Choose the .bil, .flt, .asc or .tif of the same name.",
    },
];

pub fn with_mark(start: &[u8]) -> Option<&'static Foreign> {
    FOREIGN.iter().find(|foreign| foreign.marks.iter().any(|mark| start.starts_with(mark)))
}

pub fn with_extension(extension: &str) -> Option<&'static Foreign> {
    FOREIGN.iter().find(|foreign| foreign.extensions.contains(&extension))
}
