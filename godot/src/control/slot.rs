//! One place for a map in the control layers: empty, following an assigned texture, or painted.
//!
//! To scripts and the inspector a painted map appears as a texture that carries the map as metadata. Assigning
//! that texture, as undo and reordering do, brings the map itself back.

use super::texture;
use crate::control_map::TerrainControlMap;
use crate::lost;
use crate::watch::Watch;
use belvedere_internal::model::controls::{ControlMap, MapKind};
use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use godot::classes::{ImageTexture, Texture2D};
use godot::prelude::*;

const MAP_META: &str = "_terrain_control_map";

#[derive(Clone, Default)]
pub struct Slot {
    source: Option<Watch<Texture2D>>,
    problem: Option<&'static str>,
    /// With a source, a copy of its pixels, for exports that strip textures.
    pub map: Option<Gd<TerrainControlMap>>,
    shown: Option<(Gd<Texture2D>, Option<ControlMap>)>,
    /// The file of a painted map that Godot could not load.
    lost: Option<GString>,
    /// Whether a mask was removed from here.
    pub vacant: bool,
}

impl Slot {
    pub fn painted(pixels: ControlMap, owner: InstanceId) -> Self {
        Self::holding(TerrainControlMap::with(pixels, owner))
    }

    pub fn holding(map: Gd<TerrainControlMap>) -> Self {
        Self { map: Some(map), ..Self::default() }
    }

    pub fn vacant() -> Self {
        Self { vacant: true, ..Self::default() }
    }

    pub fn assigned(texture: Option<Gd<Texture2D>>, owner: InstanceId) -> Self {
        let carried = texture
            .as_ref()
            .filter(|texture| texture.has_meta(MAP_META))
            .and_then(|texture| texture.get_meta(MAP_META).try_to().ok());
        match carried {
            Some(map) => Self::holding(TerrainControlMap::claimed(map, owner, false)),
            None => Self { source: texture.map(Watch::new), ..Self::default() },
        }
    }

    /// Whether `texture` is what [`Self::texture`] last gave.
    pub fn is(&self, texture: Option<&Gd<Texture2D>>) -> bool {
        texture == self.source.as_ref().map(|source| &source.resource).or(self.shown.as_ref().map(|(shown, _)| shown))
    }

    /// The texture that it follows, or else its map, which is what tells one mask from another.
    pub fn content(&self) -> Option<InstanceId> {
        let source = self.source.as_ref().map(|source| source.resource.instance_id());
        source.or(self.map.as_ref().map(Gd::instance_id))
    }

    pub fn texture(&mut self) -> Option<Gd<Texture2D>> {
        if let Some(source) = &self.source {
            return Some(source.resource.clone());
        }
        let pixels = self.map.as_ref()?.bind().pixels.value();
        if self.shown.as_ref().is_none_or(|(_, shown)| *shown != pixels) {
            let mut texture = pixels.as_ref().and_then(texture::show).unwrap_or_else(ImageTexture::new_gd);
            texture.set_meta(MAP_META, &self.map.to_variant());
            texture.set_name("Painted");
            self.shown = Some((texture.upcast(), pixels));
        }
        self.shown.as_ref().map(|(texture, _)| texture.clone())
    }

    /// Exporting a dedicated server assigns a placeholder to every texture property, which must not cost the map.
    pub fn outlasts(&self, texture: Option<&Gd<Texture2D>>) -> bool {
        !self.is_empty() && texture.is_some_and(|texture| texture.is_class("PlaceholderTexture2D"))
    }

    pub fn is_painted(&self) -> bool {
        self.source.is_none() && self.map.is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.source.is_none() && self.map.is_none() && self.lost.is_none()
    }

    /// The pixels, after reading the source again if it has changed.
    pub fn pixels(&mut self, kind: MapKind, owner: InstanceId) -> Option<ControlMap> {
        if let Some(source) = &mut self.source
            && source.take_change()
        {
            let reading = texture::read(&source.resource, kind);
            // A dedicated server's textures are placeholders, and the stored copy stands in for them.
            let stripped = source.resource.is_class("PlaceholderTexture2D") && self.map.is_some();
            self.problem = reading.problem.filter(|_| !stripped);
            match (reading.pixels, &self.map) {
                (Some(pixels), Some(map)) if map.bind().pixels.is_readable() => {
                    map.bind().pixels.change(|stored| *stored = pixels);
                }
                (Some(pixels), _) => self.map = Some(TerrainControlMap::with(pixels, owner)),
                (None, _) if self.problem.is_some() => self.map = None,
                (None, _) => {}
            }
        }
        self.map.as_ref()?.bind().pixels.value().filter(|pixels| pixels.kind() == kind)
    }

    /// Why the stored paint cannot be used, and so must not be painted over.
    pub fn damage(&self, kind: MapKind, name: &str) -> Option<String> {
        if let Some(path) = &self.lost {
            return Some(TerrainControlMap::describe_damage(name, path, lost::PROBLEM));
        }
        if let Some(source) = &self.source {
            return lost::message(source.resource.upcast_ref(), || format!("The texture of {name}"));
        }
        let map = self.map.as_ref()?;
        if map.bind().pixels.read(|pixels| pixels.kind() != kind) == Some(true) {
            return Some(TerrainControlMap::describe_damage(
                name,
                &map.get_path(),
                "it is another kind of map. Clear it",
            ));
        }
        map.bind().damage(name)
    }

    pub fn diagnose(&self, kind: MapKind, name: &str) -> Option<Diagnostic> {
        let texture = self.problem.zip(self.source.as_ref()).map(|(problem, source)| {
            let path = source.resource.get_path();
            let texture = if path.is_empty() { source.resource.get_class() } else { path };
            Diagnostic::new(Code::BadTexture, format!("The texture of {name} ({texture}) {problem}."))
        });
        self.damage(kind, name).map(|message| Diagnostic::new(Code::BadData, message)).or(texture)
    }

    pub fn store(&self) -> VarDictionary {
        let mut stored = VarDictionary::new();
        if let Some(source) = &self.source {
            stored.set("texture", &source.resource);
        }
        if let Some(map) = &self.map {
            stored.set("map", map);
        }
        // If the file is ever missing, its name is all that says that there was paint here.
        let file = self.map.as_ref().filter(|_| self.source.is_none()).map(|map| map.get_path());
        if let Some(path) = self.lost.clone().or(file.filter(|path| !path.is_empty() && !path.contains("::"))) {
            stored.set("file", &path);
        }
        if self.vacant {
            stored.set("vacant", true);
        }
        stored
    }

    pub fn restore(stored: &Variant, owner: InstanceId, is_copy: bool) -> Self {
        let stored = stored.try_to::<VarDictionary>().unwrap_or_default();
        let file = stored.get_or_nil("file").try_to::<GString>().ok();
        let found_again = || {
            file.as_ref()
                .filter(|path| godot::classes::FileAccess::file_exists(*path))
                .and_then(|path| try_load(path).ok())
        };
        let map = stored
            .get_or_nil("map")
            .try_to()
            .ok()
            .or_else(found_again)
            .map(|map| TerrainControlMap::claimed(map, owner, is_copy));
        let texture = stored.get_or_nil("texture");
        let stand_in = || lost::stand_in_for_bare(&texture, "PlaceholderTexture2D")?.try_cast().ok();
        Self {
            source: texture.try_to().ok().or_else(stand_in).map(Watch::new),
            lost: file.filter(|_| map.is_none()),
            vacant: stored.contains_key("vacant"),
            map,
            ..Self::default()
        }
    }
}
