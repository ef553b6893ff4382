//! [`Estimate`], which compares the costs of the methods for one request.

use super::cost::{self, Batches, LaneCosts, SCAN_NANOS, SYMMETRIC_SHARE};
use super::sample::{Sample, Size};
use super::{Crossing, Job, Traversal};
use crate::Error;
use crate::engine::eliminate::Reduction;
use crate::engine::prune::LIGHT_DEGREE;
use crate::support::parallel::real;

/// Sampling the graph may take the time of the best method that needs no preparation, divided by this.
const SAMPLING_SHARE: f64 = 200.0;

/// What a request would cost, as far as that can be known without doing any of it.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub(super) lane: LaneCosts,
    pub(super) sample: Sample,
    pub(super) source_count: usize,
    /// The most nodes of a closed core, and the most entries in the lists of an elimination.
    pub(super) core_limit: usize,
    pub(super) entry_limit: usize,
    pub(super) panels_fit: bool,
    may_sweep: bool,
    wants_all_rows: bool,
    closure_share: f64,
    by_matrix: f64,
    /// The best of the methods that follow the graph's edges without preparation.
    pub(super) traversal: Traversal,
}

impl Estimate {
    pub(super) fn of(job: &Job<'_, '_>) -> Result<Self, Error> {
        let Job { graph, lane, request, .. } = *job;
        let whole = graph.size();
        let source_count = request.sources.len();
        let bytes = usize::try_from(request.core_bytes).unwrap_or(usize::MAX);
        let value_limit = bytes / lane.value_bytes;
        let entry_limit = bytes / lane.entry_bytes;
        let panels_fit = request.keeps_rows || whole.nodes <= value_limit / (2 * lane.width);
        let lists_fit = !request.keeps_rows || whole.edges <= entry_limit;
        let may_sweep = job.has_batches && panels_fit && lists_fit;

        let matrix_fits = request.keeps_rows || whole.nodes <= value_limit.isqrt();
        let wants_all_rows = request.sources.iter().copied().eq(0..whole.nodes);
        let closure_share = if job.seems_symmetric { SYMMETRIC_SHARE } else { 1.0 };
        let by_matrix = if matrix_fits && wants_all_rows {
            closure_share * lane.closure_nanos(whole.nodes)
        } else {
            f64::INFINITY
        };

        let sample = Sample::shallow(whole, job.weight_class);
        let plainest = by_matrix.min(Traversal::best(lane, sample, source_count, may_sweep).nanos);
        let sampling_nanos = (plainest / SAMPLING_SHARE).min(cost::listing_nanos(whole) / 10.0);
        let sample = sample.explored(graph, request.sources, sampling_nanos / SCAN_NANOS)?;
        Ok(Self {
            lane,
            sample,
            source_count,
            core_limit: value_limit.isqrt(),
            entry_limit,
            panels_fit,
            may_sweep,
            wants_all_rows,
            closure_share,
            by_matrix,
            traversal: Traversal::best(lane, sample, source_count, may_sweep),
        })
    }

    pub(super) fn prefers_matrix_to_traversal(&self) -> bool {
        self.by_matrix <= self.traversal.nanos
    }

    /// The time of the best method that needs no preparation.
    pub(super) fn plain_nanos(&self) -> f64 {
        self.by_matrix.min(self.traversal.nanos)
    }

    pub(super) fn may_gain_by_pieces(&self) -> bool {
        let overhead = cost::splitting_nanos(self.sample.whole);
        self.wants_all_rows && overhead < self.traversal.nanos && 4.0 * overhead < self.by_matrix
    }

    /// The most edges that pruning may leave, if it is worth trying.
    pub(super) fn most_pruned_edges(&self, job: &Job<'_, '_>) -> Option<usize> {
        let Size { nodes, edges } = self.sample.whole;
        let most = self
            .lane
            .edges_worth_pruning_to(self.plain_nanos(), nodes)
            .min(edges / 4)
            .min(self.entry_limit);
        let has_room = most >= 3 * LIGHT_DEGREE * nodes / 2;
        (has_room
            && job.has_batches
            && self.prefers_matrix_to_traversal()
            && !self.sample.is_uniform()
            && !job.graph.is_lopsided())
        .then_some(most)
    }

    /// The cheaper way to cross the core, or `None` if it is quicker to discard the elimination.
    pub(super) fn crossing(&self, reduction: Reduction) -> Option<Crossing> {
        let (lane, sources, core) = (self.lane, real(self.source_count), reduction.core);
        let closed = self.closing_nanos(core.nodes) + sources * lane.crossing_nanos(reduction);
        let swept = self.sweeping_nanos(core);
        let sample = self.sample.of_core(core);
        let patience = Batches::of_sweeps(lane, sample, self.source_count)
            .patience(sources * lane.search_nanos(sample));
        let descents = sources * lane.descent_nanos(reduction.descent);
        (closed.min(swept) + descents < self.plain_nanos()).then_some(if closed <= swept {
            Crossing::Closed
        } else {
            Crossing::Swept { patience }
        })
    }

    pub(super) fn closing_nanos(&self, core: usize) -> f64 {
        if core <= self.core_limit {
            self.closure_share * self.lane.closure_nanos(core)
        } else {
            f64::INFINITY
        }
    }

    pub(super) fn sweeping_nanos(&self, core: Size) -> f64 {
        if self.may_sweep {
            Batches::of_sweeps(self.lane, self.sample.of_core(core), self.source_count).nanos()
        } else {
            f64::INFINITY
        }
    }
}
