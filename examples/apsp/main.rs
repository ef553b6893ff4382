//! All-pairs shortest paths of a graph file.
//!
//! ```text
//! cargo run --release --features io --example apsp -- flights.csv --path ICN GRU
//! ```

mod command;

use std::process::ExitCode;

fn main() -> ExitCode {
    if let Err(message) = command::run(&clap::Parser::parse(), &mut std::io::stdout()) {
        eprintln!("error: {message}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
