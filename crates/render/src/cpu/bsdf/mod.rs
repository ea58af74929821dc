//! A material's BSDF on batches that a user supplies.

mod bench;

use std::ops::Range;

use etendue_kernel::math::ONE_BELOW;
use etendue_scene::{MaterialRef, Object, Scene, Shape};
use glam::{DAffine3, DVec3, Vec2, Vec3};
use rayon::prelude::*;

use self::bench::Bench;
use super::columns::GROUP;
use super::rays::unit;
use crate::Error;
use crate::compile::{Compiled, Host};

/// How a material scatters the radiance that a camera path gathers, textures, mixes and relief included.
///
/// It lies in the xy plane with its front towards +z, u along x and v along y. `view` and `light` both point away from
/// it, and may have any length but 0. What its `opacity` lets through is a delta lobe.
pub struct Bsdf(Compiled);

/// All lobes but the deltas, for one pair of directions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BsdfValue {
    /// The BSDF times the absolute cosine at `light`.
    pub value: [f32; 3],
    /// The density with which [`Bsdf::sample`] picks `light`.
    pub pdf_solid_angle: f32,
}

/// Where a path goes on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BsdfSample {
    /// A unit vector.
    pub light: Vec3,
    /// Value over density; black if the path ends.
    pub weight: [f32; 3],
    /// As in [`BsdfValue`], or infinite for a delta lobe.
    pub pdf_solid_angle: f32,
    /// The index of refraction on the side of `light` over that on the side of `view`.
    pub eta: f32,
}

impl Bsdf {
    /// Compiles a material. Names are those of `scene`, whose textures must be loaded.
    pub fn new(scene: &Scene, material: &MaterialRef) -> Result<Self, Error> {
        let square = Object {
            material: Some(material.clone()),
            transform: DAffine3::from_translation(DVec3::new(0.5, 0.5, 0.0)).into(),
            ..Shape::Rectangle { size: [1.0; 2] }.into()
        };
        let mut stage = Scene { materials: scene.materials.clone(), objects: vec![square], ..Scene::default() };
        (stage.film.width, stage.film.height) = (1, 1);
        match Compiled::new(&stage) {
            Ok((compiled, _)) => Ok(Self(compiled)),
            Err(Error::Scene(cause)) => Err(Error::Scene(cause.trim_start_matches("objects.0.").into())),
            Err(other) => Err(other),
        }
    }

    /// The value for each texture coordinate, `view` and `light`.
    pub fn eval(&self, queries: &[(Vec2, Vec3, Vec3)]) -> Result<Vec<BsdfValue>, Error> {
        self.in_groups(queries.len(), |bench, range| {
            bench.place(range.clone(), |index| (queries[index].0, queries[index].1))?;
            let lights = range.map(|index| unit(queries[index].2, "light", index));
            Ok(bench.eval(&lights.collect::<Result<Vec<_>, _>>()?))
        })
    }

    /// A sample for each texture coordinate, `view`, and four uniform numbers from 0 to 1: two for the direction, then
    /// two that choose the lobe.
    pub fn sample(&self, queries: &[(Vec2, Vec3, [f32; 4])]) -> Result<Vec<BsdfSample>, Error> {
        self.in_groups(queries.len(), |bench, range| {
            bench.place(range.clone(), |index| (queries[index].0, queries[index].1))?;
            let point = |index: usize| match queries[index].2 {
                point if point.iter().all(|number| (0.0..=1.0).contains(number)) => Ok(point.map(|n| n.min(ONE_BELOW))),
                _ => Err(Error::Query { what: "sample", index, cause: "needs numbers from 0 to 1" }),
            };
            Ok(bench.sample(&range.map(point).collect::<Result<Vec<_>, _>>()?))
        })
    }

    fn in_groups<T: Copy + Default + Send>(
        &self,
        count: usize,
        work: impl Fn(&mut Bench, Range<usize>) -> Result<Vec<T>, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let (scene, mut answers) = (self.0.view(&mut Host::default()), vec![T::default(); count]);
        let fill = |bench: &mut Bench, (group, answers): (usize, &mut [T])| {
            work(bench, group * GROUP..group * GROUP + answers.len()).map(|found| answers.copy_from_slice(&found))
        };
        let groups = answers.par_chunks_mut(GROUP).with_min_len(32).enumerate();
        groups.map_init(|| Bench::new(&scene), fill).find_first(Result::is_err).unwrap_or(Ok(())).map(|()| answers)
    }
}
