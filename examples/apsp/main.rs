//! All-pairs shortest paths of a graph file.
//!
//! ```text
//! cargo run --release --features io --example apsp -- flights.csv --path ICN GRU
//! ```

mod command;

use std::io::{self, BufRead, BufReader, IsTerminal};
use std::process::ExitCode;

fn main() -> ExitCode {
    let mut piped: Box<dyn BufRead> = if io::stdin().is_terminal() {
        Box::new(io::empty())
    } else {
        Box::new(BufReader::new(io::stdin()))
    };
    let streams =
        command::Streams { piped: &mut piped, screen: &mut io::stdout(), notes: &mut io::stderr() };
    if let Err(message) = command::run(&clap::Parser::parse(), streams) {
        eprintln!("error: {message}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
