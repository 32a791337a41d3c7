//! A box blur whose cost does not grow with its radius.

use glam::IVec2;

/// Averages `values`, row after row of `size`, over `radius` each way. The result is smaller by that on each side.
pub fn box_blur(values: &[f32], size: IVec2, radius: IVec2) -> Vec<f32> {
    let [width, depth] = size.to_array().map(|n| n as usize);
    let [wide, deep] = (radius * 2 + 1).to_array().map(|n| n as usize);
    // Running sums in f64 stay exact for level ground, so smoothing never makes it drift.
    let mut columns = vec![0.0f64; width];
    let mut out = Vec::with_capacity((width + 1 - wide) * (depth + 1 - deep));
    let scale = 1.0 / (wide * deep) as f64;
    for (z, row) in values.chunks_exact(width).enumerate() {
        columns.iter_mut().zip(row).for_each(|(sum, &value)| *sum += f64::from(value));
        let Some(top) = (z + 1).checked_sub(deep) else { continue };
        let mut sum: f64 = columns[..wide - 1].iter().sum();
        out.extend(columns[wide - 1..].iter().zip(&columns).map(|(entering, leaving)| {
            let total = sum + entering;
            sum += entering - leaving;
            (total * scale) as f32
        }));
        columns.iter_mut().zip(&values[top * width..]).for_each(|(sum, &value)| *sum -= f64::from(value));
    }
    out
}
