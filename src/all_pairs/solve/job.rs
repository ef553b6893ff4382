//! One request for rows, and an attempt to serve it in one lane.

use std::mem::replace;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::all_pairs::engine::{
    Edges, Engine, Forced, Plan, Request, RowWriter, Saturation, Stop, write_row_from_list,
};
use crate::graph::Adjacency;
use crate::kernel::{Lane, Simd};
use crate::support::bits::{self, BitMatrix};
use crate::support::lists::id;
use crate::support::memory;
use crate::support::parallel::lock;
use crate::support::progress::Progress;
use crate::{Error, Graph, Row, Weight};

/// The most memory for the core of a graph whose rows are streamed.
const STREAMED_CORE_BYTES: u128 = 512 << 20;

/// Translates between the user's weights and the values of a lane.
pub(crate) trait Codec<W>: Sync {
    type Lane: Engine;

    fn lane(&self) -> Self::Lane;

    fn encode(&self, from: usize, to: usize, weight: &W) -> Value<W, Self>;

    /// A value such that no edge saturates a better one, or `None` if no path can saturate.
    fn safe_below(&self) -> Option<Value<W, Self>> {
        None
    }

    /// Overwrites `row` with the distances from a node.
    fn decode(
        &self,
        from: usize,
        values: &[Value<W, Self>],
        reached: &[u64],
        row: &mut Row<W>,
    ) -> Result<(), Stop>;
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
    Table(&'a Graph<W>, Vec<Mutex<Option<Row<W>>>>),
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
        let output = Output::Table(graph, (0..size).map(|_| Mutex::new(None)).collect());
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
            Output::Table(_, slots) => slots
                .into_iter()
                .map(|slot| lock(&slot).take().expect("the job is finished"))
                .collect(),
            Output::Stream(_) => Vec::new(),
        }
    }

    /// Solves in the codec's lane. If that saturates, the job is left ready for another attempt.
    pub(crate) fn attempt<C: Codec<W>>(&mut self, codec: &C) -> Result<Plan, Stop> {
        let size = self.graph.node_count();
        let keeps_rows = matches!(self.output, Output::Table(..));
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
        let successor_outside = &|from: usize, set: &[u64]| self.graph.successor_outside(from, set);
        let saturation =
            codec.safe_below().map(|safe_below| Saturation { safe_below, successor_outside });
        let outcome =
            codec.lane().run(&edges, request, saturation, &|| self.writer(codec, &written));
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
            Output::Table(_, slots) => slots.iter().for_each(|slot| *lock(slot) = None),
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
        let mut row = Row::unfilled(self.graph.node_count());
        Box::new(move |index, values, reached| {
            codec.decode(self.sources[index], values, reached, &mut row)?;
            self.deliver(self.sources[index], &mut row);
            written[index].store(true, Ordering::Relaxed);
            Ok(())
        })
    }

    #[inline(never)]
    fn deliver(&self, from: usize, row: &mut Row<W>) {
        match &self.output {
            Output::Table(graph, slots) => {
                let mut row = replace(row, Row::unfilled(graph.node_count()));
                row.mark_direct_edges(from, graph.row(from));
                *lock(&slots[from]) = Some(row);
            }
            Output::Stream(visit) => visit(from, row),
        }
    }
}

/// A graph as the engine sees it.
pub(super) struct Encoded<'a, W, C> {
    pub(super) graph: Adjacency<'a, W>,
    pub(super) codec: &'a C,
}

impl<W: Weight, C: Codec<W>> Edges<Value<W, C>> for Encoded<'_, W, C> {
    fn node_count(&self) -> usize {
        self.graph.node_count()
    }

    fn out_degree(&self, from: usize) -> usize {
        self.graph.out_degree(from)
    }

    fn write_row(&self, from: usize, row: &mut [Value<W, C>]) {
        let Adjacency::Matrix(graph) = self.graph else {
            return write_row_from_list::<C::Lane>(self, from, row);
        };
        let (present, weights) = graph.row(from);
        let runs = weights.chunks(64).zip(row.chunks_mut(64));
        for ((first, &present), (weights, row)) in (0..).step_by(64).zip(present).zip(runs) {
            if present != 0 {
                // Encoding the zeros of absent edges too gives a loop that vectorises.
                for (offset, (value, weight)) in row.iter_mut().zip(weights).enumerate() {
                    *value = self.codec.encode(from, first + offset, weight);
                }
                bits::members(&[!present])
                    .take_while(|&to| to < weights.len())
                    .for_each(|to| row[to] = self.codec.lane().none());
            }
        }
    }

    fn append_successors(&self, from: usize, list: &mut Vec<usize>) {
        self.graph.for_each_edge(from, |to, _| list.push(to));
    }

    fn append_edges(&self, from: usize, list: &mut Vec<(u32, Value<W, C>)>) {
        self.graph.for_each_edge(from, |to, weight| {
            list.push((id(to), self.codec.encode(from, to, weight)));
        });
    }
}
