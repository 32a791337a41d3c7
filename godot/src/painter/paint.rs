//! Begins a stroke on the control layers.

use super::TerrainControlPainter as Painter;
use super::open::OpenStroke;
use super::part::{OpenPart, Part};
use super::stroke::Undo;
use crate::control::{Address, Inks, MadeMap, TerrainControlLayers};
use crate::control_map::TerrainControlMap;
use crate::generator::TerrainGenerator;
use crate::threads;
use belvedere_internal::model::controls::{ControlMap, NO_LIMIT};
use belvedere_internal::model::dressing::{TINT_MAPS, WETNESS};
use belvedere_internal::tools::paint::{BIOME_ID, Ink, Painting, SLOPE_LIMIT};
use glam::DVec2;
use godot::prelude::*;

/// What a brush paints on.
pub enum Target {
    /// One of the maps that the control layers hold themselves.
    Own(Address),
    Biome {
        id: u8,
        erases: bool,
    },
    Texture(i32),
    Restored,
    /// Each map of the tint that is painted has an ink of its own.
    Tint([Option<Ink>; TINT_MAPS]),
    /// A channel says which values it can hold, so the value is checked there.
    Channel {
        index: i32,
        value: i32,
    },
}

pub fn coverage(painter: &Painter) -> Ink {
    Ink::Value(if painter.invert { 0 } else { 255 })
}

pub fn biome(painter: &Painter) -> Result<(Target, Ink), String> {
    let id = BIOME_ID.accept(painter.biome_id.into())? as u8;
    Ok((Target::Biome { id, erases: painter.invert }, Ink::Value(id.into())))
}

pub fn slope_limit(painter: &Painter) -> Result<(Target, Ink), String> {
    SLOPE_LIMIT.accept(painter.slope_limit_degrees)?;
    let limit = (painter.slope_limit_degrees * 100.0).round() as u16;
    Ok((Target::Own(Address::SlopeLimit), Ink::Value(if painter.invert { NO_LIMIT } else { limit })))
}

pub fn texture(painter: &Painter) -> Result<(Target, Ink), String> {
    Ok((Target::Texture(painter.texture_index), coverage(painter)))
}

/// The maps hold what the tint takes away, so that where nothing is painted they are empty.
pub fn tint(painter: &Painter) -> Result<(Target, Ink), String> {
    let Color { r, g, b, .. } = painter.tint_color;
    let amounts = [1.0 - f64::from(r), 1.0 - f64::from(g), 1.0 - f64::from(b), painter.tint_wetness];
    let ink = |amount: f64| Ink::Value(if painter.invert { 0 } else { (super::unit(amount) * 255.0).round() as u16 });
    Ok((Target::Tint(amounts.map(ink).map(Some)), coverage(painter)))
}

pub fn wetness(painter: &Painter) -> Result<(Target, Ink), String> {
    let mut inks = [None; TINT_MAPS];
    inks[WETNESS] = Some(coverage(painter));
    Ok((Target::Tint(inks), coverage(painter)))
}

pub fn tint_smoothing(_: &Painter) -> Result<(Target, Ink), String> {
    Ok((Target::Tint([Some(Ink::Smooth); TINT_MAPS]), Ink::Smooth))
}

pub fn channel(painter: &Painter) -> Result<(Target, Ink), String> {
    let value = if painter.invert { 0 } else { painter.channel_value };
    Ok((Target::Channel { index: painter.channel_index, value }, Ink::Value(value as u16)))
}

