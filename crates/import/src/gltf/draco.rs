//! Primitives under `KHR_draco_mesh_compression`.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointIndex};

use super::accessor::{Accessor, Component};
use super::fault::{At, Result};
use super::json::{Draco, Int};
use super::store::Store;

/// A decoded stream.
pub struct Unpacked(Mesh);

impl Unpacked {
    pub fn new(store: &Store, draco: &Draco) -> Result<Self> {
        let (bytes, _) = store.view(draco.buffer_view)?;
        let most = (1 << 21) + 64 * bytes.len() as u64;
        let limits = DecodeLimits::default().with_max_points(most).with_max_faces(most);
        let mut stream = DecoderBuffer::new(bytes).with_limits(limits.with_max_decoded_bytes(64 * most));
        let mut mesh = Mesh::new();
        store.bytes.spend(bytes.len(), 1)?;
        MeshDecoder::new().decode(&mut stream, &mut mesh).at("its Draco data cannot be read")?;
        store.bytes.spend(mesh.num_points(), 16 * mesh.num_attributes() as usize)?;
        store.bytes.spend(mesh.num_faces(), 12)?;
        Ok(Self(mesh))
    }

    pub fn indices(&self) -> Vec<u32> {
        self.0.faces().iter().flatten().map(|point| point.0).collect()
    }

    /// The attribute with an id, which must have `width` components.
    pub fn attribute(&self, Int(id): Int, width: usize, normalized: bool) -> Result<Accessor<'static>> {
        let attribute = u32::try_from(id).ok().and_then(|id| self.0.attribute_by_unique_id(id));
        let attribute = attribute.filter(|attribute| usize::from(attribute.num_components()) == width);
        let attribute = attribute.ok_or_else(|| format!("the Draco data has no attribute {id} of {width} numbers"))?;
        let component = match attribute.data_type() {
            DataType::Int8 => Component::I8,
            DataType::Uint8 => Component::U8,
            DataType::Int16 => Component::I16,
            DataType::Uint16 => Component::U16,
            DataType::Uint32 => Component::U32,
            DataType::Float32 => Component::F32,
            other => return Err(format!("glTF has no numbers of Draco's type {other:?}")),
        };
        let (stride, size) = (attribute.byte_stride() as usize, width * component.size());
        let mut bytes = Vec::with_capacity(self.0.num_points() * size);
        for point in 0..self.0.num_points() as u32 {
            let start = attribute.mapped_index(PointIndex(point)).0 as usize * stride;
            bytes.extend(attribute.buffer().data().get(start..start + size).ok_or("the Draco data is damaged")?);
        }
        Ok(Accessor::packed(bytes.into(), component, width, normalized))
    }
}
