//! Routes and tables between chosen nodes, with the matrix and without.

use std::fmt::Write as _;
use std::fs;

use super::apsp_text;

const TOWNS: &str = "from,to,km\nBern,Zürich,5\nZürich,\"Olten, Bhf\",2\nBern,7,1\n";

fn table(graph: &str, stops: impl AsRef<[u8]>) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let [list, out] = ["stops.txt", "table.csv"].map(|name| folder.path().join(name));
    fs::write(&list, stops).unwrap();
    apsp_text(graph, &["--stops", list.to_str().unwrap(), "--out", out.to_str().unwrap()])?;
    Ok(fs::read_to_string(out).unwrap())
}

#[test]
fn stops_are_read_as_people_save_them() {
    let expected = Ok("\u{feff},Zürich,Bern,7\nZürich,0,,\nBern,5,0,1\n7,,,0\n".to_owned());
    for stops in [
        "Zürich\nBern\n7",
        "\u{feff}Zürich\r\n\r\n \"Bern\" \r\n7.0\r\n",
        "# Monday\nZU\u{308}RICH;\n;\nbern;\n7;\nBern;",
        "Zürich, Bern, 7",
        "Zürich Bern 7\n",
    ] {
        assert_eq!(table(TOWNS, stops), expected, "{stops:?}");
    }
    let utf16: Vec<u8> =
        "\u{feff}Zürich\rBern\r7".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(table(TOWNS, utf16), expected);
    assert_eq!(table(TOWNS, "Olten, Bhf").unwrap(), ",\"Olten, Bhf\"\n\"Olten, Bhf\",0\n");
}

#[test]
fn a_line_that_is_not_one_node_is_named() {
    for (stops, cause) in [
        ("stop\nBern", "line 1: no node is labelled \"stop\""),
        ("Bern\nZürich,7", "line 2: no node is labelled \"Zürich,7\""),
        ("\n\n", "lists no node"),
    ] {
        let message = table(TOWNS, stops).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_graph_too_big_for_a_matrix_has_routes_and_tables() {
    let graph = "p sp 100000000 2\na 5 70 3\na 70 99999999 4\n";
    let screen = apsp_text(graph, &["--path", "5", "99999999"]).unwrap();
    assert!(screen.ends_with("distance: 7\nroute: 5 -> 70 -> 99999999\n"), "{screen}");
    assert!(
        apsp_text(graph, &["--path", "5", "80000000"])
            .unwrap()
            .ends_with("no route: 5 -> 80000000\n")
    );
    assert_eq!(table(graph, "70\n5\n6").unwrap(), ",70,5,6\n70,0,,\n5,3,0,\n6,,,0\n");
    let folder = tempfile::tempdir().unwrap();
    let whole = apsp_text(graph, &["--out", folder.path().join("all.csv").to_str().unwrap()]);
    assert!(whole.unwrap_err().contains("--stops"));
}

#[test]
fn a_route_does_not_wait_for_the_summary_of_a_huge_graph() {
    let mut chain = "p sp 80001 80000\n".to_owned();
    (1..=80_000).for_each(|node| writeln!(chain, "a {node} {} 2", node + 1).unwrap());
    assert_eq!(
        apsp_text(&chain, &["--path", "8", "10"]).unwrap(),
        "distance: 4\nroute: 8 -> 9 -> 10\n"
    );
}
