//! A mesh's vertices, moved into its group's space.

use etendue_kernel::geometry::{Vertex, triangle};
use etendue_kernel::math::{Direction, atan2};
use etendue_scene::{Mesh, Shading};
use glam::{DAffine3, DMat3, Vec2, Vec3};
use rayon::prelude::*;

/// Fills `vertices`. `side` is 1 if the front is to be where the moved corners run counter-clockwise, else −1.
pub fn place(mesh: &Mesh, map: DAffine3, shading: Shading, flip_v: bool, side: f32, vertices: &mut [Vertex]) {
    // Cofactors map normals even where the map is singular. They turn with the winding, as `side` does.
    let (x, y, z) = (map.x_axis, map.y_axis, map.z_axis);
    let normal_map = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * f64::from(side);
    let normals = if shading != Shading::Flat { &mesh.normals[..] } else { &[] };
    vertices.par_iter_mut().with_min_len(1 << 14).enumerate().for_each(|(index, vertex)| {
        let normal = |normal: &Vec3| (normal_map * normal.as_dvec3()).normalize_or_zero().as_vec3();
        let uv = |&uv: &Vec2| if flip_v { uv.with_y(1.0 - uv.y) } else { uv };
        *vertex = Vertex {
            position: map.transform_point3(mesh.positions[index].as_dvec3()).as_vec3(),
            normal: normals.get(index).map_or(Vec3::ZERO, normal),
            uv: mesh.uvs.get(index).map_or(Vertex::UNMAPPED, uv),
        };
    });
    if shading != Shading::Flat && normals.is_empty() {
        smooth(&mesh.triangles, side, vertices);
    }
}

/// Gives each vertex the mean normal of its faces, weighted by their angles there (Thürmer and Wüthrich 1998).
fn smooth(triangles: &[[u32; 3]], side: f32, vertices: &mut [Vertex]) {
    for corners in triangles {
        let [a, b, c] = corners.map(|corner| vertices[corner as usize].position);
        let scaled_normal = triangle::scaled_normal([a, b, c]);
        let normal = scaled_normal.unit_or(Vec3::ZERO);
        let cosines = [(b - a).dot(c - a), (c - b).dot(a - b), (a - c).dot(b - c)];
        for (&corner, cosine) in corners.iter().zip(cosines) {
            vertices[corner as usize].normal += normal * atan2(scaled_normal.dot(normal), cosine);
        }
    }
    for vertex in vertices {
        vertex.normal = vertex.normal.unit_or(Vec3::ZERO) * side;
    }
}
