//! A style made ready for one line: each cross-section turned, mirrored and measured, with the deck and the lining.

use super::row::{Cover, Row, Stretch};
use super::{Detail, Quality};
use crate::geometry::outline::{self, is_clockwise, mirrored, rectangle};
use crate::grid::Lattice;
use crate::model::rail::TunnelProfile;
use crate::model::style::{Bridge, Details, LineStyle, Role, Section, Spans};
use crate::solve::cave;
use crate::solve::footprint::Ribbon;
use glam::{Vec2, vec2};
use std::sync::Arc;

/// A deck reaches this far beyond the bed, and its top is this far above it, in metres.
pub const DECK_OVERHANG: f32 = 0.5;
pub const DECK_TOP: f32 = 0.02;
/// A point within this many metres of the middle stays there, however wide the bed.
const CENTRAL: f32 = 0.25;
/// Two sides are shaded as one curve if the cosine between them is above this.
const SMOOTH: f32 = 0.9;
/// Rails stand this many metres above a road that crosses them.
const RAIL_PROUD: f32 = 0.025;
/// A lining goes this far into the floor, and its shell is this thick, in metres.
pub const LINING_FOOT: f32 = 0.5;
const SHELL: f32 = 0.6;
const SHELL_FOOT: f32 = 4.0;
/// A bench is this many cells wide and high.
const BENCH: Vec2 = vec2(0.85, 0.5);
/// It keeps this many metres from the bed, and takes at most this share of the bore's height.
const BENCH_GAP: f32 = 0.05;
const BENCH_HEIGHT_SHARE: f32 = 0.25;
/// A lining's walls stand this many cells inside the bore.
const LINING_INSET_CELLS: f64 = 0.6;
/// A slab takes this share of the deck's depth, up to this many metres.
const SLAB_SHARE: f32 = 0.3;
const THICKEST_SLAB: f32 = 0.45;
/// These have a bit for each level of detail, with the nearest as the lowest.
const UP_TO_MIDDLE: Details = Details(0b0011);
const UP_TO_FAR: Details = Details(0b0111);
const ONLY_DISTANT: Details = Details(0b1000);
/// The straight pieces in half of a lining's roof.
const ROOF_STEPS: usize = 7;

/// A section as one chain of points, which goes clockwise as seen from behind.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// If it is closed, its last point repeats its first.
    pub section: Section,
    /// For each point: the metres round from the first, and the height of the way under it, if it moves with that.
    pub around: Vec<f32>,
    way_heights: Vec<Option<f32>>,
    /// At both ends of each side.
    pub normals: Vec<[Vec2; 2]>,
    /// What closes its ends.
    pub end_triangles: Vec<[usize; 3]>,
    pub part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Styled,
    Lining,
    /// A walkway along the foot of a lining.
    Bench,
    /// The outside of a tunnel.
    Shell,
}

/// The sizes of a tunnel's inside, in metres.
#[derive(Clone, Debug, PartialEq)]
pub struct Tube {
    /// From the foot of the left wall to the foot of the right.
    pub opening: Vec<Vec2>,
    /// Half the width and the height of the bore, which the lining lies within.
    pub bore: Vec2,
    /// Those of a box that holds the bore, however the grid has bent its walls.
    pub outside: Vec2,
}

#[derive(Debug, PartialEq)]
pub struct Kit {
    pub style: Arc<LineStyle>,
    pub shapes: Vec<Shape>,
    pub tube: Tube,
    /// The inside of its tunnels, which other lines' tunnels and portals keep out of, whether it is lined or not.
    pub passage: Shape,
    /// Whether it has a way, as a road has and a railway has not.
    pub has_way: bool,
    /// The height that a way must have to meet it.
    pub running_height: f32,
    /// Half the width of its way, or else of its base, and half the width of everything, on its widest bed.
    pub half_running_width: f32,
    pub half_extent: f32,
}

impl Shape {
    fn new(mut section: Section, part: Part) -> Self {
        if section.closed {
            section.points.push(section.points[0]);
        }
        // Each side of the line has its own arm, so a side that crosses the middle is divided there.
        let mut points = vec![section.points[0]];
        for &[from, to] in section.points.array_windows() {
            if from.x * to.x < 0.0 && section.goes_round_ends() && Detail::Near.is_in(section.details) {
                points.push(from.lerp(to, from.x / (from.x - to.x)).with_x(0.0));
            }
            points.push(to);
        }
        let mut around = vec![0.0];
        for (index, [from, to]) in points.array_windows().enumerate() {
            around.push(around[index] + from.distance(*to));
        }
        let flat: Vec<_> = points.array_windows().map(|[from, to]| (to - from).perp().normalize_or(Vec2::Y)).collect();
        let blended = |side: usize, other: Option<&Vec2>| match other {
            Some(other) if other.dot(flat[side]) > SMOOTH => (flat[side] + other).normalize(),
            _ => flat[side],
        };
        let normals = (0..flat.len())
            .map(|side| [blended(side, flat.get(side.wrapping_sub(1))), blended(side, flat.get(side + 1))])
            .collect();
        let end_triangles =
            if matches!(part, Part::Styled | Part::Bench) { outline::triangles(&points) } else { Vec::new() };
        let way_heights = vec![None; points.len()];
        Self { section: Section { points, ..section }, around, way_heights, normals, end_triangles, part }
    }

