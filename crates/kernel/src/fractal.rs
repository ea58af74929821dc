//! The Mandelbrot and Julia sets, by the time that z ← z² + c takes to escape.

use core::f32::consts::LOG2_E;
use core::ops::{Add, Mul, Sub};

use crate::math::{Rgb, ln, safe_sqrt, sin_cos_turns, square};

/// The square of the escape radius. Any radius from 2 up gives the same set; a large one gives seamless counts.
const ESCAPE_RADIUS_SQUARED: f32 = 65_536.0;
/// Steps between the checks for whether all orbits have ended.
const BURST: u32 = 16;
/// The most steps that can be counted, since `f32` holds every whole number up to this.
pub const MAX_ITERATIONS: u32 = 1 << 24;

/// `f32` or `f64`.
pub trait Real: Copy + PartialOrd + From<f32> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    /// The nearest `f32`.
    fn to_f32(self) -> f32;
}

impl Real for f32 {
    #[inline(always)]
    fn to_f32(self) -> f32 {
        self
    }
}

impl Real for f64 {
    #[inline(always)]
    fn to_f32(self) -> f32 {
        self as f32
    }
}

/// The smooth escape count `n + 1 − log₂ log₂ |zₙ|` of `N` points, given as their real and their imaginary parts;
/// infinity for one that has not escaped within `iterations` steps.
///
/// With a `julia` constant a point is z₀, and without one it is c, for the Mandelbrot set. The orbits advance in
/// step, which vectorises, and no result depends on the other points.
#[inline(always)]
pub fn escape_counts<T: Real, const N: usize>(points: [[T; N]; 2], julia: Option<[T; 2]>, iterations: u32) -> [f32; N] {
    let (zero, one, bound) = (T::from(0.0), T::from(1.0), T::from(ESCAPE_RADIUS_SQUARED));
    let ([mut x, mut y], [cx, cy]) = match julia {
        Some([cx, cy]) => (points, [[cx; N], [cy; N]]),
        None => ([[zero; N]; 2], points),
    };
    let mut counts = [zero; N];
    let mut trapped = [false; N];
    for i in 0..N {
        trapped[i] = julia.is_none() & in_cardioid_or_disk(cx[i], cy[i]);
    }
    let (mut earlier_x, mut earlier_y) = (x, y);
    let mut steps = 0;
    while steps < iterations && (0..N).fold(false, |any, i| any | !trapped[i] & (x[i] * x[i] + y[i] * y[i] <= bound)) {
        let burst = BURST.min(iterations - steps);
        for _ in 0..burst {
            for i in 0..N {
                let (xx, yy) = (x[i] * x[i], y[i] * y[i]);
                let (near, next_y) = (xx + yy <= bound, (x[i] + x[i]) * y[i] + cy[i]);
                x[i] = if near { xx - yy + cx[i] } else { x[i] };
                y[i] = if near { next_y } else { y[i] };
                counts[i] = counts[i] + if near { one } else { zero };
            }
        }
        steps += burst;
        // Brent's cycle detection. Only an exact repeat counts, so it never changes a result.
        for i in 0..N {
            trapped[i] |= (x[i] == earlier_x[i]) & (y[i] == earlier_y[i]);
        }
        if steps.is_power_of_two() {
            (earlier_x, earlier_y) = (x, y);
        }
    }
    let mut smooth = [0.0; N];
    for i in 0..N {
        let radius_squared = x[i] * x[i] + y[i] * y[i];
        let count = counts[i].to_f32() + 1.0 - LOG2_E * ln(0.5 * LOG2_E * ln(radius_squared.to_f32()));
        smooth[i] = if radius_squared <= bound { f32::INFINITY } else { count };
    }
    smooth
}

/// Whether c lies in one of the Mandelbrot set's two largest parts, those of period 1 and 2.
#[inline(always)]
fn in_cardioid_or_disk<T: Real>(x: T, y: T) -> bool {
    let (from_cusp, from_disk) = (x - T::from(0.25), x + T::from(1.0));
    let q = from_cusp * from_cusp + y * y;
    (q * (q + from_cusp) < T::from(0.25) * y * y) | (from_disk * from_disk + y * y < T::from(0.0625))
}

/// The colour of an escape count: black for the set, and outside it a cycle through blue, white and orange.
#[inline(always)]
pub fn palette(count: f32) -> Rgb {
    // Counts crowd together near the set, which the square root evens out.
    let turns = safe_sqrt(count) * 0.1;
    let wave = |lag: f32| square(0.5 - 0.5 * sin_cos_turns(turns - lag).1);
    if count < f32::INFINITY { Rgb::new(wave(0.2), wave(0.12), wave(0.02)) } else { Rgb::BLACK }
}

#[cfg(test)]
mod tests {
    use core::array::from_fn;

    use super::*;

    /// The definition, with no shortcut.
    fn plain_count([mut x, mut y]: [f64; 2], [cx, cy]: [f64; 2], iterations: u32) -> Option<f64> {
        (1..=iterations).find_map(|step| {
            (x, y) = (x * x - y * y + cx, 2.0 * x * y + cy);
            (x.hypot(y) > 256.0).then(|| f64::from(step) + 1.0 - x.hypot(y).log2().log2())
        })
    }

    #[test]
    fn batches_and_shortcuts_agree_with_the_definition() {
        for (julia, iterations) in [(None, 1000), (None, 21), (Some([-0.123, 0.745]), 1000)] {
            for row in 0..200 {
                let (xs, y): ([f64; 64], _) = (from_fn(|i| i as f64 * 0.043 - 2.1), f64::from(row) * 0.0061);
                for (x, count) in xs.into_iter().zip(escape_counts([xs, [y; 64]], julia, iterations)) {
                    let (z, c) = julia.map_or(([0.0; 2], [x, y]), |c| ([x, y], c));
                    let expected = plain_count(z, c, iterations);
                    assert_eq!(count.is_finite(), expected.is_some(), "at {x} + {y}i");
                    assert!(expected.is_none_or(|expected| (f64::from(count) - expected).abs() < 1e-3));
                }
            }
        }
    }

    /// For c = 0, |zₙ| = |z₀|^(2ⁿ), so the count is 1 − log₂ log₂ |z₀| whatever n is.
    #[test]
    fn the_julia_set_of_zero_is_the_unit_disk() {
        for radius in [0.3_f32, 0.99, 1.01, 1.5, 2.0, 20.0, 1000.0] {
            let [count] = escape_counts([[0.6 * radius], [0.8 * radius]], Some([0.0; 2]), 100);
            assert_eq!(count.is_finite(), radius > 1.0);
            assert!(radius < 1.0 || (count - 1.0 + radius.log2().log2()).abs() < 1e-3);
        }
    }
}
