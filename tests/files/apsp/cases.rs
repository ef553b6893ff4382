//! Small files in the forms that tools and people write: each is read rightly, or asked about.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;

use clap::Parser;
use flate2::write::GzEncoder;
use serde::Deserialize;

use super::{apsp_piped, command};

#[derive(Deserialize)]
struct Case {
    name: String,
    /// `-` is standard input.
    file: String,
    text: String,
    encoding: Option<String>,
    #[serde(default)]
    flags: Vec<String>,
    #[serde(default)]
    edges: Vec<(String, String, f64)>,
    nodes: Option<usize>,
    /// Whether an error is `allowed` or `required`.
    refusal: Option<String>,
    says: Option<String>,
}

impl Case {
    fn bytes(&self) -> Vec<u8> {
        let label = self.encoding.as_deref().unwrap_or("utf-8");
        let bytes =
            encoding_rs::Encoding::for_label(label.as_bytes()).unwrap().encode(&self.text).0;
        if !self.file.ends_with("gz") {
            return bytes.into_owned();
        }
        let mut packed = GzEncoder::new(Vec::new(), flate2::Compression::default());
        packed.write_all(&bytes).unwrap();
        packed.finish().unwrap()
    }

    fn check(&self) -> Result<(), String> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(&self.file);
        fs::write(&path, self.bytes()).unwrap();
        let flags: Vec<&str> = self.flags.iter().map(String::as_str).collect();
        let file = (self.file != "-").then(|| path.to_str().unwrap());
        let outcome = apsp_piped(&[file.as_slice(), &flags].concat(), &self.bytes());
        let screen = match (outcome, self.refusal.as_deref()) {
            (Err(message), Some(_)) if message.contains(self.says.as_ref().unwrap()) => {
                return Ok(());
            }
            (Ok((screen, _)), None | Some("allowed")) => screen,
            (outcome, _) => return Err(format!("{outcome:?}")),
        };

        let arguments = command::Arguments::parse_from([&["apsp"], &flags[..]].concat());
        let network = arguments.read_options().read(&path).unwrap();
        let name = |node: usize| network.name(node).into_owned();
        let edges = network.edges::<f64>().unwrap().into_iter().filter(|(from, to, _)| from != to);
        let found: BTreeSet<_> =
            edges.map(|(from, to, weight)| (name(from), name(to), weight.to_bits())).collect();
        let expected = self
            .edges
            .iter()
            .map(|(from, to, weight)| (from.clone(), to.clone(), weight.to_bits()));
        let linked: BTreeSet<_> = self.edges.iter().flat_map(|(from, to, _)| [from, to]).collect();
        let nodes = format!("nodes: {}\n", self.nodes.unwrap_or(linked.len()));
        if found == expected.collect() && screen.starts_with(&nodes) {
            Ok(())
        } else {
            Err(format!("{found:?} {screen}"))
        }
    }
}

#[test]
fn each_file_is_read_rightly_or_refused_with_its_cause() {
    let cases =
        include_str!("cases.jsonl").lines().map(|line| serde_json::from_str::<Case>(line).unwrap());
    let wrong: Vec<_> =
        cases.filter_map(|case| Some(format!("{}: {}", case.name, case.check().err()?))).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
