//! The rungs for widest paths. Only the order of the widths matters, so each becomes a small integer key,
//! with 0 for the widest.

use std::cmp::Ordering;

use num_traits::AsPrimitive;

use super::codec::{Codec, Targets, in_blocks};
use super::edge_values::{EdgeValues, ErasedGraph};
use super::rung::Encoded;
use super::survey::Extremes;
use super::{Encoding, Ladder, Task, Tuning};
use crate::engine::Engine;
use crate::graph::Adjacency;
use crate::kernel::{BottleneckU8, BottleneckU16, BottleneckU32};
use crate::support::lists::id;
use crate::support::progress::Progress;
use crate::support::{memory, parallel};
use crate::weight::erased::Distances;
use crate::weight::layout::Family;
use crate::{Error, Graph, Weight};

/// The time of sorting, for each width.
const SORTING_NANOS: f64 = 20.0;

/// Runs a task with each width encoded as the greatest width minus that width. It returns false if the widths
/// do not fit such keys, and must be [`ranked`] first.
pub(crate) fn run_on_keys<W: Weight>(
    graph: Adjacency<'_, W>,
    task: &mut dyn Task,
    tuning: Tuning,
    progress: &Progress<'_>,
) -> Result<bool, Error> {
    Ladder { shape: graph.shape, task, tuning, progress }
        .widths(ErasedGraph::new(graph.shape, &graph.weights))
}

impl Ladder<'_, '_> {
    /// Inline, so that the codecs and loops for widths are compiled only in a program that has them.
    #[inline]
    fn widths(&mut self, graph: ErasedGraph<'_>) -> Result<bool, Error> {
        let whole = match graph.parts.family {
            Family::Float { .. } => self.survey_floats(graph)?.counts(),
            _ if graph.parts.integer_range().is_some() => Some(self.survey_counts(graph, None)?),
            _ => None,
        };
        let simd = self.tuning.simd;
        let Some(Extremes { least, greatest }) = whole.filter(|&widths| fit_keys(widths)) else {
            return Ok(false);
        };
        let span = greatest.saturating_sub(least);
        if span < u8::MAX.into() {
            self.offer_widths(graph, BottleneckU8::lane(simd), greatest)
        } else if span < u16::MAX.into() {
            self.offer_widths(graph, BottleneckU16::lane(simd), greatest)
        } else {
            self.offer_widths(graph, BottleneckU32::lane(simd), greatest)
        }
    }

    fn offer_widths<L>(
        &mut self,
        graph: ErasedGraph<'_>,
        lane: L,
        greatest: i64,
    ) -> Result<bool, Error>
    where
        L: Engine<Value: AsPrimitive<i64>>,
        i64: AsPrimitive<L::Value>,
    {
        self.offer(&Encoded::new(graph, WholeWidths { lane, greatest }), |_| Encoding::Other)
    }
}

/// Whether the widths are not saturated, and span less than the widest lane.
fn fit_keys(widths: Extremes<i64>) -> bool {
    let is_exact = widths.least > i64::MIN && widths.greatest < i64::MAX;
    is_exact && widths.greatest.saturating_sub(widths.least) < u32::MAX.into()
}

/// A graph in which each width is replaced by its rank among the distinct widths, and those widths in
/// increasing order.
pub(crate) fn ranked<W: Weight>(graph: &Graph<W>) -> Result<(Graph<u32>, Vec<W>), Error> {
    let (size, edge_count) = (graph.node_count(), graph.edge_count());
    if edge_count >= u32::MAX as usize {
        let bytes = memory::bytes_of::<(W, u32, u32)>(edge_count, 1);
        return Err(Error::TooLarge { what: format!("sorting {edge_count} widths"), bytes });
    }
    let mut edges = memory::with_capacity(edge_count)?;
    graph.edges().for_each(|(from, to, width)| edges.push((width, id(from), id(to))));
    sort_by_width(&mut edges, parallel::workers_for(parallel::real(edge_count) * SORTING_NANOS))?;

    let mut ranks = memory::zeroed(0, size * size, || format!("the ranks for {size} nodes"))?;
    let mut distinct = Vec::new();
    for (width, from, to) in edges {
        if distinct.last() != Some(&width) {
            memory::push(&mut distinct, width)?;
        }
        ranks[from as usize * size + to as usize] = id(distinct.len() - 1);
    }
    Ok((graph.with_weights(ranks)?, distinct))
}

/// Splits the edges at their median width, for as long as there are workers to sort the halves.
fn sort_by_width<W: Weight>(edges: &mut [(W, u32, u32)], workers: usize) -> Result<(), Error> {
    let by_width =
        |a: &(W, u32, u32), b: &(W, u32, u32)| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal);
    if workers < 2 || edges.is_empty() {
        edges.sort_unstable_by(by_width);
        return Ok(());
    }
    let (narrow, _, wide) = edges.select_nth_unstable_by(edges.len() / 2, by_width);
    let sort = |(): &mut (), half| sort_by_width(half, workers.div_ceil(2));
    parallel::try_for_each(2, [narrow, wide].into_iter(), || Ok(()), sort)
}

/// The key of a width is how far it is below the greatest.
struct WholeWidths<L> {
    lane: L,
    greatest: i64,
}

impl<L: Engine<Value: AsPrimitive<i64>>> Codec for WholeWidths<L>
where
    i64: AsPrimitive<L::Value>,
{
    type Lane = L;
    type Graph<'a> = ErasedGraph<'a>;

    fn lane(&self) -> L {
        self.lane
    }

    fn append_edges(
        &self,
        graph: ErasedGraph<'_>,
        from: usize,
        list: &mut Vec<(u32, L::Value)>,
    ) -> Result<(), Error> {
        graph.counts(None).append(from, list, |_, width| (self.greatest - width).as_())
    }

    fn write_matrix_row(&self, graph: ErasedGraph<'_>, from: usize, row: &mut [L::Value]) -> bool {
        let greatest = self.greatest;
        graph
            .counts(None)
            .write_row(from, row, self.lane.none(), |_, width| (greatest - width).as_())
    }

    fn decode(&self, _: usize, _: Targets<'_>, keys: &[L::Value], distances: &mut dyn Distances) {
        let greatest = self.greatest;
        in_blocks(keys, |_, keys, widths| {
            widths
                .iter_mut()
                .zip(keys)
                .for_each(|(width, key)| *width = greatest.wrapping_sub(key.as_()));
            distances.push_counts(widths, None);
        });
    }
}
