//! One node has one name.

use gridpaths::NamedGraph;
use gridpaths::io::{Names, ReadOptions, write_table};

use super::{assert_edges, assert_errors};

#[test]
fn names_that_are_nearly_the_same_are_exact_or_merged_as_told() {
    for (file, exact, merged) in [
        ("a,Bern\nbern,c", "a>Bern:1 bern>c:1", "a>Bern:1 Bern>c:1"),
        ("a,Bern\nＢern,c", "a>Bern:1 Ｂern>c:1", "a>Bern:1 Bern>c:1"),
        ("5,2\n2.0,3", "5>2:1 2.0>3:1", "5>2:1 2>3:1"),
        ("5,007\n7,3", "5>007:1 7>3:1", "5>7:1 7>3:1"),
        ("5,100000\n1e+05,3", "5>100000:1 1e+05>3:1", "5>100000:1 100000>3:1"),
    ] {
        assert_errors(&ReadOptions::new(), &[(file, "the option `names`")]);
        assert_edges(&ReadOptions::new().names(Names::Exact), &[(file, exact)]);
        assert_edges(&ReadOptions::new().names(Names::Merge), &[(file, merged)]);
    }
}

#[test]
fn unicode_forms_are_one_node_even_where_names_are_exact() {
    let network =
        ReadOptions::new().names(Names::Exact).parse("a,Z\u{fc}rich\nZu\u{308}rich,b").unwrap();
    assert_eq!(network.node_count(), 3);
}

#[test]
fn a_table_has_a_byte_order_mark_only_where_a_spreadsheet_needs_one() {
    for (name, start) in [("Z\u{fc}rich", "\u{feff},"), ("Basel", ",")] {
        let graph = NamedGraph::from_edges([("Bern", name, 95)]).unwrap();
        let mut table = Vec::new();
        write_table(&mut table, &graph.floyd_warshall().unwrap()).unwrap();
        assert!(table.starts_with(start.as_bytes()));
        let text = String::from_utf8(table).unwrap();
        assert_edges(&ReadOptions::new(), &[(&text, &format!("Bern>{name}:95"))]);
    }
}

#[test]
fn a_missing_value_is_no_hub() {
    for file in ["from,to,weight\na,b,1\nb,NA,2\nc,NA,3", "from,to\n1,2\n2,NA\nn/a,3"] {
        assert_errors(&ReadOptions::new(), &[(file, "looks like a missing value")]);
        assert!(ReadOptions::new().names(Names::Exact).parse(file).is_ok());
    }
}

#[test]
fn merged_numbers_are_spelled_plainly() {
    assert_edges(&ReadOptions::new().names(Names::Merge), &[("0.00e+00 1.20e+01", "0>12:1")]);
}

#[test]
fn a_second_separator_does_not_end_up_in_names() {
    for file in ["A B: 5\nB C: 3", "A-B 5\nB-C 3", "A,B 5\nB,C 3", "New York|Troy\nNew Haven|Troy"]
    {
        assert_errors(&ReadOptions::new(), &[(file, "separators of two kinds")]);
    }
}

#[test]
fn whole_numbers_keep_their_order() {
    let names = |options: ReadOptions, file: &str| {
        options.parse(file).unwrap().to_graph::<u8>().unwrap().labels().join(" ")
    };
    assert_eq!(names(ReadOptions::new(), "10,2,4\n2,-1,4\n9,10,4"), "-1 2 9 10");
    assert_eq!(names(ReadOptions::new(), "10,2\n2,x"), "10 2 x");
    assert_edges(&ReadOptions::new().names(Names::Merge), &[("7,5,4\n5.0,3,6", "7>5:4 5>3:6")]);
    assert_eq!(names(ReadOptions::new().names(Names::Merge), "7,5,4\n5.0,3,6"), "3 5 7");
}
