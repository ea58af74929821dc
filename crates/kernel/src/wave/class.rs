//! The key by which paths are sorted.

use bytemuck::{Pod, Zeroable};

use crate::bsdf::Bsdf;

/// Which stages a path needs next. Classes whose paths go on come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Class(pub u32);

impl Class {
    /// It scatters in a medium.
    pub const IN_MEDIUM: Self = Self(2 * Bsdf::PHASE);
    /// It goes straight on through a surface, without a bounce.
    pub const PASSING: Self = Self(2 * Bsdf::KINDS);
    /// It ends on a surface that emits. The first class that does not go on.
    pub const ENDING: Self = Self(Self::PASSING.0 + 1);
    /// It leaves the scene, towards a sky that shines.
    pub const ESCAPING: Self = Self(Self::ENDING.0 + 1);
    /// Nothing is left to do. The last class.
    pub const FINISHED: Self = Self(Self::ESCAPING.0 + 1);
    /// The number of classes.
    pub const COUNT: usize = Self::FINISHED.0 as usize + 1;

    /// It scatters by this model, whose parameters or normal may come from textures.
    pub fn scattering(bsdf: &Bsdf, textured: bool) -> Self {
        Self(2 * bsdf.kind() + u32::from(textured))
    }

    /// The same class, which scatters. Where `principled` is constantly false, those models' code is left out.
    #[inline(always)]
    pub fn narrowed(self, principled: bool) -> Self {
        if principled { self } else { Self(self.0.min(2 * Bsdf::FIRST_PRINCIPLED - 1)) }
    }

    /// Whether it scatters.
    #[inline(always)]
    pub fn scatters(self) -> bool {
        self.0 < Self::PASSING.0
    }

    /// The number of the model by which it scatters.
    #[inline(always)]
    pub fn model(self) -> u32 {
        self.0 / 2
    }

    /// Whether every lobe of that model is a delta.
    #[inline(always)]
    pub fn is_only_delta(self) -> bool {
        Bsdf::is_only_delta(self.model())
    }

    /// Whether that model only reflects.
    #[inline(always)]
    pub fn is_opaque(self) -> bool {
        Bsdf::is_opaque(self.model())
    }

    /// Whether it scatters by a part that has textures.
    #[inline(always)]
    pub fn is_textured(self) -> bool {
        self.0 % 2 == 1
    }
}
