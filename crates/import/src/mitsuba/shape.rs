//! Shapes, groups and instances.

use etendue_scene::{Instance, Key, MaterialRef, Model, Object, Scene, Shading, Shape, Texture};
use glam::{DAffine3, DMat3, DVec3, Vec3};

use super::Builder;
use super::bsdf::one_sided;
use super::plugin::Plugin;
use super::texture::Role;
use super::value::basis_around;
use crate::Error;

const KINDS: [&str; 10] =
    ["obj", "ply", "serialized", "sphere", "rectangle", "disk", "cube", "cylinder", "shapegroup", "instance"];

/// The place of an object: its group, if any, and its index there.
pub type Slot = (Option<String>, usize);

impl<'a> Builder<'a> {
    pub(super) fn top_level_shape(&mut self, plugin: &'a Plugin) -> Result<(), Error> {
        match plugin.kind.as_str() {
            "shapegroup" => {}
            "instance" => {
                let group = self.document.children(plugin, Some("shape")).find(|child| child.kind == "shapegroup");
                let group = self.group(group.ok_or_else(|| plugin.needs("a reference to a `shapegroup`"))?)?;
                self.origins.push(["instances"], &plugin.location);
                self.scene.instances.push(Instance {
                    joint: None,
                    group,
                    transform: plugin.transform("to_world")?.into(),
                    keyframes: Vec::new(),
                });
            }
            _ => {
                let object = self.object(plugin, (None, self.scene.objects.len()))?;
                self.scene.objects.push(object);
            }
        }
        Ok(())
    }

    /// Builds a group when it is first used, and gives its name.
    fn group(&mut self, plugin: &'a Plugin) -> Result<String, Error> {
        let name = plugin.id.clone().unwrap_or_else(|| format!("group of instance {}", self.scene.instances.len()));
        if !self.scene.groups.contains_key(&name) {
            let shapes = self.document.children(plugin, Some("shape")).enumerate();
            let objects = shapes.map(|(index, shape)| self.object(shape, (Some(name.clone()), index)));
            let objects = objects.collect::<Result<_, _>>()?;
            self.scene.groups.insert(name.clone(), objects);
        }
        Ok(name)
    }

    fn object(&mut self, plugin: &'a Plugin, slot: Slot) -> Result<Object, Error> {
        let list = slot.0.as_ref().map_or(Key::from(["objects"]), |group| ["groups", group].into());
        self.origins.push(list, &plugin.location);
        let mut object = self.geometry(plugin, slot)?;
        object.name = plugin.id.clone();
        object.flip_normals ^= plugin.boolean("flip_normals")?.unwrap_or(false);
        plugin.pass_over(&["silhouette_sampling_weight"]);
        if let Some(subsurface) = self.only_child(plugin, "subsurface")? {
            return Err(subsurface.unsupported(&[]));
        }
        let is_bare_boundary = self.boundary(plugin, &mut object)?;

        if let Some(emitter) = self.only_child(plugin, "emitter")? {
            if emitter.kind != "area" {
                return Err(emitter.unsupported(&["area"]));
            }
            emitter.pass_over(&["sampling_weight"]);
            object.emission = Some(self.texture(emitter, "radiance", Role::Emission, 1.0)?);
        }
        object.material = match self.only_child(plugin, "bsdf")? {
            Some(bsdf) => Some(self.material_ref(bsdf)?),
            None if object.emission.is_some() || is_bare_boundary => None,
            None => Some(MaterialRef::Inline(Box::new(one_sided(Model::Diffuse { color: Texture::grey(0.5) })))),
        };
        Ok(object)
    }

