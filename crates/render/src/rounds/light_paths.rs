//! Tracing a round's light paths, and keeping what they leave for its camera paths.

use etendue_kernel::SceneView;
use etendue_kernel::bsdf::Parameters;
use etendue_kernel::integrator::{LightVertex, Settings, Strategy};
use etendue_kernel::round::{Chore, Counter, Photon, PhotonMap, Spot, VertexCache};

use super::rig::{Array, Rig, numbered};
use super::tickets::{Key, Tickets};
use crate::Error;

/// The vertices or photons for each path that there is room for at first.
const ROOM_A_PATH: u32 = 4;

pub struct Vertices {
    vertices: Array<LightVertex>,
    models: Array<Parameters>,
}

impl Vertices {
    pub fn new(rig: &mut dyn Rig, capacity: u32) -> Result<Self, Error> {
        Ok(Self { vertices: Array::new(rig, capacity)?, models: Array::new(rig, capacity)? })
    }

    pub fn cache(&self, paths: u32) -> VertexCache {
        VertexCache { paths, vertices: self.vertices.buffer(), models: self.models.buffer(), ..VertexCache::default() }
    }
}

struct Photons {
    arrived: Array<Photon>,
    photons: Array<Photon>,
    spots: Array<Spot>,
    tickets: Tickets,
}

impl Photons {
    fn new(rig: &mut dyn Rig, capacity: u32) -> Result<Self, Error> {
        let (arrived, photons) = (Array::new(rig, capacity)?, Array::new(rig, capacity)?);
        Ok(Self { arrived, photons, spots: Array::new(rig, capacity)?, tickets: Tickets::new(rig, capacity)? })
    }
}

pub struct LightPaths {
    settings: Settings,
    /// The most paths of a round that leave vertices.
    cached: u32,
    vertices: Vertices,
    vertex_tickets: Tickets,
    photons: Photons,
    starts: Array<u32>,
    cell_bits: u32,
}

impl LightPaths {
    /// For rounds of which so many paths leave vertices, and so many leave photons.
    pub fn new(rig: &mut dyn Rig, settings: Settings, cached: u32, merged: u32) -> Result<Self, Error> {
        let cell_bits = (ROOM_A_PATH * merged).next_power_of_two().ilog2().max(12);
        Ok(Self {
            settings,
            cached,
            vertices: Vertices::new(rig, ROOM_A_PATH * cached)?,
            vertex_tickets: Tickets::new(rig, ROOM_A_PATH * cached)?,
            photons: Photons::new(rig, ROOM_A_PATH * merged)?,
            starts: Array::new(rig, (1 << cell_bits) + 1)?,
            cell_bits,
        })
    }

    /// The vertices that a light path leaves, from paths that no round has.
    pub fn survey(&mut self, rig: &mut dyn Rig, scene: &SceneView, counters: &Array<u32>) -> Result<f32, Error> {
        let (mut scene, paths) = (*scene, self.cached.min(4096));
        scene.settings = Settings { joins_lens: false, strategy: Strategy::ANY, ..self.settings };
        (scene.round.first_path, scene.round.counts.merges) = (1 << 61, 0.0);
        scene.round.cache = VertexCache { paths, ..VertexCache::default() };
        rig.flow(&scene, numbered(0, paths))?;
        Ok(counters.read(rig, Counter::COUNT as u32)?[Counter::Vertices as usize] as f32 / paths as f32)
    }

    /// Traces the paths, and gives `scene` their cache and map. Returns the rays traced.
    pub fn trace(
        &mut self,
        rig: &mut dyn Rig,
        scene: &mut SceneView,
        counters: &Array<u32>,
        paths: u32,
    ) -> Result<u64, Error> {
        let (mut settings, mut rays, cached) = (self.settings, 0, paths.min(self.cached));
        let (vertices, photons) = loop {
            self.lend(scene, cached);
            counters.clear(rig, Counter::NonFinite as u32)?;
            rays += rig.flow(&SceneView { settings, ..*scene }, numbered(0, paths))?;
            let counts = counters.read(rig, Counter::COUNT as u32)?;
            let (vertices, photons) = (counts[Counter::Vertices as usize], counts[Counter::Photons as usize]);
            if !self.grow(rig, vertices, photons)? {
                break (vertices, photons);
            }
            // The same paths are traced again, but their light has reached the film already.
            settings.joins_lens = false;
        };
        if vertices > 0 {
            self.vertex_tickets.sort(rig, scene, vertices, Key::Path(cached))?;
        }
        if photons > 0 {
            self.photons.tickets.sort(rig, scene, photons, Key::Path(paths))?;
            self.photons.tickets.sort(rig, scene, photons, Key::Cell(1 << self.cell_bits))?;
        }
        self.lend(scene, if vertices > 0 { cached } else { 0 });
        let round = &mut scene.round;
        (round.cache.tickets, round.map.tickets) =
            (round.cache.tickets.truncated(vertices), round.map.tickets.truncated(photons));
        if photons > 0 {
            rig.chore(scene, Chore::ShelvePhoton, photons + 1)?;
        }
        Ok(rays)
    }

    fn lend(&self, scene: &mut SceneView, cached: u32) {
        scene.round.cache = VertexCache { tickets: self.vertex_tickets.buffer(), ..self.vertices.cache(cached) };
        scene.round.map = PhotonMap {
            radius: scene.round.map.radius,
            arrived: self.photons.arrived.buffer(),
            tickets: self.photons.tickets.buffer(),
            photons: self.photons.photons.buffer(),
            spots: self.photons.spots.buffer(),
            starts: self.starts.buffer(),
            cell_bits: self.cell_bits,
        };
    }

    /// Makes room for so many, and tells whether there was too little.
    fn grow(&mut self, rig: &mut dyn Rig, vertices: u32, photons: u32) -> Result<bool, Error> {
        let (more_vertices, more_photons) =
            (vertices > self.vertices.vertices.len(), photons > self.photons.arrived.len());
        if more_vertices {
            let capacity = vertices + vertices / 4;
            (self.vertices, self.vertex_tickets) = (Vertices::new(rig, capacity)?, Tickets::new(rig, capacity)?);
        }
        if more_photons {
            self.photons = Photons::new(rig, photons + photons / 4)?;
        }
        Ok(more_vertices || more_photons)
    }
}
