//! Reading files, beside the `csv` crate merely going through their records.

#[path = "../tests/common/graph_files.rs"]
mod graph_files;
#[allow(dead_code, reason = "the graph benchmarks use the rest")]
#[path = "graphs/race.rs"]
mod race;

use gridpaths::io::ReadOptions;

fn count_cells(text: &str, delimiter: u8) -> usize {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(delimiter)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut record, mut cells) = (csv::StringRecord::new(), 0);
    while reader.read_record(&mut record).unwrap() {
        cells += record.len();
    }
    cells
}

fn main() {
    let Some(mut race) = race::Race::from_arguments() else { return };
    for cells in [10_000, 1_000_000] {
        for (kind, separator, text) in graph_files::all(cells) {
            let case = format!("{kind}, {cells} weights");
            if race.wants(&case) {
                let ours = || ReadOptions::new().parse(&text).unwrap();
                race.duel(&case, ours, "csv, iterating", || count_cells(&text, separator));
            }
        }
    }
    println!("\n{}", race.table());
}
