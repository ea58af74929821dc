//! Values that vary over a surface.

use glam::Affine2;
use serde::{Deserialize, Serialize};

use crate::native::{defaults, forms};
use crate::{Asset, Image, Transform};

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
    /// Cubes that fill space.
    SolidCheckerboard(Box<SolidCheckerboard>),
    /// The Mandelbrot set.
    Mandelbrot(Box<Fractal>),
    /// A Julia set.
    Julia(Box<Fractal>),
}

impl Texture {
    /// A constant grey, or a plain number.
    pub const fn grey(value: f32) -> Self {
        Self::Constant(Color::grey(value))
    }

    /// The textures directly inside it, with their keys.
    pub fn parts_mut(&mut self) -> Vec<(&'static str, &mut Self)> {
        match self {
            Self::Constant(_) | Self::Image(_) => Vec::new(),
            Self::Checkerboard(board) => vec![("even", &mut board.even), ("odd", &mut board.odd)],
            Self::SolidCheckerboard(board) => vec![("even", &mut board.even), ("odd", &mut board.odd)],
            Self::Mandelbrot(set) | Self::Julia(set) => {
                let outside = set.outside.as_mut().map(|outside| ("outside", outside));
                [("inside", &mut set.inside)].into_iter().chain(outside).collect()
            }
        }
    }

    /// Calls `change` on it and on every texture inside it.
    pub fn for_each_part(&mut self, change: &impl Fn(&mut Self)) {
        change(self);
        self.parts_mut().into_iter().for_each(|(_, part)| part.for_each_part(change));
    }

    /// The texture times a number.
    pub fn scaled(mut self, factor: f32) -> Self {
        self.for_each_part(&|part| {
            let color = match part {
                Self::Constant(color) => color,
                Self::Image(image) => &mut image.scale,
                Self::Mandelbrot(set) | Self::Julia(set) => &mut set.scale,
                Self::Checkerboard(_) | Self::SolidCheckerboard(_) => return,
            };
            color.0 = color.0.map(|value| value * factor);
        });
        self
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

/// Two textures in alternating cubes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SolidCheckerboard {
    /// In the cube that starts at the origin, and those that share only an edge with it.
    #[serde(default = "defaults::white_texture")]
    pub even: Texture,
    /// In the other cubes.
    #[serde(default = "defaults::black_texture")]
    pub odd: Texture,
    /// The edge of a cube.
    #[serde(default = "defaults::one")]
    pub size: f32,
    /// The space that the cubes fill.
    #[serde(default)]
    pub coordinates: Coordinates,
    /// Moves the cubes within that space.
    #[serde(default, skip_serializing_if = "Transform::is_empty")]
    pub transform: Transform,
}

/// The space that a solid texture fills.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Coordinates {
    /// The object's own, before its transform.
    #[default]
    Position,
    /// That of the three texture coordinates.
    Uvw,
}

/// A view of the set of points whose orbits under z ← z² + c stay bounded. The real axis runs along u.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fractal {
    /// The constant of a Julia set; −0.8 + 0.156i by default. The Mandelbrot set has none.
    pub c: Option<[f32; 2]>,
    /// The point in the middle of the unit square of UV; by default −0.65 for the Mandelbrot set, else 0.
    pub center: Option<[f32; 2]>,
    /// The magnification. At 1, the unit square spans 3.
    #[serde(default = "defaults::one")]
    pub zoom: f32,
    /// The steps after which a point counts as part of the set.
    #[serde(default = "defaults::iterations")]
    pub iterations: u32,
    /// In the set.
    #[serde(default = "defaults::black_texture")]
    pub inside: Texture,
    /// Around it; by default a palette that shows how soon an orbit escapes.
    pub outside: Option<Texture>,
    /// A factor on the palette.
    #[serde(default = "defaults::white")]
    pub scale: Color,
    /// Applied to the surface's UV first.
    #[serde(default, with = "forms::uv_transform")]
    pub uv_transform: Affine2,
}
