//! Follows a wave of one path, and tells its [`PathStory`].

use etendue_kernel::NONE;
use etendue_kernel::bsdf::Bsdf;
use etendue_kernel::light::{Light, LightKind};
use etendue_kernel::math::Rgb;
use etendue_kernel::wave::{Class, Moment, queue, scratch, shadow};

use super::columns::read;
use super::sweep::{Queue, Scratch, Shadows};
use crate::compile::Compiled;
use crate::{Arrival, Bounce, LightSampling, PathVertex};

pub struct Journal<'a> {
    scene: &'a Compiled,
    pub vertices: Vec<PathVertex>,
}

impl<'a> Journal<'a> {
    pub fn new(scene: &'a Compiled) -> Self {
        Self { scene, vertices: Vec::new() }
    }

    pub fn note(&mut self, moment: Moment, scratch: &mut Scratch, queue: &Queue, shadows: &[Shadows]) {
        match moment {
            Moment::Arrived => self.vertices.push(self.vertex(scratch)),
            Moment::SampledLight(ray) => {
                let sampling = self.light_sampling(scratch, &shadows[ray as usize]);
                self.vertices.last_mut().into_iter().for_each(|vertex| vertex.light_samples.push(sampling.clone()));
            }
            Moment::Scattered => {
                self.vertices.last_mut().into_iter().for_each(|vertex| vertex.bounce = Some(bounce(scratch, queue)))
            }
        }
        // Only a vertex that finds light sets it.
        scratch[scratch::FOUND.first_word()..][..size_of::<Rgb>() / 4].iter_mut().for_each(|row| row[0] = 0);
    }

    /// Takes in the answers to the last vertex's shadow rays.
    pub fn note_shadows(&mut self, shadows: &[Shadows]) {
        let samples = self.vertices.last_mut().into_iter().flat_map(|vertex| &mut vertex.light_samples);
        for (sampling, rows) in samples.zip(shadows) {
            sampling.blocked = read(rows, shadow::RAY, 0).length == 0.0;
        }
    }

    fn vertex(&self, scratch: &Scratch) -> PathVertex {
        let (record, surface) = (read(scratch, scratch::ARRIVED, 0), read(scratch, scratch::SURFACE, 0));
        let found = read(scratch, scratch::FOUND, 0);
        let arrival = (record.hit.primitive != NONE || record.class == Class::IN_MEDIUM).then(|| {
            let label = (record.hit.primitive != NONE).then(|| self.scene.label_of(record.hit.primitive));
            Arrival {
                object: label.map_or("a medium".into(), |label| label.object.clone()),
                instance: record.hit.instance.checked_sub(1),
                material: label.and_then(|label| label.material.clone()),
                model: record.class.scatters().then(|| Bsdf::NAMES[record.class.model() as usize]),
                distance: record.hit.distance,
                position: surface.position.into(),
                normal: surface.shading_normal.into(),
                uv: surface.uv.into(),
            }
        });
        PathVertex {
            origin: record.ray.origin.into(),
            direction: record.ray.direction.into(),
            throughput: record.path.throughput.to_array(),
            arrival,
            emitted: (!found.is_black()).then(|| (found.to_array(), read(scratch, scratch::WEIGHING, 0))),
            light_samples: Vec::new(),
            bounce: None,
        }
    }

    fn light_sampling(&self, scratch: &Scratch, shadow: &Shadows) -> LightSampling {
        let light: Light = read(scratch, scratch::LIGHT, 0);
        LightSampling {
            light: match light.kind {
                LightKind::POINT => "a point light".into(),
                LightKind::SPOT => "a spot light".into(),
                LightKind::DIRECTIONAL => "a directional light".into(),
                LightKind::ENVIRONMENT => "the environment".into(),
                _ => self.scene.label_of(light.primitive).object.clone(),
            },
            probability: light.probability,
            direction: read(scratch, scratch::LIGHT_SAMPLE, 0).direction.into(),
            response: read(scratch, scratch::RESPONSE, 0).value.to_array(),
            weighing: read(scratch, scratch::WEIGHING, 0),
            radiance: read(shadow, shadow::LIGHT, 0).to_array(),
            blocked: false,
        }
    }
}

fn bounce(scratch: &Scratch, queue: &Queue) -> Bounce {
    let (scattered, ray) = (read(scratch, scratch::SCATTERED, 0), read(queue, queue::RAY, 0));
    Bounce {
        direction: ray.direction.into(),
        pdf_solid_angle: scattered.pdf_solid_angle,
        weight: scattered.weight.to_array(),
        survival: read(scratch, scratch::SURVIVAL, 0),
        goes_on: ray.length > 0.0,
    }
}
