//! Removes the nodes with few edges from a graph, as sparse Gaussian elimination does, leaving a dense
//! *core*.
//!
//! Removing a node joins each of its predecessors to each of its successors by a shortcut. Every
//! best path can then be written as one that climbs the order of removal, crosses the core and
//! descends again.

pub(super) mod hierarchy;
pub(crate) mod panel;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::take;

use super::Edges;
use super::plan::EliminationPolicy;
use super::plan::sample::Size;
use crate::Error;
use crate::kernel::Lane;
use crate::support::lists::{Lists, id};
use crate::support::memory;
use crate::support::progress::Progress;

/// A graph after elimination.
pub(crate) struct Reduced<V> {
    /// The removed nodes, first to last.
    pub(super) order: Vec<u32>,
    /// For each removed node, its edges to the nodes that were still there when it was removed.
    pub(super) upward: Lists<V>,
    /// For each removed node, its edges from the nodes that were still there when it was removed.
    pub(super) downward: Lists<V>,
    /// The nodes that are left.
    pub(super) core: Vec<u32>,
    /// For each of those, its edges within the core.
    pub(super) core_edges: Vec<Vec<(u32, V)>>,
}

/// The sizes of a [`Reduced`] graph.
#[derive(Clone, Copy)]
pub(crate) struct Reduction {
    pub(crate) core: Size,
    /// All nodes, and the edges that lead down from the core.
    pub(crate) descent: Size,
    /// An estimate of the number of core nodes at which the paths from one source enter the core.
    pub(crate) entrances: usize,
}

impl<V> Reduced<V> {
    pub(super) fn reduction(&self) -> Reduction {
        let (removed, left) = (self.order.len(), self.core.len());
        Reduction {
            core: Size { nodes: left, edges: self.core_edges.iter().map(Vec::len).sum() },
            descent: Size { nodes: removed + left, edges: self.downward.entry_count() },
            // The last node removed has about as many edges into the core as a source has entrances.
            entrances: removed.checked_sub(1).map_or(1, |last| self.upward.get(last).len().max(1)),
        }
    }
}

/// What removing the cheapest node would take, and where elimination stands.
pub(crate) struct Removal {
    pub(super) shortcuts: usize,
    pub(crate) nodes_left: usize,
    pub(super) shortcuts_so_far: usize,
    /// The list entries held now.
    pub(super) entries: usize,
}

/// Removes the node that needs the fewest shortcuts, for as long as the policy says so.
pub(super) fn eliminate<L: Lane>(
    lane: L,
    edges: &dyn Edges<L::Value>,
    policy: &dyn EliminationPolicy,
    progress: &Progress<'_>,
) -> Result<Reduced<L::Value>, Error> {
    let node_count = edges.unweighted().size().nodes;
    let mut graph = Shrinking::new(lane, edges, progress)?;
    let costs = (0..id(node_count)).map(|node| Reverse((graph.refresh(node), node)));
    let mut queue = BinaryHeap::from(memory::collect(costs)?);
    let (mut order, mut upward, mut downward) = (Vec::new(), Lists::new(), Lists::new());
    let (mut shortcuts_so_far, mut ticker) = (0, progress.ticker());

    while let Some(Reverse((queued, node))) = queue.pop() {
        if graph.is_removed[node as usize] || graph.nodes[node as usize].shortcuts != queued {
            continue;
        }
        let shortcuts = graph.refresh(node);
        if shortcuts > queued {
            queue.push(Reverse((shortcuts, node)));
            continue;
        }
        let nodes_left = node_count - order.len();
        if !policy.is_worthwhile(&Removal {
            shortcuts,
            nodes_left,
            shortcuts_so_far,
            entries: graph.entries,
        }) {
            break;
        }
        lane.ensure_room(2 * shortcuts)?;
        let [successors, predecessors] = graph.remove(node)?;
        let neighbours = successors.len() + predecessors.len();
        queue
            .try_reserve(neighbours)
            .map_err(|_| memory::refusal::<(usize, u32)>(queue.len() + neighbours))?;
        for &(neighbour, _) in successors.iter().chain(&predecessors) {
            queue.extend(
                graph.refresh_if_stale(neighbour).map(|shortcuts| Reverse((shortcuts, neighbour))),
            );
        }
        memory::push(&mut order, node)?;
        upward.push(successors)?;
        downward.push(predecessors)?;
        shortcuts_so_far += shortcuts;
        ticker.tick(1 + shortcuts)?;
    }

    let core =
        memory::collect((0..id(node_count)).filter(|&node| !graph.is_removed[node as usize]))?;
    let core_edges = memory::collect(core.iter().map(|&node| graph.take_successors(node)))?;
    Ok(Reduced { order, upward, downward, core, core_edges })
}

type List<L> = Vec<(u32, <L as Lane>::Value)>;