    pub fn role(&self) -> Role {
        self.section.role
    }

    pub fn points(&self) -> &[Vec2] {
        &self.section.points
    }

    /// Whether it is there at all, at any level of detail.
    pub fn runs_along(&self, stretch: &Stretch) -> bool {
        match self.part {
            Part::Styled => stretch.is_in(self.section.spans) && (!stretch.is_cap || self.section.goes_round_ends()),
            Part::Lining | Part::Bench => stretch.cover != Cover::Sky,
            Part::Shell => stretch.cover == Cover::Shell,
        }
    }

    pub fn is_made_at(&self, quality: &Quality) -> bool {
        quality.detail.is_in(self.section.details) && (self.section.collides || !quality.is_solid)
    }

    pub fn is_seen_along(&self, stretch: &Stretch, quality: &Quality) -> bool {
        self.runs_along(stretch) && (stretch.cover != Cover::Deep || quality.detail <= Detail::Middle)
    }

    /// Returns one of its points as a row has it: widened with the bed, and made flat at a junction.
    pub fn point_in(&self, index: usize, row: &Row) -> Vec2 {
        let drawn = self.section.points[index];
        let mut point = vec2(self.widened(drawn.x, row.half_width + row.flares[usize::from(drawn.x > 0.0)]), drawn.y);
        if let Some(way_height) = self.way_heights[index] {
            point.y += (row.even_height - way_height) * row.evenness;
        }
        point
    }

    fn widened(&self, x: f32, half_width: f32) -> f32 {
        if self.section.bed_width == 0.0 || x.abs() <= CENTRAL {
            return x;
        }
        (x.abs() + half_width - self.section.bed_width * 0.5).max(CENTRAL).copysign(x)
    }

    /// Returns the metres from an X to its top, in plan, and the height of its top there.
    fn height_over(&self, x: f32) -> (f32, f32) {
        let on_side = |&[from, to]: &[Vec2; 2]| {
            let nearest = from.lerp(to, ((x - from.x) / (to.x - from.x)).clamp(0.0, 1.0));
            ((nearest.x - x).abs(), nearest.y)
        };
        let tops = self.points().array_windows().filter(|[from, to]| to.x > from.x && from.y.min(to.y) > 0.0);
        tops.map(on_side).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f32::INFINITY, 0.0))
    }
}

impl Kit {
    pub fn new(style: &Arc<LineStyle>, ribbon: &Ribbon, lattice: &Lattice) -> Self {
        let mut shapes: Vec<_> = style.sections.iter().flat_map(shapes_of).collect();
        let ways: Vec<_> = shapes.iter().filter(|shape| shape.role() == Role::Way).cloned().collect();
        let way_under = |point: &Vec2| {
            let nearest = ways.iter().map(|way| way.height_over(point.x)).min_by(|a, b| a.0.total_cmp(&b.0));
            nearest.filter(|_| point.y > 0.0).map(|(_, height)| height)
        };
        for shape in &mut shapes {
            shape.way_heights = shape.points().iter().map(way_under).collect();
        }
        let with_role = |role: Role| shapes.iter().filter(move |shape| shape.role() == role);
        let is_near = |shape: &&Shape| Detail::Near.is_in(shape.section.details);
        let top_of =
            |role: Role| with_role(role).filter(is_near).flat_map(Shape::points).map(|point| point.y).reduce(f32::max);
        let half_width_of = |shape: &Shape| {
            shape.points().iter().map(|point| shape.widened(point.x, ribbon.widest as f32).abs()).fold(0.0, f32::max)
        };
        let running_role = if ways.is_empty() { Role::Base } else { Role::Way };
        let running_height = top_of(Role::Rail).map(|top| top - RAIL_PROUD).or(top_of(running_role)).unwrap_or(0.0);
        let half_running_width = with_role(running_role).map(half_width_of).fold(0.0, f32::max);
        let half_extent = shapes.iter().map(half_width_of).fold(ribbon.widest as f32 + DECK_OVERHANG, f32::max);

        let tube = Tube::new(ribbon, lattice);
        shapes.extend(style.bridge.iter().flat_map(bridge_shapes));
        if style.is_lined {
            shapes.extend(tunnel_shapes(style, &tube));
            shapes.extend(benches(style, &tube, ribbon.widest as f32, lattice.spacing.x as f32));
        }
        let [passage, _] = tunnel_shapes(style, &tube);
        Self {
            style: style.clone(),
            shapes,
            tube,
            passage,
            has_way: !ways.is_empty(),
            running_height,
            half_running_width,
            half_extent,
        }
    }
}

