#![no_main]

use gridpaths::io::Format;
use gridpaths_fuzz::check_format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_format(Format::GraphMl, bytes);
    let start =
        br#"<graphml><key id="w" for="edge" attr.name="weight"/><graph edgedefault="directed">"#;
    check_format(Format::GraphMl, &[start, bytes, b"</graph></graphml>"].concat());
});
