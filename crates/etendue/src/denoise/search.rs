//! Where the library may be. The current folder is never such a place: it may hold a scene from anywhere.

use std::env;
use std::path::{Path, PathBuf};

use super::Error;

pub const VARIABLE: &str = "ETENDUE_OIDN";

const FILE: &str = cfg_select! {
    windows => "OpenImageDenoise.dll",
    target_os = "macos" => "libOpenImageDenoise.2.dylib",
    _ => "libOpenImageDenoise.so.2",
};
const LOADER_VARIABLE: &str = cfg_select! {
    windows => "PATH",
    target_os = "macos" => "DYLD_LIBRARY_PATH",
    _ => "LD_LIBRARY_PATH",
};

/// The files to try, in order. A bare name is for the system's loader to find.
pub fn candidates() -> Result<Vec<PathBuf>, Error> {
    if let Some(path) = env::var_os(VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from) {
        let unusable = |cause: &str| Error::Unusable { path: path.clone(), cause: format!("{VARIABLE} {cause}") };
        if path.is_relative() {
            return Err(unusable("must be an absolute path"));
        }
        let file = if path.is_file() { Some(path.clone()) } else { within(&path) };
        return file.map(|file| vec![file]).ok_or_else(|| unusable(&format!("names no folder that holds {FILE}")));
    }
    let listed = env::var_os(LOADER_VARIABLE).unwrap_or_default();
    let listed = env::split_paths(&listed).filter(|folder| folder.is_absolute()).map(|folder| folder.join(FILE));
    // macOS looks in the current folder, and so does Linux if its list has an empty entry.
    let system = (cfg!(unix) && !Path::new(FILE).exists()).then(|| FILE.into());
    let homebrew = cfg!(target_os = "macos").then(|| ["/opt/homebrew", "/usr/local"].map(PathBuf::from));
    let prefixes = env::var_os("CONDA_PREFIX").map(PathBuf::from).into_iter().chain(homebrew.into_iter().flatten());
    let installed = prefixes.filter(|prefix| prefix.is_absolute()).filter_map(|prefix| within(&prefix));
    Ok(listed.filter(|file| file.is_file()).chain(system).chain(installed).collect())
}

/// The library in a folder, or in an installation that starts there.
fn within(folder: &Path) -> Option<PathBuf> {
    let places = ["", "lib", "lib64", "bin", "Library/bin"];
    places.into_iter().map(|place| folder.join(place).join(FILE)).find(|file| file.is_file())
}
