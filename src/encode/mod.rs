//! Carries a user's weights into the narrowest lane that is right for them, and back.
//!
//! A [`codec`] does the carrying, and one ladder picks it for every call. A [`Task`] is offered one
//! [`Rung`] after another, until a lane holds all that it asks for.
//!
//! | Weights | Rungs |
//! |---|---|
//! | Integers, durations and pairs | [`whole`]: `u8` to `u64`; [`exact`] |
//! | Floats | [`whole`], if they are whole, or signed multiples of one unit; [`float`]; [`exact`] |
//! | Any other type | [`opaque`]: any method, and then a search |
//!
//! Built-in weights are read through a [`source`] of plain numbers, so that their rungs compile once,
//! in this crate. A cycle that is negative by rounding alone gets a [`Padding`], and then [`exact`] sums.
//! A lane can also be [`kept`] for later calls.

pub(crate) mod codec;
pub(crate) mod counted;
pub(crate) mod custom;
mod diameter;
pub(crate) mod exact;
pub(crate) mod float;
mod potentials;
mod rung;
pub(crate) mod source;
mod survey;
pub(crate) mod whole;
pub(crate) mod widths;

pub(crate) use rung::{EncodedRow, Rung};

use crate::engine::{Forced, Stop};
use crate::graph::{Adjacency, Shape};
use crate::kernel::Simd;
use crate::routing::network::Searcher;
use crate::support::progress::Progress;
use crate::weight::layout::{self, Family};
use crate::weight::rounding::Rounding;
use crate::{Error, Weight};
use codec::Codec;
use exact::Padding;
use rung::Encoded;
use source::BuiltIn;

/// Work on the lane values of a graph that has no negative cycle.
pub(crate) trait Task {
    /// The rows that it will find, which tells how much a narrower lane can save.
    fn row_count(&self) -> usize {
        0
    }

    /// Whether it will [keep](Rung::keep) the lane, which then has to hold every path.
    fn keeps_lane(&self) -> bool {
        false
    }

    /// Whether no sum may be rounded.
    fn needs_exact_sums(&self) -> bool {
        false
    }

    /// Does the work, or leaves it ready for another attempt.
    fn attempt(&mut self, rung: &dyn Rung) -> Result<(), Stop>;
}

impl<F: FnMut(&dyn Rung) -> Result<(), Stop>> Task for F {
    fn attempt(&mut self, rung: &dyn Rung) -> Result<(), Stop> {
        self(rung)
    }
}

/// The task of [keeping](Rung::keep) a graph.
pub(crate) struct Keep<'a, 'p> {
    closed: &'a [(u32, u32)],
    progress: &'a Progress<'p>,
    is_exact: bool,
    kept: Option<Box<dyn Searcher>>,
}

impl<'a, 'p> Keep<'a, 'p> {
    pub(crate) fn new(closed: &'a [(u32, u32)], progress: &'a Progress<'p>) -> Self {
        Self { closed, progress, is_exact: false, kept: None }
    }

    /// In a lane where no sum is rounded, so that their order cannot decide a tie.
    pub(crate) fn exactly(progress: &'a Progress<'p>) -> Self {
        Self { is_exact: true, ..Self::new(&[], progress) }
    }

    pub(crate) fn into_searcher(self) -> Box<dyn Searcher> {
        self.kept.expect("the task is finished")
    }
}

impl Task for Keep<'_, '_> {
    fn keeps_lane(&self) -> bool {
        true
    }

    fn needs_exact_sums(&self) -> bool {
        self.is_exact
    }

    fn attempt(&mut self, rung: &dyn Rung) -> Result<(), Stop> {
        self.kept = Some(rung.keep(self.closed, self.progress)?);
        Ok(())
    }
}

/// The choices that tests make for the planner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    pub(crate) simd: Simd,
    pub(crate) forced: Forced,
    /// The size in bytes of the first whole-number lane to try.
    pub(crate) first_lane: Option<usize>,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { simd: Simd::detect(), forced: Forced::No, first_lane: None }
    }
}

