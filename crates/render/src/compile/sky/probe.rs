//! Square pictures of the whole sphere: Debevec's angular map, the photograph of a mirror ball, and an equal-area map.
//!
//! The centre of each is +z, its right +x and its top +y. The rim, or the corners, are −z.

use std::f32::consts::{FRAC_1_PI, PI};

use etendue_kernel::math::{Rgb, atan2, floor, max, safe_sqrt, sqrt, truncate};
use etendue_kernel::texture::Image;
use etendue_scene::{self as scene, Asset, Layout};
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::Grid;
use crate::Error;
use crate::compile::textures::{Reading, TextureCompiler};

/// The rows that one task fills.
const BAND: usize = 32;

/// Stores a probe as a latitude-longitude map, each of whose pixels is a mean of the probe around it.
pub fn unwrap(asset: &Asset<scene::Image>, layout: Layout, textures: &mut TextureCompiler) -> Result<Image, Error> {
    let mut decoded = TextureCompiler::default();
    let source = decoded.image(asset, Reading::Floats)?;
    let size = Vec2::new(source.width as f32, source.height as f32);
    let probe = Probe { pixels: decoded.floats(source), width: source.width as usize, size, layout };

    // Samples lie several times as close as the probe's pixels, so that even a sun of one pixel keeps its energy.
    let side = source.width.max(source.height);
    let height = side.clamp(256, 2048);
    let density = if layout == Layout::Angular { 2 } else { 3 };
    let fineness = (density * side).div_ceil(height).max(2);
    let grid = Grid::new(2 * height * fineness, height * fineness);
    let (image, pixels) = textures.blank(2 * height, height)?;
    let bands = pixels.par_chunks_mut(BAND * image.width as usize).enumerate();
    bands.for_each(|(band, pixels)| fill_band(&probe, &grid, fineness as usize, band * BAND, pixels));
    Ok(image)
}

/// Each sample is shared between two rows as the kernel's blend will share them, which keeps energy at the poles too.
fn fill_band(probe: &Probe, grid: &Grid, fineness: usize, first_row: usize, pixels: &mut [Rgb]) {
    let (width, last_row) = (grid.around.len() / fineness, grid.down.len() / fineness - 1);
    let mut totals = [0.0; BAND];
    for fine_row in first_row.saturating_sub(1) * fineness..grid.down.len().min((first_row + BAND + 1) * fineness) {
        let mut line = vec![Rgb::BLACK; width];
        for (column, direction) in grid.row(fine_row).enumerate() {
            line[column / fineness] += probe.mean(direction, PI / grid.down.len() as f32);
        }
        let y = ((fine_row as f32 + 0.5) / fineness as f32 - 0.5).clamp(0.0, last_row as f32);
        for ((row, pixels), total) in (first_row..).zip(pixels.chunks_mut(width)).zip(&mut totals) {
            let weight = (1.0 - (y - row as f32).abs()) * grid.down[fine_row].0;
            if weight > 0.0 {
                pixels.iter_mut().zip(&line).for_each(|(pixel, &sum)| *pixel += sum * weight);
                *total += weight * fineness as f32;
            }
        }
    }
    for (pixels, total) in pixels.chunks_mut(width).zip(totals) {
        pixels.iter_mut().for_each(|pixel| *pixel *= 1.0 / total);
    }
}

struct Probe<'a> {
    pixels: &'a [Rgb],
    width: usize,
    size: Vec2,
    layout: Layout,
}

impl Probe<'_> {
    /// The colour of a cell `step` radians across. Towards the rim the probe's pixels grow thin, and need more samples.
    #[inline(always)]
    fn mean(&self, direction: Vec3, step: f32) -> Rgb {
        if self.layout == Layout::EqualArea {
            return self.color(self.equal_area_place(direction));
        }
        if direction.z > -0.6 {
            return self.color(self.place(direction));
        }
        let across = Vec3::new(-direction.z, 0.0, direction.x) * (step / 3.0);
        let down = across.cross(direction).normalize() * (step / 3.0);
        let sample =
            |n: i8| self.color(self.place(direction + across * f32::from(n % 3 - 1) + down * f32::from(n / 3 - 1)));
        (0..9).fold(Rgb::BLACK, |sum, n| sum + sample(n)) * (1.0 / 9.0)
    }

    /// Clarberg 2008, "Fast Equal-Area Mapping of the (Hemi)Sphere using SIMD".
    #[inline(always)]
    fn equal_area_place(&self, direction: Vec3) -> Vec2 {
        let Vec3 { x, y, z } = direction.abs();
        let radius = sqrt((x * x + y * y) / (1.0 + z));
        let up = radius * atan2(y, x) * 2.0 * FRAC_1_PI;
        let quadrant = if direction.z < 0.0 { 1.0 - Vec2::new(up, radius - up) } else { Vec2::new(radius - up, up) };
        (quadrant.copysign(Vec2::new(direction.x, -direction.y)) + 1.0) * 0.5 * self.size - 0.5
    }

    /// Where a direction is, in pixels from the centre of the first.
    #[inline(always)]
    fn place(&self, direction: Vec3) -> Vec2 {
        let sine = max(sqrt(direction.x * direction.x + direction.y * direction.y), 1e-9);
        let radius = if self.layout == Layout::Angular {
            atan2(sine, direction.z) * FRAC_1_PI
        } else {
            0.5 * safe_sqrt(sine * sine + (1.0 - direction.z) * (1.0 - direction.z))
        };
        (Vec2::new(direction.x, -direction.y) * (radius / sine) + 1.0) * 0.5 * self.size - 0.5
    }

    /// The bilinear blend of those of the four nearest pixels that lie within the rim or the edges.
    #[inline(always)]
    fn color(&self, place: Vec2) -> Rgb {
        let corner = Vec2::new(floor(place.x), floor(place.y));
        let (mut sum, mut total) = (Rgb::BLACK, 0.0);
        for step in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
            let pixel = corner + step;
            let offset = (2.0 * pixel + 1.0) / self.size - 1.0;
            let reach =
                if self.layout == Layout::EqualArea { offset.abs().max_element() } else { offset.length_squared() };
            if reach <= 1.0 {
                let weight = (1.0 - (pixel - place).abs()).element_product() + 1e-9;
                sum += self.pixels[truncate(pixel.y) as usize * self.width + truncate(pixel.x) as usize] * weight;
                total += weight;
            }
        }
        sum * (1.0 / max(total, 1e-9))
    }
}
