//! GraphML by its specification, and the weights that programs write outside it: as XML attributes
//! of an edge, or as its label in yEd.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::ResolveResult;
use quick_xml::{NsReader, Reader, XmlVersion};

use super::attributes::Attributes;
use super::collector::{Cells, Collector};
use super::heading::has;
use super::names::Interner;
use super::nodes::Nodes;
use super::packed::{Entry, Mirror};
use super::{Format, Names, Network, ReadOptions, direction};
use crate::Error;
use crate::grid::text::{self, quoted};
use crate::support::memory;

/// Real files nest a few graphs at most.
const MAX_DEPTH: usize = 100;

const CUT_SHORT: &str = "the file ends inside an element or before any, so it is cut short";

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

/// The encoding that an XML file declares. UTF-16 is ignored, as the declaration could not have
/// been read byte by byte if that were true.
pub(super) fn encoding(bytes: &[u8]) -> Option<String> {
    let mut xml = Reader::from_reader(bytes.starts_with(b"<?xml").then_some(bytes)?);
    let Ok(Event::Decl(declaration)) = xml.read_event() else { return None };
    declaration.encoding()?.ok().map(Cow::into_owned).filter(|label| !has("utf-16", label))
}

/// Goes through the file twice: to see which attributes the edges have, and to read the graph.
pub(super) fn read(text: &str, options: &ReadOptions) -> Result<Network, Error> {
    let (attributes, first_edge) = survey(text)?;
    let weight = attributes.choose_weight(options).map_err(|why| text::error(first_edge, why))?;
    let flag = attributes.direction_flag();

    let (mut names, mut labels) = (Interner::default(), Vec::new());
    let (mut document, mut collector) =
        (Document::new(text), Collector::new(options, Cells::EdgesOnly));
    while let Some(element) = document.next()? {
        let mut node = |attribute: &str| names.intern(element.require(attribute)?);
        if element.name == "node" {
            let find = |name: &&str| element.data.iter().find(|(own, _)| has(name, own));
            let (node, label) = (node("id")?, ["name", "label"].iter().find_map(find));
            memory::extend(&mut labels, label.map(|(_, label)| (node, label.clone())))?;
            continue;
        }
        let (from, to, line) = (node("source")?, node("target")?, element.line);
        let mut mirror = element.mirror;
        if let Some((name, if_true)) = flag
            && let Some(value) = find(&element.data, name)
        {
            let both_ways = direction::parse(value, Some(if_true));
            mirror = Mirror::of(both_ways.map_err(|reason| text::error(line, reason))?);
        }
        let written = weight.map_or("1", |name| find(&element.data, name).unwrap_or_default());
        collector.add(Entry { from, to, line, mirror }, written, None)?;
    }
    // An id is exact by the format's own rules.
    let nodes = Nodes::identify(names.list, options.names.or(Some(Names::Exact)), |_| 1)?;
    let labels = labels.into_iter().map(|(node, label)| (nodes.of(node), label)).collect();
    let mut network = Network { labels, ..collector.finish(nodes, Format::GraphMl)? };
    let columns = ["source", "target"].into_iter().chain(weight);
    network.reading.columns = columns.map(String::from).collect();
    Ok(network)
}

/// The attributes of the edges, and the line of the first edge.
fn survey(text: &str) -> Result<(Attributes, usize), Error> {
    let (mut document, mut attributes, mut first) =
        (Document::new(text), Attributes::default(), None);
    while let Some(element) = document.next()? {
        if element.name == "edge" {
            first.get_or_insert(element.line);
            for (name, value) in &element.data {
                let noted = attributes.note(name, value, document.numeric.contains(name));
                noted.map_err(|reason| text::error(element.line, reason))?;
            }
        }
    }
    Ok((attributes, first.unwrap_or(1)))
}

/// Names and values.
type Values = Vec<(String, String)>;

fn find<'v>(values: &'v Values, name: &str) -> Option<&'v str> {
    values.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
}

