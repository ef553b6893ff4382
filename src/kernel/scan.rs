//! Vector kernels for right/down sums on grids.
