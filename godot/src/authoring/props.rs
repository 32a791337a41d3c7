//! The settings that a new scatter starts with, its items' pictures, and the settings of a navigation bake.

use super::TerrainAuthoring;
use crate::images::image;
use crate::list::List;
use crate::scatter::TerrainScatter;
use crate::scatter_item::TerrainScatterItem;
use crate::scatter_rule::TerrainScatterRule;
use belvedere_internal::model::inputs::BUILT_IN_MASKS;
use belvedere_internal::scatter::portrait;
use glam::IVec2;
use godot::classes::Image;
use godot::classes::image::Format;
use godot::prelude::*;

/// The greatest `shadow_level` that the inspector offers.
const COARSEST_LEVEL: i32 = 4;
/// No prop's width, height or radius is taken for less than this, in metres.
const LEAST_SIZE: f64 = 0.05;
/// A prop that is no higher than this, in metres, is stepped over.
const STEP_HEIGHT: f64 = 0.8;
/// The most pixels along the side of an item's picture.
const MAX_THUMBNAIL_SIDE: i32 = 256;

fn rule_on(map: &str) -> Gd<TerrainScatterRule> {
    let mut rule = TerrainScatterRule::new_gd();
    rule.bind_mut().map = map.into();
    rule
}

/// What a prop is taken for, by its size.
#[derive(Clone, Copy, PartialEq)]
enum Habit {
    Grass,
    Bush,
    Rock,
    Tree,
    /// Such as a post or a hut.
    Upright,
}

#[derive(Clone, Copy)]
struct Build {
    habit: Habit,
    width: f64,
    height: f64,
}

impl Build {
    fn of(item: &Gd<TerrainScatterItem>) -> Option<Self> {
        let sitting = TerrainScatterItem::sitting(item).ok();
        let is_leafy = sitting.iter().flat_map(|sitting| &sitting.surfaces).any(Self::has_gaps);
        let source = item.bind().source()?;
        let model = source.model();
        let bounds = model.finest().map(|piece| piece.place * piece.mesh.get_aabb()).reduce(Aabb::merge)?;
        let width = f64::from(bounds.size.x.max(bounds.size.z)).max(LEAST_SIZE);
        let height = f64::from(bounds.size.y).max(LEAST_SIZE);
        let habit = match height {
            3.0.. if is_leafy || height > width * 1.2 && width > 1.2 => Habit::Tree,
            ..1.0 if is_leafy || height > width * 1.5 => Habit::Grass,
            _ if is_leafy => Habit::Bush,
            _ if height > width * 1.2 => Habit::Upright,
            _ => Habit::Rock,
        };
        Some(Self { habit, width, height })
    }

    fn has_gaps(surface: &portrait::Surface) -> bool {
        surface.is_cut_out && surface.texture.iter().flat_map(|(_, texels)| texels).any(|texel| texel[3] < 128)
    }

    /// Returns a scatter's properties, and the steepest ground in degrees.
    fn settings(self) -> (VarDictionary, f64) {
        let spacing = (self.width * 0.5 * 10.0).round() / 10.0;
        let per_area =
            |share: f64, most: f64| ((share / (self.width * self.width)).min(most) * 1e4).round().max(1.0) / 1e4;
        let view_distance = (self.width.max(self.height) * 150.0).min(1500.0).round();
        let mut settings = vdict! { "fade" => 0.25, "scale_range" => Vector2::new(0.75, 1.25), "edge_scale" => 0.6 };
        let (of_habit, steepest) = match self.habit {
            Habit::Grass => (
                vdict! {
                    "density" => per_area(2.5, 8.0), "near_viewer_only" => true, "view_distance" => 45.0, "fade" => 0.6,
                    "cast_shadow" => 0, "normal_alignment" => 1.0,
                },
                38.0,
            ),
            Habit::Bush => (
                vdict! {
                    "density" => per_area(0.03, 0.01), "min_spacing" => spacing, "view_distance" => view_distance,
                    "clumping" => 0.9, "clump_size" => 35.0, "shadow_distance" => 80.0, "normal_alignment" => 0.4,
                },
                36.0,
            ),
            Habit::Rock => (
                vdict! {
                    "density" => per_area(0.015, 0.003), "min_spacing" => spacing, "view_distance" => view_distance,
                    "clumping" => 0.9, "clump_size" => 45.0, "scale_range" => Vector2::new(0.5, 1.5),
                    "normal_alignment" => 1.0, "collision_enabled" => self.height > STEP_HEIGHT,
                },
                42.0,
            ),
            Habit::Upright => (
                vdict! {
                    "density" => per_area(0.005, 0.0004), "min_spacing" => spacing * 4.0, "view_distance" => view_distance,
                    "scale_range" => Vector2::ONE, "edge_scale" => 1.0, "collision_enabled" => true,
                },
                15.0,
            ),
            Habit::Tree => (
                vdict! {
                    "density" => per_area(1.5, 0.025), "min_spacing" => spacing, "view_distance" => 0.0, "clumping" => 0.97,
                    "clump_size" => 240.0, "stretch_range" => Vector2::new(0.9, 1.1), "collision_enabled" => true,
                },
                34.0,
            ),
        };
        settings.extend_dictionary(&of_habit, true);
        (settings, steepest)
    }
}

