//! Graphs through the public API. The tests that force each plan are in `src/tests`.

mod alternatives;
mod building;
mod cases;
mod edits;
mod independence;
mod matrix;
mod negative;
mod overflow;
mod own_rounding;
mod planning;
mod progress;
mod rounded_cycles;
mod rounding;
mod routing;
mod trees;
mod weights;
mod widths;

use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, channel};

use gridpaths::{Graph, Weight};

/// A well-mixed number for each pair.
fn scramble(from: usize, to: usize) -> u32 {
    fastrand::Rng::with_seed((from as u64) << 32 | to as u64).fork().u32(..)
}

fn complete<W: Weight>(size: usize, weight: impl Fn(usize, usize) -> W) -> Graph<W> {
    Graph::from_rows(
        (0..size).map(|from| {
            (0..size).map(|to| (from != to).then(|| weight(from, to))).collect::<Vec<_>>()
        }),
    )
    .unwrap()
}

/// The edges of a square of two-way streets.
fn street_edges<W>(
    side: usize,
    weight: impl Fn(usize, usize) -> W,
) -> impl Iterator<Item = (usize, usize, W)> {
    let east = (0..side * side).filter(move |node| node % side > 0).map(|node| (node - 1, node));
    let south = (side..side * side).map(move |node| (node - side, node));
    east.chain(south)
        .flat_map(|(a, b)| [(a, b), (b, a)])
        .map(move |(from, to)| (from, to, weight(from, to)))
}

fn streets<W: Weight>(side: usize, weight: impl Fn(usize, usize) -> W) -> Graph<W> {
    Graph::from_edges(side * side, street_edges(side, weight)).unwrap()
}

/// Complete graphs that share no edge, with their nodes interleaved.
fn islands(size: usize, count: usize) -> Graph<i32> {
    let edges = (0..size)
        .flat_map(|from| (from % count..size).step_by(count).map(move |to| (from, to, 1000)));
    Graph::from_edges(size, edges).unwrap()
}

/// A progress callback that stops a call from some fraction on, and the fractions that it has seen.
fn stopping_at(share: f64) -> (impl Fn(f64) -> ControlFlow<()> + Send + Sync, Receiver<f64>) {
    let (sender, seen) = channel();
    let callback = move |done| {
        _ = sender.send(done);
        if done < share { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    (callback, seen)
}
