//! Elementary functions as branch-free polynomials, which vectorise and give the same bits on every CPU.

use core::f32::consts::{FRAC_PI_2, FRAC_PI_4, LN_2, LOG2_E, PI, SQRT_2, TAU};

use super::{floor, max, min, sqrt, truncate};

/// The largest `f32` below 1.
pub const ONE_BELOW: f32 = 1.0 - f32::EPSILON / 2.0;

/// `x` within its bounds; `low` if it is NaN.
#[inline(always)]
pub fn clamp(x: f32, low: f32, high: f32) -> f32 {
    min(max(x, low), high)
}

/// `x²`.
#[inline(always)]
pub fn square(x: f32) -> f32 {
    x * x
}

/// The square root of a value that rounding may have made negative.
#[inline(always)]
pub fn safe_sqrt(x: f32) -> f32 {
    sqrt(max(x, 0.0))
}

/// Horner's rule, with the constant term first.
#[inline(always)]
pub fn polynomial<const N: usize>(x: f32, coefficients: [f32; N]) -> f32 {
    let mut sum = coefficients[N - 1];
    let mut power = N - 1;
    while power > 0 {
        power -= 1;
        sum = sum * x + coefficients[power];
    }
    sum
}

/// The sine and cosine of an angle given in turns.
#[inline(always)]
pub fn sin_cos_turns(turns: f32) -> (f32, f32) {
    let quarters = floor(4.0 * turns + 0.5);
    let (sin, cos) = sin_cos_small((turns - 0.25 * quarters) * TAU);
    let quadrant = truncate(quarters);
    let (sin, cos) = if quadrant & 1 == 0 { (sin, cos) } else { (cos, -sin) };
    if quadrant & 2 == 0 { (sin, cos) } else { (-sin, -cos) }
}

/// The sine and cosine of an angle within ±π/4, by their Taylor series.
#[inline(always)]
pub fn sin_cos_small(x: f32) -> (f32, f32) {
    let sin = x * polynomial(x * x, [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0]);
    (sin, polynomial(x * x, [1.0, -0.5, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0]))
}

/// `eˣ`; 0 below −87, and saturating above 88.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // ln 2 in two parts, the first with so few bits that its multiples are exact (Cody and Waite).
    const LN_2_HIGH: f32 = 355.0 / 512.0;
    const LN_2_LOW: f32 = -2.121_944_4e-4;
    let bounded = clamp(x, -87.0, 88.0);
    let power = floor(bounded * LOG2_E + 0.5);
    let rest = bounded - power * LN_2_HIGH - power * LN_2_LOW;
    let series = polynomial(rest, [1.0, 1.0, 0.5, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0]);
    if x < -87.0 { 0.0 } else { series * f32::from_bits(((truncate(power) + 127) as u32) << 23) }
}

/// The natural logarithm; about −87 for anything below the smallest normal number.
#[inline(always)]
pub fn ln(x: f32) -> f32 {
    let bits = max(x, f32::MIN_POSITIVE).to_bits();
    let mantissa = f32::from_bits(bits & 0x007f_ffff | 0x3f80_0000);
    let power = ((bits >> 23) as i32 - 127) as f32;
    let (mantissa, power) = if mantissa > SQRT_2 { (0.5 * mantissa, power + 1.0) } else { (mantissa, power) };
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    power * LN_2 + s * polynomial(s * s, [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0])
}

/// `eˣ − 1`, precise near 0.
#[inline(always)]
pub fn exp_m1(x: f32) -> f32 {
    let series = x * polynomial(x, [1.0, 0.5, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0]);
    if x.abs() < 0.25 { series } else { exp(x) - 1.0 }
}

/// `ln(1 + x)`, precise near 0.
#[inline(always)]
pub fn ln_1p(x: f32) -> f32 {
    // Near 1 the logarithm has slope 1, so what the sum lost to rounding is added back as it is.
    let sum = 1.0 + x;
    ln(sum) + if x.abs() < 0.25 { x - (sum - 1.0) } else { 0.0 }
}

/// `base` to the power `exponent`; 0 for a base that is not positive.
#[inline(always)]
pub fn pow(base: f32, exponent: f32) -> f32 {
    if base > 0.0 { exp(exponent * ln(base)) } else { 0.0 }
}

/// The angle of the point (x, y), from −π to π.
#[inline(always)]
pub fn atan2(y: f32, x: f32) -> f32 {
    let (low, high) = (min(x.abs(), y.abs()), max(max(x.abs(), y.abs()), f32::MIN_POSITIVE));
    // Past π/8, measure from the diagonal, where the series converges as quickly.
    let past_eighth = low > (SQRT_2 - 1.0) * high;
    let (rise, run, start) = if past_eighth { (low - high, low + high, FRAC_PI_4) } else { (low, high, 0.0) };
    let t = rise / run;
    let series = [1.0, -1.0 / 3.0, 0.2, -1.0 / 7.0, 1.0 / 9.0, -1.0 / 11.0, 1.0 / 13.0, -1.0 / 15.0];
    let angle = start + t * polynomial(t * t, series);
    let angle = if y.abs() > x.abs() { FRAC_PI_2 - angle } else { angle };
    (if x < 0.0 { PI - angle } else { angle }).copysign(y)
}

/// The angle of the point (x, y) in turns, from 0 to 1.
#[inline(always)]
pub fn turns(y: f32, x: f32) -> f32 {
    let signed = atan2(y, x) * (1.0 / TAU);
    if signed < 0.0 { signed + 1.0 } else { signed }
}

/// The arc cosine.
#[inline(always)]
pub fn acos(x: f32) -> f32 {
    atan2(safe_sqrt((1.0 - x) * (1.0 + x)), x)
}

/// The error function, to 5e-7 (Abramowitz and Stegun 7.1.26).
#[inline(always)]
pub fn erf(x: f32) -> f32 {
    let t = 1.0 / (1.0 + 0.327_591_1 * x.abs());
    let tail = t * polynomial(t, [0.254_829_6, -0.284_496_72, 1.421_413_8, -1.453_152_1, 1.061_405_4]);
    (1.0 - tail * exp(-x * x)).copysign(x)
}

/// The inverse of [`erf`] (Giles 2010, "Approximating the erfinv function"). It is finite at ±1.
#[inline(always)]
pub fn erf_inverse(y: f32) -> f32 {
    #[rustfmt::skip]
    const CENTRE: [f32; 9] = [
        1.501_409_4, 0.246_640_73, -4.177_681_6e-3, -1.253_725e-3, 2.185_808_7e-4,
        -4.391_506_5e-6, -3.523_387_7e-6, 3.432_739_4e-7, 2.810_226_4e-8,
    ];
    #[rustfmt::skip]
    const TAIL: [f32; 9] = [
        2.832_976_8, 1.001_674, 9.438_870_5e-3, -7.622_461e-3, 5.739_507_7e-3,
        -3.673_428_4e-3, 1.349_343_2e-3, 1.009_505_6e-4, -2.002_142_6e-4,
    ];
    let y = clamp(y, -ONE_BELOW, ONE_BELOW);
    let w = -ln((1.0 - y) * (1.0 + y));
    y * if w < 5.0 { polynomial(w - 2.5, CENTRE) } else { polynomial(sqrt(w) - 3.0, TAIL) }
}
