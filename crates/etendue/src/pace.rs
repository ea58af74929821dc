//! How often a render can afford to pause for something.

use std::time::{Duration, Instant};

/// When the next preview, or the next writing of files, is due.
#[derive(Clone, Debug)]
pub struct Pace {
    rule: Rule,
    started: Instant,
    /// Seconds after that.
    due: f64,
}

#[derive(Clone, Copy, Debug)]
enum Rule {
    Previews,
    Files,
    Every(f64),
}

impl Pace {
    /// For previews: up to ten a second, and at most 1% of the time.
    pub fn new() -> Self {
        Self::by(Rule::Previews, 0.0)
    }

    /// For the files of a picture with so many pixels. After ten seconds at first, and then whenever a tenth of the time
    /// so far has passed, up to ten minutes; but for at most 0.5% of the time.
    pub fn for_files(pixels: u64) -> Self {
        /// A first guess at the cost.
        const SECONDS_A_PIXEL: f64 = 3e-7;
        Self::by(Rule::Files, pixels as f64 * SECONDS_A_PIXEL)
    }

    /// After each stretch of so many seconds, whatever it costs.
    pub fn every(seconds: f64) -> Self {
        Self::by(Rule::Every(seconds), 0.0)
    }

    fn by(rule: Rule, cost: f64) -> Self {
        Self { rule, started: Instant::now(), due: rule.wait(0.0, cost) }
    }

    /// Whether it is time.
    pub fn is_due(&self) -> bool {
        self.started.elapsed().as_secs_f64() >= self.due
    }

    /// Tells it that the thing is done, and what that cost.
    pub fn spent(&mut self, cost: Duration) {
        let elapsed = self.started.elapsed().as_secs_f64();
        self.due = elapsed + self.rule.wait(elapsed, cost.as_secs_f64());
    }
}

impl Default for Pace {
    fn default() -> Self {
        Self::new()
    }
}

impl Rule {
    fn wait(self, elapsed: f64, cost: f64) -> f64 {
        match self {
            Self::Previews => (cost / 0.01).max(0.1),
            Self::Files => (cost / 0.005).max((elapsed / 10.0).clamp(10.0, 600.0)),
            Self::Every(seconds) => seconds,
        }
    }
}
