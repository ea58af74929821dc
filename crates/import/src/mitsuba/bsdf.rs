//! BSDFs.

use std::f32::consts::FRAC_1_SQRT_2;

use etendue_scene::{
    Color, Distribution, Material, MaterialRef, Metal, Model, Principled, Relief, Roughness, Texture, named_ior,
};

use super::Builder;
use super::plugin::Plugin;
use super::texture::Role;
use super::value::Value;
use crate::Error;
use crate::imported::clamped;

const KINDS: [&str; 24] = [
    "diffuse",
    "conductor",
    "roughconductor",
    "dielectric",
    "roughdielectric",
    "thindielectric",
    "plastic",
    "roughplastic",
    "phong",
    "ward",
    "roughdiffuse",
    "difftrans",
    "principled",
    "principledthin",
    "null",
    "twosided",
    "mask",
    "blendbsdf",
    "bumpmap",
    "normalmap",
    "bump",
    "coating",
    "roughcoating",
    "mixturebsdf",
];

const OPAQUE: Texture = Texture::grey(1.0);

/// A material that is black from behind, as all of Mitsuba's are outside `twosided`.
pub fn one_sided(model: Model) -> Material {
    Material { two_sided: false, ..model.into() }
}

fn invisible() -> Material {
    Material { opacity: Texture::grey(0.0), ..Model::Diffuse { color: Texture::grey(0.0) }.into() }
}

pub fn inline(material: Material) -> MaterialRef {
    MaterialRef::Inline(Box::new(material))
}

impl<'a> Builder<'a> {
    /// A BSDF with an id becomes a material of that name.
    pub(super) fn material_ref(&mut self, plugin: &'a Plugin) -> Result<MaterialRef, Error> {
        let Some(id) = &plugin.id else { return self.material(plugin).map(inline) };
        if !self.scene.materials.contains_key(id) {
            let material = self.material(plugin)?;
            self.scene.materials.insert(id.clone(), material);
            self.origins.push(["materials", id], &plugin.location);
        }
        Ok(MaterialRef::Named(id.clone()))
    }

    pub(super) fn material(&mut self, plugin: &'a Plugin) -> Result<Material, Error> {
        let id = plugin.id.as_deref();
        if let Some(built) = id.and_then(|id| self.materials.get(id)) {
            return Ok(built.clone());
        }
        let material = self.nested(plugin, |builder| builder.build_material(plugin))?;
        material
            .validate_nesting(&self.scene.materials)
            .map_err(|invalid| plugin.location.error(format!("{plugin} {invalid}")))?;
        self.materials.extend(id.map(|id| (id, material.clone())));
        Ok(material)
    }

    fn build_material(&mut self, plugin: &'a Plugin) -> Result<Material, Error> {
        let parts: Vec<&Plugin> = match plugin.kind.as_str() {
            "null" => return Ok(invisible()),
            "principled" | "principledthin" => return self.principled(plugin),
            "twosided" | "mask" | "blendbsdf" | "mixturebsdf" | "coating" | "roughcoating" | "bump" | "bumpmap"
            | "normalmap" => self.document.children(plugin, Some("bsdf")).collect(),
            _ => return self.model(plugin).map(one_sided),
        };
        match (plugin.kind.as_str(), parts.as_slice()) {
            ("twosided", [both]) => self.two_sided(plugin, both),
            ("twosided", [front, back]) => {
                let (front, back) = (self.material_ref(front)?, inline(self.two_sided(plugin, back)?));
                Ok(Model::Sides { front, back }.into())
            }
            ("blendbsdf", [first, second]) => {
                let weight = clamped(self.texture(plugin, "weight", Role::Scalar, 0.5)?);
                Ok(Model::Mix { first: self.material_ref(first)?, second: self.material_ref(second)?, weight }.into())
            }
            ("blendbsdf", _) => Err(plugin.needs("two <bsdf>s")),
            ("mixturebsdf", _) => self.mixture(plugin, &parts),
            ("coating" | "roughcoating", [inner]) => self.material(inner).and_then(|under| self.coating(plugin, under)),
            ("mask", [inner]) => {
                let opacity = clamped(self.texture(plugin, "opacity", Role::Scalar, 0.5)?);
                Ok(match self.material(inner)? {
                    inner if inner.opacity == OPAQUE => Material { opacity, ..inner },
                    inner => Model::Mix { first: inline(invisible()), second: inline(inner), weight: opacity }.into(),
                })
            }
            (_, [inner]) => {
                let relief = self.relief(plugin)?;
                let mut material = self.material(inner)?;
                if material.relief.is_some() {
                    self.warn(&plugin.location, "of nested bump and normal maps, only the innermost is drawn");
                }
                material.relief.get_or_insert(relief);
                Ok(material)
            }
            _ => Err(plugin.needs("one <bsdf>")),
        }
    }

