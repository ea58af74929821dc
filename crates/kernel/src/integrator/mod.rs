//! Light transport algorithms, each an order of steps that any [`Device`] can run.

mod classify;
mod emitted;
mod mis;
mod next_event;
mod path;
mod scatter;
mod start;

pub use classify::Settle;
pub use mis::Heuristic;
pub use path::Shade;
pub use start::Start;

use crate::geometry::Query;
use crate::wave::Device;

/// The integrator's settings.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Settings {
    /// The most times a path scatters.
    pub max_bounces: u32,
    /// How many times a path scatters before Russian roulette may end it.
    pub roulette_start: u32,
    /// The light samples at each vertex; 0 without next-event estimation, or if there is nothing to sample.
    pub shadow_rays: u32,
    /// How light samples and scattered rays share the light that both can find.
    pub heuristic: Heuristic,
    /// Camera rays pass through emitters and see a black sky.
    pub hide_emitters: bool,
}

/// Advances every path of a wave by one bounce, and starts new ones in the place of those that ended.
/// A batch is done when all its samples are started and the queue is empty.
pub fn advance(device: &mut impl Device) {
    device.refill(Start);
    device.trace(Query::Closest);
    device.trace(Query::Shadow);
    device.visit(Settle);
    device.shade(Shade);
}
