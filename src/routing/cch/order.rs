//! The order of elimination: by least degree, on the graph without directions.
//!
//! Removing a node makes a clique of its neighbours. A clique is kept as one list of members, and
//! nodes with the same neighbours merge, so the graph never grows. The degrees are upper bounds, as in
//! the method of Amestoy, Davis and Duff.

use std::mem::replace;
use std::ops::Range;

use crate::Error;
use crate::support::lists::{Lists, id};
use crate::support::memory;
use crate::support::parallel::real;
use crate::support::progress::Progress;

/// A node's priority is its degree times this, plus its *level*, the height of the tree of removed nodes below
/// it. Without levels, a chain would be removed from one end, and each query would walk all of it.
const LEVELS_PER_NEIGHBOUR: u32 = 4;

/// A *hub* has more neighbours than this, and than the square root of the node count. Hubs are left out, and
/// put last in the order. Reading a hub's list again for each of its neighbours would take quadratic time.
const HUB_DEGREE: usize = 64;

/// All nodes, in the order of their removal. It asks `is_affordable` about each removal, and
/// returns `None` at the first refusal.
pub(super) fn by_least_degree(
    neighbours: &Lists<()>,
    mut is_affordable: impl FnMut(Contraction) -> bool,
    progress: &Progress<'_>,
) -> Result<Option<Vec<u32>>, Error> {
    let hub_degree = HUB_DEGREE.max(neighbours.len().isqrt());
    let is_hub = |node: usize| neighbours.get(node).len() > hub_degree;
    let mut graph = Quotient::new(neighbours, is_hub)?;
    let mut ticker = progress.ticker();
    progress.expect(real(neighbours.len()));
    while let Some(pivot) = graph.next_pivot() {
        let removed_before = graph.order.len();
        let members = graph.form_clique(pivot)?;
        let steps = graph.measure_cliques(pivot, members.clone());
        graph.update_members(pivot, members.clone())?;
        graph.merge_twins();
        let degree = graph.requeue_members(pivot, members)?;
        let nodes = graph.order.len() - removed_before;
        ticker.advance(1 + steps, real(nodes))?;
        if !is_affordable(Contraction { nodes, degree, steps }) {
            return Ok(None);
        }
    }
    let (mut order, first_hub) = (graph.order, graph.hub_free_count);
    order.extend((0..neighbours.len()).filter(|&node| is_hub(node)).map(id));
    order[first_hub..].sort_unstable_by_key(|&hub| (neighbours.get(hub as usize).len(), hub));
    Ok(Some(order))
}

/// The removal of some nodes at once.
#[derive(Clone, Copy)]
pub(super) struct Contraction {
    pub(super) nodes: usize,
    /// The number of neighbours that they left behind.
    pub(super) degree: usize,
    /// The number of list entries that were read.
    pub(super) steps: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Its list has its neighbours, and the cliques that it is in.
    Live,
    /// It was removed, and its list has the neighbours that it left.
    Clique,
    /// It is a hub, or was merged into a twin or a larger clique.
    Gone,
}

#[derive(Clone, Copy)]
struct Vertex {
    state: Role,
    start: u32,
    len: u32,
    /// The number of nodes that it stands for: itself and its twins, or for a clique, its members and their twins.
    size: u32,
    /// An upper bound on a live node's degree. For a clique, the part of its size outside the newest clique.
    degree: u32,
    level: u32,
    /// The last pivot that it was a neighbour of, or for a clique, that it overlapped with. At first, itself.
    pivot: u32,
    /// *Twins* are nodes with the same neighbours. They are linked in a ring.
    next_twin: u32,
}

impl Vertex {
    fn span(&self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }

    fn priority(&self) -> usize {
        (LEVELS_PER_NEIGHBOUR * self.degree + self.level) as usize
    }
}

