//! From a surface to its BSDF, and that BSDF's evaluation and sampling.

use core::marker::PhantomData;

use super::{stage, texture};
use crate::bsdf::principled::Base;
use crate::bsdf::{Bsdf, ForModel, Input, Scatter, Transport};
use crate::geometry::Surface;
use crate::math::Frame;
use crate::sampler::hash::to_unit;
use crate::wave::scratch::*;
use crate::wave::{Class, Group, Lane, Stage};
use crate::{NONE, SceneView};

/// Sets `BSDF`, `FRAME` and `VIEW` from `PART`, `SURFACE` and `RAY`.
#[inline(always)]
pub fn prepare(scene: &SceneView, class: Class, group: &mut impl Group, transport: Transport) {
    Bsdf::for_kind(class.model(), Load(scene, group));
    if class.is_textured() {
        let count = if scene.features.principled { Input::ALL.len() } else { Input::Metallic as usize };
        for input in Input::ALL.into_iter().take(count) {
            if scene.features.has_texture(class.model(), input) {
                texture::read_input(scene, group, input);
                for_model(class, group, ApplyTexture(input));
            }
        }
    }
    if has_relief(scene, class) {
        group.run(TiltNormal(transport, class.is_opaque()));
    }
    group.run(BuildFrame);
    if class.model() == Bsdf::LAYERED_OPAQUE {
        group.run(FollowV);
    }
}

/// Sets `OTHER_BSDF` to `BSDF` without its diffuse lobe.
#[derive(Clone, Copy)]
pub struct SetGlossyAside;

impl ModelStage for SetGlossyAside {
    #[inline(always)]
    fn run<M: Scatter>(self, _: &SceneView, lane: &mut Lane) {
        lane.set(OTHER_BSDF.as_type(), lane.get(BSDF.as_type::<M>()).without_diffuse());
    }
}

stage!(
    /// Exchanges `BSDF` and `OTHER_BSDF`.
    pub fn SwapModels(_: &SceneView, lane: &mut Lane) {
        let (model, other) = (lane.get(BSDF), lane.get(OTHER_BSDF));
        lane.set(BSDF, other);
        lane.set(OTHER_BSDF, model);
    }
);

/// Sets `RESPONSE` for a camera path and the direction of `LIGHT_SAMPLE`.
#[inline(always)]
pub fn evaluate(scene: &SceneView, class: Class, group: &mut impl Group) {
    for_model(class, group, Evaluate);
    shade_response(scene, class, group);
}

/// Dims a camera path's `RESPONSE` by what its relief hides of the direction of `LIGHT_SAMPLE`.
#[inline(always)]
pub fn shade_response(scene: &SceneView, class: Class, group: &mut impl Group) {
    if has_relief(scene, class) {
        group.run(ShadeResponse);
    }
}

/// Sets `RESPONSE` and `REVERSE_PDF` for `ONWARD`; if `where_far`, only where `FAR` is of this model.
#[inline(always)]
pub fn respond(model: u32, group: &mut impl Group, transport: Transport, where_far: bool) {
    for_model(Class(2 * model), group, Respond { transport, only: if where_far { model } else { NONE } });
}

/// Sets `SCATTERED` from `POINT`.
#[inline(always)]
pub fn sample(scene: &SceneView, class: Class, group: &mut impl Group, transport: Transport) {
    for_model(class, group, Sample(transport));
    if has_relief(scene, class) && transport == Transport::Radiance {
        group.run(ShadeScattered);
    }
}

/// Whether `TILT` is set for this class.
#[inline(always)]
pub fn has_relief(scene: &SceneView, class: Class) -> bool {
    scene.features.relief && class.is_textured()
}

/// A stage that is compiled once for each scattering model.
pub trait ModelStage: Copy {
    /// As for a [`Stage`].
    const VECTOR: bool = true;

    /// Does the work for a path that scatters by model `M`.
    fn run<M: Scatter>(self, scene: &SceneView, lane: &mut Lane);
}

/// Runs the version of a stage for the model of `class`.
#[inline(always)]
pub fn for_model(class: Class, group: &mut impl Group, stage: impl ModelStage) {
    #[derive(Clone, Copy)]
    struct Of<S, M>(S, PhantomData<M>);
    impl<S: ModelStage, M: Scatter> Stage for Of<S, M> {
        const VECTOR: bool = S::VECTOR;

        #[inline(always)]
        fn run(self, scene: &SceneView, lane: &mut Lane) {
            self.0.run::<M>(scene, lane);
        }
    }

    struct Work<'a, G, S>(&'a mut G, S);
    impl<G: Group, S: ModelStage> ForModel for Work<'_, G, S> {
        #[inline(always)]
        fn run<M: Scatter>(self) {
            self.0.run(Of(self.1, PhantomData::<M>));
        }
    }

    Bsdf::for_kind(class.model(), Work(group, stage));
}

