//! Values that vary over a surface.

use glam::Affine2;
use serde::{Deserialize, Serialize};

use crate::native::{defaults, forms};
use crate::{Asset, Image};

/// Linear red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub [f32; 3]);

impl Color {
    /// The same value in each channel.
    pub const fn grey(value: f32) -> Self {
        Self([value; 3])
    }
}

/// A colour as a function of the surface point. Where a number is needed, it gives its luminance.
#[derive(Clone, Debug, PartialEq)]
pub enum Texture {
    /// The same everywhere.
    Constant(Color),
    /// A picture.
    Image(Box<ImageTexture>),
    /// Two by two cells in each unit square of UV.
    Checkerboard(Box<Checkerboard>),
}

impl Texture {
    /// A constant grey, or a plain number.
    pub const fn grey(value: f32) -> Self {
        Self::Constant(Color::grey(value))
    }
}

/// A picture over the unit square of UV, with v = 0 at its bottom edge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ImageTexture {
    /// The file or data.
    pub image: Asset<Image>,
    /// Reads 8- and 16-bit values as they are, without decoding sRGB.
    #[serde(default)]
    pub raw: bool,
    /// Gives the alpha channel, as grey, instead of the colour.
    #[serde(default)]
    pub alpha: bool,
    /// A factor on the colour.
    #[serde(default = "defaults::white")]
    pub scale: Color,
    /// Whether to blend the four nearest pixels; if not, the nearest is taken.
    #[serde(default = "defaults::yes")]
    pub interpolate: bool,
    /// What lies outside the unit square.
    #[serde(default)]
    pub wrap: Wrap,
    /// Applied to the surface's UV before the look-up.
    #[serde(default, with = "forms::uv_transform")]
    pub uv_transform: Affine2,
}

/// What lies outside a picture's unit square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wrap {
    /// The picture again.
    #[default]
    Repeat,
    /// The picture, mirrored at each edge.
    Mirror,
    /// Its edge pixels.
    Clamp,
}

/// Two textures in alternating cells, each half a unit of UV wide.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Checkerboard {
    /// In the cell that starts at the origin, and those diagonal to it. It sees the surface's own UV.
    #[serde(default = "defaults::white_texture")]
    pub even: Texture,
    /// In the other cells.
    #[serde(default = "defaults::black_texture")]
    pub odd: Texture,
    /// Applied to the surface's UV before the cell is found.
    #[serde(default, with = "forms::uv_transform")]
    pub uv_transform: Affine2,
}
