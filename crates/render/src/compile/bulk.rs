//! The kinds of a compiled scene's large arrays, by what makes them change.

/// A kind of array.
#[derive(Clone, Copy)]
pub enum Bulk {
    /// Vertices and primitives.
    Shapes,
    /// The acceleration structure.
    Trees,
    /// The pixels of textures and of the sky.
    Texels,
    /// What else follows from materials, media and the sky.
    Looks,
    /// Where instances and lights are.
    Poses,
    /// The film's pixels.
    Pixels,
}

/// The kinds that have changed, so that a device must take them up again.
#[derive(Clone, Copy, Default)]
pub struct Stale(u8);

impl Stale {
    pub const ALL: Self = Self(u8::MAX);

    /// Adds a kind if it has `changed`.
    pub fn note(&mut self, kind: Bulk, changed: bool) {
        self.0 |= u8::from(changed) << kind as u8;
    }

    pub fn has(self, kind: Bulk) -> bool {
        self.0 >> kind as u8 & 1 != 0
    }
}
