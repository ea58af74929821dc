//! Where light from infinitely far away is aimed: at what the camera sees, if that is a small part of the scene.

use etendue_kernel::SceneView;
use etendue_kernel::geometry::{Instance, Placement, Ray};
use etendue_kernel::light::Target;
use glam::{Vec2, Vec3};

use super::immersion::distance_to;
use super::{Geometry, runs};
use crate::film::PixelOrder;

/// A target that covers `whole`.
pub fn target(scene: &SceneView, geometry: &Geometry, order: PixelOrder, whole: Target) -> Target {
    let size = order.whole_size();
    let probe = |number: u8| {
        let ray = scene.camera.ray(size * (Vec2::new((number % 3).into(), (number / 3).into()) + 0.5) / 3.0, [0.5; 2]);
        first_hit(scene, geometry, &ray).map(|distance| (distance, ray.origin + ray.direction * distance))
    };
    let mut hits: Vec<(f32, Vec3)> = (0..9).filter_map(probe).collect();
    hits.sort_by(|a, b| a.0.total_cmp(&b.0));
    let Some(&(depth, _)) = hits.get(hits.len() / 2) else { return whole };
    // Rays near the horizon say little of where the subject is.
    hits.retain(|(distance, _)| *distance <= 2.0 * depth);
    let center = hits.iter().map(|(_, point)| *point).sum::<Vec3>() / hits.len() as f32;
    let view = (scene.camera.pixel.x * size.length()).abs() * if scene.camera.perspective > 0.0 { depth } else { 1.0 };
    let core = hits.iter().map(|(_, point)| point.distance(center)).fold(view / 4.0, f32::max);
    let is_small = 4.0 * core < whole.radius && core > 1e-6 * whole.radius;
    if is_small { Target::crowded(center, whole.radius + center.distance(whole.center), core) } else { whole }
}

/// No tree is built yet, and a few rays do not need one.
fn first_hit(scene: &SceneView, geometry: &Geometry, ray: &Ray) -> Option<f32> {
    let entry = |(instance, placement): (&Instance, &Placement)| {
        let (group, ray) = (&geometry.groups[instance.group as usize], placement.local_ray(ray));
        runs::entry(group.bounds, &ray).map(|near| (near, group, ray))
    };
    let mut met: Vec<_> = geometry.instances.iter().zip(&geometry.placements).filter_map(entry).collect();
    met.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut nearest = ray.length;
    for (near, group, ray) in met {
        if near < nearest {
            let candidates = geometry.along(group.primitives.clone(), &ray);
            let distances = candidates.filter_map(|primitive| distance_to(scene, primitive, &ray));
            nearest = distances.fold(nearest, f32::min);
        }
    }
    (nearest < ray.length).then_some(nearest)
}
