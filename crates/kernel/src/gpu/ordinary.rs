//! The usual settings, for which shading is compiled a second time. Registers are allotted for a whole entry point,
//! so a feature that a scene does not use would still slow it.

use crate::guiding::Guidance;
use crate::integrator::{Follow, Hemisphere, Settings, View};
use crate::sampler::{Pattern, Sampler};
use crate::texture::Textures;
use crate::{Buffer, Features, SceneView, Span};

impl SceneView<'_> {
    /// Whether [`SceneView::as_ordinary`] changes nothing.
    pub fn is_ordinary(&self) -> bool {
        let ordinary = self.as_ordinary(true);
        (ordinary.settings, ordinary.sampler.pattern, ordinary.features, ordinary.textures.procedural)
            == (self.settings, self.sampler.pattern, self.features, self.textures.procedural)
            && self.sky_motion.is_empty()
            && self.guidance.notes.is_empty()
    }

    /// The scene with the usual settings as constants. Unless it `is_guided`, it has no guidance.
    #[inline(always)]
    pub fn as_ordinary(&self, is_guided: bool) -> Self {
        let (follow, hemisphere, shadow_rays) = (Follow::All, Hemisphere::Bsdf, self.settings.shadow_rays.min(1));
        Self {
            settings: Settings {
                view: View::Light,
                follow,
                hemisphere,
                shadow_rays,
                light_samples: shadow_rays,
                every_light: false,
                ..self.settings
            },
            sampler: Sampler { pattern: Pattern::Sobol, ..self.sampler },
            features: Features {
                media: false,
                solid_textures: false,
                vertex_textures: false,
                principled: false,
                moving_instances: false,
                moving_lights: false,
                rounding: false,
                ..self.features
            },
            textures: Textures { procedural: false, ..self.textures },
            sky_motion: Span::default(),
            guidance: if is_guided {
                Guidance { notes: Buffer::default(), ..self.guidance }
            } else {
                Guidance::default()
            },
            ..*self
        }
    }
}
