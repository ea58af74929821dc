//! Cuts polygons into triangles.

use earcut::Earcut;
use glam::{DVec2, DVec3, Vec3};

/// The most corners of one face. Cutting a concave face can take time quadratic in this.
const MAX_CORNERS: usize = 1 << 16;

/// The index of what a corner lacks.
pub const NONE: u32 = u32::MAX;
/// The attributes that a corner can index apart from its position.
pub const UV: usize = 0;
pub const NORMAL: usize = 1;
pub const COLOR: usize = 2;

/// Faces as they are read. A polygon is a fan until [`Faces::finish`], since a file may give its positions later.
#[derive(Default)]
pub struct Faces {
    /// Indices of positions.
    pub triangles: Vec<[u32; 3]>,
    /// The indices of each attribute, laid out like `triangles`; none if it has those of the positions.
    pub attributes: [Vec<[u32; 3]>; 3],
    /// The first triangle of each polygon, and how many it has.
    polygons: Vec<[u32; 2]>,
}

impl Faces {
    /// Adds a face. One with fewer than three corners has no area and is dropped.
    #[inline]
    pub fn push(&mut self, corners: &[u32]) -> Result<(), String> {
        if corners.len() > 3 {
            if corners.len() > MAX_CORNERS {
                return Err(format!("a face has more than {MAX_CORNERS} corners"));
            }
            self.polygons.push([self.triangles.len() as u32, corners.len() as u32 - 2]);
        }
        push_fan(&mut self.triangles, corners);
        Ok(())
    }

    /// Gives the last face one index of an attribute for each of its corners.
    #[inline]
    pub fn set(&mut self, attribute: usize, corners: &[u32]) {
        self.attributes[attribute].resize(self.triangles.len() - corners.len().saturating_sub(2), [NONE; 3]);
        push_fan(&mut self.attributes[attribute], corners);
    }

    pub fn append(&mut self, later: Self) {
        let start = self.triangles.len();
        self.polygons.extend(later.polygons.into_iter().map(|[first, count]| [start as u32 + first, count]));
        self.triangles.extend(later.triangles);
        for (own, later) in self.attributes.iter_mut().zip(later.attributes).filter(|(_, later)| !later.is_empty()) {
            own.resize(start, [NONE; 3]);
            own.extend(later);
        }
    }

    /// Cuts the concave polygons anew, each triangle wound like its face. No triangle changes its place in the list.
    pub fn finish(&mut self, positions: &[Vec3]) {
        for indices in self.attributes.iter_mut().filter(|indices| !indices.is_empty()) {
            indices.resize(self.triangles.len(), [NONE; 3]);
        }
        let (mut earcut, mut offsets) = (Earcut::new(), Vec::new());
        for [first, count] in std::mem::take(&mut self.polygons) {
            let span = first as usize..(first + count) as usize;
            let position = |corner: u32| positions[corner as usize].as_dvec3();
            let origin = position(self.triangles[span.start][0]);
            offsets.clear();
            offsets.extend(corners_of(&self.triangles[span.clone()]).map(|corner| position(corner) - origin));
            let fan = || offsets[1..].windows(2).map(|pair| pair[0].cross(pair[1]));
            let normal: DVec3 = fan().sum();
            if fan().all(|part| part.dot(normal) >= 0.0) {
                continue;
            }
            let mut ears: Vec<_> = cut_ears(&mut earcut, &offsets, normal).collect();
            // Corners in a line, or given twice, leave triangles over, which get no area.
            ears.resize(span.len(), [0; 3]);
            for indices in self.attributes.iter_mut().chain([&mut self.triangles]) {
                let Some(fan) = indices.get_mut(span.clone()) else { continue };
                let corners: Vec<u32> = corners_of(fan).collect();
                fan.iter_mut().zip(&ears).for_each(|(triangle, ear)| *triangle = ear.map(|corner| corners[corner]));
            }
        }
    }
}

#[inline]
fn push_fan(triangles: &mut Vec<[u32; 3]>, corners: &[u32]) {
    match *corners {
        [] => {}
        [a, b, c] => triangles.push([a, b, c]),
        [first, ref rest @ ..] => triangles.extend(rest.windows(2).map(|pair| [first, pair[0], pair[1]])),
    }
}

fn corners_of(fan: &[[u32; 3]]) -> impl Iterator<Item = u32> {
    fan[0][..2].iter().copied().chain(fan.iter().map(|triangle| triangle[2]))
}

fn cut_ears(earcut: &mut Earcut<f64>, points: &[DVec3], normal: DVec3) -> impl Iterator<Item = [usize; 3]> {
    // Dropping an axis, unlike turning, leaves points that lie on one line exactly on it.
    let axis = normal.abs().max_position();
    let flat: Vec<DVec2> =
        points.iter().map(|point| DVec2::new(point[(axis + 1) % 3], point[(axis + 2) % 3])).collect();
    let mut indices: Vec<usize> = Vec::new();
    earcut.earcut(flat.iter().map(DVec2::to_array), &[], &mut indices);
    (0..indices.len() / 3).map(move |ear| {
        let [a, b, c] = [0, 1, 2].map(|corner| indices[3 * ear + corner]);
        let area = (flat[b] - flat[a]).perp_dot(flat[c] - flat[a]);
        if area * normal[axis] >= 0.0 { [a, b, c] } else { [a, c, b] }
    })
}
