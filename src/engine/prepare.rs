//! Picks a method, and does the part of it that is the same for all sources.

use super::cost::{Estimate, hierarchy_nanos};
use super::eliminate::{Reduced, eliminate};
use super::hierarchy::Hierarchy;
use super::lists::SearchLists;
use super::{Edges, LaneRules, Request, Stop, pieces};
use crate::kernel::Lane;
use crate::support::parallel::real;

/// The methods that are right for a lane's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Methods {
    Any,
    /// Each distance must be the sum along one path, edge by edge.
    SearchOnly,
    /// There are negative edges and no lookahead, so a search could take quadratic time.
    NoSearch,
}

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
}

pub(super) enum Prepared<L: Lane> {
    Dense,
    Hierarchy(Hierarchy<L>),
    Pieces(Vec<Vec<usize>>),
    Search(SearchLists<L>),
}

pub(super) fn prepare<L: Lane>(
    lane: L,
    edges: &dyn Edges<L::Value>,
    rules: LaneRules<'_, L::Value>,
    request: Request<'_, '_>,
) -> Result<Prepared<L>, Stop> {
    let (node_count, progress) = (edges.node_count(), request.progress);
    let search = || match rules.methods {
        Methods::NoSearch => Err(Stop::Unfit),
        _ => Ok(Prepared::Search(SearchLists::new(lane, edges, &[], rules.lookahead, progress)?)),
    };
    let hierarchy = |reduced: Reduced<L::Value>| {
        progress.expect(hierarchy_nanos::<L>(&reduced, real(request.sources.len())));
        Ok(Prepared::Hierarchy(Hierarchy::new(lane, reduced, progress)?))
    };
    match request.forced {
        _ if rules.methods == Methods::SearchOnly => return search(),
        Forced::No => {}
        #[cfg(test)]
        Forced::Search => return search(),
        #[cfg(test)]
        Forced::Dense => return Ok(Prepared::Dense),
        #[cfg(test)]
        Forced::Pieces => {
            return Ok(pieces::split(edges, node_count - 1, progress)?
                .map_or(Prepared::Dense, Prepared::Pieces));
        }
        #[cfg(test)]
        Forced::Elimination { core_size } => {
            return hierarchy(eliminate(
                lane,
                edges,
                |step| step.nodes_left > core_size,
                progress,
            )?);
        }
    }

    let estimate = Estimate::of::<L>(edges, request)?;
    if estimate.may_gain_by_pieces()
        && let Some(groups) = pieces::split(edges, node_count / 4 * 3, progress)?
    {
        return Ok(Prepared::Pieces(groups));
    }
    // Only trying tells how small the core gets.
    if estimate.may_gain_by_elimination::<L>() {
        let reduced = eliminate(lane, edges, |step| estimate.is_worthwhile::<L>(step), progress)?;
        if estimate.prefers_hierarchy::<L>(&reduced) {
            return hierarchy(reduced);
        }
    }
    if estimate.prefers_matrix_to_search() { Ok(Prepared::Dense) } else { search() }
}
