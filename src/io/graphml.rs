//! GraphML, by its specification, with the weights that programs put elsewhere.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Display;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::ResolveResult;
use quick_xml::{NsReader, Reader, XmlVersion};

use super::attributes::Attributes;
use super::collector::Collector;
use super::heading::has;
use super::names::{self, Interner};
use super::packed::{Entry, Mirror};
use super::{DecimalMark, Format, Names, Network, ReadOptions, direction};
use crate::Error;
use crate::grid::text::{self, quoted};
use crate::support::memory;

/// Real files have a few, and each level takes some of the stack.
const MAX_DEPTH: usize = 100;

/// Names and values.
type Values = Vec<(String, String)>;

/// An element of GraphML itself, by its name without a prefix, and its XML attributes.
struct Element {
    name: String,
    line: usize,
    attributes: Values,
}

impl Element {
    fn get(&self, name: &str) -> Option<&str> {
        find(&self.attributes, name)
    }

    fn require(&self, name: &str) -> Result<&str, Error> {
        let missing =
            || text::error(self.line, format!("the element {} has no {name}", quoted(&self.name)));
        self.get(name).filter(|value| !value.is_empty()).ok_or_else(missing)
    }

    /// Whether the attribute is one of the `words` for one way, if it is there.
    fn is_directed(&self, name: &str, words: [&[&str]; 2]) -> Result<Option<bool>, Error> {
        let Some(value) = self.get(name) else { return Ok(None) };
        let reason =
            || format!("{name} must be {} or {}, not {}", words[0][0], words[1][0], quoted(value));
        let place = words.iter().position(|words| words.contains(&value));
        place.map(|place| Some(place == 0)).ok_or_else(|| text::error(self.line, reason()))
    }
}

fn find<'v>(values: &'v Values, name: &str) -> Option<&'v str> {
    values.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
}

/// Takes each node and edge, with its data and whether it is directed.
type Visit<'v> = dyn FnMut(&Element, &Values, bool) -> Result<(), Error> + 'v;

struct Document<'a> {
    xml: NsReader<&'a [u8]>,
    text: &'a str,
    /// The line that the text has been read to, and the offset up to which that is counted.
    line: usize,
    counted: usize,
    /// The name of each key, the defaults for edges, and the edge attributes with a numeric type.
    keys: HashMap<String, String>,
    defaults: Values,
    numeric: Vec<String>,
}

/// Whether the first element is `graphml`.
pub(super) fn recognise(text: &str) -> bool {
    let mut xml = Reader::from_str(text);
    loop {
        match xml.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => {
                return tag.local_name().as_ref() == "graphml";
            }
            Ok(Event::Eof) | Err(_) => return false,
            _ => {}
        }
    }
}

/// The encoding that an XML file declares. A declaration that can be read as it is rules out UTF-16.
pub(super) fn encoding(bytes: &[u8]) -> Option<String> {
    let Ok(Event::Decl(declaration)) =
        Reader::from_reader(bytes.starts_with(b"<?xml").then_some(bytes)?).read_event()
    else {
        return None;
    };
    declaration.encoding()?.ok().map(Cow::into_owned).filter(|label| !has("utf-16", label))
}

