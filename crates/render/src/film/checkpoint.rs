//! A film as bytes: a mark, a version, a JSON header, the arrays, and a checksum. docs/long-renders.md has the layout.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};

use bytemuck::{Pod, cast_slice};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::sums::SplatSums;
use super::{Cursor, Film, Guide, Layer, Record, Share, Spread, Sums, Tally};
use crate::Shard;
use crate::guiding::{Learned, Progress, Tiles, Tree};
use crate::rounds::{History, Resting};

const MARK: &[u8; 8] = b"ETENDUE\0";
const VERSION: u32 = 2;

const _: () = assert!(cfg!(target_endian = "little"), "arrays are written as they lie in memory");

/// Why bytes are not a film.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// They do not start as a checkpoint does.
    #[error("it is not a checkpoint")]
    Stranger,
    /// They are of a later format.
    #[error("its format is version {0}, and this release reads up to {VERSION}; it is damaged or from a later release")]
    Version(u32),
    /// They are cut short or changed.
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    /// The system refused.
    #[error(transparent)]
    Io(io::Error),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Damaged("it ends too soon") } else { Self::Io(error) }
    }
}

#[derive(Serialize, Deserialize)]
struct Header {
    record: Record,
    share: Share,
    layers: Vec<Layer>,
    device: String,
    seconds: f64,
    interrupted: bool,
    is_merged: bool,
    light: Counts,
    guides: BTreeMap<Guide, Counts>,
    spread: Option<Spread>,
    /// Version 1 has none.
    #[serde(default)]
    learned: Option<Progress>,
}

/// What [`Sums`] have beside their arrays.
#[derive(Serialize, Deserialize)]
struct Counts {
    cursor: Cursor,
    tally: Tally,
    chains: Option<History>,
    rays: u64,
    non_finite_samples: u64,
}

impl Counts {
    fn of(sums: &Sums) -> Self {
        let (&Sums { cursor, rays, non_finite_samples, .. }, tally) = (sums, sums.splats.tally);
        Self { cursor, tally, chains: sums.chains.as_ref().map(|resting| resting.history), rays, non_finite_samples }
    }
}

impl Film {
    /// Writes it as a checkpoint.
    pub fn write(&self, file: impl Write) -> io::Result<()> {
        let header = serde_json::to_vec(&Header {
            record: self.record.clone(),
            share: self.share,
            layers: self.layers.clone(),
            device: self.device.clone(),
            seconds: self.seconds,
            interrupted: self.interrupted,
            is_merged: self.is_merged,
            light: Counts::of(&self.light),
            guides: self.guides.iter().map(|(guide, sums)| (*guide, Counts::of(sums))).collect(),
            spread: self.spread.as_ref().map(Spread::without_pixels),
            learned: self.learned.as_ref().map(|learned| learned.progress),
        })?;
        let mut arrays: Vec<&[u8]> = vec![&header];
        for sums in [&self.light].into_iter().chain(self.guides.values()) {
            arrays.extend([cast_slice(&sums.pixels), cast_slice::<_, u8>(&sums.splats.sums)]);
            if let Some(Resting { chains, points, factors, .. }) = &sums.chains {
                arrays.extend([cast_slice(chains), cast_slice(points), cast_slice::<_, u8>(factors)]);
            }
        }
        if let Some(Spread { moments, resting, .. }) = &self.spread {
            arrays.extend([cast_slice(moments), &resting[..]]);
        }
        if let Some(Learned { tree, tiles, .. }) = &self.learned {
            arrays.extend([cast_slice(&tree.splits), cast_slice(&tree.cells), cast_slice::<_, u8>(&tiles.0)]);
        }

        let mut file = Summed { file, hasher: Xxh3::new() };
        file.put(MARK)?;
        file.put(&VERSION.to_le_bytes())?;
        for array in arrays {
            file.put(&(array.len() as u64).to_le_bytes())?;
            file.put(array)?;
        }
        file.put(&file.hasher.digest().to_le_bytes())
    }

