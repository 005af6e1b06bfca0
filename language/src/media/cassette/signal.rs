//! The last moments of a signal, kept as running sums so that its mean over any stretch takes two look-ups.

/// Every recording is brought to this many samples a second. Times are counted in these samples.
pub(super) const RATE: f64 = 32_000.0;
/// No reader looks further than this before or after the moment that it has reached.
pub(super) const REACH: usize = 512;

pub(super) struct Signal {
    /// This is the time of the first sum.
    first: usize,
    sums: Vec<f64>,
}

impl Signal {
    /// It starts with [`REACH`] samples of silence, for the readers to look back on.
    pub fn new() -> Self {
        Self { first: 0, sums: vec![0.0; REACH] }
    }

    pub fn extend(&mut self, samples: impl IntoIterator<Item = f64>) {
        let mut sum = self.sums[self.sums.len() - 1];
        self.sums.extend(samples.into_iter().map(|sample| {
            sum += sample;
            sum
        }));
    }

    /// Gives the time of the next sample.
    pub fn end(&self) -> usize {
        self.first + self.sums.len()
    }

    /// Gives the sums from a time on.
    pub fn sums_from(&self, time: usize) -> &[f64] {
        &self.sums[time - self.first..]
    }

    /// Gives the sum of everything before a time, which may fall between samples.
    pub fn sum(&self, time: f64) -> f64 {
        let place = (time - self.first as f64).clamp(0.0, (self.sums.len() - 2) as f64);
        let index = place as usize;
        self.sums[index] + (self.sums[index + 1] - self.sums[index]) * (place - index as f64)
    }

    pub fn mean(&self, from: f64, to: f64) -> f64 {
        (self.sum(to) - self.sum(from)) / (to - from)
    }

    /// Says how far the level rises at a time, between the `width` before it and the `width` after. Offset and hum
    /// cancel.
    pub fn rise(&self, time: f64, width: f64) -> f64 {
        (self.sum(time + width) - 2.0 * self.sum(time) + self.sum(time - width)) / width
    }

    /// Drops what no reader can look at any more.
    pub fn forget(&mut self) {
        let old = self.sums.len().saturating_sub(3 * REACH);
        self.sums.drain(..old);
        self.first += old;
    }
}

/// Gives the candidate with the highest score.
pub(super) fn best<T: Copy>(first: T, others: impl Iterator<Item = T>, score: impl Fn(T) -> f64) -> T {
    let scored = others.map(|candidate| (candidate, score(candidate)));
    scored.fold((first, score(first)), |best, next| if next.1 > best.1 { next } else { best }).0
}

/// Turns levels that last any time into evenly spaced samples, each the mean of the levels that it spans.
#[derive(Default)]
pub(super) struct Sampler {
    sum: f64,
    /// This says how much of the next sample has gone by.
    filled: f64,
}

impl Sampler {
    pub fn hold(&mut self, level: f64, mut length: f64, mut emit: impl FnMut(f64)) {
        while self.filled + length >= 1.0 {
            emit(self.sum + level * (1.0 - self.filled));
            length -= 1.0 - self.filled;
            *self = Self::default();
        }
        self.sum += level * length;
        self.filled += length;
    }
}
