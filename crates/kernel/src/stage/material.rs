//! From a surface to its BSDF, and that BSDF's evaluation and sampling.

use core::marker::PhantomData;

use super::{stage, texture};
use crate::bsdf::{Bsdf, ForModel, Input, Scatter, Transport};
use crate::geometry::Surface;
use crate::material::Tilt;
use crate::math::Frame;
use crate::wave::scratch::*;
use crate::wave::{Class, Group, Lane, Stage};
use crate::{NONE, SceneView};

/// Sets `BSDF`, `FRAME` and `VIEW` from `PART`, `SURFACE` and `RAY`.
#[inline(always)]
pub fn prepare(scene: &SceneView, class: Class, group: &mut impl Group) {
    Bsdf::for_kind(class.model(), Load(scene, group));
    if class.is_textured() {
        for input in Input::ALL {
            if scene.features.has_texture(class.model(), input) {
                texture::read_input(scene, group, input);
                for_model(class, group, ApplyTexture(input));
            }
        }
    }
    if has_relief(scene, class) {
        group.run(TiltNormal);
    }
    group.run(BuildFrame);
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

/// Sets `RESPONSE` for the direction of `LIGHT_SAMPLE`.
#[inline(always)]
pub fn evaluate(scene: &SceneView, class: Class, group: &mut impl Group, transport: Transport) {
    for_model(class, group, Evaluate(transport));
    if has_relief(scene, class) {
        group.run(ShadeResponse);
    }
}

/// Sets `SCATTERED` from `POINT`.
#[inline(always)]
pub fn sample(scene: &SceneView, class: Class, group: &mut impl Group, transport: Transport) {
    for_model(class, group, Sample(transport));
    if has_relief(scene, class) {
        group.run(ShadeScattered);
    }
}

#[inline(always)]
fn has_relief(scene: &SceneView, class: Class) -> bool {
    scene.features.relief && class.is_textured()
}

/// A stage that is compiled once for each scattering model.
pub trait ModelStage: Copy {
    /// Does the work for a path that scatters by model `M`.
    fn run<M: Scatter>(self, scene: &SceneView, lane: &mut Lane);
}

/// Runs the version of a stage for the model of `class`.
#[inline(always)]
pub fn for_model(class: Class, group: &mut impl Group, stage: impl ModelStage) {
    #[derive(Clone, Copy)]
    struct Of<S, M>(S, PhantomData<M>);
    impl<S: ModelStage, M: Scatter> Stage for Of<S, M> {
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
    /// Sets `TILT`, and tilts the shading normal of `SURFACE`.
    pub fn TiltNormal(scene: &SceneView, lane: &mut Lane) {
        let (surface, relief) = (lane.get(SURFACE), &scene.parts.at(lane.get(PART)).relief);
        let tilted = relief.normal(&scene.textures, &surface, texture::point(scene, lane), -lane.get(RAY).direction);
        lane.set(TILT, Tilt { base: surface.shading_normal, tilted });
        lane.set(SURFACE, Surface { shading_normal: tilted, ..surface });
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

#[derive(Clone, Copy)]
struct Evaluate(Transport);

impl ModelStage for Evaluate {
    #[inline(always)]
    fn run<M: Scatter>(self, _: &SceneView, lane: &mut Lane) {
        let light = lane.get(FRAME).to_local(lane.get(LIGHT_SAMPLE).direction);
        lane.set(RESPONSE, lane.get(BSDF.as_type::<M>()).eval(lane.get(VIEW), light, self.0));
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
