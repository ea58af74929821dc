//! Typed arrays in buffers. They are read in place, so that a use costs only what it takes of one.

use std::borrow::Cow;

use super::fault::{At, Entry, Result, require};
use super::json::{self, Element, Int};
use super::store::Store;

#[derive(Clone, Copy, PartialEq)]
pub enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(Int(code): Int) -> Result<Self> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(format!("{code} is not a componentType")),
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}

pub struct Accessor<'a> {
    pub count: usize,
    /// The components of an element.
    pub width: usize,
    component: Component,
    normalized: bool,
    /// Without any, elements are zero.
    bytes: Cow<'a, [u8]>,
    stride: usize,
    /// The rising indices of the elements that are replaced, and their values.
    sparse: (Vec<u32>, &'a [u8]),
}

impl Store<'_> {
    /// An accessor whose type must be among `elements`.
    pub fn accessor(&self, Int(index): Int, elements: &[Element]) -> Result<Accessor<'_>> {
        Entry("accessors", index).read(&self.json.accessors, |json| {
            let (component, width) = (Component::of(json.component_type)?, width(json, elements)?);
            let (count, size) = (json.count.0, width * component.size());
            require(u32::try_from(count).is_ok(), || format!("a count of {count} is beyond 32 bits"))?;
            let mut accessor =
                Accessor { count, ..Accessor::packed(Cow::default(), component, width, json.normalized) };
            if let Some(view) = json.buffer_view {
                let (bytes, stride) = self.view(view)?;
                accessor.stride = if stride == 0 { size } else { stride };
                require((size..=252).contains(&accessor.stride), || {
                    format!("a byteStride of {stride} does not suit elements of {size} bytes")
                })?;
                accessor.bytes = span(bytes, json.byte_offset, count, accessor.stride, size)?.into();
            }
            if let Some(sparse) = &json.sparse {
                accessor.sparse = self.sparse(sparse, count, size).at("sparse")?;
            }
            Ok(accessor)
        })
    }

    fn sparse(&self, sparse: &json::Sparse, count: usize, size: usize) -> Result<(Vec<u32>, &[u8])> {
        let part = |part: &json::SparsePart, size| {
            span(self.view(part.buffer_view)?.0, part.byte_offset, sparse.count.0, size, size)
        };
        let component = Component::of(sparse.indices.component_type)?;
        let indices = Accessor::packed(part(&sparse.indices, component.size())?.into(), component, 1, false);
        let indices = self.indices(&indices, count)?;
        require(indices.is_sorted_by(|a, b| a < b), || "its indices do not rise".into())?;
        Ok((indices, part(&sparse.values, size)?))
    }

    /// All of a scalar accessor, as indices into something of `length`.
    pub fn indices(&self, accessor: &Accessor, length: usize) -> Result<Vec<u32>> {
        accessor.require_unsigned()?;
        self.bytes.spend(accessor.count, 4)?;
        let indices: Vec<u32> = (0..accessor.count).map(|index| accessor.integers::<1>(index)[0]).collect();
        match indices.iter().position(|&index| index as usize >= length) {
            Some(at) => Err(format!("index {at} is {}, but there are {length}, counted from 0", indices[at])),
            None => Ok(indices),
        }
    }

    /// All elements of an accessor, which must be finite.
    pub fn numbers<const N: usize>(&self, index: Int, element: Element) -> Result<Vec<[f32; N]>> {
        let accessor = self.accessor(index, &[element])?;
        let entry = Entry("accessors", index.0);
        self.bytes.spend(accessor.count, 4 * N).at(entry)?;
        (0..accessor.count).map(|index| accessor.finite(index)).collect::<Result<_>>().at(entry)
    }
}

/// The components of an accessor's elements, whose type must be among `elements`.
pub fn width(json: &json::Accessor, elements: &[Element]) -> Result<usize> {
    require(elements.contains(&json.element), || {
        let [found, wanted] = [json.element, elements[0]].map(|element| format!("{element:?}").to_uppercase());
        format!("its type is {found}, where {wanted} is needed")
    })?;
    Ok(match json.element {
        Element::Scalar => 1,
        Element::Vec2 => 2,
        Element::Vec3 => 3,
        Element::Vec4 | Element::Mat2 => 4,
        Element::Mat3 => 9,
        Element::Mat4 => 16,
    })
}

fn span(view: &[u8], Int(start): Int, count: usize, stride: usize, size: usize) -> Result<&[u8]> {
    let end = start + count.checked_sub(1).map_or(0, |last| last * stride + size);
    view.get(start..end)
        .ok_or_else(|| format!("{count} elements end at byte {end}, but their buffer view has {}", view.len()))
}

impl<'a> Accessor<'a> {
    /// Elements with no gaps between them.
    pub fn packed(bytes: Cow<'a, [u8]>, component: Component, width: usize, normalized: bool) -> Self {
        let stride = width * component.size();
        Self { count: bytes.len() / stride, width, component, normalized, bytes, stride, sparse: (Vec::new(), &[]) }
    }

    pub fn require_unsigned(&self) -> Result<()> {
        let is_unsigned = matches!(self.component, Component::U8 | Component::U16 | Component::U32);
        require(is_unsigned, || "indices must be unsigned integers".into())
    }

    /// The first `N` components of an element, which has at least so many.
    pub fn floats<const N: usize>(&self, index: usize) -> [f32; N] {
        let scaled = |value: f32, one: f32| if self.normalized { (value / one).max(-1.0) } else { value };
        match self.component {
            Component::F32 => self.read(index, f32::from_le_bytes),
            Component::I8 => self.read(index, |bytes| scaled(i8::from_le_bytes(bytes).into(), 127.0)),
            Component::U8 => self.read(index, |bytes| scaled(u8::from_le_bytes(bytes).into(), 255.0)),
            Component::I16 => self.read(index, |bytes| scaled(i16::from_le_bytes(bytes).into(), 32767.0)),
            Component::U16 => self.read(index, |bytes| scaled(u16::from_le_bytes(bytes).into(), 65535.0)),
            Component::U32 => self.read(index, |bytes| u32::from_le_bytes(bytes) as f32),
        }
    }

    pub fn finite<const N: usize>(&self, index: usize) -> Result<[f32; N]> {
        let values = self.floats(index);
        require(values.iter().all(|value| value.is_finite()), || format!("element {index} is not finite"))?;
        Ok(values)
    }

    /// Like [`Accessor::floats`], for unsigned components.
    pub fn integers<const N: usize>(&self, index: usize) -> [u32; N] {
        match self.component.size() {
            1 => self.read(index, |[byte]| byte.into()),
            2 => self.read(index, |bytes| u16::from_le_bytes(bytes).into()),
            _ => self.read(index, u32::from_le_bytes),
        }
    }

    fn read<T, const N: usize, const SIZE: usize>(&self, index: usize, value: impl Fn([u8; SIZE]) -> T) -> [T; N] {
        let bytes = match self.sparse.0.binary_search(&(index as u32)) {
            Ok(place) => &self.sparse.1[place * self.width * SIZE..],
            Err(_) if self.bytes.is_empty() => &[0; 64],
            Err(_) => &self.bytes[index * self.stride..],
        };
        let components = &bytes.as_chunks().0[..N];
        std::array::from_fn(|component| value(components[component]))
    }
}
