//! Finished pictures, and their conversion to what files and displays hold.

mod encode;
pub(crate) mod srgb;
mod tone;

use std::path::Path;

pub use encode::Format;
use etendue_render::Film;
use etendue_scene::{DisplayTransform, Image, Pixels};
use rayon::prelude::*;

use crate::output;

/// Linear RGB, row by row from the top.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    width: u32,
    height: u32,
    pixels: Vec<[f32; 3]>,
    display: DisplayTransform,
}

impl Picture {
    /// Takes its pixels.
    ///
    /// # Panics
    /// If there are none, or not `width * height` of them.
    pub fn new(width: u32, height: u32, pixels: Vec<[f32; 3]>) -> Self {
        assert!(!pixels.is_empty() && pixels.len() == width as usize * height as usize, "wrong number of pixels");
        Self { width, height, pixels, display: DisplayTransform::default() }
    }

    /// Sets the exposure and tone map with which it is written as a PNG or a JPEG.
    pub fn shown(self, display: DisplayTransform) -> Self {
        Self { display, ..self }
    }

    /// Pixels in a row.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The pixels.
    pub fn pixels(&self) -> &[[f32; 3]] {
        &self.pixels
    }

    /// Replaces the file at `path` atomically, in the format that its extension names.
    pub fn save(&self, path: &Path) -> Result<(), output::Error> {
        let format = Format::of(path)?;
        output::replace(path, |file| self.encode(format, file))
    }
}

impl From<&Film> for Picture {
    fn from(film: &Film) -> Self {
        Self::new(film.width(), film.height(), film.pixels())
    }
}

impl From<&Image> for Picture {
    /// Decodes whole-number pixels from sRGB, and drops alpha.
    fn from(image: &Image) -> Self {
        let pixels = match &image.pixels {
            Pixels::U8(pixels) => decode(pixels, u8::MAX),
            Pixels::U16(pixels) => decode(pixels, u16::MAX),
            Pixels::F32(pixels) => pixels.par_iter().map(|&[r, g, b, _]| [r, g, b]).collect(),
        };
        Self::new(image.width, image.height, pixels)
    }
}

fn decode<Code: Copy + Into<usize> + Sync>(pixels: &[[Code; 4]], white: Code) -> Vec<[f32; 3]> {
    let white = white.into();
    let linear: Vec<f32> = (0..=white).map(|code| srgb::decode(code as f32 / white as f32)).collect();
    pixels.par_iter().map(|&[r, g, b, _]| [r, g, b].map(|code| linear[code.into()])).collect()
}
