//! One request for rows, and an attempt to serve it in one lane.

use std::mem::replace;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::bits::{self, BitMatrix, Set};
use crate::engine::{self, Edges, Forced, Plan, Request, RowWriter, Stop};
use crate::graph::Adjacency;
use crate::kernel::{Lane, Simd};
use crate::lists::id;
use crate::parallel::lock;
use crate::progress::Progress;
use crate::{Error, Graph, Row, Weight, memory};

/// The most memory for the core of a graph whose rows are streamed.
const STREAMED_CORE_BYTES: u128 = 512 << 20;

/// Translates between the user's weights and the values of a lane.
pub(crate) trait Codec<W>: Sync {
    type Lane: Lane;

    fn lane(&self) -> Self::Lane;

    fn encode(&self, from: usize, to: usize, weight: &W) -> Value<W, Self>;

    /// A value such that no edge saturates a better one, or `None` if no path can saturate.
    fn safe_below(&self) -> Option<Value<W, Self>> {
        None
    }

    /// Fills the empty `row.values`, given `row.reached`.
    fn decode(&self, from: usize, values: &[Value<W, Self>], row: &mut Row<W>) -> Result<(), Stop>;
}

type Value<W, C> = <<C as Codec<W>>::Lane as Lane>::Value;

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

enum Output<'a, W> {
    Table(Vec<Mutex<Option<Row<W>>>>),
    Stream(&'a (dyn Fn(usize, &Row<W>) + Sync)),
}

pub(crate) struct Job<'a, 'p, W> {
    pub(crate) graph: Adjacency<'a, W>,
    /// The sources whose rows are still to be written.
    pub(crate) sources: Vec<usize>,
    pub(crate) progress: &'a Progress<'p>,
    pub(crate) tuning: Tuning,
    output: Output<'a, W>,
}

impl<'a, 'p, W: Weight> Job<'a, 'p, W> {
    /// A job that keeps every row, with its direct edges marked.
    pub(crate) fn table(
        graph: &'a Graph<W>,
        progress: &'a Progress<'p>,
        tuning: Tuning,
    ) -> Result<Self, Error> {
        let size = graph.node_count();
        let bytes = memory::bytes_of::<W>(size, size) + 2 * BitMatrix::bytes(size);
        memory::ensure(bytes, || format!("the result for {size} nodes"))?;
        let output = Output::Table((0..size).map(|_| Mutex::new(None)).collect());
        Ok(Self {
            graph: Adjacency::Matrix(graph),
            sources: (0..size).collect(),
            progress,
            tuning,
            output,
        })
    }

    /// A job that hands each row to `visit`, once.
    pub(crate) fn stream(
        graph: Adjacency<'a, W>,
        sources: Vec<usize>,
        visit: &'a (dyn Fn(usize, &Row<W>) + Sync),
        progress: &'a Progress<'p>,
        tuning: Tuning,
    ) -> Self {
        Self { graph, sources, progress, tuning, output: Output::Stream(visit) }
    }

    /// The rows that a finished job has kept.
    pub(crate) fn into_rows(self) -> Vec<Row<W>> {
        match self.output {
            Output::Table(slots) => slots
                .into_iter()
                .map(|slot| lock(&slot).take().expect("the job is finished"))
                .collect(),
            Output::Stream(_) => Vec::new(),
        }
    }

    /// Solves in the codec's lane. If that saturates, the job is left ready for another attempt.
    pub(crate) fn attempt<C: Codec<W>>(&mut self, codec: &C) -> Result<Plan, Stop> {
        let size = self.graph.node_count();
        let keeps_rows = matches!(self.output, Output::Table(_));
        if keeps_rows {
            let bytes = memory::bytes_of::<Value<W, C>>(size, size);
            memory::ensure(bytes, || format!("the working matrix for {size} nodes"))?;
        }
        let request = Request {
            sources: &self.sources,
            keeps_rows,
            // With the result, its bits and the panels, that stays within 2.2 matrices.
            core_bytes: if keeps_rows {
                memory::bytes_of::<W>(size, size) / 4 * 3
            } else {
                STREAMED_CORE_BYTES
            },
            forced: self.tuning.forced,
            progress: self.progress,
        };
        let written: Vec<AtomicBool> =
            self.sources.iter().map(|_| AtomicBool::new(false)).collect();
        let edges = Encoded { graph: self.graph, codec };
        let outcome = engine::run(codec.lane(), &edges, request, &|| self.writer(codec, &written));
        if outcome.is_err() {
            self.prepare_retry(written);
        }
        outcome
    }

