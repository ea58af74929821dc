//! File names, made from the names in a user's files, that are safe on every system.

use std::collections::{HashMap, HashSet};

const LONGEST: usize = 48;

/// The names that are taken, in lower case.
#[derive(Default)]
pub struct Names {
    taken: HashSet<String>,
    /// How often each has been asked for.
    counts: HashMap<String, u32>,
}

impl Names {
    /// A safe name that differs from all before it, also on a system that ignores letter case.
    pub fn unique(&mut self, stem: &str, extension: &str) -> String {
        let stem = safe(stem);
        let count = self.counts.entry(format!("{stem}.{extension}").to_lowercase()).or_default();
        loop {
            *count += 1;
            let name = if *count == 1 { format!("{stem}.{extension}") } else { format!("{stem}-{count}.{extension}") };
            if self.taken.insert(name.to_lowercase()) {
                return name;
            }
        }
    }
}

/// Keeps letters, digits and inner hyphens, and avoids the names of Windows' devices.
pub fn safe(name: &str) -> String {
    let kept = name.chars().map(|letter| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' });
    let name: String = kept.skip_while(|letter| matches!(letter, '_' | '-')).take(LONGEST).collect();
    let device = name.trim_end_matches(char::is_numeric).to_lowercase();
    if ["", "con", "prn", "aux", "nul", "com", "lpt"].contains(&device.as_str()) { format!("{name}_") } else { name }
}
