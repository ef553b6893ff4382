//! What the names of columns say. Structure cannot tell an end or a weight, so these few words do.

const FROM: &str = "from source src origin origen origem origine von quelle";
const TO: &str = "to target dst dest destination tgt destino destinazione nach ziel";
/// These name times as often as places.
const START: &str = "start departure départ partenza";
const END: &str = "end arrival arrivée arrivo";
/// What may be joined to a word for an end, as in `sourceid`, or stand for a node itself.
const NODES: &str = "id node nodeid name person user";
/// What alone tells two names for the ends apart, as in `u,v` or `stop1,stop2`.
const TWINS: [[&str; 2]; 5] = [["1", "2"], ["0", "1"], ["a", "b"], ["u", "v"], ["i", "j"]];
const MEASURES: &str = "weight weights edgeweight w wt value cost distance dist length len duration \
    time traveltime latency delay price fare toll amount rating score sign strength count capacity km \
    kilometers kilometres miles meters metres minutes mins seconds secs hours days ms \
    distancia distância distanza distanz peso poids gewicht costo coste custo coût kosten tiempo tempo durée";
/// What may stand beside a measure, as in `travel_time_s`.
const QUALIFIERS: &str =
    "edge travel flight total mean avg average in m mi s sec min h kg usd eur gbp chf";
const IDENTIFIERS: &str = "id edgeid index unnamed0 key";
const MOMENTS: &str = "timestamp date datetime year epoch timeset";

/// What the name of a column other than an end says about its numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heading {
    /// `weight` itself, which outranks any measure.
    Weight,
    /// Another usual name or unit of a weight, such as `km`.
    Measure,
    Identifier,
    /// A point in time, which is hardly a weight.
    Moment,
    Unknown,
}

impl Heading {
    /// Ignores letter case, punctuation and a unit in brackets.
    pub(super) fn of(name: &str) -> Self {
        let bare = words(name.split(['(', '[']).next().unwrap_or_default());
        let is_measure = bare.iter().any(|word| has(MEASURES, word))
            && bare.iter().all(|word| has(MEASURES, word) || has(QUALIFIERS, word));
        match bare.concat() {
            key if key.is_empty() => Self::Unknown,
            key if has("weight weights edgeweight", &key) => Self::Weight,
            _ if is_measure => Self::Measure,
            key if has(IDENTIFIERS, &key) => Self::Identifier,
            _ if bare.iter().any(|word| has(MOMENTS, word)) => Self::Moment,
            _ => Self::Unknown,
        }
    }

    pub(super) fn is_weight(self) -> bool {
        matches!(self, Self::Weight | Self::Measure)
    }
}

/// Two columns whose names make them the ends of an edge.
pub(super) struct Ends {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) likeness: Likeness,
}

/// How the names of two ends go together, from the surest on.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// `from,to` or `FromNodeId,ToNodeId`.
    Plain,
    /// `Origin IATA,Dest IATA` or `start,end`.
    Alike,
    /// `stop1,stop2`, with what they share. Nodes are named like that too.
    Twins(String),
    /// `from_city,to_town`, but also `Origin Energy,Target Corp`.
    Unlike,
}

/// Each pair that could be the ends. A plain one is alone.
pub(super) fn ends(names: &[&str]) -> Vec<Ends> {
    let all: Vec<Vec<String>> = names.iter().map(|name| words(name)).collect();
    // The columns with a word of the list, each with the rest of its name.
    let marked = |list: &str| -> Vec<(usize, String)> {
        let rest = |words: &[String]| match words {
            _ if words.iter().any(|word| has(MEASURES, word) || has(MOMENTS, word)) => None,
            [end, rest @ ..] | [rest @ .., end] if has(list, end) => Some(rest.concat()),
            [word] => list.split(' ').find_map(|end| {
                word.strip_prefix(end).filter(|rest| has(NODES, rest)).map(str::to_owned)
            }),
            _ => None,
        };
        all.iter().enumerate().filter_map(|(column, words)| Some((column, rest(words)?))).collect()
    };
    let plain = |list: &str| {
        marked(list)
            .into_iter()
            .filter(|(_, rest)| rest.is_empty() || has(NODES, rest))
            .collect::<Vec<_>>()
    };
    if let (&[(from, _)], &[(to, _)]) = (&plain(FROM)[..], &plain(TO)[..]) {
        return vec![Ends { from, to, likeness: Likeness::Plain }];
    }
    let mut found = Vec::new();
    let (froms, tos) = (marked(&format!("{FROM} {START}")), marked(&format!("{TO} {END}")));
    for ((from, first), (to, second)) in
        froms.into_iter().zip(tos).filter(|(from, to)| from.0 != to.0)
    {
        let is_alike = first == second || first.is_empty() || second.is_empty();
        found.push(Ends {
            from,
            to,
            likeness: if is_alike { Likeness::Alike } else { Likeness::Unlike },
        });
    }
    for (from, to) in (1..names.len()).flat_map(|right| [(right - 1, right), (right, right - 1)]) {
        let stem = twin_stem(&all[from], &all[to])
            .filter(|_| names[from].starts_with(char::is_alphabetic));
        found.extend(stem.map(|stem| Ends { from, to, likeness: Likeness::Twins(stem) }));
    }
    found
}

/// Whether a name is one that a column of nodes might have.
pub(super) fn may_name_nodes(name: &str) -> bool {
    [NODES, FROM, TO].iter().any(|list| has(list, &name.to_lowercase()))
}

/// Whether a name is a word for where an edge starts, or else for where it leads.
pub(super) fn names_start(name: &str) -> Option<bool> {
    let words = words(name);
    [(FROM, true), (TO, false)]
        .into_iter()
        .find(|(list, _)| words.iter().any(|word| has(list, word)))
        .map(|(_, starts)| starts)
}

fn twin_stem(first: &[String], second: &[String]) -> Option<String> {
    let place = first.iter().zip(second).position(|(one, other)| one != other)?;
    let are_twins = TWINS.contains(&[&first[place], &second[place]])
        && first[place + 1..] == second[place + 1..];
    are_twins.then(|| [&first[..place], &first[place + 1..]].concat().concat())
}

pub(super) fn has(list: &str, word: &str) -> bool {
    list.as_bytes()
        .split(|&byte| byte == b' ')
        .any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}

/// The words and numbers of `FromNodeId`, `to_zone` or `stop1`, in lower case. A number has none.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    if !name.contains(char::is_alphabetic) {
        return words;
    }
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
