//! Values that vary over a surface.

mod image;

use bytemuck::{Pod, Zeroable};
pub use image::{Encoding, Image, ImageTexture, Wrap};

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
    /// A picture.
    Image(ImageTexture),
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
    /// The linear value of each byte: 256 raw ones, then 256 in sRGB.
    pub byte_values: Table<'a, f32>,
}

impl<'a> Textures<'a> {
    /// A texture's colour.
    #[inline(always)]
    pub fn color(&self, texture: u32, point: TexturePoint) -> Rgb {
        match self.leaf(texture, point) {
            Texture::Constant(color) => *color,
            Texture::Image(image) => image.color(self, point.uv),
            Texture::Checkerboard { .. } => Rgb::BLACK,
        }
    }

    /// The derivatives of a texture's luminance by u and v. Steps count for nothing.
    #[inline(always)]
    pub fn gradient(&self, texture: u32, point: TexturePoint) -> Vec2 {
        match self.leaf(texture, point) {
            Texture::Image(image) => image.gradient(self, point.uv),
            _ => Vec2::ZERO,
        }
    }

    /// Follows the textures that only choose among others.
    #[inline(always)]
    fn leaf(&self, texture: u32, point: TexturePoint) -> &'a Texture {
        let mut node = self.nodes.at(texture);
        while let Texture::Checkerboard { map, cells: [even, odd] } = node {
            let place = map.apply(point.uv);
            node = self.nodes.at(if is_odd(place.x) == is_odd(place.y) { *even } else { *odd });
        }
        node
    }
}

#[inline(always)]
fn is_odd(coordinate: f32) -> bool {
    0.5 * coordinate - floor(0.5 * coordinate) >= 0.5
}
