//! Flattens nests of materials into weighted parts.

use std::collections::HashMap;

use etendue_kernel::bsdf::{Bsdf, Diffuse, Parameters, Phase};
use etendue_kernel::material::{Factor, Part, Relief};
use etendue_kernel::math::Rgb;
use etendue_kernel::wave::Class;
use etendue_kernel::{Features, NONE, Span};
use etendue_scene::{self as scene, Material, MaterialRef, Model, Scene, Texture};

use super::models::{self, Lobe, Portion};
use super::textures::TextureCompiler;
use crate::Error;

#[derive(Default)]
pub struct Materials {
    pub parts: Vec<Part>,
    pub parameters: Vec<Parameters>,
    pub factors: Vec<Factor>,
    /// What tinted glass absorbs for each unit of length. Each is a medium, after those of the scene.
    pub tints: Vec<Rgb>,
}

impl Materials {
    /// Adds the part by which a medium scatters, and returns its number.
    pub fn add_phase(&mut self, anisotropy: f32) -> u32 {
        self.parameters.push(Bsdf::from(Phase { anisotropy }).parameters());
        self.parts.push(Part { class: Class::IN_MEDIUM.0, tint: NONE, ..bytemuck::Zeroable::zeroed() });
        let part = self.parts.len() - 1;
        self.parts[part].inputs.fill(NONE);
        part as u32
    }

    pub fn note_in(&self, features: &mut Features) {
        for part in &self.parts {
            features.spread_models |= u32::from(!Class(part.class).is_only_delta()) << Class(part.class).model();
            features.principled |= Class(part.class).model() >= Bsdf::FIRST_PRINCIPLED;
            features.relief |= !matches!(part.relief, Relief::Flat);
            for (models, texture) in features.textured_models.iter_mut().zip(part.inputs) {
                *models |= u32::from(texture != NONE) << Class(part.class).model();
            }
        }
    }
}

/// What an object needs to know of its material.
#[derive(Clone, Copy)]
pub struct Look {
    pub parts: Span,
    pub class: Class,
    pub cut_out: bool,
    pub is_black: bool,
}

/// What the materials around a part contribute to it.
#[derive(Clone)]
struct Nest {
    weight: f32,
    factors: Vec<Factor>,
    relief: Relief,
}

pub struct MaterialCompiler<'a> {
    scene: &'a Scene,
    materials: Materials,
    named: HashMap<&'a str, Look>,
    /// For objects without a material: those that do not emit, and those that do.
    defaults: [Option<Look>; 2],
    /// The medium of each tint, by its bits.
    tints: HashMap<[u32; 3], u32>,
}

