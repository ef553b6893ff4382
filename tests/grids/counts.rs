//! Counting right/down paths on a grid.

use gridpaths::{Error, Grid, Lattice, Move};
use num_bigint::BigUint;

fn open(side: usize) -> Grid<bool> {
    Grid::from_fn(side, side, |_, _| true).unwrap()
}

#[test]
fn a_count_past_u64_is_an_error_or_exact() {
    let (grid, count) = (open(35), 28_453_041_475_240_576_740_u128);
    assert!(matches!(grid.count_paths::<u64>(|&open| open), Err(Error::Overflow { .. })));
    assert_eq!(grid.count_paths(|&open| open), Ok(count));
    assert_eq!(grid.count_paths(|&open| open), Ok(BigUint::from(count)));
    for modulus in [1, 2, 1_000_000_007, (1 << 63) + 1, u64::MAX] {
        let found = grid.count_paths_mod(modulus, |&open| open).unwrap();
        assert_eq!(u128::from(found), count % u128::from(modulus));
    }
}

#[test]
fn an_overflow_in_a_dead_end_is_harmless() {
    let is_wall = |row, col| col == 38 && row > 0 || row == 39 && col < 39;
    let walls = Grid::from_fn(40, 40, is_wall).unwrap();
    assert_eq!(walls.count_paths(|&wall| !wall), Ok(1_u64));
    assert_eq!(walls.count_paths(|&wall| !wall), Ok(1_u8));
}

#[test]
fn walls_on_a_corner_or_no_cells_leave_no_path() {
    for corner in [(0, 0), (2, 2)] {
        let mut grid = open(3);
        grid[corner] = false;
        assert_eq!(grid.count_paths(|&open| open), Ok(0_u64));
    }
    assert_eq!(open(0).count_paths(|&open| open), Ok(0_u64));
    assert_eq!(open(1).count_paths(|&open| open), Ok(1_u64));
    assert_eq!(open(1).count_paths_mod(1, |&open| open), Ok(0));
}

#[test]
fn a_modulus_of_zero_is_refused() {
    let error = open(2).count_paths_mod(0, |&open| open).unwrap_err();
    assert_eq!(error.to_string(), "the modulus is zero");
}

/// State 1 means "just went down", so a second move down has two rows above it.
struct LooksBack(Grid<bool>);

impl Lattice<2> for LooksBack {
    type Value = ();

    fn size(&self) -> (usize, usize) {
        (self.0.rows(), self.0.cols())
    }

    fn moves(&self) -> &[Move] {
        const MOVES: [Move; 4] = [
            Move::DOWN.between(0, 1),
            Move::DOWN.between(1, 1),
            Move::RIGHT.between(1, 0),
            Move::RIGHT,
        ];
        &MOVES
    }

    fn start(&self, cell: (usize, usize), state: usize) -> Option<()> {
        (cell == (0, 0) && state == 0).then_some(())
    }

    fn step(&self, (): &(), step: Move, (row, col): (usize, usize)) -> Option<()> {
        (step != Move::DOWN.between(1, 1) || self.0[(row - 2, col)]).then_some(())
    }
}

#[test]
fn step_is_not_called_from_a_state_that_no_path_reaches() {
    assert_eq!(LooksBack(open(5)).count_paths(), Ok(70_u64));
    assert_eq!(LooksBack(open(5)).count_paths(), Ok(BigUint::from(70_u8)));
    assert_eq!(LooksBack(open(5)).count_paths_mod(3), Ok(1));
}

#[test]
fn an_exact_count_does_not_step_past_a_refusal() {
    let row = Grid::from_rows([[0, 1, 2]]).unwrap();
    let paths = row.right_down(
        |_| Some(()),
        |(), _, &cell| {
            assert_ne!(cell, 2);
            None
        },
    );
    assert_eq!(paths.count_paths(), Ok(0_u64));
}
