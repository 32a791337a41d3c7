//! The number by which a game knows one prop.

use super::Prop;
use crate::math::mix;
use glam::IVec2;
use rustc_hash::FxHashSet;

const INDEX_BITS: u32 = 12;
const REGION_BITS: u32 = 20;
const REGION_OFFSET: i32 = 1 << (REGION_BITS - 1);
const ADOPTED: u64 = 1 << (2 * REGION_BITS + INDEX_BITS);

/// A scattered prop's is its region and its candidate there, so no edit of the ground or the rules changes it. An
/// adopted one's is a hash of where it was put. It has 53 bits, so that it survives being a float, as in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PropId(pub u64);

impl PropId {
    pub(super) fn of_candidate(region: IVec2, index: u32) -> Self {
        let [x, z] = (region + REGION_OFFSET).to_array().map(|along| along as u64 & ((1 << REGION_BITS) - 1));
        Self((z << REGION_BITS | x) << INDEX_BITS | u64::from(index))
    }

    /// Returns the id of each. Their items do not count, since those can be rearranged.
    pub fn of_adopted(adopted: &[Prop]) -> Vec<Self> {
        let mut taken = FxHashSet::default();
        let of_prop = |prop: &Prop| {
            let words = prop.transform.to_cols_array().map(f32::to_bits);
            let [low, high] =
                [1, 2].map(|seed| u64::from(words.iter().fold(seed, |hash, &word| mix(hash ^ mix(word)))));
            let mut tries = (0..).map(|step| Self(ADOPTED | (high << 32 | low).wrapping_add(step) & (ADOPTED - 1)));
            tries.find(|&id| taken.insert(id)).unwrap_or(Self(ADOPTED))
        };
        adopted.iter().map(of_prop).collect()
    }

    pub fn is_adopted(self) -> bool {
        self.0 >= ADOPTED
    }

    /// Returns the region and the index of its candidate, unless it is adopted.
    pub(super) fn candidate(self) -> Option<(IVec2, usize)> {
        let along = |shift: u32| (self.0 >> shift & ((1 << REGION_BITS) - 1)) as i32 - REGION_OFFSET;
        let region = IVec2::new(along(INDEX_BITS), along(INDEX_BITS + REGION_BITS));
        (!self.is_adopted()).then_some((region, self.0 as usize & ((1 << INDEX_BITS) - 1)))
    }

    /// Returns a number from 0 up to 1 that is this prop's own.
    pub fn random(self) -> f32 {
        share_of_hash(mix(self.0 as u32 ^ mix((self.0 >> 32) as u32)))
    }
}

/// Returns a number from 0 up to 1, made of a hash's top 24 bits, which an `f32` holds exactly.
#[inline]
pub(super) fn share_of_hash(hash: u32) -> f32 {
    (hash >> 8) as f32 / 16_777_216.0
}