pub(super) fn read(text: &str, options: &ReadOptions) -> Result<Network, Error> {
    let (mut attributes, mut first_edge) = (Attributes::default(), None);
    let document = Document::walk(text, &mut |element, values, _| {
        if element.name != "edge" {
            return Ok(());
        }
        first_edge.get_or_insert(element.line);
        values.iter().try_for_each(|(name, value)| {
            attributes.note(name, value, false).map_err(|reason| text::error(element.line, reason))
        })
    })?;
    document.numeric.iter().for_each(|name| attributes.declare_numeric(name));
    let weight = attributes
        .choose_weight(options)
        .map_err(|reason| text::error(first_edge.unwrap_or(1), reason))?;
    let flag = attributes.direction_flag();

    let (mut names, mut labels) = (Interner::default(), Vec::new());
    let mut collector = Collector::new(options, Some(DecimalMark::Point));
    Document::walk(text, &mut |element, values, is_directed| {
        let fault = |reason| text::error(element.line, reason);
        if element.name == "node" {
            let node = names.intern(element.require("id")?)?;
            let label = ["name", "label"]
                .iter()
                .find_map(|name| values.iter().find(|(own, _)| has(name, own)));
            return label
                .map_or(Ok(()), |(_, label)| memory::push(&mut labels, (node, label.clone())));
        }
        let (from, to) =
            (names.intern(element.require("source")?)?, names.intern(element.require("target")?)?);
        let stated = flag
            .and_then(|(name, if_true)| Some(direction::parse(find(values, name)?, Some(if_true))));
        let mirror = if stated.transpose().map_err(fault)?.unwrap_or(!is_directed) {
            Mirror::Same
        } else {
            Mirror::None
        };
        let written = weight.map_or("1", |name| find(values, name).unwrap_or_default());
        collector.add(Entry { from, to, line: element.line, mirror }, written, false, fault)
    })?;
    // An id is exact by the format's own rules.
    let spelling = options.clone().names(options.names.unwrap_or(Names::Exact));
    let mut network =
        collector.finish(names::identify(names.list, &spelling, |_| 1)?, Format::GraphMl)?;
    network.labels =
        labels.into_iter().map(|(node, label)| (network.nodes.of(node), label)).collect();
    network.reading.columns =
        ["source", "target"].into_iter().chain(weight).map(str::to_owned).collect();
    Ok(network)
}

impl<'a> Document<'a> {
    fn walk(text: &'a str, visit: &mut Visit<'_>) -> Result<Self, Error> {
        let (keys, defaults, numeric) = Default::default();
        let mut document = Self {
            xml: NsReader::from_str(text),
            text,
            line: 1,
            counted: 0,
            keys,
            defaults,
            numeric,
        };
        document.xml.config_mut().expand_empty_elements = true;
        let (has_root, mut has_graph) = (document.child()?.is_some(), false);
        while let Some(element) = if has_root { document.child()? } else { None } {
            match &*element.name {
                "key" => document.key(&element)?,
                "graph" if has_graph => {
                    return Err(document
                        .error("the file holds a second graph; save each in a file of its own"));
                }
                "graph" => document.graph(&element, true, 0, visit).map(|()| has_graph = true)?,
                _ => drop(document.content()?),
            }
        }
        if has_graph {
            Ok(document)
        } else {
            Err(document.error("expected GraphML, with a <graph> element"))
        }
    }

    fn key(&mut self, key: &Element) -> Result<(), Error> {
        // The text in yEd's graphics is their label.
        let label =
            key.get("yfiles.type").filter(|kind| kind.ends_with("graphics")).map(|_| "label");
        let name = key.get("attr.name").or(label).unwrap_or(key.require("id")?).to_owned();
        let is_for_edges = key.get("for").is_none_or(|scope| scope == "edge" || scope == "all");
        while let Some(inner) = self.child()? {
            let value = self.content()?;
            if inner.name == "default" && is_for_edges && self.defaults.len() < Attributes::MAX {
                self.defaults.push((name.clone(), value));
            }
        }
        if is_for_edges && key.get("attr.type").is_some_and(|kind| !has("string boolean", kind)) {
            self.numeric.push(name.clone());
        }
        self.keys.insert(key.require("id")?.to_owned(), name);
        Ok(())
    }

    /// A nested graph that has no direction of its own has that of the one around it.
    fn graph(
        &mut self,
        graph: &Element,
        is_directed: bool,
        depth: usize,
        visit: &mut Visit<'_>,
    ) -> Result<(), Error> {
        let is_directed = graph
            .is_directed("edgedefault", [&["directed"], &["undirected"]])?
            .unwrap_or(is_directed);
        while let Some(element) = self.child()? {
            match &*element.name {
                _ if depth == MAX_DEPTH => {
                    return Err(self.error(format!("graphs are nested over {MAX_DEPTH} deep")));
                }
                "node" | "edge" => self.node_or_edge(&element, is_directed, depth, visit)?,
                "hyperedge" => {
                    return Err(
                        self.error("a hyperedge joins more than two nodes, so it is not read")
                    );
                }
                _ => drop(self.content()?),
            }
        }
        Ok(())
    }

