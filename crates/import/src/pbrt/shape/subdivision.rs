//! Loop 1987, "Smooth Subdivision Surfaces Based on Triangles", with Warren's weights, as pbrt has them.

use std::f32::consts::TAU;

use etendue_scene::Mesh;
use glam::Vec3;
use rayon::prelude::*;

/// Subdivides a mesh, then moves its vertices to the limit surface and gives them its normals.
pub fn limit_surface(control: Mesh, levels: u32) -> Mesh {
    let Mesh { mut positions, mut triangles, .. } = control;
    for _ in 0..levels {
        let (edges, sides) = edges_of(&positions, &triangles);
        let first_new = positions.len() as u32;
        let middles: Vec<Vec3> = edges.iter().map(|edge| edge.middle(&positions)).collect();
        positions = relaxed(&positions, &edges, 1.0 / 8.0, ring_weight);
        positions.extend(middles);
        let quarters = triangles.iter().zip(sides).flat_map(|(&[a, b, c], sides)| {
            let [ab, bc, ca] = sides.map(|edge| first_new + edge);
            [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
        });
        triangles = quarters.collect();
    }
    let (edges, _) = edges_of(&positions, &triangles);
    let positions = relaxed(&positions, &edges, 1.0 / 5.0, |n| 1.0 / (n + 3.0 / (8.0 * ring_weight(n))));
    Mesh { normals: normals(&positions, &triangles), positions, triangles, ..Mesh::default() }
}

fn ring_weight(valence: f32) -> f32 {
    if valence == 3.0 { 3.0 / 16.0 } else { 3.0 / (8.0 * valence) }
}

struct Edge {
    ends: [u32; 2],
    faces: u32,
    /// The sum of its faces' third corners.
    opposite: Vec3,
}

impl Edge {
    fn is_border(&self) -> bool {
        self.faces != 2
    }

    fn middle(&self, positions: &[Vec3]) -> Vec3 {
        let ends = positions[self.ends[0] as usize] + positions[self.ends[1] as usize];
        if self.is_border() { ends / 2.0 } else { (3.0 * ends + self.opposite) / 8.0 }
    }
}

/// The edges, and those of each triangle from each of its corners to the next.
fn edges_of(positions: &[Vec3], triangles: &[[u32; 3]]) -> (Vec<Edge>, Vec<[u32; 3]>) {
    let ends = triangles.iter().copied().flat_map(turns).map(|[from, to, _]| (from.min(to), from.max(to), None));
    let (mut edges, mut indices) = (Vec::new(), Neighbours::new(positions.len(), ends));
    let mut side = |[from, to, third]: [u32; 3]| {
        let ends = [from.min(to), from.max(to)];
        let place = indices.find(ends[0], ends[1]).expect("every side is listed");
        let index = *indices.entries[place].1.get_or_insert_with(|| {
            edges.push(Edge { ends, faces: 0, opposite: Vec3::ZERO });
            edges.len() as u32 - 1
        });
        let edge = &mut edges[index as usize];
        (edge.faces, edge.opposite) = (edge.faces + 1, edge.opposite + positions[third as usize]);
        index
    };
    let sides = triangles.iter().map(|&triangle| turns(triangle).map(&mut side)).collect();
    (edges, sides)
}

/// Values by a vertex and a neighbour of it. Unlike a hash map's, those of nearby vertices lie together in memory.
struct Neighbours<T> {
    /// Where each vertex's entries start, and where the last one's end.
    starts: Vec<usize>,
    entries: Vec<(u32, T)>,
}

impl<T: Copy + Default> Neighbours<T> {
    fn new(vertices: usize, values: impl Iterator<Item = (u32, u32, T)> + Clone) -> Self {
        // Each vertex's start is kept one place on, and advances to its end as its entries are filled in.
        let mut starts = vec![0; vertices + 2];
        values.clone().for_each(|(vertex, ..)| starts[vertex as usize + 2] += 1);
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut entries = vec![(0, T::default()); starts[vertices + 1]];
        values.for_each(|(vertex, neighbour, value)| {
            let next = &mut starts[vertex as usize + 1];
            entries[*next] = (neighbour, value);
            *next += 1;
        });
        starts.pop();
        starts.windows(2).for_each(|span| entries[span[0]..span[1]].sort_by_key(|(neighbour, _)| *neighbour));
        Self { starts, entries }
    }

    /// The place of the last entry that was given for the two.
    fn find(&self, vertex: u32, neighbour: u32) -> Option<usize> {
        let start = self.starts[vertex as usize];
        let own = &self.entries[start..self.starts[vertex as usize + 1]];
        let last = own.partition_point(|(other, _)| *other <= neighbour).checked_sub(1)?;
        (own[last].0 == neighbour).then_some(start + last)
    }
}

/// A triangle from each of its corners.
fn turns([a, b, c]: [u32; 3]) -> [[u32; 3]; 3] {
    [[a, b, c], [b, c, a], [c, a, b]]
}

/// Moves each vertex towards its neighbours or, on a border, towards the two along it.
fn relaxed(positions: &[Vec3], edges: &[Edge], border_weight: f32, weight: impl Fn(f32) -> f32) -> Vec<Vec3> {
    // The sum and the count of the offsets to neighbours: inside, and along borders.
    let mut rings = vec![[(Vec3::ZERO, 0.0); 2]; positions.len()];
    for edge in edges {
        let [a, b] = edge.ends.map(|end| end as usize);
        for (vertex, neighbour) in [(a, b), (b, a)] {
            let (sum, count) = &mut rings[vertex][usize::from(edge.is_border())];
            (*sum, *count) = (*sum + (positions[neighbour] - positions[vertex]), *count + 1.0);
        }
    }
    let step = |ring: [(Vec3, f32); 2]| match ring {
        [(inner, valence @ 1.0..), (_, 0.0)] => inner * weight(valence),
        [_, (border, 2.0)] => border * border_weight,
        _ => Vec3::ZERO,
    };
    positions.iter().zip(rings).map(|(&position, ring)| position + step(ring)).collect()
}

/// From the tangent masks or, on a border, from the faces. As in pbrt, they point to where corners run clockwise.
fn normals(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Vec3> {
    let corners = triangles.iter().copied().flat_map(turns);
    let next_around = Neighbours::new(positions.len(), corners.clone().map(Into::into));
    // A neighbour, the number of faces, and the sum of their normals.
    let mut fans = vec![(0, 0_u32, Vec3::ZERO); positions.len()];
    let offset = |from: u32, to: u32| positions[to as usize] - positions[from as usize];
    for [vertex, first, second] in corners {
        let fan = &mut fans[vertex as usize];
        *fan = (first, fan.1 + 1, fan.2 + offset(vertex, first).cross(offset(vertex, second)));
    }
    let by_masks = |vertex: u32, first: u32, valence: u32| {
        let (mut neighbour, mut along, mut across) = (first, Vec3::ZERO, Vec3::ZERO);
        for step in 0..valence {
            let (sin, cos) = (TAU * step as f32 / valence as f32).sin_cos();
            (along, across) = (along + cos * offset(vertex, neighbour), across + sin * offset(vertex, neighbour));
            neighbour = next_around.entries[next_around.find(vertex, neighbour)?].1;
        }
        along.cross(across).try_normalize().filter(|_| neighbour == first)
    };
    let normal = |(vertex, (first, valence, sum)): (usize, (u32, u32, Vec3))| {
        -by_masks(vertex as u32, first, valence).unwrap_or(sum.normalize_or_zero())
    };
    fans.into_par_iter().enumerate().map(normal).collect()
}
