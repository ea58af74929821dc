//! Help with misspelt names.

/// The text "; did you mean `x`?" for the known name nearest to `word`, or nothing if none is near.
pub fn did_you_mean<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LONGEST_NAME: usize = 256;
    if word.len() > LONGEST_NAME {
        return String::new();
    }
    let word = word.to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let overlaps = word.len().min(name.len()) >= 3 && (name.contains(&word) || word.contains(&name));
        strsim::normalized_damerau_levenshtein(&word, &name) + if overlaps { 0.3 } else { 0.0 }
    };
    known
        .into_iter()
        .map(|name| (likeness(name), name))
        .filter(|(likeness, _)| *likeness >= 0.6)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or_else(String::new, |(_, name)| format!("; did you mean `{name}`?"))
}
