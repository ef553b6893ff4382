//! From a path or bytes to a [`Network`], through the reader of the right format.

use std::fs;
use std::path::Path;

use super::sheet::Sheet;
use super::{Format, Network, ReadOptions, dimacs, edge_list, matrix_market, table, text};
use crate::Error;

/// Reads a graph file of any [`Format`], in time and memory linear in its size.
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
/// [`Error::TooLarge`] if it has more nodes than [`SparseGraph::MAX_NODES`](crate::SparseGraph).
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
    /// Those of [`read`], and [`Error::InvalidArgument`] if the chosen columns cannot apply.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Network, Error> {
        let path = path.as_ref();
        let bytes = fs::read(path).map_err(|cause| Error::Io {
            kind: cause.kind(),
            message: format!("cannot read {}: {cause}", path.display()),
        })?;
        self.parse_text(&text::decode(&bytes)?, format_by_extension(path))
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
        self.parse_text(&text::decode(content.as_ref())?, None)
    }

    fn parse_text(&self, text: &str, by_extension: Option<Format>) -> Result<Network, Error> {
        if text.trim().is_empty() {
            return Err(text::error(1, "the file is empty"));
        }
        let format = self.format.or_else(|| format_by_signature(text)).or(by_extension);
        if self.columns.is_some() && format.is_some_and(|format| format != Format::EdgeList) {
            let reason = "the option `columns` applies only to edge lists".to_owned();
            return Err(Error::InvalidArgument { reason });
        }
        match format {
            Some(Format::Dimacs) => dimacs::read(text, self),
            Some(Format::MatrixMarket) => matrix_market::read(text, self),
            Some(Format::Table) => table::read(&Sheet::new(text)?, self),
            Some(Format::EdgeList) => edge_list::read(&Sheet::new(text)?, self),
            None => {
                let sheet = Sheet::new(text)?;
                if self.columns.is_none() && table::recognise(&sheet)? {
                    table::read(&sheet, self)
                } else {
                    edge_list::read(&sheet, self)
                }
            }
        }
    }
}

fn format_by_signature(text: &str) -> Option<Format> {
    if matrix_market::recognise(text) {
        Some(Format::MatrixMarket)
    } else {
        dimacs::recognise(text).then_some(Format::Dimacs)
    }
}

/// Without its first lines such a file would pass for an edge list, of another graph.
fn format_by_extension(path: &Path) -> Option<Format> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "gr" => Some(Format::Dimacs),
        "mtx" => Some(Format::MatrixMarket),
        _ => None,
    }
}