/// The graph that is left, with each removed node standing for the clique of its neighbours.
struct Quotient {
    vertices: Vec<Vertex>,
    entries: Vec<u32>,
    /// A stack of nodes for each priority. A node that moves leaves a stale entry behind, which is skipped.
    queue: Vec<Vec<u32>>,
    /// The stacks before this one are empty.
    least_priority: usize,
    order: Vec<u32>,
    hub_free_count: usize,
    /// The members of the newest clique, each with a hash of its list.
    hashes: Vec<(u32, u32)>,
}

impl Quotient {
    fn new(neighbours: &Lists<()>, is_hub: impl Fn(usize) -> bool) -> Result<Self, Error> {
        let node_count = neighbours.len();
        let mut graph = Self {
            vertices: memory::with_capacity(node_count)?,
            entries: memory::with_capacity(2 * neighbours.entry_count())?,
            queue: Vec::new(),
            least_priority: 0,
            order: memory::with_capacity(node_count)?,
            hub_free_count: 0,
            hashes: Vec::new(),
        };
        for node in 0..node_count {
            let (start, len) = (id(graph.entries.len()), id(neighbours.get(node).len()));
            graph.entries.extend(neighbours.get(node).iter().map(|&(other, ())| other));
            let state = if is_hub(node) { Role::Gone } else { Role::Live };
            let (size, degree, level, pivot, next_twin) = (1, len, 0, id(node), id(node));
            let vertex = Vertex { state, start, len, size, degree, level, pivot, next_twin };
            graph.vertices.push(vertex);
            if state == Role::Live {
                graph.enqueue(id(node))?;
                graph.hub_free_count += 1;
            }
        }
        Ok(graph)
    }

    #[inline]
    fn enqueue(&mut self, node: u32) -> Result<(), Error> {
        let priority = self.vertices[node as usize].priority();
        if priority >= self.queue.len() {
            memory::resize(&mut self.queue, priority + 1, Vec::new())?;
        }
        self.least_priority = self.least_priority.min(priority);
        memory::push(&mut self.queue[priority], node)
    }

    /// The live node of the least priority. Of several, it is the one that was queued last.
    fn next_pivot(&mut self) -> Option<u32> {
        loop {
            while let Some(node) = self.queue.get_mut(self.least_priority)?.pop() {
                let vertex = &self.vertices[node as usize];
                if vertex.state == Role::Live && vertex.priority() == self.least_priority {
                    return Some(node);
                }
            }
            self.least_priority += 1;
        }
    }

    /// Turns the pivot into the clique of all its neighbours, which absorbs the cliques that it was in.
    fn form_clique(&mut self, pivot: u32) -> Result<Range<usize>, Error> {
        self.remove(pivot, Role::Clique);
        let first = self.entries.len();
        for place in self.vertices[pivot as usize].span() {
            let entry = &mut self.vertices[self.entries[place] as usize];
            let candidates = match entry.state {
                Role::Live => place..place + 1,
                Role::Clique => {
                    entry.state = Role::Gone;
                    entry.span()
                }
                Role::Gone => continue,
            };
            for place in candidates {
                let node = self.entries[place];
                let vertex = &mut self.vertices[node as usize];
                if vertex.state == Role::Live && replace(&mut vertex.pivot, pivot) != pivot {
                    memory::push(&mut self.entries, node)?;
                }
            }
        }
        Ok(first..self.entries.len())
    }

    /// Finds how much of each overlapping clique is outside the pivot's, and returns the entries read.
    fn measure_cliques(&mut self, pivot: u32, members: Range<usize>) -> usize {
        let mut steps = 0;
        for &member in &self.entries[members] {
            let member = self.vertices[member as usize];
            steps += member.span().len();
            for &entry in &self.entries[member.span()] {
                let clique = &mut self.vertices[entry as usize];
                if clique.state == Role::Clique && entry != pivot {
                    let is_new = replace(&mut clique.pivot, pivot) != pivot;
                    clique.degree = if is_new { clique.size } else { clique.degree } - member.size;
                }
            }
        }
        steps
    }

