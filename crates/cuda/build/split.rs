//! Makes a module of each entry point, so that a driver compiles only those that a render uses.

use std::fs;

use crate::{Result, variable};

const ENTRY: &str = ".visible .entry ";

/// The most registers for entry points whose rare cases would otherwise halve the threads that a card can hold.
const REGISTER_LIMITS: [(&str, u32); 5] =
    [("find_hits", 80), ("test_shadows", 80), ("shade_ordinary", 128), ("shade_guided", 168), ("shade", 168)];

/// Writes the modules, and gives the Rust that embeds them.
pub fn into_modules(ptx: &str) -> Result<String> {
    let mut pieces = ptx.split(ENTRY);
    let prelude = pieces.next().unwrap_or_default();
    let mut list = String::new();
    for entry in pieces {
        let (signature, body) = entry.split_once('{').ok_or("an entry point has no body")?;
        let name = signature.split('(').next().unwrap_or_default();
        // Rust has no attribute for it, so it goes in after the parameters.
        let limit = REGISTER_LIMITS.iter().find(|limit| limit.0 == name);
        let limit = limit.map_or(String::new(), |(_, registers)| format!(".maxnreg {registers}\n"));
        let file = format!("{name}.entry.ptx");
        fs::write(variable("OUT_DIR").join(&file), format!("{prelude}{ENTRY}{signature}{limit}{{{body}"))?;
        list += &format!("({name:?}, include_str!({file:?})),");
    }
    if list.is_empty() { Err("the PTX has no entry point".into()) } else { Ok(format!("Ok(&[{list}])")) }
}
