//! Pictures as textures.

use bytemuck::{Pod, Zeroable};

use super::{Textures, UvMap};
use crate::math::{Rgb, Vec2, byte_value, clamp, floor, max, polynomial, sqrt, truncate};

/// How an image's pixels are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Encoding(u32);

impl Encoding {
    /// One word a pixel, from red in its lowest byte to alpha; linear.
    pub const RAW_BYTES: Self = Self(0);
    /// The same in sRGB.
    pub const SRGB_BYTES: Self = Self(1);
    /// Three floats a pixel.
    pub const FLOATS: Self = Self(2);

    /// The linear colour of a pixel of bytes.
    #[inline(always)]
    pub fn decode(self, word: u32) -> Rgb {
        let raw = Rgb::new(byte_value(word, 0), byte_value(word, 1), byte_value(word, 2)) * (1.0 / 255.0);
        if self == Self::SRGB_BYTES {
            Rgb::new(decode_srgb(raw.r), decode_srgb(raw.g), decode_srgb(raw.b))
        } else {
            raw
        }
    }
}

/// What is read of red, green, blue and alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Channel(pub u32);

impl Channel {
    /// The colour. The numbers from 0 to 3 each stand for one channel, as a grey.
    pub const COLOR: Self = Self(4);
    /// Alpha.
    pub const ALPHA: Self = Self(3);

    /// What it reads of a pixel.
    #[inline(always)]
    pub fn of<T: Copy>(self, [r, g, b, a]: [T; 4]) -> [T; 3] {
        match self.0 {
            0 => [r; 3],
            1 => [g; 3],
            2 => [b; 3],
            3 => [a; 3],
            _ => [r, g, b],
        }
    }
}

/// The sRGB curve, to a relative error of 1e-5. A fit is faster than a table, which would take a gather.
#[inline(always)]
pub fn decode_srgb(value: f32) -> f32 {
    const FIT: [f32; 7] = [1.0, 0.799_883_4, -0.082_728_52, 0.010_240_253, -0.096_170_41, -0.123_510_32, -0.102_148_97];
    let base = 1.0 + (value - 1.0) * (1.0 / 1.055);
    if value <= 0.04045 { value * (1.0 / 12.92) } else { base * base * polynomial(sqrt(base) - 1.0, FIT) }
}

/// What lies outside a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Wrap(u32);

impl Wrap {
    /// The picture again.
    pub const REPEAT: Self = Self(0);
    /// The picture, mirrored at each edge.
    pub const MIRROR: Self = Self(1);
    /// Its edge pixels.
    pub const CLAMP: Self = Self(2);

    /// The pixels before and after a coordinate, and the weight of the second.
    #[inline(always)]
    fn neighbours(self, coordinate: f32, size: u32) -> (u32, u32, f32) {
        let (whole, size) = (floor(coordinate), size as i32 as f32);
        let period = if self == Self::MIRROR { 2.0 * size } else { size };
        let before = if self == Self::CLAMP { whole } else { whole - period * floor((whole + 0.5) / period) };
        let after = if (self != Self::CLAMP) & (before + 1.0 >= period) { 0.0 } else { before + 1.0 };
        (self.pixel(before, size), self.pixel(after, size), clamp(coordinate - whole, 0.0, 1.0))
    }

    #[inline(always)]
    fn pixel(self, place: f32, size: f32) -> u32 {
        let folded = if (self == Self::MIRROR) & (place >= size) { 2.0 * size - 1.0 - place } else { place };
        truncate(clamp(folded, 0.0, size - 1.0)) as u32
    }
}

/// A stretch of the texels, row by row from the top.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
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
    /// The four pixels around a point, whose coordinates are in pixels from the centre of the first.
    #[inline(always)]
    pub fn footprint(&self, point: Vec2, wrap: [Wrap; 2]) -> Footprint {
        let (left, right, x) = wrap[0].neighbours(point.x, self.width);
        let (top, bottom, y) = wrap[1].neighbours(point.y, self.height);
        let words = [self.word(left, top), self.word(right, top), self.word(left, bottom), self.word(right, bottom)];
        Footprint { words, x, y }
    }

    #[inline(always)]
    fn word(&self, column: u32, row: u32) -> u32 {
        let place = row.wrapping_mul(self.width).wrapping_add(column);
        self.first.wrapping_add(if self.encoding == Encoding::FLOATS { place.wrapping_mul(3) } else { place })
    }
}

/// Four neighbouring pixels, row by row, and a point between them.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Footprint {
    words: [u32; 4],
    x: f32,
    y: f32,
}

