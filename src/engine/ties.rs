//! [`Ties`]: all edges on best paths from one source, of which a search keeps only a tree.

use super::{Search, SearchLists};
use crate::Error;
use crate::kernel::Lane;
use crate::support::bits::Set;
use crate::support::lists::{Lists, id};
use crate::support::progress::Progress;
use crate::support::{memory, order};

/// What a lane's values do not tell by themselves.
pub(crate) trait Judge<L: Lane>: Sync {
    /// Fails if the search may be wrong about the target, or about any node if there is none.
    fn check(&self, search: &Search<L>, target: Option<usize>) -> Result<(), Error>;

    fn blur(&self) -> Blur;

    /// Sets how far rounding may have moved the distance of each settled node, if there is a blur.
    fn write_margins(&self, search: &Search<L>, margins: &mut [L::Value]);
}

/// Whether the weights were rounded before they were given, so that sums which differ may tie.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Blur {
    None,
    Unsigned,
    Signed,
}

/// A node is known here by its *place*: its turn in the search. The source has place 0.
pub(super) struct Ties<'a, L: Lane> {
    graph: &'a SearchLists<L>,
    judge: &'a dyn Judge<L>,
    search: Search<L>,
    /// Stale for a node that was not settled.
    places: Vec<u32>,
    margins: Vec<L::Value>,
    /// Room for the heads of one node's edges.
    heads: Vec<u32>,
    /// From place to place. None leads back to the source, or on from a target.
    pub(super) edges: Lists<()>,
    /// Whether each of them leads to a later place.
    is_forward: bool,
}

impl<'a, L: Lane> Ties<'a, L> {
    /// The graph must be [simple](SearchLists::simplified).
    pub(super) fn new(graph: &'a SearchLists<L>, judge: &'a dyn Judge<L>) -> Result<Self, Error> {
        let node_count = graph.edges.len();
        let blurred = if judge.blur() == Blur::None { 0 } else { node_count };
        Ok(Self {
            graph,
            judge,
            search: graph.take_search()?,
            places: memory::filled(0, node_count)?,
            margins: memory::filled(graph.lane.unit(), blurred)?,
            heads: memory::filled(0, node_count)?,
            edges: Lists::new(),
            is_forward: true,
        })
    }

    /// The node at each place.
    pub(super) fn nodes(&self) -> &[u32] {
        self.search.settled()
    }

