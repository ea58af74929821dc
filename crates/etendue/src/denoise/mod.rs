//! Removing a picture's noise with Intel's Open Image Denoise 2, which is loaded when it is asked for.

mod oidn;
mod search;

use std::error::Error as _;
use std::path::PathBuf;

use oidn::{Api, Device};

use crate::{Layer, Picture};

const NO_CPU_DEVICE: &str = "its part for the CPU does not start. That needs the TBB that came with it, and a C++ \
    library as new as its own: use a Python of the same conda environment, or name that libstdc++.so.6 in LD_PRELOAD";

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
                // The part for the CPU is loaded only now, and a fault is better found before a render than after it.
                Ok(api) if Device::new(&api, 1).is_ok() => return Ok(Self(api)),
                Ok(_) => failure = Error::Unusable { path, cause: NO_CPU_DEVICE.into() },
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
        let device = Device::new(&self.0, rayon::current_num_threads())?;
        let size = [picture.width(), picture.height()].map(|side| side as usize);
        // The library takes normals only together with the albedo.
        let names = [c"albedo", c"normal"].into_iter().zip(Self::GUIDES);
        let noisy = names.map_while(|(name, layer)| Some((name, picture.layer(layer)?)));
        // Guides have noise of their own at edges. Once that is removed, the filter can follow them closely.
        let clean = |guide: (_, _)| Ok((guide.0, device.filter(size, &[guide], &[])?));
        let guides = noisy.map(clean).collect::<Result<Vec<_>, Error>>()?;

        let mut inputs = vec![(c"color", picture.pixels().as_flattened())];
        inputs.extend(guides.iter().map(|(name, pixels)| (*name, pixels.as_flattened())));
        let switches: &[_] = if guides.len() == Self::GUIDES.len() { &[c"hdr", c"cleanAux"] } else { &[c"hdr"] };
        let pixels = device.filter(size, &inputs, switches)?;
        Ok(picture.denoised(pixels))
    }
}
