//! Draws a prop's triangles without a GPU, for its impostor and its thumbnail.
//!
//! It is a plain orthographic rasteriser with a depth buffer and edge functions (Pineda 1988), supersampled.

use crate::math::mix;
use crate::query::color::{LINEAR, srgb_byte};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, ivec2, vec2};
use rayon::prelude::*;
use std::f32::consts::TAU;

/// The impostor's views: so many round the prop, at each of so many elevations, which start level and are this far apart.
pub const VIEWS: IVec2 = ivec2(8, 4);
const ELEVATION_STEP: f32 = TAU / 16.0;
/// Pixels along the side of one view.
pub const VIEW_SIDE: i32 = 128;
/// Samples along the side of a pixel.
const SAMPLES: i32 = 3;
/// A view is this much larger than the prop, so that mipmaps do not mix it with the next.
const MARGIN: f32 = 1.06;

#[derive(Clone, Copy, Default)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// Linear. It multiplies the texture.
    pub color: Vec3,
}

/// Some triangles with one material.
#[derive(Default)]
pub struct Surface {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    /// Its size, and its sRGB texels row after row. It repeats.
    pub texture: Option<(IVec2, Vec<[u8; 4]>)>,
    /// Whether texels with an alpha under a half are left out.
    pub is_cut_out: bool,
}

/// The upright cylinder that a prop fits in, around its own Y axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub middle: f32,
    pub radius: f32,
    pub half_height: f32,
}

impl Frame {
    pub fn around(surfaces: &[Surface]) -> Option<Self> {
        let positions = || surfaces.iter().flat_map(|surface| &surface.vertices).map(|vertex| vertex.position);
        let radius = positions().map(|position| position.xz().length()).reduce(f32::max)?;
        let [low, high] = [f32::min, f32::max].map(|pick| positions().map(|position| position.y).reduce(pick));
        let frame =
            Self { middle: low?.midpoint(high?), radius: radius * MARGIN, half_height: (high? - low?) * 0.5 * MARGIN };
        (frame.radius > 0.0 && (frame.radius + frame.half_height).is_finite()).then_some(frame)
    }

    /// Returns half the width and half the height of what is seen from an elevation. `impostor.gdshader` has the same.
    fn half_size(self, elevation: f32) -> Vec2 {
        let (sine, cosine) = libm::sincosf(elevation);
        vec2(self.radius, (self.half_height * cosine + self.radius * sine).max(1e-4))
    }
}

/// The mean of the samples that hit something.
#[derive(Clone, Copy, Default)]
struct Pixel {
    color: Vec3,
    normal: Vec3,
    coverage: f32,
}

impl Surface {
    fn color_at(&self, uv: Vec2) -> Option<Vec3> {
        let Some((size, texels)) = &self.texture else { return Some(Vec3::ONE) };
        let at = (uv * size.as_vec2()).floor().as_ivec2().rem_euclid(*size);
        let [red, green, blue, alpha] = *texels.get((at.y * size.x + at.x) as usize)?;
        (alpha >= 128 || !self.is_cut_out).then(|| [red, green, blue].map(|byte| LINEAR[usize::from(byte)]).into())
    }
}

/// Returns `side` rows of as many pixels. The azimuth is 0 from +Z, and a quarter turn from +X.
fn draw(surfaces: &[Surface], middle: f32, half_size: Vec2, [azimuth, elevation]: [f32; 2], side: i32) -> Vec<Pixel> {
    let (east, south) = libm::sincosf(azimuth);
    let (rise, run) = libm::sincosf(elevation);
    let toward_eye = Vec3::new(east * run, rise, south * run);
    let right = Vec3::new(south, 0.0, -east);
    let down = right.cross(toward_eye);
    let count = side * SAMPLES;
    let project = |vertex: &Vertex| {
        let from_middle = vertex.position - Vec3::Y * middle;
        let on_screen = vec2(from_middle.dot(right), from_middle.dot(down)) / half_size * 0.5 + 0.5;
        (on_screen * count as f32).extend(from_middle.dot(toward_eye))
    };
    let mut samples = vec![(f32::MIN, Pixel::default()); (count * count) as usize];
    for surface in surfaces {
        for triangle in &surface.triangles {
            let [Some(a), Some(b), Some(c)] = triangle.map(|index| surface.vertices.get(index as usize)) else {
                continue;
            };
            let corners = [a, b, c].map(project);
            cover(corners.map(|corner| corner.xy()), count, |at, weights| {
                let nearness = weights.dot(corners.map(|corner| corner.z).into());
                let sample = &mut samples[(at.y * count + at.x) as usize];
                if nearness > sample.0
                    && let Some(color) = surface.color_at(a.uv * weights.x + b.uv * weights.y + c.uv * weights.z)
                {
                    let tint = a.color * weights.x + b.color * weights.y + c.color * weights.z;
                    let normal = a.normal * weights.x + b.normal * weights.y + c.normal * weights.z;
                    *sample = (nearness, Pixel { color: color * tint, normal, coverage: 1.0 });
                }
            });
        }
    }
    let of_pixel = |index: i32| {
        let corner = ivec2(index % side, index / side) * SAMPLES;
        let places = (0..SAMPLES * SAMPLES).map(|step| corner + ivec2(step % SAMPLES, step / SAMPLES));
        mean(places.map(|at| samples[(at.y * count + at.x) as usize].1))
    };
    (0..side * side).map(of_pixel).collect()
}

