//! Wavefront OBJ. The text is cut into chunks, which are read in parallel.

mod chunk;

use std::collections::HashMap;

use rayon::prelude::*;

use self::chunk::{Chunk, Counts, Event};
use super::faces::{NORMAL, UV};
use super::soup::Soup;
use super::{append_at, color};
use crate::error::Fault;

const CHUNK_SIZE: usize = 1 << 20;

pub fn parse(text: &[u8]) -> Result<Soup, Fault> {
    let texts = cut(text);
    let mut bounds = vec![Counts::default()];
    for counts in texts.par_iter().map(|text| Counts::of(text)).collect::<Vec<_>>() {
        bounds.push(bounds[bounds.len() - 1] + counts);
    }
    let total = bounds[texts.len()];
    let mut soup = Soup::default();
    let mut materials = HashMap::new();
    let mut undefined = [None, None];
    // A few chunks at a time, so that their memory is used again.
    let batch = 8 * rayon::current_num_threads();
    let jobs: Vec<_> = texts.into_iter().zip(bounds.windows(2)).collect();
    soup.values.positions.reserve_exact(total.positions);
    for jobs in jobs.chunks(batch) {
        let chunks: Vec<_> = jobs.par_iter().map(|(text, bounds)| Chunk::read(text, bounds[0], bounds[1])).collect();
        for chunk in chunks {
            let Chunk { mut values, faces, events, warning, undefined: own, .. } = chunk?;
            for (triangle, event) in events {
                let triangle = soup.faces.triangles.len() + triangle;
                match event {
                    Event::Library(mention) => soup.libraries.push(mention),
                    Event::Smoothing(group) => soup.smoothing_runs.push((triangle, group)),
                    Event::Material(mention) => {
                        let index = *materials.entry(mention.name.clone()).or_insert(soup.materials.len());
                        soup.materials.extend((index == soup.materials.len()).then_some(mention));
                        soup.material_runs.push((triangle, index));
                    }
                }
            }
            let all = &mut soup.values;
            append_at(&mut all.colors, all.positions.len(), [1.0; 4], &values.colors);
            append_at(&mut all.ws, all.uvs.len(), 0.0, &values.ws);
            all.positions.append(&mut values.positions);
            all.uvs.append(&mut values.uvs);
            all.normals.append(&mut values.normals);
            soup.faces.append(faces);
            soup.warning = soup.warning.or(warning);
            undefined.iter_mut().zip(own).for_each(|(first, own)| *first = first.take().or(own));
        }
    }
    for (fault, count) in undefined.into_iter().zip([total.uvs, total.normals]) {
        match fault {
            Some(fault) if count > 0 => return Err(fault),
            Some(fault) => soup.warning = Some(fault.position.fault(format!("{}; drawing without", fault.cause))),
            None => {}
        }
    }
    match soup.warning {
        Some(first) if total.positions == 0 => Err(first.position.fault("this is not an OBJ, PLY or .serialized mesh")),
        _ => Ok(finish(soup)),
    }
}

fn finish(mut soup: Soup) -> Soup {
    let Soup { values, faces, .. } = &mut soup;
    faces.finish(&values.positions);
    if !values.colors.is_empty() {
        color::decode(&mut values.colors);
        values.colors.resize(values.positions.len(), [1.0; 4]);
    }
    // Where every corner has the same index for all that it names, the file's vertices are the mesh's.
    let count = values.positions.len();
    let mut kept = |attribute: usize, length: usize| {
        let is_used = !faces.attributes[attribute].is_empty();
        if length == count && faces.attributes[attribute] == faces.triangles {
            faces.attributes[attribute] = Vec::new();
        }
        if is_used { length } else { 0 }
    };
    values.normals.truncate(kept(NORMAL, values.normals.len()));
    values.uvs.truncate(kept(UV, values.uvs.len()));
    if !values.ws.is_empty() {
        values.ws.resize(values.uvs.len(), 0.0);
    }
    soup
}

/// Cuts after line feeds that follow no backslash.
fn cut(mut text: &[u8]) -> Vec<&[u8]> {
    let mut chunks = Vec::new();
    while !text.is_empty() {
        let ends = memchr::memchr_iter(b'\n', text.get(CHUNK_SIZE..).unwrap_or_default()).map(|at| CHUNK_SIZE + at);
        let is_whole = |&end: &usize| text[..end].iter().rfind(|byte| !b" \t\r".contains(byte)) != Some(&b'\\');
        let chunk;
        (chunk, text) = text.split_at(ends.into_iter().find(is_whole).map_or(text.len(), |end| end + 1));
        chunks.push(chunk);
    }
    chunks
}
