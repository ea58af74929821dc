//! Textures and their pixels.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use etendue_kernel::math::{Affine, Rgb};
use etendue_kernel::texture::{
    Channel, Encoding, Formula, Fractal, Image, ImageTexture, SolidBoard, Texture, TexturePoint, Textures, UvMap, Wrap,
    decode_srgb,
};
use etendue_kernel::{Features, NONE};
use etendue_scene::{self as scene, Asset, Coordinates, Pixels};
use glam::{Affine2, DAffine3, DVec3, Vec2};
use rayon::prelude::*;

use super::attributes::{Attributes, Wanted};
use super::geometry::Source;
use super::{Bulk, Memory, loaded, single_precision, solid};
use crate::Error;

// Scaling a texture can put it inside one more.
const _: () = assert!(Formula::DEPTH > scene::MAX_TEXTURE_DEPTH);

#[derive(Default)]
pub struct TextureTables {
    nodes: Vec<Texture>,
    texels: Vec<u32>,
    images: Vec<ImageTexture>,
    fractals: Vec<Fractal>,
    solid_boards: Vec<SolidBoard>,
    object_spaces: Vec<Affine>,
    ws: Vec<f32>,
    wanted: Wanted,
    attributes: Attributes,
    has_formulas: bool,
    /// By the address of the source, which the weak pointer keeps from being used again.
    stored: HashMap<Stored, (Image, Weak<scene::Image>)>,
    /// How many texels there were when all were last in use.
    needed_texels: Option<usize>,
}

/// A source's address, and how it is read unless its bytes are stored as they are.
type Stored = (usize, Option<(Reading, Channel)>);

impl TextureTables {
    /// A compiler that has these pixels already, unless edits may have left most of them unused.
    pub fn resume(self) -> Option<TextureCompiler> {
        const SPARE_TEXELS: usize = 1 << 24;
        let Self { texels, stored, needed_texels, .. } = self;
        let is_lean = texels.len() <= 2 * needed_texels? + SPARE_TEXELS && texels.len() < 1 << 30;
        is_lean.then(|| TextureCompiler { tables: Self { texels, stored, needed_texels, ..Self::default() } })
    }

    pub fn note_in(&self, features: &mut Features) {
        features.images = !self.images.is_empty();
        features.float_images = self.images.iter().any(|texture| texture.image.encoding == Encoding::FLOATS);
        features.solid_textures = !self.solid_boards.is_empty();
        features.vertex_textures = !self.attributes.pairs.is_empty();
        features.image_channels = self.images.iter().any(ImageTexture::picks);
    }

    /// Adds what the textures need of the objects. Call it after the last texture has been added.
    pub fn fit_to(&mut self, sources: &[Source]) -> Result<(), Error> {
        if self.solid_boards.iter().any(|board| board.by_uvw == 0) {
            self.object_spaces = solid::object_spaces(sources)?;
        }
        if self.solid_boards.iter().any(|board| board.by_uvw != 0) {
            self.ws = solid::third_coordinates(sources);
        }
        self.attributes = Attributes::new(sources, self.wanted)?;
        Ok(())
    }

    pub fn view<'a>(&'a self, memory: &mut impl Memory<'a>) -> Textures<'a> {
        Textures {
            nodes: memory.table(&self.nodes),
            texels: memory.bulk(Bulk::Texels, &self.texels),
            images: memory.table(&self.images),
            fractals: memory.table(&self.fractals),
            solid_boards: memory.table(&self.solid_boards),
            object_spaces: memory.bulk(Bulk::Looks, &self.object_spaces),
            ws: memory.bulk(Bulk::Looks, &self.ws),
            vertex_pairs: memory.bulk(Bulk::Looks, &self.attributes.pairs),
            vertex_layouts: memory.bulk(Bulk::Looks, &self.attributes.layouts),
            procedural: !self.fractals.is_empty()
                || !self.solid_boards.is_empty()
                || self.has_formulas
                || self.wanted != Wanted::default(),
        }
    }
}

/// How a texture reads an image's numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reading {
    Color,
    /// The same, stored as floats whatever the file has.
    Floats,
    Raw,
}

#[derive(Default)]
pub struct TextureCompiler {
    pub tables: TextureTables,
}

