//! Values on a grid that fills a box.

use bytemuck::Zeroable;

use crate::Table;
use crate::math::{Affine, Rgb, Vec3, clamp, floor, truncate};

/// A grid of voxels, each with its value at its centre.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C)]
pub struct Volume {
    /// From the world to the space in which a voxel is a unit cube.
    pub to_grid: Affine,
    /// The voxels along each axis; zeros if there is no grid.
    pub size: [u32; 3],
    /// 1 or 3.
    pub channels: u32,
    /// The first of its values, with x running fastest.
    pub first: u32,
    /// Whether the nearest voxel is taken, rather than a blend of eight.
    pub nearest: bool,
    /// Whether blending sees zeros past the outer voxels, rather than those again.
    pub fades: bool,
}

impl Volume {
    /// Whether there is no grid.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.size[0] == 0
    }

    /// The far corner of the box, in the grid's space.
    #[inline(always)]
    pub fn extent(&self) -> Vec3 {
        Vec3::new(self.size[0] as f32, self.size[1] as f32, self.size[2] as f32)
    }

    /// The voxel whose lowest corner is at these whole coordinates, or else the nearest.
    #[inline(always)]
    pub fn voxel(&self, voxels: &Table<f32>, corner: Vec3) -> Rgb {
        let (last, [width, height, _]) = (self.extent() - 1.0, self.size);
        let index = |place: f32, last: f32| truncate(clamp(place, 0.0, last)) as u32;
        let number = (index(corner.z, last.z) * height + index(corner.y, last.y)) * width + index(corner.x, last.x);
        let (first, step) = (self.first + number * self.channels, self.channels / 3);
        Rgb::new(*voxels.at(first), *voxels.at(first + step), *voxels.at(first + 2 * step))
    }

    /// The value at a point of the world, or at the nearest point of the box.
    #[inline(always)]
    pub fn at(&self, voxels: &Table<f32>, point: Vec3) -> Rgb {
        let (place, extent) = (self.to_grid.point(point), self.extent());
        if self.nearest {
            return self.voxel(voxels, place);
        }
        // The lower voxel's corner, and the weights of the two.
        let pair = |place: f32, extent: f32| {
            let centred = clamp(place, 0.0, extent) - 0.5;
            let low = floor(centred);
            let kept = |corner: f32| f32::from(!self.fades | ((corner >= 0.0) & (corner < extent)));
            (low, (1.0 - (centred - low)) * kept(low), (centred - low) * kept(low + 1.0))
        };
        let (x, y, z) = (pair(place.x, extent.x), pair(place.y, extent.y), pair(place.z, extent.z));
        let mut sum = Rgb::BLACK;
        for corner in 0..8 {
            let side = |(low, first, second): (f32, f32, f32), bit: u32| {
                if corner >> bit & 1 == 0 { (low, first) } else { (low + 1.0, second) }
            };
            let (x, y, z) = (side(x, 0), side(y, 1), side(z, 2));
            sum += self.voxel(voxels, Vec3::new(x.0, y.0, z.0)) * (x.1 * y.1 * z.1);
        }
        sum
    }
}
