//! Checks that scripts name nothing that the oldest supported Godot lacks. There, such a script does not even parse.
//!
//! Types are followed from `extends`, declarations and return types. Where the type is not known, a name is reported
//! if no class at all had it in the oldest version.

use crate::project::files_in;
use anyhow::{Result, ensure};
use gdextension_api::{version_4_4 as oldest, version_4_7 as newest};
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::path::Path;

/// The class under which global functions and constants are kept.
const GLOBAL: &str = "@GlobalScope";
/// What GDScript itself has gained since the oldest version.
const NEWER_SYNTAX: [&str; 2] = ["@abstract", "..."];

#[derive(Default)]
struct Member {
    /// Of a property, or of what a method returns.
    type_name: String,
    /// `None` unless it is a method with a fixed list of them.
    most_arguments: Option<usize>,
}

#[derive(Default)]
struct Class {
    parent: String,
    members: HashMap<String, Member>,
}

struct Api(HashMap<String, Class>);

fn text_of(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn items<'a>(value: &'a Value, keys: &'a [&str]) -> impl Iterator<Item = &'a Value> {
    keys.iter().filter_map(|&key| value[key].as_array()).flatten()
}

impl Class {
    fn of(json: &Value) -> Self {
        let enums = || items(json, &["enums", "global_enums"]);
        let methods = items(json, &["methods", "utility_functions"]);
        let others = items(json, &["properties", "members", "signals", "constants"]).chain(enums());
        let mut members = HashMap::new();
        for other in others.chain(enums().flat_map(|each| items(each, &["values"]))) {
            members
                .insert(text_of(&other["name"]), Member { type_name: text_of(&other["type"]), most_arguments: None });
        }
        for method in methods {
            let type_name = text_of(&method["return_value"]["type"]) + &text_of(&method["return_type"]);
            let most_arguments = (method["is_vararg"] != true).then(|| items(method, &["arguments"]).count());
            members.insert(text_of(&method["name"]), Member { type_name, most_arguments });
        }
        Self { parent: text_of(&json["inherits"]), members }
    }
}

impl Api {
    fn parse(json: &str) -> Result<Self> {
        let json: Value = serde_json::from_str(json)?;
        let classes =
            items(&json, &["classes", "builtin_classes"]).map(|class| (text_of(&class["name"]), Class::of(class)));
        Ok(Self(classes.chain([(GLOBAL.into(), Class::of(&json))]).collect()))
    }

    fn member(&self, class: &str, name: &str) -> Option<&Member> {
        let class = self.0.get(class)?;
        class.members.get(name).or_else(|| self.member(&class.parent, name))
    }

    fn names(&self) -> HashSet<&str> {
        let members = self.0.values().flat_map(|class| class.members.keys());
        members.chain(self.0.keys()).map(String::as_str).collect()
    }
}

/// Splits a script into words and marks, each with its line. Comments are left out, and a string is one mark.
fn tokens(script: &str) -> Vec<(usize, &str)> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '@';
    let mut tokens = Vec::new();
    let mut line = 1;
    let mut rest = script;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '#' => rest.find('\n').unwrap_or(rest.len()),
            '"' | '\'' => {
                let mut is_escaped = false;
                let closes = |letter: char| {
                    let closes = letter == first && !is_escaped;
                    is_escaped = letter == '\\' && !is_escaped;
                    closes
                };
                rest[1..].find(closes).map_or(rest.len(), |end| end + 2)
            }
            _ if is_in_word(first) => rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()),
            _ if rest.starts_with("...") => 3,
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        if first != '#' && !first.is_whitespace() {
            tokens.push((line, token));
        }
        line += token.matches('\n').count();
        rest = after;
    }
    tokens
}

/// Returns how many arguments a call has and how many tokens they take, if the tokens start with its bracket.
fn call_at(words: &[&str]) -> Option<(usize, usize)> {
    words.first().filter(|&&word| word == "(")?;
    let mut depth = 0;
    let mut count = 0;
    for (index, &word) in words.iter().enumerate() {
        if depth == 1 && word != ")" && (index == 1 || words[index - 1] == ",") {
            count += 1;
        }
        depth += i32::from(["(", "[", "{"].contains(&word)) - i32::from([")", "]", "}"].contains(&word));
        if depth == 0 {
            return Some((count, index + 1));
        }
    }
    None
}

struct Checker {
    oldest: Api,
    newest: Api,
    /// Names that only later versions have, and that the project does not declare itself.
    later_names: HashSet<String>,
}

impl Checker {
    /// `sources` are the project's scripts and Rust files.
    fn new(sources: &[String]) -> Result<Self> {
        let oldest = Api::parse(&oldest::load_extension_api_json())?;
        let newest = Api::parse(&newest::load_extension_api_json())?;
        let mut known = oldest.names();
        for source in sources {
            let words: Vec<_> = source.split(|letter: char| letter.is_whitespace() || "(,".contains(letter)).collect();
            let keywords = ["func", "fn", "var", "const", "signal", "enum", "for"];
            let declared = words.windows(2).filter(|pair| keywords.contains(&pair[0]) || pair[1].ends_with(':'));
            known.extend(declared.map(|pair| pair[1].trim_end_matches(':')));
        }
        let later_names = newest.names().difference(&known).map(|&name| name.to_owned()).collect();
        Ok(Self { oldest, newest, later_names })
    }

