//! [`DistanceField`] and its lookups.

use std::fmt;
use std::sync::OnceLock;

use super::Cell;
use super::steps::Steps;
use crate::Weight;
use crate::engine::Trail;
use crate::kernel::Total;
use crate::support::lists::id;
use crate::support::memory;

/// The distance, the nearest source and a route for each cell of a grid. It does not borrow the grid.
///
/// A cell that no source reaches, or that is beyond where the field stopped, has `None` for all three.
/// A lookup of a cell outside the grid panics.
///
/// ```
/// use gridpaths::{Grid, Neighbors};
///
/// let wells = [(0, 0), (0, 4)];
/// let field = Grid::from_fn(2, 5, |_, _| ())?.distance_field(wells, Neighbors::Four, |_, _| Some(1))?;
/// let table = Grid::from_fn(2, 5, |row, col| field.distance((row, col)).unwrap())?;
/// assert_eq!(table.to_string(), "0 1 2 1 0\n1 2 3 2 1");
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone)]
pub struct DistanceField<W> {
    pub(super) distances: FieldDistances<W>,
    pub(super) steps: Steps,
    pub(super) rows: usize,
    pub(super) only_source: Option<usize>,
    /// With several sources, that of each cell. It is filled on first use, or `None` if the memory was not available.
    pub(super) sources: OnceLock<Option<Vec<u32>>>,
}

/// Arbitrary for a cell that is not settled.
#[derive(Clone)]
pub(super) enum FieldDistances<W> {
    Plain(Vec<W>),
    Tagged(Vec<Total<W>>),
}

impl<W: Weight> DistanceField<W> {
    /// The least cost from a source to a cell, in O(1).
    ///
    /// ```
    /// # let road = gridpaths::Grid::from_rows([[1, 5, 2, 1]])?;
    /// let field = road.distance_field([(0, 0)], gridpaths::Neighbors::Four, |_, to| Some(road[to]))?;
    /// assert_eq!(field.distance((0, 2)), Some(road[(0, 1)] + road[(0, 2)]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[inline]
    #[track_caller]
    pub fn distance(&self, cell: (usize, usize)) -> Option<W> {
        self.at(self.node(cell)).cloned()
    }

    /// The source at which a cell's [`path`](Self::path) starts.
    ///
    /// It takes O(1). Among several sources, the first call finds those of all cells, and keeps four
    /// bytes for each.
    ///
    /// ```
    /// # let road = gridpaths::Grid::from_rows([[1, 5, 2, 1]])?;
    /// let field = road.distance_field([(0, 0), (0, 3)], gridpaths::Neighbors::Four, |_, _| Some(1))?;
    /// assert_eq!(field.source((0, 2)), Some((0, 3)));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[track_caller]
    pub fn source(&self, cell: (usize, usize)) -> Option<(usize, usize)> {
        let node = self.node(cell);
        self.at(node)?;
        let nearest = || match self.sources.get_or_init(|| self.find_sources()) {
            Some(sources) => Some(sources[node] as usize),
            None => self.steps.ancestry(node).last(),
        };
        Some(self.cell(self.only_source.or_else(nearest)?))
    }

    /// The cells of a cheapest route from the nearest source, both ends included, in O(its length).
    /// [`Grid::display_path`](crate::Grid::display_path) draws it.
    ///
    /// ```
    /// # let road = gridpaths::Grid::from_rows([[1, 5, 2, 1]])?;
    /// let field = road.distance_field([(0, 3)], gridpaths::Neighbors::Four, |_, _| Some(1))?;
    /// assert_eq!(field.path((0, 1)), Some(vec![(0, 3), (0, 2), (0, 1)]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[track_caller]
    pub fn path(&self, cell: (usize, usize)) -> Option<Vec<(usize, usize)>> {
        let node = self.node(cell);
        self.at(node)?;
        let mut path: Vec<Cell> = self.steps.ancestry(node).map(|node| self.cell(node)).collect();
        path.reverse();
        Some(path)
    }

    /// Each cell that has a distance, with that distance, row by row. It looks at all cells of the grid.
    ///
    /// ```
    /// # let road = gridpaths::Grid::from_rows([[1, 5, 2, 1]])?;
    /// let field = road.distance_field([(0, 0)], gridpaths::Neighbors::Four, |_, _| Some(1))?;
    /// assert_eq!(field.reached().max_by_key(|&(_, distance)| distance), Some(((0, 3), 3)));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn reached(&self) -> impl Iterator<Item = ((usize, usize), W)> {
        self.nodes().filter_map(|node| Some((self.cell(node), self.at(node)?.clone())))
    }

    /// The settled cells, by number.
    fn nodes(&self) -> impl Iterator<Item = usize> {
        (0..self.rows * self.steps.cols).filter(|&node| self.steps.is_settled(node))
    }

    #[inline]
    #[track_caller]
    fn node(&self, cell: Cell) -> usize {
        let (rows, cols) = (self.rows, self.steps.cols);
        assert!(
            cell.0 < rows && cell.1 < cols,
            "cell {cell:?} is out of range for a {rows} x {cols} grid"
        );
        cell.0 * cols + cell.1
    }

    fn cell(&self, node: usize) -> Cell {
        (node / self.steps.cols, node % self.steps.cols)
    }

    /// The distance to a node. One that is settled has none if it does not fit `W`, but may still be on a route.
    #[inline]
    fn at(&self, node: usize) -> Option<&W> {
        match &self.distances {
            _ if !self.steps.is_settled(node) => None,
            FieldDistances::Plain(distances) => Some(&distances[node]),
            FieldDistances::Tagged(distances) => distances[node].get(),
        }
    }

    /// Each route is followed only as far as a cell whose source is known.
    fn find_sources(&self) -> Option<Vec<u32>> {
        const UNKNOWN: u32 = u32::MAX;
        let mut sources = memory::filled(UNKNOWN, self.rows * self.steps.cols).ok()?;
        for node in self.nodes() {
            let (mut source, mut unknown) = (UNKNOWN, 0);
            for above in self.steps.ancestry(node) {
                if sources[above] != UNKNOWN {
                    source = sources[above];
                    break;
                }
                (source, unknown) = (id(above), unknown + 1);
            }
            self.steps.ancestry(node).take(unknown).for_each(|above| sources[above] = source);
        }
        Some(sources)
    }
}

impl<W: Weight + fmt::Debug> fmt::Debug for DistanceField<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.reached()).finish()
    }
}
