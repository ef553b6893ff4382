//! Graphs whose nodes have labels.
