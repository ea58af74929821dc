//! The stages that all integrators share, in short sequences that each do one thing to a group of paths.

pub mod lighting;
pub mod material;
pub mod sampling;
mod search;
pub mod sky;
pub mod surface;
pub mod texture;

/// Declares a stage from a function: a type of that name, whose fields are the parameters after the lane.
/// One marked `#[scalar]` is not a [vector](crate::wave::Stage::VECTOR) stage.
macro_rules! stage {
    (#[scalar] $($function:tt)*) => { stage!(@vector false; $($function)*); };
    (
        @vector $vector:literal;
        $(#[$doc:meta])*
        $visibility:vis fn $name:ident(
            $scene:tt: $scene_type:ty, $lane:ident: $lane_type:ty $(, $($field:ident: $type:ty),+)?
        ) $body:block
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        $visibility struct $name $(($(pub $type),+))?;

        impl $crate::wave::Stage for $name {
            const VECTOR: bool = $vector;

            #[inline(always)]
            fn run(self, $scene: $scene_type, $lane: $lane_type) {
                $(let Self($($field),+) = self;)?
                $body
            }
        }
    };
    ($($function:tt)*) => { stage!(@vector true; $($function)*); };
}
pub(crate) use stage;
