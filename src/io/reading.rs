//! [`Reading`], the account of how a file was understood.

use std::fmt;

use super::Format;

/// How a file was understood. `Display` prints it in one line.
///
/// ```
/// let network = gridpaths::io::ReadOptions::new().parse("Roads\nkm;to;from\n95;Basel;Bern\n")?;
/// let said = r#"edge list, header on line 2, from "from" to "to" weighing "km", directed"#;
/// assert_eq!(network.reading().to_string(), said);
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The format.
    pub format: Format,
    /// The line that names the columns of an edge list or table, or that counts its nodes.
    pub header: Option<usize>,
    /// The columns that hold an edge's two ends and any weight, each by its name or else its number.
    /// It is empty for tables, DIMACS and Matrix Market, which have no columns to choose.
    pub columns: Vec<String>,
    /// Which way the edges lead.
    pub direction: Direction,
}

/// Which way the edges of a file lead, in its [`Reading`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Each leads one way.
    Directed,
    /// Each leads both ways.
    Undirected,
    /// There are both kinds.
    Mixed,
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.format {
            Format::EdgeList => "edge list",
            Format::Table => "table",
            Format::Dimacs => "DIMACS",
            Format::MatrixMarket => "Matrix Market",
            Format::GraphMl => "GraphML",
        })?;
        match self.header {
            Some(line) => write!(f, ", header on line {line}")?,
            None if matches!(self.format, Format::EdgeList | Format::Table) => {
                f.write_str(", no header")?;
            }
            None => {}
        }
        match &self.columns[..] {
            [from, to] => write!(f, ", from {from:?} to {to:?} weighing 1")?,
            [from, to, weight] => write!(f, ", from {from:?} to {to:?} weighing {weight:?}")?,
            _ => {}
        }
        f.write_str(match self.direction {
            Direction::Directed => ", directed",
            Direction::Undirected => ", undirected",
            Direction::Mixed => ", partly undirected",
        })
    }
}
