//! Finds Johnson's potentials or a negative cycle, by Bellman–Ford from all nodes at once with Tarjan's
//! subtree disassembly.
//!
//! When a node improves, the values of its descendants in the tree of best paths are outdated. So those nodes
//! are not scanned until they improve too. This saves most of the work, and detects a negative cycle as soon
//! as a node improves one of its own ancestors.

use std::cmp::Ordering;
use std::collections::VecDeque;

use super::edge_values::{EdgeValues, InBlocks};
use crate::engine::Unweighted;
use crate::support::lists::{Lists, id};
use crate::support::progress::Progress;
use crate::support::{memory, order};
use crate::weight::overflow::{Overflow, cmp_sum, improve};
use crate::{Error, Weight};

/// The queue is re-sorted after this many passes over the edges. Random graphs finish sooner, but graphs with
/// long paths need a better order.
const PASSES_BETWEEN_SORTS: usize = 3;

/// The least cost of any path into each node, or a negative cycle as an error. Adding the tail's potential to
/// an edge, and subtracting the head's, makes the edge non-negative.
pub(super) fn find_potentials<P: Weight>(
    costs: &impl EdgeValues<P>,
    progress: &Progress<'_>,
) -> Result<Vec<P>, Error> {
    BellmanFord::new(costs)?.settle(progress)
}

/// It is not generic, so that Bellman–Ford is compiled once for all counts.
type ReadCounts<'a> = dyn Fn(usize, &mut [i64]) + Sync + 'a;

/// [`find_potentials`] for counts of which no path is near the least `i64`.
pub(super) fn count_potentials(
    counts: InBlocks<'_, &ReadCounts<'_>>,
    progress: &Progress<'_>,
) -> Result<Vec<i64>, Error> {
    /// Potentials are never positive, so adding a count to one needs no check.
    #[derive(Clone, PartialEq, PartialOrd)]
    struct Potential(i64);

    impl Weight for Potential {
        fn zero() -> Self {
            Self(0)
        }

        #[inline]
        fn checked_add(&self, other: &Self) -> Option<Self> {
            Some(Self(self.0 + other.0))
        }
    }

    memory::collect(
        find_potentials(&counts.map(Potential), progress)?.into_iter().map(|potential| potential.0),
    )
}

/// Sets `tight` to the edges from a node that may match or improve the potential of their head.
fn find_tight<P: Weight>(
    costs: &impl EdgeValues<P>,
    from: usize,
    potentials: &[P],
    tight: &mut Vec<(u32, P)>,
) -> Result<(), Error> {
    tight.clear();
    memory::reserve(tight, costs.shape().out_degree(from))?;
    let potential = potentials[from].clone();
    costs.for_each(from, |to, cost| {
        if cmp_sum(&potential, &cost, &potentials[to]) != Some(Ordering::Greater) {
            tight.push((id(to), cost));
        }
    });
    Ok(())
}

/// Whether the costs around a cycle add up to less than zero, forward and backward from each start.
///
/// If the type rounds, one cost may be minus a distance. The cycle then adds up to zero only in the order in
/// which that distance was added up. A long cycle is tried from its first 64 edges and from its lightest and
/// heaviest, because such a cost is likely to be one of those extremes.
fn is_negative_in_every_order<P: Weight>(costs: &[P]) -> bool {
    const MOST_STARTS: usize = 64;
    let extreme = |wins: fn(&P, &P) -> bool| {
        (0..costs.len())
            .reduce(|held, step| if wins(&costs[step], &costs[held]) { step } else { held })
    };
    let is_negative = |terms: &mut dyn Iterator<Item = &P>| {
        let mut sum = Some(P::zero());
        terms.for_each(|cost| sum = sum.as_ref().and_then(|sum| sum.checked_add(cost)));
        sum.is_none_or(|sum| sum < P::zero())
    };
    (0..costs.len().min(MOST_STARTS)).chain(extreme(P::lt)).chain(extreme(P::gt)).all(|last| {
        let others = costs[last + 1..].iter().chain(&costs[..last]);
        is_negative(&mut others.clone().chain([&costs[last]]))
            && is_negative(&mut others.rev().chain([&costs[last]]))
    })
}

