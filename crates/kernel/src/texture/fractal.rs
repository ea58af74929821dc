//! The Mandelbrot and Julia sets as textures.

use bytemuck::{Pod, Zeroable};

use super::UvMap;
use crate::fractal::{escape_counts, palette};
use crate::math::{Rgb, Vec2};

/// A set laid over a surface.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Fractal {
    /// From texture coordinates to the complex plane.
    pub map: UvMap,
    /// 1 for the Julia set of `c`, 0 for the Mandelbrot set.
    pub is_julia: u32,
    /// See `is_julia`.
    pub c: [f32; 2],
    /// The steps after which a point counts as part of the set.
    pub iterations: u32,
    /// The earlier texture in the set.
    pub inside: u32,
    /// The one around it, or [`NONE`](crate::NONE) for the palette.
    pub outside: u32,
    /// A factor on the palette.
    pub scale: Rgb,
}

impl Fractal {
    /// The palette's colour at a point that is not in the set.
    #[inline(always)]
    pub(super) fn color(&self, uv: Vec2) -> Option<Rgb> {
        let point = self.map.apply(uv);
        let julia = if self.is_julia != 0 { Some(self.c) } else { None };
        let [count] = escape_counts([[point.x], [point.y]], julia, self.iterations);
        if count < f32::INFINITY { Some(palette(count) * self.scale) } else { None }
    }

    /// The derivatives of the palette's luminance at a point that has `color`, by differences.
    #[inline(always)]
    pub(super) fn gradient(&self, uv: Vec2, color: Rgb) -> Vec2 {
        const STEP: f32 = 1.0 / 4096.0;
        let mut gradient = Vec2::ZERO;
        for axis in 0..2 {
            let along = if axis == 0 { Vec2::X } else { Vec2::Y };
            gradient += along * ((self.color(uv + along * STEP).unwrap_or(color) - color).luminance() / STEP);
        }
        gradient
    }
}
