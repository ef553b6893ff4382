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
    distances: FieldDistances<W>,
    steps: Steps,
    rows: usize,
    only_source: Option<usize>,
    /// Among several, each cell's source, once one has been asked for and if there is the memory.
    sources: OnceLock<Option<Vec<u32>>>,
}

/// Arbitrary for a cell that is not settled.
#[derive(Clone)]
pub(super) enum FieldDistances<W> {
    Plain(Vec<W>),
    Tagged(Vec<Total<W>>),
}

impl<W: Weight> DistanceField<W> {
    pub(super) fn new(
        distances: FieldDistances<W>,
        steps: Steps,
        rows: usize,
        only_source: Option<usize>,
    ) -> Self {
        Self { distances, steps, rows, only_source, sources: OnceLock::new() }
    }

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
        self.at(self.settled(cell)?)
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
        let node = self.settled(cell)?;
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
        let mut path: Vec<Cell> =
            self.steps.ancestry(self.settled(cell)?).map(|node| self.cell(node)).collect();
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
        self.nodes().filter_map(|node| Some((self.cell(node), self.at(node)?)))
    }

    /// The settled cells, by number.
    fn nodes(&self) -> impl Iterator<Item = usize> {
        (0..self.rows * self.steps.cols).filter(|&node| self.steps.is_settled(node))
    }

    #[inline]
    #[track_caller]
    fn settled(&self, cell: Cell) -> Option<usize> {
        let (rows, cols) = (self.rows, self.steps.cols);
        assert!(
            cell.0 < rows && cell.1 < cols,
            "cell {cell:?} is out of range for a {rows} x {cols} grid"
        );
        Some(cell.0 * cols + cell.1).filter(|&node| self.steps.is_settled(node) && self.fits(node))
    }

    /// A cell whose distance does not fit can still be on the route to one whose distance does.
    #[inline]
    fn fits(&self, node: usize) -> bool {
        !matches!(&self.distances, FieldDistances::Tagged(distances) if distances[node].get().is_none())
    }

    fn cell(&self, node: usize) -> Cell {
        (node / self.steps.cols, node % self.steps.cols)
    }

    #[inline]
    fn at(&self, node: usize) -> Option<W> {
        match &self.distances {
            FieldDistances::Plain(distances) => Some(distances[node].clone()),
            FieldDistances::Tagged(distances) => distances[node].get().cloned(),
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
