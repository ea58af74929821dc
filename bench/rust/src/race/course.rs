//! The triangles and the rays that both tracers are given.

use std::f32::consts::TAU;

use etendue::glam::{DAffine3, Vec2, Vec3};
use etendue::scene::{Mesh, Object, Shape};
use etendue::{Intersection, Ray, Renderer, Scene};
use fastrand::Rng;

use crate::Result;

const BOUNCES: usize = 4;
/// The paths that advance together, as in one thread's wave.
const WAVE: usize = 1024;
/// The widest packet. Each list of rays is cut to a multiple of it.
const PACKET: usize = 16;

/// All of a scene's triangles as one mesh in the world. Spheres, disks and cylinders are left out.
pub fn flatten(scene: &Scene) -> Mesh {
    let own = scene.objects.iter().map(|object| (object, DAffine3::IDENTITY));
    let placed = scene
        .instances
        .iter()
        .flat_map(|instance| scene.groups[&instance.group].iter().map(|object| (object, instance.transform.matrix())));
    let mut whole = Mesh::default();
    for (object, placement) in own.chain(placed) {
        let (part, matrix) = (triangles_of(object), placement * object.transform.matrix());
        let first = whole.positions.len() as u32;
        whole.positions.extend(part.positions.iter().map(|point| matrix.transform_point3(point.as_dvec3()).as_vec3()));
        whole.triangles.extend(part.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
    }
    whole
}

fn triangles_of(object: &Object) -> Mesh {
    let faces_of_box = |size: Vec3, faces: &[[u32; 4]]| {
        let corner = |bits: u32| size * (Vec3::from([1, 2, 4].map(|bit| (bits & bit).min(1) as f32)) - 0.5);
        let triangles = faces.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
        Mesh { positions: (0..8).map(corner).collect(), triangles, ..Mesh::default() }
    };
    match object.shape {
        Shape::Mesh { ref mesh, .. } => mesh.data.as_deref().cloned().unwrap_or_default(),
        Shape::Rectangle { size } => faces_of_box(Vec2::from(size).extend(0.0), &[[0, 1, 3, 2]]),
        Shape::Cube { size } => {
            faces_of_box(size, &[[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]])
        }
        Shape::Sphere { .. } | Shape::Disk { .. } | Shape::Cylinder { .. } => Mesh::default(),
    }
}

/// Rays with directions of length 1, a wave at a time and in each a bounce at a time.
pub struct Rays {
    /// From the camera, and four diffuse bounces.
    pub paths: Vec<Ray>,
    /// From the end of each bounce to the camera, which unlike a lamp every scene has.
    pub shadows: Vec<Ray>,
}

impl Rays {
    /// Follows about `count` paths through the picture of `scene`, in a `renderer` of its triangles.
    pub fn new(scene: &Scene, renderer: &Renderer, count: u32) -> Result<Self> {
        let [low, high] = renderer.summary().bounds.ok_or("the scene has no triangles")?.map(Vec3::from);
        // Far more than either tracer's error, so that neither finds the surface that a ray leaves.
        let gap = 1e-5 * low.distance(high).max(low.abs().max(high.abs()).max_element());
        let (mut random, mut rays) = (Rng::with_seed(1), Self { paths: Vec::new(), shadows: Vec::new() });
        for wave in camera_rays(scene, count, &mut random).chunks(WAVE) {
            let (eye, mut wave) = (wave[0].origin, wave.to_vec());
            for bounce in 0..=BOUNCES {
                let hits = renderer.intersect(&wave)?;
                let scatter = |(ray, hit): (&Ray, Option<_>)| Some(scatter(ray, &hit?, gap, &mut random));
                let next: Vec<Ray> = wave.iter().zip(hits).filter_map(scatter).collect();
                if bounce > 0 {
                    rays.shadows.extend(next.iter().map(|ray| segment(ray.origin, eye)));
                }
                rays.paths.extend(std::mem::replace(&mut wave, next));
            }
        }
        for list in [&mut rays.paths, &mut rays.shadows] {
            list.truncate(list.len() / PACKET * PACKET);
        }
        Ok(rays)
    }
}

/// Of a pinhole, in squares of 4 by 4 pixels, which suit Embree's packets.
fn camera_rays(scene: &Scene, count: u32, random: &mut Rng) -> Vec<Ray> {
    let (camera, film) = (&scene.camera, Vec2::new(scene.film.width as f32, scene.film.height as f32));
    let spanned = camera.fov_axis.span(film.as_dvec2()) as f32;
    let half_view = film / spanned * (camera.fov.to_radians() / 2.0).tan();
    let forward = (camera.look_at - camera.position).normalize();
    let right = forward.cross(camera.up).normalize();
    let (up, matrix) = (right.cross(forward), camera.transform.matrix().as_affine3a());

    let squares = (film * (count as f32 / 16.0 / film.element_product()).sqrt()).ceil();
    let [columns, rows] = squares.to_array().map(|side| side as u32);
    let ray = |index: u32| {
        let (square, within) = (index / 16, index % 16);
        let pixel = [square % columns * 4 + within % 4, square / columns * 4 + within / 4];
        let point = Vec2::from(pixel.map(|at| at as f32 + random.f32())) / (2.0 * squares) - 1.0;
        let direction = forward + right * point.x * half_view.x + up * point.y * half_view.y;
        Ray::new(matrix.transform_point3(camera.position), matrix.transform_vector3(direction).normalize())
    };
    (0..16 * columns * rows).map(ray).collect()
}

/// The normal plus a uniform point of the sphere has a cosine's distribution.
fn scatter(ray: &Ray, hit: &Intersection, gap: f32, random: &mut Rng) -> Ray {
    let normal = if hit.normal.dot(ray.direction) < 0.0 { hit.normal } else { -hit.normal };
    let height = 1.0 - 2.0 * random.f32();
    let on_sphere = (Vec2::from_angle(TAU * random.f32()) * (1.0 - height * height).sqrt()).extend(height);
    Ray::new(hit.position + gap * normal, (normal + on_sphere).normalize_or(normal))
}

fn segment(from: Vec3, to: Vec3) -> Ray {
    Ray { max_distance: from.distance(to), ..Ray::new(from, (to - from).normalize_or(Vec3::Y)) }
}
