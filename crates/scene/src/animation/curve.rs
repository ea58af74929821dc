//! Interpolating numbers between keyframes.

use super::{Animation, Interpolation, Timed};

/// The one to four keyframes that decide a value at some moment.
pub struct Curve<T> {
    /// Theirs, in order.
    pub values: Vec<T>,
    /// The one that the moment follows.
    pub from: usize,
    frames: Vec<f64>,
    /// How much of the time to the next has passed.
    share: f64,
    smooth: bool,
}

impl<T> Curve<T> {
    /// `value` is given each keyframe with its index. There is no curve if none has a value.
    pub fn new<'a, K: Timed>(
        animation: &Animation,
        keyframes: &'a [K],
        frame: f64,
        value: impl Fn(usize, &'a K) -> Option<T>,
    ) -> Option<Self> {
        let knot = |index: usize| {
            let keyframe = &keyframes[index];
            let interpolation = keyframe.timing().2.unwrap_or(animation.interpolation);
            Some((animation.frame_of(keyframe), value(index, keyframe)?, interpolation))
        };
        let passed = keyframes.partition_point(|keyframe| animation.frame_of(keyframe) <= frame);
        let (mut earlier, mut later) = ((0..passed).rev().filter_map(knot), (passed..keyframes.len()).filter_map(knot));
        let (start, end) = match (earlier.next(), later.next()) {
            (Some(start), Some(end)) if start.2 != Interpolation::Step && start.0 < frame => (start, end),
            (start, end) => {
                let (frame, value, _) = start.or(end)?;
                return Some(Self { values: vec![value], from: 0, frames: vec![frame], share: 0.0, smooth: false });
            }
        };
        let (share, smooth) = ((frame - start.0) / (end.0 - start.0), start.2 == Interpolation::Smooth);
        // A jump says nothing of the speed on either side of it.
        let before = earlier.next().filter(|before| smooth && before.2 != Interpolation::Step);
        let after = later.next().filter(|_| smooth && end.2 != Interpolation::Step);
        let from = usize::from(before.is_some());
        let knots = before.into_iter().chain([start, end]).chain(after);
        let (frames, values) = knots.map(|(frame, value, _)| (frame, value)).unzip();
        Some(Self { values, from, frames, share, smooth })
    }

    /// Interpolates `N` numbers, of which `rows` has a set for each of [`Curve::values`].
    pub fn blend<const N: usize>(&self, rows: &[[f64; N]]) -> [f64; N] {
        std::array::from_fn(|column| self.number(|knot| rows[knot][column]))
    }

    /// Interpolates one number, which `value` gives for each place in [`Curve::values`].
    pub fn number(&self, value: impl Fn(usize) -> f64) -> f64 {
        let (from, to, share) = (self.from, self.from + 1, self.share);
        if to == self.frames.len() {
            return value(from);
        }
        let rise = value(to) - value(from);
        if !self.smooth {
            return value(from) + rise * share;
        }
        // A cubic Hermite spline, with slopes limited so that it stays between its ends (Hyman 1983).
        let secant = |a: usize, b: usize| (value(b) - value(a)) / (self.frames[b] - self.frames[a]);
        let slope = |knot: usize| {
            if knot == 0 || knot + 1 == self.frames.len() {
                return 0.0;
            }
            let (left, right) = (secant(knot - 1, knot), secant(knot, knot + 1));
            let limit = if left * right > 0.0 { 3.0 * left.abs().min(right.abs()) } else { 0.0 };
            secant(knot - 1, knot + 1).clamp(-limit, limit)
        };
        let [leaving, arriving] = [from, to].map(|knot| slope(knot) * (self.frames[to] - self.frames[from]) - rise);
        value(from) + share * (rise + (1.0 - share) * ((1.0 - share) * leaving - share * arriving))
    }
}
