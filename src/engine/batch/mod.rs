//! Finds rows by following the edges: by a search for each source, or for a batch of sources at once.
//!
//! Each of these methods adds up a path starting at its source, so they all give the same bits. The size of a
//! batch can therefore depend on the thread count, and a slow batch can be replaced by searches at any time,
//! without changing the result.

pub(super) mod levels;
pub(super) mod sweep;

use std::sync::atomic::{AtomicBool, Ordering};

use super::dense::strips::PlainRows;
use super::plan::Traversal;
use super::{Method, SearchLists, Sink, Stop};
use crate::Error;
use crate::kernel::Lane;
use crate::kernel::bit_lines::{CODES, MOST_WORDS};
use crate::support::lists::{Lists, id};
use crate::support::memory;
use crate::support::parallel::{self, real};
use crate::support::progress::Progress;
use levels::Levels;
use sweep::LineSweep;

/// Searches are handed out in jobs of about this long, which hides the cost of taking one.
const JOB_NANOS: usize = 20_000;
/// Reading a row costs this much for each node, however few were reached.
const ROW_NODE_NANOS: f64 = 0.1;

/// The budget of steps for each batch. Once one batch has exceeded it, all later sources are searched.
pub(super) struct Patience {
    steps: usize,
    is_lost: AtomicBool,
}

impl Patience {
    pub(crate) fn new(steps: usize) -> Self {
        Self { steps, is_lost: AtomicBool::new(false) }
    }

    /// Runs `work` with the budget of steps, and returns whether it finished within the budget.
    pub(super) fn lasts<E>(&self, work: impl FnOnce(usize) -> Result<bool, E>) -> Result<bool, E> {
        let is_done = !self.is_lost.load(Ordering::Relaxed) && work(self.steps)?;
        if !is_done {
            self.is_lost.store(true, Ordering::Relaxed);
        }
        Ok(is_done)
    }
}

/// The size of batches of at most `width` that keep all workers busy to the end.
pub(super) fn batch_size(source_count: usize, width: usize, workers: usize) -> usize {
    let batches = source_count.div_ceil(width).max(1).next_multiple_of(workers);
    source_count.div_ceil(batches).max(1)
}

/// Hands the sink the row of each source.
pub(crate) fn write_rows<L: Lane>(
    graph: &SearchLists<L>,
    Traversal { method, nanos, patience }: Traversal,
    sources: &[usize],
    progress: &Progress<'_>,
    sink: &Sink<'_, L::Value>,
) -> Result<(), Stop> {
    let reading = real(graph.edges.len()) * ROW_NODE_NANOS;
    let workers = parallel::workers_for(nanos + real(sources.len()) * reading);
    // Short lines keep more of a large graph in the cache.
    let words = if sources.len() <= 64 * parallel::thread_count() { 1 } else { MOST_WORDS };
    let width = match method {
        Method::Sweep => L::WIDTH,
        Method::BreadthFirst => 64 * words,
        _ => {
            JOB_NANOS
                / num_traits::cast(nanos / real(sources.len().max(1)) + reading)
                    .unwrap_or(JOB_NANOS)
                    .max(1)
        }
    };
    let (size, patience) =
        (batch_size(sources.len(), width.max(1), workers), Patience::new(patience));
    let heads =
        (method == Method::BreadthFirst).then(|| graph.edges.without_values()).transpose()?;
    graph.ensure_room_for_searches(workers.min(sources.len()))?;
    progress.expect(real(sources.len()));
    let new_batch = || match &heads {
        _ if const { !L::IS_VECTOR } || method == Method::Search => Ok(None),
        Some(heads) => Ok(Some(Batch::of_levels(graph, heads, words)?)),
        None => Ok(Some(Batch::Sweeps(
            LineSweep::new(graph)?,
            PlainRows::new(graph.lane, graph.edges.len())?,
        ))),
    };
    parallel::try_for_each(
        workers,
        sources.chunks(size).enumerate(),
        new_batch,
        |batch, (index, sources)| {
            let mut starts = Lists::with_capacity(sources.len(), sources.len())?;
            sources.iter().try_for_each(|&from| starts.push([(id(from), graph.lane.unit())]))?;
            let mut sink = |slot: usize, row: &[L::Value]| {
                sink(index * size + slot, row)?;
                Ok(progress.advance(1.0)?)
            };
            if const { L::IS_VECTOR }
                && let Some(batch) = batch
                && patience.lasts(|steps| batch.run(sources, &starts, steps, progress))?
            {
                return (0..sources.len())
                    .try_for_each(|slot| sink(slot, batch.row(graph.lane, slot)));
            }
            graph.search_each(&starts, progress, &mut sink)
        },
    )
}

/// The buffers of one thread.
enum Batch<'a, L: Lane> {
    Sweeps(LineSweep<'a, L>, PlainRows<L>),
    /// A breadth-first search, the distance that each of its codes stands for, and a buffer for one row.
    Levels(Levels<'a>, Box<[L::Value; CODES]>, Vec<L::Value>),
}

impl<'a, L: Lane> Batch<'a, L> {
    fn of_levels(
        graph: &SearchLists<L>,
        heads: &'a Lists<()>,
        words: usize,
    ) -> Result<Self, Error> {
        let lane = graph.lane;
        let step = graph.edges.entries().first().map_or(lane.unit(), |(_, step)| step.clone());
        let mut distances = Box::new(std::array::from_fn(|_| lane.none()));
        distances[1] = lane.unit();
        for code in 2..CODES {
            distances[code] = lane.combine(&distances[code - 1], &step);
        }
        let row = memory::filled(lane.none(), heads.len().next_multiple_of(L::WIDTH))?;
        Ok(Self::Levels(Levels::new(lane.simd(), heads, words)?, distances, row))
    }

    /// Finds the rows of `sources`, which `starts` lists again with their starting values. It returns false
    /// if that takes more than `steps` steps.
    fn run(
        &mut self,
        sources: &[usize],
        starts: &Lists<L::Value>,
        steps: usize,
        progress: &Progress<'_>,
    ) -> Result<bool, Error> {
        match self {
            Self::Sweeps(sweep, plain) => {
                let is_done = sweep.run(starts, steps, progress)?;
                plain.load(sweep.lines());
                Ok(is_done)
            }
            Self::Levels(levels, ..) => levels.run(sources, steps, progress),
        }
    }

    fn row(&mut self, lane: L, slot: usize) -> &[L::Value] {
        match self {
            Self::Sweeps(_, plain) => plain.row(slot),
            Self::Levels(levels, distances, row) => {
                let (codes, last_code) = levels.codes(slot);
                lane.look_up(row, codes, distances, last_code);
                row
            }
        }
    }
}
