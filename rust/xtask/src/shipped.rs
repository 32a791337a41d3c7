//! Tests the zip as a user meets it: unpacked in an empty project outside the checkout, then exported from there.

use crate::engine::{Godot, run_checked};
use crate::project::{copy_tree, physics, plugins, write_settings};
use crate::root;
use anyhow::{Result, ensure};
use std::fs;
use std::path::Path;

const MAIN_SCENE: &str = "run/main_scene=\"res://tests/package/game.tscn\"\n";
/// The name of each export, and the lines of its preset that differ.
const PRESETS: [(&str, &str); 2] = [
    ("release", "export_filter=\"all_resources\""),
    ("server", "dedicated_server=true\nexport_filter=\"customized\"\ncustomized_files={\"res://\": \"strip\"}"),
];

pub fn test(godot: &Godot) -> Result<()> {
    let zip = crate::package::package(None)?;
    let outside = tempfile::tempdir()?;
    let project = outside.path().join("A user's project");
    zip::ZipArchive::new(fs::File::open(zip)?)?.extract(&project)?;
    copy_tree(&root().join("tests"), &project.join("tests"))?;
    write_settings(&project, &[MAIN_SCENE, &plugins(&["tests/driver"]), &physics("Jolt Physics")].concat())?;

    println!("\n== the zip, in an empty project");
    let editor = run_checked(godot.isolated(&project).args(["--headless", "--editor", "--", "--suite=package"]))?;
    ensure!(editor.passed > 0 && !editor.reports.is_empty(), "The editor ran no test, or reported nothing.");

    let Some(template) = godot.release_template() else {
        println!("\n== exports: skipped, as there is no Linux export template. Set GODOT_TEMPLATE to one.");
        return Ok(());
    };
    write_settings(&project, &[MAIN_SCENE, &plugins(&[]), &physics("Jolt Physics")].concat())?;
    fs::write(project.join("export_presets.cfg"), presets(&template))?;
    for (name, _) in PRESETS {
        println!("\n== the demo, exported as {name}");
        let game = outside.path().join(name).join("game.x86_64");
        fs::create_dir_all(game.with_file_name(""))?;
        run_checked(godot.isolated(&project).args(["--headless", "--export-release", name]).arg(&game))?;
        let mut command = std::process::Command::new(&game);
        // A server has no display without being told.
        command.args((name != "server").then_some("--headless")).env("XDG_DATA_HOME", outside.path());
        let reports = run_checked(&mut command)?.reports;
        let differing: Vec<_> = editor.reports.iter().filter(|report| !reports.contains(report)).collect();
        ensure!(differing.is_empty(), "The export does not give these hashes of the editor's: {differing:#?}");
        println!("Its {} hashes are the editor's.", reports.len());
    }
    Ok(())
}

fn presets(template: &Path) -> String {
    let preset = |(index, (name, own)): (usize, &(&str, &str))| {
        format!(
            "[preset.{index}]\nname=\"{name}\"\nplatform=\"Linux\"\nrunnable=false\n{own}\ninclude_filter=\"\"\n\
             exclude_filter=\"\"\n[preset.{index}.options]\ncustom_template/release={template:?}\n"
        )
    };
    PRESETS.iter().enumerate().map(preset).collect()
}
