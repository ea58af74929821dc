//! How surfaces scatter light.

use serde::{Deserialize, Serialize};

use crate::native::{defaults, forms};
use crate::{Color, Texture};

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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "a table with a material")]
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Model {
    /// Lambertian reflection.
    Diffuse {
        /// The albedo.
        #[serde(default = "defaults::grey_texture")]
        color: Texture,
    },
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
        ior: f32,
        /// A factor on reflection.
        #[serde(default = "defaults::white_texture")]
        reflectance: Texture,
        /// A factor on refraction.
        #[serde(default = "defaults::white_texture")]
        transmittance: Texture,
        /// Its microfacets.
        #[serde(flatten)]
        roughness: Roughness,
    },
    /// A pane of glass too thin to displace a ray.
    ThinDielectric {
        /// The pane's index of refraction.
        #[serde(default = "defaults::ior", deserialize_with = "forms::material::ior")]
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    },
    /// Tangent-space normals, stored as (n + 1) / 2 in a raw image.
    NormalMap {
        /// The normals.
        #[serde(deserialize_with = "forms::texture::data")]
        normals: Texture,
        /// Whether green follows the direction of growing v, even where UVs are mirrored.
        /// If not, it is always the normal crossed with the direction of growing u.
        #[serde(default = "defaults::yes")]
        follow_v: bool,
    },
}
