//! Where tunnels begin, what covers them, and the head wall and wing walls at each mouth.
//!
//! The head wall is set into the face that ends the cutting. The wing walls line the notch in front of it, and a shell
//! covers the tunnel behind it until the hill does.

use super::Styled;
use super::bridge::on_side;
use super::kit::{Kit, LINING_FOOT};
use super::mesh::Mason;
use super::row::{Cover, Row, SIDES};
use super::site::Site;
use crate::geometry::outline::mirrored;
use crate::math::{lerp, smoothstep};
use crate::model::rail::Structure;
use crate::model::style::Masonry;
use crate::terrain::Terrain;
use glam::{Affine3A, Vec2, Vec3, vec2};

/// The head wall stands where the ground over the line has reached this share of the tunnel's height.
const FACE_SHARE: f32 = 0.45;
// The rest are in metres.
const DEEPEST_SETBACK: f64 = 20.0;
/// Daylight fades over this distance, to this share.
const DAYLIGHT: f64 = 26.0;
const DARKEST: f32 = 0.3;
const SEEN_FROM_AFAR: f64 = 30.0;
/// The head wall goes this far above and beside the tunnel's shell.
const PARAPET: f32 = 1.0;
const SHOULDER: f32 = 1.8;
const RING: f32 = 0.7;
const RELIEF: f32 = 0.15;
const COPING: f32 = 0.3;
/// A wing wall ends this far in front of the face, at this height, and is splayed by this for each metre.
const WING_LEAD: f64 = 3.0;
const WING_END_HEIGHT: f32 = 0.9;
const SPLAY: f32 = 0.1;
const WING_THICKNESS: f32 = 0.9;

/// One end of a tunnel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mouth {
    /// The offsets of the head wall's front and its back.
    pub wall: [f64; 2],
    /// The offset at which the wing walls end. There are none at a bridge.
    pub wing_end: Option<f64>,
    /// The height of the lowest ground under it, from the bed.
    pub foot: f32,
}

/// Gives each row in a tunnel its cover and its shade, and returns the mouths.
pub fn cover_tunnels(rows: &mut [Row], line: &Styled, terrain: &Terrain) -> Vec<Mouth> {
    let ribbon = &*line.ribbon;
    let outside = line.kit.tube.outside;
    let count = ribbon.structures.len();
    let cover_over = |row: &Row, x: f32| {
        let at = row.place(Vec2::X * x);
        terrain.height(glam::DVec2::new(at.x.into(), at.z.into())).map_or(0.0, |ground| ground - at.y)
    };
    let mut mouths = Vec::new();
    for (_, segments) in ribbon.structure_runs().into_iter().filter(|run| run.0 == Structure::Tunnel) {
        let beyond = [
            segments.start.checked_sub(1).or(ribbon.is_closed().then_some(count - 1)),
            Some(segments.end).filter(|&next| next < count).or(ribbon.is_closed().then_some(0)),
        ];
        let mut lined = segments.clone();
        let mut fronts = [f64::NEG_INFINITY, f64::INFINITY];
        for end in 0..2 {
            let point_at = |step: usize| if end == 0 { segments.start + step } else { segments.end - step };
            let outer = beyond[end].map(|segment| ribbon.structures[segment]);
            let is_in_hill = |step: usize| cover_over(&rows[point_at(step)], 0.0) >= FACE_SHARE * line.kit.tube.bore.y;
            // A line that starts in a tunnel has a mouth there only if it starts in the open.
            if outer == Some(Structure::Tunnel) || outer.is_none() && is_in_hill(0) || segments.len() < 2 {
                continue;
            }
            let furthest = (DEEPEST_SETBACK as usize).min(segments.len() / 3);
            let setback = (0..=furthest).find(|&step| is_in_hill(step)).unwrap_or(0);
            let [front, back] = [setback, setback + 1].map(|step| &rows[point_at(step)]);
            let outward = (front.offset - back.offset).signum();
            let wing_end = (outer != Some(Structure::Bridge)).then(|| rows[point_at(0)].offset + outward * WING_LEAD);
            let half = outside.x + SHOULDER;
            let near =
                (0..=setback + 1).flat_map(|step| [-half, 0.0, half].map(|x| cover_over(&rows[point_at(step)], x)));
            mouths.push(Mouth { wall: [front.offset, back.offset], wing_end, foot: near.fold(0.0, f32::min) });
            fronts[end] = front.offset;
            let first_lined = point_at(setback + usize::from(has_head_wall(&line.kit)));
            if end == 0 { lined.start = first_lined } else { lined.end = first_lined }
        }
        for point in segments.start..=segments.end {
            let depth = (rows[point].offset - fronts[0]).min(fronts[1] - rows[point].offset);
            rows[point].shade = lerp(1.0, DARKEST, smoothstep((depth / DAYLIGHT) as f32));
            if lined.contains(&point) {
                let is_thin =
                    |row: &Row| [-outside.x, 0.0, outside.x].iter().any(|&x| cover_over(row, x) < outside.y + 0.5);
                rows[point].stretch.cover = match is_thin(&rows[point]) || is_thin(&rows[point + 1]) {
                    true => Cover::Shell,
                    false if depth > SEEN_FROM_AFAR => Cover::Deep,
                    false => Cover::Ground,
                };
            }
        }
    }
    mouths
}

