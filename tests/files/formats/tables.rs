//! Reading and writing labelled tables.

use gridpaths::io::{Format, ReadOptions, Zeros, write_table};
use gridpaths::{Error, NamedGraph};
use proptest::prelude::*;

use super::{assert_edges, assert_errors};

#[test]
fn a_table_is_recognised_with_any_corner_and_row_order() {
    let edges = "a>b:3 b>a:4";
    assert_edges(
        &ReadOptions::new(),
        &[
            (",a,b\na,0,3\nb,4,0", edges),
            ("from/to,a,b\na,-,3\nb,4,-", edges),
            ("  a b\na 0 3\nb 4 0", edges),
            ("\ta\tb\na\t\t3\nb\t4\t", edges),
            (",,,\n,,a,b\n,a,,3\n,b,4,", edges),
            (",a,b\nb,4,0\na,0,3", "b>a:4 a>b:3"),
            (",1,2\n1,0,3\n2,4,0", "1>2:3 2>1:4"),
            (",start,end\nstart,0,3\nend,4,0", "start>end:3 end>start:4"),
            (",A,B\na,0,3\nb,4,0", edges),
            (",a,A\nA,4,0\na,0,3", "A>a:4 a>A:3"),
            (",a\na,-1", "a>a:-1"),
        ],
    );
}

#[test]
fn zero_is_an_edge_where_something_else_marks_a_gap() {
    for gap in ["", "inf", "Infinity", "∞", "-"] {
        assert_edges(&ReadOptions::new(), &[(&format!(",a,b\na,0,0\nb,{gap},0"), "a>b:0")]);
    }
    let full = ",a,b\na,,3\nb,0,";
    assert_errors(&ReadOptions::new(), &[(full, "line 3: a zero off the diagonal is ambiguous")]);
    assert_edges(&ReadOptions::new().zeros(Zeros::Edge), &[(full, "a>b:3 b>a:0")]);
    assert_edges(&ReadOptions::new().zeros(Zeros::NoEdge), &[(full, "a>b:3")]);
}

#[test]
fn a_damaged_table_is_not_taken_for_an_edge_list() {
    assert_errors(
        &ReadOptions::new(),
        &[
            (",a,b\na,0,3", "line 2: the header promises 2 rows, but the file ends after 1"),
            ("city,a,b\na,0,3", "promises 2 rows"),
            (",a,b\na,0,3\nb,4", "line 3: the header promises 2 cells after a row's name, but"),
            (",a,b\na,0,3\nb,4,0,5", "this row has 3"),
            (",a,b\nx,0,3\nb,4,0", "line 2, column 1: the row \"x\" has no column"),
            (",a,b,note\na,0,3,slow\nb,4,0,", "line 2, column 4: the weight \"slow\""),
            (",a,b\n", "the file ends before its rows"),
            (",a,b\na,0,3\na,4,0", "two rows called \"a\""),
            (",a,a\na,0,3\na,4,0", "line 1, column 3: the table has two columns called \"a\""),
            (",a,b\na,0,3\nb,n/a,0", "line 3, column 2: the weight \"n/a\""),
            (",a,b\na,0,1\nb,2,0\n\n,a,b\na,0,3\nb,4,0", "line 2: these numbers stand above"),
            ("id,1,2\n1,0,3\n2,4,0", "either an edge list or a table"),
        ],
    );
    let table = ReadOptions::new().format(Format::Table);
    assert_edges(&table, &[("id,1,2\n1,0,3\n2,4,0", "1>2:3 2>1:4")]);
}

#[test]
fn written_names_stay_text() -> Result<(), Error> {
    let cases = [
        ("=SUM(A1)", "'=SUM(A1)"),
        ("+1", "'+1"),
        ("-x", "'-x"),
        ("@x", "'@x"),
        ("\t=x", "\"'\t=x\""),
        ("a;=b", "\"a;=b\""),
        ("'=x", "''=x"),
        ("007", "'007"),
        ("1/2", "'1/2"),
        ("2E5", "'2E5"),
        ("1234567890123456", "'1234567890123456"),
        ("42", "42"),
        ("E5", "E5"),
        ("'s-Hertogenbosch", "'s-Hertogenbosch"),
    ];
    for (name, cell) in cases {
        let mut table = Vec::new();
        write_table(&mut table, &NamedGraph::from_edges([(name, name, 1)])?.floyd_warshall()?)?;
        assert_eq!(String::from_utf8_lossy(&table), format!(",{cell}\n{cell},0\n"));
        assert_eq!(ReadOptions::new().parse(table)?.name(0), name);
    }
    Ok(())
}

#[test]
fn a_written_table_is_not_taken_for_the_format_that_its_names_resemble() -> Result<(), Error> {
    for names in [
        ["graph 1", "[ x"],
        ["a: x", "b: y"],
        ["NAME: g", "DIMENSION: 2"],
        ["p sp 2 1", "a"],
        ["{'weight':", "{}"],
        ["a", "\u{feff}b"],
    ] {
        let paths = NamedGraph::from_edges([(names[0], names[1], 1)])?.floyd_warshall()?;
        let mut table = Vec::new();
        write_table(&mut table, &paths)?;
        assert_eq!(ReadOptions::new().parse(table)?.to_graph::<i32>()?.labels()[..], names);
    }
    Ok(())
}

