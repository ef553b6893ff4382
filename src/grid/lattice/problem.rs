//! How a path problem is described, and the questions that can be asked of it.

use std::ops::Range;

use num_traits::{CheckedAdd, One, Zero};

use super::merge::{Best, Combine};
use super::sweep::Sweep;
use super::{GridPath, Move, Table, Traceback, count};
use crate::Error;

/// A problem about paths that cross a rectangle of cells without turning back.
///
/// Say where paths [`start`](Self::start), which [`moves`](Self::moves) they have and what a
/// [`step`](Self::step) does to their value. The other methods then answer for all paths at once,
/// in one sweep. Cells are `(row, col)`, and need not be stored anywhere.
///
/// ```
/// use gridpaths::{Lattice, Move};
///
/// /// Edit distance: cell `(i, j)` has consumed `i` letters of one word and `j` of the other.
/// struct Edits<'a>(&'a [u8], &'a [u8]);
///
/// impl Lattice for Edits<'_> {
///     // There are no more edits than letters, so their number fits.
///     type Value = usize;
///
///     fn size(&self) -> (usize, usize) {
///         (self.0.len() + 1, self.1.len() + 1)
///     }
///     fn moves(&self) -> &[Move] {
///         &[Move::DIAGONAL, Move::DOWN, Move::RIGHT]
///     }
///     fn start(&self, cell: (usize, usize), _: usize) -> Option<usize> {
///         (cell == (0, 0)).then_some(0)
///     }
///     fn step(&self, edits: &usize, step: Move, (i, j): (usize, usize)) -> Option<usize> {
///         let is_match = step == Move::DIAGONAL && self.0[i - 1] == self.1[j - 1];
///         Some(edits + usize::from(!is_match))
///     }
/// }
///
/// assert_eq!(Edits(b"kitten", b"sitting").min_value()?, Some(3));
/// # Ok::<(), gridpaths::Error>(())
/// ```
///
/// # States
///
/// If what a path may do next depends on how it arrived, implement `Lattice<3>`, say, for states 0,
/// 1 and 2, and link them with [`Move::between`]. Each cell then has one value for each state.
/// [`start`](Self::start) is asked about each of them, so one that ignores its state starts a path in all.
///
/// # What makes the answers right
///
/// Paths that meet are merged before they go on, so merging and then stepping must give the same as
/// stepping and then merging. For a least or greatest value, that means two things. If `a` is better
/// than `b`, a step from `a` must be no worse than the same step from `b`. And if that step is allowed
/// from `b`, it must be allowed from `a`.
///
/// The methods may be called more than once for a cell and from several threads, so they must depend
/// on their arguments only. The arithmetic in `step` is not checked, so choose a type that holds it. Do not
/// return the `None` of a `checked_add`: it would forbid the move, so an overflow would pass for a wall.
///
/// # Errors
///
/// Every answer can fail with
///
/// - [`Error::InvalidArgument`] if a move goes backwards or names a state that does not exist;
/// - [`Error::InvalidWeight`], naming the first cell where `start` or `step` gives a NaN;
/// - [`Error::TooLarge`] if the memory is not available. What a value owns, such as the digits of a
///   `BigUint`, is allocated by its own type.
///
/// # Complexity
///
/// O(cells × moves) time, counting the cells of the band only. A value or a count needs memory for
/// as many rows of the band as a move goes down, and one more. With the `parallel` feature, a large
/// lattice is swept on rayon's current thread pool.
pub trait Lattice<const STATES: usize = 1>: Sized + Sync {
    /// What a path carries: a cost, a score, or `()` if paths are only counted.
    type Value: Clone + PartialEq + Send + Sync;

    /// The number of rows and of columns.
    fn size(&self) -> (usize, usize);

    /// The moves that a path may take. Of equally good ways into a cell, starting there wins, and
    /// then the move listed first.
    ///
    /// The sweep is fastest if this is a constant, with any move along a row listed last.
    fn moves(&self) -> &[Move];

    /// The value of a path that starts at `cell` in `state`, or `None` if none does.
    fn start(&self, cell: (usize, usize), state: usize) -> Option<Self::Value>;

