//! Meshes that are written out in the scene.

use etendue_scene::Mesh;
use glam::{Vec2, Vec3};

use crate::Error;
use crate::pbrt::statement::Statement;

/// A mesh of twisted patches is cut into about this many cells, but at most 16 by 16 a patch.
const CELLS_A_MESH: usize = 1 << 16;

/// Adds a grid of cells over the unit square. `vertex` gives the position, normal and UV at a point of it.
pub fn add_grid(mesh: &mut Mesh, [columns, rows]: [u32; 2], vertex: impl Fn(Vec2) -> (Vec3, Option<Vec3>, Vec2)) {
    let first = mesh.positions.len() as u32;
    for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
        let (position, normal, uv) = vertex(Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32));
        mesh.positions.push(position);
        mesh.normals.extend(normal);
        mesh.uvs.push(uv);
        if row < rows && column < columns {
            let (here, above) = (first + row * (columns + 1) + column, first + (row + 1) * (columns + 1) + column);
            mesh.triangles.extend([[here, here + 1, above + 1], [here, above + 1, above]]);
        }
    }
}

/// The vertices of a mesh, and its faces of `N` corners.
fn read<const N: usize>(statement: &Statement) -> Result<(Mesh, Vec<[u32; N]>), Error> {
    let vectors = |name| statement.floats(name).map(|list| list.iter().copied().map(Vec3::from).collect::<Vec<_>>());
    let uvs = statement.floats(statement.either(&["uv", "st"]))?.iter().copied().map(Vec2::from).collect();
    let mut mesh = Mesh { positions: vectors("P")?, normals: vectors("N")?, uvs, ..Mesh::default() };
    let count = mesh.positions.len();
    mesh.uvs.truncate(count);
    if [mesh.normals.len(), mesh.uvs.len()].iter().any(|&given| given != 0 && given != count) {
        return Err(statement.needs(&format!("one `N` and one `uv` for each of its {count} `P`, or none")));
    }
    let faces = match statement.integers::<N>("indices")? {
        [] if count == N => vec![std::array::from_fn(|corner| corner as u32)],
        [] if statement.get("indices").is_none() => return Err(statement.needs("`P` and `indices`")),
        faces => faces.iter().map(|face| face.map(i32::cast_unsigned)).collect(),
    };
    match faces.as_flattened().iter().find(|&&index| index as usize >= count) {
        Some(index) => Err(statement.needs(&format!("indices from 0 to below {count}, not {}", index.cast_signed()))),
        None => Ok((mesh, faces)),
    }
}

pub fn triangles(statement: &Statement) -> Result<Mesh, Error> {
    read(statement).map(|(mesh, triangles)| Mesh { triangles, ..mesh })
}

/// Bilinear patches, and whether they are parallelograms, which two triangles draw exactly.
pub fn patches(statement: &Statement) -> Result<(Mesh, bool), Error> {
    let (corners, patches) = read::<4>(statement)?;
    let positions = |patch: [u32; 4]| patch.map(|corner| corners.positions[corner as usize]);
    let is_exact = patches.iter().all(|&patch| {
        let [a, b, c, d] = positions(patch);
        (a + d).distance(b + c) <= 1e-5 * a.distance(d)
    });
    let cuts = if is_exact { 1 } else { (CELLS_A_MESH / patches.len()).isqrt().clamp(1, 16) as u32 };
    let mut mesh = Mesh::default();
    for patch in patches {
        let [a, b, c, d] = positions(patch);
        add_grid(&mut mesh, [cuts; 2], |at| {
            let blend = |value: &dyn Fn(usize) -> Vec3| {
                let [a, b, c, d] = patch.map(|corner| value(corner as usize));
                a.lerp(b, at.x).lerp(c.lerp(d, at.x), at.y)
            };
            let own_normal = (b - a).lerp(d - c, at.y).cross((c - a).lerp(d - b, at.x));
            let normal = if corners.normals.is_empty() { own_normal } else { blend(&|corner| corners.normals[corner]) };
            let uv =
                if corners.uvs.is_empty() { at } else { blend(&|corner| corners.uvs[corner].extend(0.0)).truncate() };
            (blend(&|corner| corners.positions[corner]), Some(normal.normalize_or_zero()), uv)
        });
    }
    Ok((mesh, is_exact))
}

pub fn height_field(statement: &Statement) -> Result<Mesh, Error> {
    let (across, along, heights) = (statement.count("nu", 0)?, statement.count("nv", 0)?, statement.floats::<1>("Pz")?);
    if across.min(along) < 2 || u64::from(across) * u64::from(along) != heights.len() as u64 {
        return Err(statement.needs("`nu` times `nv` heights in `Pz`, at least 2 each way"));
    }
    let mut mesh = Mesh::default();
    add_grid(&mut mesh, [across - 1, along - 1], |at| (at.extend(0.0), None, at));
    mesh.positions.iter_mut().zip(heights).for_each(|(position, [height])| position.z = *height);
    Ok(mesh)
}