    fn two_sided(&mut self, wrapper: &Plugin, inner: &'a Plugin) -> Result<Material, Error> {
        wrapper.pass_over(&["allow_transmission"]);
        let mut material = self.material(inner)?;
        self.mirror_front(wrapper, &mut material);
        Ok(material)
    }

    /// Makes a material's back look like its front.
    fn mirror_front(&mut self, wrapper: &Plugin, material: &mut Material) {
        material.two_sided = true;
        if let Some(Relief::Bump { mirror_back, .. } | Relief::NormalMap { mirror_back, .. }) = &mut material.relief {
            *mirror_back = true;
        }
        let parts = match &mut material.model {
            Model::Dielectric { .. } => {
                return self.warn(&wrapper.location, "glass inside `twosided` keeps its inside and outside");
            }
            Model::Mix { first, second, .. } => [first, second],
            Model::Sides { front, back } => {
                *back = front.clone();
                [front, back]
            }
            _ => return,
        };
        for part in parts {
            if let MaterialRef::Named(name) = part {
                *part = inline(self.scene.materials[name].clone());
            }
            if let MaterialRef::Inline(part) = part {
                self.mirror_front(wrapper, part);
            }
        }
    }

    fn relief(&mut self, plugin: &'a Plugin) -> Result<Relief, Error> {
        let texture =
            self.document.children(plugin, Some("texture")).next().ok_or_else(|| plugin.needs("a <texture>"))?;
        Ok(if plugin.kind != "normalmap" {
            Relief::Bump {
                height: self.texture_plugin(texture, Role::Scalar)?,
                scale: plugin.float("scale")?.unwrap_or(1.0),
                mirror_back: false,
            }
        } else {
            Relief::NormalMap {
                normals: self.texture_plugin(texture, Role::Factor)?,
                strength: 1.0,
                follow_v: false,
                mirror_back: false,
            }
        })
    }

    fn model(&mut self, plugin: &'a Plugin) -> Result<Model, Error> {
        plugin.pass_over(&["ensure_energy_conservation"]);
        // Mitsuba 0.6 has two names for the one colour of these.
        let either = |short, long| if plugin.get(long).is_some() { long } else { short };
        let mut color = |name, default| self.texture(plugin, name, Role::Reflectance, default);
        Ok(match plugin.kind.as_str() {
            "diffuse" => Model::Diffuse { color: color(either("reflectance", "diffuse_reflectance"), 0.5)? },
            "roughdiffuse" => {
                let color = color(either("reflectance", "diffuse_reflectance"), 0.5)?;
                if plugin.boolean("use_fast_approx")? != Some(true) {
                    self.warn(&plugin.location, "`roughdiffuse` is drawn as with `useFastApprox`");
                }
                let sigma = self.texture(plugin, "alpha", Role::Scalar, 0.2)?.scaled(FRAC_1_SQRT_2.to_degrees());
                Model::OrenNayar { color, sigma }
            }
            "difftrans" => Model::Translucent {
                reflectance: Texture::grey(0.0),
                transmittance: color(either("transmittance", "diffuse_transmittance"), 0.5)?,
            },
            "conductor" | "roughconductor" => {
                let color = color("specular_reflectance", 1.0)?;
                match (self.metal(plugin)?, self.roughness(plugin)?) {
                    (metal, Roughness { u, v: None, .. }) if metal == Metal::PERFECT && u == Texture::grey(0.0) => {
                        Model::Mirror { color }
                    }
                    (metal, roughness) => Model::Conductor { metal, color, roughness },
                }
            }
            "dielectric" | "roughdielectric" => Model::Dielectric {
                ior: relative_ior(plugin, "bk7")?,
                reflectance: color("specular_reflectance", 1.0)?,
                transmittance: color("specular_transmittance", 1.0)?,
                tint: Color::grey(1.0),
                tint_distance: 1.0,
                roughness: self.roughness(plugin)?,
            },
            "thindielectric" => Model::ThinDielectric {
                ior: relative_ior(plugin, "bk7")?,
                reflectance: color("specular_reflectance", 1.0)?,
                transmittance: color("specular_transmittance", 1.0)?,
            },
            "plastic" | "roughplastic" => {
                let (color, specular) = (color("diffuse_reflectance", 0.5)?, color("specular_reflectance", 1.0)?);
                let Roughness { u, v: None, distribution } = self.roughness(plugin)? else {
                    return Err(plugin.needs("one `alpha`"));
                };
                let Texture::Constant(Color([roughness, ..])) = u else {
                    return self.textured_plastic(plugin, color, specular, u);
                };
                let (ior, nonlinear) =
                    (relative_ior(plugin, "polypropylene")?, plugin.boolean("nonlinear")?.unwrap_or(false));
                Model::Plastic { color, specular, ior, roughness, distribution, nonlinear }
            }
            "phong" => Model::Phong {
                color: color("diffuse_reflectance", 0.5)?,
                specular: color("specular_reflectance", 0.2)?,
                exponent: self.color(plugin, "exponent", Role::Scalar)?.map_or(30.0, |exponent| exponent.0[0]),
            },
            "ward" => {
                let (color, specular) = (color("diffuse_reflectance", 0.5)?, color("specular_reflectance", 0.2)?);
                let variants = [("balanced", true), ("ward", false), ("ward-duer", false)];
                if plugin.choice("variant", &variants)? == Some(false) {
                    self.warn(&plugin.location, "every `variant` of `ward` is drawn as `balanced`");
                }
                let mut alpha = |name| {
                    let name = if plugin.get(name).is_some() { name } else { "alpha" };
                    self.texture(plugin, name, Role::Scalar, 0.1)
                };
                let (along, across) = (alpha("alpha_u")?, alpha("alpha_v")?);
                Model::Ward { color, specular, roughness_v: (across != along).then_some(across), roughness: along }
            }
            _ => return Err(plugin.unsupported(&KINDS)),
        })
    }

