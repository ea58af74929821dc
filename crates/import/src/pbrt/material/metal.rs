//! Complex indices of refraction.

use etendue_scene::{Color, Metal, Texture};
use glam::Vec3;

use crate::Error;
use crate::pbrt::color::Described;
use crate::pbrt::statement::{Statement, Type};
use crate::pbrt::texture::mean;
use crate::pbrt::{Builder, presets};

pub fn metal(eta: Vec3, k: Vec3) -> Metal {
    Metal { eta: Color(eta.max(Vec3::ZERO).into()), k: Color(k.max(Vec3::ZERO).into()) }
}

pub fn head_on(Metal { eta, k }: Metal) -> Vec3 {
    let (eta, k) = (Vec3::from(eta.0), Vec3::from(k.0));
    ((eta - 1.0).powf(2.0) + k * k) / ((eta + 1.0).powf(2.0) + k * k)
}

/// The metal as seen from within a coat.
pub fn under(Metal { eta, k }: Metal, ior: f32) -> Metal {
    metal(Vec3::from(eta.0) / ior, Vec3::from(k.0) / ior)
}

/// The metal with this eta that reflects so much head on.
fn reflecting(eta: Vec3, head_on: Vec3) -> Metal {
    let share = head_on.clamp(Vec3::ZERO, Vec3::splat(0.9999));
    let k_squared = (share * (eta + 1.0).powf(2.0) - (eta - 1.0).powf(2.0)) / (1.0 - share);
    metal(eta, k_squared.max(Vec3::ZERO).powf(0.5))
}

impl Builder<'_> {
    /// A material's metal, and a factor on it. Spectra keep their colour head on, which eta and k in RGB would miss.
    pub(super) fn metal(&mut self, material: &Statement, prefix: &str) -> Result<(Metal, Texture), Error> {
        const WHITE: Texture = Texture::grey(1.0);
        if material.get("reflectance").is_some() {
            return Ok(match self.reflectance(material, "reflectance", 1.0)? {
                Texture::Constant(color) => (reflecting(Vec3::ONE, color.0.into()), WHITE),
                texture => {
                    self.report
                        .warn(&material.location, "a metal whose `reflectance` is a texture has no Fresnel term");
                    (Metal::PERFECT, texture)
                }
            });
        }
        let [eta, k] = ["eta", "k"].map(|name| material.get(&format!("{prefix}{name}")));
        let names = [(eta, "-eta"), (k, "-k")].map(|(given, suffix)| {
            given.map_or(Some("Cu"), |given| given.text()?.strip_prefix("metal-")?.strip_suffix(suffix))
        });
        let presets = names.map(|name| presets::metal(name?));
        if let ([Some([eta, _, head_on]), _], true) = (presets, names[0] == names[1]) {
            return Ok((reflecting(eta, head_on), WHITE));
        }
        let mut parts = Vec::new();
        for (side, given) in [eta, k].into_iter().enumerate() {
            parts.push(match given {
                Some(given) if given.kind != Type::Texture => self.describe(given)?,
                Some(given) => {
                    let texture = self.texture(material, &given.name, 1.0)?;
                    self.uniform(material, &given.name, &texture);
                    Described::Rgb(mean(&texture))
                }
                None => Described::Rgb(presets[side].unwrap_or_default()[side]),
            });
        }
        let rgb = |side: usize| match &parts[side] {
            Described::Rgb(rgb) => *rgb,
            Described::Spectrum(spectrum) => self.reflected(spectrum),
        };
        if let ([Described::Spectrum(eta), Described::Spectrum(k)], false) = (&parts[..], self.is_v3) {
            let at = |nanometres| metal(Vec3::splat(eta.at(nanometres) as f32), Vec3::splat(k.at(nanometres) as f32));
            let color = etendue_scene::Spectrum::tabulated(|nanometres| head_on(at(nanometres)).x.into()).reflected();
            return Ok((reflecting(rgb(0), color.as_vec3()), WHITE));
        }
        Ok((metal(rgb(0), rgb(1)), WHITE))
    }
}
