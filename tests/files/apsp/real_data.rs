//! Published graphs and the test files of `fast_matrix_market`, from the folder `GRIDPATHS_DATA`.

use std::path::PathBuf;

use gridpaths::io;

use super::{apsp_file, summary};

fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("GRIDPATHS_DATA").expect("set GRIDPATHS_DATA")).join(path)
}

fn graph(name: &str, flags: &[&str]) -> Result<String, String> {
    apsp_file(&data("graphs").join(name), flags)
}

#[test]
#[ignore = "needs GRIDPATHS_DATA"]
fn each_graph_gives_its_known_summary() {
    let london = ["--undirected", "--columns", "station1,station2,time"];
    let cases: [(&str, &[&str], String); 6] = [
        ("rome99.gr", &[], summary(3353, 11_239_256, "77403", "14310.52110")),
        ("flights.csv", &[], summary(3214, 10_030_049, "42065", "9947.631390")),
        ("USpowerGrid_4941.mtx", &[], summary(4941, 24_408_540, "46", "18.98918542")),
        ("USAir97.mtx", &[], summary(332, 109_892, "0.9623", "0.2258731191")),
        ("facebook_combined.txt", &["--undirected"], summary(4039, 16_309_482, "8", "3.692506850")),
        ("london.connections.csv", &london, summary(302, 90_902, "108", "33.51484016")),
    ];
    for (name, flags, expected) in cases {
        assert_eq!(graph(name, flags), Ok(expected), "{name}");
    }
}

#[test]
#[ignore = "needs GRIDPATHS_DATA"]
fn known_routes_are_made_of_the_files_edges() {
    for (name, from, to, distance) in
        [("flights.csv", "ICN", "GRU", 18321), ("rome99.gr", "1", "3353", 30305)]
    {
        let screen = graph(name, &["--path", from, to]).unwrap();
        let (_, route) =
            screen.split_once(&format!("distance: {distance}\nroute: ")).expect(&screen);
        let stops: Vec<&str> = route.trim_end().split(" -> ").collect();
        assert_eq!((stops[0], stops[stops.len() - 1]), (from, to));
        assert_eq!(
            total_weight(io::read(data("graphs").join(name)).as_ref().unwrap(), &stops),
            distance
        );
    }
}

#[test]
#[ignore = "needs GRIDPATHS_DATA"]
fn files_with_four_columns_ask_which_to_use() {
    for (name, last) in
        [("london.connections.csv", "time"), ("soc-sign-bitcoinotc.csv", "1289241911.72836")]
    {
        let message = graph(name, &[]).unwrap_err();
        assert!(message.contains("ambiguous") && message.contains("--columns"), "{message}");
        assert!(message.contains(&format!("4 \"{last}\"")), "{message}");
    }
}

#[test]
#[ignore = "needs GRIDPATHS_DATA"]
fn the_bitcoin_network_has_a_negative_cycle() {
    let name = "soc-sign-bitcoinotc.csv";
    let message = graph(name, &["--columns", "1,2,3"]).unwrap_err();
    let lap: Vec<&str> =
        message.strip_prefix("negative cycle: ").expect(&message).split(" -> ").collect();
    let network =
        io::ReadOptions::new().columns([1, 2, 3]).read(data("graphs").join(name)).unwrap();
    assert_eq!((network.node_count(), lap.first()), (5881, lap.last()));
    assert!(total_weight(&network, &lap) < 0);
}

fn total_weight(network: &io::Network, stops: &[&str]) -> i32 {
    let graph = network.to_graph::<i32>().unwrap();
    let node = |name: &str| graph.labels().node(name).unwrap();
    stops.windows(2).map(|leg| graph.numbered().edge(node(leg[0]), node(leg[1])).unwrap()).sum()
}

#[test]
#[ignore = "needs GRIDPATHS_DATA"]
fn each_matrix_market_file_gives_its_answer_or_its_error() {
    let no_pairs = summary(3, 0, "none", "none");
    let star = summary(3, 6, "30", "20.00000000");
    let mut checked = 0;
    for entry in data("matrix-market").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let Some(name) = path.file_name().unwrap().to_str().unwrap().strip_suffix(".mtx") else {
            continue;
        };
        let expected = match name {
            "array_skew-symmetric" => Err("negative cycle: 1 -> 2 -> 3 -> 1".to_owned()),
            "array_symmetric" | "array_symmetric_general" => Ok(summary(3, 6, "44", "33.00000000")),
            "coordinate_skew_symmetric_row" | "coordinate_skew_symmetric_row_general" => {
                Ok(summary(3, 6, "20", "0.000000000"))
            }
            "coordinate_symmetric_row"
            | "coordinate_symmetric_row_general"
            | "matrix_coordinate_real_symmetric" => Ok(star.clone()),
            "matrix_array_integer_general" | "matrix_array_real_general" => {
                Err("line 2: a 3 x 2 matrix is not square, so it is not a graph".to_owned())
            }
            "matrix_coordinate_pattern_symmetric" => Ok(summary(3, 6, "2", "1.333333333")),
            "matrix_coordinate_integer_general"
            | "matrix_coordinate_pattern_general"
            | "matrix_coordinate_real_general"
            | "windows_newlines" => Ok(no_pairs.clone()),
            _ if name.starts_with("nist_ex1") => Err("negative cycle: 4 -> 4".to_owned()),
            _ => panic!("{name} has no expected answer"),
        };
        assert_eq!(apsp_file(&path, &[]), expected, "{name}");
        checked += 1;
    }
    assert_eq!(checked, 18);
}

