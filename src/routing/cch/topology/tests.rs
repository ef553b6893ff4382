use super::*;

fn streets(width: u32, length: u32) -> Topology {
    let size = width * length;
    let along = (width..size).map(|node| (node - width, node, ()));
    let across = (0..size).filter(|node| node % width > 0).map(|node| (node - 1, node, ()));
    let edges = Lists::from_edges(size as usize, along.chain(across).collect()).unwrap();
    Topology::new(&edges, &Progress::default()).unwrap().unwrap()
}

#[test]
fn chains_and_strips_have_a_low_tree() {
    for width in [1, 2, 5] {
        let height = streets(width, 20_000).height;
        assert!(height < 60 * width as usize, "{height} for a width of {width}");
    }
}

/// Going row by row would leave 64 for each node, in a tree as high as there are nodes.
#[test]
fn a_square_of_streets_gets_few_arcs() {
    let Topology { arc_count, height, .. } = streets(64, 64);
    assert!(arc_count < 20 * 64 * 64 && height < 5 * 64, "{arc_count}, {height}");
}

#[test]
fn each_part_of_the_budget_runs_out() {
    let removals = |items: usize, degree: usize, steps: usize| {
        let mut budget = Budget::new(items);
        (0..1_000_000)
            .take_while(|_| budget.pays_for(Contraction { nodes: 1, degree, steps }))
            .count()
    };
    let (few, many) = (LEAST_ITEMS, 1 << 20);
    assert_eq!(removals(few, 0, 64), few);
    assert!((4600..4700).contains(&removals(few, 10, 0)), "arcs");
    assert!((1400..1600).contains(&removals(many, 2000, 0)), "triangles");
    assert_eq!(removals(few, 181, 0), 0, "one clique");
}
