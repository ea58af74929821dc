//! Light transport algorithms, each an order of steps that any [`Device`] can run.

mod bidirectional;
mod classify;
mod emitted;
mod guided;
mod hemisphere;
mod media;
mod metropolis;
mod mis;
mod next_event;
mod path;
mod photon;
mod rounding;
mod scatter;
mod settings;
mod start;
mod vertex;
mod view;

pub use bidirectional::{Carry, Emit, Join, LightVertex, Marks, NearSide, Rivals, Scales, Strategy, Trail};
pub use classify::Settle;
pub use media::{Dim, Fly};
pub use metropolis::{Chain, Chains, Emphasis, Proposal, State, Verdict};
pub use mis::{Heuristic, Weighing};
pub use path::Shade;
pub use photon::Gather;
pub use settings::{Flow, Follow, Hemisphere, Settings, View};
pub use start::Start;
pub use view::Show;

use crate::SceneView;
use crate::geometry::Query;
use crate::wave::Device;

/// Advances every path of a wave by one bounce, and starts new ones in the place of those that ended.
/// A batch is done when all its samples are started and the queue is empty.
pub fn advance(scene: &SceneView, device: &mut impl Device) {
    let flow = scene.settings.flow;
    if flow == Flow::Carry {
        device.refill(Emit)
    } else {
        device.refill(Start)
    }
    device.trace(Query::Closest);
    if scene.features.boundaries {
        while device.trace_shadow_hits() {
            device.visit(Dim);
        }
    } else {
        device.trace(Query::Shadow);
        if scene.features.media {
            device.visit(Dim);
        }
    }
    device.visit(Settle);
    if scene.features.media {
        device.visit(Fly);
    }
    match flow {
        Flow::Shade => device.shade(Shade),
        Flow::Show => device.shade(Show),
        Flow::Carry => device.shade(Carry),
        Flow::Join => device.shade(Join),
        Flow::Gather => device.shade(Gather),
    }
}
