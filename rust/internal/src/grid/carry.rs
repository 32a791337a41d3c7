//! Carries one person's change over to samples that someone else may have changed since.
//!
//! It is a three-way merge, sample by sample. A sample that the change left alone is never touched, and one that
//! nobody else touched takes the new value bit for bit. Only a sample that both changed needs a rule.

use super::{Grid, Sample, TILE, Tile};
use std::sync::Arc;

/// What a change does to paint that someone else has changed too. Heights always add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    /// It paints on top, as a brush does.
    Paints,
    /// It leaves their paint alone, as an undo does.
    Yields,
}

/// One sample that two people have changed.
#[derive(Clone, Copy)]
pub(crate) struct Contested<T> {
    /// What the other person has made of it.
    pub now: T,
    pub from: T,
    pub to: T,
}

impl Overlap {
    /// Resolves an amount, such as a mask's. Painting moves it only in the direction of the change, so the faint rim
    /// of one brush does not wipe out the middle of another.
    pub(crate) fn amount<T: Ord + Copy>(self, Contested { now, from, to }: Contested<T>) -> T {
        match self {
            Self::Paints if to > from => now.max(to),
            Self::Paints if to < from => now.min(to),
            _ => now,
        }
    }

    /// Resolves an id, which cannot be mixed: the later brush wins.
    pub(crate) fn id<T>(self, contested: Contested<T>) -> T {
        match self {
            Self::Paints => contested.to,
            Self::Yields => contested.now,
        }
    }
}

/// Returns the tile `now` with the change between the other two made on it. An absent tile is all `fill`.
pub(crate) fn carry_tile<T: Sample + PartialEq>(
    [now, from, to]: [Option<&Arc<Tile<T>>>; 3],
    fill: T,
    resolve: impl Fn(Contested<T>) -> T,
) -> Option<Arc<Tile<T>>> {
    let blank = [[fill; TILE]; TILE];
    let [now_samples, from_samples, to_samples] = [now, from, to].map(|tile| tile.map_or(&blank, Arc::as_ref));
    if now_samples == from_samples {
        return to.cloned();
    }
    let mut merged = *now_samples;
    let changes = from_samples.as_flattened().iter().zip(to_samples.as_flattened());
    for (sample, (&from, &to)) in merged.as_flattened_mut().iter_mut().zip(changes) {
        if *sample == from {
            *sample = to;
        } else if from != to {
            *sample = resolve(Contested { now: *sample, from, to });
        }
    }
    (merged != blank).then(|| Arc::new(merged))
}

impl<T: Sample + PartialEq> Grid<T> {
    /// Makes the change between two grids on this one. All three have one size.
    pub(crate) fn carry(&mut self, from: &Self, to: &Self, resolve: impl Fn(Contested<T>) -> T) {
        for key in from.diff(to).tiles(0, self.rect()) {
            let tile = carry_tile([self.tile(key), from.tile(key), to.tile(key)], self.fill(), &resolve);
            self.set_tile(key, tile);
        }
    }
}