struct BellmanFord<'a, P, S> {
    costs: &'a S,
    potentials: Vec<P>,
    tree: Tree,
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
    tight: Vec<(u32, P)>,
    has_overflowed: bool,
}

impl<'a, P: Weight, S: EdgeValues<P>> BellmanFord<'a, P, S> {
    fn new(costs: &'a S) -> Result<Self, Error> {
        let node_count = costs.shape().node_count();
        Ok(Self {
            costs,
            potentials: memory::filled(P::zero(), node_count)?,
            tree: Tree::new(node_count)?,
            queue: memory::collect(0..id(node_count))?.into(),
            is_queued: memory::filled(true, node_count)?,
            tight: Vec::new(),
            has_overflowed: false,
        })
    }

    fn settle(mut self, progress: &Progress<'_>) -> Result<Vec<P>, Error> {
        let budget =
            PASSES_BETWEEN_SORTS * (self.potentials.len() + self.costs.shape().edge_count());
        let (mut work, mut sorts, mut ticker) = (0, 0_usize, progress.ticker());
        while let Some(from) = self.next_node() {
            self.scan(from)?;
            let steps = 1 + self.costs.shape().out_degree(from);
            ticker.tick(steps)?;
            work += steps;
            if work > budget {
                // Alternate between two topological orders. That of all edges settles an acyclic graph in one
                // pass. That of the tight edges (Goldberg and Radzik) also works with two-way roads.
                self.requeue_in_order(!sorts.is_multiple_of(2), progress)?;
                (work, sorts) = (0, sorts + 1);
            }
        }
        if self.has_overflowed {
            self.check_dropped_sums(progress)?;
        }
        Ok(self.potentials)
    }

    fn next_node(&mut self) -> Option<usize> {
        loop {
            if self.queue.is_empty() {
                // A node leaves the tree when its ancestor improves. If rounding absorbs that improvement,
                // the node never improves and never rejoins, so put it back here.
                for node in 0..self.potentials.len() {
                    if !self.tree.holds(node) {
                        self.tree.attach(node, self.tree.root());
                        self.enqueue(node);
                    }
                }
            }
            let node = self.queue.pop_front()? as usize;
            self.is_queued[node] = false;
            if self.tree.holds(node) {
                return Some(node);
            }
        }
    }

    fn enqueue(&mut self, node: usize) {
        if !std::mem::replace(&mut self.is_queued[node], true) {
            self.queue.push_back(id(node));
        }
    }

    fn scan(&mut self, from: usize) -> Result<(), Error> {
        let mut tight = std::mem::take(&mut self.tight);
        find_tight(self.costs, from, &self.potentials, &mut tight)?;
        for (to, cost) in &tight {
            let (to, start) = (*to as usize, &self.potentials[from]);
            match improve(Some(&self.potentials[to]), start, cost) {
                Ok(None) => {}
                Ok(Some(_)) if self.tree.is_ancestor(to, from) => self.check_cycle(from, to)?,
                Ok(Some(sum)) => {
                    self.tree.graft(to, from);
                    self.potentials[to] = sum;
                    self.enqueue(to);
                }
                Err(Overflow) => {
                    if cmp_sum(start, cost, &self.potentials[to]).is_some()
                        && self.tree.is_ancestor(to, from)
                    {
                        self.check_cycle(from, to)?;
                    }
                    self.has_overflowed = true;
                }
            }
        }
        self.tight = tight;
        Ok(())
    }

    /// Fails if an improving edge back to an ancestor closes a negative cycle.
    fn check_cycle(&self, from: usize, to: usize) -> Result<(), Error> {
        let mut cycle =
            memory::collect(self.tree.ancestry(from).take_while(|&node| node != to).chain([to]))?;
        cycle.reverse();
        // The potentials may have been rounded, so add up the cycle's costs to be sure.
        let costs = memory::collect(self.costs.around(&cycle, P::lt))?;
        if is_negative_in_every_order(&costs) { Err(Error::negative_cycle(cycle)) } else { Ok(()) }
    }