#[test]
fn a_written_table_never_loses_a_distance_of_zero() -> Result<(), Error> {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..500 {
        let size = random.usize(3..7);
        let edge = |_| (random.usize(..size), random.usize(..size), random.u8(..2));
        let paths =
            NamedGraph::from_nodes_and_edges(0..size, (0..2 * size).map(edge))?.floyd_warshall()?;
        let mut table = Vec::new();
        write_table(&mut table, &paths)?;
        let cells = paths.rows().flat_map(gridpaths::Row::reachable).count();
        match ReadOptions::new().undirected(false).parse(&table) {
            Ok(network) => assert_eq!(network.edge_count(), cells - size),
            Err(error) => {
                assert!(cells == size * size && error.to_string().contains("`zeros`"), "{error}");
            }
        }
    }
    // The blank half of a two-way adjacency matrix is not "no path".
    let triangle = ",a,b,c\na,0,1,0\nb,,0,1\nc,,,0";
    assert_errors(&ReadOptions::new().undirected(true), &[(triangle, "`zeros`")]);
    Ok(())
}

#[test]
fn a_failing_writer_is_an_error() -> Result<(), Error> {
    let paths = NamedGraph::from_edges([("a", "b", 1)])?.floyd_warshall()?;
    assert!(matches!(write_table(&mut [0_u8; 4][..], &paths), Err(Error::Io { .. })));
    Ok(())
}

fn name() -> impl Strategy<Value = String> {
    let symbol = prop::sample::select("ab01 ,;\t\n\"'=#%-.é".chars().collect::<Vec<char>>());
    let symbols = prop::collection::vec(symbol, 1..6);
    let text =
        symbols.prop_map(|symbols| symbols.into_iter().collect::<String>().trim().to_owned());
    let usual =
        prop::sample::select(vec!["from", "to", "weight", "inf", "1", "2", "p sp 1 1", "sep=;"]);
    prop_oneof![3 => text, 1 => usual.prop_map(str::to_owned)]
        .prop_filter("empty", |name| !name.is_empty())
}

proptest! {
    #![proptest_config(crate::seeded(1000))]

    #[test]
    fn a_written_table_reads_back_the_same(
        names in prop::collection::vec(name(), 1..6),
        edges in prop::collection::vec((0..6_usize, 0..6_usize, 0..4000_u32), 0..12),
    ) {
        let name = |node: usize| names[node % names.len()].clone();
        let edges = edges.into_iter().map(|(a, b, eighths)| {
            (name(a), name(b), f64::from(eighths) / 8.0)
        });
        let paths = NamedGraph::from_nodes_and_edges(names.clone(), edges)?.floyd_warshall()?;
        let mut table = Vec::new();
        write_table(&mut table, &paths)?;

        let graph = ReadOptions::new().zeros(Zeros::Edge).undirected(false).parse(&table)?.to_graph::<f64>()?;
        prop_assert_eq!(graph.labels(), paths.labels());
        for from in 0..paths.labels().len() {
            for (to, distance) in paths.numbered().row(from).iter().enumerate() {
                prop_assert_eq!(graph.numbered().edge(from, to), distance.filter(|_| from != to));
            }
        }
    }
}

#[test]
fn a_symmetric_matrix_keeps_its_first_row_and_column() {
    let nodes = |options: ReadOptions, file: &str| options.parse(file).unwrap().node_count();
    let told = || ReadOptions::new().format(Format::Table);
    assert_eq!(nodes(ReadOptions::new(), "NA,1,2,4\n1,NA,3,NA\n2,3,NA,5\n4,NA,5,NA"), 4);
    assert_eq!(nodes(ReadOptions::new(), "4\nINF 1 2 4\n1 INF 3 7\n2 3 INF 5\n4 7 5 INF"), 4);
    assert_eq!(nodes(told(), "inf 1 2\n1 inf 3\n2 3 inf"), 3);
    assert_eq!(nodes(told(), "1 0.5 0.2\n0.5 1 0.3\n0.2 0.3 1"), 3);
    assert_eq!(nodes(ReadOptions::new().no_edge(99), "3\n99 4 99\n4 99 2\n99 2 99"), 3);
    let blank = ",5,2,7\n5,,3,1\n2,3,,4\n7,1,4,";
    assert_errors(&ReadOptions::new(), &[(blank, "the option `header`")]);
    assert_eq!([false, true].map(|has| nodes(ReadOptions::new().header(has), blank)), [4, 3]);
    for square in ["3\n1 1 0\n1 1 1\n0 1 1", "3\n0 1 2\n1 0 3", "1 5 2\n5 1 3\n2 3 1"] {
        assert_errors(&ReadOptions::new(), &[(square, "the option `format`")]);
    }
}

#[test]
fn totals_are_refused_and_no_node_is_taken_for_them() {
    for pivot in [
        "Zeilen;A;B;Gesamtergebnis\nA;;5;5\nB;3;;3\nGesamtergebnis;3;5;8",
        ",A,B,Total\nA,,1,1\nB,1,,1\nTotal,1,1,",
    ] {
        assert_errors(&ReadOptions::new(), &[(pivot, "looks like a total")]);
    }
    let leaf = ",A,B,C,D\nA,1,1,1,0\nB,1,1,1,0\nC,1,1,1,1\nD,0,0,1,1";
    assert_eq!(ReadOptions::new().zeros(Zeros::NoEdge).parse(leaf).unwrap().node_count(), 4);
}

#[test]
fn a_row_with_one_weight_above_a_table_is_not_skipped_as_a_title() {
    let file = "x,,5\n,a,b\na,0,3\nb,4,0";
    assert_errors(&ReadOptions::new(), &[(file, "line 1: these numbers stand above the table")]);
    assert_edges(&ReadOptions::new(), &[(&format!("# {file}"), "a>b:3 b>a:4")]);
}
