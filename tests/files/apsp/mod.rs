//! The `apsp` example, from its arguments to what it prints and writes.

// Compiled in, because cargo does not rebuild an example for a test that runs it.
mod cases;
#[path = "../../../examples/apsp/command/mod.rs"]
mod command;
mod real_data;
mod stops;

use std::fmt::Write as _;
use std::fs;
use std::path::Path;

use clap::Parser;

/// The report, and the notes beside it.
fn apsp_piped(arguments: &[&str], mut piped: &[u8]) -> Result<(String, String), String> {
    let arguments = command::Arguments::try_parse_from([&["apsp"], arguments].concat()).unwrap();
    let (mut screen, mut notes) = (Vec::new(), Vec::new());
    let streams = command::Streams { piped: &mut piped, screen: &mut screen, notes: &mut notes };
    command::run(&arguments, streams)?;
    Ok((String::from_utf8(screen).unwrap(), String::from_utf8(notes).unwrap()))
}

fn apsp(arguments: &[&str]) -> Result<String, String> {
    apsp_piped(arguments, b"").map(|(screen, _)| screen)
}

fn apsp_file(file: &Path, flags: &[&str]) -> Result<String, String> {
    apsp(&[&[file.to_str().unwrap()], flags].concat())
}

fn apsp_text(content: &str, flags: &[&str]) -> Result<String, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, content).unwrap();
    apsp_file(file.path(), flags)
}

fn summary(nodes: usize, pairs: u64, diameter: &str, mean: &str) -> String {
    format!(
        "nodes: {nodes}\nreachable pairs: {pairs}\ndiameter: {diameter}\nmean distance: {mean}\n"
    )
}

#[test]
fn without_a_file_it_solves_the_built_in_network() {
    let screen = apsp(&["--path", "Geneva", "Lugano"]).unwrap();
    assert!(screen.starts_with("nodes: 7\nreachable pairs: 42\ndiameter: 299\n"), "{screen}");
    let route = "Geneva -> Lausanne -> Bern -> Zurich -> Lucerne -> Lugano";
    assert!(screen.ends_with(&format!("distance: 299\nroute: {route}\n")), "{screen}");
}

#[test]
fn the_summary_is_exact_for_every_size_and_sign_of_weight() {
    let cases = [
        ("a b 1\nb c 2", summary(3, 3, "3", "2.000000000")),
        ("a b -1\nb c -2", summary(3, 3, "-1", "-2.000000000")),
        ("a b 0", summary(2, 1, "0", "0.000000000")),
        ("a a 4", summary(1, 0, "none", "none")),
        ("p sp 0 0", summary(0, 0, "none", "none")),
        ("a b 0.1\nb c 0.2", summary(3, 3, "0.3", "0.2000000000")),
        ("a b 2000000000\nb c 2000000000", summary(3, 3, "4000000000", "2666666667")),
        ("a b 9007199254740993", summary(2, 1, "9007199254740993", "9.007199255e15")),
        (
            "a b 18446744073709551615\nb c 2",
            summary(3, 3, "18446744073709551617", "1.229782938e19"),
        ),
    ];
    for (file, expected) in cases {
        assert_eq!(apsp_text(file, &[]), Ok(expected), "{file}");
    }
    let past_f64 = apsp_text("a b 1.5e308\na c 1.5e308", &[]).unwrap();
    assert!(past_f64.ends_with("mean distance: 1.500000000e308\n"), "{past_f64}");
}

#[test]
fn a_large_sparse_graph_is_summarised_without_its_matrix() {
    let (side, nodes) = (12, 100_000_000);
    let mut file = format!("p edge {nodes} {}\n", 2 * side * (side - 1));
    for (along, across) in
        (0..side - 1).flat_map(|along| (0..side).map(move |across| (along, across)))
    {
        let node = |row: usize, col: usize| 1000 * (row * side + col + 1);
        writeln!(file, "e {} {}", node(along, across), node(along + 1, across)).unwrap();
        writeln!(file, "e {} {}", node(across, along), node(across, along + 1)).unwrap();
    }
    // The mean distance in a square grid is two thirds of its side.
    assert_eq!(apsp_text(&file, &[]), Ok(summary(nodes, 144 * 143, "22", "8.000000000")));
}

