//! Films, filters, samplers and integrators.

use etendue_scene::{Color, Film, Filter, Method, Mutate, SamplePattern};

use super::Builder;
use super::plugin::Plugin;
use crate::Error;

pub const DEFAULT_SAMPLES: u32 = 4;
/// Of progressive photon mapping, which Mitsuba runs until it is stopped.
const DEFAULT_PASSES: u32 = 64;

impl<'a> Builder<'a> {
    pub(super) fn film(&mut self, plugin: &'a Plugin) -> Result<(), Error> {
        self.origins.push(["film"], &plugin.location);
        let width = plugin.integer("width")?.unwrap_or(768);
        let height = plugin.integer("height")?.unwrap_or(576);
        let whole = [0, 0, width, height];
        let mut crop = whole;
        for (value, name) in crop.iter_mut().zip(["crop_offset_x", "crop_offset_y", "crop_width", "crop_height"]) {
            *value = plugin.integer(name)?.unwrap_or(*value);
        }
        let (filter, filter_radius) = match self.only_child(plugin, "rfilter")? {
            Some(filter) => self.filter(filter)?,
            None => (Filter::Gaussian, None),
        };
        if plugin.text("pixel_format")?.is_some_and(|format| !format.eq_ignore_ascii_case("rgb")) {
            self.warn(&plugin.location, "`pixel_format` is ignored: the picture is RGB");
        }
        self.scene.film =
            Film { width, height, filter, filter_radius, crop: (crop != whole).then_some(crop), alpha: false };
        // The name of the output file decides its format, and samples always reach past the border.
        plugin.pass_over(&["file_format", "component_format", "banner", "attach_log"]);
        plugin.pass_over(&["sample_border", "high_quality_edges", "compensate"]);
        match plugin.kind.as_str() {
            "hdrfilm" | "tiledhdrfilm" => {}
            "ldrfilm" => {
                let is_srgb = plugin.float("gamma")?.is_none_or(|gamma| gamma == -1.0 || gamma == 2.2);
                let is_curve = plugin.text("tonemap_method")?.is_none_or(|method| method.eq_ignore_ascii_case("gamma"));
                if !is_srgb || !is_curve {
                    self.warn(&plugin.location, "the film's tone curve is drawn as sRGB");
                }
                plugin.pass_over(&["key", "burn"]);
                if self.views.is_empty() {
                    self.scene.display.exposure = plugin.float("exposure")?.unwrap_or(0.0);
                }
            }
            _ => self.stand_in(plugin, "`hdrfilm`"),
        }
        Ok(())
    }

    fn filter(&mut self, plugin: &Plugin) -> Result<(Filter, Option<f32>), Error> {
        // A radius at its default is left out, so that it goes with the filter if the user chooses another.
        let unless = |name, default: f32| plugin.float(name).map(|given| given.filter(|&given| given != default));
        Ok(match plugin.kind.as_str() {
            "box" => (Filter::Box, unless("radius", 0.5)?),
            "tent" => (Filter::Tent, unless("radius", 1.0)?),
            "gaussian" => (Filter::Gaussian, unless("stddev", 0.5)?.map(|deviation| 4.0 * deviation)),
            "mitchell" | "catmullrom" | "lanczos" => {
                self.stand_in(plugin, "`tent`");
                (Filter::Tent, None)
            }
            _ => return Err(plugin.unsupported(&["box", "tent", "gaussian", "mitchell", "catmullrom", "lanczos"])),
        })
    }

    pub(super) fn sampler(&mut self, plugin: &Plugin) -> Result<(), Error> {
        self.origins.push(["sampler"], &plugin.location);
        self.scene.sampler.spp = plugin.integer("sample_count")?.unwrap_or(DEFAULT_SAMPLES);
        self.scene.sampler.seed = plugin.integer("seed")?.unwrap_or(0);
        match plugin.kind.as_str() {
            "independent" | "sobol" => plugin.pass_over(&["scramble"]),
            "stratified" if plugin.boolean("jitter")? != Some(false) => {
                plugin.pass_over(&["dimension"]);
                self.scene.sampler.pattern = SamplePattern::Stratified;
            }
            _ => self.stand_in(plugin, "Sobol samples"),
        }
        Ok(())
    }

