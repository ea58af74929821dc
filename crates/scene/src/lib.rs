//! The scene description: plain data that knows no foreign format and no algorithm.
//!
//! Space is right-handed with y up, angles are degrees, and colours are linear RGB with the sRGB primaries.

mod accelerator;
mod animation;
mod asset;
mod camera;
mod daylight;
mod display;
mod files;
mod integrator;
mod key;
mod light;
mod material;
mod medium;
mod named;
mod native;
mod object;
mod principled;
mod settings;
mod spectrum;
mod suggest;
mod texture;
mod transform;
mod validate;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use accelerator::*;
pub use animation::*;
pub use asset::*;
pub use camera::*;
pub use daylight::*;
pub use display::*;
pub use files::{AssetMut, SharedData};
pub use integrator::*;
pub use key::{Invalid, Key, Place};
pub use light::*;
pub use material::*;
pub use medium::*;
pub use named::{UnknownName, named_ior};
pub use native::{ParseError, WriteError, line_of};
pub use object::*;
pub use principled::Principled;
pub use settings::*;
pub use spectrum::{Spectrum, XYZ_TO_RGB, planck};
pub use suggest::did_you_mean;
pub use texture::*;
pub use transform::*;
pub use validate::{
    MAX_FILM_PIXELS, MAX_FILTER_RADIUS, MAX_FRACTAL_ITERATIONS, MAX_FRAME, MAX_GRID_VALUES, MAX_IMAGE_PIXELS,
    MAX_JOINT_DEPTH, MAX_MATERIAL_LEAVES, MAX_SIDE, MAX_TEXTURE_DEPTH, MAX_UV_SETS,
};

/// Everything that decides a picture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    /// The medium that fills all space outside of shapes; by default none.
    pub atmosphere: Option<String>,
    /// The point of view.
    pub camera: Camera,
    /// Other points of view, which can be chosen when the scene is loaded.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cameras: Vec<Camera>,
    /// The picture's size and pixel filter.
    pub film: Film,
    /// Exposure and tone map, for pictures that are not linear.
    pub display: DisplayTransform,
    /// How many samples are taken, and how they are placed.
    pub sampler: Sampler,
    /// The light transport algorithm.
    pub integrator: Integrator,
    /// How rays find what they meet.
    pub accelerator: Accelerator,
    /// The clock of the keyframes, and the moment of the picture.
    #[serde(skip_serializing_if = "Animation::is_default")]
    pub animation: Animation,
    /// Materials that objects refer to by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub materials: BTreeMap<String, Material>,
    /// Participating media, which objects, the camera and `atmosphere` refer to by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub media: BTreeMap<String, Medium>,
    /// The surfaces.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub objects: Vec<Object>,
    /// Sets of objects that are drawn only through `instances`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub groups: BTreeMap<String, Vec<Object>>,
    /// Placed copies of groups, which share their geometry.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub instances: Vec<Instance>,
    /// Moving spaces, which instances and deforming meshes refer to by number.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub joints: Vec<Joint>,
    /// Lights that have no surface.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lights: Vec<Light>,
    /// The light that arrives from infinitely far away.
    pub environment: Option<Environment>,
}
