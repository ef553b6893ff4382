//! The examples, run as programs.

use std::fs;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use num_bigint::BigUint;
use serde_json::Value;

/// Cargo builds the examples for a whole test run only. With the same features it does no more here.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let features = [
        ("default", cfg!(feature = "default")),
        ("parallel", cfg!(feature = "parallel")),
        ("routing", cfg!(feature = "routing")),
        ("io", cfg!(feature = "io")),
        ("petgraph", cfg!(feature = "petgraph")),
        ("serde", cfg!(feature = "serde")),
    ];
    let build = Command::new(env!("CARGO"))
        .args(["build", "--message-format=json-render-diagnostics", "--no-default-features"])
        .args(["--example=pipe", "--example=expression", "--example=dtw", "--example=terrain"])
        .args(features.iter().filter(|(_, on)| *on).map(|(name, _)| format!("--features={name}")))
        // A run with fewer features selects the one package, as the benchmarks need the default ones.
        .args((!cfg!(feature = "default")).then_some("--package=gridpaths"))
        .args((!cfg!(debug_assertions)).then_some("--release"))
        .output()
        .unwrap();
    assert!(build.status.success(), "{}", String::from_utf8_lossy(&build.stderr));
    let mut messages = serde_json::Deserializer::from_slice(&build.stdout).into_iter::<Value>();
    let program =
        messages.find_map(|message| message.ok()?["executable"].as_str().map(PathBuf::from));
    program.unwrap().with_file_name("")
});

/// What the example prints, or its one line of complaint.
fn run(command: &mut Command) -> Result<String, String> {
    let output = command.output().unwrap();
    let [out, complaint] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    if output.status.success() {
        return Ok(out);
    }
    assert_eq!((output.status.code(), complaint.lines().count(), out.len()), (Some(1), 1, 0));
    Err(complaint)
}

fn judge(example: &str, input: impl AsRef<[u8]>) -> Result<String, String> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).unwrap();
    file.rewind().unwrap();
    run(Command::new(FOLDER.join(example)).stdin(file))
}

fn house(side: usize, walls: &[(usize, usize)]) -> String {
    let grid =
        gridpaths::Grid::from_fn(side, side, |row, col| u8::from(walls.contains(&(row, col))));
    format!("{side}\n{}\n", grid.unwrap())
}

#[test]
fn pipe_gives_the_judges_answers() {
    for (side, walls, ways) in [
        (3, &[][..], 1_u64),
        (4, &[], 3),
        (5, &[(0, 2)], 0),
        (6, &[(1, 1)], 13),
        (4, &[(1, 2)], 0),
        (4, &[(3, 3)], 0),
        (22, &[], 4_345_413_252),
        (32, &[], 707_465_134_156_197),
    ] {
        assert_eq!(judge("pipe", house(side, walls)), Ok(format!("{ways}\n")));
    }
}

#[test]
fn pipe_is_exact_past_u64() {
    const SIDE: usize = 100;
    // Flat, upright and slanted, behind an empty top row.
    let mut ways = vec![vec![[BigUint::ZERO; 3]; SIDE]; SIDE + 1];
    for (row, col) in (1..=SIDE).flat_map(|row| (1..SIDE).map(move |col| (row, col))) {
        let (left, up) = (&ways[row][col - 1], &ways[row - 1][col]);
        let flat = &left[0] + &left[2] + u8::from((row, col) == (1, 1));
        ways[row][col] = [flat, &up[1] + &up[2], ways[row - 1][col - 1].iter().sum()];
    }
    let total: BigUint = ways[SIDE][SIDE - 1].iter().sum();
    assert_eq!(judge("pipe", house(SIDE, &[])), Ok(format!("{total}\n")));
}

#[test]
fn expression_gives_the_judges_answers() {
    let nines = gridpaths::Grid::from_fn(31, 31, |row, col| ['9', '*'][(row + col) % 2]).unwrap();
    for (input, answer) in [
        ("5\n5 + 5 - 3\n* 3 - 1 -\n4 + 5 + 2\n- 2 * 3 -\n1 * 5 + 2\n", "127 3"),
        ("3\n1 * 4\n+ 3 +\n3 - 4\n", "8 -1"),
        ("\u{feff}3 \r\n1\t*\t4 \r\n+ 3 +\r\n3 - 4\r\n\r\n", "8 -1"),
        ("1\n7", "7 7"),
        (&format!("31\n{nines}"), &format!("{0} {0}", 9_u128.pow(31))),
    ] {
        assert_eq!(judge("expression", input), Ok(format!("{answer}\n")));
    }
}

#[test]
fn without_input_each_solves_a_labelled_sample() {
    for (example, answer) in
        [("pipe", "Answer: 13"), ("expression", "Answer: 127 3"), ("dtw", "distance: 2")]
    {
        let output = judge(example, " \n").unwrap();
        assert!(output.lines().next().unwrap().contains("sample"));
        assert!(output.lines().any(|line| line == answer), "{output}");
    }
}

