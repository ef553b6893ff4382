//! Many short lists in one allocation.

/// Lists of `(node, value)`, packed end to end.
#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    /// List `i` is `entries[starts[i]..starts[i + 1]]`.
    starts: Vec<usize>,
    entries: Vec<(u32, T)>,
}

impl<T> Lists<T> {
    pub(crate) fn new() -> Self {
        Self { starts: vec![0], entries: Vec::new() }
    }

    /// Groups `edges` by their first node, keeping their order.
    pub(crate) fn from_edges(node_count: usize, edges: Vec<(u32, u32, T)>, filler: &T) -> Self
    where
        T: Clone,
    {
        let mut starts = vec![0; node_count + 1];
        for &(from, ..) in &edges {
            starts[from as usize] += 1;
        }
        for node in 0..node_count {
            starts[node + 1] += starts[node];
        }
        let mut entries = vec![(0, filler.clone()); edges.len()];
        for (from, to, value) in edges.into_iter().rev() {
            starts[from as usize] -= 1;
            entries[starts[from as usize]] = (to, value);
        }
        Self { starts, entries }
    }

    pub(crate) fn push(&mut self, list: impl IntoIterator<Item = (u32, T)>) {
        self.push_with(|entries| entries.extend(list));
    }

    /// Adds a list of whatever `append` pushes.
    pub(crate) fn push_with(&mut self, append: impl FnOnce(&mut Vec<(u32, T)>)) {
        append(&mut self.entries);
        self.starts.push(self.entries.len());
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &[(u32, T)] {
        &self.entries[self.starts[index]..self.starts[index + 1]]
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn entry_count(&self) -> usize {
        self.entries.len()
    }
}

/// A node as it is stored.
#[inline]
#[allow(clippy::cast_possible_truncation, reason = "both node limits are below 2^32")]
pub(crate) fn id(node: usize) -> u32 {
    node as u32
}
