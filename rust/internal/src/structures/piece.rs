//! A line's structures, cut into pieces that each hold all that their meshes are made from.
//!
//! So a piece that compares equal after an edit needs no new mesh and no new collider.

use super::bridge::{Bay, Pier};
use super::culvert::HeadWall;
use super::kit::{Kit, Part};
use super::layout::Layout;
use super::meeting::Meeting;
use super::mesh::{self, Mason, Mesh, Neighbour};
use super::portal::Mouth;
use super::repeats::Repeated;
use super::row::{Row, Stretch, rows_around, simplified};
use super::wall::Wall;
use super::{Detail, Quality};
use crate::geometry::Area;
use crate::model::style::Role;
use glam::{Vec3, Vec3Swizzles};
use std::sync::Arc;

/// A piece has one level of detail.
pub const PIECE_SEGMENTS: usize = 32;
/// A block has one collider, and one mesh for each level of detail in it.
pub const BLOCK_PIECES: usize = 8;
/// A work keeps the rows for this many metres beyond its ends.
const WORK_MARGIN: f64 = 2.0;
/// No portal, pier or culvert stands more than this many metres beyond the sections of its rows.
const WORK_SPREAD: f32 = 30.0;
/// Nor does any of a wall stand more than this beyond its face and its backfill.
const COPING_MARGIN: f32 = 2.0;

#[derive(Debug, PartialEq)]
pub struct Block {
    pub kit: Arc<Kit>,
    pub pieces: Vec<Piece>,
    pub area: Area,
}

#[derive(Debug, PartialEq)]
pub struct Piece {
    pub centre: Vec3,
    pub length: f64,
    /// Around its sections.
    area: Area,
    pub(super) rows: Vec<Row>,
    /// The stretch before its first row and the one after its last, unless the line ends there.
    pub(super) beside: [Option<Stretch>; 2],
    pub(super) neighbours: Vec<Neighbour>,
    /// Whether a neighbour joins or crosses it, rather than keeping alongside.
    is_at_junction: bool,
    pub works: Vec<Work>,
    repeats: Vec<Repeated>,
}

/// Something that is built at one place, with the rows that it is built on.
#[derive(Debug, PartialEq)]
pub struct Work {
    pub kind: WorkKind,
    pub(super) rows: Vec<Row>,
    /// The offset of its middle.
    offset: f64,
}

#[derive(Debug, PartialEq)]
pub enum WorkKind {
    Pier(Pier),
    Bay(Bay),
    Portal(Mouth),
    Wall(Wall),
    Culvert(HeadWall),
}

impl Work {
    pub(super) fn new(kind: WorkKind, rows: &[Row], [start, end]: [f64; 2]) -> Self {
        Self {
            kind,
            rows: rows_around(rows, [start - WORK_MARGIN, end + WORK_MARGIN]).to_vec(),
            offset: start.midpoint(end),
        }
    }

    /// Returns it on rows that are level across, so that it does not lean with the bed.
    pub(super) fn unbanked(self) -> Self {
        Self { rows: self.rows.iter().map(Row::unbanked).collect(), ..self }
    }
}

impl Block {
    /// Returns the mesh of the pieces that have their bit set in `pieces`.
    pub fn mesh(&self, pieces: u8, quality: &Quality) -> Mesh {
        let mut mesh = Mesh::default();
        for (_, piece) in self.pieces.iter().enumerate().filter(|(index, _)| pieces >> index & 1 == 1) {
            piece.add_to(&mut mesh, &self.kit, quality);
        }
        mesh
    }

    pub fn whole_mesh(&self, quality: &Quality) -> Mesh {
        self.mesh(u8::MAX, quality)
    }

    /// Returns an area around all that is built in it.
    pub fn reach(&self) -> Area {
        self.pieces.iter().map(|piece| piece.reach(&self.kit)).fold(self.area, Area::union)
    }

