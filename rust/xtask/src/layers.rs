//! Checks which of a crate's modules import which.

use anyhow::{Result, ensure};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each module directly under some folder, and those beside it that it imports.
type Imports = BTreeMap<String, BTreeSet<String>>;

/// Checks the layers of the algorithms and of their stages, and that the extension's modules form no cycle.
pub fn check(root: &Path) -> Result<()> {
    let internal = root.join("rust/internal/src");
    check_order(&internal.join("lib.rs"), "crate::")?;
    check_order(&internal.join("solve/mod.rs"), "crate::solve::")?;
    let tangled = in_cycles(imports(&root.join("godot/src"), "crate::")?);
    ensure!(tangled.is_empty(), "These modules of godot/src import each other in a cycle: {}.", tangled.join(", "));
    Ok(())
}

/// A module may import only those that are declared above it in `parent`.
fn check_order(parent: &Path, prefix: &str) -> Result<()> {
    let text = fs::read_to_string(parent)?;
    let declared: Vec<_> = text.lines().filter_map(|line| line.strip_suffix(';')?.split("mod ").nth(1)).collect();
    let imports = imports(parent.parent().unwrap_or(parent), prefix)?;
    for (place, module) in declared.iter().enumerate() {
        for later in &declared[place + 1..] {
            ensure!(
                !imports.get(*module).is_some_and(|imported| imported.contains(*later)),
                "`{module}` imports `{later}`, which {} declares below it. Move what they share to an earlier layer.",
                parent.display()
            );
        }
    }
    Ok(())
}

fn imports(folder: &Path, prefix: &str) -> Result<Imports> {
    let mut imports = Imports::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let module = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut imported = names_after(&source_under(&path)?, prefix);
        // In the module's own file, `super` is the folder too.
        let own_file = if path.is_dir() { path.join("mod.rs") } else { path };
        imported.extend(names_after(&fs::read_to_string(own_file)?, "super::"));
        imported.remove(&module);
        imports.insert(module, imported);
    }
    Ok(imports)
}

fn source_under(path: &Path) -> Result<String> {
    if !path.is_dir() {
        return Ok(fs::read_to_string(path)?);
    }
    fs::read_dir(path)?.map(|entry| source_under(&entry?.path())).collect()
}

/// Returns the first name of each path that follows `prefix`, those in braces too. Comments do not count.
fn names_after(source: &str, prefix: &str) -> BTreeSet<String> {
    let code: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let mut names = BTreeSet::new();
    for rest in code.split(prefix).skip(1) {
        let paths = match rest.strip_prefix('{') {
            Some(list) => list.split(';').next().unwrap_or_default().split(',').collect(),
            None => vec![rest],
        };
        for path in paths {
            names.insert(path.trim().chars().take_while(|&letter| letter.is_alphanumeric() || letter == '_').collect());
        }
    }
    names
}

/// Takes away each module that imports none of the rest, or that none of them imports. Cycles are what is left.
fn in_cycles(mut imports: Imports) -> Vec<String> {
    loop {
        let is_loose = |module: &&String| {
            !imports[*module].iter().any(|imported| imports.contains_key(imported))
                || !imports.values().any(|imported| imported.contains(*module))
        };
        match imports.keys().find(is_loose).cloned() {
            Some(module) => imports.remove(&module),
            None => return imports.into_keys().collect(),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn crate_with(files: &[(&str, &str)]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        folder
    }

    #[test]
    fn a_layer_may_not_import_a_later_one_in_any_spelling() {
        let is_allowed = |import: &str| {
            let files =
                [("lib.rs", "mod grid;\npub mod tools;"), ("grid/mod.rs", import), ("tools.rs", "use crate::grid;")];
            check_order(&crate_with(&files).path().join("lib.rs"), "crate::").is_ok()
        };
        assert!(is_allowed("// See crate::tools."));
        for import in ["use crate::tools::Brush;", "use crate::{\n  grid,\n  tools,\n};", "let x = super::tools::f();"]
        {
            assert!(!is_allowed(import), "{import}");
        }
    }

    #[test]
    fn only_the_modules_of_a_cycle_are_named() {
        let files =
            [("a.rs", "use crate::b;"), ("b.rs", "use crate::{c, d};"), ("c.rs", "use crate::b;"), ("d.rs", "")];
        assert_eq!(in_cycles(imports(crate_with(&files).path(), "crate::").unwrap()), ["b", "c"]);
    }
}