struct Element {
    /// Empty for an element that does not matter for the graph.
    name: &'static str,
    line: usize,
    /// Those of its XML tag.
    attributes: Values,
    /// What its `data` elements hold, by the names of their keys. For a key, its default.
    data: Values,
    /// The direction of an edge, or else of the edges inside the element.
    mirror: Mirror,
}

impl Element {
    fn get(&self, name: &str) -> Option<&str> {
        find(&self.attributes, name)
    }

    fn require(&self, name: &str) -> Result<&str, Error> {
        let missing =
            || text::error(self.line, format!("the element {:?} has no {name}", self.name));
        self.get(name).filter(|value| !value.is_empty()).ok_or_else(missing)
    }

    /// Obeys the attribute `name` if it is there. It must be a word for one way or for both.
    fn set_direction(&mut self, name: &str, one: &[&str], both: &[&str]) -> Result<(), Error> {
        let Some(value) = self.get(name) else { return Ok(()) };
        if !one.contains(&value) && !both.contains(&value) {
            let reason = format!("{name} must be {} or {}, not {}", one[0], both[0], quoted(value));
            return Err(text::error(self.line, reason));
        }
        self.mirror = Mirror::of(both.contains(&value));
        Ok(())
    }

    /// The elements inside this one that matter. Of all others only the text counts.
    fn children(&self) -> &'static [&'static str] {
        match self.name {
            "graphml" => &["key", "graph"],
            "key" => &["default"],
            "graph" => &["node", "edge", "hyperedge"],
            "node" | "edge" => &["data", "graph"],
            _ => &[],
        }
    }
}

/// Hands out the nodes and edges of a file, each when its element closes.
struct Document<'a> {
    xml: NsReader<&'a [u8]>,
    /// The line that has been reached.
    line: usize,
    /// The elements around that place.
    open: Vec<Element>,
    /// The text since the last element that matters started.
    content: String,
    has_graph: bool,
    /// The name of each key by its id.
    keys: HashMap<String, String>,
    /// The defaults for edges, and the names of the edge attributes that have a numeric type.
    defaults: Values,
    numeric: HashSet<String>,
}

impl<'a> Document<'a> {
    fn new(text: &'a str) -> Self {
        let mut xml = NsReader::from_str(text);
        xml.config_mut().expand_empty_elements = true;
        let (open, content, has_graph, keys, defaults, numeric) = Default::default();
        Self { xml, line: 1, open, content, has_graph, keys, defaults, numeric }
    }

    fn next(&mut self) -> Result<Option<Element>, Error> {
        loop {
            let before = *self.xml.get_ref();
            let event = self.xml.read_resolved_event().map(|(space, it)| (is_own(&space), it));
            let passed = &before[..before.len() - self.xml.get_ref().len()];
            self.line += passed.split(|&byte| byte == b'\n').count() - 1;
            match event.map_err(|cause| self.malformed(cause))? {
                (is_own, Event::Start(tag)) => self.start(&tag, is_own)?,
                (_, Event::End(_)) if self.open.len() < 2 && self.has_graph => return Ok(None),
                (_, Event::End(_)) => {
                    if let Some(element) = self.end()? {
                        return Ok(Some(element));
                    }
                }
                (_, Event::Text(text)) => self.content += &text,
                (_, Event::CData(text)) => self.content += &text,
                (_, Event::GeneralRef(name)) => {
                    let reference = format!("&{};", &*name);
                    self.content += &unescape(&reference).map_err(|cause| self.malformed(cause))?;
                }
                (_, Event::Eof) => return self.fail(CUT_SHORT),
                _ => {}
            }
        }
    }

