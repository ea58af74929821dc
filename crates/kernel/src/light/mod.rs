//! Lights. Each is a unit shape or source under an affine map; every triangle of a mesh is a light of its own.

pub mod area;
mod emission;
mod environment;
pub mod point;
mod polygon;
mod pose;
mod receiver;
pub mod sphere;
mod target;
mod tree;

use bytemuck::{Pod, Zeroable};
pub use emission::Emission;
pub use environment::{Environment, SkyShare};
pub use polygon::Outline;
pub use receiver::{Highlight, Receiver};
pub use target::Target;
pub use tree::{Cluster, Descent, LightNode, LightTree};

use crate::geometry::{Hit, Object, Surface, triangle};
use crate::integrator::{Flow, Follow};
use crate::math::{Affine, Rgb, Vec3};
use crate::texture::TexturePoint;
use crate::{NONE, SceneView, Span};

/// What a light is before its map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct LightKind(u32);

impl LightKind {
    /// The triangle of the origin and the x and y axes.
    pub const TRIANGLE: Self = Self(0);
    /// The square that the x and y axes span.
    pub const PARALLELOGRAM: Self = Self(1);
    /// The unit disk.
    pub const DISK: Self = Self(2);
    /// The unit sphere, shining outwards.
    pub const SPHERE: Self = Self(3);
    /// The unit sphere, shining inwards.
    pub const DOME: Self = Self(4);
    /// The unit cylinder.
    pub const CYLINDER: Self = Self(5);
    /// The origin, shining everywhere.
    pub const POINT: Self = Self(6);
    /// The origin, shining along z. The lengths of x and y are its outer and inner half angle.
    pub const SPOT: Self = Self(7);
    /// Parallel light that travels along z.
    pub const DIRECTIONAL: Self = Self(8);
    /// The sky.
    pub const ENVIRONMENT: Self = Self(9);

    /// The kinds that have corners.
    pub const POLYGONS: u32 = Self::TRIANGLE.bit() | Self::PARALLELOGRAM.bit();
    /// The kinds that lie in the xy plane.
    pub const FLAT: u32 = Self::POLYGONS | Self::DISK.bit();
    /// The curved kinds that are sampled by area.
    pub const CURVED: u32 = Self::DOME.bit() | Self::CYLINDER.bit();
    /// The kinds that no ray can meet.
    pub const DELTA: u32 = Self::POINT.bit() | Self::SPOT.bit() | Self::DIRECTIONAL.bit();
    /// The kinds that are infinitely far away.
    pub const DISTANT: u32 = Self::DIRECTIONAL.bit() | Self::ENVIRONMENT.bit();

    /// This kind alone, as a set.
    #[inline(always)]
    pub const fn bit(self) -> u32 {
        1 << (self.0 & 31)
    }

    /// Whether it is in a set of kinds.
    #[inline(always)]
    pub const fn is_in(self, kinds: u32) -> bool {
        self.bit() & kinds != 0
    }
}

/// A light.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Light {
    /// What it is.
    pub kind: LightKind,
    /// Where it is. A flat light shines to the side of x × y times `side`, and has no use for z.
    pub to_world: Affine,
    /// 1 or −1: the side that shines, of a flat light or a cylinder. For a spot, its [falloff](point::falloff).
    pub side: f32,
    /// Its radiance, intensity or irradiance.
    pub color: Rgb,
    /// The chance that it is chosen.
    pub probability: f32,
    /// How far off its surface shadow rays end.
    pub error: f32,
    /// A texture that multiplies `color`, or [`NONE`].
    pub texture: u32,
    /// Its primitive, for a light that has a surface.
    pub primitive: u32,
    /// Its sweeps. If it has any, it is yet to be [posed](Light::posed).
    pub motion: Span,
    /// 1 if its back shines too, else 0. A sphere that does is a dome.
    pub both_sides: u32,
}

/// Light that arrives at a point from a sampled direction, if nothing is in the way.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct LightSample {
    /// Towards the light.
    pub direction: Vec3,
    /// How far it is; [`Ray::UNBOUNDED`](crate::geometry::Ray::UNBOUNDED) for the sky and the sun.
    pub distance: f32,
    /// The radiance over the density, before the light's texture.
    pub weight: Rgb,
    /// The density, given the light; infinite for one that no ray can meet.
    pub pdf_solid_angle: f32,
    /// The normal of the light's surface there, or zero.
    pub normal: Vec3,
    /// The point of the unit shape, or of a spot light's slide.
    pub local: Vec3,
}

impl Light {
    /// The density with which this light's surface is sampled from `from` at a point with the given front normal.
    #[inline(always)]
    pub fn pdf_solid_angle(&self, from: Vec3, direction: Vec3, distance: f32, surface: &Surface) -> f32 {
        if self.kind == LightKind::SPHERE {
            sphere::pdf_solid_angle(self, from, direction)
        } else {
            area::pdf_area(self, surface.normal) * distance * distance / surface.normal.dot(direction).abs()
        }
    }
}

impl SceneView<'_> {
    /// The number of the light at a hit on an object that emits.
    #[inline(always)]
    pub fn light_at(&self, object: &Object, hit: &Hit) -> u32 {
        let within = (hit.primitive - object.first_primitive) * object.light_step;
        self.instances.at(hit.instance).first_light + object.first_light + within
    }

    /// Whether flat lights are sampled by their [`Outline`]. Bidirectional weights and Whitted's centres go by area.
    #[inline(always)]
    pub fn samples_polygons(&self) -> bool {
        self.features.has_light(LightKind::POLYGONS)
            && self.settings.flow != Flow::Join
            && self.settings.follow != Follow::Mirrors
    }

    /// A light's texture at a point of its unit shape or slide.
    #[inline(always)]
    pub fn light_tint(&self, light: &Light, local: Vec3) -> Rgb {
        if light.texture == NONE {
            return Rgb::WHITE;
        }
        let primitive = self.primitives.at(light.primitive);
        let point = if light.kind == LightKind::SPOT {
            TexturePoint::flat(local.truncate())
        } else if let Some(quadric) = primitive.quadric() {
            let quadric = self.quadrics.at(quadric);
            self.texture_point(primitive, &quadric.placement.world_surface(&quadric.kind.surface(local, 1.0)))
        } else {
            self.texture_point(primitive, &triangle::surface(&self.corners(primitive), local.truncate(), 1.0))
        };
        self.textures.color(light.texture, point)
    }
}
