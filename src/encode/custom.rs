//! The rungs for custom weights: types that the library can use only through their `Weight` methods.
//!
//! If every true distance fits the type, a sum that overflows is not needed, because each part of a shortest
//! path is itself a shortest path. So after an overflow, the rows are found again by searches that ignore
//! such sums. A pass over the edges then checks that no ignored sum could have improved a distance.

use std::any::Any;
use std::sync::Arc;

use super::codec::{Codec, LaneRow, Targets};
use super::edge_values::{BySlot, EdgeValues};
use super::potentials::find_potentials;
use super::rung::Encoded;
use super::{Encoding, Ladder};
use crate::graph::Adjacency;
use crate::kernel::{CheckedSum, Total};
use crate::support::progress::Progress;
use crate::support::{bits, memory};
use crate::weight::erased::Distances;
use crate::weight::layout::Parts;
use crate::weight::overflow::improve;
use crate::{Error, Weight};

type Onward<W> = Option<Arc<Vec<Total<W>>>>;

impl Ladder<'_, '_> {
    pub(super) fn custom<W: Weight>(&mut self, graph: Adjacency<'_, W>) -> Result<(), Error> {
        let searched = searched(graph, self.progress)?;
        if self.offer(&rung(graph, false, searched.codec.lookahead.clone()), |_| Encoding::Other)? {
            return Ok(());
        }
        self.offer_last(&searched, |_| Encoding::Other)
    }

    /// Offers the top rung for a graph that has already been solved. Adding in another order can report a
    /// cycle or an overflow that the solve did not. The search then runs without a lookahead, which is slower
    /// but still correct.
    pub(super) fn custom_again<W: Weight>(&mut self, graph: Adjacency<'_, W>) -> Result<(), Error> {
        let lookahead = match lookahead(graph, self.progress) {
            Err(Error::NegativeCycle { .. } | Error::Overflow { .. }) => None,
            result => result?,
        };
        self.offer_last(&rung(graph, true, lookahead), |_| Encoding::Other)
    }
}

/// The top rung, which only searches and ignores sums that overflow. It fails on a negative cycle.
pub(crate) fn searched<'a, W: Weight>(
    graph: Adjacency<'a, W>,
    progress: &Progress<'_>,
) -> Result<Encoded<'a, Custom<W>>, Error> {
    if Parts::of::<W>().float_part().is_some() {
        let reason =
            "a float can be paired only with built-in numbers, whose sums can be made exact";
        return Err(Error::InvalidArgument { reason: reason.to_owned() });
    }
    Ok(rung(graph, true, lookahead(graph, progress)?))
}

fn rung<W: Weight>(
    graph: Adjacency<'_, W>,
    drops_overflow: bool,
    lookahead: Onward<W>,
) -> Encoded<'_, Custom<W>> {
    let codec = Custom { lane: CheckedSum::new(drops_overflow), lookahead };
    Encoded { shape: graph.shape, graph, codec }
}

fn weights<W: Sync>(graph: Adjacency<'_, W>) -> impl EdgeValues<&W> {
    BySlot { shape: graph.shape, value: move |slot: usize| &graph.weights[slot] }
}

/// With negative edges, the least weight of any path out of each node. Those are the potentials of
/// the reversed graph.
fn lookahead<W: Weight>(
    graph: Adjacency<'_, W>,
    progress: &Progress<'_>,
) -> Result<Onward<W>, Error> {
    let zero = W::zero();
    if !weights(graph).summarise(
        progress,
        false,
        |found, _, _, weight| found || *weight < zero,
        |a, b| a || b,
    )? {
        return Ok(None);
    }
    let reversed = graph.reversed(|weight| weight)?;
    let costs = weights(reversed.adjacency()).map(|&weight| W::clone(weight));
    let onward = find_potentials(&costs, progress).map_err(Error::reversed)?;
    Ok(Some(Arc::new(memory::collect(onward.into_iter().map(Total::Fits))?)))
}

#[derive(Clone)]
pub(crate) struct Custom<W> {
    lane: CheckedSum<W>,
    pub(crate) lookahead: Onward<W>,
}

impl<W: Weight> Codec for Custom<W> {
    type Lane = CheckedSum<W>;
    type Graph<'a> = Adjacency<'a, W>;

    fn lane(&self) -> Self::Lane {
        self.lane
    }

    fn append_edges(
        &self,
        graph: Adjacency<'_, W>,
        from: usize,
        list: &mut Vec<(u32, Total<W>)>,
    ) -> Result<(), Error> {
        weights(graph).append(from, list, |_, weight| Total::Fits(weight.clone()))
    }

    fn decode(&self, _: usize, _: Targets<'_>, values: &[Total<W>], distances: &mut dyn Distances) {
        let distances: &mut Vec<W> =
            (distances as &mut dyn Any).downcast_mut().expect("a task asks for its graph's type");
        distances.extend(values.iter().map(|value| value.get().cloned().unwrap_or_else(W::zero)));
    }

    fn find_lost(&self, graph: Adjacency<'_, W>, row: &LaneRow<'_, Total<W>>) -> Option<usize> {
        if !self.lane.drops_overflow {
            // Rounding around a cycle can keep lowering distances, which shows as a source that is no longer
            // at zero from itself. The next rung searches, and a search does not have this fault.
            let is_worn = row.values[row.from].get() != Some(&W::zero());
            let overflowed = row.values.iter().position(|sum| matches!(sum, Total::Overflowed));
            return overflowed.or(is_worn.then_some(row.from));
        }
        bits::members(row.reached).find_map(|node| {
            let start = row.values[node].get()?;
            weights(graph).fold(node, None, |found, to, weight| {
                let is_lost =
                    row.is_wanted(to) && improve(row.values[to].get(), start, weight).is_err();
                found.or(is_lost.then_some(to))
            })
        })
    }

    fn needs_search(&self) -> bool {
        self.lane.drops_overflow
    }

    fn lookahead(&self) -> Option<&[Total<W>]> {
        self.lookahead.as_ref().map(|onward| &onward[..])
    }
}
