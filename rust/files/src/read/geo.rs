//! Turns a spacing in degrees into metres.

use glam::DVec2;

/// Along X (east) and Z (south) at a latitude, on the WGS 84 ellipsoid.
pub fn metres(degrees: DVec2, latitude: f64) -> DVec2 {
    const RADIUS: f64 = 6_378_137.0;
    const ECCENTRICITY_SQUARED: f64 = 0.006_694_38;
    let (sin, cos) = latitude.to_radians().sin_cos();
    let squash = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
    degrees * DVec2::new(cos, (1.0 - ECCENTRICITY_SQUARED) / squash) * (RADIUS / squash.sqrt()).to_radians()
}

/// Metres on the ground for each unit of Web Mercator, at a northing.
pub fn mercator_scale(northing: f64) -> f64 {
    1.0 / (northing / 6_378_137.0).cosh()
}
