//! A limited number of points that stand for all of a scene's surfaces.

use std::collections::HashMap;
use std::sync::Arc;

use etendue_scene::{Mesh, Object, Posture, Scene, Shape};
use glam::{DAffine3, DVec3, Vec3};

/// About how many points a scene gives, unless it has more than half as many parts.
const BUDGET: usize = 1 << 17;

/// Points on surfaces, and the way that these face.
#[derive(Default)]
pub struct Outline {
    pub points: Vec<Vec3>,
    /// A sum of normals.
    pub facing: DVec3,
}

impl Outline {
    /// The scene at the moment of its picture.
    pub fn of(scene: &Scene) -> Self {
        let share = (BUDGET / (scene.objects.len() + scene.instances.len()).max(1)).max(2);
        let mut tracer =
            Tracer { scene, posture: Posture::new(&scene.joints, &scene.animation), meshes: HashMap::new() };
        let mut whole = tracer.objects(&scene.objects, share);
        let mut groups = HashMap::new();
        for instance in &scene.instances {
            let group = groups.entry(&instance.group).or_insert_with(|| {
                let objects = &scene.groups[&instance.group];
                let all = tracer.objects(objects, (share / objects.len().max(1)).max(2 * AXES.len()));
                Self { points: thin(all.points.iter().copied(), all.points.len(), share), ..all }
            });
            whole.add(group, tracer.posture.instance(instance));
        }
        whole.points.retain(|point| point.is_finite());
        whole
    }

    fn add(&mut self, part: &Self, to_world: DAffine3) {
        self.points.extend(part.points.iter().map(|point| to_world.transform_point3(point.as_dvec3()).as_vec3()));
        self.facing += to_world.transform_vector3(part.facing).normalize_or_zero();
    }

    fn of_mesh(mesh: &Mesh, most: usize) -> Self {
        // A vertex that no face uses is not seen.
        let mut is_used = vec![false; mesh.positions.len()];
        mesh.triangles.as_flattened().iter().for_each(|&vertex| is_used[vertex as usize] = true);
        let used = mesh.positions.iter().zip(&is_used).filter_map(|(&position, &is_used)| is_used.then_some(position));
        let normal = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize].as_dvec3());
            mesh.normals
                .get(triangle[0] as usize)
                .map_or((b - a).cross(c - a).normalize_or_zero(), |own| own.as_dvec3())
        };
        let facing = mesh.triangles.iter().step_by(mesh.triangles.len() / 256 + 1).map(normal).sum();
        Self { points: thin(used, is_used.iter().filter(|&&is_used| is_used).count(), most), facing }
    }

    fn of_box(center: Vec3, half: Vec3) -> Self {
        let corners = AXES[3..].iter().flat_map(|&diagonal| [center + half * diagonal, center - half * diagonal]);
        Self { points: corners.collect(), facing: DVec3::Z }
    }
}

struct Tracer<'a> {
    scene: &'a Scene,
    posture: Posture,
    meshes: HashMap<(*const Mesh, usize), Outline>,
}

impl Tracer<'_> {
    fn objects(&mut self, objects: &[Object], most_each: usize) -> Outline {
        let (mut all, animation) = (Outline::default(), &self.scene.animation);
        for object in objects {
            let to_world = animation.matrix(&object.keyframes, animation.frame) * object.transform.matrix();
            let part = match object.shape {
                Shape::Mesh { .. } if object.deformation.is_some() => {
                    &Outline::of_mesh(&self.posture.mesh(object).unwrap_or_default(), most_each)
                }
                Shape::Mesh { ref mesh, .. } => {
                    let Some(mesh) = &mesh.data else { continue };
                    let known = self.meshes.entry((Arc::as_ptr(mesh), most_each));
                    &*known.or_insert_with(|| Outline::of_mesh(mesh, most_each))
                }
                Shape::Sphere { center, radius } => &Outline::of_box(center, Vec3::splat(radius)),
                Shape::Rectangle { size: [x, y] } => &Outline::of_box(Vec3::ZERO, Vec3::new(x, y, 0.0) / 2.0),
                Shape::Disk { radius } => &Outline::of_box(Vec3::ZERO, Vec3::new(radius, radius, 0.0)),
                Shape::Cube { size } => &Outline::of_box(Vec3::ZERO, size / 2.0),
                Shape::Cylinder { start, end, radius } => {
                    &Outline::of_box(start.midpoint(end), (end - start).abs() / 2.0 + radius)
                }
            };
            all.add(part, to_world);
        }
        all
    }
}

/// The axes and the diagonals of a cube.
const AXES: [Vec3; 7] = [
    Vec3::X,
    Vec3::Y,
    Vec3::Z,
    Vec3::ONE,
    Vec3::new(-1.0, 1.0, 1.0),
    Vec3::new(1.0, -1.0, 1.0),
    Vec3::new(1.0, 1.0, -1.0),
];

/// At most `most` of `count` points: the outermost along each of the axes, then an even choice of all.
fn thin(points: impl Iterator<Item = Vec3>, count: usize, most: usize) -> Vec<Vec3> {
    if count <= most {
        return points.collect();
    }
    let stride = count.div_ceil(most.saturating_sub(2 * AXES.len()).max(1));
    let mut outermost = [[(f32::NEG_INFINITY, Vec3::NAN); 2]; AXES.len()];
    let mut chosen = Vec::new();
    for (index, point) in points.enumerate() {
        for (axis, [ahead, behind]) in AXES.iter().zip(&mut outermost) {
            let reach = axis.dot(point);
            if reach > ahead.0 {
                *ahead = (reach, point);
            }
            if -reach > behind.0 {
                *behind = (-reach, point);
            }
        }
        if index == chosen.len() * stride {
            chosen.push(point);
        }
    }
    outermost.as_flattened().iter().rev().map(|&(_, point)| point).chain(chosen).take(most).collect()
}
