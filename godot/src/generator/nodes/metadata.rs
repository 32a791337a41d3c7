//! The values that one rail or station has of its own: a node's metadata, or the settings of a preview.

use crate::style::RailValues;
use belvedere_internal::model::diagnostic::{Code, Diagnostic, Subject};
use belvedere_internal::model::spelling;
use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use std::rc::Rc;

pub struct Overrides<'a> {
    /// A preview has none.
    pub node: Option<&'a Node>,
    pub name: String,
    pub subject: Subject,
    entries: Vec<(String, Variant)>,
    /// These count where it has no entry of its own.
    pub of_style: Option<Rc<RailValues>>,
    /// The names that have been looked for, which are those that an entry may have been meant for.
    known: Vec<&'static str>,
    pub found: &'a mut Vec<Diagnostic>,
}

impl<'a> Overrides<'a> {
    pub fn of_node(node: &'a Node, name: String, subject: Subject, found: &'a mut Vec<Diagnostic>) -> Self {
        let entries =
            node.get_meta_list().iter_shared().map(|name| (String::from(&name), node.get_meta(&name))).collect();
        Self { node: Some(node), name, subject, entries, of_style: None, known: Vec::new(), found }
    }

    pub fn of_preview(settings: &PreviewSettings, subject: Subject, found: &'a mut Vec<Diagnostic>) -> Self {
        let entries = settings
            .0
            .iter()
            .flat_map(AnyDictionary::iter_shared)
            .map(|(key, value)| (key.to_string(), value))
            .collect();
        Self { node: None, name: "Preview".into(), subject, entries, of_style: None, known: Vec::new(), found }
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.0 == name)
    }

    /// `wanted` finishes the sentence "Make it", for a value of the wrong type.
    pub fn value<T: FromGodot>(&mut self, name: &'static str, wanted: &str) -> Option<T> {
        if !self.entries.is_empty() {
            self.known.push(name);
        }
        let entry = self.entries.iter().find(|entry| entry.0 == name).map(|entry| &entry.1);
        let value = entry.or_else(|| self.of_style.as_ref()?.find(name))?;
        let converted = value.try_to_relaxed().ok();
        if converted.is_none() {
            let message =
                format!("The metadata {name} of \"{}\" is \"{value}\", so it is ignored. Make it {wanted}.", self.name);
            self.report(Code::BadSetting, message);
        }
        converted
    }

    pub fn number(&mut self, name: &'static str, shared: f64) -> f32 {
        self.value(name, "a number").unwrap_or(shared) as f32
    }

    pub fn flag(&mut self, name: &'static str, shared: bool) -> bool {
        self.value(name, "true or false").unwrap_or(shared)
    }

    /// Returns the option that a number stands for, or else the first.
    pub fn choice<T: Copy>(&mut self, name: &'static str, shared: i32, options: &[T]) -> T {
        let number = self.number(name, shared.into());
        options.get(number as i32 as usize).copied().unwrap_or_else(|| {
            let message = format!(
                "{name} of \"{}\" is {number}, so 0 is used. Set it between 0 and {}.",
                self.name,
                options.len() - 1
            );
            self.report(Code::BadSetting, message);
            options[0]
        })
    }

    pub fn list(&mut self, name: &'static str) -> Vec<Variant> {
        self.value::<AnyArray>(name, "an array").map(|entries| entries.iter_shared().collect()).unwrap_or_default()
    }

    pub fn report(&mut self, code: Code, message: String) {
        self.found.push(Diagnostic::new(code, message).about(self.subject));
    }

    pub fn groups(&self) -> Vec<String> {
        let Some(node) = self.node else { return Vec::new() };
        // The engine's own groups start with an underscore.
        let mut groups: Vec<_> =
            node.get_groups().iter_shared().map(String::from).filter(|group| !group.starts_with('_')).collect();
        groups.sort();
        groups
    }

    /// Reports each entry that nothing has read and that looks like one of ours, and returns the name.
    ///
    /// A game may keep its own metadata on a node, so the rest is passed over. A preview has no such use.
    pub fn finish(mut self) -> String {
        for (name, _) in std::mem::take(&mut self.entries) {
            let fix = match spelling::meant(&name, &self.known) {
                _ if self.known.contains(&name.as_str()) => continue,
                Some(meant) => format!("Rename it to {meant}, or to something unlike that if it is your own"),
                None if self.node.is_none() => "Use the name of a rail_* property".to_owned(),
                None => continue,
            };
            let message =
                format!("The metadata {name} of \"{}\" is not a setting, so it is ignored. {fix}.", self.name);
            self.report(Code::BadSetting, message);
        }
        self.name
    }
}

/// A dictionary that can be a parameter with a default, although it may hold a curve.
#[derive(Clone, Debug, Default)]
pub struct PreviewSettings(Option<AnyDictionary>);

#[allow(unsafe_code, reason = "gdext requires it of a default parameter")]
// SAFETY: gdext shares only what `into_runtime_immutable` returns, and that holds no engine value.
unsafe impl GodotImmutable for PreviewSettings {
    fn into_runtime_immutable(self) -> Self {
        Self(None)
    }
}

impl GodotConvert for PreviewSettings {
    type Via = AnyDictionary;

    fn godot_shape() -> GodotShape {
        VarDictionary::godot_shape()
    }
}

impl ToGodot for PreviewSettings {
    type Pass = ByValue;

    fn to_godot(&self) -> AnyDictionary {
        self.0.clone().unwrap_or_else(|| VarDictionary::new().upcast_any_dictionary())
    }
}

impl FromGodot for PreviewSettings {
    fn try_from_godot(settings: AnyDictionary) -> Result<Self, ConvertError> {
        Ok(Self(Some(settings)))
    }
}