struct Load<'a, G>(&'a SceneView<'a>, &'a mut G);

impl<G: Group> ForModel for Load<'_, G> {
    #[inline(always)]
    fn run<M: Scatter>(self) {
        self.1.fetch(&self.0.parameters, PART, BSDF.as_type::<M>());
    }
}

#[derive(Clone, Copy)]
struct ApplyTexture(Input);

impl ModelStage for ApplyTexture {
    #[inline(always)]
    fn run<M: Scatter>(self, _: &SceneView, lane: &mut Lane) {
        let mut model = lane.get(BSDF.as_type::<M>());
        model.set(self.0, lane.get(COLOR));
        if lane.get(TEXTURE) != NONE {
            lane.set(BSDF.as_type(), model);
        }
    }
}

stage!(
    #[scalar]
    /// Sets `TILT`, and tilts the shading normal of `SURFACE`.
    pub fn TiltNormal(scene: &SceneView, lane: &mut Lane, transport: Transport, opaque: bool) {
        let (surface, path, view) = (lane.get(SURFACE), lane.get(PATH), -lane.get(RAY).direction);
        let tilt = scene.parts.at(lane.get(PART)).relief.tilt(&scene.textures, &surface, texture::point(scene, lane));
        let tilt = match transport {
            Transport::Radiance => tilt.seen_from(view),
            Transport::Importance => tilt.guessed(view, opaque, to_unit(scene.sampler.noise(path.id, !path.bounces))),
        };
        lane.set(TILT, tilt);
        lane.set(SURFACE, Surface { shading_normal: tilt.tilted, ..surface });
    }
);

stage!(
    fn BuildFrame(scene: &SceneView, lane: &mut Lane) {
        let (surface, view) = (lane.get(SURFACE), -lane.get(RAY).direction);
        let mut frame = Frame::along(surface.shading_normal, surface.along_u);
        if (scene.parts.at(lane.get(PART)).two_sided != 0) & (view.dot(frame.normal) < 0.0) {
            frame.normal = -frame.normal;
        }
        lane.set(FRAME, frame);
        lane.set(VIEW, frame.to_local(view));
    }
);

stage!(
    /// Mirrors the direction of anisotropy where the texture coordinates are mirrored.
    fn FollowV(_: &SceneView, lane: &mut Lane) {
        if lane.get(FRAME).bitangent.dot(lane.get(SURFACE).along_v) < 0.0 {
            lane.set(BSDF.as_type(), lane.get(BSDF.as_type::<Base>()).mirrored());
        }
    }
);

#[derive(Clone, Copy)]
struct Evaluate;

impl ModelStage for Evaluate {
    #[inline(always)]
    fn run<M: Scatter>(self, _: &SceneView, lane: &mut Lane) {
        let light = lane.get(FRAME).to_local(lane.get(LIGHT_SAMPLE).direction);
        lane.set(RESPONSE, lane.get(BSDF.as_type::<M>()).eval(lane.get(VIEW), light, Transport::Radiance));
    }
}

#[derive(Clone, Copy)]
struct Respond {
    transport: Transport,
    only: u32,
}

impl ModelStage for Respond {
    #[inline(always)]
    fn run<M: Scatter>(self, _: &SceneView, lane: &mut Lane) {
        if !M::ONLY_DELTA && ((self.only == NONE) | (lane.get(FAR).class.model() == self.only)) {
            let (model, view, onward) = (lane.get(BSDF.as_type::<M>()), lane.get(VIEW), lane.get(ONWARD));
            lane.set(RESPONSE, model.eval(view, onward, self.transport));
            lane.set(REVERSE_PDF, model.reverse_pdf_solid_angle(view, onward));
        }
    }
}

#[derive(Clone, Copy)]
struct Sample(Transport);

impl ModelStage for Sample {
    #[inline(always)]
    fn run<M: Scatter>(self, _: &SceneView, lane: &mut Lane) {
        let [u, v, choice, _] = lane.get(POINT);
        lane.set(SCATTERED, lane.get(BSDF.as_type::<M>()).sample(lane.get(VIEW), choice, [u, v], self.0));
    }
}

stage!(
    fn ShadeResponse(_: &SceneView, lane: &mut Lane) {
        let mut response = lane.get(RESPONSE);
        response.value *= lane.get(TILT).visibility(lane.get(LIGHT_SAMPLE).direction);
        lane.set(RESPONSE, response);
    }
);

stage!(
    fn ShadeScattered(_: &SceneView, lane: &mut Lane) {
        let mut scattered = lane.get(SCATTERED);
        scattered.weight *= lane.get(TILT).visibility(lane.get(FRAME).to_world(scattered.light));
        lane.set(SCATTERED, scattered);
    }
);
