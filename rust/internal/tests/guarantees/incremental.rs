//! After a change to any setting, a rebuild and its texture pages equal those made from nothing.

use crate::dressing::{add_ruled_slots, placing};
use crate::scenes::*;
use belvedere_internal::glam::{IVec2, ivec2};
use belvedere_internal::grid::{Grid, Rect};
use belvedere_internal::model::controls::TextureSlot;
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::island::Island;
use belvedere_internal::model::profile::Profile;
use belvedere_internal::model::rail::{RailSettings, TunnelProfile};
use belvedere_internal::model::rule::Rule;
use belvedere_internal::model::station::StationSettings;
use belvedere_internal::monitor::Monitor;
use belvedere_internal::terrain::Terrain;
use belvedere_internal::view::{Picture, View, ViewSettings};
use proptest::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Each change has a name for failure messages, and takes an amount from 0 to 1.
type Change = (&'static str, fn(&mut Inputs, f32));

const CHANGES: [Change; 41] = [
    ("a heightmap", |inputs, amount| {
        let height = |at: IVec2| (at.x * 3 + at.y * at.y % 17) as f32 * 0.004 * amount;
        inputs.heightmap = Some(Grid::from_fn(ivec2(90, 70), 0.0, height).into());
    }),
    ("a part of the heightmap", |inputs, amount| {
        let heightmap = inputs.heightmap.get_or_insert(Grid::new(ivec2(90, 70), 0.3).into());
        dab(&mut heightmap.grid, amount, 1.0);
    }),
    ("no heightmap", |inputs, _| inputs.heightmap = None),
    ("the height range", |inputs, amount| inputs.max_height += amount * 10.0),
    ("the noise", |inputs, amount| inputs.noise.gain = amount),
    ("the island", |inputs, amount| inputs.island = Some(Island { roughness: amount, ..Island::default() })),
    ("the sea level", |inputs, amount| inputs.sea_level = inputs.min_height + amount * 9.0),
    ("no island", |inputs, _| inputs.island = None),
    ("the profile", |inputs, amount| inputs.controls.profile = Profile::from_fn(|base| base * amount)),
    ("a biome's scale", |inputs, amount| inputs.controls.biomes[2].as_mut().unwrap().shape.scale = amount),
    ("a biome's profile", |inputs, _| inputs.controls.biomes[1].as_mut().unwrap().shape.profile = None),
    ("a biome's colour", |inputs, amount| {
        inputs.controls.biomes[1].as_mut().unwrap().color[0] = (amount * 255.0) as u8
    }),
    ("the biome paint", |inputs, amount| dab(&mut inputs.controls.biome_map.as_mut().unwrap().grid, amount, [2, 0, 0])),
    ("the biome blend", |inputs, amount| inputs.controls.blend_distance = amount * 60.0),
    ("a mask's offset", |inputs, amount| inputs.controls.masks[0].height_offset = amount * 8.0),
    ("a mask's paint", |inputs, amount| dab(&mut inputs.controls.masks[0].raster.as_mut().unwrap().grid, amount, 255)),
    ("the cut share", |inputs, amount| inputs.slope_cut_share = amount),
    ("a texture's paint", |inputs, amount| {
        dab(&mut inputs.controls.textures[2].paint.as_mut().unwrap().grid, amount, 200)
    }),
    ("a texture's depth", |inputs, amount| inputs.controls.textures[2].carve_depth = amount),
    ("a texture's biomes", |inputs, amount| inputs.controls.textures[1].biomes = vec![(amount * 3.0) as i32]),
    ("a texture's map", |inputs, amount| {
        let maps = ["mask:platform", "mask:forest", "cut_fill", "slope", "mask:rail"];
        inputs.controls.textures[1].map = maps[(amount * 5.0) as usize].into();
    }),
    ("a rule's range", |inputs, amount| inputs.dressing.placings[3].rules[0].range[0] = amount * 20.0),
    ("a rule's noise", |inputs, amount| inputs.dressing.placings[4].rules[0].noise_size = 3.0 + amount * 40.0),
    ("a texture's rules", |inputs, amount| inputs.dressing.placings[2] = placing(Rule::new("talus", [amount, 1.0]))),
    ("the tint", |inputs, amount| dab_tint(inputs, 1, amount)),
    ("the painted wetness", |inputs, amount| dab_tint(inputs, 3, amount)),
    ("the restored areas", |inputs, amount| {
        dab(&mut inputs.controls.restored.get_or_insert(Grid::new(IVec2::splat(80), 0).into()).grid, amount, 255);
    }),
    ("the bed's width", |inputs, amount| rail_settings(inputs).bed_width = 1.0 + amount * 10.0),
    ("the rail's influence", |inputs, amount| rail_settings(inputs).influence_radius = 8.0 + amount * 30.0),
    ("the rail's strength", |inputs, amount| rail_settings(inputs).strength = amount),
    ("the grade", |inputs, amount| rail_settings(inputs).max_grade = amount * 0.2),
    ("the fitting", |inputs, _| rail_settings(inputs).follows_terrain ^= true),
    ("the side slope", |inputs, amount| rail_settings(inputs).side_slope_degrees = amount * 70.0),
    ("the tunnel depth", |inputs, amount| rail_settings(inputs).tunnel_depth = 3.0 + amount * 10.0),
    ("the tunnel's shape", |inputs, _| rail_settings(inputs).tunnel.profile = TunnelProfile::Box),
    ("the bridge height", |inputs, amount| rail_settings(inputs).bridge_height = 2.0 + amount * 10.0),
    ("the platform's radius", |inputs, amount| station_settings(inputs).radius = 3.0 + amount * 15.0),
    ("the platform's blend", |inputs, amount| station_settings(inputs).blend_distance = 4.0 + amount * 25.0),
    ("the yard", |inputs, amount| station_settings(inputs).yard_radius = amount * 40.0),
    ("the station's footing", |inputs, _| station_settings(inputs).on_ground ^= true),
    ("the kind of station", |inputs, _| station_settings(inputs).is_stop ^= true),
];

fn rail_settings(inputs: &mut Inputs) -> &mut RailSettings {
    &mut inputs.rails[0].settings
}

fn station_settings(inputs: &mut Inputs) -> &mut StationSettings {
    &mut inputs.stations[0].settings
}

fn dab_tint(inputs: &mut Inputs, map: usize, along: f32) {
    dab(&mut inputs.dressing.tint[map].get_or_insert(Grid::new(IVec2::splat(70), 0).into()).grid, along, 255);
}

/// Paints a small square, some way along the diagonal.
fn dab<T: belvedere_internal::grid::Sample>(grid: &mut Grid<T>, along: f32, value: T) {
    let corner = (grid.size().as_vec2() * along).as_ivec2();
    for at in Rect::sized(corner, IVec2::splat(4)).intersect(grid.rect()).points() {
        grid.set(at, value);
    }
}

/// The texture pages that a renderer would hold, by picture and index.
#[derive(Default)]
pub struct Pages {
    view: Option<View>,
    pub bytes: BTreeMap<String, BTreeMap<usize, Vec<u8>>>,
}

impl Pages {
    pub fn show(&mut self, terrain: &Arc<Terrain>) {
        let mut pictures = vec![Picture::Normals, Picture::Biomes, Picture::Shade, Picture::Tint];
        pictures.extend([Picture::Splat, Picture::Slots, Picture::Far].map(|of_weights| of_weights(Vec::new())));
        pictures.push(Picture::Allowed(vec![Rule { feather: 0.3, ..Rule::new("texture:1", [0.5, 1.0]) }]));
        let settings = ViewSettings { viewers: Vec::new(), detail: 1.0, pictures, occludes: false };
        let update = View::update(self.view.as_ref(), terrain.clone(), &settings, &Monitor::default()).unwrap();
        for picture in update.pictures {
            // A picture of weights replaces the last one, whichever weights that held.
            let name = format!("{:?}", picture.picture).chars().take_while(char::is_ascii_alphabetic).collect();
            let pages = self.bytes.entry(name).or_default();
            if picture.is_new {
                pages.clear();
            }
            pages.extend(picture.pages.into_iter().map(|page| (page.index, page.bytes)));
        }
        self.view = Some(update.view);
    }
}

fn cave_vertices(terrain: &Terrain) -> Vec<[f32; 3]> {
    terrain.caves().chunks().flat_map(|(_, surface)| &surface.vertices).map(|vertex| vertex.position.into()).collect()
}

/// A scene with at least one rail and one station, paint of every kind, and textures with a rule on every kind of map.
fn any_dressed_scene() -> impl Strategy<Value = Inputs> {
    let rails = prop::collection::vec(any_rail(), 1..3);
    let stations = prop::collection::vec(any_station(), 1..3);
    (any_ground(), rails, stations, prop_oneof![Just(90.0f32), 25.0f32..60.0]).prop_map(
        |(ground, rails, stations, limit)| {
            let mut inputs = with_features(ground, rails, stations);
            inputs.max_slope_degrees = limit;
            inputs.controls = painted();
            inputs.controls.textures = vec![
                TextureSlot::default(),
                TextureSlot { map: "mask:rail".into(), ..TextureSlot::default() },
                TextureSlot { paint: Some(Grid::new(IVec2::splat(100), 0).into()), ..TextureSlot::default() },
            ];
            add_ruled_slots(&mut inputs);
            inputs
        },
    )
}

proptest! {
    #![proptest_config(cases(4))]

    /// Every case makes every change once, in an order of its own.
    #[test]
    fn after_any_setting_changes_the_result_and_its_pages_equal_a_fresh_build(
        mut inputs in any_dressed_scene(),
        order in Just((0..CHANGES.len()).collect::<Vec<_>>()).prop_shuffle(),
        amounts in prop::collection::vec(0.0f32..1.0, CHANGES.len()),
    ) {
        let mut terrain = Arc::new(build(&inputs));
        let mut pages = Pages::default();
        pages.show(&terrain);
        for index in order {
            let (name, change) = CHANGES[index];
            change(&mut inputs, amounts[index]);
            terrain = Arc::new(rebuild(&inputs, &terrain));
            pages.show(&terrain);

            let fresh = Arc::new(build(&inputs));
            let mut fresh_pages = Pages::default();
            fresh_pages.show(&fresh);
            prop_assert!(terrain.natural_heights() == fresh.natural_heights(), "the natural ground, after {name}");
            prop_assert!(terrain.heights() == fresh.heights(), "the final ground, after {name}");
            prop_assert!(terrain.network().lines == fresh.network().lines, "the lines, after {name}");
            prop_assert!(cave_vertices(&terrain) == cave_vertices(&fresh), "the tunnels, after {name}");
            prop_assert_eq!(terrain.diagnostics(), fresh.diagnostics(), "after {}", name);
            prop_assert!(fresh_pages.bytes.contains_key("Splat"));
            for (picture, bytes) in &fresh_pages.bytes {
                prop_assert!(pages.bytes[picture] == *bytes, "the pages of {picture}, after {name}");
            }
        }
    }
}
