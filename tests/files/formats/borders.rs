//! The smallest files that fall on one side or the other of a rule for first rows and for layouts.

use gridpaths::io::{Format, ReadOptions};

use super::{assert_edges, assert_errors};

const COUNTS: &str = "either an edge or the counts";
const HEADER: &str = "either a header or an edge";
const TITLE: &str = "either an edge or a title";
const NAMES: &str = "either names or the first weights";

#[test]
fn a_first_row_counts_nodes_and_edges_only_if_the_rest_agrees() {
    assert_edges(
        &ReadOptions::new(),
        &[
            ("3 4\n1 2\n2 3\n3 1\n1 3", "1>2:1 2>3:1 3>1:1 1>3:1"),
            ("1 1\na a", "1>1:1 a>a:1"),
            ("2 0\n2 2", "2>0:1 2>2:1"),
            ("2 2\nh h", "2>2:1 h>h:1"),
            ("1 1\n0 1\n1 1", "1>1:1 0>1:1 1>1:1"),
            ("3\n0 0 9", "0>0:9"),
            ("2\n0,1\n9,5", "0>1:1 9>5:1"),
        ],
    );
    assert_errors(
        &ReadOptions::new(),
        &[
            ("1 1\n1 1", COUNTS),
            ("1 4\n1 1", COUNTS),
            ("2\n,1,2\n1,9,3", "not a number from 1 to 2"),
        ],
    );
    let with_header = ReadOptions::new().header(true);
    assert_edges(&with_header, &[("1 2\n5 2", "5>2:1"), ("3,4,{}\n2,2,{}", "2>2:1")]);
    assert_errors(&with_header, &[("2 0\n2 1", "promises 0 edges")]);
}

#[test]
fn names_that_never_recur_may_be_a_header_unless_they_have_a_weight() {
    assert_edges(
        &ReadOptions::new(),
        &[("0 1\n2 5", "0>1:1 2>5:1"), ("P Q 5\nb b 3", "P>Q:5 b>b:3")],
    );
    assert_errors(
        &ReadOptions::new(),
        &[("P Q\n1 2", HEADER), ("P Q\na a", HEADER), ("P Q\nb a\nb d", HEADER)],
    );
}

#[test]
fn a_title_is_skipped_unless_it_could_be_an_edge() {
    assert_edges(
        &ReadOptions::new(),
        &[
            ("2\na,b\n0,4", "0>4:1"),
            ("a,b,x\na,b\n2,4", "2>4:1"),
            ("a,b,1\nNotes\n\nfrom,to,km\ne,f,3", "e>f:3"),
        ],
    );
    assert_errors(
        &ReadOptions::new(),
        &[("4 2\nstart end\nf d", TITLE), ("a,b,1\nc,d,2\n\nfrom,to,km\ne,f,3", TITLE)],
    );
}

#[test]
fn a_small_square_is_a_table_only_with_enough_signs() {
    assert_edges(
        &ReadOptions::new(),
        &[("2\n,3\n3,", "1>2:3 2>1:3"), (",0,1\n0,8,4", "8>4:1"), (",0,1,2\n0,0,3,9", "0>3:9")],
    );
    assert_errors(
        &ReadOptions::new(),
        &[
            ("Aue,Bonn\n0,5\n5,0", "`format`"),
            (",0,1,2\n0,0,4,4\n1,5,0,8", "the file ends after"),
            ("0 5 3 7\n3 0 4 8\n5 2 0 9\n7 4 6 0", NAMES),
        ],
    );
    let table = ReadOptions::new().format(Format::Table);
    assert_edges(&table, &[("0 7 5\n7 0 2\n5 3 0", "1>2:7 1>3:5 2>1:7 2>3:2 3>1:5 3>2:3")]);
    assert_errors(&table, &[("2 2", NAMES), ("1,6\n6,6", NAMES), ("0 0 1", "promises 3 rows")]);
}
