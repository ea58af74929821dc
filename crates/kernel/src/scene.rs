//! A compiled scene, as the kernel sees it.

use crate::bsdf::{Input, Parameters};
use crate::camera::Camera;
use crate::distribution::{Branches, Distribution};
use crate::film::Filter;
use crate::geometry::{Instance, Object, Placement, Primitive, Quadric, Vertex};
use crate::guiding::Guidance;
use crate::integrator::Settings;
use crate::light::{Environment, Light, LightKind, LightTree};
use crate::material::{Factor, Part};
use crate::math::Affine;
use crate::medium::Media;
use crate::motion::Sweep;
use crate::round::Round;
use crate::sampler::Sampler;
use crate::texture::Textures;
use crate::{Span, Table};

/// Flat arrays that refer to each other by index, and the settings of a render.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SceneView<'a> {
    /// The corners of all triangles.
    pub vertices: Table<'a, Vertex>,
    /// Triangles and quadrics.
    pub primitives: Table<'a, Primitive>,
    /// The shapes of the primitives that are not triangles.
    pub quadrics: Table<'a, Quadric>,
    /// What runs of primitives have in common.
    pub objects: Table<'a, Object>,
    /// The world itself, then the placed copies of groups.
    pub instances: Table<'a, Instance>,
    /// Where each instance is, unless it moves.
    pub placements: Table<'a, Placement>,
    /// The motions of instances, lights and the sky.
    pub sweeps: Table<'a, Sweep<Affine>>,
    /// The scattering models that materials are made of.
    pub parts: Table<'a, Part>,
    /// The constant parameters of each part's model.
    pub parameters: Table<'a, Parameters>,
    /// The terms of the parts' weights.
    pub factors: Table<'a, Factor>,
    /// Textures and their pixels.
    pub textures: Textures<'a>,
    /// Everything that can be sampled for light.
    pub lights: Table<'a, Light>,
    /// The shape of the distribution by which lights are chosen.
    pub light_choice: Distribution,
    /// Its nodes.
    pub light_branches: Table<'a, Branches>,
    /// What chooses among the near ones instead, by the point that they light.
    pub light_tree: LightTree<'a>,
    /// The sky.
    pub environment: Environment<'a>,
    /// How it turns.
    pub sky_motion: Span,
    /// The column (low half) and row (high half) of each pixel, in the order in which they are rendered.
    pub pixels: Table<'a, u32>,
    /// The camera, as the shutter opens.
    pub camera: Camera,
    /// Its motion.
    pub camera_sweeps: Table<'a, Sweep<Camera>>,
    /// Fog, smoke and the tints of glass.
    pub media: Media<'a>,
    /// The pixel filter.
    pub filter: Filter,
    /// The source of sample points.
    pub sampler: Sampler,
    /// The integrator's settings.
    pub settings: Settings,
    /// What the scene has, so that stages for the rest can be skipped.
    pub features: Features,
    /// What the paths of a round share, in the methods that have rounds.
    pub round: Round,
    /// What the path tracer has learned.
    pub guidance: Guidance<'a>,
}

/// Which of the rarer things a scene has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Features {
    /// A bit for each [`LightKind`] that can be chosen.
    pub light_kinds: u32,
    /// For each [`Input`], a bit for each model of which some part has a texture there.
    pub textured_models: [u32; Input::ALL.len()],
    /// A bit for each model in use that has a lobe that is not a delta.
    pub spread_models: u32,
    /// Some texture is a picture.
    pub images: bool,
    /// Some texture is a picture of floats.
    pub float_images: bool,
    /// Some texture fills space.
    pub solid_textures: bool,
    /// Some texture reads the colours or further UVs of vertices.
    pub vertex_textures: bool,
    /// Some texture reads one channel of a picture of bytes.
    pub image_channels: bool,
    /// Some part is one of the principled material's models.
    pub principled: bool,
    /// Some light has a texture.
    pub textured_lights: bool,
    /// Some object emits.
    pub emitters: bool,
    /// Some object's part is chosen anew at each hit.
    pub mixed_materials: bool,
    /// Some ray is in a medium.
    pub media: bool,
    /// Some surface that rays can cross names its media.
    pub boundaries: bool,
    /// Some instance moves while the shutter is open.
    pub moving_instances: bool,
    /// Some light does.
    pub moving_lights: bool,
    /// Some part has a bump or normal map.
    pub relief: bool,
    /// Some mesh is to pass for the round surface that its normals describe.
    pub rounding: bool,
}

impl Features {
    /// Whether a light of one of these kinds can be chosen.
    #[inline(always)]
    pub fn has_light(&self, kinds: u32) -> bool {
        self.light_kinds & kinds != 0
    }

    /// Whether some part of the model with this number has a texture for `input`.
    #[inline(always)]
    pub fn has_texture(&self, model: u32, input: Input) -> bool {
        // Not an index, which would make the GPU copy the whole scene to local memory.
        let mut models = 0;
        for (other, textured) in Input::ALL.into_iter().zip(self.textured_models) {
            models |= textured & u32::from(other == input).wrapping_neg();
        }
        models >> (model & 31) & 1 != 0
    }

    /// Notes that a light of this kind can be chosen.
    pub fn add_light(&mut self, kind: LightKind) {
        self.light_kinds |= kind.bit();
    }
}
