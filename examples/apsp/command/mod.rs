//! What `apsp` does: read, choose a number type, solve and report.

mod arguments;
mod output;
mod summary;

use std::io::{BufRead, Write};
use std::ops::ControlFlow;
use std::sync::Mutex;

use gridpaths::io::{Network, write_table};
use gridpaths::{Error, Labels, Place, SparseGraph};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub use arguments::Arguments;
use summary::{Length, Summary};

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

/// Up to here the matrix takes at most 200 MB, so there is little to gain by doing without it.
const SMALL_NODE_COUNT: usize = 5000;

/// A graph is sparse if no more than one pair in this many is an edge.
const PAIRS_PER_SPARSE_EDGE: usize = 16;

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
        output::check(out, arguments.file.as_deref())?;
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
    if !network.has_whole_weights() {
        return solve::<f64>(&network, arguments, screen);
    }
    // No path has more edges than there are nodes, so these types cannot overflow.
    let heaviest = network.edges::<i128>()?.iter().map(|edge| edge.2.unsigned_abs()).max();
    match heaviest.unwrap_or(0).saturating_mul(network.node_count() as u128) {
        bound if i32::try_from(bound).is_ok() => solve::<i32>(&network, arguments, screen),
        bound if i64::try_from(bound).is_ok() => solve::<i64>(&network, arguments, screen),
        _ => solve::<i128>(&network, arguments, screen),
    }
}

fn solve<W: Length>(
    network: &Network,
    arguments: &Arguments,
    screen: &mut dyn Write,
) -> Result<(), Failure> {
    let nodes = network.node_count();
    let is_sparse = network.edge_count() / nodes.max(1) <= nodes / PAIRS_PER_SPARSE_EDGE;
    let wants_matrix = arguments.path.is_some() || arguments.out.is_some();
    if nodes > SMALL_NODE_COUNT && is_sparse && !wants_matrix {
        solve_by_rows::<W>(network, screen)
    } else {
        solve_matrix::<W>(network, arguments, screen)
    }
}

fn solve_matrix<W: Length>(
    network: &Network,
    arguments: &Arguments,
    screen: &mut dyn Write,
) -> Result<(), Failure> {
    let graph = network.to_graph::<W>()?;
    for end in arguments.path.iter().flatten() {
        graph.labels().node(end)?;
    }
    let paths = graph
        .floyd_warshall_with_progress(progress_bar())
        .map_err(|error| explain(error, |node| network.name(node).into_owned()))?;

    let mut summary = Summary::new(network.node_count());
    for from in 0..network.node_count() {
        summary.merge(Summary::of_row(from, paths.numbered().row(from)));
    }
    write!(screen, "{summary}")?;

    if let Some([from, to]) = arguments.path.as_deref() {
        match paths.distance(from, to)?.zip(paths.path(from, to)?) {
            Some((distance, route)) => {
                writeln!(screen, "distance: {}\nroute: {}", distance.tidy(), arrows(route))?;
            }
            None => writeln!(screen, "no route: {}", arrows([from.clone(), to.clone()]))?,
        }
    }
    if let Some(out) = &arguments.out {
        output::replace(out, |file| write_table(file, &paths))?;
    }
    Ok(())
}

/// Folds each row into the summary as it is found, and keeps none.
fn solve_by_rows<W: Length>(network: &Network, screen: &mut dyn Write) -> Result<(), Failure> {
    // Nodes without an edge add nothing to the summary, however many a header declares.
    let mut edges = network.edges::<W>()?;
    let linked: Labels<usize> = edges.iter().flat_map(|&(from, to, _)| [from, to]).collect();
    for (from, to, _) in &mut edges {
        (*from, *to) = (linked.node(from)?, linked.node(to)?);
    }

    let summary = Mutex::new(Summary::new(network.node_count()));
    let visit = |from: usize, row: &_| {
        let part = Summary::of_row(from, row);
        summary.lock().expect("merging does not panic").merge(part);
    };
    SparseGraph::from_edges(linked.len(), edges)?
        .for_each_row_with_progress(0..linked.len(), visit, progress_bar())
        .map_err(|error| explain(error, |node| network.name(linked[node]).into_owned()))?;
    Ok(write!(screen, "{}", summary.into_inner()?)?)
}

/// A callback that draws a bar if standard error is a terminal, and clears it when dropped.
fn progress_bar() -> impl Fn(f64) -> ControlFlow<()> {
    const STEPS: u32 = 1000;
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left");
    let bar = ProgressBar::new(STEPS.into())
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear);
    move |done| {
        #[allow(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "0 to 1000")]
        bar.set_position((done * f64::from(STEPS)) as u64);
        ControlFlow::Continue(())
    }
}

/// Words a solver's error with the names that the file gives its nodes.
fn explain(error: Error, name: impl Fn(usize) -> String) -> Failure {
    match error {
        Error::NegativeCycle { cycle, .. } => {
            let lap = cycle.iter().chain(cycle.first()).map(|&node| name(node));
            format!("negative cycle: {}", arrows(lap)).into()
        }
        Error::Overflow { at: Place::Pair { from, to }, .. } => {
            format!("the distance {} overflows", arrows([from, to].map(name))).into()
        }
        other => other.into(),
    }
}

/// Joins names by arrows, with control characters escaped so that they cannot steer a terminal.
fn arrows(names: impl IntoIterator<Item = String>) -> String {
    let printable =
        |name: String| if name.contains(char::is_control) { format!("{name:?}") } else { name };
    names.into_iter().map(printable).collect::<Vec<_>>().join(" -> ")
}
