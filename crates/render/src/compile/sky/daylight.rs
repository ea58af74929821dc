//! Draws the sky, the sun and the ground into one map.

use std::f64::consts::{PI, TAU};

use etendue_kernel::math::Rgb;
use etendue_kernel::texture::Image;
use etendue_scene::Daylight;
use fearless_simd::{Level, dispatch};
use glam::DVec3;
use rayon::prelude::*;

use super::preetham::Preetham;
use super::{Grid, sun, sun_position};
use crate::Error;
use crate::compile::textures::TextureCompiler;

/// The luminance, in cd/m², of a radiance of 1: about that of white paper in the sun.
const UNIT: f64 = 25_000.0;

/// The sun is three pixels across.
const WIDTH: usize = 2048;
const HEIGHT: usize = WIDTH / 2;

/// The light of the part of the sun that is above the horizon.
pub struct Sunlight {
    pub towards: DVec3,
    pub irradiance: Rgb,
}

/// Stores the map. With `sun_apart`, the sun is left out of it and returned.
pub fn bake(
    day: &Daylight,
    sun_apart: bool,
    textures: &mut TextureCompiler,
) -> Result<(Image, Option<Sunlight>), Error> {
    let sun = sun_position::direction(day);
    let (image, pixels) = textures.blank(WIDTH as u32, HEIGHT as u32)?;
    let (above, below) = pixels.split_at_mut(WIDTH * HEIGHT / 2);
    let mut on_ground = draw_sky(sun, day, above);

    let (points, each) = disk(sun, day);
    let sum: DVec3 = points.iter().sum();
    on_ground += each * sum.y as f32;
    let ground = on_ground * Rgb::from(day.ground.0) * (1.0 / PI) as f32;
    below.par_chunks_mut(WIDTH).for_each(|row| row.fill(ground));

    if !sun_apart {
        points.iter().for_each(|&point| splat(point, each, pixels));
    }
    let apart = sum.try_normalize().filter(|_| sun_apart);
    Ok((image, apart.map(|towards| Sunlight { towards, irradiance: each * sum.length() as f32 })))
}

/// Fills the upper half of the map, and returns the irradiance that it gives the ground.
fn draw_sky(sun: DVec3, day: &Daylight, pixels: &mut [Rgb]) -> Rgb {
    // The model ends at sunset. After it, that sky fades about as twilight does: tenfold every 2.5 degrees.
    let fading = 10_f64.powf(sun.y.clamp(-1.0, 0.0).asin().to_degrees() / 2.5);
    // Much darker than this, a sampling weight would underflow.
    let scale = if fading > 1e-12 { (fading / UNIT) as f32 * day.sky_scale } else { 0.0 };
    let sky = Preetham::new(sun.with_y(sun.y.max(0.0)).normalize_or(DVec3::NEG_Z).as_vec3(), day.turbidity, scale);
    let grid = Grid::new(WIDTH as u32, HEIGHT as u32);
    let draw_row = |(row, pixels): (usize, &mut [Rgb])| {
        dispatch!(Level::new(), _ => sky.draw(grid.row(row), pixels));
        let (sine, cosine) = grid.down[row];
        let projected_solid_angle = sine * cosine * (TAU * PI / (WIDTH * HEIGHT) as f64) as f32;
        pixels.iter().fold(Rgb::BLACK, |sum, &pixel| sum + pixel) * projected_solid_angle
    };
    // Summed in order, so that the result does not depend on the threads.
    let rows: Vec<Rgb> = pixels.par_chunks_mut(WIDTH).enumerate().map(draw_row).collect();
    rows.into_iter().fold(Rgb::BLACK, |sum, row| sum + row)
}

/// Evenly spread points of the sun that are above the horizon, and the irradiance from each.
fn disk(sun: DVec3, day: &Daylight) -> (Vec<DVec3>, Rgb) {
    const POINTS: u32 = 1024;
    let (across, along) = sun.any_orthonormal_pair();
    let point = |n: u32| {
        let radius = sun::RADIUS * ((f64::from(n) + 0.5) / f64::from(POINTS)).sqrt();
        let (sin, cos) = (f64::from(n) * PI * (3.0 - 5_f64.sqrt())).sin_cos();
        (sun + (across * cos + along * sin) * radius).normalize()
    };
    let each = sun::irradiance(sun.y, day.turbidity.into()) * f64::from(day.sun_scale) / (UNIT * f64::from(POINTS));
    ((0..POINTS).map(point).filter(|point| day.sun && point.y > 0.0).collect(), each.as_vec3().to_array().into())
}

/// Adds light from one direction to four pixels, so that the map's bilinear blend gains just that irradiance.
fn splat(direction: DVec3, irradiance: Rgb, pixels: &mut [Rgb]) {
    let x = direction.x.atan2(-direction.z) / TAU * WIDTH as f64 - 0.5;
    let y = (direction.y.min(1.0).acos() / PI * HEIGHT as f64 - 0.5).max(0.0);
    for row in [y.floor(), y.floor() + 1.0] {
        for column in [x.floor(), x.floor() + 1.0] {
            let share = (1.0 - (x - column).abs()) * (1.0 - (y - row).abs()) / solid_angle(row);
            pixels[row as usize * WIDTH + column.rem_euclid(WIDTH as f64) as usize] += irradiance * share as f32;
        }
    }
}

/// The integral over the sphere of one pixel's weight in the blend.
fn solid_angle(row: f64) -> f64 {
    let step = PI / HEIGHT as f64;
    // The first row also stands for the one that would lie beyond the pole.
    let sine = if row == 0.0 { step * 13.0 / 24.0 } else { ((row + 0.5) * step).sin() };
    sine * step * TAU / WIDTH as f64
}