    /// Reads a checkpoint.
    pub fn read(file: impl Read) -> Result<Self, ReadError> {
        let mut file = Summed { file, hasher: Xxh3::new() };
        let (version, header) = file.header()?;
        let Header {
            record,
            share,
            layers,
            device,
            seconds,
            interrupted,
            is_merged,
            light,
            guides,
            mut spread,
            learned,
        } = header;
        let light = file.sums(light)?;
        let guides = guides
            .into_iter()
            .map(|(guide, counts)| Ok((guide, file.sums(counts)?)))
            .collect::<Result<_, ReadError>>()?;
        if let Some(spread) = &mut spread {
            spread.moments = file.array()?;
            spread.resting = if version > 1 { file.array()? } else { Vec::new() };
        }
        let learned = learned.map(|progress| file.learned(progress)).transpose()?;
        if file.hasher.digest().to_le_bytes() != file.bytes()? || file.file.read(&mut [0])? > 0 {
            return Err(ReadError::Damaged("its checksum is wrong"));
        }
        let film =
            Self { record, share, light, guides, spread, learned, layers, device, seconds, interrupted, is_merged };
        if film.is_whole() { Ok(film) } else { Err(ReadError::Damaged("its parts do not fit each other")) }
    }

    /// The shard that a checkpoint says it is, from its first bytes alone.
    pub fn read_shard(file: impl Read) -> Result<Shard, ReadError> {
        Ok(Summed { file, hasher: Xxh3::new() }.header()?.1.share.shard)
    }
}

/// A file, and the hash of its bytes so far.
struct Summed<F> {
    file: F,
    hasher: Xxh3,
}

impl<F: Write> Summed<F> {
    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.hasher.update(bytes);
        self.file.write_all(bytes)
    }
}

impl<F: Read> Summed<F> {
    fn fill(&mut self, bytes: &mut [u8]) -> io::Result<()> {
        self.file.read_exact(bytes).map(|()| self.hasher.update(bytes))
    }

    fn bytes<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.fill(&mut bytes).map(|()| bytes)
    }

    /// It grows as the bytes come, so that a damaged length cannot take the machine's memory.
    fn array<T: Pod>(&mut self) -> Result<Vec<T>, ReadError> {
        let (count, mut entries) = (u64::from_le_bytes(self.bytes()?) / size_of::<T>() as u64, Vec::new());
        while (entries.len() as u64) < count {
            let start = entries.len();
            entries.resize(start + (count - start as u64).min(1 << 14) as usize, T::zeroed());
            self.fill(bytemuck::cast_slice_mut(&mut entries[start..]))?;
        }
        Ok(entries)
    }

    /// With the version.
    fn header(&mut self) -> Result<(u32, Header), ReadError> {
        match self.bytes().map_err(ReadError::from) {
            Ok(mark) if mark == *MARK => {}
            Err(ReadError::Io(error)) => return Err(ReadError::Io(error)),
            _ => return Err(ReadError::Stranger),
        }
        match u32::from_le_bytes(self.bytes()?) {
            version @ 1..=VERSION => match serde_json::from_slice(&self.array()?) {
                Ok(header) => Ok((version, header)),
                Err(_) => Err(ReadError::Damaged("its header cannot be read")),
            },
            version => Err(ReadError::Version(version)),
        }
    }

    fn learned(&mut self, progress: Progress) -> Result<Learned, ReadError> {
        let tree = Tree { splits: self.array()?, cells: self.array()? };
        Ok(Learned { progress, tree, tiles: Tiles(self.array()?) })
    }

    fn sums(&mut self, Counts { cursor, tally, chains, rays, non_finite_samples }: Counts) -> Result<Sums, ReadError> {
        let (pixels, splats) = (self.array()?, SplatSums { sums: self.array()?, tally });
        let chains = match chains {
            Some(history) => {
                Some(Resting { history, chains: self.array()?, points: self.array()?, factors: self.array()? })
            }
            None => None,
        };
        Ok(Sums { pixels, cursor, splats, chains, rays, non_finite_samples })
    }
}
