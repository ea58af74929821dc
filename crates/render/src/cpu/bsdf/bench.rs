//! Takes made-up paths through the stages that shade real ones.

use std::ops::Range;

use bytemuck::Pod;
use etendue_kernel::bsdf::Transport;
use etendue_kernel::geometry::{Hit, Ray, Surface};
use etendue_kernel::light::LightSample;
use etendue_kernel::math::{ONE_BELOW, Rgb};
use etendue_kernel::stage::{material, texture};
use etendue_kernel::texture::TexturePoint;
use etendue_kernel::wave::{Class, Column, Group, scratch};
use etendue_kernel::{SceneView, Span};
use glam::{Vec2, Vec3};

use super::{BsdfSample, BsdfValue};
use crate::Error;
use crate::cpu::InstructionSet;
use crate::cpu::columns::{self, Row};
use crate::cpu::rays::unit;
use crate::cpu::sweep::{Lanes, Origin, Queue, Scratch, Shadows};

/// A group of paths that have arrived at the material of a scene's first object, which is a unit square.
pub struct Bench<'a> {
    scene: &'a SceneView<'a>,
    parts: Span,
    /// Each path's surface, point for textures, and `view`.
    arrivals: Vec<(Surface, TexturePoint, Vec3)>,
    /// Stages are given all stores, but these ones use only scratch.
    stores: Box<(Scratch, Queue, [Shadows; 1], Row)>,
}

impl<'a> Bench<'a> {
    pub fn new(scene: &'a SceneView) -> Self {
        Self { scene, parts: scene.objects.at(0).parts, arrivals: Vec::new(), stores: bytemuck::zeroed_box() }
    }

    pub fn place(&mut self, range: Range<usize>, uv_and_view: impl Fn(usize) -> (Vec2, Vec3)) -> Result<(), Error> {
        let hit = Hit { distance: 1.0, primitive: 0, instance: 0 };
        let flat = self.scene.local_surface(&Ray::new(Vec3::new(0.25, 0.25, 1.0), Vec3::NEG_Z), &hit);
        let arrive = |index| {
            let (uv, view) = uv_and_view(index);
            if !uv.is_finite() {
                return Err(Error::Query { what: "uv", index, cause: "is not finite" });
            }
            let surface = Surface { position: uv.extend(0.0), uv, ..flat };
            Ok((surface, self.scene.texture_point(self.scene.primitives.at(0), &surface), unit(view, "view", index)?))
        };
        self.arrivals = range.map(arrive).collect::<Result<_, _>>()?;
        Ok(())
    }

    pub fn eval(&mut self, lights: &[Vec3]) -> Vec<BsdfValue> {
        let mut sums = vec![(Rgb::BLACK, 0.0); lights.len()];
        for (lane, &direction) in lights.iter().enumerate() {
            self.set(scratch::LIGHT_SAMPLE, lane, LightSample { direction, ..bytemuck::Zeroable::zeroed() });
        }
        for part in self.parts.indices() {
            let class = self.shade(part, |scene, class, lanes| material::evaluate(scene, class, lanes));
            for (lane, (&(surface, point, view), (value, pdf))) in self.arrivals.iter().zip(&mut sums).enumerate() {
                let share = self.scene.opacity(Span { first: part, count: 1 }, point, view.z > 0.0);
                let response = self.get(scratch::RESPONSE, lane);
                let leaks = class.is_opaque() && surface.is_crossed(-view, lights[lane]);
                *value += if leaks { Rgb::BLACK } else { response.value * share };
                *pdf += response.pdf_solid_angle * share;
            }
        }
        sums.into_iter()
            .map(|(value, pdf_solid_angle)| BsdfValue { value: value.to_array(), pdf_solid_angle })
            .collect()
    }

