//! What the stages of one step hand to each other.

use core::mem::offset_of;

use super::lane::layout;
use super::queue::{Path, Record};
use super::{Column, Store};
use crate::bsdf::{BsdfSample, BsdfValue, Parameters};
use crate::distribution::Branches;
use crate::geometry::{Hit, Object, Placement, Primitive, Quadric, Ray, Rounding, Surface, Vertex};
use crate::guiding::{Fork, Mixture, Place, Prospect};
use crate::integrator::{LightVertex, NearSide, Trail, Weighing};
use crate::light::{Descent, Highlight, Light, LightNode, LightSample, Outline, SkyShare};
use crate::material::Tilt;
use crate::math::{Frame, Rgb, Vec2, Vec3};
use crate::round::Photon;
use crate::texture::{Footprint, ImageTexture, SolidPoint, VertexPoint};

/// The ray that arrived.
pub const RAY: Column<Ray> = ARRIVED.field(offset_of!(Record, ray));
/// The path that arrived.
pub const PATH: Column<Path> = ARRIVED.field(offset_of!(Record, path));
/// Where the ray ended.
pub const HIT: Column<Hit> = ARRIVED.field(offset_of!(Record, hit));
/// The part of the material there.
pub const PART: Column<u32> = ARRIVED.field(offset_of!(Record, part));

layout! {
    Store::Scratch;
    /// The path's record as it came from the queue.
    ARRIVED: Record,
    /// Its trail.
    TRAIL: Trail,
    /// A position on the film.
    FILM_POINT: Vec2,
    /// The time of a path that is being started.
    TIME: f32,
    /// The entry of a table that is to be fetched.
    INDEX: u32,
    /// The primitive at the hit.
    PRIMITIVE: Primitive,
    /// Its object.
    OBJECT: Object,
    /// Its corners, if it is a triangle.
    CORNERS: [Vertex; 3],
    /// Its shape, if it is not.
    QUADRIC: Quadric,
    /// Where its instance is.
    PLACEMENT: Placement,
    /// The ray in the space of the instance.
    LOCAL_RAY: Ray,
    /// The surface at the hit.
    SURFACE: Surface,
    /// The same point, if it passes for part of a round surface.
    ROUNDED: Rounding,
    /// From there to where lifted rays start.
    LIFT: Vec3,
    /// The same point, for solid textures.
    SOLID: SolidPoint,
    /// The same point, for what only some meshes have at their vertices.
    BETWEEN: VertexPoint,
    /// What the ray adds to its sample.
    FOUND: Rgb,
    /// What a shadow ray adds to it, once it has been traced.
    UNBLOCKED: Rgb,
    /// How the light of a ray or a shadow ray was weighted.
    WEIGHING: Weighing,
    /// The chance that Russian roulette gave the path.
    SURVIVAL: f32,
    /// The texture that is being read, or [`NONE`](crate::NONE).
    TEXTURE: u32,
    /// The picture that it reads.
    IMAGE: ImageTexture,
    /// Where it reads that.
    IMAGE_UV: Vec2,
    /// The pixels of it that are blended.
    FOOTPRINT: Footprint,
    /// Their words, for a picture of bytes.
    TEXELS: [u32; 4],
    /// Their colours, for the sky.
    FLOAT_TEXELS: [Rgb; 4],
    /// The texture's colour.
    COLOR: Rgb,
    /// The model's parameters; see [`Column::as_type`].
    BSDF: Parameters,
    /// What a relief did to the shading normal.
    TILT: Tilt,
    /// The model that is not in use: that of a light vertex, or the version with or without its diffuse lobe.
    OTHER_BSDF: Parameters,
    /// The model's frame.
    FRAME: Frame,
    /// Back along the ray, in that frame.
    VIEW: Vec3,
    /// The last point drawn from the sampler.
    POINT: [f32; 4],
    /// What a distribution is searched for.
    UNIFORM: f32,
    /// The node that the search has reached.
    BRANCH: Branches,
    /// The number of that node within its level; in the end, the entry found.
    CHOICE: u32,
    /// A row and column of the sky's cells.
    SKY_CELL: [u32; 2],
    /// The part of the unit square that picks it.
    SKY_SHARE: SkyShare,
    /// The sine of a direction's angle from the sky's pole.
    SKY_SINE: f32,
    /// The density with which the sky is chosen and sampled in the ray's direction.
    SKY_PDF: f32,
    /// The directions that a metal reflects.
    HIGHLIGHT: Highlight,
    /// The walk down the tree of lights.
    DESCENT: Descent,
    /// The node that it has reached.
    LIGHT_NODE: LightNode,
    /// The light chosen for a shadow ray.
    LIGHT: Light,
    /// How it looks from the vertex, if it is flat.
    OUTLINE: Outline,
    /// The point of that outline towards which the sample lies.
    POLYGON_EDGE: Vec3,
    /// What that light sends.
    LIGHT_SAMPLE: LightSample,
    /// The model's response to it.
    RESPONSE: BsdfValue,
    /// The value of all its lobes, where `RESPONSE` is of those that are followed.
    WHOLE_VALUE: Rgb,
    /// The chance that the model picks a lobe that is not a delta.
    SPREAD_CHANCE: f32,
    /// Where the path goes on, in the model's frame.
    SCATTERED: BsdfSample,
    /// What decides the vertex's cell.
    PLACE: Place,
    /// The fork that the search for it has reached.
    FORK: Fork,
    /// The cell.
    CELL: u32,
    /// What paths from there have found.
    PROSPECT: Prospect,
    /// Where they found it.
    MIXTURE: Mixture,
    /// The [importance](crate::guiding::Visit::importance) of the path.
    IMPORTANCE: f32,
    /// What the vertex's shadow rays would add if none were blocked.
    OFFERED: f32,
    /// The model's own density for `SCATTERED`.
    MODEL_PDF: f32,
    /// The point drawn before `POINT`.
    OTHER_POINT: [f32; 4],
    /// A direction in the model's frame for which both densities are wanted, or one in the sky's.
    ONWARD: Vec3,
    /// The density of turning back from `ONWARD` to `VIEW`.
    REVERSE_PDF: f32,
    /// The light vertex that is being stored or connected to.
    FAR: LightVertex,
    /// The camera vertex's part of that connection.
    NEAR_SIDE: NearSide,
    /// Its `VIEW`, while the light vertex's is in use.
    OTHER_VIEW: Vec3,
    /// The photon that is being stored.
    PHOTON: Photon,
}
