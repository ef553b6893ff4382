//! Cycles of floats that are zero but for rounding, as a schedule's are once a task is fixed.

use std::fmt::Debug;

use gridpaths::{
    Distance, Error, Graph, Router, ShortestPaths, SparseGraph, Weight, floyd_warshall_with_cycles,
};
use num_traits::Float;

type Edges<W> = Vec<(usize, usize, W)>;

fn is_cycle<T>(outcome: &Result<T, Error>) -> bool {
    matches!(outcome, Err(Error::NegativeCycle { .. }))
}

/// One graph that grows in each of the ways that a user has.
struct Schedule<F> {
    node_count: usize,
    edges: Edges<F>,
    updated: ShortestPaths<F>,
    router: Router<F>,
    /// How far the distances of the three may differ, as their new edges do in the last places.
    tolerance: F,
}

impl<F: Weight + Float + Debug> Schedule<F> {
    fn new(node_count: usize, edges: Edges<F>, tolerance: f64) -> Self {
        let graph = Graph::from_edges(node_count, edges.clone()).unwrap();
        Self {
            node_count,
            edges,
            updated: graph.floyd_warshall().unwrap(),
            router: graph.to_sparse().unwrap().router().unwrap(),
            tolerance: F::from(tolerance).unwrap(),
        }
    }

    /// Makes the distance between two nodes the only one possible, and returns it.
    #[track_caller]
    fn fix(&mut self, from: usize, to: usize) -> Option<F> {
        let graph = Graph::from_edges(self.node_count, self.edges.clone()).unwrap();
        let fresh = graph.floyd_warshall().expect("solving afresh").distance(from, to)?;
        let updated = self.updated.distance(from, to).unwrap();
        let routed = self.router.distance(from, to).unwrap().unwrap();
        assert!((updated - fresh).abs().max((routed - fresh).abs()) <= self.tolerance);

        self.edges.push((to, from, -fresh));
        self.updated.add_edge(to, from, -updated).expect("updating");
        if self.router.edge(to, from).unwrap().is_none_or(|held| held > -routed) {
            self.router.set_edge(to, from, -routed).expect("editing");
        }
        Some(fresh)
    }

    /// Each way refuses an edge back that is lighter than the distance allows by `excess`.
    #[track_caller]
    fn assert_refuses(&mut self, from: usize, to: usize, excess: F) {
        let weight = -self.updated.distance(from, to).unwrap() - excess;
        let edges = self.edges.iter().copied().chain([(to, from, weight)]);
        assert!(is_cycle(&Graph::from_edges(self.node_count, edges).unwrap().floyd_warshall()));
        assert!(is_cycle(&self.updated.add_edge(to, from, weight)));
        assert!(is_cycle(&self.router.set_edge(to, from, weight)));
    }
}

#[test]
fn a_task_can_start_at_its_earliest_time() {
    let lags = [7.2, 2.4, 6.2, 9.7, 2.8, 2.9, 1.1, 4.5, 1.0, 3.5, 5.7, 6.4, 2.9, 4.6, 5.8, 1.7];
    let edges = (1..).zip(lags).map(|(task, lag)| (task, task - 1, -lag)).collect();
    let mut schedule = Schedule::new(17, edges, 1e-12);
    schedule.assert_refuses(16, 0, 1e-6);
    for task in (1..=16).rev() {
        let earliest: f64 = lags[..task].iter().sum();
        assert!((schedule.fix(task, 0).unwrap() + earliest).abs() < 1e-12);
        schedule.assert_refuses(task, 0, 1e-6);
    }
}

/// The error of a plain sum grows with its terms. Later cycles are short, and inherit it.
#[test]
fn a_long_sum_closes_its_own_cycle_and_then_short_ones() {
    fn check<F: Weight + Float + Debug>(steps: impl Iterator<Item = f64>, tolerance: f64) {
        let chain: Edges<F> =
            (0..).zip(steps).map(|(at, step)| (at, at + 1, F::from(step).unwrap())).collect();
        let last = chain.len();
        let mut schedule = Schedule::new(last + 1, chain, tolerance);
        for (from, to) in [(0, last), (last, 1), (last - 1, 0), (2, 4), (last / 2, 1), (last, 0)] {
            schedule.fix(from, to).unwrap();
        }
        schedule.assert_refuses(1, 3, F::from(tolerance).unwrap());
    }
    let length = if cfg!(debug_assertions) { 160 } else { 600 };
    for step in [0.1, 0.7, -0.1, -1.3] {
        let up_and_down =
            || (0..length).map(|at| if 2 * at < length { step } else { -step * 0.99 });
        check::<f64>(std::iter::repeat_n(step, length), 1e-9);
        check::<f64>(up_and_down(), 1e-9);
        check::<f32>(std::iter::repeat_n(step, length), 0.2);
        check::<f32>(up_and_down(), 0.2);
    }
}

