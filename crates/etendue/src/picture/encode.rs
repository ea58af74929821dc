//! The picture formats that are written.

use std::io::{self, Seek, Write};
use std::path::Path;

use etendue_kernel::math::truncate;
use image::codecs::{hdr::HdrEncoder, jpeg::JpegEncoder};
use image::{ExtendedColorType, ImageEncoder};
use rayon::prelude::*;

use super::{Picture, exr, tone};
use crate::output;

const JPEG_QUALITY: u8 = 95;
const HDR_STRIP_ROWS: usize = 16;
/// Under this name a file records the settings that made it.
pub const SETTINGS_KEY: &str = "etendue";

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
            Format::Exr => exr::encode(self, file),
            Format::Pfm => self.encode_pfm(file),
            Format::Hdr => self.encode_hdr(file),
            Format::Png => self.encode_png(file).map_err(io::Error::from),
            Format::Jpeg => self.encode_jpeg(file),
        }
    }

    /// The settings become the header's second line. Rows are packed apart, so strips of them are encoded in parallel.
    fn encode_hdr(&self, mut file: impl Write) -> io::Result<()> {
        let Self { width, height, .. } = *self;
        let line = self.settings().map(|settings| format!("# {SETTINGS_KEY} {settings}\n")).unwrap_or_default();
        write!(file, "#?RADIANCE\n{line}FORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n")?;
        let encode = |strip: &[[f32; 3]]| {
            let (mut bytes, rows) = (Vec::new(), (strip.len() / width as usize) as u32);
            let encoder = HdrEncoder::new(&mut bytes);
            encoder.write_image(bytemuck::cast_slice(strip), width, rows, ExtendedColorType::Rgb32F).map(|()| bytes)
        };
        let strips: Result<Vec<_>, _> = self.pixels.par_chunks(HDR_STRIP_ROWS * width as usize).map(encode).collect();
        strips.map_err(io::Error::other)?.iter().try_for_each(|strip| {
            let header = strip.split_inclusive(|&byte| byte == b'\n').take_while(|line| !line.starts_with(b"-Y"));
            let from_size = &strip[header.map(<[u8]>::len).sum()..];
            file.write_all(from_size.splitn(2, |&byte| byte == b'\n').nth(1).unwrap_or_default())
        })
    }

    /// The settings become a comment after the JFIF segment.
    fn encode_jpeg(&self, mut file: impl Write) -> io::Result<()> {
        let (mut bytes, pixels) = (Vec::new(), self.srgb_bytes(None));
        let encoder = JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY);
        encoder.write_image(&pixels, self.width, self.height, ExtendedColorType::Rgb8).map_err(io::Error::other)?;
        let comment = self.settings().map(|settings| format!("{SETTINGS_KEY} {settings}")).and_then(|text| {
            Some([&[0xff, 0xfe], &u16::try_from(text.len() + 2).ok()?.to_be_bytes(), text.as_bytes()].concat())
        });
        let (jfif, rest) = bytes.split_at(4 + usize::from(u16::from_be_bytes([bytes[4], bytes[5]])));
        [jfif, &comment.unwrap_or_default(), rest].into_iter().try_for_each(|part| file.write_all(part))
    }

    fn encode_png(&self, file: impl Write) -> Result<(), png::EncodingError> {
        let mut encoder = png::Encoder::new(file, self.width, self.height);
        encoder.set_color(if self.alpha.is_some() { png::ColorType::Rgba } else { png::ColorType::Rgb });
        encoder.set_compression(png::Compression::Fast);
        if let Some(settings) = self.settings() {
            encoder.add_itxt_chunk(SETTINGS_KEY.into(), settings.into())?;
        }
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.srgb_bytes(self.alpha()))?;
        writer.finish()
    }

    /// Rows run from the bottom, and the negative scale marks little-endian numbers.
    fn encode_pfm(&self, mut file: impl Write) -> io::Result<()> {
        write!(file, "PF\n{} {}\n-1.0\n", self.width, self.height)?;
        self.pixels.rchunks(self.width as usize).try_for_each(|row| {
            let bytes: Vec<[u8; 4]> = row.as_flattened().iter().map(|value| value.to_le_bytes()).collect();
            file.write_all(bytes.as_flattened())
        })
    }

    /// With `alpha`, that is a fourth channel, and the colours are not multiplied by it.
    fn srgb_bytes(&self, alpha: Option<&[f32]>) -> Vec<u8> {
        let (width, channels) = (self.width as usize, 3 + usize::from(alpha.is_some()));
        let code = |value: f32| truncate(value * 255.0 + 0.5) as u8;
        let mut bytes = vec![0; channels * self.pixels.len()];
        let rows = bytes.par_chunks_mut(channels * width).zip(self.pixels.par_chunks(width));
        rows.enumerate().for_each(|(number, (bytes, row))| {
            let (mut row, covers) = (row.to_vec(), alpha.map(|alpha| &alpha[number * width..][..width]));
            for (pixel, &cover) in row.iter_mut().zip(covers.unwrap_or_default()) {
                *pixel = pixel.map(|value| if cover > 0.0 { value / cover } else { 0.0 });
            }
            tone::apply(self.display, &mut row);
            let Some(covers) = covers else {
                return bytes.iter_mut().zip(row.as_flattened()).for_each(|(byte, &value)| *byte = code(value));
            };
            for ((bytes, [r, g, b]), &cover) in bytes.chunks_exact_mut(4).zip(row).zip(covers) {
                bytes.copy_from_slice(&[r, g, b, cover].map(code));
            }
        });
        bytes
    }
}