    /// The value of a path after it enters `cell` by `step`, or `None` if it may not.
    ///
    /// Both `cell` and the cell that the move comes from are inside the lattice and its band. Some path
    /// reaches the latter in state `step.from`. Only in [`count_paths_mod`](Self::count_paths_mod) may
    /// that path include a step that was refused.
    ///
    /// No step is taken from a cell that no path reaches, so refusing totals past a limit saves time. If `Value`
    /// is an array, mark this `#[inline(always)]`, to have it run in vector registers.
    fn step(&self, value: &Self::Value, step: Move, cell: (usize, usize)) -> Option<Self::Value>;

    /// Whether a path may end at `cell` in `state`. By default, in the bottom right corner.
    #[inline]
    fn is_end(&self, cell: (usize, usize), state: usize) -> bool {
        let _ = state;
        (cell.0 + 1, cell.1 + 1) == self.size()
    }

    /// The columns of `row` that paths may visit; by default all. It may run past the last column.
    #[inline]
    fn band(&self, row: usize) -> Range<usize> {
        let _ = row;
        0..self.size().1
    }

    /// The least value of a path from a start to an end, or `None` if there is no path.
    ///
    /// # Errors
    ///
    /// Those of [every answer](Self#errors).
    ///
    /// ```
    #[doc = include_str!("doc_lattice.txt")]
    /// assert_eq!(Toll.min_value()?, Some(1 + 3 + 1));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    fn min_value(&self) -> Result<Option<Self::Value>, Error>
    where
        Self::Value: PartialOrd,
    {
        Sweep::new(self, Best::<false>)?.value()
    }

    /// The greatest value of a path from a start to an end, or `None` if there is no path.
    ///
    /// # Errors
    ///
    /// Those of [every answer](Self#errors).
    ///
    /// ```
    #[doc = include_str!("doc_lattice.txt")]
    /// assert_eq!(Toll.max_value()?, Some(1 + 3 + 5 + 1));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    fn max_value(&self) -> Result<Option<Self::Value>, Error>
    where
        Self::Value: PartialOrd,
    {
        Sweep::new(self, Best::<true>)?.value()
    }

    /// The path that has the [`min_value`](Self::min_value). Of equally good ends it takes the first by
    /// row, column and state. It needs one byte for each cell of the band and each state, up to 32 MiB.
    /// Past that it sweeps twice, in memory that grows with the columns times the square root of the rows.
    ///
    /// # Errors
    ///
    /// Those of [every answer](Self#errors), and [`Error::InvalidArgument`] above 254 moves.
    ///
    /// ```
    #[doc = include_str!("doc_lattice.txt")]
    /// let path = Toll.min_path()?.unwrap();
    /// assert_eq!(path.cells, [(0, 0), (0, 1), (1, 2)]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    fn min_path(&self) -> Result<Option<GridPath<Self::Value>>, Error>
    where
        Self::Value: PartialOrd,
    {
        Sweep::new(self, Best::<false>)?.best_path()
    }

    /// Like [`min_path`](Self::min_path), but the path that has the [`max_value`](Self::max_value).
    ///
    /// # Errors
    ///
    /// Those of [`min_path`](Self::min_path).
    ///
    /// ```
    #[doc = include_str!("doc_lattice.txt")]
    /// let path = Toll.max_path()?.unwrap();
    /// assert_eq!(path.cells, [(0, 0), (0, 1), (1, 1), (1, 2)]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    fn max_path(&self) -> Result<Option<GridPath<Self::Value>>, Error>
    where
        Self::Value: PartialOrd,
    {
        Sweep::new(self, Best::<true>)?.best_path()
    }

    /// The paths of least value to every cell, in one sweep, with a byte for each cell of the band and
    /// each state.
    ///
    /// # Errors
    ///
    /// Those of [`min_path`](Self::min_path).
    ///
    /// ```
    #[doc = include_str!("doc_lattice.txt")]
    /// let path = Toll.trace_min()?.path_to((1, 1), 0).unwrap();
    /// assert_eq!(path.cells, [(0, 0), (1, 1)]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    fn trace_min(&self) -> Result<Traceback<'_, Self, STATES>, Error>
    where
        Self::Value: PartialOrd,
    {
        Traceback::of(&Sweep::new(self, Best::<false>)?)
    }

