//! From the principled material to the cheapest of the kernel's models that express it.

use etendue_kernel::NONE;
use etendue_kernel::bsdf::principled::*;
use etendue_kernel::bsdf::{Bsdf, Dielectric, Input};
use etendue_kernel::math::Rgb;
use etendue_scene::{Principled, Texture};

use super::models::{Lobe, Portion, Wiring};
use super::textures::TextureCompiler;
use crate::Error;

/// The share of hits that take the coat, where it is a part of its own.
const COAT_SHARE: f32 = 0.25;

static ZERO: Texture = Texture::grey(0.0);
static ONE: Texture = Texture::grey(1.0);

#[derive(Clone, Copy, PartialEq)]
enum Substance {
    /// Metal and plastic, as `metallic` blends them.
    Blend,
    Metal,
    Glass,
}

/// `has_relief` tells whether a relief tilts what is under the coat.
pub fn compile<'a>(
    model: &'a Principled,
    has_relief: bool,
    textures: &mut TextureCompiler,
) -> Result<Vec<Lobe<'a>>, Error> {
    let is_coat_apart = model.clearcoat != ZERO && (has_relief || model.clearcoat_relief.is_some());
    let (cover, share) =
        if is_coat_apart { (Cover::NONE.under_coat(1.0 - COAT_SHARE), 1.0 - COAT_SHARE) } else { (Cover::NONE, 1.0) };
    let Principled { transmission, metallic, .. } = model;
    let substances = [
        (Substance::Blend, vec![Portion::Rest(transmission)]),
        (Substance::Metal, vec![Portion::Share(transmission), Portion::Share(metallic)]),
        (Substance::Glass, vec![Portion::Share(transmission), Portion::Rest(metallic)]),
    ];
    let mut lobes = Vec::new();
    for (substance, portions) in substances {
        let is_absent = |portion: &Portion| match *portion {
            Portion::Share(texture) => *texture == ZERO,
            Portion::Rest(texture) => *texture == ONE,
        };
        if !portions.iter().any(is_absent) {
            let mut wiring = Wiring::new(textures);
            let bsdf = substrate(model, substance, cover, &mut wiring)?;
            lobes.push(Lobe { portions, ..wiring.lobe(share, bsdf) });
        }
    }
    if is_coat_apart {
        let (mut wiring, mut cover) = (Wiring::new(textures), Cover::NONE.only_coat(COAT_SHARE));
        for (input, texture) in [(Input::Coat, &model.clearcoat), (Input::CoatRoughness, &model.clearcoat_roughness)] {
            cover.set(input, wiring.input(input, texture)?);
        }
        let bsdf = Layered::<Opaque<true>>::new(Base::new(1.0, 0.0), cover).into();
        lobes.push(Lobe { own_relief: Some(model.clearcoat_relief.as_ref()), ..wiring.lobe(COAT_SHARE, bsdf) });
    }
    Ok(lobes)
}

fn substrate(model: &Principled, substance: Substance, mut cover: Cover, wiring: &mut Wiring) -> Result<Bsdf, Error> {
    let is_glass = substance == Substance::Glass;
    let is_solid = is_glass && !model.thin;
    let metallic = match substance {
        Substance::Blend => &model.metallic,
        Substance::Metal => &ONE,
        Substance::Glass => &ZERO,
    };
    // Facets that do not bend light have no effect.
    let roughness = if is_solid && (model.ior - 1.0).abs() < 1e-3 { &ZERO } else { &model.roughness };
    let (has_coat, has_sheen) = (model.clearcoat != ZERO, model.sheen_color != ZERO);
    let (is_anisotropic, has_specular) = (!is_glass && model.anisotropy != ZERO, !is_solid && *metallic != ONE);
    let inputs = [
        (Input::Color, &model.color, true),
        (Input::RoughnessU, roughness, true),
        (Input::Metallic, metallic, true),
        (Input::SpecularLevel, &model.specular, has_specular),
        (Input::Specular, &model.specular_color, has_specular),
        (Input::Anisotropy, &model.anisotropy, is_anisotropic),
        (Input::Coat, &model.clearcoat, has_coat),
        (Input::CoatRoughness, &model.clearcoat_roughness, has_coat),
        (Input::Sheen, &model.sheen_color, has_sheen),
        (Input::SheenRoughness, &model.sheen_roughness, has_sheen),
    ];
    let (mut base, mut color) = (Base::new(model.ior, model.anisotropy_rotation % 360.0), Rgb::WHITE);
    for (input, texture, _) in inputs.into_iter().filter(|&(.., matters)| matters) {
        let value = wiring.input(input, texture)?;
        base.set(input, value);
        cover.set(input, value);
        color = if input == Input::Color { value } else { color };
    }
    if let Some(direction) = model.anisotropy_direction.as_ref().filter(|_| is_anisotropic) {
        let constant = wiring.input(Input::Direction, direction)?;
        if wiring.inputs[Input::Direction as usize] == NONE {
            base.set(Input::Direction, constant);
        }
    }

    let is_bare = !(has_coat || has_sheen || is_anisotropic);
    let is_polished = is_bare && *roughness == ZERO;
    Ok(match (is_solid, is_glass) {
        (true, _) if is_polished => Dielectric::new(model.ior, Rgb::WHITE, color).into(),
        (true, _) => Layered::<Glass>::new(base, cover).into(),
        (_, true) if is_polished => PolishedSheet(base).into(),
        (_, true) => Layered::<Sheet>::new(base, cover).into(),
        _ if is_polished && *metallic == ONE => PolishedMetal(base).into(),
        _ if is_bare => Bare(base).into(),
        _ => Layered::<Opaque<true>>::new(base, cover).into(),
    })
}
