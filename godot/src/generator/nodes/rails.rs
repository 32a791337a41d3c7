//! Reads one rail.

use super::styles::{StyleResources, Styles};
use super::{Overrides, Places, find_from_either};
use crate::control::Profiles;
use crate::convert::dvec3;
use crate::generator::{TerrainGenerator, spans};
use crate::style::TerrainLineStyle;
use belvedere_internal::grid::codec::DecodeError;
use belvedere_internal::model::committed::Committed;
use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::profile::Profile;
use belvedere_internal::model::rail::{
    Anchors, Crossing, ForcedSpan, Knot, Rail, RailSettings, SPACING, TunnelProfile, TunnelShape,
};
use belvedere_internal::solve::rail::SpanKind;
use glam::DAffine3;
use godot::classes::{Curve, Curve3D, Path3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The metadata that holds a committed line.
pub const COMMITTED: &str = "rail_committed";
const PROFILES: [TunnelProfile; 3] = [TunnelProfile::Arch, TunnelProfile::Round, TunnelProfile::Box];
const CROSSINGS: [Crossing; 5] =
    [Crossing::Level, Crossing::Match, Crossing::Over, Crossing::Under, Crossing::Automatic];
/// Up to this many points, asking for each is quicker than asking for the curve's stored form.
const FEW_POINTS: i32 = 12;

/// What is too dear to work out again in every frame.
#[derive(Default)]
pub struct RailCache {
    width_curves: Profiles,
    styles: Styles,
    /// By the address of the bytes. A packed array is copied when written, so while these are held they cannot change.
    committed: FxHashMap<usize, Decoded>,
}

struct Decoded {
    _bytes: PackedByteArray,
    line: Result<Arc<Committed>, DecodeError>,
    is_used: bool,
}

pub struct RailReader<'a> {
    generator: &'a TerrainGenerator,
    stations: &'a Places,
    rails: &'a Places,
    cache: &'a mut RailCache,
    shared_line: String,
}

impl<'a> RailReader<'a> {
    pub fn new(
        generator: &'a TerrainGenerator,
        stations: &'a Places,
        rails: &'a Places,
        cache: &'a mut RailCache,
    ) -> Self {
        Self { generator, stations, rails, cache, shared_line: generator.rail_line.to_string() }
    }

    /// `space` is the curve's, as the terrain sees it.
    pub fn read(&mut self, index: usize, mut overrides: Overrides, curve: Option<&Curve3D>, space: DAffine3) -> Rail {
        let mut groups = overrides.groups();
        let style = overrides.value::<Gd<TerrainLineStyle>>("rail_style", "a TerrainLineStyle");
        let style = style.as_ref().or(self.generator.rail_style.as_ref()).map(|style| {
            let read = self.cache.styles.read(style, overrides.subject, overrides.found);
            overrides.of_style = Some(read.values.clone());
            groups.push(read.group.clone());
            read.look.clone()
        });
        let pins: Option<PackedVector3Array> = overrides.value("rail_height_pins", "a PackedVector3Array");
        let pins = pins.iter().flat_map(PackedVector3Array::as_slice);
        let gaps: Option<PackedInt32Array> = overrides.value("rail_stop_gaps", "a PackedInt32Array");
        Rail {
            index,
            stop_gaps: gaps.iter().flat_map(PackedInt32Array::as_slice).map(|&gap| gap as usize).collect(),
            anchors: self.anchors(&mut overrides),
            groups,
            style,
            height_pins: pins.map(|&pin| space.transform_point3(dvec3(pin))).collect(),
            knots: curve.map(|curve| knots(curve, space)).unwrap_or_default(),
            closed: curve.is_some_and(|curve| curve.is_closed()),
            settings: settings(self.generator, &mut overrides),
            line: overrides
                .value::<GString>("rail_line", "text")
                .map_or_else(|| self.shared_line.clone(), String::from),
            forced_spans: forced_spans(&mut overrides),
            width_curve: self.width_curve(&mut overrides),
            stops: self.stops(&mut overrides),
            committed: self.committed(&mut overrides),
            name: overrides.finish(),
        }
    }

