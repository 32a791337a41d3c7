//! `TerrainGenerator`'s questions about solved lines and platforms. An index is a place in the node's own list.

use super::{TerrainGenerator, rail_curve, spans};
use crate::convert::{dvec3, vector2, vector3};
use belvedere_internal::query::Volumes;
use belvedere_internal::solve::footprint::Outline;
use belvedere_internal::solve::rail::Line;
use glam::{DAffine3, DVec2, DVec3};
use godot::classes::Curve3D;
use godot::prelude::*;

#[godot_api(secondary)]
impl TerrainGenerator {
    /// The solved line of a rail in the terrain's local space, or null if it has none. Any stub stands for its
    /// whole line. It has a point about every metre; with a `tolerance` in metres it has few points, with handles.
    #[func]
    fn get_rail_curve(&self, index: i32, #[opt(default = 0.0)] tolerance: f64) -> Option<Gd<Curve3D>> {
        let line = self.line(index)?;
        let mut curve = Curve3D::new_gd();
        rail_curve::fill(&mut curve, line, DAffine3::IDENTITY, tolerance.max(0.0));
        Some(curve)
    }

    /// The nearest point of any solved line, as `{index, offset, point, direction}`. `offset` is metres along
    /// [method get_rail_curve]. With a `group`, only rails in it count. Distance is seen from above, unless
    /// `use_height` is set, which tells a bridge from the line under it. Empty when there is no such line.
    #[func(gd_self)]
    fn get_nearest_rail(
        this: Gd<Self>,
        position: Vector3,
        #[opt(default = "")] group: GString,
        #[opt(default = false)] use_height: bool,
    ) -> VarDictionary {
        let nearest = super::api_queries::ask(&this, position, |terrain, frame, at| {
            let height = use_height.then(|| frame.to_local.transform_point3(dvec3(position)).y);
            let found = terrain.nearest_rail_among(at, height, (!group.is_empty()).then(|| group.to_string()))?;
            let point = frame.world(found.point);
            let direction = frame.world_direction(found.direction);
            Some(
                vdict! { "index" => found.index as i64, "offset" => found.offset, "point" => point, "direction" => direction },
            )
        });
        nearest.unwrap_or_default()
    }

    /// The stretches of a solved line as `{kind, start, end}`, where `kind` is `ground`, `cutting`, `embankment`,
    /// `tunnel` or `bridge`, and the others are metres along [method get_rail_curve].
    #[func]
    fn get_rail_spans(&self, index: i32) -> Array<VarDictionary> {
        self.line(index).into_iter().flat_map(Line::spans).map(spans::to_dictionary).collect()
    }

    /// A solved line against the land, point by point, or an empty dictionary. `points` are in local space,
    /// `offsets` are metres along the line, and `land` is the ground's height before earthworks. `rails` are the
    /// indexes of its stubs, and `max_grade`, `bed_width` and `influence_radius` are its settings. `tunnel_size` is
    /// the width and the height of its bore. `widths` are the bed's at each point, and `cross_slopes` are how much it
    /// rises in a metre to the right. `curvatures` are one over the radius, and negative in a left turn.
    #[func]
    fn get_rail_profile(&self, index: i32) -> VarDictionary {
        self.line(index).map(|line| self.describe_profile(line)).unwrap_or_default()
    }

    /// A station's solved platform in local space, or an empty dictionary: `position`, `axis` (its own X),
    /// `radius` (0 for a rectangle), `size`, `outline` (empty unless it has one), `blend_distance`,
    /// `yard_radius` and `is_stop`.
    #[func]
    fn get_station_platform(&self, index: i32) -> VarDictionary {
        let platform =
            self.runtime.terrain().and_then(|terrain| terrain.network().platforms.of_station(index as usize)?.pad());
        let Some(pad) = platform else { return VarDictionary::new() };
        let (half_size, radius, corners) = match &pad.outline {
            Outline::Rounded { half_size, radius } => (*half_size, *radius, PackedVector2Array::new()),
            Outline::Polygon(sides) => (DVec2::ZERO, 0.0, sides.iter().map(|side| vector2(side.from)).collect()),
        };
        vdict! {
            "position" => vector3(pad.position()),
            "axis" => vector3(DVec3::new(pad.axis.x, 0.0, pad.axis.y)),
            "radius" => radius,
            "size" => vector2(half_size * 2.0),
            "outline" => &corners,
            "blend_distance" => pad.blend_distance,
            "yard_radius" => pad.yard_radius,
            "is_stop" => !pad.gives_way,
        }
    }

    /// The earth that rails and stations move, as `{cut_m3, fill_m3, tunnel_m3}`. What tunnels take out is not part of
    /// the cut. With a rail's index, only that line's tunnels count, and what lies within its influence radius.
    #[func]
    fn get_earthworks(&self, #[opt(default = -1)] index: i32) -> VarDictionary {
        let rail = usize::try_from(index).ok();
        describe_volumes(self.runtime.terrain().map(|terrain| terrain.earthworks(rail)).unwrap_or_default())
    }

    /// The earth that one station moves, as [method get_earthworks] gives it: what lies within its blend distance, and
    /// nearer to it than to any other platform or bed.
    #[func]
    fn get_station_earthworks(&self, index: i32) -> VarDictionary {
        describe_volumes(
            self.runtime.terrain().map(|terrain| terrain.station_earthworks(index as usize)).unwrap_or_default(),
        )
    }
}

pub(super) fn describe_volumes(Volumes { cut, fill, tunnel }: Volumes) -> VarDictionary {
    vdict! { "cut_m3" => cut, "fill_m3" => fill, "tunnel_m3" => tunnel }
}

impl TerrainGenerator {
    pub(crate) fn describe_profile(&self, line: &Line) -> VarDictionary {
        vdict! {
            "points" => &line.points.iter().copied().map(vector3).collect::<PackedVector3Array>(),
            "offsets" => &line.offsets.iter().map(|&offset| offset as f32).collect::<PackedFloat32Array>(),
            "land" => &PackedFloat32Array::from(line.ground.as_slice()),
            "widths" => &line.half_widths.iter().map(|half| half * 2.0).collect::<PackedFloat32Array>(),
            "cross_slopes" => &PackedFloat32Array::from(line.cross_slopes.as_slice()),
            "curvatures" => &line.curvatures().map(|curvature| curvature as f32).collect::<PackedFloat32Array>(),
            "rails" => &line.members.iter().map(|&member| member as i32).collect::<PackedInt32Array>(),
            "max_grade" => line.settings.max_grade,
            "bed_width" => line.settings.bed_width,
            "tunnel_size" => vector2(self.runtime.terrain().map(|terrain| terrain.tunnel_size(line)).unwrap_or_default()),
            "influence_radius" => line.settings.influence_radius,
        }
    }

    pub(super) fn line(&self, index: i32) -> Option<&Line> {
        self.runtime.terrain()?.network().line_of(index as usize)
    }
}
