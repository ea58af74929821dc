//! Files as bytes and as text.

use std::borrow::Cow;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::{fs, io};

use rayon::prelude::*;

use crate::{Error, extension};

/// A file whose name ends in `.gz` is unpacked.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let read = |metadata: fs::Metadata| match (metadata.is_file(), metadata.len()) {
        // A device or a pipe might never end.
        (false, _) => Err(io::Error::other("not a file")),
        (true, 0) => Err(io::Error::other("the file is empty")),
        (true, _) if extension(path) == "gz" => unpack(&fs::read(path)?),
        (true, size) => read_in_parallel(path, size),
    };
    fs::metadata(path).and_then(read).map_err(|cause| Error::Read { path: path.to_owned(), cause })
}

/// Reading a cached file is mostly the work of mapping fresh memory, which threads can share.
fn read_in_parallel(path: &Path, size: u64) -> io::Result<Vec<u8>> {
    const TASK: usize = 1 << 22;
    let bytes = usize::try_from(size).ok().and_then(|size| bytemuck::allocation::try_zeroed_vec(size).ok());
    let mut bytes: Vec<u8> = bytes.ok_or(io::ErrorKind::OutOfMemory)?;
    bytes.par_chunks_mut(TASK).enumerate().try_for_each(|(task, part)| {
        let mut file = fs::File::open(path)?;
        file.seek(SeekFrom::Start((task * TASK) as u64))?;
        file.read_exact(part)
    })?;
    Ok(bytes)
}

fn unpack(packed: &[u8]) -> io::Result<Vec<u8>> {
    const MOST_GROWTH: usize = 100;
    const ALWAYS_ALLOWED: usize = 64 << 20;
    let (limit, mut bytes) = ((packed.len() * MOST_GROWTH).max(ALWAYS_ALLOWED), Vec::new());
    flate2::bufread::MultiGzDecoder::new(packed).take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        return Err(io::Error::other(format!("it unpacks to over {MOST_GROWTH} times its size")));
    }
    Ok(bytes)
}

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub fn read_text(path: &Path) -> Result<String, Error> {
    Ok(decode(&read_bytes(path)?).into_owned())
}

/// The start of a piece of a file, fit to stand in a message.
pub fn quote(bytes: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 60;
    let bytes = bytes.as_ref();
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST)]).replace(char::is_control, "?");
    format!("`{text}{}`", if bytes.len() > LONGEST { "..." } else { "" })
}
