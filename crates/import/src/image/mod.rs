//! Image files: PNG, JPEG, WebP, TIFF, GIF, BMP, TGA, OpenEXR, Radiance HDR and PFM.

mod openexr;
mod pfm;

use std::io::Cursor;
use std::panic;
use std::path::Path;

use etendue_scene::{Image, Pixels};
use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use crate::{Error, Location, Position, format_of, text};

type Decoded = Result<Image, Box<dyn std::error::Error>>;

/// The largest half float. Infinity in a file is nearly always a value that overflowed this.
const BRIGHTEST: f32 = 65504.0;

/// Reads an image, whose format is told by its content. Grey fills red, green and blue; a missing alpha is opaque.
/// NaN becomes 0, and infinity the largest half float.
pub fn read_image(path: &Path) -> Result<Image, Error> {
    decode_image(&text::read_bytes(path)?, &format_of(path))
        .map_err(|cause| Location::new(path, Position::Whole).error(cause))
}

/// As [`read_image`], from memory. The extension tells only a TGA.
pub(crate) fn decode_image(bytes: &[u8], extension: &str) -> Decoded {
    // The EXR decoder trusts the position that a block claims, and panics on a false one.
    let mut image = panic::catch_unwind(|| decode(bytes, extension)).unwrap_or(Err("the file is damaged".into()))?;
    if let Pixels::F32(pixels) = &mut image.pixels {
        for value in pixels.as_flattened_mut().iter_mut().filter(|value| !value.is_finite()) {
            *value = if value.is_nan() { 0.0 } else { BRIGHTEST.copysign(*value) };
        }
    }
    Ok(image)
}

fn decode(bytes: &[u8], extension: &str) -> Decoded {
    let format = match (bytes, image::guess_format(bytes)) {
        ([b'P', b'F' | b'f', ..], _) => return pfm::decode(bytes),
        ([b'#', b'?', ..], _) => return convert(HdrDecoder::new_nonstrict(bytes)?),
        (_, Ok(ImageFormat::OpenExr)) => return openexr::decode(bytes),
        (_, Ok(format)) if format.reading_enabled() => format,
        // TGA has no signature.
        _ if extension == "tga" => ImageFormat::Tga,
        _ => return Err("this is not a PNG, JPEG, WebP, TIFF, GIF, BMP, TGA, EXR, HDR or PFM image".into()),
    };
    convert(ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?)
}

fn convert(decoder: impl ImageDecoder) -> Decoded {
    let (width, height) = decoder.dimensions();
    Image::validate_size(width.into(), height.into())?;
    let color = decoder.color_type();
    let image = DynamicImage::from_decoder(decoder)?;
    let pixels = match color.bytes_per_pixel() / color.channel_count() {
        1 => Pixels::U8(bytemuck::cast_vec(exact(image.into_rgba8().into_raw()))),
        2 => Pixels::U16(bytemuck::cast_vec(exact(image.into_rgba16().into_raw()))),
        _ => Pixels::F32(bytemuck::cast_vec(exact(image.into_rgba32f().into_raw()))),
    };
    Ok(Image { width, height, pixels })
}

/// Drops spare capacity, which might not be a whole number of pixels.
fn exact<T>(values: Vec<T>) -> Vec<T> {
    values.into_boxed_slice().into_vec()
}

pub(crate) fn decode_srgb(value: f64) -> f64 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}
