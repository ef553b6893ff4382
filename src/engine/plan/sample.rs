//! Explores a small part of a graph, to estimate its depth and how much of it a source reaches. The cost of
//! each method is computed from this sample.

use crate::Error;
use crate::engine::{Edges, Unweighted, WeightClass};
use crate::kernel::Lane;
use crate::support::bits::{self, Set};
use crate::support::memory;
use crate::support::parallel::real;

/// The sources that are tried, to see how far a search gets. In an acyclic graph a few reach far,
/// and a smaller sample misses them.
const SAMPLED_SOURCES: usize = 64;
/// Visiting a node in that sample costs as much as looking at this many edges.
const SAMPLED_NODE_STEPS: usize = 4;
/// The edges whose way back is looked for.
const SAMPLED_EDGES: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct Size {
    pub(crate) nodes: usize,
    pub(crate) edges: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub(super) whole: Size,
    /// What a typical source reaches.
    pub(super) reach: Size,
    /// The most edges that a source needs to reach a node.
    pub(crate) depth: usize,
    /// The share of a path's edges at which it switches between rising and falling node numbers. One pass of
    /// a sweep carries an improvement only as far as the next switch.
    pub(super) turn_rate: f64,
    pub(super) weight_class: WeightClass,
}

impl Sample {
    /// The best case for batches: every source reaches all nodes at once.
    pub(crate) fn shallow(whole: Size, weight_class: WeightClass) -> Self {
        Self { whole, reach: whole, depth: 1, turn_rate: 0.5, weight_class }
    }

    /// Searches breadth first from some of the sources, for at most `steps` steps in all. The source at which
    /// the steps run out is assumed to reach every node.
    pub(crate) fn explored(
        self,
        graph: &dyn Unweighted,
        sources: &[usize],
        steps: f64,
    ) -> Result<Self, Error> {
        let stride = (sources.len() / SAMPLED_SOURCES).max(1);
        let mut scout = Scout {
            graph,
            seen: Set::try_new(self.whole.nodes)?,
            queue: Vec::new(),
            within: Vec::new(),
            total: Size { nodes: 0, edges: 0 },
            hops: 0,
            turns: 0,
        };
        let (mut total, mut count, mut depth) = (scout.total, 0, 1);
        for &source in sources.iter().skip(stride / 2).step_by(stride).take(SAMPLED_SOURCES) {
            count += 1;
            if !scout.search(source, steps)? {
                depth = depth.max(extrapolated_depth(&scout.within, self.whole.nodes));
                total = Size {
                    nodes: total.nodes + self.whole.nodes,
                    edges: total.edges + self.whole.edges,
                };
                break;
            }
            (total, depth) = (scout.total, depth.max(scout.within.len() - 1));
        }
        let reach = Size { nodes: total.nodes / count.max(1), edges: total.edges / count.max(1) };
        Ok(Self { reach, depth, turn_rate: real(1 + scout.turns) / real(2 + scout.hops), ..self })
    }

    /// The estimated sample of the core that an elimination leaves. Its depth shrinks faster than the spacing
    /// of its nodes in a plane would suggest, because shortcuts reach past the nearest nodes.
    pub(super) fn of_core(self, core: Size) -> Self {
        let share = real(core.nodes) / real(self.whole.nodes.max(1));
        let depth = num_traits::cast(real(self.depth) * (share * share.sqrt()).sqrt())
            .unwrap_or(self.depth);
        Self {
            whole: core,
            reach: core,
            depth: depth.max(1),
            weight_class: WeightClass::Any,
            ..self
        }
    }

    pub(crate) fn is_uniform(self) -> bool {
        self.weight_class == WeightClass::Equal
    }

    /// The average number of nodes at one depth.
    pub(super) fn width(self) -> usize {
        self.reach.nodes / self.depth
    }
}

