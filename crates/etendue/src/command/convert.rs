//! `etendue convert`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::{Export, output};

use crate::command::failure::Failure;
use crate::command::job::Source;
use crate::command::settings::Settings;
use crate::command::{console, interrupt, values};

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file in any format
    scene: PathBuf,
    /// The native scene to write. The meshes and textures of NAME.toml go in the folder NAME_files beside it
    #[arg(value_name = "OUT.toml", value_parser = values::path_ending_in(".toml"))]
    output: PathBuf,
    /// Replace files that are there. The input and its own files are never replaced
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let check = |files: &mut dyn Iterator<Item = &Path>, inputs: &[PathBuf]| {
        let inputs: HashSet<_> = inputs.iter().filter_map(|input| identity(input)).collect();
        for file in files {
            let cause = match identity(file) {
                Some(identity) if inputs.contains(&identity) => "it would replace one of the input's files",
                _ if !arguments.force && file.symlink_metadata().is_ok() => "it is there already; --force replaces it",
                _ => continue,
            };
            return Err(Failure::error(format!("cannot write {}: {cause}", file.display())));
        }
        Ok(())
    };
    check(&mut [arguments.output.as_path()].into_iter(), std::slice::from_ref(&arguments.scene))?;
    output::check(&arguments.output)?;
    let Source { scene, files: inputs, .. } = Source::load(&arguments.scene, arguments.settings.request())?;
    let export = Export::new(scene, &arguments.output);
    check(&mut export.files(), &inputs)?;
    let beside = match export.files().nth(1).and_then(Path::parent) {
        Some(folder) => format!(", and its {} assets in {}", export.files().count() - 1, folder.display()),
        None => String::new(),
    };
    interrupt::defer();
    export.save()?;
    console::status(&format!("Wrote {}{beside}", arguments.output.display()));
    Ok(())
}

/// Where a file is or would be, through any links. Scenes find their files in any letter case.
fn identity(path: &Path) -> Option<(PathBuf, String)> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    Some((path.with_file_name(".").canonicalize().ok()?, path.file_name()?.to_string_lossy().to_lowercase()))
}
