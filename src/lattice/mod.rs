//! The monotone sweep, and the path methods of `Grid`.
