//! Finds the medium that the camera is in.

use etendue_kernel::geometry::triangle::{Sheared, rotated};
use etendue_kernel::geometry::{Hit, Ray};
use etendue_kernel::{NONE, SceneView};
use glam::{Vec3, Vec3A};

use super::Geometry;

/// About the corners of a tetrahedron, turned so that none runs along an edge of an ordinary model.
const PROBES: [[f32; 3]; 4] = [[0.71, 0.53, 0.46], [0.43, -0.74, -0.52], [-0.57, 0.63, -0.53], [-0.59, -0.41, 0.69]];

/// The nearest surface around one medium along each probe.
struct Walls {
    medium: u32,
    /// The distance, and whether the surface is seen from behind.
    nearest: [(f32, bool); PROBES.len()],
}

/// The medium whose boundary is seen from behind in every direction from `point`, or else the atmosphere.
pub fn medium_at(scene: &SceneView, geometry: &Geometry, point: Vec3) -> u32 {
    if !scene.features.media {
        return NONE;
    }
    let mut media: Vec<Walls> = Vec::new();
    for (instance, placed) in (0..).zip(&geometry.instances) {
        let (group, placement) = (&geometry.groups[placed.group as usize], &geometry.placements[instance as usize]);
        let rays = PROBES.map(|probe| placement.local_ray(&Ray::new(point, probe.into())));
        let origin = Vec3A::from(rays[0].origin);
        if origin.cmplt(group.bounds.min).any() || origin.cmpgt(group.bounds.max).any() {
            continue;
        }
        for number in group.objects.clone() {
            let object = &geometry.objects[number];
            let tinted = object.parts.indices().find(|&part| scene.parts.at(part).tint != NONE);
            if tinted.is_none() && !object.is_boundary() {
                continue;
            }
            let candidates = |probe: usize| geometry.along(geometry.primitives_of(number), &rays[probe]);
            for (probe, primitive) in (0..rays.len()).flat_map(|probe| candidates(probe).map(move |at| (probe, at))) {
                let ray = &rays[probe];
                let Some(distance) = distance_to(scene, primitive, ray) else { continue };
                let hit = Hit { distance, primitive, instance };
                let medium = scene.medium_beyond(&hit, tinted.unwrap_or(NONE), false, NONE);
                let surface = scene.local_surface(ray, &hit);
                let known = media.iter().position(|walls| walls.medium == medium);
                let index = known.unwrap_or_else(|| {
                    media.push(Walls { medium, nearest: [(f32::INFINITY, false); PROBES.len()] });
                    media.len() - 1
                });
                let nearest = &mut media[index].nearest[probe];
                if distance < nearest.0 {
                    *nearest = (distance, surface.normal.dot(ray.direction) > 0.0);
                }
            }
        }
    }
    let around = media.into_iter().filter(|walls| walls.nearest.iter().all(|&(_, from_behind)| from_behind));
    around.min_by(|a, b| a.nearest[0].0.total_cmp(&b.nearest[0].0)).map_or(scene.media.atmosphere, |walls| walls.medium)
}

/// To the nearest crossing ahead.
pub fn distance_to(scene: &SceneView, primitive: u32, ray: &Ray) -> Option<f32> {
    let primitive = scene.primitives.at(primitive);
    let distances = match primitive.quadric() {
        Some(quadric) => scene.quadrics.at(quadric).crossings(ray),
        None => {
            let (sheared, axis) = Sheared::new(ray.origin, ray.direction);
            [sheared.distance(scene.corners(primitive).map(|corner| rotated(corner.position, axis))), 0.0]
        }
    };
    distances.into_iter().find(|&distance| distance > 0.0)
}
