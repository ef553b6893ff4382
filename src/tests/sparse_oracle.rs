//! What a search or a router must answer, for weights that have exact sums.

use std::fmt::Debug;
use std::time::Duration;

use super::integers::Custom;
use super::oracle::{distances, sum, weights_along};
use crate::{Checked, Distance, Error, Graph, Place, Router, SearchTree, Weight};

/// A weight whose sums are those of an `i128`.
pub(crate) trait Exact: Weight + Debug {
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

impl Exact for Custom<u8> {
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
pub(super) struct Oracle<W> {
    pub(super) graph: Graph<W>,
    truth: Vec<Vec<Option<i128>>>,
}

impl<W: Exact> Oracle<W> {
    pub(super) fn new(graph: Graph<W>) -> Option<Self> {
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

    pub(super) fn assert_pair(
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

    pub(super) fn assert_router(&self, router: &Router<W>, stops: &[usize]) {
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
    pub(super) fn assert_tree(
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

pub(super) fn assert_cycle<W: Exact>(graph: &Graph<W>, error: &Error) {
    match error {
        Error::NegativeCycle { cycle, .. } => {
            assert!(sum(&weights_along(graph, cycle, true), W::exact) < 0);
        }
        _ => assert!(W::MAY_DOUBT && matches!(error, Error::Overflow { .. }), "{error}"),
    }
}
