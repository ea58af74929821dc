//! A document with its buffers, each read and unpacked when it is first needed.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::budget::Budget;
use super::fault::{Entry, Result};
use super::json::{Document, Int};
use super::meshopt;
use super::uri::Source;
use crate::assets::Assets;

type Lazy = OnceLock<Result<Vec<u8>>>;

pub struct Store<'a> {
    pub json: &'a Document,
    pub bytes: Budget,
    pub pixels: Budget,
    /// Of each image that has a URI.
    pub image_sources: Vec<Option<Result<Source<'a>>>>,
    chunk: Option<&'a [u8]>,
    buffers: Vec<(Option<Result<Source<'a>>>, Lazy)>,
    unpacked_views: Vec<Lazy>,
}

impl<'a> Store<'a> {
    /// `size` is that of the scene's own file.
    pub fn new(json: &'a Document, chunk: Option<&'a [u8]>, size: usize, assets: &mut Assets) -> Self {
        let mut find = |uri: &'a Option<String>| uri.as_deref().map(|uri| Source::find(uri, assets));
        let buffers: Vec<_> = json.buffers.iter().map(|buffer| (find(&buffer.uri), Lazy::new())).collect();
        let image_sources: Vec<_> = json.images.iter().map(|image| find(&image.uri)).collect();
        let sources = buffers.iter().map(|(source, _)| source).chain(&image_sources).flatten().flatten();
        let stored = size as u64 + sources.collect::<BTreeSet<_>>().into_iter().map(Source::size).sum::<u64>();
        let unpacked_views = json.buffer_views.iter().map(|_| Lazy::new()).collect();
        let (bytes, pixels) = (Budget::bytes(stored), Budget::pixels(stored));
        Self { json, bytes, pixels, image_sources, chunk, buffers, unpacked_views }
    }

    /// The bytes of a buffer view, and its stride or 0.
    pub fn view(&self, Int(index): Int) -> Result<(&[u8], usize)> {
        Entry("bufferViews", index).read(&self.json.buffer_views, |view| {
            let bytes = match &view.extensions.meshopt {
                None => self.range(view.buffer, view.byte_offset, view.byte_length)?,
                Some(packed) => cached(&self.unpacked_views[index], || {
                    let bytes = self.range(packed.buffer, packed.byte_offset, packed.byte_length)?;
                    self.bytes.spend(packed.count.0, packed.byte_stride.0)?;
                    meshopt::decode(packed, bytes)
                })?,
            };
            Ok((bytes, view.byte_stride.0))
        })
    }

    fn range(&self, Int(buffer): Int, Int(start): Int, Int(length): Int) -> Result<&[u8]> {
        let entry = Entry("buffers", buffer);
        let bytes = entry.read(&self.buffers, |(source, lazy)| match source {
            None => self.chunk.filter(|_| buffer == 0).ok_or_else(|| "it has neither a URI nor a binary chunk".into()),
            Some(source) => cached(lazy, || {
                let source = source.as_ref()?;
                self.bytes.spend(source.size() as usize, 1)?;
                source.read()
            }),
        })?;
        bytes.get(start..start + length).ok_or_else(|| {
            let file = self.buffers[buffer].0.iter().flatten().find_map(Source::path);
            let name = file.map_or(entry.to_string(), |file| file.display().to_string());
            format!("it ends at byte {}, but {name} has only {}", start + length, bytes.len())
        })
    }
}

fn cached(lazy: &Lazy, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<&[u8]> {
    Ok(lazy.get_or_init(make).as_ref()?)
}
