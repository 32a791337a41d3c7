//! The heights that a line can reach from those that are known.

/// The lowest and highest height that each point can have.
pub struct Envelope {
    pub low: Vec<f64>,
    pub high: Vec<f64>,
}

impl Envelope {
    pub fn unbounded(count: usize) -> Self {
        Self { low: vec![f64::NEG_INFINITY; count], high: vec![f64::INFINITY; count] }
    }

    /// Spreads a cone from each known height, by one sweep each way. `allowed` is the most that each segment may rise.
    ///
    /// Where the known heights break the grade among themselves, `low` ends above `high`.
    pub fn around(known: &[Option<f64>], allowed: &[f64]) -> Self {
        Self::within(
            known.iter().map(|height| height.map_or([f64::NEG_INFINITY, f64::INFINITY], |height| [height; 2])),
            allowed,
        )
    }

    /// Like [`Self::around`], from the lowest and the highest that each point may be.
    pub fn within(bounds: impl Iterator<Item = [f64; 2]>, allowed: &[f64]) -> Self {
        let (low, high) = bounds.map(|[low, high]| (low, high)).unzip();
        let mut envelope = Self { low, high };
        for (segment, &rise) in allowed.iter().enumerate() {
            envelope.spread(segment, segment + 1, rise);
        }
        for (segment, &rise) in allowed.iter().enumerate().rev() {
            envelope.spread(segment + 1, segment, rise);
        }
        envelope
    }

    fn spread(&mut self, from: usize, to: usize, rise: f64) {
        self.narrow(to, self.low[from] - rise, self.high[from] + rise);
    }

    pub fn narrow(&mut self, point: usize, low: f64, high: f64) {
        self.low[point] = self.low[point].max(low);
        self.high[point] = self.high[point].min(high);
    }

    /// Whether every point has some height, to within `slack` metres.
    pub fn is_open(&self, slack: f64) -> bool {
        self.low.iter().zip(&self.high).all(|(low, high)| *low <= high + slack)
    }

    pub fn clamp(&self, point: usize, height: f64) -> f64 {
        height.max(self.low[point]).min(self.high[point])
    }

    /// For a known height, returns itself if it keeps the grade, and otherwise one that misses as much above as below.
    pub fn middle(&self, point: usize) -> f64 {
        (self.low[point] + self.high[point]) * 0.5
    }
}
