//! The two kinds of file: JSON alone, and JSON with a binary chunk.

use serde::Deserialize;
use serde_path_to_error::Segment;

use super::json::{Asset, Document};
use crate::error::Fault;
use crate::{Position, text};

const GLB: &[u8] = b"glTF";

/// The document, and the binary chunk if there is one.
pub fn open(bytes: &[u8]) -> Result<(Document, Option<&[u8]>), Fault> {
    if !bytes.starts_with(GLB) {
        return Ok((parse(bytes, Position::Line)?, None));
    }
    let cut = |at: usize, needed: usize| {
        Position::Byte(at).fault(format!("the file is cut short: it has {} bytes of at least {needed}", bytes.len()))
    };
    let word = |at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(|| cut(at, at + 4))?;
        Ok(u32::from_le_bytes(*word) as usize)
    };
    let version = word(4)?;
    if version != 2 {
        return Err(Position::Byte(4).fault(unknown_version(&version.to_string())));
    }
    let length = word(8)?;
    if length > bytes.len() {
        return Err(cut(8, length));
    }
    let chunk = |at: usize| {
        let end = at + 8 + word(at)?;
        bytes.get(at + 4..end).map(|chunk| (chunk.split_at(4), end)).ok_or_else(|| cut(at, end))
    };
    let ((b"JSON", json), end) = chunk(12)? else {
        return Err(Position::Byte(16).fault("the first chunk is not JSON"));
    };
    let second = (end < length).then(|| chunk(end)).transpose()?;
    let binary = second.and_then(|((kind, data), _)| (kind == b"BIN\0").then_some(data));
    // The padding should be spaces, but some exporters write zeros.
    let padding = json.iter().rev().take_while(|&&byte| byte == 0).count();
    Ok((parse(&json[..json.len() - padding], |_| Position::Whole)?, binary))
}

fn parse(bytes: &[u8], line: fn(usize) -> Position) -> Result<Document, Fault> {
    #[derive(Deserialize)]
    struct Header {
        asset: Asset,
    }
    let check = |asset: &Asset| match &asset.version {
        version if version.split('.').next() == Some("2") => Ok(()),
        version => Err(Position::Whole.fault(format!("/asset/version: {}", unknown_version(version)))),
    };
    let text = text::decode(bytes);
    let mut reader = serde_json::Deserializer::from_str(&text);
    let (path, error) = match serde_path_to_error::deserialize::<_, Document>(&mut reader) {
        Ok(document) => match reader.end() {
            Ok(()) => return check(&document.asset).map(|()| document),
            Err(error) => (String::new(), error),
        },
        Err(error) => (error.path().iter().map(pointer_part).collect(), error.into_inner()),
    };
    // Version 1 has tables where version 2 has lists, which is not what its owner needs to hear.
    serde_json::from_str::<Header>(&text).iter().try_for_each(|header| check(&header.asset))?;
    let cause = if error.is_eof() { "the file is cut short".into() } else { error.to_string() };
    Err(line(error.line()).fault(if path.is_empty() { cause } else { format!("{path}: {cause}") }))
}

fn pointer_part(segment: &Segment) -> String {
    match segment {
        Segment::Seq { index } => format!("/{index}"),
        Segment::Map { key } => format!("/{}", key.escape_debug()),
        _ => String::new(),
    }
}

fn unknown_version(version: &str) -> String {
    format!("this is version {} of glTF; only version 2 is read", text::quote(version))
}
