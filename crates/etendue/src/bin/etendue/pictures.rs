//! The picture files of a film.

use std::path::{Path, PathBuf};

use etendue::{Film, Format, Layer, Picture};

use crate::failure::Failure;
use crate::outputs;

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

/// Writes the last pictures of a render.
pub fn write(film: &Film, paths: &[PathBuf]) -> Result<(), Failure> {
    if paths.is_empty() {
        return Ok(());
    }
    let picture = Picture::from(film);
    outputs::write_all(paths, |path| picture.save(path))
}
