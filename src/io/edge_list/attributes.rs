//! The named values of an edge, which NetworkX writes as a Python dictionary and GraphML as data.

use crate::grid::text::quoted;
use crate::io::ReadOptions;
use crate::io::heading::{Heading, has};

/// The attribute that is the weight, given the name of each and whether it holds numbers.
pub(in crate::io) fn choose_weight(
    attributes: &[(String, bool)],
    options: &ReadOptions,
) -> Result<Option<String>, String> {
    let named =
        |wanted: Heading| attributes.iter().filter(move |(name, _)| Heading::of(name) == wanted);
    let listed = attributes.iter().map(|(name, _)| quoted(name)).collect::<Vec<_>>().join(", ");
    let are_ends = |from: &str, to: &str| has("1 source from u", from) && has("2 target to v", to);
    match options.columns.as_deref() {
        Some(chosen) if !matches!(chosen, [from, to] | [from, to, _] if are_ends(from, to)) => {
            Err("the ends are fixed here, so the option `columns` is 1,2 or 1,2,NAME".to_owned())
        }
        Some([_, _, weight]) => {
            let found =
                attributes.iter().find(|(name, _)| name.to_lowercase() == weight.to_lowercase());
            found
                .map(|(name, _)| Some(name.clone()))
                .ok_or_else(|| format!("the edges have no {}, but only {listed}", quoted(weight)))
        }
        Some(_) => Ok(None),
        None => {
            match (named(Heading::Weight).next(), &named(Heading::Measure).collect::<Vec<_>>()[..])
            {
                (Some((weight, _)), _) => Ok(Some(weight.clone())),
                (None, [(measure, _)])
                    if named(Heading::Unknown).all(|(_, has_numbers)| !has_numbers) =>
                {
                    Ok(Some(measure.clone()))
                }
                (None, [])
                    if named(Heading::Unknown)
                        .chain(named(Heading::Moment))
                        .all(|(_, has_numbers)| !has_numbers) =>
                {
                    Ok(None)
                }
                _ => Err(format!(
                    "the weight is ambiguous among {listed}; choose it with the option `columns`, as 1,2,NAME, or 1,2 for none"
                )),
            }
        }
    }
}

/// The keys and values of a dictionary such as `{'color': 'red', 'weight': 2.5}`, if it is closed.
pub(super) fn entries(dictionary: &str) -> Option<impl Iterator<Item = (&str, &str)>> {
    let (mut depth, mut quote, mut is_escaped) = (0_usize, None, false);
    let items = dictionary.strip_prefix('{')?.strip_suffix('}')?.split(move |symbol: char| {
        match (quote, symbol) {
            _ if is_escaped => {}
            (None, '\'' | '"') => quote = Some(symbol),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            (Some(open), _) if open == symbol => quote = None,
            _ => {}
        }
        is_escaped = !is_escaped && symbol == '\\';
        symbol == ',' && quote.is_none() && depth == 0
    });
    Some(items.filter_map(|item| {
        let (key, value) = item.split_once("':")?;
        // NumPy prints its numbers as `np.float64(2.5)`.
        let inner = value
            .trim()
            .strip_prefix("np.")
            .and_then(|call| call.strip_suffix(')')?.split_once('('));
        Some((
            key.trim().trim_matches('\''),
            inner.map_or(value, |(_, number)| number).trim().trim_matches('\''),
        ))
    }))
}