/// Runs a task on the narrowest lane that will do, or returns a negative cycle.
pub(crate) fn climb<W: Weight>(
    graph: Adjacency<'_, W>,
    task: &mut dyn Task,
    tuning: Tuning,
    progress: &Progress<'_>,
) -> Result<Rounding, Error> {
    let mut ladder = Ladder { shape: graph.shape, task, tuning, progress };
    if const { layout::may_be_opaque::<W>() } && layout::is_opaque::<W>() {
        ladder.opaque(graph).map(|()| Rounding::Nearest)
    } else {
        ladder.built_in(BuiltIn::new(graph.shape, &graph.weights))
    }
}

/// Runs a task on the top rung, where a search finds the paths that the distances were rounded from.
/// The edges must be among those of a graph that [`climb`] has solved.
pub(crate) fn on_top_rung<W: Weight>(
    graph: Adjacency<'_, W>,
    task: &mut dyn Task,
    progress: &Progress<'_>,
) -> Result<(), Error> {
    let mut ladder = Ladder { shape: graph.shape, task, tuning: Tuning::default(), progress };
    if const { layout::may_be_opaque::<W>() } && layout::is_opaque::<W>() {
        ladder.opaque_again(graph)
    } else {
        let graph = BuiltIn::new(graph.shape, &graph.weights);
        ladder.exact(graph, &Padding::default()).or_else(|error| ladder.padded(graph, error))
    }
}

/// Each kind of rung adds its methods in its own file.
struct Ladder<'a, 'p> {
    shape: Shape<'a>,
    task: &'a mut dyn Task,
    tuning: Tuning,
    progress: &'a Progress<'p>,
}

impl Ladder<'_, '_> {
    fn built_in(&mut self, graph: BuiltIn<'_>) -> Result<Rounding, Error> {
        self.climb(graph).or_else(|error| self.padded(graph, error).map(|()| Rounding::Once))
    }

    /// Tries again after an error, if that is a cycle which may be negative by rounding alone.
    fn padded(&mut self, graph: BuiltIn<'_>, error: Error) -> Result<(), Error> {
        let padding = graph.exactly(|graph| match &error {
            Error::NegativeCycle { cycle, .. } if exact::may_be_rounding(graph, cycle)? => {
                Padding::find(graph, self.progress)
            }
            _ => Err(error),
        })?;
        self.exact(graph, &padding)
    }

    fn climb(&mut self, graph: BuiltIn<'_>) -> Result<Rounding, Error> {
        let (is_done, rounding) = match graph.parts.family {
            Family::Float { digits } => self.floats(graph, digits)?,
            Family::Integer => (self.integers(graph)?, Rounding::Nearest),
            _ => (self.compounds(graph)?, Rounding::Nearest),
        };
        if !is_done {
            self.exact(graph, &Padding::default())?;
        }
        Ok(rounding)
    }

    fn try_rung<C>(&mut self, graph: BuiltIn<'_>, codec: C) -> Result<bool, Error>
    where
        C: for<'g> Codec<Graph<'g> = BuiltIn<'g>>,
    {
        self.offer(&Encoded { shape: graph.shape, graph, codec })
    }

    /// Offers a rung to the task, and says whether it did its work there.
    fn offer(&mut self, rung: &dyn Rung) -> Result<bool, Error> {
        match self.task.attempt(rung) {
            Ok(()) => Ok(true),
            Err(Stop::Lost { .. } | Stop::Unfit) => Ok(false),
            Err(Stop::Failed(error)) => Err(error),
        }
    }

    /// Offers a rung that has none above it.
    fn offer_last(&mut self, rung: &dyn Rung) -> Result<(), Error> {
        self.task.attempt(rung).map_err(|stop| match stop {
            Stop::Lost { from, to } => Error::overflow(from, to),
            Stop::Unfit => unreachable!("the top rungs can do every job"),
            Stop::Failed(error) => error,
        })
    }
}
