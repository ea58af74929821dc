//! `etendue merge`.

use std::path::PathBuf;

use crate::checkpoint::{self, Error};
use crate::{Denoiser, Merger, Shard};

use crate::command::failure::Failure;
use crate::command::{console, outputs, pictures, values};

/// More missing shards than this are counted, not named.
const MOST_NAMED: usize = 50;

#[derive(clap::Args)]
pub struct Arguments {
    /// The checkpoints that `render --shard` wrote, in any order; or that of one whole render
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    /// A picture to write: .exr, .pfm and .hdr are linear, .png and .jpg are sRGB. May be repeated
    #[arg(short, long = "output", required = true, value_name = "FILE", value_parser = values::picture_path())]
    outputs: Vec<PathBuf>,
    /// Make a noisier picture of what there is, if shards are missing or unfinished
    #[arg(long)]
    partial: bool,
    /// Remove the noise with Open Image Denoise, and keep each picture as it was in NAME-raw.EXT
    #[arg(long)]
    denoise: bool,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let denoiser = pictures::denoiser(arguments.denoise, &arguments.outputs)?;
    outputs::check(&pictures::with_raw(arguments.outputs.clone(), arguments.denoise), &arguments.shards)?;
    // Sums round alike only in one order.
    let numbered = |path| Ok((checkpoint::shard_of(path)?.index, path));
    let mut shards = arguments.shards.iter().map(PathBuf::as_path).map(numbered).collect::<Result<Vec<_>, Error>>()?;
    shards.sort_by_key(|(index, _)| *index);

    let (mut merger, mut gaps) = (Merger::default(), Vec::new());
    for (_, path) in &shards {
        let film = checkpoint::load(path)?;
        let first = shards[0].1.display();
        merger
            .add(&film)
            .map_err(|cause| Failure::error(format!("cannot merge {} with {first}: {cause}", path.display())))?;
        if film.interrupted() && film.shard() != Shard::default() {
            gaps.push(format!("shard {} is not finished: {} has {} spp", film.shard(), path.display(), film.spp()));
        }
    }
    let missing: Vec<String> = merger.missing().map(|shard| shard.to_string()).collect();
    match missing.len() {
        0 => {}
        1 => gaps.push(format!("shard {} is missing", missing[0])),
        2..=MOST_NAMED => gaps.push(format!("shards {} are missing", missing.join(", "))),
        count => gaps.push(format!(
            "shards {} and {} more are missing",
            missing[..MOST_NAMED].join(", "),
            count - MOST_NAMED
        )),
    }
    if let Some(last) = gaps.last_mut().filter(|_| !arguments.partial) {
        last.push_str("; --partial merges what there is");
        return Err(Failure::Errors(gaps));
    }
    gaps.iter().for_each(|gap| console::warn(gap));
    let film = merger.into_film().filter(|film| film.spp() > 0);
    let film = film.ok_or_else(|| Failure::error("the shards do not have a sample of every pixel yet".into()))?;
    console::status(&format!("Merged {} spp, which took {:.2} s to render", film.spp(), film.seconds()));
    if arguments.denoise && !Denoiser::GUIDES.iter().all(|guide| film.layers().contains(guide)) {
        console::warn("the shards were rendered without --denoise, so fine detail will blur for lack of its guides");
    }
    pictures::write(&film, &arguments.outputs, film.layers(), denoiser.as_ref()).map(drop)
}
