//! Objects, groups and instances as arrays of primitives.

use std::collections::BTreeMap;
use std::ops::Range;

use etendue_kernel::NONE;
use etendue_kernel::geometry::{Instance, Object, Placement, Primitive, Quadric, QuadricKind, Vertex, triangle};
use etendue_kernel::math::Affine;
use etendue_scene::{self as scene, Scene, Shading};
use glam::{DAffine3, Vec3};
use rayon::prelude::*;

use super::materials::Look;
use super::shapes::{Form, handedness, is_invertible};
use super::{mesh, single_precision};
use crate::bvh::{Bounds, Item, ItemKind};
use crate::{Error, Summary};

/// Coordinates are kept well below where their cubes overflow.
const LARGEST_COORDINATE: f32 = 1e12;

#[derive(Default)]
pub struct Geometry {
    pub vertices: Vec<Vertex>,
    pub primitives: Vec<Primitive>,
    pub quadrics: Vec<Quadric>,
    pub objects: Vec<Object>,
    pub instances: Vec<Instance>,
    pub placements: Vec<Placement>,
    /// The world, then each group that has an instance.
    pub groups: Vec<Group>,
}

/// Primitives that share a space and a tree.
pub struct Group {
    pub objects: Range<usize>,
    pub primitives: Range<usize>,
    /// The world's include its instances.
    pub bounds: Bounds,
}

/// What one of [`Geometry::objects`] was made from.
pub struct Source<'a> {
    pub object: &'a scene::Object,
    pub form: Form<'a>,
    pub map: DAffine3,
}

impl Geometry {
    pub fn new<'a>(
        scene: &'a Scene,
        summary: &mut Summary,
        mut look_of: impl FnMut(&'a scene::Object) -> Result<Look, Error>,
    ) -> Result<(Self, Vec<Source<'a>>), Error> {
        let mut geometry = Self::default();
        let (mut sources, mut primitive_count) = (Vec::new(), 0);
        for members in geometry.place_groups(scene)? {
            let (first_object, first_primitive) = (sources.len(), primitive_count);
            for (object, outer) in members {
                let (form, map) = Form::of(&object.shape, outer * object.transform.matrix())?;
                if form.mesh().is_none() && !is_invertible(&map) {
                    let name = object.name.as_deref().unwrap_or("a sphere, disk or cylinder");
                    summary.warnings.push(format!("{name} is not drawn: its size or transform flattens it"));
                    continue;
                }
                geometry.add_object(object, form, &map, look_of(object)?, primitive_count);
                primitive_count += form.primitive_count();
                sources.push(Source { object, form, map });
            }
            let (objects, primitives) = (first_object..sources.len(), first_primitive..primitive_count);
            geometry.groups.push(Group { objects, primitives, bounds: Bounds::EMPTY });
        }
        summary.warnings.dedup();
        let vertex_count = sources.iter().map(|source| source.form.vertex_count()).sum();
        Error::check_count("triangles and quadrics", primitive_count, Item::LIMIT)?;
        Error::check_count("instances", geometry.instances.len(), Item::LIMIT)?;
        Error::check_count("vertices", vertex_count, NONE as usize)?;
        geometry.fill(&sources, vertex_count, primitive_count);
        geometry.measure(summary)?;
        Ok((geometry, sources))
    }

