//! The stages that all integrators share, in short sequences that each do one thing to a group of paths.

pub mod lighting;
pub mod material;
pub mod sampling;
mod search;
pub mod surface;
mod texture;

/// Declares a stage: a type, with the given fields, whose [`Stage::run`](crate::wave::Stage::run) is the body.
/// A stage marked `adds_radiance` is not self-contained.
macro_rules! stage {
    (
        $(#[$doc:meta])*
        $visibility:vis $name:ident $(($($field:ident: $type:ty),*))? $(, $adds_radiance:ident)?
        |$scene:pat_param, $lane:ident| $body:block
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        $visibility struct $name $(($(pub $type),*))?;

        impl $crate::wave::Stage for $name {
            $(const SELF_CONTAINED: bool = stringify!($adds_radiance).is_empty();)?

            #[inline(always)]
            fn run(self, $scene: &$crate::SceneView, $lane: &mut $crate::wave::Lane) {
                $(let Self($($field),*) = self;)?
                $body
            }
        }
    };
}
pub(crate) use stage;