impl TextureCompiler {
    /// Returns the texture's index.
    pub fn add(&mut self, texture: &scene::Texture) -> Result<u32, Error> {
        let node = match texture {
            scene::Texture::Constant(color) => Texture::Constant(color.0.into()),
            scene::Texture::Image(texture) => {
                let (image, set, texture) =
                    (self.tables.images.len() as u32, texture.uv_set, self.image_texture(texture)?);
                self.tables.images.push(texture);
                self.tables.wanted.sets = self.tables.wanted.sets.max(set);
                if set == 0 { Texture::Image(image) } else { Texture::ImageOnSet { image, set } }
            }
            scene::Texture::Checkerboard(board) => Texture::Checkerboard {
                map: uv_map(Affine2::from_scale(Vec2::splat(2.0)) * board.uv_transform),
                cells: [self.add(&board.even)?, self.add(&board.odd)?],
            },
            scene::Texture::SolidCheckerboard(board) => {
                let placed = board.transform.matrix() * DAffine3::from_scale(DVec3::splat(board.size.into()));
                let board = SolidBoard {
                    map: single_precision(placed.inverse()),
                    by_uvw: (board.coordinates == Coordinates::Uvw).into(),
                    cells: [self.add(&board.even)?, self.add(&board.odd)?],
                };
                self.tables.solid_boards.push(board);
                Texture::SolidBoard(self.tables.solid_boards.len() as u32 - 1)
            }
            scene::Texture::Mandelbrot(set) => self.fractal(set, None, [-0.65, 0.0])?,
            scene::Texture::Julia(set) => self.fractal(set, set.c.or(Some([-0.8, 0.156])), [0.0; 2])?,
            scene::Texture::Product(product) => {
                Texture::Formula(Formula::Product([self.add(&product.first)?, self.add(&product.second)?]))
            }
            scene::Texture::Mix(mix) => {
                Texture::Formula(Formula::Mix([self.add(&mix.weight)?, self.add(&mix.first)?, self.add(&mix.second)?]))
            }
            scene::Texture::Threshold(threshold) => {
                Texture::Formula(Formula::Threshold(self.add(&threshold.texture)?, threshold.level))
            }
            scene::Texture::VertexColor(colors) => {
                self.tables.wanted.colors = true;
                Texture::VertexColor(channel(colors.channel))
            }
        };
        self.tables.has_formulas |= matches!(node, Texture::Formula(_));
        self.tables.nodes.push(node);
        Ok(self.tables.nodes.len() as u32 - 1)
    }

    fn fractal(&mut self, set: &scene::Fractal, c: Option<[f32; 2]>, usual_center: [f32; 2]) -> Result<Texture, Error> {
        let span = Vec2::splat(3.0 / set.zoom);
        let corner = Vec2::from(set.center.unwrap_or(usual_center)) - span / 2.0;
        let fractal = Fractal {
            map: uv_map(Affine2::from_translation(corner) * Affine2::from_scale(span) * set.uv_transform),
            is_julia: c.is_some().into(),
            c: c.unwrap_or_default(),
            iterations: set.iterations,
            inside: self.add(&set.inside)?,
            outside: set.outside.as_ref().map_or(Ok(NONE), |outside| self.add(outside))?,
            scale: set.scale.0.into(),
        };
        self.tables.fractals.push(fractal);
        Ok(Texture::Fractal(self.tables.fractals.len() as u32 - 1))
    }

    /// A constant's colour, or white and the index of the texture that is to replace or multiply it.
    pub fn split(&mut self, texture: &scene::Texture) -> Result<(Rgb, u32), Error> {
        Ok(match texture {
            scene::Texture::Constant(color) => (color.0.into(), NONE),
            _ => (Rgb::WHITE, self.add(texture)?),
        })
    }

    /// Roughly the mean of a texture's channels over its domain; positive if it is anywhere.
    pub fn mean(&self, texture: u32) -> f64 {
        match self.tables.nodes[texture as usize] {
            Texture::Constant(color) => color.mean().into(),
            Texture::Checkerboard { cells: [even, odd], .. } => (self.mean(even) + self.mean(odd)) / 2.0,
            Texture::SolidBoard(board) => {
                self.tables.solid_boards[board as usize].cells.map(|cell| self.mean(cell)).iter().sum::<f64>() / 2.0
            }
            Texture::Fractal(fractal) => {
                let Fractal { inside, outside, scale, .. } = self.tables.fractals[fractal as usize];
                let around = if outside == NONE { 0.3 * f64::from(scale.mean()) } else { self.mean(outside) };
                0.2 * self.mean(inside) + 0.8 * around
            }
            Texture::Formula(Formula::Product([first, second])) => self.mean(first) * self.mean(second),
            Texture::Formula(Formula::Mix([weight, first, second])) => {
                let share = self.mean(weight).clamp(0.01, 0.99);
                self.mean(first) * (1.0 - share) + self.mean(second) * share
            }
            Texture::Formula(Formula::Threshold(..)) | Texture::VertexColor(_) => 0.5,
            Texture::Image(image) | Texture::ImageOnSet { image, .. } => {
                const SIDE: u16 = 32;
                let textures = self.tables.view(&mut super::Host::default());
                let point = |n: u16| {
                    TexturePoint::flat((Vec2::new((n % SIDE).into(), (n / SIDE).into()) + 0.5) / f32::from(SIDE))
                };
                let floor = 1e-3 * textures.images.at(image).scale.mean();
                let values = (0..SIDE * SIDE).map(|n| f64::from(textures.color(texture, point(n)).mean().max(floor)));
                values.sum::<f64>() / f64::from(SIDE * SIDE)
            }
        }
    }

    /// The pixels of an image of floats.
    pub fn floats(&self, image: Image) -> &[Rgb] {
        bytemuck::cast_slice(
            &self.tables.texels[image.first as usize..][..3 * image.width as usize * image.height as usize],
        )
    }

