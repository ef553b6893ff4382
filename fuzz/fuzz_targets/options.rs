#![no_main]

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use gridpaths::io::{Names, ReadOptions};
use gridpaths_fuzz::check_reader;

// The first byte chooses the options, and whether the rest is also read through gzip.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choice, bytes)) = bytes.split_first() else { return };
    let settings: [fn(ReadOptions) -> ReadOptions; 7] = [
        |options| options.separator('|'),
        |options| options.no_edge(-1),
        |options| options.encoding("windows-1252"),
        |options| options.names(Names::Merge),
        |options| options.names(Names::Exact),
        |options| options.comments(false),
        |options| options.header(true),
    ];
    let chosen = settings.iter().enumerate().filter(|(bit, _)| choice >> bit & 1 == 1);
    let options = chosen.fold(ReadOptions::new(), |options, (_, set)| set(options));
    check_reader(&options, bytes);
    if choice >> 7 == 1 && !bytes.starts_with(b"\x1f\x8b") && !bytes.starts_with(b"PK") {
        let mut packed = GzEncoder::new(Vec::new(), Compression::none());
        packed.write_all(bytes).unwrap();
        let edges = |bytes: &[u8]| options.parse(bytes).and_then(|network| network.edges::<f64>());
        assert_eq!(edges(&packed.finish().unwrap()), edges(bytes));
    }
});
