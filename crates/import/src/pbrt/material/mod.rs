//! Materials: which shapes have which, and what all of them share.

mod coat;
mod metal;
mod v3;
mod v4;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use etendue_scene::{ImageTexture, MAX_MATERIAL_LEAVES, Material, MaterialRef, Model, Relief, Texture};

use super::Builder;
use super::color::Described;
use super::names::{Definition, Space};
use super::statement::{Parameter, Statement, Type};
use super::texture::mapping::Mapping;
use super::texture::mean;
use crate::imported::{clamped, complement};
use crate::{Error, Location};

/// The material of the graphics state.
#[derive(Clone, Default)]
pub enum Reference {
    #[default]
    Default,
    Defined(usize),
    /// A name that has no definition yet.
    Awaited(Rc<(String, Location)>),
}

/// A material of the scene that is yet to be built.
struct Use {
    key: String,
    reference: Reference,
    alpha: Option<Rc<Parameter>>,
}

/// The materials and media that shapes have named.
#[derive(Default)]
pub struct Uses {
    materials: Vec<Use>,
    /// The key for each material and alpha.
    keys: HashMap<String, String>,
    /// The mapping of each material that has a texture, by its key.
    pub mappings: HashMap<String, Mapping>,
    coats: coat::Coats,
    /// Where each medium is first named.
    pub media: BTreeMap<String, Location>,
}

/// The names of the two materials that a `mix` is of.
pub fn part_names(statement: &Statement) -> [Option<&str>; 2] {
    let text = |name, index: usize| Some(statement.get(name)?.texts().get(index)?.as_str());
    [text("materials", 0).or(text("namedmaterial1", 0)), text("materials", 1).or(text("namedmaterial2", 0))]
}

fn inline(material: impl Into<Material>) -> MaterialRef {
    MaterialRef::Inline(Box::new(material.into()))
}

