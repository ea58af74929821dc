use std::io::Cursor;

use etendue_import::{Error, read_image};
use etendue_scene::{Image, Pixels};
use exr::prelude::{AnyChannel, AnyChannels, Encoding, FlatSamples, WritableImage, f16};
use image::{DynamicImage, ImageBuffer, ImageFormat};

use crate::support::*;

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Image, Error> {
    read_image(&Folder::new().write(name, bytes))
}

pub fn encoded(image: DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// One column: (1, 2, 3) above (4, 5, 6).
pub fn column(format: ImageFormat) -> Vec<u8> {
    encoded(DynamicImage::ImageRgb8(ImageBuffer::from_raw(1, 2, vec![1, 2, 3, 4, 5, 6]).unwrap()), format)
}

pub fn openexr(channels: &[(&str, [f32; 2])]) -> Vec<u8> {
    let channels = channels.iter().map(|(name, values)| AnyChannel::new(*name, FlatSamples::F32(values.to_vec())));
    let mut bytes = Cursor::new(Vec::new());
    exr::image::Image::from_channels((1, 2), AnyChannels::sort(channels.collect()))
        .write()
        .to_buffered(&mut bytes)
        .unwrap();
    bytes.into_inner()
}

pub const RADIANCE: &[u8] = b"#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 1\n\x80\x40\x20\x81\x80\x80\x80\x83";

pub fn pfm(header: &str, values: &[f32], to_bytes: fn(f32) -> [u8; 4]) -> Vec<u8> {
    header.bytes().chain(values.iter().copied().flat_map(to_bytes)).collect()
}

fn floats(top: [f32; 4], bottom: [f32; 4]) -> Image {
    Image { width: 1, height: 2, pixels: Pixels::F32(vec![top, bottom]) }
}

#[test]
fn the_content_tells_the_format_and_rows_start_at_the_top() {
    for (name, format) in [("a.jpg", ImageFormat::Png), ("a", ImageFormat::Bmp), ("a.TGA", ImageFormat::Tga)] {
        assert_eq!(read(name, column(format)).unwrap().pixels, Pixels::U8(vec![[1, 2, 3, 255], [4, 5, 6, 255]]));
    }
    let grey = DynamicImage::ImageLuma8(ImageBuffer::from_raw(1, 1, vec![128]).unwrap());
    assert_eq!(read("a.png", encoded(grey, ImageFormat::Jpeg)).unwrap().pixels, Pixels::U8(vec![[128, 128, 128, 255]]));
    assert_eq!(read("a.exr", RADIANCE).unwrap(), floats([1.0, 0.5, 0.25, 1.0], [4.0, 4.0, 4.0, 1.0]));
}

#[test]
fn grey_with_alpha_stays_grey_and_keeps_its_depth() {
    let image = DynamicImage::ImageLumaA16(ImageBuffer::from_raw(1, 1, vec![1234, 77]).unwrap());
    assert_eq!(
        read("a.png", encoded(image, ImageFormat::Png)).unwrap().pixels,
        Pixels::U16(vec![[1234, 1234, 1234, 77]])
    );
}

#[test]
fn pfm_rows_start_at_the_bottom_in_either_byte_order() {
    let colour = pfm("PF\n1 2\n-1.0\n", &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], f32::to_le_bytes);
    assert_eq!(read("a.pfm", colour).unwrap(), floats([4.0, 5.0, 6.0, 1.0], [1.0, 2.0, 3.0, 1.0]));
    let grey = pfm("Pf\r\n1 2\r\n2\r\n", &[1.0, 3.0], f32::to_be_bytes);
    assert_eq!(read("a.pfm", grey).unwrap(), floats([6.0, 6.0, 6.0, 1.0], [2.0, 2.0, 2.0, 1.0]));
}

#[test]
fn exr_channels_are_chosen_by_name_and_made_finite() {
    let luminance = openexr(&[("Y", [f32::INFINITY, f32::NAN]), ("A", [0.5, 1.0])]);
    assert_eq!(read("a.exr", luminance).unwrap(), floats([65504.0, 65504.0, 65504.0, 0.5], [0.0, 0.0, 0.0, 1.0]));
    let layered =
        openexr(&[("Depth.Z", [9.0; 2]), ("View.R", [1.0, 4.0]), ("View.G", [2.0, 5.0]), ("View.B", [3.0, 6.0])]);
    assert_eq!(read("a.exr", layered).unwrap(), floats([1.0, 2.0, 3.0, 1.0], [4.0, 5.0, 6.0, 1.0]));
    let xyz = openexr(&[("X", [1.0; 2]), ("Y", [1.0; 2]), ("Z", [1.0; 2])]);
    assert_refused(read("a.exr", xyz), &["X, Y, Z are neither RGB nor grey"]);
}

#[test]
fn exr_blocks_of_any_shape_and_type_find_their_places() {
    let (width, height) = (70, 600);
    let numbers = || (0..width * height).map(|index| index % 1999);
    let channels = vec![
        AnyChannel::new("R", FlatSamples::F16(numbers().map(|number| f16::from_f32(number as f32)).collect())),
        AnyChannel::new("G", FlatSamples::F32(numbers().map(|number| number as f32 / 2.0).collect())),
        AnyChannel::new("B", FlatSamples::U32(numbers().map(|number| number + 1).collect())),
    ];
    let pixels = numbers().map(|number| number as f32).map(|number| [number, number / 2.0, number + 1.0, 1.0]);
    let expected = Image { width, height, pixels: Pixels::F32(pixels.collect()) };
    for encoding in
        [Encoding::UNCOMPRESSED, Encoding::FAST_LOSSLESS, Encoding::SMALL_LOSSLESS, Encoding::SMALL_FAST_LOSSLESS]
    {
        let (size, mut bytes) = ((width as usize, height as usize), Cursor::new(Vec::new()));
        let image =
            exr::image::Image::from_encoded_channels(size, encoding, AnyChannels::sort(channels.clone().into()));
        image.write().to_buffered(&mut bytes).unwrap();
        assert!(read("a.exr", bytes.get_ref()).unwrap() == expected);
        assert_refused(read("a.exr", &bytes.get_ref()[..bytes.get_ref().len() - 9]), &["a.exr: "]);
    }
}

#[test]
fn false_sizes_and_other_files_are_refused() {
    assert_refused(read("a.pfm", "PF\n60000 60000\n-1\n"), &["a.pfm: ", "limits"]);
    assert_refused(read("a.pfm", "PF\n9000 9000\n-1\n"), &["too short"]);
    assert_refused(read("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 70000 +X 1\n"), &["limits"]);
    assert_refused(read("a.png", "version https://git-lfs"), &["a.png: this is not a PNG"]);
}
