//! Materials and textures.

use std::collections::BTreeMap;

use super::{Check, MAX_MATERIAL_LEAVES, MAX_TEXTURE_DEPTH, Validator, find, number, require};
use crate::key::Within;
use crate::{Image, Invalid, Material, MaterialRef, Model, Relief, Roughness, Texture};

/// A check of one channel of a constant.
type Range = fn(f32) -> Check;

const ANY: Range = |value| number::finite(&[value]);
const SHARE: Range = |value| number::between(value, 0.0, 1.0);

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
        match &material.relief {
            Some(Relief::Bump { height, scale }) => {
                self.texture(height, ANY, 0).within("height").and(ANY(*scale).within("scale"))
            }
            Some(Relief::NormalMap { normals, .. }) => self.color(normals).within("normals"),
            None => Ok(()),
        }
        .within("relief")
    }

    fn model(&self, model: &Model) -> Check {
        let glass = |ior: &f32, reflectance, transmittance| {
            number::positive(*ior).within("ior")?;
            self.color(reflectance).within("reflectance")?;
            self.color(transmittance).within("transmittance")
        };
        match model {
            Model::Diffuse { color } | Model::Mirror { color } => self.color(color).within("color"),
            Model::Conductor { metal, color, roughness } => {
                number::color(metal.eta).within("eta").and(number::color(metal.k).within("k")).within("metal")?;
                self.color(color).within("color")?;
                self.roughness(roughness)
            }
            Model::Dielectric { ior, reflectance, transmittance, roughness } => {
                glass(ior, reflectance, transmittance)?;
                self.roughness(roughness)
            }
            Model::ThinDielectric { ior, reflectance, transmittance } => glass(ior, reflectance, transmittance),
            Model::Plastic { color, specular, ior, roughness, .. } => {
                self.color(color).within("color")?;
                self.color(specular).within("specular")?;
                number::positive(*ior).within("ior")?;
                number::not_negative(*roughness).within("roughness")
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

    fn roughness(&self, roughness: &Roughness) -> Check {
        self.color(&roughness.u).within("roughness")?;
        roughness.v.iter().try_for_each(|v| self.color(v)).within("roughness_v")
    }

    pub(super) fn color(&self, texture: &Texture) -> Check {
        self.texture(texture, number::not_negative, 0)
    }

    fn texture(&self, texture: &Texture, range: Range, depth: usize) -> Check {
        let uv_transform = match texture {
            Texture::Constant(color) => return color.0.into_iter().try_for_each(range),
            Texture::Image(texture) => {
                self.asset(&texture.image, Image::validate).within("image")?;
                number::color(texture.scale).within("scale")?;
                texture.uv_transform
            }
            Texture::Checkerboard(board) => {
                require(depth < MAX_TEXTURE_DEPTH, || format!("more than {MAX_TEXTURE_DEPTH} textures are nested"))?;
                self.texture(&board.even, range, depth + 1).within("even")?;
                self.texture(&board.odd, range, depth + 1).within("odd")?;
                board.uv_transform
            }
        };
        number::finite(&uv_transform.to_cols_array()).within("uv_transform")
    }
}
