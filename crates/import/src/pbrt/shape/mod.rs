//! Shapes.

mod mesh;
mod quadric;
mod subdivision;

use etendue_scene::{Asset, Key, MaterialRef, Mesh, Object, Shading, Shape, Texture};
use glam::DAffine3;

use self::quadric::Quadric;
use super::statement::Statement;
use super::texture::mapping::Mapping;
use super::{Builder, objects_mut};
use crate::{Error, Location, read_mesh};

/// The most triangles that subdivision and tessellation make in one scene. A few lines can ask for any number.
const MAX_MADE_TRIANGLES: u64 = 1 << 26;

const MESHES: [&str; 5] = ["trianglemesh", "plymesh", "bilinearmesh", "loopsubdiv", "heightfield"];

/// The triangles that have been made so far.
#[derive(Default)]
pub struct Budget(u64);

impl Budget {
    fn spend(&mut self, count: u64, location: &Location) -> Result<(), Error> {
        self.0 = self.0.saturating_add(count);
        let cause = || format!("subdivision and tessellation would make more than {MAX_MADE_TRIANGLES} triangles");
        if self.0 > MAX_MADE_TRIANGLES { Err(location.error(cause())) } else { Ok(()) }
    }
}

fn shape_of(mesh: impl Into<Asset<Mesh>>) -> Shape {
    Shape::Mesh { mesh: mesh.into(), index: 0, shading: Shading::Interpolated, flip_v: false }
}

