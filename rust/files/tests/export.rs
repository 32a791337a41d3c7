use belvedere_files::Result;
use belvedere_files::read::{Layout, open};
use belvedere_files::write::export::{Channel, Export, Options};
use glam::{DVec3, UVec2};
use std::fs;
use std::path::{Path, PathBuf};

fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::remove_dir_all(&folder).ok();
    folder
}

fn export(folder: &Path, names: &[&str], height: f32, elevation_step: Option<f64>) -> Result<()> {
    let channel =
        |name: &&str| Channel { name: (*name).into(), map: (*name).into(), gain: 1.0, wide: false, palette: vec![] };
    let export = Export {
        source_scene: String::new(),
        has_water: false,
        size: UVec2::new(5, 3),
        cell_size: 1.0,
        max_height: 1.0,
        centre: DVec3::ZERO,
        yaw: 0.0,
        channels: names.iter().map(channel).collect(),
        placements: vec![],
        rails: vec![],
    };
    let sample = |_: &str, places: &[glam::DVec2], values: &mut [f32]| {
        values.iter_mut().zip(places).for_each(|(value, at)| *value = height + at.x as f32);
    };
    export.write(folder, Options { elevation_step, ..Options::default() }, sample, &|_| Ok(()))
}

fn listing(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|own| own.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_failed_export_leaves_the_earlier_one_whole() {
    let folder = folder("failed");
    export(&folder, &["wet"], 10.0, None).unwrap();
    fs::create_dir(folder.join("channels/blocked.png")).unwrap();
    let before = listing(&folder);
    assert!(export(&folder, &["a b", "A/b"], 20.0, None).unwrap_err().to_string().contains("Rename"));
    assert!(export(&folder, &["blocked"], 20.0, None).is_err());
    assert!(export(&folder, &[], 20.0, Some(1e-6)).unwrap_err().to_string().contains("65535"));
    assert_eq!(open(&folder.join("manifest.json"), Layout::default()).unwrap().values[0], 8.0);
    assert_eq!(listing(&folder), before);
    assert!(folder.join("channels/wet.png").exists());
}

#[test]
fn names_stay_inside_and_only_the_earlier_exports_files_are_removed() {
    let folder = folder("names");
    export(&folder, &["old"], 0.0, None).unwrap();
    fs::write(folder.join("channels/mine.txt"), "").unwrap();
    export(&folder, &["../../up", "CON"], 0.0, None).unwrap();
    assert_eq!(listing(&folder.join("channels")), ["CON_.png", "______up.png", "mine.txt"]);
}

#[test]
fn a_manifest_opens_as_saved_but_not_from_the_future_or_from_outside() {
    let folder = folder("manifest");
    export(&folder, &[], 0.0, None).unwrap();
    fs::remove_dir_all(folder.join("belvedere")).unwrap();
    let (path, json) = (folder.join("manifest.json"), fs::read_to_string(folder.join("manifest.json")).unwrap());
    let read = |json: String| fs::write(&path, json).map(|()| open(&path, Layout::default())).unwrap();
    assert_eq!(read(format!("\u{feff}{}", json.replace('\n', "\r\n"))).unwrap().size, UVec2::splat(5));
    let refusal = |from, to| read(json.replace(from, to)).unwrap_err().to_string();
    assert!(refusal("\"format_version\": 2", "\"format_version\": 3").contains("format_version is 3"));
    for outside in ["../manifest/heightmap.png", "/heightmap.png", "C:heightmap.png"] {
        assert!(refusal("heightmap.png", outside).contains("outside"));
    }
}

fn manifest(folder: &Path) -> serde_json::Value {
    serde_json::from_slice(&fs::read(folder.join("manifest.json")).unwrap()).unwrap()
}

#[test]
fn channels_are_sorted_and_their_files_have_ascii_names() {
    let folder = folder("ascii");
    export(&folder, &["雪", "wet", "草", "forêt", "for_t"], 0.0, None).unwrap();
    let manifest = manifest(&folder);
    let of = |key| manifest["channels"].as_array().unwrap().iter().map(move |own| own[key].as_str().unwrap());
    assert!(of("name").eq(["for_t", "forêt", "wet", "草", "雪"]));
    assert!(of("file").eq(["for_t", "for_t-2", "wet", "_", "_-2"].map(|stem| format!("channels/{stem}.png"))));
    assert_eq!(manifest["terrain"]["terrain_origin_m"], serde_json::json!([-2.0, -1.0]));
}

#[test]
fn a_manifest_opens_with_three_numbers_for_its_origin_and_with_floats_for_its_counts() {
    let folder = folder("resaved");
    export(&folder, &[], 10.0, None).unwrap();
    let mut manifest = manifest(&folder);
    manifest["format_version"] = 2.0.into();
    manifest["terrain"]["cells_per_edge"] = 5.0.into();
    manifest["terrain"]["terrain_origin_m"] = [-2.0, 0.0, -1.0].into();
    fs::write(folder.join("manifest.json"), manifest.to_string()).unwrap();
    let picture = open(&folder.join("manifest.json"), Layout::default()).unwrap();
    assert_eq!((picture.size, picture.values[4]), (UVec2::new(5, 3), 12.0));
}
