//! DIMACS and Matrix Market.

use gridpaths::Error;
use gridpaths::io::{self, ReadOptions, Zeros};

use super::{assert_edges, assert_errors};

fn market(kind: &str, body: &str) -> String {
    format!("%%MatrixMarket matrix {kind}\n{body}")
}

#[test]
fn dimacs_gives_arcs_or_undirected_edges() {
    assert_edges(
        &ReadOptions::new(),
        &[
            ("c roads\np sp 3 2\nc\na 1 2 0\n\na\t3  1 -4 ", "1>2:0 3>1:-4"),
            ("P SP 2 1\nA 1 2 5", "1>2:5"),
            ("p edge 3 2\ne 1 2\ne 2 3 7", "1>2:1 2>1:1 2>3:7 3>2:7"),
        ],
    );
    assert_edges(&ReadOptions::new().undirected(true), &[("p sp 2 1\na 1 2 5", "1>2:5 2>1:5")]);
}

#[test]
fn dimacs_errors_name_the_line() {
    assert_errors(
        &ReadOptions::new(),
        &[
            (
                "p sp 3 2\na 1 2 5\n",
                "line 2: the header promises 2 edges, but the file ends after 1",
            ),
            ("p sp 3 0\na 1 2 5\n", "promises 0 edges, but the file has 1"),
            ("p sp 3 1\na 0 2 5", "line 2: the node \"0\" is not a number from 1 to 3"),
            ("p sp 3 1\na 1 4 5", "line 2: the node \"4\""),
            ("p sp 3 1\na 1 2", "line 2: expected \"a FROM TO WEIGHT\""),
            ("p sp 3 1\np sp 3 1", "line 2: expected"),
            ("a 1 2 5\np sp 3 1", "line 1: expected the DIMACS line"),
            ("p max 3 1\na 1 2 5", "the DIMACS problem \"max\""),
        ],
    );
}

#[test]
fn matrix_market_expands_each_symmetry() {
    assert_edges(
        &ReadOptions::new(),
        &[
            (&market("coordinate real general", "% note\n2 2 2\n1 2 .5\n2 1 0"), "1>2:0.5 2>1:0"),
            (&market("coordinate pattern symmetric", "2 2 2\n2 1\n2 2"), "2>1:1 1>2:1 2>2:1"),
            (&market("Coordinate Integer Skew-Symmetric", "2 2 1\n2 1 -3"), "2>1:-3 1>2:3"),
            (&market("array integer general", "2 2\n0\n3\n4\n0"), "2>1:3 1>2:4"),
            (&market("array real symmetric", "2 2\n1\n2\n3"), "1>1:1 2>1:2 1>2:2 2>2:3"),
            (&market("array real skew-symmetric", "2 2\n7"), "2>1:7 1>2:-7"),
            (&market("array real general", "2 2\n0\n0\ninf\n0"), "2>1:0"),
            (&market("array real skew-symmetric", "0 0"), ""),
        ],
    );
}

#[test]
fn zeros_in_a_full_array_are_the_callers_choice() {
    let file = &market("array real general", "2 2\n0\n0\n4\n0");
    assert_errors(&ReadOptions::new(), &[(file, "line 4: a zero off the diagonal is ambiguous")]);
    assert_edges(&ReadOptions::new().zeros(Zeros::Edge), &[(file, "2>1:0 1>2:4")]);
    assert_edges(&ReadOptions::new().zeros(Zeros::NoEdge), &[(file, "1>2:4")]);
}

#[test]
fn matrix_market_errors_name_the_line() {
    assert_errors(
        &ReadOptions::new(),
        &[
            (&market("array real general", "3 2\n1"), "line 2: a 3 x 2 matrix is not square"),
            (
                &market("array real general", "2 2\n1\n2"),
                "promises 4 entries, but the file ends after 2",
            ),
            (&market("array real general", "1 1\n1\n2"), "promises 1 entries, but the file has 2"),
            (&market("array pattern general", "1 1"), "line 1: a pattern has no values"),
            (&market("coordinate complex general", "1 1 0"), "but found \"complex\""),
            (&market("coordinate real", "1 1 0"), "line 1: expected \"%%MatrixMarket"),
            (&market("coordinate real general", ""), "expected the size"),
            (
                &market("coordinate real general", "2 2 1\n1 2"),
                "line 3: expected \"ROW COLUMN VALUE\"",
            ),
            (
                &market("coordinate pattern general", "2 2 1\n1 2 5"),
                "line 3: expected \"ROW COLUMN\"",
            ),
            (
                &market("coordinate integer general", "2 2 1\n1 2 1.5"),
                "line 3: the header promises int",
            ),
            (&market("coordinate real skew-symmetric", "2 2 1\n1 1 1"), "zero on its diagonal"),
        ],
    );
}

#[test]
fn what_a_header_claims_is_not_allocated() {
    let huge =
        ["p sp 5000000000 0".to_owned(), market("array real general", "4000000000 4000000000")];
    for file in huge {
        assert!(matches!(ReadOptions::new().parse(file), Err(Error::TooLarge { .. })));
    }
    assert_errors(
        &ReadOptions::new(),
        &[
            ("p sp 2 99999999999999\n", "the file ends after 0"),
            (&market("array real general", "200000000 200000000\n1"), "the file ends after 1"),
        ],
    );
    let empty = ReadOptions::new().parse("p sp 200000000 0").unwrap();
    assert!(matches!(empty.to_graph::<u8>(), Err(Error::TooLarge { .. })));
}

#[test]
fn a_file_that_lost_its_banner_is_not_taken_for_an_edge_list() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("roads.MTX");
    assert!(matches!(io::read(&file), Err(Error::Io { message, .. }) if message.contains("roads")));
    std::fs::write(&file, "3 3 1\n1 2 5\n").unwrap();
    assert!(io::read(&file).unwrap_err().to_string().contains("expected \"%%MatrixMarket"));
}
