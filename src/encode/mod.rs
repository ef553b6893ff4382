//! Converts a user's weights to the narrowest number type that can hold the distances, and back.
//!
//! A *lane* is a number type in which the engine computes sums. A [`codec`] converts between weights and one
//! lane, and a graph with its codec is a [`rung`]. The *ladder* is the sequence of rungs for a weight type,
//! narrowest first. Every call passes a [`Task`], which is run on one rung after another until a lane holds
//! all the distances that the task needs.
//!
//! | Weights | Rungs |
//! |---|---|
//! | Integers, durations and pairs | [`whole`]: `u8` to `u64`; [`exact`] |
//! | Floats | [`whole`], if they are whole numbers, or if one is negative and all are multiples of one unit; [`float`]; [`exact`] |
//! | Any other type | [`custom`]: first by any method, and after an overflow by searches |
//!
//! Built-in weights are read through [`edge_values`] as plain numbers, so that their rungs compile once, in
//! this crate. A graph with a cycle that is negative by rounding alone gets a [`Padding`], and is then solved
//! with [`exact`] sums. [`prepare_for_queries`] keeps an encoded graph for later calls.

pub(crate) mod codec;
pub(crate) mod custom;
pub(crate) mod edge_values;
pub(crate) mod exact;
pub(crate) mod float;
mod potentials;
pub(crate) mod rung;
mod survey;
pub(crate) mod whole;
pub(crate) mod widths;

pub(crate) use rung::{EncodedRow, Encoding, Rung};

use crate::engine::Stop;
use crate::engine::plan::{ByCost, Planner};
use crate::graph::{Adjacency, Shape};
use crate::kernel::Simd;
use crate::support::progress::Progress;
use crate::weight::layout::{self, Family};
use crate::weight::rounding::Rounding;
use crate::{Error, Weight};
use codec::Codec;
use edge_values::ErasedGraph;
use exact::Padding;
use rung::Encoded;

/// What a task will do in its lane.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// Find this many rows. The number determines how much time a narrower lane can save.
    Rows(usize),
    /// Keep the encoded graph for later calls. The lane then has to hold the total of every path.
    Queries { needs_exact_sums: bool },
}

impl Purpose {
    fn is_queries(self) -> bool {
        matches!(self, Self::Queries { .. })
    }
}

/// Work on the lane values of a graph that has no negative cycle.
pub(crate) trait Task {
    fn purpose(&self) -> Purpose;

    /// Does the work on this rung. On failure, the task must be ready to be tried on the next rung.
    fn attempt(&mut self, rung: &dyn Rung, typed: Encoding<'_>) -> Result<(), Stop>;
}

impl<F: FnMut(&dyn Rung, Encoding<'_>) -> Result<(), Stop>> Task for (Purpose, F) {
    fn purpose(&self) -> Purpose {
        self.0
    }

    fn attempt(&mut self, rung: &dyn Rung, typed: Encoding<'_>) -> Result<(), Stop> {
        self.1(rung, typed)
    }
}

/// The choices that affect only speed. Tests override them, to reach every method and lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    pub(crate) simd: Simd,
    pub(crate) planner: &'static dyn Planner,
    /// The size in bytes of the first whole-number lane to try.
    pub(crate) first_lane: Option<usize>,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { simd: Simd::detect(), planner: &ByCost, first_lane: None }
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
    if const { layout::may_be_custom::<W>() } && layout::is_custom::<W>() {
        ladder.custom(graph).map(|()| Rounding::Nearest)
    } else if const { is_short_integer::<W>() } {
        ladder
            .short_integers(ErasedGraph::new(graph.shape, &graph.weights))
            .map(|()| Rounding::Nearest)
    } else {
        ladder.built_in(ErasedGraph::new(graph.shape, &graph.weights))
    }
}

