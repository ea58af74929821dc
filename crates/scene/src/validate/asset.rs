//! The data of meshes and images.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::{Check, MAX_IMAGE_PIXELS, MAX_SIDE, MAX_UV_SETS, Validator, bulk, each, number, require};
use crate::key::Within;
use crate::{Asset, Image, Invalid, Mesh, Pixels};

impl Validator<'_> {
    pub(super) fn asset<T>(&self, asset: &Asset<T>, check: fn(&T) -> Check) -> Check {
        let Some(data) = &asset.data else {
            return Err(Invalid::new(format!("`{}` has not been loaded", asset.path.display())));
        };
        if self.checked_assets.borrow_mut().insert(Arc::as_ptr(data).addr()) { check(data) } else { Ok(()) }
    }
}

impl Mesh {
    /// Checks the lengths of the arrays, the indices, and that every number is finite.
    pub fn validate(&self) -> Result<(), Invalid> {
        let vertices = self.positions.len();
        require(self.more_uvs.len() < MAX_UV_SETS, || format!("a mesh has at most {MAX_UV_SETS} sets of UVs"))
            .within("more_uvs")?;
        let lengths = [
            ("normals", self.normals.len()),
            ("uvs", self.uvs.len()),
            ("ws", self.ws.len()),
            ("colors", self.colors.len()),
        ];
        for (name, length) in lengths.into_iter().chain(self.more_uvs.iter().map(|set| ("more_uvs", set.len()))) {
            require(length == 0 || length == vertices, || format!("there are {length} for {vertices} positions"))
                .within(name)?;
        }
        finite(&self.positions, Vec3::to_array).within("positions")?;
        finite(&self.normals, Vec3::to_array).within("normals")?;
        finite(&self.uvs, Vec2::to_array).within("uvs")?;
        finite(&self.ws, |&w| [w]).within("ws")?;
        each(&self.more_uvs, |set| finite(set, Vec2::to_array)).within("more_uvs")?;
        finite(&self.colors, |&color| color).within("colors")?;
        let highest = |&[a, b, c]: &[u32; 3]| a.max(b).max(c) as usize;
        let check = |triangle: &[u32; 3]| {
            let highest = highest(triangle);
            require(highest < vertices, || format!("names vertex {highest}, but there are {vertices}, counted from 0"))
        };
        bulk(&self.triangles, |triangle| highest(triangle) < vertices, check).within("triangles")
    }
}

fn finite<T, const N: usize>(items: &[T], numbers: impl Fn(&T) -> [f32; N]) -> Check {
    bulk(items, |item| number::are_finite(&numbers(item)), |item| number::finite(&numbers(item)))
}

impl Image {
    /// Checks a size against the limits, before anything of that size is allocated.
    pub fn validate_size(width: u64, height: u64) -> Result<(), Invalid> {
        let sides = 1..=u64::from(MAX_SIDE);
        require(sides.contains(&width) && sides.contains(&height) && width * height <= MAX_IMAGE_PIXELS, || {
            format!(
                "the size is {width} x {height}; the limits are 1 to {MAX_SIDE} a side and {MAX_IMAGE_PIXELS} pixels"
            )
        })
    }

    /// Checks the size, the number of pixels, and that they are finite.
    pub fn validate(&self) -> Result<(), Invalid> {
        Self::validate_size(self.width.into(), self.height.into())?;
        let count = match &self.pixels {
            Pixels::U8(pixels) => pixels.len(),
            Pixels::U16(pixels) => pixels.len(),
            Pixels::F32(pixels) => {
                number::finite(pixels.as_flattened()).within("pixels")?;
                pixels.len()
            }
        };
        require(count == self.width as usize * self.height as usize, || {
            format!("there are {count} for a size of {} x {}", self.width, self.height)
        })
        .within("pixels")
    }
}
