//! Participating media: fog, smoke and murky liquids.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Asset, Color, Transform};

/// The name of empty space. It always exists, and cannot be a key of [`Scene::media`](crate::Scene::media).
pub const VACUUM: &str = "vacuum";

/// Matter that absorbs and scatters light along its way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Medium {
    /// Absorption plus scattering, for each unit of length in the world.
    pub extinction: Color,
    /// The share of the extinction that is scattering.
    pub albedo: Color,
    /// Henyey and Greenstein's g, the mean cosine of scattering: above −1 (backward) and below 1 (forward).
    pub anisotropy: f32,
    /// A factor on `extinction`, which is zero outside its box.
    pub density: Option<Volume>,
    /// A factor on `albedo`. Outside its box it has the value of the nearest point inside.
    pub albedo_map: Option<Volume>,
}

impl Default for Medium {
    fn default() -> Self {
        Self {
            extinction: Color::grey(1.0),
            albedo: Color::grey(0.8),
            anisotropy: 0.0,
            density: None,
            albedo_map: None,
        }
    }
}

/// A grid that fills a box.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Volume {
    /// The file or data.
    pub grid: Asset<Grid>,
    /// From the unit cube, with corners at 0 and 1, to the world.
    #[serde(default, skip_serializing_if = "Transform::is_empty")]
    pub transform: Transform,
    /// How values between the voxels' centres are found.
    #[serde(default)]
    pub filter: VolumeFilter,
    /// What interpolation sees past the centres of the outer voxels.
    #[serde(default)]
    pub edge: VolumeEdge,
}

/// How values between the voxels' centres are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum VolumeFilter {
    /// By blending the eight nearest voxels.
    #[default]
    Trilinear,
    /// The nearest voxel is taken.
    Nearest,
}

/// What interpolation sees past the centres of the outer voxels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum VolumeEdge {
    /// The outer voxels again.
    #[default]
    Clamp,
    /// Voxels of zero, so that a face of the box has half the value of the voxel behind it.
    Zero,
}

/// Voxels. Along an axis of n, the centre of voxel i lies at (i + ½) / n.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Grid {
    /// The voxels along x, y and z; at least 1 each.
    pub size: [u32; 3],
    /// 1 for grey, or 3 for red, green and blue.
    #[serde(default = "crate::native::defaults::channels")]
    pub channels: u32,
    /// Each voxel's channels, with x running fastest and z slowest. They are finite and not negative.
    pub values: Vec<f32>,
}
