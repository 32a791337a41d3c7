//! A solved line that has been frozen, and its stored form.

use super::rail::{MAX_LENGTH, Structure};
use super::station::within_reach;
use crate::grid::codec::DecodeError;
use glam::{DVec3, Vec3Swizzles};

const MAGIC: &[u8; 4] = b"BVLN";
const VERSION: u8 = 1;
/// Three `f64`, two `f32` and a structure.
const POINT_BYTES: usize = 33;
const STRUCTURES: [Structure; 3] = [Structure::Earthworks, Structure::Tunnel, Structure::Bridge];

/// Two or more points, about a metre apart in plan. When closed, the last repeats the first.
#[derive(Clone, Debug, PartialEq)]
pub struct Committed {
    pub points: Vec<CommittedPoint>,
    pub closed: bool,
}

// Every number in it is finite. With this, two that are the same allocation are equal without being read.
impl Eq for Committed {}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CommittedPoint {
    /// In the terrain's space.
    pub position: DVec3,
    pub tilt: f32,
    pub cross_slope: f32,
    /// What carries the segment that starts here.
    pub structure: Structure,
}

impl Committed {
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = [&MAGIC[..], &[VERSION, self.closed.into()]].concat();
        for point in &self.points {
            bytes.extend(point.position.to_array().map(f64::to_le_bytes).as_flattened());
            bytes.extend([point.tilt, point.cross_slope].map(f32::to_le_bytes).as_flattened());
            bytes.extend(
                (0..).zip(STRUCTURES).find(|&(_, structure)| structure == point.structure).map(|(code, _)| code),
            );
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let (body, checksum) = bytes.split_last_chunk().ok_or(DecodeError::Damaged)?;
        let Some([version, closed, points @ ..]) = body.strip_prefix(MAGIC) else { return Err(DecodeError::Damaged) };
        if *version > VERSION {
            return Err(DecodeError::Newer((*version).into()));
        }
        let (points, []) = points.as_chunks() else { return Err(DecodeError::Damaged) };
        let points: Option<Vec<_>> = points.iter().map(decode_point).collect();
        let line = points.map(|points| Self { points, closed: *closed == 1 });
        line.filter(|line| crc32fast::hash(body) == u32::from_le_bytes(*checksum) && line.is_usable())
            .ok_or(DecodeError::Damaged)
    }

    fn is_usable(&self) -> bool {
        let steps = self.points.array_windows().map(|[from, to]| from.position.xz().distance(to.position.xz()));
        let least_points = if self.closed { 3 } else { 2 };
        self.points.len() >= least_points
            && steps.clone().all(|step| (1e-5..2.0).contains(&step))
            && steps.sum::<f64>() <= MAX_LENGTH
            && (!self.closed || self.points[0].position == self.points[self.points.len() - 1].position)
    }
}

fn decode_point(bytes: &[u8; POINT_BYTES]) -> Option<CommittedPoint> {
    let (position, rest) = bytes.split_at(24);
    let (&[x, y, z], _) = position.as_chunks() else { return None };
    let (&[tilt, cross_slope], &[structure]) = rest.as_chunks() else { return None };
    let point = CommittedPoint {
        position: [x, y, z].map(f64::from_le_bytes).into(),
        tilt: f32::from_le_bytes(tilt),
        cross_slope: f32::from_le_bytes(cross_slope),
        structure: *STRUCTURES.get(usize::from(structure))?,
    };
    (within_reach(point.position) && point.tilt.is_finite() && point.cross_slope.abs() <= 100.0).then_some(point)
}
