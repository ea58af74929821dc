//! The materials of version 4.

use etendue_scene::{Color, Distribution, Model, Principled, Roughness, Texture};
use glam::Vec3;

use super::coat::Coat;
use super::metal::{head_on, under};
use crate::Error;
use crate::imported::clamped;
use crate::pbrt::Builder;
use crate::pbrt::statement::Statement;
use crate::pbrt::texture::{constant, mean};

pub const KINDS: [&str; 7] =
    ["diffuse", "diffusetransmission", "conductor", "dielectric", "thindielectric", "coateddiffuse", "coatedconductor"];

const WHITE: Texture = Texture::grey(1.0);

/// Below this alpha pbrt-v4 draws a mirror.
const SMOOTHEST: f32 = 1e-3;

pub fn glass(ior: f32, reflectance: Texture, transmittance: Texture, roughness: Roughness) -> Model {
    Model::Dielectric { ior, reflectance, transmittance, tint: Color::grey(1.0), tint_distance: 1.0, roughness }
}

impl Builder<'_> {
    pub(super) fn v4_model(&mut self, material: &Statement) -> Result<Model, Error> {
        Ok(match material.kind.as_str() {
            "diffuse" => Model::Diffuse { color: self.reflectance(material, "reflectance", 0.5)? },
            "diffusetransmission" => {
                let scale = material.float("scale", 1.0)?.max(0.0);
                let mut share = |name| self.texture(material, name, 0.25).map(|share| clamped(share.scaled(scale)));
                Model::Translucent { reflectance: share("reflectance")?, transmittance: share("transmittance")? }
            }
            "conductor" => {
                let (metal, color) = self.metal(material, "")?;
                Model::Conductor { metal, color, roughness: self.v4_roughness(material, "")? }
            }
            "dielectric" => glass(self.ior(material, "eta")?, WHITE, WHITE, self.v4_roughness(material, "")?),
            "thindielectric" => {
                Model::ThinDielectric { ior: self.ior(material, "eta")?, reflectance: WHITE, transmittance: WHITE }
            }
            "coateddiffuse" => self.coated_diffuse(material)?,
            _ => self.coated_conductor(material)?,
        })
    }

    fn v4_roughness(&mut self, material: &Statement, prefix: &str) -> Result<Roughness, Error> {
        let mut roughness = self.roughness(material, prefix, 0.0, "root", &f32::sqrt)?;
        let is_smooth = |alpha: &Texture| matches!(alpha, Texture::Constant(alpha) if alpha.0[0] < SMOOTHEST);
        if is_smooth(&roughness.u) && roughness.v.iter().all(is_smooth) {
            (roughness.u, roughness.v) = (Texture::grey(0.0), None);
        }
        Ok(roughness)
    }

    /// Alpha along u and v, through `remap` unless the material says otherwise.
    pub(super) fn roughness(
        &mut self,
        material: &Statement,
        prefix: &str,
        default: f32,
        label: &str,
        remap: &(dyn Fn(f32) -> f32 + Sync),
    ) -> Result<Roughness, Error> {
        let is_remapped = material.boolean("remaproughness", true)?;
        let mut alpha = |axis: &str| {
            let names = [format!("{prefix}{axis}roughness"), format!("{prefix}roughness")];
            let given = self.float_texture(material, material.either(&[&names[0], &names[1]]), default)?;
            Ok::<_, Error>(if is_remapped { self.mapped(given, label, &|value| remap(value.max(0.0))) } else { given })
        };
        let (u, v) = (alpha("u")?, alpha("v")?);
        Ok(Roughness { v: (v != u).then_some(v), u, distribution: Distribution::Ggx })
    }

    /// One alpha, for a model that has no other.
    fn even_roughness(&mut self, material: &Statement, prefix: &str) -> Result<f32, Error> {
        let Roughness { u, v, .. } = self.v4_roughness(material, prefix)?;
        let along = self.uniform(material, "roughness", &u);
        let Some(v) = v else { return Ok(along) };
        self.report
            .warn(&material.location, format!("the roughness of {material} is drawn the same in all directions"));
        Ok((along * self.uniform(material, "roughness", &v)).max(0.0).sqrt())
    }

    fn coat(&mut self, material: &Statement, prefix: &str) -> Result<Coat, Error> {
        material.pass_over(&["g", "nsamples"]);
        let (albedo, thickness) =
            (self.texture(material, "albedo", 0.0)?, self.float_texture(material, "thickness", 0.01)?);
        if albedo != Texture::grey(0.0) {
            self.report.warn(&material.location, "a coat's `albedo` only lessens its absorption: it does not scatter");
        }
        let absorbed = (1.0 - mean(&albedo).element_sum() / 3.0).clamp(0.0, 1.0);
        Ok(Coat {
            ior: self.ior(material, &format!("{prefix}eta"))?,
            alpha: self.even_roughness(material, prefix)?,
            optical_depth: self.uniform(material, "thickness", &thickness).max(0.0) * absorbed,
            base_hits: material.count("maxdepth", 10)? / 2,
        })
    }

    fn coated_diffuse(&mut self, material: &Statement) -> Result<Model, Error> {
        self.report.approximate(material, "`plastic` of the same albedo");
        let coat = self.coat(material, "")?;
        let darkened = self.uses.coats.darkening(coat);
        let color = match self.reflectance(material, "reflectance", 0.5)? {
            Texture::Constant(color) => Texture::Constant(Color(color.0.map(darkened))),
            // The darkening is nearly a factor, which spares a copy of each picture.
            texture => texture.scaled(darkened(0.5) / 0.5),
        };
        let (ior, roughness, distribution) = (coat.ior, coat.alpha, Distribution::Ggx);
        Ok(Model::Plastic { color, specular: WHITE, ior, roughness, distribution, nonlinear: true })
    }

    fn coated_conductor(&mut self, material: &Statement) -> Result<Model, Error> {
        self.report.approximate(material, "`principled` metal under a clear coat");
        let coat = self.coat(material, "interface.")?;
        let (metal, tint) = self.metal(material, "conductor.")?;
        let kept = head_on(under(metal, coat.ior)) * (-2.0 * coat.optical_depth).exp();
        let off_coat = ((coat.ior - 1.0) / (coat.ior + 1.0)).powi(2);
        // Refraction widens the metal's lobe, and each passage through a rough coat blurs it.
        let blur = (coat.ior - 1.0) * coat.alpha / 2.0_f32.sqrt();
        let alpha = (coat.ior * self.even_roughness(material, "conductor.")?).hypot(blur);
        let model = Principled {
            color: tint.times(constant((kept * (1.0 - off_coat) / (1.0 - kept * off_coat)).min(Vec3::ONE))),
            metallic: WHITE,
            roughness: Texture::grey(alpha.sqrt().min(1.0)),
            clearcoat: Texture::grey((off_coat / 0.04).min(1.0)),
            clearcoat_roughness: Texture::grey(coat.alpha.sqrt().min(1.0)),
            ..Principled::default()
        };
        Ok(model.into())
    }
}
