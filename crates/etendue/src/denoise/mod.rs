//! Removing a picture's noise with Intel's Open Image Denoise 2, which is loaded when it is asked for.

mod oidn;
mod search;

use std::error::Error as _;
use std::path::PathBuf;

use oidn::{Api, Device};

use crate::{Layer, Picture};

/// Why a picture cannot be denoised.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The library is not installed.
    #[error(
        "denoising needs Open Image Denoise 2, which was not found. Install it with `conda install -c conda-forge \
         openimagedenoise`, or unpack it from openimagedenoise.org and set {} to its folder",
        search::VARIABLE
    )]
    Absent,
    /// The library is not where it is said to be, is of another version, or lacks something that it needs.
    #[error("cannot load Open Image Denoise 2 from {}: {cause}", path.display())]
    Unusable {
        /// Where it was looked for.
        path: PathBuf,
        /// What is wrong.
        cause: String,
    },
    /// The library reports an error.
    #[error("Open Image Denoise failed: {0}")]
    Failed(String),
}

/// Open Image Denoise, ready for use.
#[derive(Clone, Debug)]
pub struct Denoiser(Api);

impl Denoiser {
    /// The layers to render for it.
    pub const GUIDES: [Layer; 2] = [Layer::Albedo, Layer::Normal];

    /// Loads the library from where `ETENDUE_OIDN` says; or else from the system's places, or the active conda environment.
    pub fn load() -> Result<Self, Error> {
        let mut failure = Error::Absent;
        for path in search::candidates()? {
            match Api::load(&path) {
                // A processor that is too old shows only here, and is better found before a render than after it.
                Ok(api) => return Device::new(&api, 1).map(drop).map(|()| Self(api)),
                Err(error) if path.is_absolute() => {
                    let cause = error.source().unwrap_or(&error).to_string();
                    failure = Error::Unusable { path, cause };
                }
                Err(_) => {}
            }
        }
        Err(failure)
    }

    /// The picture without its noise, made on the CPU by as many threads as rayon's current pool has.
    ///
    /// It is guided by those of [`Self::GUIDES`] that the picture has. Without them it blurs fine detail. Alpha
    /// and the layers stay as they are.
    pub fn apply(&self, picture: &Picture) -> Result<Picture, Error> {
        let mut inputs = vec![(c"color", picture.pixels().as_flattened())];
        // The library takes normals only together with the albedo.
        let guides = [c"albedo", c"normal"].into_iter().zip(Self::GUIDES);
        inputs.extend(guides.map_while(|(name, layer)| Some((name, picture.layer(layer)?))));
        let size = [picture.width(), picture.height()].map(|side| side as usize);
        let pixels = Device::new(&self.0, rayon::current_num_threads())?.filter(size, &inputs, &[c"hdr"])?;
        Ok(picture.denoised(pixels))
    }
}
