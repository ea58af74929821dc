//! How surfaces scatter light.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::native::{defaults, forms, schema};
use crate::{Color, Principled, Texture};

/// A material by its name in [`Scene::materials`](crate::Scene::materials), or written in place.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum MaterialRef {
    /// A key of the scene's materials.
    Named(String),
    /// A material of its own.
    Inline(Box<Material>),
}

/// A scattering model with the modifiers that any model can have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "a table with a material")]
#[schemars(transform = schema::default_type("diffuse"), transform = schema::close_choices)]
pub struct Material {
    /// The scattering model.
    #[serde(flatten, deserialize_with = "forms::material::model")]
    pub model: Model,
    /// Whether an opaque model looks the same from behind; if not, its back is black.
    /// Glass, `Mix` and `Sides` ignore it.
    #[serde(default = "defaults::yes")]
    pub two_sided: bool,
    /// The share of rays that meet the surface; the rest pass through. 0 is invisible.
    #[serde(default = "defaults::white_texture", deserialize_with = "forms::texture::data")]
    pub opacity: Texture,
    /// Tilts the shading normal. On `Mix` and `Sides` it applies to the parts that have none of their own.
    pub relief: Option<Relief>,
}

impl From<Model> for Material {
    fn from(model: Model) -> Self {
        Self { model, two_sided: true, opacity: Texture::grey(1.0), relief: None }
    }
}

/// A scattering model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Model {
    /// Lambertian reflection.
    Diffuse {
        /// The albedo.
        #[serde(default = "defaults::grey_texture")]
        color: Texture,
    },
    /// A rough matte surface, such as clay, which is brightest towards the light (Oren and Nayar 1994).
    OrenNayar {
        /// The albedo of its facets.
        #[serde(default = "defaults::grey_texture")]
        color: Texture,
        /// The deviation of their angles.
        #[serde(default = "defaults::sigma_texture", deserialize_with = "forms::texture::data")]
        sigma: Texture,
    },
    /// A sheet that scatters light evenly to both sides, such as paper or a leaf.
    Translucent {
        /// The share that is reflected.
        #[serde(default = "defaults::quarter_texture")]
        reflectance: Texture,
        /// The share that passes through.
        #[serde(default = "defaults::quarter_texture")]
        transmittance: Texture,
    },
    /// The material of glTF and Blender.
    Principled(Box<Principled>),
    /// A mirror that reflects the same at every angle.
    Mirror {
        /// The reflectance.
        #[serde(default = "defaults::white_texture")]
        color: Texture,
    },
    /// Smooth or rough metal.
    Conductor {
        /// Its complex index of refraction.
        #[serde(default = "defaults::metal")]
        metal: Metal,
        /// A factor on the reflectance.
        #[serde(default = "defaults::white_texture")]
        color: Texture,
        /// Its microfacets.
        #[serde(flatten)]
        roughness: Roughness,
    },
    /// Smooth or rough glass. The front is the outside.
    Dielectric {
        /// The index of refraction inside over that outside.
        #[serde(default = "defaults::ior", deserialize_with = "forms::material::ior")]
        #[schemars(with = "schema::NameOr<f32>")]
        ior: f32,
        /// A factor on reflection.
        #[serde(default = "defaults::white_texture")]
        reflectance: Texture,
        /// A factor on refraction.
        #[serde(default = "defaults::white_texture")]
        transmittance: Texture,
        /// What is left of white light after `tint_distance` inside.
        #[serde(default = "defaults::white")]
        tint: Color,
        /// In scene units.
        #[serde(default = "defaults::one")]
        tint_distance: f32,
        /// Its microfacets.
        #[serde(flatten)]
        roughness: Roughness,
    },
    /// A pane of glass too thin to displace a ray.
    ThinDielectric {
        /// The pane's index of refraction.
        #[serde(default = "defaults::ior", deserialize_with = "forms::material::ior")]
        #[schemars(with = "schema::NameOr<f32>")]
        ior: f32,
        /// A factor on reflection.
        #[serde(default = "defaults::white_texture")]
        reflectance: Texture,
        /// A factor on transmission.
        #[serde(default = "defaults::white_texture")]
        transmittance: Texture,
    },
    /// A diffuse base under a smooth or rough clear coat.
    Plastic {
        /// The albedo of the base.
        #[serde(default = "defaults::grey_texture")]
        color: Texture,
        /// A factor on the coat's reflection.
        #[serde(default = "defaults::white_texture")]
        specular: Texture,
        /// The coat's index of refraction.
        #[serde(default = "defaults::ior", deserialize_with = "forms::material::ior")]
        #[schemars(with = "schema::NameOr<f32>")]
        ior: f32,
        /// The coat's microfacet alpha; 0 is smooth.
        #[serde(default)]
        roughness: f32,
        /// The coat's microfacet distribution.
        #[serde(default)]
        distribution: Distribution,
        /// Whether scattering inside the coat deepens the colour, as it does in reality.
        #[serde(default)]
        nonlinear: bool,
    },
    /// A diffuse surface with Phong's highlight, normalised.
    Phong {
        /// The diffuse albedo.
        #[serde(default = "defaults::grey_texture")]
        color: Texture,
        /// The highlight's albedo, seen head on. Both colours are dimmed where their sum exceeds 1.
        #[serde(default = "defaults::highlight_texture")]
        specular: Texture,
        /// The power of the cosine to the mirror direction.
        #[serde(default = "defaults::exponent")]
        exponent: f32,
    },
    /// A diffuse surface with Ward's elliptical highlight.
    Ward {
        /// The diffuse albedo.
        #[serde(default = "defaults::grey_texture")]
        color: Texture,
        /// The highlight's albedo. Both colours are dimmed where their sum exceeds 1.
        #[serde(default = "defaults::highlight_texture")]
        specular: Texture,
        /// The highlight's alpha along the texture's u.
        #[serde(default = "defaults::gloss_texture", deserialize_with = "forms::texture::data")]
        roughness: Texture,
        /// Alpha across u, where it differs.
        #[serde(default, deserialize_with = "forms::texture::some_data")]
        roughness_v: Option<Texture>,
    },
    /// A diffuse surface with Cook and Torrance's highlight.
    CookTorrance {
        /// The diffuse albedo.
        #[serde(default = "defaults::grey_texture")]
        color: Texture,
        /// The facets' reflectance head on. Both colours are dimmed where their sum exceeds 1.
        #[serde(default = "defaults::highlight_texture")]
        specular: Texture,
        /// The root mean square slope of the facets.
        #[serde(default = "defaults::gloss_texture", deserialize_with = "forms::texture::data")]
        roughness: Texture,
    },
    /// The classic ray tracer's surface: diffuse, mirror and refraction, each with a weight. What the weights leave
    /// of 1 is absorbed. The front is the outside.
    Weighted {
        /// The weight of Lambertian reflection.
        #[serde(default)]
        diffuse: f32,
        /// The weight of mirror reflection.
        #[serde(default)]
        mirror: f32,
        /// The weight of refraction, which has no Fresnel term, and is reflected past the critical angle.
        #[serde(default)]
        refraction: f32,
        /// A factor on `diffuse`.
        #[serde(default = "defaults::white_texture")]
        color: Texture,
        /// A factor on `mirror`.
        #[serde(default = "defaults::white_texture")]
        reflectance: Texture,
        /// A factor on `refraction`.
        #[serde(default = "defaults::white_texture")]
        transmittance: Texture,
        /// The index of refraction inside over that outside.
        #[serde(default = "defaults::ior", deserialize_with = "forms::material::ior")]
        #[schemars(with = "schema::NameOr<f32>")]
        ior: f32,
        /// What is left of white light after `tint_distance` inside.
        #[serde(default = "defaults::white")]
        tint: Color,
        /// In scene units.
        #[serde(default = "defaults::one")]
        tint_distance: f32,
    },
    /// A weighted average of two materials.
    Mix {
        /// The material at weight 0.
        first: MaterialRef,
        /// The material at weight 1.
        second: MaterialRef,
        /// The share of `second`.
        #[serde(default = "defaults::grey_texture", deserialize_with = "forms::texture::data")]
        weight: Texture,
    },
    /// One material on each side.
    Sides {
        /// Seen from where the normal points.
        front: MaterialRef,
        /// Seen from behind. It should be two-sided, or it is black.
        back: MaterialRef,
    },
}

