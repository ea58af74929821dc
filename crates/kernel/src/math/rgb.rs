//! Radiance and reflectance.

use core::ops::{Add, AddAssign, Div, Mul, MulAssign, Sub};

use bytemuck::{Pod, Zeroable};

use super::max;

/// A quantity that depends on wavelength, in linear sRGB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Rgb {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
}

impl Rgb {
    /// Zero.
    pub const BLACK: Self = Self::splat(0.0);
    /// One.
    pub const WHITE: Self = Self::splat(1.0);

    /// From its channels.
    #[inline(always)]
    pub const fn new(r: f32, g: f32, b: f32) -> Self {
        Self { r, g, b }
    }

    /// The same value in each channel.
    #[inline(always)]
    pub const fn splat(value: f32) -> Self {
        Self::new(value, value, value)
    }

    /// Applies a function to each channel.
    #[inline(always)]
    pub fn map(self, function: impl Fn(f32) -> f32) -> Self {
        Self::new(function(self.r), function(self.g), function(self.b))
    }

    /// Rec. 709 luminance, arranged so that a grey gives exactly its value.
    #[inline(always)]
    pub fn luminance(self) -> f32 {
        self.g + 0.212_671 * (self.r - self.g) + 0.072_169 * (self.b - self.g)
    }

    /// The mean of the channels.
    #[inline(always)]
    pub fn mean(self) -> f32 {
        (self.r + self.g + self.b) * (1.0 / 3.0)
    }

    /// The largest channel.
    #[inline(always)]
    pub fn max_channel(self) -> f32 {
        max(max(self.r, self.g), self.b)
    }

    /// Whether every channel is zero. NaN is not, so that it reaches the film and is counted.
    #[inline(always)]
    pub fn is_black(self) -> bool {
        (self.r == 0.0) & (self.g == 0.0) & (self.b == 0.0)
    }

    /// Whether no channel is infinite or NaN.
    #[inline(always)]
    pub fn is_finite(self) -> bool {
        self.r.is_finite() & self.g.is_finite() & self.b.is_finite()
    }

    /// The channels, red first.
    #[inline(always)]
    pub const fn to_array(self) -> [f32; 3] {
        [self.r, self.g, self.b]
    }
}

impl From<[f32; 3]> for Rgb {
    #[inline(always)]
    fn from([r, g, b]: [f32; 3]) -> Self {
        Self { r, g, b }
    }
}

macro_rules! by_channel {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Rgb {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::new(self.r.$method(other.r), self.g.$method(other.g), self.b.$method(other.b))
            }
        }

        impl $operator<f32> for Rgb {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(Self::splat(other))
            }
        }
    )*};
}
by_channel!(Add add, Sub sub, Mul mul, Div div);

impl AddAssign for Rgb {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<Factor> MulAssign<Factor> for Rgb
where
    Self: Mul<Factor, Output = Self>,
{
    #[inline(always)]
    fn mul_assign(&mut self, factor: Factor) {
        *self = *self * factor;
    }
}
