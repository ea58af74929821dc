//! The BSDFs of Mitsuba 0.6 that coat or mix others.

use etendue_scene::{Color, MAX_MATERIAL_LEAVES, Material, Metal, Model, Principled, Roughness, Texture};
use glam::Vec3;

use super::Builder;
use super::bsdf::{inline, one_sided, relative_ior};
use super::plugin::Plugin;
use super::texture::{Role, typical};
use super::value::numbers;
use crate::Error;

/// The mean cosine of diffuse light after it has entered a coat of index 1.5.
const COSINE_INSIDE: f32 = 0.85;

impl<'a> Builder<'a> {
    /// `coating` or `roughcoating`.
    pub(super) fn coating(&mut self, plugin: &'a Plugin, under: Material) -> Result<Material, Error> {
        self.warn(&plugin.location, format!("{plugin} is drawn as the nearest of our materials"));
        let (ior, coat) = (relative_ior(plugin, "bk7")?, self.roughness(plugin)?);
        let specular = self.texture(plugin, "specular_reflectance", Role::Reflectance, 1.0)?;
        let depth =
            typical(&self.texture(plugin, "sigma_a", Role::Factor, 0.0)?) * plugin.float("thickness")?.unwrap_or(1.0);
        let tint = Color((depth * (-2.0 / COSINE_INSIDE)).exp().into());
        let coat_alpha = typical(&coat.u).x;
        let head_on = ((ior - 1.0) / (ior + 1.0)).powi(2);
        let varnished = |color: Texture, alpha: f32| Principled {
            color: color.tinted(tint),
            metallic: Texture::grey(1.0),
            // Refraction widens the highlight.
            roughness: Texture::grey((alpha * ior).clamp(0.0, 1.0).sqrt()),
            clearcoat: Texture::grey((head_on / 0.04 * typical(&specular).max_element()).min(1.0)),
            clearcoat_roughness: Texture::grey(coat_alpha.clamp(0.0, 1.0).sqrt()),
            ..Principled::default()
        };
        let model = match under.model {
            Model::Diffuse { color } | Model::OrenNayar { color, .. } => Model::Plastic {
                // What the coat reflects back inside is lost, while plastic makes up for it.
                color: color.tinted(tint).scaled(escaping(ior)),
                specular,
                ior,
                roughness: coat_alpha,
                distribution: coat.distribution,
                nonlinear: false,
            },
            Model::Mirror { color } => varnished(color, 0.0).into(),
            Model::Conductor { metal, color, roughness } => {
                varnished(color.tinted(reflectance(metal)), typical(&roughness.u).x).into()
            }
            _ => return Ok(glazed(under, specular, coat, head_on)),
        };
        Ok(Material { model, two_sided: under.two_sided, opacity: under.opacity, relief: under.relief })
    }

    /// `mixturebsdf`, as a chain of mixes. What the weights leave of 1 is black.
    pub(super) fn mixture(&mut self, plugin: &'a Plugin, parts: &[&'a Plugin]) -> Result<Material, Error> {
        plugin.pass_over(&["ensure_energy_conservation"]);
        let weights = numbers(&plugin.text("weights")?.unwrap_or_default().replace(';', " ")).unwrap_or_default();
        if parts.is_empty() || weights.len() != parts.len() || weights.iter().any(|&weight| weight < 0.0) {
            return Err(plugin.needs("`weights`: a number of 0 or more for each of its <bsdf>s"));
        }
        if parts.len() > MAX_MATERIAL_LEAVES {
            return Err(plugin.needs(&format!("at most {MAX_MATERIAL_LEAVES} <bsdf>s")));
        }
        let mut total = 1.0 - weights.iter().sum::<f64>();
        let mut mixed = (total > 1e-6).then(|| one_sided(Model::Diffuse { color: Texture::grey(0.0) }));
        total = total.max(0.0);
        for (part, weight) in parts.iter().zip(weights) {
            total += weight;
            mixed = Some(match mixed {
                None => self.material(part)?,
                Some(earlier) => {
                    let weight = Texture::grey((weight / total.max(f64::MIN_POSITIVE)) as f32);
                    Model::Mix { first: inline(earlier), second: self.material_ref(part)?, weight }.into()
                }
            });
        }
        mixed.ok_or_else(|| plugin.needs("a <bsdf>"))
    }
}

/// Any material with a mirror mixed in, as strong as the coat is head on.
fn glazed(under: Material, color: Texture, roughness: Roughness, share: f32) -> Material {
    let glaze = one_sided(Model::Conductor { metal: Metal::PERFECT, color, roughness });
    Model::Mix { first: inline(under), second: inline(glaze), weight: Texture::grey(share) }.into()
}

/// The share of diffuse light under a coat that gets out, by the fit of Egan and Hilgeman 1973.
fn escaping(ior: f32) -> f32 {
    let ior = ior.max(1.0);
    (1.0 + 1.4399 / (ior * ior) - 0.7099 / ior - 0.6681 - 0.0636 * ior).clamp(0.0, 1.0)
}

/// Head on.
fn reflectance(Metal { eta, k }: Metal) -> Color {
    let (eta, k) = (Vec3::from(eta.0), Vec3::from(k.0));
    Color((((eta - 1.0) * (eta - 1.0) + k * k) / ((eta + 1.0) * (eta + 1.0) + k * k)).into())
}
