#![no_main]

use gridpaths::io::ReadOptions;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| gridpaths_fuzz::check_reader(
    &ReadOptions::new(),
    bytes
));
