//! Photons in a hashed grid.
//!
//! The radius of a search follows the pixel's footprint, so it varies over the scene. Each quarter octave of radii has
//! a shelf: a grid of its own size. All shelves share one table, in which neighbours along x are consecutive.

use bytemuck::{Pod, Zeroable};

use super::{Footprint, Ticket};
use crate::Buffer;
use crate::integrator::Rivals;
use crate::math::{Rgb, Vec3, floor, square, truncate};
use crate::sampler::hash::mix;

/// Where a photon is.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Spot {
    /// The point.
    pub position: Vec3,
    /// Its shelf.
    pub shelf: u32,
}

/// Light that has arrived at a surface.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Photon {
    /// Where.
    pub spot: Spot,
    /// Back along its ray.
    pub direction: Vec3,
    /// The true normal there.
    pub normal: Vec3,
    /// An estimate of the power of all lights.
    pub power: Rgb,
    /// The other strategies that could have made its path.
    pub rivals: Rivals,
    /// Twice the times that it has scattered, plus 1 if no camera path could retrace it to its light.
    pub history: u32,
}

/// One or two maps of photons. A search of the second reaches further.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct PhotonMap {
    /// The radius of a search of the first map, in footprints.
    pub radius: f32,
    /// The photons, in order of arrival.
    pub arrived: Buffer<Photon>,
    /// A ticket for each. Once sorted, they list the photons by cell, path and depth.
    pub tickets: Buffer<Ticket>,
    /// The photons in that order.
    pub photons: Buffer<Photon>,
    /// Their spots, which a search reads first.
    pub spots: Buffer<Spot>,
    /// The first photon of each cell, and the end of the last.
    pub starts: Buffer<u32>,
    /// The logarithm of the number of cells; from 12 to 30.
    pub cell_bits: u32,
}

/// The bits of a radius below its quarter octave.
const FINE_BITS: u32 = 21;

impl PhotonMap {
    /// The radius of a search of a map, in footprints.
    #[inline(always)]
    pub fn reach(&self, map: u32) -> f32 {
        if map == 0 { self.radius } else { 3.0 * self.radius }
    }

    /// The spot of a photon that lands at a point, and its cell.
    #[inline(always)]
    pub(crate) fn place(&self, footprint: &Footprint, map: u32, position: Vec3) -> (Spot, u32) {
        let level = (self.reach(map) * footprint.side(position)).to_bits() >> FINE_BITS;
        let (shelf, corner) = (2 * level + map, ((position - footprint.eye) * cells_a_unit(level)).map(floor));
        (Spot { position, shelf }, self.cell(shelf, truncate(corner.x), truncate(corner.y), truncate(corner.z)))
    }

    /// The steps along y and z are those of Roberts's R2 sequence, so the rows of one search never share a cell.
    #[inline(always)]
    fn cell(&self, shelf: u32, x: i32, y: i32, z: i32) -> u32 {
        let row = (y as u32).wrapping_mul(0xc13f_a9a9).wrapping_add((z as u32).wrapping_mul(0x91e1_0da6));
        (row.wrapping_add(mix(shelf)) >> (32 - self.cell_bits)).wrapping_add(x as u32) & ((1 << self.cell_bits) - 1)
    }

    /// Copies the photon of a sorted ticket to its place, and notes the cells that start there.
    #[inline(always)]
    pub(super) fn shelve(&self, index: u32) {
        let (ticket, is_last) = (self.tickets.get(index), index == self.tickets.len());
        let first = if index == 0 { 0 } else { self.tickets.get(index - 1).cell + 1 };
        let end = if is_last { 1 << self.cell_bits } else { ticket.cell } + 1;
        self.starts.update(first, end - first, |starts| starts.fill(index));
        if !is_last {
            let photon = self.arrived.get(ticket.place);
            self.photons.set(index, photon);
            self.spots.set(index, photon.spot);
        }
    }

    /// Calls `visit` with each photon of a map within the radius of a point, always in the same order.
    #[inline(always)]
    pub(crate) fn search(&self, footprint: &Footprint, map: u32, point: Vec3, mut visit: impl FnMut(&Photon)) {
        let (reach, spots, photons) = (self.reach(map), self.spots.table(), self.photons.table());
        let (radius, offset) = (reach * footprint.side(point), point - footprint.eye);
        // The radii of the photons in reach differ from this one by no more than the slope allows.
        let spread = 1.001 * reach * footprint.slope * radius;
        let level = |radius: f32| crate::math::max(radius, reach * footprint.at_eye).to_bits() >> FINE_BITS;
        for level in level(radius - spread)..level(radius + spread) + 1 {
            let corner = |offset: Vec3| (offset * cells_a_unit(level)).to_array().map(|place| truncate(floor(place)));
            let ([left, bottom, near], [right, top, far]) = (corner(offset - radius), corner(offset + radius));
            let shelf = 2 * level + map;
            for z in near..far + 1 {
                for y in bottom..top + 1 {
                    let mut x = left;
                    // A row takes a second turn only where it wraps around the end of the table.
                    while x <= right {
                        let cell = self.cell(shelf, x, y, z);
                        let cells = ((right - x + 1) as u32).min((1 << self.cell_bits) - cell);
                        for index in self.starts.get(cell)..self.starts.get(cell + cells) {
                            let spot = spots.at(index);
                            if ((spot.position - point).length_squared() < square(radius)) & (spot.shelf == shelf) {
                                visit(photons.at(index));
                            }
                        }
                        x += cells as i32;
                    }
                }
            }
        }
    }
}

/// A cell's side is twice the largest radius of its level.
#[inline(always)]
fn cells_a_unit(level: u32) -> f32 {
    0.5 / f32::from_bits((level + 1) << FINE_BITS)
}
