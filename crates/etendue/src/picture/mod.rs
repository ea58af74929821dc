//! Finished pictures, and their conversion to what files and displays hold.

mod encode;
mod exr;
pub(crate) mod srgb;
mod tone;

use std::path::Path;

pub use encode::Format;
use etendue_render::{Film, Layer};
use etendue_scene::{DisplayTransform, Image, Pixels};
use rayon::prelude::*;

use crate::output;

/// Linear RGB, row by row from the top, with any alpha and layers.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    width: u32,
    height: u32,
    pixels: Vec<[f32; 3]>,
    display: DisplayTransform,
    alpha: Option<Vec<f32>>,
    layers: Vec<(Layer, Vec<f32>)>,
    /// As [`Film::window`].
    window: Option<([u32; 2], [u32; 2])>,
    /// As [`Film::settings`].
    settings: Option<String>,
}

impl Picture {
    /// Takes its pixels.
    ///
    /// # Panics
    /// If there are none, or not `width * height` of them.
    pub fn new(width: u32, height: u32, pixels: Vec<[f32; 3]>) -> Self {
        assert!(!pixels.is_empty() && pixels.len() == width as usize * height as usize, "wrong number of pixels");
        let display = DisplayTransform::default();
        Self { width, height, pixels, display, alpha: None, layers: Vec::new(), window: None, settings: None }
    }

    /// A picture with other pixels and no layers, and all else the same.
    ///
    /// # Panics
    /// If they are not as many.
    pub fn with_pixels(&self, pixels: Vec<[f32; 3]>) -> Self {
        let (alpha, settings) = (self.alpha.clone(), self.settings.clone());
        Self {
            alpha,
            settings,
            window: self.window,
            display: self.display,
            ..Self::new(self.width, self.height, pixels)
        }
    }

    /// The picture without its other layers.
    pub fn keeping(mut self, layers: &[Layer]) -> Self {
        self.layers.retain(|(layer, _)| layers.contains(layer));
        self
    }

    /// The picture with the denoiser's pixels, and a note of that among its settings.
    ///
    /// # Panics
    /// If they are not as many.
    pub fn denoised(&self, pixels: Vec<[f32; 3]>) -> Self {
        let settings = self.settings.as_ref().map(|json| json.replacen('{', r#"{"denoised":true,"#, 1));
        Self { layers: self.layers.clone(), settings, ..self.with_pixels(pixels) }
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

    /// The pixels, already multiplied by any alpha.
    pub fn pixels(&self) -> &[[f32; 3]] {
        &self.pixels
    }

    /// How much of each pixel is covered, if the background is transparent.
    pub fn alpha(&self) -> Option<&[f32]> {
        self.alpha.as_deref()
    }

    /// The layers that it has. Only OpenEXR files hold them.
    pub fn layers(&self) -> impl Iterator<Item = Layer> {
        self.layers.iter().map(|(layer, _)| *layer)
    }

    /// One of those, with each pixel's [channels](Layer::channels) together.
    pub fn layer(&self, layer: Layer) -> Option<&[f32]> {
        self.layers.iter().find(|(own, _)| *own == layer).map(|(_, values)| &values[..])
    }

    /// The [settings](Film::settings) that made it, if it is a render.
    pub fn settings(&self) -> Option<&str> {
        self.settings.as_deref()
    }

    /// Replaces the file at `path` atomically, in the format that its extension names.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), output::Error> {
        let format = Format::of(path.as_ref())?;
        output::replace(path.as_ref(), |file| self.encode(format, file))
    }
}

impl From<&Film> for Picture {
    fn from(film: &Film) -> Self {
        Self {
            display: film.display(),
            alpha: film.alpha(),
            layers: film.layers().iter().filter_map(|&layer| Some((layer, film.layer(layer)?))).collect(),
            window: film.window(),
            settings: Some(film.settings()),
            ..Self::new(film.width(), film.height(), film.pixels())
        }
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
