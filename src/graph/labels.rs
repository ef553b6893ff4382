//! [`Labels`], the two-way map between labels and node numbers.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;
use std::mem::needs_drop;
use std::ops::Deref;

use crate::Error;
use crate::support::memory;

/// The distinct labels of a graph's nodes, numbered in order of first appearance.
///
/// It dereferences to a slice, so `labels[node]` is the label of a node. Use it to translate between labels
/// and the node numbers that some calls and errors use. A file whose names are all whole numbers is numbered
/// in the order of those numbers instead.
///
/// ```
/// use gridpaths::Labels;
///
/// let labels: Labels<&str> = ["Oslo", "Bergen", "Oslo"].into_iter().collect();
/// assert_eq!(labels.len(), 2);
/// assert_eq!(labels[1], "Bergen");
/// ```
#[derive(Clone)]
pub struct Labels<L> {
    in_order: Vec<L>,
    nodes: HashMap<L, usize>,
}

impl<L: Hash + Eq> Labels<L> {
    /// The number of the node with this label, in expected O(1) time.
    ///
    /// ```
    /// # use gridpaths::Labels;
    /// let labels = Labels::from_iter(["Oslo", "Bergen"]);
    /// assert_eq!(labels.node("Bergen"), Ok(1));
    /// assert_eq!(labels.node("Bodø").unwrap_err().to_string(), "no node is labelled \"Bodø\"");
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::UnknownLabel`] if no node has it.
    pub fn node<Q>(&self, label: &Q) -> Result<usize, Error>
    where
        L: Borrow<Q>,
        Q: Hash + Eq + fmt::Debug + ?Sized,
    {
        self.find(label).ok_or_else(|| Error::UnknownLabel { label: format!("{label:?}") })
    }

    pub(crate) fn find<Q>(&self, label: &Q) -> Option<usize>
    where
        L: Borrow<Q>,
        Q: Hash + Eq + ?Sized,
    {
        self.nodes.get(label).copied()
    }

    /// [`intern`](Self::intern), if there is the memory.
    pub(crate) fn try_intern(&mut self, label: &L) -> Result<usize, Error>
    where
        L: Clone,
    {
        if let Some(node) = self.find(label) {
            return Ok(node);
        }
        memory::reserve(&mut self.in_order, 1)?;
        self.nodes
            .try_reserve(1)
            .map_err(|_| memory::refusal::<(L, usize)>(self.in_order.len() + 1))?;
        if needs_drop::<L>() {
            memory::keep_headroom(self.in_order.len())?;
        }
        Ok(self.intern(label.clone()))
    }

    /// The number of the node with this label, which is added if it is new.
    fn intern(&mut self, label: L) -> usize
    where
        L: Clone,
    {
        *self.nodes.entry(label).or_insert_with_key(|label| {
            self.in_order.push(label.clone());
            self.in_order.len() - 1
        })
    }
}

impl<L: Clone> Labels<L> {
    /// The labels of a sequence of nodes, such as a cycle.
    ///
    /// ```
    /// use gridpaths::{Error, NamedGraph};
    ///
    /// let trades = NamedGraph::from_edges([("oil", "gas", 2), ("gas", "oil", -3)])?;
    /// let Err(Error::NegativeCycle { cycle, .. }) = trades.floyd_warshall() else { panic!() };
    /// assert_eq!(trades.labels().resolve(&cycle), ["oil", "gas"]);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If a node is out of range.
    #[must_use]
    #[track_caller]
    pub fn resolve(&self, nodes: &[usize]) -> Vec<L> {
        for &node in nodes {
            super::assert_node(node, self.len());
        }
        nodes.iter().map(|&node| self.in_order[node].clone()).collect()
    }
}

impl<L> Default for Labels<L> {
    fn default() -> Self {
        Self { in_order: Vec::new(), nodes: HashMap::new() }
    }
}

impl<L: Hash + Eq + Clone> FromIterator<L> for Labels<L> {
    fn from_iter<I: IntoIterator<Item = L>>(labels: I) -> Self {
        let mut distinct = Self::default();
        for label in labels {
            distinct.intern(label);
        }
        distinct
    }
}

impl<L> Deref for Labels<L> {
    type Target = [L];

    fn deref(&self) -> &[L] {
        &self.in_order
    }
}

impl<'a, L> IntoIterator for &'a Labels<L> {
    type Item = &'a L;
    type IntoIter = std::slice::Iter<'a, L>;

    fn into_iter(self) -> Self::IntoIter {
        self.in_order.iter()
    }
}

impl<L: PartialEq> PartialEq for Labels<L> {
    fn eq(&self, other: &Self) -> bool {
        self.in_order == other.in_order
    }
}

impl<L: Eq> Eq for Labels<L> {}

impl<L: fmt::Debug> fmt::Debug for Labels<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.in_order.fmt(f)
    }
}
