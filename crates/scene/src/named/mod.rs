//! Measured optical constants, by name.

mod ior;
mod metal;

pub use ior::named_ior;

use crate::did_you_mean;

/// A name that is not in a table of optical constants.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown {kind} `{name}`{suggestion}")]
pub struct UnknownName {
    kind: &'static str,
    name: String,
    suggestion: String,
}

/// Finds `name` whatever its letter case, and whether its words are parted by spaces, hyphens or underscores.
fn look_up<T>(
    kind: &'static str,
    name: &str,
    table: impl Iterator<Item = (&'static str, T)> + Clone,
) -> Result<T, UnknownName> {
    let plain = |name: &str| name.trim().to_lowercase().replace(['_', '-'], " ");
    let wanted = plain(name);
    table.clone().find(|(known, _)| plain(known) == wanted).map(|(_, value)| value).ok_or_else(|| UnknownName {
        kind,
        name: name.to_owned(),
        suggestion: did_you_mean(name, table.map(|(known, _)| known)),
    })
}
