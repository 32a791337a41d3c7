//! How the rule editor names each map, what range it offers for it, and what a new rule on it starts as.

use super::TerrainAuthoring;
use crate::control::TerrainControlLayers;
use crate::generator::TerrainGenerator;
use crate::scatter_rule::TerrainScatterRule;
use belvedere_internal::terrain::{BUILT_IN_MAPS, Quantity};
use godot::prelude::*;

const OPEN: f32 = f32::INFINITY;
/// The sizes of noise that the menu offers, in metres.
const NOISE_SIZES: [u32; 3] = [8, 40, 200];

/// A map, or a kind of map, as the editor offers it.
#[derive(Clone, Copy)]
struct Offer {
    /// One that ends in a colon stands for every map that starts so.
    name: &'static str,
    section: &'static str,
    title: &'static str,
    hint: &'static str,
    /// The ends of the slider. Heights are given as shares of the terrain's range, here and below.
    slider: [f32; 2],
    start: [f32; 2],
    feather: f32,
}

const fn offer(section: &'static str, name: &'static str, title: &'static str, hint: &'static str) -> Offer {
    Offer { name, section, title, hint, slider: [0.0, 1.0], start: [0.5, OPEN], feather: 0.2 }
}

impl Offer {
    const fn slider(self, low: f32, high: f32) -> Self {
        Self { slider: [low, high], ..self }
    }

    const fn start(self, low: f32, high: f32, feather: f32) -> Self {
        Self { start: [low, high], feather, ..self }
    }

    /// The share follows the map's own value.
    const fn followed(self) -> Self {
        self.start(1.0, OPEN, 1.0)
    }

    const fn near(self) -> Self {
        self.slider(0.0, 100.0).start(-OPEN, 15.0, 10.0)
    }

    const fn steep(self) -> Self {
        self.slider(0.0, 90.0).start(35.0, OPEN, 8.0)
    }

    const fn any(self) -> Self {
        self.start(-OPEN, OPEN, 0.0)
    }
}

const OFFERS: &[Offer] = &[
    offer("Shape", "height", "Height", "Metres above the terrain's origin.").start(0.6, OPEN, 0.05),
    offer("Shape", "slope", "Slope", "From level, at 0°.").steep(),
    offer("Shape", "broad_slope", "Broad Slope", "The slope of the hillside, which small bumps do not change.").steep(),
    offer("Shape", "aspect", "Aspect", "The way that the ground faces. North is -Z.")
        .slider(0.0, 360.0)
        .start(300.0, 60.0, 30.0),
    offer("Shape", "curvature", "Curvature", "Below zero in hollows, and above it on crests.")
        .slider(-0.5, 0.5)
        .start(-OPEN, -0.05, 0.05),
    offer("Shape", "occlusion", "Occlusion", "The share of the sky that the land hides.").start(0.15, OPEN, 0.1),
    offer("Shape", "talus", "Under Cliffs", "1 where fallen rock gathers."),
    offer("Shape", "natural_height", "Natural Height", "The height before rails and stations.").start(0.6, OPEN, 0.05),
    offer("Water", "wetness", "Wetness", "1 on shores, and less along streams and in hollows.").start(0.3, OPEN, 0.2),
    offer("Water", "water_distance", "Distance to Water", "0 on the water.").near(),
    offer("Water", "water_depth", "Water Depth", "0 on dry land.").slider(0.0, 20.0).start(-OPEN, 0.0, 0.0),
    offer("Water", "flow", "Flow", "Where rain runs, from a landscape or from erosion."),
    offer("Water", "sediment", "Sediment", "Where soil has settled, from a landscape or from erosion."),
    offer("Lines and Stations", "earthworks", "Earthworks", "Below zero in cuttings, and above it on embankments.")
        .slider(-10.0, 10.0)
        .start(-OPEN, -1.0, 0.7),
    offer("Lines and Stations", "cut_fill", "Cut and Fill", "The height less the natural height.")
        .slider(-10.0, 10.0)
        .start(1.0, OPEN, 0.7),
    offer("Lines and Stations", "rail_distance", "Distance to Lines", "Tunnels count.").near(),
    offer("Lines and Stations", "open_rail_distance", "Distance to Open Lines", "Tunnels do not count.").near(),
    offer("Lines and Stations", "station_distance", "Distance to Stations", "0 on a platform.").near(),
    offer("Lines and Stations", "mask:rail", "Line Beds", "1 on the bed of a line.").followed(),
    offer("Lines and Stations", "mask:platform", "Platforms", "1 on the platform of a station.").followed(),
    offer("Painted", "biome_id", "Biomes", "The biomes that are ticked.").any(),
    offer("Painted", "mask:", "Mask", "From 0 to 1, as painted.").followed(),
    offer("Painted", "channel:", "Channel", "The values that are ticked.").slider(0.0, 255.0).any(),
    offer("Painted", "slope_limit", "Slope Limit", "90° where there is none.").steep().start(-OPEN, 45.0, 0.0),
    offer("Painted", "opening", "Openings", "1 at holes and in the mouths of caves.").start(-OPEN, 0.0, 0.0),
    offer("Textures", "texture:", "Texture", "The share that it is drawn with.").followed(),
    offer("Noise", "noise:", "Noise", "Patches, from 0 to 1.").start(0.55, OPEN, 0.08),
];

/// Returns the offer that covers a map, and the rest of the map's name, which is a group, a name, a slot or a size.
fn offer_of(map: &str) -> Option<(&'static Offer, &str)> {
    let rest = |offer: &Offer| match map.strip_prefix(offer.name)? {
        rest if rest.is_empty() || offer.name.ends_with(':') => Some(rest),
        rest => rest.strip_prefix(':'),
    };
    OFFERS.iter().find_map(|offer| Some((offer, rest(offer)?)))
}

