//! Many small problems, where setting up a call or a row counts as much as its cells.

use std::array;
use std::hint::black_box;
use std::ops::Range;

use gridpaths::{Grid, Lattice, Move};

use crate::lattices::{Edits, MODULUS, count_pipes_by_hand, edits_by_hand, letters, warp_by_hand};
use crate::race::Race;
use crate::sums::rolling_row;
use crate::{dtw, noise, pipe, random_grid};

const SAMPLES: usize = 300;

/// `pair(total, i, j)` adds the cost of pairing two samples, and may refuse.
struct Warp<V, F> {
    radius: usize,
    zero: V,
    pair: F,
}

impl<V, F> Warp<V, F> {
    fn new(radius: usize, zero: V, pair: F) -> Self {
        Self { radius, zero, pair }
    }
}

impl<V: Clone + PartialEq + Send + Sync, F: Fn(&V, usize, usize) -> Option<V> + Sync> Lattice
    for Warp<V, F>
{
    type Value = V;

    fn size(&self) -> (usize, usize) {
        (SAMPLES, SAMPLES)
    }

    fn moves(&self) -> &[Move] {
        &[Move::DIAGONAL, Move::DOWN, Move::RIGHT]
    }

    fn start(&self, cell: (usize, usize), _: usize) -> Option<V> {
        if cell == (0, 0) { (self.pair)(&self.zero, 0, 0) } else { None }
    }

    #[inline(always)]
    fn step(&self, total: &V, _: Move, (i, j): (usize, usize)) -> Option<V> {
        (self.pair)(total, i, j)
    }

    fn band(&self, i: usize) -> Range<usize> {
        i.saturating_sub(self.radius)..i + self.radius + 1
    }
}

pub fn many_series(race: &mut Race) {
    let case = "DTW, 64 pairs of 300 samples, radius 10";
    if !race.wants(case) {
        return;
    }
    let walk = |seed: u64| -> Vec<f64> {
        let step =
            |sum: &mut f64, step: i32| Some(std::mem::replace(sum, *sum + f64::from(step - 500)));
        noise(seed).take(SAMPLES).scan(0.0, step).collect()
    };
    let (x, ys, radius) = (&walk(99), (0..64).map(walk).collect::<Vec<_>>(), black_box(10));
    let by_hand =
        || ys.iter().filter_map(|y| warp_by_hand::<false>(x, y, radius, 0.0)).sum::<f64>();
    let ours = || ys.iter().filter_map(|y| dtw::Warp { x, y, radius }.min_value().unwrap()).sum();
    race.agree(case, ours, "rolling row", by_hand);

    let nearest = |below: &dyn Fn(&[f64], f64) -> Option<f64>| {
        ys.iter()
            .fold(f64::INFINITY, |best, y| below(y, best).map_or(best, |total| total.min(best)))
    };
    let ours = |y: &[f64], best: f64| {
        let pair = |total: &f64, i: usize, j: usize| {
            Some(total + (x[i] - y[j]).abs()).filter(|&total| total < best)
        };
        Warp::new(radius, 0.0, pair).min_value().unwrap()
    };
    let gives_up = |y: &[f64], best: f64| warp_by_hand::<true>(x, y, radius, best);
    race.agree(
        &format!("{case}, with a cutoff"),
        || nearest(&ours),
        "a row that gives up",
        || nearest(&gives_up),
    );

    let side_by_side =
        |ys: &[Vec<f64>]| (0..SAMPLES).map(|j| array::from_fn(|k| ys[k][j])).collect();
    let groups: Vec<Vec<[f64; 8]>> = ys.chunks(8).map(side_by_side).collect();
    let of_eight = |ys: &Vec<[f64; 8]>| {
        let lattice = Warp::new(
            radius,
            [0.0; 8],
            #[inline(always)]
            |totals: &[f64; 8], i: usize, j: usize| {
                Some(array::from_fn(|k| totals[k] + (x[i] - ys[j][k]).abs()))
            },
        );
        lattice
            .fold_paths(|a, b| array::from_fn(|k| if a[k] < b[k] { a[k] } else { b[k] }))
            .unwrap()
            .unwrap()
    };
    race.agree(
        &format!("{case}, eight at once"),
        || groups.iter().flat_map(of_eight).sum(),
        "rolling row",
        by_hand,
    );
}

pub fn small_problems(race: &mut Race) {
    if !race.wants("small") {
        return;
    }
    let grid = random_grid(8);
    let by_hand = || rolling_row(&grid, i32::MAX, |up, left, cell| up.min(left) + cell);
    race.agree(
        "small min_path_sum, 8 x 8",
        || black_box(&grid).min_path_sum().unwrap().unwrap(),
        "rolling row",
        by_hand,
    );

    let words: Vec<_> = (0..101).map(|seed| letters(seed, 5 + seed as usize % 7)).collect();
    let all = |edits: fn(&[u8], &[u8]) -> Option<u32>| {
        words.windows(2).map(|pair| edits(&pair[0], &pair[1])).sum::<Option<u32>>()
    };
    let ours = || all(|a, b| Edits(a, b).min_value().unwrap());
    race.agree("small edit distances, 100 pairs of words", ours, "rolling row", || {
        all(edits_by_hand)
    });

    let house =
        Grid::from_fn(16, 16, |row, col| u8::from(row > 1 && (5 * row + 3 * col) % 17 == 0))
            .unwrap();
    let ours = || pipe::Pipe(black_box(&house)).count_paths_mod(MODULUS.into()).unwrap();
    race.agree("small pipes modulo m, 16 x 16", ours, "rolling row", || {
        count_pipes_by_hand(black_box(&house))
    });
}
