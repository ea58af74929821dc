//! Where the bytes of a buffer or an image are. Nothing is fetched from a network.

use std::path::{Path, PathBuf};

use data_url::DataUrl;
use percent_encoding::percent_decode_str;

use super::fault::Result;
use crate::assets::Assets;
use crate::text;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source<'a> {
    /// A data URI.
    Inline(&'a str),
    File(PathBuf),
}

impl<'a> Source<'a> {
    /// A file that is missing is only an error once it is read.
    pub fn find(uri: &'a str, assets: &mut Assets) -> Result<Self> {
        let has_scheme = |scheme: &str| uri.get(..scheme.len()).is_some_and(|own| own.eq_ignore_ascii_case(scheme));
        if has_scheme("data:") {
            return Ok(Self::Inline(uri));
        }
        let name = if has_scheme("file://") { &uri["file://".len()..] } else { uri };
        let decoded = percent_decode_str(name).decode_utf8_lossy();
        let mut sought = Vec::new();
        // Many exporters do not encode, so `50%25.png` may be the file's real name.
        for name in [&*decoded, name].map(Path::new) {
            let path = assets.finder.find(name, None).map_err(|error| error.to_string())?;
            if let Ok(canonical) = path.canonicalize() {
                assets.names.insert(canonical.clone());
                return Ok(Self::File(canonical));
            }
            sought.push(path);
        }
        if name.contains("://") {
            return Err(format!("{} is not fetched; save that file beside the scene", text::quote(uri)));
        }
        Ok(Self::File(sought.swap_remove(0)))
    }

    /// The bytes that it takes outside the scene's own file.
    pub fn size(&self) -> u64 {
        self.path().and_then(|path| path.metadata().ok()).map_or(0, |metadata| metadata.len())
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Inline(_) => None,
            Self::File(path) => Some(path),
        }
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        match self {
            Self::Inline(uri) => {
                let data = DataUrl::process(uri).ok().and_then(|url| url.decode_to_vec().ok());
                data.map(|(bytes, _)| bytes).ok_or_else(|| "its data URI is damaged".into())
            }
            Self::File(path) => text::read_bytes(path).map_err(|error| error.to_string()),
        }
    }
}