    /// Adds the instances, and returns each group's objects with the map that the group applies to them.
    fn place_groups<'a>(&mut self, scene: &'a Scene) -> Result<Vec<Vec<(&'a scene::Object, DAffine3)>>, Error> {
        let members = |objects: &'a [scene::Object], map| objects.iter().map(move |object| (object, map));
        let mut groups = vec![members(&scene.objects, DAffine3::IDENTITY).collect::<Vec<_>>()];
        let mut numbers = BTreeMap::new();
        self.add_instance(0, Affine::IDENTITY);
        for instance in &scene.instances {
            let (name, map) = (&instance.group, instance.transform.matrix());
            let objects = scene.groups.get(name).ok_or_else(|| Error::Scene(format!("no group is named `{name}`")))?;
            if is_invertible(&map) {
                let group = *numbers.entry(name).or_insert_with(|| {
                    groups.push(members(objects, DAffine3::IDENTITY).collect());
                    groups.len() as u32 - 1
                });
                self.add_instance(group, single_precision(map));
            } else {
                // Rays cannot be taken into a flattened space, so this copy gets triangles of its own.
                groups[0].extend(members(objects, map));
            }
        }
        Ok(groups)
    }

    fn add_instance(&mut self, group: u32, to_world: Affine) {
        self.instances.push(Instance { group, placement: self.placements.len() as u32, first_light: 0 });
        self.placements.push(Placement::new(to_world));
    }

    fn add_object(&mut self, object: &scene::Object, form: Form, map: &DAffine3, look: Look, first_primitive: usize) {
        let flip = if object.flip_normals { -1.0 } else { 1.0 };
        self.objects.push(Object {
            parts: look.parts,
            class: look.class.0,
            first_primitive: first_primitive as u32,
            first_light: NONE,
            light_step: u32::from(matches!(form, Form::Mesh { .. })),
            side: if form.mesh().is_some() { flip * handedness(map) } else { flip },
            cut_out: look.cut_out.into(),
        });
    }

    fn fill(&mut self, sources: &[Source], vertex_count: usize, primitive_count: usize) {
        self.vertices = bytemuck::zeroed_vec(vertex_count);
        self.primitives = bytemuck::zeroed_vec(primitive_count);
        let (mut free_vertices, mut free_primitives) = (&mut self.vertices[..], &mut self.primitives[..]);
        let mut jobs = Vec::new();
        for (object, source) in (0..).zip(sources) {
            let first_vertex = (vertex_count - free_vertices.len()) as u32;
            let vertices = free_vertices.split_off_mut(..source.form.vertex_count()).expect("they were counted");
            let primitives = free_primitives.split_off_mut(..source.form.primitive_count()).expect("they were counted");
            if let Form::Quadric(kind) = source.form {
                primitives[0] = Primitive { corners: [self.quadrics.len() as u32, NONE, NONE], object };
                self.quadrics.push(Quadric { kind, placement: Placement::new(single_precision(source.map)) });
            }
            jobs.extend(source.form.mesh().map(|mesh| (object, source, mesh, first_vertex, vertices, primitives)));
        }
        jobs.into_par_iter().for_each(|(object, source, mesh, first_vertex, vertices, primitives)| {
            let (shading, flip_v) = match source.form {
                Form::Mesh { shading, flip_v, .. } => (shading, flip_v),
                _ => (Shading::Flat, false),
            };
            mesh::place(mesh, source.map, shading, flip_v, self.objects[object as usize].side, vertices);
            for (primitive, corners) in primitives.iter_mut().zip(&mesh.triangles) {
                *primitive = Primitive { corners: corners.map(|corner| first_vertex + corner), object };
            }
        });
    }

    fn measure(&mut self, summary: &mut Summary) -> Result<(), Error> {
        // The world's bounds need those of the other groups.
        for group in (0..self.groups.len()).rev() {
            self.groups[group].bounds =
                self.items(group).map(|item| item.bounds()).reduce(|| Bounds::EMPTY, Bounds::union);
        }
        let too_far = |bounds: Bounds| !bounds.is_empty() && bounds.reach().max_element() > LARGEST_COORDINATE;
        if self.groups.iter().any(|group| too_far(group.bounds))
            || !self.vertices.iter().all(|v| v.position.is_finite())
        {
            return Err(Error::Scene(format!("the scene reaches beyond {LARGEST_COORDINATE:e} units from the origin")));
        }
        let is_quadric = |object: &&Object| {
            self.primitives
                .get(object.first_primitive as usize)
                .is_some_and(|p| p.quadric().is_some() && object.light_step == 0)
        };
        let quadrics: Vec<_> = self
            .groups
            .iter()
            .map(|group| self.objects[group.objects.clone()].iter().filter(is_quadric).count())
            .collect();
        for &Instance { group, .. } in &self.instances {
            summary.quadrics += quadrics[group as usize] as u64;
            summary.triangles += (self.groups[group as usize].primitives.len() - quadrics[group as usize]) as u64;
        }
        summary.stored_triangles = (self.primitives.len() - self.quadrics.len()) as u64;
        summary.instances = self.instances.len() as u64 - 1;
        let bounds = self.groups[0].bounds;
        summary.bounds = (!bounds.is_empty()).then(|| [bounds.min.into(), bounds.max.into()]);
        Ok(())
    }

    /// The corners of a triangle.
    pub fn positions(&self, primitive: u32) -> [Vec3; 3] {
        self.primitives[primitive as usize].corners.map(|corner| self.vertices[corner as usize].position)
    }

    /// What a group's tree must hold: all that a ray can meet.
    pub fn items(&self, group: usize) -> impl ParallelIterator<Item = Item> {
        let instances = if group == 0 { 1..self.instances.len() } else { 0..0 };
        let primitives = self.groups[group].primitives.clone().into_par_iter().with_min_len(1 << 12);
        let instances = instances.into_par_iter().filter_map(|instance| self.instance_item(instance as u32));
        primitives.filter_map(|primitive| self.primitive_item(primitive as u32)).chain(instances)
    }

    fn primitive_item(&self, index: u32) -> Option<Item> {
        let primitive = self.primitives[index as usize];
        let object = &self.objects[primitive.object as usize];
        if let Some(quadric) = primitive.quadric() {
            let Quadric { kind, placement } = self.quadrics[quadric as usize];
            return Some(Item::new(quadric_bounds(kind, placement.to_world), ItemKind::Quadric, index));
        }
        let corners = self.positions(index);
        let kind = if object.is_cut_out() { ItemKind::CutOut } else { ItemKind::Triangle };
        (triangle::scaled_normal(corners) != Vec3::ZERO).then(|| Item::new(Bounds::around(corners), kind, index))
    }

    fn instance_item(&self, index: u32) -> Option<Item> {
        let Instance { group, placement, .. } = self.instances[index as usize];
        let bounds = self.groups[group as usize].bounds;
        let to_world = &self.placements[placement as usize].to_world;
        (!bounds.is_empty()).then(|| Item::new(bounds.mapped(to_world), ItemKind::Instance, index))
    }
}

fn quadric_bounds(kind: QuadricKind, Affine { x, y, z, origin }: Affine) -> Bounds {
    let across = if kind == QuadricKind::Sphere { x * x + y * y + z * z } else { x * x + y * y };
    let radius = across.map(f32::sqrt) * (1.0 + 1e-5);
    let end = if kind == QuadricKind::Cylinder { origin + z } else { origin };
    Bounds::around([origin - radius, origin + radius, end - radius, end + radius])
}
