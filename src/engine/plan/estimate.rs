//! Weighs the methods for one request against each other.

use super::cost::{self, Batches, SCAN_NANOS, SYMMETRIC_SHARE, closure_nanos};
use super::sample::{Sample, Size, seems_symmetric};
use crate::Error;
use crate::engine::batch::Traversal;
use crate::engine::eliminate::Reduced;
use crate::engine::{Edges, LaneRules, Request};
use crate::kernel::Lane;
use crate::support::parallel::real;

/// Sampling may take one part in this many of the time of the plainest plan.
const SAMPLING_SHARE: f64 = 200.0;

/// What a request would cost, as far as that can be known without doing any of it.
pub(super) struct Estimate {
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
    /// The best way along the edges as they are.
    pub(super) traversal: Traversal,
}

/// How a hierarchy crosses its core.
#[derive(Clone, Copy)]
pub(crate) enum Crossing {
    Closed,
    Swept { patience: usize },
}

impl Estimate {
    pub(super) fn of<L: Lane>(
        edges: &dyn Edges<L::Value>,
        rules: LaneRules<'_, L::Value>,
        request: Request<'_, '_>,
    ) -> Result<Self, Error> {
        let whole = Size { nodes: edges.node_count(), edges: edges.edge_count() };
        let source_count = request.sources.len();
        let bytes = usize::try_from(request.core_bytes).unwrap_or(usize::MAX);
        let value_limit = bytes / size_of::<L::Value>();
        let entry_limit = bytes / size_of::<(u32, L::Value)>();
        let panels_fit = request.keeps_rows || whole.nodes <= value_limit / (2 * L::WIDTH);
        let lists_fit = !request.keeps_rows || whole.edges <= entry_limit;
        let may_sweep = L::HAS_BATCHES && panels_fit && lists_fit;

        let matrix_fits = request.keeps_rows || whole.nodes <= value_limit.isqrt();
        let wants_all_rows = request.sources.iter().copied().eq(0..whole.nodes);
        let is_halved = !L::IS_OPAQUE && whole.nodes > 4 * L::DEPTH && seems_symmetric::<L>(edges)?;
        let closure_share = if is_halved { SYMMETRIC_SHARE } else { 1.0 };
        let by_matrix = if matrix_fits && wants_all_rows {
            closure_share * closure_nanos::<L>(whole.nodes)
        } else {
            f64::INFINITY
        };

        let sample = Sample::shallow(whole, rules.spread);
        let plainest = by_matrix.min(Traversal::best::<L>(sample, source_count, may_sweep).nanos);
        let sampling_nanos = (plainest / SAMPLING_SHARE).min(cost::listing_nanos(whole) / 10.0);
        let successors = |from: usize, list: &mut Vec<_>| edges.append_successors(from, list);
        let sample = sample.explored(&successors, request.sources, sampling_nanos / SCAN_NANOS)?;
        Ok(Self {
            sample,
            source_count,
            core_limit: value_limit.isqrt(),
            entry_limit,
            panels_fit,
            may_sweep,
            wants_all_rows,
            closure_share,
            by_matrix,
            traversal: Traversal::best::<L>(sample, source_count, may_sweep),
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

    /// The better way across the core, if it beats starting afresh.
    pub(super) fn crossing<L: Lane>(&self, reduced: &Reduced<L::Value>) -> Option<Crossing> {
        let (sources, core) = (real(self.source_count), reduced.core_size());
        let closed =
            self.closing_nanos::<L>(core.nodes) + sources * cost::crossing_nanos::<L>(reduced);
        let swept = self.sweeping_nanos::<L>(core);
        let sample = self.sample.of_core(core);
        let patience = Batches::of_sweeps::<L>(sample, self.source_count)
            .patience(sources * cost::search_nanos::<L>(sample));
        let descents = sources * cost::descent_nanos::<L>(reduced.descent_size());
        (closed.min(swept) + descents < self.plain_nanos()).then_some(if closed <= swept {
            Crossing::Closed
        } else {
            Crossing::Swept { patience }
        })
    }

    pub(super) fn closing_nanos<L: Lane>(&self, core: usize) -> f64 {
        if core <= self.core_limit {
            self.closure_share * closure_nanos::<L>(core)
        } else {
            f64::INFINITY
        }
    }

    pub(super) fn sweeping_nanos<L: Lane>(&self, core: Size) -> f64 {
        if self.may_sweep {
            Batches::of_sweeps::<L>(self.sample.of_core(core), self.source_count).nanos()
        } else {
            f64::INFINITY
        }
    }
}
