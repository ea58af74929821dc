//! The point of view.

use glam::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{CameraKeyframe, Transform};

/// A pinhole, thin-lens or orthographic camera. Image right is the viewing direction crossed with `up`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Camera {
    /// What `--camera` knows it by.
    pub name: Option<String>,
    /// How rays leave the camera.
    #[serde(rename = "type")]
    pub projection: Projection,
    /// The centre of the lens.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// A point in the middle of the picture.
    #[schemars(with = "[f32; 3]")]
    pub look_at: Vec3,
    /// A direction that points up in the picture.
    #[schemars(with = "[f32; 3]")]
    pub up: Vec3,
    /// Moves the camera after the three keys above have placed it. It may mirror or scale.
    #[serde(skip_serializing_if = "Transform::is_empty")]
    pub transform: Transform,
    /// The full angle of a perspective view along `fov_axis`.
    pub fov: f32,
    /// The full extent of an orthographic view along `fov_axis`, in scene units.
    pub view_size: f32,
    /// The axis of the picture that `fov` or `view_size` spans.
    pub fov_axis: FovAxis,
    /// The radius of the lens; 0 is a pinhole.
    pub aperture_radius: f32,
    /// The depth of the sharp plane; by default that of `look_at`.
    pub focus_distance: Option<f32>,
    /// Moves the view right and up, in fractions of the picture's width and height.
    #[schemars(with = "[f32; 2]")]
    pub shift: Vec2,
    /// The depth at which camera rays start.
    pub near: f32,
    /// The depth at which camera rays end.
    pub far: Option<f32>,
    /// The medium that it is in; by default that of the shapes around it, or else the atmosphere.
    pub medium: Option<String>,
    /// How it changes with time.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keyframes: Vec<CameraKeyframe>,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            name: None,
            projection: Projection::Perspective,
            position: Vec3::new(0.0, 0.0, 5.0),
            look_at: Vec3::ZERO,
            up: Vec3::Y,
            transform: Transform::default(),
            fov: 40.0,
            view_size: 2.0,
            fov_axis: FovAxis::Y,
            aperture_radius: 0.0,
            focus_distance: None,
            shift: Vec2::ZERO,
            near: 0.0,
            far: None,
            medium: None,
            keyframes: Vec::new(),
        }
    }
}

/// How rays leave the camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Projection {
    /// From a pinhole or a thin lens.
    Perspective,
    /// In parallel.
    Orthographic,
}

/// The axis along which the field of view is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FovAxis {
    /// The width.
    X,
    /// The height.
    Y,
    /// From corner to corner.
    Diagonal,
    /// The shorter side.
    Smaller,
    /// The longer side.
    Larger,
}

impl FovAxis {
    /// Its length in a picture of this width and height.
    pub fn span(self, size: glam::DVec2) -> f64 {
        match self {
            Self::X => size.x,
            Self::Y => size.y,
            Self::Diagonal => size.length(),
            Self::Smaller => size.min_element(),
            Self::Larger => size.max_element(),
        }
    }
}
