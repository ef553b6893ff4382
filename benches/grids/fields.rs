//! `distance_field`, beside a binary heap on arrays and pathfinding.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Add;

use gridpaths::{Grid, Neighbors, Weight};
use ordered_float::OrderedFloat;

use crate::race::Race;
use crate::random_grid;

const SIDE: usize = 2048;
const SOURCE: (usize, usize) = (SIDE / 3, SIDE / 2);
const CORNER: (usize, usize) = (SIDE - 1, 0);

fn beside((row, col): (usize, usize)) -> impl Iterator<Item = (usize, usize)> {
    let cells =
        [(row.wrapping_sub(1), col), (row + 1, col), (row, col.wrapping_sub(1)), (row, col + 1)];
    cells.into_iter().filter(|&(row, col)| row < SIDE && col < SIDE)
}

/// It keeps no routes. `pack` and `unpack` give the heap the key that it is fastest with.
fn by_hand<W: Copy + Default + PartialOrd + Add<Output = W>, K: Ord>(
    costs: &Grid<W>,
    far: W,
    pack: impl Fn(W, u32) -> K,
    unpack: impl Fn(K) -> (W, u32),
) -> W {
    let (mut distances, first) = (vec![far; SIDE * SIDE], SOURCE.0 * SIDE + SOURCE.1);
    distances[first] = W::default();
    let mut heap = BinaryHeap::from([Reverse(pack(W::default(), first as u32))]);
    while let Some((distance, node)) = heap.pop().map(|Reverse(key)| unpack(key)) {
        let node = node as usize;
        if distance > distances[node] {
            continue;
        }
        for next in beside((node / SIDE, node % SIDE)).map(|(row, col)| row * SIDE + col) {
            let sum = distance + costs.as_slice()[next];
            if sum < distances[next] {
                distances[next] = sum;
                heap.push(Reverse(pack(sum, next as u32)));
            }
        }
    }
    distances[CORNER.0 * SIDE + CORNER.1]
}

fn ours<W: Weight + Copy>(costs: &Grid<W>) -> W {
    costs
        .distance_field([SOURCE], Neighbors::Four, |_, to| Some(costs[to]))
        .unwrap()
        .distance(CORNER)
        .unwrap()
}

fn by_pathfinding<W: num_traits::Zero + Ord + Copy>(cost: impl Fn((usize, usize)) -> W) -> W {
    let successors = |&cell: &(usize, usize)| beside(cell).map(|to| (to, cost(to)));
    pathfinding::prelude::dijkstra_all(&SOURCE, successors)[&CORNER].1
}

pub fn fields(race: &mut Race) {
    let case = "field, 2048 x 2048";
    if !race.wants(case) {
        return;
    }
    let costs = random_grid(SIDE).map(|&cell| 1 + cell.cast_unsigned() % 255);
    let name = &format!("{case}, u32 to 255");
    let pack = |distance: u32, node: u32| u64::from(distance) << 32 | u64::from(node);
    race.agree(
        name,
        || ours(&costs),
        "binary heap",
        || by_hand(&costs, u32::MAX, pack, |key| ((key >> 32) as u32, key as u32)),
    );
    race.agree(name, || ours(&costs), "pathfinding", || by_pathfinding(|cell| costs[cell]));

    let (costs, name) = (costs.map(|&cost| f64::from(cost) / 7.0), &format!("{case}, f64"));
    let pack = |distance: f64, node: u32| (distance.to_bits(), node);
    race.agree(
        name,
        || ours(&costs),
        "binary heap",
        || by_hand(&costs, f64::INFINITY, pack, |(bits, node)| (f64::from_bits(bits), node)),
    );
    race.agree(
        name,
        || ours(&costs),
        "pathfinding",
        || by_pathfinding(|cell| OrderedFloat(costs[cell])).0,
    );
}