/// What the editor needs to know of a terrain. Without one, it knows only the maps that every terrain has.
#[derive(Default)]
struct Surroundings {
    layers: Option<Gd<TerrainControlLayers>>,
    maps: Option<Vec<String>>,
    heights: [f32; 2],
}

impl Surroundings {
    fn of(terrain: Option<&Gd<TerrainGenerator>>) -> Self {
        let Some(terrain) = terrain else { return Self { heights: [0.0, 1000.0], ..Self::default() } };
        Self {
            layers: terrain.get("control_layers").try_to().ok(),
            maps: terrain.bind().terrain().map(|built| built.map_names()),
            heights: ["min_height", "max_height"].map(|property| terrain.get(property).try_to().unwrap_or_default()),
        }
    }

    fn title(&self, offer: &Offer, rest: &str) -> String {
        let slot_name = || {
            let slot = self.layers.as_ref()?.bind().textures.entry(rest.parse::<i32>().ok()?)?;
            Some(slot.get_name().to_string()).filter(|name| !name.is_empty())
        };
        match offer.name {
            _ if rest.is_empty() => offer.title.into(),
            "noise:" => format!("Noise of {rest} m"),
            "texture:" => format!("Texture: {}", slot_name().unwrap_or_else(|| rest.into())),
            _ => format!("{}: {rest}", offer.title),
        }
    }

    /// Returns the name of each value of a map of whole numbers.
    fn choices(&self, offer: &Offer, rest: &str) -> VarDictionary {
        let mut choices = VarDictionary::new();
        if offer.name == "biome_id" {
            for &id in TerrainAuthoring::_get_biome_ids(self.layers.clone()).as_slice() {
                choices.set(id, &TerrainAuthoring::_get_biome_name(self.layers.clone(), id));
            }
        }
        let channels = self.layers.iter().flat_map(|layers| layers.bind().channels.iter_shared().collect::<Vec<_>>());
        if let Some(channel) = channels.flatten().find(|channel| offer.name == "channel:" && channel.get_name() == rest)
        {
            let channel = channel.bind();
            choices.set(0, "Unpainted");
            for (index, &value) in channel.values.as_slice().iter().enumerate() {
                choices.set(value, &channel.labels.get(index).unwrap_or_else(|| GString::from(&value.to_string())));
            }
        }
        choices
    }

    fn describe(&self, map: &str) -> VarDictionary {
        let Some((offer, rest)) = offer_of(map) else { return VarDictionary::new() };
        let quantity = BUILT_IN_MAPS.iter().find(|row| row.name == offer.name).map(|row| row.quantity);
        let is_height = quantity == Some(Quantity::Elevation);
        let [lowest, highest] = self.heights;
        let span = (highest - lowest).max(1.0);
        let in_unit = |value: f32| if is_height { (lowest + value * span).round() } else { value };
        let unit = match quantity {
            Some(Quantity::Elevation | Quantity::Metres | Quantity::Distance) => "m",
            Some(Quantity::Degrees | Quantity::Bearing) => "°",
            _ => "",
        };
        let is_made = offer.name.ends_with(':') && offer.name != "noise:";
        vdict! {
            "name" => map,
            "section" => offer.section,
            "title" => self.title(offer, rest),
            "hint" => offer.hint,
            "unit" => unit,
            "wraps" => quantity == Some(Quantity::Bearing),
            "slider" => Vector2::from_array(offer.slider.map(in_unit)),
            "start" => Vector2::from_array(offer.start.map(in_unit)),
            "feather" => if is_height { (offer.feather * span).ceil() } else { offer.feather },
            "choices" => &self.choices(offer, rest),
            "is_missing" => is_made && self.maps.as_ref().is_some_and(|maps| !maps.iter().any(|known| known == map)),
        }
    }
}

#[godot_api(secondary)]
impl TerrainAuthoring {
    /// Internal: describes every map that a rule can follow on a terrain, in the menu's order.
    #[func]
    fn _describe_maps(terrain: Option<Gd<TerrainGenerator>>) -> Array<VarDictionary> {
        let surroundings = Surroundings::of(terrain.as_ref());
        let mut maps: Vec<_> = BUILT_IN_MAPS.iter().map(|row| row.name.to_owned()).collect();
        let of_terrain: Vec<_> =
            surroundings.maps.iter().flatten().filter(|map| !maps.contains(map)).cloned().collect();
        maps.extend(of_terrain);
        maps.extend(NOISE_SIZES.map(|size| format!("noise:{size}")));
        let covered_by = |offer: &'static Offer| {
            maps.iter().filter(move |map| offer_of(map).is_some_and(|(covering, _)| covering.name == offer.name))
        };
        OFFERS.iter().flat_map(covered_by).map(|map| surroundings.describe(map)).collect()
    }

    /// Internal: describes the map that a rule follows, by the name that it has now. It is empty for no kind of map.
    #[func]
    fn _describe_map_of(terrain: Option<Gd<TerrainGenerator>>, rule: Option<Gd<TerrainScatterRule>>) -> VarDictionary {
        let Some(rule) = rule else { return VarDictionary::new() };
        let names = terrain.as_ref().map(|terrain| terrain.bind().built_map_names()).unwrap_or_default();
        let map = rule.bind().read(&names).map;
        Surroundings::of(terrain.as_ref()).describe(&map)
    }
}
