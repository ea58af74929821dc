//! A scene's files as one graph of plugins: includes spliced in, old names upgraded, references resolved.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use etendue_scene::did_you_mean;

use super::plugin::{Plugin, Property};
use super::value::{self, Value};
use super::xml::{Attributes, Element, Parameters, Xml};
use crate::finder::{Finder, folder_of};
use crate::text::{quote, read_text};
use crate::{Error, Location};

const MAX_INCLUDE_DEPTH: usize = 15;
/// The most bytes that may be read again from files included more than once, each time counting at least 4 KiB.
/// Files that each include the next twice would never finish.
const MAX_REPEATED_BYTES: usize = 64 << 20;

const PLUGIN_TAGS: [&str; 14] = [
    "integrator",
    "sensor",
    "film",
    "rfilter",
    "sampler",
    "shape",
    "bsdf",
    "emitter",
    "texture",
    "spectrum",
    "medium",
    "phase",
    "volume",
    "subsurface",
];

pub struct Document {
    /// The scene comes first.
    plugins: Vec<Plugin>,
}

impl Document {
    pub fn read(path: &Path, finder: &mut Finder) -> Result<Self, Error> {
        let mut reader = Reader {
            finder,
            parameters: Parameters::default(),
            plugins: Vec::new(),
            ids: HashMap::new(),
            open_files: Vec::new(),
            read_files: HashMap::new(),
            repeated_bytes: 0,
        };
        reader.file(path, None, false)?;
        let Reader { mut plugins, ids, .. } = reader;
        for property in plugins.iter_mut().flat_map(|plugin| &mut plugin.properties) {
            if let Value::Reference(id) = &property.value {
                property.value = Value::Plugin(*find_id(&ids, id, &property.location)?);
            }
        }
        Ok(Self { plugins })
    }

    /// The `filename` of every plugin, used or not.
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        let properties = self.plugins.iter().flat_map(|plugin| &plugin.properties);
        properties.filter(|property| property.name == "filename").filter_map(|property| match &property.value {
            Value::Text(name) => Some(name.as_str()),
            _ => None,
        })
    }

    pub fn root(&self) -> &Plugin {
        &self.plugins[0]
    }

    /// The plugin that a property holds, if any.
    pub fn plugin(&self, property: &Property) -> Option<&Plugin> {
        let Value::Plugin(index) = property.value else { return None };
        Some(&self.plugins[index])
    }

    /// The plugins in `parent` that have a tag, or all of them, whatever their names.
    pub fn children<'a>(&'a self, parent: &'a Plugin, tag: Option<&str>) -> impl Iterator<Item = &'a Plugin> {
        parent.used.set(true);
        parent.properties.iter().filter_map(move |property| {
            let child = self.plugin(property).filter(|child| tag.is_none_or(|tag| child.tag == tag))?;
            property.read.set(true);
            Some(child)
        })
    }

    /// The properties that nothing asked for, in the plugins that were used.
    pub fn unread(&self) -> impl Iterator<Item = (&Plugin, &Property)> {
        let used = self.plugins.iter().filter(|plugin| plugin.used.get());
        used.flat_map(|plugin| plugin.properties.iter().map(move |property| (plugin, property)))
            .filter(|(_, property)| !property.read.get())
    }

    pub fn describe(&self, property: &Property) -> String {
        match self.plugin(property) {
            Some(plugin) if property.name.is_empty() => plugin.to_string(),
            _ => format!("the property {}", quote(&property.name)),
        }
    }
}

fn find_id<'a>(ids: &'a HashMap<String, usize>, id: &str, location: &Location) -> Result<&'a usize, Error> {
    ids.get(id).ok_or_else(|| {
        location.error(format!("nothing has the id {}{}", quote(id), did_you_mean(id, ids.keys().map(String::as_str))))
    })
}

struct Reader<'a> {
    finder: &'a mut Finder,
    parameters: Parameters,
    plugins: Vec<Plugin>,
    ids: HashMap<String, usize>,
    /// The chain of includes that is being read.
    open_files: Vec<PathBuf>,
    /// The size of each file that has been read.
    read_files: HashMap<PathBuf, usize>,
    repeated_bytes: usize,
}

