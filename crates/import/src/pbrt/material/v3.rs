//! The materials of version 3.

use etendue_scene::{Distribution, Material, Model, Principled, Roughness, Texture};
use glam::Vec3;

use super::inline;
use super::metal::metal;
use super::v4::glass;
use crate::Error;
use crate::burley::{Burley, stretch};
use crate::imported::clamped;
use crate::pbrt::Builder;
use crate::pbrt::color::LUMINANCE;
use crate::pbrt::statement::Statement;
use crate::pbrt::texture::mean;

pub const KINDS: [&str; 9] =
    ["matte", "mirror", "metal", "glass", "plastic", "uber", "translucent", "substrate", "disney"];

const BLACK: Texture = Texture::grey(0.0);
const SMOOTH: Roughness = Roughness { u: BLACK, v: None, distribution: Distribution::Ggx };

/// pbrt-v3's fit of alpha to its roughness.
fn remap(roughness: f32) -> f32 {
    let x = roughness.max(1e-3).ln();
    [0.000_640_711, 0.017_120_1, 0.1734, 0.819_955, 1.62142].into_iter().fold(0.0, |sum, term| sum * x + term)
}

/// A model that is added to others.
struct Lobe {
    /// About the share of light that it scatters.
    albedo: f32,
    /// Makes it, times a factor.
    make: Box<dyn FnOnce(f32) -> Model>,
}

impl Lobe {
    /// `white_albedo` is about what it scatters if both colours are white. A black lobe is none.
    fn new(
        colors: [Texture; 2],
        white_albedo: [f32; 2],
        make: impl FnOnce([Texture; 2]) -> Model + 'static,
    ) -> Option<Self> {
        let level = |color: &Texture| if let Texture::Constant(_) = color { mean(color).max_element() } else { 0.5 };
        let albedo = level(&colors[0]) * white_albedo[0] + level(&colors[1]) * white_albedo[1];
        (albedo > 0.0).then(|| Self { albedo, make: Box::new(|factor| make(colors.map(|color| color.scaled(factor)))) })
    }

    fn diffuse(color: Texture) -> Option<Self> {
        Self::new([color, BLACK], [1.0, 0.0], |[color, _]| Model::Diffuse { color })
    }

    /// What a dielectric reflects. It counts for more than its albedo, since its light is gathered into highlights.
    fn highlight(color: Texture, ior: f32, roughness: Roughness) -> Option<Self> {
        let metal = metal(Vec3::splat(ior), Vec3::ZERO);
        Self::new([color, BLACK], [0.2, 0.0], move |[color, _]| Model::Conductor { metal, color, roughness })
    }

    fn glass(colors: [Texture; 2], ior: f32, roughness: Roughness) -> Option<Self> {
        Self::new(colors, [0.2, 1.0], move |[reflectance, through]| glass(ior, reflectance, through, roughness))
    }
}

/// A mix is an average, so each lobe is divided by its share in it.
fn sum<const N: usize>(lobes: [Option<Lobe>; N]) -> Material {
    let total: f32 = lobes.iter().flatten().map(|lobe| lobe.albedo).sum();
    let models = lobes.into_iter().flatten().map(|lobe| (lobe.albedo, (lobe.make)(total / lobe.albedo)));
    let mixed = models.reduce(|(so_far, first), (albedo, second)| {
        let weight = Texture::grey(albedo / (so_far + albedo));
        (so_far + albedo, Model::Mix { first: inline(first), second: inline(second), weight })
    });
    mixed.map_or(Model::Diffuse { color: BLACK }, |(_, model)| model).into()
}

