//! The picture and its layers, in colours for a screen.

use std::io::{self, Cursor};

use crate::compare::heat_color;
use crate::scene::DisplayTransform;
use crate::{Format, Layer, Picture};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use serde::Deserialize;

use super::status::LayerFacts;

/// What the page can show of a picture.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Shown {
    Color,
    Alpha,
    Layer(Layer),
}

impl TryFrom<String> for Shown {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        Self::all().find(|layer| layer.facts().name == name).ok_or("there is no such layer")
    }
}

impl Shown {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Color, Self::Alpha].into_iter().chain(Layer::ALL.map(Self::Layer))
    }

    pub fn facts(self) -> LayerFacts {
        match self {
            Self::Color => LayerFacts { name: "color", channels: &["R", "G", "B"] },
            Self::Alpha => LayerFacts { name: "alpha", channels: &["A"] },
            Self::Layer(layer) => LayerFacts { name: layer.name(), channels: layer.channels() },
        }
    }

    /// As an EXR holds them. Nothing, if the picture lacks the layer.
    pub fn values(self, picture: &Picture) -> Option<&[f32]> {
        match self {
            Self::Color => Some(picture.pixels().as_flattened()),
            Self::Alpha => picture.alpha(),
            Self::Layer(layer) => picture.layer(layer),
        }
    }

    /// Light goes through the code that writes files, so the page shows what they hold.
    pub fn png(self, picture: &Picture, display: DisplayTransform) -> Option<io::Result<Vec<u8>>> {
        let (values, width, height) = (self.values(picture)?, picture.width(), picture.height());
        let channels = self.facts().channels.len();
        let pixels = values.chunks(channels).map(|pixel| [0, 1, 2].map(|channel| pixel[channel % channels]));
        let opaque = |pixels| Picture::new(width, height, pixels);
        let colors: Vec<[u8; 3]> = match self {
            Self::Color => return Some(encode(&picture.with_pixels(picture.pixels().to_vec()).shown(display))),
            Self::Layer(Layer::Albedo) => return Some(encode(&opaque(pixels.collect()))),
            Self::Layer(Layer::Variance) => {
                return Some(encode(&opaque(pixels.map(|pixel| pixel.map(f32::sqrt)).collect()).shown(display)));
            }
            Self::Alpha => pixels.map(|pixel| pixel.map(byte)).collect(),
            Self::Layer(Layer::Normal) => pixels.map(|normal| normal.map(|part| byte(0.5 + 0.5 * part))).collect(),
            Self::Layer(Layer::Depth) => {
                let share = spread(values.iter().copied().filter(|&depth| is_hit(depth)));
                values
                    .iter()
                    .map(|&depth| [if is_hit(depth) { byte(1.0 - 0.9 * share(depth)) } else { 0 }; 3])
                    .collect()
            }
            Self::Layer(Layer::Position) => {
                let hits = pixels.clone().filter(|point| *point != [0.0; 3]);
                let shares = [0, 1, 2].map(|axis| spread(hits.clone().map(move |point| point[axis])));
                let color = |point: [f32; 3]| [0, 1, 2].map(|axis| byte(shares[axis](point[axis])));
                pixels.map(|point| if point == [0.0; 3] { [0; 3] } else { color(point) }).collect()
            }
            Self::Layer(Layer::Id) => values.iter().map(|&id| id_color(id)).collect(),
            Self::Layer(Layer::Samples) => {
                let most = values.iter().copied().fold(1.0, f32::max);
                values.iter().map(|count| heat_color(byte(count / most))).collect()
            }
        };
        let mut png = Vec::new();
        let written =
            PngEncoder::new(&mut png).write_image(colors.as_flattened(), width, height, ExtendedColorType::Rgb8);
        Some(written.map(|()| png).map_err(io::Error::other))
    }
}

fn encode(picture: &Picture) -> io::Result<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    picture.encode(Format::Png, &mut png).map(|()| png.into_inner())
}

fn byte(share: f32) -> u8 {
    (share * 255.0).round() as u8
}

fn is_hit(depth: f32) -> bool {
    depth > 0.0 && depth.is_finite()
}

/// Maps the values' range to 0 to 1. It ignores the outer 2% at each end, or a floor's horizon would take it all.
fn spread<I: Iterator<Item = f32>>(values: I) -> impl Fn(f32) -> f32 + use<I> {
    let mut values: Vec<f32> = values.collect();
    let (margin, last) = (values.len() / 50, values.len().saturating_sub(1));
    let [low, high] = [margin, last - margin]
        .map(|rank| if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(rank, f32::total_cmp).1 });
    move |value| if high > low { ((value - low) / (high - low)).clamp(0.0, 1.0) } else { 0.5 }
}

/// Steps of the golden angle keep neighbouring numbers far apart in hue.
fn id_color(id: f32) -> [u8; 3] {
    if id <= 0.0 {
        return [0; 3];
    }
    colorous::SINEBOW.eval_continuous((f64::from(id) * 0.618_033_988_749_895).fract()).into_array()
}
