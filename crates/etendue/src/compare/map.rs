//! Pictures of where the error is.

use rayon::prelude::*;

use super::{Comparison, Pair};
use crate::Picture;
use crate::picture::srgb;

/// An error to draw for each pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorMap {
    /// FLIP. The colours of a heat map span 0 to 1.
    Flip,
    /// The relative squared error. The colours of a heat map span 10⁻⁴ to 1, logarithmically.
    Relative,
    /// The absolute difference of each channel. It has no heat map.
    Difference,
}

/// The sRGB colour of a level in a heat map: Magma (Smith and van der Walt 2015), from black to pale yellow.
pub fn heat_color(level: u8) -> [u8; 3] {
    colorous::MAGMA.eval_rational(level.into(), 256).into_array()
}

impl Comparison<'_> {
    /// The errors as they are, for a file of linear values.
    pub fn values(&self, map: ErrorMap) -> Picture {
        self.draw(|pair, flip| match map {
            ErrorMap::Flip => [flip; 3],
            ErrorMap::Relative => [pair.relative_error() as f32; 3],
            ErrorMap::Difference => [0, 1, 2].map(|channel| pair.difference(channel).abs() as f32),
        })
    }

    /// The errors to look at, in the colours of [`heat_color`].
    pub fn heat_map(&self, map: ErrorMap) -> Picture {
        let colors: [[f32; 3]; 256] =
            std::array::from_fn(|level| heat_color(level as u8).map(|code| srgb::decode(f32::from(code) / 255.0)));
        let color = |heat: f64| colors[(heat.clamp(0.0, 1.0) * 255.0).round() as usize];
        match map {
            ErrorMap::Flip => self.draw(|_, flip| color(flip.into())),
            ErrorMap::Relative => self.draw(|pair, _| color(1.0 + pair.relative_error().log10() / 4.0)),
            ErrorMap::Difference => self.values(map),
        }
    }

    fn draw(&self, of_pixel: impl Fn(&Pair, f32) -> [f32; 3] + Sync) -> Picture {
        let (width, mut pixels) = (self.test.width() as usize, vec![[0.0; 3]; self.flip.len()]);
        pixels.par_chunks_mut(width).zip(self.flip.par_chunks(width)).enumerate().for_each(|(row, (pixels, flip))| {
            for ((pixel, pair), &flip) in pixels.iter_mut().zip(self.row(row)).zip(flip) {
                *pixel = of_pixel(&pair, flip);
            }
        });
        Picture::new(self.test.width(), self.test.height(), pixels)
    }
}
