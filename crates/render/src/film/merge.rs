//! Joining the shards of a render.

use super::{Film, Share, Sums};
use crate::{Error, Shard};

/// Joins shards one at a time, so that memory does not grow with their number. Their order changes only the rounding.
#[derive(Clone, Default)]
pub struct Merger {
    /// The sums so far, with the share of the first shard.
    film: Option<Film>,
    is_in: Vec<bool>,
}

impl Merger {
    /// Takes in a shard, unless it is of another render or is in already.
    pub fn add(&mut self, shard: &Film) -> Result<(), Error> {
        let order = shard.order();
        let film = self.film.get_or_insert_with(|| Film {
            device: shard.device.clone(),
            is_merged: true,
            ..Film::new(shard.record.clone(), shard.share)
        });
        film.record.check(&shard.record)?;
        let (own, other) = (film.share, shard.share);
        if own.shard.count != other.shard.count || (own.shard.count > 1 && own.spp != other.spp) {
            return Err(Error::Mismatch(format!("it is {other}, which does not go with {own}")));
        }
        self.is_in.resize(own.shard.count as usize, false);
        if std::mem::replace(&mut self.is_in[other.shard.index as usize], true) {
            return Err(Error::Mismatch(format!("shard {} is given twice", other.shard)));
        }

        film.light.absorb(&shard.light, order);
        // A layer that only some shards have would be noisier than the picture, but not wrong.
        for (guide, sums) in &shard.guides {
            film.guides.entry(*guide).or_insert_with(|| Sums::new(order)).absorb(sums, order);
        }
        if let Some(spread) = &shard.spread {
            film.spread.get_or_insert_default().absorb(spread, order, &film.light);
        }
        film.layers.extend(&shard.layers);
        film.layers.sort();
        film.layers.dedup();
        film.seconds += shard.seconds;
        film.interrupted |= shard.interrupted;
        Ok(())
    }

    /// The shards that are not in yet.
    pub fn missing(&self) -> impl Iterator<Item = Shard> {
        let count = self.is_in.len() as u32;
        (0..).zip(&self.is_in).filter(|(_, is_in)| !**is_in).map(move |(index, _)| Shard { index, count })
    }

    /// The film of those that are in, if any are. It counts as interrupted if one is unfinished or missing.
    pub fn into_film(self) -> Option<Film> {
        let is_short = self.missing().next().is_some();
        let film = self.film?;
        let share = Share { shard: Shard::default(), ..film.share };
        Some(Film { share, interrupted: film.interrupted || is_short, ..film })
    }
}

impl Film {
    /// Joins all shards of a render, in any order.
    pub fn merge(films: impl IntoIterator<Item = Self>) -> Result<Self, Error> {
        let (mut films, mut merger) = (Vec::from_iter(films), Merger::default());
        films.sort_by_key(|film| film.shard().index);
        films.into_iter().try_for_each(|film| merger.add(&film))?;
        let missing: Vec<String> = merger.missing().map(|shard| shard.to_string()).collect();
        match merger.into_film() {
            Some(film) if missing.is_empty() => Ok(film),
            Some(_) => Err(Error::Mismatch(format!("these shards are missing: {}", missing.join(", ")))),
            None => Err(Error::Mismatch("there are no shards".into())),
        }
    }
}
