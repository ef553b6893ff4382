//! [`Lists`], many short lists in one allocation, as in a compressed sparse row matrix.

use std::ops::Range;

use prefetch_index::prefetch_index;

use super::memory;
use super::progress::Progress;
use crate::Error;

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

    pub(crate) fn with_capacity(lists: usize, entries: usize) -> Result<Self, Error> {
        let mut starts = memory::with_capacity(lists + 1)?;
        starts.push(0);
        Ok(Self { starts, entries: memory::with_capacity(entries)? })
    }

    /// Groups `edges` by their first node, keeping their order.
    pub(crate) fn from_edges(node_count: usize, edges: Vec<(u32, u32, T)>) -> Result<Self, Error>
    where
        T: Clone,
    {
        let mut starts = memory::filled(0, node_count + 1)?;
        for &(from, ..) in &edges {
            starts[from as usize] += 1;
        }
        for node in 0..node_count {
            starts[node + 1] += starts[node];
        }
        let Some((.., filler)) = edges.first() else {
            return Ok(Self { starts, entries: Vec::new() });
        };
        let mut entries = memory::filled((0, filler.clone()), edges.len())?;
        for (from, to, value) in edges.into_iter().rev() {
            starts[from as usize] -= 1;
            entries[starts[from as usize]] = (to, value);
        }
        Ok(Self { starts, entries })
    }

    /// Builds `len` lists from the entries that `append` pushes for each, `entry_count` in all. Each
    /// `(list, node)` in `closed`, which must be sorted, adds one more entry with the value `none`.
    #[inline]
    pub(crate) fn with_closed(
        len: usize,
        entry_count: usize,
        closed: &[(u32, u32)],
        none: &T,
        mut append: impl FnMut(usize, &mut Vec<(u32, T)>) -> Result<(), Error>,
    ) -> Result<Self, Error>
    where
        T: Clone,
    {
        let mut lists = Self::with_capacity(len, entry_count + closed.len())?;
        let mut closed = closed.iter().peekable();
        for index in 0..len {
            while let Some(&(_, to)) = closed.next_if(|&&(from, _)| from == id(index)) {
                lists.entries.push((to, none.clone()));
            }
            lists.push_with(|entries| append(index, entries))?;
        }
        Ok(lists)
    }

    pub(crate) fn push(&mut self, list: impl IntoIterator<Item = (u32, T)>) -> Result<(), Error> {
        self.push_with(|entries| memory::extend(entries, list))
    }

    /// Adds a list of whatever `append` pushes.
    pub(crate) fn push_with(
        &mut self,
        append: impl FnOnce(&mut Vec<(u32, T)>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        append(&mut self.entries)?;
        memory::push(&mut self.starts, self.entries.len())
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &[(u32, T)] {
        &self.entries[self.span(index)]
    }

    /// The entries of all lists, end to end.
    #[inline]
    pub(crate) fn entries(&self) -> &[(u32, T)] {
        &self.entries
    }

    /// Starts to bring a list into the cache.
    #[inline]
    pub(crate) fn prefetch(&self, index: usize) {
        // A short list often straddles two cache lines.
        let Range { start, end } = self.span(index);
        prefetch_index(&self.entries, start);
        prefetch_index(&self.entries, end.wrapping_sub(1));
    }

    /// Where a list is among the entries of all.
    #[inline]
    pub(crate) fn span(&self, index: usize) -> Range<usize> {
        self.starts[index]..self.starts[index + 1]
    }

    /// The value at a place among the entries of all lists.
    #[inline]
    pub(crate) fn value_mut(&mut self, slot: usize) -> &mut T {
        &mut self.entries[slot].1
    }

    /// Every entry, with the number of its list first.
    pub(crate) fn edges(&self) -> impl Iterator<Item = (u32, u32, &T)> + Clone {
        (0..self.len())
            .flat_map(|from| self.get(from).iter().map(move |(to, value)| (id(from), *to, value)))
    }

    /// For each node, the lists that it is in.
    pub(crate) fn reversed(&self, progress: &Progress<'_>) -> Result<Self, Error>
    where
        T: Clone,
    {
        let (mut starts, mut ticker) = (memory::filled(0, self.len() + 1)?, progress.ticker());
        let Some(filler) = self.entries.first() else {
            return Ok(Self { starts, entries: Vec::new() });
        };
        for &(to, _) in &self.entries {
            starts[to as usize] += 1;
            ticker.tick(1)?;
        }
        for node in 0..self.len() {
            starts[node + 1] += starts[node];
        }
        let mut entries = memory::filled(filler.clone(), self.entry_count())?;
        for from in (0..self.len()).rev() {
            for (to, value) in self.get(from).iter().rev() {
                starts[*to as usize] -= 1;
                entries[starts[*to as usize]] = (id(from), value.clone());
            }
            ticker.tick(1 + self.get(from).len())?;
        }
        Ok(Self { starts, entries })
    }

    /// The lists without their values, and those end to end.
    pub(crate) fn unzip(self) -> Result<(Lists<()>, Vec<T>), Error> {
        let entries = memory::collect(self.entries.iter().map(|&(node, _)| (node, ())))?;
        let values = memory::collect(self.entries.into_iter().map(|(_, value)| value))?;
        Ok((Lists { starts: self.starts, entries }, values))
    }

    pub(crate) fn without_values(&self) -> Result<Lists<()>, Error> {
        self.with_entries(memory::collect(self.entries.iter().map(|&(node, _)| (node, ())))?)
    }

    /// Lists of the same lengths, with other entries.
    pub(crate) fn with_entries<U>(&self, entries: Vec<(u32, U)>) -> Result<Lists<U>, Error> {
        Ok(Lists { starts: memory::copied(&self.starts)?, entries })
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
