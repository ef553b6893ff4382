//! Draws the ratios to petgraph and to Dijkstra as an SVG bar chart.

use std::fmt::Write;

use crate::race::Outcome;

const RIVALS: [(&str, &str); 3] =
    [("petgraph", "#2a6fb0"), ("Dijkstra", "#c8641b"), ("textbook loop", "#6b7280")];
const LEFT: f64 = 330.0;
const PIXELS_PER_DECADE: f64 = 130.0;
const ROW_HEIGHT: usize = 20;
const TOP: usize = 36;

pub fn svg(outcomes: &[Outcome]) -> String {
    let bars: Vec<(&Outcome, &str)> = outcomes
        .iter()
        .filter(|outcome| {
            outcome.case.starts_with("complete") || outcome.case.starts_with("network")
        })
        .filter_map(|outcome| {
            Some((outcome, RIVALS.iter().find(|(rival, _)| outcome.rival.starts_with(rival))?.1))
        })
        .collect();
    let bottom = TOP + bars.len() * ROW_HEIGHT;
    let x = |ratio: f64| LEFT + ratio.log10().max(0.0) * PIXELS_PER_DECADE;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='780' height='{}' font-family='sans-serif' font-size='12'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='10' y='20' font-size='14' font-weight='bold'>How many times faster floyd_warshall is than each rival (log scale)</text>\n",
        bottom + 26
    );
    for ratio in [1.0, 10.0, 100.0, 1000.0] {
        let (x, y) = (x(ratio), bottom + 16);
        writeln!(svg, "<path d='M{x} {TOP}V{bottom}' stroke='#ddd'/><text x='{x}' y='{y}' text-anchor='middle'>{ratio}×</text>").unwrap();
    }
    for (row, (outcome, colour)) in bars.into_iter().enumerate() {
        let (ratio, y) = (outcome.rival_seconds / outcome.our_seconds, TOP + row * ROW_HEIGHT + 14);
        let (case, end) = (outcome.case.trim_start_matches("network, "), x(ratio));
        writeln!(
            svg,
            "<text x='{}' y='{y}' text-anchor='end'>{case} vs {}</text>",
            LEFT - 8.0,
            outcome.rival
        )
        .unwrap();
        writeln!(svg, "<path d='M{LEFT} {}H{end:.0}' stroke='{colour}' stroke-width='14'/>", y - 4)
            .unwrap();
        writeln!(svg, "<text x='{:.0}' y='{y}'>{ratio:.0}×</text>", end + 5.0).unwrap();
    }
    svg + "</svg>\n"
}
