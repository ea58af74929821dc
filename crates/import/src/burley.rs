//! Disney's material (Burley 2012 and 2015), which pbrt and Mitsuba both have, as our principled one.

use etendue_scene::{Material, MaterialRef, Model, Principled, Texture};

use crate::imported::complement;

const WHITE: Texture = Texture::grey(1.0);
const BLACK: Texture = Texture::grey(0.0);

/// Its sheen reflects 1.1% of diffuse light, and ours 16%.
const SHEEN: f32 = 0.07;

/// The parameters, which lie between 0 and 1.
pub struct Burley {
    pub color: Texture,
    /// The colour at a luminance of about 1.
    pub hue: Texture,
    pub metallic: Texture,
    pub roughness: Texture,
    /// The anisotropy and the roughness as numbers, unless it is isotropic.
    pub anisotropic: Option<[f32; 2]>,
    pub ior: f32,
    pub specular_tint: Texture,
    pub transmission: Texture,
    pub sheen: Texture,
    pub sheen_tint: Texture,
    /// In the measure of ours; the two renderers differ in it.
    pub clearcoat: Texture,
    pub clearcoat_gloss: Texture,
    /// For a thin sheet, the share of the diffuse light that passes through.
    pub thin: Option<Texture>,
}

impl From<Burley> for Material {
    fn from(burley: Burley) -> Self {
        let Burley { color, hue, metallic, transmission, .. } = burley;
        let not_metal = complement(metallic.clone());
        let matte = not_metal.clone().times(complement(transmission.clone()));
        let mut model = Principled {
            color: color.clone(),
            metallic,
            roughness: burley.roughness,
            ior: burley.ior,
            specular_color: Texture::mix(WHITE, hue.clone(), burley.specular_tint),
            transmission,
            thin: burley.thin.is_some(),
            sheen_color: Texture::mix(WHITE, hue, burley.sheen_tint).times(burley.sheen).times(not_metal).scaled(SHEEN),
            clearcoat: burley.clearcoat,
            // The square roots of the alphas 0.1 and 0.001.
            clearcoat_roughness: Texture::mix(Texture::grey(0.32), Texture::grey(0.032), burley.clearcoat_gloss),
            ..Principled::default()
        };
        if let Some([anisotropy, roughness]) = burley.anisotropic {
            let (alpha, aspect) = (roughness * roughness, (1.0 - 0.9 * anisotropy).max(0.1).sqrt());
            stretch(&mut model, [alpha / aspect, alpha * aspect]);
        }
        let Some(passing) = burley.thin.filter(|passing| *passing != BLACK) else { return Model::from(model).into() };
        let paper = Model::Translucent { reflectance: BLACK, transmittance: color };
        let [first, second] = [model.into(), paper].map(|model| MaterialRef::Inline(Box::new(model.into())));
        Model::Mix { first, second, weight: matte.times(passing) }.into()
    }
}

/// Gives a model these alphas along u and v.
pub fn stretch(model: &mut Principled, alphas: [f32; 2]) {
    let [u, v] = alphas.map(|alpha| alpha.clamp(0.0, 1.0));
    model.roughness = Texture::grey(u.min(v).sqrt());
    model.anisotropy = Texture::grey(((u - v).abs() / (1.0 - u.min(v)).max(1e-6)).sqrt().min(1.0));
    model.anisotropy_rotation = if v > u { 90.0 } else { 0.0 };
}
