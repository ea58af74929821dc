//! The sky, and the distribution by which it is sampled.

use std::f64::consts::PI;

use bytemuck::Zeroable;
use etendue_kernel::Table;
use etendue_kernel::light::Environment;
use etendue_kernel::math::{Frame, Rgb};
use etendue_kernel::texture::{Image, Textures};
use etendue_scene as scene;
use glam::{DVec3, Vec2};
use rayon::prelude::*;

use super::distribution::accumulate;
use super::textures::{Reading, TextureCompiler};
use super::{Host, Memory};
use crate::Error;

pub struct Sky {
    /// Everything but the distribution.
    pub environment: Environment<'static>,
    cdf: Vec<f32>,
    /// The radiance, integrated over the sphere.
    pub fluence: f64,
}

impl Sky {
    pub fn new(described: Option<&scene::Environment>, textures: &mut TextureCompiler) -> Result<Self, Error> {
        let color = described.map_or(Rgb::BLACK, |sky| sky.radiance.0.into());
        let environment = Environment {
            color,
            probability: 0.0,
            image: Image::zeroed(),
            row_scale: 0.0,
            row_offset: 0.0,
            frame: Frame::zeroed(),
            rows: 0,
            cdf: Table::new(&[]),
        };
        let mut sky = Self { environment, cdf: Vec::new(), fluence: 4.0 * PI * f64::from(color.mean()) };
        if let Some(described @ scene::Environment { image: Some(asset), .. }) = described {
            let image = textures.image(asset, Reading::Color)?;
            let (rows, row_offset) =
                if described.rows_on_poles { (image.height - 1, 0.0) } else { (image.height, -0.5) };
            let frame = rotation(&described.transform)?;
            sky.environment =
                Environment { image, row_scale: rows as f32, row_offset, frame, rows: rows.max(1), ..environment };
            sky.distribute(&textures.tables.view(&mut Host::default()));
        }
        Ok(sky)
    }

    pub fn view<'a>(&'a self, memory: &mut impl Memory<'a>) -> Environment<'a> {
        Environment { cdf: memory.table(&self.cdf), ..self.environment }
    }

    fn distribute(&mut self, textures: &Textures) {
        let sky = &self.environment;
        let (rows, columns) = (sky.rows as usize, sky.image.width as usize);
        self.cdf = vec![0.0; rows + 1 + rows * (columns + 1)];
        let (row_cdf, cell_cdfs) = self.cdf.split_at_mut(rows + 1);
        let weigh_row = |(row, cdf): (usize, &mut [f32])| {
            // Two points down each side of a cell see every pixel that the cell blends.
            let side = |column: usize| {
                let place =
                    |down: f32| Vec2::new((column as f32 - 0.5) / columns as f32, (row as f32 + down) / rows as f32);
                let radiance = sky.mapped_radiance(textures, place(0.25)) + sky.mapped_radiance(textures, place(0.75));
                f64::from(radiance.map(f32::abs).mean()) / 2.0
            };
            let sides: Vec<f64> = (0..=columns).map(side).collect();
            let weights: Vec<f64> = sides.windows(2).map(|pair| (pair[0] + pair[1]) / 2.0).collect();
            let height = |row: usize| (PI * row as f64 / rows as f64).cos();
            accumulate(&weights, &mut cdf[1..]) * (height(row) - height(row + 1)) * 2.0 * PI / columns as f64
        };
        let row_weights: Vec<f64> = cell_cdfs.par_chunks_mut(columns + 1).enumerate().map(weigh_row).collect();
        self.fluence = accumulate(&row_weights, &mut row_cdf[1..]);
    }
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
