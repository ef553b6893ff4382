//! Building, indexing and printing a grid.

use gridpaths::{Error, Grid};

fn two_by_three() -> Grid<usize> {
    Grid::from_fn(2, 3, |row, col| 3 * row + col).unwrap()
}

#[test]
fn every_builder_gives_the_same_grid() {
    assert_eq!(Grid::from_rows([0..3, 3..6]), Ok(two_by_three()));
    assert_eq!(Grid::from_vec(2, 3, (0..6).collect()), Ok(two_by_three()));
    assert_eq!(two_by_three().to_string().parse(), Ok(two_by_three()));
}

#[test]
fn wrong_shapes_are_named() {
    let ragged = Grid::from_rows([0..2, 0..2, 0..3]).unwrap_err();
    assert_eq!(ragged.to_string(), "row 2 has length 3, but should have length 2");
    assert!(matches!(Grid::from_rows([0..0, 0..1]), Err(Error::RaggedRows { row: 1, .. })));
    let short = Grid::from_vec(2, 3, vec![0; 5]).unwrap_err();
    assert_eq!(short.to_string(), "a 2 x 3 grid needs 6 cells, not 5");
}

#[test]
fn absurd_sizes_are_refused_at_once() {
    let half = usize::MAX / 2 + 1;
    assert!(matches!(Grid::<u8>::from_vec(half, 2, vec![]), Err(Error::TooLarge { .. })));
    let unfilled = Grid::<u64>::from_fn(half, 1, |_, _| unreachable!());
    assert!(matches!(unfilled, Err(Error::TooLarge { bytes, .. }) if bytes == 8 * half as u128));
}

#[test]
fn many_rows_of_no_cells_take_no_time() {
    let grid = Grid::from_fn(usize::MAX, 0, |_, _| 0).unwrap();
    assert_eq!(grid.to_string(), "");
    assert_eq!(grid.min_path(), Ok(None));
    assert_eq!(grid.count_paths(|_| true), Ok(0_u64));
}

#[test]
#[should_panic = "cell (0, 3) is out of range for a 2 x 3 grid"]
fn a_column_past_the_end_does_not_wrap_into_the_next_row() {
    two_by_three()[(0, 3)] = 0;
}

#[test]
#[should_panic = "is out of range for a 2 x 3 grid"]
fn a_huge_row_does_not_wrap_around() {
    let _ = two_by_three()[(usize::MAX / 3 + 1, 0)];
}

#[test]
fn a_path_is_drawn_in_aligned_columns() {
    let grid = Grid::from_rows([[1.0, 20.0], [-3.0, 4.26]]).unwrap();
    let path = grid.min_path().unwrap().unwrap();
    assert_eq!(format!("{:.1}", grid.display_path(&path.cells)), "[ 1.0]  20.0\n[-3.0] [ 4.3]");
}
