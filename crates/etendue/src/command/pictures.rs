//! The picture files of a film.

use std::path::{Path, PathBuf};

use crate::{Denoiser, Film, Format, Layer, Picture};

use crate::command::failure::Failure;
use crate::command::{console, outputs};

/// What `--aov` names.
#[derive(Clone, Copy, PartialEq)]
pub enum Aov {
    Layer(Layer),
    All,
    Alpha,
}

impl Aov {
    pub fn parse(text: &str) -> Result<Self, String> {
        match text.trim().to_ascii_lowercase().as_str() {
            "all" => Ok(Self::All),
            "alpha" => Ok(Self::Alpha),
            _ => text.parse().map(Self::Layer),
        }
    }

    pub fn layers(named: &[Self]) -> Vec<Layer> {
        Layer::ALL
            .into_iter()
            .filter(|&layer| named.contains(&Self::All) || named.contains(&Self::Layer(layer)))
            .collect()
    }
}

pub fn has_exr(paths: &[PathBuf]) -> bool {
    paths.iter().any(|path| matches!(Format::of(path), Ok(Format::Exr)))
}

/// `path` with `tag` before its extension.
pub fn tagged(path: &Path, tag: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(tag);
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

/// Where the picture goes before it is denoised.
pub fn raw(path: &Path) -> PathBuf {
    tagged(path, "-raw")
}

/// All the files that come of these names.
pub fn with_raw(paths: Vec<PathBuf>, denoises: bool) -> Vec<PathBuf> {
    let raws = Vec::from_iter(paths.iter().filter(|_| denoises).map(|path| raw(path)));
    [paths, raws].concat()
}

/// The denoiser, if it is wanted for pictures of these names.
pub fn denoiser(is_wanted: bool, paths: &[PathBuf]) -> Result<Option<Denoiser>, Failure> {
    let raws = Vec::from_iter(paths.iter().filter(|_| is_wanted).map(|path| raw(path)));
    if let Some((raw, _)) = outputs::clash(&raws, paths) {
        return Err(Failure::Usage(format!("{} cannot be both an output and another's raw picture", raw.display())));
    }
    Ok(is_wanted.then(Denoiser::load).transpose()?)
}

/// Writes the last pictures of a render, with these of its layers. The raw ones are safe before the denoiser starts.
///
/// Gives the denoised picture, if there is one.
pub fn write(
    film: &Film,
    paths: &[PathBuf],
    layers: &[Layer],
    denoiser: Option<&Denoiser>,
) -> Result<Option<Picture>, Failure> {
    if paths.is_empty() {
        return Ok(None);
    }
    let save = |picture: Picture, paths: &[PathBuf]| {
        let picture = picture.keeping(layers);
        outputs::write_all(paths, |path| picture.save(path)).map(|()| picture)
    };
    let picture = Picture::from(film);
    let Some(denoiser) = denoiser else { return save(picture, paths).map(|_| None) };
    let kept = save(picture.clone(), &Vec::from_iter(paths.iter().map(|path| raw(path)))).map(drop);
    console::status("Denoising");
    match denoiser.apply(&picture).map_err(Failure::from).and_then(|denoised| save(denoised, paths)) {
        Ok(denoised) => kept.map(|()| Some(denoised)),
        Err(failure) => Failure::both(kept, Err(failure)).map(|()| None),
    }
}
