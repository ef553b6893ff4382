//! No answer depends on a part of the graph that its routes cannot use.

use std::fmt::Debug;
use std::sync::Mutex;

use gridpaths::{
    Distance, Error, Graph, SparseGraph, Weight, floyd_warshall_with_cycles, transitive_closure,
    widest_paths,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::own_rounding::Trip;

/// The nodes that are asked about. The other component comes after them.
const NEAR: usize = 5;
const FAR: usize = 3;

type Edges = Vec<(usize, usize, f64)>;

/// A weight that is made from a number and a count of legs.
trait Sample: Weight + Debug {
    /// A difference below this is in the last places of the weights that are drawn.
    const NOISE: f64;

    fn of(number: f64, legs: i32) -> Self;

    fn parts(&self) -> (f64, i32);
}

macro_rules! samples {
    ($($weight:ty: $noise:expr, |$number:ident, $legs:pat_param| $of:expr, |$value:ident| $parts:expr;)*) => {$(
        #[allow(clippy::cast_possible_truncation, reason = "any weight will do")]
        impl Sample for $weight {
            const NOISE: f64 = $noise;

            fn of($number: f64, $legs: i32) -> Self {
                $of
            }

            fn parts(&self) -> (f64, i32) {
                let $value = *self;
                $parts
            }
        }
    )*};
}

samples! {
    i32: 0.0, |number, _| (number.clamp(-1e7, 1e7) * 10.0).round() as i32, |value| (value.into(), 0);
    f32: 1e-5, |number, _| number as f32, |value| (value.into(), 0);
    f64: 1e-14, |number, _| number, |value| (value, 0);
    (f64, i32): 0.0, |number, legs| (number, legs), |value| value;
    Trip: 1e-14, |number, _| Trip(number.abs(), 0), |value| (value.0, 0);
}

/// What all calls say about the near nodes.
#[derive(Debug, Default)]
struct Answers {
    /// Distances, and the sums along routes.
    weights: Vec<Option<(f64, i32)>>,
    exact: Vec<String>,
}

impl Answers {
    fn of<W: Sample>(graph: &Graph<W>, limit: &W) -> Result<Self, Error> {
        let (sparse, mut answers) = (graph.to_sparse()?, Self::default());
        let (paths, router) = (graph.floyd_warshall()?, sparse.router()?);
        let (with_cycles, widest) = (floyd_warshall_with_cycles(graph)?, widest_paths(graph)?);
        let stops: Vec<usize> = (0..NEAR).collect();
        let (table, closure) = (router.table(&stops, &stops)?, transitive_closure(graph)?);
        let rows = Mutex::new(vec![None; NEAR]);
        sparse.for_each_row(0..NEAR, |from, row| rows.lock().unwrap()[from] = Some(row.clone()))?;
        let rows = rows.into_inner().unwrap();
        let sum = |route: Option<Vec<usize>>| {
            let legs = route.as_ref()?.windows(2).map(|ends| graph.edge(ends[0], ends[1]).unwrap());
            Some(legs.fold(W::zero(), |sum, leg| sum.checked_add(&leg).unwrap()))
        };

        for (from, to) in (0..NEAR * NEAR).map(|pair| (pair / NEAR, pair % NEAR)) {
            let (onward, toward) = (sparse.search([from])?, sparse.search_toward([to])?);
            let finite = match with_cycles.distance(from, to) {
                Distance::Finite(distance) => Some(distance),
                _ => None,
            };
            let found = [
                paths.distance(from, to),
                finite,
                rows[from].as_ref().unwrap().get(to),
                onward.distance(to),
                toward.distance(from),
                sparse.search_within([from], limit.clone())?.distance(to),
                sparse.distance(from, to)?,
                router.distance(from, to)?,
                table[(from, to)].clone(),
                sum(paths.path(from, to)),
                sum(onward.path(to)),
                sum(sparse.path(from, to)?),
                sum(router.path(from, to)?),
            ];
            let ranked = sparse.simple_paths(from, to)?.map(|route| Some(route.unwrap().total));
            answers
                .weights
                .extend(found.into_iter().chain(ranked).map(|found| Some(found?.parts())));
            let count = sparse.count_shortest_paths::<u32>(from, to)?;
            answers
                .exact
                .push(format!("{:?}", (count, widest.width(from, to), closure.reaches(from, to))));
        }
        answers
            .exact
            .extend(sparse.betweenness()?[..NEAR].iter().map(|share| format!("{share:.9}")));
        Ok(answers)
    }
}

fn assert_independent<W: Sample>(near: &Edges, far: &Edges) {
    let weigh = |&(from, to, number): &(usize, usize, f64)| {
        (from, to, W::of(number, i32::try_from(crate::scramble(from, to) % 3).unwrap()))
    };
    let graph = |size: usize, edges: &[(usize, usize, f64)]| {
        Graph::from_edges(size, edges.iter().map(weigh)).unwrap()
    };
    let limit = &W::of(0.75, 0);
    let alone = Answers::of(&graph(NEAR, near), limit).unwrap();
    let size = near.iter().map(|edge| weigh(edge).2.parts().0.abs()).fold(0.0, f64::max);
    // Past the plain loop for tiny graphs, too.
    for node_count in [NEAR + FAR, 24] {
        let both = Answers::of(&graph(node_count, &[&near[..], far].concat()), limit).unwrap();
        assert_eq!((&alone.exact, alone.weights.len()), (&both.exact, both.weights.len()));
        for pair in alone.weights.iter().zip(&both.weights) {
            let agree = match pair {
                (Some(a), Some(b)) => (a.0 - b.0).abs() <= W::NOISE * size && a.1 == b.1,
                (a, b) => a == b,
            };
            assert!(agree, "{pair:?}");
        }
    }
}

/// Tenths with many ties and zero cycles, which may be tilted, or large whole numbers that nearly tie.
fn near_edges() -> impl Strategy<Value = Edges> {
    let heights = prop_oneof![Just([0; NEAR]), prop::array::uniform5(0..9)];
    (vec((0..NEAR, 0..NEAR, 0..4), 0..14), heights, 0..4).prop_map(|(edges, heights, kind)| {
        let weigh = |(from, to, steps): (usize, usize, i32)| {
            let number = match kind {
                0 => f64::from(2_000_000 * (1 + steps % 2) + steps / 2),
                _ => f64::from(steps + heights[to] - heights[from]) / 10.0,
            };
            (from, to, number)
        };
        edges.into_iter().map(weigh).collect()
    })
}

/// One edge that changes the lane, or a cycle that is negative by rounding.
fn far_edges() -> impl Strategy<Value = Edges> {
    let single = prop::sample::select(vec![0.5, 0.1, -1.0, -0.1, 1e30, -1e30, 1e-30, 0.0]);
    prop_oneof![
        3 => single.prop_map(|number| vec![(NEAR, NEAR + 1, number)]),
        1 => Just(vec![(NEAR, NEAR + 1, 0.3), (NEAR + 1, NEAR + 2, -0.1), (NEAR + 2, NEAR, -0.2)]),
        1 => Just(vec![(NEAR, NEAR + 1, 0.7), (NEAR + 1, NEAR + 2, 0.2), (NEAR + 2, NEAR, -0.9)]),
    ]
}

proptest! {
    #![proptest_config(Config {
        cases: if cfg!(debug_assertions) { 30 } else { 600 },
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn an_unconnected_component_changes_no_answer(near in near_edges(), far in far_edges()) {
        assert_independent::<i32>(&near, &far);
        assert_independent::<f32>(&near, &far);
        assert_independent::<f64>(&near, &far);
        assert_independent::<(f64, i32)>(&near, &far);
        assert_independent::<Trip>(&near, &far);
    }
}

#[test]
fn whole_floats_tie_only_when_equal_whatever_else_there_is() -> Result<(), Error> {
    let routes = [(0, 1, 5e6_f32), (1, 3, 5e6), (0, 2, 5e6), (2, 3, 5_000_003.0)];
    for other in [(4, 5, 1.0), (4, 5, 0.5), (4, 5, 1e30), (3, 4, 0.1), (1, 4, -0.1)] {
        let graph = SparseGraph::from_edges(6, routes.into_iter().chain([other]))?;
        assert_eq!((graph.count_shortest_paths::<u8>(0, 3)?, graph.betweenness()?[2]), (1, 0.0));
    }
    Ok(())
}
