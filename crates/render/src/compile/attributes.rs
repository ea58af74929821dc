//! The colours and further UV sets of vertices, as far as textures read them.

use etendue_kernel::texture::VertexLayout;
use glam::Vec2;

use super::geometry::Source;
use super::shapes::Form;
use crate::Error;

/// What the scene's textures read.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Wanted {
    pub colors: bool,
    /// The highest set of UVs.
    pub sets: u32,
}

#[derive(Default)]
pub struct Attributes {
    /// For each object; none if no mesh has anything that is wanted.
    pub layouts: Vec<VertexLayout>,
    pub pairs: Vec<Vec2>,
}

impl Attributes {
    pub fn new(sources: &[Source], wanted: Wanted) -> Result<Self, Error> {
        if wanted == Wanted::default() {
            return Ok(Self::default());
        }
        let (mut attributes, mut first_vertex) = (Self::default(), 0_u32);
        for source in sources {
            let first_pair = attributes.pairs.len() as u32;
            let (color_pairs, stride) = attributes.add(source.form, wanted)?;
            let origin = first_pair.wrapping_sub(first_vertex.wrapping_mul(stride));
            attributes.layouts.push(VertexLayout { origin, stride, color_pairs });
            first_vertex += source.form.vertex_count() as u32;
        }
        Ok(if attributes.pairs.is_empty() { Self::default() } else { attributes })
    }

    /// Returns how many pairs each vertex has for its colour, and in all.
    fn add(&mut self, form: Form, wanted: Wanted) -> Result<(u32, u32), Error> {
        let Form::Mesh { mesh, flip_v, .. } = form else { return Ok((0, 0)) };
        let colors = if wanted.colors { &mesh.colors[..] } else { &[] };
        let sets = mesh.more_uvs.iter().take(wanted.sets as usize);
        let sets: Vec<_> = sets.map(|set| if set.is_empty() { &mesh.uvs } else { set }).collect();
        let color_pairs = if colors.is_empty() { 0 } else { 2 };
        let stride = color_pairs + sets.len();
        Error::check_count("vertex attributes", self.pairs.len() + stride * mesh.positions.len(), u32::MAX as usize)?;
        for vertex in 0..mesh.positions.len() {
            self.pairs
                .extend(colors.get(vertex).into_iter().flat_map(|&[r, g, b, a]| [Vec2::new(r, g), Vec2::new(b, a)]));
            let uvs = sets.iter().map(|set| set.get(vertex).copied().unwrap_or_default());
            self.pairs.extend(uvs.map(|uv| if flip_v { uv.with_y(1.0 - uv.y) } else { uv }));
        }
        Ok((color_pairs as u32, stride as u32))
    }
}
