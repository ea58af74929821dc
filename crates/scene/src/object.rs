//! Surfaces and their placement.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::native::{defaults, forms, schema};
use crate::{Asset, Deformation, Keyframe, MaterialRef, Mesh, Texture, Transform};

/// A shape with its material, placed in the scene or in a group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "a table with a shape")]
#[schemars(transform = schema::lift_mesh, transform = schema::close_choices)]
pub struct Object {
    /// A label for messages.
    pub name: Option<String>,
    /// The geometry.
    #[serde(flatten, with = "forms::shape")]
    #[schemars(with = "Shape")]
    pub shape: Shape,
    /// Any affine map. A mirroring one leaves an outward front outward.
    #[serde(default, skip_serializing_if = "Transform::is_empty")]
    pub transform: Transform,
    /// Moves that apply after `transform`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keyframes: Vec<Keyframe>,
    /// How a mesh changes its shape with time.
    pub deformation: Option<Box<Deformation>>,
    /// By default grey diffuse, black if the object emits, or else invisible if it names a medium.
    pub material: Option<MaterialRef>,
    /// The radiance that leaves the front.
    pub emission: Option<Texture>,
    /// Whether `emission` also leaves the back.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub two_sided_emission: bool,
    /// The medium behind the surface; vacuum if only `exterior` is named. With neither, rays stay in their medium.
    pub interior: Option<String>,
    /// The medium in front of the surface; the atmosphere if only `interior` is named.
    pub exterior: Option<String>,
    /// Swaps front and back.
    #[serde(default)]
    pub flip_normals: bool,
}

impl From<Shape> for Object {
    fn from(shape: Shape) -> Self {
        Self {
            name: None,
            shape,
            transform: Transform::default(),
            keyframes: Vec::new(),
            deformation: None,
            material: None,
            emission: None,
            two_sided_emission: false,
            interior: None,
            exterior: None,
            flip_normals: false,
        }
    }
}

/// Geometry, before its object's transform. Below, φ is the angle around z from +x, in turns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Shape {
    /// Triangles.
    Mesh {
        /// The file or data.
        mesh: Asset<Mesh>,
        /// Which mesh, in a file that holds several.
        #[serde(default)]
        index: u32,
        /// Where shading normals come from.
        #[serde(default)]
        shading: Shading,
        /// Replaces each texture coordinate v by 1 − v.
        #[serde(default)]
        flip_v: bool,
    },
    /// A sphere with u = φ, and v from 0 at the +z pole to 1 at the −z pole.
    Sphere {
        /// Its centre.
        #[serde(default)]
        #[schemars(with = "[f32; 3]")]
        center: Vec3,
        /// Its radius.
        #[serde(default = "defaults::one")]
        radius: f32,
    },
    /// A rectangle around the origin in the xy plane, facing +z, with u along x and v along y.
    Rectangle {
        /// Its extent along x and y; 2 by default.
        #[serde(default = "defaults::square", deserialize_with = "forms::one_or_each::<_, _, f32, 2>")]
        #[schemars(with = "schema::OneOrEach<2>")]
        size: [f32; 2],
    },
    /// A disk around the origin in the xy plane, facing +z, with u from centre to rim and v = φ.
    Disk {
        /// Its radius.
        #[serde(default = "defaults::one")]
        radius: f32,
    },
    /// A box around the origin, each face with the whole unit square of UV.
    Cube {
        /// Its extent along each axis; 2 by default.
        #[serde(default = "defaults::cube", deserialize_with = "forms::one_or_each::<_, _, f32, 3>")]
        #[schemars(with = "schema::OneOrEach<3>")]
        size: Vec3,
    },
    /// A tube without caps, with u around it and v from `start` to `end`.
    Cylinder {
        /// One end of its axis.
        #[serde(default)]
        #[schemars(with = "[f32; 3]")]
        start: Vec3,
        /// The other end.
        #[serde(default = "defaults::up")]
        #[schemars(with = "[f32; 3]")]
        end: Vec3,
        /// Its radius.
        #[serde(default = "defaults::one")]
        radius: f32,
    },
}

/// Where a mesh's shading normals come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Shading {
    /// The mesh's normals or, if it has none, the angle-weighted mean of the faces at each vertex. Coarse faces
    /// pass for the round surface that those describe, with no jagged edge to their shade and no black outline.
    #[default]
    Smooth,
    /// The same normals on the faces as they are, as in Mitsuba and pbrt.
    Interpolated,
    /// Each face's own normal; the mesh's normals are ignored.
    Flat,
}

/// A placed copy of a group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Instance {
    /// A key of [`Scene::groups`](crate::Scene::groups).
    pub group: String,
    /// Any affine map.
    #[serde(default, skip_serializing_if = "Transform::is_empty")]
    pub transform: Transform,
    /// Moves that apply after `transform`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keyframes: Vec<Keyframe>,
    /// The number of a joint, whose move applies last.
    pub joint: Option<u32>,
}
