//! The settings of a render, in the kernel's terms.

use etendue_kernel::Features;
use etendue_kernel::film::{Filter, FilterShape};
use etendue_kernel::integrator::{self, Heuristic};
use etendue_kernel::sampler::{Pattern, Sampler};
use etendue_scene::{self as scene, Scene};

pub struct Settings {
    pub filter: Filter,
    pub sampler: Sampler,
    pub integrator: integrator::Settings,
}

impl Settings {
    pub fn new(scene: &Scene, features: &Features) -> Self {
        let (shape, radius) = match scene.film.filter {
            scene::Filter::Box => (FilterShape::Box, 0.5),
            scene::Filter::Tent => (FilterShape::Tent, 1.0),
            scene::Filter::Gaussian => (FilterShape::Gaussian, 2.0),
        };
        let seed = scene.sampler.seed;
        Self {
            filter: Filter { shape, radius: scene.film.filter_radius.unwrap_or(radius) },
            sampler: Sampler { pattern: Pattern::Sobol, seed: [seed as u32, (seed >> 32) as u32], grid: [1, 1] },
            integrator: integrator::Settings {
                max_bounces: scene.integrator.max_bounces.unwrap_or(u32::MAX),
                roulette_start: 2,
                shadow_rays: u32::from(features.light_kinds != 0),
                heuristic: Heuristic::Power,
                hide_emitters: scene.integrator.hide_emitters,
            },
        }
    }
}
