//! The graph benchmarks. Each times a whole public call beside its rivals.
//!
//! `cargo bench --bench graphs -- WORD...` runs the cases whose names hold one of the words. The real
//! networks join if `GRIDPATHS_DATA` names the data folder.
#![allow(
    clippy::cast_possible_truncation,
    clippy::cast_possible_wrap,
    clippy::cast_precision_loss,
    clippy::cast_sign_loss,
    reason = "the inputs are generated, and small"
)]

mod all_pairs;
mod alternatives;
mod batches;
mod chart;
mod inputs;
mod other_calls;
mod race;
mod rivals;
mod routes;
mod transport;
mod weights;

use std::path::{Path, PathBuf};

use race::Race;

fn main() -> std::io::Result<()> {
    let Some(race) = &mut Race::from_arguments() else { return Ok(()) };
    let data = std::env::var_os("GRIDPATHS_DATA").map(PathBuf::from);
    let simd = inputs::complete(200, 1..9).graph().floyd_warshall().unwrap().plan().simd;
    let machine = format!("SIMD level: {simd}; threads: {}", rayon::current_num_threads());
    println!("{machine}");

    all_pairs::dense(race);
    all_pairs::symmetric(race);
    all_pairs::matrices(race, data.as_deref());
    all_pairs::small(race);
    all_pairs::plain_matrix(race);
    all_pairs::threads(race);
    all_pairs::networks(race, data.as_deref());
    all_pairs::shapes(race);
    all_pairs::growth(race);
    all_pairs::negative_edges(race);
    weights::wrapped(race);
    weights::compound(race);
    weights::custom(race);
    other_calls::cycles(race, data.as_deref());
    other_calls::widest(race);
    other_calls::closure(race);
    other_calls::updates(race);
    batches::rows(race, data.as_deref());
    batches::table(race);
    other_calls::progress(race);
    other_calls::waits(race);
    routes::routes(race, data.as_deref());
    transport::loading(race);
    transport::two_measures(race);
    transport::edits(race);
    transport::second_routes(race);
    transport::near_calls(race);
    alternatives::ranked(race, data.as_deref());
    alternatives::betweenness(race, data.as_deref());
    alternatives::next_hops(race);

    let chart = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed.svg");
    std::fs::write(&chart, chart::svg(&race.outcomes))?;
    println!("\n{machine}; chart: {}\n\n{}", chart.display(), race.table());
    Ok(())
}
