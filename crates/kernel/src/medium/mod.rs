//! Participating media, and the surfaces that bound them.

mod flight;
mod volume;

use bytemuck::Zeroable;
pub use flight::{Flight, Tries};
pub use volume::Volume;

use crate::geometry::{Hit, Object, Query};
use crate::math::Rgb;
use crate::{NONE, SceneView, Table};

/// Stands for a medium that is not named or not yet known. [`NONE`] is the vacuum.
pub const UNKNOWN: u32 = NONE - 1;

/// Matter that absorbs and scatters.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C)]
pub struct Medium {
    /// Absorption plus scattering, for each unit of length.
    pub extinction: Rgb,
    /// Scattering, for each unit of length.
    pub scattering: Rgb,
    /// The part that holds its phase function; [`NONE`] for the tint of glass.
    pub part: u32,
    /// A factor on both, unless it is empty.
    pub density: Volume,
    /// A factor on scattering, unless it is empty.
    pub albedo: Volume,
    /// Bounds on `density`, over the same box.
    pub ceilings: Volume,
}

/// The media on the two sides of an object; both [`UNKNOWN`] if it names none.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C)]
pub struct Boundary {
    /// Behind it.
    pub interior: u32,
    /// In front of it.
    pub exterior: u32,
}

impl Boundary {
    /// The medium in front, or behind.
    #[inline(always)]
    pub fn side(&self, front: bool) -> u32 {
        if front { self.exterior } else { self.interior }
    }
}

/// A scene's media.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Media<'a> {
    /// All of them.
    pub all: Table<'a, Medium>,
    /// The values of their volumes.
    pub voxels: Table<'a, f32>,
    /// Each object's.
    pub boundaries: Table<'a, Boundary>,
    /// The one outside of all shapes.
    pub atmosphere: u32,
    /// The one that the camera is in.
    pub at_camera: u32,
}

impl SceneView<'_> {
    /// Whether a path's ray ends at this object whatever its opacity: to collect a lamp's light, or to change its medium.
    #[inline(always)]
    pub fn halts(&self, object: &Object, query: Query) -> bool {
        (query == Query::Closest) & (object.emits() | (self.features.boundaries & object.is_boundary()))
    }

    /// The media that the object of a primitive names.
    #[inline(always)]
    pub fn boundary(&self, primitive: u32) -> &Boundary {
        self.media.boundaries.at(self.primitives.at(primitive).object)
    }

    /// The medium of a ray that has crossed a surface of this part to its front or back, from the medium `before`.
    #[inline(always)]
    pub fn medium_beyond(&self, hit: &Hit, part: u32, front: bool, before: u32) -> u32 {
        let named = self.boundary(hit.primitive).side(front);
        let tint = if part == NONE { NONE } else { self.parts.at(part).tint };
        match (named, tint) {
            (UNKNOWN, NONE) => before,
            (UNKNOWN, _) if front => self.media.atmosphere,
            (UNKNOWN | NONE, _) if !front => tint,
            _ => named,
        }
    }
}