/// A node that has not been removed. Shortcuts are appended without checking for duplicates, so linking to a
/// hub costs no more than linking to a leaf. The lists therefore hold duplicates and removed nodes, until
/// enough has changed to make tidying them worthwhile.
struct LiveNode<L: Lane> {
    successors: List<L>,
    predecessors: List<L>,
    /// In-degree times out-degree at the last tidying.
    shortcuts: usize,
    /// Entries added or outdated since then.
    changes: usize,
}

struct Shrinking<L: Lane> {
    lane: L,
    nodes: Vec<LiveNode<L>>,
    is_removed: Vec<bool>,
    /// Each node's position in the list being tidied. It is never cleared: a position is valid only if the
    /// list has that node there.
    positions: Vec<u32>,
    entries: usize,
}

impl<L: Lane> Shrinking<L> {
    fn new(lane: L, edges: &dyn Edges<L::Value>, progress: &Progress<'_>) -> Result<Self, Error> {
        let node_count = edges.unweighted().size().nodes;
        let empty = |_| LiveNode {
            successors: Vec::new(),
            predecessors: Vec::new(),
            shortcuts: 0,
            changes: 1,
        };
        let mut nodes: Vec<LiveNode<L>> = memory::collect((0..node_count).map(empty))?;
        lane.ensure_room(2 * edges.unweighted().size().edges)?;
        let (mut entries, mut ticker) = (0, progress.ticker());
        for from in 0..node_count {
            let mut successors = Vec::new();
            edges.append_edges(from, &mut successors)?;
            successors.retain(|&(to, _)| to as usize != from);
            for (to, value) in &successors {
                memory::push(&mut nodes[*to as usize].predecessors, (id(from), value.clone()))?;
            }
            entries += 2 * successors.len();
            ticker.tick(1 + successors.len())?;
            nodes[from].successors = successors;
        }
        Ok(Self {
            lane,
            nodes,
            is_removed: memory::filled(false, node_count)?,
            positions: memory::filled(0, node_count)?,
            entries,
        })
    }

    /// Removes a tidy node, adds its shortcuts, and returns its successors and predecessors.
    fn remove(&mut self, node: u32) -> Result<[List<L>; 2], Error> {
        self.is_removed[node as usize] = true;
        let node = &mut self.nodes[node as usize];
        let (successors, predecessors) = (take(&mut node.successors), take(&mut node.predecessors));
        for near in &predecessors {
            self.link(near, &successors, |node| &mut node.successors)?;
        }
        for near in &successors {
            self.link(near, &predecessors, |node| &mut node.predecessors)?;
        }
        Ok([successors, predecessors])
    }

    /// Joins one neighbour of a removed node to all those on its far side.
    fn link(
        &mut self,
        near: &(u32, L::Value),
        far_side: &[(u32, L::Value)],
        list: impl Fn(&mut LiveNode<L>) -> &mut List<L>,
    ) -> Result<(), Error> {
        let node = &mut self.nodes[near.0 as usize];
        let shortcuts =
            far_side.iter().map(|(far, value)| (*far, self.lane.combine(&near.1, value)));
        memory::extend(list(node), shortcuts)?;
        node.changes += 1 + far_side.len();
        self.entries += far_side.len();
        Ok(())
    }

    /// The node's new number of shortcuts, if it was worth counting again and has changed.
    fn refresh_if_stale(&mut self, node: u32) -> Option<usize> {
        let LiveNode { successors, predecessors, shortcuts, changes } = &self.nodes[node as usize];
        let before = *shortcuts;
        let is_stale = 2 * changes >= successors.len() + predecessors.len();
        is_stale.then(|| self.refresh(node)).filter(|&after| after != before)
    }

    /// Tidies a node and returns the number of shortcuts that removing it would add.
    fn refresh(&mut self, index: u32) -> usize {
        let node = &mut self.nodes[index as usize];
        if take(&mut node.changes) > 0 {
            for list in [&mut node.successors, &mut node.predecessors] {
                self.entries -= tidy(self.lane, list, index, &self.is_removed, &mut self.positions);
            }
            node.shortcuts = node.successors.len().saturating_mul(node.predecessors.len());
        }
        node.shortcuts
    }

    fn take_successors(&mut self, node: u32) -> List<L> {
        let mut list = take(&mut self.nodes[node as usize].successors);
        tidy(self.lane, &mut list, node, &self.is_removed, &mut self.positions);
        list
    }
}

/// Keeps the best entry for each other node that is left, and returns the number dropped.
fn tidy<L: Lane>(
    lane: L,
    list: &mut List<L>,
    owner: u32,
    is_removed: &[bool],
    positions: &mut [u32],
) -> usize {
    let mut kept = 0;
    for index in 0..list.len() {
        let (node, value) = list[index].clone();
        let position = positions[node as usize] as usize;
        if position < kept && list[position].0 == node {
            lane.keep_better(&mut list[position].1, value);
        } else if node != owner && !is_removed[node as usize] {
            positions[node as usize] = id(kept);
            list[kept] = (node, value);
            kept += 1;
        }
    }
    let dropped = list.len() - kept;
    list.truncate(kept);
    dropped
}
