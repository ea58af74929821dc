//! What chains seek: light, but more so in the dark parts of the picture.

use super::State;
use crate::Buffer;
use crate::math::{Vec2, clamp, min, truncate};
use crate::round::Splats;

/// A positive factor for each tile of the picture. It changes the noise, not what the picture converges to.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Emphasis {
    /// The factors, row by row.
    pub factors: Buffer<f32>,
    /// The columns and rows.
    pub tiles: [u32; 2],
    /// No state counts as brighter than this.
    pub ceiling: f32,
}

impl Emphasis {
    /// The four tiles that are blended at a place in the unit square, with their shares.
    #[inline(always)]
    pub fn tiles_around(place: Vec2, [columns, rows]: [u32; 2]) -> [(u32, f32); 4] {
        let pair = |place: f32, count: u32| {
            let centred = clamp(place * count as f32 - 0.5, 0.0, count as f32 - 1.0);
            let low = truncate(centred) as u32;
            (low, (low + 1).min(count.saturating_sub(1)), centred - low as f32)
        };
        let ((left, right, x), (top, bottom, y)) = (pair(place.x, columns), pair(place.y, rows));
        let (top, bottom) = (top * columns, bottom * columns);
        [
            (top + left, (1.0 - x) * (1.0 - y)),
            (top + right, x * (1.0 - y)),
            (bottom + left, (1.0 - x) * y),
            (bottom + right, x * y),
        ]
    }

    /// The brightness of a state in a picture, given each tile's factor.
    #[inline(always)]
    pub fn brightness_by(state: &State, picture: &Splats, tiles: [u32; 2], factor: impl Fn(u32) -> f32) -> f32 {
        let mut blend = 0.0;
        for (tile, share) in Self::tiles_around(picture.place(state.film), tiles) {
            blend += share * factor(tile);
        }
        state.value.mean() * blend
    }

    #[inline(always)]
    pub(super) fn brightness(&self, state: &State, picture: &Splats) -> f32 {
        min(Self::brightness_by(state, picture, self.tiles, |tile| self.factors.get(tile)), self.ceiling)
    }
}