impl Builder<'_> {
    pub(super) fn v3_material(&mut self, material: &Statement) -> Result<Material, Error> {
        let mut color = |name, grey| self.reflectance(material, name, grey);
        Ok(match material.kind.as_str() {
            "matte" => match (color("Kd", 0.5)?, self.float_texture(material, "sigma", 0.0)?) {
                (color, sigma) if sigma == BLACK => Model::Diffuse { color }.into(),
                (color, sigma) => Model::OrenNayar { color, sigma }.into(),
            },
            "mirror" => Model::Mirror { color: color("Kr", 0.9)? }.into(),
            "metal" => {
                let (metal, color) = self.metal(material, "")?;
                Model::Conductor { metal, color, roughness: self.v3_roughness(material, 0.01)? }.into()
            }
            "glass" => {
                let (reflectance, transmittance) = (color("Kr", 1.0)?, color("Kt", 1.0)?);
                let given = self.roughness(material, "", 0.0, "same", &|roughness| roughness)?;
                let roughness = if given == SMOOTH { SMOOTH } else { self.v3_roughness(material, 0.0)? };
                glass(self.v3_ior(material)?, reflectance, transmittance, roughness).into()
            }
            // Its Fresnel term is that of light which leaves glass.
            "plastic" => sum([
                Lobe::diffuse(color("Kd", 0.25)?),
                Lobe::highlight(color("Ks", 0.25)?, 1.0 / 1.5, self.v3_roughness(material, 0.1)?),
            ]),
            "uber" => {
                let (diffuse, glossy, opacity) = (color("Kd", 0.25)?, color("Ks", 0.25)?, color("opacity", 1.0)?);
                let (smooth, ior) = ([color("Kr", 0.0)?, color("Kt", 0.0)?], self.v3_ior(material)?);
                let highlight = Lobe::highlight(glossy, ior, self.v3_roughness(material, 0.1)?);
                let clear = match smooth {
                    [mirror, through] if through == BLACK => Lobe::highlight(mirror, ior, SMOOTH),
                    both => Lobe::glass(both, ior, SMOOTH),
                };
                Material { opacity, ..sum([Lobe::diffuse(diffuse), highlight, clear]) }
            }
            "translucent" => {
                let sides = [color("reflect", 0.5)?, color("transmit", 0.5)?];
                let [diffuse, glossy] = [color("Kd", 0.25)?, color("Ks", 0.25)?]
                    .map(|color| sides.clone().map(|side| side.times(color.clone())));
                let sheet =
                    |[reflectance, transmittance]: [Texture; 2]| Model::Translucent { reflectance, transmittance };
                sum([Lobe::new(diffuse, [1.0; 2], sheet), Lobe::glass(glossy, 1.5, self.v3_roughness(material, 0.1)?)])
            }
            "substrate" => Model::from(self.substrate(material)?).into(),
            _ => self.disney(material)?,
        })
    }

    fn v3_roughness(&mut self, material: &Statement, default: f32) -> Result<Roughness, Error> {
        self.roughness(material, "", default, "fit", &remap)
    }

    fn v3_ior(&mut self, material: &Statement) -> Result<f32, Error> {
        self.ior(material, material.either(&["eta", "index"]))
    }

    fn substrate(&mut self, material: &Statement) -> Result<Principled, Error> {
        self.report.approximate(material, "`principled`");
        let Roughness { u, v, .. } = self.v3_roughness(material, 0.1)?;
        let mut model = Principled {
            color: self.reflectance(material, "Kd", 0.5)?,
            specular_color: self.reflectance(material, "Ks", 0.5)?.scaled(1.0 / 0.04),
            ..Principled::default()
        };
        match v {
            Some(v) => stretch(&mut model, [u, v].map(|alpha| self.uniform(material, "roughness", &alpha))),
            None => model.roughness = clamped(self.mapped(u, "root", &|alpha| alpha.max(0.0).sqrt())),
        }
        Ok(model)
    }

    /// Burley 2015, "Extending the Disney BRDF to a BSDF with Integrated Subsurface Scattering".
    fn disney(&mut self, material: &Statement) -> Result<Material, Error> {
        self.report.approximate(material, "`principled`");
        let (color, thin) = (self.reflectance(material, "color", 0.5)?, material.boolean("thin", false)?);
        let hue = color.clone().scaled(1.0 / mean(&color).dot(LUMINANCE).max(1e-3));
        let ior = self.v3_ior(material)?;
        let mut share = |name, default| self.float_texture(material, name, default).map(clamped);
        let (anisotropy, passing) = (share("anisotropic", 0.0)?, mean(&share("difftrans", 1.0)?).x / 2.0);
        let mut burley = Burley {
            metallic: share("metallic", 0.0)?,
            roughness: share("roughness", 0.5)?,
            anisotropic: None,
            specular_tint: share("speculartint", 0.0)?,
            transmission: share("spectrans", 0.0)?,
            sheen: share("sheen", 0.0)?,
            sheen_tint: share("sheentint", 0.5)?,
            // Its coat is a quarter as strong as one of index 1.5.
            clearcoat: share("clearcoat", 0.0)?.scaled(0.25),
            clearcoat_gloss: share("clearcoatgloss", 1.0)?,
            thin: thin.then_some(Texture::grey(passing)),
            color,
            hue,
            ior,
        };
        if anisotropy != BLACK {
            let roughness = self.uniform(material, "roughness", &burley.roughness);
            burley.anisotropic = Some([self.uniform(material, "anisotropic", &anisotropy), roughness]);
        }
        Ok(burley.into())
    }
}
