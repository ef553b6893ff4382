//! Graphs as users bring them: labels, petgraph, files, serde and the `apsp` example.

#[cfg(feature = "io")]
mod apsp;
#[cfg(feature = "io")]
mod formats;
mod named;
#[cfg(feature = "petgraph")]
mod petgraph;
#[cfg(feature = "serde")]
mod stored;
#[cfg(feature = "serde")]
mod stored_cells;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}
