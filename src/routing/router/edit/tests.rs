use super::*;

#[test]
fn only_an_edge_between_nodes_without_an_arc_needs_a_new_order() -> Result<(), Error> {
    let chain = SparseGraph::from_edges(200, (1..200).map(|to| (to - 1, to, 5)))?;
    let mut router = chain.router()?;
    let first = router.topology.clone().unwrap();
    for (from, to, weight, is_kept) in [(7, 8, -1, true), (9, 8, 5, true), (0, 150, 5, false)] {
        router.set_edge(from, to, weight)?;
        assert_eq!(Arc::ptr_eq(&first, router.topology.as_ref().unwrap()), is_kept);
    }
    Ok(())
}