#[inline(always)]
fn each<T, U>([a, b, c, d]: [T; 4], function: impl Fn(T) -> U) -> [U; 4] {
    [function(a), function(b), function(c), function(d)]
}

#[inline(always)]
fn between(from: Rgb, to: Rgb, weight: f32) -> Rgb {
    from + (to - from) * weight
}

impl Footprint {
    /// The pixels of a picture of bytes.
    #[inline(always)]
    pub fn bytes(&self, textures: &Textures) -> [u32; 4] {
        each(
            self.words,
            #[inline(always)]
            |word| *textures.texels.at(word),
        )
    }

    /// The pixels of a picture of floats.
    #[inline(always)]
    pub fn floats(&self, textures: &Textures) -> [Rgb; 4] {
        let float = |word: u32, offset: u32| f32::from_bits(*textures.texels.at(word.wrapping_add(offset)));
        each(
            self.words,
            #[inline(always)]
            |word| Rgb::new(float(word, 0), float(word, 1), float(word, 2)),
        )
    }

    /// The bilinear blend of the pixels' colours; never negative, as those of a lossy file can be.
    #[inline(always)]
    pub fn blend(&self, [a, b, c, d]: [Rgb; 4]) -> Rgb {
        between(between(a, b, self.x), between(c, d, self.x), self.y).map(|channel| max(channel, 0.0))
    }
}

/// A picture laid over a surface.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct ImageTexture {
    /// The picture.
    pub image: Image,
    /// From texture coordinates to pixels, measured from the centre of the first.
    pub map: UvMap,
    /// A factor on the colour.
    pub scale: Rgb,
    /// What lies beyond the sides, and beyond the top and bottom.
    pub wrap: [Wrap; 2],
    /// See [`ImageTexture::mode`].
    pub mode: u32,
}

impl ImageTexture {
    /// Whether to blend four pixels or take the nearest, and what to read of a picture of bytes. They share a word,
    /// so that a texture fills one cache line.
    pub fn mode(interpolate: bool, channel: Channel) -> u32 {
        u32::from(interpolate) | channel.0 << 3
    }

    #[inline(always)]
    fn interpolates(&self) -> bool {
        self.mode & 1 != 0
    }

    /// Whether it reads one channel of a picture of bytes.
    #[inline(always)]
    pub fn picks(&self) -> bool {
        self.mode >> 3 != Channel::COLOR.0
    }

    /// Pixels of bytes with the channel that it reads, if only one, in the place of each colour.
    #[inline(always)]
    pub fn pick(&self, bytes: [u32; 4]) -> [u32; 4] {
        each(
            bytes,
            #[inline(always)]
            |word| if self.picks() { (word >> (self.mode & 24) & 0xff) * 0x01_0101 } else { word },
        )
    }

    /// The pixels that it blends at a point.
    #[inline(always)]
    pub fn footprint(&self, uv: Vec2) -> Footprint {
        let Vec2 { x, y } = self.map.apply(uv);
        let (x, y) = if self.interpolates() { (x, y) } else { (floor(x + 0.5), floor(y + 0.5)) };
        self.image.footprint(Vec2::new(x, y), self.wrap)
    }

    /// The linear colours of pixels of bytes.
    #[inline(always)]
    pub fn decode(&self, bytes: [u32; 4]) -> [Rgb; 4] {
        each(
            bytes,
            #[inline(always)]
            |word| self.image.encoding.decode(word),
        )
    }

    #[inline(always)]
    fn colors(&self, textures: &Textures, footprint: &Footprint) -> [Rgb; 4] {
        if self.image.encoding == Encoding::FLOATS {
            footprint.floats(textures)
        } else {
            self.decode(self.pick(footprint.bytes(textures)))
        }
    }

    #[inline(always)]
    pub(super) fn color(&self, textures: &Textures, uv: Vec2) -> Rgb {
        let footprint = self.footprint(uv);
        footprint.blend(self.colors(textures, &footprint)) * self.scale
    }

    #[inline(always)]
    pub(super) fn gradient(&self, textures: &Textures, uv: Vec2) -> Vec2 {
        let footprint = self.footprint(uv);
        let [a, b, c, d] = self.colors(textures, &footprint);
        let (across, down) = (between(b - a, d - c, footprint.y), between(c - a, d - b, footprint.x));
        let by_pixel = Vec2::new((across * self.scale).luminance(), (down * self.scale).luminance());
        if self.interpolates() { Vec2::new(by_pixel.dot(self.map.u), by_pixel.dot(self.map.v)) } else { Vec2::ZERO }
    }
}
