//! What the Line and Station tools ask: what is under the pointer, and what an edit would give.

use super::TerrainAuthoring;
use crate::convert::{Frame, dvec3};
use crate::generator::{PreviewSettings, TerrainGenerator};
use crate::style::TerrainLineStyle;
use belvedere_internal::geometry::Foot;
use belvedere_internal::query::Beam;
use belvedere_internal::solve::rail::{Line, points_before_stops};
use glam::Vec3Swizzles;
use godot::classes::mesh::{ArrayCustomFormat, ArrayFormat, ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Curve3D, Path3D};
use godot::prelude::*;

#[godot_api(secondary)]
impl TerrainAuthoring {
    /// Internal: what `preview_rail` and `get_rail_profile` give together, without the curve. With a `rail`, the line
    /// stands in for that one, and the curve and the paths are as that node sees them. Empty before the first build.
    #[func]
    fn _preview_line(
        terrain: Option<Gd<TerrainGenerator>>,
        curve: Option<Gd<Curve3D>>,
        settings: PreviewSettings,
        rail: Option<Gd<Path3D>>,
    ) -> VarDictionary {
        let Some(terrain) = terrain.as_ref().map(Gd::bind) else { return VarDictionary::new() };
        let Some((line, mut answer)) = terrain.preview(curve.as_deref(), &settings, rail.as_ref()) else {
            return VarDictionary::new();
        };
        answer.extend_dictionary(&line.map(|line| terrain.describe_profile(&line)).unwrap_or_default(), false);
        answer
    }

    /// Internal: the line that is most squarely in a cone, as `_find_on_line` gives a place, or nothing. `radii` are the
    /// cone's at its two ends. The rail with the index `ignored` is passed over.
    #[func]
    fn _pick_line(
        terrain: Option<Gd<TerrainGenerator>>,
        from: Vector3,
        to: Vector3,
        radii: Vector2,
        ignored: i32,
    ) -> VarDictionary {
        let pick = |terrain: Gd<TerrainGenerator>| {
            let built = terrain.bind().shared_terrain()?;
            let frame = Frame::of(terrain.upcast_ref());
            let from = frame.local(from);
            let (direction, length) = (frame.local(to) - from).normalize_and_length();
            let beam = Beam { from, direction, length, radii: radii.to_array().map(f64::from) };
            let (index, point) = built.pick_line(&beam, |rail| rail != ignored as usize)?;
            let line = built.network().line_of(index)?;
            let last_segment = line.points.len() - 2;
            let foot = line.plan.foot_on(point.min(last_segment), line.points[point].xz());
            Some(describe_place(line, &foot, &frame))
        };
        terrain.and_then(pick).unwrap_or_default()
    }

    /// Internal: the nearest place on a rail's line to each of some, seen from above, as `{index, offset, point,
    /// direction, ends}`. `direction` is level, and `ends` are the line's. Empty if the rail has no line.
    #[func]
    fn _find_on_line(
        terrain: Option<Gd<TerrainGenerator>>,
        index: i32,
        places: PackedVector3Array,
    ) -> Array<VarDictionary> {
        let find = |terrain: Gd<TerrainGenerator>| {
            let built = terrain.bind().shared_terrain()?;
            let frame = Frame::of(terrain.upcast_ref());
            let line = built.network().line_of(index as usize)?;
            let feet =
                places.as_slice().iter().map(|&place| line.plan.nearest(frame.plan(place), f64::INFINITY, |_| true));
            feet.map(|foot| Some(describe_place(line, &foot?, &frame))).collect::<Option<Array<_>>>()
        };
        terrain.and_then(find).unwrap_or_default()
    }

    /// Internal: what people call a style, or nothing without one.
    #[func]
    fn _get_style_title(style: Option<Gd<TerrainLineStyle>>) -> GString {
        style.map_or_else(GString::new, |style| style.bind().title().as_str().into())
    }

