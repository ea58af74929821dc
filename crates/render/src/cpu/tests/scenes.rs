//! Seeded geometry.

use etendue_scene::{Mesh, Object, Scene, Shading, Shape};
use fastrand::Rng;
use glam::{DAffine3, Vec3};

/// A point of the cube from −1 to 1.
pub fn point(rng: &mut Rng) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| 2.0 * rng.f32() - 1.0))
}

/// A point of that cube whose coordinates are multiples of a quarter.
pub fn grid_point(rng: &mut Rng) -> Vec3 {
    (point(rng) * 4.0).round() / 4.0
}

/// Triangles of about one size, all over that cube.
pub fn soup(rng: &mut Rng, count: usize, size: f32) -> Vec<[Vec3; 3]> {
    (0..count).map(|_| [point(rng); 3].map(|centre| centre + point(rng) * size)).collect()
}

pub fn parse(text: &str) -> Scene {
    let mut scene = Scene::from_toml(text).unwrap();
    (scene.film.width, scene.film.height) = (1, 1);
    scene
}

pub fn mesh(triangles: &[[Vec3; 3]]) -> Object {
    let corners = (0..triangles.len() as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
    let mesh = Mesh { positions: triangles.concat(), triangles: corners, ..Mesh::default() };
    Shape::Mesh { mesh: mesh.into(), index: 0, shading: Shading::Flat, flip_v: false }.into()
}

pub fn holding(objects: impl IntoIterator<Item = Object>) -> Scene {
    Scene { objects: objects.into_iter().collect(), ..parse("") }
}

/// Adds a group, with an instance for each map.
pub fn place(scene: &mut Scene, objects: Vec<Object>, maps: impl IntoIterator<Item = DAffine3>) {
    let name = format!("group {}", scene.groups.len());
    let mut instance = parse(&format!("instances = [{{ group = '{name}' }}]")).instances.remove(0);
    for map in maps {
        instance.transform = map.into();
        scene.instances.push(instance.clone());
    }
    scene.groups.insert(name, objects);
}

/// An uneven scale to about `size`, a turn, and a move within the cube.
pub fn map(rng: &mut Rng, size: f64) -> DAffine3 {
    DAffine3::from_translation(point(rng).as_dvec3())
        * DAffine3::from_axis_angle(point(rng).as_dvec3().normalize(), 6.0 * rng.f64())
        * DAffine3::from_scale((point(rng).as_dvec3() * 0.5 + 1.0) * size)
}

pub fn quadrics(rng: &mut Rng, count: usize) -> Vec<Object> {
    let shapes = parse("objects = [{ sphere = {} }, { disk = {} }, { cylinder = {} }]").objects;
    (0..count).map(|n| Object { transform: map(rng, 0.2).into(), ..shapes[n % 3].clone() }).collect()
}

/// Lets half of all rays through.
pub fn cut_out(object: Object) -> Object {
    Object { material: parse("objects = [{ disk = {}, material.opacity = 0.5 }]").objects.remove(0).material, ..object }
}