fn has_head_wall(kit: &Kit) -> bool {
    kit.style.portal.is_some() && kit.style.portal_model.is_none()
}

/// Says so if a line's free end is inside a hill, where there can be no portal.
pub fn report_buried_end(site: &Site, row: &Row) -> Option<crate::model::diagnostic::Diagnostic> {
    let what = "ends inside a tunnel, so that end has no portal. Lead it out into the open, or onto another line.";
    (row.stretch.cover >= Cover::Ground && site.line.kit.style.portal.is_some()).then(|| site.report(row, what))
}

impl Mouth {
    /// Returns the offsets between which it lies.
    pub fn extent(&self) -> [f64; 2] {
        let ends = [self.wall[1], self.wing_end.unwrap_or(self.wall[0])];
        [ends[0].min(ends[1]), ends[0].max(ends[1])]
    }

    pub fn build(&self, kit: &Kit, mason: &mut Mason) {
        let Some(masonry) = kit.style.portal else { return };
        let outward = (self.wall[0] - self.wall[1]).signum();
        if let Some(model) = kit.style.portal_model {
            let row = mason.row(self.wall[0]);
            let out = row.ahead * outward as f32;
            let place = Affine3A::from_cols(Vec3::Y.cross(out).into(), Vec3::Y.into(), out.into(), row.middle.into());
            return mason.mesh.add_copy(model, place);
        }
        let bottom = self.foot - mason.quality.footing;
        let corner = kit.tube.outside + vec2(SHOULDER, PARAPET);
        let mut opening = kit.tube.opening.clone();
        let last = opening.len() - 1;
        for end in [0, last] {
            opening[end].y = bottom.min(-LINING_FOOT);
        }
        let frame =
            [[-corner.x, bottom], [-corner.x, corner.y], [corner.x, corner.y], [corner.x, bottom]].map(Vec2::from);
        let wall: Vec<_> = opening[..1].iter().chain(&frame).chain(opening.iter().rev()).copied().collect();
        mason.solid(masonry.material, &self.wall.map(|offset| (offset, wall.clone())));
        if mason.quality.has_trim() {
            self.trim(masonry, &opening, corner, mason);
        }
        for sign in SIDES {
            self.wing(masonry, kit, sign, bottom, mason);
        }
    }

    /// Adds the ring around the opening, a string course above it, and the coping.
    fn trim(&self, masonry: Masonry, opening: &[Vec2], corner: Vec2, mason: &mut Mason) {
        let [front, back] = self.wall;
        let relief = (front - back).signum() * f64::from(RELIEF);
        let left = &opening[..=opening.len() / 2];
        let grown = |index: usize| {
            let [before, after] = [index.max(1) - 1, index + 1].map(|near| opening[near]);
            let [arriving, leaving] = [opening[index] - before, after - opening[index]].map(Vec2::normalize_or_zero);
            let outward = (arriving + leaving).normalize_or(Vec2::Y).perp();
            opening[index] + outward * RING / outward.dot(leaving.perp()).max(0.5)
        };
        let outer_left: Vec<_> = (0..left.len()).map(grown).collect();
        let outer = [outer_left.clone(), mirrored(&outer_left[..left.len() - 1])].concat();
        let ring: Vec<_> = opening[..1].iter().chain(&outer).chain(opening.iter().rev()).copied().collect();
        let outlines = [(front + relief, ring.clone()), (front, ring)];
        mason.loft(masonry.trim_material, &outlines);
        mason.end(masonry.trim_material, front + relief, &outlines[0].1, relief > 0.0);

        let half = corner.x + RELIEF;
        mason.block(
            masonry.trim_material,
            [front + relief, back - relief],
            [-half, half],
            [corner.y, corner.y + COPING],
        );
        let course = corner.y - PARAPET;
        mason.block(
            masonry.trim_material,
            [front + relief, back - relief],
            [-half, half],
            [course, course + COPING * 0.7],
        );
    }

    fn wing(&self, masonry: Masonry, kit: &Kit, sign: f32, bottom: f32, mason: &mut Mason) {
        let Some(wing_end) = self.wing_end else { return };
        let inner = kit.tube.opening.iter().map(|point| point.x).fold(0.0, f32::max) + RING * 0.5;
        let inner = inner.min(kit.tube.bore.x - 0.05);
        let outer = kit.tube.outside.x.max(inner + WING_THICKNESS);
        let splay = SPLAY * (WING_LEAD as f32);
        let ends = [(self.wall[0], 0.0, kit.tube.bore.y * 0.8), (wing_end, splay, WING_END_HEIGHT)];
        let outline = |[left, right]: [f32; 2], [low, high]: [f32; 2]| {
            on_side(sign, &[[left, low], [left, high], [right, high], [right, low], [left, low]])
        };
        let wall = ends.map(|(offset, splay, top)| (offset, outline([inner + splay, outer + splay], [bottom, top])));
        mason.solid(masonry.material, &wall);
        if mason.quality.has_trim() {
            let coping = ends.map(|(offset, splay, top)| {
                (offset, outline([inner + splay - 0.08, outer + splay + 0.08], [top, top + COPING * 0.7]))
            });
            mason.solid(masonry.trim_material, &coping);
        }
    }
}
