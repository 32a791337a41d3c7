//! The `TerrainLineStyle` resource, and the resources that it is made of.

mod assets;
mod bridge;
mod repeat;
mod section;
mod values;

pub use assets::{Assets, resource_of};
pub use bridge::TerrainBridgeStyle;
pub use repeat::TerrainLineRepeat;
pub use section::TerrainLineSection;
pub use values::RailValues;

use crate::list::List;
use crate::texture::TerrainTexture;
use crate::{lost, threads};
use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use belvedere_internal::model::style::{LineStyle, MAX_ENTRIES, Masonry, Section, StyleChecker};
use godot::classes::{Material, Mesh};
use godot::obj::Bounds;
use godot::obj::bounds::DeclUser;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

const SPAN_FLAGS: &str = "Ground,Cutting,Embankment,Tunnel,Bridge";
const DETAIL_FLAGS: &str = "Near,Middle,Far,Distant";

/// A kind of line: how it is solved, and what is built on it.
///
/// Put it in a rail's metadata `rail_style`, or in [member TerrainGenerator.rail_style]. The track, bridges, portals and
/// walls are made from the solved line, follow every edit, and are never saved.
///
/// It also has each of the terrain's `rail_*` properties, such as `rail_min_radius`. One that is ticked overrides the
/// terrain's, and a rail's metadata overrides both. One that is not ticked is null.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerrainLineStyle {
    /// What is swept along the line.
    #[export]
    sections: List<Option<Gd<TerrainLineSection>>>,
    /// What stands along the line.
    #[export]
    repeats: List<Option<Gd<TerrainLineRepeat>>>,
    /// What carries the line where it is a bridge.
    #[export]
    bridge: Option<Gd<TerrainBridgeStyle>>,
    /// Covers the bed, on a terrain that has textures. It takes one of the sixteen slots, and its rules are not used.
    #[export]
    pub ground_texture: Option<Gd<TerrainTexture>>,

    /// Builds a head wall and wing walls at each end of a tunnel.
    #[export_group(name = "Portal", prefix = "portal_")]
    #[export]
    #[init(val = true)]
    portal_enabled: bool,
    /// The material of its walls. Texture coordinates are in metres.
    #[export]
    portal_material: Option<Gd<Material>>,
    /// The material of its ring and its copings.
    #[export]
    portal_trim_material: Option<Gd<Material>>,
    /// Stands in for those walls. Its origin is put on the bed in the mouth, with +Z pointing out.
    #[export]
    portal_mesh: Option<Gd<Mesh>>,

    /// Lines each tunnel, in the shape of `rail_tunnel_profile`.
    #[export_group(name = "Lining", prefix = "lining_")]
    #[export]
    #[init(val = true)]
    lining_enabled: bool,
    /// The material of the lining.
    #[export]
    lining_material: Option<Gd<Material>>,

    /// Builds retaining walls where a cut or a fill has no room for its side slope.
    #[export_group(name = "Wall", prefix = "wall_")]
    #[export]
    #[init(val = true)]
    wall_enabled: bool,
    /// The material of a wall's face.
    #[export]
    wall_material: Option<Gd<Material>>,
    /// The material of its coping or its parapet.
    #[export]
    wall_trim_material: Option<Gd<Material>>,
    /// The material of the level ground behind it.
    #[export]
    wall_backfill_material: Option<Gd<Material>>,

    pub values: RailValues,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for TerrainLineStyle {
    fn on_get(&self, property: StringName) -> Option<Variant> {
        self.values.get(&property.to_string())
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        self.values.set(&property.to_string(), value)
    }

    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        self.values.list()
    }
}

impl TerrainLineStyle {
    /// Returns what people call it: its file's name, since a copy keeps the other, or else its own.
    pub fn title(&self) -> String {
        let resource = self.base();
        let file = if resource.is_built_in() { GString::new() } else { resource.get_path().get_file().get_basename() };
        [file.capitalize(), resource.get_name()]
            .into_iter()
            .find(|name| !name.is_empty())
            .map_or("Unnamed".into(), String::from)
    }

    pub fn read(&self, assets: &mut Assets, found: &mut Vec<Diagnostic>) -> LineStyle {
        let name = self.title();
        if self.sections.is_empty() && self.repeats.is_empty() {
            let message =
                format!("The style \"{name}\" has no sections, so nothing is drawn along its lines. Add some.");
            found.push(Diagnostic::new(Code::BadStyle, message));
        }
        found.extend(
            self.bridge
                .as_ref()
                .and_then(|bridge| lost::diagnose(bridge.upcast_ref(), || format!("The bridge of \"{name}\""))),
        );
        let check = &mut StyleChecker { style: &name, found };
        let portal = Masonry {
            material: assets.hold(&self.portal_material),
            trim_material: assets.hold(&self.portal_trim_material),
        };
        let wall = Masonry {
            material: assets.hold(&self.wall_material),
            trim_material: assets.hold(&self.wall_trim_material),
        };
        LineStyle {
            sections: check.sections("sections", read_sections(&self.sections, assets)),
            repeats: check.repeats(read_entries(&self.repeats, |repeat| repeat.read(assets))),
            bridge: self.bridge.as_ref().and_then(|bridge| threads::alone(bridge, |bridge| bridge.read(assets, check))),
            portal: self.portal_enabled.then_some(portal),
            portal_model: assets.model(&self.portal_mesh),
            is_lined: self.lining_enabled,
            lining_material: assets.hold(&self.lining_material),
            wall: self.wall_enabled.then_some(wall),
            backfill_material: assets.hold(&self.wall_backfill_material),
            name,
        }
    }
}

fn read_sections(list: &List<Option<Gd<TerrainLineSection>>>, assets: &mut Assets) -> Vec<Result<Section, String>> {
    read_entries(list, |section| Ok(section.read(assets)))
}

/// Reads as many entries as it takes to tell that there are too many.
fn read_entries<T: Inherits<Resource> + Bounds<Declarer = DeclUser>, R>(
    list: &List<Option<Gd<T>>>,
    mut read: impl FnMut(&T) -> Result<R, String>,
) -> Vec<Result<R, String>> {
    let read_entry = |entry: Option<Gd<T>>| {
        let entry = entry.ok_or("it is empty. Fill it, or remove it")?;
        let resource = entry.clone().upcast::<Resource>();
        if lost::is_lost(&resource) {
            return Err(format!("{} did not load, as {}", resource.get_path(), lost::PROBLEM));
        }
        threads::alone(&entry, &mut read)
    };
    list.iter_shared().take(MAX_ENTRIES + 1).map(read_entry).collect()
}