    /// Drops from each member's list what the new clique covers, and counts what is left.
    fn update_members(&mut self, pivot: u32, members: Range<usize>) -> Result<(), Error> {
        self.hashes.clear();
        for member in members {
            let member = self.entries[member];
            let span = self.vertices[member as usize].span();
            let (mut end, mut outside, mut hash) = (span.start, 0_u32, 0_u32);
            for place in span.clone() {
                let entry = self.entries[place];
                let other = &mut self.vertices[entry as usize];
                let count = match other.state {
                    Role::Live if other.pivot != pivot => other.size,
                    Role::Clique if entry != pivot && other.degree > 0 => other.degree,
                    Role::Clique if entry != pivot => {
                        other.state = Role::Gone;
                        continue;
                    }
                    _ => continue,
                };
                self.entries[end] = entry;
                (end, outside) = (end + 1, outside.saturating_add(count));
                hash = hash.wrapping_add(entry.wrapping_mul(entry | 1));
            }
            // A member with no neighbour outside the clique can be removed at no cost. But it waits if its
            // level is higher, or a chain would be removed from one end after all.
            if end == span.start
                && self.vertices[member as usize].level <= self.vertices[pivot as usize].level + 1
            {
                self.remove(member, Role::Gone);
                continue;
            }
            // There is room, because the pivot or a clique that it absorbed was dropped from this list.
            self.entries[end] = pivot;
            let vertex = &mut self.vertices[member as usize];
            (vertex.len, vertex.degree) = (id(end + 1 - span.start), vertex.degree.min(outside));
            memory::push(&mut self.hashes, (hash, member))?;
        }
        Ok(())
    }

    fn merge_twins(&mut self) {
        self.hashes.sort_unstable();
        for alike in self.hashes.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1) {
            for &(_, member) in alike {
                self.entries[self.vertices[member as usize].span()].sort_unstable();
            }
            let first = alike[0].1 as usize;
            for &(_, other) in &alike[1..] {
                let (kept, twin) = (self.vertices[first], self.vertices[other as usize]);
                if self.entries[kept.span()] == self.entries[twin.span()] {
                    let (size, level) = (kept.size + twin.size, kept.level.max(twin.level));
                    self.vertices[first] =
                        Vertex { size, level, next_twin: twin.next_twin, ..kept };
                    self.vertices[other as usize] =
                        Vertex { state: Role::Gone, next_twin: kept.next_twin, ..twin };
                }
            }
        }
    }

    /// Gives the members that are left their new priorities, and returns the size of their clique.
    fn requeue_members(&mut self, pivot: u32, members: Range<usize>) -> Result<usize, Error> {
        let (mut end, mut size) = (members.start, 0);
        for place in members.clone() {
            let vertex = &self.vertices[self.entries[place] as usize];
            if vertex.state == Role::Live {
                self.entries[end] = self.entries[place];
                (end, size) = (end + 1, size + vertex.size);
            }
        }
        self.entries.truncate(end);
        let clique = &mut self.vertices[pivot as usize];
        (clique.start, clique.len, clique.size) =
            (id(members.start), id(end - members.start), size);
        let (level, nodes_left) = (clique.level + 1, id(self.hub_free_count - self.order.len()));
        for place in members.start..end {
            let vertex = &mut self.vertices[self.entries[place] as usize];
            vertex.degree = (vertex.degree + size).min(nodes_left) - vertex.size;
            vertex.level = vertex.level.max(level);
            self.enqueue(self.entries[place])?;
        }
        Ok(size as usize)
    }

    /// Puts a node and its twins next in the order.
    fn remove(&mut self, node: u32, state: Role) {
        self.vertices[node as usize].state = state;
        let next =
            |&twin: &u32| Some(self.vertices[twin as usize].next_twin).filter(|&next| next != node);
        self.order.extend(std::iter::successors(Some(node), next));
    }
}