/// Calls `copy` on each rung that can be kept for later calls, narrowest first, and returns its first
/// success.
pub(crate) fn prepare_for_queries<T>(
    graph: ErasedGraph<'_>,
    needs_exact_sums: bool,
    tuning: Tuning,
    progress: &Progress<'_>,
    copy: &dyn Fn(Encoding<'_>) -> Result<T, Stop>,
) -> Result<T, Error> {
    let mut found = None;
    let task = &mut (Purpose::Queries { needs_exact_sums }, |_: &dyn Rung, rung: Encoding<'_>| {
        copy(rung).map(|copy| found = Some(copy))
    });
    Ladder { shape: graph.shape, task, tuning, progress }.built_in(graph)?;
    Ok(found.expect("the task is finished"))
}

/// Runs a task on the top rung, whose searches find the routes behind rounded distances. The edges must be a
/// subset of those of a graph that [`climb`] has solved.
pub(crate) fn on_top_rung<W: Weight>(
    graph: Adjacency<'_, W>,
    task: &mut dyn Task,
    progress: &Progress<'_>,
) -> Result<(), Error> {
    let mut ladder = Ladder { shape: graph.shape, task, tuning: Tuning::default(), progress };
    if const { layout::may_be_custom::<W>() } && layout::is_custom::<W>() {
        ladder.custom_again(graph)
    } else if const { is_short_integer::<W>() } {
        ladder.exact_short_integers(ErasedGraph::new(graph.shape, &graph.weights))
    } else {
        let graph = ErasedGraph::new(graph.shape, &graph.weights);
        ladder.exact(graph, &Padding::default()).or_else(|error| ladder.padded(graph, error))
    }
}

/// Whether the weight is an integer of up to 64 bits. Those have a shorter ladder, so a program that has
/// no other weights links none of the code for floats and big sums.
const fn is_short_integer<W: Weight>() -> bool {
    matches!(layout::built_in_family::<W>(), Family::Integer) && size_of::<W>() <= size_of::<u64>()
}

/// The variant of [`Encoding`] for a rung. A task gets the rung as a `dyn Rung` too, because a `match` that
/// made one from the variant would link every lane into every program.
type Typed<'r, C> = fn(&'r Encoded<'r, C>) -> Encoding<'r>;

/// Offers rungs to a task in turn. The methods for each kind of rung are in that rung's file.
struct Ladder<'a, 'p> {
    shape: Shape<'a>,
    task: &'a mut dyn Task,
    tuning: Tuning,
    progress: &'a Progress<'p>,
}

impl Ladder<'_, '_> {
    fn short_integers(&mut self, graph: ErasedGraph<'_>) -> Result<(), Error> {
        if self.integers(graph)? { Ok(()) } else { self.exact_short_integers(graph) }
    }

    fn built_in(&mut self, graph: ErasedGraph<'_>) -> Result<Rounding, Error> {
        self.unpadded(graph).or_else(|error| self.padded(graph, error).map(|()| Rounding::Once))
    }

    /// Tries again after an error, if that is a cycle which may be negative by rounding alone.
    fn padded(&mut self, graph: ErasedGraph<'_>, error: Error) -> Result<(), Error> {
        let padding = graph.exactly(|graph| match &error {
            Error::NegativeCycle { cycle, .. } if exact::may_be_rounding(graph, cycle)? => {
                Padding::find(graph, self.progress)
            }
            _ => Err(error),
        })?;
        self.exact(graph, &padding)
    }

    fn unpadded(&mut self, graph: ErasedGraph<'_>) -> Result<Rounding, Error> {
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

    /// Offers a rung to the task, and says whether it did its work there.
    fn offer<'r, C: Codec>(
        &mut self,
        rung: &'r Encoded<'r, C>,
        typed: Typed<'r, C>,
    ) -> Result<bool, Error> {
        match self.task.attempt(rung, typed(rung)) {
            Ok(()) => Ok(true),
            Err(Stop::Lost { .. } | Stop::Unfit) => Ok(false),
            Err(Stop::Failed(error)) => Err(error),
        }
    }

    /// Offers a rung that has none above it.
    fn offer_last<'r, C: Codec>(
        &mut self,
        rung: &'r Encoded<'r, C>,
        typed: Typed<'r, C>,
    ) -> Result<(), Error> {
        self.task.attempt(rung, typed(rung)).map_err(Stop::into_error)
    }
}
