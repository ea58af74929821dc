//! The recursive weights of bidirectional strategies, against the products of densities that define them.

use etendue_kernel::integrator::{Heuristic, Rivals, Scales};
use fastrand::Rng;

/// A vertex between the light and the camera. Index 0 of each pair is towards the light.
#[derive(Clone, Copy, Debug)]
struct Vertex {
    pdf: [f32; 2],
    cosine: [f32; 2],
    /// To the next vertex towards the light.
    squared_distance: f32,
    is_delta: bool,
    merge: f32,
}

#[derive(Debug)]
struct Path {
    vertices: Vec<Vertex>,
    ray_density: f32,
    light_pdf: f32,
    can_be_met: bool,
    pixel_area: f32,
    light_paths: f32,
    scales: Scales,
}

fn random_path(rng: &mut Rng, heuristic: Heuristic) -> Path {
    let (count, merges) = (rng.usize(1..8), rng.bool());
    let mut spread = || (4.0 * rng.f32() - 2.0).exp();
    let vertex = |_| Vertex {
        pdf: [spread(), spread()],
        cosine: [spread(), spread()].map(|value| value.min(1.0)),
        squared_distance: spread(),
        is_delta: spread() < 0.4,
        // None in a medium.
        merge: if merges && spread() > 0.3 { spread() } else { 0.0 },
    };
    Path {
        vertices: (0..count).map(vertex).collect(),
        ray_density: spread(),
        light_pdf: spread(),
        can_be_met: spread() > 0.5,
        pixel_area: 1e-4 * spread(),
        light_paths: 1e4 * spread(),
        scales: Scales { heuristic, connections: spread() },
    }
}

impl Path {
    /// The count times the density of each strategy: those that connect, by s, then those that merge, by vertex.
    fn densities(&self) -> Vec<f64> {
        let (vertices, count) = (&self.vertices, self.vertices.len());
        let pdf = |at: usize, side: usize| if vertices[at].is_delta { 1.0 } else { vertices[at].pdf[side] };
        let from_light = |at: usize| match at {
            0 => self.ray_density * vertices[0].cosine[0],
            _ => pdf(at - 1, 1) * vertices[at].cosine[0] / vertices[at].squared_distance,
        };
        let from_camera = |at: usize| match vertices.get(at + 1) {
            None => vertices[at].cosine[1] / self.pixel_area,
            Some(next) => pdf(at + 1, 0) * vertices[at].cosine[1] / next.squared_distance,
        };
        let both = |light_end: usize, camera_start: usize| -> f64 {
            (0..light_end).map(from_light).chain((camera_start..count).map(from_camera)).map(f64::from).product()
        };
        let is_smooth = |at: usize| f64::from(vertices.get(at).is_none_or(|vertex| !vertex.is_delta));
        let tries = |end: usize| f64::from(if end == count { self.light_paths } else { self.scales.connections });
        let ends = [f64::from(self.can_be_met) * f64::from(pdf(0, 0)), is_smooth(0) * f64::from(self.light_pdf)];
        let connections = (1..=count).map(|end| is_smooth(end - 1) * is_smooth(end) * tries(end) * both(end, end));
        let merges = (0..count).map(|at| is_smooth(at) * f64::from(vertices[at].merge) * both(at + 1, at));
        ends.into_iter().map(|end| end * both(0, 0)).chain(connections).chain(merges).collect()
    }

    fn leaving(&self, rivals: Rivals, vertex: &Vertex, towards: usize) -> Rivals {
        let pdf = if vertex.is_delta { f32::INFINITY } else { vertex.pdf[towards] };
        self.scales.leaving(rivals, vertex.merge, pdf, vertex.pdf[1 - towards], vertex.cosine[towards])
    }

