//! OpenEXR: the colour of the first flat layer, over its data window.

use std::io::Cursor;

use etendue_scene::{Image, MAX_IMAGE_PIXELS, Pixels};
use exr::block::UncompressedBlock;
use exr::block::lines::LineIndex;
use exr::meta::header::Header;
use exr::prelude::{MetaData, SampleType, Vec2, f16};
use rayon::prelude::*;

use super::Decoded;

/// The blocks that each thread unpacks at a time.
const BLOCKS_A_THREAD: usize = 8;

pub fn decode(bytes: &[u8]) -> Decoded {
    for header in &MetaData::read_from_buffered(bytes, false)?.headers {
        let size = header.layer_size;
        Image::validate_size(size.width() as u64, size.height() as u64)?;
        if size.area() as u64 * header.channels.list.len() as u64 > 4 * MAX_IMAGE_PIXELS {
            return Err("there are too many channels for an image of this size".into());
        }
    }
    let reader = exr::block::read(Cursor::new(bytes), false)?;
    let meta = reader.meta_data().clone();
    let layer = meta.headers.iter().position(|header| !header.deep).ok_or("it has only deep layers")?;
    let Header { channels, layer_size: Vec2(width, height), .. } = &meta.headers[layer];
    let names: Vec<String> = channels.list.iter().map(|channel| channel.name.to_string()).collect();
    let Some(sources) = choose(&names) else {
        return Err(format!("the channels {} are neither RGB nor grey", names.join(", ")).into());
    };

    // The library's own threads would not heed `--threads`, and a panic in one of them would end the process.
    let mut chunks = reader.filter_chunks(false, |_, _, block| block.layer == layer && block.level == Vec2(0, 0))?;
    let mut pixels = vec![[0.0; 4]; width * height];
    while chunks.len() > 0 {
        let batch = chunks.by_ref().take(BLOCKS_A_THREAD * rayon::current_num_threads());
        let unpack = |chunk| UncompressedBlock::decompress_chunk(chunk?, &meta, false);
        for block in Vec::from_iter(batch).into_par_iter().map(unpack).collect::<Vec<_>>() {
            for line in block?.lines(channels) {
                let LineIndex { channel, position: Vec2(x, y), sample_count, .. } = line.location;
                for target in (0..4).filter(|&target| sources[target] == Some(channel)) {
                    let row = &mut pixels[y * width..][..*width][x..][..sample_count];
                    copy(line.value, channels.list[channel].sample_type, row, target);
                }
            }
        }
    }
    if sources[3].is_none() {
        pixels.par_iter_mut().for_each(|pixel| pixel[3] = 1.0);
    }
    Ok(Image { width: *width as u32, height: *height as u32, pixels: Pixels::F32(pixels) })
}

/// Sets one channel of some pixels. Unpacked samples are in the machine's byte order.
fn copy(samples: &[u8], kind: SampleType, pixels: &mut [[f32; 4]], channel: usize) {
    let values = pixels.iter_mut().map(|pixel| &mut pixel[channel]);
    let (halves, words) = (samples.as_chunks().0, samples.as_chunks().0);
    match kind {
        SampleType::F16 => values.zip(halves).for_each(|(value, half)| *value = f16::from_ne_bytes(*half).to_f32()),
        SampleType::F32 => values.zip(words).for_each(|(value, word)| *value = f32::from_ne_bytes(*word)),
        SampleType::U32 => values.zip(words).for_each(|(value, word)| *value = u32::from_ne_bytes(*word) as f32),
    }
}

/// The channels that give red, green, blue and alpha.
fn choose(names: &[String]) -> Option<[Option<usize>; 4]> {
    let find = |wanted: &str| names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
    // Compositors put a layer's name before each channel's.
    let mut prefixes: Vec<&str> = names.iter().filter_map(|name| name.strip_suffix(['R', 'r'])).collect();
    prefixes.sort_by_key(|prefix| (!prefix.is_empty(), !prefix.ends_with("Combined.")));
    let mut colors = prefixes.iter().map(|prefix| ["R", "G", "B", "A"].map(|name| find(&format!("{prefix}{name}"))));
    colors.find(|rgba| rgba[..3].iter().all(Option::is_some)).or_else(|| {
        let alpha = find("A").filter(|_| names.len() > 1);
        let mut others = (0..names.len()).filter(|&channel| Some(channel) != alpha);
        let (grey @ Some(_), None) = (others.next(), others.next()) else { return None };
        Some([grey, grey, grey, alpha])
    })
}