impl Builder<'_> {
    pub(super) fn set_material(&mut self, material: &Statement) -> Result<(), Error> {
        self.state.material = Reference::Defined(self.define(Space::Material, None, material.clone()));
        Ok(())
    }

    pub(super) fn material_named(&self, name: String, location: &Location) -> Reference {
        let defined = self.names.get(Space::Material, &name);
        defined.map_or_else(|| Reference::Awaited(Rc::new((name, location.clone()))), Reference::Defined)
    }

    /// Whether the current material is known to be no surface at all.
    pub(super) fn is_interface(&self) -> bool {
        matches!(self.state.material, Reference::Defined(index) if is_interface(&self.names.definitions[index].statement))
    }

    /// The material of a shape whose geometry has been read. In version 3, its other parameters are the material's.
    pub(super) fn material_of(&mut self, shape: &Statement) -> MaterialRef {
        let (mut reference, alpha) = (self.state.material.clone(), shape.get("alpha").cloned());
        if self.is_v3 && shape.unread().next().is_some() && !matches!(reference, Reference::Awaited(_)) {
            let mut statement = match reference {
                Reference::Defined(index) => self.names.definitions[index].statement.clone(),
                _ => Statement { subject: "material", kind: "matte".into(), parameters: Vec::new(), ..shape.clone() },
            };
            statement.parameters.extend(shape.unread().cloned());
            reference = Reference::Defined(self.define(Space::Material, None, statement));
        } else {
            self.report.warn_of_unread(shape);
        }
        let (mut identity, name) = match &reference {
            Reference::Default => (String::new(), Some("default")),
            Reference::Defined(index) => (index.to_string(), self.names.definitions[*index].name.as_deref()),
            Reference::Awaited(named) => (format!("{:?}", named.0), Some(named.0.as_str())),
        };
        identity.extend(alpha.iter().map(|alpha| format!(" {:?}", (alpha.textures, alpha.texts(), alpha.floats()))));
        let key = self.uses.keys.entry(identity).or_insert_with(|| {
            let count = self.uses.materials.len();
            let mut key = name.map_or_else(|| format!("material {count}"), str::to_owned);
            while self.scene.materials.contains_key(&key) {
                key = format!("{key} {count}");
            }
            self.scene.materials.insert(key.clone(), Model::Diffuse { color: Texture::grey(0.5) }.into());
            self.uses.materials.push(Use { key: key.clone(), reference: reference.clone(), alpha });
            key
        });
        MaterialRef::Named(key.clone())
    }

    pub(super) fn build_materials(&mut self) -> Result<(), Error> {
        self.read_pictures_ahead();
        for Use { key, reference, alpha } in std::mem::take(&mut self.uses.materials) {
            let index = match reference {
                Reference::Default => None,
                Reference::Defined(index) => Some(index),
                Reference::Awaited(named) => Some(self.names.require(Space::Material, &named.0, &named.1)?),
            };
            let mut material = self.scene.materials[&key].clone();
            if let Some(index) = index {
                material = self.material(index, 0)?;
                self.report.origins.push(["materials", &key], &self.names.definitions[index].statement.location);
            }
            if let Some(alpha) = alpha {
                material.opacity = material.opacity.times(self.opacity(&alpha)?);
            }
            self.uses.mappings.extend(self.textures.mapping.take().map(|mapping| (key.clone(), mapping)));
            self.scene.materials.insert(key, material);
        }
        Ok(())
    }

    /// Version 3 cuts a surface only where its alpha is 0.
    pub(super) fn opacity(&mut self, alpha: &Parameter) -> Result<Texture, Error> {
        Ok(match clamped(self.texture_of(alpha, Space::FloatTexture)?) {
            Texture::Constant(alpha) if self.is_v3 => Texture::grey(alpha.0[0].ceil()),
            alpha if self.is_v3 => alpha.threshold(1e-6),
            alpha => alpha,
        })
    }

    fn material(&mut self, index: usize, depth: usize) -> Result<Material, Error> {
        let definition = self.names.definitions[index].clone();
        let statement = &definition.statement;
        let mut material = match statement.kind.as_str() {
            _ if is_interface(statement) => {
                Material { opacity: Texture::grey(0.0), ..Model::Diffuse { color: Texture::grey(0.0) }.into() }
            }
            "mix" => self.mix(&definition, depth)?,
            kind if v3::KINDS.contains(&kind) => self.v3_material(statement)?,
            kind if v4::KINDS.contains(&kind) => self.v4_model(statement)?.into(),
            _ => return Err(statement.unsupported(&[&v4::KINDS[..], &v3::KINDS, &["mix", "interface"]].concat())),
        };
        material.relief = self.relief(statement)?;
        self.report.warn_of_unread(statement);
        Ok(material)
    }

    fn mix(&mut self, Definition { statement, parts, .. }: &Definition, depth: usize) -> Result<Material, Error> {
        if depth >= MAX_MATERIAL_LEAVES {
            return Err(statement
                .location
                .error(format!("mixes form a loop, or nest over {MAX_MATERIAL_LEAVES} deep")));
        }
        let mut part = |side: usize| {
            let name = part_names(statement)[side].ok_or_else(|| statement.needs("the names of two materials"))?;
            let index =
                parts[side].map_or_else(|| self.names.require(Space::Material, name, &statement.location), Ok)?;
            self.material(index, depth + 1).map(inline)
        };
        let (first, second) = (part(0)?, part(1)?);
        // Version 3 weighs the first, and by a colour.
        let weight = match statement.get("materials") {
            Some(_) => clamped(self.float_texture(statement, "amount", 0.5)?),
            None => complement(clamped(self.texture(statement, "amount", 0.5)?)),
        };
        let material = Material::from(Model::Mix { first, second, weight });
        let nesting = material.validate_nesting(&self.scene.materials);
        nesting.map(|()| material).map_err(|invalid| statement.location.error(format!("{statement} {invalid}")))
    }

    fn relief(&mut self, statement: &Statement) -> Result<Option<Relief>, Error> {
        let height = statement.get(statement.either(&["displacement", "bumpmap"]));
        if let Some(name) = statement.text("normalmap")? {
            let picture = ImageTexture::new(self.picture(name, &statement.location)?.asset);
            self.use_mapping(Mapping::Uv, &statement.location);
            let normals = ImageTexture { raw: true, ..picture }.into();
            return Ok(Some(Relief::NormalMap { normals, strength: 1.0, follow_v: false, mirror_back: false }));
        }
        let height = height.map(|height| self.texture_of(height, Space::FloatTexture)).transpose()?;
        let uneven = height.filter(|height| !matches!(height, Texture::Constant(_)));
        Ok(uneven.map(|height| Relief::Bump { height, scale: 1.0, mirror_back: false }))
    }

    /// A colour from 0 to 1.
    fn reflectance(&mut self, statement: &Statement, name: &str, grey: f32) -> Result<Texture, Error> {
        self.texture(statement, name, grey).map(clamped)
    }

    /// A number that our models take only as a constant.
    fn uniform(&mut self, statement: &Statement, name: &str, texture: &Texture) -> f32 {
        if !matches!(texture, Texture::Constant(_)) {
            self.report
                .warn(&statement.location, format!("a texture for `{name}` of {statement} is drawn as its mean"));
        }
        mean(texture).element_sum() / 3.0
    }

    fn ior(&mut self, statement: &Statement, name: &str) -> Result<f32, Error> {
        if let Some(parameter) = statement.get(name).filter(|it| it.kind == Type::Spectrum) {
            self.report.warn(&parameter.location, "glass is drawn without dispersion, with its index at 587.6 nm");
            if let Described::Spectrum(spectrum) = self.describe(parameter)? {
                return Ok(spectrum.at(587.6) as f32);
            }
        }
        let texture = self.float_texture(statement, name, 1.5)?;
        Ok(self.uniform(statement, name, &texture))
    }
}

fn is_interface(statement: &Statement) -> bool {
    matches!(statement.kind.as_str(), "" | "none" | "interface")
}
