//! Masked sheets that are modelled as two layers, back to back.
//!
//! Mitsuba starts a ray a fixed distance beyond the surface that it passes, so it never sees a second layer within that
//! distance, and authors set their opacities by what it shows. Etendue has no such distance. To draw the same picture, such
//! a sheet is made invisible from behind, which leaves each ray one of its two layers.

use etendue_scene::{Material, MaterialRef, Mesh, Model, Object, Scene, Shape, Texture};
use foldhash::HashMap;
use glam::{DAffine3, DVec3};

/// Mitsuba's offset is this times one more than the largest coordinate.
const RAY_EPSILON: f64 = 1500.0 / (1 << 24) as f64;
/// The rest of a sheet's area may be its rim.
const LEAST_DOUBLED_SHARE: f64 = 0.99;
/// Bounds the search where a whole mesh is smaller than the offset.
const MOST_CORNERS_A_CELL: usize = 48;

/// Whether the scene has a mesh that might be such a sheet.
pub fn any_candidate(scene: &Scene) -> bool {
    scene.objects.iter().chain(scene.groups.values().flatten()).any(|object| is_candidate(object, &scene.materials))
}

type Materials = std::collections::BTreeMap<String, Material>;

fn is_candidate(object: &Object, materials: &Materials) -> bool {
    let material = match &object.material {
        Some(MaterialRef::Named(name)) => materials.get(name),
        Some(MaterialRef::Inline(material)) => Some(&**material),
        None => None,
    };
    let is_masked = material.is_some_and(|material| ![0.0, 1.0].map(Texture::grey).contains(&material.opacity));
    is_masked && object.emission.is_none() && matches!(object.shape, Shape::Mesh { .. })
}

/// Gives each such sheet, now loaded, one layer.
pub fn merge_layers(scene: &mut Scene) {
    // A group's size in the world is its instances' affair, so there only layers that all but coincide are merged.
    let in_groups = scene.groups.values_mut().flatten().map(|object| (object, RAY_EPSILON / 100.0));
    for (object, epsilon) in scene.objects.iter_mut().map(|object| (object, RAY_EPSILON)).chain(in_groups) {
        if is_candidate(object, &scene.materials)
            && let Shape::Mesh { mesh, .. } = &object.shape
            && mesh.data.as_ref().is_some_and(|mesh| is_doubled(mesh, object.transform.matrix(), epsilon))
            && let Some(front) = object.material.take()
        {
            let nothing =
                Material { opacity: Texture::grey(0.0), ..Model::Diffuse { color: Texture::grey(0.0) }.into() };
            let back = MaterialRef::Inline(Box::new(nothing));
            object.material = Some(MaterialRef::Inline(Box::new(Model::Sides { front, back }.into())));
        }
    }
}

/// Whether nearly every face has, within the offset of each corner, a corner of a face that looks the other way.
fn is_doubled(mesh: &Mesh, to_world: DAffine3, epsilon: f64) -> bool {
    let positions: Vec<DVec3> =
        mesh.positions.iter().map(|point| to_world.transform_point3(point.as_dvec3())).collect();
    let offset = |point: DVec3| epsilon * (1.0 + point.abs().max_element());
    let cell_size = 2.0 * positions.iter().copied().map(offset).fold(epsilon, f64::max);
    let cell_of = |point: DVec3| (point / cell_size).floor().to_array().map(|coordinate| coordinate as i64);
    let faces = mesh.triangles.iter().map(|corners| {
        let [a, b, c] = corners.map(|corner| positions[corner as usize]);
        ([a, b, c], (b - a).cross(c - a).normalize_and_length())
    });

    let mut cells: HashMap<[i64; 3], Vec<(DVec3, DVec3)>> = HashMap::default();
    let mut whole_area = 0.0;
    for (corners, (normal, area)) in faces.clone().filter(|(_, (_, area))| *area > 0.0) {
        whole_area += area;
        for corner in corners {
            cells.entry(cell_of(corner)).or_default().push((corner, normal));
        }
    }
    let has_twin = |corner: DVec3, normal: DVec3| {
        let [x, y, z] = cell_of(corner - cell_size / 2.0);
        let around = (0..8).filter_map(|n| cells.get(&[x + (n & 1), y + (n >> 1 & 1), z + (n >> 2)]));
        let mut others = around.flat_map(|cell| cell.iter().take(MOST_CORNERS_A_CELL));
        others.any(|(other, its_normal)| its_normal.dot(normal) < -0.9 && other.distance(corner) < offset(corner))
    };
    let mut allowance = (1.0 - LEAST_DOUBLED_SHARE) * whole_area;
    faces.filter(|(_, (_, area))| *area > 0.0).all(|(corners, (normal, area))| {
        allowance -= if corners.iter().all(|&corner| has_twin(corner, normal)) { 0.0 } else { area };
        allowance > 0.0
    })
}
