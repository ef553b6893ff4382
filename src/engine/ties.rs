//! [`Ties`]: all edges on best paths from one source, of which a search keeps only a tree.

use super::{Search, SearchLists};
use crate::Error;
use crate::kernel::Lane;
use crate::support::bits::{Ones, Set};
use crate::support::lists::{Lists, id};
use crate::support::progress::Progress;
use crate::support::{memory, order};

/// What a lane's values do not tell by themselves.
pub(crate) trait Judge<L: Lane>: Sync {
    /// Fails if the search may be wrong about the target, or about any node if there is none.
    fn check(&self, search: &Search<L>, target: Option<usize>) -> Result<(), Error>;

    /// Whether the weights were rounded before they were given, so that sums which differ may tie.
    fn has_blur(&self) -> bool;

    /// Whether an edge weighs something, and yet leads to a node that is no farther.
    fn stalls(&self, search: &Search<L>, from: usize, edge: &(u32, L::Value)) -> bool;

    /// Sets how far rounding may have moved the distance of each settled node, if there is a blur.
    fn write_margins(&self, search: &Search<L>, margins: &mut [L::Value]);
}

pub(super) struct Ties<'a, L: Lane> {
    graph: &'a SearchLists<L>,
    judge: &'a dyn Judge<L>,
    /// The graph without its values if they are all this one, which halves what a search reads.
    uniform: Option<(&'a Lists<()>, &'a L::Value)>,
    search: Search<L>,
    /// The edges that were no worse than any before them, each with its sum.
    offers: Vec<(u32, u32, L::Value)>,
    margins: Vec<L::Value>,
    /// Each node's turn in the search, when that is needed.
    places: Vec<u32>,
    /// By the turns of their tails. None leads back to the source.
    pub(super) edges: Vec<(u32, u32)>,
}

impl<'a, L: Lane> Ties<'a, L> {
    /// The graph must be [simple](SearchLists::simplified).
    pub(super) fn new(
        graph: &'a SearchLists<L>,
        judge: &'a dyn Judge<L>,
        uniform: Option<(&'a Lists<()>, &'a L::Value)>,
    ) -> Result<Self, Error> {
        Ok(Self {
            graph,
            judge,
            uniform,
            search: graph.take_search()?,
            offers: Vec::new(),
            margins: Vec::new(),
            places: memory::filled(0, graph.edges.len())?,
            edges: Vec::new(),
        })
    }

