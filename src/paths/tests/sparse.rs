//! Searches and routers on exact weights, before and after edits.

use std::fmt::Debug;
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;

use super::oracle::{distances, sum, weights_along};
use super::{config, numbers, tunings};
use crate::kernel::Simd;
use crate::lower::Tuning;
use crate::paths::router::Hierarchy;
use crate::support::progress::Progress;
use crate::{Checked, Distance, Error, Graph, Place, Router, SearchTree, SparseGraph, Weight};

/// A weight whose sums are those of an `i128`.
trait Exact: Weight + Debug {
    fn exact(&self) -> i128;

    fn fits(sum: i128) -> bool;

    /// Whether it may report an overflow that only a losing sum has.
    const MAY_DOUBT: bool = false;
}

macro_rules! exact_integers {
    ($($int:ty),*) => {$(
        impl Exact for $int {
            fn exact(&self) -> i128 {
                (*self).into()
            }

            fn fits(sum: i128) -> bool {
                Self::try_from(sum).is_ok()
            }
        }
    )*};
}

exact_integers!(u8, i8, u32, i64);

impl Exact for (i8, i8) {
    fn exact(&self) -> i128 {
        (i128::from(self.0) << 32) + i128::from(self.1)
    }

    fn fits(sum: i128) -> bool {
        let first = (sum + (1 << 31)) >> 32;
        i8::fits(first) && i8::fits(sum - (first << 32))
    }
}

impl Exact for Duration {
    fn exact(&self) -> i128 {
        self.as_nanos().cast_signed()
    }

    fn fits(sum: i128) -> bool {
        sum <= Self::MAX.exact()
    }
}

/// Only for multiples of a quarter.
impl Exact for f64 {
    fn exact(&self) -> i128 {
        num_traits::cast(self * 4.0).unwrap()
    }

    fn fits(_: i128) -> bool {
        true
    }
}

/// It knows that it overflows only at the ends of its range.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
struct Own(u8);

impl Weight for Own {
    fn zero() -> Self {
        Self(0)
    }

    fn checked_add(&self, other: &Self) -> Option<Self> {
        self.0.checked_add(other.0).map(Self)
    }

    fn cmp_overflowed_sum(&self, _: &Self, _: &Self) -> Option<std::cmp::Ordering> {
        Some(std::cmp::Ordering::Greater)
    }
}

impl Exact for Own {
    fn exact(&self) -> i128 {
        self.0.into()
    }

    fn fits(sum: i128) -> bool {
        u8::fits(sum)
    }
}

impl Exact for Checked<num_rational::Ratio<i8>> {
    const MAY_DOUBT: bool = true;

    fn exact(&self) -> i128 {
        self.0.to_integer().into()
    }

    fn fits(sum: i128) -> bool {
        i8::fits(sum)
    }
}

/// The true distances of a graph without a negative cycle.
struct Oracle<W> {
    graph: Graph<W>,
    truth: Vec<Vec<Option<i128>>>,
}

impl<W: Exact> Oracle<W> {
    fn new(graph: Graph<W>) -> Option<Self> {
        let finite = |distance: Distance<i128>| match distance {
            Distance::Unbounded => None,
            Distance::Finite(distance) => Some(Some(distance)),
            Distance::Unreachable => Some(None),
        };
        let rows = distances(&graph, W::exact)
            .into_iter()
            .map(|row| row.into_iter().map(finite).collect());
        Some(Self { truth: rows.collect::<Option<_>>()?, graph })
    }

    fn assert_route(&self, route: &[usize], from: usize, to: usize) {
        assert_eq!((route[0], route[route.len() - 1]), (from, to));
        assert_eq!(
            Some(sum(&weights_along(&self.graph, route, false), W::exact)),
            self.truth[from][to]
        );
    }

