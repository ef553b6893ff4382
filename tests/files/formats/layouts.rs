//! A matrix reads the same in every layout and at every size, or is asked about while it is tiny.

use gridpaths::io::{Format, ReadOptions};
use proptest::prelude::*;

use super::{assert_edges, assert_errors};

#[derive(Clone, Copy, Debug)]
enum Side {
    Absent,
    From(usize),
    /// As R writes them.
    V,
    Words,
}

impl Side {
    fn name(self, node: usize) -> Option<String> {
        match self {
            Self::Absent => None,
            Self::From(first) => Some((first + node).to_string()),
            Self::V => Some(format!("V{}", node + 1)),
            Self::Words => Some(format!("Stop {}x", node * 7 % 307)),
        }
    }
}

/// The names along the top and down the left, the corner, and whether the size is above it.
const LAYOUTS: [(Side, Side, Option<&str>, bool); 16] = [
    (Side::From(101), Side::Absent, None, false),
    (Side::Absent, Side::From(101), None, false),
    (Side::Absent, Side::Absent, None, false),
    (Side::Absent, Side::Absent, None, true),
    (Side::From(0), Side::Absent, None, false),
    (Side::V, Side::Absent, None, false),
    (Side::Words, Side::Absent, None, false),
    (Side::Absent, Side::From(0), None, false),
    (Side::Absent, Side::Words, None, false),
    (Side::Absent, Side::Words, None, true),
    (Side::From(0), Side::From(0), Some(""), false),
    (Side::From(1), Side::From(1), Some("id"), false),
    (Side::V, Side::From(1), Some(""), false),
    (Side::Words, Side::Words, Some(""), false),
    (Side::Words, Side::Words, Some("0"), true),
    (Side::Words, Side::Words, None, false),
];

/// Past 64 nodes, the top rows are only a sample.
const LARGEST: usize = if cfg!(debug_assertions) { 130 } else { 300 };

proptest! {
    #![proptest_config(crate::seeded(if cfg!(debug_assertions) { 40 } else { 200 }))]

    #[test]
    fn every_layout(size in prop_oneof![12 => 2..12_usize, 1 => 12..=LARGEST], is_symmetric: bool, seed: u64) {
        let weight = |from: usize, to: usize| {
            let pair = if is_symmetric { from.min(to) * size + from.max(to) } else { from * size + to };
            if from == to { 0 } else { fastrand::Rng::with_seed(seed ^ pair as u64).fork().usize(2..=size + 20) }
        };
        let edges: Vec<_> = (0..size * size).map(|pair| (pair / size, pair % size)).filter(|(from, to)| from != to).map(|(from, to)| (from, to, weight(from, to))).collect();
        for layout @ (top, left, corner, has_size) in LAYOUTS {
            let header: Vec<String> = corner.map(str::to_owned).into_iter().chain((0..size).filter_map(|node| top.name(node))).collect();
            let row = |from: usize| left.name(from).into_iter().chain((0..size).map(|to| weight(from, to).to_string())).collect::<Vec<_>>().join(",");
            let lines = has_size.then(|| size.to_string()).into_iter().chain([header.join(",")]).chain((0..size).map(row));
            let file = lines.collect::<Vec<_>>().join("\n");
            let outcome = match ReadOptions::new().parse(&file) {
                Ok(network) if size > 2 || network.reading().format == Format::Table => Ok(network),
                _ if size < 4 => ReadOptions::new().format(Format::Table).parse(&file),
                refusal => refusal,
            };
            let told = ReadOptions::new().format(Format::Table).header(!matches!(top, Side::Absent));
            prop_assert!(size > 12 || told.parse(&file).and_then(|network| network.edges()) == Ok(edges.clone()), "{layout:?}");
            let found = outcome.and_then(|network| network.edges::<usize>());
            prop_assert!(found.as_ref() == Ok(&edges), "{layout:?}: {:?}", found.err());
        }
    }
}

#[test]
fn a_first_row_that_counts_may_be_names() {
    let file = "0,1,2,3\n1,0,5,9\n2,5,0,3\n3,9,3,0";
    for options in [ReadOptions::new(), ReadOptions::new().format(Format::Table)] {
        assert_errors(&options, &[(file, "the option `header`")]);
        assert_eq!(
            [true, false].map(|has| options.clone().header(has).parse(file).unwrap().node_count()),
            [3, 4]
        );
    }
}

#[test]
fn one_triangle_is_a_question_with_two_answers() {
    for chart in [",a,b,c\na,0,,\nb,5,0,\nc,9,3,0", ",a,b,c\na,,5,9\nb,,,3\nc,,,"] {
        assert_errors(&ReadOptions::new(), &[(chart, "the option `undirected`")]);
        assert_eq!(
            [true, false].map(|both| ReadOptions::new()
                .undirected(both)
                .parse(chart)
                .unwrap()
                .edge_count()),
            [6, 3]
        );
    }
}

#[test]
fn zeros_are_edges_only_beside_as_many_gaps() {
    assert_edges(
        &ReadOptions::new(),
        &[
            (",a,b,c\na,0,1,0\nb,0,0,0\nc,1,0,0", "a>b:1 c>a:1"),
            (",a,b,c\na,0,0,4\nb,,0,\nc,,,0", "a>b:0 a>c:4"),
        ],
    );
    let doubtful = [",a,b,c\na,0,7,0\nb,0,0,0\nc,,0,0", ",a,b,c\na,,1,0\nb,,,1\nc,,,"];
    assert_errors(&ReadOptions::new(), &doubtful.map(|file| (file, "the option `zeros`")));
}

#[test]
fn each_row_needs_a_name_of_its_own_if_any_has_one() {
    let cases = [
        ("a,0,5,9\n,5,0,3\nc,9,3,0", "line 2, column 1: a row of the table has no name"),
        ("a,0,5,9\na,5,0,3\nc,9,3,0", "two rows called \"a\""),
    ];
    assert_errors(&ReadOptions::new(), &cases);
}
