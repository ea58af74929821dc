//! An MTL statement that names a picture, with its options.

use std::path::{Path, PathBuf};

use etendue_scene::{Asset, Channel, ImageTexture, Texture, Wrap};
use glam::{Affine2, Vec2};

use crate::Location;

const WITH_A_WORD: [&str; 7] = ["-blendu", "-blendv", "-cc", "-clamp", "-imfchan", "-type", "-colorspace"];
const WITH_NUMBERS: [&str; 7] = ["-bm", "-boost", "-texres", "-mm", "-o", "-s", "-t"];

pub struct Map {
    pub file: PathBuf,
    pub location: Location,
    /// Not given by default, since it then depends on the picture.
    pub channel: Option<Channel>,
    pub bump_multiplier: f32,
    pub scale: Vec2,
    offset: Vec2,
    wrap: Wrap,
    base: f32,
    gain: f32,
    is_raw: Option<bool>,
    /// An option that would change the picture, but does not.
    pub ignored: Option<&'static str>,
}

impl Map {
    pub fn new(file: PathBuf, location: Location) -> Self {
        Self {
            file,
            location,
            channel: None,
            bump_multiplier: 1.0,
            scale: Vec2::ONE,
            offset: Vec2::ZERO,
            wrap: Wrap::Repeat,
            base: 0.0,
            gain: 1.0,
            is_raw: None,
            ignored: None,
        }
    }

    /// Options may stand before and after the name, which may hold spaces. Some exporters leave the name out.
    pub fn parse(line: &str, location: Location) -> Option<Self> {
        let mut map = Self::new(PathBuf::new(), location);
        let mut words = line.split_inclusive([' ', '\t']).peekable();
        let mut name = String::new();
        while let Some(spaced) = words.next() {
            let word = spaced.trim_end().to_lowercase();
            let mut argument = |fits: &dyn Fn(&str) -> bool| {
                while words.next_if(|word| word.trim().is_empty()).is_some() {}
                words.next_if(|word| fits(word.trim_end())).map(str::trim_end)
            };
            if WITH_A_WORD.contains(&word.as_str()) {
                map.word_option(&word, &argument(&|_| true)?.to_lowercase());
            } else if let Some(option) = WITH_NUMBERS.iter().position(|option| *option == word) {
                let number = |_| argument(&|word| word.parse().is_ok_and(f32::is_finite))?.parse().ok();
                let numbers: Vec<f32> = (0..[1, 1, 1, 2, 3, 3, 3][option]).map_while(number).collect();
                map.number_option(&word, &numbers);
            } else if word.starts_with('#') && Path::new(name.trim_end()).extension().is_some() {
                break;
            } else {
                name.push_str(spaced);
            }
        }
        let name = name.trim().trim_matches('"');
        // Blender writes a dot, or a folder, for a picture that has no file.
        (name != "." && !name.is_empty() && !name.ends_with(['/', '\\'])).then(|| Self { file: name.into(), ..map })
    }

    fn word_option(&mut self, option: &str, word: &str) {
        match (option, word) {
            ("-clamp", "on") => self.wrap = Wrap::Clamp,
            ("-colorspace", _) => self.is_raw = Some(word != "srgb"),
            ("-imfchan", "r") => self.channel = Some(Channel::R),
            ("-imfchan", "g") => self.channel = Some(Channel::G),
            ("-imfchan", "b") => self.channel = Some(Channel::B),
            ("-imfchan", "m" | "a") => self.channel = Some(Channel::A),
            ("-imfchan", _) => self.channel = Some(Channel::Rgb),
            ("-type", _) => self.ignored = Some("-type"),
            _ => {}
        }
    }

    fn number_option(&mut self, option: &str, numbers: &[f32]) {
        let pair = |default: f32| Vec2::from([0, 1].map(|index| numbers.get(index).copied().unwrap_or(default)));
        match option {
            "-bm" => self.bump_multiplier = pair(1.0).x,
            "-mm" => (self.base, self.gain) = (pair(0.0).x.max(0.0), pair(1.0).y.max(0.0)),
            "-o" => self.offset = pair(0.0),
            "-s" => self.scale = pair(1.0),
            "-t" if pair(0.0) != Vec2::ZERO => self.ignored = Some("-t"),
            _ => {}
        }
    }

    /// The picture at `found` as a texture. Only one that is `raw`, which holds numbers, can be one channel.
    pub fn texture(&self, found: &Path, raw: bool, channel: Channel) -> Texture {
        let image = Texture::from(ImageTexture {
            raw: self.is_raw.unwrap_or(raw),
            channel: self.channel.filter(|_| raw).unwrap_or(channel),
            wrap: self.wrap,
            uv_transform: Affine2::from_scale_angle_translation(self.scale, 0.0, self.offset),
            ..ImageTexture::new(Asset::file(found))
        });
        if self.base == 0.0 {
            return image.scaled(self.gain);
        }
        Texture::mix(Texture::grey(self.base), Texture::grey(self.base + self.gain), image)
    }
}
