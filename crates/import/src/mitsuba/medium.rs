//! Media, phase functions and volumes.

use etendue_scene::{Asset, Color, Grid, Medium, Object, VACUUM, Volume, VolumeEdge, VolumeFilter};
use glam::{DAffine3, Vec3};

use super::Builder;
use super::plugin::Plugin;
use super::texture::Role;
use crate::Error;
use crate::imported::atmosphere;
use crate::volume::read_grid_and_box;

impl<'a> Builder<'a> {
    /// Makes a shape that names a medium a boundary. Tells whether it is invisible without a BSDF, as before version 2.
    pub(super) fn boundary(&mut self, shape: &'a Plugin, object: &mut Object) -> Result<bool, Error> {
        let sides = ["interior", "exterior"].map(|side| self.child(shape, side, "medium"));
        if sides.iter().all(Option::is_none) {
            return Ok(false);
        }
        let [interior, exterior] = sides.map(|side| side.map_or(Ok(VACUUM.into()), |medium| self.medium_name(medium)));
        (object.interior, object.exterior) = (Some(interior?), Some(exterior?));
        Ok(shape.is_old)
    }

    pub(super) fn sensor_medium(&mut self, sensor: &'a Plugin) -> Result<Option<String>, Error> {
        self.only_child(sensor, "medium")?.map(|medium| self.medium_name(medium)).transpose()
    }

    /// The camera's medium reaches as far as its rays go, unless a shape encloses it.
    pub(super) fn fill_space(&mut self) {
        let scene = &mut self.scene;
        scene.atmosphere = self.views.first().and_then(|view| atmosphere(scene, &view.camera));
        for view in self.views.iter_mut().filter(|_| !scene.media.is_empty()) {
            view.camera.medium.get_or_insert_with(|| VACUUM.into());
        }
    }

