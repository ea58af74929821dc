//! Lights that have no surface.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::native::{defaults, schema};
use crate::{Asset, Color, Daylight, Image, Keyframe, Texture, Transform};

/// A light at a point, or from one direction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Light {
    /// Shines equally in all directions.
    Point {
        /// Where it is.
        #[serde(default)]
        #[schemars(with = "[f32; 3]")]
        position: Vec3,
        /// Power per steradian.
        #[serde(default = "defaults::white")]
        intensity: Color,
        /// Moves that apply to `position`.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        keyframes: Vec<Keyframe>,
    },
    /// Shines within a cone.
    Spot {
        /// Where it is.
        #[serde(default)]
        #[schemars(with = "[f32; 3]")]
        position: Vec3,
        /// The axis of the cone.
        #[serde(default = "defaults::down")]
        #[schemars(with = "[f32; 3]")]
        direction: Vec3,
        /// Power per steradian on the axis.
        #[serde(default = "defaults::white")]
        intensity: Color,
        /// The half angle beyond which it is dark.
        #[serde(default = "defaults::spot_angle")]
        angle: f32,
        /// The half angle up to which it is at full strength; by default three quarters of `angle`.
        inner_angle: Option<f32>,
        /// How it fades from `inner_angle` to `angle`.
        #[serde(default)]
        falloff: Falloff,
        /// A slide that it projects: the unit square of UV spans the cone, u along `direction` × `up`, v along `up`.
        texture: Option<Texture>,
        /// The direction of the slide's top. For a light that points straight up or down, the default stands for −z.
        #[serde(default = "defaults::up")]
        #[schemars(with = "[f32; 3]")]
        up: Vec3,
        /// Moves that apply to `position`, `direction` and `up`.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        keyframes: Vec<Keyframe>,
    },
    /// Parallel light, as of a sun without size.
    Directional {
        /// The direction in which the light travels.
        #[serde(default = "defaults::down")]
        #[schemars(with = "[f32; 3]")]
        direction: Vec3,
        /// The irradiance on a plane that faces it.
        #[serde(default = "defaults::white")]
        irradiance: Color,
        /// Moves that apply to `direction`.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        keyframes: Vec<Keyframe>,
    },
}

impl Light {
    /// How it moves.
    pub fn keyframes(&self) -> &[Keyframe] {
        let (Self::Point { keyframes, .. } | Self::Spot { keyframes, .. } | Self::Directional { keyframes, .. }) = self;
        keyframes
    }
}

/// How a spot light fades towards its rim.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Falloff {
    /// Linearly in the angle, as in Mitsuba.
    #[default]
    Linear,
    /// As 3t² − 2t³, where t is linear in the angle's cosine, as in pbrt-v4.
    Smooth,
    /// As t², as in glTF.
    Quadratic,
    /// As t⁴, as in pbrt-v3.
    Quartic,
}

/// A sky around the scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Environment {
    /// The radiance of a constant sky, or a factor on `image` or `daylight`.
    pub radiance: Color,
    /// A picture of all directions.
    pub image: Option<Asset<Image>>,
    /// How it holds them. By default by latitude and longitude, but a picture that is about square must say.
    pub layout: Option<Layout>,
    /// A clear sky, in place of a picture.
    pub daylight: Option<Daylight>,
    /// Whether the first and last rows of a latitude-longitude map lie on the poles, instead of half a pixel from them.
    pub rows_on_poles: bool,
    /// Turns or mirrors the map. Translation has no effect.
    #[serde(skip_serializing_if = "Transform::is_empty")]
    pub transform: Transform,
    /// Turns that apply after `transform`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keyframes: Vec<Keyframe>,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            radiance: Color::grey(1.0),
            image: None,
            layout: None,
            daylight: None,
            rows_on_poles: false,
            transform: Transform::default(),
            keyframes: Vec::new(),
        }
    }
}

/// How a picture holds all directions. In each, the centre is +z and the top is +y.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(transform = schema::alias("latlong"), transform = schema::alias("equirectangular"))]
pub enum Layout {
    /// By latitude and longitude, with +x a quarter of the way across.
    #[serde(alias = "latlong", alias = "equirectangular")]
    LatLong,
    /// Debevec's light probe: a disk whose radius grows evenly with the angle from +z, with +x to the right.
    Angular,
    /// A mirror ball that fills the picture, seen from far along +z.
    MirrorBall,
    /// Clarberg's octahedral map of equal areas, with +x to the right and −z in the corners.
    EqualArea,
}
