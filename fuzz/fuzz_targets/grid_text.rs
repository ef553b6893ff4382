#![no_main]

use gridpaths::{Error, Grid};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match text.parse::<Grid<i16>>() {
        Ok(grid) => assert_eq!(grid.to_string().parse(), Ok(grid)),
        Err(Error::Parse { line, .. }) => assert!((1..=text.len() + 1).contains(&line)),
        Err(other) => panic!("the parser returned {other:?}"),
    }
    if let Ok(grid) = text.parse::<Grid<f64>>() {
        assert_eq!(grid.as_slice().len(), grid.rows() * grid.cols());
    }
});
