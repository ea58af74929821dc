//! The light transport algorithm and its switches.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::native::schema;

/// The most light samples at one vertex.
pub const MAX_SHADOW_RAYS: u32 = 256;
/// The most light paths that leave photons in one round.
pub const MAX_PHOTONS: u32 = 1 << 24;
/// The most Markov chains.
pub const MAX_CHAINS: u32 = 1 << 22;
/// The most samples from which they choose their first states.
pub const MAX_BOOTSTRAP: u32 = 1 << 25;

/// The light transport algorithm and its settings. The switches change the noise, not what the picture converges to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Integrator {
    /// The algorithm.
    #[serde(rename = "type")]
    pub method: Method,
    /// The most times a path scatters: 0 shows emitters only, 1 is direct light. By default there is no limit.
    pub max_bounces: Option<u32>,
    /// Camera rays pass through emitters and see a black environment.
    pub hide_emitters: bool,
    /// Next-event estimation: whether lights are sampled. Without it, point, spot and directional lights are dark.
    pub nee: bool,
    /// Whether dim paths are ended at random.
    pub russian_roulette: bool,
    /// The first bounce at which that may happen.
    pub russian_roulette_start: u32,
    /// For `path`: whether it learns, as it renders, where light comes from and which paths are worth their cost.
    pub guiding: bool,
    /// How the direction of a bounce is drawn.
    pub hemisphere: Hemisphere,
    /// How the light to be sampled is chosen.
    pub light_selection: LightSelection,
    /// The light samples at each vertex, or the rays of ambient occlusion.
    pub shadow_rays: u32,
    /// How light samples and bounces share the light that both can find.
    pub mis: Mis,
    /// The depth that is shown as white, or how far ambient occlusion looks. By default it follows the scene's size.
    pub distance: Option<f32>,
    /// For `bdpt` and `vcm`: the light vertices that each camera vertex is connected to.
    pub connections: u32,
    /// For `bdpt`: shows only the strategy [s, t], with s vertices from the light and t from the camera.
    pub strategy: Option<[u32; 2]>,
    /// Whether that strategy has its weight.
    pub weighted: bool,
    /// For `photon`, `sppm` and `vcm`: the light paths for each sample of all pixels. By default one for each pixel.
    pub photons: Option<u32>,
    /// The radius within which photons count at first, in pixels.
    pub radius: Option<f32>,
    /// How slowly it shrinks: above 0, and at most 1, which keeps it as it is.
    pub alpha: Option<f32>,
    /// For `mlt`: the paths that are mutated.
    pub mutate: Mutate,
    /// The Markov chains. The default suits the device and the picture's size.
    pub chains: Option<u32>,
    /// The samples from which they choose their first states.
    pub bootstrap: Option<u32>,
    /// The share of mutations that start afresh.
    pub large_steps: f32,
    /// The most that the others move a random number.
    pub mutation_size: f32,
}

impl Default for Integrator {
    fn default() -> Self {
        Self {
            method: Method::Path,
            max_bounces: None,
            hide_emitters: false,
            nee: true,
            russian_roulette: true,
            russian_roulette_start: 2,
            guiding: true,
            hemisphere: Hemisphere::Bsdf,
            light_selection: LightSelection::Tree,
            shadow_rays: 1,
            mis: Mis::Power,
            distance: None,
            connections: 2,
            strategy: None,
            weighted: true,
            photons: None,
            radius: None,
            alpha: None,
            mutate: Mutate::Bdpt,
            chains: None,
            bootstrap: None,
            large_steps: 0.3,
            mutation_size: 0.03,
        }
    }
}

/// A light transport algorithm, or a view of the scene's geometry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(transform = schema::alias("ao"))]
pub enum Method {
    /// Path tracing.
    Path,
    /// Light that has scattered at most once.
    Direct,
    /// Whitted's ray tracer: hard shadows, mirror reflection and refraction.
    Whitted,
    /// Cook's ray tracer, which adds soft shadows and glossy reflection and refraction.
    Distributed,
    /// Light tracing: paths from the lights, joined to the camera.
    Light,
    /// Bidirectional path tracing.
    Bdpt,
    /// Metropolis light transport in primary sample space.
    Mlt,
    /// Jensen's photon mapping, with a caustic map and final gathering.
    Photon,
    /// Stochastic progressive photon mapping.
    Sppm,
    /// Vertex connection and merging.
    Vcm,
    /// The shading normal n, as (n + 1) / 2.
    Normals,
    /// The distance along the camera ray, over `distance`.
    Depth,
    /// The texture coordinates in red and green, repeating every unit.
    Uv,
    /// The cosine-weighted share of directions that are open as far as `distance`.
    #[serde(alias = "ao")]
    AmbientOcclusion,
    /// The nodes and leaves that the camera ray visits, in false colour.
    TraversalCost,
}

impl Method {
    /// Whether the picture is of light, and not a view of the geometry.
    pub fn shows_light(self) -> bool {
        !matches!(self, Self::Normals | Self::Depth | Self::Uv | Self::AmbientOcclusion | Self::TraversalCost)
    }

    /// Whether each sample is a path from the camera that needs nothing of any other.
    pub fn starts_at_camera(self) -> bool {
        !matches!(self, Self::Light | Self::Bdpt | Self::Mlt | Self::Photon | Self::Sppm | Self::Vcm)
    }
}

impl std::fmt::Display for Method {
    /// Its name in the native format.
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

/// The paths that Metropolis mutates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mutate {
    /// Those of one bidirectional strategy, which the chain chooses too.
    Bdpt,
    /// The path tracer's.
    Path,
}

/// How the direction of a bounce is drawn. Mirrors and smooth glass always take their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Hemisphere {
    /// With the same density everywhere.
    Uniform,
    /// In proportion to the cosine.
    Cosine,
    /// By the material's own sampler.
    Bsdf,
}

/// How the light to be sampled is chosen. Except in the tree, an object's triangles are chosen by area.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LightSelection {
    /// Each emitting object, light and sky equally often.
    Uniform,
    /// By surface area. A light without a surface counts as one of mean area.
    Area,
    /// By power.
    Power,
    /// By what each may give to the point that is lit. Methods that also start at the lights go by power.
    Tree,
}

/// How light samples and bounces share the light that both can find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mis {
    /// In halves.
    Uniform,
    /// By their densities.
    Balance,
    /// By their squared densities.
    Power,
    /// Light samples take all.
    None,
}
