//! Chooses a method for a job, from the shape of the graph and without reading any lane value.
//!
//! A [`sample`] of the graph gives an [`estimate`] of each method's [`cost`]. Whether a graph falls into
//! pieces, and how far an elimination gets, can only be found out by trying. So a [`Choice`] lists the
//! methods to try in turn.

pub(crate) mod cost;
mod estimate;
mod forecast;
pub(super) mod report;
pub(crate) mod sample;
mod traversal;

pub(crate) use traversal::Traversal;

use std::fmt::Debug;
use std::panic::RefUnwindSafe;

use super::eliminate::{Reduction, Removal};
use super::{Method, Request, Unweighted, WeightClass};
use crate::Error;
use cost::LaneCosts;
use estimate::Estimate;
use forecast::EliminationForecast;

/// What a planner is told.
pub(crate) struct Job<'a, 'p> {
    pub(crate) graph: &'a dyn Unweighted,
    pub(crate) request: Request<'a, 'p>,
    pub(crate) lane: LaneCosts,
    pub(crate) weight_class: WeightClass,
    /// See [`LaneRules::needs_search`](super::LaneRules::needs_search).
    pub(crate) needs_search: bool,
    /// Whether the lane can run batches of sources. A lane with negative values never can.
    pub(crate) has_batches: bool,
    /// Whether the matrix is likely to be symmetric, so that only half of it needs computing.
    pub(crate) seems_symmetric: bool,
}

/// The methods to try, in order. The default is the whole matrix at once.
#[derive(Default)]
pub(crate) struct Choice {
    /// Solve the unconnected pieces apart, if none has more nodes than this.
    pub(crate) largest_piece: Option<usize>,
    /// Drop the useless edges and plan afresh, if no more than so many are left.
    pub(crate) most_pruned_edges: Option<usize>,
    pub(crate) elimination: Option<Box<dyn EliminationPolicy>>,
    /// Follow the edges, in place of closing the whole matrix.
    pub(crate) traversal: Option<Traversal>,
    /// Whether the closure of the whole matrix looks for steps to skip.
    pub(crate) skips_steps: bool,
}

/// How far an elimination goes, and what follows it.
pub(crate) trait EliminationPolicy {
    fn is_worthwhile(&self, removal: &Removal) -> bool;

    /// `None` if the core is still so large that the next method is better.
    fn crossing(&self, reduction: Reduction) -> Option<Crossing>;
}

/// How paths get across the core that an elimination leaves.
#[derive(Clone, Copy)]
pub(crate) enum Crossing {
    /// By its matrix of distances.
    Closed,
    /// By sweeps, which give way to searches after so many steps.
    Swept { patience: usize },
}

pub(crate) trait Planner: Debug + Sync + RefUnwindSafe {
    fn choose(&self, job: &Job<'_, '_>) -> Result<Choice, Error>;
}

/// Chooses what it expects to be quickest.
#[derive(Debug)]
pub(crate) struct ByCost;

impl Planner for ByCost {
    fn choose(&self, job: &Job<'_, '_>) -> Result<Choice, Error> {
        let estimate = Estimate::of(job)?;
        if job.needs_search {
            let search = Traversal { method: Method::Search, ..estimate.traversal };
            return Ok(Choice { traversal: Some(search), ..Choice::default() });
        }
        Ok(Choice {
            most_pruned_edges: estimate.most_pruned_edges(job),
            skips_steps: job.lane.skipping_pays(estimate.sample.whole.nodes),
            largest_piece: estimate
                .may_gain_by_pieces()
                .then_some(estimate.sample.whole.nodes / 4 * 3),
            elimination: EliminationForecast::of(estimate, job.graph)
                .map(|forecast| Box::new(forecast) as _),
            traversal: (!estimate.prefers_matrix_to_traversal()).then_some(estimate.traversal),
        })
    }
}