impl<'a> MaterialCompiler<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self {
            scene,
            materials: Materials::default(),
            named: HashMap::new(),
            defaults: [None; 2],
            tints: HashMap::new(),
        }
    }

    pub fn add(&mut self, object: &'a scene::Object, textures: &mut TextureCompiler) -> Result<Look, Error> {
        let emits = object.emission.is_some();
        if object.material.is_none() && !emits && super::media::is_boundary(object) {
            return Ok(Look { parts: Span::default(), class: Class::PASSING, cut_out: true, is_black: false });
        }
        let known = match &object.material {
            None => self.defaults[usize::from(emits)],
            Some(MaterialRef::Named(name)) => self.named.get(name.as_str()).copied(),
            Some(MaterialRef::Inline(_)) => None,
        };
        if let Some(look) = known {
            return Ok(look);
        }
        let default = Material::from(Model::Diffuse { color: Texture::grey(if emits { 0.0 } else { 0.5 }) });
        let material = object.material.as_ref().map_or(Ok(&default), |reference| self.resolve(reference))?;

        let first = self.materials.parts.len();
        let cut_out =
            self.flatten(material, Nest { weight: 1.0, factors: Vec::new(), relief: Relief::Flat }, textures)?;
        let parts = &self.materials.parts[first..];
        let class = parts.first().map_or(Class::PASSING, |part| Class(part.class));
        let black = Bsdf::from(Diffuse { albedo: Rgb::BLACK });
        let is_black = !cut_out
            && class == Class::scattering(&black, false)
            && self.materials.parameters[first..] == [black.parameters()];
        let look = Look { parts: Span { first: first as u32, count: parts.len() as u32 }, class, cut_out, is_black };
        match &object.material {
            None => self.defaults[usize::from(emits)] = Some(look),
            Some(MaterialRef::Named(name)) => _ = self.named.insert(name, look),
            Some(MaterialRef::Inline(_)) => {}
        }
        Ok(look)
    }

    pub fn finish(self) -> Materials {
        self.materials
    }

    fn resolve<'b>(&self, reference: &'b MaterialRef) -> Result<&'b Material, Error>
    where
        'a: 'b,
    {
        match reference {
            MaterialRef::Inline(material) => Ok(material),
            MaterialRef::Named(name) => {
                self.scene.materials.get(name).ok_or_else(|| Error::Scene(format!("no material is named `{name}`")))
            }
        }
    }

    /// Adds a material's parts, and returns whether their weights may fall short of the nest's.
    fn flatten(&mut self, material: &Material, nest: Nest, textures: &mut TextureCompiler) -> Result<bool, Error> {
        let (opacity, opacity_texture) = textures.split(&material.opacity)?;
        let mut cut_out = opacity_texture != NONE || opacity.luminance() < 1.0;
        let mut nest = nest.share(opacity, opacity_texture);
        if nest.weight == 0.0 {
            return Ok(cut_out);
        }
        if let Some(relief) = &material.relief {
            nest.relief = compile_relief(relief, textures)?;
        }
        let branches = match &material.model {
            Model::Mix { first, second, weight } => {
                let (share, texture) = textures.split(weight)?;
                [(first, nest.rest(share, texture)), (second, nest.share(share, texture))]
            }
            Model::Sides { front, back } => [(front, nest.with(Factor::Front)), (back, nest.with(Factor::Back))],
            model => {
                self.add_parts(model, material.two_sided, nest, textures)?;
                return Ok(cut_out);
            }
        };
        for (reference, nest) in branches {
            cut_out |= self.flatten(self.resolve(reference)?, nest, textures)?;
        }
        Ok(cut_out)
    }

    fn tint(&mut self, absorption: Rgb) -> u32 {
        if absorption.is_black() {
            return NONE;
        }
        *self.tints.entry(absorption.to_array().map(f32::to_bits)).or_insert_with(|| {
            self.materials.tints.push(absorption);
            (self.scene.media.len() + self.materials.tints.len() - 1) as u32
        })
    }

    fn add_parts(
        &mut self,
        model: &Model,
        two_sided: bool,
        nest: Nest,
        textures: &mut TextureCompiler,
    ) -> Result<(), Error> {
        let tint = self.tint(models::absorption(model));
        let has_relief = !matches!(nest.relief, Relief::Flat);
        for Lobe { share, portions, own_relief, bsdf, inputs } in models::compile(model, has_relief, textures)? {
            let mut nest = nest.clone();
            for portion in portions {
                let (Portion::Share(texture) | Portion::Rest(texture)) = portion;
                let (constant, texture) = textures.split(texture)?;
                nest = if matches!(portion, Portion::Share(_)) {
                    nest.share(constant, texture)
                } else {
                    nest.rest(constant, texture)
                };
            }
            if let Some(relief) = own_relief {
                nest.relief = relief.map_or(Ok(Relief::Flat), |relief| compile_relief(relief, textures))?;
            }
            let textured = inputs.iter().any(|&input| input != NONE) || !matches!(nest.relief, Relief::Flat);
            let factors = Span { first: self.materials.factors.len() as u32, count: nest.factors.len() as u32 };
            self.materials.factors.extend(&nest.factors);
            self.materials.parameters.push(bsdf.parameters());
            self.materials.parts.push(Part {
                two_sided: (two_sided && Bsdf::is_opaque(bsdf.kind())).into(),
                class: Class::scattering(&bsdf, textured).0,
                inputs,
                relief: nest.relief,
                tint: if Bsdf::is_opaque(bsdf.kind()) { NONE } else { tint },
                weight: nest.weight * share,
                factors,
            });
        }
        Ok(())
    }
}

fn compile_relief(relief: &scene::Relief, textures: &mut TextureCompiler) -> Result<Relief, Error> {
    Ok(match *relief {
        scene::Relief::Bump { ref height, scale, mirror_back } => {
            Relief::Bump { texture: textures.add(height)?, scale, mirror_back }
        }
        scene::Relief::NormalMap { ref normals, strength, follow_v, mirror_back } => {
            Relief::NormalMap { texture: textures.add(normals)?, strength, follow_v, mirror_back }
        }
    })
}

impl Nest {
    fn with(&self, factor: Factor) -> Self {
        Self { factors: [&self.factors[..], &[factor]].concat(), ..self.clone() }
    }

    fn scaled(&self, share: f32) -> Self {
        Self { weight: self.weight * share.clamp(0.0, 1.0), ..self.clone() }
    }

    fn share(&self, constant: Rgb, texture: u32) -> Self {
        if texture == NONE { self.scaled(constant.luminance()) } else { self.with(Factor::Share(texture)) }
    }

    fn rest(&self, constant: Rgb, texture: u32) -> Self {
        if texture == NONE { self.scaled(1.0 - constant.luminance()) } else { self.with(Factor::Rest(texture)) }
    }
}
