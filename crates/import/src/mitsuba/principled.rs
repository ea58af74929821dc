//! Mitsuba's `principled` and `principledthin`, which follow Burley 2012 and 2015.

use etendue_scene::{Color, Material, Texture};
use glam::Vec3;

use super::Builder;
use super::plugin::Plugin;
use super::texture::{Role, typical};
use crate::Error;
use crate::burley::Burley;
use crate::imported::clamped;

impl<'a> Builder<'a> {
    pub(super) fn principled(&mut self, plugin: &'a Plugin) -> Result<Material, Error> {
        self.warn(&plugin.location, format!("{plugin} is drawn as glTF's material, which is close to it"));
        plugin.pass_over(&["diffuse_reflectance_sampling_rate", "diffuse_transmittance_sampling_rate"]);
        plugin.pass_over(&["main_specular_sampling_rate", "clearcoat_sampling_rate"]);
        plugin.pass_over(&["specular_reflectance_sampling_rate", "specular_transmittance_sampling_rate"]);
        let thin = plugin.kind == "principledthin";
        let color = self.texture(plugin, "base_color", Role::Reflectance, 0.5)?;
        let ior = match (self.color(plugin, "eta", Role::Scalar)?, self.color(plugin, "specular", Role::Scalar)?) {
            (Some(_), Some(_)) => return Err(plugin.needs("either `eta` or `specular`, not both")),
            (Some(eta), None) => eta.0[0],
            (None, Some(specular)) => 2.0 / (1.0 - (0.08 * specular.0[0].clamp(0.0, 12.0)).sqrt()) - 1.0,
            (None, None) => 1.5,
        };
        let passing = clamped(self.texture(plugin, "diff_trans", Role::Scalar, 0.0)?.scaled(0.5));
        let mut share = |name, default| self.texture(plugin, name, Role::Scalar, default).map(clamped);
        let (metallic, transmission) = (share("metallic", 0.0)?, share("spec_trans", 0.0)?);
        let (roughness, anisotropy) = (share("roughness", 0.5)?, typical(&share("anisotropic", 0.0)?).x);
        let glass = if thin { 0.0 } else { typical(&transmission).x * (1.0 - typical(&metallic).x) };
        let burley = Burley {
            hue: hue(&color),
            color: towards_root(color, glass),
            anisotropic: (anisotropy > 0.0).then(|| [anisotropy, typical(&roughness).x]),
            specular_tint: share("spec_tint", 0.0)?,
            sheen: share("sheen", 0.0)?,
            sheen_tint: share("sheen_tint", 0.0)?,
            // Mitsuba's coat lacks the division by both cosines, which halves it on average.
            clearcoat: share("clearcoat", 0.0)?.scaled(0.5),
            clearcoat_gloss: share("clearcoat_gloss", 0.0)?,
            thin: thin.then_some(passing),
            metallic,
            roughness,
            transmission,
            ior,
        };
        Ok(Material { two_sided: thin, ..burley.into() })
    }
}

/// The colour at a luminance of 1. That of a picture is not known yet, and counts as white.
fn hue(color: &Texture) -> Texture {
    let color = typical(color);
    let luminance = color.dot(Vec3::new(0.212_671, 0.715_160, 0.072_169));
    Texture::Constant(Color(if luminance > 0.0 { color / luminance } else { Vec3::ONE }.into()))
}

/// Burley's glass takes the root of its colour at each of a body's two faces. Only a constant can follow.
fn towards_root(color: Texture, share: f32) -> Texture {
    let Texture::Constant(Color(channels)) = color else { return color };
    Texture::Constant(Color(channels.map(|value| value + (value.sqrt() - value) * share)))
}
