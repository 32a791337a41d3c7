//! `cargo xtask pictures`: retakes the manual's pictures, in the real editor and in the demo.

use crate::engine::{Godot, run_checked};
use crate::project::{plugins, scratch};
use crate::{build, root};
use anyhow::{Context, Result};

/// Takes them all, or those whose names hold `only`.
pub fn run(only: Option<&str>) -> Result<()> {
    build()?;
    let godot = Godot::find()?;
    let settings = plugins(&["tests/driver"]) + "[rendering]\nanti_aliasing/quality/msaa_3d=2\n";
    let project = scratch("pictures", &["tests"], &settings)?;
    for (suite, arguments) in [
        ("pictures/editor", "--editor --single-window --resolution 1600x1000 --rendering-method gl_compatibility"),
        ("pictures/demo", "--script res://tests/run.gd --resolution 1200x675"),
    ] {
        let mut command =
            godot.windowed(&project).context("There is no display. Install xvfb-run, or use a desktop.")?;
        // Only the frames that are kept are drawn, since a software renderer takes seconds over each.
        command
            .arg("--disable-render-loop")
            .args(arguments.split(' '))
            .args(["--", &format!("--suite={suite}")])
            .args(only.map(|name| format!("--only={name}")));
        run_checked(command.env("BELVEDERE_ROOT", root()))?;
    }
    Ok(())
}
