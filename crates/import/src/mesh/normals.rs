//! Normals for the faces that have none: the angle-weighted mean of a smoothing group's faces at each position
//! (Thürmer and Wüthrich 1998). Where the file states no groups, edges that are sharp stay so.

use glam::Vec3;
use rayon::prelude::*;

use super::faces::{NONE, NORMAL};
use super::soup::{FLAT, Soup, UNSTATED, spans};

/// Faces that differ by more degrees than this meet at an edge. Those of an icosahedron differ by 41.8.
const CREASE: f32 = 40.0;
/// In place of the group of a position whose faces do not all share one normal.
const SPLIT: u32 = UNSTATED - 1;
const FACETS_A_TASK: usize = 1 << 12;

pub fn supply(soup: &mut Soup) {
    let Soup { values, faces, smoothing_runs, .. } = soup;
    let (positions, triangles, indices) = (&values.positions, &faces.triangles, &mut faces.attributes[NORMAL]);
    if indices.is_empty() && !values.normals.is_empty() {
        return;
    }
    let mut groups = vec![FLAT; triangles.len()];
    for (span, group) in spans(smoothing_runs, triangles.len()) {
        groups[span].fill(group.unwrap_or(UNSTATED));
    }
    groups.iter_mut().zip(&*indices).filter(|(_, own)| **own != [NONE; 3]).for_each(|(group, _)| *group = FLAT);
    let smooth = || groups.iter().copied().enumerate().filter(|&(_, group)| group != FLAT);
    if smooth().next().is_none() {
        return;
    }

    let facet = |triangle: &[u32; 3]| Facet::of(triangle.map(|corner| positions[corner as usize]));
    let (mut sums, mut group_at) = (vec![Vec3::ZERO; positions.len()], vec![FLAT; positions.len()]);
    let facets: Vec<Facet> = triangles.par_iter().with_min_len(FACETS_A_TASK).map(facet).collect();
    for (triangle, group) in smooth() {
        let Facet { normal, angles } = facets[triangle];
        for (corner, angle) in triangles[triangle].into_iter().zip(angles) {
            sums[corner as usize] += normal * angle;
            let seen = &mut group_at[corner as usize];
            *seen = if *seen == FLAT || *seen == group { group } else { SPLIT };
        }
    }
    sums.par_iter_mut().for_each(|sum| *sum = sum.normalize_or_zero());
    let least_cosine = (CREASE / 2.0).to_radians().cos();
    for (triangle, _) in smooth().filter(|&(_, group)| group == UNSTATED) {
        let normal = facets[triangle].normal;
        for corner in triangles[triangle].map(|corner| corner as usize) {
            if normal != Vec3::ZERO && normal.dot(sums[corner]) < least_cosine {
                group_at[corner] = SPLIT;
            }
        }
    }
    if !group_at.contains(&SPLIT) && !groups.contains(&FLAT) {
        (values.normals, *indices) = (sums, Vec::new());
        return;
    }

    let first = values.normals.len() as u32;
    values.normals.append(&mut sums);
    indices.resize(triangles.len(), [NONE; 3]);
    let mut split = Vec::new();
    for (triangle, group) in smooth() {
        indices[triangle] = triangles[triangle].map(|corner| first + corner);
        let corners =
            triangles[triangle].into_iter().zip(0_u8..).filter(|&(corner, _)| group_at[corner as usize] == SPLIT);
        split.extend(corners.map(|(corner, at)| (corner, group, triangle as u32, at)));
    }
    split.par_sort_unstable();
    let least_cosine = CREASE.to_radians().cos();
    for corners in split.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let first = values.normals.len();
        for &(_, group, triangle, at) in corners {
            let Facet { normal, angles } = facets[triangle as usize];
            let joins =
                |sum: &Vec3| group != UNSTATED || normal.dot(*sum) >= least_cosine * sum.length() * normal.length();
            let index = values.normals[first..].iter().position(joins).map_or(values.normals.len(), |own| first + own);
            values.normals.resize(values.normals.len().max(index + 1), Vec3::ZERO);
            values.normals[index] += normal * angles[usize::from(at)];
            indices[triangle as usize][usize::from(at)] = index as u32;
        }
    }
}

#[derive(Clone, Copy)]
struct Facet {
    /// Zero if it has no area.
    normal: Vec3,
    angles: [f32; 3],
}

impl Facet {
    fn of([a, b, c]: [Vec3; 3]) -> Self {
        let [ab, bc, ca] = [b - a, c - b, a - c].map(Vec3::normalize_or_zero);
        let angles = [ab.dot(ca), bc.dot(ab), ca.dot(bc)].map(|cosine| (-cosine).clamp(-1.0, 1.0).acos());
        Self { normal: (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize_or_zero().as_vec3(), angles }
    }
}
