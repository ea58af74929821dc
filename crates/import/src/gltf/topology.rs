//! From a primitive's indices to triangles.

use etendue_scene::Mesh;
use glam::DVec3;

use super::fault::{Result, require};

#[derive(Clone, Copy)]
pub enum Mode {
    Triangles,
    Strip,
    Fan,
}

impl Mode {
    /// Points and lines have none.
    pub fn of(code: usize) -> Result<Option<Self>> {
        Ok(match code {
            0..=3 => None,
            4 => Some(Self::Triangles),
            5 => Some(Self::Strip),
            6 => Some(Self::Fan),
            _ => return Err(format!("{code} is not a mode")),
        })
    }

    pub fn triangles(self, indices: &[u32]) -> Result<Vec<[u32; 3]>> {
        let places = 0..indices.len().saturating_sub(2);
        Ok(match self {
            Self::Triangles => {
                let (triangles, rest) = indices.as_chunks();
                require(rest.is_empty(), || format!("{} corners do not make whole triangles", indices.len()))?;
                triangles.to_vec()
            }
            Self::Strip => places.map(|n| [n, n + 1 + n % 2, n + 2 - n % 2].map(|at| indices[at])).collect(),
            Self::Fan => places.map(|n| [n + 1, n + 2, 0].map(|at| indices[at])).collect(),
        })
    }
}

/// Numbers the vertices that the triangles use from 0, and gives their old numbers. Many primitives may each use a
/// little of one large array, so the cost must not depend on its length.
pub fn renumber(triangles: &mut [[u32; 3]]) -> Vec<u32> {
    let corners = triangles.as_flattened_mut();
    let (low, high) = corners.iter().fold((u32::MAX, 0), |(low, high), &at| (low.min(at), high.max(at)));
    let range = high.saturating_sub(low) as usize + 1;
    if range > 4 * corners.len() {
        let mut used = corners.to_vec();
        used.sort_unstable();
        used.dedup();
        corners.iter_mut().for_each(|corner| *corner = used.partition_point(|old| old < corner) as u32);
        return used;
    }
    let mut numbers = vec![0; range];
    corners.iter().for_each(|&corner| numbers[(corner - low) as usize] = 1);
    let used: Vec<u32> = (low..=high).filter(|&old| numbers[(old - low) as usize] == 1).collect();
    (0..).zip(&used).for_each(|(new, &old)| numbers[(old - low) as usize] = new);
    corners.iter_mut().for_each(|corner| *corner = numbers[(*corner - low) as usize]);
    used
}

/// Whether meshes together look like the outside of a body, whose back faces are hidden anyway: their areas, as
/// vectors, cancel, and they enclose a positive volume.
pub fn is_solid<'a>(meshes: impl Iterator<Item = &'a Mesh>) -> bool {
    let (mut sum, mut area, mut volume) = (DVec3::ZERO, 0.0, 0.0);
    for mesh in meshes {
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|corner| mesh.positions[corner as usize].as_dvec3());
            let normal = (b - a).cross(c - a);
            (sum, area, volume) = (sum + normal, area + normal.length(), volume + a.dot(normal));
        }
    }
    sum.length() <= 1e-3 * area && volume >= 0.0
}
