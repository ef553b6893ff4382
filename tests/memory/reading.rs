//! Reading a file.

#[path = "../common/graph_files.rs"]
mod graph_files;

use gridpaths::io::ReadOptions;

use crate::{alone, peak_of};

#[test]
#[cfg_attr(debug_assertions, ignore = "slow without --release")]
fn reading_takes_at_most_four_times_the_file_with_the_file_itself() {
    let _turn = alone();
    for (kind, _, text) in graph_files::all(250_000) {
        let (network, bytes) = peak_of(|| ReadOptions::new().parse(&text).unwrap());
        let percent = 100 + 100 * bytes / text.len();
        println!("{kind}: {percent}%");
        assert!(network.edge_count() > 240_000 && percent <= 400, "{kind}: {percent}%");
    }
}
