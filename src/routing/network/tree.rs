//! The tree of best paths from some sources of a [`LaneNetwork`].

use super::LaneNetwork;
use crate::Error;
use crate::encode::codec::{Targets, Value};
use crate::routing::codec::{Limit, RoutingCodec, Wanted};
use crate::routing::index::NodeIndex;
use crate::support::lists::id;
use crate::support::memory;
use crate::support::progress::Progress;
use crate::weight::erased::{Distances, Weights};
use crate::weight::layout::Family;

pub(crate) trait Trees {
    /// The tree from the nearest of `sources`. It appends a distance for each node of the tree. The
    /// limit is the weight in slot 0.
    fn tree(
        &self,
        sources: &[usize],
        limit: Option<&dyn Weights>,
        distances: &mut dyn Distances,
    ) -> Result<Branches, Error>;
}

impl<C: RoutingCodec> Trees for LaneNetwork<C> {
    fn tree(
        &self,
        sources: &[usize],
        limit: Option<&dyn Weights>,
        distances: &mut dyn Distances,
    ) -> Result<Branches, Error> {
        let (codec, lists, lowest) = (&self.codec, &self.lists.forward, self.lowest.unwrap_or(0));
        let starts =
            memory::collect(sources.iter().map(|&from| (id(from), codec.head_start(from))))?;
        let (limit, loose) = (limit.map(Limit::new), limit.map(Limit::loose));
        // The search stops at a lane value if the codec can give one, and otherwise tests each node.
        let reach = loose.and_then(|limit| codec.reach(limit, lowest));
        let mut is_last = loose
            .filter(|_| reach.is_none())
            .map(|limit| move |_: usize, value: &Value<C>| codec.is_past(limit, lowest, value));
        let is_last = is_last.as_mut().map(|is_last| is_last as _);
        // A search that stopped at a lane value has only nodes within the limit, unless potentials or a
        // loose limit made it go farther. In all other cases each node is tested afterward.
        let tested_limit = limit.filter(|limit| {
            reach.is_none()
                || self.lowest.is_some()
                || limit.weight.parts().family == Family::Compound
        });
        lists.search(&starts, reach, is_last, &Progress::default(), |search| {
            codec.check_dropped_sums(lists, search, Wanted::Within(limit))?;
            let (origin, nodes, all) = (lists.edges.len(), search.settled(), search.distances());
            let mut tree = Branches::new(nodes, search.parents(), search.places())?;
            let values = memory::collect(nodes.iter().map(|&node| all[node as usize].clone()))?;
            if tested_limit.is_some() || codec.may_overflow() {
                let is_past = |to| tested_limit.is_some_and(|at| codec.is_past(at, to, &all[to]));
                tree.check(&is_past, &|to| codec.check(origin, to, &all[to]).is_ok())?;
            }
            distances.reserve(nodes.len())?;
            codec.decode(origin, Targets::These(nodes), &values, distances);
            Ok(tree)
        })
    }
}

/// A search tree without its distances. A node's *position* is its index in `nodes`.
#[derive(Clone)]
pub(crate) struct Branches {
    /// The number of nodes in the whole graph.
    pub(crate) node_count: usize,
    /// Each comes after its parent.
    nodes: Vec<u32>,
    positions: NodeIndex,
    /// This and the following are indexed by position. A source is its own parent.
    parents: Vec<u32>,
    /// The place of the edge to each node, in the list of its parent.
    pub(crate) places: Vec<u32>,
    /// Empty if the first node is the source of all.
    sources: Vec<u32>,
    /// A node past the limit is hidden, but stays because a route may lead through it. Empty if no
    /// node was tested.
    is_hidden: Vec<bool>,
}

impl Branches {
    /// From the settled nodes of a search, and its parents and places for all nodes of the graph.
    fn new(nodes: &[u32], parents: &[u32], places: &[u32]) -> Result<Self, Error> {
        let gather = |all: &[u32]| memory::collect(nodes.iter().map(|&node| all[node as usize]));
        let (node_count, positions) = (parents.len(), NodeIndex::of(nodes, parents.len())?);
        let (parents, places, mut sources) = (gather(parents)?, gather(places)?, Vec::new());
        if nodes.iter().zip(&parents).filter(|(node, parent)| node == parent).count() > 1 {
            sources = memory::with_capacity(nodes.len())?;
            for (&node, &parent) in nodes.iter().zip(&parents) {
                let above = positions.get(parent as usize).and_then(|above| sources.get(above));
                sources.push(above.copied().unwrap_or(node));
            }
        }
        let (nodes, is_hidden) = (memory::copied(nodes)?, Vec::new());
        Ok(Self { node_count, nodes, positions, parents, places, sources, is_hidden })
    }

    /// Hides each node that `is_past` the limit, and fails unless the distance of every other `fits`.
    fn check(&mut self, is_past: &NodeTest<'_>, fits: &NodeTest<'_>) -> Result<(), Error> {
        self.is_hidden = memory::collect(self.nodes.iter().map(|&node| is_past(node as usize)))?;
        let overflow = self.reached().find(|&(_, node)| !fits(node));
        overflow.map_or(Ok(()), |(position, to)| Err(Error::overflow(self.source(position), to)))
    }

    /// The nodes within the limit, each as its position and its number.
    #[inline]
    pub(crate) fn reached(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        let all = self.nodes.iter().map(|&node| node as usize).enumerate();
        all.filter(|&(position, _)| self.is_hidden.get(position) != Some(&true))
    }

    /// The position of a node, if it was reached within the limit.
    #[inline]
    pub(crate) fn position(&self, node: usize) -> Option<usize> {
        self.positions.get(node).filter(|&position| self.is_hidden.get(position) != Some(&true))
    }

    pub(crate) fn source(&self, position: usize) -> usize {
        *self.sources.get(position).unwrap_or(&self.nodes[0]) as usize
    }

    #[inline]
    pub(crate) fn parent(&self, position: usize) -> Option<usize> {
        let parent = self.parents[position];
        (parent != self.nodes[position]).then_some(parent as usize)
    }

    /// The node at a position, its parent, and so on to its source.
    pub(crate) fn ancestry(&self, position: usize) -> Result<Vec<usize>, Error> {
        let parent = |&node: &usize| self.parent(self.positions.get(node)?);
        memory::collect(std::iter::successors(Some(self.nodes[position] as usize), parent))
    }
}

type NodeTest<'a> = dyn Fn(usize) -> bool + 'a;
