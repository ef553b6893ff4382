//! Rows straight from the edges: by a search for each source, or for a batch of them at once.
//!
//! Each way adds up the edges of a path from its source on, so they all give the same bits. That is
//! why batches may be cut to suit the threads, and may give way to searches at any time.

pub(super) mod levels;
pub(super) mod sweep;

use std::sync::atomic::{AtomicBool, Ordering};

use super::dense::strips::Band;
use super::plan::cost::{Batches, SCAN_NANOS, THREADS, search_nanos};
use super::plan::sample::{Sample, Size};
use super::{Method, SearchLists, Sink, Spread, Stop};
use crate::Error;
use crate::kernel::Lane;
use crate::kernel::bit_lines::MOST_WORDS;
use crate::support::lists::{Lists, id};
use crate::support::memory;
use crate::support::parallel::{self, real};
use crate::support::progress::Progress;
use levels::Levels;
use sweep::Sweep;

/// Searches are handed out in jobs of about this long, which hides the cost of taking one.
const JOB_NANOS: usize = 20_000;
/// Unequal weights can make a graph deeper than its sample, so batches must promise this much more.
const LEAST_GAIN: f64 = 1.3;
/// Reading a row costs this much for each node, however few were reached.
const ROW_NODE_NANOS: f64 = 0.1;
/// A graph that is kept has its batches only up to this many nodes, where they take 512 MiB.
const MOST_KEPT_NODES: usize = 1 << 21;

/// A way along the edges, and what it is expected to take.
#[derive(Clone, Copy)]
pub(super) struct Traversal {
    pub(super) method: Method,
    pub(crate) nanos: f64,
    /// The steps after which a batch gives way to searches.
    pub(crate) patience: usize,
}

impl Traversal {
    pub(super) fn best<L: Lane>(sample: Sample, source_count: usize, may_batch: bool) -> Self {
        let by_search = real(source_count.next_multiple_of(THREADS)) * search_nanos::<L>(sample);
        let mut best = Self { method: Method::Search, nanos: by_search, patience: 0 };
        let mut offer = |method: Method, batches: Batches| {
            let least_gain = if sample.is_uniform() { 1.0 } else { LEAST_GAIN };
            if may_batch && batches.nanos() < best.nanos.min(by_search / least_gain) {
                let patience = batches.patience(by_search);
                best = Self { method, nanos: batches.nanos(), patience };
            }
        };
        offer(Method::Sweep, Batches::of_sweeps::<L>(sample, source_count));
        if sample.is_uniform() && sample.depth <= levels::MOST_DEPTH {
            offer(Method::BreadthFirst, Batches::of_levels(sample, source_count));
        }
        best
    }
}

/// The steps that a batch may take. Once one has run out of them, no other is tried.
pub(super) struct Patience {
    steps: usize,
    is_lost: AtomicBool,
}

impl Patience {
    pub(crate) fn new(steps: usize) -> Self {
        Self { steps, is_lost: AtomicBool::new(false) }
    }

    /// Gives `work` its steps, and says whether it has finished within them.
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

/// Takes the row of a source, by its place in a batch.
type BatchSink<'a, V> = dyn Fn(usize, &[V]) -> Result<(), Stop> + 'a;

/// The rows that are asked for.
pub(super) struct Rows<'a, 'p, V> {
    pub(super) sources: &'a [usize],
    pub(super) sink: &'a Sink<'a, V>,
    pub(super) progress: &'a Progress<'p>,
}

impl<L: Lane> SearchLists<L> {
    pub(super) fn write_rows(
        &self,
        traversal: Traversal,
        rows: Rows<'_, '_, L::Value>,
    ) -> Result<(), Stop> {
        let (lane, node_count, progress) = (self.lane, self.edges.len(), rows.progress);
        match traversal.method {
            Method::Sweep if const { L::HAS_BATCHES } => {
                let scratch = || Ok((Sweep::new(self)?, Band::new(lane, node_count)?));
                self.in_batches(traversal, rows, L::WIDTH, scratch, |own, sources, steps, sink| {
                    let (sweep, band) = own;
                    if !sweep.run(&self.starts(sources)?, steps, progress)? {
                        return Ok(false);
                    }
                    band.load(sweep.lines());
                    (0..sources.len()).try_for_each(|slot| sink(slot, band.row(slot)))?;
                    Ok(true)
                })
            }
            Method::BreadthFirst if const { L::HAS_BATCHES } => {
                // Short lines keep more of a large graph in the cache.
                if rows.sources.len() <= 64 * parallel::thread_count() {
                    self.by_levels::<1>(traversal, rows)
                } else {
                    self.by_levels::<MOST_WORDS>(traversal, rows)
                }
            }
            _ => {
                let each = traversal.nanos / real(rows.sources.len().max(1))
                    + real(node_count) * ROW_NODE_NANOS;
                let width = JOB_NANOS / num_traits::cast(each).unwrap_or(JOB_NANOS).max(1);
                self.in_batches(traversal, rows, width.max(1), || Ok(()), |(), _, _, _| Ok(false))
            }
        }
    }

