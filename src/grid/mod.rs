//! `Grid`: storage, parsing and display.