    fn start(&mut self, tag: &BytesStart<'_>, is_own: bool) -> Result<(), Error> {
        let (parent, local) = (self.open.last(), tag.local_name());
        let is_it = |name: &&str| is_own && *name == local.as_ref();
        let child = |parent: &Element| parent.children().iter().copied().find(is_it).unwrap_or("");
        let name = parent.map_or("graphml", child);
        // Nothing inside `data` needs its attributes, and yEd has a great many there.
        let is_content = parent.is_some_and(|parent| parent.children().is_empty());
        let attributes = if is_content { Vec::new() } else { self.attributes(tag)? };
        // A nested graph that has no direction of its own has that of the one around it.
        let mirror = parent.map_or(Mirror::None, |parent| parent.mirror);
        let mut element = Element { name, line: self.line, attributes, data: Vec::new(), mirror };
        match name {
            "" => return memory::push(&mut self.open, element),
            "hyperedge" => self.fail("a hyperedge joins more than two nodes, so it is not read")?,
            "graph" if self.open.len() == 1 && self.has_graph => {
                self.fail("the file holds a second graph; save each in a file of its own")?;
            }
            // Each level is a graph and a node or edge.
            "graph" if self.open.len() > 2 * MAX_DEPTH => {
                self.fail(format!("graphs are nested over {MAX_DEPTH} deep"))?;
            }
            "graph" => element.set_direction("edgedefault", &["directed"], &["undirected"])?,
            _ => {}
        }
        self.has_graph |= name == "graph";
        self.content.clear();
        memory::push(&mut self.open, element)
    }

    fn attributes(&self, tag: &BytesStart<'_>) -> Result<Values, Error> {
        let attributes = tag.attributes().take(Attributes::MAX).map(|attribute| {
            let attribute = attribute.map_err(|cause| self.malformed(cause))?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            let value = value.map_err(|cause| self.malformed(cause))?;
            Ok((attribute.key.as_ref().to_owned(), value.trim().to_owned()))
        });
        attributes.collect()
    }

    /// Closes the last open element, and returns it if it is a node or an edge.
    fn end(&mut self) -> Result<Option<Element>, Error> {
        let (Some(mut element), Some(parent)) = (self.open.pop(), self.open.last_mut()) else {
            return self.fail("expected GraphML, with a <graph> element");
        };
        let value = || self.content.trim().to_owned();
        match element.name {
            "default" => memory::push(&mut parent.data, (String::new(), value()))?,
            "data" if !self.content.trim().is_empty() => {
                let key = element.require("key")?;
                let name = self.keys.get(key).map_or(key, String::as_str);
                memory::push(&mut parent.data, (name.to_owned(), value()))?;
            }
            "key" => self.add_key(&element)?,
            "node" | "edge" => {
                let standard = "id source target directed sourceport targetport";
                let extra = element.attributes.iter().filter(|(name, _)| !has(standard, name));
                let defaults = self.defaults.iter().filter(|_| element.name == "edge");
                element.data.extend(extra.chain(defaults).cloned());
                element.set_direction("directed", &["true", "1"], &["false", "0"])?;
                return Ok(Some(element));
            }
            _ => {}
        }
        Ok(None)
    }

    fn add_key(&mut self, key: &Element) -> Result<(), Error> {
        // The text in yEd's graphics is their label.
        let label = key.get("yfiles.type").filter(|it| it.ends_with("graphics")).map(|_| "label");
        let name = key.get("attr.name").or(label).unwrap_or(key.require("id")?).to_owned();
        if key.get("for").is_none_or(|scope| scope == "edge" || scope == "all") {
            let default = key.data.first().filter(|_| self.defaults.len() < Attributes::MAX);
            self.defaults.extend(default.map(|(_, value)| (name.clone(), value.clone())));
            let numeric_type = key.get("attr.type").filter(|kind| !has("string boolean", kind));
            self.numeric.extend(numeric_type.map(|_| name.clone()));
        }
        self.keys.insert(key.require("id")?.to_owned(), name);
        Ok(())
    }

    fn malformed(&self, cause: impl Display) -> Error {
        text::error(self.line, format!("the XML is malformed: {cause}"))
    }

    fn fail<T>(&self, reason: impl Into<String>) -> Result<T, Error> {
        Err(text::error(self.line, reason))
    }
}

/// Whether an element is in the namespace of GraphML, or in none.
fn is_own(space: &ResolveResult<'_>) -> bool {
    match space {
        ResolveResult::Bound(space) => space.as_ref().contains("graphml.graphdrawing.org"),
        other => *other == ResolveResult::Unbound,
    }
}
