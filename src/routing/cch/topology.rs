//! [`Topology`], the part of a hierarchy that does not depend on the weights.
//!
//! The nodes are removed one by one, and the neighbours of each are joined to each other. A node has an *arc*
//! to each neighbour that it had when it was removed, and those are its *heads*. The lowest head is its *parent*
//! in the elimination tree, and the others are further ancestors. So a head can be stored as its depth in
//! that tree, and a query needs only one label for each depth, which fits in the nearest cache.

use std::mem::replace;
use std::ops::Range;

use super::order::{Contraction, by_least_degree};
use super::{DOWN, UP};
use crate::Error;
use crate::support::lists::{Lists, id};
use crate::support::memory;
use crate::support::parallel::real;
use crate::support::progress::Progress;

pub(super) const NO_PARENT: u32 = u32::MAX;

/// The most nodes in a block. Within one, arcs are followed without vectors.
const BLOCK_NODES: u16 = 32;

/// What a topology may cost for each *item*, which is a node or an edge of its graph. Streets of 1000 by 1000 just fit.
const ARCS_PER_ITEM: f64 = 12.0;
const TRIANGLES_PER_ITEM: f64 = 4000.0;
const STEPS_PER_ITEM: f64 = 64.0;
/// A query follows the arcs of the largest clique. With more than these, a search is faster.
const CLIQUE_ARCS_PER_ITEM: f64 = 4.0;
/// A small graph may cost as much as one of this size.
const LEAST_ITEMS: usize = 1 << 12;
/// With more items, the budget would allow lists that outgrow 32-bit positions.
const MOST_ITEMS: usize = 1 << 26;

/// A node's *rank* is its place in the order of removal. The nodes of each subtree have consecutive ranks.
pub(crate) struct Topology {
    pub(super) ranks: Vec<u32>,
    /// The graph's number for each rank.
    pub(super) numbers: Vec<u32>,
    pub(super) nodes: Vec<Node>,
    /// The depths of each node's heads, deepest first. The nodes of a block share one list.
    heads: Vec<u32>,
    /// For each node, the blocks that have arcs both to it and to a higher node, lowest first. An entry is
    /// the block's last node, and the place of this node among the block's heads.
    pub(super) below: Lists<u32>,
    pub(crate) arc_count: usize,
    pub(super) height: usize,
}

/// A *block* is a run of consecutive nodes, in which the heads of each are the next node and all heads of that.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub(super) parent: u32,
    pub(super) depth: u32,
    first_head: u32,
    first_arc: u32,
    degree: u32,
    /// The numbers of nodes before and after this one in its block.
    pub(super) earlier: u16,
    pub(super) later: u16,
}

impl Node {
    #[inline]
    pub(super) fn arcs(&self) -> Range<usize> {
        self.first_arc as usize..(self.first_arc + self.degree) as usize
    }
}

impl Topology {
    /// `None` for a graph without small separators, on which searches are the better way.
    pub(crate) fn new(edges: &Lists<()>, progress: &Progress<'_>) -> Result<Option<Self>, Error> {
        let items = edges.len() + edges.entry_count();
        if items > MOST_ITEMS {
            return Ok(None);
        }
        let neighbours = without_directions(edges, progress)?;
        let mut budget = Budget::new(items);
        let Some(order) = by_least_degree(&neighbours, |step| budget.pays_for(step), progress)?
        else {
            return Ok(None);
        };
        let mut topology = Self::tree(&order, &parents(&neighbours, &order, progress)?)?;
        if !topology.add_arcs(&neighbours, Budget::new(items), progress)? {
            return Ok(None);
        }
        topology.below = topology.blocks_below()?;
        progress.advance(0.0).map(|()| Some(topology))
    }

    /// Whether an edge between these nodes of the graph would need no new arc.
    pub(crate) fn joins(&self, a: u32, b: u32) -> bool {
        let (a, b) = (self.ranks[a as usize], self.ranks[b as usize]);
        let (low, high) = (a.min(b), a.max(b));
        let has_depth =
            self.heads(&self.nodes[low as usize]).contains(&self.nodes[high as usize].depth);
        let parent = |&rank: &u32| self.nodes.get(rank as usize).map(|node| node.parent);
        a == b || has_depth && std::iter::successors(Some(low), parent).any(|rank| rank == high)
    }

