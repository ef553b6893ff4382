//! The memory that reading takes. The allocator counts all threads, so this is the only test here.

#![cfg(feature = "io")]

#[path = "common/graph_files.rs"]
mod graph_files;

use gridpaths::io::ReadOptions;
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

#[test]
fn reading_takes_at_most_four_times_the_file_with_the_file_itself() {
    for (kind, _, text) in graph_files::all(250_000) {
        let before = HEAP.current_usage();
        HEAP.reset_peak_usage();
        let network = ReadOptions::new().parse(&text).unwrap();
        let percent = 100 + 100 * (HEAP.peak_usage() - before) / text.len();
        println!("{kind}: {percent}%");
        assert!(network.edge_count() > 240_000 && percent <= 400, "{kind}: {percent}%");
    }
}
