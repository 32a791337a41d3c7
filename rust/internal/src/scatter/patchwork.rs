//! Replaces one set of squares by another, a few at a time, so that the ground is never covered twice or left bare.

use super::squares::Square;
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, VecDeque};

struct Patch<T> {
    content: T,
    is_shown: bool,
    is_stale: bool,
}

/// What has been built for each square.
pub struct Patchwork<T> {
    patches: BTreeMap<Square, Patch<T>>,
    wanted: FxHashSet<Square>,
    /// Every square that a wanted one lies in.
    split: FxHashSet<Square>,
    due: VecDeque<Square>,
    is_settled: bool,
}

impl<T> Default for Patchwork<T> {
    fn default() -> Self {
        Self {
            patches: BTreeMap::new(),
            wanted: FxHashSet::default(),
            split: FxHashSet::default(),
            due: VecDeque::new(),
            is_settled: true,
        }
    }
}

fn with_lineages<'a>(squares: impl Iterator<Item = &'a Square>) -> FxHashSet<Square> {
    squares.flat_map(|square| square.lineage()).collect()
}

impl<T> Patchwork<T> {
    /// Marks what was built from some regions as out of date. It stays until it is replaced, after the next `want`.
    pub fn outdate(&mut self, regions: &[Square]) {
        let touched = with_lineages(regions.iter());
        for (square, patch) in &mut self.patches {
            let in_whole_regions = square.lineage().find(|ancestor| ancestor.level >= 0);
            patch.is_stale |= in_whole_regions.is_some_and(|ancestor| touched.contains(&ancestor));
        }
    }

    /// Marks the patches that a test picks as out of date, and returns whether there were any.
    pub fn outdate_if(&mut self, skipped: usize, count: usize, test: impl Fn(&T) -> bool) -> bool {
        let skipped = if count >= self.patches.len() { 0 } else { skipped % self.patches.len() };
        let mut has_any = false;
        for patch in self.patches.values_mut().skip(skipped).take(count) {
            if !patch.is_stale && test(&patch.content) {
                patch.is_stale = true;
                has_any = true;
            }
        }
        has_any
    }

    /// Sets the squares that should cover the ground, in the order in which to build them.
    pub fn want(&mut self, squares: Vec<Square>) {
        self.wanted = squares.iter().copied().collect();
        self.split = squares.iter().flat_map(|square| square.lineage().skip(1)).collect();
        let is_due = |square: &Square| self.patches.get(square).is_none_or(|patch| patch.is_stale);
        self.due = squares.into_iter().filter(is_due).collect();
        self.is_settled = false;
    }

    pub fn is_split(&self, square: Square) -> bool {
        self.split.contains(&square)
    }

    pub fn is_current(&self) -> bool {
        self.is_settled && self.due.is_empty()
    }

    /// Builds the next square that is due, and returns what that replaces. `build` is told whether it is to show at once.
    pub fn build_next(&mut self, build: impl FnOnce(Square, bool) -> T) -> Option<Option<T>> {
        let square = self.due.pop_front()?;
        let is_shown = self.patches.get(&square).is_some_and(|patch| patch.is_shown);
        let patch = Patch { content: build(square, is_shown), is_shown, is_stale: false };
        self.is_settled = false;
        Some(self.patches.insert(square, patch).map(|old| old.content))
    }

    /// Returns the patches whose ground is now covered by others, and shows those others.
    pub fn settle(&mut self, show: impl FnMut(&mut T)) -> Vec<T> {
        if std::mem::replace(&mut self.is_settled, true) {
            return Vec::new();
        }
        if self.patches.keys().all(|square| self.wanted.contains(square)) {
            self.show_all_but(&FxHashSet::default(), show);
            return Vec::new();
        }
        let missing: FxHashSet<_> =
            self.due.iter().copied().filter(|square| !self.patches.contains_key(square)).collect();
        let around_missing = with_lineages(missing.iter());
        let stands_in = |square: Square| {
            around_missing.contains(&square) || square.lineage().any(|ancestor| missing.contains(&ancestor))
        };
        let is_done_with = |square: &Square, patch: &mut Patch<T>| {
            !(self.wanted.contains(square) || patch.is_shown && stands_in(*square))
        };
        let dropped = self.patches.extract_if(.., is_done_with).map(|(_, patch)| patch.content).collect();

        let old: FxHashSet<_> = self.patches.keys().copied().filter(|square| !self.wanted.contains(square)).collect();
        self.show_all_but(&old, show);
        dropped
    }

    /// Shows the patches that overlap none of some old ones.
    fn show_all_but(&mut self, old: &FxHashSet<Square>, mut show: impl FnMut(&mut T)) {
        let around_old = with_lineages(old.iter());
        for (square, patch) in self.patches.iter_mut().filter(|(_, patch)| !patch.is_shown) {
            if !around_old.contains(square) && !square.lineage().any(|ancestor| old.contains(&ancestor)) {
                patch.is_shown = true;
                show(&mut patch.content);
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Square, &T)> {
        self.patches.iter().map(|(&square, patch)| (square, &patch.content))
    }

    pub fn overlapping(&mut self, region: Square) -> impl Iterator<Item = (Square, &mut T)> {
        let patches = self.patches.iter_mut().filter(move |(square, _)| square.overlaps(region));
        patches.map(|(&square, patch)| (square, &mut patch.content))
    }

    /// Empties it, and returns what it held.
    pub fn take(&mut self) -> impl Iterator<Item = T> + use<T> {
        std::mem::take(self).patches.into_values().map(|patch| patch.content)
    }
}
