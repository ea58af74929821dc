//! Pictures as textures.

use bytemuck::Zeroable;

use super::{Textures, UvMap};
use crate::math::{Rgb, Vec2, clamp, floor, truncate};

/// How an image's pixels are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(u32)]
pub enum Encoding {
    /// One word a pixel, red in its lowest byte; linear.
    RawBytes,
    /// The same in sRGB.
    SrgbBytes,
    /// Three floats a pixel.
    Floats,
}

/// What lies outside a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(u32)]
pub enum Wrap {
    /// The picture again.
    Repeat,
    /// The picture, mirrored at each edge.
    Mirror,
    /// Its edge pixels.
    Clamp,
}

/// A stretch of the texels, row by row from the top.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C)]
pub struct Image {
    /// Its first word.
    pub first: u32,
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// How the pixels are stored.
    pub encoding: Encoding,
}

impl Image {
    /// The linear colour of a pixel.
    #[inline(always)]
    pub fn texel(&self, textures: &Textures, column: u32, row: u32) -> Rgb {
        let place = row.wrapping_mul(self.width).wrapping_add(column);
        if self.encoding == Encoding::Floats {
            let first = self.first.wrapping_add(place.wrapping_mul(3));
            let channel = |offset: u32| f32::from_bits(*textures.texels.at(first.wrapping_add(offset)));
            Rgb::new(channel(0), channel(1), channel(2))
        } else {
            let word = *textures.texels.at(self.first.wrapping_add(place));
            let curve = u32::from(self.encoding == Encoding::SrgbBytes) << 8;
            let channel = |shift: u32| *textures.byte_values.at(curve | (word >> shift) & 0xff);
            Rgb::new(channel(0), channel(8), channel(16))
        }
    }

    /// The four pixels around a point, whose coordinates are in pixels from the centre of the first.
    #[inline(always)]
    pub fn patch(&self, textures: &Textures, point: Vec2, wrap: [Wrap; 2]) -> Patch {
        let (left, right, x) = wrap[0].neighbours(point.x, self.width);
        let (top, bottom, y) = wrap[1].neighbours(point.y, self.height);
        let upper = [self.texel(textures, left, top), self.texel(textures, right, top)];
        Patch { upper, lower: [self.texel(textures, left, bottom), self.texel(textures, right, bottom)], x, y }
    }
}

impl Wrap {
    /// The pixels before and after a coordinate, and the weight of the second.
    #[inline(always)]
    fn neighbours(self, coordinate: f32, size: u32) -> (u32, u32, f32) {
        let (whole, size) = (floor(coordinate), size as f32);
        let period = if self == Self::Mirror { 2.0 * size } else { size };
        let before = if self == Self::Clamp { whole } else { whole - period * floor((whole + 0.5) / period) };
        let after = if (self != Self::Clamp) & (before + 1.0 >= period) { 0.0 } else { before + 1.0 };
        let pixel = |place: f32| {
            let folded = if (self == Self::Mirror) & (place >= size) { period - 1.0 - place } else { place };
            truncate(clamp(folded, 0.0, size - 1.0)) as u32
        };
        (pixel(before), pixel(after), clamp(coordinate - whole, 0.0, 1.0))
    }
}

/// Four neighbouring pixels and a point between them.
#[derive(Clone, Copy, Debug)]
pub struct Patch {
    upper: [Rgb; 2],
    lower: [Rgb; 2],
    x: f32,
    y: f32,
}

impl Patch {
    /// The bilinear blend.
    #[inline(always)]
    pub fn color(&self) -> Rgb {
        blend([blend(self.upper, self.x), blend(self.lower, self.x)], self.y)
    }
}

#[inline(always)]
fn blend([from, to]: [Rgb; 2], weight: f32) -> Rgb {
    from + (to - from) * weight
}

/// A picture laid over a surface.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C)]
pub struct ImageTexture {
    /// The picture.
    pub image: Image,
    /// From texture coordinates to pixels, measured from the centre of the first.
    pub map: UvMap,
    /// A factor on the colour.
    pub scale: Rgb,
    /// What lies outside.
    pub wrap: Wrap,
    /// Whether to blend four pixels, or take the nearest.
    pub interpolate: bool,
}

impl ImageTexture {
    #[inline(always)]
    fn patch(&self, textures: &Textures, uv: Vec2) -> Patch {
        let point = self.map.apply(uv);
        let point = if self.interpolate { point } else { Vec2::new(floor(point.x + 0.5), floor(point.y + 0.5)) };
        self.image.patch(textures, point, [self.wrap; 2])
    }

    #[inline(always)]
    pub(super) fn color(&self, textures: &Textures, uv: Vec2) -> Rgb {
        self.patch(textures, uv).color() * self.scale
    }

    #[inline(always)]
    pub(super) fn gradient(&self, textures: &Textures, uv: Vec2) -> Vec2 {
        let Patch { upper, lower, x, y } = self.patch(textures, uv);
        let across = blend([upper[1] - upper[0], lower[1] - lower[0]], y) * self.scale;
        let down = (blend(lower, x) - blend(upper, x)) * self.scale;
        let by_pixel = Vec2::new(across.luminance(), down.luminance());
        if self.interpolate { Vec2::new(by_pixel.dot(self.map.u), by_pixel.dot(self.map.v)) } else { Vec2::ZERO }
    }
}