    fn pieces_where(&self, is_wanted: impl Fn(&Piece) -> bool) -> u8 {
        (0..).zip(&self.pieces).map(|(index, piece)| u8::from(is_wanted(piece)) << index).sum()
    }

    /// Returns a bit for each piece that may have something in an area.
    pub fn pieces_reaching(&self, area: Area) -> u8 {
        self.pieces_where(|piece| piece.reach(&self.kit).overlaps(area))
    }

    /// Returns a bit for each piece whose sections may touch those of another block.
    pub fn pieces_touching(&self, other: &Self) -> u8 {
        self.pieces_where(|piece| other.pieces.iter().any(|theirs| theirs.area.overlaps(piece.area)))
    }
}

fn area_of(rows: &[Row], half_width: f32) -> Area {
    Area::around(rows.iter().map(|row| row.middle.xz().as_dvec2())).grow(half_width.into())
}

impl Piece {
    fn reach(&self, kit: &Kit) -> Area {
        let of_work = |work: &Work| match &work.kind {
            WorkKind::Wall(wall) => area_of(&work.rows, wall.reach() + COPING_MARGIN),
            _ => area_of(&work.rows, kit.half_extent + WORK_SPREAD),
        };
        let of_repeat = |repeated: &Repeated| {
            let [low, high] = repeated.model.bounds;
            let radius = repeated.place.transform_vector3(low.abs().max(high.abs())).length();
            Area::at(repeated.place.translation.xz().as_dvec2()).grow(radius.into())
        };
        self.works.iter().map(of_work).chain(self.repeats.iter().map(of_repeat)).fold(self.area, Area::union)
    }

    fn add_to(&self, mesh: &mut Mesh, kit: &Kit, quality: &Quality) {
        // Two lines are cut to fit each other only as closely as each keeps to its course.
        let finest = if self.is_at_junction { quality.detail.min(Detail::Middle) } else { quality.detail };
        let quality = &Quality { tolerances: finest.quality().tolerances, ..*quality };
        let rows = simplified(&self.rows, quality);
        for shape in &kit.shapes {
            mesh::sweep(shape, self, &rows, quality, mesh);
        }
        for work in &self.works {
            let cutouts = match work.kind {
                WorkKind::Portal(mouth) => {
                    let tunnels = mesh::cutouts_for(Part::Lining, Role::Base, false, &self.neighbours, quality);
                    mouth.shared_spaces(&work.rows).chain(tunnels).collect()
                }
                _ => Vec::new(),
            };
            let mason = &mut Mason { rows: &work.rows, quality, cutouts: &cutouts, mesh };
            match (&work.kind, &kit.style.bridge) {
                (WorkKind::Pier(pier), Some(bridge)) => pier.build(bridge, mason),
                (WorkKind::Bay(bay), Some(bridge)) => bay.build(bridge, mason),
                (WorkKind::Pier(_) | WorkKind::Bay(_), None) => {}
                (WorkKind::Portal(mouth), _) => mouth.build(kit, mason),
                (WorkKind::Wall(wall), _) => wall.build(&kit.style, mason),
                (WorkKind::Culvert(wall), _) => wall.build(&kit.style, mason),
            }
        }
        for repeated in self.repeats.iter().filter(|repeated| quality.detail.is_in(repeated.details)) {
            if repeated.model.collides || !quality.is_solid {
                mesh.add_copy(repeated.model, repeated.place);
            }
        }
    }
}