    fn by_levels<const WORDS: usize>(
        &self,
        traversal: Traversal,
        rows: Rows<'_, '_, L::Value>,
    ) -> Result<(), Stop> {
        let (heads, progress) = (self.edges.without_values()?, rows.progress);
        let step = self.common_value().map_or(self.lane.unit(), Clone::clone);
        let scratch = || Levels::<L, WORDS>::new(self.lane, &heads, &step);
        self.in_batches(traversal, rows, 64 * WORDS, scratch, |levels, sources, steps, sink| {
            if !levels.run(sources, steps, progress)? {
                return Ok(false);
            }
            (0..sources.len()).try_for_each(|slot| sink(slot, levels.row(slot)))?;
            Ok(true)
        })
    }

    fn starts(&self, sources: &[usize]) -> Result<Lists<L::Value>, Error> {
        let mut starts = Lists::with_capacity(sources.len(), sources.len())?;
        sources.iter().try_for_each(|&from| starts.push([(id(from), self.lane.unit())]))?;
        Ok(starts)
    }

    /// Has `attempt` write each batch, or else searches.
    fn in_batches<S>(
        &self,
        Traversal { nanos, patience, .. }: Traversal,
        Rows { sources, sink, progress }: Rows<'_, '_, L::Value>,
        width: usize,
        scratch: impl Fn() -> Result<S, Error> + Sync,
        attempt: impl Fn(&mut S, &[usize], usize, &BatchSink<'_, L::Value>) -> Result<bool, Stop> + Sync,
    ) -> Result<(), Stop> {
        let reading = real(sources.len()) * real(self.edges.len()) * ROW_NODE_NANOS;
        let workers = parallel::workers_for(nanos + reading);
        let (size, patience) = (batch_size(sources.len(), width, workers), Patience::new(patience));
        self.ensure_room_for_searches(workers.min(sources.len()))?;
        progress.expect(real(sources.len()));
        parallel::try_for_each(
            workers,
            sources.chunks(size).enumerate(),
            || Ok(scratch()?),
            |own, (index, sources)| {
                let mut sink = |slot: usize, row: &[L::Value]| {
                    sink(index * size + slot, row)?;
                    Ok(progress.advance(1.0)?)
                };
                if patience.lasts(|steps| attempt(own, sources, steps, &sink))? {
                    return Ok(());
                }
                self.search_each(&self.starts(sources)?, progress, &mut sink)
            },
        )
    }

    /// Hands the sink whole rows, if batches are quicker than searches that stop at a node that
    /// `is_last`, and says whether it did. No edge may be negative.
    pub(crate) fn write_rows_in_batches(
        &self,
        sources: &[usize],
        mut is_last: impl FnMut(usize) -> bool,
        progress: &Progress<'_>,
        sink: &Sink<'_, L::Value, Error>,
    ) -> Result<bool, Error> {
        // The sink reports the rows.
        let (edges, progress) = (&self.edges, &progress.part(0.0));
        let whole = Size { nodes: edges.len(), edges: edges.entry_count() };
        let is_uniform = self.common_value().is_some();
        let best =
            |sample| Traversal::best::<L>(sample, sources.len(), whole.nodes <= MOST_KEPT_NODES);
        let sample = Sample::shallow(
            whole,
            if is_uniform {
                Spread::Equal
            } else if self.seem_light() {
                Spread::Light
            } else {
                Spread::Any
            },
        );
        if best(sample).method == Method::Search {
            return Ok(false);
        }

        // One search tells whether the targets are so near that each would stop in time to win.
        let share = best(sample).nanos / (real(sources.len()) * search_nanos::<L>(sample));
        let (mut settled, mut is_near) = (0, false);
        let has_seen_enough = |node: usize, _: &L::Value| {
            (settled, is_near) = (settled + 1, is_last(node));
            is_near || real(settled) > share * real(whole.nodes)
        };
        let start = [(sources[0], self.lane.unit())];
        self.search(start, None, has_seen_enough, progress, |_| Ok::<(), Error>(()))?;
        if is_near {
            return Ok(false);
        }

        let successors = |from: usize, list: &mut Vec<_>| {
            memory::extend(list, edges.get(from).iter().map(|&(to, _)| (to, ())))
        };
        let steps = search_nanos::<L>(sample) / SCAN_NANOS / 16.0;
        let traversal = best(sample.explored(&successors, sources, steps)?);
        if traversal.method == Method::Search {
            return Ok(false);
        }
        let sink = &|index: usize, row: &[L::Value]| Ok(sink(index, row)?);
        match self.write_rows(traversal, Rows { sources, sink, progress }) {
            Err(Stop::Failed(error)) => Err(error),
            outcome => Ok(outcome.is_ok()),
        }
    }
}
