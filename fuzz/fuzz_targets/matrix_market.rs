#![no_main]

use gridpaths::io::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| gridpaths_fuzz::check_format(
    Format::MatrixMarket,
    bytes
));
