//! Compiling an edited scene from what is left of the one before.

use std::mem::take;

use etendue_kernel::geometry::Object;
use etendue_scene::Scene;

use super::change::have_same_sky;
use super::environment::Sky;
use super::geometry::Source;
use super::textures::TextureCompiler;
use super::{Bulk, Change, Compiled, Geometry, Stale, plan, settings};
use crate::bvh::KeptTrees;
use crate::film::PixelOrder;
use crate::{Error, Summary};

/// What an earlier compilation leaves that is still good; by default nothing.
#[derive(Default)]
pub struct Salvage {
    /// Of a scene with the same shapes in the same places.
    geometry: Option<Geometry>,
    pub textures: TextureCompiler,
    /// Its pixels are among those of `textures`.
    pub sky: Option<Sky>,
    stale: Stale,
}

impl Salvage {
    /// Gives an outline its primitives.
    pub fn complete(&mut self, outline: Geometry, sources: &[Source]) -> Result<Geometry, Error> {
        let Some(mut geometry) = self.geometry.take().filter(|earlier| earlier.inset == outline.inset) else {
            self.stale.note(Bulk::Shapes, true);
            self.stale.note(Bulk::Trees, true);
            return outline.filled(sources);
        };
        // Trees keep cut-outs in leaves of their own.
        if !geometry.objects.iter().map(Object::is_cut_out).eq(outline.objects.iter().map(Object::is_cut_out)) {
            geometry.kept_trees = KeptTrees::default();
            self.stale.note(Bulk::Trees, true);
        }
        geometry.objects = outline.objects;
        Ok(geometry)
    }
}

impl Compiled {
    /// Refuses a view whose integrator cannot draw this scene.
    pub fn check_view(&self, view: &Scene) -> Result<(), Error> {
        plan::check(view, &self.media)
    }

    /// Takes a checked view's camera, film, sampler, integrator and clock. After an error it must be compiled anew.
    pub fn set_view(&mut self, view: &Scene, summary: &mut Summary) -> Result<Stale, Error> {
        let mut stale = Stale::default();
        let order = PixelOrder::of(&view.film);
        if order != self.order {
            (self.order, self.pixels) = (order, order.table());
            stale.note(Bulk::Pixels, true);
        }
        (self.filter, self.sampler) = (settings::filter(view), settings::sampler(&view.sampler));
        let script = self.script.retake(view, order);
        if self.script.is_staged_like(&script, &self.geometry) {
            self.shot = script.reshoot(&self.shot, &self.geometry);
        } else {
            self.shot = script.shoot(&mut self.geometry, &mut self.sky, summary)?;
            self.note_posing(&mut stale);
        }
        self.script = script;
        self.look_around();
        summary.bytes = self.bytes();
        Ok(stale)
    }

    /// Goes from the `old` scene to a valid `new` one. After an error it must be compiled anew.
    pub fn update(&mut self, old: &Scene, new: &Scene, change: Change, summary: &mut Summary) -> Result<Stale, Error> {
        let geometry = Some(take(&mut self.geometry)).filter(|_| change != Change::Shapes);
        let mut salvage = Salvage { geometry, ..Salvage::default() };
        match take(&mut self.textures).resume() {
            Some(textures) => {
                (salvage.textures, salvage.sky) = (textures, have_same_sky(old, new).then(|| self.sky.clone()));
            }
            None => salvage.stale.note(Bulk::Texels, true),
        }
        let (compiled, figures) = Self::build(new, &mut salvage)?;
        (*self, *summary) = (compiled, Summary { tree: take(&mut summary.tree), ..figures });
        salvage.stale.note(Bulk::Looks, true);
        salvage.stale.note(Bulk::Pixels, old.film != new.film);
        self.note_posing(&mut salvage.stale);
        Ok(salvage.stale)
    }

    fn note_posing(&self, stale: &mut Stale) {
        stale.note(Bulk::Poses, true);
        stale.note(Bulk::Shapes, !self.geometry.deforming.is_empty());
        stale.note(Bulk::Trees, self.shot.geometry_moved);
    }
}