pub fn begin(mut terrain: Gd<TerrainGenerator>, target: Target, ink: Ink) -> Result<OpenStroke, String> {
    let lattice = terrain.bind().planned_lattice();
    let extent = lattice.extent();
    let known = terrain.bind().control_layers.clone();
    let mut layers = known.clone().unwrap_or_else(TerrainControlLayers::new_gd);
    if let Some(refusal) = layers.bind().refusal() {
        return Err(refusal);
    }
    let mut stroke = OpenStroke::new(terrain.clone(), layers.clone().upcast());
    let inks = match target {
        Target::Own(address) => vec![(own_map(&mut stroke, &layers, address, extent)?, ink)],
        Target::Biome { id, erases } => {
            super::cover::open(&mut stroke, &layers, id, erases, &lattice)?;
            Vec::new()
        }
        Target::Texture(index) => layers.bind().texture_inks(index, ink)?,
        Target::Tint(inks) => tint_inks(&mut stroke, &layers, inks, extent)?,
        Target::Restored => TerrainControlLayers::restored_inks(&mut layers, ink)?,
        Target::Channel { index, value } => layers.bind().channel_inks(index, value)?,
    };
    if known.is_none() {
        terrain.bind_mut().control_layers = Some(layers.clone());
        stroke.preparations.insert(0, Box::new(AddedLayers { terrain, layers }));
    }
    for (map, ink) in inks {
        stroke.parts.extend(open_map(map, extent, |pixels| Painting::new(pixels, ink)));
    }
    Ok(stroke)
}

/// A map is made only for an ink that would leave a mark on it.
fn tint_inks(
    stroke: &mut OpenStroke,
    layers: &Gd<TerrainControlLayers>,
    inks: [Option<Ink>; TINT_MAPS],
    extent: DVec2,
) -> Result<Inks, String> {
    let mut maps = Inks::new();
    // Those that exist come first, so that a damaged one refuses the stroke before any is made.
    let mut indexes: Vec<_> = (0..TINT_MAPS).collect();
    indexes.sort_by_key(|&index| !layers.bind().has_tint(index));
    for index in indexes {
        let leaves_mark = |ink: &Ink| matches!(ink, Ink::Value(1..)) || layers.bind().has_tint(index);
        if let Some(ink) = inks[index].filter(leaves_mark) {
            maps.push((own_map(stroke, layers, Address::Tint(index), extent)?, ink));
        }
    }
    Ok(maps)
}

/// Returns one of the control layers' own maps. If it has to be made, that becomes part of the stroke.
pub fn own_map(
    stroke: &mut OpenStroke,
    layers: &Gd<TerrainControlLayers>,
    address: Address,
    extent: DVec2,
) -> Result<Gd<TerrainControlMap>, String> {
    let (map, made) = threads::alone(layers, |layers| layers.paintable(address, extent))?;
    if let Some(made) = made {
        stroke.preparations.push(Box::new(AddedMap { layers: layers.clone(), made }));
    }
    Ok(map)
}

pub fn open_map(
    map: Gd<TerrainControlMap>,
    extent: DVec2,
    begin: impl FnOnce(&ControlMap) -> Painting,
) -> Option<Box<dyn OpenPart>> {
    let [before, fitted] = map.bind().pixels.change(|pixels| {
        let before = pixels.clone();
        TerrainControlLayers::fit(pixels, extent);
        [before, pixels.clone()]
    })?;
    let unwidened = Some(before).filter(|before| *before != fitted);
    Some(Part::open(map, &fitted, unwidened, Box::new(begin(&fitted))))
}

struct AddedMap {
    layers: Gd<TerrainControlLayers>,
    made: MadeMap,
}

impl Undo for AddedMap {
    fn apply(&self, forward: bool) {
        threads::alone(
            &self.layers,
            |layers| if forward { layers.put_in(&self.made) } else { layers.take_out(&self.made) },
        );
    }
}

struct AddedLayers {
    terrain: Gd<TerrainGenerator>,
    layers: Gd<TerrainControlLayers>,
}

impl Undo for AddedLayers {
    fn apply(&self, forward: bool) {
        if !self.terrain.is_instance_valid() {
            return;
        }
        let mut terrain = self.terrain.clone();
        let held = &mut terrain.bind_mut().control_layers;
        if forward {
            held.get_or_insert_with(|| self.layers.clone());
        } else {
            held.take_if(|held| *held == self.layers && self.layers.bind().is_blank());
        }
    }

    fn is_empty(&self) -> bool {
        true
    }
}
