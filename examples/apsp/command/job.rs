//! Solves a network, with its matrix or without, and reports what was asked for.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Mutex;

use gridpaths::io::{Network, write_table, write_table_between};
use gridpaths::{Error, Grid, Labels, Place, SparseGraph};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::summary::{Length, Summary};
use super::{Arguments, Failure, nodes, output};

/// Up to here the matrix takes at most 200 MB, so there is little to gain by doing without it.
const SMALL_NODE_COUNT: usize = 5000;

/// A graph is sparse if no more than one pair in this many is an edge.
const PAIRS_PER_SPARSE_EDGE: usize = 16;

/// Beside a route or a table of stops, the summary is left out past this many nodes times nodes and
/// edges. Its searches would take minutes, and they only seconds.
const MOST_SUMMARY_STEPS: u64 = 10_000_000_000;

/// What the user wants of a network, by node number.
pub struct Job<'a> {
    network: &'a Network,
    ends: Option<[usize; 2]>,
    /// Whether the ends were given by their labels, which the route then has too.
    shows_labels: bool,
    out: Option<&'a Path>,
    stops: Option<Vec<usize>>,
}

impl<'a> Job<'a> {
    pub fn new(network: &'a Network, arguments: &'a Arguments) -> Result<Self, Failure> {
        let (mut ends, mut shows_labels) = (None, false);
        if let Some([from, to]) = arguments.path.as_deref() {
            let found = nodes::find(network, &[from, to]);
            ends = Some([found[0].clone()?, found[1].clone()?]);
            shows_labels = !network.name(found[0].clone()?).eq_ignore_ascii_case(from);
        }
        let read = |file: &Path| nodes::read_stops(network, file, arguments.encoding.as_deref());
        let stops = arguments.stops.as_deref().map(read).transpose()?;
        Ok(Self { network, ends, shows_labels, out: arguments.out.as_deref(), stops })
    }

    pub fn solve<W: Length>(
        &self,
        screen: &mut dyn Write,
        notes: &mut dyn Write,
    ) -> Result<(), Failure> {
        let nodes = self.network.node_count();
        let is_sparse = self.network.edge_count() / nodes.max(1) <= nodes / PAIRS_PER_SPARSE_EDGE;
        let wants_matrix = self.out.is_some() && self.stops.is_none();
        if nodes > SMALL_NODE_COUNT && is_sparse && !wants_matrix {
            self.solve_sparse::<W>(screen, notes)
        } else {
            self.solve_matrix::<W>(screen)
        }
    }

    fn solve_matrix<W: Length>(&self, screen: &mut dyn Write) -> Result<(), Failure> {
        let named = self
            .network
            .to_graph::<W>()
            .and_then(|graph| graph.with_progress(progress_bar()).floyd_warshall())
            .map_err(|error| explain(error, |node| self.name(node)))?;
        let paths = named.numbered();

        let mut summary = Summary::new(paths.node_count());
        for from in 0..paths.node_count() {
            summary.merge(Summary::of_row(from, paths.row(from)));
        }
        write!(screen, "{summary}")?;
        if let Some([from, to]) = self.ends {
            self.print_route(screen, paths.distance(from, to).zip(paths.path(from, to)))?;
        }
        if let Some(stops) = &self.stops {
            let distance = |row: usize, col: usize| paths.distance(stops[row], stops[col]);
            self.write_stops(&Grid::from_fn(stops.len(), stops.len(), distance)?)?;
        } else if let Some(out) = self.out {
            output::replace(out, |file| write_table(file, &named))?;
        }
        Ok(())
    }

    fn solve_sparse<W: Length>(
        &self,
        screen: &mut dyn Write,
        notes: &mut dyn Write,
    ) -> Result<(), Failure> {
        // Other nodes add nothing, however many a header declares.
        let edges = self.network.edges::<W>()?;
        let asked = self.ends.iter().flatten().chain(self.stops.iter().flatten()).copied();
        let graph = SparseGraph::from_named_edges(
            edges.into_iter().chain(asked.map(|node| (node, node, W::zero()))),
        )?;
        let explain = |error: Error| explain(error, |node| self.name(graph.labels()[node]));

        let steps = graph.node_count() as u64 * (graph.node_count() + graph.edge_count()) as u64;
        if steps > MOST_SUMMARY_STEPS && (self.ends.is_some() || self.stops.is_some()) {
            writeln!(
                notes,
                "the summary of so large a graph is printed only without --path and --stops"
            )?;
        } else {
            write!(screen, "{}", self.summarise(&graph).map_err(explain)?)?;
        }
        if let Some([from, to]) = self.ends {
            let distance = graph.distance(from, to).map_err(explain)?;
            self.print_route(screen, distance.zip(graph.path(from, to).map_err(explain)?))?;
        }
        if let Some(stops) = &self.stops {
            let router = graph.clone().with_progress(progress_bar()).router();
            self.write_stops(
                &router
                    .and_then(|router| router.with_progress(progress_bar()).table(stops, stops))
                    .map_err(explain)?,
            )?;
        }
        Ok(())
    }

    /// Folds each row into the summary as it is found, and keeps none.
    fn summarise<W: Length>(
        &self,
        graph: &SparseGraph<W, Labels<usize>>,
    ) -> Result<Summary<W>, Error> {
        let summary = Mutex::new(Summary::new(self.network.node_count()));
        let visit = |from: usize, row: &_| {
            let part = Summary::of_row(graph.labels().node(&from).expect("it is a source"), row);
            summary.lock().expect("merging does not panic").merge(part);
        };
        graph.clone().with_progress(progress_bar()).for_each_row(graph.labels().iter(), visit)?;
        Ok(summary.into_inner().expect("merging does not panic"))
    }

    fn print_route<W: Length>(
        &self,
        screen: &mut dyn Write,
        route: Option<(W, Vec<usize>)>,
    ) -> Result<(), Failure> {
        let label = |node: usize| self.network.label(node).filter(|_| self.shows_labels);
        let name = |&node: &usize| label(node).map_or_else(|| self.name(node), str::to_owned);
        let names = |nodes: &[usize]| arrows(nodes.iter().map(name));
        match route {
            Some((distance, nodes)) => {
                writeln!(screen, "distance: {}\nroute: {}", distance.tidy(), names(&nodes))?;
            }
            None => writeln!(screen, "no route: {}", names(self.ends.as_slice().as_flattened()))?,
        }
        Ok(())
    }

    fn write_stops<W: Length>(&self, table: &Grid<Option<W>>) -> Result<(), Failure> {
        let names: Vec<String> = self.stops.iter().flatten().map(|&stop| self.name(stop)).collect();
        self.out.map_or(Ok(()), |out| {
            output::replace(out, |file| write_table_between(file, &names, &names, table))
        })
    }

    fn name(&self, node: usize) -> String {
        self.network.name(node).into_owned()
    }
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
        other => {
            other.to_string().replace("a SparseGraph needs", "a table between --stops needs").into()
        }
    }
}

/// Joins names by arrows, with control characters escaped so that they cannot steer a terminal.
fn arrows(names: impl IntoIterator<Item = String>) -> String {
    let printable =
        |name: String| if name.contains(char::is_control) { format!("{name:?}") } else { name };
    names.into_iter().map(printable).collect::<Vec<_>>().join(" -> ")
}