    pub fn sample(&mut self, points: &[[f32; 4]]) -> Vec<BsdfSample> {
        let pass = |&(_, _, view): &(Surface, TexturePoint, Vec3)| BsdfSample {
            light: -view,
            weight: [1.0; 3],
            pdf_solid_angle: f32::INFINITY,
            eta: 1.0,
        };
        let mut samples: Vec<_> = self.arrivals.iter().map(pass).collect();
        let is_cut_out = self.scene.objects.at(0).is_cut_out();
        let choose = |(&(_, point, view), uniform): (&(Surface, TexturePoint, Vec3), &[f32; 4])| {
            // Rounding must not open holes in what is opaque.
            let total = if is_cut_out { 1.0 } else { self.scene.opacity(self.parts, point, view.z > 0.0) * ONE_BELOW };
            self.scene.part_at(self.parts, point, view.z > 0.0, uniform[3] * total)
        };
        let chosen: Vec<_> = self.arrivals.iter().zip(points).map(choose).collect();
        points.iter().enumerate().for_each(|(lane, &point)| self.set(scratch::POINT, lane, point));
        for part in self.parts.indices().filter(|&part| chosen.contains(&Some(part))) {
            let class =
                self.shade(part, |scene, class, lanes| material::sample(scene, class, lanes, Transport::Radiance));
            for (lane, sample) in samples.iter_mut().enumerate().filter(|(lane, _)| chosen[*lane] == Some(part)) {
                let (scattered, (surface, _, view)) = (self.get(scratch::SCATTERED, lane), self.arrivals[lane]);
                let light = self.get(scratch::FRAME, lane).to_world(scattered.light);
                let leaks = class.is_opaque() && surface.is_crossed(-view, light);
                let weight = if leaks { [0.0; 3] } else { scattered.weight.to_array() };
                *sample = BsdfSample { light, weight, pdf_solid_angle: scattered.pdf_solid_angle, eta: scattered.eta };
            }
        }
        if is_cut_out || self.parts.count > 1 {
            self.weigh_by_all_parts(&mut samples);
        }
        samples
    }

    /// A render is content with the density of the part that it chose. Here weight and density agree with `eval`.
    fn weigh_by_all_parts(&mut self, samples: &mut [BsdfSample]) {
        let values = self.eval(&samples.iter().map(|sample| sample.light).collect::<Vec<_>>());
        for (sample, BsdfValue { value, pdf_solid_angle }) in samples.iter_mut().zip(values) {
            if sample.pdf_solid_angle.is_finite() && sample.pdf_solid_angle > 0.0 {
                let weight = value.map(|channel| if pdf_solid_angle > 1e-20 { channel / pdf_solid_angle } else { 0.0 });
                *sample = BsdfSample { weight, pdf_solid_angle, ..*sample };
            }
        }
    }

    /// Prepares one part's model for all paths, and then runs `stages`.
    fn shade(&mut self, part: u32, stages: impl FnOnce(&SceneView, Class, &mut Lanes)) -> Class {
        for lane in 0..self.arrivals.len() {
            let (surface, _, view) = self.arrivals[lane];
            self.set(scratch::PART, lane, part);
            self.set(scratch::PRIMITIVE, lane, *self.scene.primitives.at(0));
            self.set(scratch::SURFACE, lane, surface);
            self.set(scratch::RAY, lane, Ray::new(surface.position + view, -view));
        }
        let (scene, (scratch, queue, shadows, order)) = (self.scene, &mut *self.stores);
        let mut lanes = Lanes {
            level: InstructionSet::default().0,
            scene,
            queue,
            shadows,
            scratch,
            radiance: &mut [Rgb::BLACK],
            unsorted: &[],
            unsorted_trails: None,
            order,
            origin: Origin { count: self.arrivals.len(), ..Origin::default() },
            journal: None,
        };
        if scene.features.solid_textures {
            lanes.run(texture::LocateSolid);
        }
        let class = Class(scene.parts.at(part).class);
        material::prepare(scene, class, &mut lanes, Transport::Radiance);
        stages(scene, class, &mut lanes);
        class
    }

    fn get<T: Pod>(&self, column: Column<T>, lane: usize) -> T {
        columns::read(&self.stores.0, column, lane)
    }

    fn set<T: Pod>(&mut self, column: Column<T>, lane: usize, value: T) {
        columns::write(&mut self.stores.0, column, lane, value);
    }
}