    /// Like [`attempt`](Self::attempt), with `None` for a lane that was too narrow.
    pub(crate) fn try_lane<C: Codec<W>>(&mut self, codec: &C) -> Result<Option<Plan>, Error> {
        match self.attempt(codec) {
            Ok(plan) => Ok(Some(plan)),
            Err(Stop::Saturated { .. }) => Ok(None),
            Err(Stop::Failed(error)) => Err(error),
        }
    }

    /// Like [`attempt`](Self::attempt), for a lane that is as wide as the weight type.
    pub(crate) fn last_lane<C: Codec<W>>(&mut self, codec: &C) -> Result<Plan, Error> {
        self.attempt(codec).map_err(|stop| match stop {
            Stop::Saturated { from, to } => Error::overflow(from, to),
            Stop::Failed(error) => error,
        })
    }

    fn prepare_retry(&mut self, written: Vec<AtomicBool>) {
        match &self.output {
            // The wider matrix needs the room.
            Output::Table(slots) => slots.iter().for_each(|slot| *lock(slot) = None),
            Output::Stream(_) => {
                let mut written = written.into_iter().map(AtomicBool::into_inner);
                self.sources.retain(|_| written.next() == Some(false));
            }
        }
    }

    fn writer<'w, C: Codec<W>>(
        &'w self,
        codec: &'w C,
        written: &'w [AtomicBool],
    ) -> RowWriter<'w, Value<W, C>> {
        let (size, lane) = (self.graph.node_count(), codec.lane());
        let mut row = Row::unfilled(size);
        Box::new(move |index, values| {
            let from = self.sources[index];
            lane.mark_better(&mut row.reached, values, &lane.none());
            if let Some(to) = self.find_saturated(codec, values, &row.reached) {
                return Err(Stop::Saturated { from, to });
            }
            row.values.clear();
            row.values.reserve_exact(size);
            codec.decode(from, &values[..size], &mut row)?;
            match &self.output {
                Output::Table(slots) => {
                    mark_direct_edges(self.graph, from, &mut row);
                    *lock(&slots[from]) = Some(replace(&mut row, Row::unfilled(size)));
                }
                Output::Stream(visit) => visit(from, &row),
            }
            written[index].store(true, Ordering::Relaxed);
            Ok(())
        })
    }

    /// A saturated distance reads as "no path", so it shows as an edge out of the reached nodes.
    fn find_saturated<C: Codec<W>>(
        &self,
        codec: &C,
        values: &[Value<W, C>],
        reached: &[u64],
    ) -> Option<usize> {
        let size = self.graph.node_count();
        let safe_below = codec.safe_below().filter(|_| bits::count(reached) < size)?;
        let mut safe = Set::new(size);
        codec.lane().mark_better(&mut safe, values, &safe_below);
        bits::difference(reached, &safe)
            .find_map(|node| self.graph.successor_outside(node, reached))
    }
}

/// Marks the edges that are themselves best paths.
pub(super) fn mark_direct_edges<W: Weight>(graph: Adjacency<'_, W>, from: usize, row: &mut Row<W>) {
    let Adjacency::Matrix(graph) = graph else { unreachable!("only a matrix gives a table") };
    let (present, weights) = graph.row(from);
    row.direct = Set::new(weights.len());
    let runs = weights.chunks(64).zip(row.values.chunks(64));
    for ((direct, present), (weights, values)) in row.direct.iter_mut().zip(present).zip(runs) {
        let mark =
            |marks: u64, to: usize, weight: &W| marks | u64::from(*weight == values[to]) << to;
        *direct = bits::fold_present(&[*present], weights, 0, mark);
    }
    bits::remove(&mut row.direct, from);
}

/// A graph as the engine sees it.
struct Encoded<'a, W, C> {
    graph: Adjacency<'a, W>,
    codec: &'a C,
}

impl<W: Weight, C: Codec<W>> Edges<Value<W, C>> for Encoded<'_, W, C> {
    fn node_count(&self) -> usize {
        self.graph.node_count()
    }

    fn out_degree(&self, from: usize) -> usize {
        self.graph.out_degree(from)
    }

    fn write_row(&self, from: usize, row: &mut [Value<W, C>]) {
        self.graph.for_each_edge(from, |to, weight| {
            C::Lane::keep_better(&mut row[to], self.codec.encode(from, to, weight));
        });
    }

    fn append_edges(&self, from: usize, list: &mut Vec<(u32, Value<W, C>)>) {
        self.graph.for_each_edge(from, |to, weight| {
            list.push((id(to), self.codec.encode(from, to, weight)))
        });
    }
}
