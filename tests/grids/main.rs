//! Grids and lattices, tested through the public API.

mod cases;
mod counts;
mod enumerated;
mod examples;
mod fields;
mod limits;
mod problems;
mod published;
mod routes;
mod storage;
mod sums;
mod text;
mod walls;
mod warping;
mod weighted;

use proptest::test_runner::{Config, RngSeed};

/// The same inputs on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
