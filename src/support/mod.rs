//! Small tools that know nothing of graphs or grids.

pub(crate) mod bits;
pub(crate) mod lists;
pub(crate) mod memory;
pub(crate) mod parallel;
pub(crate) mod progress;
