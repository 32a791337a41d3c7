//! The level platform that each station asks of the ground.

use super::footprint::{Effect, Footprint, Footprints, Outline, Pad, Shape};
use super::memo::{Memo, pair_up};
use super::water::{DRY, FREEBOARD, Water};
use crate::grid::triangles::height_at;
use crate::grid::{Grid, Lattice};
use crate::model::diagnostic::Subject;
use crate::model::inputs::MAX_HEIGHT;
use crate::model::station::{Station, sides_of};
use glam::{Vec2, Vec3Swizzles};
use std::sync::Arc;

/// Returns the stations' footprints. They are the old ones themselves if nothing has changed.
pub fn solve(
    stations: &[Station],
    natural: &Grid<f32>,
    water: &Water,
    lattice: &Lattice,
    old: &Arc<Footprints>,
) -> Arc<Footprints> {
    let old_keys: Vec<_> =
        old.all().iter().map(|known| (&known.name, known.pad().map(|pad| pad.centre.x.to_bits()))).collect();
    let new_keys: Vec<_> = stations.iter().map(|station| (&station.name, Some(station.position.x.to_bits()))).collect();
    let footprint = |(station, place): (&Station, Option<usize>)| {
        // Lines name their stops in diagnostics, so a renamed station counts as another one.
        let known = place.map(|place| &old.all()[place]).filter(|known| known.name == station.name);
        let subject = Subject::Station(station.index);
        let mut pad = pad_of(station, natural, lattice);
        if station.settings.on_ground {
            pad.height = pad.height.max(highest_water_at(&pad, water, lattice) + FREEBOARD as f32);
        }
        let known_pad = known.and_then(|known| known.pad());
        match known {
            Some(known)
                if known.subject == subject
                    && known.groups == station.groups
                    && known_pad.is_some_and(|known| **known == pad) =>
            {
                known.clone()
            }
            _ => {
                let shape = Shape::Pad(Memo::new(pad, known_pad));
                Arc::new(Footprint { subject, name: station.name.clone(), groups: station.groups.clone(), shape })
            }
        }
    };
    Footprints::replacing(old, stations.iter().zip(pair_up(&old_keys, &new_keys)).map(footprint).collect(), lattice)
}

fn pad_of(station: &Station, natural: &Grid<f32>, lattice: &Lattice) -> Pad {
    let settings = &station.settings;
    let centre = station.position.xz();
    let footing = if settings.on_ground { height_at(natural, lattice, centre) } else { station.position.y as f32 };
    let radius = if settings.size == Vec2::ZERO { settings.radius.into() } else { 0.0 };
    Pad {
        centre,
        axis: station.axis,
        outline: match station.outline.is_empty() {
            true => Outline::Rounded { half_size: settings.size.as_dvec2() * 0.5, radius },
            false => Outline::Polygon(sides_of(&station.outline)),
        },
        height: (footing + settings.flatten_height).clamp(-MAX_HEIGHT, MAX_HEIGHT),
        blend_distance: settings.blend_distance.into(),
        yard_radius: settings.yard_radius.into(),
        effect: Effect::Holds,
        gives_way: !settings.is_stop,
    }
}

/// Returns the highest level among the samples that a pad pins.
fn highest_water_at(pad: &Pad, water: &Water, lattice: &Lattice) -> f32 {
    let area = pad.area(lattice.diagonal());
    if !water.is_near(area) {
        return DRY;
    }
    let samples = lattice.points_in(area).points();
    let pinned = samples.filter(|&sample| {
        water.levels.get(sample) != DRY && pad.distance(lattice.position(sample)) <= lattice.diagonal()
    });
    pinned.map(|sample| water.levels.get(sample)).fold(DRY, f32::max)
}