    fn assert_overflow(&self, error: &Error) {
        let &Error::Overflow { at: Place::Pair { from, to }, .. } = error else {
            panic!("{error}")
        };
        assert!(W::MAY_DOUBT || !W::fits(self.truth[from][to].unwrap()), "{error}");
    }

    fn assert_pair(
        &self,
        from: usize,
        to: usize,
        distance: Result<Option<W>, Error>,
        path: Result<Option<Vec<usize>>, Error>,
    ) {
        match distance {
            Ok(distance) => {
                assert_eq!(distance.as_ref().map(W::exact), self.truth[from][to], "{from} -> {to}");
                let path = path.unwrap().inspect(|route| self.assert_route(route, from, to));
                assert_eq!(path.is_some(), distance.is_some());
            }
            Err(error) => {
                assert_eq!([&error, &path.unwrap_err()], [&Error::overflow(from, to); 2]);
                self.assert_overflow(&error);
            }
        }
    }

    fn assert_router(&self, router: &Router<W>, stops: &[usize]) {
        for &from in stops {
            for &to in stops {
                self.assert_pair(from, to, router.distance(from, to), router.path(from, to));
            }
        }
        for (sources, targets) in [
            (stops, &stops[stops.len() / 3..]),
            (&stops[..1], stops),
            (stops, &stops[..1]),
            (stops, &stops[..=stops.len() / 3]),
        ] {
            match router.table(sources, targets) {
                Ok(table) => {
                    let truth = sources
                        .iter()
                        .flat_map(|&from| targets.iter().map(move |&to| self.truth[from][to]));
                    assert!(
                        table.as_slice().iter().map(|cell| cell.as_ref().map(W::exact)).eq(truth)
                    );
                }
                Err(error) => self.assert_overflow(&error),
            }
        }
    }

    /// `turn` gives the ends of the route between a source and a node.
    fn assert_tree(
        &self,
        tree: Result<SearchTree<W>, Error>,
        sources: &[usize],
        limit: Option<&W>,
        turn: fn(usize, usize) -> (usize, usize),
    ) {
        let between = |source: usize, node: usize| {
            Some(turn(source, node)).and_then(|(from, to)| self.truth[from][to])
        };
        let nearest = |node: usize| {
            let least = sources.iter().filter_map(|&source| between(source, node)).min();
            least.filter(|&distance| limit.is_none_or(|limit| distance <= limit.exact()))
        };
        let nodes = 0..self.truth.len();
        let Ok(tree) = tree.inspect_err(|error| self.assert_overflow(error)) else {
            return assert!(W::MAY_DOUBT || !nodes.filter_map(nearest).all(W::fits));
        };
        for node in nodes.clone() {
            assert_eq!(tree.distance(node).as_ref().map(W::exact), nearest(node), "at {node}");
            assert_eq!(
                tree.source(node).map(|source| between(source, node).unwrap()),
                nearest(node)
            );
            assert_eq!(tree.path(node).is_some(), nearest(node).is_some());
            if let Some((source, route)) = tree.source(node).zip(tree.path(node)) {
                let (from, to) = turn(source, node);
                assert!(sources.contains(&source));
                self.assert_route(&route, from, to);
            }
        }
        let mut reached: Vec<_> =
            tree.reached().map(|(node, distance)| (node, distance.exact())).collect();
        reached.sort_unstable();
        assert!(reached.into_iter().eq(nodes.filter_map(|node| Some((node, nearest(node)?)))));
    }
}

fn assert_cycle<W: Exact>(graph: &Graph<W>, error: &Error) {
    match error {
        Error::NegativeCycle { cycle, .. } => {
            assert!(sum(&weights_along(graph, cycle, true), W::exact) < 0);
        }
        _ => assert!(W::MAY_DOUBT && matches!(error, Error::Overflow { .. }), "{error}"),
    }
}

/// An edge, other ends to take in place of its own, and the new weight.
type Edit<W> = (usize, Option<(usize, usize)>, Option<W>);

