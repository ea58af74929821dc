//! Every described shape as either triangles or a unit quadric.

use std::sync::LazyLock;

use etendue_kernel::geometry::QuadricKind;
use etendue_scene::{Mesh, Shading, Shape};
use glam::{DAffine3, DVec3, Vec2, Vec3};

use super::loaded;
use crate::Error;

/// A shape before its map.
#[derive(Clone, Copy)]
pub enum Form<'a> {
    Mesh {
        mesh: &'a Mesh,
        shading: Shading,
        flip_v: bool,
    },
    /// Two triangles. The first has the corners at uv (0, 0), (1, 0) and (0, 1).
    Rectangle,
    Quadric(QuadricKind),
}

impl<'a> Form<'a> {
    /// Shrinks it a little about its centre. An invisible boundary then does not lie in the floor or wall that it touches,
    /// where a ray would meet only one of the two.
    pub fn inset(&self) -> DAffine3 {
        let centre = match self {
            Self::Mesh { mesh, .. } if !mesh.positions.is_empty() => {
                let corner =
                    |pick: fn(Vec3, Vec3) -> Vec3| mesh.positions.iter().copied().fold(mesh.positions[0], pick);
                corner(Vec3::min).midpoint(corner(Vec3::max)).as_dvec3()
            }
            _ => DVec3::ZERO,
        };
        const INSET: f64 = 1e-4;
        DAffine3::from_translation(centre * INSET) * DAffine3::from_scale(DVec3::splat(1.0 - INSET))
    }

    /// A shape's form and the map that takes it into its group.
    pub fn of(shape: &'a Shape, transform: DAffine3) -> Result<(Self, DAffine3), Error> {
        let scale = |x: f32, y: f32, z: f32| DAffine3::from_scale(Vec3::new(x, y, z).as_dvec3());
        let (form, map) = match *shape {
            Shape::Mesh { ref mesh, shading, flip_v, .. } => {
                (Self::Mesh { mesh: loaded(mesh)?, shading, flip_v }, DAffine3::IDENTITY)
            }
            Shape::Rectangle { size: [x, y] } => (Self::Rectangle, scale(x / 2.0, y / 2.0, 1.0)),
            Shape::Cube { size } => {
                let form = Self::Mesh { mesh: &CUBE, shading: Shading::Flat, flip_v: false };
                (form, DAffine3::from_scale(size.as_dvec3() / 2.0))
            }
            Shape::Sphere { center, radius } => {
                let map = DAffine3::from_translation(center.as_dvec3()) * scale(radius, radius, radius);
                (Self::Quadric(QuadricKind::SPHERE), map)
            }
            Shape::Disk { radius } => {
                return Ok((Self::Quadric(QuadricKind::DISK), upright(transform * scale(radius, radius, 1.0))));
            }
            Shape::Cylinder { start, end, radius } => {
                let axis = end.as_dvec3() - start.as_dvec3();
                let (x, y) = axis.normalize_or(DVec3::Z).any_orthonormal_pair();
                let map = DAffine3::from_cols(x, y, axis, start.as_dvec3()) * scale(radius, radius, 1.0);
                (Self::Quadric(QuadricKind::CYLINDER), map)
            }
        };
        Ok((form, transform * map))
    }

    pub fn mesh(&self) -> Option<&'a Mesh> {
        match self {
            Self::Mesh { mesh, .. } => Some(mesh),
            Self::Rectangle => Some(&RECTANGLE),
            Self::Quadric(_) => None,
        }
    }

    pub fn vertex_count(&self) -> usize {
        self.mesh().map_or(0, |mesh| mesh.positions.len())
    }

    pub fn primitive_count(&self) -> usize {
        self.mesh().map_or(1, |mesh| mesh.triangles.len())
    }
}

/// −1 for a map that mirrors, else 1. One that flattens does not mirror, whichever way its determinant is rounded.
pub fn handedness(map: &DAffine3) -> f32 {
    if map.matrix3.determinant() < -1e-12 * largest_volume(map) { -1.0 } else { 1.0 }
}

/// Whether a map can be inverted in single precision.
pub fn is_invertible(map: &DAffine3) -> bool {
    let volume = map.matrix3.determinant().abs();
    (1e-36..1e36).contains(&volume) && volume > 1e-6 * largest_volume(map)
}

/// The determinant that a map would have if its axes were square to each other.
fn largest_volume(map: &DAffine3) -> f64 {
    map.x_axis.length() * map.y_axis.length() * map.z_axis.length()
}

/// The same map of the xy plane, with a z axis that is square to it and of its size.
fn upright(map: DAffine3) -> DAffine3 {
    let normal = map.x_axis.cross(map.y_axis);
    let z = normal.normalize_or_zero() * normal.length().sqrt() * f64::from(handedness(&map));
    DAffine3::from_cols(map.x_axis, map.y_axis, z, map.translation)
}

/// A square for each centre, u axis and v axis, facing away from the origin.
fn squares(faces: &[[Vec3; 3]]) -> Mesh {
    let mut mesh = Mesh::default();
    for &[centre, along_u, along_v] in faces {
        let first = mesh.positions.len() as u32;
        for uv in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
            mesh.positions.push(centre + along_u * (2.0 * uv.x - 1.0) + along_v * (2.0 * uv.y - 1.0));
            mesh.uvs.push(uv);
        }
        let outward = along_u.cross(along_v).dot(centre) >= 0.0;
        let triangles = if outward { [[0, 1, 2], [3, 2, 1]] } else { [[0, 2, 1], [3, 1, 2]] };
        mesh.triangles.extend(triangles.map(|corners| corners.map(|corner| first + corner)));
    }
    mesh
}

static RECTANGLE: LazyLock<Mesh> = LazyLock::new(|| squares(&[[Vec3::ZERO, Vec3::X, Vec3::Y]]));

static CUBE: LazyLock<Mesh> = LazyLock::new(|| {
    let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
    squares(&[[x, y, -z], [-x, y, z], [y, -x, -z], [-y, z, x], [z, y, x], [-z, -y, x]])
});
