//! The words for floats that are not finite, which text formats have no numbers for.
//!
//! Serde loads some types, such as untagged enums, without saying whether it expects a number or text.
//! So a word has a mark that tells it from text, and text that looks the same gets one more `$`.

const MARK: &str = "$float:";

/// The float that is written `inf`, `-inf` or `NaN`.
pub(super) fn bare(word: &str) -> Option<f64> {
    word.parse().ok().filter(|_| matches!(word, "inf" | "-inf" | "NaN"))
}

/// The float that a word with the mark stands for.
pub(super) fn marked(word: &str) -> Option<f64> {
    word.strip_prefix(MARK).and_then(bare)
}

pub(super) fn with_mark(value: f64) -> String {
    format!("{MARK}{value}")
}

/// Whether text is a marked word, after any number of further `$`.
pub(super) fn needs_escape(text: &str) -> bool {
    let dollars = text.len() - text.trim_start_matches('$').len();
    dollars > 0 && marked(&text[dollars - 1..]).is_some()
}

pub(super) fn unescaped(text: &str) -> &str {
    text.strip_prefix('$').filter(|rest| needs_escape(rest)).unwrap_or(text)
}
