//! Stops a spreadsheet from running a name or turning it into a number. Writing puts an apostrophe
//! before such a name, and reading removes it.

use std::borrow::Cow;

use crate::io::number::is_digits;

/// Spreadsheets keep this many digits of a number.
const KEPT_DIGITS: usize = 15;

pub(super) fn protect(name: &str) -> Cow<'_, str> {
    if is_at_risk(name) { format!("'{name}").into() } else { name.into() }
}

/// Undoes [`protect`]. A name such as `'s-Hertogenbosch` keeps its apostrophe.
pub(super) fn unprotect(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|name| is_at_risk(name)).unwrap_or(cell)
}

/// Whether a name would run as a formula, turn into a number or date such as `007` and `1/2` do,
/// or be skipped as a comment.
fn is_at_risk(name: &str) -> bool {
    // The name `'=x` needs a second apostrophe, or it would be read back as `=x`.
    let name = name.trim_start_matches('\'');
    if is_digits(name) {
        return name.len() > KEPT_DIGITS || name.len() > 1 && name.starts_with('0');
    }
    let is_numeric = |symbol: char| symbol.is_ascii_digit() || ".,:/-+%$eE".contains(symbol);
    name.starts_with(|symbol: char| "=+-@#%＝＋－＠".contains(symbol) || symbol.is_whitespace())
        || name.chars().all(is_numeric)
            && name.contains(|symbol: char| symbol.is_ascii_digit())
            && !name.starts_with(['e', 'E'])
}
