//! Which nodes reach which, at one bit per pair.

use crate::graph::assert_node;
use crate::support::bits::{self, BitMatrix, Set};
use crate::support::memory;
use crate::{Error, Graph};

/// The result of [`transitive_closure`], which has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reachability {
    pairs: BitMatrix,
}

/// Which nodes have a path to which. Weights are ignored, so negative cycles do not matter.
///
/// # Errors
///
/// [`Error::TooLarge`] if one bit per pair cannot be allocated.
///
/// # Complexity
///
/// O(n²/64) time if all nodes reach each other, and O(n³/64) at worst.
///
/// # Example
///
/// Which modules must be rebuilt when one changes:
///
/// ```
/// use gridpaths::{Graph, transitive_closure};
///
/// let used_by = Graph::from_edges(4, [(0, 1, 1), (1, 2, 1), (3, 2, 1)])?;
/// let affects = transitive_closure(&used_by)?;
/// assert!(affects.reaches(0, 2) && !affects.reaches(0, 3));
/// # Ok::<(), gridpaths::Error>(())
/// ```
pub fn transitive_closure<W>(graph: &Graph<W>) -> Result<Reachability, Error> {
    let size = graph.node_count();
    memory::ensure(BitMatrix::bytes(size), || format!("the reachability of {size} nodes"))?;
    Ok(Reachability { pairs: closure(graph.presence(), &components(graph.presence())) })
}

impl Reachability {
    /// Whether there is a path, in O(1). Every node reaches itself.
    ///
    /// # Panics
    ///
    /// If a node is out of range.
    ///
    /// ```
    /// let closure = gridpaths::transitive_closure(&gridpaths::Graph::from_edges(2, [(0, 1, 9)])?)?;
    /// assert!(closure.reaches(0, 1) && closure.reaches(1, 1) && !closure.reaches(1, 0));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[track_caller]
    pub fn reaches(&self, from: usize, to: usize) -> bool {
        assert_node(from, self.node_count());
        assert_node(to, self.node_count());
        bits::contains(self.pairs.row(from), to)
    }

    /// The number of nodes.
    #[must_use]
    pub fn node_count(&self) -> usize {
        self.pairs.size()
    }
}

/// The strongly connected components in topological order, each sorted, by Kosaraju's algorithm.
pub(crate) fn components(edges: &BitMatrix) -> Vec<Vec<usize>> {
    let mut seen = Set::new(edges.size());
    let finished: Vec<usize> =
        (0..edges.size()).flat_map(|root| postorder(edges, root, &mut seen)).collect();
    let reversed = edges.transposed();
    seen.fill(0);
    let trees = finished.into_iter().rev().map(|root| postorder(&reversed, root, &mut seen));
    let mut components: Vec<Vec<usize>> = trees.filter(|tree| !tree.is_empty()).collect();
    for component in &mut components {
        component.sort_unstable();
    }
    components
}

/// The unseen nodes that `root` reaches, in the order in which a depth-first search leaves them.
fn postorder(edges: &BitMatrix, root: usize, seen: &mut [u64]) -> Vec<usize> {
    let mut order = Vec::new();
    if bits::contains(seen, root) {
        return order;
    }
    bits::insert(seen, root);
    let mut stack = vec![root];
    while let Some(&node) = stack.last() {
        let unseen = bits::difference(edges.row(node), seen).next();
        if let Some(next) = unseen {
            bits::insert(seen, next);
            stack.push(next);
        } else {
            order.extend(stack.pop());
        }
    }
    order
}

/// A component reaches itself and what its successors reach. Taken nearest first, most successors
/// are covered by the time their turn comes.
pub(crate) fn closure(edges: &BitMatrix, components: &[Vec<usize>]) -> BitMatrix {
    let size = edges.size();
    let mut ranks = vec![0; size];
    for (rank, component) in components.iter().enumerate() {
        for &node in component {
            ranks[node] = rank;
        }
    }
    let mut pairs = BitMatrix::new(size);
    for component in components.iter().rev() {
        let (mut reached, mut successors) = (Set::new(size), Set::new(size));
        for &node in component {
            bits::insert(&mut reached, node);
            bits::unite(&mut successors, edges.row(node));
        }
        let mut is_next = vec![false; components.len()];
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
    pairs
}
