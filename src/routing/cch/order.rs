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

const NIL: u32 = u32::MAX;

/// One neighbour more weighs as much as this many levels. Without levels, a chain would go from one
/// end, and each query would walk all of it.
const LEVELS_PER_NEIGHBOUR: u32 = 4;

/// A node with more neighbours than this, and than the root of the node count, goes last unseen.
/// Going through its list for each of them would take quadratic time.
const HUB_DEGREE: usize = 64;

/// All nodes, in the order of their removal. It gives up once `is_affordable`, which sees each degree
/// at removal and the list entries read for it, says no.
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
    while let Some(pivot) = graph.queue.pop() {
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

/// Some nodes that went together.
#[derive(Clone, Copy)]
pub(super) struct Contraction {
    pub(super) nodes: usize,
    /// The neighbours that they left behind.
    pub(super) degree: usize,
    pub(super) steps: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Its list has its neighbours, and the cliques that it is in.
    Live,
    /// It was removed, and its list has the neighbours that it left.
    Clique,
    Gone,
}

#[derive(Clone, Copy)]
struct Vertex {
    state: Role,
    start: u32,
    len: u32,
    /// The nodes that it stands for: itself and its twins, or else its members and theirs.
    size: u32,
    /// For a clique, the part of its size that is outside the newest one.
    degree: u32,
    level: u32,
    /// The last pivot that it was a neighbour of, or for a clique, that it overlapped with.
    pivot: u32,
    /// Twins form a ring.
    next_twin: u32,
}

impl Vertex {
    fn span(&self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

struct Quotient {
    vertices: Vec<Vertex>,
    entries: Vec<u32>,
    queue: Buckets,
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
            queue: Buckets::new(node_count)?,
            order: memory::with_capacity(node_count)?,
            hub_free_count: 0,
            hashes: Vec::new(),
        };
        for node in 0..node_count {
            let (start, len) = (id(graph.entries.len()), id(neighbours.get(node).len()));
            graph.entries.extend(neighbours.get(node).iter().map(|&(other, ())| other));
            let state = if is_hub(node) { Role::Gone } else { Role::Live };
            let (size, degree, level, pivot, next_twin) = (1, len, 0, NIL, id(node));
            graph.vertices.push(Vertex {
                state,
                start,
                len,
                size,
                degree,
                level,
                pivot,
                next_twin,
            });
            if state == Role::Live {
                graph.queue.push(id(node), LEVELS_PER_NEIGHBOUR * len)?;
                graph.hub_free_count += 1;
            }
        }
        Ok(graph)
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
                    self.queue.remove(node);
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
            // It has no neighbour that the pivot lacked, so removing it adds nothing. But the end of a
            // chain has to wait for its level, or it would eat its way along.
            if end == span.start
                && self.vertices[member as usize].level <= self.vertices[pivot as usize].level + 1
            {
                self.remove(member, Role::Gone);
                continue;
            }
            // The pivot, or a clique that it absorbed, was dropped and left room.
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
        for &member in &self.entries[members.start..] {
            let vertex = &mut self.vertices[member as usize];
            vertex.degree = (vertex.degree + size).min(nodes_left) - vertex.size;
            vertex.level = vertex.level.max(level);
            self.queue.push(member, LEVELS_PER_NEIGHBOUR * vertex.degree + vertex.level)?;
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

/// A priority queue for small whole keys. Of equal ones, the newest comes first.
struct Buckets {
    /// Rings, through the nodes and then a head for each key: the previous and the next.
    links: Vec<(u32, u32)>,
    node_count: usize,
    /// No head before this one has a node.
    least: usize,
}

impl Buckets {
    fn new(node_count: usize) -> Result<Self, Error> {
        Ok(Self { links: memory::filled((NIL, NIL), node_count)?, node_count, least: node_count })
    }

    #[inline]
    fn push(&mut self, node: u32, key: u32) -> Result<(), Error> {
        let head = self.node_count + key as usize;
        if head >= self.links.len() {
            let empty = (id(self.links.len())..=id(head)).map(|head| (head, head));
            memory::extend(&mut self.links, empty)?;
        }
        let next = replace(&mut self.links[head].1, node);
        self.links[next as usize].0 = node;
        self.links[node as usize] = (id(head), next);
        self.least = self.least.min(head);
        Ok(())
    }

    #[inline]
    fn remove(&mut self, node: u32) {
        let (previous, next) = self.links[node as usize];
        self.links[previous as usize].1 = next;
        self.links[next as usize].0 = previous;
    }

    fn pop(&mut self) -> Option<u32> {
        self.least = (self.least..self.links.len()).find(|&head| self.links[head].1 != id(head))?;
        let node = self.links[self.least].1;
        self.remove(node);
        Some(node)
    }
}
