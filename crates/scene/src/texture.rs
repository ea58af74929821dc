//! Values that vary over a surface.

use glam::Affine2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::native::{defaults, forms, schema};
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

impl std::ops::Mul for Color {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(std::array::from_fn(|channel| self.0[channel] * other.0[channel]))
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
    /// Two textures multiplied.
    Product(Box<Product>),
    /// A weighted average of two textures.
    Mix(Box<Mix>),
    /// 1 where a texture reaches a level, else 0.
    Threshold(Box<Threshold>),
    /// The colours of a mesh's vertices.
    VertexColor(VertexColor),
}

impl Texture {
    /// A constant grey, or a plain number.
    pub const fn grey(value: f32) -> Self {
        Self::Constant(Color::grey(value))
    }

    /// The textures directly inside it, with their keys.
    pub fn parts_mut(&mut self) -> Vec<(&'static str, &mut Self)> {
        match self {
            Self::Constant(_) | Self::Image(_) | Self::VertexColor(_) => Vec::new(),
            Self::Product(product) => vec![("first", &mut product.first), ("second", &mut product.second)],
            Self::Mix(mix) => vec![("first", &mut mix.first), ("second", &mut mix.second), ("weight", &mut mix.weight)],
            Self::Threshold(threshold) => vec![("texture", &mut threshold.texture)],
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
    pub fn scaled(self, factor: f32) -> Self {
        self.tinted(Color::grey(factor))
    }

    /// The texture times a colour, which is folded into it where that is possible.
    pub fn tinted(mut self, factor: Color) -> Self {
        if factor != Color::grey(1.0) {
            self.tint(factor);
        }
        self
    }

    fn tint(&mut self, factor: Color) {
        match self {
            Self::Constant(color) => *color = *color * factor,
            Self::Image(image) => image.scale = image.scale * factor,
            Self::Product(product) => product.first.tint(factor),
            Self::Mix(mix) => [&mut mix.first, &mut mix.second].into_iter().for_each(|part| part.tint(factor)),
            Self::Threshold(_) | Self::VertexColor(_) => {
                *self = Self::Product(Box::new(Product { first: Self::Constant(factor), second: self.clone() }));
            }
            Self::Checkerboard(_) | Self::SolidCheckerboard(_) | Self::Mandelbrot(_) | Self::Julia(_) => {
                if let Self::Mandelbrot(set) | Self::Julia(set) = self {
                    set.scale = set.scale * factor;
                }
                self.parts_mut().into_iter().for_each(|(_, part)| part.tint(factor));
            }
        }
    }

    /// The product of two textures, in its simplest form.
    pub fn times(self, other: Self) -> Self {
        match (self, other) {
            (texture, Self::Constant(factor)) | (Self::Constant(factor), texture) => texture.tinted(factor),
            (first, second) => Self::Product(Box::new(Product { first, second })),
        }
    }

    /// `first` where `weight` is 0 and `second` where it is 1, in its simplest form.
    pub fn mix(first: Self, second: Self, weight: Self) -> Self {
        match (first, second, weight) {
            (Self::Constant(first), Self::Constant(second), Self::Constant(weight)) => {
                let blend = |n: usize| first.0[n] + (second.0[n] - first.0[n]) * weight.0[n].clamp(0.0, 1.0);
                Self::Constant(Color(std::array::from_fn(blend)))
            }
            (first, second, weight) => Self::Mix(Box::new(Mix { first, second, weight })),
        }
    }

    /// 1 where the texture's luminance is at least `level`, else 0.
    pub fn threshold(self, level: f32) -> Self {
        Self::Threshold(Box::new(Threshold { texture: self, level }))
    }
}

impl From<ImageTexture> for Texture {
    fn from(image: ImageTexture) -> Self {
        Self::Image(Box::new(image))
    }
}

/// Two textures multiplied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Product {
    /// One factor.
    pub first: Texture,
    /// The other.
    pub second: Texture,
}

/// A weighted average of two textures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mix {
    /// The texture at weight 0.
    pub first: Texture,
    /// The texture at weight 1.
    pub second: Texture,
    /// The share of `second` in each channel, within 0 and 1.
    #[serde(default = "defaults::grey_texture", deserialize_with = "forms::texture::data")]
    pub weight: Texture,
}

/// 1 where a texture reaches a level, else 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Threshold {
    /// Its luminance is compared.
    #[serde(deserialize_with = "forms::texture::data")]
    pub texture: Texture,
    /// The least value that gives 1.
    #[serde(default = "defaults::half")]
    pub level: f32,
}

/// The colours of a mesh's vertices, blended over its triangles. It is 1 on a shape that has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct VertexColor {
    /// What is read of them.
    pub channel: Channel,
}

/// What a texture reads of red, green, blue and alpha. A single channel gives a grey.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    /// The colour.
    #[default]
    Rgb,
    /// Red.
    R,
    /// Green.
    G,
    /// Blue.
    B,
    /// Alpha, which is never decoded from sRGB.
    A,
}

/// A picture over the unit square of UV, with v = 0 at its bottom edge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ImageTexture {
    /// The file or data.
    pub image: Asset<Image>,
    /// Reads 8- and 16-bit values as they are, without decoding sRGB.
    #[serde(default)]
    pub raw: bool,
    /// What is read of each pixel.
    #[serde(default)]
    pub channel: Channel,
    /// A factor on the colour.
    #[serde(default = "defaults::white")]
    pub scale: Color,
    /// Whether to blend the four nearest pixels; if not, the nearest is taken.
    #[serde(default = "defaults::yes")]
    pub interpolate: bool,
    /// What lies outside the unit square.
    #[serde(default)]
    pub wrap: Wrap,
    /// What lies above and below it, where that differs.
    pub wrap_v: Option<Wrap>,
    /// Which of a mesh's sets of UVs it lies over. A shape that lacks the set has its first in its place.
    #[serde(default)]
    pub uv_set: u32,
    /// Applied to the surface's UV before the look-up.
    #[serde(default, with = "forms::uv_transform")]
    #[schemars(with = "schema::OneOrList<forms::uv_transform::Step>")]
    pub uv_transform: Affine2,
}

impl ImageTexture {
    /// The picture's colour, with every other field at its default.
    pub fn new(image: Asset<Image>) -> Self {
        Self {
            image,
            raw: false,
            channel: Channel::Rgb,
            scale: Color::grey(1.0),
            interpolate: true,
            wrap: Wrap::Repeat,
            wrap_v: None,
            uv_set: 0,
            uv_transform: Affine2::IDENTITY,
        }
    }
}

/// What lies outside a picture's unit square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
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
    #[schemars(with = "schema::OneOrList<forms::uv_transform::Step>")]
    pub uv_transform: Affine2,
}

/// Two textures in alternating cubes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Coordinates {
    /// The object's own, before its transform.
    #[default]
    Position,
    /// That of the three texture coordinates.
    Uvw,
}

/// A view of the set of points whose orbits under z ← z² + c stay bounded. The real axis runs along u.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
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
    #[schemars(with = "schema::OneOrList<forms::uv_transform::Step>")]
    pub uv_transform: Affine2,
}
