//! The pictures of textures and lights, and functions of their pixels.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use etendue_scene::{Asset, Channel, Color, Image, ImageTexture, Pixels};
use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

use crate::image::decode_srgb;
use crate::pbrt::Builder;
use crate::{Error, Location, read_image};

/// A loaded file.
#[derive(Clone)]
pub struct Picture {
    pub asset: Asset<Image>,
    pub is_grey: bool,
    pub is_opaque: bool,
}

impl Picture {
    fn read(path: PathBuf) -> Result<Self, Error> {
        fn survey<T: Copy + PartialOrd>(pixels: &[[T; 4]], one: T) -> (bool, bool) {
            (pixels.iter().all(|[r, g, b, _]| r == g && g == b), pixels.iter().all(|pixel| pixel[3] >= one))
        }
        let image = read_image(&path)?;
        let (is_grey, is_opaque) = match &image.pixels {
            Pixels::U8(pixels) => survey(pixels, u8::MAX),
            Pixels::U16(pixels) => survey(pixels, u16::MAX),
            Pixels::F32(pixels) => survey(pixels, 1.0),
        };
        Ok(Self { asset: Asset { path, data: Some(Arc::new(image)) }, is_grey, is_opaque })
    }
}

#[derive(Default)]
pub struct Pictures {
    files: HashMap<PathBuf, Picture>,
    /// By their source's address, and by how it was read and changed.
    derived: HashMap<(usize, String), Asset<Image>>,
}

impl Pictures {
    /// The texture with a function applied to its values. `label` tells the function from others.
    pub fn derive(
        &mut self,
        source: &ImageTexture,
        label: &str,
        change: &(dyn Fn(Vec3) -> Vec3 + Sync),
    ) -> ImageTexture {
        let ImageTexture { image, raw, channel, scale, .. } = source;
        let address = image.data.as_ref().map_or(0, |data| Arc::as_ptr(data).addr());
        let derived =
            self.derived.entry((address, format!("{label} {raw} {channel:?} {scale:?}"))).or_insert_with(|| {
                let [width, height] = size(source);
                let pixels = values(source).map(|value| change(value).extend(1.0).to_array()).collect();
                Image { width, height, pixels: Pixels::F32(pixels) }.into()
            });
        ImageTexture { image: derived.clone(), channel: Channel::Rgb, scale: Color::grey(1.0), ..source.clone() }
    }
}

impl Builder<'_> {
    pub(in crate::pbrt) fn picture(&mut self, name: &str, location: &Location) -> Result<Picture, Error> {
        let path = self.find(name, location)?;
        if let Some(picture) = self.textures.pictures.files.get(&path) {
            return Ok(picture.clone());
        }
        let picture = Picture::read(path.clone()).map_err(|error| location.refers_to(error))?;
        self.textures.pictures.files.insert(path, picture.clone());
        Ok(picture)
    }

    /// Reads the textures' files in parallel. A fault is told later, if its texture is used.
    pub(in crate::pbrt) fn read_pictures_ahead(&mut self) {
        let mut paths = Vec::new();
        for definition in self.names.definitions.clone() {
            let statement = &definition.statement;
            let name = statement.text(if statement.kind == "imagemap" { "filename" } else { "normalmap" });
            paths.extend(name.ok().flatten().and_then(|name| self.find(name, &statement.location).ok()));
        }
        paths.sort();
        paths.dedup();
        let files = &mut self.textures.pictures.files;
        paths.retain(|path| !files.contains_key(path));
        files.par_extend(paths.into_par_iter().filter_map(|path| Some((path.clone(), Picture::read(path).ok()?))));
    }
}

pub fn size(texture: &ImageTexture) -> [u32; 2] {
    texture.image.data.as_ref().map_or([0; 2], |image| [image.width, image.height])
}

/// What a loaded texture gives at each of its pixels.
fn values(texture: &ImageTexture) -> impl IndexedParallelIterator<Item = Vec3> {
    let pixels = texture.image.data.as_ref().map(|image| &image.pixels);
    (0..size(texture).iter().product::<u32>() as usize).into_par_iter().map(move |index| {
        let (stored, is_encoded) = match pixels {
            Some(Pixels::U8(pixels)) => (Vec4::from(pixels[index].map(f32::from)) / 255.0, !texture.raw),
            Some(Pixels::U16(pixels)) => (Vec4::from(pixels[index].map(f32::from)) / 65535.0, !texture.raw),
            Some(Pixels::F32(pixels)) => (pixels[index].into(), false),
            None => (Vec4::ZERO, false),
        };
        let value = match texture.channel {
            Channel::A => Vec3::splat(stored.w),
            _ if is_encoded => stored.truncate().map(|value| decode_srgb(value.into()) as f32),
            _ => stored.truncate(),
        };
        value * Vec3::from(texture.scale.0)
    })
}

pub fn mean(texture: &ImageTexture) -> Vec3 {
    Vec3::from([0, 1, 2].map(|channel| mean_over_square(texture, |(_, value)| value[channel])))
}

/// The mean of a function of each pixel's place, from −1 to 1, and value. Rows add up in order, so it never varies.
pub fn mean_over_square(texture: &ImageTexture, function: impl Fn((Vec2, Vec3)) -> f32 + Sync) -> f32 {
    let [width, height] = size(texture).map(|side| side.max(1));
    let centred = |index: u32, side: u32| (2 * index + 1) as f32 / side as f32 - 1.0;
    let place = |index: u32| Vec2::new(centred(index % width, width), centred(index / width, height));
    let terms = values(texture).enumerate().map(|(index, value)| f64::from(function((place(index as u32), value))));
    let rows: Vec<f64> = terms.fold_chunks(width as usize, || 0.0, |sum, term| sum + term).collect();
    (rows.iter().sum::<f64>() / f64::from(width * height)) as f32
}
