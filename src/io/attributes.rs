//! The named values of an edge, which NetworkX writes as a Python dictionary and GraphML as data.

use super::heading::{Heading, has};
use super::number::is_number;
use super::{ReadOptions, direction};
use crate::grid::text::quoted;

/// The attributes that any edge has.
#[derive(Default)]
pub(super) struct Attributes(Vec<Attribute>);

struct Attribute {
    name: String,
    /// By its type. Text may still start with a number.
    is_numeric: bool,
    holds_numbers: bool,
}

impl Attributes {
    pub(super) const MAX: usize = 256;

    /// A value `is_typed` if being a number makes its attribute numeric.
    pub(super) fn note(&mut self, name: &str, value: &str, is_typed: bool) -> Result<(), String> {
        let place = self.0.iter().position(|known| known.name == name).unwrap_or(self.0.len());
        if place == Self::MAX {
            return Err(format!("the edges have more than {} attributes", Self::MAX));
        } else if place == self.0.len() {
            self.0.push(Attribute {
                name: name.to_owned(),
                is_numeric: false,
                holds_numbers: false,
            });
        }
        self.0[place].is_numeric |= is_typed && is_number(value);
        self.0[place].holds_numbers |=
            is_number(value.trim_end_matches(char::is_alphabetic).trim_end());
        Ok(())
    }

    pub(super) fn declare_numeric(&mut self, name: &str) {
        self.0.iter_mut().for_each(|known| known.is_numeric |= known.name == name);
    }

    /// The attribute that gives each edge's direction, and whether "true" there means both ways.
    pub(super) fn direction_flag(&self) -> Option<(&str, bool)> {
        let (place, if_true) = direction::find_flag(self.0.iter().map(|known| &*known.name))?;
        Some((&self.0[place].name, if_true))
    }

    /// The attribute that is the weight. There is none only if that leaves no number unused.
    pub(super) fn choose_weight(&self, options: &ReadOptions) -> Result<Option<&str>, String> {
        let flag = self.direction_flag().map(|(name, _)| name);
        let named = |wanted: Heading| {
            self.0.iter().filter(move |known| {
                Heading::of(&known.name) == wanted && Some(&*known.name) != flag
            })
        };
        let listed = self.0.iter().map(|known| quoted(&known.name)).collect::<Vec<_>>().join(", ");
        let are_ends =
            |from: &str, to: &str| has("1 source from u", from) && has("2 target to v", to);
        let measures: Vec<_> = named(Heading::Measure).collect();
        match (options.columns.as_deref(), named(Heading::Weight).next(), &measures[..]) {
            (Some(chosen), ..) if !matches!(chosen, [from, to] | [from, to, _] if are_ends(from, to)) => {
                Err("the ends are fixed here, so the option `columns` is 1,2 or 1,2,NAME"
                    .to_owned())
            }
            (Some([_, _, weight]), ..) => {
                let found =
                    self.0.iter().find(|known| known.name.to_lowercase() == weight.to_lowercase());
                found.map(|known| Some(&*known.name)).ok_or_else(|| {
                    format!("the edges have no {}, but only {listed}", quoted(weight))
                })
            }
            (Some(_), ..) => Ok(None),
            (_, Some(weight), _) => Ok(Some(&weight.name)),
            (_, _, [measure]) if named(Heading::Unknown).all(|known| !known.is_numeric) => {
                Ok(Some(&measure.name))
            }
            (_, _, [])
                if named(Heading::Unknown)
                    .chain(named(Heading::Moment))
                    .all(|known| !known.holds_numbers) =>
            {
                Ok(None)
            }
            _ => Err(format!(
                "the weight is ambiguous among {listed}; choose it with the option `columns`, as 1,2,NAME, or 1,2 for none"
            )),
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