    pub(super) fn only_child(&self, plugin: &'a Plugin, tag: &str) -> Result<Option<&'a Plugin>, Error> {
        let mut children = self.document.children(plugin, Some(tag));
        match (children.next(), children.next()) {
            (_, Some(_)) => Err(plugin.location.error(format!("{plugin} has more than one <{tag}>"))),
            (child, None) => Ok(child),
        }
    }

    fn geometry(&mut self, plugin: &'a Plugin, slot: Slot) -> Result<Object, Error> {
        let to_world = plugin.transform("to_world")?;
        let placed = |shape: Shape, transform: DAffine3| Object { transform: transform.into(), ..shape.into() };
        Ok(match plugin.kind.as_str() {
            kind @ ("obj" | "ply" | "serialized") => {
                let flat = plugin.boolean("face_normals")?.unwrap_or(false);
                let shape = Shape::Mesh {
                    mesh: self.file(plugin)?,
                    index: if kind == "serialized" { plugin.integer("shape_index")?.unwrap_or(0) } else { 0 },
                    shading: if flat { Shading::Flat } else { Shading::Interpolated },
                    flip_v: plugin.boolean("flip_tex_coords")?.unwrap_or(kind == "obj"),
                };
                // Mitsuba does not correct the winding under a mirror, so normals that come from it turn around.
                let mirrored = to_world.matrix3.determinant() < 0.0;
                if mirrored && !flat {
                    self.mirrored_meshes.push(slot);
                }
                Object { flip_normals: mirrored && flat, ..placed(shape, to_world) }
            }
            "rectangle" => placed(Shape::Rectangle { size: [2.0; 2] }, to_world),
            "disk" => placed(Shape::Disk { radius: 1.0 }, to_world),
            "cube" => placed(Shape::Cube { size: Vec3::splat(2.0) }, to_world),
            "sphere" => self.sphere(plugin, to_world)?,
            "cylinder" => {
                let start = plugin.vector("p0")?.unwrap_or(DVec3::ZERO);
                let (axis, length) = (plugin.vector("p1")?.unwrap_or(DVec3::Z) - start).normalize_and_length();
                let radius = plugin.float("radius")?.unwrap_or(1.0).abs();
                // The frame decides where u starts.
                let frame = DAffine3::from_mat3_translation(basis_around(axis), start);
                placed(Shape::Cylinder { start: Vec3::ZERO, end: Vec3::Z * length as f32, radius }, to_world * frame)
            }
            "shapegroup" | "instance" => {
                return Err(plugin.location.error(format!("{plugin} cannot be inside a group")));
            }
            _ => return Err(plugin.unsupported(&KINDS)),
        })
    }

    /// Mitsuba's sphere stays one under any transform, sized by its x axis, and a mirror turns it inside out.
    fn sphere(&mut self, plugin: &Plugin, to_world: DAffine3) -> Result<Object, Error> {
        let center = to_world.transform_point3(plugin.vector("center")?.unwrap_or_default());
        let linear = to_world.matrix3 * f64::from(plugin.float("radius")?.unwrap_or(1.0));
        let (x, radius) = linear.x_axis.normalize_and_length();
        let y = linear.y_axis.reject_from_normalized(x).normalize_or(basis_around(x).x_axis);
        let flip_normals = linear.determinant() < 0.0;
        let turn = DMat3::from_cols(x, y, if flip_normals { y.cross(x) } else { x.cross(y) });
        if !linear.abs_diff_eq(turn * radius, 1e-3 * radius) {
            self.warn(&plugin.location, "as in Mitsuba, an unevenly scaled sphere stays a sphere, sized by its x axis");
        }
        let (center, transform) = if turn.abs_diff_eq(DMat3::IDENTITY, 1e-12) {
            (center.as_vec3(), DAffine3::IDENTITY)
        } else {
            (Vec3::ZERO, DAffine3::from_mat3_translation(turn, center))
        };
        Ok(Object {
            transform: transform.into(),
            flip_normals,
            ..Shape::Sphere { center, radius: radius as f32 }.into()
        })
    }
}

/// Turns around those mirrored smooth meshes, now loaded, whose files have no normals.
pub fn flip_mirrored_meshes(scene: &mut Scene, slots: &[Slot]) {
    for (group, index) in slots {
        let objects = group.as_ref().and_then(|group| scene.groups.get_mut(group)).unwrap_or(&mut scene.objects);
        let object = &mut objects[*index];
        if let Shape::Mesh { mesh, .. } = &object.shape {
            object.flip_normals ^= mesh.data.as_ref().is_some_and(|mesh| mesh.normals.is_empty());
        }
    }
}
