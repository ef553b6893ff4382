//! [`Marks`]: where the nodes of one found path are, and where the tree's paths run into it.
//!
//! All forks of that path share them, so each node of the tree is walked once, and not once for each fork.

use crate::Error;
use crate::support::lists::id;
use crate::support::memory;

const NOWHERE: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Mark {
    /// The rest is stale unless this is the current round.
    round: u64,
    /// The node's own place on the path.
    place: u32,
    /// The least place of any node on the tree's path to this one, once that is known.
    first_met: Option<u32>,
}

pub(crate) struct Marks {
    round: u64,
    by_node: Vec<Mark>,
    climbed: Vec<usize>,
    /// The number of the current detour, and of the last that has settled each node. Where sums round, a
    /// search would otherwise come back to one.
    detour: u64,
    closed_by: Vec<u64>,
}

impl Marks {
    pub(super) fn new(node_count: usize) -> Result<Self, Error> {
        let (by_node, climbed) =
            (memory::filled(Mark::default(), node_count)?, memory::with_capacity(node_count)?);
        Ok(Self {
            round: 0,
            by_node,
            climbed,
            detour: 0,
            closed_by: memory::filled(0, node_count)?,
        })
    }

    /// Forgets all about the last path, in O(1).
    pub(super) fn mark(&mut self, path: &[u32]) {
        self.round += 1;
        for (place, &node) in path.iter().enumerate() {
            self.by_node[node as usize] =
                Mark { round: self.round, place: id(place), first_met: None };
        }
    }

    pub(super) fn reopen_all(&mut self) {
        self.detour += 1;
    }

    pub(super) fn close(&mut self, node: usize) {
        self.closed_by[node] = self.detour;
    }

    pub(super) fn is_closed(&self, node: usize) -> bool {
        self.closed_by[node] == self.detour
    }

    fn get(&self, node: usize) -> Mark {
        let fresh = Mark { round: self.round, place: NOWHERE, first_met: None };
        Some(self.by_node[node]).filter(|mark| mark.round == self.round).unwrap_or(fresh)
    }

    /// Whether a node is on the path, at this place or before it.
    pub(super) fn is_passed(&self, node: usize, place: usize) -> bool {
        self.get(node).place as usize <= place
    }

    /// Whether no node of an `ancestry` in the tree [is passed](Self::is_passed).
    pub(super) fn is_clear(&mut self, ancestry: impl Iterator<Item = usize>, place: usize) -> bool {
        let mut first_met = NOWHERE;
        for node in ancestry {
            if let Some(known) = self.get(node).first_met {
                first_met = known;
                break;
            }
            self.climbed.push(node);
        }
        while let Some(node) = self.climbed.pop() {
            let mark = self.get(node);
            first_met = first_met.min(mark.place);
            self.by_node[node] = Mark { first_met: Some(first_met), ..mark };
        }
        first_met as usize > place
    }
}
