//! Grids and lattices.

use std::iter;
use std::panic::catch_unwind;

use gridpaths::{Checked, Grid, Lattice, Move, Neighbors};

use crate::{assert_too_large, under_cap};

const MEGABYTES: usize = 48;
/// A path takes 48 bytes for each cell, so this one is past the cap while its sweep is well within it.
const LONG: usize = 1 << 20;
/// One byte for each of these is past the cap.
const HUGE: usize = MEGABYTES << 20;

/// Paths from the first cell, which may take any of the moves.
struct Open<const MOVES: usize>((usize, usize), [Move; MOVES]);

impl<const MOVES: usize> Lattice for Open<MOVES> {
    type Value = ();

    fn size(&self) -> (usize, usize) {
        self.0
    }

    fn moves(&self) -> &[Move] {
        &self.1
    }

    fn start(&self, cell: (usize, usize), _: usize) -> Option<()> {
        (cell == (0, 0)).then_some(())
    }

    fn step(&self, (): &(), _: Move, _: (usize, usize)) -> Option<()> {
        Some(())
    }
}

#[test]
fn building_a_grid() {
    under_cap(MEGABYTES, || {
        let cell = [0_u8; 1024];
        assert_too_large(Grid::from_fn(HUGE, 1, |_, _| cell));
        assert_too_large(Grid::from_rows([iter::repeat_n(cell, HUGE)]));
        assert_too_large(Grid::from_rows([iter::from_fn(|| Some(cell))]));
        assert_too_large(Grid::from_rows(iter::repeat([cell])));
    });
}

#[test]
fn a_field() {
    under_cap(MEGABYTES, || {
        let plain = Grid::from_vec(HUGE / 4, 1, vec![(); HUGE / 4]).unwrap();
        assert_too_large(plain.distance_field([(0, 0)], Neighbors::Four, |_, _| Some(1)));
        assert_too_large(
            plain.distance_field(iter::repeat((0, 0)), Neighbors::Four, |_, _| Some(1_u8)),
        );
    });
}

#[test]
fn parsing_a_grid() {
    struct Bulky(#[allow(dead_code, reason = "it only takes room")] [u8; 4096]);

    impl std::str::FromStr for Bulky {
        type Err = std::num::ParseIntError;

        fn from_str(text: &str) -> Result<Self, Self::Err> {
            Ok(Self([text.parse()?; 4096]))
        }
    }

    under_cap(MEGABYTES, || {
        for cell in ["1 ", "1\n"] {
            assert_too_large(cell.repeat(HUGE / size_of::<Bulky>()).parse::<Grid<Bulky>>());
        }
    });
}

#[test]
fn rows_of_sums_and_counts() {
    under_cap(MEGABYTES, || {
        let grid = Grid::from_vec(1, HUGE / 8, vec![0_u8; HUGE / 8]).unwrap();
        assert_too_large(grid.min_path_sum());
        assert_too_large(grid.max_path());
        assert_too_large(grid.min_path_by(|&cell| Some(f64::from(cell))));
        assert_too_large(grid.max_path_by(|&cell| Some(Checked(u64::from(cell)))));
        assert_too_large(grid.count_paths::<u64>(|_| true));
        assert_too_large(grid.count_paths_mod(7, |_| true));
    });
}

#[test]
fn a_path_along_a_grid() {
    under_cap(MEGABYTES, || {
        for (rows, cols) in [(1, LONG), (LONG, 1)] {
            let grid = Grid::from_vec(rows, cols, vec![0_u8; LONG]).unwrap();
            assert_eq!(grid.min_path_sum(), Ok(Some(0)));
            assert_too_large(grid.min_path());
        }
    });
}

#[test]
fn a_path_along_a_wide_lattice() {
    under_cap(MEGABYTES, || {
        let lattice = Open((1, LONG), [Move::RIGHT]);
        assert_too_large(lattice.min_path());
        // `None` would say that there is no path.
        let traceback = lattice.trace_max().unwrap();
        assert!(catch_unwind(|| traceback.path_to((0, LONG - 1), 0)).is_err());
        assert!(traceback.path_to((0, 9), 0).is_some());
    });
}

#[test]
fn a_path_down_a_tall_lattice() {
    under_cap(MEGABYTES, || assert_too_large(Open((LONG, 1), [Move::DOWN]).max_path()));
}

#[test]
fn tables_and_tracebacks() {
    under_cap(MEGABYTES, || {
        for size in [(1, HUGE), (HUGE, 1), (HUGE >> 12, 1 << 12)] {
            let lattice = Open(size, [Move::DOWN, Move::RIGHT]);
            assert_too_large(lattice.table(|(), ()| ()));
            assert_too_large(lattice.trace_min());
        }
    });
}

#[test]
fn moves_that_reach_far_down() {
    under_cap(MEGABYTES, || {
        // The last passes the estimate, which leaves out what the allocator adds to each row.
        for (rows, cols) in [(HUGE, 1), (HUGE >> 12, 1 << 12), (LONG * 5 / 8, 1)] {
            assert_too_large(Open((rows, cols), [Move::new(rows - 1, 0)]).min_value());
        }
    });
}

#[test]
fn a_move_longer_than_the_lattice_needs_no_memory() {
    under_cap(MEGABYTES, || {
        let lattice = Open((LONG, 1), [Move::DOWN, Move::new(LONG, 0)]);
        assert_eq!(lattice.min_value(), Ok(Some(())));
    });
}
