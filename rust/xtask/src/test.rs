//! `cargo xtask test`.

use crate::engine::{Godot, run_checked};
use crate::project::{physics, plugins, scratch};
use crate::{build, cargo};
use anyhow::{Result, ensure};
use std::process::Command;

const SUITES: [&str; 5] = ["core", "runtime", "editor", "render", "package"];

/// Runs every suite or one, and in it every test or those whose names hold `filter`.
pub fn run(only: Option<&str>, filter: Option<&str>) -> Result<()> {
    ensure!(
        only.is_none_or(|suite| SUITES.contains(&suite)),
        "There is no such suite. Use one of: {}.",
        SUITES.join(", ")
    );
    let wanted = |suite: &str| only.is_none_or(|only| only == suite);
    if wanted("core") {
        crate::run(cargo("test --locked --workspace --exclude belvedere-godot").args(filter))?;
    }
    if only == Some("core") {
        return Ok(());
    }
    build()?;
    let godot = Godot::find()?;
    let check = |title: &str, command: &mut Command, folder: &str| -> Result<()> {
        println!("\n== {title}");
        let passed = run_checked(
            command.arg("--").arg(format!("--suite={folder}")).args(filter.map(|name| format!("--only={name}"))),
        )?
        .passed;
        ensure!(passed > 0 || filter.is_some(), "{title}: no test ran.");
        Ok(())
    };
    let script = ["--script", "res://tests/run.gd"];
    if wanted("runtime") {
        for (engine, folders) in [("Jolt Physics", &["runtime", "physics"][..]), ("GodotPhysics3D", &["physics"])] {
            let project = scratch("runtime", &["tests"], &physics(engine))?;
            for folder in folders {
                check(
                    &format!("{folder}, with {engine}"),
                    godot.isolated(&project).arg("--headless").args(script),
                    folder,
                )?;
            }
        }
    }
    if wanted("editor") {
        let project = scratch("editor", &["tests"], &plugins(&["tests/driver"]))?;
        // The second process opens what the first one saved.
        for folder in ["editor", "editor/reopened"] {
            check(folder, godot.isolated(&project).args(["--headless", "--editor"]), folder)?;
        }
    }
    if wanted("render") {
        let project = scratch("render", &["tests"], "")?;
        for method in ["gl_compatibility", "mobile", "forward_plus"] {
            match godot.windowed(&project) {
                Some(mut command) => check(
                    method,
                    command.args(["--rendering-method", method, "--resolution", "480x360"]).args(script),
                    "render",
                )?,
                None => println!("\n== {method}: skipped, as there is no display and no xvfb-run"),
            }
        }
    }
    if wanted("package") {
        crate::shipped::test(&godot)?;
    }
    Ok(())
}