impl Builder<'_> {
    pub(super) fn shape(&mut self, statement: &Statement) -> Result<(), Error> {
        let quadric = Quadric::read(statement)?;
        let (shape, local) = match &quadric {
            Some(quadric) if let Some(exact) = quadric.exact() => exact,
            Some(quadric) => {
                self.report.warn(&statement.location, "partial and other quadrics are drawn as smooth triangles");
                let mesh = quadric.tessellate();
                self.budget.spend(mesh.triangles.len() as u64, &statement.location)?;
                (shape_of(mesh), DAffine3::IDENTITY)
            }
            None => (self.mesh_shape(statement)?, DAffine3::IDENTITY),
        };
        let (transform, keyframes) = self.placement(local);
        let mut object = Object { transform, keyframes, flip_normals: self.state.is_reversed, ..shape.into() };
        if let Some(light) = self.state.area_light.clone().filter(|_| self.is_v3 || !self.is_interface()) {
            let area = |this: &mut Self, object: &Object| match &quadric {
                Some(quadric) => Ok(area(&quadric.tessellate(), DAffine3::IDENTITY)),
                None => this.piece_area(object, statement),
            };
            self.emit(&light, &mut object, area)?;
            statement.get("alpha").into_iter().try_for_each(|alpha| self.mask_emission(alpha, &mut object))?;
        } else if quadric.is_some() {
            // A mirror turns pbrt's quadrics inside out, though not the light that they give.
            object.flip_normals ^= self.state.transforms[0].matrix3.determinant() < 0.0;
        }
        object.material = Some(self.material_of(statement));
        self.state.media.apply(&mut object);
        let (key, objects) = match self.state.group.as_deref() {
            Some(group) => (Key::from(["groups", group]), self.scene.groups.entry(group.into()).or_default()),
            None => (["objects"].into(), &mut self.scene.objects),
        };
        objects.push(object);
        self.report.origins.push(key, &statement.location);
        Ok(())
    }

    fn mesh_shape(&mut self, statement: &Statement) -> Result<Shape, Error> {
        statement.pass_over(&["faceIndices", "scheme", "discarddegenerateUVs"]);
        Ok(match statement.kind.as_str() {
            "trianglemesh" => shape_of(mesh::triangles(statement)?),
            "plymesh" => {
                let name = statement.text("filename")?.ok_or_else(|| statement.needs("a `filename`"))?;
                shape_of(self.asset(name, &statement.location))
            }
            "bilinearmesh" => {
                let (mesh, is_exact) = mesh::patches(statement)?;
                if !is_exact {
                    self.report.approximate(statement, "triangles");
                    self.budget.spend(mesh.triangles.len() as u64, &statement.location)?;
                }
                shape_of(mesh)
            }
            "heightfield" => shape_of(mesh::height_field(statement)?),
            "loopsubdiv" => {
                let (control, levels) = (mesh::triangles(statement)?, statement.either(&["levels", "nlevels"]));
                let levels = statement.count(levels, 3)?.min(16);
                let count = (control.triangles.len() as u64).saturating_mul(1 << (2 * levels));
                self.budget.spend(count, &statement.location)?;
                shape_of(subdivision::limit_surface(control, levels))
            }
            _ => return Err(statement.unsupported(&[&MESHES[..], &quadric::KINDS].concat())),
        })
    }

    /// The mean area of a mesh's triangles or patches.
    fn piece_area(&mut self, object: &Object, statement: &Statement) -> Result<f32, Error> {
        let mesh = match &object.shape {
            Shape::Mesh { mesh, .. } if let Some(data) = &mesh.data => data.clone(),
            _ => {
                let path = self.find(statement.text("filename")?.unwrap_or_default(), &statement.location)?;
                read_mesh(&path, 0).map_err(|error| statement.location.refers_to(error))?.into()
            }
        };
        let is_patches = statement.kind == "bilinearmesh";
        let pieces = if is_patches { statement.integers::<4>("indices")?.len() } else { mesh.triangles.len() };
        if pieces > 1 {
            self.report.warn(&statement.location, "as in pbrt, each face has the whole `power`, but all shine alike");
        }
        Ok(area(&mesh, self.state.transforms[0]) / pieces.max(1) as f32)
    }

    /// Loads the files, then gives each shape the shading and the texture coordinates that it has in pbrt.
    pub(super) fn load_meshes(&mut self, root: &Location) -> Result<(), Error> {
        // The sky waits, since the user may replace it.
        let sky = self.scene.environment.take();
        self.assets.note_names(&mut self.scene);
        let loaded = self.assets.load(&mut self.scene);
        loaded.map_err(|failure| failure.into_error(&|key| self.report.origins.locate(key, root)))?;
        self.scene.environment = sky;
        let animation = self.scene.animation;
        for object in objects_mut(&mut self.scene) {
            let is_slide = matches!(object.emission, Some(Texture::Image(_)));
            let mapping = match &object.material {
                Some(MaterialRef::Named(key)) => self.uses.mappings.get(key).copied(),
                _ => None,
            };
            if let Some(mapping) = mapping.or(is_slide.then_some(Mapping::Uv)) {
                let to_world = animation.matrix(&object.keyframes, animation.frame) * object.transform.matrix();
                self.budget.spend(map(&mut object.shape, mapping, to_world), root)?;
            }
            if let Shape::Mesh { mesh, shading, .. } = &mut object.shape
                && mesh.data.as_ref().is_some_and(|mesh| mesh.normals.is_empty())
            {
                *shading = Shading::Flat;
            }
        }
        Ok(())
    }
}

/// Makes a shape's texture coordinates those of a mapping. Our disk's are not pbrt's, so it is tessellated. Gives the
/// number of triangles that were made.
fn map(shape: &mut Shape, mapping: Mapping, to_world: DAffine3) -> u64 {
    let mut made = 0;
    if (mapping != Mapping::Uv || matches!(shape, Shape::Disk { .. }))
        && let Some(quadric) = Quadric::of(shape)
    {
        let mesh = quadric.tessellate();
        (made, *shape) = (mesh.triangles.len(), shape_of(mesh));
    }
    if let Shape::Mesh { mesh, .. } = shape
        && let Some(data) = mesh.data.as_ref().filter(|data| mapping != Mapping::Uv || data.uvs.is_empty())
    {
        (made, *mesh) = (data.triangles.len(), mapping.bake(data, to_world).into());
    }
    made as u64
}

fn area(mesh: &Mesh, to_world: DAffine3) -> f32 {
    let corner = |index: u32| to_world.transform_point3(mesh.positions[index as usize].as_dvec3());
    let doubled =
        mesh.triangles.iter().map(|triangle| triangle.map(corner)).map(|[a, b, c]| (b - a).cross(c - a).length());
    (doubled.sum::<f64>() / 2.0) as f32
}
