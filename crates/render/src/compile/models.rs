//! From a described scattering model to the kernel's.

use etendue_kernel::NONE;
use etendue_kernel::bsdf::*;
use etendue_kernel::math::Rgb;
use etendue_scene::{Distribution, Model, Relief, Roughness, Texture};

use super::principled;
use super::textures::TextureCompiler;
use crate::Error;

/// The texture of each input, or [`NONE`].
type Inputs = [u32; Input::ALL.len()];

/// One of the BSDFs that a model is the weighted average of.
pub struct Lobe<'a> {
    pub share: f32,
    /// Factors on the share.
    pub portions: Vec<Portion<'a>>,
    /// What tilts it, if anything, where the material's relief does not.
    pub own_relief: Option<Option<&'a Relief>>,
    pub bsdf: Bsdf,
    pub inputs: Inputs,
}

pub enum Portion<'a> {
    /// A texture's luminance.
    Share(&'a Texture),
    /// One less that.
    Rest(&'a Texture),
}

/// Compiles any model but a mix or sides. The shares add up to 1.
pub fn compile<'a>(model: &'a Model, has_relief: bool, textures: &mut TextureCompiler) -> Result<Vec<Lobe<'a>>, Error> {
    let mut wiring = Wiring::new(textures);
    let bsdf = match model {
        Model::Diffuse { color } => Diffuse { albedo: wiring.input(Input::Color, color)? }.into(),
        Model::OrenNayar { color, sigma } => {
            OrenNayar::new(wiring.input(Input::Color, color)?, wiring.input(Input::RoughnessU, sigma)?.luminance())
                .into()
        }
        Model::Translucent { reflectance, transmittance } => Translucent {
            reflectance: wiring.input(Input::Specular, reflectance)?,
            transmittance: wiring.input(Input::Color, transmittance)?,
        }
        .into(),
        Model::Principled(model) => return principled::compile(model, has_relief, textures),
        Model::Mirror { color } => Mirror::new(wiring.input(Input::Color, color)?).into(),
        Model::Conductor { metal, color, roughness } => {
            let (eta, k, color) = (metal.eta.0.into(), metal.k.0.into(), wiring.input(Input::Color, color)?);
            match wiring.microfacets(roughness)? {
                None => Conductor::new(eta, k, color).into(),
                Some((Distribution::Ggx, alpha)) => RoughConductor::<Ggx>::new(eta, k, color, alpha).into(),
                Some((Distribution::Beckmann, alpha)) => RoughConductor::<Beckmann>::new(eta, k, color, alpha).into(),
            }
        }
        Model::Dielectric { ior, reflectance, transmittance, roughness, .. } => {
            let (front, through) =
                (wiring.input(Input::Specular, reflectance)?, wiring.input(Input::Color, transmittance)?);
            // Facets that do not bend light have no effect.
            match wiring.microfacets(roughness)?.filter(|_| (ior - 1.0).abs() > 1e-4) {
                None => Dielectric::new(*ior, front, through).into(),
                Some((Distribution::Ggx, alpha)) => RoughDielectric::<Ggx>::new(*ior, front, through, alpha).into(),
                Some((Distribution::Beckmann, alpha)) => {
                    RoughDielectric::<Beckmann>::new(*ior, front, through, alpha).into()
                }
            }
        }
        Model::ThinDielectric { ior, reflectance, transmittance } => {
            let reflectance = wiring.input(Input::Specular, reflectance)?;
            ThinDielectric::new(*ior, reflectance, wiring.input(Input::Color, transmittance)?).into()
        }
        &Model::Plastic { ref color, ref specular, ior, roughness, distribution, nonlinear } => {
            let (color, specular) = (wiring.input(Input::Color, color)?, wiring.input(Input::Specular, specular)?);
            match distribution {
                _ if roughness == 0.0 => Plastic::new(ior, color, specular, nonlinear).into(),
                Distribution::Ggx => RoughPlastic::<Ggx>::new(ior, color, specular, nonlinear, roughness).into(),
                Distribution::Beckmann => {
                    RoughPlastic::<Beckmann>::new(ior, color, specular, nonlinear, roughness).into()
                }
            }
        }
        Model::Phong { color, specular, exponent } => {
            Phong::new(wiring.input(Input::Color, color)?, wiring.input(Input::Specular, specular)?, *exponent).into()
        }
        Model::Ward { color, specular, roughness, roughness_v } => {
            let alpha = wiring.alpha(roughness, roughness_v.as_ref())?;
            Ward::new(wiring.input(Input::Color, color)?, wiring.input(Input::Specular, specular)?, alpha).into()
        }
        Model::CookTorrance { color, specular, roughness } => {
            let alpha = wiring.input(Input::RoughnessU, roughness)?.luminance();
            CookTorrance::new(wiring.input(Input::Color, color)?, wiring.input(Input::Specular, specular)?, alpha)
                .into()
        }
        &Model::Weighted {
            diffuse, mirror, refraction, ref color, ref reflectance, ref transmittance, ior, ..
        } => {
            let lobes: [WeightedLobe; 3] = [
                (diffuse, color, &|albedo| Diffuse { albedo }.into()),
                (mirror, reflectance, &|color| Mirror::new(color).into()),
                (refraction, transmittance, &|color| Refraction::new(ior, color).into()),
            ];
            return weighted(lobes, wiring);
        }
        Model::Mix { .. } | Model::Sides { .. } => unreachable!("nests are flattened first"),
    };
    Ok(vec![wiring.lobe(1.0, bsdf)])
}

