//! Graphs, and the files that they are read from.

use gridpaths::{Error, Graph, SparseGraph, Weight, floyd_warshall_with_cycles, widest_paths};

use crate::{assert_too_large, under_cap};

const MEGABYTES: usize = 48;

/// Runs `call` on ever larger sizes until it fails, which must be with `TooLarge`. The steps are small
/// enough for different buffers to be the one that is refused.
fn grow_until_refused<T>(first: usize, call: impl Fn(usize) -> Result<T, Error>) {
    let sizes = std::iter::successors(Some(first), |size| Some(size + size / 2));
    let mut failures = sizes.map(call).skip_while(Result::is_ok);
    (0..3).for_each(|_| assert_too_large(failures.next().unwrap()));
}

fn first_row<W: Weight>(nodes: usize, weight: W) -> Result<(), Error> {
    SparseGraph::from_edges(nodes, [(0, 1, weight)])?.for_each_row([0], |_, _| {})
}

#[test]
fn one_row_of_a_huge_graph() {
    under_cap(MEGABYTES, || grow_until_refused(600_000, |nodes| first_row(nodes, 1)));
}

#[test]
fn one_row_with_a_negative_edge() {
    under_cap(MEGABYTES, || {
        grow_until_refused(400_000, |nodes| first_row(nodes, -1));
        grow_until_refused(300_000, |nodes| first_row(nodes, -0.1));
    });
}

#[test]
fn searches_and_routers() {
    let chain = |nodes: usize| SparseGraph::from_edges(nodes, (1..nodes).map(|to| (to - 1, to, 1)));
    under_cap(MEGABYTES, || {
        grow_until_refused(200_000, |nodes| chain(nodes)?.search_toward([nodes - 1, 0]));
        grow_until_refused(100_000, |nodes| chain(nodes)?.router()?.path(0, nodes - 1));
        grow_until_refused(100_000, |nodes| chain(nodes)?.count_shortest_paths::<u8>(0, nodes - 1));
        grow_until_refused(100_000, |nodes| {
            chain(nodes)?.simple_paths(0, nodes - 1)?.try_for_each(|route| route.map(drop))
        });
        grow_until_refused(3000, |stops| {
            chain(2)?.router()?.table(&vec![0; stops], &vec![1; stops])
        });
        assert_too_large(SparseGraph::from_named_edges((0..).map(|to: u64| (0, to, 1))));
    });
}

/// Runs `call` with ever less memory to spare, until it fails.
fn squeeze_until_failure<T>(call: impl Fn() -> Result<T, Error>) -> Result<T, Error> {
    let mut ballast = Vec::new();
    loop {
        ballast.push(std::hint::black_box(Vec::<u8>::with_capacity(1 << 20)));
        call()?;
    }
}

fn squeeze_until_refused<T>(call: impl Fn() -> Result<T, Error>) {
    assert_too_large(squeeze_until_failure(call));
}

#[test]
fn the_labels_of_a_long_route() {
    under_cap(MEGABYTES, || {
        let stop = |node: usize| format!("{node:040}");
        let chain =
            SparseGraph::from_named_edges((1..30_000).map(|to| (stop(to - 1), stop(to), 1)));
        let (chain, first, last) = (chain.unwrap(), stop(0), stop(29_999));
        let tree = chain.search([&first]).unwrap();
        squeeze_until_refused(|| chain.path(&first, &last));
        squeeze_until_refused(|| tree.path(&last));
    });
}

#[test]
fn the_labels_of_a_long_cycle() {
    under_cap(MEGABYTES, || {
        let stop = |node: usize| format!("{:0200}", node % 15_000);
        let ring =
            SparseGraph::from_named_edges((0..15_000).map(|at| (stop(at), stop(at + 1), -1)));
        let ring = ring.unwrap();
        let failure = squeeze_until_failure(|| match ring.search([stop(0)]) {
            Err(Error::NegativeCycle { labels, .. }) if labels.len() == 15_000 => Ok(()),
            outcome => outcome.map(drop),
        });
        assert!(failure.unwrap_err().to_string().starts_with("negative cycle: 0 -> 1 -> 2 -> "));
    });
}

#[test]
fn the_big_integers_of_exact_sums() {
    let chain = |nodes: usize, first: f64| {
        let weight = move |to: usize| if to == 1 { first } else { 100.1 };
        (1..nodes).map(move |to| (to - 1, to, weight(to)))
    };
    let sparse = |first: f64| SparseGraph::from_edges(12_000, chain(12_000, first));
    under_cap(MEGABYTES, || {
        squeeze_until_refused(|| sparse(1e-20)?.count_shortest_paths::<u8>(0, 11_999));
        squeeze_until_refused(|| sparse(-1e-300)?.router()?.table(&[0; 33], &[11_999]));
        squeeze_until_refused(|| sparse(-1e-300)?.for_each_row([0], |_, _| {}));
        let pairs = || chain(150, 1e-300).map(|(from, to, km)| (from, to, (km, 1)));
        squeeze_until_refused(|| Graph::from_edges(150, pairs())?.floyd_warshall());
    });
}

#[test]
fn endless_edges_and_sources() {
    under_cap(MEGABYTES, || {
        assert_too_large(SparseGraph::from_edges(2, std::iter::repeat((0, 1, 1_i128))));
        let graph = SparseGraph::from_edges(2, [(0, 1, 1)]).unwrap();
        assert_too_large(graph.for_each_row(std::iter::repeat(0), |_, _| {}));
    });
}

#[test]
fn calls_on_a_matrix() {
    let graph = |nodes| Graph::from_edges(nodes, [(0, 1, 0.1), (0, 1, 0.2), (2, 2, -1.0)]);
    under_cap(MEGABYTES, || {
        grow_until_refused(700, |nodes| floyd_warshall_with_cycles(&graph(nodes)?));
        grow_until_refused(700, |nodes| widest_paths(&graph(nodes)?));
    });
}

#[test]
#[cfg(feature = "io")]
fn reading_a_file() {
    under_cap(MEGABYTES, || {
        const ARCS: usize = 1 << 20;
        let text = format!("p sp 2 {ARCS}\n") + &"a 1 2 7\n".repeat(ARCS);
        let network = gridpaths::io::ReadOptions::new().parse(text);
        assert_too_large(network.and_then(|network| network.edges::<i128>()));
    });
}