    fn node_or_edge(
        &mut self,
        element: &Element,
        is_directed: bool,
        depth: usize,
        visit: &mut Visit<'_>,
    ) -> Result<(), Error> {
        let mut values = Values::new();
        while let Some(inner) = self.child()? {
            if inner.name == "graph" {
                self.graph(&inner, is_directed, depth + 1, visit)?;
            } else if let (value, "data") = (self.content()?, &*inner.name)
                && !value.is_empty()
            {
                let key = inner.require("key")?;
                memory::push(
                    &mut values,
                    (self.keys.get(key).map_or(key, String::as_str).to_owned(), value),
                )?;
            }
        }
        let is_extra = |(name, _): &&(String, String)| {
            !has("id source target directed sourceport targetport", name)
        };
        values.extend(element.attributes.iter().filter(is_extra).cloned());
        values.extend(self.defaults.iter().filter(|_| element.name == "edge").cloned());
        let own = element.is_directed("directed", [&["true", "1"], &["false", "0"]])?;
        visit(element, &values, own.unwrap_or(is_directed))
    }

    /// The next element within the open one, or `None` once that has closed. A foreign one has no name.
    fn child(&mut self) -> Result<Option<Element>, Error> {
        loop {
            match self.event()? {
                (is_own, Event::Start(tag)) => return self.element(&tag, is_own).map(Some),
                (_, Event::End(_)) => return Ok(None),
                _ => {}
            }
        }
    }

    fn element(&self, tag: &BytesStart<'_>, is_own: bool) -> Result<Element, Error> {
        let mut attributes = Values::new();
        for attribute in tag.attributes().take(Attributes::MAX) {
            let attribute = attribute.map_err(|cause| self.malformed(&cause))?;
            let value = attribute
                .normalized_value(XmlVersion::Implicit1_0)
                .map_err(|cause| self.malformed(&cause))?;
            attributes.push((attribute.key.as_ref().to_owned(), value.trim().to_owned()));
        }
        let name = if is_own { tag.local_name().as_ref().to_owned() } else { String::new() };
        Ok(Element { name, line: self.line, attributes })
    }

    /// All text up to the end of the open element.
    fn content(&mut self) -> Result<String, Error> {
        let (mut content, mut depth) = (String::new(), 1_usize);
        while depth > 0 {
            match self.event()?.1 {
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                Event::Text(text) => content += &text,
                Event::CData(text) => content += &text,
                Event::GeneralRef(name) => {
                    content += &unescape(&format!("&{};", &*name))
                        .map_err(|cause| self.malformed(&cause))?;
                }
                _ => {}
            }
        }
        Ok(content.trim().to_owned())
    }

    /// With whether it is in the namespace of GraphML, or in none.
    fn event(&mut self) -> Result<(bool, Event<'a>), Error> {
        let is_own = |space: ResolveResult<'_>| match space {
            ResolveResult::Bound(space) => space.as_ref().contains("graphml.graphdrawing.org"),
            other => other == ResolveResult::Unbound,
        };
        let event = self.xml.read_resolved_event().map(|(space, event)| (is_own(space), event));
        let position =
            usize::try_from(self.xml.buffer_position()).unwrap_or(usize::MAX).min(self.text.len());
        let passed =
            &self.text.as_bytes()[std::mem::replace(&mut self.counted, position)..position];
        self.line += passed.split(|&byte| byte == b'\n').count() - 1;
        match event.map_err(|cause| self.malformed(&cause))? {
            (_, Event::Eof) => {
                Err(self.error("the file ends inside an element or before any, so it is cut short"))
            }
            event => Ok(event),
        }
    }

    fn malformed(&self, cause: &dyn Display) -> Error {
        self.error(format!("the XML is malformed: {cause}"))
    }

    fn error(&self, reason: impl Into<String>) -> Error {
        text::error(self.line, reason)
    }
}
