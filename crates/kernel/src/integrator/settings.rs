//! The switches that make one order of stages into each of the classic methods.

use super::{Heuristic, Strategy};

/// The integrator's settings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Settings {
    /// What happens at the end of a ray.
    pub flow: Flow,
    /// What the picture shows.
    pub view: View,
    /// The lobes along which paths go on.
    pub follow: Follow,
    /// How their directions are drawn.
    pub hemisphere: Hemisphere,
    /// How light samples and scattered rays share the light that both can find.
    pub heuristic: Heuristic,
    /// The most times a path scatters; at most [`Settings::UNLIMITED`].
    pub max_bounces: u32,
    /// The first bounce at which Russian roulette may end a path.
    pub roulette_start: u32,
    /// The shadow rays at each vertex, whatever they go to.
    pub shadow_rays: u32,
    /// Those of a camera vertex that go to lights; 0 without next-event estimation, or if there is nothing to sample.
    pub light_samples: u32,
    /// The bidirectional strategies that count.
    pub strategy: Strategy,
    /// The depth that is shown as white, or how far ambient occlusion looks.
    pub distance: f32,
    /// Each shadow ray goes to the light of its own number. All lights must be equally likely.
    pub every_light: bool,
    /// Camera rays pass through emitters.
    pub hide_emitters: bool,
    /// Camera rays see a black sky.
    pub hide_sky: bool,
    /// Each bidirectional strategy has weight 1.
    pub unweighted: bool,
    /// Light paths are joined to the lens.
    pub joins_lens: bool,
    /// That strategy takes all that it can reach, as in light tracing.
    pub lens_first: bool,
    /// Photons are left where light first lands too.
    pub direct_photons: bool,
    /// Camera paths take only caustics from photons until they have made one wide bounce.
    pub final_gather: bool,
}

impl Settings {
    /// More bounces than any path makes.
    pub const UNLIMITED: u32 = 1 << 30;
}

/// What happens at the end of a ray: the step of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Flow {
    /// [`Shade`](super::Shade).
    Shade,
    /// [`Show`](super::Show).
    Show,
    /// [`Carry`](super::Carry), whose paths start at the lights.
    Carry,
    /// [`Join`](super::Join).
    Join,
    /// [`Gather`](super::Gather).
    Gather,
}

impl Flow {
    /// Whether its paths keep a trail.
    #[inline(always)]
    pub fn has_trail(self) -> bool {
        !matches!(self, Self::Shade | Self::Show)
    }
}

/// What the picture shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum View {
    /// Radiance.
    Light,
    /// The shading normal.
    Normals,
    /// The distance to the first hit.
    Depth,
    /// The texture coordinates.
    Uv,
    /// How much of the hemisphere is open.
    AmbientOcclusion,
    /// The work of the camera ray. A tracer then reports the nodes and leaves that it visited as the hit's distance.
    TraversalCost,
    /// The shading normal on the camera's side, as it is.
    Facing,
    /// The point that the middle of the pixel shows.
    Position,
    /// The number of the object there, and its depth along the camera's axis.
    Object,
    /// The share of light that the first scattering keeps. It goes with [`Flow::Shade`] and one bounce.
    Albedo,
    /// The share of the sky that is seen directly. It goes with [`Flow::Shade`] and no bounces.
    Backdrop,
}

impl View {
    /// Whether a mean of its values would mean nothing.
    #[inline(always)]
    pub fn is_unfiltered(self) -> bool {
        matches!(self, Self::Position | Self::Object)
    }
}

/// The lobes along which paths go on. All lobes respond to light samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Follow {
    /// Every lobe (Kajiya 1986, "The Rendering Equation").
    All,
    /// All but diffuse lobes (Cook, Porter and Carpenter 1984, "Distributed Ray Tracing").
    Glossy,
    /// Only mirror reflection and refraction. Lamps count as points, and the sky as ambient light
    /// (Whitted 1980, "An Improved Illumination Model for Shaded Display").
    Mirrors,
}

/// How the directions of lobes that are not deltas are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Hemisphere {
    /// By the model's own sampler.
    Bsdf,
    /// In proportion to the cosine.
    Cosine,
    /// With the same density everywhere.
    Uniform,
}
