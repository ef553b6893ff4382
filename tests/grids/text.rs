//! Reading a grid from text as people save and type it.

use gridpaths::Grid;

#[test]
fn layout_changes_nothing() {
    for text in [
        "1 2 3\n4 5 -6",
        "1\t2 3\n  4\t\t5 -6\t\n",
        "1,2,3\r\n4,5,-6\r\n",
        "1, 2 ,3,\r4,\t5,-6,\r",
        "\u{feff}1;2;3\n;;\n4;5;-6",
        "\n\n\"1\",\"2\",\"3\"\n\n,,\n\"4\",\"5\",\"-6\"\n \n",
        "Tolls by district,,\n\n1,2,3\n4,5,-6",
        "# my tolls here\n1 2 3\n4 5 -6",
        "# a,b,c\n#\n#tolls\n1,2,3\n  ## part 2\n4,5,-6\n# the end",
        "1,2,3\n\"\",\"\",\"\"\n4,5,-6",
        "1\u{a0} 2 \u{a0} 3\u{a0}\n4 5 -6",
        "sep=;\n# tolls of 2024\n1;2;3\n4;5;-6",
    ] {
        assert_eq!(text.parse(), Grid::from_rows([[1, 2, 3], [4, 5, -6]]), "{text:?}");
    }
}

#[test]
fn faults_and_ambiguities_are_placed_and_explained() {
    for (text, start, end) in [
        (" \n", "line 1: no rows", ""),
        ("1 2\n\n3", "line 3: its width is 1, but that of line 1 is 2", ""),
        ("1 2\r\n3 4 5", "line 2: its width is 3, but that of line 1 is 2", ""),
        ("1,2\r3,x", "line 2, column 2: cannot read \"x\" as f64", ""),
        ("1,,3\n4,,6", "line 1, column 2: cannot read \"\"", ""),
        ("\t2\t3\n4\t\t6", "line 2, column 2: the cell between two tabs is empty", ""),
        ("1 \u{2212}2", "line 1, column 2", "a character that is not ASCII"),
        ("1 234\t2 500", "line 1, column 1: \"1 234\" is ambiguous", ""),
        ("1 2 3\n4\t-2 500.5", "line 2, column 2: \"-2 500.5\" is ambiguous", ""),
        ("1\u{a0}234\t2\u{a0}500", "line 1, column 1", "not ASCII"),
        ("1\u{202f}234\n2\u{202f}500", "line 1, column 1", "not ASCII"),
        ("7;1.234\n2.500;8", "line 1, column 2: \"1.234\" is ambiguous", ""),
        ("1\n\"\"\n3", "line 2, column 1: cannot read \"\"", ""),
        ("\"\"\n2\n3", "line 1, column 1: cannot read \"\"", ""),
        ("#N/A,#N/A\n1,2", "line 1, column 1", ""),
        ("1,2\n#n/a,3", "line 2, column 1", ""),
        ("# 1 #\n1 2 3", "line 1, column 1", ""),
        ("just words", "line 1, column 1: cannot read \"just\"", ""),
        ("1 2\nsum total", "line 2, column 1: cannot read \"sum\"", ""),
        ("NA NA\n1 2", "line 1, column 1", "if this line is a title or header, remove it"),
        (
            "Table 7 of tolls\n1 2",
            "line 1, column 1",
            "if this line is a title or header, remove it",
        ),
        ("1,5;2\n3;4", "line 1, column 1: cannot read \"1,5\"", "use one separator throughout"),
        (
            "1,234\t2\n3\t4",
            "line 1, column 1: cannot read \"1,234\"",
            "use one separator throughout",
        ),
    ] {
        let message = text.parse::<Grid<f64>>().unwrap_err().to_string();
        assert!(message.starts_with(start) && message.ends_with(end), "{text:?}: {message}");
    }
}

#[test]
fn a_damaged_top_row_is_never_taken_for_a_title() {
    assert!("1.5 2.5 3.5\n1 2".parse::<Grid<i32>>().is_err());
    assert!("# 1 2\n3 4".parse::<Grid<i32>>().is_err());
    assert!("abc\nd e f".parse::<Grid<char>>().is_err());
    assert!("inf inf inf\n1 2".parse::<Grid<f64>>().is_err());
}

#[test]
fn numbers_that_can_be_read_one_way_are() {
    for (text, rows) in [
        ("1,5\n2,5", [[1.0, 5.0], [2.0, 5.0]]),
        ("1 234\n2 500", [[1.0, 234.0], [2.0, 500.0]]),
        ("1.234,2.500\n3,4", [[1.234, 2.5], [3.0, 4.0]]),
        ("1.234;2.500\n3;0.125", [[1.234, 2.5], [3.0, 0.125]]),
    ] {
        assert_eq!(text.parse(), Grid::from_rows(rows), "{text:?}");
    }
    assert!("1.234;2.500".parse::<Grid<String>>().is_ok());
}

#[test]
fn a_maze_keeps_its_walls_or_is_shown_the_way() {
    assert_eq!("# a\n. #".parse(), Grid::from_rows("#a\n.#".lines().map(str::chars)));
    let message = "..#\n.#.".parse::<Grid<char>>().unwrap_err().to_string();
    assert!(message.ends_with("`Grid::from_rows(text.lines().map(str::chars))`"), "{message}");
}

/// Reading the top line again for each row would take hours.
#[test]
fn a_long_top_line_is_read_once() {
    const LEN: usize = 300_000;
    let text = format!("0{}\n{}", " ".repeat(LEN), "0\n".repeat(LEN));
    assert_eq!(text.parse::<Grid<u8>>().unwrap().rows(), LEN + 1);
}
