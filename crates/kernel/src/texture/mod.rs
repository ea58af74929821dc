//! Values that vary over a surface.

mod image;

use core::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};
pub use image::{Encoding, Footprint, Image, ImageTexture, Wrap, decode_srgb};

use crate::Table;
use crate::geometry::Surface;
use crate::math::{Rgb, Vec2, floor};

/// An affine map of texture coordinates.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct UvMap {
    /// Where the u axis goes.
    pub u: Vec2,
    /// Where the v axis goes.
    pub v: Vec2,
    /// Where the origin goes.
    pub origin: Vec2,
}

impl UvMap {
    /// Maps a point.
    #[inline(always)]
    pub fn apply(&self, uv: Vec2) -> Vec2 {
        self.u * uv.x + self.v * uv.y + self.origin
    }
}

/// A colour as a function of the surface point.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C, u32)]
pub enum Texture {
    /// The same everywhere.
    Constant(Rgb),
    /// A picture, by its index.
    Image(u32),
    /// Two earlier textures in alternating cells.
    Checkerboard {
        /// To a space whose cells have size 1.
        map: UvMap,
        /// In the cell at the origin, and in its neighbours.
        cells: [u32; 2],
    },
}

/// Where a texture is read.
#[derive(Clone, Copy, Debug)]
pub struct TexturePoint {
    /// The texture coordinates.
    pub uv: Vec2,
}

impl From<&Surface> for TexturePoint {
    #[inline(always)]
    fn from(surface: &Surface) -> Self {
        Self { uv: surface.uv }
    }
}

/// All textures of a scene.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Textures<'a> {
    /// The textures. One refers only to those before it.
    pub nodes: Table<'a, Texture>,
    /// The pixels of all images.
    pub texels: Table<'a, u32>,
    /// The pictures that textures lay over surfaces.
    pub images: Table<'a, ImageTexture>,
}

impl Textures<'_> {
    /// A texture's colour.
    #[inline(always)]
    pub fn color(&self, texture: u32, point: TexturePoint) -> Rgb {
        match self.resolve(texture, point) {
            Source::Color(color) => color,
            Source::Image(image) => self.images.at(image).color(self, point.uv),
        }
    }

    /// The derivatives of a texture's luminance by u and v. Steps count for nothing.
    #[inline(always)]
    pub fn gradient(&self, texture: u32, point: TexturePoint) -> Vec2 {
        match self.resolve(texture, point) {
            Source::Color(_) => Vec2::ZERO,
            Source::Image(image) => self.images.at(image).gradient(self, point.uv),
        }
    }

    /// Does all of a texture's work but reading a picture.
    #[inline(always)]
    pub fn resolve(&self, mut texture: u32, point: TexturePoint) -> Source {
        loop {
            texture = match *self.nodes.at(texture) {
                Texture::Constant(color) => return Source::Color(color),
                Texture::Image(image) => return Source::Image(image),
                Texture::Checkerboard { map, cells: [even, odd] } => {
                    let place = map.apply(point.uv);
                    select_unpredictable(is_odd(place.x) == is_odd(place.y), even, odd)
                }
            }
        }
    }
}

/// What gives a texture its colour at some point.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// Nothing more.
    Color(Rgb),
    /// The picture with this index.
    Image(u32),
}

#[inline(always)]
fn is_odd(coordinate: f32) -> bool {
    0.5 * coordinate - floor(0.5 * coordinate) >= 0.5
}