    pub(super) fn integrator(&mut self, plugin: &'a Plugin) -> Result<(), Error> {
        if let Some(inner) = self.document.children(plugin, Some("integrator")).next() {
            self.stand_in(plugin, "the integrator inside it");
            return self.nested(plugin, |builder| builder.integrator(inner));
        }
        self.origins.push(["integrator"], &plugin.location);
        plugin.pass_over(&[
            "rr_depth",
            "block_size",
            "samples_per_pass",
            "timeout",
            "use_spectral_mis",
            "strict_normals",
        ]);
        plugin.pass_over(&["shading_samples", "emitter_samples", "bsdf_samples"]);
        // Mitsuba counts a path's segments.
        let segments = if plugin.kind == "direct" { 2 } else { plugin.integer::<i32>("max_depth")?.unwrap_or(-1) };
        if segments == 0 {
            self.warn(&plugin.location, "a `max_depth` of 0 is drawn as 1, which shows the emitters");
        }
        self.scene.integrator.max_bounces = u32::try_from(segments).ok().map(|segments| segments.saturating_sub(1));
        self.scene.integrator.hide_emitters = plugin.boolean("hide_emitters")?.unwrap_or(false);
        match plugin.kind.as_str() {
            "path" | "volpath" | "volpathmis" | "volpath_simple" => {}
            "direct" => self.scene.integrator.method = Method::Direct,
            "depth" => (self.scene.integrator.method, self.scene.integrator.distance) = (Method::Depth, Some(1.0)),
            "ao" => {
                self.scene.integrator.method = Method::AmbientOcclusion;
                self.scene.integrator.distance = plugin.float("ray_length")?.filter(|&length| length > 0.0);
            }
            "ptracer" => self.scene.integrator.method = Method::Light,
            "bdpt" => {
                plugin.pass_over(&["light_image", "sample_direct"]);
                self.scene.integrator.method = Method::Bdpt;
            }
            "pssmlt" => {
                plugin.pass_over(&["two_stage", "luminance_samples", "direct_samples", "work_units"]);
                let (integrator, is_bidirectional) = (&mut self.scene.integrator, plugin.boolean("bidirectional")?);
                integrator.method = Method::Mlt;
                integrator.mutate = if is_bidirectional == Some(false) { Mutate::Path } else { Mutate::Bdpt };
                integrator.large_steps = plugin.float("p_large")?.unwrap_or(integrator.large_steps);
            }
            "mlt" | "erpt" => {
                self.stand_in(plugin, "Metropolis in primary sample space");
                self.scene.integrator.method = Method::Mlt;
            }
            "sppm" | "ppm" => {
                plugin.pass_over(&["initial_radius", "granularity"]);
                let integrator = &mut self.scene.integrator;
                integrator.method = Method::Sppm;
                (integrator.photons, integrator.alpha) = (plugin.integer("photon_count")?, plugin.float("alpha")?);
                let passes = plugin.integer::<i32>("max_passes")?.and_then(|passes| u32::try_from(passes).ok());
                self.passes = Some(passes.unwrap_or(DEFAULT_PASSES));
            }
            "photonmapper" => {
                self.stand_in(plugin, "our photon mapper, with its own settings");
                self.scene.integrator.method = Method::Photon;
            }
            _ => self.stand_in(plugin, "path tracing"),
        }
        Ok(())
    }

    /// Settles what depends on both the integrator and the rest of the scene.
    pub(super) fn fit_integrator(&mut self) {
        if let Some(passes) = self.passes {
            let samplers = self.views.iter_mut().flat_map(|view| &mut view.sampler);
            samplers.chain([&mut self.scene.sampler]).for_each(|sampler| sampler.spp = passes);
        }
        let scatters = self.scene.media.values().any(|medium| medium.albedo != Color::grey(0.0));
        if scatters && matches!(self.scene.integrator.method, Method::Photon | Method::Sppm) {
            self.scene.integrator.method = Method::Vcm;
            self.warn(&self.document.root().location, "photon mapping is replaced by `vcm`, since a medium scatters");
        }
    }

    fn stand_in(&mut self, plugin: &Plugin, replacement: &str) {
        plugin.pass_over_all();
        self.warn(&plugin.location, format!("{plugin} is replaced by {replacement}"));
    }
}
