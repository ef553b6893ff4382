//! What `apsp` does: read, choose a number type, solve and report.

mod arguments;
mod job;
mod nodes;
mod output;
mod summary;

use std::io::{BufRead, Write};

pub use arguments::Arguments;
use job::Job;

/// Solved when no file is given.
const BUILT_IN: &str = "\
from,to,minutes,type
Zurich,Bern,56,undirected
Zurich,Basel,53,undirected
Zurich,Lucerne,41,undirected
Basel,Bern,58,undirected
Bern,Lausanne,66,undirected
Lausanne,Geneva,36,undirected
Lucerne,Lugano,100,undirected
";

type Failure = Box<dyn std::error::Error>;

/// Where the command reads and writes, apart from files.
pub struct Streams<'a> {
    /// Standard input, which should be empty if it is a terminal.
    pub piped: &'a mut dyn BufRead,
    /// The report.
    pub screen: &'a mut dyn Write,
    /// What was read, and how.
    pub notes: &'a mut dyn Write,
}

/// Prints the report, or returns a message for the user.
pub fn run(arguments: &Arguments, streams: Streams<'_>) -> Result<(), String> {
    // The library calls its options `columns` and so on; here they are flags.
    read_and_solve(arguments, streams).map_err(|failure| {
        failure.to_string().replace("the option `", "the option `--").replace("`--no_", "`--no-")
    })
}

fn read_and_solve(arguments: &Arguments, streams: Streams<'_>) -> Result<(), Failure> {
    let Streams { piped, screen, notes } = streams;
    if let Some(out) = &arguments.out {
        output::check(out, arguments.file.iter().chain(&arguments.stops))?;
    }
    let options = arguments.read_options();
    let network = match &arguments.file {
        Some(file) => options.read(file)?,
        None if piped.fill_buf()?.is_empty() => {
            writeln!(notes, "no file is given, so this solves a sample: Swiss trains, in minutes")?;
            options.parse(BUILT_IN)?
        }
        None => {
            let mut content = Vec::new();
            piped.read_to_end(&mut content)?;
            options.parse(content)?
        }
    };
    writeln!(notes, "read: {}", network.reading())?;
    let job = Job::new(&network, arguments)?;
    if !network.has_whole_weights() {
        return job.solve::<f64>(screen, notes);
    }
    // No path has more edges than there are nodes, so these types cannot overflow.
    let heaviest = network.edges::<i128>()?.iter().map(|edge| edge.2.unsigned_abs()).max();
    match heaviest.unwrap_or(0).saturating_mul(network.node_count() as u128) {
        bound if i32::try_from(bound).is_ok() => job.solve::<i32>(screen, notes),
        bound if i64::try_from(bound).is_ok() => job.solve::<i64>(screen, notes),
        _ => job.solve::<i128>(screen, notes),
    }
}
