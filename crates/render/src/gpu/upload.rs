//! A scene in a card's memory.

#![allow(unsafe_code)]

use bytemuck::Zeroable;
use etendue_kernel::gpu::Trees;
use etendue_kernel::guiding::Guidance;
use etendue_kernel::{SceneView, Table};

use super::card::{Card, Stream};
use super::layout::Layout;
use crate::Error;
use crate::compile::{Bulk, Compiled, Host, Memory, Stale};
use crate::guiding::Briefing;
use crate::memory::Allocation;

/// Its tables hold the card's addresses, so the host may read their lengths but never their entries.
pub struct Uploaded {
    pub scene: SceneView<'static>,
    pub trees: Trees<'static>,
    /// Whether the trees hold anything but opaque triangles.
    pub general: bool,
    pub buffers: Buffers,
}

/// The memory of each table, in the order in which a scene names them, with the bytes of its entries.
pub type Buffers = Vec<(Box<dyn Allocation>, usize)>;

impl Uploaded {
    pub fn bytes(scene: &Compiled, layout: &Layout) -> usize {
        let mut host = Host::default();
        scene.view(&mut host);
        layout.view(&mut host);
        host.0
    }

    /// Uses again the `earlier` buffers, which no work may be reading, and what they hold unless it is `stale`.
    pub fn new(
        card: &dyn Card,
        scene: &Compiled,
        layout: &Layout,
        earlier: Buffers,
        stale: Stale,
    ) -> Result<Self, Error> {
        let mut memory = CardMemory::new(card, earlier, stale)?;
        let views = (scene.view(&mut memory), layout.view(&mut memory));
        memory.failure.map_or(Ok(()), Err)?;
        // SAFETY: only the lifetime changes. The tables point into the buffers, not into `scene` or `layout`.
        let (scene, trees) =
            unsafe { std::mem::transmute::<(SceneView, Trees), (SceneView<'static>, Trees<'static>)>(views) };
        Ok(Self { scene, trees, general: layout.general, buffers: memory.buffers })
    }
}

/// A briefing in a card's memory.
pub struct Briefed {
    pub guidance: Guidance<'static>,
    _buffers: Buffers,
}

impl Briefed {
    pub fn new(card: &dyn Card, briefing: Briefing) -> Result<Self, Error> {
        let mut memory = CardMemory::new(card, Buffers::default(), Stale::ALL)?;
        let guidance = briefing.view(&mut memory);
        memory.failure.map_or(Ok(()), Err)?;
        // SAFETY: only the lifetime changes. The tables point into the buffers.
        let guidance = unsafe { std::mem::transmute::<Guidance, Guidance<'static>>(guidance) };
        Ok(Self { guidance, _buffers: memory.buffers })
    }
}

struct CardMemory<'a> {
    card: &'a dyn Card,
    stream: Box<dyn Stream>,
    earlier: <Buffers as IntoIterator>::IntoIter,
    stale: Stale,
    buffers: Buffers,
    failure: Option<Error>,
}

impl<'c> CardMemory<'c> {
    fn new(card: &'c dyn Card, earlier: Buffers, stale: Stale) -> Result<Self, Error> {
        Ok(Self {
            card,
            stream: card.stream()?,
            earlier: earlier.into_iter(),
            stale,
            buffers: Vec::new(),
            failure: None,
        })
    }

    fn copy<T>(&mut self, entries: &[T], is_stale: bool) -> Result<*const T, Error> {
        let bytes = size_of_val(entries);
        let kept = self.earlier.next().filter(|(_, earlier_bytes)| *earlier_bytes == bytes);
        let is_up_to_date = bytes == 0 || (kept.is_some() && !is_stale);
        // An empty table still has one entry, of zeros.
        let buffer = kept.map_or_else(|| self.card.allocate(bytes.max(size_of::<T>())), |(buffer, _)| Ok(buffer))?;
        let address = buffer.address();
        self.buffers.push((buffer, bytes));
        if !is_up_to_date {
            // SAFETY: nothing else uses the buffer, which is at least as large as the entries.
            unsafe { self.stream.upload(address, entries.as_ptr().cast(), bytes) }?;
        }
        Ok(address.cast())
    }

    fn place<'a, T: Copy + Zeroable>(&mut self, entries: &'a [T], is_stale: bool) -> Table<'a, T> {
        match self.copy(entries, is_stale) {
            // SAFETY: only the card reads the table, and its copy lives as long as the `Uploaded` or `Briefed` with both.
            Ok(start) => unsafe { Table::from_raw(start, entries.len() as u32) },
            Err(failure) => {
                self.failure.get_or_insert(failure);
                Table::new(&[])
            }
        }
    }
}

impl<'a> Memory<'a> for CardMemory<'_> {
    fn table<T: Copy + Zeroable>(&mut self, entries: &'a [T]) -> Table<'a, T> {
        self.place(entries, true)
    }

    fn bulk<T: Copy + Zeroable>(&mut self, kind: Bulk, entries: &'a [T]) -> Table<'a, T> {
        self.place(entries, self.stale.has(kind))
    }
}
