//! How far a job is, and how long it has left: a bar on a terminal, and now and then a plain line in a log.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::command::console;

const BAR_STEPS: u64 = 1000;
const BAR_INTERVAL: Duration = Duration::from_millis(100);
const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// The display of one job. Dropping it clears the bar.
pub struct Meter {
    bar: ProgressBar,
    start: Instant,
    /// The time since `start` at which to show progress next.
    due: Mutex<Duration>,
    /// How much was done before, by a job that is resumed.
    head_start: f64,
}

impl Meter {
    pub fn new(title: &str) -> Self {
        let style = ProgressStyle::with_template("{prefix} [{wide_bar}] {msg}").expect("the template is valid");
        let bar = if console::is_quiet() { ProgressBar::hidden() } else { ProgressBar::new(BAR_STEPS) };
        let bar = bar.with_style(style.progress_chars("=> ")).with_prefix(title.to_owned());
        let due = Mutex::new(if bar.is_hidden() { LOG_INTERVAL } else { BAR_INTERVAL });
        Self { bar: bar.with_finish(ProgressFinish::AndClear), start: Instant::now(), due, head_start: 0.0 }
    }

    pub fn starting_at(self, head_start: f64) -> Self {
        Self { head_start, ..self }
    }

    /// Cheap enough to call all the time, from any thread.
    pub fn update(&self, fraction: f64, detail: impl FnOnce() -> String) {
        let elapsed = self.start.elapsed();
        let Some(mut due) = self.due.try_lock().ok().filter(|due| elapsed >= **due) else { return };
        let left = time_left(elapsed, (fraction - self.head_start) / (1.0 - self.head_start));
        let text = format!("{:3.0}%, {}{left}", (100.0 * fraction).floor(), detail());
        if self.bar.is_hidden() {
            // The lines thin out, so that a night's log stays short.
            *due = elapsed + LOG_INTERVAL.max(elapsed / 10);
            console::status(&format!("{} {text}", self.bar.prefix()));
        } else {
            *due = elapsed + BAR_INTERVAL;
            self.bar.set_position((fraction * BAR_STEPS as f64) as u64);
            self.bar.set_message(text);
        }
    }
}

fn time_left(elapsed: Duration, fraction: f64) -> String {
    if fraction.is_nan() || fraction <= 0.0 {
        return String::new();
    }
    match (elapsed.as_secs_f64() * (1.0 / fraction - 1.0)).ceil() as u64 {
        left @ ..60 => format!(", {left} s left"),
        left @ ..3600 => format!(", {} min {:02} s left", left / 60, left % 60),
        left => format!(", {} h {:02} min left", left / 3600, left / 60 % 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_left_extrapolates() {
        let left = |seconds, fraction| time_left(Duration::from_secs(seconds), fraction);
        assert_eq!(left(10, 0.25), ", 30 s left");
        assert_eq!(left(65, 0.5), ", 1 min 05 s left");
        assert_eq!(left(600, 0.125), ", 1 h 10 min left");
        assert_eq!(left(5, 0.0), "");
    }
}
