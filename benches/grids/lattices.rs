//! Lattices, written the obvious way, beside a loop written for each problem.

use std::hint::black_box;
use std::iter;

use gridpaths::{Grid, Lattice, Move};

use crate::race::Race;
use crate::{SIDE, clear_corners, dtw, noise, on_one_thread, pipe, random_grid};

pub const MODULUS: u32 = 1_000_000_007;

pub fn letters(seed: u64, len: usize) -> Vec<u8> {
    noise(seed).take(len).map(|number| b"ACGT"[number as usize % 4]).collect()
}

struct Seam<'a>(&'a Grid<u32>);

impl Lattice for Seam<'_> {
    type Value = u32;

    fn size(&self) -> (usize, usize) {
        (self.0.rows(), self.0.cols())
    }

    fn moves(&self) -> &[Move] {
        const { &[Move::new(1, -1), Move::DOWN, Move::DIAGONAL] }
    }

    fn start(&self, cell: (usize, usize), _: usize) -> Option<u32> {
        (cell.0 == 0).then(|| self.0[cell])
    }

    fn step(&self, energy: &u32, _: Move, cell: (usize, usize)) -> Option<u32> {
        Some(energy + self.0[cell])
    }

    fn is_end(&self, (row, _): (usize, usize), _: usize) -> bool {
        row + 1 == self.0.rows()
    }
}

fn seam_by_hand(image: &Grid<u32>) -> Option<u32> {
    let padded: Vec<u32> = [&[u32::MAX], image.row(0), &[u32::MAX]].concat();
    let (mut above, mut sums) = (padded.clone(), padded);
    for row in 1..image.rows() {
        for ((sum, three), cell) in sums[1..].iter_mut().zip(above.windows(3)).zip(image.row(row)) {
            *sum = three[0].min(three[1]).min(three[2]) + cell;
        }
        std::mem::swap(&mut above, &mut sums);
    }
    above.into_iter().min()
}

pub fn seam(race: &mut Race) {
    let case = "seam, 3000 x 4000";
    if race.wants(case) {
        let image = Grid::from_vec(
            3000,
            4000,
            noise(1).take(3000 * 4000).map(i32::cast_unsigned).collect(),
        )
        .unwrap();
        let ours = || Seam(black_box(&image)).min_value().unwrap();
        on_one_thread(|| race.agree(case, ours, "rolling row", || seam_by_hand(black_box(&image))));
    }
}

pub struct Edits<'a>(pub &'a [u8], pub &'a [u8]);

impl Lattice for Edits<'_> {
    type Value = u32;

    fn size(&self) -> (usize, usize) {
        (self.0.len() + 1, self.1.len() + 1)
    }

    fn moves(&self) -> &[Move] {
        &[Move::DIAGONAL, Move::DOWN, Move::RIGHT]
    }

    fn start(&self, cell: (usize, usize), _: usize) -> Option<u32> {
        (cell == (0, 0)).then_some(0)
    }

    fn step(&self, edits: &u32, step: Move, (i, j): (usize, usize)) -> Option<u32> {
        let is_match = step == Move::DIAGONAL && self.0[i - 1] == self.1[j - 1];
        Some(edits + u32::from(!is_match))
    }
}

pub fn edits_by_hand(a: &[u8], b: &[u8]) -> Option<u32> {
    let mut row: Vec<u32> = (0..=b.len() as u32).collect();
    for letter in a {
        let mut corner = row[0];
        row[0] += 1;
        let mut left = row[0];
        for (up, other) in row[1..].iter_mut().zip(b) {
            left = (corner + u32::from(letter != other)).min(*up + 1).min(left + 1);
            corner = std::mem::replace(up, left);
        }
    }
    row.pop()
}

