//! [`Traversal`], the choice among the methods that need no preparation: searches, sweeps and breadth-first
//! batches.

use super::cost::{Batches, LaneCosts, THREADS};
use super::sample::Sample;
use crate::Method;
use crate::engine::batch::levels;
use crate::support::parallel::real;

/// With unequal weights, paths can have more edges than the sample suggests. So batches are chosen only if
/// their estimate beats that of searches by this factor.
const LEAST_GAIN: f64 = 1.3;

/// A way along the edges, and what it is expected to take.
#[derive(Clone, Copy)]
pub(crate) struct Traversal {
    pub(crate) method: Method,
    pub(crate) nanos: f64,
    /// The steps after which a batch gives way to searches.
    pub(crate) patience: usize,
}

impl Traversal {
    pub(crate) fn best(
        lane: LaneCosts,
        sample: Sample,
        source_count: usize,
        may_batch: bool,
    ) -> Self {
        let by_search = real(source_count.next_multiple_of(THREADS)) * lane.search_nanos(sample);
        let mut best = Self { method: Method::Search, nanos: by_search, patience: 0 };
        let mut offer = |method: Method, batches: Batches| {
            let least_gain = if sample.is_uniform() { 1.0 } else { LEAST_GAIN };
            if may_batch && batches.nanos() < best.nanos.min(by_search / least_gain) {
                let patience = batches.patience(by_search);
                best = Self { method, nanos: batches.nanos(), patience };
            }
        };
        offer(Method::Sweep, Batches::of_sweeps(lane, sample, source_count));
        if sample.is_uniform() && sample.depth <= levels::MOST_DEPTH {
            offer(Method::BreadthFirst, Batches::of_levels(sample, source_count));
        }
        best
    }
}
