//! The closed set of scattering models. A new model needs one line here.

use bytemuck::{Pod, Zeroable};

use super::principled::{Bare, Glass, Layered, Opaque, PolishedMetal, PolishedSheet, Sheet};
use super::*;

/// Work that is compiled once for each model.
pub trait ForModel {
    /// Does the work for model `M`.
    fn run<M: Scatter>(self);
}

/// The parameters of any model, as words.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Parameters([u32; (size_of::<Bsdf>() - 4).next_multiple_of(16) / 4]);

macro_rules! models {
    ($($name:ident: $model:ty,)*) => {
        /// Any scattering model.
        #[derive(Clone, Copy, Debug, Zeroable)]
        #[repr(C, u32)]
        pub enum Bsdf {
            $(#[doc = concat!("A [`", stringify!($model), "`].")] $name($model),)*
        }

        enum Kind { $($name,)* }

        $(impl From<$model> for Bsdf {
            fn from(model: $model) -> Self {
                Self::$name(model)
            }
        })*

        impl Bsdf {
            /// The number of models.
            pub const KINDS: u32 = [$(Kind::$name,)*].len() as u32;
            /// Their names.
            pub const NAMES: [&str; Self::KINDS as usize] = [$(stringify!($name),)*];
            const ONLY_DELTA: u32 = 0 $(| (<$model>::ONLY_DELTA as u32) << Kind::$name as u32)*;
            const ONLY_HIGHLIGHT: u32 = 0 $(| (<$model>::ONLY_HIGHLIGHT as u32) << Kind::$name as u32)*;
            const TRANSMITS: u32 = 0 $(| (<$model>::TRANSMITS as u32) << Kind::$name as u32)*;

            /// The number of its model.
            pub fn kind(&self) -> u32 {
                match self { $(Self::$name(_) => Kind::$name as u32,)* }
            }

            /// Its parameters, at the start of words that are otherwise zero.
            pub fn parameters(&self) -> Parameters {
                let bytes = match self { $(Self::$name(model) => bytemuck::bytes_of(model),)* };
                let mut parameters = Parameters::zeroed();
                bytemuck::bytes_of_mut(&mut parameters)[..bytes.len()].copy_from_slice(bytes);
                parameters
            }

            /// Does `work` for the model with this number.
            #[inline(always)]
            pub fn for_kind(kind: u32, work: impl ForModel) {
                match kind {
                    $(kind if kind == Kind::$name as u32 => work.run::<$model>(),)*
                    _ => {}
                }
            }
        }
    };
}

models! {
    Diffuse: Diffuse,
    Phase: Phase,
    Mirror: Mirror,
    Conductor: Conductor,
    GgxConductor: RoughConductor<Ggx>,
    BeckmannConductor: RoughConductor<Beckmann>,
    Dielectric: Dielectric,
    GgxDielectric: RoughDielectric<Ggx>,
    BeckmannDielectric: RoughDielectric<Beckmann>,
    ThinDielectric: ThinDielectric,
    Plastic: Plastic,
    GgxPlastic: RoughPlastic<Ggx>,
    BeckmannPlastic: RoughPlastic<Beckmann>,
    Phong: Phong,
    Ward: Ward,
    CookTorrance: CookTorrance,
    Refraction: Refraction,
    OrenNayar: OrenNayar,
    Translucent: Translucent,
    // The principled models come last.
    Principled: Bare,
    PolishedMetal: PolishedMetal,
    PolishedSheet: PolishedSheet,
    LayeredOpaque: Layered<Opaque<true>>,
    LayeredGlass: Layered<Glass>,
    LayeredSheet: Layered<Sheet>,
}

impl Bsdf {
    /// The number of the model by which media scatter.
    pub const PHASE: u32 = Kind::Phase as u32;
    /// The number of the first of the principled material's models.
    pub const FIRST_PRINCIPLED: u32 = Kind::Principled as u32;
    /// The number of the one that may be anisotropic.
    pub const LAYERED_OPAQUE: u32 = Kind::LayeredOpaque as u32;

    /// Whether every lobe of the model with this number is a delta.
    #[inline(always)]
    pub fn is_only_delta(kind: u32) -> bool {
        Self::ONLY_DELTA >> (kind & 31) & 1 != 0
    }

    /// Whether the model with this number has only a highlight.
    #[inline(always)]
    pub fn is_only_highlight(kind: u32) -> bool {
        Self::ONLY_HIGHLIGHT >> (kind & 31) & 1 != 0
    }

    /// Whether the model with this number only reflects.
    #[inline(always)]
    pub fn is_opaque(kind: u32) -> bool {
        Self::TRANSMITS >> (kind & 31) & 1 == 0
    }
}
