//! Parsers for the values of flags. What they refuse is bad usage.

use std::path::PathBuf;

use crate::scene::{MAX_FILM_PIXELS, MAX_SIDE};
use crate::{Format, output};
use clap::builder::{PathBufValueParser, TypedValueParser};

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side: &u32| side > 0);
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    let [width, height] = sides.ok_or("expected a width and a height of at least 1, as in 1920x1080")?;
    if width.max(height) > MAX_SIDE || u64::from(width) * u64::from(height) > MAX_FILM_PIXELS {
        return Err(format!("the limit is {MAX_SIDE} pixels a side and {MAX_FILM_PIXELS} in all"));
    }
    Ok([width, height])
}

pub fn crop(text: &str) -> Result<[u32; 4], &'static str> {
    let numbers: Option<Vec<u32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or("expected the left, top, width and height, as in 100,50,320,240")
}

pub fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0).ok_or("expected a number above 0")
}

pub fn complex(text: &str) -> Result<[f64; 2], &'static str> {
    let part = |text: &str| text.trim().parse().ok().filter(|part: &f64| part.is_finite());
    let parts = text.split_once(',').and_then(|(real, imaginary)| Some([part(real)?, part(imaginary)?]));
    parts.ok_or("expected a real and an imaginary part, as in -0.8,0.156")
}

/// A file in one of the picture formats.
pub fn picture_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| Format::of(&path).map(|_| path))
}

/// A file with this ending, so that a slip of the keyboard cannot replace a scene or a picture.
pub fn path_ending_in(expected: &'static str) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| match path.extension() {
        Some(extension) if extension.eq_ignore_ascii_case(&expected[1..]) => Ok(path),
        _ => Err(output::Error::Extension { path, expected }),
    })
}

pub fn seconds(text: &str) -> Result<f64, &'static str> {
    positive(text).ok().filter(|&seconds| seconds <= 1e9).ok_or("expected a number of seconds above 0, and up to 1e9")
}
