//! From a path or bytes to a [`Network`], through the reader of the right format.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use super::sheet::Sheet;
use super::{Format, Network, ReadOptions, input, recognise};
use super::{dimacs, edge_list, graphml, matrix_market, table};
use crate::Error;
use crate::grid::text;

/// Reads a graph file of any [`Format`], in time and memory linear in its size. It may be
/// packed with gzip, and the path `-` is standard input.
///
/// ```no_run
/// let roads = gridpaths::io::read("rome99.gr")?.to_graph::<u32>()?;
/// println!("{:?}", roads.floyd_warshall()?.distance("1", "3353")?);
/// # Ok::<(), gridpaths::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::Io`] if the file cannot be read, [`Error::Parse`] if it is malformed or ambiguous, and
/// [`Error::TooLarge`] if it has more nodes than [`SparseGraph::MAX_NODES`](crate::SparseGraph), unpacks
/// to over 1 GiB or does not fit in memory.
pub fn read(path: impl AsRef<Path>) -> Result<Network, Error> {
    ReadOptions::new().read(path)
}

impl ReadOptions {
    /// Like [`read`], with these settings.
    ///
    /// ```no_run
    /// # use gridpaths::io::ReadOptions;
    /// let friends = ReadOptions::new().undirected(true).read("facebook_combined.txt")?;
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`read`], and [`Error::InvalidArgument`] if a setting cannot apply.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Network, Error> {
        let path = path.as_ref();
        let mut piped = Vec::new();
        let bytes = if path == Path::new("-") {
            io::stdin().read_to_end(&mut piped).map(|_| piped)
        } else {
            fs::read(path)
        };
        let bytes = bytes.map_err(|cause| failure(path, &cause))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let (_, extension) = name.trim_end_matches(".gz").rsplit_once('.').unwrap_or_default();
        self.parse_as(&bytes, extension)
    }

    /// Like [`read`](Self::read), for the content of a file.
    ///
    /// ```
    /// # use gridpaths::io::ReadOptions;
    /// let network = ReadOptions::new().parse("p sp 3 1\na 1 3 40\n")?;
    /// assert_eq!(network.edges::<u8>()?, [(0, 2, 40)]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`read`](Self::read), except [`Error::Io`].
    pub fn parse(&self, content: impl AsRef<[u8]>) -> Result<Network, Error> {
        self.parse_as(content.as_ref(), "")
    }

    fn parse_as(&self, bytes: &[u8], extension: &str) -> Result<Network, Error> {
        let bytes = input::unpack(bytes)?;
        let label = self.encoding.clone().or_else(|| graphml::encoding(&bytes));
        let text = &*input::decode(&bytes, label.as_deref().unwrap_or("utf-8"))?;
        if text.trim().is_empty() {
            return Err(text::error(1, "the file is empty"));
        }
        let format = self.format.or_else(|| recognise::format(text, extension));
        match (format, &self.columns) {
            (Some(Format::GraphMl), _) => graphml::read(text, self),
            (Some(Format::EdgeList), _) => edge_list::read(&Sheet::new(text, self)?),
            (Some(Format::Dimacs), None) => dimacs::read(text, self),
            (Some(Format::MatrixMarket), None) => matrix_market::read(text, self),
            (Some(_), Some(_)) => {
                Err(input::invalid("the option `columns` applies only to edge lists and GraphML"))
            }
            (Some(Format::Table) | None, _) => {
                if format.is_none() {
                    recognise::refuse_other_formats(text, extension)?;
                }
                let sheet = Sheet::new(text, self)?;
                table::find(&sheet)?.map_or_else(|| edge_list::read(&sheet), table::read)
            }
        }
    }
}

fn failure(path: &Path, cause: &io::Error) -> Error {
    let (what, kind) = (path.display().to_string(), cause.kind());
    if kind == io::ErrorKind::OutOfMemory {
        Error::TooLarge { what, bytes: fs::metadata(path).map_or(0, |file| file.len().into()) }
    } else {
        Error::Io { kind, message: format!("cannot read {what}: {cause}") }
    }
}
