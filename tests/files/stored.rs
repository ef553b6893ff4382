//! Saving and loading with serde.

use gridpaths::{Checked, Error, Graph, Grid, ShortestPaths, SparseGraph, Weight, widest_paths};
use proptest::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

const GRAPH: &str = include_str!("fixtures/graph_v1.json");
const GRAPH_V2: &str = include_str!("fixtures/graph_v2.json");
const NAMED: &str = include_str!("fixtures/named_sparse_graph_v1.json");
const GRID: &str = include_str!("fixtures/grid_v1.json");
const PATHS: &str = include_str!("fixtures/shortest_paths_v1.json");

fn save(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap()
}

fn round_trip<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&save(value)).unwrap()
}

type Answers<W> = Vec<(Option<W>, Option<Vec<usize>>)>;

fn answers<W: Weight>(paths: &ShortestPaths<W>) -> Answers<W> {
    let nodes = 0..paths.node_count();
    let pairs = nodes.clone().flat_map(|from| nodes.clone().map(move |to| (from, to)));
    pairs.map(|(from, to)| (paths.distance(from, to), paths.path(from, to))).collect()
}

#[test]
fn the_stored_forms_are_those_of_the_fixtures() -> Result<(), Error> {
    let graph = Graph::from_edges(4, [(0, 1, 5), (0, 2, 9), (1, 2, -2)])?;
    let grid = Grid::from_vec(2, 2, vec![1.5, f64::INFINITY, 0.0, -2.0])?;
    let paths = graph.floyd_warshall()?;
    assert_eq!([save(&graph), save(&grid), save(&paths)], [GRAPH, GRID, PATHS].map(str::trim_end));

    assert_eq!(serde_json::from_str::<Graph<i32>>(GRAPH).unwrap(), graph);
    assert_eq!(serde_json::from_str::<Grid<f64>>(GRID).unwrap(), grid);
    assert_eq!(answers(&serde_json::from_str(PATHS).unwrap()), answers(&paths));
    Ok(())
}

#[test]
fn a_sparse_graph_has_the_form_of_a_graph_or_else_its_labels() -> Result<(), Error> {
    let sparse: SparseGraph<i32> = serde_json::from_str(GRAPH).unwrap();
    assert_eq!(save(&sparse), GRAPH.trim_end());
    let named = sparse.with_labels(["a", "b", "c", "d"].map(str::to_owned))?;
    assert_eq!(save(&named), NAMED.trim_end());
    assert_eq!(round_trip(&named), named);

    let parallel = SparseGraph::from_edges(1 << 18, [(9, 1, 0.1), (9, 1, 0.3), (9, 1, 0.2)])?;
    assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&parallel).unwrap()), Ok(parallel));
    assert_refused::<SparseGraph<i32, gridpaths::Labels<String>>>(
        NAMED,
        &[
            ("\"d\"", "\"a\"", "both labelled"),
            ("[1,2,", "[1,4,", "out of range"),
            (":1", ":2", "version 2"),
        ],
    );
    Ok(())
}

#[test]
fn any_weight_and_any_cell_round_trips() -> Result<(), Error> {
    let extremes = Graph::from_edges(3, [(0, 1, u128::MAX), (1, 2, 0)])?;
    assert_eq!(round_trip(&extremes.floyd_warshall()?).distance(0, 2), Some(u128::MAX));
    let pairs = Graph::from_edges(2, [(0, 1, (Checked(1_i8), 0.5))])?;
    assert_eq!(round_trip(&pairs), pairs);
    assert_eq!(round_trip(&Graph::<u8>::new(0)?.floyd_warshall()?).node_count(), 0);

    let words = Grid::from_vec(1, 2, vec![Some("inf".to_owned()), None])?;
    assert_eq!(round_trip(&words), words);
    let singles = Grid::from_vec(1, 3, vec![7.038_531e-26, f32::NEG_INFINITY, f32::MAX])?;
    assert_eq!(round_trip(&singles), singles);
    assert!(round_trip(&Grid::from_vec(1, 1, vec![f64::NAN])?)[(0, 0)].is_nan());
    Ok(())
}

#[track_caller]
fn assert_refused<T: DeserializeOwned>(stored: &str, damages: &[(&str, &str, &str)]) {
    for &(good, bad, cause) in damages {
        assert!(stored.contains(good), "the fixture has no {good}");
        let Err(error) = serde_json::from_str::<T>(&stored.replacen(good, bad, 1)) else {
            panic!("{bad} in place of {good} was loaded");
        };
        assert!(error.to_string().contains(cause), "{bad} gave: {error}");
    }
}

