//! Where textures get their coordinates. What a projection gives is stored in a mesh's vertices.

use std::f64::consts::{PI, TAU};

use etendue_scene::Mesh;
use glam::{Affine2, DAffine3, DVec3, Vec2, Vec3};

use crate::Error;
use crate::pbrt::names::Definition;

#[derive(Clone, Copy, PartialEq)]
pub enum Mapping {
    /// The surface's own coordinates.
    Uv,
    /// An affine function of the position in the world.
    Linear(DAffine3),
    /// Angles, in the space that this map from the world leads to.
    Spherical(DAffine3),
    Cylindrical(DAffine3),
}

impl Mapping {
    /// A texture's mapping, and the map that follows it.
    pub fn of(Definition { statement, to_world, .. }: &Definition) -> Result<(Self, Affine2), Error> {
        let pair =
            |u, v, default| Ok::<_, Error>(Vec2::new(statement.float(u, default)?, statement.float(v, default)?));
        let (from_world, shift) = (to_world.inverse(), Affine2::from_translation(pair("udelta", "vdelta", 0.0)?));
        let scale = Affine2::from_scale(pair("uscale", "vscale", 1.0)?);
        Ok(match statement.text("mapping")?.unwrap_or("uv") {
            "uv" => (Self::Uv, shift * scale),
            "planar" => {
                let (s, t) = (statement.point("v1", DVec3::X)?, statement.point("v2", DVec3::Y)?);
                let rows = glam::DMat3::from_cols(s, t, DVec3::ZERO).transpose();
                (Self::Linear(DAffine3::from_mat3(rows) * from_world), shift)
            }
            "spherical" => (Self::Spherical(from_world), Affine2::IDENTITY),
            "cylindrical" => (Self::Cylindrical(from_world), Affine2::IDENTITY),
            _ => return Err(statement.needs("a `mapping` of uv, planar, spherical or cylindrical")),
        })
    }

    /// The coordinates at a triangle's corners, which are given in the world.
    fn coordinates(self, corners: [DVec3; 3]) -> [DVec3; 3] {
        let turn = |point: DVec3| point.y.atan2(point.x) / TAU;
        let (mut coordinates, periodic) = match self {
            Self::Uv => return [DVec3::ZERO, DVec3::X, DVec3::X + DVec3::Y],
            Self::Linear(map) => return corners.map(|corner| map.transform_point3(corner)),
            Self::Spherical(map) => {
                let angles = |p: DVec3| DVec3::new(p.truncate().length().atan2(p.z) / PI, turn(p).rem_euclid(1.0), 0.0);
                (corners.map(|corner| angles(map.transform_point3(corner))), 1)
            }
            Self::Cylindrical(map) => {
                let unrolled = |point: DVec3| DVec3::new(0.5 + turn(point), point.z, 0.0);
                (corners.map(|corner| unrolled(map.transform_point3(corner))), 0)
            }
        };
        // A triangle across the seam goes the short way round.
        let first = coordinates[0][periodic];
        coordinates.iter_mut().for_each(|corner| corner[periodic] -= (corner[periodic] - first).round());
        coordinates
    }

    /// The mesh with three vertices for each triangle, and these coordinates at them.
    pub fn bake(self, mesh: &Mesh, to_world: DAffine3) -> Mesh {
        let corners = mesh.triangles.as_flattened();
        let spread = |all: &[Vec3]| corners.iter().filter_map(|&corner| all.get(corner as usize).copied()).collect();
        let positions: Vec<Vec3> = spread(&mesh.positions);
        let placed = |triangle: &[Vec3; 3]| triangle.map(|corner| to_world.transform_point3(corner.as_dvec3()));
        let coordinates = positions.as_chunks().0.iter().flat_map(|triangle| self.coordinates(placed(triangle)));
        let (uvs, mut ws): (_, Vec<f32>) = coordinates.map(|uvw| (uvw.truncate().as_vec2(), uvw.z as f32)).unzip();
        if ws.iter().all(|&w| w == 0.0) {
            ws = Vec::new();
        }
        let triangles = (0..mesh.triangles.len() as u32).map(|index| [0, 1, 2].map(|n| 3 * index + n)).collect();
        Mesh { positions, normals: spread(&mesh.normals), uvs, ws, triangles, ..Mesh::default() }
    }
}
