//! Places the meshes that a style repeats along its line.

use super::layout::{Ending, Layout};
use super::row::{Row, SIDES, row_at};
use super::site::{Bed, Site};
use crate::model::style::{Details, Model, Placement, Repeat};
use glam::{Affine3A, Vec2, Vec3};

/// A mesh keeps this many metres from other beds and from platforms.
const MARGIN: f64 = 0.6;
/// A bed that is further than this below or above it is not in its way, in metres.
const HEADROOM: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Repeated {
    pub model: Model,
    pub place: Affine3A,
    pub details: Details,
}

/// Returns each with its offset.
pub fn plan(site: &Site, layout: &Layout) -> Vec<(f64, Repeated)> {
    let mut placed = Vec::new();
    for repeat in &site.line.kit.style.repeats {
        let mut add = |offset: f64, place: Option<Affine3A>| {
            if let Some(place) = place {
                placed.push((offset, Repeated { model: repeat.model, place, details: repeat.details }));
            }
        };
        let rows = &layout.rows;
        let length = rows[rows.len() - 1].offset;
        if repeat.placement == Placement::Ends {
            for end in (0..2).filter(|&end| layout.endings[end] == Ending::Free) {
                let offset = if end == 0 { f64::from(repeat.start) } else { length - f64::from(repeat.start) };
                add(offset, at_end(repeat, &row_at(rows, offset), SIDES[end]));
            }
            continue;
        }
        let spacing = f64::from(repeat.spacing);
        let first = f64::from(repeat.start).rem_euclid(spacing);
        let last = if repeat.joins_up { length - spacing } else { length };
        for count in (0..).take_while(|&count| first + spacing * f64::from(count) <= last) {
            let offset = first + spacing * f64::from(count);
            let signs: &[f32] = match repeat.placement {
                Placement::Left => &SIDES[..1],
                Placement::Right => &SIDES[1..],
                Placement::Both => &SIDES,
                Placement::Alternating => &SIDES[count as usize % 2..][..1],
                Placement::Middle | Placement::Ends => &[0.0],
            };
            for &sign in signs {
                add(offset, beside(site, repeat, rows, offset, sign));
            }
        }
    }
    placed
}

/// Its -Z points out of the line. `way` is -1 at the start and 1 at the end.
fn at_end(repeat: &Repeat, row: &Row, way: f32) -> Option<Affine3A> {
    let origin = row.place(Vec2::new(repeat.distance * way, repeat.height));
    row.stretch.is_in(repeat.spans).then(|| frame(row.right() * way, Vec3::Y, -row.ahead * way, origin))
}

/// Its +X points away from the line. One in the middle leans with the bed, and the others stand upright.
fn beside(site: &Site, repeat: &Repeat, rows: &[Row], offset: f64, sign: f32) -> Option<Affine3A> {
    let (row, origin) = foot(site, repeat, rows, offset, sign)?;
    let facing = if sign < 0.0 { -1.0 } else { 1.0 };
    let outward = if sign == 0.0 { row.arms[1].normalize_or(row.right()) } else { row.right() * facing };
    let up = if sign == 0.0 { outward.cross(row.ahead) } else { Vec3::Y };
    if !repeat.joins_up {
        return Some(frame(outward, up, -row.ahead * facing, origin));
    }
    let (_, next) = foot(site, repeat, rows, offset + f64::from(repeat.spacing), sign)?;
    let back = (origin - next) * facing / (repeat.model.bounds[1].z - repeat.model.bounds[0].z).max(1e-3);
    let centre = repeat.model.bounds[0].z.midpoint(repeat.model.bounds[1].z);
    Some(frame(up.cross(back).normalize_or(outward), up, back, origin.midpoint(next) - back * centre))
}

/// Returns the row and the place at which it stands, unless it has none or that is on something else.
fn foot(site: &Site, repeat: &Repeat, rows: &[Row], offset: f64, sign: f32) -> Option<(Row, Vec3)> {
    let row = row_at(rows, offset);
    if !row.stretch.is_in(repeat.spans) {
        return None;
    }
    if sign == 0.0 {
        return Some((row, row.place(Vec2::new(repeat.distance, repeat.height))));
    }
    let flare = row.flares[usize::from(sign > 0.0)];
    let mut at = row.place(Vec2::X * sign * (row.half_width + flare + repeat.distance));
    if row.stretch.is_on_earthworks() && flare + repeat.distance > 0.0 {
        at.y = site.ground_under(at)?;
    }
    let top = f64::from(at.y + repeat.height + repeat.model.bounds[1].y) + HEADROOM;
    let is_in_the_way = |bed: &Bed| (f64::from(at.y) - HEADROOM..top).contains(&bed.height);
    let point = rows.partition_point(|row| row.offset < offset).min(rows.len() - 1);
    let is_clear = site.highest_near([at].into_iter(), point, MARGIN, is_in_the_way).is_none();
    is_clear.then_some((row, at + Vec3::Y * repeat.height))
}

fn frame(x: Vec3, y: Vec3, z: Vec3, origin: Vec3) -> Affine3A {
    Affine3A::from_cols(x.into(), y.into(), z.into(), origin.into())
}
