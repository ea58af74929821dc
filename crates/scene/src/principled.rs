//! The material of glTF and Blender.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::native::{forms, schema};
use crate::{Color, Relief, Texture};

/// Metal, plastic or glass, under sheen and a clear coat. Its parameters mean what they do in glTF 2.0 and its
/// extensions. Numbers lie between 0 and 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Principled {
    /// The albedo of plastic, the reflectance of metal head on, and the factor on each passage through glass.
    pub color: Texture,
    /// The share that is metal.
    #[serde(deserialize_with = "forms::texture::data")]
    pub metallic: Texture,
    /// The square root of GGX's alpha. A constant 0 is perfectly smooth.
    #[serde(deserialize_with = "forms::texture::data")]
    pub roughness: Texture,
    /// The index of refraction of what is not metal, over that outside.
    #[serde(deserialize_with = "forms::material::ior")]
    #[schemars(with = "schema::NameOr<f32>")]
    pub ior: f32,
    /// A factor on the reflection of what is not metal.
    #[serde(deserialize_with = "forms::texture::data")]
    pub specular: Texture,
    /// A factor on that reflection head on. It may exceed 1.
    pub specular_color: Texture,
    /// The share of what is not metal that is glass.
    #[serde(deserialize_with = "forms::texture::data")]
    pub transmission: Texture,
    /// Whether the glass is a sheet that does not bend light, and not the boundary of a body.
    pub thin: bool,
    /// What is left of white light after `tint_distance` inside a body of glass.
    pub tint: Color,
    /// In scene units.
    pub tint_distance: f32,
    /// The strength of a clear coat of index 1.5.
    #[serde(deserialize_with = "forms::texture::data")]
    pub clearcoat: Texture,
    /// Its roughness.
    #[serde(deserialize_with = "forms::texture::data")]
    pub clearcoat_roughness: Texture,
    /// Tilts the coat's normal. The material's own relief does not.
    pub clearcoat_relief: Option<Relief>,
    /// The colour of the fibres that make cloth shine at its outline.
    pub sheen_color: Texture,
    /// How far that shine spreads.
    #[serde(deserialize_with = "forms::texture::data")]
    pub sheen_roughness: Texture,
    /// Its square moves alpha towards 1 along one direction.
    #[serde(deserialize_with = "forms::texture::data")]
    pub anisotropy: Texture,
    /// Turns that direction from growing u towards growing v.
    pub anisotropy_rotation: f32,
    /// That direction before it is turned, stored as (d + 1) / 2 in red and green; by default along u.
    #[serde(deserialize_with = "forms::texture::some_data")]
    pub anisotropy_direction: Option<Texture>,
}

impl Default for Principled {
    fn default() -> Self {
        Self {
            color: Texture::grey(0.5),
            metallic: Texture::grey(0.0),
            roughness: Texture::grey(0.5),
            ior: 1.5,
            specular: Texture::grey(1.0),
            specular_color: Texture::grey(1.0),
            transmission: Texture::grey(0.0),
            thin: false,
            tint: Color::grey(1.0),
            tint_distance: 1.0,
            clearcoat: Texture::grey(0.0),
            clearcoat_roughness: Texture::grey(0.0),
            clearcoat_relief: None,
            sheen_color: Texture::grey(0.0),
            sheen_roughness: Texture::grey(0.5),
            anisotropy: Texture::grey(0.0),
            anisotropy_rotation: 0.0,
            anisotropy_direction: None,
        }
    }
}

impl From<Principled> for crate::Model {
    fn from(principled: Principled) -> Self {
        Self::Principled(Box::new(principled))
    }
}
