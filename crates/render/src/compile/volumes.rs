//! Grids of voxels, and coarse bounds on them for tracking.

use etendue_kernel::math::Affine;
use etendue_kernel::medium::Volume;
use etendue_scene::{self as scene, VolumeEdge, VolumeFilter};
use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;

use super::{loaded, single_precision};
use crate::Error;
use crate::bvh::Bounds;

/// The voxels along the side of a cell that has one bound.
const CELL: u32 = 8;

pub fn add(described: &scene::Volume, voxels: &mut Vec<f32>) -> Result<Volume, Error> {
    let grid = loaded(&described.grid)?;
    Error::check_count("voxel values", voxels.len() + 2 * grid.values.len(), u32::MAX as usize)?;
    let (first, stretch) = (voxels.len() as u32, DAffine3::from_scale(grid.size.map(f64::from).into()));
    voxels.extend(&grid.values);
    Ok(Volume {
        to_grid: single_precision(stretch * described.transform.matrix().inverse()),
        size: grid.size,
        channels: grid.channels,
        first,
        nearest: described.filter == VolumeFilter::Nearest,
        fades: described.edge == VolumeEdge::Zero,
    })
}

/// A coarse grid over the same box, whose cells each hold the most that `fine` can be within them.
pub fn add_ceilings(fine: &Volume, voxels: &mut Vec<f32>) -> Volume {
    let ([width, height, _], size) = (fine.size, fine.size.map(|side| side.div_ceil(CELL)));
    // Blending reaches one voxel beyond a cell.
    let reach = |axis: usize, cell: u32| {
        let at = |cell: u32| (u64::from(cell) * u64::from(fine.size[axis]) / u64::from(size[axis])) as u32;
        at(cell).saturating_sub(1)..(at(cell + 1) + 2).min(fine.size[axis])
    };
    let ceiling = |cell: u32| {
        let (xs, ys, zs) =
            (reach(0, cell % size[0]), reach(1, cell / size[0] % size[1]), reach(2, cell / size[0] / size[1]));
        let start = |y: u32, z: u32, x: u32| (fine.first + ((z * height + y) * width + x) * fine.channels) as usize;
        let rows = zs.flat_map(|z| ys.clone().map(move |y| (y, z)));
        rows.flat_map(|(y, z)| &voxels[start(y, z, xs.start)..start(y, z, xs.end)]).fold(0.0, |a: f32, &b| a.max(b))
    };
    let ceilings: Vec<f32> = (0..size.iter().product()).into_par_iter().map(ceiling).collect();
    let first = voxels.len() as u32;
    voxels.extend(ceilings);
    let shrink = Vec3::from(size.map(|side| side as f32)) / fine.extent();
    let scale = Affine { x: Vec3::X * shrink, y: Vec3::Y * shrink, z: Vec3::Z * shrink, origin: Vec3::ZERO };
    Volume { to_grid: scale.after(&fine.to_grid), size, channels: 1, first, nearest: true, fades: false }
}

pub fn bounds(described: &scene::Volume) -> Bounds {
    let corner = |bits: usize| DVec3::from([1, 2, 4].map(|bit| f64::from(bits & bit != 0)));
    let corners: [_; 8] = std::array::from_fn(|bits| described.transform.matrix().transform_point3(corner(bits)));
    Bounds::around(corners.map(|corner| corner.as_vec3()))
}