    /// Those that the source reaches, itself first.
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
        let lane = self.graph.lane;
        self.search.start([(source, lane.unit())], lane.none());
        self.edges.clear();
        if L::IS_OPAQUE || self.judge.has_blur() {
            self.graph.explore(&mut self.search, |_, _| false, progress)?;
            self.judge.check(&self.search, target)?;
            return self.judge_each_edge(id(source), progress);
        }
        match self.uniform {
            Some((heads, step)) => self.search_with_offers(heads, |()| step, target, progress),
            None => self.search_with_offers(&self.graph.edges, |value| value, target, progress),
        }?;
        let distances = self.search.distances();
        memory::extend(&mut self.edges, std::iter::repeat_n((0, 0), self.offers.len()))?;
        let mut count = 0;
        for (from, to, sum) in self.offers.drain(..) {
            self.edges[count] = (from, to);
            count += usize::from(L::ties(&sum, &distances[to as usize]) & (to != id(source)));
        }
        self.edges.truncate(count);
        Ok(())
    }

    /// Most edges lose at once, so only the others need a second look.
    #[inline(never)]
    fn search_with_offers<V>(
        &mut self,
        lists: &'a Lists<V>,
        value_of: impl Fn(&'a V) -> &'a L::Value,
        target: Option<usize>,
        progress: &Progress<'_>,
    ) -> Result<(), Error> {
        let Self { graph, search, offers, .. } = self;
        let (lane, mut ticker) = (graph.lane, progress.ticker());
        while let Some(from) = search.settle() {
            let (distances, edges) = (search.distances(), lists.get(from));
            let start = distances[from].clone();
            // A node as far as the target may still lead to it.
            if target.is_some_and(|target| L::is_better(&distances[target], &start)) {
                break;
            }
            memory::reserve(offers, edges.len())?;
            for edges in edges.chunks(64) {
                let distances = search.distances();
                let sum = |value: &'a V| lane.combine(&start, value_of(value));
                for place in pick(edges, |to, value| !L::is_better(&distances[to], &sum(value))) {
                    let (to, value) = &edges[place];
                    offers.push((id(from), *to, sum(value)));
                    search
                        .relax(from, &[(*to, value_of(value).clone())], |to, _| lists.prefetch(to));
                }
            }
            ticker.tick(1 + edges.len())?;
        }
        Ok(())
    }

    /// Looks at all edges after the search, when the margins are known.
    fn judge_each_edge(&mut self, source: u32, progress: &Progress<'_>) -> Result<(), Error> {
        let Self { graph, judge, search, margins, edges, .. } = self;
        let (lane, distances) = (graph.lane, search.distances());
        if judge.has_blur() && margins.is_empty() {
            *margins = memory::filled(lane.unit(), graph.edges.len())?;
        }
        judge.write_margins(search, margins);
        let mut ticker = progress.ticker();
        for from in search.settled().iter().map(|&from| from as usize) {
            let start = &distances[from];
            let is_tie = |to: usize, value: &L::Value| {
                let sum = lane.combine(start, value);
                if L::IS_OPAQUE {
                    return L::is_better(&sum, &lane.none()) && !L::is_better(&distances[to], &sum);
                }
                let margin = lane.combine(&margins[from], &margins[to]);
                !L::is_better(&lane.combine(&distances[to], &margin), &sum)
            };
            for onward in graph.edges.get(from).chunks(64) {
                // A tiny edge must not tie both ways, which would make a cycle of it.
                let ties = pick(onward, is_tie)
                    .map(|place| &onward[place])
                    .filter(|edge| edge.0 != source && !judge.stalls(search, from, edge));
                memory::extend(edges, ties.map(|&(to, _)| (id(from), to)))?;
            }
            ticker.tick(1 + graph.edges.get(from).len())?;
        }
        Ok(())
    }

    /// Puts each edge after all that lead to its tail. The search has done so, unless one weighs nothing.
    pub(super) fn sort(&mut self) -> Result<(), Error> {
        let distance = |node: u32| &self.search.distances()[node as usize];
        if !L::IS_OPAQUE
            && self.edges.iter().all(|&(from, to)| L::is_better(distance(from), distance(to)))
        {
            return Ok(());
        }
        let lists = self.by_places()?;
        let order = order::topological(&lists, &Progress::default())?;
        self.ranks(&lists, &order)?;
        self.edges.clear();
        let node = |place: u32| self.search.settled()[place as usize];
        for from in order {
            self.edges
                .extend(lists.get(from as usize).iter().map(|&(to, ())| (node(from), node(to))));
        }
        Ok(())
    }

    /// The ties among the settled nodes, with each known by its *place*: its turn in the search.
    fn by_places(&mut self) -> Result<Lists<()>, Error> {
        let (nodes, places) = (self.search.settled(), &mut self.places);
        (0..).zip(nodes).for_each(|(place, &node)| places[node as usize] = place);
        let place = |node: u32| {
            Some(places[node as usize]).filter(|&place| nodes.get(place as usize) == Some(&node))
        };
        let edges =
            self.edges.iter().filter_map(|&(from, to)| Some((place(from)?, place(to)?, ())));
        Lists::from_edges(nodes.len(), memory::collect(edges)?)
    }

    /// The turn of each place in a depth-first order, unless an edge among them goes against it.
    fn ranks(&self, lists: &Lists<()>, order: &[u32]) -> Result<Vec<Option<u32>>, Error> {
        let mut ranks = memory::filled(None, lists.len())?;
        (0..).zip(order).for_each(|(rank, &place)| ranks[place as usize] = Some(rank));
        let is_back = |&(from, to, ()): &(u32, u32, &())| {
            ranks[to as usize].is_some() && ranks[to as usize] < ranks[from as usize]
        };
        let Some((from, to, ())) = lists.edges().find(is_back) else { return Ok(ranks) };
        let cycle = fewest_edges(lists, to as usize, from as usize)?.into_iter();
        Err(Error::zero_cycle(cycle.map(|place| self.nodes()[place] as usize).collect()))
    }
}

/// The places of the edges that are `wanted`, of 1 to 64. Whether one is cannot be foreseen, so nothing branches on it.
#[inline(always)]
fn pick<'a, V>(edges: &'a [(u32, V)], wanted: impl Fn(usize, &'a V) -> bool) -> Ones {
    let picked = edges
        .iter()
        .fold(0, |word: u64, (to, value)| 2 * word + u64::from(wanted(*to as usize, value)));
    Ones::of(picked.reverse_bits() >> (64 - edges.len()))
}

/// A path between two nodes that have one.
fn fewest_edges(lists: &Lists<()>, from: usize, to: usize) -> Result<Vec<usize>, Error> {
    let mut parents = memory::filled(None, lists.len())?;
    let (mut queue, mut next) = (vec![from], 0);
    while parents[to].is_none() {
        for head in lists.get(queue[next]).iter().map(|&(head, ())| head as usize) {
            if head != from && parents[head].is_none() {
                parents[head] = Some(queue[next]);
                memory::push(&mut queue, head)?;
            }
        }
        next += 1;
    }
    let mut nodes = memory::collect(std::iter::successors(Some(to), |&node| parents[node]))?;
    nodes.reverse();
    Ok(nodes)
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
        let mut ties = Ties::new(self, judge, None)?;
        ties.find(from, Some(to), &Progress::default())?;
        ties.edges.retain(|&(tail, _)| tail != id(to));
        let onward = ties.by_places()?;
        let (into, mut order) = (onward.reversed()?, Vec::new());
        if let Some(last) = ties.nodes().iter().position(|&node| node == id(to)) {
            order::append_postorder(
                &mut order,
                last,
                &mut Set::try_new(into.len())?,
                |place, cursor, seen| Ok(order::next_unseen(into.get(place), cursor, seen)),
            )?;
        }
        let (ranks, mut lists) = (ties.ranks(&onward, &order)?, Lists::new());
        for &place in &order {
            let tails = into.get(place as usize).iter();
            lists.push(tails.filter_map(|&(tail, ())| Some((ranks[tail as usize]?, ()))))?;
        }
        self.spares.put(ties.search);
        Ok(lists)
    }
}
