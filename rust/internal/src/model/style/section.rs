//! A cross-section that is swept along a line.

use super::{Asset, Details, Spans};
use crate::geometry::outline::crosses_itself;
use crate::setting::Setting;
use glam::Vec2;

pub const MAX_POINTS: usize = 64;
/// A point lies within this many metres of the middle of the line.
const MAX_SIZE: f32 = 100.0;
/// Dashes are at least this many metres apart.
const LEAST_PERIOD: f32 = 0.2;

pub const BED_WIDTH: Setting = Setting::new("bed_width", 0.0, [0.0, 200.0]).slider(0.0, 40.0, 0.1).unit("m");
pub const DASH_LENGTH: Setting = Setting::new("dash_length", 0.0, [0.0, 1000.0]).slider(0.0, 20.0, 0.01).unit("m");
pub const DASH_GAP: Setting = Setting::new("dash_gap", 0.0, [0.0, 1000.0]).slider(0.0, 20.0, 0.01).unit("m");

/// What a section does where its line meets another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// It merges with the other line's base, and lies under its way: ballast, sleepers, a verge.
    #[default]
    Base,
    /// It is made flat, raised to the other line's way or rails, and merged: a carriageway, a path.
    Way,
    /// It runs through anything but another rail.
    Rail,
    /// It stops at the edge of the other line's way or base.
    Marking,
    /// It stops at the edge of the other line's bed: a parapet, a fence.
    Barrier,
    /// It is there only within the other line's way, and takes its place: the panels of a level crossing.
    Crossing,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Section {
    /// Metres to the right of the line's middle, and above its bed.
    pub points: Vec<Vec2>,
    pub closed: bool,
    /// Whether it is repeated on the other side.
    pub mirrored: bool,
    /// The width of bed that it is drawn for. Above 0, it keeps its distance from the edges of any other bed.
    pub bed_width: f32,
    pub role: Role,
    pub material: Option<Asset>,
    /// Whether V runs along the line, rather than U.
    pub turns_texture: bool,
    /// With both above 0, it is drawn in dashes.
    pub dash_length: f32,
    pub dash_gap: f32,
    pub spans: Spans,
    pub details: Details,
    pub collides: bool,
}

impl Section {
    pub fn is_dashed(&self) -> bool {
        self.dash_length > 0.0 && self.dash_gap > 0.0
    }

    /// Whether it is carried round the end of a line in a half circle.
    pub fn goes_round_ends(&self) -> bool {
        let is_on_ground = self.spans.0 & Spans::EARTHWORKS.0 != 0;
        is_on_ground && !self.is_dashed() && matches!(self.role, Role::Base | Role::Way | Role::Marking)
    }

    /// Drops repeated points. The error is the cause and the fix, if it cannot be swept.
    pub(super) fn repair(&mut self) -> Result<(), String> {
        if self.points.len() > MAX_POINTS {
            return Err(format!("it has {} points. Keep it to {MAX_POINTS}", self.points.len()));
        }
        if let Some(point) = self.points.iter().position(|point| !point.abs().cmple(Vec2::splat(MAX_SIZE)).all()) {
            return Err(format!(
                "point {point} is not a number, or is over {MAX_SIZE} m from the line. Move it closer"
            ));
        }
        self.points.dedup_by(|next, last| next.distance(*last) < 1e-4);
        if self.points.len() > 2 && self.points.first() == self.points.last() {
            self.points.pop();
            self.closed = true;
        }
        let least = if self.closed { 3 } else { 2 };
        if self.points.len() < least {
            return Err(format!("it has fewer than {least} different points. Add some"));
        }
        if crosses_itself(&self.points, self.closed) {
            return Err("its outline crosses itself. List its points in order, from left to right over the top".into());
        }
        for (setting, value) in
            [(BED_WIDTH, self.bed_width), (DASH_LENGTH, self.dash_length), (DASH_GAP, self.dash_gap)]
        {
            super::accept(setting, value)?;
        }
        if self.is_dashed() && self.dash_length + self.dash_gap < LEAST_PERIOD {
            return Err(format!("a dash and its gap are under {LEAST_PERIOD} m together. Lengthen one"));
        }
        Ok(())
    }
}
