//! The scene description: plain data that knows no foreign format and no algorithm.
//!
//! Space is right-handed with y up, angles are degrees, and colours are linear RGB with the sRGB primaries.

mod asset;
mod camera;
mod light;
mod material;
mod object;
mod settings;
mod texture;
mod transform;

use std::collections::BTreeMap;

pub use asset::*;
pub use camera::*;
pub use light::*;
pub use material::*;
pub use object::*;
pub use settings::*;
pub use texture::*;
pub use transform::*;

/// Everything that decides a picture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// The point of view.
    pub camera: Camera,
    /// The picture's size and pixel filter.
    pub film: Film,
    /// How many samples are taken, and how they are placed.
    pub sampler: Sampler,
    /// The light transport algorithm.
    pub integrator: Integrator,
    /// Materials that objects refer to by name.
    pub materials: BTreeMap<String, Material>,
    /// The surfaces.
    pub objects: Vec<Object>,
    /// Sets of objects that are drawn only through `instances`.
    pub groups: BTreeMap<String, Vec<Object>>,
    /// Placed copies of groups, which share their geometry.
    pub instances: Vec<Instance>,
    /// Lights that have no surface.
    pub lights: Vec<Light>,
    /// The light that arrives from infinitely far away.
    pub environment: Option<Environment>,
}
