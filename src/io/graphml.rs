//! GraphML, as NetworkX, Gephi and OSMnx write it.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::collector::Collector;
use super::edge_list::choose_weight;
use super::heading::Heading;
use super::names::{self, Interner};
use super::network::Nodes;
use super::packed::{Entry, Mirror};
use super::{DecimalMark, Format, Names, Network, ReadOptions};
use crate::Error;
use crate::grid::text::{self, quoted};

/// A declared attribute of edges.
struct Attribute {
    id: String,
    name: String,
    is_numeric: bool,
    default: Option<String>,
}

struct Document<'a> {
    xml: Reader<&'a [u8]>,
    text: &'a str,
    /// The line that the text has been read to, and the offset up to which that is counted.
    line: usize,
    counted: usize,
    depth: usize,
}

pub(super) fn read(text: &str, options: &ReadOptions) -> Result<Network, Error> {
    let mut document =
        Document { xml: Reader::from_str(text), text, line: 1, counted: 0, depth: 0 };
    document.xml.config_mut().expand_empty_elements = true;
    let (keys, graph) = document.read_keys()?;
    let weight = document.choose_weight(&keys, options)?;
    // NetworkX declares an attribute once for each type of value that it has.
    let keys: Vec<&Attribute> =
        keys.iter().filter(|key| Some(&key.name) == weight.as_ref()).collect();
    let weighs_one =
        weight.as_deref().is_none_or(|name| Heading::of(name) == Heading::Weight).then_some("1");
    let default =
        keys.iter().find_map(|key| key.default.as_deref()).or(weighs_one).unwrap_or_default();
    let is_directed =
        document.attribute(&graph, "edgedefault")?.is_none_or(|kind| kind != "undirected");

    let (mut names, mut collector) =
        (Interner::default(), Collector::new(options, Some(DecimalMark::Point)));
    let graph_depth = document.depth;
    while let Some(tag) = document.next_within(graph_depth)? {
        match tag.local_name().as_ref() {
            "node" => drop(names.intern(&document.required(&tag, "id")?)?),
            "edge" => {
                let (from, to) = (
                    names.intern(&document.required(&tag, "source")?)?,
                    names.intern(&document.required(&tag, "target")?)?,
                );
                let is_directed = document
                    .attribute(&tag, "directed")?
                    .map_or(is_directed, |flag| flag == "true" || flag == "1");
                let entry = Entry {
                    from,
                    to,
                    line: document.line,
                    mirror: if is_directed { Mirror::None } else { Mirror::Same },
                };
                let (edge_depth, mut value) = (document.depth, None);
                while let Some(data) = document.next_within(edge_depth)? {
                    if document
                        .attribute(&data, "key")?
                        .is_some_and(|id| keys.iter().any(|key| key.id == id))
                    {
                        value = Some(document.content(&data)?);
                    }
                }
                collector.add(entry, value.as_deref().unwrap_or(default), false, |reason| {
                    text::error(entry.line, reason)
                })?;
            }
            "hyperedge" => {
                return Err(
                    document.error("a hyperedge joins more than two nodes, so it is not read")
                );
            }
            _ => {}
        }
    }
    while let Some(tag) = document.next_within(1)? {
        if tag.local_name().as_ref() == "graph" {
            return Err(
                document.error("the file holds a second graph; save each in a file of its own")
            );
        }
    }
    // An id is exact by the format's own rules.
    let spelling = options.clone().names(options.names.unwrap_or(Names::Exact));
    let (names, renumbered) = names::identify(names.list, &spelling, |_| 1)?;
    let mut network = collector.finish(Nodes::Named { names, renumbered }, Format::GraphMl)?;
    network.reading.columns =
        ["source", "target"].map(str::to_owned).into_iter().chain(weight).collect();
    Ok(network)
}

