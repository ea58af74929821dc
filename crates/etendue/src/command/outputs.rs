//! Guards the files that a command writes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::output;

use crate::command::failure::Failure;
use crate::command::{console, interrupt};

/// Refuses, before any work is done, an output that cannot be written or that is one of the inputs.
pub fn check(outputs: &[PathBuf], inputs: &[PathBuf]) -> Result<(), Failure> {
    if let Some((output, input)) = clash(outputs, inputs) {
        let (output, input) = (output.display(), input.display());
        return Err(Failure::error(format!("cannot write {output}: it would replace the input {input}")));
    }
    Ok(outputs.iter().try_for_each(|path| output::check(path))?)
}

/// An output, and the input that it would replace.
pub fn clash<'a>(outputs: &'a [PathBuf], inputs: &'a [PathBuf]) -> Option<(&'a PathBuf, &'a PathBuf)> {
    // A long sequence is not compared with every mesh: a clash needs the same name or the same size.
    let size = |path: &PathBuf| path.metadata().ok().map(|file| file.len());
    let (names, sizes): (HashSet<_>, HashSet<_>) = inputs.iter().map(|input| (name(input), size(input))).unzip();
    let is_suspect =
        |output: &&PathBuf| names.contains(&name(output)) || size(output).is_some_and(|n| sizes.contains(&Some(n)));
    outputs
        .iter()
        .filter(is_suspect)
        .find_map(|output| Some((output, inputs.iter().find(|input| replaces(output, input))?)))
}

/// Scenes find their files in any letter case, so a new `wall.png` could take the place of `Wall.png`.
fn replaces(output: &Path, input: &Path) -> bool {
    let same = |a: &Path, b: &Path| output.is_file() && same_file::is_same_file(a, b).unwrap_or(false);
    let folder = |path: &Path| path.with_file_name(".").canonicalize().ok();
    same(output, input) || name(output) == name(input) && folder(output) == folder(input)
}

fn name(path: &Path) -> Option<String> {
    path.file_name().map(|name| name.to_string_lossy().to_lowercase())
}

/// The stem of `path`, then `ending`, in the current folder.
pub fn named_after(path: &Path, ending: &str) -> PathBuf {
    let is_packed = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let path = if is_packed { &path.with_extension("") } else { path };
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(ending);
    name.into()
}

/// Writes every file, whatever happens to the others and whatever signal comes.
pub fn write_all(paths: &[PathBuf], write: impl Fn(&Path) -> Result<(), output::Error>) -> Result<(), Failure> {
    interrupt::defer();
    let mut errors = Vec::new();
    for path in paths {
        match write(path) {
            Ok(()) => console::status(&format!("Wrote {}", path.display())),
            Err(error) => errors.push(error.to_string()),
        }
    }
    if errors.is_empty() { Ok(()) } else { Err(Failure::Errors(errors)) }
}
