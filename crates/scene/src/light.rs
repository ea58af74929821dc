//! Lights that have no surface.

use glam::Vec3;

use crate::{Asset, Color, Image, Texture, Transform};

/// A light at a point, or from one direction.
#[derive(Clone, Debug, PartialEq)]
pub enum Light {
    /// Shines equally in all directions.
    Point {
        /// Where it is.
        position: Vec3,
        /// Power per steradian.
        intensity: Color,
    },
    /// Shines within a cone.
    Spot {
        /// Where it is.
        position: Vec3,
        /// The axis of the cone.
        direction: Vec3,
        /// Power per steradian on the axis.
        intensity: Color,
        /// The half angle beyond which it is dark.
        angle: f32,
        /// The half angle up to which it is at full strength; it fades linearly in angle from there.
        /// By default three quarters of `angle`.
        inner_angle: Option<f32>,
        /// A slide that it projects: the unit square of UV spans the cone, u along `direction` × `up`, v along `up`.
        texture: Option<Texture>,
        /// The direction of the slide's top.
        up: Vec3,
    },
    /// Parallel light, as of a sun without size.
    Directional {
        /// The direction in which the light travels.
        direction: Vec3,
        /// The irradiance on a plane that faces it.
        irradiance: Color,
    },
}

/// A sky around the scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Environment {
    /// The radiance of a constant sky, or a factor on `image`.
    pub radiance: Color,
    /// A latitude-longitude map: the top is +y, the centre +z, a quarter of the way across is +x.
    pub image: Option<Asset<Image>>,
    /// Whether the first and last rows lie on the poles, instead of half a pixel from them.
    pub rows_on_poles: bool,
    /// Turns or mirrors the map. Translation has no effect.
    pub transform: Transform,
}

impl Default for Environment {
    fn default() -> Self {
        Self { radiance: Color::grey(1.0), image: None, rows_on_poles: false, transform: Transform::default() }
    }
}