    /// Stores a black image of floats, and returns its pixels to be filled in.
    pub fn blank(&mut self, width: u32, height: u32) -> Result<(Image, &mut [Rgb]), Error> {
        let texels = &mut self.tables.texels;
        let (first, words) = (texels.len(), 3 * width as usize * height as usize);
        Error::check_count("words of texture", first + words, u32::MAX as usize)?;
        texels.par_extend(rayon::iter::repeat_n(0, words));
        let image = Image { first: first as u32, width, height, encoding: Encoding::FLOATS };
        Ok((image, bytemuck::cast_slice_mut(&mut texels[first..])))
    }

    fn image_texture(&mut self, texture: &scene::ImageTexture) -> Result<ImageTexture, Error> {
        let reading = if texture.raw || texture.channel == scene::Channel::A { Reading::Raw } else { Reading::Color };
        let (image, picked) = self.channel(&texture.image, reading, channel(texture.channel))?;
        let (width, height) = (image.width as f32, image.height as f32);
        let to_pixels = Affine2::from_cols(Vec2::X * width, Vec2::Y * -height, Vec2::new(-0.5, height - 0.5));
        Ok(ImageTexture {
            image,
            map: uv_map(to_pixels * texture.uv_transform),
            scale: texture.scale.0.into(),
            wrap: [texture.wrap, texture.wrap_v.unwrap_or(texture.wrap)].map(wrap),
            mode: ImageTexture::mode(texture.interpolate, picked),
        })
    }

    /// Stores an image's colours, unless they are stored already.
    pub fn image(&mut self, asset: &Asset<scene::Image>, reading: Reading) -> Result<Image, Error> {
        Ok(self.channel(asset, reading, Channel::COLOR)?.0)
    }

    /// Stores what is needed to read a channel, and returns what is left to pick from that.
    fn channel(
        &mut self,
        asset: &Asset<scene::Image>,
        reading: Reading,
        channel: Channel,
    ) -> Result<(Image, Channel), Error> {
        let source = loaded(asset)?;
        // One copy of a picture of bytes serves every way of reading it.
        let stays_bytes = matches!(source.pixels, Pixels::U8(_)) && reading != Reading::Floats;
        let key = (Arc::as_ptr(source).addr(), (!stays_bytes).then_some((reading, channel)));
        let image = match self.tables.stored.get(&key) {
            Some((image, _)) => *image,
            None => self.store(source, reading, channel)?,
        };
        self.tables.stored.insert(key, (image, Arc::downgrade(source)));
        let encoding = if reading == Reading::Raw { Encoding::RAW_BYTES } else { Encoding::SRGB_BYTES };
        Ok(if stays_bytes { (Image { encoding, ..image }, channel) } else { (image, Channel::COLOR) })
    }

    fn store(&mut self, source: &scene::Image, reading: Reading, channel: Channel) -> Result<Image, Error> {
        let texels = &mut self.tables.texels;
        let first = texels.len() as u32;
        let mut encoding = Encoding::FLOATS;
        match &source.pixels {
            Pixels::U8(pixels) if reading == Reading::Floats => {
                let decoded = |pixel: &[u8; 4]| Encoding::SRGB_BYTES.decode(u32::from_le_bytes(*pixel));
                texels.extend(pixels.iter().flat_map(|pixel| decoded(pixel).to_array().map(f32::to_bits)));
            }
            Pixels::U8(pixels) => {
                texels.extend(pixels.iter().copied().map(u32::from_le_bytes));
                encoding = Encoding::RAW_BYTES;
            }
            Pixels::U16(pixels) => {
                let linear = |value: f32| if reading == Reading::Raw { value } else { decode_srgb(value) };
                let bits = |value: u16| linear(f32::from(value) / 65535.0).to_bits();
                texels.extend(pixels.iter().flat_map(|&pixel| channel.of(pixel).map(bits)));
            }
            Pixels::F32(pixels) => texels.extend(pixels.iter().flat_map(|&pixel| channel.of(pixel).map(f32::to_bits))),
        }
        Error::check_count("words of texture", texels.len(), u32::MAX as usize)?;
        Ok(Image { first, width: source.width, height: source.height, encoding })
    }

    pub fn finish(mut self) -> TextureTables {
        self.tables.texels.shrink_to_fit();
        self.tables.needed_texels.get_or_insert(self.tables.texels.len());
        self.tables
    }
}

fn uv_map(map: Affine2) -> UvMap {
    UvMap { u: map.x_axis, v: map.y_axis, origin: map.translation }
}

fn channel(channel: scene::Channel) -> Channel {
    match channel {
        scene::Channel::R => Channel(0),
        scene::Channel::G => Channel(1),
        scene::Channel::B => Channel(2),
        scene::Channel::A => Channel::ALPHA,
        scene::Channel::Rgb => Channel::COLOR,
    }
}

fn wrap(wrap: scene::Wrap) -> Wrap {
    match wrap {
        scene::Wrap::Repeat => Wrap::REPEAT,
        scene::Wrap::Mirror => Wrap::MIRROR,
        scene::Wrap::Clamp => Wrap::CLAMP,
    }
}
