//! The settings of a render, in the kernel's terms.

use etendue_kernel::camera::Camera;
use etendue_kernel::film::{Filter, FilterShape};
use etendue_kernel::integrator::{Flow, Follow, Hemisphere, Heuristic, Settings, Strategy, View};
use etendue_kernel::sampler::{Pattern, Sampler};
use etendue_scene::{self as scene, Method, Mis, SamplePattern, Scene};
use glam::Vec3A;

use super::lights::Lights;
use crate::bvh::Bounds;

pub fn filter(scene: &Scene) -> Filter {
    let (shape, radius) = match scene.film.filter {
        scene::Filter::Box => (FilterShape::Box, 0.5),
        scene::Filter::Tent => (FilterShape::Tent, 1.0),
        scene::Filter::Gaussian => (FilterShape::Gaussian, 2.0),
    };
    let at_centre = scene.sampler.pattern == SamplePattern::Center;
    Filter { shape, radius: if at_centre { 0.0 } else { scene.film.filter_radius.unwrap_or(radius) } }
}

pub fn sampler(&scene::Sampler { pattern, spp, seed }: &scene::Sampler) -> Sampler {
    let pattern = match pattern {
        SamplePattern::Sobol | SamplePattern::Center => Pattern::Sobol,
        SamplePattern::Independent => Pattern::Independent,
        SamplePattern::Stratified => Pattern::Stratified,
    };
    Sampler { pattern, seed: [seed as u32, (seed >> 32) as u32], grid: [1, 1] }.for_count(spp)
}

pub fn integrator(described: &scene::Integrator, lights: &Lights, camera: &Camera, bounds: Bounds) -> Settings {
    let (view, follow) = match described.method {
        Method::Distributed => (View::Light, Follow::Glossy),
        Method::Whitted => (View::Light, Follow::Mirrors),
        Method::Normals => (View::Normals, Follow::All),
        Method::Depth => (View::Depth, Follow::All),
        Method::Uv => (View::Uv, Follow::All),
        Method::AmbientOcclusion => (View::AmbientOcclusion, Follow::All),
        Method::TraversalCost => (View::TraversalCost, Follow::All),
        _ => (View::Light, Follow::All),
    };
    let shadow_rays = match view {
        View::AmbientOcclusion => described.shadow_rays,
        View::Light if lights.in_turn => lights.lights.len() as u32,
        // Without light samples, the lobes that are not followed would be black.
        View::Light if lights.can_be_sampled() && (described.nee || follow != Follow::All) => described.shadow_rays,
        _ => 0,
    };
    let eye = Vec3A::from(camera.placement.to_world.origin);
    let farthest = (bounds.min - eye).abs().max((bounds.max - eye).abs()).length();
    let distance = if view == View::Depth { farthest } else { bounds.size().length() / 10.0 };
    Settings {
        flow: if view == View::Light { Flow::Shade } else { Flow::Show },
        view,
        follow,
        hemisphere: match described.hemisphere {
            scene::Hemisphere::Bsdf => Hemisphere::Bsdf,
            scene::Hemisphere::Cosine => Hemisphere::Cosine,
            scene::Hemisphere::Uniform => Hemisphere::Uniform,
        },
        heuristic: match described.mis {
            Mis::None => Heuristic::LightOnly,
            Mis::Uniform => Heuristic::Uniform,
            Mis::Balance => Heuristic::Balance,
            Mis::Power => Heuristic::Power,
        },
        max_bounces: described.max_bounces.unwrap_or(u32::MAX).min(if described.method == Method::Direct {
            1
        } else {
            Settings::UNLIMITED
        }),
        roulette_start: if described.russian_roulette { described.russian_roulette_start } else { u32::MAX },
        shadow_rays,
        light_samples: shadow_rays,
        strategy: Strategy::ANY,
        distance: described.distance.unwrap_or(distance),
        every_light: lights.in_turn,
        hide_emitters: described.hide_emitters,
        hide_sky: described.hide_emitters,
        unweighted: false,
        joins_lens: false,
        lens_first: false,
        direct_photons: false,
        final_gather: false,
    }
}
