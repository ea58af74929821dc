//! The table of lights, and the chance of choosing each.

use etendue_kernel::distribution::{Branches, Distribution};
use etendue_kernel::geometry::Placement;
use etendue_kernel::light::{Light, LightKind};
use etendue_kernel::math::{Affine, Rgb};
use etendue_kernel::motion::Sweep;
use etendue_kernel::{Features, NONE, Table};
use etendue_scene::{Animation, Integrator, LightSelection, Method, Mis};

use super::distribution::{STEPS, distribute};
use super::emitters::{Emitters, plain};
use super::environment::Sky;
use super::lamp::Lamp;
use super::light_tree::Tree;
use super::motion::{self, Pose};
use super::{Geometry, selection};
use crate::Error;
use crate::bvh::Bounds;

pub struct Lights {
    pub lights: Vec<Light>,
    pub choice: Distribution,
    pub branches: Vec<Branches>,
    pub tree: Tree,
    /// Whether each light gets a shadow ray of its own.
    pub in_turn: bool,
}

/// Whether scattered rays find all the light that light samples can.
pub fn leaves_dim_sky_to_bounces(integrator: &Integrator) -> bool {
    integrator.mis != Mis::None && matches!(integrator.method, Method::Path | Method::Direct)
}

/// Whitted's ray tracer visits every light, as long as there are no more than this.
const MOST_IN_TURN: usize = 32;

impl Lights {
    /// The lights of the frame that `geometry` is set to. It adds to its sweeps, and tells the sky its chance.
    pub fn new(
        emitters: &Emitters,
        integrator: &Integrator,
        animation: &Animation,
        geometry: &mut Geometry,
        sky: &mut Sky,
    ) -> Result<Self, Error> {
        let Placed { mut lamps, moving } = Placed::new(emitters, geometry, animation);
        sky.environment.probability = 0.0;
        // Scattered rays find a constant sky better than light samples could.
        if sky.environment.is_mapped() || (sky.environment.shines() && !leaves_dim_sky_to_bounces(integrator)) {
            lamps.push(Lamp {
                light: plain(LightKind::ENVIRONMENT, Affine::IDENTITY, Rgb::WHITE),
                continues: false,
                brightness: sky.fluence,
            });
        }
        Error::check_count("lights and emitting triangles", lamps.len(), STEPS)?;

        let in_turn = integrator.method == Method::Whitted && lamps.len() <= MOST_IN_TURN;
        let weights = if in_turn {
            vec![1.0; lamps.len()]
        } else {
            selection::weights(&lamps, integrator.light_selection, geometry.groups[0].bounds)
        };
        let choice = Distribution::new(lamps.len() as u32);
        let mut branches = bytemuck::zeroed_vec(choice.size() as usize);
        distribute(&weights, &mut branches);
        let near = &lamps[..lamps.partition_point(|lamp| !lamp.is_distant())];
        let wants_tree = integrator.light_selection == LightSelection::Tree && integrator.method.starts_at_camera();
        let tree = if wants_tree && !in_turn && moving.is_empty() {
            Tree::new(near, choice.interval(&Table::new(&branches), 0, near.len() as u32).0)
        } else {
            Tree::default()
        };
        let lights = lamps.iter().map(|lamp| lamp.light).collect();
        let mut table = Self { lights, choice, branches, tree, in_turn };
        moving.into_iter().for_each(|(index, light)| table.lights[index] = light);
        for (index, light) in (0..).zip(&mut table.lights) {
            light.probability = choice.interval(&Table::new(&table.branches), 0, index).1;
            if light.kind == LightKind::ENVIRONMENT {
                sky.environment.probability = light.probability;
            }
        }
        Ok(table)
    }

    pub fn can_be_sampled(&self) -> bool {
        self.lights.iter().any(|light| light.probability > 0.0)
    }

    /// `features`, with those of these lights.
    pub fn features(&self, mut features: Features) -> Features {
        for light in self.lights.iter().filter(|light| light.probability > 0.0) {
            features.add_light(light.kind);
            features.textured_lights |= light.texture != NONE;
            features.moving_lights |= !light.motion.is_empty();
            features.emitters |= light.primitive != NONE;
        }
        features
    }
}

/// Lights in the world, in the order of their table.
#[derive(Default)]
struct Placed {
    /// Each at its largest, which decides its chance.
    lamps: Vec<Lamp>,
    /// The numbers and entries of those that the kernel poses.
    moving: Vec<(usize, Light)>,
}

impl Placed {
    fn new(emitters: &Emitters, geometry: &mut Geometry, animation: &Animation) -> Self {
        let mut placed = Self::default();
        for (index, instance) in geometry.instances.iter().enumerate() {
            let (lamps, to_world) =
                (&emitters.of_group(instance.group as usize, geometry), geometry.placements[index].to_world);
            match geometry.pose(index) {
                Some(pose) => placed.add_posed(lamps, pose, &geometry.sweeps),
                None => placed.lamps.extend(lamps.iter().map(|lamp| lamp.placed(&to_world))),
            }
        }
        // A light without a surface has no size, so it counts as a unit cube.
        let around = |lamp: &Lamp| Bounds::around([-0.5, 0.5].map(|offset| lamp.light.to_world.origin + offset));
        let routes: Vec<_> =
            emitters.free.iter().filter_map(|(lamp, route)| Some((route.as_ref()?, around(lamp)))).collect();
        let mut poses = motion::pose(&routes, animation, &mut geometry.sweeps).into_iter();
        for (lamp, route) in &emitters.free {
            match route.as_ref().and_then(|_| poses.next()) {
                Some(pose) => placed.add_posed(&[*lamp], &pose, &geometry.sweeps),
                None => placed.lamps.push(*lamp),
            }
        }
        placed
    }

    fn add_posed(&mut self, lamps: &[Lamp], pose: &Pose, sweeps: &[Sweep<Affine>]) {
        let volume = |map: &Affine| if Placement::can_enter(map) { map.determinant().abs() } else { 0.0 };
        let largest = pose.maps(sweeps).iter().max_by(|a, b| volume(a).total_cmp(&volume(b))).unwrap_or(&pose.map);
        for lamp in lamps {
            if !pose.motion.is_empty() {
                self.moving.push((self.lamps.len(), Light { motion: pose.motion, ..lamp.light }));
            }
            self.lamps.push(lamp.posed(largest));
        }
    }
}
