//! Portable float maps: three lines of text, then rows of floats from the bottom up.

use etendue_scene::{Image, Pixels};

use super::Decoded;

pub fn decode(bytes: &[u8]) -> Decoded {
    let channels = if bytes[1] == b'F' { 3 } else { 1 };
    let mut rest = &bytes[2..];
    let (Some(width), Some(height), Some(scale)) =
        (field::<u32>(&mut rest), field::<u32>(&mut rest), field::<f32>(&mut rest))
    else {
        return Err("the PFM header lacks its width, height or scale".into());
    };
    Image::validate_size(width.into(), height.into())?;
    let row_size = width as usize * channels * 4;
    // The data is counted from the end, as the header's last line may end in one byte or two.
    let data = match rest.len().checked_sub(row_size * height as usize) {
        Some(2) if rest.starts_with(b"\r\n") => &rest[2..],
        Some(1..) => &rest[1..][..row_size * height as usize],
        _ => return Err(format!("the file is too short for {width} x {height} pixels").into()),
    };
    // The sign of the scale gives the byte order.
    let from_bytes = if scale < 0.0 { f32::from_le_bytes } else { f32::from_be_bytes };
    let mut pixels = Vec::with_capacity(width as usize * height as usize);
    for row in data.chunks_exact(row_size).rev() {
        pixels.extend(row.as_chunks().0.chunks_exact(channels).map(|pixel| {
            let [red, green, blue] = [0, 1, 2].map(|channel| from_bytes(pixel[channel % channels]) * scale.abs());
            [red, green, blue, 1.0]
        }));
    }
    Ok(Image { width, height, pixels: Pixels::F32(pixels) })
}

fn field<T: std::str::FromStr>(rest: &mut &[u8]) -> Option<T> {
    let text = rest.trim_ascii_start();
    let word;
    (word, *rest) = text.split_at(text.iter().position(u8::is_ascii_whitespace)?);
    str::from_utf8(word).ok()?.parse().ok()
}
