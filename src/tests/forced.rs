//! [`Forced`], a planner that takes the method that a test wants, whatever it costs.

use crate::encode::Tuning;
use crate::engine::WeightClass;
use crate::engine::eliminate::{Reduction, Removal};
use crate::engine::plan::{ByCost, Choice, Crossing, EliminationPolicy, Job, Planner, Traversal};
use crate::support::parallel::real;
use crate::{Error, Method};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Forced {
    No,
    Search,
    Dense,
    /// With the nodes ordered, if they have an order, and useless steps skipped.
    Skipping,
    /// Without the useless edges, if a sample finds light ones.
    Pruned,
    /// Where there are any.
    Pieces,
    Elimination {
        core_size: usize,
    },
    /// By levels if the weights allow it and it `may_use_bits`, or else by sweeps.
    Batches {
        may_use_bits: bool,
        patience: usize,
    },
    SweptCore {
        core_size: usize,
        patience: usize,
    },
}

impl Forced {
    pub(super) fn tuning(self) -> Tuning {
        Tuning { planner: Box::leak(Box::new(self)), ..Tuning::default() }
    }
}

impl Planner for Forced {
    fn choose(&self, job: &Job<'_, '_>) -> Result<Choice, Error> {
        let (size, mut choice) = (job.graph.size(), Choice::default());
        let nanos = real(size.nodes * size.edges);
        let traversal =
            |method: Method, patience: usize| Some(Traversal { method, nanos, patience });
        match *self {
            _ if job.needs_search => return ByCost.choose(job),
            Self::No => return ByCost.choose(job),
            Self::Skipping => choice.skips_steps = true,
            Self::Pruned if job.has_batches => choice.most_pruned_edges = Some(usize::MAX),
            Self::Dense | Self::Pruned => {}
            Self::Pieces => choice.largest_piece = Some(size.nodes - 1),
            Self::Batches { may_use_bits, patience } if job.has_batches => {
                let by_bits = may_use_bits && job.weight_class == WeightClass::Equal;
                choice.traversal =
                    traversal(if by_bits { Method::BreadthFirst } else { Method::Sweep }, patience);
            }
            Self::Search | Self::Batches { .. } => choice.traversal = traversal(Method::Search, 0),
            Self::SweptCore { core_size, patience } if job.has_batches => {
                choice.elimination =
                    Some(Box::new(DownTo(core_size, Crossing::Swept { patience })));
            }
            Self::Elimination { core_size } | Self::SweptCore { core_size, .. } => {
                choice.elimination = Some(Box::new(DownTo(core_size, Crossing::Closed)));
            }
        }
        Ok(choice)
    }
}

/// An elimination to a core of this size.
struct DownTo(usize, Crossing);

impl EliminationPolicy for DownTo {
    fn is_worthwhile(&self, removal: &Removal) -> bool {
        removal.nodes_left > self.0
    }

    fn crossing(&self, _: Reduction) -> Option<Crossing> {
        Some(self.1)
    }
}