#[godot_api(secondary)]
impl TerrainAuthoring {
    /// Internal: rules that keep props off the beds and the platforms, and out of the water.
    #[func]
    fn _make_starting_rules() -> Array<Gd<TerrainScatterRule>> {
        let keep_off = |map: String| {
            let mut rule = rule_on(&map);
            rule.bind_mut().max_value = 0.0;
            rule
        };
        let masks = BUILT_IN_MASKS.into_iter().rev().map(|mask| format!("mask:{mask}"));
        masks.chain(["water_depth".into()]).map(keep_off).collect()
    }

    /// Internal: gives a new item settings that suit its size, and a tree an impostor if it has none. Returns what went wrong, or nothing.
    #[func]
    fn _suit_item(item: Option<Gd<TerrainScatterItem>>) -> GString {
        let Some((build, mut item)) = item.as_ref().and_then(Build::of).zip(item) else {
            return "it has no visible mesh. Add one to its scene".into();
        };
        let is_tree = build.habit == Habit::Tree;
        item.bind_mut().radius = (build.width * if is_tree { 0.05 } else { 0.4 }).max(LEAST_SIZE);
        item.bind_mut().blocks_navigation =
            !matches!(build.habit, Habit::Grass | Habit::Bush) && build.height > STEP_HEIGHT;
        // The coarsest level casts the shadows. An impostor takes over where it is drawn at about its own resolution.
        item.bind_mut().shadow_level = COARSEST_LEVEL;
        if is_tree {
            item.bind_mut().impostor_distance = (build.width.max(build.height) * 0.5).round() * 10.0;
            item.bind_mut().lod_distance = (build.width.max(build.height) * 1.5).round();
        }
        let needs_impostor = is_tree && item.get("impostor").is_nil();
        match needs_impostor.then(|| TerrainScatterItem::baked_impostor(&item)) {
            Some(Ok(impostor)) => item.set("impostor", &impostor.to_variant()),
            Some(Err(cause)) => return GString::from(&format!("it has no impostor, since {cause}")),
            None => {}
        }
        GString::new()
    }

    /// Internal: a scatter of some items, with settings that suit the widest of them.
    #[func]
    fn _make_scatter(items: List<Option<Gd<TerrainScatterItem>>>) -> Gd<TerrainScatter> {
        let mut scatter = TerrainScatter::new_alloc();
        let mut rules = Self::_make_starting_rules();
        let builds = items.iter_shared().flatten().filter_map(|item| Build::of(&item));
        if let Some(build) = builds.max_by(|first, second| first.width.total_cmp(&second.width)) {
            let (mut settings, steepest) = build.settings();
            let mut on_slopes = rule_on("slope");
            on_slopes.bind_mut().max_value = steepest;
            on_slopes.bind_mut().feather = 6.0;
            rules.push_front(&on_slopes);
            if build.habit == Habit::Tree {
                let mut off_lines = rule_on("open_rail_distance");
                off_lines.bind_mut().min_value = build.width.round() + 8.0;
                off_lines.bind_mut().feather = 5.0;
                rules.insert(1, &off_lines);
                // Without an impostor, a forest to the horizon would be millions of triangles.
                if items.iter_shared().flatten().any(|item| item.get("impostor").is_nil()) {
                    settings.set("view_distance", 400.0);
                }
            }
            settings.iter_shared().for_each(|(property, value)| scatter.set(&property.to_string(), &value));
        }
        scatter.set("items", &items.to_variant());
        scatter.set("rules", &rules.to_variant());
        scatter
    }

    /// Internal: a new impostor of an item, or else why there can be none.
    #[func]
    fn _make_impostor(item: Option<Gd<TerrainScatterItem>>) -> Variant {
        match item.map(|item| TerrainScatterItem::baked_impostor(&item)) {
            Some(Ok(impostor)) => impostor.to_variant(),
            Some(Err(cause)) => cause.to_variant(),
            None => Variant::nil(),
        }
    }

    /// Internal: a small picture of an item, or null.
    #[func]
    fn _draw_item(item: Option<Gd<TerrainScatterItem>>, side: i32) -> Option<Gd<Image>> {
        let sitting = TerrainScatterItem::sitting(&item?).ok()?;
        let side = side.clamp(1, MAX_THUMBNAIL_SIDE);
        let pixels = portrait::thumbnail(&sitting.surfaces, sitting.frame, side);
        image(IVec2::splat(side), Format::RGBA8, false, pixels.as_flattened())
    }

    /// Internal: a rule that makes the density follow a mask.
    #[func]
    fn _make_mask_rule(mask: GString) -> Gd<TerrainScatterRule> {
        let mut rule = rule_on(&format!("mask:{mask}"));
        rule.bind_mut().min_value = 1.0;
        rule.bind_mut().feather = 1.0;
        rule
    }
}
