//! OpenEXR: the colour of the first flat layer, over its data window.

use std::io::Cursor;

use etendue_scene::{Image, MAX_IMAGE_PIXELS, Pixels};
use exr::prelude::{MetaData, ReadChannels, ReadLayers, read};

use super::Decoded;

pub fn decode(bytes: &[u8]) -> Decoded {
    for header in &MetaData::read_from_buffered(bytes, false)?.headers {
        let size = header.layer_size;
        Image::validate_size(size.width() as u64, size.height() as u64)?;
        if size.area() as u64 * header.channels.list.len() as u64 > 4 * MAX_IMAGE_PIXELS {
            return Err("there are too many channels for an image of this size".into());
        }
    }
    let reader = read().no_deep_data().largest_resolution_level().all_channels().first_valid_layer().all_attributes();
    let layer = reader.non_parallel().from_buffered(Cursor::new(bytes))?.layer_data;
    let channels = &layer.channel_data.list;
    let names: Vec<String> = channels.iter().map(|channel| channel.name.to_string()).collect();
    let Some(sources) = choose(&names) else {
        return Err(format!("the channels {} are neither RGB nor grey", names.join(", ")).into());
    };
    let mut pixels = vec![[1.0; 4]; layer.size.area()];
    for (target, source) in sources.into_iter().enumerate() {
        let Some(source) = source else { continue };
        for (pixel, value) in pixels.iter_mut().zip(channels[source].sample_data.values_as_f32()) {
            pixel[target] = value;
        }
    }
    Ok(Image { width: layer.size.width() as u32, height: layer.size.height() as u32, pixels: Pixels::F32(pixels) })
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