impl Tube {
    fn new(ribbon: &Ribbon, lattice: &Lattice) -> Self {
        let cell = lattice.spacing.x;
        let bore = cave::Section::of(ribbon, lattice);
        // Marching cubes cuts across a corner by up to half a cell, and across a curve by much less.
        let roof_cells = if ribbon.tunnel.profile == TunnelProfile::Box { 0.55 } else { 0.25 };
        let lining = bore.inset(cell * LINING_INSET_CELLS, cell * roof_cells);
        let mut left: Vec<_> = lining.left_half(ROOF_STEPS).iter().map(|point| point.as_vec2()).collect();
        if left[1].x == left[0].x {
            left[0].y = -LINING_FOOT;
        } else {
            left.insert(0, left[0].with_y(-LINING_FOOT));
        }
        let right = mirrored(&left[..left.len() - 1]);
        let bore = vec2(bore.widest() as f32, bore.size().y as f32);
        Self { opening: [left, right].concat(), bore, outside: bore + SHELL + vec2(cell as f32 * 0.5, 0.0) }
    }
}

fn shapes_of(section: &Section) -> Vec<Shape> {
    let mut points = section.points.clone();
    let [first, last] = [points[0], points[points.len() - 1]];
    let is_backward = if section.closed || first.x == last.x { !is_clockwise(&points) } else { first.x > last.x };
    if is_backward {
        points.reverse();
    }
    let twin = section.mirrored.then(|| mirrored(&points));
    let shape = |points: Vec<Vec2>| Shape::new(Section { points, ..section.clone() }, Part::Styled);
    [points].into_iter().chain(twin).map(shape).collect()
}

/// Returns the thickness of a bridge's slab.
pub fn slab_depth(bridge: &Bridge) -> f32 {
    (bridge.deck_depth * SLAB_SHARE).min(THICKEST_SLAB)
}

fn bridge_shapes(bridge: &Bridge) -> Vec<Shape> {
    let half = 1.0 + DECK_OVERHANG;
    let deck = Section {
        points: rectangle([-half, half], [-slab_depth(bridge), DECK_TOP]),
        bed_width: 2.0,
        material: bridge.trim_material,
        spans: Spans::BRIDGE,
        collides: true,
        ..Section::default()
    };
    // From afar the underside is not seen.
    let far_deck = Section { points: deck.points[..4].to_vec(), details: ONLY_DISTANT, ..deck.clone() };
    let near_deck = Section { details: UP_TO_FAR, ..deck };
    let on_bridges = |section: &Section| shapes_of(&Section { spans: Spans::BRIDGE, ..section.clone() });
    let decks = [near_deck, far_deck].map(|deck| Shape::new(deck, Part::Styled));
    decks.into_iter().chain(bridge.sections.iter().flat_map(on_bridges)).collect()
}

fn tunnel_shapes(style: &LineStyle, tube: &Tube) -> [Shape; 2] {
    let base = Section { spans: Spans::TUNNEL, collides: true, ..Section::default() };
    // It is seen from inside, so it goes the other way round.
    let inside = tube.opening.iter().rev().copied().collect();
    let lining = Section { points: inside, material: style.lining_material, ..base.clone() };
    let outside = rectangle([-tube.outside.x, tube.outside.x], [-SHELL_FOOT, tube.outside.y])[..4].to_vec();
    let material = style.portal.map_or(style.lining_material, |portal| portal.material);
    [Shape::new(lining, Part::Lining), Shape::new(Section { points: outside, material, ..base }, Part::Shell)]
}

/// Marching cubes cuts across the corner between a tunnel's floor and its wall, and a bench on each side hides that.
fn benches(style: &LineStyle, tube: &Tube, half_bed: f32, cell: f32) -> Vec<Shape> {
    let wall = -tube.opening[0].x;
    let front = (wall - BENCH.x * cell).max(half_bed + BENCH_GAP);
    let top = (BENCH.y * cell).min(tube.bore.y * BENCH_HEIGHT_SHARE);
    let right =
        vec![vec2(front, -LINING_FOOT), vec2(front, top), vec2(tube.bore.x, top), vec2(tube.bore.x, -LINING_FOOT)];
    let material = style.portal.map_or(style.lining_material, |portal| portal.trim_material);
    let bench = |points: Vec<Vec2>| {
        let section = Section { points, material, details: UP_TO_MIDDLE, collides: true, ..Section::default() };
        Shape::new(section, Part::Bench)
    };
    if front < wall { vec![bench(mirrored(&right)), bench(right)] } else { Vec::new() }
}
