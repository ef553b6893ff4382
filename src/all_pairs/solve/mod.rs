//! Carries a weighted graph into the narrowest lane that is exact for it, and the rows back out.
//!
//! | Weights | Lanes, each tried if the one before saturates |
//! |---|---|
//! | Integers | [`whole`]: `u8`, `u16`, `u32`, `u64`; then [`generic`] |
//! | Floats whose sums are whole | [`whole`]; then [`float`] |
//! | Other floats | [`float`] |
//! | Pairs with a float | [`fixed`] |
//! | Anything else | [`generic`] |

mod diameter;
mod fixed;
mod float;
mod generic;
mod job;
mod survey;
pub(crate) mod tiny;
mod whole;

pub(crate) use job::{Codec, Job, Tuning};
pub(crate) use survey::{Extremes, FloatSurvey};

use crate::all_pairs::cycles::{self, Rounding, Scale};
use crate::all_pairs::engine::Plan;
use crate::graph::Adjacency;
use crate::support::bits::BitMatrix;
use crate::support::progress::Progress;
use crate::weight::Kind;
use crate::{Error, Weight};

/// How the rows of a job were found.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Solved {
    pub(crate) plan: Plan,
    pub(crate) rounding: Rounding,
}

impl Solved {
    fn exactly(plan: Plan) -> Self {
        Self { plan, rounding: Rounding::Upward }
    }
}

/// Writes the shortest distances from the job's sources.
pub(crate) fn shortest<W: Weight>(job: &mut Job<'_, '_, W>) -> Result<Solved, Error> {
    // Constant conditions keep the other kinds' code out of the user's build.
    if const { matches!(W::KIND, Kind::Integer { .. }) } {
        integers(job)
    } else if const { matches!(W::KIND, Kind::Float { .. }) } {
        floats(job)
    } else if const { W::KIND.is_rounding_pair() } {
        fixed::solve(job, None)
    } else {
        others(job)
    }
}

/// [`shortest`] for a graph with no negative cycle, in which the `ignored` pairs may overflow.
pub(crate) fn shortest_except<W: Weight>(
    job: &mut Job<'_, '_, W>,
    ignored: &BitMatrix,
) -> Result<Solved, Error> {
    if const { W::KIND.is_rounding_pair() } {
        return fixed::solve(job, Some(ignored));
    }
    let rounding =
        if W::KIND.rounds() { rounding_for(job.graph, job.progress)? } else { Rounding::Upward };
    generic::solve_by_search(job, rounding, Some(ignored))
}

fn integers<W: Weight>(job: &mut Job<'_, '_, W>) -> Result<Solved, Error> {
    let extremes = Extremes::of(job.graph, job.progress, |_, _, weight| W::as_i64(weight))?;
    let plan = if extremes.least >= 0 {
        whole::solve(job, extremes, size_of::<u64>())?
    } else if whole::can_reweight(extremes.least, job.graph.node_count()) {
        whole::solve_reweighted(job, 1.0)?
    } else {
        None
    };
    match plan {
        Some(plan) => Ok(Solved::exactly(plan)),
        None if const { size_of::<W>() > size_of::<u32>() } => others(job),
        None => unreachable!("any path of 32-bit weights fits the u64 lane"),
    }
}

fn floats<W: Weight>(job: &mut Job<'_, '_, W>) -> Result<Solved, Error> {
    let FloatSurvey { extremes, are_whole } = FloatSurvey::of(job.graph, job.progress)?;
    if extremes.least >= 0.0 {
        if are_whole
            && let Some(plan) =
                whole::solve(job, extremes.map(|weight| f64::as_i64(&weight)), size_of::<W>() / 2)?
        {
            return Ok(Solved::exactly(plan));
        }
        return float::solve(job, extremes, Rounding::Nearest);
    }
    let scale = Scale::of(job.graph, job.progress)?;
    if let Some(quantum) = scale.float_quantum(float::digits::<W>())
        && !float::may_overflow(job, extremes)
    {
        match whole::solve_reweighted(job, quantum) {
            Ok(Some(plan)) => return Ok(Solved::exactly(plan)),
            // The cycle may be small enough to blame on rounding.
            Ok(None) | Err(Error::NegativeCycle { .. }) => {}
            Err(error) => return Err(error),
        }
    }
    let rounding = if cycles::has_clearly_none(job.graph, extremes.least, job.progress)? {
        Rounding::Upward
    } else {
        cycles::rule_out_at_scale(job.graph, &scale, job.progress)?
    };
    if float::may_overflow(job, extremes) {
        generic::solve(job, rounding)
    } else {
        float::solve(job, extremes, rounding)
    }
}

fn others<W: Weight>(job: &mut Job<'_, '_, W>) -> Result<Solved, Error> {
    let rounding = rounding_for(job.graph, job.progress)?;
    generic::solve(job, rounding)
}

/// Returns a negative cycle as an error, or else says how the graph's sums must be rounded.
pub(crate) fn rounding_for<W: Weight>(
    graph: Adjacency<'_, W>,
    progress: &Progress<'_>,
) -> Result<Rounding, Error> {
    if W::KIND == (Kind::Other { parts: 0, rounds: true }) {
        let reason =
            "a float can be paired only with built-in numbers, whose sums can be made exact";
        return Err(Error::InvalidArgument { reason: reason.to_owned() });
    }
    let zero = W::zero();
    let is_signed = graph.summarise(
        progress,
        false,
        |found, _, _, weight| found || *weight < zero,
        |a, b| a || b,
    )?;
    if is_signed { cycles::rule_out(graph, progress) } else { Ok(Rounding::Nearest) }
}
