//! Sums and searches over the values along a line.

/// Returns 0, and then the sum so far after each value.
pub fn running_sums(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut sums = vec![0.0];
    for (index, value) in values.enumerate() {
        sums.push(sums[index] + value);
    }
    sums
}

/// Returns the entry of greatest magnitude, or zeros if there is none.
pub fn largest(values: impl Iterator<Item = (usize, f64)>) -> (usize, f64) {
    values.fold((0, 0.0), |best, entry| if entry.1.abs() > best.1.abs() { entry } else { best })
}

/// Returns each height that is known, with its place among them all.
pub fn known_heights(heights: impl Iterator<Item = Option<f64>>) -> impl Iterator<Item = (usize, f64)> {
    heights.enumerate().filter_map(|(place, height)| Some((place, height?)))
}
