//! Grid benchmarks.

fn main() {}
