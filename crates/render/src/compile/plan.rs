//! The methods that work in rounds, in the kernel's terms.

use etendue_kernel::camera::Camera;
use etendue_kernel::integrator::{Flow, Hemisphere, Heuristic, Settings};
use etendue_kernel::light::Target;
use etendue_kernel::round::{Counts, Footprint, Round};
use etendue_scene::{Integrator, Method, Mutate, SamplePattern, Scene};

use super::media::Media;
use crate::Error;
use crate::bvh::Bounds;
use crate::film::PixelOrder;
use crate::rounds::{Merging, Mutation, Plan, Work};

/// Refuses a scene that has something which its method cannot draw.
pub fn check(scene: &Scene, media: &Media) -> Result<(), Error> {
    let (integrator, method) = (&scene.integrator, scene.integrator.method);
    let refuse = |what: &str, others: &str| Err(Error::Scene(format!("`{method}` cannot draw {what}; use {others}")));
    match (&media.scattering, method) {
        (Some(name), Method::Whitted | Method::Distributed | Method::Photon | Method::Sppm) => {
            refuse(&format!("the medium `{name}`, which scatters"), "`path`, `bdpt` or `vcm`")
        }
        (_, Method::Light) if integrator.hide_emitters => {
            refuse("a scene with `hide_emitters`", "`path`, `bdpt` or `vcm`")
        }
        (_, Method::Light | Method::Bdpt | Method::Mlt | Method::Vcm)
            if scene.sampler.pattern == SamplePattern::Center =>
        {
            refuse("pixels sampled only at their centres", "`path`, or another `sampler.type`")
        }
        _ => Ok(()),
    }
}

/// What a frame has that decides a plan.
pub struct Frame<'a> {
    pub order: PixelOrder,
    pub camera: &'a Camera,
    pub bounds: Bounds,
    pub has_lights: bool,
    pub moves: bool,
}

/// The plan of a method that has rounds, from the `settings` that the path tracer would have.
pub fn of(integrator: &Integrator, settings: Settings, frame: &Frame) -> Option<Plan> {
    let method = integrator.method;
    let mut round = round(frame);
    let work = match method {
        Method::Light | Method::Bdpt => Work::Private,
        Method::Photon | Method::Sppm | Method::Vcm => {
            Work::Merging(merging(integrator, frame.order, &round.footprint))
        }
        Method::Mlt => Work::Mutation(Mutation {
            multiplexed: integrator.mutate == Mutate::Bdpt,
            chains: integrator.chains,
            bootstrap: integrator.bootstrap,
            large_steps: integrator.large_steps,
            size: integrator.mutation_size,
        }),
        _ => return None,
    };
    let camera = camera_settings(integrator, settings, frame.has_lights);
    let paths = if let Work::Merging(merging) = work { merging.paths } else { frame.order.len() } as f32;
    round.counts = Counts {
        lens: if camera.joins_lens { paths } else { 0.0 },
        connections: (camera.shadow_rays - camera.light_samples) as f32,
        merges: if matches!(work, Work::Merging(_)) { paths } else { 0.0 },
    };
    let light = Settings { flow: Flow::Carry, shadow_rays: 1, hide_emitters: false, hide_sky: false, ..camera };
    let has_light_paths = frame.has_lights && camera.flow != Flow::Shade && camera.max_bounces > 0;
    let mut plan =
        Plan { order: frame.order, camera, light: has_light_paths.then_some(light), round, moves: frame.moves, work };
    plan.show(integrator.strategy.filter(|_| method == Method::Bdpt), integrator.weighted);
    Some(plan)
}

fn camera_settings(integrator: &Integrator, settings: Settings, has_lights: bool) -> Settings {
    let method = integrator.method;
    let flow = match method {
        Method::Photon | Method::Sppm => Flow::Gather,
        Method::Mlt if integrator.mutate == Mutate::Path => Flow::Shade,
        _ => Flow::Join,
    };
    // A chain stores the points of one light sample, and photon maps hold no direct light.
    let (light_samples, connections) = match (method, flow) {
        (Method::Mlt, Flow::Join) => (1, 1),
        (Method::Mlt, _) => (integrator.nee.into(), 0),
        (Method::Photon | Method::Sppm, _) => (integrator.shadow_rays, 0),
        (Method::Light, _) => (settings.light_samples, 0),
        _ => (settings.light_samples, integrator.connections),
    };
    let is_bidirectional = flow == Flow::Join;
    // A chain that has settled on a long path should not lose it to chance.
    let earliest_roulette = if is_bidirectional && method == Method::Mlt { 8 } else { 0 };
    Settings {
        flow,
        light_samples: if has_lights { light_samples } else { 0 },
        shadow_rays: if has_lights { light_samples + connections } else { 0 },
        hemisphere: if flow == Flow::Shade { settings.hemisphere } else { Hemisphere::Bsdf },
        heuristic: match settings.heuristic {
            Heuristic::LightOnly if is_bidirectional => Heuristic::Power,
            heuristic => heuristic,
        },
        roulette_start: settings.roulette_start.max(earliest_roulette),
        // A shadow ray to the lens would not pass through hidden emitters as a camera ray does.
        joins_lens: is_bidirectional && !integrator.hide_emitters,
        lens_first: method == Method::Light,
        direct_photons: method == Method::Vcm,
        final_gather: method == Method::Photon,
        ..settings
    }
}

fn round(Frame { camera, bounds, .. }: &Frame) -> Round {
    let (center, radius) = if bounds.is_empty() {
        (glam::Vec3::ZERO, 1.0)
    } else {
        (((bounds.min + bounds.max) / 2.0).into(), (0.501 * bounds.size().length()).max(1e-15))
    };
    let axes = camera.placement.to_world;
    let pitch = camera.pixel.x * (axes.x.length() * axes.y.length()).sqrt();
    let slope = camera.perspective * pitch / axes.z.length();
    let at_eye = if slope > 0.0 { slope * 1e-6 * radius } else { pitch };
    let footprint = Footprint { eye: axes.origin, at_eye, slope };
    Round { target: Target::even(center, radius), footprint, ..Round::default() }
}

fn merging(integrator: &Integrator, order: PixelOrder, footprint: &Footprint) -> Merging {
    /// Keeps the map within a few hundred megabytes.
    const MOST_PATHS: u32 = 1 << 20;
    /// The widest angle of a search, as the camera sees it; the grid's cost grows quickly beyond it.
    const WIDEST: f32 = 0.03;
    let (radius, alpha, fewest_paths) = match integrator.method {
        Method::Vcm => (0.5, 0.75, 1),
        Method::Photon => (2.0, 0.75, 1024),
        _ => (2.0, 2.0 / 3.0, 1024),
    };
    // In a tiny picture, a few pixels would blur all of it.
    let radius = integrator.radius.unwrap_or(f32::min(radius, order.whole_size().max_element() / 50.0));
    Merging {
        paths: integrator.photons.unwrap_or(order.len().clamp(fewest_paths, MOST_PATHS)),
        radius: radius.min(WIDEST / footprint.slope),
        alpha: integrator.alpha.unwrap_or(alpha),
    }
}
