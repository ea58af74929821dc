//! Textures.

use glam::Affine2;

use super::{Check, MAX_FRACTAL_ITERATIONS, MAX_TEXTURE_DEPTH, MAX_UV_SETS, Validator, number, require};
use crate::key::Within;
use crate::{Fractal, Image, Texture};

/// A check of one channel of a constant.
pub type Range = fn(f32) -> Check;
pub const ANY: Range = |value| number::finite(&[value]);
pub const SHARE: Range = |value| number::between(value, 0.0, 1.0);

impl Validator<'_> {
    pub(super) fn color(&self, texture: &Texture) -> Check {
        self.texture(texture, number::not_negative, 0)
    }

    pub(super) fn texture(&self, texture: &Texture, range: Range, depth: usize) -> Check {
        let part_within = |key: &str, part: &Texture, range: Range| {
            require(depth < MAX_TEXTURE_DEPTH, || format!("more than {MAX_TEXTURE_DEPTH} textures are nested"))?;
            self.texture(part, range, depth + 1).within(key)
        };
        let part = |key: &str, part: &Texture| part_within(key, part, range);
        match texture {
            Texture::Constant(color) => color.0.into_iter().try_for_each(range),
            Texture::Image(texture) => {
                self.asset(&texture.image, Image::validate).within("image")?;
                number::color(texture.scale).within("scale")?;
                number::between(texture.uv_set as f32, 0.0, (MAX_UV_SETS - 1) as f32).within("uv_set")?;
                uv_transform(texture.uv_transform)
            }
            Texture::Product(product) => {
                // A factor may exceed the range of the product.
                let range = if range(-1.0).is_ok() { ANY } else { number::not_negative };
                part_within("first", &product.first, range)?;
                part_within("second", &product.second, range)
            }
            Texture::Mix(mix) => {
                part("first", &mix.first)?;
                part("second", &mix.second)?;
                part_within("weight", &mix.weight, SHARE)
            }
            Texture::Threshold(threshold) => {
                part_within("texture", &threshold.texture, ANY)?;
                ANY(threshold.level).within("level")
            }
            Texture::VertexColor(_) => Ok(()),
            Texture::Checkerboard(board) => {
                part("even", &board.even)?;
                part("odd", &board.odd)?;
                uv_transform(board.uv_transform)
            }
            Texture::SolidCheckerboard(board) => {
                part("even", &board.even)?;
                part("odd", &board.odd)?;
                number::positive(board.size).within("size")?;
                number::invertible(&board.transform).within("transform")
            }
            Texture::Mandelbrot(set) | Texture::Julia(set) => {
                let is_julia = matches!(texture, Texture::Julia(_));
                require(is_julia || set.c.is_none(), || "only a `julia` texture has a constant".into()).within("c")?;
                part("inside", &set.inside)?;
                set.outside.iter().try_for_each(|outside| part("outside", outside))?;
                fractal(set)
            }
        }
    }
}

fn fractal(set: &Fractal) -> Check {
    set.c.iter().try_for_each(|c| number::finite(c)).within("c")?;
    set.center.iter().try_for_each(|center| number::finite(center)).within("center")?;
    number::positive(set.zoom).within("zoom")?;
    number::between(set.iterations as f32, 1.0, MAX_FRACTAL_ITERATIONS as f32).within("iterations")?;
    number::color(set.scale).within("scale")?;
    uv_transform(set.uv_transform)
}

fn uv_transform(map: Affine2) -> Check {
    number::finite(&map.to_cols_array()).within("uv_transform")
}
