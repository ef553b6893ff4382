//! The command line.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use gridpaths::io::{self, ReadOptions};

/// Finds the shortest paths between all nodes of a graph, and prints a summary.
#[derive(Parser)]
#[command(name = "apsp")]
pub struct Arguments {
    /// An edge list, a table or matrix, or a DIMACS, Matrix Market or GraphML file; - is standard
    /// input [default: piped input, or else a sample]
    pub file: Option<PathBuf>,

    /// Also print the shortest route between two nodes
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"])]
    #[arg(allow_negative_numbers = true, action = clap::ArgAction::Set)]
    pub path: Option<Vec<String>>,

    /// Also write all distances to a CSV table
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,

    /// Limit that table to the nodes in this file, one on each line
    #[arg(long, value_name = "FILE", requires = "out")]
    pub stops: Option<PathBuf>,

    /// Let every edge lead both ways, or with =no, one way where the file does not tell
    #[arg(long, ignore_case = true, num_args = 0..=1, require_equals = true, default_missing_value = "yes")]
    undirected: Option<Answer>,

    /// The columns of an edge list, by name or by number from 1
    #[arg(long, value_name = "FROM,TO[,WEIGHT]", value_delimiter = ',')]
    columns: Option<Vec<String>>,

    /// Whether the first row is a header, if the file does not tell
    #[arg(long, ignore_case = true)]
    header: Option<Answer>,

    /// The format, if the file does not tell
    #[arg(long, ignore_case = true)]
    format: Option<Format>,

    /// What a weight of 0 means, if the file does not tell
    #[arg(long, ignore_case = true)]
    zeros: Option<Zeros>,

    /// The decimal mark, if the file does not tell
    #[arg(long, ignore_case = true)]
    decimal: Option<Decimal>,

    /// The character between cells, or tab or space, if the file does not tell
    #[arg(long, value_name = "CHARACTER", value_parser = separator)]
    separator: Option<char>,

    /// A weight that stands for no edge, such as -1 or 99999
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    no_edge: Option<String>,

    /// The encoding, such as windows-1252 or euc-kr, if it is not Unicode
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,

    /// Whether names such as Bern and bern, or 2 and 2.0, are one node
    #[arg(long, ignore_case = true)]
    names: Option<Names>,

    /// Whether rows that start with # or % are comments, if the file does not tell
    #[arg(long, ignore_case = true)]
    comments: Option<Answer>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Answer {
    Yes,
    No,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    EdgeList,
    #[value(alias = "matrix")]
    Table,
    Dimacs,
    MatrixMarket,
    Graphml,
}

#[derive(Clone, Copy, ValueEnum)]
enum Names {
    Exact,
    Merge,
}

#[derive(Clone, Copy, ValueEnum)]
enum Zeros {
    Edge,
    NoEdge,
}

#[derive(Clone, Copy, ValueEnum)]
enum Decimal {
    Point,
    Comma,
}

impl Arguments {
    pub fn read_options(&self) -> ReadOptions {
        let mut options = ReadOptions::new();
        if let Some(undirected) = self.undirected {
            options = options.undirected(matches!(undirected, Answer::Yes));
        }
        if let Some(columns) = &self.columns {
            options = options.columns(columns);
        }
        if let Some(header) = self.header {
            options = options.header(matches!(header, Answer::Yes));
        }
        if let Some(format) = self.format {
            options = options.format(match format {
                Format::EdgeList => io::Format::EdgeList,
                Format::Table => io::Format::Table,
                Format::Dimacs => io::Format::Dimacs,
                Format::MatrixMarket => io::Format::MatrixMarket,
                Format::Graphml => io::Format::GraphMl,
            });
        }
        if let Some(zeros) = self.zeros {
            options = options.zeros(match zeros {
                Zeros::Edge => io::Zeros::Edge,
                Zeros::NoEdge => io::Zeros::NoEdge,
            });
        }
        if let Some(decimal) = self.decimal {
            options = options.decimal(match decimal {
                Decimal::Point => io::DecimalMark::Point,
                Decimal::Comma => io::DecimalMark::Comma,
            });
        }
        if let Some(separator) = self.separator {
            options = options.separator(separator);
        }
        if let Some(value) = &self.no_edge {
            options = options.no_edge(value);
        }
        if let Some(label) = &self.encoding {
            options = options.encoding(label);
        }
        if let Some(names) = self.names {
            options = options.names(match names {
                Names::Exact => io::Names::Exact,
                Names::Merge => io::Names::Merge,
            });
        }
        if let Some(comments) = self.comments {
            options = options.comments(matches!(comments, Answer::Yes));
        }
        options
    }
}

fn separator(text: &str) -> Result<char, &'static str> {
    match text.to_lowercase().as_str() {
        "tab" | "\\t" => Ok('\t'),
        "space" => Ok(' '),
        _ => text.parse().map_err(|_| "give one character, or tab or space"),
    }
}