#[test]
fn damaged_data_is_refused() {
    let newer = ("\"version\":1", "\"version\":2", "format version 2");
    assert_refused::<Graph<i32>>(
        GRAPH,
        &[
            newer,
            ("[1,2,-2]", "[1,4,-2]", "node 4 is out of range"),
            (":4", ":4000000000", "too large"),
            ("\"version\":1,", "", "missing field `version`"),
        ],
    );
    assert_refused::<Grid<f32>>(
        GRID,
        &[
            newer,
            ("\"rows\":2", "\"rows\":3", "3"),
            ("\"inf\"", "null", "expected a number"),
            ("1.5", "1e39", "expected an f32"),
        ],
    );
    assert_refused::<ShortestPaths<i32>>(
        PATHS,
        &[
            newer,
            ("[0,5,3,null]", "[0,5,3]", "row 0"),
            ("[1,2]]", "[1,9]]", "9"),
            (",[1,2]]", "]", "route"),
            ("[0,5,3,null]", "[0,5,4,null]", "route"),
            ("[0,5,3,null]", "[0,5,3,1]", "route"),
        ],
    );
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn loaded_paths_give_the_same_answers(
        edges in prop::collection::vec((0..7_usize, 0..7_usize, 0..4_i32), 0..20),
        heights in prop::collection::vec(0..30_i32, 7),
    ) {
        // Heights make edges negative without making a cycle so, and zeros make ties.
        let tilted = edges.iter().map(|&(a, b, weight)| (a, b, weight + heights[b] - heights[a]));
        let graph = Graph::from_edges(7, tilted.clone())?;
        prop_assert_eq!(&round_trip(&graph), &graph);
        let paths = graph.floyd_warshall()?;
        prop_assert_eq!(answers(&round_trip(&paths)), answers(&paths));

        let tenths = tilted.map(|(from, to, weight)| (from, to, f64::from(weight) / 10.0));
        let paths = Graph::from_edges(7, tenths)?.floyd_warshall()?;
        prop_assert_eq!(answers(&round_trip(&paths)), answers(&paths));
    }

    #[test]
    fn whatever_loads_has_routes_that_sum_to_its_distances(
        edits in prop::collection::vec((any::<prop::sample::Index>(), b'0'..=b'5'), 1..3),
    ) {
        let mut bytes = PATHS.as_bytes().to_vec();
        let digits: Vec<usize> =
            (0..bytes.len()).filter(|&at| bytes[at].is_ascii_digit()).collect();
        for (place, digit) in edits {
            bytes[*place.get(&digits)] = digit;
        }
        if let Ok(paths) = serde_json::from_slice::<ShortestPaths<i32>>(&bytes) {
            for (distance, route) in answers(&paths) {
                let sum = |route: Vec<usize>| {
                    route.windows(2).map(|leg| paths.distance(leg[0], leg[1])).sum()
                };
                prop_assert_eq!(route.and_then(sum), distance);
            }
        }
    }
}