impl<'a> Document<'a> {
    /// The keys of edges, and the tag that opens the graph.
    fn read_keys(&mut self) -> Result<(Vec<Attribute>, BytesStart<'a>), Error> {
        const MAX_KEYS: usize = 1000;
        let mut keys = Vec::new();
        while let Some(tag) = self.next_within(0)? {
            match tag.local_name().as_ref() {
                "graph" => return Ok((keys, tag)),
                "key" if keys.len() == MAX_KEYS => {
                    return Err(self.error(format!("the edges have more than {MAX_KEYS} keys")));
                }
                "key"
                    if self
                        .attribute(&tag, "for")?
                        .is_none_or(|scope| scope == "edge" || scope == "all") =>
                {
                    let id = self.required(&tag, "id")?;
                    let name = self.attribute(&tag, "attr.name")?.unwrap_or_else(|| id.clone());
                    let is_numeric = self
                        .attribute(&tag, "attr.type")?
                        .is_some_and(|kind| kind != "string" && kind != "boolean");
                    let (depth, mut default) = (self.depth, None);
                    while let Some(inner) = self.next_within(depth)? {
                        default = if inner.local_name().as_ref() == "default" {
                            Some(self.content(&inner)?)
                        } else {
                            default
                        };
                    }
                    keys.push(Attribute { id, name, is_numeric, default });
                }
                _ => {}
            }
        }
        Err(self.error("expected GraphML, with a <graph> element"))
    }

    fn choose_weight(
        &self,
        keys: &[Attribute],
        options: &ReadOptions,
    ) -> Result<Option<String>, Error> {
        let mut attributes: Vec<(String, bool)> =
            keys.iter().map(|key| (key.name.clone(), !key.is_numeric)).collect();
        attributes.sort();
        attributes.dedup_by(|later, first| later.0 == first.0);
        let attributes: Vec<(String, bool)> =
            attributes.into_iter().map(|(name, is_text)| (name, !is_text)).collect();
        choose_weight(&attributes, options).map_err(|reason| self.error(reason))
    }

    /// The next opening tag, at any depth, before the element at `depth` closes.
    fn next_within(&mut self, depth: usize) -> Result<Option<BytesStart<'a>>, Error> {
        while self.depth >= depth {
            let event = self.xml.read_event();
            let position = usize::try_from(self.xml.buffer_position())
                .unwrap_or(usize::MAX)
                .min(self.text.len());
            let passed =
                &self.text.as_bytes()[std::mem::replace(&mut self.counted, position)..position];
            self.line += passed.split(|&byte| byte == b'\n').count() - 1;
            match event.map_err(|cause| self.error(format!("the XML is malformed: {cause}")))? {
                Event::Start(tag) => {
                    self.depth += 1;
                    return Ok(Some(tag));
                }
                Event::End(_) => self.depth = self.depth.saturating_sub(1),
                Event::Eof if self.depth > 0 => {
                    return Err(self.error("the file ends inside an element, so it is cut short"));
                }
                Event::Eof => break,
                _ => {}
            }
        }
        Ok(None)
    }

    /// The text of the element that was just opened.
    fn content(&mut self, tag: &BytesStart<'_>) -> Result<String, Error> {
        self.depth -= 1;
        let content = self
            .xml
            .read_text(tag.name())
            .map_err(|cause| self.error(format!("the XML is malformed: {cause}")))?;
        let content = content.into_inner();
        let raw =
            content.trim().strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>"));
        Ok(raw.unwrap_or(&content).trim().to_owned())
    }

    fn attribute(&self, tag: &BytesStart<'_>, name: &str) -> Result<Option<String>, Error> {
        let fault =
            |cause: &dyn std::fmt::Display| self.error(format!("the XML is malformed: {cause}"));
        let Some(found) = tag.try_get_attribute(name).map_err(|cause| fault(&cause))? else {
            return Ok(None);
        };
        Ok(Some(
            found
                .normalized_value(XmlVersion::Implicit1_0)
                .map_err(|cause| fault(&cause))?
                .into_owned(),
        ))
    }

    fn required(&self, tag: &BytesStart<'_>, name: &str) -> Result<String, Error> {
        let found = self.attribute(tag, name)?.map(|value| value.trim().to_owned());
        found.filter(|value| !value.is_empty()).ok_or_else(|| {
            self.error(format!("the element {} has no {name}", quoted(tag.local_name().as_ref())))
        })
    }

    fn error(&self, reason: impl Into<String>) -> Error {
        text::error(self.line, reason)
    }
}
