//! `cargo xtask bench`.

use crate::engine::{Godot, run_checked};
use crate::project::{physics, scratch};
use crate::{build, cargo};
use anyhow::{Context, Result};

/// The parts, by their scripts. Each runs in a process of its own, so that one's memory does not count against the next.
const ENGINE_PARTS: [(&str, &[&str]); 6] = [
    ("run_edits.gd", &["edits", "caves", "tunnel"]),
    ("run_game.gd", &["play", "trees", "forest"]),
    ("run_land.gd", &["land", "water"]),
    ("run_surfaces.gd", &["surfaces", "shader"]),
    ("run_lines.gd", &["network", "styles"]),
    ("run_size.gd", &["frames", "large", "largest", "soak"]),
];
/// These draw, at a resolution of their own.
const WINDOWED_PARTS: [(&str, &str); 2] = [("shader", "960x540"), ("forest", "320x180")];

pub fn run(only: Option<&str>) -> Result<()> {
    let all = || ENGINE_PARTS.into_iter().flat_map(|(script, parts)| parts.iter().map(move |&part| (script, part)));
    let parts: Vec<_> = all().filter(|&(_, part)| only.is_none_or(|only| only == part)).collect();
    anyhow::ensure!(
        !parts.is_empty() || only == Some("core"),
        "There is no such benchmark. Use one of: core, {}.",
        all().map(|(_, part)| part).collect::<Vec<_>>().join(", ")
    );
    if only.is_none_or(|only| only == "core") {
        crate::run(&mut cargo("bench --locked --package belvedere-internal --bench core"))?;
    }
    for (script, part) in parts {
        build()?;
        let project = scratch("bench", &["tests"], &physics("Jolt Physics"))?;
        let godot = Godot::find()?;
        let mut command = godot.isolated(&project);
        command.arg("--headless");
        if let Some((_, resolution)) = WINDOWED_PARTS.into_iter().find(|(name, _)| *name == part) {
            command = godot.windowed(&project).context("There is no display. Install xvfb-run, or use a desktop.")?;
            command
                .args("--disable-render-loop --rendering-method gl_compatibility --resolution".split(' '))
                .arg(resolution);
        }
        run_checked(command.args(["--script", &format!("res://tests/bench/{script}"), "--", part]))?;
    }
    Ok(())
}
