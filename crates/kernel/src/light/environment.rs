//! The sky: one colour, or a latitude-longitude map sampled by its luminance.

use core::f32::consts::{FRAC_1_PI, PI, TAU};

use bytemuck::{Pod, Zeroable};

use super::LightSample;
use crate::Table;
use crate::distribution::{Branches, Distribution};
use crate::geometry::Ray;
use crate::math::{Direction, Frame, Rgb, Vec2, Vec3, atan2, clamp, floor, max, sin_cos_turns, truncate, turns, warp};
use crate::texture::{Footprint, Image, Textures, Wrap};

/// The light from infinitely far away.
///
/// Map coordinates run from 0 to 1: u around y from −z through +x, and v from +y down. For sampling, they are cut
/// into a grid of cells, whose columns start at the centres of pixels.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Environment<'a> {
    /// The radiance, or a factor on the image.
    pub color: Rgb,
    /// The chance that it is the light chosen for a sample.
    pub probability: f32,
    /// The map, in floats; of width 0 if there is none.
    pub image: Image,
    /// The image's row at v is `v * row_scale + row_offset`.
    pub row_scale: f32,
    /// See `row_scale`.
    pub row_offset: f32,
    /// The map's axes in the world.
    pub frame: Frame,
    /// The shape of the distribution of the rows of cells.
    pub rows: Distribution,
    /// The shape of the distribution within each row.
    pub columns: Distribution,
    /// The nodes of the first, then those of each row.
    pub branches: Table<'a, Branches>,
}

/// A rectangle within the unit square.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct SkyShare {
    left: f32,
    top: f32,
    width: f32,
    height: f32,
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

    /// The pixels that are blended at map coordinates.
    #[inline(always)]
    pub fn footprint(&self, place: Vec2) -> Footprint {
        let point = Vec2::new(place.x * self.image.width as f32 - 0.5, place.y * self.row_scale + self.row_offset);
        self.image.footprint(point, [Wrap::REPEAT, Wrap::CLAMP])
    }

    #[inline(always)]
    fn mapped_radiance(&self, textures: &Textures, place: Vec2) -> Rgb {
        let footprint = self.footprint(place);
        footprint.blend(footprint.floats(textures)) * self.color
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

    /// The row and column of the cell at map coordinates.
    #[inline(always)]
    pub fn cell_at(&self, place: Vec2) -> [u32; 2] {
        let row = (truncate(place.y * self.rows.count as f32) as u32).min(self.rows.count - 1);
        let u = place.x - self.first_column();
        [row, (truncate((u - floor(u)) * self.columns.count as f32) as u32).min(self.columns.count - 1)]
    }

    /// The part of the unit square that picks a cell.
    #[inline(always)]
    pub fn share_of(&self, [row, column]: [u32; 2]) -> SkyShare {
        let (top, height) = self.rows.interval(&self.branches, 0, row);
        let (left, width) = self.columns.interval(&self.branches, self.root_of_row(row), column);
        SkyShare { left, top, width, height }
    }

    /// The map's radiance from a direction, and the density with which that is sampled.
    pub fn look_up(&self, textures: &Textures, direction: Vec3) -> (Rgb, f32) {
        let (place, sine) = self.place(direction);
        (self.mapped_radiance(textures, place), self.density(self.share_of(self.cell_at(place)), sine))
    }

    /// The map coordinates that `square` picks within its cell, and the light of a white sky from there.
    #[inline(always)]
    pub fn sample_cell(&self, [row, column]: [u32; 2], share: SkyShare, [u, v]: [f32; 2]) -> (Vec2, LightSample) {
        let across = clamp((u - share.left) / share.width, 0.0, 1.0);
        let down = clamp((v - share.top) / share.height, 0.0, 1.0);
        let place = Vec2::new(
            (column as i32 as f32 + across) / self.columns.count as f32 + self.first_column(),
            (row as i32 as f32 + down) / self.rows.count as f32,
        );
        let ((sin_u, cos_u), (sine, cosine)) = (sin_cos_turns(place.x), sin_cos_turns(0.5 * place.y));
        let direction = self.frame.to_world(Vec3::new(sine * sin_u, cosine, -sine * cos_u));
        (place, distant(direction, Rgb::WHITE, self.density(share, sine)))
    }

    /// The light from a sampled direction.
    #[inline(always)]
    pub fn sample(&self, textures: &Textures, square: [f32; 2]) -> LightSample {
        if self.is_mapped() {
            let row = self.rows.search(&self.branches, 0, square[1]);
            let column = self.columns.search(&self.branches, self.root_of_row(row), square[0]);
            let (place, white) = self.sample_cell([row, column], self.share_of([row, column]), square);
            LightSample { weight: white.weight * self.mapped_radiance(textures, place), ..white }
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

    /// The first node of the distribution within a row.
    #[inline(always)]
    pub fn root_of_row(&self, row: u32) -> u32 {
        self.rows.size().wrapping_add(row.wrapping_mul(self.columns.size()))
    }

    /// The u at which the first column of cells starts.
    #[inline(always)]
    fn first_column(&self) -> f32 {
        0.5 / self.image.width as f32
    }

    /// The density of directions in a cell, at this sine of their angle from the pole.
    #[inline(always)]
    pub fn density(&self, share: SkyShare, sine: f32) -> f32 {
        share.width * share.height * self.rows.count as f32 * self.columns.count as f32 / (TAU * PI * max(sine, 1e-9))
    }
}

#[inline(always)]
fn distant(direction: Vec3, radiance: Rgb, pdf_solid_angle: f32) -> LightSample {
    let weight = if pdf_solid_angle > 0.0 { radiance * (1.0 / pdf_solid_angle) } else { Rgb::BLACK };
    LightSample { direction, distance: Ray::UNBOUNDED, weight, pdf_solid_angle, normal: Vec3::ZERO, local: Vec3::ZERO }
}
