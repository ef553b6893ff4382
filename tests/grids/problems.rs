//! Problems that must be expressible without changing the library.

use gridpaths::{Grid, Lattice, Move};
use num_bigint::BigInt;

const PAIRED: usize = 0;
const DELETING: usize = 1;
const INSERTING: usize = 2;

/// Global alignment in which a gap's first letter costs more than the others.
struct Affine<'a>(&'a [u8], &'a [u8]);

impl Lattice<3> for Affine<'_> {
    /// A letter changes the score by 5 at most, so no words in memory can overflow this.
    type Value = i64;

    fn size(&self) -> (usize, usize) {
        (self.0.len() + 1, self.1.len() + 1)
    }

    fn moves(&self) -> &[Move] {
        const MOVES: [Move; 9] = [
            Move::DIAGONAL.between(PAIRED, PAIRED),
            Move::DIAGONAL.between(DELETING, PAIRED),
            Move::DIAGONAL.between(INSERTING, PAIRED),
            Move::DOWN.between(PAIRED, DELETING),
            Move::DOWN.between(DELETING, DELETING),
            Move::DOWN.between(INSERTING, DELETING),
            Move::RIGHT.between(PAIRED, INSERTING),
            Move::RIGHT.between(DELETING, INSERTING),
            Move::RIGHT.between(INSERTING, INSERTING),
        ];
        &MOVES
    }

    fn start(&self, cell: (usize, usize), state: usize) -> Option<i64> {
        (cell == (0, 0) && state == PAIRED).then_some(0)
    }

    fn step(&self, score: &i64, step: Move, (i, j): (usize, usize)) -> Option<i64> {
        Some(match step.to {
            PAIRED if self.0[i - 1] == self.1[j - 1] => score + 3,
            PAIRED => score - 2,
            gap if gap == step.from => score - 1,
            _ => score - 5,
        })
    }
}

#[test]
fn affine_gaps_need_three_states() {
    let path = Affine(b"GCA", b"CAACCG").max_path().unwrap().unwrap();
    let operations: String = path.moves.iter().map(|step| ['M', 'D', 'I'][step.to]).collect();
    assert_eq!((path.total, operations.as_str()), (-7, "DMMIIII"));
}

/// A path from the top edge of an image to the bottom one.
pub struct Seam(pub Grid<u32>);

impl Lattice for Seam {
    /// A seam has one pixel in each row, and this holds the sum of 2³² of them.
    type Value = u64;

    fn size(&self) -> (usize, usize) {
        (self.0.rows(), self.0.cols())
    }

    fn moves(&self) -> &[Move] {
        const { &[Move::new(1, -1), Move::DOWN, Move::DIAGONAL] }
    }

    fn start(&self, cell: (usize, usize), _: usize) -> Option<u64> {
        (cell.0 == 0).then(|| self.0[cell].into())
    }

    fn step(&self, energy: &u64, _: Move, cell: (usize, usize)) -> Option<u64> {
        Some(energy + u64::from(self.0[cell]))
    }

    fn is_end(&self, (row, _): (usize, usize), _: usize) -> bool {
        row + 1 == self.0.rows()
    }
}

#[test]
fn a_seam_may_lean_either_way() {
    let seam = Seam("9 9 1\n9 1 9\n1 9 9\n9 1 9".parse().unwrap());
    let path = seam.min_path().unwrap().unwrap();
    assert_eq!((path.total, path.cells), (4, vec![(0, 2), (1, 1), (2, 0), (3, 1)]));
}

#[test]
fn a_pair_of_extremes_survives_negative_factors() {
    let factors = Grid::from_rows([[1, 4, 4, 0], [-2, 0, 0, 1], [1, -1, 1, 1]]).unwrap();
    // Products soon outgrow any fixed width.
    let range = factors
        .right_down(
            |&first| Some((BigInt::from(first), BigInt::from(first))),
            |(low, high), _, &by| {
                Some((BigInt::min(low * by, high * by), BigInt::max(low * by, high * by)))
            },
        )
        .fold_paths(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    assert_eq!(range, Ok(Some((0.into(), 2.into()))));
}

#[test]
fn a_fold_sees_the_moves_and_may_refuse_them() {
    let letters: Grid<char> = "a b c\nd # e\nf g h".parse().unwrap();
    let spelled = letters
        .right_down(
            |first| Some(first.to_string()),
            |word, step, &letter| {
                (letter != '#').then(|| {
                    format!("{word}{}{letter}", if step == Move::DOWN { 'v' } else { '>' })
                })
            },
        )
        .fold_paths(|above, left| format!("{above} {left}"));
    assert_eq!(spelled.unwrap().unwrap(), "a>b>cvevh avdvf>g>h");
}

#[test]
fn integer_cells_may_be_walls() {
    let tolls = Grid::from_rows([[1, -1, 1], [2, 5, 1], [4, 3, 1]]).unwrap();
    let path = tolls.min_path_by(|&toll| (toll >= 0).then_some(toll));
    assert_eq!(path.unwrap().unwrap().cells, [(0, 0), (1, 0), (1, 1), (1, 2), (2, 2)]);
}
