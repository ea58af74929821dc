//! What a camera is pointed at, judged from the scene's shapes.
//!
//! `look_at` often says only the direction, and the middle of the whole scene may be anywhere on a huge floor.

use std::collections::BTreeMap;

use etendue_kernel::camera::Camera;
use etendue_kernel::math::Affine;
use etendue_scene::{Object, Posture, Scene};
use glam::{DAffine3, Vec2, Vec3};

use super::shapes::Form;
use super::{camera, single_precision};
use crate::Error;
use crate::bvh::Bounds;
use crate::film::PixelOrder;

/// Each object is known by about this many of its vertices.
const POINTS: usize = 512;

/// The middle of what the scene's camera shows. The camera's keyframes are not applied.
pub fn subject(scene: &Scene) -> Result<Vec3, Error> {
    let picture = PixelOrder::of(&scene.film);
    let size = picture.whole_size();
    let view = View { camera: camera::compile(&scene.camera, picture), size };
    let posture = Posture::new(&scene.joints, &scene.animation);
    let map =
        |object: &Object| scene.animation.matrix(&object.keyframes, scene.animation.frame) * object.transform.matrix();
    let clouds = |objects: &[Object]| -> Result<Vec<Cloud>, Error> {
        objects.iter().map(|object| Cloud::of(object, map(object), &posture)).collect()
    };
    let groups = scene.groups.iter().map(|(name, objects)| Ok((name, clouds(objects)?)));
    let (world, groups) = (clouds(&scene.objects)?, groups.collect::<Result<BTreeMap<_, _>, Error>>()?);
    let placed = scene.instances.iter().flat_map(|instance| {
        let to_world = single_precision(posture.instance(instance));
        groups.get(&instance.group).into_iter().flatten().map(move |cloud| (cloud, to_world))
    });
    let pieces = world.iter().map(|cloud| (cloud, Affine::IDENTITY)).chain(placed);
    let pieces = pieces.filter(|(cloud, _)| !cloud.points.is_empty());

    let target = scene.camera.transform.matrix().transform_point3(scene.camera.look_at.as_dvec3()).as_vec3();
    let is_only_a_direction = (scene.camera.look_at.distance(scene.camera.position) - 1.0).abs() < 1e-3;
    let framed = view.framed(pieces.clone().map(|(cloud, to_world)| cloud.bounds.mapped(&to_world)));
    if !framed.is_empty() {
        let centre = Vec3::from(framed.middle() / 2.0);
        let is_aimed = !is_only_a_direction && target.distance(centre) <= framed.size().length() / 2.0;
        return Ok(if is_aimed { target } else { centre });
    }
    // A close-up, or one mesh with its own floor: vertices crowd where the subject is.
    let points = pieces.flat_map(|(cloud, to_world)| cloud.points.iter().map(move |&point| to_world.point(point)));
    let mut seen: Vec<Vec3> = points.filter(|&point| view.shows(point)).take(1 << 20).collect();
    if !is_only_a_direction || seen.is_empty() {
        return Ok(target);
    }
    let middle = seen.len() / 2;
    Ok([0, 1, 2].map(|axis| seen.select_nth_unstable_by(middle, |a, b| a[axis].total_cmp(&b[axis])).1[axis]).into())
}

/// The rough shape of an object.
struct Cloud {
    points: Vec<Vec3>,
    bounds: Bounds,
}

impl Cloud {
    fn of(object: &Object, map: DAffine3, posture: &Posture) -> Result<Self, Error> {
        let (form, map) = Form::of(&object.shape, map)?;
        let map = single_precision(map);
        let deformed = posture.mesh(object);
        let all = match form {
            Form::Quadric(kind) => {
                let bounds = super::geometry::quadric_bounds(kind, map);
                return Ok(Self { points: vec![(bounds.middle() / 2.0).into()], bounds });
            }
            _ => deformed.as_deref().or(form.mesh()).map_or(&[][..], |mesh| &mesh.positions),
        };
        let all = all.iter().map(|&position| map.point(position));
        Ok(Self { points: all.clone().step_by(all.len() / POINTS + 1).collect(), bounds: Bounds::around(all) })
    }
}

struct View {
    camera: Camera,
    /// In pixels.
    size: Vec2,
}

impl View {
    fn shows(&self, point: Vec3) -> bool {
        let sight = self.camera.sight(point, [0.5; 2]);
        sight.pixels_per_area > 0.0 && sight.film.cmpge(Vec2::ZERO).all() && sight.film.cmple(self.size).all()
    }

    /// A box around the pieces that fit the picture and are not slight in it. Floors and rooms do not fit.
    fn framed(&self, pieces: impl Iterator<Item = Bounds>) -> Bounds {
        let pixels_across = |bounds: Bounds| {
            let (centre, diagonal) = (Vec3::from(bounds.middle() / 2.0), bounds.size().length());
            let sight = self.camera.sight(centre, [0.5; 2]);
            let pixels = diagonal * sight.pixels_per_area.sqrt();
            let fits = self.shows(centre) && diagonal < 2.0 * sight.ray.length && pixels < 1.5 * self.size.length();
            fits.then_some((bounds, pixels))
        };
        let fitting: Vec<(Bounds, f32)> = pieces.filter_map(pixels_across).collect();
        let largest = fitting.iter().map(|(_, pixels)| *pixels).fold(0.0, f32::max);
        fitting
            .iter()
            .filter(|(_, pixels)| *pixels >= largest / 4.0)
            .fold(Bounds::EMPTY, |all, piece| all.union(piece.0))
    }
}
