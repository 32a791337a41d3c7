//! Results that remember what they were made from, so that a build redoes only those whose inputs have changed.

use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Stands for one value. Equal stamps mean equal values, and nothing else about a stamp may affect a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp(u64);

#[derive(Debug)]
pub struct Memo<T> {
    /// It is kept out here because it is read far more often than the rest.
    stamp: Stamp,
    remembered: Arc<Remembered<T>>,
}

#[derive(Debug)]
struct Remembered<T> {
    value: Arc<T>,
    inputs: Vec<Stamp>,
}

impl<T: PartialEq> Memo<T> {
    /// Holds a value. If the old memo holds an equal one its stamp is kept, so that what was made from it is kept too.
    pub fn new(value: T, old: Option<&Self>) -> Self {
        Self::refresh_always(old, Vec::new(), value)
    }

    /// Returns the old memo if it was made from the same inputs, and otherwise computes a new one.
    pub fn refresh(
        old: Option<&Self>,
        inputs: impl Iterator<Item = Stamp> + Clone,
        compute: impl FnOnce() -> T,
    ) -> Self {
        match old {
            Some(old) if old.remembered.inputs.iter().copied().eq(inputs.clone()) => old.clone(),
            _ => Self::refresh_always(old, inputs.collect(), compute()),
        }
    }

    fn refresh_always(old: Option<&Self>, inputs: Vec<Stamp>, value: T) -> Self {
        static ISSUED: AtomicU64 = AtomicU64::new(0);
        let (stamp, value) = match old.filter(|old| ***old == value) {
            Some(old) => (old.stamp, old.remembered.value.clone()),
            None => (Stamp(ISSUED.fetch_add(1, Ordering::Relaxed)), Arc::new(value)),
        };
        Self { stamp, remembered: Arc::new(Remembered { value, inputs }) }
    }
}

impl<T> Memo<T> {
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }
}

impl<T> Clone for Memo<T> {
    fn clone(&self) -> Self {
        Self { stamp: self.stamp, remembered: self.remembered.clone() }
    }
}

impl<T> Deref for Memo<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.remembered.value
    }
}

impl<T: PartialEq> PartialEq for Memo<T> {
    fn eq(&self, other: &Self) -> bool {
        self.stamp() == other.stamp() || **self == **other
    }
}

/// Returns, for each new key, the place of an old one whose results are most likely to be of use. That is an equal
/// key, or else whichever was in its place. No old place is given twice.
pub fn pair_up<K: Eq + Hash>(old: &[K], new: &[K]) -> Vec<Option<usize>> {
    let stayed = |place: usize| (old.get(place) == Some(&new[place])).then_some(place);
    let mut pairs: Vec<_> = (0..new.len()).map(stayed).collect();
    let mut is_taken: Vec<_> = (0..old.len()).map(|place| pairs.get(place) == Some(&Some(place))).collect();
    let mut free: FxHashMap<_, _> = old.iter().zip(0..).filter(|&(_, place)| !is_taken[place]).collect();
    for (pair, key) in pairs.iter_mut().zip(new).filter(|(pair, _)| pair.is_none()) {
        *pair = free.remove(key).inspect(|&place| is_taken[place] = true);
    }
    for (place, pair) in pairs.iter_mut().enumerate() {
        if pair.is_none() && is_taken.get(place) == Some(&false) {
            *pair = Some(place);
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_redone_only_when_an_input_has_a_new_value() {
        let input = Memo::new(1, None);
        let result = Memo::refresh(None, [input.stamp()].into_iter(), || *input * 2);
        let same_input = Memo::new(1, Some(&input));
        let kept = Memo::refresh(Some(&result), [same_input.stamp()].into_iter(), || unreachable!());
        assert_eq!(kept.stamp(), result.stamp());
        let new_input = Memo::new(5, Some(&input));
        let redone = Memo::refresh(Some(&result), [new_input.stamp()].into_iter(), || *new_input * 2);
        assert_eq!(*redone, 10);
        assert_ne!(redone.stamp(), result.stamp());
    }
}
