//! How surfaces scatter light.

use crate::{Color, Texture};

/// A material by its name in [`Scene::materials`](crate::Scene::materials), or written in place.
#[derive(Clone, Debug, PartialEq)]
pub enum MaterialRef {
    /// A key of the scene's materials.
    Named(String),
    /// A material of its own.
    Inline(Box<Material>),
}

/// A scattering model with the modifiers that any model can have.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// The scattering model.
    pub model: Model,
    /// Whether an opaque model looks the same from behind; if not, its back is black.
    /// Glass, `Mix` and `Sides` ignore it.
    pub two_sided: bool,
    /// The share of rays that meet the surface; the rest pass through. 0 is invisible.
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
#[derive(Clone, Debug, PartialEq)]
pub enum Model {
    /// Lambertian reflection.
    Diffuse {
        /// The albedo.
        color: Texture,
    },
    /// A mirror that reflects the same at every angle.
    Mirror {
        /// The reflectance.
        color: Texture,
    },
    /// Smooth or rough metal.
    Conductor {
        /// Its complex index of refraction.
        metal: Metal,
        /// A factor on the reflectance.
        color: Texture,
        /// Its microfacets.
        roughness: Roughness,
    },
    /// Smooth or rough glass. The front is the outside.
    Dielectric {
        /// The index of refraction inside over that outside.
        ior: f32,
        /// A factor on reflection.
        reflectance: Texture,
        /// A factor on refraction.
        transmittance: Texture,
        /// Its microfacets.
        roughness: Roughness,
    },
    /// A pane of glass too thin to displace a ray.
    ThinDielectric {
        /// The pane's index of refraction.
        ior: f32,
        /// A factor on reflection.
        reflectance: Texture,
        /// A factor on transmission.
        transmittance: Texture,
    },
    /// A diffuse base under a smooth or rough clear coat.
    Plastic {
        /// The albedo of the base.
        color: Texture,
        /// A factor on the coat's reflection.
        specular: Texture,
        /// The coat's index of refraction.
        ior: f32,
        /// The coat's microfacet alpha; 0 is smooth.
        roughness: f32,
        /// The coat's microfacet distribution.
        distribution: Distribution,
        /// Whether scattering inside the coat deepens the colour, as it does in reality.
        nonlinear: bool,
    },
    /// A weighted average of two materials.
    Mix {
        /// The material at weight 0.
        first: MaterialRef,
        /// The material at weight 1.
        second: MaterialRef,
        /// The share of `second`.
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
#[derive(Clone, Debug, PartialEq)]
pub struct Roughness {
    /// The distribution's alpha along the texture's u, used as it is. A constant 0 is perfectly smooth.
    pub u: Texture,
    /// Alpha across u, where it differs.
    pub v: Option<Texture>,
    /// The distribution of microfacet normals.
    pub distribution: Distribution,
}

/// A distribution of microfacet normals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Distribution {
    /// Trowbridge-Reitz, with long tails.
    #[default]
    Ggx,
    /// Gaussian slopes.
    Beckmann,
}

/// A complex index of refraction for each colour channel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Metal {
    /// The real part.
    pub eta: Color,
    /// The imaginary part.
    pub k: Color,
}

/// A texture that tilts the shading normal.
#[derive(Clone, Debug, PartialEq)]
pub enum Relief {
    /// A height field.
    Bump {
        /// The height.
        height: Texture,
        /// Scene units for a height of 1.
        scale: f32,
    },
    /// Tangent-space normals, stored as (n + 1) / 2 in a raw image.
    NormalMap {
        /// The normals.
        normals: Texture,
        /// Whether green follows the direction of growing v, even where UVs are mirrored.
        /// If not, it is always the normal crossed with the direction of growing u.
        follow_v: bool,
    },
}
