//! Any weights, by their own checked addition.
//!
//! A sum that overflows is dropped. That is harmless if every true distance fits, because each part
//! of a shortest path is itself one. So after an overflow the rows are found again by search, where
//! it is easy to check that each dropped sum was a loser.

use std::cmp::Ordering;
use std::sync::atomic::AtomicBool;

use num_bigint::BigInt;

use super::float::unpad_edges;
use super::{Codec, Job, Solved};
use crate::all_pairs::cycles::{Rounding, Scale};
use crate::all_pairs::engine::{Forced, Search, Stop};
use crate::graph::Adjacency;
use crate::kernel::{Lane, Scalar};
use crate::support::bits::{self, BitMatrix};
use crate::support::progress::Progress;
use crate::{Checked, Error, Place, Row, Weight};

pub(super) fn solve<W: Weight>(
    job: &mut Job<'_, '_, W>,
    rounding: Rounding,
) -> Result<Solved, Error> {
    let overflowed = AtomicBool::new(false);
    match job.try_lane(&Generic::new(job.graph, &overflowed, rounding, OnOverflow::GiveUp))? {
        Some(plan) => Ok(Solved { plan, rounding }),
        None => solve_by_search(job, rounding, None),
    }
}

/// Solves a graph with no negative cycle. The `ignored` pairs may overflow, and hold anything.
pub(super) fn solve_by_search<W: Weight>(
    job: &mut Job<'_, '_, W>,
    rounding: Rounding,
    ignored: Option<&BitMatrix>,
) -> Result<Solved, Error> {
    let overflowed = AtomicBool::new(false);
    let codec = Generic::new(job.graph, &overflowed, rounding, OnOverflow::Check { ignored });
    job.tuning.forced = Forced::Search;
    match job.last_lane(&codec) {
        Ok(plan) => Ok(Solved { plan, rounding }),
        Err(Error::Overflow { at: Place::Pair { from, to }, .. }) if W::KIND.parts() > 0 => {
            Err(Error::overflow(from, codec.first_overflow(from, job.progress)?.unwrap_or(to)))
        }
        Err(error) => Err(error),
    }
}

#[derive(Clone, Copy)]
enum OnOverflow<'a> {
    GiveUp,
    Check { ignored: Option<&'a BitMatrix> },
}

struct Generic<'a, W> {
    graph: Adjacency<'a, W>,
    lane: Scalar<'a, W>,
    rounding: Rounding,
    on_overflow: OnOverflow<'a>,
}

impl<'a, W: Weight> Generic<'a, W> {
    fn new(
        graph: Adjacency<'a, W>,
        overflowed: &'a AtomicBool,
        rounding: Rounding,
        on_overflow: OnOverflow<'a>,
    ) -> Self {
        Self {
            graph,
            lane: Scalar::new(overflowed, rounding != Rounding::Nearest),
            rounding,
            on_overflow,
        }
    }

    fn matters(&self, from: usize, to: usize) -> bool {
        !matches!(self.on_overflow, OnOverflow::Check { ignored: Some(pairs) } if bits::contains(pairs.row(from), to))
    }

    fn weigh(&self, weight: &W) -> W {
        if self.rounding == Rounding::Padded { W::padded(weight) } else { weight.clone() }
    }

    /// A node for which a dropped sum was not surely worse than its distance.
    fn find_lost_winner(&self, from: usize, distances: &[Option<W>]) -> Option<usize> {
        distances.iter().enumerate().find_map(|(node, distance)| {
            let start = distance.as_ref()?;
            self.graph.fold_edges(node, None, |found, to, weight| {
                let weight = self.weigh(weight);
                let loses =
                    |held: &W| start.cmp_overflowed_sum(&weight, held).is_some_and(Ordering::is_ge);
                let is_harmless = self.lane.combine(distance, &Some(weight.clone())).is_some()
                    || distances[to].as_ref().is_some_and(loses)
                    || !self.matters(from, to);
                found.or((!is_harmless).then_some(to))
            })
        })
    }

    /// A node whose true distance does not fit. A lost winner need not be one: its best path may
    /// leave the type's range and come back. So this sums along the exact shortest paths.
    fn first_overflow(&self, from: usize, progress: &Progress<'_>) -> Result<Option<usize>, Error> {
        let scale = Scale::of(self.graph, progress)?;
        let cost =
            |weight: &W| Some(scale.value::<W, BigInt>(weight, self.rounding == Rounding::Padded));
        let never = AtomicBool::new(false);
        let exact = Scalar::<Checked<BigInt>>::new(&never, false);
        let (mut search, mut ticker) =
            (Search::new(exact, self.graph.node_count()), progress.ticker());
        search.start(from);
        while let Some((node, distance)) = search.settle() {
            self.graph.for_each_edge(node, |to, weight| {
                search.offer(to, exact.combine(&distance, &cost(weight)));
            });
            ticker.tick(1 + self.graph.out_degree(node))?;
        }

        let distances = search.distances();
        let mut is_seen = vec![false; distances.len()];
        let mut stack = vec![(from, self.lane.unit())];
        while let Some((node, sum)) = stack.pop() {
            if sum.is_none() {
                return Ok(Some(node));
            }
            self.graph.for_each_edge(node, |to, weight| {
                let is_shortest = exact.combine(&distances[node], &cost(weight)) == distances[to];
                if is_shortest
                    && self.matters(from, to)
                    && !std::mem::replace(&mut is_seen[to], true)
                {
                    stack.push((to, self.lane.combine(&sum, &Some(self.weigh(weight)))));
                }
            });
            ticker.tick(1 + self.graph.out_degree(node))?;
        }
        Ok(None)
    }
}

impl<'a, W: Weight> Codec<W> for Generic<'a, W> {
    type Lane = Scalar<'a, W>;

    fn lane(&self) -> Self::Lane {
        self.lane
    }

    #[inline]
    fn encode(&self, _: usize, _: usize, weight: &W) -> Option<W> {
        Some(self.weigh(weight))
    }

    fn decode(
        &self,
        from: usize,
        values: &[Option<W>],
        reached: &[u64],
        row: &mut Row<W>,
    ) -> Result<(), Stop> {
        let doubtful = match self.on_overflow {
            OnOverflow::GiveUp => self.lane.has_overflowed().then_some(from),
            OnOverflow::Check { .. } => self.find_lost_winner(from, values),
        };
        if let Some(to) = doubtful {
            return Err(Stop::Saturated { from, to });
        }
        row.fill(reached, values, |_, value| value.clone().unwrap_or_else(W::zero));
        if self.rounding == Rounding::Padded {
            unpad_edges(self.graph, from, row);
        }
        Ok(())
    }
}
