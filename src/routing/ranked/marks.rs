//! [`Marks`]: which nodes a detour from one found path must avoid.
//!
//! All forks of that path share the marks, so each node of the tree is walked once, and not once for each fork.

use crate::Error;
use crate::support::lists::id;
use crate::support::memory;

const NOWHERE: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Mark {
    /// The other fields are stale unless this is the current round.
    round: u64,
    /// The node's place on the marked path.
    place: u32,
    /// The first place at which the tree's path to this node meets the marked path, once that is known.
    first_met: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Marks {
    /// The number of paths that have been marked.
    round: u64,
    by_node: Vec<Mark>,
    /// A buffer for [`is_clear`](Self::is_clear).
    climbed: Vec<usize>,
    /// The number of the current detour's search.
    pub(super) detour: u64,
    /// For each node, the last such search that settled it. Sums that round could lead a search back there.
    pub(super) settled_by: Vec<u64>,
}

impl Marks {
    pub(super) fn new(node_count: usize) -> Result<Self, Error> {
        Ok(Self {
            by_node: memory::filled(Mark::default(), node_count)?,
            climbed: memory::with_capacity(node_count)?,
            settled_by: memory::filled(0, node_count)?,
            ..Self::default()
        })
    }

    /// Marks another path. Forgetting the last one takes O(1).
    pub(super) fn mark(&mut self, path: &[u32]) {
        self.round += 1;
        for (place, &node) in path.iter().enumerate() {
            self.by_node[node as usize] =
                Mark { round: self.round, place: id(place), first_met: None };
        }
    }

    fn get(&self, node: usize) -> Mark {
        let fresh = Mark { round: self.round, place: NOWHERE, first_met: None };
        Some(self.by_node[node]).filter(|mark| mark.round == self.round).unwrap_or(fresh)
    }

    /// Whether a detour from this place may enter a node: the node is not on the marked path up to there,
    /// and the current search has not settled it.
    pub(super) fn is_open(&self, node: usize, place: usize) -> bool {
        self.get(node).place as usize > place && self.settled_by[node] != self.detour
    }

    /// Whether the tree's path from a node to the source avoids the marked path up to this place.
    pub(super) fn is_clear(&mut self, parents: &[u32], mut node: usize, place: usize) -> bool {
        while self.get(node).first_met.is_none() && self.climbed.last() != Some(&node) {
            self.climbed.push(node);
            node = parents[node] as usize;
        }
        let mut first_met = self.get(node).first_met.unwrap_or(NOWHERE);
        while let Some(node) = self.climbed.pop() {
            let mark = self.get(node);
            first_met = first_met.min(mark.place);
            self.by_node[node] = Mark { first_met: Some(first_met), ..mark };
        }
        first_met as usize > place
    }
}
