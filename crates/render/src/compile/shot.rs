//! The part of a compiled scene that changes from frame to frame.

use std::sync::Arc;

use etendue_kernel::camera::Camera;
use etendue_kernel::integrator::Settings;
use etendue_kernel::light::Environment;
use etendue_kernel::math::Frame;
use etendue_kernel::motion::Sweep;
use etendue_kernel::{Features, Span};
use etendue_scene::{self as scene, Animation, Scene};
use glam::Vec3;

use super::emitters::Emitters;
use super::environment::Sky;
use super::lights::Lights;
use super::motion::{self, Pose, Route};
use super::{Geometry, camera, plan, settings};
use crate::bvh::Bounds;
use crate::film::PixelOrder;
use crate::rounds::Plan;
use crate::{Error, Summary};

/// What is kept of a scene's description in order to make any frame of it.
pub struct Script {
    animation: Animation,
    camera: scene::Camera,
    integrator: scene::Integrator,
    order: PixelOrder,
    has_alpha: bool,
    emitters: Arc<Emitters>,
    sky_route: Route,
    /// Those that materials, textures and media have.
    features: Features,
    /// Around any medium that is in no shape.
    air: Bounds,
}

/// One frame.
pub struct Shot {
    pub camera: Camera,
    pub camera_sweeps: Vec<Sweep<Camera>>,
    pub lights: Arc<Lights>,
    pub settings: Settings,
    /// For a method that works in rounds.
    pub plan: Option<Plan>,
    pub features: Features,
    /// Whether any instance is not as in the frame before.
    pub geometry_moved: bool,
    sky_pose: Pose,
}

impl Script {
    pub fn new(scene: &Scene, order: PixelOrder, emitters: Arc<Emitters>, features: Features, air: Bounds) -> Self {
        let sky_route = Route::of(scene.environment.as_ref().map_or(&[], |sky| &sky.keyframes));
        let (camera, integrator) = (scene.camera.clone(), scene.integrator.clone());
        let (animation, has_alpha) = (scene.animation, scene.film.alpha);
        Self { animation, camera, integrator, order, has_alpha, emitters, sky_route, features, air }
    }

    /// The same content under the camera, film, integrator and clock of `view`.
    pub fn retake(&self, view: &Scene, order: PixelOrder) -> Self {
        let script = Self::new(view, order, self.emitters.clone(), self.features, self.air);
        Self { sky_route: self.sky_route.clone(), ..script }
    }

    /// Whether a retake has its geometry, lights and sky just as this script has.
    pub fn is_staged_like(&self, retake: &Self, geometry: &Geometry) -> bool {
        let is_still = geometry.routes.is_empty()
            && self.emitters.free.iter().all(|(_, route)| route.is_none())
            && self.sky_route.links.iter().all(|(_, keyframes)| keyframes.is_empty());
        self.integrator == retake.integrator && (is_still || self.animation == retake.animation)
    }

    /// Makes the frame, and sets `geometry` and `sky` to it.
    pub fn shoot(&self, geometry: &mut Geometry, sky: &mut Sky, summary: &mut Summary) -> Result<Shot, Error> {
        let animation = &self.animation;
        let geometry_moved = geometry.set_frame(animation)?;
        let bounds = geometry.groups[0].bounds;
        summary.bounds = (!bounds.is_empty()).then(|| [bounds.min.into(), bounds.max.into()]);
        let lights = Lights::new(&self.emitters, &self.integrator, animation, geometry, sky)?;
        let directions = Bounds::around([Vec3::NEG_ONE, Vec3::ONE]);
        let sky_pose = motion::pose(&[(&self.sky_route, directions)], animation, &mut geometry.sweeps)[0];
        Ok(Shot { geometry_moved, ..self.aim(geometry, lights.into(), sky_pose) })
    }

    /// Makes the frame from a shot of a script that is staged like this one.
    pub fn reshoot(&self, shot: &Shot, geometry: &Geometry) -> Shot {
        self.aim(geometry, shot.lights.clone(), shot.sky_pose)
    }

    fn aim(&self, geometry: &Geometry, lights: Arc<Lights>, sky_pose: Pose) -> Shot {
        let (animation, bounds) = (&self.animation, geometry.groups[0].bounds);
        let camera = camera::compile(&self.camera.at(animation, animation.frame), self.order);
        let moving_instances = geometry.instances.iter().any(|instance| !instance.motion.is_empty());
        let camera_sweeps = camera::sweeps(&self.camera, animation, self.order);
        let mut settings = settings::integrator(&self.integrator, &lights, &camera, bounds);
        settings.hide_sky |= self.has_alpha;
        let frame = plan::Frame {
            order: self.order,
            camera: &camera,
            bounds: bounds.union(self.air),
            has_lights: lights.can_be_sampled(),
            moves: !camera_sweeps.is_empty() || !geometry.sweeps.is_empty(),
        };
        let plan = plan::of(&self.integrator, settings, &frame);
        let media = self.features.media && self.integrator.method.shows_light();
        let boundaries = media && self.features.boundaries;
        Shot {
            camera,
            camera_sweeps,
            settings: plan.map_or(settings, |plan| plan.camera),
            plan,
            features: lights.features(Features { moving_instances, media, boundaries, ..self.features }),
            sky_pose,
            lights,
            geometry_moved: false,
        }
    }
}

impl Shot {
    pub fn sky_motion(&self) -> Span {
        self.sky_pose.motion
    }

    /// The sky, turned by its keyframes unless it moves, in which case the kernel turns it.
    pub fn environment<'a>(&self, sky: Environment<'a>) -> Environment<'a> {
        if !self.sky_motion().is_empty() {
            return sky;
        }
        let (turn, Frame { tangent, bitangent, normal }) = (self.sky_pose.map.turn(), sky.frame);
        let [tangent, bitangent, normal] = [tangent, bitangent, normal].map(|axis| turn.to_world(axis));
        Environment { frame: Frame { tangent, bitangent, normal }, ..sky }
    }
}