pub fn edit_distance(race: &mut Race) {
    let case = "edit distance, 25000 x 25000";
    if race.wants(case) {
        let [a, b] = [4, 5].map(|seed| letters(seed, 25_000));
        let value = || black_box(Edits(&a, &b)).min_value().unwrap();
        on_one_thread(|| {
            race.agree(case, value, "rolling row", || edits_by_hand(black_box(&a), &b));
        });
        let path = || Edits(&a, &b).min_path().unwrap().map(|path| path.total);
        race.agree(&format!("{case}, min_path, all threads"), path, "min_value", value);
    }
}

/// A gap costs 5 to open and 1 to go on. The states are a pair of letters, and a gap in either word.
struct Affine<'a>(&'a [u8], &'a [u8]);

impl Lattice<3> for Affine<'_> {
    type Value = i32;

    fn size(&self) -> (usize, usize) {
        (self.0.len() + 1, self.1.len() + 1)
    }

    fn moves(&self) -> &[Move] {
        const MOVES: [Move; 7] = [
            Move::DIAGONAL.between(0, 0),
            Move::DIAGONAL.between(1, 0),
            Move::DIAGONAL.between(2, 0),
            Move::DOWN.between(0, 1),
            Move::DOWN.between(1, 1),
            Move::RIGHT.between(0, 2),
            Move::RIGHT.between(2, 2),
        ];
        &MOVES
    }

    fn start(&self, cell: (usize, usize), state: usize) -> Option<i32> {
        (cell == (0, 0) && state == 0).then_some(0)
    }

    fn step(&self, score: &i32, step: Move, (i, j): (usize, usize)) -> Option<i32> {
        Some(
            score
                + match step.to {
                    0 if self.0[i - 1] == self.1[j - 1] => 3,
                    0 => -2,
                    gap if gap == step.from => -1,
                    _ => -5,
                },
        )
    }
}

fn affine_by_hand(a: &[u8], b: &[u8]) -> Option<i32> {
    const FAR: i32 = i32::MIN / 2;
    let mut row: Vec<[i32; 3]> = (0..=b.len() as i32).map(|gap| [FAR, FAR, -4 - gap]).collect();
    row[0] = [0, FAR, FAR];
    for letter in a {
        let mut corner = row[0];
        let mut left = [FAR, (corner[0] - 5).max(corner[1] - 1), FAR];
        row[0] = left;
        for (up, other) in row[1..].iter_mut().zip(b) {
            let paired =
                corner[0].max(corner[1]).max(corner[2]) + if letter == other { 3 } else { -2 };
            left = [paired, (up[0] - 5).max(up[1] - 1), (left[0] - 5).max(left[2] - 1)];
            corner = std::mem::replace(up, left);
        }
    }
    row.pop()?.into_iter().max()
}

pub fn affine_gaps(race: &mut Race) {
    let case = "affine gaps, 4096 x 4096";
    if race.wants(case) {
        let [a, b] = [4, 5].map(|seed| letters(seed, SIDE));
        let ours = || black_box(Affine(&a, &b)).max_value().unwrap();
        on_one_thread(|| {
            race.agree(case, ours, "rolling row", || affine_by_hand(black_box(&a), &b));
        });
    }
}

/// For series of one length. If it `GIVES_UP`, that is at the first row with no total below the `cutoff`.
pub fn warp_by_hand<const GIVES_UP: bool>(
    x: &[f64],
    y: &[f64],
    radius: usize,
    cutoff: f64,
) -> Option<f64> {
    let least = |a: f64, b: f64| if a < b { a } else { b };
    let mut row = vec![f64::INFINITY; y.len() + 1];
    row[0] = 0.0;
    for (i, sample) in x.iter().enumerate() {
        let (first, end) = (i.saturating_sub(radius), y.len().min(i + radius + 1));
        let (mut corner, mut left) =
            (std::mem::replace(&mut row[first], f64::INFINITY), f64::INFINITY);
        let mut best = f64::INFINITY;
        for (up, other) in row[first + 1..].iter_mut().zip(&y[first..end]) {
            left = least(least(corner, *up), left) + (sample - other).abs();
            (corner, best) = (std::mem::replace(up, left), least(best, left));
        }
        if GIVES_UP && best >= cutoff {
            return None;
        }
    }
    row.pop()
}

