//! Loads the files that a scene names: in parallel, and each once.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use etendue_scene::{AssetMut, Grid, Image, Key, Mesh, Scene};
use rayon::prelude::*;

use crate::finder::{Finder, folder_of};
use crate::mesh::{MeshFile, Parsed};
use crate::{Error, Location, read_grid, read_image};

/// The files of one scene.
#[derive(Default)]
pub struct Assets {
    pub finder: Finder,
    /// Where a name is first written, if a reader knows that better than by the key of its use.
    pub mentions: HashMap<PathBuf, Location>,
    pub warnings: Vec<String>,
    /// Every name in the scene's files, whether or not anything uses it.
    pub names: BTreeSet<PathBuf>,
    /// The path and the canonical path for each name.
    found: HashMap<PathBuf, (PathBuf, PathBuf)>,
    meshes: HashMap<(PathBuf, u32), Arc<Mesh>>,
    images: HashMap<PathBuf, Arc<Image>>,
    grids: HashMap<PathBuf, Arc<Grid>>,
}

/// An asset that was not loaded.
pub struct Failure {
    /// The key of its first use.
    pub key: Key,
    mention: Option<Location>,
    pub error: Box<Error>,
}

impl Failure {
    pub fn into_error(self, locate: &dyn Fn(&Key) -> Location) -> Error {
        self.mention.unwrap_or_else(|| locate(&self.key)).refers_to(*self.error)
    }
}

/// A file to read.
struct Job {
    /// The first use of the file.
    user: usize,
    path: PathBuf,
    canonical: PathBuf,
    /// The meshes that are wanted of it; none for an image or a grid.
    indices: BTreeSet<u32>,
    is_grid: bool,
}

enum Data {
    Meshes(Vec<Parsed>),
    Image(Image),
    Grid(Grid),
}

impl Assets {
    pub fn beside(scene: &Path) -> Self {
        let mut assets = Self::default();
        assets.finder.folders.push(folder_of(scene).to_owned());
        assets
    }

    pub fn note_names(&mut self, scene: &mut Scene) {
        scene.visit_assets(|_, asset| {
            if !self.names.contains(asset.path()) {
                self.names.insert(asset.path().to_owned());
            }
        });
        self.names.remove(Path::new(""));
    }

    /// The files that the noted names lead to, and all others that were sought.
    pub fn into_files(mut self) -> impl Iterator<Item = PathBuf> {
        let names = std::mem::take(&mut self.names);
        names.iter().for_each(|name| _ = self.find(name));
        let found = BTreeSet::from_iter(self.finder.found);
        found.iter().filter_map(|path| path.canonicalize().ok()).collect::<BTreeSet<_>>().into_iter()
    }

    /// Gives each asset that lacks them its data and its file's canonical path. Of several faults, the first is told.
    pub fn load(&mut self, scene: &mut Scene) -> Result<(), Failure> {
        let mut uses = Vec::new();
        scene.visit_assets(|place, asset| uses.extend(asset.data().is_none().then(|| (place.key(), asset))));
        let mut jobs = self.plan(&uses)?;

        // The largest files start first, so that no core is left with one at the end.
        jobs.sort_by_cached_key(|job| Reverse(job.path.metadata().map_or(0, |metadata| metadata.len())));
        let mut results: Vec<_> = jobs.into_iter().par_bridge().map(|job| (job.run(), job)).collect();
        results.sort_by_key(|(_, job)| job.user);
        for (result, job) in results {
            let (key, asset) = &uses[job.user];
            match result.map_err(|error| self.failure(key, asset, error))? {
                Data::Image(image) => drop(self.images.insert(job.canonical, Arc::new(image))),
                Data::Grid(grid) => drop(self.grids.insert(job.canonical, Arc::new(grid))),
                Data::Meshes(meshes) => {
                    for (index, Parsed { mesh, warning }) in job.indices.into_iter().zip(meshes) {
                        self.warnings.extend(warning.map(|warning| warning.in_file(&job.path).to_string()));
                        self.meshes.insert((job.canonical.clone(), index), Arc::new(mesh));
                    }
                }
            }
        }

        for (_, asset) in uses {
            let path = self.found[asset.path()].1.clone();
            match asset {
                AssetMut::Mesh(asset, index) => {
                    asset.data = self.meshes.get(&(path.clone(), index)).cloned();
                    asset.path = path;
                }
                AssetMut::Grid(asset) => {
                    asset.data = self.grids.get(&path).cloned();
                    asset.path = path;
                }
                AssetMut::Image(asset) => {
                    asset.data = self.images.get(&path).cloned();
                    asset.path = path;
                }
            }
        }
        Ok(())
    }

    /// Reads some images ahead, for a reader that must look at them. What fails is left for `load` to tell.
    pub fn preload(&mut self, names: impl IntoIterator<Item = PathBuf>) {
        let files: BTreeSet<PathBuf> = names.into_iter().filter_map(|name| Some(self.find(&name).ok()?.1)).collect();
        let read = |file: PathBuf| read_image(&file).ok().map(|image| (file, Arc::new(image)));
        self.images.par_extend(files.into_par_iter().filter_map(read));
    }

    /// An image that has been read.
    pub fn image(&self, name: &Path) -> Option<&Image> {
        self.images.get(&self.found.get(name)?.1).map(Arc::as_ref)
    }

    /// Finds every file, so that a missing one is told before any is read.
    fn plan(&mut self, uses: &[(Key, AssetMut<'_>)]) -> Result<Vec<Job>, Failure> {
        let mut jobs = HashMap::new();
        for (user, (key, asset)) in uses.iter().enumerate() {
            let (path, canonical) = self.find(asset.path()).map_err(|error| self.failure(key, asset, error))?;
            let index = match asset {
                AssetMut::Mesh(_, index) if !self.meshes.contains_key(&(canonical.clone(), *index)) => Some(*index),
                AssetMut::Image(_) if !self.images.contains_key(&canonical) => None,
                AssetMut::Grid(_) if !self.grids.contains_key(&canonical) => None,
                _ => continue,
            };
            let is_grid = matches!(asset, AssetMut::Grid(_));
            let job = jobs.entry((canonical.clone(), index.is_some(), is_grid));
            job.or_insert(Job { user, path, canonical, indices: BTreeSet::new(), is_grid }).indices.extend(index);
        }
        Ok(jobs.into_values().collect())
    }

    fn find(&mut self, name: &Path) -> Result<(PathBuf, PathBuf), Error> {
        if !self.found.contains_key(name) {
            let path = self.finder.find(name, None)?;
            let canonical = path.canonicalize().map_err(|cause| Error::Read { path: path.clone(), cause })?;
            self.found.insert(name.to_owned(), (path, canonical));
        }
        Ok(self.found[name].clone())
    }

    fn failure(&self, key: &Key, asset: &AssetMut<'_>, error: Error) -> Failure {
        Failure { key: key.clone(), mention: self.mentions.get(asset.path()).cloned(), error: Box::new(error) }
    }
}

impl Job {
    fn run(&self) -> Result<Data, Error> {
        if self.is_grid {
            return read_grid(&self.path).map(Data::Grid);
        }
        if self.indices.is_empty() {
            return read_image(&self.path).map(Data::Image);
        }
        let file = MeshFile::open(&self.path)?;
        let meshes: Vec<_> = self.indices.par_iter().map(|&index| file.parse(index)).collect();
        meshes.into_iter().collect::<Result<_, _>>().map(Data::Meshes)
    }
}
