//! The images that materials use, decoded in parallel and each once.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use etendue_scene::{Asset, Image, Pixels};
use image::{ImageError, ImageFormat, ImageReader};
use rayon::prelude::*;

use super::fault::{At, Entry, Result};
use super::json::{Document, Int, TextureInfo};
use super::store::Store;
use super::uri::Source;
use crate::image::decode_image;

#[derive(Clone)]
pub struct Picture {
    pub asset: Asset<Image>,
    /// Whether its alpha is 1 everywhere.
    pub is_opaque: bool,
    /// Whether nine pixels in ten are about black.
    pub is_dark: bool,
}

/// By their numbers.
pub type Pictures = BTreeMap<usize, Picture>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Origin<'a> {
    Uri(&'a Source<'a>),
    View(Int),
}

impl Origin<'_> {
    fn path(&self) -> Option<&Path> {
        if let Self::Uri(source) = self { source.path() } else { None }
    }

    fn name(&self) -> String {
        self.path().map_or("its data".into(), |path| path.display().to_string())
    }
}

/// The image of a texture, unless it has one only in a format that is not read.
pub fn source(json: &Document, info: &TextureInfo) -> Result<Option<usize>> {
    Entry("textures", info.index.0).read(&json.textures, |texture| {
        let source = texture.extensions.webp.as_ref().and_then(|webp| webp.source).or(texture.source);
        source.map(|Int(image)| Entry("images", image).of(&json.images).map(|_| image)).transpose()
    })
}

pub fn load(store: &Store, materials: impl Iterator<Item = usize>) -> Result<Pictures> {
    let mut users = BTreeMap::<Origin, Vec<usize>>::new();
    for material in materials {
        for info in store.json.materials[material].maps() {
            let Some(image) = source(store.json, info).at(Entry("materials", material))? else { continue };
            let origin = match (&store.image_sources[image], store.json.images[image].buffer_view) {
                (Some(source), _) => source.as_ref().map(Origin::Uri).map_err(String::clone),
                (None, view) => view.map(Origin::View).ok_or_else(|| "it has neither a URI nor a buffer view".into()),
            };
            users.entry(origin.at(Entry("images", image))?).or_default().push(image);
        }
    }
    // Every size is known before anything is decoded, so that a refusal is quick.
    let open = |(origin, images): (&Origin, &Vec<usize>)| open(store, origin).at(Entry("images", images[0]));
    let files = users.par_iter().map(open).collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>>>()?;
    let origins: Vec<_> = users.keys().collect();
    let pictures: Vec<_> = files.into_par_iter().zip(origins).with_max_len(1).map(decode).collect();
    let mut all = Pictures::new();
    for (images, picture) in users.values().zip(pictures) {
        let picture = picture.at(Entry("images", images[0]))?;
        all.extend(images.iter().map(|&image| (image, picture.clone())));
    }
    Ok(all)
}

fn open(store: &Store, origin: &Origin) -> Result<Vec<u8>> {
    let bytes = match origin {
        Origin::Uri(source) => source.read()?,
        Origin::View(view) => store.view(*view)?.0.to_vec(),
    };
    store.bytes.spend(bytes.len(), 1)?;
    let mut reader = ImageReader::new(Cursor::new(&bytes));
    origin.path().and_then(|path| ImageFormat::from_path(path).ok()).into_iter().for_each(|it| reader.set_format(it));
    let size = reader.with_guessed_format().map_err(ImageError::from).and_then(ImageReader::into_dimensions);
    let (width, height) = size.at(origin.name())?;
    Image::validate_size(width.into(), height.into()).at(origin.name())?;
    store.pixels.spend(width as usize, height as usize)?;
    Ok(bytes)
}

fn decode((bytes, origin): (Vec<u8>, &Origin)) -> Result<Picture> {
    let path = origin.path();
    let image = decode_image(&bytes, &path.map(crate::extension).unwrap_or_default()).at(origin.name())?;
    let (is_opaque, is_dark) = match &image.pixels {
        Pixels::U8(pixels) => survey(pixels, u8::MAX, 32),
        Pixels::U16(pixels) => survey(pixels, u16::MAX, 32 << 8),
        Pixels::F32(pixels) => survey(pixels, 1.0, 0.015),
    };
    let asset = Asset { path: path.map(Into::into).unwrap_or_default(), data: Some(Arc::new(image)) };
    Ok(Picture { asset, is_opaque, is_dark })
}

fn survey<T: Copy + PartialOrd>(pixels: &[[T; 4]], one: T, dim: T) -> (bool, bool) {
    let mut lit = pixels.iter().filter(|pixel| pixel[..3].iter().any(|&value| value > dim));
    (pixels.iter().all(|pixel| pixel[3] >= one), lit.nth(pixels.len() / 10).is_none())
}
