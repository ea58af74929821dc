//! OpenEXR files, with all of a picture's channels in one part.

use std::io::{self, Seek, Write};

use exr::meta::attribute::{AttributeValue, IntegerBounds, Text};
use exr::prelude::{
    AnyChannel, AnyChannels, Blocks, Compression, Encoding, FlatSamples, Image, Layer, LayerAttributes, LineOrder,
    Vec2, WritableImage,
};
use rayon::prelude::*;

use super::Picture;
use super::encode::SETTINGS_KEY;

pub fn encode(picture: &Picture, file: impl Write + Seek) -> io::Result<()> {
    let mut groups: Vec<(&[&str], &[f32])> = vec![(&["R", "G", "B"], picture.pixels.as_flattened())];
    groups.extend(picture.alpha().map(|alpha| (&["A"][..], alpha)));
    groups.extend(picture.layers.iter().map(|(layer, values)| (layer.channels(), &values[..])));
    let channels = groups.into_iter().flat_map(|(names, values)| {
        let plane = move |at: usize| values.par_chunks_exact(names.len()).map(|pixel| pixel[at]).collect();
        names.iter().enumerate().map(move |(at, name)| AnyChannel::new(*name, FlatSamples::F32(plane(at))))
    });

    let ([left, top], [width, height]) = picture.window.unwrap_or(([0; 2], [picture.width, picture.height]));
    let mut attributes = LayerAttributes::default().with_position(Vec2(left as i32, top as i32));
    if let Some(settings) = picture.settings() {
        let text = Text::from_slice_unchecked(settings.as_bytes());
        attributes.other.insert(SETTINGS_KEY.into(), AttributeValue::Text(text));
    }
    let encoding =
        Encoding { compression: Compression::PIZ, blocks: Blocks::ScanLines, line_order: LineOrder::Increasing };
    let size = (picture.width as usize, picture.height as usize);
    let mut image = Image::from_layer(Layer::new(size, attributes, encoding, AnyChannels::sort(channels.collect())));
    image.attributes.display_window = IntegerBounds::from_dimensions((width as usize, height as usize));
    // The encoder starts threads of its own.
    let writer = if rayon::current_num_threads() > 1 { image.write() } else { image.write().non_parallel() };
    writer.to_buffered(file).map_err(io::Error::other)
}
