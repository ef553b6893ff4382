//! Prints the distances of a four-node graph, and one of its routes.

use gridpaths::{Error, Graph, floyd_warshall};

fn main() -> Result<(), Error> {
    let graph = Graph::from_rows([
        [Some(0), Some(5), None, Some(8)],
        [Some(7), Some(0), Some(9), None],
        [Some(2), None, Some(0), Some(4)],
        [None, None, Some(3), Some(0)],
    ])?;
    let paths = floyd_warshall(&graph)?;
    println!("{paths}");

    let (from, to) = (3, 1);
    if let (Some(route), Some(distance)) = (paths.path(from, to), paths.distance(from, to)) {
        println!("\nroute from {from} to {to}: {route:?}, distance {distance}");
    }
    Ok(())
}
