//! A glance at a graph, from which the cost of each method is estimated.

use super::Edges;
use crate::Error;
use crate::kernel::Lane;
use crate::support::bits::{self, Set};
use crate::support::memory;
use crate::support::parallel::real;

/// The sources that are tried, to see how far a search gets. In an acyclic graph a few reach far,
/// and a smaller sample misses them.
const SAMPLED_SOURCES: usize = 64;
/// Visiting a node in that sample costs as much as looking at this many edges.
const STEPS_PER_NODE: usize = 4;
/// The edges whose way back is looked for.
const SAMPLED_EDGES: usize = 4;

/// Appends the heads of the edges that leave a node.
pub(super) type Successors<'a> = dyn Fn(usize, &mut Vec<(u32, ())>) -> Result<(), Error> + 'a;

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub(super) nodes: usize,
    pub(super) edges: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) whole: Size,
    /// What a typical source reaches.
    pub(super) reach: Size,
    /// The most edges that a source needs to reach a node.
    pub(super) depth: usize,
    /// Whether all edges have the same value.
    pub(super) is_uniform: bool,
}

impl Sample {
    /// The best case for batches: every source reaches all nodes at once.
    pub(super) fn shallow(whole: Size, is_uniform: bool) -> Self {
        Self { whole, reach: whole, depth: 1, is_uniform }
    }

    /// Searches breadth first from some of the sources. The one at which the `steps` run out is taken
    /// to reach everything.
    pub(super) fn explored(
        self,
        successors: &Successors<'_>,
        sources: &[usize],
        steps: f64,
    ) -> Result<Self, Error> {
        let stride = (sources.len() / SAMPLED_SOURCES).max(1);
        let (mut total, mut count, mut depth) = (Size { nodes: 0, edges: 0 }, 0, 1);
        let (mut seen, mut queue) = (Set::try_new(self.whole.nodes)?, Vec::new());
        let (mut list, mut within) = (Vec::new(), Vec::new());
        'sources: for &source in sources.iter().skip(stride / 2).step_by(stride) {
            let before = total;
            count += 1;
            queue.drain(..).for_each(|node| bits::remove(&mut seen, node));
            bits::insert(&mut seen, source);
            queue.push(source);
            within.clear();
            let mut next = 0;
            while let Some(&node) = queue.get(next) {
                if within.last().is_none_or(|&last| next == last) {
                    memory::push(&mut within, queue.len())?;
                }
                if real(total.nodes * STEPS_PER_NODE + total.edges) > steps {
                    depth = depth.max(extrapolated_depth(&within, self.whole.nodes));
                    total.nodes = before.nodes + self.whole.nodes;
                    total.edges = before.edges + self.whole.edges;
                    break 'sources;
                }
                successors(node, &mut list)?;
                (total.nodes, total.edges) = (total.nodes + 1, total.edges + list.len());
                for to in list.drain(..).map(|(to, ())| to as usize) {
                    if !bits::contains(&seen, to) {
                        bits::insert(&mut seen, to);
                        memory::push(&mut queue, to)?;
                    }
                }
                next += 1;
            }
            depth = depth.max(within.len() - 1);
            if count == SAMPLED_SOURCES {
                break;
            }
        }
        let count = count.max(1);
        let reach = Size { nodes: total.nodes / count, edges: total.edges / count };
        Ok(Self { reach, depth, ..self })
    }

    /// The same for what an elimination leaves. Its shortcuts are as long as in a plane.
    pub(super) fn of_core(self, core: Size) -> Self {
        let share = real(core.nodes) / real(self.whole.nodes.max(1));
        let depth = num_traits::cast(real(self.depth) * share.sqrt()).unwrap_or(self.depth);
        Self { whole: core, reach: core, depth: depth.max(1), is_uniform: false }
    }

    /// The nodes at one depth.
    pub(super) fn width(self) -> usize {
        self.reach.nodes / self.depth
    }
}

/// The depth of all nodes, if twice the depth goes on to hold as many times more as it has so far.
fn extrapolated_depth(within: &[usize], node_count: usize) -> usize {
    let mut depth = within.len();
    let (mut reached, whole) = (real(within[depth - 1]), real(node_count));
    let growth = (reached / real(within[(depth - 1) / 2])).max(2.0);
    while reached * growth < whole {
        (reached, depth) = (reached * growth, 2 * depth);
    }
    // Growth slows near the rim, which adds about half.
    let last = 1.0 + (whole / reached - 1.0) / (growth - 1.0);
    num_traits::cast(1.5 * last * real(depth)).unwrap_or(depth).min(node_count)
}

/// Whether a few edges each have a way back of the same value.
pub(super) fn seems_symmetric<L: Lane>(edges: &dyn Edges<L::Value>) -> Result<bool, Error> {
    let (node_count, mut list) = (edges.node_count(), Vec::new());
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
