//! Picks a method, and does the part of it that is the same for all sources.

pub(crate) mod cost;
pub(crate) mod estimate;
mod outlook;
pub(crate) mod report;
pub(crate) mod sample;

use super::batch::Traversal;
use super::eliminate::hierarchy::Hierarchy;
use super::eliminate::{Reduced, eliminate};
use super::search::lists::SearchLists;
use super::{Edges, LaneRules, Method, Request, Stop, pieces};
use crate::kernel::Lane;
use estimate::{Crossing, Estimate};
use outlook::Outlook;

/// The method that a test wants, whatever it costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Forced {
    #[default]
    No,
    #[cfg(test)]
    Search,
    #[cfg(test)]
    Dense,
    /// Where there are any.
    #[cfg(test)]
    Pieces,
    #[cfg(test)]
    Elimination { core_size: usize },
    /// By levels if the weights allow it and it `may_use_bits`, or else by sweeps.
    #[cfg(test)]
    Batches { may_use_bits: bool, patience: usize },
    #[cfg(test)]
    SweptCore { core_size: usize, patience: usize },
}

pub(super) enum Prepared<L: Lane> {
    Dense,
    Hierarchy(Hierarchy<L>),
    Pieces(Vec<Vec<usize>>),
    Lists(SearchLists<L>, Traversal),
}

pub(super) fn prepare<L: Lane>(
    lane: L,
    edges: &dyn Edges<L::Value>,
    rules: LaneRules<'_, L::Value>,
    request: Request<'_, '_>,
) -> Result<Prepared<L>, Stop> {
    let (node_count, progress) = (edges.node_count(), request.progress);
    let lists = |traversal: Traversal| {
        if const { L::IS_SIGNED } {
            return Err(Stop::Unfit);
        }
        let lists = SearchLists::new(lane, edges, &[], rules.lookahead, progress)?;
        Ok(Prepared::Lists(lists, traversal))
    };
    let hierarchy = |reduced: Reduced<L::Value>, crossing: Crossing| {
        let source_count = request.sources.len();
        Ok(Prepared::Hierarchy(Hierarchy::new(lane, reduced, crossing, source_count, progress)?))
    };
    let estimate = Estimate::of::<L>(edges, rules, request)?;
    let search = Traversal { method: Method::Search, ..estimate.traversal };
    #[cfg(test)]
    let reduce_to = |size: usize| eliminate(lane, edges, |step| step.nodes_left > size, progress);
    match request.forced {
        _ if rules.needs_search => return lists(search),
        Forced::No => {}
        #[cfg(test)]
        Forced::Dense => return Ok(Prepared::Dense),
        #[cfg(test)]
        Forced::Pieces => {
            return Ok(pieces::split(edges, node_count - 1, progress)?
                .map_or(Prepared::Dense, Prepared::Pieces));
        }
        #[cfg(test)]
        Forced::Batches { may_use_bits, patience } if L::HAS_BATCHES => {
            let by_bits = may_use_bits && rules.spread == super::Spread::Equal;
            let method = if by_bits { Method::BreadthFirst } else { Method::Sweep };
            return lists(Traversal { method, patience, ..search });
        }
        #[cfg(test)]
        Forced::Search | Forced::Batches { .. } => return lists(search),
        #[cfg(test)]
        Forced::SweptCore { core_size, patience } if L::HAS_BATCHES => {
            return hierarchy(reduce_to(core_size)?, Crossing::Swept { patience });
        }
        #[cfg(test)]
        Forced::Elimination { core_size } | Forced::SweptCore { core_size, .. } => {
            return hierarchy(reduce_to(core_size)?, Crossing::Closed);
        }
    }

    if estimate.may_gain_by_pieces()
        && let Some(groups) = pieces::split(edges, node_count / 4 * 3, progress)?
    {
        return Ok(Prepared::Pieces(groups));
    }
    // Only trying tells how small the core gets.
    if let Some(outlook) = Outlook::of::<L>(&estimate, edges) {
        let reduced = eliminate(lane, edges, |step| outlook.is_worthwhile::<L>(step), progress)?;
        if let Some(crossing) = estimate.crossing::<L>(&reduced) {
            return hierarchy(reduced, crossing);
        }
    }
    if estimate.prefers_matrix_to_traversal() {
        Ok(Prepared::Dense)
    } else {
        lists(estimate.traversal)
    }
}