    #[inline]
    pub(super) fn heads(&self, node: &Node) -> &[u32] {
        &self.heads[node.first_head as usize..][..node.degree as usize]
    }

    /// The way from one rank to another, and the number of the arc between them, which must exist.
    #[inline(always)]
    pub(super) fn arc(&self, from: u32, to: u32) -> (usize, usize) {
        let (low, high) = (&self.nodes[from.min(to) as usize], &self.nodes[from.max(to) as usize]);
        let place = self.heads(low).partition_point(|&head| head > high.depth);
        (if from < to { UP } else { DOWN }, low.arcs().start + place)
    }

    /// The way of an edge of the graph, the rank of its lower end, and its arc. A self-loop has none.
    pub(super) fn arc_of_edge(&self, from: u32, to: u32) -> Option<(usize, u32, usize)> {
        let (from, to) = (self.ranks[from as usize], self.ranks[to as usize]);
        let (way, arc) = self.arc(from, to);
        (from != to).then_some((way, from.min(to), arc))
    }

    /// The elimination tree, without arcs yet. Its ranks are a postorder, and so may differ from `order`. That
    /// gives the same arcs, because each node still comes before its parent.
    fn tree(order: &[u32], parents: &[u32]) -> Result<Self, Error> {
        let mut sizes = memory::filled(1_u32, order.len())?;
        for &node in order.iter().filter(|&&node| parents[node as usize] != NO_PARENT) {
            sizes[parents[node as usize] as usize] += sizes[node as usize];
        }
        let (mut ranks, mut numbers) = (sizes, memory::filled(0, order.len())?);
        let mut nodes = memory::filled(Node::default(), order.len())?;
        // For each node, where the ranks end that are still free for its subtrees. The last entry is for the roots.
        let mut free = memory::filled(id(order.len()), order.len() + 1)?;
        for &number in order.iter().rev() {
            let (node, parent) = (number as usize, parents[number as usize] as usize);
            let end = &mut free[parent.min(order.len())];
            let rank = *end - 1;
            *end -= replace(&mut ranks[node], rank);
            (free[node], numbers[rank as usize]) = (rank, number);
            let parent = ranks.get(parent).copied().unwrap_or(NO_PARENT);
            let depth = nodes.get(parent as usize).map_or(0, |parent| parent.depth + 1);
            nodes[rank as usize] = Node { parent, depth, ..Node::default() };
        }
        let height = nodes.iter().map(|node| node.depth as usize + 1).max().unwrap_or(0);
        let (heads, below) = (Vec::new(), Lists::new());
        Ok(Self { ranks, numbers, nodes, heads, below, arc_count: 0, height })
    }

    /// A node's heads are its own higher neighbours, and the heads of its children. It returns `false` if the
    /// budget runs out.
    fn add_arcs(
        &mut self,
        neighbours: &Lists<()>,
        mut budget: Budget,
        progress: &Progress<'_>,
    ) -> Result<bool, Error> {
        // The orphans are the finished nodes whose parent is yet to come.
        let (mut orphans, mut ticker) = (Vec::<Node>::new(), progress.ticker());
        let (mut heads, mut last_seen) =
            (memory::with_capacity(self.height)?, memory::filled(u32::MAX, self.height)?);
        for rank in 0..id(self.nodes.len()) {
            let mut include = |depth: u32| {
                if replace(&mut last_seen[depth as usize], rank) != rank {
                    heads.push(depth);
                }
            };
            let previous = orphans.last().copied().filter(|child| child.parent == rank);
            while let Some(child) = orphans.pop_if(|child| child.parent == rank) {
                self.heads(&child)[1..].iter().copied().for_each(&mut include);
            }
            let own = neighbours.get(self.numbers[rank as usize] as usize).iter();
            let higher =
                own.map(|&(other, ())| self.ranks[other as usize]).filter(|&head| head > rank);
            higher.for_each(|head| include(self.nodes[head as usize].depth));

            let node = &mut self.nodes[rank as usize];
            (node.first_arc, node.degree) = (id(self.arc_count), id(heads.len()));
            if let Some(previous) = previous.filter(|previous| previous.degree == node.degree + 1) {
                node.first_head = previous.first_head + 1;
                node.earlier = (previous.earlier + 1) % BLOCK_NODES;
            } else {
                node.first_head = id(self.heads.len());
                heads.sort_unstable_by(|a, b| b.cmp(a));
                memory::extend(&mut self.heads, heads.iter().copied())?;
            }
            if node.parent != NO_PARENT {
                memory::push(&mut orphans, *node)?;
            }
            self.arc_count += heads.len();
            ticker.tick(1 + heads.len())?;
            if !budget.pays_for(Contraction { nodes: 1, degree: heads.len(), steps: 0 }) {
                return Ok(false);
            }
            heads.clear();
        }
        for rank in (1..self.nodes.len()).rev() {
            if self.nodes[rank].earlier > 0 {
                self.nodes[rank - 1].later = self.nodes[rank].later + 1;
            }
        }
        Ok(true)
    }

