//! Graph files in XML, in the forms of the programs that write them.

use gridpaths::io::ReadOptions;

use super::{assert_edges, assert_errors};

fn file(keys: &str, direction: &str, edges: &str) -> String {
    format!(
        "<?xml version='1.0' encoding='utf-8'?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n\
         {keys}\n<graph edgedefault=\"{direction}\">\n<node id=\"a\"/><node id=\"b &amp; c\"/>\n{edges}\n</graph></graphml>"
    )
}

fn key(id: &str, name: &str, kind: &str) -> String {
    format!("<key id=\"{id}\" for=\"edge\" attr.name=\"{name}\" attr.type=\"{kind}\"/>")
}

fn edge(data: &[(&str, &str)]) -> String {
    let data: Vec<_> =
        data.iter().map(|(id, value)| format!("<data key=\"{id}\">{value}</data>")).collect();
    format!("<edge source=\"a\" target=\"b &amp; c\">{}</edge>", data.concat())
}

#[test]
fn the_weight_and_direction_are_those_declared() {
    let default = "<key id=\"w\" for=\"edge\" attr.name=\"weight\" attr.type=\"double\"><default>7</default></key>";
    let one_way = "<edge source=\"a\" target=\"b &amp; c\" directed=\"true\"/>";
    assert_edges(
        &ReadOptions::new(),
        &[
            (
                &file(&key("d0", "weight", "double"), "directed", &edge(&[("d0", "2.5")])),
                "a>b & c:2.5",
            ),
            (&file("", "undirected", &edge(&[])), "a>b & c:1 b & c>a:1"),
            (&file("", "undirected", one_way), "a>b & c:1"),
            (&file(default, "directed", &edge(&[])), "a>b & c:7"),
        ],
    );
}

#[test]
fn numbers_stored_as_strings_are_chosen_by_name() {
    let keys = [
        key("d0", "length", "string"),
        key("d1", "travel_time", "string"),
        key("d2", "osmid", "string"),
    ];
    let streets =
        file(&keys.concat(), "directed", &edge(&[("d0", "8.5"), ("d1", "2"), ("d2", "[1, 2]")]));
    assert_errors(
        &ReadOptions::new().columns(["target", "source"]),
        &[(&streets, "the ends are fixed")],
    );
    assert_errors(&ReadOptions::new(), &[(&streets, "the option `columns`")]);
    assert_edges(
        &ReadOptions::new().columns(["source", "target", "length"]),
        &[(&streets, "a>b & c:8.5")],
    );
    assert_edges(&ReadOptions::new().columns(["source", "target"]), &[(&streets, "a>b & c:1")]);
}

#[test]
fn the_attribute_weight_outranks_names_like_it() {
    let both = file("", "directed", &edge(&[("edge_weight", "2"), ("weight", "3")]));
    assert_edges(&ReadOptions::new(), &[(&both, "a>b & c:3")]);
}

#[test]
fn a_file_that_is_cut_short_or_has_hyperedges_is_refused() {
    let whole = file("", "directed", &edge(&[]));
    let start = whole.find("<graph ").unwrap();
    assert!((start..whole.len()).all(|end| ReadOptions::new().parse(&whole[..end]).is_err()));
    assert_errors(&ReadOptions::new(), &[(&file("", "directed", "<hyperedge/>"), "hyperedge")]);
}

#[test]
fn spaces_around_an_id_do_not_make_another_node() {
    let file = r#"<graphml><graph><node id="a"/><edge source="a " target=" b"/></graph></graphml>"#;
    let network = gridpaths::io::ReadOptions::new().parse(file).unwrap();
    assert_eq!((network.node_count(), &*network.name(1)), (2, "b"));
}

#[test]
fn values_outside_the_specification_are_errors() {
    let nested = "<node id='n'><graph>".repeat(200);
    assert_errors(
        &ReadOptions::new(),
        &[
            (&file("", "Undirected", ""), "line 4: edgedefault must be directed or undirected"),
            (&file("", "directed", &edge(&[("w", "&five;")])), "malformed"),
            (&file("", "directed", &nested), "nested over 100 deep"),
        ],
    );
}
