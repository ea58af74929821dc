//! Light transport algorithms, each an order of steps that any [`Device`] can run.

mod absorption;
mod classify;
mod emitted;
mod hemisphere;
mod mis;
mod next_event;
mod path;
mod scatter;
mod settings;
mod start;
mod view;

pub use classify::Settle;
pub use mis::{Heuristic, Weighing};
pub use path::Shade;
pub use settings::{Follow, Hemisphere, Settings, View};
pub use start::Start;
pub use view::Show;

use crate::geometry::Query;
use crate::wave::Device;

/// Advances every path of a wave by one bounce, and starts new ones in the place of those that ended.
/// A batch is done when all its samples are started and the queue is empty.
pub fn advance(settings: &Settings, device: &mut impl Device) {
    device.refill(Start);
    device.trace(Query::Closest);
    device.trace(Query::Shadow);
    device.visit(Settle);
    if settings.view == View::Light { device.shade(Shade) } else { device.shade(Show) }
}