impl Reader<'_> {
    /// Reads a file into `parent`. `old` tells whether the including file is of a version before 2.
    fn file(&mut self, path: &Path, parent: Option<usize>, old: bool) -> Result<(), Error> {
        let text = read_text(path)?;
        let xml = Xml::parse(&text, path)?;
        let root = xml.root();
        let old = match root.attributes(&["version", "type", "id", "name"], &self.parameters)?.get("version") {
            Some(version) => matches!(version.trim().split('.').next(), Some("0" | "1")),
            None if parent.is_some() => old,
            None => return Err(root.location().error("a Mitsuba scene starts with <scene version=\"3.0.0\">")),
        };
        let identity = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        self.read_files.insert(identity.clone(), text.len());
        self.open_files.push(identity);
        match (root.tag(), parent) {
            ("scene", None) => {
                self.plugins.push(Plugin::new("scene", "", None, root.location(), old));
                self.children(root, 0, old)?;
            }
            ("scene", Some(parent)) => self.children(root, parent, old)?,
            (_, Some(parent)) => self.element(root, parent, old)?,
            (tag, None) => return Err(root.location().error(format!("the file holds a <{tag}>, not a <scene>"))),
        }
        self.open_files.pop();
        Ok(())
    }

    fn children(&mut self, element: Element<'_>, plugin: usize, old: bool) -> Result<(), Error> {
        element.children().try_for_each(|child| self.element(child, plugin, old))
    }

    fn element(&mut self, element: Element<'_>, parent: usize, old: bool) -> Result<(), Error> {
        let attributes = |allowed| element.attributes(allowed, &self.parameters);
        let tag = element.tag();
        let (attributes, value) = match (tag, value::attributes_of(tag)) {
            ("default", _) => {
                let attributes = attributes(&["name", "value"])?;
                self.parameters.set_default(attributes.require("name")?, attributes.require("value")?);
                return Ok(());
            }
            ("include", _) => return self.include(&attributes(&["filename"])?, parent, old),
            ("path", _) => {
                let folder = attributes(&["value"])?.require("value")?.replace('\\', "/");
                self.finder.folders.insert(0, folder_of(&element.location().file).join(folder));
                return Ok(());
            }
            ("alias", _) => {
                let attributes = attributes(&["id", "as"])?;
                let plugin = *find_id(&self.ids, attributes.require("id")?, &element.location())?;
                return self.name(attributes.require("as")?, plugin, &attributes);
            }
            (_, Some(allowed)) if tag != "spectrum" || !element.has_attribute("type") => {
                let attributes = attributes(allowed)?;
                let value = match attributes.get("filename") {
                    Some(name) => self.spectrum_file(name, &attributes)?,
                    None => value::parse(&attributes, &self.parameters)?,
                };
                if tag != "ref" {
                    attributes.require("name")?;
                }
                (attributes, value)
            }
            _ if PLUGIN_TAGS.contains(&tag) => {
                let attributes = attributes(&["type", "id", "name", "version"])?;
                let plugin = self.plugins.len();
                self.plugins.push(Plugin::new(
                    tag,
                    attributes.require("type")?,
                    attributes.get("id"),
                    element.location(),
                    old,
                ));
                attributes.get("id").into_iter().try_for_each(|id| self.name(id, plugin, &attributes))?;
                self.children(element, plugin, old)?;
                (attributes, Value::Plugin(plugin))
            }
            _ => {
                let hint =
                    did_you_mean(tag, PLUGIN_TAGS.into_iter().chain(["float", "integer", "string", "transform"]));
                return Err(element.location().error(format!("the element <{tag}> is not supported{hint}")));
            }
        };
        let name = attributes.get("name").unwrap_or_default();
        let name = if old { snake_case(name) } else { name.to_owned() };
        self.plugins[parent].properties.push(Property::new(name, value, element.location()));
        Ok(())
    }

    fn name(&mut self, id: &str, plugin: usize, attributes: &Attributes<'_>) -> Result<(), Error> {
        self.ids.insert(id.to_owned(), plugin).map_or(Ok(()), |earlier| {
            Err(attributes.error(format!("the id {} is already used at {}", quote(id), self.plugins[earlier].location)))
        })
    }

    /// Finds a file, first beside the one that names it.
    fn find(&mut self, name: &str, attributes: &Attributes<'_>) -> Result<PathBuf, Error> {
        let location = attributes.element.location();
        let found = self.finder.find(name.as_ref(), Some(folder_of(&location.file)));
        found.map_err(|error| location.refers_to(error))
    }

    fn spectrum_file(&mut self, name: &str, attributes: &Attributes<'_>) -> Result<Value, Error> {
        let path = self.find(name, attributes)?;
        let text = read_text(&path).map_err(|error| attributes.element.location().refers_to(error))?;
        value::spectrum(&text).map_err(|cause| attributes.error(format!("{}: {cause}", path.display())))
    }

    fn include(&mut self, attributes: &Attributes<'_>, parent: usize, old: bool) -> Result<(), Error> {
        let location = attributes.element.location();
        let path = self.find(attributes.require("filename")?, attributes)?;
        let identity =
            path.canonicalize().map_err(|cause| location.refers_to(Error::Read { path: path.clone(), cause }))?;
        if self.open_files.contains(&identity) {
            return Err(location.error(format!("the includes form a loop: {} includes itself", path.display())));
        }
        if self.open_files.len() > MAX_INCLUDE_DEPTH {
            return Err(location.error(format!("includes are nested more than {MAX_INCLUDE_DEPTH} deep")));
        }
        self.repeated_bytes += self.read_files.get(&identity).map_or(0, |&size| size.max(4096));
        if self.repeated_bytes > MAX_REPEATED_BYTES {
            return Err(location.error(format!("repeated includes add up to over {} MiB", MAX_REPEATED_BYTES >> 20)));
        }
        if !self.finder.folders.iter().any(|known| known == folder_of(&path)) {
            self.finder.folders.push(folder_of(&path).to_owned());
        }
        self.file(&path, Some(parent), old)
    }
}

/// `toWorld` becomes `to_world`, and `intIOR` becomes `int_ior`.
fn snake_case(name: &str) -> String {
    let mut result = String::new();
    let mut in_capitals = true;
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !in_capitals {
            result.push('_');
        }
        in_capitals = letter.is_ascii_uppercase();
        result.push(letter.to_ascii_lowercase());
    }
    result
}
