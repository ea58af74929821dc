//! A material's textures, with their samplers and transforms.

use etendue_scene::{Channel, Color, ImageTexture, Relief, Texture, Wrap};
use glam::{Affine2, Vec2};

use super::fault::{Entry, Result};
use super::images::{self, Picture, Pictures};
use super::json::{Document, Int, Map, Sampler, TextureTransform};

/// Makes the textures of one material.
pub struct Painter<'a> {
    pub json: &'a Document,
    pub pictures: &'a Pictures,
    /// The file's number for each of the meshes' sets.
    pub uv_sets: Vec<usize>,
}

impl Painter<'_> {
    pub fn picture(&self, map: &Map) -> Option<&Picture> {
        self.pictures.get(&images::source(self.json, map.as_deref()?).ok()??)
    }

    /// A factor times a texture in sRGB.
    pub fn color(&self, factor: [f32; 3], map: &Map) -> Result<Texture> {
        let factor = Color(factor.map(|value| value.max(0.0)));
        let image = self.image(map, Channel::Rgb, false)?.filter(|_| factor != Color::grey(0.0));
        Ok(image.map_or(Texture::Constant(factor), |image| image.tinted(factor)))
    }

    /// A factor from 0 to 1 times one channel of a linear texture.
    pub fn share(&self, factor: f32, map: &Map, channel: Channel) -> Result<Texture> {
        let factor = factor.clamp(0.0, 1.0);
        // A constant keeps its surfaces off the slower path of cut-outs.
        let is_constant = factor == 0.0 || (channel == Channel::A && self.picture(map).is_some_and(|it| it.is_opaque));
        let image = self.image(map, channel, true)?.filter(|_| !is_constant);
        Ok(image.map_or(Texture::grey(factor), |image| image.scaled(factor)))
    }

    pub fn relief(&self, map: &Map) -> Result<Option<Relief>> {
        let strength = map.as_ref().and_then(|info| info.scale).unwrap_or(1.0);
        let relief = |normals| Relief::NormalMap { normals, strength, follow_v: true, mirror_back: false };
        Ok(self.image(map, Channel::Rgb, true)?.map(relief))
    }

    pub fn image(&self, map: &Map, channel: Channel, raw: bool) -> Result<Option<Texture>> {
        let (Some(info), Some(picture)) = (map, self.picture(map)) else { return Ok(None) };
        let read = |sampler: &Sampler| Ok((wrap(sampler.wrap_s)?, wrap(sampler.wrap_t)?, sampler.mag_filter));
        let (wrap, wrap_v, filter) = match self.json.textures[info.index.0].sampler {
            Some(Int(sampler)) => Entry("samplers", sampler).read(&self.json.samplers, read)?,
            None => read(&Sampler::default())?,
        };
        const NEAREST: Int = Int(9728);
        Ok(Some(Texture::from(ImageTexture {
            raw,
            channel,
            interpolate: filter != Some(NEAREST),
            wrap,
            wrap_v: (wrap_v != wrap).then_some(wrap_v),
            uv_set: self.uv_sets.iter().position(|&set| set == info.uv_set()).unwrap_or(0) as u32,
            uv_transform: transform(&info.extensions.transform),
            ..ImageTexture::new(picture.asset.clone())
        })))
    }
}

fn wrap(code: Option<Int>) -> Result<Wrap> {
    match code {
        None | Some(Int(10497)) => Ok(Wrap::Repeat),
        Some(Int(33071)) => Ok(Wrap::Clamp),
        Some(Int(33648)) => Ok(Wrap::Mirror),
        Some(Int(code)) => Err(format!("{code} is not a wrapping mode")),
    }
}

/// glTF's v grows downward and ours upward. Its rotation is counter-clockwise as the picture is seen.
fn transform(&TextureTransform { offset, rotation, scale, .. }: &TextureTransform) -> Affine2 {
    let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
    flip * Affine2::from_scale_angle_translation(scale.map_or(Vec2::ONE, Vec2::from), -rotation, offset.into()) * flip
}
