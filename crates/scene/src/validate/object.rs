//! Objects and instances.

use super::{Check, Validator, find, number};
use crate::key::Within;
use crate::{Instance, MaterialRef, Mesh, Object, Shape};

impl Validator<'_> {
    pub(super) fn object(&self, object: &Object) -> Check {
        self.shape(&object.shape)?;
        number::transform(&object.transform).within("transform")?;
        self.moves(&object.keyframes, number::transform)?;
        object.deformation.iter().try_for_each(|how| self.deformation(how, &object.shape)).within("deformation")?;
        match &object.material {
            Some(MaterialRef::Inline(material)) => self.whole_material(material),
            Some(named) => self.reference(named),
            None => Ok(()),
        }
        .within("material")?;
        self.medium_name(object.interior.as_deref()).within("interior")?;
        self.medium_name(object.exterior.as_deref()).within("exterior")?;
        object.emission.iter().try_for_each(|emission| self.color(emission)).within("emission")
    }

    pub(super) fn instance(&self, instance: &Instance) -> Check {
        find("group", &instance.group, &self.scene.groups).within("group")?;
        instance.joint.into_iter().try_for_each(|joint| self.joint(joint)).within("joint")?;
        number::transform(&instance.transform).within("transform")?;
        self.moves(&instance.keyframes, number::transform)
    }

    fn shape(&self, shape: &Shape) -> Check {
        let size = |size: &[f32]| size.iter().copied().try_for_each(number::not_negative).within("size");
        let radius = |radius: &f32| number::not_negative(*radius).within("radius");
        match shape {
            Shape::Mesh { mesh, .. } => self.asset(mesh, Mesh::validate).within("mesh"),
            Shape::Sphere { center, radius: r } => {
                number::point(*center).within("center").and(radius(r)).within("sphere")
            }
            Shape::Rectangle { size: extent } => size(extent).within("rectangle"),
            Shape::Disk { radius: r } => radius(r).within("disk"),
            Shape::Cube { size: extent } => size(&extent.to_array()).within("cube"),
            Shape::Cylinder { start, end, radius: r } => number::point(*start)
                .within("start")
                .and(number::point(*end).within("end"))
                .and(radius(r))
                .within("cylinder"),
        }
    }
}
