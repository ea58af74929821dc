//! The closed set of scattering models. A new model needs one line here.

use bytemuck::Zeroable;

use super::*;

/// Work that is compiled once for each model.
pub trait ForModel {
    /// Does the work for model `M`.
    fn run<M: Model>(self);
}

/// A model that [`Bsdf`] can hold.
pub trait Model: Scatter {
    /// The model inside `bsdf`; all zeros if it holds another.
    fn of(bsdf: &Bsdf) -> Self;
}

macro_rules! models {
    ($($name:ident: $model:ty,)*) => {
        /// Any scattering model.
        #[derive(Clone, Copy, Debug, Zeroable)]
        #[repr(C, u32)]
        pub enum Bsdf {
            $(#[doc = concat!("A [`", stringify!($model), "`].")] $name($model),)*
        }

        enum Kind { $($name,)* }

        $(impl Model for $model {
            #[inline(always)]
            fn of(bsdf: &Bsdf) -> Self {
                if let Bsdf::$name(model) = bsdf { *model } else { Self::zeroed() }
            }
        }

        impl From<$model> for Bsdf {
            fn from(model: $model) -> Self {
                Self::$name(model)
            }
        })*

        impl Bsdf {
            /// The number of models.
            pub const KINDS: u32 = [$(Kind::$name,)*].len() as u32;
            const ONLY_DELTA: u32 = 0 $(| (<$model>::ONLY_DELTA as u32) << Kind::$name as u32)*;
            const TRANSMITS: u32 = 0 $(| (<$model>::TRANSMITS as u32) << Kind::$name as u32)*;

            /// The number of its model.
            pub fn kind(&self) -> u32 {
                match self { $(Self::$name(_) => Kind::$name as u32,)* }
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
}

impl Bsdf {
    /// Whether every lobe of the model with this number is a delta.
    #[inline(always)]
    pub fn is_only_delta(kind: u32) -> bool {
        Self::ONLY_DELTA >> (kind & 31) & 1 != 0
    }

    /// Whether light passes through it.
    pub fn transmits(&self) -> bool {
        Self::TRANSMITS >> self.kind() & 1 != 0
    }
}
