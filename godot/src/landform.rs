//! The `TerrainLandform` node.

use crate::convert::choice;
use crate::height_image::HeightImage;
use crate::hints::slider;
use crate::{aftermath, feature};
use belvedere_internal::grid::Raster;
use belvedere_internal::model::landform::{self, Blend, Kind, Shape};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Image, Path3D, Texture2D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

const KINDS: [Kind; 7] =
    [Kind::Mountain, Kind::Mesa, Kind::Volcano, Kind::Crater, Kind::Image, Kind::Ridge, Kind::Valley];
const BLENDS: [Blend; 4] = [Blend::Add, Blend::Raise, Blend::Lower, Blend::Replace];

/// A mountain, mesa, volcano, crater or image that is laid on a terrain, or a ridge or a valley along a path.
///
/// Move, turn, scale, duplicate, hide or delete the node, and the ground follows. It has the fine relief of the terrain's
/// [TerrainLandscape], or of the default one. Landforms are laid in the order of the scene tree, after biomes and masks
/// and before sculpting. One that lies beyond the edge shows on the terrain's horizon.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct TerrainLandform {
    /// The terrain that it is laid on. When empty, the nearest one above it in the scene tree.
    #[export]
    #[var(get, set, hint = NODE_TYPE, hint_string = "TerrainGenerator")]
    terrain: Option<Gd<Node3D>>,
    /// What it is. An image needs [member image], and a ridge or a valley a [member path].
    #[export(enum = (Mountain, Mesa, Volcano, Crater, Image, Ridge, Valley))]
    #[var(set)]
    kind: i32,
    /// Picks its outline, its ridges and its gullies. Seeds that are 64 apart differ only in their fine relief.
    #[export]
    seed: i64,
    /// The distance from its middle, or from its path, to its rim. The node's scale multiplies it.
    #[export]
    #[var(hint = RANGE, hint_string = slider(landform::RADIUS))]
    #[init(val = landform::RADIUS.default)]
    radius: f64,
    /// How high it is, or how deep a crater or a valley is. The node's scale along Y multiplies it.
    #[export]
    #[var(hint = RANGE, hint_string = slider(landform::HEIGHT))]
    #[init(val = landform::HEIGHT.default)]
    height: f64,
    /// Its red channel is the height, from 0 to 1. It covers a square that is two radii across. Import it losslessly.
    #[export]
    #[var(hint = RESOURCE_TYPE, hint_string = "Texture2D,Image")]
    image: Option<Gd<Resource>>,
    /// The foot of a ridge, or the floor of a valley. When empty, its first child that is a [Path3D], or its parent.
    /// Points without handles are joined by a smooth curve.
    #[export]
    #[var(get = get_path_node, set = set_path_node)]
    path: Option<Gd<Path3D>>,

    /// Add rides on the land, whatever the node's height. The others stand at the height of the node or its path, and
    /// only raise the land, only lower it, or replace it.
    #[export_group(name = "Blending")]
    #[export(enum = (Add, Raise, Lower, Replace))]
    blend_mode: i32,
    /// The share of its radius over which it fades into the land, and its mask fades out.
    #[export]
    #[var(hint = RANGE, hint_string = slider(landform::EDGE))]
    #[init(val = landform::EDGE.default)]
    edge_softness: f64,
    /// Multiplies the landscape's fine relief on it. 0 is smooth.
    #[export]
    #[var(hint = RANGE, hint_string = slider(landform::ROUGHNESS))]
    #[init(val = landform::ROUGHNESS.default)]
    roughness: f64,
    /// The name of a mask that it paints where it lies. If the terrain has no such mask, it gets the map `mask:NAME`.
    #[export]
    pub mask: GString,

    /// The image as it was last read.
    pixels: HeightImage<Resource>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for TerrainLandform {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            self.base_mut().add_to_group(feature::GROUP);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        feature::warnings(self.get_target())
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let kind = choice(self.kind, &KINDS);
        let name = property.property_name.to_string();
        if name == "image" && kind != Kind::Image || name == "path" && !kind.follows_a_path() {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }
}