    /// Only Mitsuba 0.6 lets a texture drive the `alpha` of `roughplastic`.
    fn textured_plastic(
        &mut self,
        plugin: &'a Plugin,
        color: Texture,
        specular: Texture,
        alpha: Texture,
    ) -> Result<Model, Error> {
        self.warn(&plugin.location, "`roughplastic` with a textured `alpha` is drawn as the principled material");
        // The chord of the square root from 0.05 to 0.5.
        let roughness = Texture::mix(Texture::grey(0.17), Texture::grey(1.0), clamped(alpha.scaled(1.3)));
        let ior = relative_ior(plugin, "polypropylene")?;
        Ok(Principled { color, specular_color: specular, roughness, ior, ..Principled::default() }.into())
    }

    pub(super) fn roughness(&mut self, plugin: &'a Plugin) -> Result<Roughness, Error> {
        if !plugin.kind.starts_with("rough") {
            return Ok(Roughness { u: Texture::grey(0.0), v: None, distribution: Distribution::default() });
        }
        plugin.pass_over(&["sample_visible"]);
        let choices = [("beckmann", Some(Distribution::Beckmann)), ("ggx", Some(Distribution::Ggx)), ("phong", None)];
        let distribution = plugin.choice("distribution", &choices)?.unwrap_or(choices[0].1).unwrap_or_else(|| {
            self.warn(&plugin.location, "the distribution `phong` is drawn as `beckmann`");
            Distribution::Beckmann
        });
        let (u, v) = match (plugin.get("alpha_u"), plugin.get("alpha_v")) {
            (None, None) => (self.texture(plugin, "alpha", Role::Scalar, 0.1)?, None),
            (Some(u), Some(v)) => (self.texture_of(u, Role::Scalar)?, Some(self.texture_of(v, Role::Scalar)?)),
            _ => return Err(plugin.needs("both `alpha_u` and `alpha_v`, or neither")),
        };
        Ok(Roughness { v: v.filter(|v| *v != u), u, distribution })
    }

    fn metal(&mut self, plugin: &'a Plugin) -> Result<Metal, Error> {
        let named = Metal::named(plugin.text("material")?.unwrap_or("none"));
        let named = named
            .map_err(|error| plugin.get("material").map_or(&plugin.location, |name| &name.location).error(error))?;
        // Only Mitsuba 0.6 has a medium outside a metal.
        let outside = ior(plugin, "ext_eta", "vacuum")?;
        let mut part = |name, default: Color| {
            Ok::<_, Error>(Color(
                self.color(plugin, name, Role::Factor)?.unwrap_or(default).0.map(|value| value / outside),
            ))
        };
        Ok(Metal { eta: part("eta", named.eta)?, k: part("k", named.k)? })
    }
}

pub fn relative_ior(plugin: &Plugin, inside: &str) -> Result<f32, Error> {
    Ok(ior(plugin, "int_ior", inside)? / ior(plugin, "ext_ior", "air")?)
}

fn ior(plugin: &Plugin, name: &str, default: &str) -> Result<f32, Error> {
    let Some(property) = plugin.get(name) else {
        return named_ior(default).map_err(|error| plugin.location.error(error));
    };
    match &property.value {
        Value::Number(ior) if *ior > 0.0 => Ok(*ior as f32),
        Value::Text(name) => {
            name.trim().parse().or_else(|_| named_ior(name)).map_err(|error| property.location.error(error))
        }
        _ => Err(property.expected("a number above 0, or the name of a substance")),
    }
}
