//! Decides what is drawn for a model at each distance: its levels, their fades, and what casts its shadows.

use super::fading::{Copies, Zones, can_fade, is_dithered_by_engine};
use crate::prop::{Model, Piece};
use godot::classes::geometry_instance_3d::ShadowCastingSetting as Shadows;

/// A scatter's settings for drawing. The distances are infinite for no limit.
#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    pub view_distance: f32,
    pub shadows: Shadows,
    pub shadow_distance: f32,
    /// The share of its distance that a change of level takes.
    pub fade: f32,
    /// An orthogonal camera shows every prop as large as it would be from one distance, wherever that camera stands.
    pub fixed_distance: Option<f32>,
}

/// One end of the distances at which a batch shows. The engine measures those to the batch's middle.
#[derive(Clone, Copy)]
pub enum Edge {
    /// The whole batch changes as its middle passes this.
    Middle(f32),
    /// The batch shows for as long as any of its props is on the right side of this.
    Props(f32),
}

impl Edge {
    pub fn distance(self) -> f32 {
        let (Self::Middle(distance) | Self::Props(distance)) = self;
        distance
    }

    /// Returns the distance to the middle, where the props lie up to `outward` beyond it. The engine takes 0 for none.
    pub fn for_batch(self, outward: f32) -> f32 {
        let distance = if let Self::Props(distance) = self { distance + outward } else { self.distance() };
        if distance.is_finite() { distance.max(0.0) } else { 0.0 }
    }
}

/// Which of a scatter's two sets of tiles a batch is in.
#[derive(Clone, Copy, PartialEq)]
pub enum Grain {
    /// These get small near a viewer, so that few meshes are drawn beyond their range or out of view.
    Fine,
    /// These stay large, and so few, for impostors that need no tile to tell them where to start.
    Coarse,
}

/// One batch of each tile.
pub struct Draw {
    pub piece: Piece,
    pub edges: [Edge; 2],
    pub has_instance_data: bool,
}

impl Draw {
    fn new(piece: Piece, edges: [Edge; 2]) -> Self {
        Self { has_instance_data: piece.has_shader(), piece, edges }
    }

    pub fn grain(&self) -> Grain {
        let starts_by_tile = matches!(self.edges[0], Edge::Middle(begin) if begin > 0.0);
        if self.piece.is_impostor && !starts_by_tile { Grain::Coarse } else { Grain::Fine }
    }
}

impl Look {
    /// Returns the look for orthogonal cameras. It is the same for all distances between two changes of level.
    pub fn seen_from(self, distance: f32, models: &[Model]) -> Self {
        let ranges = models.iter().flat_map(|model| &model.pieces).flat_map(|piece| piece.range);
        let changes = ranges.chain([self.view_distance, self.shadow_distance]);
        Self { fixed_distance: Some(changes.filter(|&change| change <= distance).fold(0.0, f32::max)), ..self }
    }

    pub fn draws(self, model: &Model, copies: &mut Copies) -> Vec<Draw> {
        let Some(distance) = self.fixed_distance else { return self.draws_by_distance(model, copies) };
        let all = Self { fade: 0.0, ..self }.draws_by_distance(model, copies).into_iter();
        let shown = all.filter(|draw| (draw.edges[0].distance()..draw.edges[1].distance()).contains(&distance));
        let everywhere = [Edge::Middle(0.0), Edge::Props(f32::INFINITY)];
        shown.map(|draw| Draw::new(Piece { range_properties: Vec::new(), ..draw.piece }, everywhere)).collect()
    }