    /// Returns each line that names something newer, with what it names.
    fn faults(&self, script: &str) -> Vec<(usize, String)> {
        let (lines, words): (Vec<_>, Vec<_>) = tokens(script).into_iter().unzip();
        let base = words.windows(2).find(|pair| pair[0] == "extends").map_or("RefCounted", |pair| pair[1]);
        // A name's latest declaration gives its type, or an empty text if that is not the engine's.
        let mut declared: HashMap<&str, String> = HashMap::new();
        declared.extend(words.windows(2).filter(|pair| pair[0] == "func").map(|pair| (pair[1], String::new())));
        let mut faults = Vec::new();
        for (index, &word) in words.iter().enumerate() {
            let before = index.checked_sub(1).map_or("", |index| words[index]);
            // A bare word in lower case may be a variable, and is otherwise checked against the script's class below.
            let is_the_engines = before == "." || word.starts_with(char::is_uppercase);
            if NEWER_SYNTAX.contains(&word) || (is_the_engines && self.later_names.contains(word)) {
                faults.push((lines[index], word.to_owned()));
            }
            let mut report = |offset: usize, name: String| faults.push((lines[index + offset], name));
            match words[index + 1..] {
                [":", "=", ..] => {
                    let type_name = self.follow(&words[index + 3..], base, &declared, &mut |_, _| {});
                    declared.insert(word, type_name);
                }
                [":", type_name, ..] if ["var", "for", "(", ","].contains(&before) => {
                    declared.insert(word, type_name.into());
                }
                _ if before != "." => drop(self.follow(&words[index..], base, &declared, &mut report)),
                _ => {}
            }
        }
        faults.sort();
        faults.dedup_by_key(|(line, _)| *line);
        faults
    }

    /// Checks a chain such as `a.b(c).d` for as long as its types are known, and returns the last one.
    fn follow(
        &self,
        words: &[&str],
        base: &str,
        declared: &HashMap<&str, String>,
        report: &mut dyn FnMut(usize, String),
    ) -> String {
        let Some(&first) = words.first() else { return String::new() };
        let (mut class, mut index) = match declared.get(first) {
            Some(type_name) => (type_name.clone(), 1),
            None if self.newest.0.contains_key(first) => (first.to_owned(), 1),
            None if first == "self" => (base.to_owned(), 1),
            None if self.newest.member(base, first).is_some() => (base.to_owned(), 0),
            None => (GLOBAL.to_owned(), 0),
        };
        loop {
            if index > 0 {
                index += call_at(&words[index..]).map_or(0, |(_, length)| length);
                if words.get(index) != Some(&".") {
                    return class;
                }
                index += 1;
            }
            let Some(&name) = words.get(index) else { return String::new() };
            let arguments = call_at(&words[index + 1..]).map_or(0, |(count, _)| count);
            match (self.oldest.member(&class, name), self.newest.member(&class, name)) {
                _ if name == "new" => {}
                (Some(old), Some(new)) => {
                    if new.most_arguments > old.most_arguments
                        && old.most_arguments.is_some_and(|most| arguments > most)
                    {
                        report(index, format!("{class}.{name} with {arguments} arguments"));
                    }
                    class.clone_from(&old.type_name);
                }
                (None, Some(_)) => {
                    report(index, format!("{class}.{name}"));
                    return String::new();
                }
                _ => return String::new(),
            }
            index += 1;
        }
    }
}

pub fn check(root: &Path) -> Result<()> {
    let mut paths = Vec::new();
    for folder in ["addons", "godot/src"] {
        paths.extend(files_in(&root.join(folder))?.into_iter().map(|name| format!("{folder}/{name}")));
    }
    paths.retain(|path| path.ends_with(".gd") || path.ends_with(".rs"));
    let sources = paths.iter().map(|path| std::fs::read_to_string(root.join(path))).collect::<Result<Vec<_>, _>>()?;
    let checker = Checker::new(&sources)?;
    let mut report = String::new();
    for (path, script) in paths.iter().zip(&sources).filter(|(path, _)| path.ends_with(".gd")) {
        report.extend(checker.faults(script).iter().map(|(line, name)| format!("{path}:{line}: {name}\n")));
    }
    let version = oldest::GODOT_VERSION_STRING;
    ensure!(report.is_empty(), "{report}Godot {version} lacks these. Do without them, or use `has_method` and `call`.");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::Checker;

    #[test]
    fn newer_names_are_found_however_they_are_reached_and_older_ones_pass() {
        let checker = Checker::new(&["func get_multimesh_of_mine():".into()]).unwrap();
        let newer = [
            "EditorInterface.set_object_edited(a, true)",
            "untyped.set_object_edited(a, true)",
            "var fold := FoldableContainer.new()",
            "var image: Image\nimage.create(1, 1, false, Image.FORMAT_R16)",
            "var bytes := PackedByteArray()\nbytes.erase(1)",
            "extends Node\nfunc a() -> void:\n\tget_tree().scene_changed.connect(a)",
            "func a(...rest: Array) -> void:",
        ];
        for script in newer {
            assert_eq!(checker.faults(script).len(), 1, "{script}");
        }
        let older = "extends Node\n# set_object_edited\nfunc a(list: Array) -> void:\n\tlist.erase(get_child(0, true))\n\
                     \tEditorInterface.call(\"set_object_edited\", self, true)";
        assert_eq!(checker.faults(older), []);
    }
}