#[test]
fn any_distances_can_be_fixed_one_after_another() {
    fn check<F: Weight + Float + Debug>(seed: u64, tolerance: f64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let size = random.usize(3..25);
        let relief = random.choice([1, 50, 500]).unwrap();
        let heights: Vec<i32> = (0..size).map(|_| random.i32(0..relief)).collect();
        let mut edge = |_| {
            let (from, to) = (random.usize(..size), random.usize(..size));
            let tenths = random.i32(0..60) + heights[to] - heights[from];
            (from, to, F::from(f64::from(tenths) / 10.0).unwrap())
        };
        let mut schedule = Schedule::new(size, (0..2 * size).map(&mut edge).collect(), tolerance);
        for _ in 0..2 * size {
            let (from, to) = (random.usize(..size), random.usize(..size));
            if from != to && schedule.fix(from, to).is_some() && random.u8(..8) == 0 {
                schedule.assert_refuses(from, to, F::from(2.0 * tolerance).unwrap());
            }
        }
    }
    for seed in 0..if cfg!(debug_assertions) { 12 } else { 300 } {
        check::<f64>(seed, 1e-11);
        check::<f32>(seed, 5e-3);
    }
}

#[test]
fn a_type_of_the_users_own_closes_its_own_distances() {
    use crate::own_rounding::Trip;

    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut step = |at: usize| (at, at + 1, Trip(f64::from(random.i32(-99..99)) / 10.0, 0));
        let mut graph = Graph::from_edges(17, (0..16).map(&mut step)).unwrap();
        let mut paths = graph.floyd_warshall().unwrap();
        let back = Trip(-paths.distance(0, 16).unwrap().0, 0);
        paths.add_edge(16, 0, back).unwrap();
        graph.add_edge(16, 0, back).unwrap();
        graph.floyd_warshall().unwrap();
    }
}

/// A ring of `size` two-way roads, tilted so that half of its edges are negative.
fn hilly_ring<F: Float>(size: usize) -> impl Iterator<Item = (usize, usize, F)> {
    let height = |node: usize| f64::from(crate::scramble(node, 0) % 1000) / 10.0;
    let ends = (0..size).flat_map(move |at| [(at, (at + 1) % size), ((at + 1) % size, at)]);
    ends.map(move |(from, to)| (from, to, F::from(0.7 + height(to) - height(from)).unwrap()))
}

#[test]
fn a_large_graph_does_not_excuse_a_short_cycle() {
    fn check<F: Weight + Float + Debug>() {
        let (size, one) = (3000, F::one());
        for lack in [40, 1000].map(|epsilons| F::from(epsilons).unwrap() * F::epsilon()) {
            let spur = [(5, size, one), (size, 5, -one - lack)];
            let graph = SparseGraph::from_edges(size + 1, hilly_ring(size).chain(spur)).unwrap();
            let Err(Error::NegativeCycle { cycle, .. }) = graph.search([0]) else { panic!() };
            assert_eq!(cycle, [5, size]);
        }
    }
    check::<f32>();
    check::<f64>();
}

#[test]
fn a_long_cycle_elsewhere_does_not_excuse_a_short_one() {
    let chain = || (0..1000).map(|at| (at, at + 1, 0.7));
    let sum = (0..1000).fold(0.0, |sum, _| sum + 0.7);
    let long = || chain().chain([(1000, 0, -sum)]);
    assert!(
        sum > 700.0 + 1e-12 && SparseGraph::from_edges(1001, long()).unwrap().search([0]).is_ok()
    );
    let short = [(1001, 1002, 700.0), (1002, 1001, -sum), (0, 1001, 1.0), (1001, 0, 1.0)];
    assert!(is_cycle(&SparseGraph::from_edges(1003, long().chain(short)).unwrap().search([0])));
}

#[test]
fn whole_numbers_have_no_rounding_to_excuse_them() {
    let ring = (0..4000).map(|at| (at, (at + 1) % 4000, if at < 2000 { 10_f32 } else { -10.0 }));
    let short = ring.map(|(from, to, weight)| (from, to, if from == 0 { 9.0 } else { weight }));
    assert!(is_cycle(&SparseGraph::from_edges(4000, short).unwrap().search([0])));
}

