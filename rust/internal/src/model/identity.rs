//! Tells which entry of a list is which after the list has been rearranged.

/// For each entry of `new`, the place that it had in `old`, or `None` if it is new.
///
/// An entry is known by its value. One whose value is new has replaced the entry that was in its place, unless that
/// entry has moved elsewhere.
pub fn former_places<T: PartialEq>(old: &[T], new: &[T]) -> Vec<Option<usize>> {
    let stayed = |place: usize| (old.get(place) == Some(&new[place])).then_some(place);
    let mut places: Vec<_> = (0..new.len()).map(stayed).collect();
    let mut is_taken: Vec<_> = (0..old.len()).map(|place| places.get(place) == Some(&Some(place))).collect();
    for (former, value) in places.iter_mut().zip(new).filter(|(former, _)| former.is_none()) {
        *former = (0..old.len()).find(|&place| !is_taken[place] && old[place] == *value);
        if let Some(place) = *former {
            is_taken[place] = true;
        }
    }
    for (place, former) in places.iter_mut().enumerate() {
        if former.is_none() && is_taken.get(place) == Some(&false) {
            *former = Some(place);
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use super::former_places;

    fn places(old: &str, new: &str) -> Vec<Option<usize>> {
        former_places(old.as_bytes(), new.as_bytes())
    }

    #[test]
    fn entries_are_followed_through_a_reorder_a_removal_an_insertion_and_a_replacement() {
        assert_eq!(places("abc", "cab"), [Some(2), Some(0), Some(1)]);
        assert_eq!(places("abc", "ac"), [Some(0), Some(2)]);
        assert_eq!(places("ab", "xab"), [None, Some(0), Some(1)]);
        assert_eq!(places("abc", "axc"), [Some(0), Some(1), Some(2)]);
        assert_eq!(places("a__", "_a_"), [Some(1), Some(0), Some(2)]);
    }
}
