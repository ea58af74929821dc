//! All that gives light, before instances and keyframes place it.

use std::borrow::Cow;

use etendue_kernel::geometry::{QuadricKind, Vertex, triangle};
use etendue_kernel::light::point::falloff;
use etendue_kernel::light::{Light, LightKind};
use etendue_kernel::math::{Affine, Direction, Rgb};
use etendue_kernel::{NONE, Span};
use etendue_scene::{self as scene, Scene};
use glam::Vec3;

use super::Geometry;
use super::distribution::STEPS;
use super::environment::Sky;
use super::geometry::Source;
use super::lamp::Lamp;
use super::motion::Route;
use super::shapes::Form;
use super::textures::TextureCompiler;
use crate::{Error, Summary};

pub struct Emitters {
    /// The lamps of each group.
    pub of_groups: Vec<Vec<Lamp>>,
    /// The lights that have no surface, with their routes if they have keyframes.
    pub free: Vec<(Lamp, Option<Route>)>,
}

impl Emitters {
    /// It tells objects and instances where their lights will be.
    pub fn new(
        scene: &Scene,
        geometry: &mut Geometry,
        sources: &[Source],
        sky: &Sky,
        textures: &mut TextureCompiler,
        summary: &mut Summary,
    ) -> Result<Self, Error> {
        let of_groups = surface_lamps(geometry, sources, textures, summary)?;
        let mut free = Vec::new();
        for light in scene.lights.iter().chain(&sky.lights) {
            let keyframes = light.keyframes();
            free.push((free_lamp(light, textures)?, (!keyframes.is_empty()).then(|| Route::of(keyframes))));
        }
        // The tree of lights takes the start of their table.
        free.sort_by_key(|(lamp, _)| lamp.is_distant());
        summary.lights += scene.lights.len() as u64 + u64::from(sky.fluence > 0.0);
        Ok(Self { of_groups, free })
    }

    /// The lamps of a group, in the shape that it now has.
    pub fn of_group(&self, group: usize, geometry: &Geometry) -> Cow<'_, [Lamp]> {
        let lamps = &self.of_groups[group];
        if !geometry.deforms(group) {
            return lamps.into();
        }
        let reshaped = |light: Light| flat(geometry, light.kind, light.primitive, light);
        lamps.iter().map(|lamp| Lamp { light: reshaped(lamp.light), ..*lamp }).collect()
    }
}

pub fn plain(kind: LightKind, to_world: Affine, color: Rgb) -> Light {
    let (texture, primitive, motion) = (NONE, NONE, Span::default());
    Light { kind, to_world, side: 1.0, color, probability: 0.0, error: 0.0, texture, primitive, motion, both_sides: 0 }
}

fn surface_lamps(
    geometry: &mut Geometry,
    sources: &[Source],
    textures: &mut TextureCompiler,
    summary: &mut Summary,
) -> Result<Vec<Vec<Lamp>>, Error> {
    let mut groups = Vec::new();
    for objects in geometry.groups.iter().map(|group| group.objects.clone()).collect::<Vec<_>>() {
        let (mut lamps, mut emitters) = (Vec::new(), 0);
        for index in objects {
            let Some(emission) = &sources[index].object.emission else { continue };
            let (color, texture) = textures.split(emission)?;
            let both_sides = sources[index].object.two_sided_emission.into();
            let lamp =
                Lamp::new(Light { texture, both_sides, ..plain(LightKind::POINT, Affine::IDENTITY, color) }, textures);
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
    let mut count = 0;
    for instance in &mut geometry.instances {
        let (lamps, emitters) = &groups[instance.group as usize];
        instance.first_light = count as u32;
        count += lamps.len();
        summary.lights += emitters;
    }
    Error::check_count("emitting triangles", count, STEPS)?;
    Ok(groups.into_iter().map(|(lamps, _)| lamps).collect())
}

/// `light` with the shape of a primitive.
fn shaped(geometry: &Geometry, form: Form, index: u32, light: Light) -> Light {
    let kind = match form {
        Form::Quadric(kind) => kind,
        Form::Rectangle => return flat(geometry, LightKind::PARALLELOGRAM, index, light),
        Form::Mesh { .. } => return flat(geometry, LightKind::TRIANGLE, index, light),
    };
    let primitive = geometry.primitives[index as usize];
    let side = geometry.objects[primitive.object as usize].side;
    let to_world = geometry.quadrics[primitive.corners[0] as usize].placement.to_world;
    let (kind, side) = match kind {
        QuadricKind::SPHERE => {
            (if side > 0.0 && light.both_sides == 0 { LightKind::SPHERE } else { LightKind::DOME }, side)
        }
        QuadricKind::DISK => (LightKind::DISK, side * to_world.determinant().signum()),
        _ => (LightKind::CYLINDER, side),
    };
    Light { kind, to_world, side, primitive: index, ..light }
}

/// `light` with the corners of a triangle.
fn flat(geometry: &Geometry, kind: LightKind, index: u32, light: Light) -> Light {
    let primitive = geometry.primitives[index as usize];
    let corners: [Vertex; 3] = primitive.corners.map(|corner| geometry.vertices[corner as usize]);
    let [a, b, c] = corners.map(|corner| corner.position);
    let side = geometry.objects[primitive.object as usize].side;
    let side = triangle::front_side(&corners, triangle::scaled_normal([a, b, c]).unit_or(Vec3::Z), side);
    Light { kind, to_world: Affine { x: b - a, y: c - a, z: Vec3::ZERO, origin: a }, side, primitive: index, ..light }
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
        scene::Light::Spot { position, direction, intensity, angle, inner_angle, falloff, ref texture, up, .. } => {
            let z = direction.unit_or(Vec3::Z);
            let right = z.cross(up).unit_or(z.cross(Vec3::NEG_Z).unit_or(Vec3::X));
            let (x, y) =
                (right * angle.to_radians(), right.cross(z) * inner_angle.unwrap_or(0.75 * angle).to_radians());
            let texture = texture.as_ref().map_or(Ok(NONE), |texture| textures.add(texture))?;
            let side = match falloff {
                scene::Falloff::Linear => falloff::LINEAR,
                scene::Falloff::Smooth => falloff::SMOOTH,
                scene::Falloff::Quadratic => falloff::QUADRATIC,
                scene::Falloff::Quartic => falloff::QUARTIC,
            };
            Light { texture, side, ..plain(LightKind::SPOT, Affine { x, y, z, origin: position }, intensity.0.into()) }
        }
    };
    Ok(Lamp::new(light, textures))
}
