//! XML elements with their lines, and with `$parameters` replaced.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use crate::text::quote;
use crate::{Error, Location, Position};

/// The deepest nesting of elements, and of plugins through references.
pub const MAX_DEPTH: usize = 64;
/// The most that parameters may add to an attribute. Defaults that double each other would fill any memory.
const MAX_GROWTH: usize = 1 << 12;

/// A parsed file.
pub struct Xml<'a> {
    tree: roxmltree::Document<'a>,
    file: Arc<Path>,
    /// Where each line but the first starts.
    line_starts: Vec<usize>,
}

impl<'a> Xml<'a> {
    pub fn parse(text: &'a str, file: &Path) -> Result<Self, Error> {
        let ends_line = |&at: &usize| !text[at..].starts_with("\r\n");
        let line_ends: Vec<usize> = memchr::memchr2_iter(b'\r', b'\n', text.as_bytes()).filter(ends_line).collect();
        let line = |line: usize| Location::new(file, Position::Line(line));
        if let Some(at) = too_deep(text) {
            let cause = format!("more than {MAX_DEPTH} elements are nested");
            return Err(line(line_ends.partition_point(|&end| end < at) + 1).error(cause));
        }
        // Space before the declaration is not XML, but people write it and Mitsuba takes it.
        let trimmed = text.trim_start();
        let skipped = text.len() - trimmed.len();
        let tree = roxmltree::Document::parse(trimmed).map_err(|error| {
            let row = match error {
                roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => text.lines().count(),
                _ => line_ends.partition_point(|&end| end < skipped) + error.pos().row as usize,
            };
            line(row).error(format!("bad XML: {error}"))
        })?;
        let line_starts = line_ends.into_iter().map(|end| (end + 1).saturating_sub(skipped)).collect();
        Ok(Self { tree, file: file.into(), line_starts })
    }

    pub fn root(&self) -> Element<'_> {
        Element { node: self.tree.root_element(), xml: self }
    }
}

/// Finds the tag at which nesting gets too deep for the parser, which recurses.
fn too_deep(text: &str) -> Option<usize> {
    let (mut depth, mut rest) = (0_usize, text);
    loop {
        rest = &rest[rest.find('<')?..];
        let skipped = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")];
        if let Some((start, end)) = skipped.into_iter().find(|(start, _)| rest.starts_with(start)) {
            rest = rest[start.len()..].split_once(end)?.1;
            continue;
        }
        let mut quote = None;
        let end = rest.bytes().position(|byte| {
            if matches!(byte, b'"' | b'\'') && quote.is_none_or(|open| open == byte) {
                quote = quote.xor(Some(byte));
            }
            byte == b'>' && quote.is_none()
        })?;
        if rest.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if !rest[..end].ends_with('/') {
            depth += 1;
        }
        if depth > MAX_DEPTH {
            return Some(text.len() - rest.len());
        }
        rest = &rest[end..];
    }
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    node: roxmltree::Node<'a, 'a>,
    xml: &'a Xml<'a>,
}

impl<'a> Element<'a> {
    pub fn tag(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn location(self) -> Location {
        let start = self.node.range().start;
        let line = self.xml.line_starts.partition_point(|&next_line| next_line <= start) + 1;
        Location { file: self.xml.file.clone(), position: Position::Line(line) }
    }

    pub fn has_attribute(self, name: &str) -> bool {
        self.node.has_attribute(name)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node.children().filter(roxmltree::Node::is_element).map(move |node| Self { node, xml: self.xml })
    }

    /// The attributes, which must be among those `allowed`.
    pub fn attributes(self, allowed: &[&str], parameters: &Parameters) -> Result<Attributes<'a>, Error> {
        let mut values = Vec::new();
        for attribute in self.node.attributes().filter(|attribute| attribute.namespace().is_none()) {
            let name = attribute.name();
            if !allowed.contains(&name) {
                let hint = etendue_scene::did_you_mean(name, allowed.iter().copied());
                return Err(self.location().error(format!("<{}> has no attribute {}{hint}", self.tag(), quote(name))));
            }
            values
                .push((name, parameters.substitute(attribute.value()).map_err(|cause| self.location().error(cause))?));
        }
        Ok(Attributes { element: self, values })
    }
}

pub struct Attributes<'a> {
    pub element: Element<'a>,
    values: Vec<(&'a str, Cow<'a, str>)>,
}

impl Attributes<'_> {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.iter().find(|(known, _)| *known == name).map(|(_, value)| value.as_ref())
    }

    pub fn require(&self, name: &str) -> Result<&str, Error> {
        self.get(name).ok_or_else(|| self.error(format!("<{}> needs the attribute `{name}`", self.element.tag())))
    }

    pub fn error(&self, cause: impl ToString) -> Error {
        self.element.location().error(cause)
    }
}

/// The values that `<default>` has set.
#[derive(Default)]
pub struct Parameters {
    values: HashMap<String, String>,
    longest_name: usize,
}

impl Parameters {
    pub fn set_default(&mut self, name: &str, value: &str) {
        self.longest_name = self.longest_name.max(name.len());
        self.values.entry(name.to_owned()).or_insert_with(|| value.to_owned());
    }

    fn substitute<'a>(&self, text: &'a str) -> Result<Cow<'a, str>, String> {
        let (mut result, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('$') {
            if let Some(before) = before.strip_suffix('\\') {
                result.extend([before, "$"]);
                rest = after;
                continue;
            }
            let mut names = (1..=self.longest_name.min(after.len())).rev().filter_map(|length| after.get(..length));
            let Some((name, value)) = names.find_map(|name| self.values.get_key_value(name)) else {
                let name = after.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
                return Err(format!("the parameter {} has no <default>", quote(format!("${name}"))));
            };
            result.extend([before, value]);
            rest = &after[name.len()..];
            if result.len() > text.len() + MAX_GROWTH {
                return Err(format!("parameters add more than {MAX_GROWTH} bytes to an attribute"));
            }
        }
        Ok(if result.is_empty() { rest.into() } else { (result + rest).into() })
    }
}
