//! General tools that depend on none of the crate's graph, grid or weight types.

pub(crate) mod bits;
pub(crate) mod columns;
pub(crate) mod lists;
pub(crate) mod memory;
pub(crate) mod order;
pub(crate) mod parallel;
pub(crate) mod progress;
