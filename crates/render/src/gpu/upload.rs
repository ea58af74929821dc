//! A scene in a card's memory.

#![allow(unsafe_code)]

use bytemuck::Zeroable;
use etendue_kernel::gpu::Trees;
use etendue_kernel::{SceneView, Table};

use super::card::{Card, Stream};
use super::layout::Layout;
use crate::Error;
use crate::compile::{Compiled, Host, Memory};
use crate::memory::Allocation;

/// Its tables hold the card's addresses, so the host may read their lengths but never their entries.
pub struct Uploaded {
    pub scene: SceneView<'static>,
    pub trees: Trees<'static>,
    /// Whether the trees hold anything but opaque triangles.
    pub general: bool,
    _buffers: Vec<Box<dyn Allocation>>,
}

impl Uploaded {
    pub fn bytes(scene: &Compiled, layout: &Layout) -> usize {
        let mut host = Host::default();
        scene.view(&mut host);
        layout.view(&mut host);
        host.0
    }

    pub fn new(card: &dyn Card, scene: &Compiled, layout: &Layout) -> Result<Self, Error> {
        let mut memory = CardMemory { card, stream: card.stream()?, buffers: Vec::new(), failure: None };
        let views = (scene.view(&mut memory), layout.view(&mut memory));
        memory.failure.map_or(Ok(()), Err)?;
        // SAFETY: only the lifetime changes. The tables point into the buffers, not into `scene` or `layout`.
        let (scene, trees) =
            unsafe { std::mem::transmute::<(SceneView, Trees), (SceneView<'static>, Trees<'static>)>(views) };
        Ok(Self { scene, trees, general: layout.general, _buffers: memory.buffers })
    }
}

struct CardMemory<'a> {
    card: &'a dyn Card,
    stream: Box<dyn Stream>,
    buffers: Vec<Box<dyn Allocation>>,
    failure: Option<Error>,
}

impl CardMemory<'_> {
    fn copy<T>(&mut self, entries: &[T]) -> Result<*const T, Error> {
        // An empty table still has one entry, of zeros.
        self.buffers.push(self.card.allocate(size_of_val(entries).max(size_of::<T>()))?);
        let address = self.buffers[self.buffers.len() - 1].address();
        if !entries.is_empty() {
            // SAFETY: the buffer is new, and at least as large as the entries.
            unsafe { self.stream.upload(address, entries.as_ptr().cast(), size_of_val(entries)) }?;
        }
        Ok(address.cast())
    }
}

impl<'a> Memory<'a> for CardMemory<'_> {
    fn table<T: Copy + Zeroable>(&mut self, entries: &'a [T]) -> Table<'a, T> {
        match self.copy(entries) {
            // SAFETY: only the card reads the table, and its copy lives as long as the `Uploaded` that holds both.
            Ok(start) => unsafe { Table::from_raw(start, entries.len() as u32) },
            Err(failure) => {
                self.failure.get_or_insert(failure);
                Table::new(&[])
            }
        }
    }
}