/// A weight, a colour, and the BSDF of a colour.
type WeightedLobe<'a> = (f32, &'a Texture, &'a dyn Fn(Rgb) -> Bsdf);

/// What the weights leave of 1 darkens every lobe, which adds no noise, as a black lobe would.
fn weighted(lobes: [WeightedLobe; 3], mut wiring: Wiring) -> Result<Vec<Lobe<'static>>, Error> {
    let total: f32 = lobes.iter().map(|lobe| lobe.0).sum();
    if total == 0.0 {
        return Ok(vec![wiring.lobe(1.0, Diffuse { albedo: Rgb::BLACK }.into())]);
    }
    let compile = |(weight, color, bsdf): WeightedLobe| {
        let bsdf = bsdf(wiring.input(Input::Color, &color.clone().scaled(total.min(1.0)))?);
        Ok(wiring.lobe(weight / total, bsdf))
    };
    lobes.into_iter().filter(|lobe| lobe.0 > 0.0).map(compile).collect()
}

/// The share of light that is absorbed behind a model, for each unit of length.
pub fn absorption(model: &Model) -> Rgb {
    let (tint, tint_distance) = match model {
        Model::Dielectric { tint, tint_distance, .. } | Model::Weighted { tint, tint_distance, .. } => {
            (tint, tint_distance)
        }
        Model::Principled(model) if !model.thin && model.transmission != Texture::grey(0.0) => {
            (&model.tint, &model.tint_distance)
        }
        _ => return Rgb::BLACK,
    };
    // It stays finite, so that a distance of 0 absorbs nothing.
    Rgb::from(tint.0).map(|kept| (kept.ln().abs() / tint_distance).min(1e25))
}

/// Notes which texture drives each input of a BSDF.
pub struct Wiring<'a> {
    textures: &'a mut TextureCompiler,
    pub inputs: Inputs,
}

impl<'a> Wiring<'a> {
    pub fn new(textures: &'a mut TextureCompiler) -> Self {
        Self { textures, inputs: [NONE; Input::ALL.len()] }
    }

    pub fn lobe(&self, share: f32, bsdf: Bsdf) -> Lobe<'static> {
        Lobe { share, portions: Vec::new(), own_relief: None, bsdf, inputs: self.inputs }
    }

    /// The parameter's constant value, or a stand-in that its texture will replace.
    pub fn input(&mut self, input: Input, texture: &Texture) -> Result<Rgb, Error> {
        let (constant, index) = self.textures.split(texture)?;
        self.inputs[input as usize] = index;
        Ok(constant)
    }

    fn alpha(&mut self, along: &Texture, across: Option<&Texture>) -> Result<[f32; 2], Error> {
        let alpha = [self.input(Input::RoughnessU, along)?, self.input(Input::RoughnessV, across.unwrap_or(along))?];
        Ok(alpha.map(Rgb::luminance))
    }

    /// Nothing for a smooth surface.
    fn microfacets(&mut self, roughness: &Roughness) -> Result<Option<(Distribution, [f32; 2])>, Error> {
        let [along, across] = self.alpha(&roughness.u, roughness.v.as_ref())?;
        Ok((along > 0.0 || across > 0.0).then_some((roughness.distribution, [along, across])))
    }
}