#[test]
fn errors_use_the_files_names_and_the_commands_flags() {
    let cases: [(&str, &[&str], &str); 7] = [
        ("in x 1\nx y 2\ny x -3", &[], "negative cycle: x -> y -> x"),
        ("p sp 9000 2\na 70 8000 1\na 8000 70 -2", &[], "negative cycle: 70 -> 8000 -> 70"),
        ("a b 1e308\nb c 1e308", &[], "the distance a -> c overflows"),
        ("a b", &["--path", "a", "z"], "no node is labelled \"z\""),
        ("1,2,3,4", &[], "the option `--columns`"),
        ("a,b,x", &[], "the option `--no-edge`"),
        (",a,b\na,0,0\nb,1,0", &[], "the option `--zeros`"),
    ];
    for (file, flags, expected) in cases {
        let message = apsp_text(file, flags).unwrap_err();
        assert!(message.contains(expected), "{file:?} gave: {message}");
    }
}

#[test]
fn each_flag_reaches_the_reader() {
    let cases: [(&str, &[&str], &str); 8] = [
        ("3 2\n1 2\n2 3", &["--header", "yes"], "reachable pairs: 3"),
        ("3 2\n1 2\n2 3", &["--header", "no"], "reachable pairs: 4"),
        ("a b 5", &["--path", "b", "a"], "no route: b -> a"),
        ("a b 5", &["--undirected", "--path", "b", "a"], "distance: 5"),
        ("1,2,3,4", &["--columns", "1,2,4"], "diameter: 4"),
        ("0,1,2\n1,,7\n2,,", &["--format", "table"], "diameter: 7"),
        (",a,b\na,0,0\nb,2,0", &["--zeros", "no-edge"], "reachable pairs: 1"),
        ("a;b;1.250", &["--decimal", "comma"], "diameter: 1250"),
    ];
    for (file, flags, expected) in cases {
        let screen = apsp_text(file, flags).unwrap();
        assert!(screen.lines().any(|line| line == expected), "{flags:?} gave: {screen}");
    }
}

#[test]
fn the_output_file_is_replaced_only_on_success() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("distances.csv");
    let flags = ["--out", out.to_str().unwrap()];
    fs::write(&out, "x,y,1").unwrap();

    assert!(apsp_text("a b 1\nb a -2", &flags).is_err());
    assert!(apsp_file(&out, &flags).unwrap_err().ends_with("it is the input file"));
    assert_eq!(fs::read_to_string(&out).unwrap(), "x,y,1");

    apsp_text("a b 1\nb c 2", &flags).unwrap();
    assert_eq!(fs::read_to_string(&out).unwrap(), ",a,b,c\na,0,1,3\nb,,0,2\nc,,,0\n");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    let nowhere = folder.path().join("missing/distances.csv");
    let message = apsp(&["--out", nowhere.to_str().unwrap()]).unwrap_err();
    assert!(message.ends_with("its folder does not exist"), "{message}");
}

#[test]
#[cfg(unix)]
fn a_redirected_stream_keeps_what_it_holds() {
    use std::io::Write as _;
    use std::os::fd::AsRawFd;

    let mut log = tempfile::NamedTempFile::new().unwrap();
    log.write_all(b"earlier\n").unwrap();
    apsp_text("a a 1", &["--out", &format!("/dev/fd/{}", log.as_raw_fd())]).unwrap();
    assert_eq!(fs::read_to_string(&log).unwrap(), "earlier\n,a\na,0\n");
}

#[test]
fn it_says_what_it_read_and_solves_piped_input_rather_than_the_sample() {
    let (screen, notes) = apsp_piped(&[], b"from,to,km\na,b,2\n").unwrap();
    assert_eq!(screen, summary(2, 1, "2", "2.000000000"));
    assert!(notes.lines().count() == 1 && notes.contains("km"), "{notes}");
    assert!(apsp_piped(&[], b"").unwrap().1.contains("sample"));
}

#[test]
fn a_route_through_graphml_is_asked_for_by_id_or_by_label() {
    let node = |id: &str, name: &str| format!("<node id='{id}'><data key='k'>{name}</data></node>");
    let file = format!(
        "<graphml><key id='k' for='node' attr.name='name'/><graph>{}{}<edge source='n0' target='n1'/></graph></graphml>",
        node("n0", "Bern"),
        node("n1", "Basel")
    );
    for (ends, route) in
        [(["n0", "n1"], "route: n0 -> n1"), (["bern", "Basel"], "route: Bern -> Basel")]
    {
        let (screen, _) = apsp_piped(&["--path", ends[0], ends[1]], file.as_bytes()).unwrap();
        assert!(screen.contains(route), "{screen}");
    }
}
