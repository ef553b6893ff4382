//! What the usual names of columns mean.

use crate::io::number::is_number;

const FROM: &[&str] = &["from", "source", "src", "origin", "start", "departure"];
const TO: &[&str] = &["to", "target", "dst", "dest", "destination", "end", "arrival", "tgt"];
/// Words that may follow those above, as in `FromNodeId` or `source airport`.
const NODE_WORDS: &[&str] = &[
    "",
    "id",
    "node",
    "nodeid",
    "name",
    "nodename",
    "vertex",
    "code",
    "station",
    "stationid",
    "stationname",
    "stop",
    "stopid",
    "airport",
    "city",
];
const MEASURES: &[&str] = &[
    "cost",
    "distance",
    "dist",
    "length",
    "km",
    "kilometers",
    "kilometres",
    "miles",
    "meters",
    "metres",
    "duration",
    "minutes",
    "seconds",
    "hours",
    "traveltime",
    "latency",
    "price",
    "fare",
];
const BOOKKEEPING: &[&str] = &[
    "",
    "id",
    "edgeid",
    "index",
    "key",
    "label",
    "name",
    "kind",
    "timeset",
    "interval",
    "note",
    "notes",
    "comment",
    "comments",
    "remarks",
    "description",
];
const MOMENTS: &[&str] = &["timestamp", "date", "datetime", "year", "epoch"];

/// The meaning of a column's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::io) enum Heading {
    From,
    To,
    /// `weight` itself, which outranks any measure.
    Weight,
    /// Something that adds up along a path, such as `km`.
    Measure,
    /// Gephi's `Type`, which says whether an edge is directed.
    Type,
    /// Never a weight: an id, a label or no name at all.
    Bookkeeping,
    /// A point in time, which is a number but hardly a weight.
    Moment,
    Unknown,
}

impl Heading {
    /// Ignores letter case, punctuation and a unit in brackets.
    pub(in crate::io) fn of(name: &str) -> Self {
        let before_unit = name.split(['(', '[']).next().unwrap_or_default();
        let letters = before_unit.chars().filter(|symbol| symbol.is_alphanumeric());
        let key: String = letters.flat_map(char::to_lowercase).collect();
        let starts_with_any = |words: &[&str], endings: &[&[&str]]| {
            let mut rests = words.iter().filter_map(|word| key.strip_prefix(word));
            rests.any(|rest| endings.iter().any(|endings| endings.contains(&rest)))
        };
        match key.as_str() {
            "weight" | "weights" | "edgeweight" => Self::Weight,
            "type" => Self::Type,
            _ if starts_with_any(FROM, &[NODE_WORDS]) => Self::From,
            _ if starts_with_any(TO, &[NODE_WORDS]) => Self::To,
            _ if starts_with_any(MEASURES, &[&["", "m", "s", "ms", "min"], MEASURES]) => {
                Self::Measure
            }
            key if BOOKKEEPING.contains(&key) => Self::Bookkeeping,
            key if MOMENTS.contains(&key) => Self::Moment,
            _ => Self::Unknown,
        }
    }

    pub(in crate::io) fn is_weight(self) -> bool {
        matches!(self, Self::Weight | Self::Measure)
    }
}

/// Whether these cells are a header by their names alone. `start,end,5` is an edge.
pub(in crate::io) fn names_both_ends<'a>(mut cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let has = |heading: Heading| cells.clone().any(|cell| Heading::of(cell) == heading);
    has(Heading::From) && has(Heading::To) && !cells.any(is_number)
}