#[godot_api]
impl TerrainLandform {
    /// A peak, with ridges and valleys of its own.
    #[constant]
    const KIND_MOUNTAIN: i32 = 0;
    /// A level top, with cliffs over a skirt of scree.
    #[constant]
    const KIND_MESA: i32 = 1;
    /// A cone with a crater.
    #[constant]
    const KIND_VOLCANO: i32 = 2;
    /// A bowl with a raised rim.
    #[constant]
    const KIND_CRATER: i32 = 3;
    /// The heights of [member image].
    #[constant]
    const KIND_IMAGE: i32 = 4;
    /// A crest with spurs, along [member path].
    #[constant]
    const KIND_RIDGE: i32 = 5;
    /// A trough with a level floor, along [member path].
    #[constant]
    const KIND_VALLEY: i32 = 6;
    /// It is added to the land.
    #[constant]
    const BLEND_ADD: i32 = 0;
    /// It shows where it is higher than the land.
    #[constant]
    const BLEND_RAISE: i32 = 1;
    /// It shows where it is lower than the land.
    #[constant]
    const BLEND_LOWER: i32 = 2;
    /// It takes the place of the land.
    #[constant]
    const BLEND_REPLACE: i32 = 3;

    /// Returns the terrain that it is laid on, or null.
    #[func]
    pub fn get_target(&self) -> Option<Gd<Node3D>> {
        feature::target_of(&self.base(), self.get_terrain())
    }

    /// Returns the path that a ridge or a valley follows, or null.
    #[func]
    pub fn get_followed_path(&self) -> Option<Gd<Path3D>> {
        let first_child = || self.base().get_children().iter_shared().find_map(|child| child.try_cast().ok());
        let parent = || self.base().get_parent()?.try_cast().ok();
        self.get_path_node().or_else(first_child).or_else(parent).filter(|_| choice(self.kind, &KINDS).follows_a_path())
    }

    /// Returns [member terrain].
    #[func]
    fn get_terrain(&self) -> Option<Gd<Node3D>> {
        aftermath::alive(&self.terrain)
    }

    /// Sets [member terrain].
    #[func]
    fn set_terrain(&mut self, terrain: Option<Gd<Node3D>>) {
        self.terrain = terrain;
        self.base_mut().update_configuration_warnings();
    }

    /// Returns [member path].
    #[func]
    fn get_path_node(&self) -> Option<Gd<Path3D>> {
        aftermath::alive(&self.path)
    }

    /// Sets [member path].
    #[func]
    fn set_path_node(&mut self, path: Option<Gd<Path3D>>) {
        self.path = path;
    }

    /// Sets [member kind].
    #[func]
    fn set_kind(&mut self, kind: i32) {
        self.kind = kind;
        self.base_mut().notify_property_list_changed();
    }
}

impl TerrainLandform {
    /// Returns its shape, apart from where it is, or else what is wrong with it.
    pub fn read(&mut self) -> Result<Shape, String> {
        let out_of_range =
            |name: &str, value: i32, count: usize| format!("its {name} is {value}. Set it between 0 and {}", count - 1);
        let kind = *KINDS.get(self.kind as usize).ok_or_else(|| out_of_range("kind", self.kind, KINDS.len()))?;
        let blend = BLENDS.get(self.blend_mode as usize);
        Ok(Shape {
            kind,
            seed: self.seed,
            blend: *blend.ok_or_else(|| out_of_range("blend_mode", self.blend_mode, BLENDS.len()))?,
            radius: self.radius as f32,
            height: self.height as f32,
            edge: self.edge_softness as f32,
            roughness: self.roughness as f32,
            image: if kind == Kind::Image { self.read_image() } else { None },
            ..Shape::default()
        })
    }

    fn read_image(&mut self) -> Option<Raster<f32>> {
        self.pixels.read(self.image.as_ref()?, image_in)
    }
}

/// Returns a resource that is an image, or the image of one that is a texture.
fn image_in(resource: &Gd<Resource>) -> Option<Gd<Image>> {
    match resource.clone().try_cast::<Image>() {
        Ok(image) => Some(image),
        Err(other) => other.try_cast::<Texture2D>().ok()?.get_image(),
    }
}
