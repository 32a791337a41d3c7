//! `cargo xtask bench`.

use crate::engine::{Godot, run_checked};
use crate::project::{physics, scratch};
use crate::{build, cargo};
use anyhow::{Context, Result};

/// Each runs in a process of its own, so that one's memory does not count against the next.
const ENGINE_PARTS: [&str; 16] = [
    "edits", "play", "land", "water", "surfaces", "shader", "trees", "forest", "network", "styles", "caves", "tunnel",
    "frames", "large", "largest", "soak",
];
/// These draw, at a resolution of their own.
const WINDOWED_PARTS: [(&str, &str); 2] = [("shader", "960x540"), ("forest", "320x180")];

pub fn run(only: Option<&str>) -> Result<()> {
    let parts: Vec<_> = ENGINE_PARTS.into_iter().filter(|part| only.is_none_or(|only| only == *part)).collect();
    anyhow::ensure!(
        !parts.is_empty() || only == Some("core"),
        "There is no such benchmark. Use one of: core, {}.",
        ENGINE_PARTS.join(", ")
    );
    if only.is_none_or(|only| only == "core") {
        crate::run(&mut cargo("bench --locked --package belvedere-internal --bench core"))?;
    }
    for part in parts {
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
        run_checked(command.args(["--script", "res://tests/bench/run.gd", "--", part]))?;
    }
    Ok(())
}
