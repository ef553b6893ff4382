//! What the names of columns say. The shape of the data cannot tell which columns are an edge's
//! ends or its weight, so these lists of usual words do.

const FROM: &str = "from source src origin origen origem origine von quelle";
const TO: &str = "to target dst dest destination tgt destino destinazione nach ziel";
/// These name times as often as places.
const START: &str = "start departure départ partenza";
const END: &str = "end arrival arrivée arrivo";
/// Words for a node. They may stand alone, or be joined to a word for an end, as in `sourceid`.
const NODES: &str = "id node nodeid name person user";
/// The names of the two ends may be the same but for such a pair, as in `u,v` or `stop1,stop2`.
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

/// Chooses the weight among the names at some `places`: `weight`, or else the one measure, or else
/// none. Also returns the places that put this choice in doubt if they hold numbers.
///
/// Returns `None` if there are several candidates.
pub(super) fn choose_weight(
    names: &[&str],
    places: &[usize],
) -> Option<(Option<usize>, Vec<usize>)> {
    let all = |wanted: &[Heading]| -> Vec<usize> {
        places.iter().copied().filter(|&at| wanted.contains(&Heading::of(names[at]))).collect()
    };
    match (&all(&[Heading::Weight])[..], &all(&[Heading::Measure])[..]) {
        (&[weight], _) => Some((Some(weight), Vec::new())),
        ([], &[measure]) => Some((Some(measure), all(&[Heading::Unknown]))),
        ([], []) => Some((None, all(&[Heading::Unknown, Heading::Moment]))),
        _ => None,
    }
}

/// How the names of two ends go together, from the surest to the least sure.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// `from,to` or `FromNodeId,ToNodeId`.
    Plain,
    /// `Origin IATA,Dest IATA` or `start,end`.
    Alike,
    /// `stop1,stop2`, which share the stem `stop`. Two nodes may have such names too.
    Twins(String),
    /// `from_city,to_town`, but also `Origin Energy,Target Corp`.
    Unlike,
}

/// Each pair of columns whose names could make them the ends of an edge. If one pair is
/// [`Likeness::Plain`], it is the only one returned.
pub(super) fn ends(names: &[&str]) -> Vec<([usize; 2], Likeness)> {
    let all: Vec<Vec<String>> = names.iter().map(|name| words(name)).collect();
    // The columns with a word of the list, each with the rest of its name.
    let marked = |list: &str| -> Vec<(usize, String)> {
        (0..).zip(&all).filter_map(|(column, words)| Some((column, beside(list, words)?))).collect()
    };
    let [mut froms, mut tos] = [FROM, TO].map(marked);
    for columns in [&mut froms, &mut tos] {
        columns.retain(|(_, rest)| rest.is_empty() || has(NODES, rest));
    }
    if let (&[(from, _)], &[(to, _)]) = (&froms[..], &tos[..]) {
        return vec![([from, to], Likeness::Plain)];
    }
    let (froms, tos) = (marked(&format!("{FROM} {START}")), marked(&format!("{TO} {END}")));
    let pairs = froms.into_iter().zip(tos).filter(|(from, to)| from.0 != to.0);
    let named = pairs.map(|((from, first), (to, second))| {
        let is_alike = first == second || first.is_empty() || second.is_empty();
        ([from, to], if is_alike { Likeness::Alike } else { Likeness::Unlike })
    });
    let twins = (1..names.len())
        .flat_map(|right| [[right - 1, right], [right, right - 1]])
        .filter(|&[from, _]| names[from].starts_with(char::is_alphabetic))
        .filter_map(|[from, to]| Some(([from, to], twins(&all[from], &all[to])?)));
    named.chain(twins).collect()
}

/// The rest of a name that starts or ends with a word of the list, unless it names a measure or a time.
fn beside(list: &str, words: &[String]) -> Option<String> {
    match words {
        _ if words.iter().any(|word| has(MEASURES, word) || has(MOMENTS, word)) => None,
        [end, rest @ ..] | [rest @ .., end] if has(list, end) => Some(rest.concat()),
        [word] => {
            let mut rests = list.split(' ').filter_map(|end| word.strip_prefix(end));
            rests.find(|rest| has(NODES, rest)).map(str::to_owned)
        }
        _ => None,
    }
}

fn twins(first: &[String], second: &[String]) -> Option<Likeness> {
    let place = first.iter().zip(second).position(|(one, other)| one != other)?;
    let (before, after) = (&first[..place], &first[place + 1..]);
    (TWINS.contains(&[&first[place], &second[place]]) && *after == second[place + 1..])
        .then(|| Likeness::Twins(before.concat() + &after.concat()))
}

/// Whether a name is one that a column of nodes might have.
pub(super) fn may_name_nodes(name: &str) -> bool {
    [NODES, FROM, TO].iter().any(|list| has(list, &name.to_lowercase()))
}

/// 0 if a name has a word for where an edge starts, and else 1 if it has one for where it leads.
pub(super) fn named_end(name: &str) -> Option<usize> {
    [FROM, TO].iter().position(|list| words(name).iter().any(|word| has(list, word)))
}

/// Whether a list of words with spaces between them has this one, in any letter case.
pub(super) fn has(list: &str, word: &str) -> bool {
    let mut listed = list.as_bytes().split(|&byte| byte == b' ');
    listed.any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}

/// The runs of letters and digits in a text.
pub(super) fn pieces(text: &str) -> impl Iterator<Item = &str> {
    text.split(|symbol: char| !symbol.is_alphanumeric()).filter(|piece| !piece.is_empty())
}

/// The words and numbers of `FromNodeId`, `to_zone` or `stop1`, in lower case. A name without any
/// letter has none.
fn words(name: &str) -> Vec<String> {
    let is_joined = |left: &char, right: &char| {
        left.is_numeric() == right.is_numeric() && !(left.is_lowercase() && right.is_uppercase())
    };
    let (mut words, has_letter) = (Vec::new(), name.contains(char::is_alphabetic));
    for piece in pieces(name).take_while(|_| has_letter) {
        let symbols: Vec<char> = piece.chars().collect();
        words.extend(symbols.chunk_by(is_joined).map(|run| String::from_iter(run).to_lowercase()));
    }
    words
}
