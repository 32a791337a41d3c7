//! What one item of a scatter is made of: the meshes and the shapes of its scene, in levels of detail.

pub mod likeness;
mod scene;

use crate::impostor::{self, Impostor};
use belvedere_internal::model::diagnostic::Code;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::{CylinderShape3D, Material, Mesh, PhysicsMaterial, QuadMesh, ShaderMaterial, Shape3D};
use godot::prelude::*;

/// Each level that is known only by its name ends this many times further away than the last.
const LEVEL_RATIO: f32 = 2.5;

/// What decides an item's model.
#[derive(Clone, PartialEq)]
pub struct Source {
    pub mesh: Option<Gd<Mesh>>,
    pub scene: Option<Gd<PackedScene>>,
    /// The mesh's box and the scene's state, which differ when either has been edited.
    pub version: (Option<Aabb>, Option<InstanceId>),
    pub radius: f32,
    pub blocks_navigation: bool,
    pub lod_distance: f32,
    pub shadow_level: usize,
    pub impostor: Option<Impostor>,
    pub impostor_distance: f32,
}

/// Values to set on a `GeometryInstance3D`, by property.
pub type Properties = Vec<(StringName, Variant)>;

/// One mesh, as its node draws it.
#[derive(Clone)]
pub struct Piece {
    pub mesh: Gd<Mesh>,
    /// One that is cheaper when it covers only a few pixels.
    pub distant_mesh: Option<Gd<Mesh>>,
    /// It overrides those of all the surfaces.
    pub material: Option<Gd<Material>>,
    /// Within the model.
    pub place: Transform3D,
    /// The distances between which it shows. The second may be infinite.
    pub range: [f32; 2],
    /// The number in its name, or in that of a parent, as in "Trunk_LOD1".
    pub named_level: Option<u32>,
    pub shadows: ShadowCastingSetting,
    pub properties: Properties,
    /// The margins and the fade mode of its range.
    pub range_properties: Properties,
    pub is_impostor: bool,
}

impl Piece {
    pub fn of_mesh(mesh: Gd<Mesh>) -> Self {
        Self {
            mesh,
            distant_mesh: None,
            material: None,
            place: Transform3D::IDENTITY,
            range: [0.0, f32::INFINITY],
            named_level: None,
            shadows: ShadowCastingSetting::ON,
            properties: Vec::new(),
            range_properties: Vec::new(),
            is_impostor: false,
        }
    }

    /// Returns the material that each surface is drawn with.
    pub fn materials(&self) -> Vec<Option<Gd<Material>>> {
        let of_surface = |surface: i32| self.material.clone().or_else(|| self.mesh.surface_get_material(surface));
        (0..self.mesh.get_surface_count()).map(of_surface).collect()
    }

    /// Returns it with other materials. A `MultiMesh` has no overrides by surface, so with several the mesh is copied.
    pub fn with_materials(mut self, materials: Vec<Option<Gd<Material>>>) -> Self {
        if materials == self.materials() {
            return self;
        }
        if let [only] = materials.as_slice() {
            return Self { material: only.clone(), ..self };
        }
        self.material = None;
        self.mesh = self.mesh.duplicate_resource();
        (0..).zip(materials).for_each(|(surface, material)| self.mesh.surface_set_material(surface, material.as_ref()));
        self
    }

    /// Only a shader can read the values that come with each instance.
    pub fn has_shader(&self) -> bool {
        self.materials().into_iter().flatten().any(|material| material.try_cast::<ShaderMaterial>().is_ok())
    }
}

/// What the body that a shape came from had, where that is not the default.
#[derive(Clone, Default, PartialEq)]
pub struct BodyKind {
    pub layer: Option<u32>,
    pub material: Option<Gd<PhysicsMaterial>>,
}

pub struct Solid {
    pub shape: Gd<Shape3D>,
    pub place: Transform3D,
    pub kind: BodyKind,
}

#[derive(Default)]
pub struct Model {
    pub pieces: Vec<Piece>,
    pub solids: Vec<Solid>,
    /// The turn and the scale of its scene's root, which the pieces and the solids already have.
    pub root: Basis,
    /// No part of it is further from its origin.
    pub reach: f32,
    /// The radius and the height, if it blocks navigation.
    pub obstacle: Option<(f32, f32)>,
    pub shadow_level: usize,
    /// Each message goes on from the item's name.
    pub problems: Vec<(Code, String)>,
}

