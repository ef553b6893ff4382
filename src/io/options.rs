//! What a caller can say about a file that does not say it itself.

/// Settings for reading a graph, for files that [`read`](super::read) cannot decide on its own.
///
/// ```
/// use gridpaths::io::ReadOptions;
///
/// let file = "station1,station2,line,time\nBank,Waterloo,12,4\n";
/// let options = ReadOptions::new().undirected(true).columns(["station1", "station2", "time"]);
/// let tube = options.parse(file)?.to_graph::<u32>()?;
/// assert_eq!(tube.floyd_warshall()?.distance("Waterloo", "Bank")?, Some(4));
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct ReadOptions {
    pub(super) format: Option<Format>,
    pub(super) undirected: Option<bool>,
    pub(super) columns: Option<Vec<String>>,
    pub(super) header: Option<bool>,
    pub(super) zeros: Option<Zeros>,
    pub(super) decimal: Option<DecimalMark>,
    pub(super) separator: Option<char>,
    pub(super) no_edge: Option<String>,
    pub(super) encoding: Option<String>,
    pub(super) names: Option<Names>,
    pub(super) comments: Option<bool>,
}

impl ReadOptions {
    /// Settings that leave everything to the file.
    ///
    /// ```
    /// # use gridpaths::io::ReadOptions;
    /// assert_eq!(ReadOptions::new().parse("a b\nb c\n")?.node_count(), 3);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the format, instead of recognising it.
    ///
    /// ```
    /// # use gridpaths::io::{Format, ReadOptions};
    /// let options = ReadOptions::new().format(Format::Table);
    /// assert_eq!(options.parse("0,1,2\n1,,5\n2,6,\n")?.node_count(), 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Says whether every edge leads both ways.
    ///
    /// If `true`, it does, whatever the file says. If `false`, an edge leads one way unless the file plainly
    /// says otherwise. A file that leaves this in doubt, such as a table that fills one triangle, is then
    /// read as directed and not refused.
    ///
    /// ```
    /// # use gridpaths::io::ReadOptions;
    /// let network = ReadOptions::new().undirected(true).parse("a b 7")?;
    /// assert_eq!(network.edges::<u8>()?, [(0, 1, 7), (1, 0, 7)]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn undirected(self, undirected: bool) -> Self {
        Self { undirected: Some(undirected), ..self }
    }

    /// Chooses the columns of an edge list: from, to and, unless every edge weighs 1, the weight.
    ///
    /// Each is a number counted from 1, or a name in the header in any letter case. Reading fails
    /// unless there are two or three, all different. In GraphML and NetworkX's edge lists only the
    /// third counts, and names an attribute.
    ///
    /// ```
    /// # use gridpaths::io::ReadOptions;
    /// let network = ReadOptions::new().columns([1, 2, 4]).parse("a,b,2019,7")?;
    /// assert_eq!(network.edges::<u8>()?, [(0, 1, 7)]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn columns(self, columns: impl IntoIterator<Item = impl ToString>) -> Self {
        let columns = columns.into_iter().map(|column| column.to_string().trim().to_owned());
        Self { columns: Some(columns.collect()), ..self }
    }

    /// Says whether a file has a header, where its first row could also be an edge or the weights of a matrix.
    ///
    /// A first line with the counts of nodes and edges is a header too.
    ///
    /// ```
    /// # use gridpaths::io::ReadOptions;
    /// let file = "3 2\n1 2\n2 3\n";
    /// assert_eq!(ReadOptions::new().header(true).parse(file)?.edge_count(), 2);
    /// assert_eq!(ReadOptions::new().header(false).parse(file)?.edge_count(), 3);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn header(self, header: bool) -> Self {
        Self { header: Some(header), ..self }
    }

    /// Says what a weight of zero means.
    ///
    /// Without this setting, zero is an edge, except in a table or a Matrix Market array. There a zero is no
    /// edge if all weights are zeros and ones. Reading fails if the zeros could mean either.
    ///
    /// ```
    /// # use gridpaths::io::{ReadOptions, Zeros};
    /// let network = ReadOptions::new().zeros(Zeros::NoEdge).parse(",a,b\na,0,4\nb,0,0\n")?;
    /// assert_eq!(network.edges::<u8>()?, [(0, 1, 4)]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn zeros(self, zeros: Zeros) -> Self {
        Self { zeros: Some(zeros), ..self }
    }

    /// Names the decimal mark of an edge list or table. The other mark may then group thousands.
    ///
    /// ```
    /// # use gridpaths::io::{DecimalMark, ReadOptions};
    /// let network = ReadOptions::new().decimal(DecimalMark::Comma).parse("a;b;1.250")?;
    /// assert_eq!(network.edges::<u32>()?, [(0, 1, 1250)]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn decimal(self, decimal: DecimalMark) -> Self {
        Self { decimal: Some(decimal), ..self }
    }

    /// Names what sets cells apart: ASCII punctuation, a tab, or a space for any run of blanks.
    ///
    /// ```
    /// # use gridpaths::io::ReadOptions;
    /// assert_eq!(ReadOptions::new().separator('|').parse("New York|Troy|4")?.name(0), "New York");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn separator(self, separator: char) -> Self {
        Self { separator: Some(separator), ..self }
    }

    /// Names the number or word that is written for no edge. Zero is then an edge.
    ///
    /// ```
    /// # use gridpaths::io::ReadOptions;
    /// let network = ReadOptions::new().no_edge(-1).parse(",a,b\na,0,4\nb,-1,0\n")?;
    /// assert_eq!(network.edges::<u8>()?, [(0, 1, 4)]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn no_edge(self, value: impl ToString) -> Self {
        Self { no_edge: Some(value.to_string().trim().to_owned()), ..self }
    }

    /// Names the encoding of a file that is not UTF-8 and has no byte-order mark. The label is one from
    /// the WHATWG Encoding Standard, such as `windows-1252` or `euc-kr`.
    ///
    /// ```
    /// # use gridpaths::io::ReadOptions;
    /// assert_eq!(ReadOptions::new().encoding("windows-1252").parse(b"Z\xfcrich,Chur")?.name(0), "Zürich");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn encoding(self, label: impl Into<String>) -> Self {
        Self { encoding: Some(label.into()), ..self }
    }

    /// Says whether names that are nearly the same are one node.
    ///
    /// ```
    /// # use gridpaths::io::{Names, ReadOptions};
    /// let file = "Bern,Basel,95\nbasel,Chur,200\n";
    /// assert_eq!(ReadOptions::new().names(Names::Merge).parse(file)?.node_count(), 3);
    /// assert_eq!(ReadOptions::new().names(Names::Exact).parse(file)?.node_count(), 4);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn names(self, names: Names) -> Self {
        Self { names: Some(names), ..self }
    }

    /// Says whether a row that starts with `#` or `%`, and no space after that, is a comment.
    ///
    /// ```
    /// # use gridpaths::io::ReadOptions;
    /// assert_eq!(ReadOptions::new().comments(false).parse("#rust,ann\nann,bob")?.name(0), "#rust");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn comments(self, comments: bool) -> Self {
        Self { comments: Some(comments), ..self }
    }
}

/// A kind of graph file. See [`ReadOptions::format`] for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// One edge a line, in columns set apart by commas, semicolons, tabs or spaces.
    EdgeList,
    /// A square table of weights, with or without the nodes' names above it and to its left.
    Table,
    /// The DIMACS challenge formats `p sp` and `p edge`.
    Dimacs,
    /// A square Matrix Market matrix, whose entry (i, j) is the edge from i to j.
    MatrixMarket,
    /// GraphML, whose nodes are known by their ids.
    GraphMl,
}

/// Whether names that are nearly the same are one node. See [`ReadOptions::names`] for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Names {
    /// Each spelling is a node of its own, even one that looks like a missing value or a total.
    Exact,
    /// Letter case, the spelling of a number and a trailing comment make no difference.
    Merge,
}

/// What a weight of zero means. See [`ReadOptions::zeros`] for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Zeros {
    /// An edge that costs nothing.
    Edge,
    /// There is no edge.
    NoEdge,
}

/// The mark before a number's fraction. See [`ReadOptions::decimal`] for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DecimalMark {
    /// As in `1,234.5`.
    Point,
    /// As in `1.234,5`.
    Comma,
}