    fn blocks_below(&self) -> Result<Lists<u32>, Error> {
        let (mut links, mut ancestors) = (Vec::new(), memory::filled(0, self.height)?);
        for (rank, node) in self.nodes.iter().enumerate().rev() {
            ancestors[node.depth as usize] = id(rank);
            if let (0, [heads @ .., _]) = (node.later, self.heads(node)) {
                let link = |(place, &depth): (usize, &u32)| {
                    (ancestors[depth as usize], id(rank), id(place))
                };
                memory::extend(&mut links, heads.iter().enumerate().map(link))?;
            }
        }
        links.reverse();
        Lists::from_edges(self.nodes.len(), links)
    }
}

/// Each node's neighbours either way, once each, and without itself.
fn without_directions(edges: &Lists<()>, progress: &Progress<'_>) -> Result<Lists<()>, Error> {
    let reversed = edges.reversed(progress)?;
    let mut neighbours = Lists::with_capacity(edges.len(), 2 * edges.entry_count())?;
    let mut last_seen = memory::filled(usize::MAX, edges.len())?;
    let mut ticker = progress.ticker();
    for node in 0..edges.len() {
        ticker.tick(1)?;
        last_seen[node] = node;
        let both_ways = edges.get(node).iter().chain(reversed.get(node)).copied();
        neighbours.push(
            both_ways.filter(|&(to, ())| replace(&mut last_seen[to as usize], node) != node),
        )?;
    }
    Ok(neighbours)
}

/// The parent of each node, by Liu's algorithm: a node adopts the trees of its lower neighbours.
fn parents(
    neighbours: &Lists<()>,
    order: &[u32],
    progress: &Progress<'_>,
) -> Result<Vec<u32>, Error> {
    let mut parents = memory::filled(NO_PARENT, order.len())?;
    // A shortcut from each node toward the root of its tree so far. A root points to itself.
    let mut above = memory::filled(NO_PARENT, order.len())?;
    let mut ticker = progress.ticker();
    for &node in order {
        ticker.tick(1)?;
        above[node as usize] = node;
        for &(mut lower, ()) in neighbours.get(node as usize) {
            while above[lower as usize] != NO_PARENT && above[lower as usize] != node {
                let next = replace(&mut above[lower as usize], node);
                if next == lower {
                    parents[lower as usize] = node;
                }
                lower = next;
            }
        }
    }
    Ok(parents)
}

/// What has been spent on a graph of so many items. Arcs take memory, and triangles and steps take time.
struct Budget {
    items: f64,
    arcs: f64,
    triangles: f64,
    steps: f64,
}

impl Budget {
    fn new(items: usize) -> Self {
        Self { items: real(items.max(LEAST_ITEMS)), arcs: 0.0, triangles: 0.0, steps: 0.0 }
    }

    /// Pays for a removal. It returns whether enough is left to remove the clique that this leaves behind.
    fn pays_for(&mut self, Contraction { nodes, degree, steps }: Contraction) -> bool {
        let clique = |size: usize| (real(size).powi(2) / 2.0, real(size).powi(3) / 6.0);
        let (before, after) = (clique(degree + nodes), clique(degree));
        self.arcs += before.0 - after.0;
        self.triangles += before.1 - after.1;
        self.steps += real(steps);
        before.0 <= self.items * CLIQUE_ARCS_PER_ITEM
            && self.arcs + after.0 <= self.items * ARCS_PER_ITEM
            && self.triangles + after.1 <= self.items * TRIANGLES_PER_ITEM
            && self.steps <= self.items * STEPS_PER_ITEM
    }
}

#[cfg(test)]
mod tests;