    fn child(&self, parent: &'a Plugin, name: &str, tag: &str) -> Option<&'a Plugin> {
        parent.get(name).and_then(|property| self.document.plugin(property)).filter(|child| child.tag == tag)
    }

    /// Builds a medium when it is first used. Its name is its id, if it has one.
    fn medium_name(&mut self, plugin: &'a Plugin) -> Result<String, Error> {
        let id = plugin.id.clone().map(|id| if id == VACUUM { format!("{id} medium") } else { id });
        let name = id.unwrap_or_else(|| format!("medium {}", self.scene.media.len()));
        if !self.scene.media.contains_key(&name) {
            self.origins.push(["media", &name], &plugin.location);
            let medium = self.medium(plugin)?;
            self.scene.media.insert(name.clone(), medium);
        }
        Ok(name)
    }

    fn medium(&mut self, plugin: &'a Plugin) -> Result<Medium, Error> {
        const KINDS: [&str; 2] = ["homogeneous", "heterogeneous"];
        if !KINDS.contains(&plugin.kind.as_str()) {
            return Err(plugin.unsupported(&KINDS));
        }
        if let Some(preset) = plugin.get("material") {
            return Err(preset.location.error("measured media are not supported; give `sigma_t` and `albedo`"));
        }
        plugin.pass_over(&["has_spectral_extinction", "sample_emitters", "method", "strategy", "step_size"]);
        let strength = if plugin.get("density").is_some() { "density" } else { "sigma_t" };
        let (mut extinction, mut density) = self.volume(plugin, strength, 1.0)?;
        let (mut albedo, albedo_map) = self.volume(plugin, "albedo", 0.75)?;
        let parts = [self.color(plugin, "sigma_s", Role::Factor)?, self.color(plugin, "sigma_a", Role::Factor)?];
        if parts.iter().any(Option::is_some) {
            let [scattering, absorption] = parts.map(|part| part.map_or(Vec3::ZERO, |color| color.0.into()));
            extinction = scattering + absorption;
            albedo = scattering / extinction.max(Vec3::splat(f32::MIN_POSITIVE));
        }
        // A heterogeneous medium ends at the box of its volume, even of a constant one.
        if plugin.kind == "heterogeneous" && strength == "sigma_t" && density.is_none() {
            let transform = self.child(plugin, strength, "volume").map(|volume| volume.transform("to_world"));
            let grid = Grid { size: [1; 3], channels: 1, values: vec![1.0] };
            density = Some(clamped(grid.into(), transform.transpose()?.unwrap_or_default(), VolumeFilter::Nearest));
        }
        let anisotropy = match self.only_child(plugin, "phase")? {
            Some(phase) => self.anisotropy(phase)?,
            None => plugin.float("g")?.unwrap_or(0.0),
        };
        let extinction = Color((extinction * plugin.float("scale")?.unwrap_or(1.0)).into());
        Ok(Medium { extinction, albedo: Color(albedo.min(Vec3::ONE).into()), anisotropy, density, albedo_map })
    }

    /// A property that may vary through space, as a constant and a factor on it.
    fn volume(&mut self, medium: &'a Plugin, name: &str, grey: f32) -> Result<(Vec3, Option<Volume>), Error> {
        let constant = match self.child(medium, name, "volume") {
            None => self.color(medium, name, Role::Factor)?.unwrap_or(Color::grey(grey)),
            Some(volume) if volume.kind == "constvolume" => {
                volume.pass_over(&["to_world"]);
                self.color(volume, "value", Role::Factor)?.unwrap_or(Color::grey(1.0))
            }
            Some(volume) if volume.kind == "gridvolume" => {
                return Ok((Vec3::ONE, Some(self.grid(volume)?)));
            }
            Some(volume) => return Err(volume.unsupported(&["gridvolume", "constvolume"])),
        };
        Ok((constant.0.into(), None))
    }

    /// Before version 2, a grid always fills the box that its file states.
    fn grid(&mut self, plugin: &Plugin) -> Result<Volume, Error> {
        plugin.pass_over(&["raw", "accel", "max_value", "send_data"]);
        if plugin.text("wrap_mode")?.is_some_and(|mode| !mode.eq_ignore_ascii_case("clamp")) {
            self.warn(&plugin.location, "a grid's `wrap_mode` is drawn as `clamp`");
        }
        let (mut grid, mut to_world): (Asset<Grid>, _) = (self.file(plugin)?, plugin.transform("to_world")?);
        if plugin.boolean("use_grid_bbox")?.unwrap_or(plugin.is_old) {
            let blame = |error| plugin.location.refers_to(error);
            let path = self.assets.finder.find(&grid.path, None).map_err(blame)?;
            let (data, to_box) = read_grid_and_box(&path).map_err(blame)?;
            grid = Asset { path: path.canonicalize().unwrap_or(path), data: Some(data.into()) };
            to_world *= to_box;
        }
        let filters = [("trilinear", VolumeFilter::Trilinear), ("nearest", VolumeFilter::Nearest)];
        Ok(clamped(grid, to_world, plugin.choice("filter_type", &filters)?.unwrap_or_default()))
    }

    /// The mean cosine of a phase function.
    fn anisotropy(&mut self, plugin: &'a Plugin) -> Result<f32, Error> {
        let mean_cosine = match plugin.kind.as_str() {
            "isotropic" => return Ok(0.0),
            "hg" => return Ok(plugin.float("g")?.unwrap_or(0.8)),
            "rayleigh" => 0.0,
            "tabphase" => {
                let values = plugin.text("values")?.and_then(tabulated_mean_cosine);
                values.ok_or_else(|| plugin.needs("two or more `values`, not negative and not all 0"))?
            }
            "blendphase" => {
                let parts: Vec<&Plugin> = self.document.children(plugin, Some("phase")).collect();
                let &[first, second] = parts.as_slice() else { return Err(plugin.needs("two <phase>s")) };
                if let Some(inner) = parts.iter().find(|part| part.kind == plugin.kind) {
                    return Err(inner.location.error("a `blendphase` inside another is not supported"));
                }
                let weight = plugin.float("weight")?.unwrap_or(0.5).clamp(0.0, 1.0);
                (1.0 - weight) * self.anisotropy(first)? + weight * self.anisotropy(second)?
            }
            _ => return Err(plugin.unsupported(&["isotropic", "hg", "rayleigh", "tabphase", "blendphase"])),
        };
        self.warn(&plugin.location, format!("{plugin} is replaced by `hg` with the same mean cosine"));
        Ok(mean_cosine)
    }
}

fn clamped(grid: Asset<Grid>, to_world: DAffine3, filter: VolumeFilter) -> Volume {
    Volume { grid, transform: to_world.into(), filter, edge: VolumeEdge::Clamp }
}

/// Of a function that is linear between values spaced evenly in the cosine, from backward to forward.
fn tabulated_mean_cosine(list: &str) -> Option<f32> {
    let words = list.split([',', ' ', '\t', '\n']).filter(|word| !word.is_empty());
    let values: Vec<f32> = words.map(|word| word.parse().ok().filter(|value| *value >= 0.0)).collect::<Option<_>>()?;
    let step = 2.0 / (values.len() as f32 - 1.0);
    let (mut total, mut moment) = (0.0, 0.0);
    for (index, pair) in values.windows(2).enumerate() {
        let (middle, mean) = ((index as f32 + 0.5) * step - 1.0, (pair[0] + pair[1]) / 2.0);
        total += mean;
        moment += middle * mean + (pair[1] - pair[0]) * step / 12.0;
    }
    (total > 0.0).then(|| moment / total)
}
