//! The cache behind `next_hop`.
//!
//! The first few lookups toward a target each walk a route. After that, the next hops of all nodes toward
//! that target (its *column*) are computed in one pass, and kept.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::routes::{best_step, total_via, walk};
use crate::support::lists::{Lists, id};
use crate::support::progress::Progress;
use crate::support::{bits, memory};
use crate::{Error, Row, Weight};

/// Stored in place of a hop if there is no path, or if rounding makes the hop impossible to derive.
const UNKNOWN: u32 = u32::MAX;

/// A target's column is computed once the walks toward it have taken one step for every this many nodes of
/// the graph. From then on the column is cheaper than walking.
const NODES_PER_STEP: usize = 8;

/// Nothing is prepared until a hop is asked for.
#[derive(Clone)]
pub(super) struct Hops<W>(OnceLock<Arc<HopCache<W>>>);

struct HopCache<W> {
    targets: Vec<Target>,
    edges: OnceLock<DirectEdges<W>>,
}

#[derive(Default)]
struct Target {
    walked_steps: AtomicUsize,
    /// Each node's hop.
    column: OnceLock<Box<[u32]>>,
}

struct DirectEdges<W> {
    onward: Lists<W>,
    into: Lists<()>,
}

impl<W> Default for Hops<W> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<W: Weight> Hops<W> {
    /// The next hop from one node toward another, or `None` if rounding makes it impossible to derive from
    /// the distances. If a node has a hop, so does every later node on the way to the target.
    pub(super) fn get(&self, rows: &[Row<W>], from: usize, to: usize) -> Option<usize> {
        const WHY: &str = "there is memory for the next hops";
        let targets = || memory::collect(rows.iter().map(|_| Target::default())).expect(WHY);
        let cached = self
            .0
            .get_or_init(|| Arc::new(HopCache { targets: targets(), edges: OnceLock::new() }));
        let Target { walked_steps, column } = &cached.targets[to];
        if column.get().is_none()
            && walked_steps.load(Ordering::Relaxed) * NODES_PER_STEP < rows.len()
            && let Some(route) = walk(rows, from, to)
        {
            walked_steps.fetch_add(route.len(), Ordering::Relaxed);
            return route.get(1).copied();
        }
        let edges = cached.edges.get_or_init(|| DirectEdges::new(rows).expect(WHY));
        let hop = column.get_or_init(|| edges.column(rows, to).expect(WHY))[from];
        (hop != UNKNOWN).then_some(hop as usize)
    }

    /// Like [`get`](Self::get), but only if the target's column has been computed already.
    #[inline]
    pub(super) fn cached(&self, from: usize, to: usize) -> Option<usize> {
        let hop = self.0.get()?.targets[to].column.get()?[from];
        (hop != UNKNOWN).then_some(hop as usize)
    }
}

impl<W: Weight> DirectEdges<W> {
    fn new(rows: &[Row<W>]) -> Result<Self, Error> {
        let mut onward = Lists::with_capacity(
            rows.len(),
            rows.iter().map(|row| bits::count(&row.direct)).sum(),
        )?;
        for row in rows {
            onward.push(bits::members(&row.direct).map(|to| (id(to), row.value(to).clone())))?;
        }
        let into = onward.without_values()?.reversed(&Progress::default())?;
        Ok(Self { onward, into })
    }

    /// The next hop of every node toward `target`. It is the step that a walk would take, unless that walk
    /// would never arrive.
    fn column(&self, rows: &[Row<W>], target: usize) -> Result<Box<[u32]>, Error> {
        let distances = memory::collect(rows.iter().map(|row| row.at(target).cloned()))?;
        let mut hops = memory::filled(UNKNOWN, rows.len())?;
        hops[target] = id(target);
        for &(node, ()) in self.into.get(target) {
            hops[node as usize] = id(target);
        }
        let mut all_descend = true;
        for (node, (hop, distance)) in hops.iter_mut().zip(&distances).enumerate() {
            if let (UNKNOWN, Some(distance)) = (*hop, distance) {
                let steps =
                    self.onward.get(node).iter().map(|(next, weight)| (*next as usize, weight));
                let step = best_step(rows.len(), distance, steps, |next| distances[next].as_ref());
                all_descend &= step.is_some_and(|next| distances[next].as_ref() < Some(distance));
                *hop = step.map_or(UNKNOWN, id);
            }
        }
        if !all_descend {
            self.free_the_trapped(&mut hops, rows, target)?;
        }
        hops[target] = UNKNOWN;
        Ok(hops.into())
    }

    /// Repairs hops that circle a zero-weight cycle. Each node whose hops never arrive is rerouted to a node
    /// whose hops do, by the fewest edges that add up to its distance.
    fn free_the_trapped(
        &self,
        hops: &mut [u32],
        rows: &[Row<W>],
        target: usize,
    ) -> Result<(), Error> {
        let steps = memory::copied(hops)?;
        hops.fill(UNKNOWN);
        hops[target] = id(target);
        let mut arriving = memory::with_capacity(hops.len())?;
        arriving.push(target);
        let follows = |node: usize, next: usize| steps[node] == id(next);
        let adds_up = |node: usize, next: usize| {
            total_via(rows, node, next, target)
                .is_some_and(|total| Some(&total) == rows[node].at(target))
        };
        for admits in [&follows as &dyn Fn(usize, usize) -> bool, &adds_up] {
            let mut turn = 0;
            while let Some(&next) = arriving.get(turn) {
                for node in self.into.get(next).iter().map(|&(node, ())| node as usize) {
                    if hops[node] == UNKNOWN && admits(node, next) {
                        hops[node] = id(next);
                        arriving.push(node);
                    }
                }
                turn += 1;
            }
        }
        Ok(())
    }
}
