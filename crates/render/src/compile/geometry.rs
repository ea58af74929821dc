//! Objects, groups and instances as arrays of primitives.

use std::ops::Range;
use std::sync::OnceLock;

use etendue_kernel::NONE;
use etendue_kernel::geometry::{Instance, Object, Placement, Primitive, Quadric, QuadricKind, Vertex, triangle};
use etendue_kernel::math::Affine;
use etendue_kernel::motion::Sweep;
use etendue_scene::{self as scene, Scene, Shading};
use glam::{DAffine3, Vec3};
use rayon::prelude::*;

use super::deforming::Deforming;
use super::groups::{Grouping, Origin};
use super::materials::Look;
use super::motion::{Pose, Route, Skeleton};
use super::shapes::{Form, handedness, is_invertible};
use super::{media, mesh, single_precision};
use crate::bvh::{Bounds, Item, ItemKind, KeptTrees};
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
    /// The motions of the instances, then those of other lights and the sky.
    pub sweeps: Vec<Sweep<Affine>>,
    /// Those of the last instances, which have keyframes.
    pub(super) routes: Vec<Route>,
    /// Where the routes have led.
    pub(super) poses: Vec<Pose>,
    pub(super) skeleton: Skeleton,
    /// In the order of their groups.
    pub(super) deforming: Vec<Deforming>,
    /// Around what the world has without keyframes.
    pub(super) fixed_bounds: Bounds,
    /// For each object.
    pub(super) origins: Vec<Origin>,
    /// For each instance, which of the scene's it stands for.
    pub(super) instance_origins: Vec<Option<u32>>,
    /// The objects that are shrunk for being invisible boundaries.
    pub(super) inset: Vec<usize>,
    /// Around each run of primitives, once a search without trees has needed them.
    pub(super) run_bounds: OnceLock<Vec<Bounds>>,
    pub kept_trees: KeptTrees,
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
    /// The objects, groups and instances, still without primitives.
    pub fn outline<'a>(
        scene: &'a Scene,
        summary: &mut Summary,
        mut look_of: impl FnMut(&'a scene::Object) -> Result<Look, Error>,
    ) -> Result<(Self, Vec<Source<'a>>), Error> {
        let mut geometry = Self { skeleton: Skeleton::new(&scene.joints), ..Self::default() };
        let (mut sources, mut primitive_count) = (Vec::new(), 0);
        let mut grouping = Grouping::new(scene)?;
        for members in std::mem::take(&mut grouping.groups) {
            let (first_object, first_primitive) = (sources.len(), primitive_count);
            for (object, outer, origin) in members {
                let (form, map) = Form::of(&object.shape, outer * object.transform.matrix())?;
                if form.mesh().is_none() && !is_invertible(&map) {
                    let name = object.name.as_deref().unwrap_or("a sphere, disk or cylinder");
                    summary.warnings.push(format!("{name} is not drawn: its size or transform flattens it"));
                    continue;
                }
                let look = look_of(object)?;
                let is_inset = look.parts.is_empty() && media::is_boundary(object);
                let map = if is_inset { map * form.inset() } else { map };
                geometry.inset.extend(is_inset.then_some(sources.len()));
                geometry.origins.push(origin);
                geometry.add_object(object, form, &map, look, primitive_count);
                primitive_count += form.primitive_count();
                sources.push(Source { object, form, map });
            }
            let (objects, primitives) = (first_object..sources.len(), first_primitive..primitive_count);
            geometry.groups.push(Group { objects, primitives, bounds: Bounds::EMPTY });
        }
        geometry.add_instances(grouping);
        summary.warnings.dedup();
        Ok((geometry, sources))
    }

    /// Adds an outline's primitives. What has keyframes is left out of the world until [`Geometry::set_frame`].
    pub fn filled(mut self, sources: &[Source]) -> Result<Self, Error> {
        let vertex_count = sources.iter().map(|source| source.form.vertex_count()).sum();
        let primitive_count = sources.iter().map(|source| source.form.primitive_count()).sum();
        Error::check_count("triangles and quadrics", primitive_count, Item::LIMIT)?;
        Error::check_count("instances", self.instances.len(), Item::LIMIT)?;
        Error::check_count("vertices", vertex_count, NONE as usize)?;
        self.fill(sources, vertex_count, primitive_count);
        self.note_deforming(sources);
        self.measure().map(|()| self)
    }

    fn add_object(&mut self, object: &scene::Object, form: Form, map: &DAffine3, look: Look, first_primitive: usize) {
        let flip = if object.flip_normals { -1.0 } else { 1.0 };
        let rounded = if matches!(form, Form::Mesh { shading: Shading::Smooth, .. }) { Object::ROUNDED } else { 0 };
        self.objects.push(Object {
            parts: look.parts,
            class: look.class.0,
            first_primitive: first_primitive as u32,
            first_light: NONE,
            light_step: u32::from(matches!(form, Form::Mesh { .. })),
            side: if form.mesh().is_some() { flip * handedness(map) } else { flip },
            flags: rounded | (Object::CUT_OUT * u32::from(look.cut_out)) | (Object::BLACK * u32::from(look.is_black)),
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

    fn measure(&mut self) -> Result<(), Error> {
        // The world's bounds need those of the other groups.
        for group in (0..self.groups.len()).rev() {
            self.groups[group].bounds =
                self.items(group).map(|item| item.bounds()).reduce(|| Bounds::EMPTY, Bounds::union);
        }
        self.fixed_bounds = self.groups[0].bounds;
        if !self.vertices.iter().all(|v| v.position.is_finite()) {
            return Err(too_far());
        }
        self.groups.iter().try_for_each(|group| check_reach(group.bounds))
    }

    pub fn count(&self, summary: &mut Summary) {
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
    }

    /// The corners of a triangle.
    pub fn positions(&self, primitive: u32) -> [Vec3; 3] {
        self.primitives[primitive as usize].corners.map(|corner| self.vertices[corner as usize].position)
    }

    /// What a group's tree must hold: all that a ray can meet.
    pub fn items(&self, group: usize) -> impl ParallelIterator<Item = Item> {
        self.fixed_items(group).chain((group == 0).then(|| self.keyed_items()).into_par_iter().flatten())
    }

    /// Those that are the same in every frame.
    pub fn fixed_items(&self, group: usize) -> impl ParallelIterator<Item = Item> {
        self.primitive_items(self.groups[group].primitives.clone()).chain(self.fixed_instance_items(group))
    }

    /// The same as a list. It is made piece by piece, since collecting in parallel holds all that it collects twice.
    pub fn list_fixed_items(&self, group: usize) -> Vec<Item> {
        const PIECE: usize = 1 << 18;
        let Range { start, end } = self.groups[group].primitives;
        let mut items = Vec::with_capacity(end - start);
        for first in (start..end).step_by(PIECE) {
            items.par_extend(self.primitive_items(first..end.min(first + PIECE)));
        }
        items.par_extend(self.fixed_instance_items(group));
        items
    }

    fn primitive_items(&self, primitives: Range<usize>) -> impl ParallelIterator<Item = Item> {
        primitives.into_par_iter().with_min_len(1 << 12).filter_map(|primitive| self.primitive_item(primitive as u32))
    }

    fn fixed_instance_items(&self, group: usize) -> impl ParallelIterator<Item = Item> {
        let instances = if group == 0 { 1..self.first_keyed() } else { 0..0 };
        instances.into_par_iter().filter_map(|index| self.instance_item(index, &[self.placements[index].to_world]))
    }

    pub(super) fn primitive_item(&self, index: u32) -> Option<Item> {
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
}

pub(super) fn check_reach(bounds: Bounds) -> Result<(), Error> {
    if !bounds.is_empty() && bounds.reach().max_element() > LARGEST_COORDINATE { Err(too_far()) } else { Ok(()) }
}

pub(super) fn too_far() -> Error {
    Error::Scene(format!("the scene reaches beyond {LARGEST_COORDINATE:e} units from the origin"))
}

pub(super) fn quadric_bounds(kind: QuadricKind, Affine { x, y, z, origin }: Affine) -> Bounds {
    let across = if kind == QuadricKind::SPHERE { x * x + y * y + z * z } else { x * x + y * y };
    let radius = across.map(f32::sqrt) * (1.0 + 1e-5);
    let end = if kind == QuadricKind::CYLINDER { origin + z } else { origin };
    Bounds::around([origin - radius, origin + radius, end - radius, end + radius])
}