#[test]
#[ignore = "needs GRIDPATHS_DATA"]
fn matrix_market_files_equal_their_expansions() {
    let read = |name: &str| {
        io::read(data(&format!("matrix-market/{name}.mtx"))).unwrap().to_graph::<f64>().unwrap()
    };
    for name in ["array_symmetric", "coordinate_symmetric_row", "coordinate_skew_symmetric_row"] {
        assert_eq!(read(name), read(&format!("{name}_general")), "{name}");
    }
    assert_eq!(read("nist_ex1").numbered().edge(3, 1), Some(250.5));
    for name in ["nist_ex1_freeformat", "nist_ex1_more_freeformat"] {
        assert_eq!(read(name), read("nist_ex1"), "{name}");
    }
}

#[test]
#[ignore = "needs GRIDPATHS_DATA"]
fn bremen_has_its_summary_and_a_router_that_agrees_with_its_searches()
-> Result<(), gridpaths::Error> {
    let screen = graph("bremen_time.gr", &["--path", "1", "2"]).unwrap();
    assert!(screen.starts_with(&summary(40461, 1_142_082_298, "70500960", "1265423.431")));

    let roads = io::read(data("graphs/bremen_time.gr"))?.to_sparse::<u32>()?;
    let (router, stops) = (roads.router()?, roads.labels().iter().step_by(400).collect::<Vec<_>>());
    let table = router.table(&stops, &stops)?;
    for (row, &from) in stops.iter().enumerate() {
        let tree = roads.search([from])?;
        for (col, &to) in stops.iter().enumerate() {
            let weigh = |route: Vec<String>| {
                route.windows(2).map(|leg| router.edge(&leg[0], &leg[1]).unwrap().unwrap()).sum()
            };
            assert_eq!(
                [table[(row, col)], router.path(from, to)?.map(weigh)],
                [tree.distance(to)?; 2]
            );
        }
    }
    Ok(())
}

/// The answers are igraph's.
#[test]
#[ignore = "needs GRIDPATHS_DATA"]
fn known_alternatives_and_most_central_nodes() -> Result<(), gridpaths::Error> {
    let flights = io::read(data("graphs/flights.csv"))?.to_sparse::<u32>()?;
    let totals = flights.simple_paths("ICN", "GRU")?.map(|route| route.map(|route| route.total));
    assert!(totals.take(4).eq([18321, 18327, 18327, 18328].map(Ok)));
    let facebook = io::read(data("graphs/facebook_combined.txt"))?.to_sparse()?.to_undirected()?;
    for (graph, name, expected) in
        [(flights, "KEF", 688_856.533_3), (facebook, "107", 7_833_120.289)]
    {
        let shares = graph.labels().iter().zip(graph.betweenness()?);
        let (label, share) = shares.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        assert!(label == name && (share - expected).abs() < 1e-3, "{label}: {share}");
    }
    Ok(())
}

#[test]
#[ignore = "needs GRIDPATHS_DATA"]
fn each_task_of_a_schedule_in_tenths_can_be_fixed_in_turn() -> Result<(), gridpaths::Error> {
    let lags = io::read(data("graphs/ubo100_lags.csv"))?.to_graph::<i32>()?;
    let tenths = lags.edges().map(|(from, to, lag)| (from, to, f64::from(lag) / 10.0));
    let unfixed = gridpaths::NamedGraph::from_edges(tenths)?.floyd_warshall()?;
    let (whole, mut schedule) = (lags.floyd_warshall()?, unfixed.clone());
    for task in (1..=101).map(|task: usize| task.to_string()) {
        let earliest = f64::from(-whole.distance(&task[..], "0")?.unwrap()) / 10.0;
        for paths in [&mut unfixed.clone(), &mut schedule] {
            let start = -paths.distance(&task[..], "0")?.unwrap();
            assert!((start - earliest).abs() < 1e-12, "{task}: {start}");
            assert!(paths.add_edge("0", &task, start - 1e-6).is_err());
            paths.add_edge("0", &task, start)?;
        }
    }
    Ok(())
}

/// Its minutes must tie as the same in whole hundredths do.
#[test]
#[ignore = "needs GRIDPATHS_DATA"]
fn a_network_with_roads_of_no_length_has_its_betweenness() -> Result<(), gridpaths::Error> {
    let file = io::ReadOptions::new().columns(["from", "to", "minutes"]);
    let roads = file.read(data("graphs/chicago_sketch.csv"))?.to_sparse::<f64>()?;
    let hundredths = roads.edges().map(|(from, to, minutes)| (from, to, (minutes * 100.0).round()));
    let exact = gridpaths::SparseGraph::from_named_edges(hundredths)?;
    let (shares, exact_shares) = (roads.betweenness()?, exact.betweenness()?);
    for (label, share) in roads.labels().iter().zip(shares) {
        assert!((share - exact_shares[exact.labels().node(label)?]).abs() < 1e-6, "{label}");
        // A zone is a dead end.
        assert!(label.parse::<u32>().unwrap() > 387 || share == 0.0);
    }
    Ok(())
}
