//! Cuts polygons into triangles.

use earcut::Earcut;
use glam::{DVec2, DVec3, Vec3};

/// The most corners of one face. Cutting a concave face can take time quadratic in this.
const MAX_CORNERS: usize = 1 << 16;

/// Faces as they are read. Polygons wait, since a file may give their positions later.
#[derive(Default)]
pub struct Faces {
    triangles: Vec<[u32; 3]>,
    polygon_corners: Vec<u32>,
    polygon_sizes: Vec<u32>,
}

impl Faces {
    /// Adds a face. One with fewer than three corners has no area and is dropped.
    #[inline]
    pub fn push(&mut self, corners: &[u32]) -> Result<(), String> {
        match *corners {
            [] | [_] | [_, _] => {}
            [a, b, c] => self.triangles.push([a, b, c]),
            _ if corners.len() > MAX_CORNERS => return Err(format!("a face has more than {MAX_CORNERS} corners")),
            _ => {
                self.polygon_corners.extend(corners);
                self.polygon_sizes.push(corners.len() as u32);
            }
        }
        Ok(())
    }

    /// All the triangles, each wound like its face. Every corner must be an index into `positions`.
    pub fn triangulate(self, positions: &[Vec3]) -> Vec<[u32; 3]> {
        let mut triangles = self.triangles;
        triangles.reserve_exact(self.polygon_corners.len() - 2 * self.polygon_sizes.len());
        let (mut earcut, mut offsets) = (Earcut::new(), Vec::new());
        let mut rest = self.polygon_corners.as_slice();
        for size in self.polygon_sizes {
            let corners;
            (corners, rest) = rest.split_at(size as usize);
            let position = |corner: u32| positions[corner as usize].as_dvec3();
            offsets.clear();
            offsets.extend(corners.iter().map(|&corner| position(corner) - position(corners[0])));
            let fan = || offsets.windows(2).map(|pair| pair[0].cross(pair[1]));
            let normal: DVec3 = fan().sum();
            match normal.try_normalize() {
                Some(normal) if fan().any(|part| part.dot(normal) < 0.0) => {
                    triangles.extend(cut_ears(&mut earcut, &offsets, normal).map(|ear| ear.map(|i| corners[i])));
                }
                _ => triangles.extend(corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]])),
            }
        }
        triangles.shrink_to_fit();
        triangles
    }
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
