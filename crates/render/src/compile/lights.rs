//! The table of lights, and the chance of choosing each.

use etendue_kernel::distribution::{Branches, Distribution};
use etendue_kernel::geometry::{QuadricKind, Vertex, triangle};
use etendue_kernel::light::{Light, LightKind};
use etendue_kernel::math::{Affine, Direction, Rgb};
use etendue_kernel::{Features, NONE, Table};
use etendue_scene::{self as scene, Method, Mis, Scene};
use glam::Vec3;

use super::distribution::{STEPS, distribute};
use super::environment::Sky;
use super::geometry::Source;
use super::lamp::Lamp;
use super::shapes::Form;
use super::textures::TextureCompiler;
use super::{Geometry, selection};
use crate::{Error, Summary};

pub struct Lights {
    pub lights: Vec<Light>,
    pub choice: Distribution,
    pub branches: Vec<Branches>,
    /// Whether each light gets a shadow ray of its own.
    pub in_turn: bool,
}

/// Whitted's ray tracer visits every light, as long as there are no more than this.
const MOST_IN_TURN: usize = 32;

impl Lights {
    pub fn new(
        scene: &Scene,
        geometry: &mut Geometry,
        sources: &[Source],
        sky: &mut Sky,
        textures: &mut TextureCompiler,
        summary: &mut Summary,
    ) -> Result<Self, Error> {
        let mut lamps = surface_lamps(geometry, sources, textures, summary)?;
        for light in scene.lights.iter().chain(&sky.lights) {
            lamps.push(free_lamp(light, textures)?);
        }
        summary.lights += scene.lights.len() as u64 + u64::from(sky.fluence > 0.0);
        // Scattered rays find a constant sky better than light samples could.
        let integrator = &scene.integrator;
        let scatters = integrator.mis != Mis::None && matches!(integrator.method, Method::Path | Method::Direct);
        if sky.environment.is_mapped() || (sky.environment.shines() && !scatters) {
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
        let branches = bytemuck::zeroed_vec(choice.size() as usize);
        let mut table = Self { lights: lamps.iter().map(|lamp| lamp.light).collect(), choice, branches, in_turn };
        distribute(&weights, &mut table.branches);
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

    pub fn features(&self) -> Features {
        let mut features = Features::default();
        for light in self.lights.iter().filter(|light| light.probability > 0.0) {
            features.add_light(light.kind);
            features.textured_lights |= light.texture != NONE;
            features.emitters |= light.primitive != NONE;
        }
        features
    }
}

fn plain(kind: LightKind, to_world: Affine, color: Rgb) -> Light {
    Light { kind, to_world, side: 1.0, color, probability: 0.0, error: 0.0, texture: NONE, primitive: NONE }
}

/// The lamps of all instances. It tells objects and instances where theirs are.
fn surface_lamps(
    geometry: &mut Geometry,
    sources: &[Source],
    textures: &mut TextureCompiler,
    summary: &mut Summary,
) -> Result<Vec<Lamp>, Error> {
    let mut groups = Vec::new();
    for objects in geometry.groups.iter().map(|group| group.objects.clone()).collect::<Vec<_>>() {
        let (mut lamps, mut emitters) = (Vec::new(), 0);
        for index in objects {
            let Some(emission) = &sources[index].object.emission else { continue };
            let (color, texture) = textures.split(emission)?;
            let lamp = Lamp::new(Light { texture, ..plain(LightKind::POINT, Affine::IDENTITY, color) }, textures);
            geometry.objects[index].first_light = lamps.len() as u32;
            let (form, first) = (sources[index].form, geometry.objects[index].first_primitive);
            let count = if matches!(form, Form::Rectangle) { 1 } else { form.primitive_count() as u32 };
            lamps.extend((first..first + count).map(|at| Lamp {
                light: shaped(geometry, form, at, lamp.light),
                continues: at > first,
                ..lamp
            }));
            emitters += 1;
        }
        groups.push((lamps, emitters));
    }
    let count = geometry.instances.iter().map(|instance| groups[instance.group as usize].0.len()).sum();
    Error::check_count("emitting triangles", count, STEPS)?;
    let mut placed = Vec::with_capacity(count);
    for instance in &mut geometry.instances {
        let (lamps, emitters) = &groups[instance.group as usize];
        instance.first_light = placed.len() as u32;
        placed.extend(lamps.iter().map(|lamp| lamp.placed(&geometry.placements[instance.placement as usize].to_world)));
        summary.lights += emitters;
    }
    Ok(placed)
}

/// `light` with the shape of a primitive.
fn shaped(geometry: &Geometry, form: Form, index: u32, light: Light) -> Light {
    let primitive = geometry.primitives[index as usize];
    let side = geometry.objects[primitive.object as usize].side;
    let (kind, to_world, side) = if let Form::Quadric(kind) = form {
        let to_world = geometry.quadrics[primitive.corners[0] as usize].placement.to_world;
        match kind {
            QuadricKind::Sphere => (if side > 0.0 { LightKind::SPHERE } else { LightKind::DOME }, to_world, side),
            QuadricKind::Disk => (LightKind::DISK, to_world, side * to_world.determinant().signum()),
            QuadricKind::Cylinder => (LightKind::CYLINDER, to_world, side),
        }
    } else {
        let corners: [Vertex; 3] = primitive.corners.map(|corner| geometry.vertices[corner as usize]);
        let [a, b, c] = corners.map(|corner| corner.position);
        let kind = if matches!(form, Form::Rectangle) { LightKind::PARALLELOGRAM } else { LightKind::TRIANGLE };
        let side = triangle::front_side(&corners, triangle::scaled_normal([a, b, c]).unit_or(Vec3::Z), side);
        (kind, Affine { x: b - a, y: c - a, z: Vec3::ZERO, origin: a }, side)
    };
    Light { kind, to_world, side, primitive: index, ..light }
}

fn free_lamp(light: &scene::Light, textures: &mut TextureCompiler) -> Result<Lamp, Error> {
    let light = match *light {
        scene::Light::Point { position, intensity, .. } => {
            plain(LightKind::POINT, Affine { origin: position, ..Affine::IDENTITY }, intensity.0.into())
        }
        scene::Light::Directional { direction, irradiance, .. } => {
            let to_world = Affine { z: direction.unit_or(Vec3::Z), ..Affine::IDENTITY };
            plain(LightKind::DIRECTIONAL, to_world, irradiance.0.into())
        }
        scene::Light::Spot { position, direction, intensity, angle, inner_angle, ref texture, up, .. } => {
            let z = direction.unit_or(Vec3::Z);
            let right = z.cross(up).unit_or(z.cross(Vec3::NEG_Z).unit_or(Vec3::X));
            let (x, y) =
                (right * angle.to_radians(), right.cross(z) * inner_angle.unwrap_or(0.75 * angle).to_radians());
            let texture = texture.as_ref().map_or(Ok(NONE), |texture| textures.add(texture))?;
            Light { texture, ..plain(LightKind::SPOT, Affine { x, y, z, origin: position }, intensity.0.into()) }
        }
    };
    Ok(Lamp::new(light, textures))
}
