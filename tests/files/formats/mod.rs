//! The readers and the table writer.

mod borders;
mod damaged;
mod declared;
mod doubtful;
mod edge_lists;
mod graphml;
mod layouts;
mod names;
mod numbered;
mod saved_forms;
mod tables;
mod weights;

use gridpaths::io::{Network, ReadOptions};

/// The edges as `from>to:weight`, in the file's order.
fn describe(network: &Network) -> String {
    let edges = network.edges::<f64>().unwrap().into_iter();
    let name = |node: usize| network.name(node);
    let edges = edges.map(|(from, to, weight)| format!("{}>{}:{weight}", name(from), name(to)));
    edges.collect::<Vec<_>>().join(" ")
}

/// Checks that each file gives these edges.
#[track_caller]
fn assert_edges(options: &ReadOptions, cases: &[(&str, &str)]) {
    for &(file, expected) in cases {
        let found = options.parse(file).map(|network| describe(&network));
        assert_eq!(found.as_deref(), Ok(expected), "for {file:?}");
    }
}

/// Checks that each file gives an error whose message has these words.
#[track_caller]
fn assert_errors(options: &ReadOptions, cases: &[(&str, &str)]) {
    for &(file, expected) in cases {
        match options.parse(file) {
            Ok(network) => panic!("{file:?} gave {}", describe(&network)),
            Err(error) => assert!(error.to_string().contains(expected), "{file:?} gave: {error}"),
        }
    }
}
