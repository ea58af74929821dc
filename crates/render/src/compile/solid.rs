//! What solid textures need to know of the geometry.

use etendue_kernel::math::Affine;
use glam::{DAffine3, DMat3};

use super::geometry::Source;
use super::shapes::{Form, is_invertible};
use super::single_precision;
use crate::Error;

/// For each object, the map from the space of its group to that in which its shape was described.
pub fn object_spaces(sources: &[Source]) -> Result<Vec<Affine>, Error> {
    let space = |source: &Source| {
        let (_, own_map) = Form::of(&source.object.shape, DAffine3::IDENTITY)?;
        Ok(single_precision(own_map * pseudoinverse(source.map)))
    };
    sources.iter().map(space).collect()
}

/// The third texture coordinate of each vertex, or nothing if no mesh has one.
pub fn third_coordinates(sources: &[Source]) -> Vec<f32> {
    let meshes = || sources.iter().filter_map(|source| source.form.mesh());
    if meshes().all(|mesh| mesh.ws.is_empty()) {
        return Vec::new();
    }
    meshes().flat_map(|mesh| mesh.ws.iter().copied().chain(std::iter::repeat(0.0)).take(mesh.positions.len())).collect()
}

/// The inverse or, of a map that flattens, the way back to the nearest point to the origin (Tikhonov's limit).
fn pseudoinverse(map: DAffine3) -> DAffine3 {
    if is_invertible(&map) {
        return map.inverse();
    }
    let gram = map.matrix3.transpose() * map.matrix3;
    let damping = 1e-10 * (gram.x_axis.x + gram.y_axis.y + gram.z_axis.z) + 1e-60;
    let back = (gram + DMat3::IDENTITY * damping).inverse() * map.matrix3.transpose();
    DAffine3::from_mat3_translation(back, -(back * map.translation))
}
