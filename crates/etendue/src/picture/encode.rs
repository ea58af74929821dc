//! The picture formats that are written.

use std::io::{self, Seek, Write};
use std::path::Path;

use etendue_kernel::math::truncate;
use exr::prelude::{Blocks, Compression, Encoding, LineOrder, SpecificChannels, Vec2, WritableImage};
use image::codecs::{hdr::HdrEncoder, jpeg::JpegEncoder, png::PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use rayon::prelude::*;

use super::{Picture, tone};
use crate::output;

const JPEG_QUALITY: u8 = 95;

/// A picture format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// OpenEXR: linear 32-bit floats, compressed without loss.
    Exr,
    /// Portable float map: linear 32-bit floats.
    Pfm,
    /// Radiance: linear, with 8 bits a channel and a shared exponent.
    Hdr,
    /// PNG: 8-bit sRGB.
    Png,
    /// JPEG: 8-bit sRGB, lossy.
    Jpeg,
}

impl Format {
    /// The format that a file's extension names, in any letter case.
    pub fn of(path: &Path) -> Result<Self, output::Error> {
        match path.extension().unwrap_or_default().as_encoded_bytes().to_ascii_lowercase().as_slice() {
            b"exr" => Ok(Self::Exr),
            b"pfm" => Ok(Self::Pfm),
            b"hdr" => Ok(Self::Hdr),
            b"png" => Ok(Self::Png),
            b"jpg" | b"jpeg" => Ok(Self::Jpeg),
            _ => Err(output::Error::Extension { path: path.into(), expected: ".exr, .pfm, .hdr, .png or .jpg" }),
        }
    }

    /// Whether it holds linear values of any brightness, as opposed to what a display shows.
    pub fn is_linear(self) -> bool {
        matches!(self, Self::Exr | Self::Pfm | Self::Hdr)
    }
}

impl Picture {
    /// Writes the bytes of a file in this format.
    pub fn encode(&self, format: Format, file: impl Write + Seek) -> io::Result<()> {
        match format {
            Format::Exr => self.encode_exr(file),
            Format::Pfm => self.encode_pfm(file),
            Format::Hdr => {
                self.encode_with(HdrEncoder::new(file), bytemuck::cast_slice(&self.pixels), ExtendedColorType::Rgb32F)
            }
            Format::Png => self.encode_with(PngEncoder::new(file), &self.srgb_bytes(), ExtendedColorType::Rgb8),
            Format::Jpeg => {
                let encoder = JpegEncoder::new_with_quality(file, JPEG_QUALITY);
                self.encode_with(encoder, &self.srgb_bytes(), ExtendedColorType::Rgb8)
            }
        }
    }

    fn encode_with(&self, encoder: impl ImageEncoder, bytes: &[u8], color: ExtendedColorType) -> io::Result<()> {
        encoder.write_image(bytes, self.width, self.height, color).map_err(io::Error::other)
    }

    fn encode_exr(&self, file: impl Write + Seek) -> io::Result<()> {
        let (width, height) = (self.width as usize, self.height as usize);
        let channels = SpecificChannels::rgb(|Vec2(x, y)| <(f32, f32, f32)>::from(self.pixels[y * width + x]));
        let encoding =
            Encoding { compression: Compression::PIZ, blocks: Blocks::ScanLines, line_order: LineOrder::Increasing };
        let image = exr::image::Image::from_encoded_channels((width, height), encoding, channels);
        // The encoder starts threads of its own.
        let writer = if rayon::current_num_threads() > 1 { image.write() } else { image.write().non_parallel() };
        writer.to_buffered(file).map_err(io::Error::other)
    }

    /// Rows run from the bottom, and the negative scale marks little-endian numbers.
    fn encode_pfm(&self, mut file: impl Write) -> io::Result<()> {
        write!(file, "PF\n{} {}\n-1.0\n", self.width, self.height)?;
        self.pixels.rchunks(self.width as usize).try_for_each(|row| {
            let bytes: Vec<[u8; 4]> = row.as_flattened().iter().map(|value| value.to_le_bytes()).collect();
            file.write_all(bytes.as_flattened())
        })
    }

    fn srgb_bytes(&self) -> Vec<u8> {
        let width = self.width as usize;
        let mut bytes = vec![0; 3 * self.pixels.len()];
        bytes.par_chunks_mut(3 * width).zip(self.pixels.par_chunks(width)).for_each(|(bytes, row)| {
            let mut row = row.to_vec();
            tone::apply(self.display, &mut row);
            for (byte, &value) in bytes.iter_mut().zip(row.as_flattened()) {
                *byte = truncate(value * 255.0 + 0.5) as u8;
            }
        });
        bytes
    }
}