    fn draws_by_distance(self, model: &Model, copies: &mut Copies) -> Vec<Draw> {
        // A level that cannot fade changes with its whole batch, and then so must those beside it.
        let fades =
            self.fade > 0.0 && model.pieces.iter().flat_map(Piece::materials).all(|material| can_fade(&material));
        let has_own_shadows = fades || model.shadow_level > 0 || self.shadow_distance.is_finite();
        let first_caster = self.first_caster(model);
        let mut draws = Vec::new();
        for piece in model.pieces.iter().filter(|piece| piece.range[0] < self.view_distance) {
            let shadows = self.shadows_of(piece);
            let is_seen = piece.shadows != Shadows::SHADOWS_ONLY && self.shadows != Shadows::SHADOWS_ONLY;
            let seen = Piece { shadows: if has_own_shadows { Shadows::OFF } else { shadows }, ..piece.clone() };
            if is_seen && fades {
                draws.extend(self.faded(seen, copies));
            } else if is_seen {
                draws.push(Draw::new(seen, edges_within(piece.range, self.view_distance)));
            }
            let [begin, end] = piece.range;
            let farthest = self.shadow_distance.min(self.view_distance);
            if shadows != Shadows::OFF && (has_own_shadows || !is_seen) && end > first_caster && begin < farthest {
                let range = [if begin <= first_caster { 0.0 } else { begin }, end];
                draws.push(Draw::new(
                    Piece { shadows: Shadows::SHADOWS_ONLY, ..piece.clone() },
                    edges_within(range, farthest),
                ));
            }
        }
        draws
    }

    fn shadows_of(self, piece: &Piece) -> Shadows {
        if self.shadows == Shadows::ON || piece.shadows == Shadows::OFF { piece.shadows } else { self.shadows }
    }

    /// Returns where the finest level that is to cast shadows starts.
    fn first_caster(self, model: &Model) -> f32 {
        let mut starts: Vec<_> = model.pieces.iter().map(|piece| piece.range[0]).collect();
        starts.sort_by(f32::total_cmp);
        starts.dedup();
        let casts = |start: &f32| {
            let mut level = model.pieces.iter().filter(|piece| piece.range[0] == *start);
            *start < self.shadow_distance.min(self.view_distance) && level.any(|piece| piece.shadows != Shadows::OFF)
        };
        starts.into_iter().take(model.shadow_level + 1).rfind(casts).filter(|_| model.shadow_level > 0).unwrap_or(0.0)
    }

    /// The engine's own materials dither one way only, and not so that two levels add up. So with those the next level
    /// comes in whole before the last goes, and a middle level has a batch for each of its ends.
    fn faded(self, piece: Piece, copies: &mut Copies) -> Vec<Draw> {
        let [begin, end] = piece.range;
        let is_by_engine = piece.materials().iter().any(is_dithered_by_engine);
        let overlap = if is_by_engine { self.fade / 2.0 } else { 0.0 };
        let around = |distance: f32, shift: f32| [-0.5, 0.5].map(|side| distance * (1.0 + side * self.fade + shift));
        let coming = (begin > 0.0).then(|| around(begin, -overlap));
        let going = match end < self.view_distance {
            true => Some(around(end, overlap)),
            false => self.view_distance.is_finite().then(|| around(self.view_distance, -self.fade / 2.0)),
        };
        let first = Edge::Props(coming.map_or(0.0, |zone| zone[0]));
        let last = Edge::Props(going.map_or(f32::INFINITY, |zone| zone[1]));
        let parts = match coming.zip(going).filter(|_| is_by_engine) {
            Some(([_, arrived], [leaving, _])) => {
                let middle = Edge::Middle(arrived.midpoint(leaving));
                vec![(Zones { coming, going: None }, [first, middle]), (Zones { coming: None, going }, [middle, last])]
            }
            None => vec![(Zones { coming, going }, [first, last])],
        };
        let of_part = |(zones, edges): (Zones, [Edge; 2])| {
            let materials = piece.materials().into_iter().map(|material| copies.faded(material, zones)).collect();
            Draw::new(Piece { range_properties: Vec::new(), ..piece.clone() }.with_materials(materials), edges)
        };
        parts.into_iter().map(of_part).collect()
    }
}

fn edges_within([begin, end]: [f32; 2], farthest: f32) -> [Edge; 2] {
    [Edge::Middle(begin), if end < farthest { Edge::Middle(end) } else { Edge::Props(farthest) }]
}