#[derive(Clone, Debug)]
struct Case<W> {
    size: usize,
    edges: Vec<(usize, usize, W)>,
    edits: Vec<Edit<W>>,
    sources: Vec<usize>,
    limit: W,
}

/// A third are acyclic, so that negative edges survive.
fn cases<W: Exact>(weights: impl Strategy<Value = W> + Clone) -> impl Strategy<Value = Case<W>> {
    (1..12_usize, 0..3).prop_flat_map(move |(size, shape)| {
        let edit = (
            0..99_usize,
            prop::option::weighted(0.3, (0..size, 0..size)),
            prop::option::weighted(0.7, weights.clone()),
        );
        let edges = vec((0..size, 0..size, weights.clone()), 0..=3 * size);
        (edges, vec(edit, 0..6), vec(0..size, 0..4), weights.clone()).prop_map(
            move |(mut edges, edits, sources, limit)| {
                edges.retain(|(from, to, _)| shape > 0 || from * 5 % 13 < to * 5 % 13);
                Case { size, edges, edits, sources, limit }
            },
        )
    })
}

fn assert_searches<W: Exact>(Case { size, edges, sources, limit, .. }: &Case<W>) {
    let sparse = SparseGraph::from_edges(*size, edges.clone()).unwrap();
    let (graph, from) = (sparse.to_graph().unwrap(), || sources.iter().copied());
    let Some(oracle) = Oracle::new(graph.clone()) else {
        let errors = [
            sparse.search(from()).err(),
            sparse.search_toward(from()).err(),
            sparse.path(0, 0).err(),
        ];
        return errors.into_iter().for_each(|error| assert_cycle(&graph, &error.unwrap()));
    };
    let (along, against) = (|source, node| (source, node), |source, node| (node, source));
    oracle.assert_tree(sparse.search(from()), sources, None, along);
    oracle.assert_tree(sparse.search_within(from(), limit.clone()), sources, Some(limit), along);
    oracle.assert_tree(sparse.search_toward(from()), sources, None, against);
    oracle.assert_tree(
        sparse.search_toward_within(from(), limit.clone()),
        sources,
        Some(limit),
        against,
    );
    if !W::MAY_DOUBT || sparse.search([]).is_ok() {
        for (from, to) in from().flat_map(|from| (0..*size).map(move |to| (from, to))) {
            oracle.assert_pair(from, to, sparse.distance(from, to), sparse.path(from, to));
        }
    }
}

fn assert_routers<W: Exact>(case: &Case<W>, stops: &[usize], hierarchy: Hierarchy, tuning: Tuning) {
    let sparse = SparseGraph::from_edges(case.size, case.edges.clone()).unwrap();
    let graph = sparse.to_graph().unwrap();
    let (mut router, mut oracle) =
        match sparse.tuned_router(hierarchy, tuning, &Progress::default()) {
            Ok(router) => (router, Oracle::new(graph).expect("a negative cycle")),
            Err(error) => return assert_cycle(&graph, &error),
        };
    oracle.assert_router(&router, stops);
    for (edge, ends, weight) in case.edits.iter().cloned() {
        let of_edge =
            case.edges.get(edge % case.edges.len().max(1)).map(|&(from, to, _)| (from, to));
        let ((from, to), mut graph) = (ends.or(of_edge).unwrap_or_default(), oracle.graph.clone());
        let outcome = if let Some(weight) = weight {
            graph.set_edge(from, to, weight.clone()).unwrap();
            router.set_edge(from, to, weight)
        } else {
            router.remove_edge(from, to).map(|old| assert_eq!(old, graph.remove_edge(from, to)))
        };
        match outcome {
            Ok(()) => oracle = Oracle::new(graph).expect("a negative cycle"),
            Err(error) => assert_cycle(&graph, &error),
        }
        assert_eq!(router.edge(from, to), Ok(oracle.graph.edge(from, to)));
        oracle.assert_router(&router, stops);
    }
}