/// Breadth-first searches, and their sums so far.
struct Scout<'a> {
    graph: &'a dyn Unweighted,
    seen: Set,
    /// Each node of the last search, with the turns of its path and whether that ends going up.
    queue: Vec<(usize, usize, bool)>,
    /// The number of those at each depth or less.
    within: Vec<usize>,
    total: Size,
    hops: usize,
    turns: usize,
}

impl Scout<'_> {
    /// Searches from one source. It returns false if the total over all searches passes `steps` first.
    fn search(&mut self, source: usize, steps: f64) -> Result<bool, Error> {
        self.queue.drain(..).for_each(|(node, ..)| bits::remove(&mut self.seen, node));
        self.within.clear();
        bits::insert(&mut self.seen, source);
        self.queue.push((source, 0, true));
        let (mut list, mut next) = (Vec::new(), 0);
        while let Some(&(node, turns, is_up)) = self.queue.get(next) {
            if self.within.last().is_none_or(|&last| next == last) {
                memory::push(&mut self.within, self.queue.len())?;
            }
            if real(self.total.nodes * SAMPLED_NODE_STEPS + self.total.edges) > steps {
                return Ok(false);
            }
            self.graph.append_successors(node, &mut list)?;
            self.total = Size { nodes: self.total.nodes + 1, edges: self.total.edges + list.len() };
            (self.hops, self.turns) = (self.hops + self.within.len() - 1, self.turns + turns);
            for to in list.drain(..).map(|(to, ())| to as usize) {
                if !bits::contains(&self.seen, to) {
                    bits::insert(&mut self.seen, to);
                    let turns = turns + usize::from(is_up != (to > node));
                    memory::push(&mut self.queue, (to, turns, to > node))?;
                }
            }
            next += 1;
        }
        Ok(true)
    }
}

/// The depth of all nodes, if their number goes on to grow as it has so far.
fn extrapolated_depth(within: &[usize], node_count: usize) -> usize {
    /// No grid grows by this much from one level to the next, after its first few.
    const EXPONENTIAL_GROWTH: f64 = 2.6;
    let mut depth = within.len();
    let (mut reached, whole) = (real(within[depth - 1]), real(node_count));
    let growth = reached / real(within[depth.saturating_sub(2)]);
    if growth > EXPONENTIAL_GROWTH {
        while reached < whole {
            (reached, depth) = (reached * growth, depth + 1);
        }
        return depth + 1;
    }
    let growth = (reached / real(within[(depth - 1) / 2])).max(2.0);
    while reached * growth < whole {
        (reached, depth) = (reached * growth, 2 * depth);
    }
    // Growth slows near the rim, which adds about half.
    let last = 1.0 + (whole / reached - 1.0) / (growth - 1.0);
    num_traits::cast(1.5 * last * real(depth)).unwrap_or(depth).min(node_count)
}

/// About the most edges that `source` needs to reach a node, from a look at its surroundings.
pub(crate) fn guess_depth(graph: &dyn Unweighted, source: usize) -> Result<usize, Error> {
    let whole = graph.size();
    let steps = real(whole.nodes + whole.edges) / 16.0;
    Ok(Sample::shallow(whole, WeightClass::Equal).explored(graph, &[source], steps)?.depth)
}

/// Whether a few edges each have a way back of the same value.
pub(crate) fn seems_symmetric<L: Lane>(edges: &dyn Edges<L::Value>) -> Result<bool, Error> {
    let (node_count, mut list) = (edges.unweighted().size().nodes, Vec::new());
    for from in (0..node_count).step_by(node_count.div_ceil(SAMPLED_EDGES)) {
        list.clear();
        edges.append_edges(from, &mut list)?;
        let Some((to, value)) = list.get(list.len() / 2).cloned() else { continue };
        list.clear();
        edges.append_edges(to as usize, &mut list)?;
        if !list.iter().any(|(head, back)| *head as usize == from && L::ties(back, &value)) {
            return Ok(false);
        }
    }
    Ok(true)
}
