#![no_main]

use gridpaths::io::{Format, ReadOptions};
use gridpaths_fuzz::{check_format, check_reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_format(Format::EdgeList, bytes);
    check_reader(&ReadOptions::new().columns(["2", "a", "3"]).undirected(true), bytes);
});
