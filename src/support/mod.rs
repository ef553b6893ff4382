//! Small tools that know nothing of graphs or grids.

pub(crate) mod bits;
pub(crate) mod columns;
pub(crate) mod lists;
pub(crate) mod memory;
pub(crate) mod order;
pub(crate) mod parallel;
pub(crate) mod progress;