pub fn warping(race: &mut Race) {
    let series =
        |len: usize| [2, 3].map(|seed| noise(seed).take(len).map(f64::from).collect::<Vec<_>>());
    let ours = |[x, y]: &[Vec<f64>; 2], radius: usize| {
        black_box(dtw::Warp { x, y, radius }).min_value().unwrap()
    };
    let case = "DTW, 4096 x 4096";
    if race.wants(case) {
        let pair @ [x, y] = &series(SIDE);
        let augurs = || Some(augurs_dtw::Dtw::manhattan().distance(black_box(x), y));
        race.agree(&format!("{case}, all threads"), || ours(pair, SIDE), "augurs-dtw", augurs);
        on_one_thread(|| {
            race.agree(
                case,
                || ours(pair, SIDE),
                "rolling row",
                || warp_by_hand::<false>(black_box(x), y, SIDE, 0.0),
            );
        });
    }
    let case = "DTW, 200000 samples, radius 16";
    if race.wants(case) {
        let pair @ [x, y] = &series(200_000);
        race.agree(
            case,
            || ours(pair, 16),
            "rolling row",
            || warp_by_hand::<false>(x, y, black_box(16), 0.0),
        );
    }
}

/// Keeps the counts of flat, upright and slanted pipes for two rows.
pub fn count_pipes_by_hand(house: &Grid<u8>) -> u64 {
    let add = |a: u32, b: u32| (a + b).min((a + b).wrapping_sub(MODULUS));
    let cols = house.cols();
    let (mut above, mut counts) = (vec![(0, 0, 0); cols], vec![(0, 0, 0); cols]);
    for (count, _) in iter::zip(&mut above, house.row(0)).skip(1).take_while(|pair| *pair.1 == 0) {
        count.0 = 1;
    }
    for row in 1..house.rows() {
        let (walls, walls_above) = (house.row(row), house.row(row - 1));
        let mut left = (0, 0, 0);
        for col in 1..cols {
            left = if walls[col] == 0 {
                let (up, corner) = (above[col], above[col - 1]);
                let has_room = walls_above[col] == 0 && walls[col - 1] == 0;
                let slanted = if has_room { add(add(corner.0, corner.1), corner.2) } else { 0 };
                (add(left.0, left.2), add(up.1, up.2), slanted)
            } else {
                (0, 0, 0)
            };
            counts[col] = left;
        }
        std::mem::swap(&mut above, &mut counts);
    }
    let (flat, upright, slanted) = above[cols - 1];
    add(add(flat, upright), slanted).into()
}

fn count_by_hand(walls: &Grid<u8>, modulus: u64) -> u64 {
    let mut counts = vec![0; walls.cols()];
    counts[0] = 1;
    for row in 0..walls.rows() {
        let mut left = 0;
        for (count, &wall) in counts.iter_mut().zip(walls.row(row)) {
            let sum: u64 = left + *count;
            left = if wall == 0 { sum.min(sum.wrapping_sub(modulus)) } else { 0 };
            *count = left;
        }
    }
    counts[walls.cols() - 1]
}

pub fn counts(race: &mut Race) {
    for wall_percent in [0, 5] {
        let case = &format!("modulo m, {wall_percent}% walls");
        if !race.wants(&format!("pipes and right/down paths {case}")) {
            continue;
        }
        let mut house = random_grid(SIDE).map(|&cell| u8::from(cell < 10 * wall_percent));
        clear_corners(&mut house, 0);
        let modulus = black_box(MODULUS.into());
        on_one_thread(|| {
            let pipes = || pipe::Pipe(&house).count_paths_mod(modulus).unwrap();
            race.agree(&format!("pipes {case}"), pipes, "rolling row", || {
                count_pipes_by_hand(black_box(&house))
            });
            let paths = || house.count_paths_mod(modulus, |&wall| wall == 0).unwrap();
            race.agree(&format!("right/down paths {case}"), paths, "rolling row", || {
                count_by_hand(&house, modulus)
            });
        });
    }
}
