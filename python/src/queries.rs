//! Rays and BSDFs, on rows of numbers whose columns `etendue/queries.py` names.

use std::sync::Arc;

use bytemuck::Pod;
use etendue::scene::MaterialRef;
use etendue::{Intersection, Ray, RenderError};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use rayon::prelude::*;

use crate::asset::{Bytes, read};
use crate::errors::Raise;
use crate::scene::Scene;
use crate::threads;

const NONE: u32 = -1_i32 as u32;

pub fn intersect(renderer: &etendue::Renderer, rows: Vec<[f32; 8]>) -> PyResult<Vec<[u32; 19]>> {
    let ray = |[x, y, z, dx, dy, dz, max_distance, time]: [f32; 8]| Ray {
        max_distance,
        time,
        ..Ray::new([x, y, z], [dx, dy, dz])
    };
    let found = renderer.intersect(&rows.into_par_iter().map(ray).collect::<Vec<_>>()).map_err(Raise::raise)?;
    let row = |found: Option<Intersection>| {
        let (distance, numbers) = found.map_or((f32::INFINITY, [NONE; 3]), |hit| {
            (hit.distance, [hit.object, hit.instance.unwrap_or(NONE), hit.triangle])
        });
        let Intersection { position, offset, normal, shading_normal, tangent, uv, .. } = found.unwrap_or_default();
        let vectors = [normal, shading_normal, tangent].map(|vector| vector.to_array());
        let numbers = bytemuck::cast_slice(&numbers);
        bytemuck::cast::<[f32; 19], _>(join([
            &[distance],
            position.as_ref(),
            &[offset],
            vectors.as_flattened(),
            uv.as_ref(),
            numbers,
        ]))
    };
    Ok(found.into_par_iter().map(row).collect())
}

fn join<const PARTS: usize, const N: usize>(parts: [&[f32]; PARTS]) -> [f32; N] {
    let mut numbers = parts.into_iter().flatten();
    std::array::from_fn(|_| *numbers.next().expect("the parts fill the row"))
}

#[pyclass(frozen, module = "etendue._native")]
pub struct Bsdf(Arc<etendue::Bsdf>);

impl Bsdf {
    fn ask<'py, Question: Pod + Send, Answer: Pod + Send>(
        &self,
        py: Python<'py>,
        rows: Bytes,
        answer: fn(&etendue::Bsdf, Vec<Question>) -> Result<Vec<Answer>, RenderError>,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let (bsdf, rows) = (self.0.clone(), read(py, &rows)?);
        let answers = threads::run(py, move || answer(&bsdf, rows).map_err(Raise::raise))?;
        Ok(PyByteArray::new(py, bytemuck::cast_slice(&answers)))
    }
}

#[pymethods]
impl Bsdf {
    /// That of one of a scene's materials.
    #[new]
    fn new(py: Python<'_>, scene: &Scene, name: String) -> PyResult<Self> {
        let scene = scene.snapshot();
        let compile = move || etendue::Bsdf::new(&scene, &MaterialRef::Named(name)).map_err(Raise::raise);
        threads::run(py, compile).map(|bsdf| Self(bsdf.into()))
    }

    fn eval<'py>(&self, py: Python<'py>, rows: Bytes) -> PyResult<Bound<'py, PyByteArray>> {
        self.ask(py, rows, |bsdf, rows| {
            let query = |[u, v, x, y, z, lx, ly, lz]: [f32; 8]| ([u, v].into(), [x, y, z].into(), [lx, ly, lz].into());
            let values = bsdf.eval(&rows.into_iter().map(query).collect::<Vec<_>>())?;
            Ok(values.iter().map(|it| join::<_, 4>([&it.value, &[it.pdf_solid_angle]])).collect())
        })
    }

    fn sample<'py>(&self, py: Python<'py>, rows: Bytes) -> PyResult<Bound<'py, PyByteArray>> {
        self.ask(py, rows, |bsdf, rows| {
            let query = |[u, v, x, y, z, random @ ..]: [f32; 9]| ([u, v].into(), [x, y, z].into(), random);
            let samples = bsdf.sample(&rows.into_iter().map(query).collect::<Vec<_>>())?;
            Ok(samples
                .iter()
                .map(|it| join::<_, 8>([it.light.as_ref(), &it.weight, &[it.pdf_solid_angle, it.eta]]))
                .collect())
        })
    }
}