    /// Internal: the index of the station whose platform is within `margin` metres of a place, or -1.
    #[func]
    fn _pick_station(terrain: Option<Gd<TerrainGenerator>>, at: Vector3, margin: f64) -> i64 {
        let pick = |terrain: Gd<TerrainGenerator>| {
            let built = terrain.bind().shared_terrain().filter(|_| at.is_finite() && margin.is_finite())?;
            built.pick_station(Frame::of(terrain.upcast_ref()).plan(at), margin)
        };
        terrain.and_then(pick).map_or(-1, |index| index as i64)
    }

    /// Internal: for each stop, how many of a curve's points the line passes before it. `gaps` is `rail_stop_gaps`.
    #[func]
    fn _order_stops(
        points: PackedVector3Array,
        stops: PackedVector3Array,
        gaps: PackedInt32Array,
        closed: bool,
    ) -> PackedInt32Array {
        let in_plan =
            |places: &PackedVector3Array| places.as_slice().iter().map(|&place| dvec3(place).xz()).collect::<Vec<_>>();
        let gaps: Vec<_> = gaps.as_slice().iter().map(|&gap| gap as usize).collect();
        points_before_stops(&in_plan(&points), &in_plan(&stops), &gaps, closed)
            .into_iter()
            .map(|count| count as i32)
            .collect()
    }

    /// Internal: a quad with no width for each pair of points, which a shader widens on the screen. CUSTOM0 holds the
    /// way along the pair, and the side that the corner is on. Null without a pair, or without a colour for each point.
    #[func]
    fn _make_wide_lines(points: PackedVector3Array, colors: PackedColorArray) -> Option<Gd<ArrayMesh>> {
        let pairs: &[[Vector3; 2]] = points.as_slice().as_chunks().0;
        if pairs.is_empty() || colors.len() != pairs.len() * 2 {
            return None;
        }
        let sides_of = |&[from, to]: &[Vector3; 2]| {
            [-1.0, 1.0, -1.0, 1.0].map(|side| [to.x - from.x, to.y - from.y, to.z - from.z, side])
        };
        let indices = (0..pairs.len() as i32).flat_map(|pair| [0, 1, 2, 2, 1, 3].map(|corner| pair * 4 + corner));
        let vertices: PackedVector3Array = points.as_slice().iter().flat_map(|&point| [point; 2]).collect();
        let colors: PackedColorArray = colors.as_slice().iter().flat_map(|&color| [color; 2]).collect();
        let sides: PackedFloat32Array = pairs.iter().flat_map(sides_of).flatten().collect();
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
        arrays.set(ArrayType::VERTEX.ord() as usize, &vertices.to_variant());
        arrays.set(ArrayType::COLOR.ord() as usize, &colors.to_variant());
        arrays.set(ArrayType::CUSTOM0.ord() as usize, &sides.to_variant());
        arrays.set(ArrayType::INDEX.ord() as usize, &indices.collect::<PackedInt32Array>().to_variant());
        let format =
            ArrayFormat::from_ord((ArrayCustomFormat::RGBA_FLOAT.ord() as u64) << ArrayFormat::CUSTOM0_SHIFT.ord());
        let mut mesh = ArrayMesh::new_gd();
        mesh.add_surface_from_arrays_ex(PrimitiveType::TRIANGLES, &arrays).flags(format).done();
        Some(mesh)
    }
}

fn describe_place(line: &Line, foot: &Foot, frame: &Frame) -> VarDictionary {
    let [from, to] = [foot.segment, foot.segment + 1].map(|point| line.points[point]);
    let ends = [line.points[0], line.points[line.points.len() - 1]];
    vdict! {
        "index" => line.members[0] as i64,
        "offset" => foot.interpolate(|point| line.offsets[point]),
        "point" => frame.world(from.lerp(to, foot.across)),
        "direction" => frame.world_direction((to - from).with_y(0.0).normalize_or_zero()),
        "ends" => &ends.into_iter().map(|end| frame.world(end)).collect::<PackedVector3Array>(),
    }
}
