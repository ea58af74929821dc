//! The sky, and the distribution by which it is sampled.

use std::f64::consts::PI;

use bytemuck::Zeroable;
use etendue_kernel::Table;
use etendue_kernel::distribution::{Branches, Distribution};
use etendue_kernel::light::Environment;
use etendue_kernel::math::{Frame, Rgb};
use etendue_kernel::texture::Image;
use etendue_scene::{self as scene, Color, Layout, Method, Scene};
use glam::DVec3;
use rayon::prelude::*;

use super::distribution::distribute;
use super::lights::leaves_dim_sky_to_bounces;
use super::sky::{daylight, probe};
use super::textures::{Reading, TextureCompiler};
use super::{Bulk, Memory};
use crate::Error;

/// Cells this many across are smaller than the sun, and their distribution still fits a cache.
const MOST_COLUMNS: u32 = 1024;

#[derive(Clone)]
pub struct Sky {
    /// Everything but the distribution.
    pub environment: Environment<'static>,
    branches: Vec<Branches>,
    /// The radiance, integrated over the sphere.
    pub fluence: f64,
    /// Parts of the sky that are drawn as lights of their own.
    pub lights: Vec<scene::Light>,
}

impl Sky {
    pub fn new(scene: &Scene, textures: &mut TextureCompiler) -> Result<Self, Error> {
        let described = scene.environment.as_ref();
        let color = described.map_or(Rgb::BLACK, |sky| sky.radiance.0.into());
        let environment = Environment {
            color,
            probability: 0.0,
            image: Image::zeroed(),
            row_scale: 0.0,
            row_offset: 0.0,
            frame: Frame::zeroed(),
            rows: Distribution::default(),
            columns: Distribution::default(),
            branches: Table::new(&[]),
        };
        let mut sky =
            Self { environment, branches: Vec::new(), lights: Vec::new(), fluence: 4.0 * PI * f64::from(color.mean()) };
        let Some(described) = described else { return Ok(sky) };
        let frame = rotation(&described.transform)?;
        let (image, rows_on_poles) = match (&described.daylight, &described.image, described.layout) {
            (Some(day), ..) => {
                // To Whitted's ray tracer the map is ambient light, which casts no shadows.
                let (image, sun) = daylight::bake(day, scene.integrator.method == Method::Whitted, textures)?;
                sky.lights.extend(sun.map(|sun| scene::Light::Directional {
                    direction: -frame.to_world(sun.towards.as_vec3()),
                    irradiance: Color((sun.irradiance * color).to_array()),
                    keyframes: described.keyframes.clone(),
                }));
                (image, false)
            }
            (_, Some(asset), None | Some(Layout::LatLong)) => {
                (textures.image(asset, Reading::Floats)?, described.rows_on_poles)
            }
            (_, Some(asset), Some(round)) => (probe::unwrap(asset, round, textures)?, false),
            (None, None, _) => return Ok(sky),
        };
        let (rows, row_offset) = if rows_on_poles { (image.height - 1, 0.0) } else { (image.height, -0.5) };
        sky.environment = Environment {
            image,
            row_scale: rows as f32,
            row_offset,
            frame,
            rows: Distribution::new(rows.clamp(1, MOST_COLUMNS / 2)),
            columns: Distribution::new(image.width.min(MOST_COLUMNS)),
            ..environment
        };
        sky.distribute(textures.floats(image), leaves_dim_sky_to_bounces(&scene.integrator));
        Ok(sky)
    }

    pub fn view<'a>(&'a self, memory: &mut impl Memory<'a>) -> Environment<'a> {
        Environment { branches: memory.bulk(Bulk::Looks, &self.branches), ..self.environment }
    }

    /// If it `is_compensated`, light samples go to what is brighter than the mean, since scattered rays find the rest
    /// (Karlík et al. 2019, "MIS Compensation").
    fn distribute(&mut self, pixels: &[Rgb], is_compensated: bool) {
        let sky = &self.environment;
        let (rows, columns) = (f64::from(sky.rows.count), f64::from(sky.columns.count));
        let width = sky.image.width as usize;
        let across: Vec<_> = (0..sky.columns.count)
            .map(|column| shares([column, column + 1].map(|edge| f64::from(edge) * width as f64 / columns)))
            .collect();
        let average_row = |row: u32| -> Vec<f64> {
            let edges = [row, row + 1].map(|edge| f64::from(edge) / rows);
            let mut line = vec![0.0; width];
            for (y, share) in shares(edges.map(|v| v * f64::from(sky.row_scale) + f64::from(sky.row_offset))) {
                let source = &pixels[y.clamp(0, sky.image.height as isize - 1) as usize * width..][..width];
                for (sum, pixel) in line.iter_mut().zip(source) {
                    *sum += share * f64::from((*pixel * sky.color).map(f32::abs).mean());
                }
            }
            let wrapped = |x: usize| line[if x < width { x } else { x % width }];
            let mean = |shares: &Vec<(isize, f64)>| shares.iter().map(|&(x, share)| share * wrapped(x as usize)).sum();
            across.iter().map(mean).collect()
        };
        let cells: Vec<_> = (0..sky.rows.count).into_par_iter().map(average_row).collect();
        let solid_angle = |row: usize| {
            let [top, bottom] = [row, row + 1].map(|edge| (PI * edge as f64 / rows).cos());
            (top - bottom) * 2.0 * PI / columns
        };
        self.fluence = cells.iter().enumerate().map(|(row, cells)| cells.iter().sum::<f64>() * solid_angle(row)).sum();
        let found = if is_compensated { self.fluence / (4.0 * PI) } else { 0.0 };
        let weigh_row = |(row, branches): (usize, &mut [Branches])| {
            // The floor is for a map that is the same everywhere.
            let weights: Vec<f64> = cells[row].iter().map(|cell| (cell - found).max(0.02 * cell)).collect();
            distribute(&weights, branches) * solid_angle(row)
        };
        self.branches = bytemuck::zeroed_vec(sky.root_of_row(sky.rows.count) as usize);
        let (of_rows, of_cells) = self.branches.split_at_mut(sky.rows.size() as usize);
        let weights: Vec<f64> =
            of_cells.par_chunks_mut(sky.columns.size() as usize).enumerate().map(weigh_row).collect();
        distribute(&weights, of_rows);
    }
}

/// Each pixel's share in the mean of the linear blend between two coordinates, which are whole at pixels' centres.
fn shares([from, to]: [f64; 2]) -> Vec<(isize, f64)> {
    let to = to.max(from + 1e-6);
    let integral_of_hat = |x: f64| x.clamp(-1.0, 1.0) * (1.0 - x.abs().min(1.0) / 2.0);
    let share = |pixel: f64| (integral_of_hat(to - pixel) - integral_of_hat(from - pixel)) / (to - from);
    (from.floor() as isize..=to.ceil() as isize).map(|pixel| (pixel, share(pixel as f64))).collect()
}

/// The turn or reflection in a transform.
fn rotation(transform: &scene::Transform) -> Result<Frame, Error> {
    let map = transform.matrix();
    let up = map.y_axis.try_normalize();
    let axes = up.and_then(|y| Some((map.x_axis.reject_from_normalized(y).try_normalize()?, y)));
    let (x, y): (DVec3, DVec3) = axes.ok_or_else(|| Error::Scene("the environment's transform is singular".into()))?;
    let z = x.cross(y) * map.matrix3.determinant().signum();
    Ok(Frame { tangent: x.as_vec3(), bitangent: y.as_vec3(), normal: z.as_vec3() })
}