macro_rules! exact_tests {
    ($($name:ident: $weights:expr;)*) => {
        proptest! {
            #![proptest_config(config(300))]
            $(
                #[test]
                fn $name(case in cases($weights), tuning in tunings()) {
                    assert_searches(&case);
                    let stops: Vec<usize> = (0..case.size).chain([0]).collect();
                    assert_routers(&case, &stops, Hierarchy::IfCheap, tuning);
                    assert_routers(&case, &stops, Hierarchy::Without, tuning);
                }
            )*
        }
    };
}

fn bytes() -> impl Strategy<Value = u8> + Clone {
    prop_oneof![0..3_u8, 0..100_u8, 250..=255_u8]
}

fn signed_bytes() -> impl Strategy<Value = i8> + Clone {
    prop_oneof![4 => -1..4_i8, 2 => -20..100_i8, 1 => Just(i8::MAX), 1 => Just(i8::MIN)]
}

exact_tests! {
    unsigned_bytes: bytes();
    bytes_with_signs: signed_bytes();
    words_near_the_ceiling_of_their_lane: prop_oneof![0..3_u32, (0..9_u32).prop_map(|eighths| eighths << 27), Just(u32::MAX)];
    long_words: prop_oneof![6 => -1..5_i64, 2 => (-2..9_i64).prop_map(|parts| parts << 57), 1 => Just(i64::MAX), 1 => Just(i64::MIN)];
    pairs: (prop_oneof![3 => 0..3_i8, 1 => signed_bytes()], signed_bytes());
    durations: (0..9_u32, prop::sample::select(vec![1, 1000, 1_000_000_000, 1 << 62])).prop_map(|(count, unit)| Duration::from_nanos(unit) * count);
    whole_floats_and_quarters: prop_oneof![5 => (0..9).prop_map(f64::from), 1 => (-4..99).prop_map(|quarters| f64::from(quarters) / 4.0)];
    own_type: bytes().prop_map(Own);
    foreign_type: signed_bytes().prop_map(|whole| Checked(num_rational::Ratio::from(whole)));
}

/// Large enough for several blocks, vectors, hubs and more than one panel.
#[test]
fn graphs_with_large_cliques() {
    let shapes = [(1, 2, 1), (2, 3, 50), (3, 4, 1), (4, 9, 50)];
    for ((seed, degree, relief), simd) in shapes.into_iter().zip(Simd::all().into_iter().cycle()) {
        let (mut below, size) = (numbers(seed), 100);
        let heights: Vec<usize> = (0..size).map(|_| below(relief)).collect();
        let weigh = |from: usize, to: usize, cost: usize| {
            (cost + heights[from]).cast_signed() as i64 - heights[to].cast_signed() as i64
        };
        let hub = (0..size)
            .flat_map(|node| [(7, node), (node, 7)])
            .map(|(from, to)| (from, to, weigh(from, to, 30)));
        let ends: Vec<_> =
            (0..degree * size).map(|_| (below(size), below(size), below(9))).collect();
        let edges: Vec<_> = ends
            .iter()
            .map(|&(from, to, cost)| (from, to, weigh(from, to, cost)))
            .chain(hub)
            .collect();
        let edit = |round: usize| {
            let edge = below(ends.len());
            (
                edge,
                None,
                (!round.is_multiple_of(3)).then(|| weigh(ends[edge].0, ends[edge].1, below(5))),
            )
        };
        let case =
            Case { size, edits: (0..6).map(edit).collect(), edges, sources: vec![3, 50], limit: 6 };
        let stops: Vec<usize> = (0..40).map(|_| below(size)).collect();
        let router = SparseGraph::from_edges(size, case.edges.clone()).unwrap().router().unwrap();
        assert!(format!("{router:?}").contains("has_hierarchy: true"));
        assert_searches(&case);
        assert_routers(&case, &stops, Hierarchy::IfCheap, Tuning { simd, ..Tuning::default() });
    }
}
