//! The flags that change a scene. Each stands for keys of the native format.

use std::path::PathBuf;

use crate::scene::{Filter, Method, ToneMap};
use crate::{Device, Limit, Request};
use clap::value_parser;
use serde::de::{DeserializeOwned, value};

use crate::command::values;

/// A key of the native format and its value, as in `--set`.
pub type Override = (String, String);

pub const FILTER: &str = "film.filter";
pub const RADIUS: &str = "film.filter_radius";
pub const INTEGRATOR: &str = "integrator.type";

#[derive(clap::Args)]
#[command(next_help_heading = "Scene")]
pub struct Settings {
    /// One of the scene's cameras, by its name or its number from 0; or `auto`, which frames the whole scene
    #[arg(long, value_name = "NAME|N")]
    camera: Option<String>,
    /// Light the scene with this picture of all directions, or with `studio`, in place of its own sky
    #[arg(long, value_name = "FILE")]
    environment: Option<PathBuf>,
    /// Play only this animation of a glTF file, by its name or its number from 0
    #[arg(long, value_name = "NAME|N")]
    animation: Option<String>,
    /// The picture's size. The field of view keeps its axis
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    size: Option<[u32; 2]>,
    /// Render only this part of the picture, in pixels from its top left corner
    #[arg(long, value_name = "LEFT,TOP,WIDTH,HEIGHT", value_parser = values::crop)]
    crop: Option<[u32; 4]>,
    /// Make the background transparent, in EXR and PNG pictures
    #[arg(long)]
    pub alpha: bool,
    /// The pixel filter: box, tent or gaussian
    #[arg(long, value_name = "NAME", value_parser = name_of::<Filter>)]
    filter: Option<String>,
    /// Chooses among equally good noise patterns
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// path, bdpt, vcm, mlt, light, photon, sppm, direct, whitted or distributed; or a view: normals,
    /// depth, uv, ambient_occlusion or traversal_cost
    #[arg(long, value_name = "NAME", value_parser = name_of::<Method>)]
    integrator: Option<String>,
    /// The most times a path scatters: 0 shows emitters only, 1 is direct light
    #[arg(long, value_name = "N")]
    max_bounces: Option<u32>,
    /// Brighten PNG and JPEG pictures by this many stops
    #[arg(long, value_name = "STOPS", allow_negative_numbers = true)]
    exposure: Option<f32>,
    /// How PNG and JPEG pictures show bright light: srgb (clipped), agx or neutral (Khronos PBR Neutral)
    #[arg(long, value_name = "NAME", value_parser = name_of::<ToneMap>)]
    tone_map: Option<String>,
    /// Change any key of the native format, as in camera.fov=30. May be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    set: Vec<Override>,
    /// Where to render
    #[arg(long, default_value = "auto", value_name = "auto|cpu|cuda", value_parser = device, help_heading = "General")]
    pub device: Device,
}

impl Settings {
    pub fn request(&self) -> Request {
        Request {
            camera: self.camera.clone(),
            environment: self.environment.clone(),
            animation: self.animation.clone(),
            overrides: self.overrides(),
        }
    }

    /// In the order in which they apply, so that a flag wins over `--set`.
    fn overrides(&self) -> Vec<Override> {
        let flags = [
            (FILTER, self.filter.clone()),
            ("film.crop", self.crop.map(|crop| format!("{crop:?}"))),
            ("film.alpha", self.alpha.then(|| "true".into())),
            ("sampler.seed", self.seed.map(|seed| seed.to_string())),
            (INTEGRATOR, self.integrator.clone()),
            ("integrator.max_bounces", self.max_bounces.map(|bounces| bounces.to_string())),
            ("display.exposure", self.exposure.map(|stops| format!("{stops:?}").to_lowercase())),
            ("display.tone_map", self.tone_map.clone()),
        ];
        let given = flags.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
        self.set.iter().cloned().chain(self.size.into_iter().flat_map(size_overrides)).chain(given).collect()
    }
}

pub fn size_overrides([width, height]: [u32; 2]) -> [Override; 2] {
    [("film.width".into(), width.to_string()), ("film.height".into(), height.to_string())]
}

/// How long to render.
#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Budget {
    /// Samples for each pixel [default: the scene's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub spp: Option<u32>,
    /// Sample for this long instead. Loading does not count
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    pub time: Option<f64>,
}

impl Budget {
    pub fn limit(&self, scene_spp: u32) -> Limit {
        self.time.map_or(Limit::Spp(self.spp.unwrap_or(scene_spp)), Limit::Seconds)
    }
}

/// Accepts the names that the native format has for the values of `T`.
pub fn name_of<T: DeserializeOwned>(text: &str) -> Result<String, value::Error> {
    T::deserialize(value::StrDeserializer::new(text)).map(|_| text.to_owned())
}

pub fn key_and_value(text: &str) -> Result<Override, &'static str> {
    let pair = text.split_once('=').map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned()));
    pair.filter(|(key, _)| !key.is_empty()).ok_or("expected KEY=VALUE, as in camera.fov=30")
}

fn device(text: &str) -> Result<Device, &'static str> {
    match text {
        "auto" => Ok(Device::Auto),
        "cpu" => Ok(Device::Cpu),
        "cuda" => Ok(Device::Cuda),
        _ => Err("expected auto, cpu or cuda"),
    }
}
