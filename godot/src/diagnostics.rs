//! Diagnostics as scripts and the scene tree show them.

use belvedere_internal::model::diagnostic::{Diagnostic, Severity};
use godot::prelude::*;

pub fn describe(found: &Diagnostic, position: Vector3, node: &NodePath) -> VarDictionary {
    let mut described = vdict! {
        "code" => found.code.name(),
        "severity" => found.code.severity().name(),
        "title" => found.code.title(),
        "message" => found.message.as_str(),
        "position" => position,
        "node" => node,
    };
    if let Some((setting, value)) = found.remedy {
        described.set("remedy", &vdict! { setting => value });
    }
    described
}

/// Returns the lines of a node's warning triangle, which has no notes.
pub fn warnings<'a>(all: impl IntoIterator<Item = &'a Diagnostic>) -> PackedStringArray {
    let serious = all.into_iter().filter(|found| found.code.severity() != Severity::Note);
    serious.map(|found| GString::from(&found.message)).collect()
}
