//! Files as bytes and as text.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;
use std::{fs, io};

use crate::{Error, extension};

/// A file whose name ends in `.gz` is unpacked.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let read = |metadata: fs::Metadata| match (metadata.is_file(), metadata.len()) {
        // A device or a pipe might never end.
        (false, _) => Err(io::Error::other("not a file")),
        (true, 0) => Err(io::Error::other("the file is empty")),
        (true, _) if extension(path) == "gz" => unpack(&fs::read(path)?),
        (true, _) => fs::read(path),
    };
    fs::metadata(path).and_then(read).map_err(|cause| Error::Read { path: path.to_owned(), cause })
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