/// Visits the samples whose middles lie in a triangle, with the weight of each corner there.
fn cover([a, b, c]: [Vec2; 3], count: i32, mut visit: impl FnMut(IVec2, Vec3)) {
    let area = (b - a).perp_dot(c - a);
    let first = a.min(b).min(c).round().as_ivec2().max(IVec2::ZERO);
    let end = a.max(b).max(c).round().as_ivec2().min(IVec2::splat(count));
    for y in first.y..end.y {
        for x in first.x..end.x {
            let at = ivec2(x, y).as_vec2() + 0.5;
            let weights =
                Vec3::new((c - b).perp_dot(at - b), (a - c).perp_dot(at - c), (b - a).perp_dot(at - a)) / area;
            if weights.cmpge(Vec3::ZERO).all() && weights.is_finite() {
                visit(ivec2(x, y), weights);
            }
        }
    }
}

fn mean(pixels: impl ExactSizeIterator<Item = Pixel>) -> Pixel {
    let count = pixels.len() as f32;
    let mut sum = Pixel::default();
    for pixel in pixels {
        sum.color += pixel.color * pixel.coverage;
        sum.normal += pixel.normal * pixel.coverage;
        sum.coverage += pixel.coverage;
    }
    let covered = sum.coverage.max(1e-9);
    Pixel { color: sum.color / covered, normal: sum.normal / covered, coverage: sum.coverage / count }
}

fn bytes(color: Vec3, coverage: f32) -> [u8; 4] {
    [srgb_byte(color.x), srgb_byte(color.y), srgb_byte(color.z), (coverage * 255.0 + 0.5) as u8]
}

/// Returns two pictures of all the views, row after row: the sRGB colour with the coverage, and the normal.
pub fn impostor(surfaces: &[Surface], frame: Frame) -> [Vec<[u8; 4]>; 2] {
    let of_view = |index: i32| {
        let angles = [(index % VIEWS.x) as f32 * TAU / VIEWS.x as f32, (index / VIEWS.x) as f32 * ELEVATION_STEP];
        let mut pixels = draw(surfaces, frame.middle, frame.half_size(angles[1]), angles, VIEW_SIDE);
        // Filtering mixes in the empty pixels, so they take the mean of the rest.
        let filling = Pixel { coverage: 0.0, ..mean(pixels.iter().copied()) };
        pixels.iter_mut().filter(|pixel| pixel.coverage == 0.0).for_each(|pixel| *pixel = filling);
        pixels
    };
    let views: Vec<_> = (0..VIEWS.x * VIEWS.y).into_par_iter().map(of_view).collect();
    let size = VIEWS * VIEW_SIDE;
    let of_texel = |index: i32| {
        let at = ivec2(index % size.x, index / size.x);
        let [view, within] = [at / VIEW_SIDE, at % VIEW_SIDE];
        let pixel = views[(view.y * VIEWS.x + view.x) as usize][(within.y * VIEW_SIDE + within.x) as usize];
        let normal = (pixel.normal.normalize_or(Vec3::Y) * 127.0 + 128.0).extend(255.0);
        (bytes(pixel.color, pixel.coverage), normal.to_array().map(|value| value as u8))
    };
    let (colors, normals) = (0..size.x * size.y).map(of_texel).unzip();
    [colors, normals]
}

/// Returns a lit, square picture of it from a little above, in sRGB with its coverage.
pub fn thumbnail(surfaces: &[Surface], frame: Frame, side: i32) -> Vec<[u8; 4]> {
    /// The azimuth and the elevation, in radians.
    const ANGLES: [f32; 2] = [0.5, 0.25];
    const AMBIENT: f32 = 0.9;
    const SUNLIGHT: f32 = 1.3;
    let sun = Vec3::new(-0.3, 0.7, 0.65);
    let half_size = Vec2::splat(frame.half_size(ANGLES[1]).max_element() / MARGIN);
    let lit = |pixel: Pixel| bytes(pixel.color * (AMBIENT + SUNLIGHT * pixel.normal.dot(sun).max(0.0)), pixel.coverage);
    draw(surfaces, frame.middle, half_size, ANGLES, side).into_iter().map(lit).collect()
}

/// Returns a hash of some measures of a prop. It is stored with impostors, so it must never change.
pub fn fingerprint(measures: &[f32]) -> u32 {
    // Saving as text moves the last bits, and the odd factor keeps round numbers off the rounding's edges.
    measures.iter().fold(1, |hash, measure| mix(hash ^ (measure * 97.31).round() as i32 as u32))
}
