//! Arbitrary, edited and truncated bytes give a sound network or an error that points into them.

use gridpaths::Error;
use gridpaths::io::{Format, ReadOptions};
use proptest::prelude::*;

use super::saved_forms::{DIMACS, EDGE_LIST, MARKET, TABLE};

const SAMPLES: [&str; 4] = [EDGE_LIST, TABLE, DIMACS, MARKET];
const PUNCTUATION: &[u8] = b",,;\t  \n\n\r\"#%ab01.-e";

fn assert_sound(bytes: &[u8]) {
    let formats = [Format::EdgeList, Format::Table, Format::Dimacs, Format::MatrixMarket];
    let forced = formats.map(|format| ReadOptions::new().format(format));
    for options in forced.into_iter().chain([
        ReadOptions::new(),
        ReadOptions::new().columns([3, 1]),
        ReadOptions::new().header(true),
    ]) {
        let edges = options.parse(bytes).and_then(|network| Ok((network.edges::<f64>()?, network)));
        match edges {
            Ok((edges, network)) => {
                for (from, to, weight) in edges {
                    assert!(from.max(to) < network.node_count() && weight.is_finite());
                }
            }
            Err(Error::Parse { line, .. }) => assert!((1..=bytes.len() + 1).contains(&line)),
            Err(error) => {
                assert!(matches!(error, Error::TooLarge { .. } | Error::InvalidArgument { .. }));
            }
        }
    }
}

#[test]
fn every_prefix_of_a_file_is_handled() {
    for sample in SAMPLES {
        (0..sample.len()).for_each(|end| assert_sound(&sample.as_bytes()[..end]));
    }
}

#[test]
fn a_file_that_lost_its_last_line_is_refused_if_its_header_tells() {
    for sample in [TABLE, DIMACS, MARKET] {
        let (shortened, _) = sample.trim_end().rsplit_once('\n').unwrap();
        let message = ReadOptions::new().parse(shortened).unwrap_err().to_string();
        assert!(message.contains("but the file ends after"), "{message}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn arbitrary_bytes_are_handled(bytes in prop::collection::vec(any::<u8>(), 0..60)) {
        assert_sound(&bytes);
    }

    #[test]
    fn arbitrary_punctuation_is_handled(
        bytes in prop::collection::vec(prop::sample::select(PUNCTUATION), 0..40),
    ) {
        assert_sound(&bytes);
    }

    #[test]
    fn edited_files_are_handled(
        sample in prop::sample::select(&SAMPLES[..]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 9..127_u8), 1..4),
    ) {
        let mut bytes = sample.as_bytes().to_vec();
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        assert_sound(&bytes);
    }
}