    /// The paths of greatest value to every cell, at the cost of [`trace_min`](Self::trace_min).
    ///
    /// # Errors
    ///
    /// Those of [`min_path`](Self::min_path).
    ///
    /// ```
    #[doc = include_str!("doc_lattice.txt")]
    /// let path = Toll.trace_max()?.path_to((1, 1), 0).unwrap();
    /// assert_eq!(path.cells, [(0, 0), (0, 1), (1, 1)]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    fn trace_max(&self) -> Result<Traceback<'_, Self, STATES>, Error>
    where
        Self::Value: PartialOrd,
    {
        Traceback::of(&Sweep::new(self, Best::<true>)?)
    }

    /// The values of all paths from a start to an end, combined by `merge`, or `None` if there is no
    /// path. The order of merging is the same for any number of threads.
    ///
    /// # Errors
    ///
    /// Those of [every answer](Self#errors).
    ///
    /// ```
    #[doc = include_str!("doc_lattice.txt")]
    /// assert_eq!(Toll.fold_paths(i32::max)?, Toll.max_value()?);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    fn fold_paths(
        &self,
        merge: impl Fn(Self::Value, Self::Value) -> Self::Value + Sync,
    ) -> Result<Option<Self::Value>, Error> {
        Sweep::new(self, Combine(merge))?.value()
    }

    /// Like [`fold_paths`](Self::fold_paths), but keeps the value of every cell of the band.
    ///
    /// # Errors
    ///
    /// Those of [every answer](Self#errors).
    ///
    /// ```
    #[doc = include_str!("doc_lattice.txt")]
    /// assert_eq!(Toll.table(i32::min)?.get((1, 0), 0), Some(&3));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    fn table(
        &self,
        merge: impl Fn(Self::Value, Self::Value) -> Self::Value + Sync,
    ) -> Result<Table<Self::Value, STATES>, Error> {
        Table::new(self, Combine(merge))
    }

    /// The number of paths from a start to an end, as a `u64`, `u128`, `BigUint` or the like.
    ///
    /// # Errors
    ///
    /// Those of [every answer](Self#errors), and [`Error::Overflow`] if the number does not fit `C`.
    /// A larger count in a dead end is harmless.
    ///
    /// ```
    /// use gridpaths::{Lattice, Move};
    ///
    /// /// Paths that never rise above the diagonal.
    /// struct Catalan(usize);
    ///
    /// impl Lattice for Catalan {
    ///     type Value = ();
    ///
    ///     fn size(&self) -> (usize, usize) {
    ///         (self.0 + 1, self.0 + 1)
    ///     }
    ///     fn moves(&self) -> &[Move] {
    ///         &[Move::DOWN, Move::RIGHT]
    ///     }
    ///     fn start(&self, cell: (usize, usize), _: usize) -> Option<()> {
    ///         (cell == (0, 0)).then_some(())
    ///     }
    ///     fn step(&self, (): &(), _: Move, (row, col): (usize, usize)) -> Option<()> {
    ///         (col <= row).then_some(())
    ///     }
    /// }
    ///
    /// assert_eq!(Catalan(10).count_paths::<u64>()?, 16_796);
    /// assert_eq!(Catalan(10).count_paths_mod(1000)?, 796);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    fn count_paths<C>(&self) -> Result<C, Error>
    where
        Self: Lattice<STATES, Value = ()>,
        C: Zero + One + CheckedAdd + Clone + PartialEq + Send + Sync,
    {
        count::exactly(self)
    }

    /// The number of paths from a start to an end, modulo `modulus`.
    /// [`count_paths`](Self::count_paths) has an example.
    ///
    /// For speed, and unlike the other methods, this continues a path after a refused [`step`](Self::step),
    /// with a count of zero. So `step` may be asked about any state to which the moves lead from a start.
    ///
    /// # Errors
    ///
    /// Those of [every answer](Self#errors), and [`Error::InvalidArgument`] if `modulus` is zero.
    fn count_paths_mod(&self, modulus: u64) -> Result<u64, Error>
    where
        Self: Lattice<STATES, Value = ()>,
    {
        count::modulo(self, modulus)
    }
}
