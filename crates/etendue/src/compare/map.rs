//! Pictures of where the error is.

use rayon::prelude::*;

use super::Comparison;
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
        self.draw(|pixel| match map {
            ErrorMap::Flip => [self.flip[pixel]; 3],
            ErrorMap::Relative => [self.relative_error(pixel) as f32; 3],
            ErrorMap::Difference => self.channels(pixel).map(|(test, reference)| (test - reference).abs() as f32),
        })
    }

    /// The errors to look at, in the colours of [`heat_color`].
    pub fn heat_map(&self, map: ErrorMap) -> Picture {
        let colors: [[f32; 3]; 256] =
            std::array::from_fn(|level| heat_color(level as u8).map(|code| srgb::decode(f32::from(code) / 255.0)));
        let color = |heat: f64| colors[(heat.clamp(0.0, 1.0) * 255.0).round() as usize];
        match map {
            ErrorMap::Flip => self.draw(|pixel| color(self.flip[pixel].into())),
            ErrorMap::Relative => self.draw(|pixel| color(1.0 + self.relative_error(pixel).log10() / 4.0)),
            ErrorMap::Difference => self.values(map),
        }
    }

    fn draw(&self, of_pixel: impl Fn(usize) -> [f32; 3] + Send + Sync) -> Picture {
        let pixels = (0..self.flip.len()).into_par_iter().map(of_pixel).collect();
        Picture::new(self.test.width(), self.test.height(), pixels)
    }
}
