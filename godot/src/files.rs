//! What import and export share: their options, their paths and their errors.

use belvedere_files::Error as FileError;
use belvedere_internal::grid::MAX_RESOLUTION;
use belvedere_internal::model::inputs::CELL_SIZE;
use godot::classes::ProjectSettings;
use godot::global::Error;
use godot::meta::error::ConvertError;
use godot::meta::{GodotImmutable, conv::ByValue, shape::GodotShape};
use godot::prelude::*;
use std::collections::BTreeMap;
use std::path::PathBuf;

// The crate of files does not depend on the terrain's, so it states these limits again.
const _: () = assert!(belvedere_files::heights::LARGEST_CELL == CELL_SIZE.allowed[1] as f64);
const _: () = assert!(belvedere_files::MAX_SIDE == MAX_RESOLUTION as u32);

#[derive(Clone, Debug)]
enum Value {
    Flag(bool),
    Number(f64),
    Size(Vector2i),
    Text(String),
}

/// A dictionary of options as plain data, which lets it be a parameter with a default.
#[derive(Clone, Debug, Default)]
pub struct Options(BTreeMap<String, Value>);

#[allow(unsafe_code, reason = "gdext requires it of a default parameter")]
// SAFETY: it holds no engine value, so its clones share nothing.
unsafe impl GodotImmutable for Options {}

impl GodotConvert for Options {
    type Via = AnyDictionary;

    fn godot_shape() -> GodotShape {
        VarDictionary::godot_shape()
    }
}

impl ToGodot for Options {
    type Pass = ByValue;

    fn to_godot(&self) -> AnyDictionary {
        let mut all = VarDictionary::new();
        for (key, value) in &self.0 {
            let value = match value {
                Value::Flag(inner) => inner.to_variant(),
                Value::Number(inner) => inner.to_variant(),
                Value::Size(inner) => inner.to_variant(),
                Value::Text(inner) => inner.to_variant(),
            };
            all.set(key.as_str(), &value);
        }
        all.upcast_any_dictionary()
    }
}

impl FromGodot for Options {
    fn try_from_godot(all: AnyDictionary) -> Result<Self, ConvertError> {
        let read = |value: Variant| match value.get_type() {
            VariantType::BOOL => Value::Flag(value.to()),
            VariantType::INT => Value::Number(value.to::<i64>() as f64),
            VariantType::FLOAT => Value::Number(value.to()),
            VariantType::VECTOR2I => Value::Size(value.to()),
            VariantType::VECTOR2 => Value::Size(value.to::<Vector2>().to_vector2i()),
            _ => Value::Text(value.to_string()),
        };
        Ok(Self(all.iter_shared().map(|(key, value)| (key.to_string(), read(value))).collect()))
    }
}

impl Options {
    /// Refuses any other key, so that a misspelt option is not passed over.
    pub fn only(&self, known: &[&str]) -> Result<(), FileError> {
        let unknown = self.0.keys().find(|key| !known.contains(&key.as_str()));
        let refusal =
            |key| FileError::Refused(format!("There is no option \"{key}\". Use any of: {}.", known.join(", ")));
        unknown.map(refusal).map_or(Ok(()), Err)
    }

    fn get<T>(&self, key: &str, kind: &str, read: impl Fn(&Value) -> Option<T>) -> Result<Option<T>, FileError> {
        let wrong = || FileError::Refused(format!("The option {key} must be {kind}."));
        self.0.get(key).map(|value| read(value).ok_or_else(wrong)).transpose()
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>, FileError> {
        self.get(key, "true or false", |value| if let Value::Flag(inner) = *value { Some(inner) } else { None })
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, FileError> {
        self.get(key, "a finite number", |value| match *value {
            Value::Number(inner) if inner.is_finite() => Some(inner),
            _ => None,
        })
    }

    pub fn size(&self, key: &str) -> Result<Option<glam::UVec2>, FileError> {
        self.get(key, "a Vector2i, or one number for a square", |value| match *value {
            Value::Size(inner) => crate::convert::ivec2(inner).try_into().ok(),
            Value::Number(side) => Some(glam::UVec2::splat(side as u32)),
            _ => None,
        })
    }

    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>, FileError> {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        self.get(key, &format!("one of: {}", names.join(", ")), |value| match value {
            Value::Text(inner) => choices.iter().find(|choice| choice.0 == inner).map(|choice| choice.1),
            _ => None,
        })
    }
}

pub fn on_disk(path: &GString) -> PathBuf {
    ProjectSettings::singleton().globalize_path(path).to_string().into()
}

pub fn code(error: &FileError) -> Error {
    match error {
        FileError::Unreadable(_) => Error::ERR_FILE_CANT_READ,
        FileError::Unwritable(_) => Error::ERR_FILE_CANT_WRITE,
        FileError::Damaged(_) => Error::ERR_FILE_CORRUPT,
        FileError::TooLarge(_) => Error::ERR_OUT_OF_MEMORY,
        FileError::Cancelled => Error::ERR_SKIP,
        FileError::Refused(_) => Error::ERR_INVALID_PARAMETER,
    }
}

/// Logs a failure. `action` is such as "import".
pub fn report(action: &str, path: &GString, result: Result<(), FileError>) -> Error {
    let Err(error) = result else { return Error::OK };
    if !matches!(error, FileError::Cancelled) {
        godot_error!("Could not {action} {path}. {error}");
    }
    code(&error)
}
