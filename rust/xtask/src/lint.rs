//! `cargo xtask lint`.

use crate::engine::{Godot, run_checked};
use crate::project::scratch;
use crate::{build, cargo, root};
use anyhow::{Context, Result};
use std::process::Command;

/// Both names of the setting that leaves add-ons unchecked are cleared: it was renamed in Godot 4.6.
const STRICT: &str = "[debug]
gdscript/warnings/untyped_declaration=2
gdscript/warnings/exclude_addons=false
gdscript/warnings/directory_rules={}";

pub fn run() -> Result<()> {
    crate::run(&mut cargo("fmt --all --check"))?;
    crate::layers::check(&root())?;
    crate::oldest_api::check(&root())?;
    crate::run(&mut cargo("clippy --locked --workspace --all-targets -- --deny warnings"))?;
    crate::run(Command::new("gdlint").args(["addons", "art", "tests"]).current_dir(root()))
        .context("gdlint comes with the Python package gdtoolkit")?;
    build()?;
    let project = scratch("types", &["art"], STRICT)?;
    std::fs::write(project.join("load_all.gd"), include_str!("load_all.gd"))?;
    run_checked(Godot::find()?.isolated(&project).args(["--headless", "--script", "res://load_all.gd"])).map(drop)
}