    /// Finds the ties on the way to a target, or to all nodes.
    pub(super) fn find(
        &mut self,
        source: usize,
        target: Option<usize>,
        progress: &Progress<'_>,
    ) -> Result<(), Error> {
        let (lane, blur) = (self.graph.lane, self.judge.blur());
        self.search.start([(source, lane.unit())], lane.none());
        // A node as far as the target may still lead to it, and with a blur even a farther one.
        let (last, mut radius) = (target.filter(|_| blur == Blur::None), lane.none());
        let is_past = |node: usize, distance: &L::Value| {
            if Some(node) == last {
                radius.clone_from(distance);
            }
            L::is_better(&radius, distance)
        };
        self.graph.explore(&mut self.search, is_past, progress)?;
        self.judge.check(&self.search, target)?;
        self.judge.write_margins(&self.search, &mut self.margins);

        let Self { graph, search, places, margins, heads, edges, is_forward, .. } = self;
        let (nodes, distances) = (search.settled(), search.distances());
        (0..).zip(nodes).for_each(|(place, &node)| places[node as usize] = place);
        edges.clear();
        *is_forward = true;
        for (place, from) in (0..).zip(nodes.iter().map(|&from| from as usize)) {
            let onward = if Some(from) == target { &[] } else { graph.edges.get(from) };
            let start = &distances[from];
            let tied = if blur == Blur::None {
                select(heads, onward, |to, value| {
                    !L::is_better(&distances[to], &lane.combine(start, value))
                })
            } else {
                select(heads, onward, |to, value| {
                    let limit =
                        lane.combine(&lane.combine(&margins[from], &margins[to]), &distances[to]);
                    // A tiny edge must not tie both ways, which would make a cycle of it.
                    !L::is_better(&limit, &lane.combine(start, value))
                        && (blur == Blur::Signed
                            || L::is_better(start, &distances[to])
                            || L::ties(value, &lane.unit()))
                })
            };
            edges.push_with(|entries| {
                memory::reserve(entries, tied.len())?;
                for &to in tied {
                    let head = places[to as usize];
                    if head != 0 && nodes.get(head as usize) == Some(&to) {
                        *is_forward &= head > place;
                        entries.push((head, ()));
                    }
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Sets `order` to all places, each after those that have an edge to it.
    pub(super) fn sort(&self, order: &mut Vec<u32>) -> Result<(), Error> {
        if self.is_forward {
            order.clear();
            return memory::extend(order, 0..id(self.edges.len()));
        }
        *order = order::topological(&self.edges, &Progress::default())?;
        self.ranks(order).map(drop)
    }

    /// The turn of each place in a depth-first order, unless an edge among them goes against it.
    fn ranks(&self, order: &[u32]) -> Result<Vec<Option<u32>>, Error> {
        let mut ranks = memory::filled(None, self.edges.len())?;
        (0..).zip(order).for_each(|(rank, &place)| ranks[place as usize] = Some(rank));
        let is_back = |&(from, to, ()): &(u32, u32, &())| {
            ranks[to as usize].is_some() && ranks[to as usize] < ranks[from as usize]
        };
        match self.edges.edges().find(is_back) {
            Some((from, to, ())) => {
                Err(Error::zero_cycle(self.shortest_way(to as usize, from as usize)?))
            }
            None => Ok(ranks),
        }
    }

    /// The nodes along the fewest ties between two places that they join.
    fn shortest_way(&self, from: usize, to: usize) -> Result<Vec<usize>, Error> {
        let mut parents = memory::filled(None, self.edges.len())?;
        let (mut queue, mut next) = (vec![from], 0);
        while parents[to].is_none() {
            for head in self.edges.get(queue[next]).iter().map(|&(head, ())| head as usize) {
                if head != from && parents[head].is_none() {
                    parents[head] = Some(queue[next]);
                    memory::push(&mut queue, head)?;
                }
            }
            next += 1;
        }
        let places = std::iter::successors(Some(to), |&place| parents[place]);
        let mut nodes = memory::collect(places.map(|place| self.nodes()[place] as usize))?;
        nodes.reverse();
        Ok(nodes)
    }
}

/// The heads of the edges that are `wanted`, found without a branch on that.
#[inline(always)]
fn select<'a, V>(
    heads: &'a mut [u32],
    edges: &[(u32, V)],
    wanted: impl Fn(usize, &V) -> bool,
) -> &'a [u32] {
    let mut count = 0;
    for (to, value) in edges {
        heads[count] = *to;
        count += usize::from(wanted(*to as usize, value));
    }
    &heads[..count]
}

impl<L: Lane> SearchLists<L> {
    /// The nodes on best paths between two, numbered so that those lead from the first to the last, each
    /// with the ones before it. There are none if there is no path.
    pub(crate) fn ties_between(
        &self,
        judge: &dyn Judge<L>,
        from: usize,
        to: usize,
    ) -> Result<Lists<()>, Error> {
        let mut ties = Ties::new(self, judge)?;
        ties.find(from, Some(to), &Progress::default())?;
        let (into, mut order) = (ties.edges.reversed()?, Vec::new());
        if let Some(last) = ties.nodes().iter().position(|&node| node as usize == to) {
            order::append_postorder(
                &mut order,
                last,
                &mut Set::try_new(into.len())?,
                |place, cursor, seen| Ok(order::next_unseen(into.get(place), cursor, seen)),
            )?;
        }
        let (ranks, mut lists) = (ties.ranks(&order)?, Lists::new());
        for &place in &order {
            let tails = into.get(place as usize).iter();
            lists.push(tails.filter_map(|&(tail, ())| Some((ranks[tail as usize]?, ()))))?;
        }
        self.spares.put(ties.search);
        Ok(lists)
    }
}
