//! Strongly connected components, and which nodes reach which.

use crate::Error;
use crate::support::bits::{self, BitMatrix, Set};
use crate::support::memory;
use crate::support::order::append_postorder;

/// The strongly connected components in topological order, each sorted, by Kosaraju's algorithm.
pub(crate) fn components(edges: &BitMatrix) -> Result<Vec<Vec<usize>>, Error> {
    let (mut seen, mut finished) = (Set::try_new(edges.size())?, Vec::new());
    let explore = |order: &mut Vec<u32>, edges: &BitMatrix, root: usize, seen: &mut [u64]| {
        append_postorder(order, root, seen, |node, _, seen| {
            Ok(bits::difference(edges.row(node), seen).next())
        })
    };
    for root in 0..edges.size() {
        explore(&mut finished, edges, root, &mut seen)?;
    }
    let (reversed, mut tree, mut components) = (edges.transposed()?, Vec::new(), Vec::new());
    seen.fill(0);
    for &root in finished.iter().rev() {
        explore(&mut tree, &reversed, root as usize, &mut seen)?;
        if !tree.is_empty() {
            tree.sort_unstable();
            memory::push(
                &mut components,
                memory::collect(tree.drain(..).map(|node| node as usize))?,
            )?;
        }
    }
    Ok(components)
}

/// The transitive closure. A component reaches itself and all that its successors reach. Successors are taken
/// in topological order, so most are already covered by an earlier one and can be skipped.
pub(crate) fn closure(edges: &BitMatrix, components: &[Vec<usize>]) -> Result<BitMatrix, Error> {
    let size = edges.size();
    let mut ranks = memory::filled(0, size)?;
    for (rank, component) in components.iter().enumerate() {
        for &node in component {
            ranks[node] = rank;
        }
    }
    let mut pairs = BitMatrix::new(size)?;
    for component in components.iter().rev() {
        let (mut reached, mut successors) = (Set::try_new(size)?, Set::try_new(size)?);
        for &node in component {
            bits::insert(&mut reached, node);
            bits::unite(&mut successors, edges.row(node));
        }
        let mut is_next = memory::filled(false, components.len())?;
        bits::difference(&successors, &reached).for_each(|node| is_next[ranks[node]] = true);
        for (next, _) in
            components.iter().zip(is_next).skip(ranks[component[0]]).filter(|&(_, is_next)| is_next)
        {
            if !bits::contains(&reached, next[0]) {
                bits::unite(&mut reached, pairs.row(next[0]));
            }
        }
        for &node in component {
            bits::unite(pairs.row_mut(node), &reached);
        }
    }
    Ok(pairs)
}
