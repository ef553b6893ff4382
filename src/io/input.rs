//! From a file's bytes to its text, and from that to lines and words.

use std::borrow::Cow;
use std::io::{ErrorKind, Read};

use encoding_rs::{Encoding, UTF_8};
use flate2::read::MultiGzDecoder;

use crate::Error;
use crate::grid::text::{self, quoted};
use crate::support::memory;

/// How many lines of content are searched for a header. Titles and export details take fewer.
pub(super) const HEADER_REACH: usize = 32;

pub(super) const COMMENT_MARKS: [char; 2] = ['#', '%'];

/// A small file can unpack to a thousand times its size.
const MAX_UNPACKED_BYTES: u64 = 1 << 30;

/// Unpacks gzip, refuses zip, and returns anything else as it is.
pub(super) fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Error> {
    if bytes.starts_with(b"PK\x03\x04") {
        let reason = "this is a zip file, such as a workbook; save the sheet as CSV";
        return Err(text::error(1, reason));
    } else if !bytes.starts_with(b"\x1f\x8b") {
        return Ok(bytes.into());
    }
    let mut unpacked = Vec::new();
    match MultiGzDecoder::new(bytes).take(MAX_UNPACKED_BYTES + 1).read_to_end(&mut unpacked) {
        Ok(len) if len as u64 <= MAX_UNPACKED_BYTES => Ok(unpacked.into()),
        Ok(len) => {
            let what = "a gzip file of over 1 GiB, which must be unpacked first,".to_owned();
            Err(Error::TooLarge { what, bytes: len as u128 })
        }
        Err(cause) => Err(match cause.kind() {
            ErrorKind::OutOfMemory => memory::refusal::<u8>(unpacked.len()),
            _ => text::error(1, format!("the gzip data is damaged or cut short: {cause}")),
        }),
    }
}

/// Decodes text in the encoding with this `label`, unless a byte-order mark names another.
pub(super) fn decode<'a>(bytes: &'a [u8], label: &str) -> Result<Cow<'a, str>, Error> {
    let Some(encoding) = Encoding::for_label_no_replacement(label.as_bytes()) else {
        return Err(invalid(format!(
            "the option `encoding` takes a label of the WHATWG Encoding Standard, such as \
             windows-1252, latin1, euc-kr or shift_jis, not {}",
            quoted(label)
        )));
    };
    // UTF-8 is borrowed. Other text is copied, and the decoder would abort if the copy did not fit.
    if encoding != UTF_8 || matches!(bytes, [0xfe | 0xff, ..]) {
        memory::ensure(memory::bytes_of::<u8>(bytes.len(), 3), || "the decoded text".to_owned())?;
    }
    let (text, used, malformed) = encoding.decode(bytes);
    let fault = if malformed { text.find(char::REPLACEMENT_CHARACTER) } else { text.find('\0') };
    let Some(offset) = fault else { return Ok(text) };
    let reason = format!(
        "this is not plain {} text; save it as \"CSV UTF-8\", or give the option `encoding` a \
         label such as windows-1252",
        used.name()
    );
    Err(text::error(last_line(&format!("{}.", &text[..offset])), reason))
}

/// The lines that are not blank, trimmed, with their numbers.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let trimmed = text::lines(text).map(|(number, line)| (number, line.trim()));
    trimmed.filter(|(_, line)| !line.is_empty())
}

/// Those of the [`lines`] that are not comments.
pub(super) fn content(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines(text).filter(|(_, line)| !line.starts_with(COMMENT_MARKS))
}

/// The number of the last line, which is named in the error for a file that ends too early.
pub(super) fn last_line(text: &str) -> usize {
    text::lines(text).count().max(1)
}

/// The words of a line, if there are exactly `N`.
pub(super) fn words<const N: usize>(line: &str) -> Option<[&str; N]> {
    let mut words = line.split_ascii_whitespace();
    let first = [(); N].map(|()| words.next().unwrap_or_default());
    (!first[N - 1].is_empty() && words.next().is_none()).then_some(first)
}

/// An error for a line that has another form than the format needs there.
pub(super) fn unexpected(line: usize, expected: &str, found: &str) -> Error {
    text::error(line, format!("expected {expected}, but found {}", quoted(found)))
}

/// An error for an option that cannot apply.
pub(super) fn invalid(reason: impl Into<String>) -> Error {
    Error::InvalidArgument { reason: reason.into() }
}
