//! Generated graph files, for measuring the readers.

use std::fmt::Write;

/// Each kind of file with its separator and a text of about so many weights.
pub fn all(weights: usize) -> [(&'static str, u8, String); 5] {
    let mut random = fastrand::Rng::with_seed(1);
    let (nodes, side) = (weights / 10, weights.isqrt());
    let [mut named, mut numbered, mut dimacs, mut table, mut matrix] = [
        "from,to,km\n".to_owned(),
        String::new(),
        format!("p sp {nodes} {weights}\n"),
        String::new(),
        String::new(),
    ];
    for edge in 0..weights {
        let (from, to, weight) = (edge / 10 + 1, random.usize(1..=nodes), random.u32(..1000));
        writeln!(named, "Station {from},Station {to},{weight}.5").unwrap();
        writeln!(numbered, "{from}\t{to}\t{weight}").unwrap();
        writeln!(dimacs, "a {from} {to} {weight}").unwrap();
    }
    (0..side).for_each(|column| write!(table, ",n{column}").unwrap());
    for row in 0..side {
        let mut cell = |column: usize| if column == row { 0 } else { random.u32(1..1000) };
        let cells: Vec<String> = (0..side).map(|column| cell(column).to_string()).collect();
        write!(table, "\nn{row},{}", cells.join(",")).unwrap();
        writeln!(matrix, "{}", cells.join(" ")).unwrap();
    }
    [
        ("named edges", b',', named),
        ("numbered edges", b'\t', numbered),
        ("DIMACS", b' ', dimacs),
        ("table", b',', table),
        ("matrix", b' ', matrix),
    ]
}