    /// Ends the reading of all rails. It lets go of the committed lines that none of them had.
    pub fn finish(self, inputs: &mut Inputs, found: &mut Vec<Diagnostic>) -> StyleResources {
        self.cache.committed.retain(|_, decoded| std::mem::take(&mut decoded.is_used));
        self.cache.styles.finish(inputs, found)
    }

    fn width_curve(&mut self, overrides: &mut Overrides) -> Option<Profile> {
        let curve = overrides.value::<Gd<Curve>>("rail_width_curve", "a Curve");
        self.cache.width_curves.of(curve.as_ref().or(self.generator.rail_width_curve.as_ref())).unwrap_or_else(|()| {
            let message = format!(
                "The rail_width_curve of \"{}\" is not finite, so it is ignored. Mend its points.",
                overrides.name
            );
            overrides.report(Code::BadSetting, message);
            None
        })
    }

    fn stops(&self, overrides: &mut Overrides) -> Vec<usize> {
        let mut stops = Vec::new();
        for (place, entry) in overrides.list("rail_stops").iter().enumerate() {
            match self.place_of::<Node3D>(entry, overrides.node, self.stations, "is not a station of this terrain") {
                Ok(station) => stops.push(station),
                Err(problem) => {
                    let message = format!(
                        "rail_stops[{place}] (\"{entry}\") of \"{}\" {problem}, so the line passes it by. Point it at a node \
                         in station_paths, or remove it.",
                        overrides.name
                    );
                    overrides.report(Code::MissingNode, message);
                }
            }
        }
        stops
    }

    /// Returns the index of the node that a path in a rail's metadata leads to, or else what is wrong with it.
    fn place_of<T: Inherits<Node>>(
        &self,
        entry: &Variant,
        rail: Option<&Node>,
        places: &Places,
        unlisted: &str,
    ) -> Result<usize, String> {
        let terrain = self.generator.base();
        let path = entry.try_to_relaxed::<NodePath>().map_err(|_| "is not a NodePath")?;
        let node = find_from_either::<T>(rail.unwrap_or(&terrain), &terrain, &path)?;
        places.get(&node.instance_id()).copied().ok_or_else(|| unlisted.into())
    }

    fn anchors(&self, overrides: &mut Overrides) -> Anchors {
        let ends = overrides.list("rail_anchors");
        let beside = overrides.value::<Variant>("rail_beside", "a NodePath");
        let spacing = overrides.number(SPACING.name, SPACING.fallback.into());
        let mut rail_at = |name: &str, entry: Option<&Variant>| {
            let entry = entry.filter(|entry| entry.booleanize())?;
            let found = self.place_of::<Path3D>(entry, overrides.node, self.rails, "is not a rail of this terrain");
            let report = |problem: String| {
                let message = format!(
                    "{name} (\"{entry}\") of \"{}\" {problem}, so the line keeps to its own points. Point it at a node in \
                     rail_paths, or clear it.",
                    overrides.name
                );
                overrides.report(Code::MissingNode, message);
            };
            found.map_err(report).ok()
        };
        Anchors {
            ends: [rail_at("rail_anchors[0]", ends.first()), rail_at("rail_anchors[1]", ends.get(1))],
            beside: rail_at("rail_beside", beside.as_ref()).map(|rail| (rail, spacing)),
        }
    }

    fn committed(&mut self, overrides: &mut Overrides) -> Option<Arc<Committed>> {
        let bytes: PackedByteArray = overrides.value(COMMITTED, "again with commit_rail")?;
        let decoded = self.cache.committed.entry(bytes.as_slice().as_ptr().addr()).or_insert_with(|| Decoded {
            line: Committed::decode(bytes.as_slice()).map(Arc::new),
            _bytes: bytes,
            is_used: false,
        });
        decoded.is_used = true;
        if let Err(error) = &decoded.line {
            let message = format!(
                "The committed line of \"{}\" cannot be read, so its curve is solved instead: {error}",
                overrides.name
            );
            overrides.report(Code::BadData, message);
        }
        decoded.line.as_ref().ok().cloned()
    }
}

