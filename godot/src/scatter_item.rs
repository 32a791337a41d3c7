//! The `TerrainScatterItem` resource.

use crate::hints::slider;
use crate::impostor::TerrainImpostor;
use crate::prop::{Piece, Source, likeness};
use crate::workers;
use belvedere_internal::scatter;
use belvedere_internal::scatter::portrait::{self, Frame, Surface};
use godot::classes::Mesh;
use godot::global::Error;
use godot::prelude::*;

/// One thing that a [TerrainScatter] places: a mesh, or the meshes and collision shapes of a scene.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerrainScatterItem {
    /// The mesh that is placed. It is drawn with its own materials.
    #[export]
    pub mesh: Option<Gd<Mesh>>,
    /// A scene that is placed instead of [member mesh]. Its scripts do not run until a placement is promoted.
    #[export]
    pub scene: Option<Gd<PackedScene>>,
    /// How often it is chosen, against the other items.
    #[export]
    #[var(hint = RANGE, hint_string = slider(scatter::ITEM_WEIGHT))]
    #[init(val = scatter::ITEM_WEIGHT.default)]
    pub weight: f64,
    /// The radius of its trunk or body. It is the obstacle in navigation, and the collider if its scene has no shapes.
    #[export(range = (0.01, 10.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.5)]
    pub radius: f64,
    /// Whether a baked navigation mesh goes around it.
    #[export]
    #[init(val = true)]
    pub blocks_navigation: bool,

    /// Where a scene's second level starts, if its meshes are named like `LOD0` and `LOD1` and have no visibility ranges.
    /// Each later one starts two and a half times as far away.
    #[export_group(name = "Levels of Detail")]
    #[export(range = (1.0, 500.0, 1.0, or_greater, suffix = "m"))]
    #[init(val = 40.0)]
    pub lod_distance: f64,
    /// The finest level that casts shadows, counting from 0. It casts those of the nearer ones too, which is cheaper.
    /// The impostor counts as the last.
    #[export(range = (0.0, 4.0, 1.0))]
    pub shadow_level: i32,
    /// Drawn instead of the meshes beyond [member impostor_distance]. [method bake_impostor] makes it.
    #[export]
    impostor: Option<Gd<TerrainImpostor>>,
    /// Where [member impostor] takes over.
    #[export(range = (1.0, 1000.0, 1.0, or_greater, suffix = "m"))]
    #[init(val = 120.0)]
    pub impostor_distance: f64,
    base: Base<Resource>,
}

#[godot_api]
impl TerrainScatterItem {
    /// Draws the finest level from all round, and makes that the [member impostor]. It takes about a second, and needs no
    /// GPU. On an error the last one stays, and the cause is logged.
    #[func(gd_self)]
    fn bake_impostor(mut this: Gd<Self>) -> Error {
        match Self::baked_impostor(&this) {
            Ok(impostor) => {
                this.bind_mut().impostor = Some(impostor);
                Error::OK
            }
            Err(cause) => {
                godot_error!("No impostor was baked: {cause}.");
                Error::ERR_CANT_CREATE
            }
        }
    }
}

/// An item's finest level, as it is drawn without the engine.
pub struct Sitting {
    pub surfaces: Vec<Surface>,
    pub frame: Frame,
    fingerprint: u32,
}

impl TerrainScatterItem {
    /// `None` when it has no mesh and no scene.
    pub fn source(&self) -> Option<Source> {
        let metres = |value: f64, least: f64| value.max(least).min(1e6) as f32;
        let state = self.scene.as_ref().and_then(|scene| scene.get_state());
        (self.mesh.is_some() || self.scene.is_some()).then(|| Source {
            mesh: self.mesh.clone(),
            scene: self.scene.clone(),
            version: (
                self.mesh.as_ref().map(|mesh| mesh.get_aabb()).filter(|bounds| bounds.is_finite()),
                state.map(|state| state.instance_id()),
            ),
            radius: metres(self.radius, 0.01).min(1e4),
            blocks_navigation: self.blocks_navigation,
            lod_distance: metres(self.lod_distance, 1.0),
            shadow_level: self.shadow_level.max(0) as usize,
            impostor: self.impostor.as_ref().map(|impostor| impostor.bind().read()),
            impostor_distance: metres(self.impostor_distance, 1.0),
        })
    }

    pub fn sitting(this: &Gd<Self>) -> Result<Sitting, &'static str> {
        let source = this.bind().source().ok_or("the item has no mesh and no scene. Assign one")?;
        let pieces: Vec<Piece> = Source { impostor: None, ..source }.model().finest().cloned().collect();
        let surfaces = likeness::surfaces(&pieces)?;
        let frame = Frame::around(&surfaces).ok_or("it has no visible triangles. Add a mesh to its scene")?;
        Ok(Sitting { surfaces, frame, fingerprint: likeness::fingerprint(&pieces) })
    }

    pub fn baked_impostor(this: &Gd<Self>) -> Result<Gd<TerrainImpostor>, &'static str> {
        let sitting = Self::sitting(this)?;
        let pictures = workers::run(|| portrait::impostor(&sitting.surfaces, sitting.frame));
        Ok(TerrainImpostor::of(pictures, sitting.frame, sitting.fingerprint))
    }
}
