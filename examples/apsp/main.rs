//! All-pairs shortest paths of a graph file.
//!
//! ```text
//! cargo run --release --features io --example apsp -- flights.csv --path ICN GRU
//! ```

#[cfg(feature = "io")]
mod command;

use std::process::ExitCode;

fn main() -> ExitCode {
    #[cfg(feature = "io")]
    let outcome = command::run(&clap::Parser::parse(), &mut std::io::stdout());
    #[cfg(not(feature = "io"))]
    let outcome: Result<(), &str> = Err("apsp reads files, so run it with `--features io`");

    let Err(message) = outcome else { return ExitCode::SUCCESS };
    eprintln!("error: {message}");
    ExitCode::FAILURE
}
