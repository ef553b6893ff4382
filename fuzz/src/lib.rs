//! What must hold for whatever a graph reader is given.

use gridpaths::Error;
use gridpaths::io::{Format, Network, ReadOptions, Zeros, write_table};

/// Larger graphs are read but not solved, to keep each run short.
const MAX_SOLVED_NODES: usize = 8;

/// Reading gives a sound network, or an error that points into the input.
pub fn check_reader(options: &ReadOptions, bytes: &[u8]) {
    match options.parse(bytes).and_then(|network| Ok((network.edges::<f64>()?, network))) {
        Ok((edges, network)) => {
            for (from, to, weight) in edges {
                assert!(from.max(to) < network.node_count() && weight.is_finite());
                assert!(!network.has_whole_weights() || weight.fract() == 0.0);
            }
            if (1..=MAX_SOLVED_NODES).contains(&network.node_count()) {
                check_written_table(&network);
            }
        }
        Err(Error::Parse { line, .. }) => assert!((1..=bytes.len() + 1).contains(&line)),
        Err(Error::TooLarge { .. } | Error::InvalidArgument { .. }) => {}
        Err(other) => panic!("a reader returned {other:?}"),
    }
}

/// Like [`check_reader`], with the format named.
pub fn check_format(format: Format, bytes: &[u8]) {
    check_reader(&ReadOptions::new().format(format), bytes);
}

/// Whatever names a file has, the table of its distances reads back the same.
fn check_written_table(network: &Network) {
    let Ok(paths) = network.to_graph::<f64>().and_then(|graph| graph.floyd_warshall()) else {
        return;
    };
    let mut table = Vec::new();
    write_table(&mut table, &paths).unwrap();
    let options = ReadOptions::new().zeros(Zeros::Edge).undirected(false);
    let graph = options.parse(table).unwrap().to_graph::<f64>().unwrap();
    assert_eq!(graph.labels(), paths.labels());
    for from in 0..network.node_count() {
        for (to, distance) in paths.numbered().row(from).iter().enumerate() {
            assert_eq!(graph.numbered().edge(from, to), distance.filter(|_| from != to));
        }
    }
}