fn settings(generator: &TerrainGenerator, overrides: &mut Overrides) -> RailSettings {
    RailSettings {
        influence_radius: overrides.number("rail_influence_radius", generator.rail_influence_radius),
        strength: overrides.number("rail_flatten_strength", generator.rail_flatten_strength),
        bed_width: overrides.number("rail_bed_width", generator.rail_bed_width),
        max_grade: overrides.number("rail_max_grade", generator.rail_max_grade),
        follows_terrain: overrides.choice("rail_height_mode", generator.rail_height_mode, &[false, true]),
        fill_gaps: overrides.flag("rail_fill_gaps", generator.rail_fill_gaps),
        side_slope_degrees: overrides.number("rail_side_slope_degrees", generator.rail_side_slope_degrees),
        tunnel_depth: overrides.number("rail_tunnel_depth", generator.rail_tunnel_depth),
        bridge_height: overrides.number("rail_bridge_height", generator.rail_bridge_height),
        tunnel: TunnelShape {
            profile: overrides.choice("rail_tunnel_profile", generator.rail_tunnel_profile, &PROFILES),
            width: overrides.number("rail_tunnel_width", generator.rail_tunnel_width),
            height: overrides.number("rail_tunnel_height", generator.rail_tunnel_height),
        },
        min_radius: overrides.number("rail_min_radius", generator.rail_min_radius),
        vertical_radius: overrides.number("rail_vertical_radius", generator.rail_vertical_radius),
        uses_tilt: overrides.flag("rail_use_tilt", generator.rail_use_tilt),
        design_speed: overrides.number("rail_design_speed", generator.rail_design_speed),
        max_bank_degrees: overrides.number("rail_max_bank_degrees", generator.rail_max_bank_degrees),
        crossing: overrides.choice("rail_crossing", generator.rail_crossing, &CROSSINGS),
        clearance: overrides.number("rail_clearance", generator.rail_clearance),
    }
}

fn forced_spans(overrides: &mut Overrides) -> Vec<ForcedSpan> {
    let mut forced = Vec::new();
    for entry in overrides.list(spans::METADATA) {
        if let Some(span) = spans::from_variant(&entry) {
            forced.push(ForcedSpan { structure: span.kind.structure(), start: span.start, end: span.end });
            continue;
        }
        let kinds = SpanKind::ALL.map(SpanKind::name).join(", ");
        let message = format!(
            "rail_forced_spans of \"{}\" holds {entry}, which is ignored. Give it a start, an end and one of these as its \
             kind: {kinds}.",
            overrides.name
        );
        overrides.report(Code::BadSetting, message);
    }
    forced
}

pub(super) fn knots(curve: &Curve3D, space: DAffine3) -> Vec<Knot> {
    let knot = |[handle_in, handle_out, position]: [Vector3; 3], tilt: f32| Knot {
        position: space.transform_point3(dvec3(position)),
        handle_in: space.transform_vector3(dvec3(handle_in)),
        handle_out: space.transform_vector3(dvec3(handle_out)),
        tilt,
    };
    let count = curve.get_point_count();
    if count <= FEW_POINTS {
        let ask = |point| {
            knot(
                [curve.get_point_in(point), curve.get_point_out(point), curve.get_point_position(point)],
                curve.get_point_tilt(point),
            )
        };
        return (0..count).map(ask).collect();
    }
    let stored = curve.get("_data").try_to::<VarDictionary>().unwrap_or_default();
    let points = stored.get_or_nil("points").try_to::<PackedVector3Array>().unwrap_or_default();
    let tilts = stored.get_or_nil("tilts").try_to::<PackedFloat32Array>().unwrap_or_default();
    points.as_slice().as_chunks().0.iter().zip(tilts.as_slice()).map(|(&vectors, &tilt)| knot(vectors, tilt)).collect()
}