/// The microfacets of a surface.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Roughness {
    /// The distribution's alpha along the texture's u, used as it is. A constant 0 is perfectly smooth.
    #[serde(rename = "roughness", default = "defaults::black_texture", deserialize_with = "forms::texture::data")]
    pub u: Texture,
    /// Alpha across u, where it differs.
    #[serde(rename = "roughness_v", default, deserialize_with = "forms::texture::some_data")]
    pub v: Option<Texture>,
    /// The distribution of microfacet normals.
    #[serde(default)]
    pub distribution: Distribution,
}

/// A distribution of microfacet normals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Distribution {
    /// Trowbridge-Reitz, with long tails.
    #[default]
    Ggx,
    /// Gaussian slopes.
    Beckmann,
}

/// A complex index of refraction for each colour channel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Metal {
    /// The real part.
    pub eta: Color,
    /// The imaginary part.
    pub k: Color,
}

/// A texture that tilts the shading normal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Relief {
    /// A height field.
    Bump {
        /// The height.
        #[serde(deserialize_with = "forms::texture::data")]
        height: Texture,
        /// Scene units for a height of 1.
        #[serde(default = "defaults::one")]
        scale: f32,
        /// Whether a bump is a bump from behind too, and not a dent.
        #[serde(default)]
        mirror_back: bool,
    },
    /// Tangent-space normals, stored as (n + 1) / 2 in a raw image.
    NormalMap {
        /// The normals.
        #[serde(deserialize_with = "forms::texture::data")]
        normals: Texture,
        /// A factor on their components along the surface.
        #[serde(default = "defaults::one")]
        strength: f32,
        /// Whether green follows the direction of growing v, even where UVs are mirrored.
        /// If not, it is always the normal crossed with the direction of growing u.
        #[serde(default = "defaults::yes")]
        follow_v: bool,
        /// Whether the back's normal is the mirror image of the front's, and not its opposite.
        #[serde(default)]
        mirror_back: bool,
    },
}
