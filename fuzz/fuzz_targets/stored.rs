#![no_main]

use std::fmt::Debug;

use gridpaths::{Graph, Grid, ShortestPaths, Weight};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(graph) = serde_json::from_slice::<Graph<i8>>(bytes) {
        assert_eq!(graph.edges().count(), graph.edge_count());
    }
    if let Ok(grid) = serde_json::from_slice::<Grid<f32>>(bytes) {
        let saved = serde_json::to_string(&grid).unwrap();
        let loaded: Grid<f32> = serde_json::from_str(&saved).unwrap();
        assert_eq!(serde_json::to_string(&loaded).unwrap(), saved);
        if let Ok(Some(path)) = grid.min_path() {
            assert_eq!(path.cells.len(), grid.rows() + grid.cols() - 1);
        }
    }
    if let Ok(paths) = serde_json::from_slice(bytes) {
        check_paths::<i8>(paths, 1);
    }
    if let Ok(paths) = serde_json::from_slice(bytes) {
        check_paths::<f64>(paths, 0.5);
    }
});

/// Whatever loads can be walked, before and after an update.
fn check_paths<W: Weight + Debug>(mut paths: ShortestPaths<W>, weight: W) {
    check_routes(&paths);
    if paths.add_edge(paths.node_count().saturating_sub(1), 0, weight).is_ok() {
        check_routes(&paths);
    }
}

fn check_routes<W: Weight + Debug>(paths: &ShortestPaths<W>) {
    for from in 0..paths.node_count() {
        for to in 0..paths.node_count() {
            let ends = paths.path(from, to).map(|route| {
                assert!(route.len() <= paths.node_count());
                (route[0], route[route.len() - 1])
            });
            assert_eq!(ends, paths.distance(from, to).map(|_| (from, to)));
        }
    }
}