#[test]
fn a_limit_holds_the_node_that_is_at_it() -> Result<(), Error> {
    let doubles = SparseGraph::from_edges(3, [(0, 1, 1.0), (1, 2, -0.3)])?;
    assert_eq!(doubles.search_within([0], 0.7)?.distance(2), Some(0.7));
    assert_eq!(doubles.search_toward_within([2], 0.7)?.distance(0), Some(0.7));
    let singles = SparseGraph::from_edges(3, [(0, 1, 1_f32), (1, 2, -0.3)])?;
    assert_eq!(singles.search_within([0], 0.7)?.distance(2), Some(0.7));
    Ok(())
}

const ROUNDED: [(usize, usize, (f64, i32)); 3] =
    [(3, 4, (0.3, 0)), (4, 5, (-0.1, 0)), (5, 3, (-0.2, 0))];

fn assert_cycle_in_every_call<W: Weight + Debug>(edges: &[(usize, usize, W)], expected: &[usize]) {
    let graph = Graph::from_edges(6, edges.to_vec()).unwrap();
    let sparse = graph.to_sparse().unwrap();
    for error in [
        graph.floyd_warshall().err(),
        sparse.search([0]).err(),
        sparse.search_toward([0]).err(),
        sparse.for_each_row([0], |_, _| {}).err(),
        sparse.router().err(),
        sparse.betweenness().err(),
    ] {
        assert!(
            matches!(&error, Some(Error::NegativeCycle { cycle, .. }) if cycle == expected),
            "{error:?}"
        );
    }
    let around = floyd_warshall_with_cycles(&graph).unwrap().distance(expected[0], expected[0]);
    assert_eq!(around, Distance::Unbounded);
}

#[test]
fn a_later_part_decides_a_cycle_that_is_zero_in_the_first() {
    let strict = [(0, 1, (1.0, 0)), (1, 0, (-1.0, -1))];
    assert_cycle_in_every_call(&strict, &[0, 1]);
    assert_cycle_in_every_call(&[&strict[..], &ROUNDED].concat(), &[0, 1]);
    let touching = [(0, 3, (1.0, 0)), (3, 0, (-1.0, -1))];
    assert_cycle_in_every_call(&[&touching[..], &ROUNDED].concat(), &[0, 3]);
    assert_cycle_in_every_call(
        &ROUNDED.map(|(from, to, (km, _))| (from, to, (km, -1))),
        &[3, 4, 5],
    );
    assert_cycle_in_every_call(&[(0, 1, (1.0, 0.5)), (1, 0, (-1.0, -0.6))], &[0, 1]);
    assert_cycle_in_every_call(&[(0, 1, (1, 0.5)), (1, 0, (-1, -0.6))], &[0, 1]);

    let rounded_second = ROUNDED.map(|(from, to, (km, _))| (from, to, (0.0, km)));
    let paths = Graph::from_edges(6, rounded_second).unwrap().floyd_warshall().unwrap();
    assert_eq!(paths.distance(3, 4), Some((0.0, 0.3)));
}

#[test]
fn a_rounded_cycle_breaks_no_tie_outside_itself() -> Result<(), Error> {
    let links = [(2, 3, (5.0, 1)), (3, 0, (5.0, 1))];
    for (up, down) in [(2.0, -1.0), (0.6, -0.3)] {
        let triangle = [(0, 1, (up, 1)), (1, 2, (down, 1)), (0, 2, (-down, 9))];
        for links in [&links[..0], &links] {
            let graph = Graph::from_edges(6, [&triangle[..], &ROUNDED, links].concat())?;
            let paths = graph.floyd_warshall()?;
            assert_eq!(
                (paths.distance(0, 2), paths.path(0, 2)),
                (Some((-down, 2)), Some(vec![0, 1, 2]))
            );
            assert_eq!(graph.to_sparse()?.distance(0, 2)?, Some((-down, 2)));
        }
    }
    Ok(())
}

