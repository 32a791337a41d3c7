//! The licences of every crate that is linked into the library, on any platform that is released.

use crate::cargo;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

const TARGETS: [&str; 5] = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "x86_64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
];
const PREAMBLE: &str =
    "Belvedere's libraries contain the Rust standard library (MIT OR Apache-2.0, https://github.com/rust-lang/rust) and
the crates below, unchanged. The source of each is at the address beside it. Ship this file with your game.
";

fn text_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub fn text() -> Result<String> {
    let mut command = cargo("metadata --locked --format-version 1");
    let output = command
        .args(TARGETS.map(|target| format!("--filter-platform={target}")))
        .stderr(std::process::Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "cargo metadata failed ({}).", output.status);
    let metadata: Value = serde_json::from_slice(&output.stdout)?;
    let mut list = format!("{PREAMBLE}\n");
    let mut licences = BTreeMap::<String, Vec<&str>>::new();
    for package in linked(&metadata)? {
        let [name, version, licence, source] =
            ["name", "version", "license", "repository"].map(|key| text_of(&package[key]));
        ensure!(!licence.is_empty(), "The crate {name} states no licence. Replace it.");
        writeln!(list, "{name} {version}: {licence}, {source}")?;
        let texts = licence_files(Path::new(text_of(&package["manifest_path"])))?;
        if texts.is_empty() {
            let authors: Vec<_> = items(&package["authors"]).map(text_of).collect();
            let by = if authors.is_empty() { String::new() } else { format!("By {}. ", authors.join(", ")) };
            writeln!(list, "    {by}Its licence's text is with its source.")?;
        }
        texts.into_iter().for_each(|text| licences.entry(text).or_default().push(name));
    }
    for (text, names) in licences {
        writeln!(list, "\n{}\n{}\n\n{text}", "=".repeat(100), names.join(", "))?;
    }
    Ok(list)
}

/// By name, without the workspace's own, and without those that only run while building.
fn linked(metadata: &Value) -> Result<Vec<&Value>> {
    let by_id = |list| items(list).map(|item| (text_of(&item["id"]), item)).collect::<BTreeMap<_, _>>();
    let packages = by_id(&metadata["packages"]);
    let nodes = by_id(&metadata["resolve"]["nodes"]);
    let root =
        packages.iter().find(|(_, own)| own["name"] == "belvedere-godot").context("belvedere-godot is missing")?;
    let mut found = BTreeSet::new();
    let mut open = vec![*root.0];
    while let Some(id) = open.pop() {
        let is_macro = items(&packages[id]["targets"]).any(|target| target["kind"][0] == "proc-macro");
        if !is_macro && found.insert(id) {
            let normal = items(&nodes[id]["deps"])
                .filter(|dependency| items(&dependency["dep_kinds"]).any(|kind| kind["kind"].is_null()));
            open.extend(normal.map(|dependency| text_of(&dependency["pkg"])));
        }
    }
    Ok(found.into_iter().map(|id| packages[id]).filter(|package| !package["source"].is_null()).collect())
}

fn licence_files(manifest: &Path) -> Result<BTreeSet<String>> {
    let mut texts = BTreeSet::new();
    for entry in manifest.with_file_name(".").read_dir()? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        if path.is_file() && ["LICEN", "COPY", "NOTICE", "UNLICENSE"].iter().any(|start| name.starts_with(start)) {
            texts.insert(String::from_utf8_lossy(&std::fs::read(path)?).replace('\r', "").trim().to_owned());
        }
    }
    Ok(texts)
}
