//! Textures and their pixels.

use std::collections::HashMap;
use std::sync::Arc;

use etendue_kernel::math::Rgb;
use etendue_kernel::texture::{Encoding, Image, ImageTexture, Texture, Textures, UvMap, Wrap};
use etendue_scene::{self as scene, Asset, Pixels};
use glam::{Affine2, Vec2};
use rayon::prelude::*;

use super::{Memory, loaded};
use crate::Error;

pub struct TextureTables {
    nodes: Vec<Texture>,
    texels: Vec<u32>,
    byte_values: Vec<f32>,
}

impl TextureTables {
    pub fn view<'a>(&'a self, memory: &mut impl Memory<'a>) -> Textures<'a> {
        Textures {
            nodes: memory.table(&self.nodes),
            texels: memory.table(&self.texels),
            byte_values: memory.table(&self.byte_values),
        }
    }
}

/// How a texture reads an image's numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reading {
    Color,
    Raw,
    Alpha,
}

pub struct TextureCompiler {
    pub tables: TextureTables,
    /// By the address of the source, which outlives the compiler.
    stored: HashMap<(usize, Reading), Image>,
}

impl Default for TextureCompiler {
    fn default() -> Self {
        let raw = (0..=255_u8).map(|byte| f32::from(byte) / 255.0);
        let byte_values = raw.clone().chain(raw.map(decode_srgb)).collect();
        Self { tables: TextureTables { nodes: Vec::new(), texels: Vec::new(), byte_values }, stored: HashMap::new() }
    }
}

impl TextureCompiler {
    /// Returns the texture's index.
    pub fn add(&mut self, texture: &scene::Texture) -> Result<u32, Error> {
        let node = match texture {
            scene::Texture::Constant(color) => Texture::Constant(color.0.into()),
            scene::Texture::Image(texture) => Texture::Image(self.image_texture(texture)?),
            scene::Texture::Checkerboard(board) => Texture::Checkerboard {
                map: uv_map(Affine2::from_scale(Vec2::splat(2.0)) * board.uv_transform),
                cells: [self.add(&board.even)?, self.add(&board.odd)?],
            },
        };
        self.tables.nodes.push(node);
        Ok(self.tables.nodes.len() as u32 - 1)
    }

    /// A constant's colour, or white and the index of the texture that is to replace or multiply it.
    pub fn split(&mut self, texture: &scene::Texture) -> Result<(Rgb, u32), Error> {
        Ok(match texture {
            scene::Texture::Constant(color) => (color.0.into(), etendue_kernel::NONE),
            _ => (Rgb::WHITE, self.add(texture)?),
        })
    }

    /// Roughly the mean of a texture's channels over its domain; positive if it is anywhere.
    pub fn mean(&self, texture: u32) -> f64 {
        match self.tables.nodes[texture as usize] {
            Texture::Constant(color) => color.mean().into(),
            Texture::Checkerboard { cells: [even, odd], .. } => (self.mean(even) + self.mean(odd)) / 2.0,
            Texture::Image(ImageTexture { image, scale, .. }) => {
                const SIDE: u32 = 32;
                let textures = self.tables.view(&mut super::Host::default());
                let texel =
                    |n: u32| image.texel(&textures, n % SIDE * image.width / SIDE, n / SIDE * image.height / SIDE);
                let sum: f64 = (0..SIDE * SIDE).map(|n| f64::from(texel(n).mean().max(1e-3))).sum();
                f64::from(scale.mean()) * sum / f64::from(SIDE * SIDE)
            }
        }
    }

    fn image_texture(&mut self, texture: &scene::ImageTexture) -> Result<ImageTexture, Error> {
        let reading = match (texture.alpha, texture.raw) {
            (true, _) => Reading::Alpha,
            (_, true) => Reading::Raw,
            _ => Reading::Color,
        };
        let image = self.image(&texture.image, reading)?;
        let (width, height) = (image.width as f32, image.height as f32);
        let to_pixels = Affine2::from_cols(Vec2::X * width, Vec2::Y * -height, Vec2::new(-0.5, height - 0.5));
        Ok(ImageTexture {
            image,
            map: uv_map(to_pixels * texture.uv_transform),
            scale: texture.scale.0.into(),
            wrap: match texture.wrap {
                scene::Wrap::Repeat => Wrap::Repeat,
                scene::Wrap::Mirror => Wrap::Mirror,
                scene::Wrap::Clamp => Wrap::Clamp,
            },
            interpolate: texture.interpolate,
        })
    }

    /// Stores an image, unless it is stored already.
    pub fn image(&mut self, asset: &Asset<scene::Image>, reading: Reading) -> Result<Image, Error> {
        let source = loaded(asset)?;
        let key = (Arc::as_ptr(source).addr(), reading);
        if let Some(image) = self.stored.get(&key) {
            return Ok(*image);
        }
        let image = self.store(source, reading)?;
        self.stored.insert(key, image);
        Ok(image)
    }

    fn store(&mut self, source: &scene::Image, reading: Reading) -> Result<Image, Error> {
        fn channels<T: Copy>([r, g, b, a]: [T; 4], reading: Reading) -> [T; 3] {
            if reading == Reading::Alpha { [a; 3] } else { [r, g, b] }
        }
        let texels = &mut self.tables.texels;
        let first = texels.len() as u32;
        let encoding = match &source.pixels {
            Pixels::U8(pixels) => {
                texels.extend(pixels.iter().map(|&pixel| {
                    let [r, g, b] = channels(pixel, reading);
                    u32::from_le_bytes([r, g, b, 0])
                }));
                if reading == Reading::Color { Encoding::SrgbBytes } else { Encoding::RawBytes }
            }
            Pixels::U16(pixels) => {
                let linear = |value: f32| if reading == Reading::Color { decode_srgb(value) } else { value };
                let bits: Vec<u32> =
                    (0..=u16::MAX).into_par_iter().map(|value| linear(f32::from(value) / 65535.0).to_bits()).collect();
                texels.extend(pixels.iter().flat_map(|&pixel| channels(pixel, reading).map(|v| bits[usize::from(v)])));
                Encoding::Floats
            }
            Pixels::F32(pixels) => {
                texels.extend(pixels.iter().flat_map(|&pixel| channels(pixel, reading).map(f32::to_bits)));
                Encoding::Floats
            }
        };
        Error::check_count("words of texture", texels.len(), u32::MAX as usize)?;
        Ok(Image { first, width: source.width, height: source.height, encoding })
    }

    pub fn finish(mut self) -> TextureTables {
        self.tables.texels.shrink_to_fit();
        self.tables
    }
}

fn uv_map(map: Affine2) -> UvMap {
    UvMap { u: map.x_axis, v: map.y_axis, origin: map.translation }
}

fn decode_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}
