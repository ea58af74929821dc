//! Light that lands in any pixel. It is summed in fixed point, so the order in which it lands changes nothing.

use super::Counter;
use crate::math::{Rgb, Vec2};
use crate::sampler::hash::{derive, to_unit};
use crate::{Buffer, SceneView};

/// Pictures of 128-bit sums.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Splats {
    /// The low word of each channel of each pixel, row by row, for one layer after another.
    pub low: Buffer<u64>,
    /// The high words, which are seldom touched.
    pub high: Buffer<u64>,
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// The column and row of the film at which the picture starts.
    pub corner: [u32; 2],
}

impl Splats {
    /// The value of one step of a sum. It leaves an `f32` exact from 2⁻³² up, and room for sums up to 2⁷².
    pub const STEP: f64 = 1.0 / (1_u64 << 56) as f64;

    /// The picture's size.
    #[inline(always)]
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }

    /// The film position of its top left corner.
    #[inline(always)]
    pub fn origin(&self) -> Vec2 {
        Vec2::new(self.corner[0] as f32, self.corner[1] as f32)
    }

    /// A film position, with the picture as the unit square.
    #[inline(always)]
    pub fn place(&self, film: Vec2) -> Vec2 {
        (film - self.origin()) / self.size()
    }

    #[inline(always)]
    fn add(&self, index: u32, value: f32) {
        const WORD: f64 = (1_u128 << 64) as f64;
        let steps = f64::from(value) / Self::STEP;
        let high = (steps / WORD) as u64;
        let low = (steps - high as f64 * WORD) as u64;
        let carry = self.low.add(index, low).overflowing_add(low).1;
        if carry || high != 0 {
            self.high.add(index, high.saturating_add(carry.into()));
        }
    }
}

impl SceneView<'_> {
    /// Adds to one of the pixels that the filter reaches from a film position. The position may be off the picture.
    #[inline(always)]
    pub(crate) fn splat(&self, layer: u32, film: Vec2, value: Rgb, noise: u32) {
        let splats = &self.round.splats;
        if !value.is_finite() {
            self.round.counters.add(Counter::NonFinite as u32, 1);
            return;
        }
        let (column, across) = self.filter.pick_pixel(film.x, to_unit(derive(noise, 0)));
        let (row, down) = self.filter.pick_pixel(film.y, to_unit(derive(noise, 1)));
        let (column, row) =
            ((column as u32).wrapping_sub(splats.corner[0]), (row as u32).wrapping_sub(splats.corner[1]));
        if column < splats.width && row < splats.height {
            let first = 3 * ((layer * splats.height + row) * splats.width + column);
            let value = value * (across * down);
            splats.add(first, value.r);
            splats.add(first + 1, value.g);
            splats.add(first + 2, value.b);
        }
    }
}
