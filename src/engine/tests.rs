//! The parts whose faults the answers would hide, because a slower way takes over.

use super::batch::levels::Levels;
use super::batch::sweep::LineSweep;
use super::batch::{self, Patience};
use super::plan::Traversal;
use super::prune::prune;
use super::search::ring::Ring;
use super::{BUCKETS, Method, SearchLists};
use crate::kernel::{CheckedSum, Simd, SumF32, SumU32, Total, VectorLane};
use crate::support::lists::{Lists, id};
use crate::support::progress::Progress;

pub(crate) const NODES: usize = 2000;

/// All nodes are a few edges from each other.
pub(crate) fn shallow(heaviest: u32) -> SearchLists<VectorLane<u32>> {
    let mut random = fastrand::Rng::with_seed(1);
    let edges = (0..6 * NODES)
        .map(|edge| (id(edge % NODES), id(random.usize(..NODES)), random.u32(1..=heaviest)));
    SearchLists::of(
        SumU32::lane(Simd::detect()),
        Lists::from_edges(NODES, edges.collect()).unwrap(),
    )
}

#[test]
fn a_batch_ends_within_enough_steps_and_gives_up_without() {
    let (graph, progress) = (shallow(1), Progress::default());
    let heads = graph.edges.without_values().unwrap();
    let starts = Lists::from_edges(1, vec![(0, 7, 0)]).unwrap();
    for (steps, is_enough) in [(100 * NODES, true), (3 * NODES, false)] {
        assert_eq!(LineSweep::new(&graph).unwrap().run(&starts, steps, &progress), Ok(is_enough));
        let mut levels = Levels::new(Simd::detect(), &heads, 1).unwrap();
        assert_eq!(levels.run(&[7], steps, &progress), Ok(is_enough));
    }
}

#[test]
fn no_batch_is_tried_after_one_has_given_up() {
    let patience = Patience::new(5);
    let lasts = |needed: usize| patience.lasts(|steps| Ok::<_, ()>(needed <= steps));
    assert_eq!([5, 4, 6, 4].map(lasts), [true, true, false, false].map(Ok));
}

#[test]
fn patient_batches_need_no_search() {
    for (method, patience) in [Method::Sweep, Method::BreadthFirst]
        .into_iter()
        .flat_map(|method| [(method, usize::MAX), (method, 0)])
    {
        let (graph, progress) = (shallow(1), &Progress::default());
        let traversal = Traversal { method, nanos: 0.0, patience };
        assert!(batch::write_rows(&graph, traversal, &[1, 2, 3], progress, &|_, _| Ok(())).is_ok());
        assert_eq!(graph.spares.take().is_some(), patience == 0, "{method:?}");
    }
}

#[test]
fn a_ring_takes_near_keys_while_it_has_room() {
    let (mut ring, far) = (Ring::new(3).unwrap(), BUCKETS as u64);
    let pushed =
        [(far, 0), (far - 1, 1), (5, 2), (70, 3), (6, 4)].map(|(key, node)| ring.push(key, node));
    assert_eq!(pushed, [false, true, true, true, false]);
    assert_eq!((ring.least(), ring.upcoming(), ring.pop(5)), (Some(5), Some(2), 2));
    assert!(ring.push(far + 4, 5));
    let rest = std::iter::from_fn(|| ring.least().map(|key| (key, ring.pop(key))));
    assert!(rest.eq([(70, 3), (far - 1, 1), (far + 4, 5)]));
}

#[test]
fn a_node_that_improves_after_its_turn_passes_that_on() {
    let edges = [(0, 1, 1), (1, 3, 1), (3, 4, 1), (0, 2, 9), (2, 1, -9), (4, 1, -2)];
    let edges = edges.map(|(from, to, weight): (u32, u32, i8)| (from, to, Total::Fits(weight)));
    let graph =
        SearchLists::of(CheckedSum::new(true), Lists::from_edges(5, edges.to_vec()).unwrap());
    let mut search = graph.take_search().unwrap();
    graph.explore(&mut search, &graph.source(0), None, None, &Progress::default()).unwrap();
    assert!(search.distances()[..5].iter().map(Total::get).eq([0, 0, 9, 1, 2].iter().map(Some)));
    assert_eq!(search.settled(), [0, 2, 1, 3, 4]);
}

#[test]
fn pruning_keeps_an_edge_that_may_win_by_rounding_and_drops_the_heavier() {
    const SIZE: u32 = 200;
    let weight = |from: u32, to: u32| match (from, to) {
        (5, 100) => 2000.05,
        (6, 100) => 2000.5,
        // The way round by the hub, which is node 1, weighs 2000.
        (1, _) | (_, 1) => 1000.0,
        _ if (1..=8).contains(&to.wrapping_sub(from)) => 1000.0,
        _ => 1e5_f32,
    };
    let pairs = (0..SIZE).flat_map(|from| (0..SIZE).map(move |to| (from, to)));
    let edges = pairs.map(|(from, to)| (from, to, weight(from, to).to_bits()));
    let graph = Lists::from_edges(SIZE as usize, edges.collect()).unwrap();
    let lane = SumF32::lane(Simd::detect());
    let kept = prune(lane, &graph, usize::MAX, &Progress::default()).unwrap().unwrap();
    let heavy = kept.edges().filter(|&(.., &bits)| f32::from_bits(bits) > 1000.0);
    assert!(heavy.map(|(from, to, _)| (from, to)).eq([(5, 100)]));
}
