//! The named values of an edge, which NetworkX writes as a Python dictionary and GraphML as data.

use super::heading::{self, has};
use super::number::is_number;
use super::{ReadOptions, direction};
use crate::grid::text::quoted;

/// The attributes that occur on at least one edge.
#[derive(Default)]
pub(super) struct Attributes(Vec<Attribute>);

#[derive(Default)]
struct Attribute {
    name: String,
    /// Whether its type is numeric.
    is_numeric: bool,
    /// Whether a value is a number, even one that is typed as text or has a unit, such as `5 km`.
    holds_numbers: bool,
}

impl Attributes {
    pub(super) const MAX: usize = 256;

    /// Takes note of one value of an edge, and of whether its type `is_numeric`.
    pub(super) fn note(&mut self, name: &str, value: &str, is_numeric: bool) -> Result<(), String> {
        let place = self.0.iter().position(|known| known.name == name).unwrap_or(self.0.len());
        if place == Self::MAX {
            return Err(format!("the edges have more than {} attributes", Self::MAX));
        } else if place == self.0.len() {
            self.0.push(Attribute { name: name.to_owned(), ..Attribute::default() });
        }
        let known = &mut self.0[place];
        known.is_numeric |= is_numeric;
        known.holds_numbers |= is_number(value.trim_end_matches(char::is_alphabetic).trim_end());
        Ok(())
    }

    fn names(&self) -> Vec<&str> {
        self.0.iter().map(|known| &*known.name).collect()
    }

    /// The attribute that gives each edge's direction, and whether "true" there means both ways.
    pub(super) fn direction_flag(&self) -> Option<(&str, bool)> {
        direction::find_flag(&self.names()).map(|(place, both)| (&*self.0[place].name, both))
    }

    /// The attribute that is the weight. It is `None`, so that all edges weigh 1, only if the caller
    /// says so or no attribute could be a weight.
    pub(super) fn choose_weight(&self, options: &ReadOptions) -> Result<Option<&str>, String> {
        let names = self.names();
        let listed = names.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
        let are_ends = |from, to| has("1 source from u", from) && has("2 target to v", to);
        match options.columns.as_deref() {
            Some([from, to]) if are_ends(from, to) => Ok(None),
            Some([from, to, weight]) if are_ends(from, to) => {
                let found = names.iter().find(|name| name.to_lowercase() == weight.to_lowercase());
                let missing = || format!("the edges have no {}, but only {listed}", quoted(weight));
                found.map(|&name| Some(name)).ok_or_else(missing)
            }
            Some(_) => Err("the ends are fixed, so the option `columns` is 1,2 or 1,2,NAME".into()),
            None if names.contains(&"weight") => Ok(Some("weight")),
            None => {
                let flag = direction::find_flag(&names).map(|(place, _)| place);
                let places: Vec<_> = (0..names.len()).filter(|&at| Some(at) != flag).collect();
                let is_sure = |(weight, rivals): &(Option<usize>, Vec<usize>)| {
                    let mut rivals = rivals.iter().map(|&place| &self.0[place]);
                    !rivals
                        .any(|it| if weight.is_some() { it.is_numeric } else { it.holds_numbers })
                };
                let Some((weight, _)) = heading::choose_weight(&names, &places).filter(is_sure)
                else {
                    return Err(format!(
                        "the weight is ambiguous among {listed}; choose it with the option \
                         `columns`, as 1,2,NAME, or 1,2 for none"
                    ));
                };
                Ok(weight.map(|place| names[place]))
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
        let call = value.trim().strip_prefix("np.").and_then(|call| call.strip_suffix(')'));
        let value = call.and_then(|call| call.split_once('(')).map_or(value, |(_, number)| number);
        Some((key.trim().trim_matches('\''), value.trim().trim_matches('\'')))
    }))
}