#[test]
fn cycles_that_meet_in_one_node_lend_each_other_no_tolerance() {
    fn two_way_chain<F: Weight + Float>(length: usize, step: F, excess: F) -> SparseGraph<F> {
        let back = |at: usize| if at == 0 { -step - excess } else { -step };
        let edges = (0..length).flat_map(|at| [(at, at + 1, step), (at + 1, at, back(at))]);
        SparseGraph::from_edges(length + 1, edges).unwrap()
    }
    assert!(is_cycle(&two_way_chain(10_000, 100.1_f32, 0.1).distance(0, 1)));
    assert!(is_cycle(&two_way_chain(100_000, 100_000.1_f64, 1e-6).distance(0, 1)));
    assert_eq!(two_way_chain(10_000, 100.1_f32, 1e-5).distance(5000, 5002), Ok(Some(200.2)));
}

#[test]
fn a_long_cycle_of_exact_sums_gets_no_tolerance_for_its_length() {
    let ring = (0..1000).map(|at| (at, at + 1, 100.5_f32)).chain([(1000, 0, -100_510.0)]);
    assert!(is_cycle(&SparseGraph::from_edges(1001, ring).unwrap().distance(0, 1)));
}

#[test]
fn a_pair_closes_its_own_distance_beside_a_route_that_rounds_to_the_same() -> Result<(), Error> {
    for (direct, first, second) in [(0.4, 0.3, 0.1), (1.0, 0.7, 0.3)] {
        let mut graph =
            Graph::from_edges(3, [(1, 2, (direct, 1)), (1, 0, (first, 1)), (0, 2, (second, 1))])?;
        let (fare, legs) = graph.floyd_warshall()?.distance(1, 2).unwrap();
        assert_eq!(legs, 2);
        graph.add_edge(2, 1, (-fare, -legs))?;
        graph.floyd_warshall()?;
    }
    Ok(())
}

#[test]
fn a_cycle_in_a_dead_end_changes_no_tie() -> Result<(), Error> {
    let routes = [(0, 1, 1000.5_f32), (1, 3, 1.0), (0, 2, 1000.5007), (2, 3, 1.0)];
    for dead_end in [
        [(0, 4, 0.1), (4, 5, 0.2), (5, 0, -0.3)],
        [(2, 4, 1e8), (4, 5, 5.0), (5, 2, -100_000_008.0)],
    ] {
        let graph = SparseGraph::from_edges(6, routes.into_iter().chain(dead_end))?;
        assert_eq!(graph.count_shortest_paths::<u64>(0, 3)?, 1);
    }
    Ok(())
}

#[test]
fn large_terms_that_cancel_do_not_hide_the_best_route() -> Result<(), Error> {
    let edges =
        [(3, 5, 92e6_f32), (2, 4, -91996.3), (5, 4, -91998.9), (0, 3, -91.98e6), (0, 2, 19999.9)];
    let paths = Graph::from_edges(6, edges)?.floyd_warshall()?;
    assert_eq!((paths.path(0, 4), paths.next_hop(0, 4)), (Some(vec![0, 3, 5, 4]), Some(3)));
    Ok(())
}

#[test]
fn a_detour_that_is_not_near_zero_is_not_raised_with_the_cycle() -> Result<(), Error> {
    let cycle = [(0, 1, 0.3), (1, 2, -0.1), (2, 0, -0.2)];
    // Beside the rounding of this large detour, the slight one looks like zero at first.
    let large = [(0, 5, -1e9 + 0.1), (5, 1, 1e9 + 0.25)];
    for (excess, others) in [(0.5, &[][..]), (1e-8, &large)] {
        let detour = [(0, 3, 0.1), (3, 4, 0.1), (4, 1, 0.1 + excess)];
        let paths = Graph::from_edges(6, [&cycle, &detour, others].concat())?.floyd_warshall()?;
        assert_eq!(paths.distance(0, 4), Some(0.2), "{excess}");
    }
    Ok(())
}

#[test]
fn a_route_along_raised_edges_still_ties_with_one_beside_them() -> Result<(), Error> {
    for (steps, step, total) in
        [(100, 0.7, 70.0), (150, 0.3, 45.0), (120, 0.1, 12.0), (90, 1.1, 99.0)]
    {
        let (start, end) = (steps + 1, steps + 2);
        let mut edges: Edges<f64> = (0..steps).map(|from| (from, from + 1, step)).collect();
        let sum = SparseGraph::from_edges(start, &edges)?.distance(0, steps)?.unwrap();
        edges.extend([(steps, 0, -sum), (start, 0, 0.0), (steps, end, 0.0), (start, end, total)]);
        let graph = SparseGraph::from_edges(end + 1, edges)?;
        assert_eq!(graph.count_shortest_paths::<u8>(start, end)?, 2, "{steps} of {step}");
    }
    Ok(())
}
