//! Materials.

use std::collections::BTreeMap;

use super::texture::{ANY, SHARE};
use super::{Check, MAX_MATERIAL_LEAVES, Validator, find, number, require};
use crate::key::Within;
use crate::{Color, Invalid, Material, MaterialRef, Model, Principled, Relief, Roughness};

impl Material {
    /// Checks that it does not contain itself and expands to at most [`MAX_MATERIAL_LEAVES`] models.
    /// Names that `materials` lacks count as one model.
    pub fn validate_nesting(&self, materials: &BTreeMap<String, Material>) -> Result<(), Invalid> {
        expand(self, materials, &mut Vec::new(), &mut 1)
    }
}

fn expand<'a>(
    material: &'a Material,
    materials: &'a BTreeMap<String, Material>,
    enclosing: &mut Vec<&'a str>,
    leaves: &mut usize,
) -> Check {
    let (Model::Mix { first, second, .. } | Model::Sides { front: first, back: second }) = &material.model else {
        return Ok(());
    };
    *leaves += 1;
    require(*leaves <= MAX_MATERIAL_LEAVES, || format!("expands to more than {MAX_MATERIAL_LEAVES} materials"))?;
    for part in [first, second] {
        match part {
            MaterialRef::Inline(part) => expand(part, materials, enclosing, leaves)?,
            MaterialRef::Named(name) => {
                require(!enclosing.contains(&name.as_str()), || format!("the material `{name}` contains itself"))?;
                enclosing.push(name);
                materials.get(name).into_iter().try_for_each(|part| expand(part, materials, enclosing, leaves))?;
                enclosing.pop();
            }
        }
    }
    Ok(())
}

impl Validator<'_> {
    /// Checks a material that is no part of another. Its nesting comes first, which bounds the recursion below.
    pub(super) fn whole_material(&self, material: &Material) -> Check {
        material.validate_nesting(&self.scene.materials)?;
        self.material(material)
    }

    pub(super) fn reference(&self, reference: &MaterialRef) -> Check {
        match reference {
            MaterialRef::Named(name) => find("material", name, &self.scene.materials).map(|_| ()),
            MaterialRef::Inline(material) => self.material(material),
        }
    }

    fn material(&self, material: &Material) -> Check {
        self.model(&material.model)?;
        self.texture(&material.opacity, SHARE, 0).within("opacity")?;
        self.relief(material.relief.as_ref()).within("relief")
    }

    fn relief(&self, relief: Option<&Relief>) -> Check {
        match relief {
            Some(Relief::Bump { height, scale, .. }) => {
                self.texture(height, ANY, 0).within("height").and(ANY(*scale).within("scale"))
            }
            Some(Relief::NormalMap { normals, strength, .. }) => {
                self.color(normals).within("normals").and(ANY(*strength).within("strength"))
            }
            None => Ok(()),
        }
    }

    fn model(&self, model: &Model) -> Check {
        let glass = |ior: &f32, reflectance, transmittance| {
            number::positive(*ior).within("ior")?;
            self.color(reflectance).within("reflectance")?;
            self.color(transmittance).within("transmittance")
        };
        let paint = |color, specular| self.color(color).within("color").and(self.color(specular).within("specular"));
        match model {
            Model::Diffuse { color } | Model::Mirror { color } => self.color(color).within("color"),
            Model::OrenNayar { color, sigma } => {
                self.color(color).within("color")?;
                self.color(sigma).within("sigma")
            }
            Model::Translucent { reflectance, transmittance } => glass(&1.0, reflectance, transmittance),
            Model::Principled(principled) => self.principled(principled),
            Model::Conductor { metal, color, roughness } => {
                number::color(metal.eta).within("eta").and(number::color(metal.k).within("k")).within("metal")?;
                self.color(color).within("color")?;
                self.roughness(roughness)
            }
            Model::Dielectric { ior, reflectance, transmittance, tint, tint_distance, roughness } => {
                glass(ior, reflectance, transmittance)?;
                absorption(*tint, *tint_distance)?;
                self.roughness(roughness)
            }
            Model::ThinDielectric { ior, reflectance, transmittance } => glass(ior, reflectance, transmittance),
            Model::Plastic { color, specular, ior, roughness, .. } => {
                paint(color, specular)?;
                number::positive(*ior).within("ior")?;
                number::not_negative(*roughness).within("roughness")
            }
            Model::Phong { color, specular, exponent } => {
                paint(color, specular)?;
                number::not_negative(*exponent).within("exponent")
            }
            Model::Ward { color, specular, roughness, roughness_v } => {
                paint(color, specular)?;
                self.color(roughness).within("roughness")?;
                roughness_v.iter().try_for_each(|across| self.color(across)).within("roughness_v")
            }
            Model::CookTorrance { color, specular, roughness } => {
                paint(color, specular)?;
                self.color(roughness).within("roughness")
            }
            Model::Weighted {
                diffuse,
                mirror,
                refraction,
                color,
                reflectance,
                transmittance,
                ior,
                tint,
                tint_distance,
            } => {
                let weights = [("diffuse", diffuse), ("mirror", mirror), ("refraction", refraction)];
                weights.into_iter().try_for_each(|(key, weight)| SHARE(*weight).within(key))?;
                let sum = diffuse + mirror + refraction;
                require(sum <= 1.0 + 1e-6, || {
                    format!("`diffuse`, `mirror` and `refraction` add up to {sum}; at most 1")
                })?;
                self.color(color).within("color")?;
                glass(ior, reflectance, transmittance)?;
                absorption(*tint, *tint_distance)
            }
            Model::Mix { first, second, weight } => {
                self.reference(first).within("first")?;
                self.reference(second).within("second")?;
                self.texture(weight, SHARE, 0).within("weight")
            }
            Model::Sides { front, back } => {
                self.reference(front).within("front")?;
                self.reference(back).within("back")
            }
        }
    }

    fn principled(&self, model: &Principled) -> Check {
        let shares = [
            ("metallic", &model.metallic),
            ("roughness", &model.roughness),
            ("specular", &model.specular),
            ("transmission", &model.transmission),
            ("clearcoat", &model.clearcoat),
            ("clearcoat_roughness", &model.clearcoat_roughness),
            ("sheen_roughness", &model.sheen_roughness),
            ("anisotropy", &model.anisotropy),
        ];
        shares.into_iter().try_for_each(|(key, share)| self.texture(share, SHARE, 0).within(key))?;
        let colors =
            [("color", &model.color), ("specular_color", &model.specular_color), ("sheen_color", &model.sheen_color)];
        colors.into_iter().try_for_each(|(key, color)| self.color(color).within(key))?;
        number::positive(model.ior).within("ior")?;
        absorption(model.tint, model.tint_distance)?;
        self.relief(model.clearcoat_relief.as_ref()).within("clearcoat_relief")?;
        ANY(model.anisotropy_rotation).within("anisotropy_rotation")?;
        model.anisotropy_direction.iter().try_for_each(|direction| self.color(direction)).within("anisotropy_direction")
    }

    fn roughness(&self, roughness: &Roughness) -> Check {
        self.color(&roughness.u).within("roughness")?;
        roughness.v.iter().try_for_each(|v| self.color(v)).within("roughness_v")
    }
}

fn absorption(tint: Color, distance: f32) -> Check {
    tint.0.into_iter().try_for_each(SHARE).within("tint")?;
    number::positive(distance).within("tint_distance")
}
