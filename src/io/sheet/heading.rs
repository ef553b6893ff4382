//! What the usual names of columns mean.

use crate::io::number::is_number;

const FROM: &str = "from source src origin";
const TO: &str = "to target dst dest destination tgt";
/// These name times as often as places.
const START: &str = "start departure";
const END: &str = "end arrival";
/// What may follow a word for an end, as in `FromNodeId`, or be numbered, as in `station1`.
const NODES: &str = "id node nodeid name nodename vertex code station stationid stationname stop \
    stopid airport city user person gene protein";
/// What alone tells two names for the ends apart, as in `u,v` or `x1,x2`.
const TWINS: [(&str, &str); 5] = [("1", "2"), ("a", "b"), ("u", "v"), ("i", "j"), ("start", "end")];
const MEASURES: &str = "weight w wt value cost distance dist length len duration time traveltime \
    latency delay price fare toll amount rating score sign strength count capacity km kilometers \
    kilometres miles meters metres minutes mins seconds secs hours days ms";
/// What may stand beside a measure, as in `travel_time_s`.
const QUALIFIERS: &str =
    "edge travel flight total mean avg average in m mi s sec min h kg usd eur gbp chf";
const BOOKKEEPING: &str = "id edgeid index unnamed0 key label name kind timeset interval note \
    notes comment comments remarks description";
const MOMENTS: &str = "timestamp date datetime year epoch";

/// The meaning of a column's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::io) enum Heading {
    From,
    To,
    /// `weight` itself, which outranks any measure.
    Weight,
    /// Another usual name or unit of a weight, such as `km`.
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
        let bare = words(name.split(['(', '[']).next().unwrap_or_default());
        let (key, all) = (bare.concat(), words(name));
        let any = |list: &str| all.iter().any(|word| has(list, word));
        let names_end = |sure: &str, unsure: &str| {
            // Elsewhere in a name these are prose or places: `Trips to Bern`, `Mile End`.
            let is_inner = |index: usize| index > 0 && index + 1 < all.len();
            let counts = |(index, word): (usize, &String)| {
                has(sure, word) && !(is_inner(index) && has("from to", word))
                    || index == 0 && has(unsure, word)
            };
            is_end(&key, sure) || is_end(&key, unsure) || all.iter().enumerate().any(counts)
        };
        let is_measure = bare.iter().any(|word| has(MEASURES, word))
            && bare.iter().all(|word| has(MEASURES, word) || has(QUALIFIERS, word));
        match (names_end(FROM, START), names_end(TO, END)) {
            _ if has("weight weights edgeweight", &key) => Self::Weight,
            _ if key == "type" => Self::Type,
            _ if is_measure => Self::Measure,
            _ if any(MOMENTS) => Self::Moment,
            // `start_time` and `cost_to` are no nodes.
            (true, false) if !any(MEASURES) => Self::From,
            (false, true) if !any(MEASURES) => Self::To,
            _ if matches!(name, "" | "#") || has(BOOKKEEPING, &key) => Self::Bookkeeping,
            _ => Self::Unknown,
        }
    }

    /// The meanings of a header's names, where twins side by side are ends too.
    pub(in crate::io) fn of_all(names: &[&str]) -> Vec<Self> {
        let mut headings: Vec<Self> = names.iter().map(|name| Self::of(name)).collect();
        for right in 1..names.len() {
            for (from, to) in [(right - 1, right), (right, right - 1)] {
                if [headings[from], headings[to]] == [Self::Unknown; 2]
                    && twin_stem(names[from], names[to]).is_some()
                {
                    (headings[from], headings[to]) = (Self::From, Self::To);
                }
            }
        }
        headings
    }
}

/// Whether these cells are a header by their names alone. `start,end,5` is an edge.
pub(in crate::io) fn names_both_ends<'a>(mut cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let has = |heading: Heading| cells.clone().any(|cell| Heading::of(cell) == heading);
    has(Heading::From) && has(Heading::To) && !cells.any(is_number)
}

/// Whether a name can only be that of an end, which `start` and `valid_from` need not be.
pub(in crate::io) fn is_plain_end(name: &str) -> bool {
    let key = words(name).concat();
    is_end(&key, FROM) || is_end(&key, TO)
}

/// What twins such as `station1` and `station2` have in common, in lower case.
pub(in crate::io) fn twin_stem(first: &str, second: &str) -> Option<String> {
    if is_number(first) {
        return None;
    }
    let (mut first, second) = (words(first), words(second));
    let place = first.iter().zip(&second).position(|(one, other)| one != other)?;
    let are_twins = TWINS.contains(&(&first[place], &second[place]))
        && first[place + 1..] == second[place + 1..];
    first.remove(place);
    are_twins.then(|| first.concat())
}

pub(in crate::io) fn is_word_for_node(word: &str) -> bool {
    has(NODES, word)
}

fn is_end(key: &str, ends: &str) -> bool {
    let mut rests = ends.split(' ').filter_map(|end| key.strip_prefix(end));
    rests.any(|rest| rest.is_empty() || has(NODES, rest))
}

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The words and numbers of `FromNodeId`, `to_zone` or `stop1`, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for piece in name.split(|symbol: char| !symbol.is_alphanumeric()) {
        let symbols: Vec<char> = piece.chars().collect();
        let runs = symbols.chunk_by(|left, right| {
            left.is_numeric() == right.is_numeric()
                && !(left.is_lowercase() && right.is_uppercase())
        });
        words.extend(runs.map(|run| run.iter().collect::<String>().to_lowercase()));
    }
    words
}
