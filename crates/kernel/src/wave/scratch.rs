//! What the stages of one step hand to each other.

use super::Store;
use super::lane::layout;
use super::queue::Path;
use crate::bsdf::{Bsdf, BsdfSample, BsdfValue, Input};
use crate::geometry::{Hit, Placement, Ray, Surface, Vertex};
use crate::light::{Light, LightSample};
use crate::material::Tilt;
use crate::math::{Frame, Rgb, Vec2, Vec3};

layout! {
    Store::Scratch;
    /// The centre of a new path's pixel.
    PIXEL: Vec2,
    /// The ray that arrived.
    RAY: Ray,
    /// The path that arrived.
    PATH: Path,
    /// Where the ray ended.
    HIT: Hit,
    /// The part of the material there.
    PART: u32,
    /// The light there, or [`NONE`](crate::NONE).
    OWN_LIGHT: u32,
    /// The triangle there.
    CORNERS: [Vertex; 3],
    /// The `side` of its object.
    SIDE: f32,
    /// Where its instance is.
    PLACEMENT: Placement,
    /// The ray in the space of the instance.
    LOCAL_RAY: Ray,
    /// The surface there.
    SURFACE: Surface,
    /// What the ray adds to its sample.
    FOUND: Rgb,
    /// The model's parameters; see [`Column::as_type`](super::Column::as_type).
    BSDF: [u32; size_of::<Bsdf>() / 4],
    /// 1 if the model's back is like its front.
    TWO_SIDED: u32,
    /// The textures' values for the model's inputs.
    INPUTS: [Rgb; Input::ALL.len()],
    /// A bit for each input that has one.
    TEXTURED_INPUTS: u32,
    /// What a relief did to the shading normal.
    TILT: Tilt,
    /// The model's frame.
    FRAME: Frame,
    /// Back along the ray, in that frame.
    VIEW: Vec3,
    /// The last point drawn from the sampler.
    POINT: [f32; 4],
    /// The light chosen for a shadow ray.
    LIGHT: Light,
    /// The point picked in the environment map, and the probability of its cell.
    SKY_POINT: [f32; 3],
    /// What that light sends.
    LIGHT_SAMPLE: LightSample,
    /// The model's response to it.
    RESPONSE: BsdfValue,
    /// Where the path goes on, in the model's frame.
    SCATTERED: BsdfSample,
}