/// Cuts a line into blocks. Each meeting comes with the layout of the line that is met.
pub(super) fn cut(
    kit: &Arc<Kit>,
    layout: &Layout,
    meetings: &[(&Meeting, &Layout)],
    works: Vec<Work>,
    repeats: Vec<(f64, Repeated)>,
) -> Vec<Block> {
    let rows = &layout.rows;
    let count = rows.len() - 1;
    let piece_from = |first: usize| {
        let last = (first + PIECE_SEGMENTS).min(count);
        Piece {
            centre: rows[first.midpoint(last)].middle,
            length: rows[last].offset - rows[first].offset,
            area: area_of(&rows[first..=last], kit.half_extent),
            rows: layout.rows_between(first, last),
            beside: [first.checked_sub(1), Some(last).filter(|&last| last < count)].map(|row| Some(rows[row?].stretch)),
            neighbours: Vec::new(),
            is_at_junction: false,
            works: Vec::new(),
            repeats: Vec::new(),
        }
    };
    let mut pieces: Vec<_> = (0..count).step_by(PIECE_SEGMENTS).map(piece_from).collect();
    let piece_at =
        |offset: f64| (rows.partition_point(|row| row.offset <= offset).clamp(1, count) - 1) / PIECE_SEGMENTS;
    for work in works {
        pieces[piece_at(work.offset)].works.push(work);
    }
    for (offset, repeated) in repeats {
        pieces[piece_at(offset)].repeats.push(repeated);
    }
    for (meeting, other) in meetings {
        let points = meeting.points();
        let touched =
            points.start.saturating_sub(1) / PIECE_SEGMENTS..=((points.end - 1) / PIECE_SEGMENTS).min(pieces.len() - 1);
        for index in touched {
            pieces[index].neighbours.extend(neighbours_of(index, meeting, other));
            pieces[index].is_at_junction |= !meeting.is_alongside();
        }
    }

    let mut blocks = Vec::new();
    let mut pieces = pieces.into_iter().peekable();
    while pieces.peek().is_some() {
        let pieces: Vec<_> = pieces.by_ref().take(BLOCK_PIECES).collect();
        let area = pieces.iter().map(|piece| piece.area).fold(pieces[0].area, Area::union);
        blocks.push(Block { kit: kit.clone(), area, pieces });
    }
    blocks
}

/// Returns the parts of another line that one piece meets. There are two where that line closes on itself.
fn neighbours_of(piece: usize, meeting: &Meeting, other: &Layout) -> Vec<Neighbour> {
    let piece_points = (piece * PIECE_SEGMENTS).saturating_sub(1)..=(piece + 1) * PIECE_SEGMENTS + 1;
    let mut segments: Vec<_> =
        meeting.contacts().filter(|(point, _)| piece_points.contains(point)).map(|(_, foot)| foot.segment).collect();
    segments.sort_unstable();
    // A line that crosses at a right angle has one nearest segment, and is touched on both sides of it.
    let margin = (meeting.reach as usize + 1) * 2;
    let last_point = other.rows.len() - 1;
    let mut ranges: Vec<[isize; 2]> = Vec::new();
    for run in segments.chunk_by(|a, b| b - a <= 2 * margin) {
        let range = [run[0] as isize - margin as isize, (run[run.len() - 1] + margin) as isize];
        let laps: &[isize] = if meeting.other.ribbon.is_closed() { &[-1, 0, 1] } else { &[0] };
        ranges.extend(
            laps.iter().map(|lap| range.map(|point| (point + lap * last_point as isize).clamp(0, last_point as isize))),
        );
    }
    let neighbour = |[first, last]: [usize; 2]| {
        // A line is not cut by the part of itself that the piece is in.
        let [first, last] = match meeting.is_with_itself {
            true if first < *piece_points.start() => [first, last.min(*piece_points.start())],
            true => [first.max(*piece_points.end()), last],
            false => [first, last],
        };
        let has_ends = [first == 0, last == last_point].map(|is_end| is_end && !meeting.other.ribbon.is_closed());
        let kit = meeting.other.kit.clone();
        (first < last).then(|| Neighbour {
            kit,
            rows: other.rows_between(first, last),
            leads: meeting.is_led,
            has_ends,
        })
    };
    ranges.into_iter().filter_map(|range| neighbour(range.map(|point| point as usize))).collect()
}