impl Source {
    /// This runs the `_init` of a scene's scripts, so nothing may be borrowed meanwhile.
    pub fn model(&self) -> Model {
        let mut model = Model { shadow_level: self.shadow_level, ..Model::default() };
        let has_shapes = match &self.scene {
            Some(packed) => scene::read(packed, &mut model),
            None => false,
        };
        model.pieces.extend(self.mesh.clone().filter(|_| self.scene.is_none()).map(Piece::of_mesh));
        model.range_by_names(self.lod_distance);

        let boxes = || model.pieces.iter().map(|piece| piece.place * piece.mesh.get_aabb());
        let height = boxes().map(|bounds| bounds.end().y).fold(0.1, f32::max);
        model.reach =
            boxes().map(|bounds| bounds.position.abs().coord_max(bounds.end().abs()).length()).fold(0.0, f32::max);
        if !has_shapes && !model.pieces.is_empty() {
            let mut trunk = CylinderShape3D::new_gd();
            trunk.set_radius(self.radius);
            trunk.set_height(height);
            let place = Transform3D::IDENTITY.translated(Vector3::UP * height * 0.5);
            model.solids.push(Solid { shape: trunk.upcast(), place, kind: BodyKind::default() });
        }
        model.obstacle = (self.blocks_navigation && !model.pieces.is_empty()).then_some((self.radius, height));
        if let Some(impostor) = self.impostor.as_ref().filter(|_| !model.pieces.is_empty()) {
            model.add_impostor(impostor, self.impostor_distance);
        }
        model
    }
}

impl Model {
    /// Names count only in a scene that has no ranges of its own.
    fn range_by_names(&mut self, first_distance: f32) {
        let mut levels: Vec<_> = self.pieces.iter().filter_map(|piece| piece.named_level).collect();
        levels.sort_unstable();
        levels.dedup();
        if self.pieces.iter().any(|piece| piece.range != [0.0, f32::INFINITY]) {
            return;
        }
        let start_of = |rank: usize| match rank {
            0 => 0.0,
            _ if rank == levels.len() => f32::INFINITY,
            _ => first_distance * LEVEL_RATIO.powi(rank as i32 - 1),
        };
        for piece in &mut self.pieces {
            if let Some(rank) = levels.iter().position(|&level| Some(level) == piece.named_level) {
                piece.range = [start_of(rank), start_of(rank + 1)];
            }
        }
    }

    fn add_impostor(&mut self, impostor: &Impostor, distance: f32) {
        let finest: Vec<_> = self.finest().cloned().collect();
        let Some(material) = impostor.material(&finest.iter().flat_map(Piece::materials).flatten().collect::<Vec<_>>())
        else {
            self.problems
                .push((Code::BadImpostor, "has an impostor with no pictures, so it is not used. Bake it again".into()));
            return;
        };
        if impostor.fingerprint != likeness::fingerprint(&finest) {
            let message = "has changed since its impostor was baked, so it may look different from afar. Bake it again";
            self.problems.push((Code::BadImpostor, message.into()));
        }
        let casts = finest.iter().any(|piece| piece.shadows != ShadowCastingSetting::OFF);
        let layers = finest.iter().flat_map(|piece| &piece.properties).find(|(name, _)| *name == "layers");
        self.pieces.retain(|piece| piece.range[0] < distance);
        // The last level is drawn on until the impostor starts, so that there is no gap.
        let last_end = self.pieces.iter().map(|piece| piece.range[1]).fold(0.0, f32::max).min(distance);
        self.pieces.iter_mut().filter(|piece| piece.range[1] >= last_end).for_each(|piece| piece.range[1] = distance);
        self.pieces.push(Piece {
            material: Some(material.upcast()),
            range: [distance, f32::INFINITY],
            shadows: if casts { ShadowCastingSetting::ON } else { ShadowCastingSetting::OFF },
            properties: layers.into_iter().cloned().collect(),
            is_impostor: true,
            distant_mesh: Some(impostor::triangle()),
            ..Piece::of_mesh(QuadMesh::new_gd().upcast())
        });
    }

    /// Returns the pieces that show from nearest.
    pub fn finest(&self) -> impl Iterator<Item = &Piece> {
        let shown = || self.pieces.iter().filter(|piece| piece.shadows != ShadowCastingSetting::SHADOWS_ONLY);
        let nearest = shown().map(|piece| piece.range[0]).fold(f32::INFINITY, f32::min);
        shown().filter(move |piece| piece.range[0] == nearest)
    }
}
