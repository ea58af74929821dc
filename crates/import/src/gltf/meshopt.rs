//! Buffer views under `KHR_meshopt_compression` or its forerunner `EXT_meshopt_compression`.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use optimesh::indexcodec::{IndexWrite, decode_index_buffer, decode_index_sequence};
use optimesh::vertexcodec::decode_vertex_buffer;
use optimesh::vertexfilter as filter;

use super::fault::{Result, require};
use super::json::{Meshopt, MeshoptFilter as Filter, MeshoptMode as Mode};

pub fn decode(layout: &Meshopt, packed: &[u8]) -> Result<Vec<u8>> {
    let (count, stride) = (layout.count.0, layout.byte_stride.0);
    let fits = match (layout.mode, layout.filter) {
        (Mode::Attributes, Filter::None | Filter::Exponential) => (4..=256).contains(&stride) && stride % 4 == 0,
        (Mode::Attributes, Filter::Octahedral | Filter::Color) => matches!(stride, 4 | 8),
        (Mode::Attributes, Filter::Quaternion) => stride == 8,
        (Mode::Triangles, Filter::None) => matches!(stride, 2 | 4) && count % 3 == 0,
        (Mode::Indices, Filter::None) => matches!(stride, 2 | 4),
        _ => false,
    };
    require(fits, || format!("its meshopt mode and filter do not take {count} elements of {stride} bytes"))?;
    let bytes = match (layout.mode, stride) {
        (Mode::Attributes, _) => attributes(layout, packed),
        (_, 2) => indices::<u16>(layout, packed),
        _ => indices::<u32>(layout, packed),
    };
    bytes.ok_or_else(|| "its meshopt data is damaged".into())
}

fn attributes(layout: &Meshopt, packed: &[u8]) -> Option<Vec<u8>> {
    let (count, stride) = (layout.count.0, layout.byte_stride.0);
    // Words are aligned for every filter.
    let mut words = vec![0_u32; count * stride / 4];
    decode_vertex_buffer(cast_slice_mut(&mut words), count, stride, packed).ok()?;
    match (layout.filter, stride) {
        (Filter::None, _) => {}
        (Filter::Octahedral, 4) => filter::decode_filter_oct8(cast_slice_mut(&mut words)),
        (Filter::Octahedral, _) => filter::decode_filter_oct16(cast_slice_mut(&mut words)),
        (Filter::Color, 4) => filter::decode_filter_color8(cast_slice_mut(&mut words)),
        (Filter::Color, _) => filter::decode_filter_color16(cast_slice_mut(&mut words)),
        (Filter::Quaternion, _) => filter::decode_filter_quat(cast_slice_mut(&mut words)),
        (Filter::Exponential, _) => filter::decode_filter_exp(&mut words),
    }
    Some(cast_slice(&words).to_vec())
}

fn indices<T: IndexWrite + Pod>(layout: &Meshopt, packed: &[u8]) -> Option<Vec<u8>> {
    let mut indices = vec![T::zeroed(); layout.count.0];
    let decode = if matches!(layout.mode, Mode::Triangles) { decode_index_buffer } else { decode_index_sequence };
    decode(&mut indices, packed).ok().map(|()| cast_slice(&indices).to_vec())
}