#[test]
fn bad_input_gets_one_clear_line() {
    for (example, input, complaint) in [
        ("pipe", &b"99999999999999999999\n0"[..], "must be N, from 1 to 1000"),
        ("pipe", b"0\n", "must be N, from 1 to 1000"),
        ("pipe", b"3\n", "N is 3, but no board follows"),
        ("pipe", b"3\n0 0 0\n0 0 0", "N is 3, but the board is 2 x 3"),
        ("pipe", b"\n2\n0 0\n0 x", "line 4, column 2"),
        ("pipe", b"2\n0 0\n0 2", "row 2, column 2 of the board must be 0 or 1"),
        ("pipe", b"2\n0 1\n0 0", "two free cells"),
        ("pipe", b"1\n0", "two free cells"),
        ("pipe", b"\xff\xfe3\0", "UTF-8"),
        ("pipe", &vec![b'0'; 17 << 20], "over the limit"),
        ("expression", b"2\n1 +\n+ 1", "N must be odd"),
        (
            "expression",
            b"3\n1 + 1\n+ 1 /\n1 + 1",
            "row 2, column 3 of the board must be one of +-*",
        ),
    ] {
        let line = judge(example, input).unwrap_err();
        assert!(line.contains(complaint), "{line}");
    }
}

fn warp(x: &str, y: &str, options: &[&str]) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("x"), x).unwrap();
    fs::write(folder.path().join("y"), y).unwrap();
    run(Command::new(FOLDER.join("dtw")).current_dir(&folder).args(["x", "y"]).args(options))
}

#[test]
fn dtw_aligns_within_its_band() {
    let (x, y) = ("0, 5, 5, 5", "0\r\n0\r\n0\r\n5\r\n");
    let free = "distance: 0\nalignment:\n0 0\n0 1\n0 2\n1 3\n2 3\n3 3\n";
    assert_eq!(warp(x, y, &[]).unwrap(), free);
    assert!(warp(x, y, &["--band=1"]).unwrap().starts_with("distance: 5\n"));
    assert!(warp(x, y, &["--band=0"]).unwrap().starts_with("distance: 10\n"));
    for (x, y) in [("0 2", "0 1 1 3 2"), ("0 1 1 3 2", "0 2")] {
        assert!(warp(x, y, &["--band=0"]).unwrap().starts_with("distance: 3\n"));
    }
}

#[test]
fn dtw_skips_the_header_of_a_column() {
    let plain = warp("1 2", "1\n4", &[]).unwrap();
    for header in ["value", "\u{feff}\"sensor 1\"", "# saved today\r\nTemp (C)", "My series\nx"] {
        assert_eq!(warp("1 2", &format!("{header}\r\n1\r\n4"), &[]).unwrap(), plain);
    }
}

#[test]
fn dtw_refuses_what_it_cannot_measure() {
    for (y, complaint) in [
        ("1 NaN", "y: sample 2 is not a finite number"),
        ("1 2\n3 4", "y: expected one row or one column, found 2 x 2"),
        ("", "y: line 1: no rows"),
        ("1\n\"\"\n3", "y: line 2, column 1: cannot read \"\""),
        ("value\n\"\"\n3", "y: line 2, column 1: cannot read \"\""),
        ("NA\n1\n2", "y: line 1, column 1"),
        ("#N/A\n1\n2", "y: line 1, column 1"),
        ("1\nvalue\n2", "y: line 2, column 1"),
        ("x,1,2\n3,4,5", "y: line 1, column 1"),
        ("time,value\n0,1\n1,2", "y: expected one row or one column, found 2 x 2"),
        ("-1e308", "too large"),
    ] {
        assert!(warp("1e308", y, &[]).unwrap_err().contains(complaint));
    }
}

#[test]
fn terrain_walks_around_water_and_draws_the_way() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("map.csv"), "heights\n0,-1,0\n0,-1,0\n0,0,0\n").unwrap();
    let walk = |arguments: &str| {
        run(Command::new(FOLDER.join("terrain")).current_dir(&folder).args(arguments.split(' ')))
    };
    // Five steps of a kilometre, at Tobler's 5.04 km/h on the flat.
    let report = walk("map.csv --spacing 1000").unwrap();
    assert_eq!(report, "(1, 0) to (0, 2): 0.99 hours in 5 steps, drawn in terrain.png\n");
    assert!(fs::read(folder.path().join("terrain.png")).unwrap().starts_with(b"\x89PNG"));
    for (arguments, cause) in [
        ("map.csv --to 0 1", "not dry land"),
        ("map.csv --from 3 0", "outside the 3 x 3 map"),
        ("map.csv --spacing 0", "positive"),
        ("absent.csv", "absent.csv"),
    ] {
        assert!(walk(arguments).unwrap_err().contains(cause), "{arguments}");
    }
}
