//! Coordinate systems, as far as they bear on how far apart samples are on the ground.
//!
//! The formulas are those of Snyder, Map Projections: A Working Manual (1987), for the radii of the ellipsoid and for
//! the Mercator and equidistant cylindrical projections.

use glam::DVec2;

pub const FOOT: f64 = 0.3048;
pub const US_SURVEY_FOOT: f64 = 1200.0 / 3937.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Unit {
    /// So many metres, or degrees if it is an angle.
    Known(f64),
    /// It holds what the file calls the unit.
    Unknown(String),
}

impl Unit {
    /// Reads the free text in which GDAL, PROJ and ArcInfo name a length.
    pub fn of_name(name: &str) -> Self {
        let letters: String = name.to_lowercase().chars().filter(char::is_ascii_alphabetic).collect();
        Self::Known(match letters.replace("meter", "metre").replace("feet", "foot").trim_end_matches('s') {
            "m" | "metre" => 1.0,
            "dm" | "decimetre" => 0.1,
            "cm" | "centimetre" => 0.01,
            "mm" | "millimetre" => 0.001,
            "km" | "kilometre" => 1000.0,
            "ft" | "foot" | "internationalfoot" | "footintl" => FOOT,
            "usft" | "ftu" | "footu" | "ussurveyfoot" | "usfoot" => US_SURVEY_FOOT,
            "yd" | "yard" => 3.0 * FOOT,
            "fath" | "fathom" => 6.0 * FOOT,
            "link" => 0.66 * FOOT,
            _ => return Self::Unknown(format!("\"{name}\"")),
        })
    }

    /// One that is unknown counts as a metre or a degree.
    pub fn size(&self) -> f64 {
        if let Self::Known(size) = self { *size } else { 1.0 }
    }
}

/// The ellipsoid. It is not always the Earth's: the Moon and Mars have been surveyed too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    /// Metres, at the equator.
    pub radius: f64,
    pub flattening: f64,
}

impl Body {
    pub const EARTH: Self = Self { radius: 6_378_137.0, flattening: 1.0 / 298.257_223_563 };

    /// An inverse flattening of 0 stands for a sphere.
    pub fn new(radius: f64, inverse_flattening: f64) -> Self {
        Self { radius, flattening: if inverse_flattening > 1.0 { 1.0 / inverse_flattening } else { 0.0 } }
    }

    /// The polar radius counts only if there is no inverse flattening. With neither, it is a sphere.
    pub fn of_radii(radius: f64, polar_radius: Option<f64>, inverse_flattening: Option<f64>) -> Self {
        let by_poles = polar_radius.filter(|&polar| polar < radius).map(|polar| radius / (radius - polar));
        Self::new(radius, inverse_flattening.or(by_poles).unwrap_or(0.0))
    }

    fn eccentricity_squared(self) -> f64 {
        self.flattening * (2.0 - self.flattening)
    }

    /// Metres for each radian eastward and southward, at a latitude in radians.
    fn metres_per_radian(self, latitude: f64) -> DVec2 {
        let (sin, cos) = latitude.sin_cos();
        let squash = 1.0 - self.eccentricity_squared() * sin * sin;
        DVec2::new(cos, (1.0 - self.eccentricity_squared()) / squash) * self.radius / squash.sqrt()
    }

    /// Inverts Mercator's northing, in radii, by fixed-point iteration.
    fn latitude_of_mercator(self, northing: f64) -> f64 {
        let eccentricity = self.eccentricity_squared().sqrt();
        let improve =
            |latitude: f64, _| (northing + eccentricity * (eccentricity * latitude.sin()).atanh()).sinh().atan();
        (0..6).fold(0.0, improve)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Longitude and latitude.
    Angles,
    /// One that keeps lengths nearly true wherever it is used: UTM and national grids to 0.1%, and polar ones to 3%.
    Local,
    Mercator,
    /// Mercator's formula for a sphere, whatever the body, as web maps use it.
    WebMercator,
    Equirectangular,
}

#[derive(Clone, Debug, PartialEq)]
pub struct System {
    pub projection: Projection,
    pub unit: Unit,
    pub height_unit: Option<Unit>,
    pub body: Body,
    /// Degrees. Here the projection keeps lengths, but for `scale_factor`.
    pub true_latitude: f64,
    pub scale_factor: f64,
    /// Degrees, at the northing `false_northing`.
    pub origin_latitude: f64,
    /// Metres.
    pub false_northing: f64,
}

impl System {
    pub fn new(projection: Projection) -> Self {
        Self {
            projection,
            unit: Unit::Known(1.0),
            height_unit: None,
            body: Body::EARTH,
            true_latitude: 0.0,
            scale_factor: 1.0,
            origin_latitude: 0.0,
            false_northing: 0.0,
        }
    }

    pub fn is_in_feet(&self) -> bool {
        self.projection != Projection::Angles && (self.unit.size() - FOOT).abs() < 0.001
    }

    /// Returns the metres on the ground, along X and Z, of a step at a northing. Both are in the system's unit.
    pub fn ground_metres(&self, step: DVec2, northing: f64) -> DVec2 {
        let step = step * self.unit.size();
        let northing = northing * self.unit.size();
        let from_origin = northing - self.false_northing;
        let true_latitude = self.true_latitude.to_radians();
        match self.projection {
            Projection::Local => step,
            Projection::Angles => step.map(f64::to_radians) * self.body.metres_per_radian(northing.to_radians()),
            Projection::Mercator | Projection::WebMercator => {
                let body =
                    if self.projection == Projection::Mercator { self.body } else { Body::new(self.body.radius, 0.0) };
                let map_radius = self.scale_factor * body.metres_per_radian(true_latitude).x;
                step / map_radius * body.metres_per_radian(body.latitude_of_mercator(from_origin / map_radius)).x
            }
            Projection::Equirectangular => {
                let latitude = from_origin / self.body.radius + self.origin_latitude.to_radians();
                step / self.body.radius / DVec2::new(true_latitude.cos(), 1.0) * self.body.metres_per_radian(latitude)
            }
        }
    }
}
