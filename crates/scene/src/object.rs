//! Surfaces and their placement.

use glam::Vec3;

use crate::{Asset, MaterialRef, Mesh, Texture, Transform};

/// A shape with its material, placed in the scene or in a group.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// A label for messages.
    pub name: Option<String>,
    /// The geometry.
    pub shape: Shape,
    /// Any affine map. A mirroring one leaves an outward front outward.
    pub transform: Transform,
    /// By default grey diffuse, or black if the object emits.
    pub material: Option<MaterialRef>,
    /// The radiance that leaves the front.
    pub emission: Option<Texture>,
    /// Swaps front and back.
    pub flip_normals: bool,
}

impl From<Shape> for Object {
    fn from(shape: Shape) -> Self {
        Self { name: None, shape, transform: Transform::default(), material: None, emission: None, flip_normals: false }
    }
}

/// Geometry, before its object's transform. Below, φ is the angle around z from +x, in turns.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Triangles.
    Mesh {
        /// The file or data.
        mesh: Asset<Mesh>,
        /// Which mesh, in a file that holds several.
        index: u32,
        /// Where shading normals come from.
        shading: Shading,
        /// Replaces each texture coordinate v by 1 − v.
        flip_v: bool,
    },
    /// A sphere with u = φ, and v from 0 at the +z pole to 1 at the −z pole.
    Sphere {
        /// Its centre.
        center: Vec3,
        /// Its radius.
        radius: f32,
    },
    /// A rectangle around the origin in the xy plane, facing +z, with u along x and v along y.
    Rectangle {
        /// Its extent along x and y; 2 by default.
        size: [f32; 2],
    },
    /// A disk around the origin in the xy plane, facing +z, with u from centre to rim and v = φ.
    Disk {
        /// Its radius.
        radius: f32,
    },
    /// A box around the origin, each face with the whole unit square of UV.
    Cube {
        /// Its extent along each axis; 2 by default.
        size: Vec3,
    },
    /// A tube without caps, with u around it and v from `start` to `end`.
    Cylinder {
        /// One end of its axis.
        start: Vec3,
        /// The other end.
        end: Vec3,
        /// Its radius.
        radius: f32,
    },
}

/// Where a mesh's shading normals come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shading {
    /// The mesh's normals or, if it has none, the angle-weighted mean of the faces at each vertex.
    #[default]
    Smooth,
    /// Each face's own normal; the mesh's normals are ignored.
    Flat,
}

/// A placed copy of a group.
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    /// A key of [`Scene::groups`](crate::Scene::groups).
    pub group: String,
    /// Any affine map.
    pub transform: Transform,
}
