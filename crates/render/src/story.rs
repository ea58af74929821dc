//! What happened along one path, for those who want to see a method at work.

pub use etendue_kernel::integrator::Weighing;

/// One sample of a pixel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PathStory {
    /// The ends of its rays, from the camera on. One that finds nothing and leads nowhere is left out.
    pub vertices: Vec<PathVertex>,
    /// The sample's value.
    pub radiance: [f32; 3],
}

/// A ray of a path, and what happens at its end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PathVertex {
    /// Where the ray starts.
    pub origin: [f32; 3],
    /// Where it goes.
    pub direction: [f32; 3],
    /// The factor on light that arrives along it.
    pub throughput: [f32; 3],
    /// What it meets; nothing if it leaves for the sky.
    pub arrival: Option<Arrival>,
    /// What the light that it finds there adds to the sample, and how that was weighted.
    pub emitted: Option<([f32; 3], Weighing)>,
    /// Next-event estimation there.
    pub light_samples: Vec<LightSampling>,
    /// How the path scatters; nothing if it ends or passes through.
    pub bounce: Option<Bounce>,
}

/// Where a ray meets a surface.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Arrival {
    /// The object's name, or else its mesh file or its kind of shape.
    pub object: String,
    /// Which of the scene's instances it is in.
    pub instance: Option<u32>,
    /// The material's name, if it has one.
    pub material: Option<String>,
    /// The scattering model that this hit takes from the material.
    pub model: Option<&'static str>,
    /// Along the ray.
    pub distance: f32,
    /// In the world.
    pub position: [f32; 3],
    /// The shading normal.
    pub normal: [f32; 3],
    /// The texture coordinates.
    pub uv: [f32; 2],
}

/// A light sample with its shadow ray.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LightSampling {
    /// The light that was chosen.
    pub light: String,
    /// The chance of that choice.
    pub probability: f32,
    /// Towards the sampled point.
    pub direction: [f32; 3],
    /// The BSDF times the cosine.
    pub response: [f32; 3],
    /// How it was weighted.
    pub weighing: Weighing,
    /// What it adds to the sample unless it is blocked.
    pub radiance: [f32; 3],
    /// Whether it adds nothing: something is in the way, or it had nothing to bring.
    pub blocked: bool,
}

/// A sampled direction.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bounce {
    /// In the world.
    pub direction: [f32; 3],
    /// Its density; infinite for mirror reflection and refraction.
    pub pdf_solid_angle: f32,
    /// The BSDF times the cosine, over the density.
    pub weight: [f32; 3],
    /// The chance that Russian roulette gave the path.
    pub survival: f32,
    /// Whether the path goes on.
    pub goes_on: bool,
}
