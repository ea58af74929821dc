//! The scene description: plain data that knows no foreign format and no algorithm.
//!
//! Space is right-handed with y up, angles are degrees, and colours are linear RGB with the sRGB primaries.

mod asset;
mod camera;
mod files;
mod key;
mod light;
mod material;
mod named;
mod object;
mod settings;
mod suggest;
mod texture;
mod transform;
mod validate;

use std::collections::BTreeMap;

pub use asset::*;
pub use camera::*;
pub use files::AssetMut;
pub use key::{Invalid, Key};
pub use light::*;
pub use material::*;
pub use named::{UnknownName, named_ior};
pub use object::*;
pub use settings::*;
pub use suggest::did_you_mean;
pub use texture::*;
pub use transform::*;
pub use validate::{
    MAX_FILM_PIXELS, MAX_FILTER_RADIUS, MAX_IMAGE_PIXELS, MAX_MATERIAL_LEAVES, MAX_SIDE, MAX_TEXTURE_DEPTH,
};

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
