//! glTF's material and its extensions as the principled one.

use etendue_scene::{Channel, Color, Material, Model, Principled, Texture, VertexColor};

use super::fault::Result;
use super::json::{self, AlphaMode, Map, MaterialExtensions};
use super::texture::Painter;

/// The reflectance head on at the default index of refraction.
const USUAL_REFLECTANCE: f32 = 0.04;

/// A material, and what its objects emit.
pub struct Surface {
    pub material: Material,
    pub emission: Option<Texture>,
    pub two_sided_emission: bool,
    pub glow: Glow,
}

/// What a material's emission seems to be meant for.
#[derive(Clone, Copy, PartialEq)]
pub enum Glow {
    /// There is none, or only that of an unlit colour or a texture that is nearly all black.
    Slight,
    /// A texture no brighter than white, such as a label or a screen.
    Picture,
    Lamp,
}

/// `colored` tells whether any of its meshes has vertex colours.
pub fn convert(json: &json::Material, painter: &Painter, colored: bool) -> Result<Surface> {
    let plain = &json.pbr_metallic_roughness;
    let (factor, map) = match &json.extensions.glossiness {
        Some(old) => (old.diffuse_factor, &old.diffuse_texture),
        None => (plain.base_color_factor, &plain.base_color_texture),
    };
    let [red, green, blue, alpha] = factor.unwrap_or([1.0; 4]).map(|value| value.min(1.0));
    let vertices = |channel| if colored { Texture::VertexColor(VertexColor { channel }) } else { Texture::grey(1.0) };
    let color = painter.color([red, green, blue], map)?.times(vertices(Channel::Rgb));
    let opacity = opacity(json, painter.share(alpha, map, Channel::A)?.times(vertices(Channel::A)));
    if json.extensions.unlit.is_some() {
        let emission = shining(color, &opacity);
        let material = Material { opacity, ..Model::Diffuse { color: Texture::grey(0.0) }.into() };
        return Ok(Surface { material, emission, two_sided_emission: true, glow: Glow::Slight });
    }

    let model = Model::from(principled(json, painter, color)?);
    let strength = json.extensions.emissive_strength.emissive_strength.unwrap_or(1.0);
    let emission =
        shining(painter.color(json.emissive_factor.map(|value| value * strength), &json.emissive_texture)?, &opacity);
    let glow = match painter.picture(&json.emissive_texture) {
        _ if emission.is_none() => Glow::Slight,
        Some(picture) if picture.is_dark => Glow::Slight,
        Some(_) if strength <= 1.0 => Glow::Picture,
        _ => Glow::Lamp,
    };
    Ok(Surface {
        material: Material { opacity, relief: painter.relief(&json.normal_texture)?, ..model.into() },
        glow,
        two_sided_emission: emission.is_some() && json.double_sided,
        emission,
    })
}

/// Alpha is coverage, so it also holds back emission, which a material's opacity does not.
fn shining(emission: Texture, opacity: &Texture) -> Option<Texture> {
    let none = Texture::grey(0.0);
    (emission != none && *opacity != none).then(|| emission.times(opacity.clone()))
}

fn opacity(json: &json::Material, alpha: Texture) -> Texture {
    let cutoff = json.alpha_cutoff.unwrap_or(0.5);
    match (json.alpha_mode, alpha) {
        (AlphaMode::Opaque, _) => Texture::grey(1.0),
        (AlphaMode::Blend, alpha) => alpha,
        (AlphaMode::Mask, Texture::Constant(alpha)) => Texture::grey((alpha.0[0] >= cutoff).into()),
        (AlphaMode::Mask, alpha) => alpha.threshold(cutoff),
    }
}

fn principled(json: &json::Material, painter: &Painter, color: Texture) -> Result<Principled> {
    let MaterialExtensions { specular, transmission, volume, clearcoat, sheen, anisotropy, .. } = &json.extensions;
    let plain = &json.pbr_metallic_roughness;
    let packed =
        |factor: Option<f32>, channel| painter.share(factor.unwrap_or(1.0), &plain.metallic_roughness_texture, channel);
    let absorbs = volume.attenuation_distance.filter(|distance| distance.is_normal() && volume.thickness_factor > 0.0);
    let tint = volume.attenuation_color.filter(|_| absorbs.is_some()).unwrap_or([1.0; 3]);
    let mut model = Principled {
        color,
        metallic: packed(plain.metallic_factor, Channel::B)?,
        roughness: packed(plain.roughness_factor, Channel::G)?,
        ior: json.extensions.ior.ior.unwrap_or(1.5),
        specular: painter.share(specular.specular_factor.unwrap_or(1.0), &specular.specular_texture, Channel::A)?,
        specular_color: painter
            .color(specular.specular_color_factor.unwrap_or([1.0; 3]), &specular.specular_color_texture)?,
        transmission: painter.share(
            transmission.transmission_factor,
            &transmission.transmission_texture,
            Channel::R,
        )?,
        thin: volume.thickness_factor <= 0.0,
        tint: Color(tint.map(|value| value.clamp(0.0, 1.0))),
        tint_distance: absorbs.unwrap_or(1.0),
        clearcoat: painter.share(clearcoat.clearcoat_factor, &clearcoat.clearcoat_texture, Channel::R)?,
        clearcoat_roughness: painter.share(
            clearcoat.clearcoat_roughness_factor,
            &clearcoat.clearcoat_roughness_texture,
            Channel::G,
        )?,
        clearcoat_relief: painter.relief(&clearcoat.clearcoat_normal_texture)?,
        sheen_color: painter.color(sheen.sheen_color_factor, &sheen.sheen_color_texture)?,
        sheen_roughness: painter.share(sheen.sheen_roughness_factor, &sheen.sheen_roughness_texture, Channel::A)?,
        anisotropy: painter.share(anisotropy.anisotropy_strength, &anisotropy.anisotropy_texture, Channel::B)?,
        anisotropy_rotation: anisotropy.anisotropy_rotation.to_degrees(),
        anisotropy_direction: painter.image(&anisotropy.anisotropy_texture, Channel::Rgb, true)?,
    };
    if let Some(old) = &json.extensions.glossiness {
        // The conversion that the specification of `KHR_materials_specular` gives.
        let map: &Map = &old.specular_glossiness_texture;
        let glossiness = painter.share(old.glossiness_factor.unwrap_or(1.0), map, Channel::A)?;
        model.roughness = Texture::mix(Texture::grey(1.0), Texture::grey(0.0), glossiness);
        model.specular_color = painter.color(old.specular_factor.unwrap_or([1.0; 3]), map)?;
        (model.metallic, model.ior) = (Texture::grey(0.0), 0.0);
    }
    if model.ior == 0.0 {
        // This index stands for one at which the specular colour is the reflectance itself.
        (model.ior, model.specular_color) = (1.5, model.specular_color.scaled(1.0 / USUAL_REFLECTANCE));
    }
    Ok(model)
}