    /// The rivals of each vertex as a light path and as a camera path would have them.
    fn rivals(&self) -> [Vec<Rivals>; 2] {
        let (scales, vertices) = (self.scales, &self.vertices);
        let meeting = f32::from(self.can_be_met) / self.ray_density;
        let mut light = vec![scales.first(self.light_pdf / self.ray_density, meeting, vertices[0].cosine[0])];
        for pair in vertices.windows(2) {
            let leaving = self.leaving(light[light.len() - 1], &pair[0], 1);
            light.push(scales.arriving(leaving, pair[1].squared_distance, pair[1].cosine[0]));
        }
        let mut camera =
            vec![scales.first(self.light_paths * self.pixel_area, 0.0, vertices[vertices.len() - 1].cosine[1])];
        for pair in vertices.windows(2).rev() {
            let leaving = self.leaving(camera[0], &pair[1], 0);
            camera.insert(0, scales.arriving(leaving, pair[1].squared_distance, pair[0].cosine[1]));
        }
        [light, camera]
    }

    /// The weight that each strategy would give itself, in the order of `densities`.
    fn weights(&self) -> Vec<f32> {
        let (scales, vertices, [light, camera]) = (self.scales, &self.vertices, self.rivals());
        let light_side =
            |at: usize, pdf_area| scales.side(light[at], vertices[at].merge, vertices[at].pdf[0], pdf_area);
        let camera_side =
            |at: usize, pdf_area| scales.side(camera[at], vertices[at].merge, vertices[at].pdf[1], pdf_area);
        let first = &vertices[0];
        let pdf = if first.is_delta { f32::INFINITY } else { first.pdf[0] };
        let found = scales.found(self.leaving(camera[0], first, 0), pdf, self.light_pdf, self.ray_density);
        let behind = camera_side(0, self.ray_density * first.cosine[0] / self.light_pdf);
        let sampled = scales.light_sample(self.light_pdf, f32::from(self.can_be_met) * pdf, behind);
        let connection = |at: usize| {
            let Some(near) = vertices.get(at + 1) else {
                return Scales::weight(
                    light_side(at, vertices[at].cosine[1] / (self.light_paths * self.pixel_area)),
                    0.0,
                );
            };
            let (far, area) = (&vertices[at], near.squared_distance * scales.connections);
            let pdf_areas = [near.pdf[0] * far.cosine[1] / area, far.pdf[1] * near.cosine[0] / area];
            Scales::weight(light_side(at, pdf_areas[0]), camera_side(at + 1, pdf_areas[1]))
        };
        let merge = |at: usize| {
            let Vertex { merge, pdf, .. } = vertices[at];
            Scales::weight(scales.merged_side(light[at], merge, pdf[0]), scales.merged_side(camera[at], merge, pdf[1]))
        };
        [found, sampled]
            .into_iter()
            .chain((0..vertices.len()).map(connection))
            .chain((0..vertices.len()).map(merge))
            .collect()
    }
}

#[test]
fn weights_are_the_heuristics_and_sum_to_one() {
    let (mut rng, mut checked) = (Rng::with_seed(5), 0);
    for (heuristic, exponent) in [(Heuristic::Uniform, 0), (Heuristic::Balance, 1), (Heuristic::Power, 2)] {
        for _ in 0..3000 {
            let path = random_path(&mut rng, heuristic);
            let possible: Vec<_> =
                path.densities().into_iter().zip(path.weights()).filter(|pair| pair.0 > 0.0).collect();
            let total: f64 = possible.iter().map(|(density, _)| density.powi(exponent)).sum();
            for (density, weight) in &possible {
                let expected = density.powi(exponent) / total;
                assert!((f64::from(*weight) / expected - 1.0).abs() < 1e-4, "{weight}, not {expected}: {path:?}");
            }
            let sum: f32 = possible.iter().map(|(_, weight)| weight).sum();
            assert!(possible.is_empty() || (sum - 1.0).abs() < 1e-5, "{sum}: {path:?}");
            checked += possible.len();
        }
    }
    assert!(checked > 30_000);
}

#[test]
fn weights_stay_finite_at_the_extremes() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..3000 {
        let mut path = random_path(&mut rng, Heuristic::Power);
        let mut extreme = || [0.0, 1e-30, 1.0, 1e30][rng.usize(..4)];
        for vertex in &mut path.vertices {
            *vertex = Vertex { pdf: [extreme(), extreme()], squared_distance: extreme(), merge: extreme(), ..*vertex };
        }
        assert!(path.weights().iter().all(|weight| (0.0..=1.0).contains(weight)), "{path:?}");
    }
}
