//! The ways in which a weight is written.

use gridpaths::io::{DecimalMark, ReadOptions, Zeros};

use super::{assert_edges, assert_errors};

#[test]
fn whole_numbers_stay_exact_however_they_are_written() {
    let cases = [
        ("9007199254740993", 9_007_199_254_740_993),
        ("9007199254740993.00", 9_007_199_254_740_993),
        ("9.007199254740993E+15", 9_007_199_254_740_993),
        ("-170141183460469231731687303715884105728", i128::MIN),
        ("+007", 7),
        ("\u{2212}2.8e2", -280),
        ("1200e-2", 12),
        ("12.", 12),
        ("-0.0", 0),
        ("0e999999999999999999999", 0),
    ];
    for (written, value) in cases {
        let network = ReadOptions::new().parse(format!("a,b,{written}")).unwrap();
        assert!(network.has_whole_weights(), "{written}");
        assert_eq!(network.edges::<i128>().unwrap(), [(0, 1, value)], "{written}");
    }
}

#[test]
fn a_type_that_cannot_hold_a_weight_is_refused() {
    let read = |weight: &str| ReadOptions::new().parse(format!("a,b,1\nb,c,{weight}")).unwrap();
    let errors = [
        (read("-1").edges::<u32>().unwrap_err(), "\"-1\" does not fit the type u32"),
        (read("0.5").edges::<i64>().unwrap_err(), "\"0.5\" does not fit the type i64"),
        (read("1e39").edges::<f32>().unwrap_err(), "\"1e39\" does not fit the type f32"),
        (read("1e-60").edges::<f32>().unwrap_err(), "\"1e-60\" does not fit the type f32"),
        (read("-1e-999").edges::<f64>().unwrap_err(), "\"-1e-999\" does not fit the type f64"),
        (read("16777217").edges::<f32>().unwrap_err(), "\"16777217\" does not fit the type f32"),
        (read("1e999").edges::<f64>().unwrap_err(), "\"1e999\" does not fit the type f64"),
    ];
    for (error, cause) in errors {
        assert_eq!(error.to_string(), format!("line 2: the weight {cause}"));
    }
}

#[test]
fn a_float_holds_a_whole_number_exactly_or_not_at_all() {
    let read = |weights: [&str; 2]| {
        ReadOptions::new().parse(format!("a,b,{}\nb,c,{}", weights[0], weights[1])).unwrap()
    };
    let exact = read(["-16777216", "16777218"]).edges::<f32>().unwrap();
    assert_eq!(exact, [(0, 1, -16_777_216.0), (1, 2, 16_777_218.0)]);
    assert_eq!(read(["0.1", "1.5e25"]).edges::<f64>().unwrap(), [(0, 1, 0.1), (1, 2, 1.5e25)]);
    assert!(read(["1", "123456790"]).edges::<f32>().is_err());
    assert!(read(["0.5", "-1.6777217e7"]).to_graph::<f32>().is_err());
    assert!(read(["0.5", "9007199254740993"]).edges::<f64>().is_err());
}

#[test]
fn what_is_not_a_number_is_refused() {
    for weight in ["NaN", "-inf", "12 km", "(2)", "2-", "--2", "1 2", "#DIV/0!", ".", ",", "1,2,3"]
    {
        let file = format!("from;to;km\na;b;{weight}");
        assert_errors(&ReadOptions::new(), &[(&file, "line 2, column 3: the weight")]);
    }
}

#[test]
fn one_unmistakable_value_decides_the_decimal_mark() {
    assert_edges(
        &ReadOptions::new(),
        &[
            ("a;b;1,250", "a>b:1.25"),
            ("a\tb\t1.250", "a>b:1.25"),
            ("a;b;1.250\nb;c;0.5", "a>b:1.25 b>c:0.5"),
            ("a;b;1.250\nb;c;0,5", "a>b:1250 b>c:0.5"),
            ("a\tb\t1,250\nb\tc\t0,125", "a>b:1.25 b>c:0.125"),
            ("a,b,\"1,234.5\"\nb,c,\"3,000\"", "a>b:1234.5 b>c:3000"),
            ("a;b;-1\u{a0}234,5\nb;c;1,5E-1", "a>b:-1234.5 b>c:0.15"),
        ],
    );
    assert_errors(
        &ReadOptions::new(),
        &[
            ("a;b;850\nb;c;1.250", "line 2, column 3: the weight \"1.250\" is ambiguous"),
            ("a\tb\t1,250", "the option `decimal`"),
            ("a;b;1,5\nb;c;2.5", "line 2, column 3: the weight \"2.5\" is not a number with the"),
        ],
    );
    assert_edges(&ReadOptions::new().decimal(DecimalMark::Point), &[("a;b;1.250", "a>b:1.25")]);
}

#[test]
fn a_listed_zero_is_an_edge_unless_the_caller_says_otherwise() {
    assert_edges(&ReadOptions::new(), &[("a,b,0.0\nb,c,1", "a>b:0 b>c:1")]);
    assert_edges(&ReadOptions::new().zeros(Zeros::NoEdge), &[("a,b,0.0\nb,c,1", "b>c:1")]);
}

#[test]
fn large_floats_in_a_written_table_read_back() {
    for other in [1.0, 0.5] {
        let edges = [("a", "b", 123_456_792_f32), ("c", "d", 1e30), ("e", "f", other)];
        let paths = gridpaths::NamedGraph::from_edges(edges).unwrap().floyd_warshall().unwrap();
        let mut table = Vec::new();
        gridpaths::io::write_table(&mut table, &paths).unwrap();
        let graph = ReadOptions::new().parse(table).unwrap().to_graph::<f32>().unwrap();
        assert_eq!(graph.numbered().floyd_warshall().unwrap(), *paths.numbered());
    }
}

#[test]
fn widths_keep_their_parallel_and_infinite_edges() {
    let width = |text: &str| {
        let network = gridpaths::io::ReadOptions::new().parse(text)?.to_graph::<u32>()?;
        gridpaths::widest_paths(network.numbered()).map(|paths| paths.width(0, 1))
    };
    assert_eq!(width("A,B,10\nA,B,100\n"), Ok(Some(100)));
    assert_eq!(width(",A,B\nA,inf,7\nB,,\n"), Ok(Some(7)));
    for text in ["A,B,10\nA,B,inf\n", ",A,B\nA,0,inf\nB,4,0\n"] {
        assert!(
            width(text).unwrap_err().to_string().starts_with("edge 0 -> 1 has an infinite width")
        );
    }
}
