//! The sky: one colour, or a latitude-longitude map sampled by its luminance.

use core::f32::consts::{FRAC_1_PI, PI, TAU};

use super::{LightSample, search};
use crate::geometry::Ray;
use crate::math::{Direction, Frame, Rgb, Vec2, Vec3, atan2, clamp, max, sin_cos_turns, truncate, turns, warp};
use crate::texture::{Image, Textures, Wrap};
use crate::{Span, Table};

/// The light from infinitely far away.
///
/// Map coordinates run from 0 to 1: u around y from −z through +x, and v from +y down. For sampling, they are cut
/// into cells whose columns lie between the centres of the image's pixels.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Environment<'a> {
    /// The radiance, or a factor on the image.
    pub color: Rgb,
    /// The chance that it is the light chosen for a sample.
    pub probability: f32,
    /// The map; of width 0 if there is none.
    pub image: Image,
    /// The image's row at v is `v * row_scale + row_offset`.
    pub row_scale: f32,
    /// See `row_scale`.
    pub row_offset: f32,
    /// The map's axes in the world.
    pub frame: Frame,
    /// The number of rows of cells.
    pub rows: u32,
    /// The distribution of the rows, then that of each row's cells. Each has a leading 0.
    pub cdf: Table<'a, f32>,
}

impl Environment<'_> {
    /// Whether it gives any light.
    #[inline(always)]
    pub fn shines(&self) -> bool {
        !self.color.is_black()
    }

    /// Whether it has a map.
    #[inline(always)]
    pub fn is_mapped(&self) -> bool {
        self.image.width != 0
    }

    /// The radiance at map coordinates.
    #[inline(always)]
    pub fn mapped_radiance(&self, textures: &Textures, place: Vec2) -> Rgb {
        let point = Vec2::new(place.x * self.image.width as f32 - 0.5, place.y * self.row_scale + self.row_offset);
        self.image.patch(textures, point, [Wrap::Repeat, Wrap::Clamp]).color() * self.color
    }

    /// The map coordinates of a direction, and the sine of its angle from the pole.
    #[inline(always)]
    pub fn place(&self, direction: Vec3) -> (Vec2, f32) {
        let local = self.frame.to_local(direction);
        let sine = local.with_y(0.0).norm();
        (Vec2::new(turns(local.x, -local.z), atan2(sine, local.y) * FRAC_1_PI), sine)
    }

    /// The radiance of a sky without a map, and the density with which any direction is sampled.
    #[inline(always)]
    pub fn look_up_plain(&self) -> (Rgb, f32) {
        (self.color, 0.5 / TAU)
    }

    /// The map's radiance from a direction, and the density with which that is sampled.
    #[inline(always)]
    pub fn look_up(&self, textures: &Textures, direction: Vec3) -> (Rgb, f32) {
        let (place, sine) = self.place(direction);
        let row = (truncate(place.y * self.rows as f32) as u32).min(self.rows - 1);
        let column = truncate(place.x * self.image.width as f32 + 0.5) as u32;
        let column = if column >= self.image.width { 0 } else { column };
        let probability = self.interval(0, row).1 * self.interval(self.row_start(row), column).1;
        (self.mapped_radiance(textures, place), self.density(probability, sine))
    }

    /// Picks a cell and a point in it. Returns the map coordinates and the cell's probability.
    #[inline(always)]
    pub fn pick(&self, [u, v]: [f32; 2]) -> (Vec2, f32) {
        let (row, down, row_probability) = self.invert(0, self.rows, v);
        let (column, across, probability) = self.invert(self.row_start(row), self.image.width, u);
        let x = (column as f32 + across - 0.5) / self.image.width as f32;
        (Vec2::new(x, (row as f32 + down) / self.rows as f32), row_probability * probability)
    }

    /// The light from a point that [`Environment::pick`] gave.
    #[inline(always)]
    pub fn sample_at(&self, textures: &Textures, place: Vec2, probability: f32) -> LightSample {
        let ((sin_u, cos_u), (sine, cosine)) = (sin_cos_turns(place.x), sin_cos_turns(0.5 * place.y));
        let direction = self.frame.to_world(Vec3::new(sine * sin_u, cosine, -sine * cos_u));
        distant(direction, self.mapped_radiance(textures, place), self.density(probability, sine))
    }

    /// The light from a sampled direction.
    #[inline(always)]
    pub fn sample(&self, textures: &Textures, square: [f32; 2]) -> LightSample {
        if self.is_mapped() {
            let (place, probability) = self.pick(square);
            self.sample_at(textures, place, probability)
        } else {
            self.sample_plain(square)
        }
    }

    /// The light from a uniform direction of a sky without a map.
    #[inline(always)]
    pub fn sample_plain(&self, square: [f32; 2]) -> LightSample {
        let (radiance, pdf_solid_angle) = self.look_up_plain();
        distant(warp::cone(square, 2.0), radiance, pdf_solid_angle)
    }

    #[inline(always)]
    fn density(&self, probability: f32, sine: f32) -> f32 {
        probability * self.rows as f32 * self.image.width as f32 / (TAU * PI * max(sine, 1e-9))
    }

    #[inline(always)]
    fn row_start(&self, row: u32) -> u32 {
        (self.rows + 1).wrapping_add(row.wrapping_mul(self.image.width + 1))
    }

    /// Where a cell starts in a distribution, and its probability.
    #[inline(always)]
    fn interval(&self, start: u32, cell: u32) -> (f32, f32) {
        let low = *self.cdf.at(start.wrapping_add(cell));
        (low, *self.cdf.at(start.wrapping_add(cell).wrapping_add(1)) - low)
    }

    /// The cell that `uniform` falls in, how far into it, and its probability.
    #[inline(always)]
    fn invert(&self, start: u32, count: u32, uniform: f32) -> (u32, f32, f32) {
        let cell = search(&self.cdf, Span { first: start + 1, count }, uniform);
        let (low, probability) = self.interval(start, cell);
        (cell, clamp((uniform - low) / probability, 0.0, 1.0), probability)
    }
}

#[inline(always)]
fn distant(direction: Vec3, radiance: Rgb, pdf_solid_angle: f32) -> LightSample {
    let weight = if pdf_solid_angle > 0.0 { radiance * (1.0 / pdf_solid_angle) } else { Rgb::BLACK };
    LightSample { direction, distance: Ray::UNBOUNDED, weight, pdf_solid_angle, normal: Vec3::ZERO, local: Vec3::ZERO }
}
