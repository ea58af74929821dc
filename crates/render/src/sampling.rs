//! The ways in which one compiled scene is sampled: for its picture, for a layer, or for a lesson.

use etendue_kernel::SceneView;
use etendue_kernel::integrator::{Flow, Follow, Hemisphere, Settings, View};

use crate::guiding::Lesson;

/// How the scene is sampled.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sampling {
    /// The sample count for which the stratified pattern is cut; by default the scene's.
    pub strata: Option<u32>,
    /// What to show in place of the integrator's picture.
    pub view: Option<View>,
}

impl Sampling {
    /// The same for any sample count.
    pub const LESSON: Self = Self { strata: Some(Lesson::SPP), view: None };

    pub fn fit(self, mut scene: SceneView) -> SceneView {
        scene.sampler = self.strata.map_or(scene.sampler, |spp| scene.sampler.for_count(spp));
        if let Some(view) = self.view {
            let flow = if matches!(view, View::Albedo | View::Backdrop) { Flow::Shade } else { Flow::Show };
            scene.features.media &= flow == Flow::Shade;
            scene.features.boundaries &= flow == Flow::Shade;
            scene.settings = Settings {
                flow,
                view,
                follow: Follow::All,
                hemisphere: Hemisphere::Bsdf,
                max_bounces: (view != View::Backdrop).into(),
                roulette_start: u32::MAX,
                shadow_rays: 0,
                light_samples: 0,
                hide_sky: false,
                ..scene.settings
            };
        }
        scene
    }
}
