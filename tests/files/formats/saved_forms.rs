//! A file reads the same however a person or a program saved it.

use gridpaths::io::ReadOptions;

use super::describe;

pub(super) const EDGE_LIST: &str = "source,target,km\nZürich,New York,1577.5\nNew York,Oslo,-2\n";
pub(super) const TABLE: &str =
    ",Zürich,New York,Oslo\nZürich,0,1577.5,\nNew York,,0,-2\nOslo,,,0\n";
pub(super) const DIMACS: &str = "c Zürich\np sp 3 2\na 1 2 1577\na 2 3 -2\n";
pub(super) const MARKET: &str =
    "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 .5\n3 2 7\n";

#[track_caller]
fn assert_same(clean: &str, saved: impl AsRef<[u8]>) {
    let read = |bytes: &[u8]| ReadOptions::new().parse(bytes).map(|network| describe(&network));
    let expected = read(clean.as_bytes()).unwrap();
    assert_eq!(expected.split('>').count() % 2, 1, "each clean file has two or four edges");
    assert_eq!(read(saved.as_ref()), Ok(expected), "{:?}", String::from_utf8_lossy(saved.as_ref()));
}

#[test]
fn encodings_and_line_ends_do_not_matter() {
    for clean in [EDGE_LIST, TABLE, DIMACS, MARKET] {
        for line_end in ["\n", "\r\n", "\r", "\n\n", "\r\n  \r\n", " \n"] {
            let text = clean.replace('\n', line_end);
            let marked = format!("\u{feff}{text}");
            assert_same(clean, text.trim_end());
            assert_same(clean, &marked);
            for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
                assert_same(clean, marked.encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>());
            }
        }
    }
}

#[test]
fn separators_padding_and_titles_do_not_matter() {
    let titles =
        ["", "Routes\n", "Routes, 2024; draft\n\n", "Exported,2024-01-01\nBy,me\n", "% a\n# b\n"];
    for clean in [EDGE_LIST, TABLE] {
        let quoted: String = clean
            .lines()
            .flat_map(|line| ["\"", &line.replace(',', "\",\""), "\"\n"].map(str::to_owned))
            .collect();
        let forms = [
            clean.to_owned(),
            clean.replace(',', ";"),
            clean.replace(',', ";").replace('.', ","),
            clean.replace(',', "\t"),
            clean.replace(',', " , "),
            clean.replace('\n', ",\n"),
            clean.replace('\n', "\n,,\n"),
            quoted.replace(',', ", "),
            quoted.replace(',', " "),
            quoted,
        ];
        for form in forms {
            for title in titles {
                assert_same(clean, format!("{title}{form}"));
            }
        }
    }
}

#[test]
fn other_encodings_are_refused_at_their_first_bad_line() {
    let unmarked_utf16: Vec<u8> = "a,b".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, line) in [(&b"a,b\rZ\xfcrich,b"[..], 2), (&unmarked_utf16, 1)] {
        let message = ReadOptions::new().parse(bytes).unwrap_err().to_string();
        assert!(message.starts_with(&format!("line {line}: this is not plain UTF-8")), "{message}");
    }
}
