//! How deep an edit of a scene goes.

use std::mem::swap;

use etendue_scene::{Method, Object, Scene};

use super::lights::leaves_dim_sky_to_bounces;

/// From the cheapest to follow to the dearest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    /// Nothing but what [`view_of`] has.
    View,
    /// Materials, textures, media, lights or the sky.
    Looks,
    /// Shapes, or where they are.
    Shapes,
}

impl Change {
    pub fn between(old: &Scene, new: &Scene) -> Self {
        // Naming every field makes the compiler ask where a new one belongs.
        let Scene {
            camera,
            cameras: _,
            film: _,
            display: _,
            sampler: _,
            integrator: _,
            accelerator: _,
            animation,
            atmosphere,
            materials,
            media,
            lights,
            environment: _,
            objects,
            groups,
            instances,
            joints,
        } = old;
        let all_objects = |alike: fn(&Object, &Object) -> bool| {
            let lists = [(objects, &new.objects)].into_iter().chain(groups.values().zip(new.groups.values()));
            lists.into_iter().all(|(a, b)| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| alike(a, b)))
        };
        if !(groups.keys().eq(new.groups.keys()) && (instances, joints) == (&new.instances, &new.joints)) {
            return Self::Shapes;
        }
        if !all_objects(Object::eq) {
            return if all_objects(have_same_shape) { Self::Looks } else { Self::Shapes };
        }
        // The frame rate decides whether keyframes that are given by time are in order.
        let has_same_looks = (&camera.medium, animation.fps) == (&new.camera.medium, new.animation.fps)
            && (atmosphere, materials, media, lights) == (&new.atmosphere, &new.materials, &new.media, &new.lights)
            && have_same_sky(old, new);
        if has_same_looks { Self::View } else { Self::Looks }
    }
}

fn have_same_shape(object: &Object, other: &Object) -> bool {
    let Object {
        shape,
        transform,
        keyframes,
        deformation,
        flip_normals,
        name: _,
        material: _,
        emission: _,
        two_sided_emission: _,
        interior: _,
        exterior: _,
    } = object;
    (shape, transform, keyframes) == (&other.shape, &other.transform, &other.keyframes)
        && (deformation, flip_normals) == (&other.deformation, &other.flip_normals)
}

pub fn have_same_sky(scene: &Scene, other: &Scene) -> bool {
    let has_own_sun = |scene: &Scene| {
        scene.integrator.method == Method::Whitted && scene.environment.iter().any(|sky| sky.daylight.is_some())
    };
    let is_compensated = |scene: &Scene| {
        let is_mapped = scene.environment.iter().any(|sky| sky.image.is_some() || sky.daylight.is_some());
        is_mapped && leaves_dim_sky_to_bounces(&scene.integrator)
    };
    scene.environment == other.environment
        && (has_own_sun(scene), is_compensated(scene)) == (has_own_sun(other), is_compensated(other))
}

/// How a scene is looked at, without what is in it.
pub fn view_of(scene: &Scene) -> Scene {
    Scene {
        camera: scene.camera.clone(),
        cameras: scene.cameras.clone(),
        film: scene.film.clone(),
        display: scene.display,
        sampler: scene.sampler.clone(),
        integrator: scene.integrator.clone(),
        animation: scene.animation,
        ..Scene::default()
    }
}

/// Exchanges those parts of two scenes.
pub fn swap_views(scene: &mut Scene, other: &mut Scene) {
    swap(&mut scene.camera, &mut other.camera);
    swap(&mut scene.cameras, &mut other.cameras);
    swap(&mut scene.film, &mut other.film);
    swap(&mut scene.display, &mut other.display);
    swap(&mut scene.sampler, &mut other.sampler);
    swap(&mut scene.integrator, &mut other.integrator);
    swap(&mut scene.animation, &mut other.animation);
}
