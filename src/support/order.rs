//! Depth-first search, and what is built on it: topological order, and strongly connected and biconnected
//! components.

use super::bits::{self, Set};
use super::lists::{Lists, id};
use super::memory;
use super::progress::Progress;
use crate::Error;

/// Appends the unseen nodes that `root` reaches, in the order in which a depth-first search leaves
/// them. `unseen_successor` may move a cursor that starts at 0 for each node.
pub(crate) fn append_postorder(
    order: &mut Vec<u32>,
    root: usize,
    seen: &mut [u64],
    mut unseen_successor: impl FnMut(usize, &mut usize, &[u64]) -> Result<Option<usize>, Error>,
) -> Result<(), Error> {
    if bits::contains(seen, root) {
        return Ok(());
    }
    bits::insert(seen, root);
    let (mut ancestors, mut current) = (Vec::new(), Some((root, 0)));
    while let Some((node, cursor)) = &mut current {
        if let Some(next) = unseen_successor(*node, cursor, seen)? {
            bits::insert(seen, next);
            memory::push(&mut ancestors, (*node, *cursor))?;
            current = Some((next, 0));
        } else {
            memory::push(order, id(*node))?;
            current = ancestors.pop();
        }
    }
    Ok(())
}

/// All nodes, with the tail of each edge before its head unless the edge is on a cycle. Being depth
/// first, it keeps the nodes of one region together.
pub(crate) fn topological(edges: &Lists<()>, progress: &Progress<'_>) -> Result<Vec<u32>, Error> {
    let (mut order, mut seen) = (memory::with_capacity(edges.len())?, Set::try_new(edges.len())?);
    let mut ticker = progress.ticker();
    for root in (0..edges.len()).rev() {
        append_postorder(&mut order, root, &mut seen, |node, cursor, seen| {
            ticker.tick(1).map(|()| next_unseen(edges.get(node), cursor, seen))
        })?;
    }
    order.reverse();
    Ok(order)
}

/// The place of each node's strongly connected component in topological order.
pub(crate) fn component_ranks(
    edges: &Lists<()>,
    progress: &Progress<'_>,
) -> Result<Vec<u32>, Error> {
    let reversed = edges.reversed(progress)?;
    let mut ranks = memory::filled(0, edges.len())?;
    let (mut component, mut seen) = (Vec::new(), Set::try_new(edges.len())?);
    for (rank, root) in topological(edges, progress)?.into_iter().enumerate() {
        append_postorder(&mut component, root as usize, &mut seen, |node, cursor, seen| {
            Ok(next_unseen(reversed.get(node), cursor, seen))
        })?;
        component.drain(..).for_each(|node| ranks[node as usize] = id(rank));
    }
    Ok(ranks)
}

/// A number for each edge, which is the same for two just if they lie on a simple cycle together when
/// directions are ignored. These are the biconnected components, by Hopcroft and Tarjan's low points.
pub(crate) fn biconnected_components(
    node_count: usize,
    edges: &[(u32, u32)],
) -> Result<Vec<u32>, Error> {
    let both_ways = edges.iter().flat_map(|&(a, b)| [(a, b, ()), (b, a, ())]);
    let neighbours = Lists::from_edges(node_count, memory::collect(both_ways)?)?;
    let (mut parents, mut depths) =
        (memory::collect(0..node_count)?, memory::filled(0_u32, node_count)?);
    let (mut order, mut seen) = (Vec::new(), Set::try_new(node_count)?);
    for root in 0..node_count {
        append_postorder(&mut order, root, &mut seen, |node, cursor, seen| {
            let child = next_unseen(neighbours.get(node), cursor, seen);
            Ok(child.inspect(|&child| (parents[child], depths[child]) = (node, depths[node] + 1)))
        })?;
    }
    // The least depth that an edge from each node's subtree leads to.
    let mut lows = memory::copied(&depths)?;
    for node in order.iter().map(|&node| node as usize) {
        let near = neighbours.get(node).iter().map(|&(other, ())| depths[other as usize]);
        lows[node] = near.fold(lows[node], u32::min);
        lows[parents[node]] = lows[parents[node]].min(lows[node]);
    }
    // For each node, the component of the edge from its parent.
    let mut components = memory::collect(0..id(node_count))?;
    for node in order.iter().rev().map(|&node| node as usize) {
        if lows[node] < depths[parents[node]] {
            components[node] = components[parents[node]];
        }
    }
    let deeper = |a: u32, b: u32| if depths[a as usize] > depths[b as usize] { a } else { b };
    memory::collect(edges.iter().map(|&(a, b)| components[deeper(a, b) as usize]))
}

pub(crate) fn next_unseen(edges: &[(u32, ())], cursor: &mut usize, seen: &[u64]) -> Option<usize> {
    let rest = edges[*cursor..].iter().map(|&(to, ())| to as usize);
    rest.inspect(|_| *cursor += 1).find(|&to| !bits::contains(seen, to))
}
