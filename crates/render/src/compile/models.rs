//! From a described scattering model to the kernel's.

use etendue_kernel::NONE;
use etendue_kernel::bsdf::*;
use etendue_kernel::math::Rgb;
use etendue_scene::{Distribution, Model, Roughness, Texture};

use super::textures::TextureCompiler;
use crate::Error;

/// The texture of each input, or [`NONE`].
type Inputs = [u32; Input::ALL.len()];

/// Compiles any model but a mix or sides.
pub fn compile(model: &Model, textures: &mut TextureCompiler) -> Result<(Bsdf, Inputs), Error> {
    let mut wiring = Wiring { textures, inputs: [NONE; Input::ALL.len()] };
    let bsdf = match model {
        Model::Diffuse { color } => Diffuse { albedo: wiring.input(Input::Color, color)? }.into(),
        Model::Mirror { color } => Mirror::new(wiring.input(Input::Color, color)?).into(),
        Model::Conductor { metal, color, roughness } => {
            let (eta, k, color) = (metal.eta.0.into(), metal.k.0.into(), wiring.input(Input::Color, color)?);
            match wiring.microfacets(roughness)? {
                None => Conductor::new(eta, k, color).into(),
                Some((Distribution::Ggx, alpha)) => RoughConductor::<Ggx>::new(eta, k, color, alpha).into(),
                Some((Distribution::Beckmann, alpha)) => RoughConductor::<Beckmann>::new(eta, k, color, alpha).into(),
            }
        }
        Model::Dielectric { ior, reflectance, transmittance, roughness } => {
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
        Model::Mix { .. } | Model::Sides { .. } => unreachable!("nests are flattened first"),
    };
    Ok((bsdf, wiring.inputs))
}

struct Wiring<'a> {
    textures: &'a mut TextureCompiler,
    inputs: Inputs,
}

impl Wiring<'_> {
    /// The parameter's constant value, or a stand-in that its texture will replace.
    fn input(&mut self, input: Input, texture: &Texture) -> Result<Rgb, Error> {
        let (constant, index) = self.textures.split(texture)?;
        self.inputs[input as usize] = index;
        Ok(constant)
    }

    /// Nothing for a smooth surface.
    fn microfacets(&mut self, roughness: &Roughness) -> Result<Option<(Distribution, [f32; 2])>, Error> {
        let along = self.input(Input::RoughnessU, &roughness.u)?.luminance();
        let across = self.input(Input::RoughnessV, roughness.v.as_ref().unwrap_or(&roughness.u))?.luminance();
        Ok((along > 0.0 || across > 0.0).then_some((roughness.distribution, [along, across])))
    }
}
