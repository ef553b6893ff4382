//! Which nodes reach which, at one bit per pair.

use crate::graph::assert_node;
use crate::graph::components::{closure, components};
use crate::support::bits::{self, BitMatrix};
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
    Ok(Reachability { pairs: closure(graph.presence(), &components(graph.presence())?)? })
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
