//! Collects polygons into one surface for each material.

mod cutout;
mod mason;
mod neighbour;
mod sweep;

pub use cutout::Cutout;
pub use mason::Mason;
pub use neighbour::{Neighbour, cutouts_for};
pub use sweep::sweep;

use crate::model::style::{Asset, Model};
use glam::{Affine3A, Vec2, Vec3, Vec4};

/// A polygon with less than this many square metres is dropped.
const LEAST_AREA: f32 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    /// In metres.
    pub uv: Vec2,
    pub shade: f32,
}

impl Corner {
    fn toward(&self, other: &Self, share: f32) -> Self {
        Self {
            position: self.position + (other.position - self.position) * share,
            normal: self.normal.lerp(other.normal, share),
            uv: self.uv.lerp(other.uv, share),
            shade: self.shade + (other.shade - self.shade) * share,
        }
    }
}

/// Triangles with one material. Their fronts are clockwise.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    pub material: Option<Asset>,
    pub corners: Vec<Corner>,
    /// The way that U grows at each corner, and in W whether V grows to its left or its right.
    pub tangents: Vec<Vec4>,
    pub indices: Vec<u32>,
}

/// One of the caller's meshes, and everywhere that it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Copies {
    pub model: Model,
    pub places: Vec<Affine3A>,
}

impl Copies {
    /// Returns the triangles of them all, given those of the mesh.
    pub fn triangles(&self, model: &[[Vec3; 3]]) -> impl Iterator<Item = [Vec3; 3]> {
        let placed = |place: Affine3A| {
            let order = if place.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
            model.iter().map(move |corners| order.map(|corner| place.transform_point3(corners[corner])))
        };
        self.places.iter().copied().flat_map(placed)
    }
}

/// What is made of some pieces of a line, in the terrain's space.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub surfaces: Vec<Surface>,
    pub copies: Vec<Copies>,
}

impl Mesh {
    /// Returns the triangles of its surfaces.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.surfaces.iter().flat_map(|surface| {
            let triangles = surface.indices.as_chunks().0.iter();
            triangles.map(|corners: &[u32; 3]| corners.map(|corner| surface.corners[corner as usize].position))
        })
    }

    pub fn is_empty(&self) -> bool {
        self.surfaces.is_empty() && self.copies.is_empty()
    }

    pub(super) fn add_copy(&mut self, model: Model, place: Affine3A) {
        match self.copies.iter_mut().find(|copies| copies.model == model) {
            Some(copies) => copies.places.push(place),
            None => self.copies.push(Copies { model, places: vec![place] }),
        }
    }

    /// Adds what the cut-outs leave of a convex polygon, which goes anticlockwise as seen from its front.
    fn add(&mut self, material: Option<Asset>, corners: &[Corner], cutouts: &[Cutout]) {
        match cutout::subtract(corners, cutouts) {
            None => self.add_whole(material, corners),
            Some(parts) => parts.iter().for_each(|part| self.add_whole(material, part)),
        }
    }

    /// Like [`Self::add`], for a solid. One that may be cut open gets an inside too, so that nothing shows through it.
    fn add_solid(&mut self, material: Option<Asset>, corners: &[Corner], cutouts: &[Cutout]) {
        self.add(material, corners, cutouts);
        if !cutouts.is_empty() {
            let turned = |corner: &Corner| Corner { normal: -corner.normal, ..*corner };
            // It starts at the same corner, so that a twisted polygon is divided into the same triangles.
            let inside: Vec<_> = corners[..1].iter().chain(corners[1..].iter().rev()).map(turned).collect();
            self.add(material, &inside, cutouts);
        }
    }

    fn add_whole(&mut self, material: Option<Asset>, corners: &[Corner]) {
        let area_of = |second: usize| {
            let [along, across] = [second, second + 1].map(|corner| corners[corner].position - corners[0].position);
            along.cross(across).length() * 0.5
        };
        let mut fan = (1..corners.len() - 1).filter(|&second| area_of(second) > LEAST_AREA).peekable();
        let Some(&second) = fan.peek() else { return };
        let tangent = tangent_of([&corners[0], &corners[second], &corners[second + 1]]);
        let known = self.surfaces.iter().position(|surface| surface.material == material);
        let place = known.unwrap_or_else(|| {
            self.surfaces.push(Surface { material, ..Surface::default() });
            self.surfaces.len() - 1
        });
        let surface = &mut self.surfaces[place];
        let first = surface.corners.len() as u32;
        surface.indices.extend(fan.flat_map(|second| [first, first + second as u32 + 1, first + second as u32]));
        surface.corners.extend_from_slice(corners);
        surface.tangents.extend(corners.iter().map(|_| tangent));
    }
}

fn tangent_of([a, b, c]: [&Corner; 3]) -> Vec4 {
    let [first, second] = [b, c].map(|corner| corner.position - a.position);
    let [first_uv, second_uv] = [b, c].map(|corner| corner.uv - a.uv);
    let turn = first_uv.perp_dot(second_uv).signum();
    let along_u = (first * second_uv.y - second * first_uv.y) * turn;
    // A normal map's green points up the picture, against V.
    along_u.normalize_or(first.normalize_or(Vec3::X)).extend(-turn)
}