    fn requeue_in_order(
        &mut self,
        by_tight_edges: bool,
        progress: &Progress<'_>,
    ) -> Result<(), Error> {
        let (mut edges, mut ticker) =
            (Lists::with_capacity(self.potentials.len(), 0)?, progress.ticker());
        for from in 0..self.potentials.len() {
            if by_tight_edges {
                find_tight(self.costs, from, &self.potentials, &mut self.tight)?;
                edges.push(self.tight.iter().map(|&(to, _)| (to, ())))?;
            } else {
                edges.push_with(|list| self.costs.shape().append_successors(from, list))?;
            }
            ticker.tick(1 + self.costs.shape().out_degree(from))?;
        }
        self.queue = order::topological(&edges, progress)?.into();
        self.is_queued.fill(true);
        Ok(())
    }

    /// Fails if a sum that overflowed could still lower a potential, because it may also hide a negative
    /// cycle.
    fn check_dropped_sums(&mut self, progress: &Progress<'_>) -> Result<(), Error> {
        let mut ticker = progress.ticker();
        for (from, start) in self.potentials.iter().enumerate() {
            find_tight(self.costs, from, &self.potentials, &mut self.tight)?;
            for (to, cost) in &self.tight {
                improve(Some(&self.potentials[*to as usize]), start, cost).map_err(|Overflow| {
                    Error::overflow(self.tree.ancestry(from).last().unwrap_or(from), *to as usize)
                })?;
            }
            ticker.tick(1 + self.costs.shape().out_degree(from))?;
        }
        Ok(())
    }
}

/// The tree of best paths, threaded in preorder so that a subtree is a run of deeper nodes. The
/// root is an extra node, after the last.
struct Tree {
    nodes: Vec<TreeNode>,
}

#[derive(Clone, Copy)]
struct TreeNode {
    parent: u32,
    next: u32,
    previous: u32,
    /// 0 for the root, and for the nodes that are out of the tree.
    depth: u32,
}

impl Tree {
    fn new(node_count: usize) -> Result<Self, Error> {
        let root = id(node_count);
        let leaf = |node: u32| TreeNode {
            parent: root,
            next: if node == root { 0 } else { node + 1 },
            previous: node.checked_sub(1).unwrap_or(root),
            depth: u32::from(node < root),
        };
        Ok(Self { nodes: memory::collect((0..=root).map(leaf))? })
    }

    fn root(&self) -> usize {
        self.nodes.len() - 1
    }

    fn holds(&self, node: usize) -> bool {
        self.nodes[node].depth > 0
    }

    /// A node, its parent, and so on, short of the root.
    fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| {
            Some(self.nodes[node].parent as usize).filter(|&parent| parent < self.root())
        })
    }

    /// Whether `node` is at or below `top`. It costs no more than a `graft` of `top`.
    fn is_ancestor(&self, top: usize, node: usize) -> bool {
        let depth = self.nodes[top].depth;
        let is_below = |&next: &usize| self.nodes[next].depth > depth;
        let mut subtree = std::iter::successors(Some(top), |&last| {
            Some(self.nodes[last].next as usize).filter(is_below)
        });
        depth > 0 && depth <= self.nodes[node].depth && subtree.any(|member| member == node)
    }

    /// Makes `node` a leaf under `parent`, and takes its descendants out of the tree.
    fn graft(&mut self, node: usize, parent: usize) {
        if self.holds(node) {
            let TreeNode { depth, previous, mut next, .. } = self.nodes[node];
            while self.nodes[next as usize].depth > depth {
                self.nodes[next as usize].depth = 0;
                next = self.nodes[next as usize].next;
            }
            self.join(previous as usize, next as usize);
        }
        self.attach(node, parent);
    }

    /// Puts a node that is out of the tree under `parent`.
    fn attach(&mut self, node: usize, parent: usize) {
        self.join(node, self.nodes[parent].next as usize);
        self.join(parent, node);
        self.nodes[node].parent = id(parent);
        self.nodes[node].depth = self.nodes[parent].depth + 1;
    }

    fn join(&mut self, first: usize, second: usize) {
        self.nodes[first].next = id(second);
        self.nodes[second].previous = id(first);
    }
}