#[test]
fn stored_pairs_may_differ_by_rounding_only() {
    let load = |far: &str| {
        let distances = format!("[[[0,0],[1,0.1],{far}],[null,[0,0],[1,0.2]],[null,null,[0,0]]]");
        let json =
            format!(r#"{{"version":1,"distances":{distances},"route_edges":[[0,1],[1,2]]}}"#);
        serde_json::from_str::<ShortestPaths<(u8, f64)>>(&json).map(|paths| paths.distance(0, 2))
    };
    assert_eq!(load("[2,0.3]").unwrap(), Some((2, 0.3)));
    assert!(load("[2,0.300001]").is_err() && load("[3,0.3]").is_err());
}

/// Through a text format and a binary one.
fn copies<T: Serialize + DeserializeOwned>(value: &T) -> [T; 2] {
    [round_trip(value), postcard::from_bytes(&postcard::to_allocvec(value).unwrap()).unwrap()]
}

#[test]
fn parallel_and_infinite_widths_are_stored() -> Result<(), Error> {
    let mut graph = Graph::from_edges(3, [(0, 1, 10.0), (0, 1, 100.0), (0, 1, 50.0)])?;
    assert_eq!(save(&graph), r#"{"version":1,"node_count":3,"edges":[[0,1,10.0],[0,1,100.0]]}"#);
    for (copy, _) in copies(&(graph.clone(), 7_u8)) {
        assert_eq!((copy.edge(0, 1), widest_paths(&copy)?.width(0, 1)), (Some(10.0), Some(100.0)));
    }
    graph.add_edge(1, 2, f64::INFINITY)?;
    assert_eq!(save(&graph), GRAPH_V2.trim_end());
    for copy in copies(&graph) {
        assert_eq!(copy, graph);
        assert_eq!(widest_paths(&copy).unwrap_err(), widest_paths(&graph).unwrap_err());
    }
    let damages = [
        (":2", ":3", "format version 2"),
        (":2", ":4", "format version 4"),
        ("[1,2]]", "[1,3]]", "node 3 is out of range"),
    ];
    assert_refused::<Graph<f64>>(GRAPH_V2, &damages);
    Ok(())
}

#[test]
fn paths_of_an_opaque_type_that_rounds_load_back() -> Result<(), Error> {
    #[derive(Clone, Debug, PartialEq, PartialOrd, Serialize, serde::Deserialize)]
    struct Km(f64);

    impl Weight for Km {
        fn zero() -> Self {
            Self(0.0)
        }

        fn checked_add(&self, other: &Self) -> Option<Self> {
            Some(Self(self.0 + other.0))
        }
    }

    let chain = Graph::from_edges(4, [(0, 1, Km(0.1)), (1, 2, Km(0.2)), (2, 3, Km(0.3))])?;
    let paths = chain.floyd_warshall()?;
    assert_eq!(answers(&round_trip(&paths)), answers(&paths));

    // The three edges add up to either of these, by the order.
    let load = |far: &str| {
        let distances =
            format!("[[0,0.1,0.3,{far}],[null,0,0.2,0.5],[null,null,0,0.3],[null,null,null,0]]");
        let json =
            format!(r#"{{"version":1,"distances":{distances},"route_edges":[[0,1],[1,2],[2,3]]}}"#);
        serde_json::from_str::<ShortestPaths<Km>>(&json)
            .ok()
            .map(|paths| (paths.distance(0, 3), paths.path(0, 3)))
    };
    for far in [0.6, 0.600_000_000_000_000_1] {
        assert_eq!(load(&far.to_string()), Some((Some(Km(far)), Some(vec![0, 1, 2, 3]))));
    }
    assert_eq!(load("0.600001"), None);
    Ok(())
}

#[test]
fn edges_keep_their_numbers() {
    use gridpaths::{Labels, SparseGraph};

    let edges = [(2, 1, 1.0), (0, 2, f64::INFINITY), (1, 1, 3.0), (1, 0, 2.0)];
    let graph = SparseGraph::from_edges(3, edges).unwrap().to_undirected().unwrap();
    let text = serde_json::to_string(&graph).unwrap();
    let edges = r#""edges":[[2,1,1.0],[1,1,3.0],[1,0,2.0],[1,2,1.0],[0,1,2.0]]"#;
    assert_eq!(
        text,
        format!(r#"{{"version":3,"node_count":3,{edges},"unused_numbers":[[1,1],[5,2]]}}"#)
    );
    assert_eq!(serde_json::from_str::<Graph<f64>>(&text).unwrap(), graph.to_graph().unwrap());
    assert!(serde_json::from_str::<SparseGraph<f64>>(&text.replace("[5,2]", "[9,2]")).is_err());
    let binary = postcard::from_bytes(&postcard::to_allocvec(&graph).unwrap()).unwrap();
    for loaded in [serde_json::from_str::<SparseGraph<f64>>(&text).unwrap(), binary] {
        let tree = loaded.search([0]).unwrap();
        assert_eq!((&loaded, tree.parent_edge(1), tree.parent_edge(2)), (&graph, Some(7), Some(4)));
    }

    let named = graph.with_labels(['a', 'b', 'c']).unwrap();
    let binary = postcard::from_bytes(&postcard::to_allocvec(&named).unwrap()).unwrap();
    let text = serde_json::to_string(&named).unwrap();
    for loaded in [serde_json::from_str::<SparseGraph<f64, Labels<char>>>(&text).unwrap(), binary] {
        assert_eq!(loaded.search(['a']).unwrap().parent_edge('b'), Ok(Some(7)));
    }
}

#[test]
fn the_edges_of_a_file_go_by_their_rows() {
    let options = gridpaths::io::ReadOptions::new().undirected(true);
    let roads = options
        .parse("from,to,km\na,a,1\nb,c,inf\nb,a,4\nb,c,2\n")
        .unwrap()
        .to_sparse::<u32>()
        .unwrap();
    let tree = roads.search(["a"]).unwrap();
    assert_eq!((tree.parent_edge("b"), tree.parent_edge("c")), (Ok(Some(4 + 2)), Ok(Some(3))));
}
