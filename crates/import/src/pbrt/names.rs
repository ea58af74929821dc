//! The definitions of materials, textures and media, by their names.

use std::collections::HashMap;
use std::rc::Rc;

use etendue_scene::did_you_mean;
use glam::DAffine3;

use super::statement::Statement;
use crate::text::quote;
use crate::{Error, Location};

/// Each kind of thing has names of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    FloatTexture,
    ColorTexture,
    Material,
    Medium,
}

pub struct Definition {
    pub name: Option<String>,
    pub statement: Statement,
    pub to_world: DAffine3,
    /// The materials that it mixes, where they were defined before it.
    pub parts: [Option<usize>; 2],
}

#[derive(Default)]
pub struct Names {
    pub definitions: Vec<Rc<Definition>>,
    bindings: [HashMap<String, usize>; 4],
    /// The definitions that later ones hide.
    hidden: Vec<(Space, String, usize)>,
}

impl Names {
    pub fn define(&mut self, space: Space, definition: Definition) -> usize {
        let index = self.definitions.len();
        if let Some(name) = &definition.name
            && let Some(earlier) = self.bindings[space as usize].insert(name.clone(), index)
            && space != Space::Medium
        {
            self.hidden.push((space, name.clone(), earlier));
        }
        self.definitions.push(Rc::new(definition));
        index
    }

    pub fn get(&self, space: Space, name: &str) -> Option<usize> {
        self.bindings[space as usize].get(name).copied()
    }

    pub fn require(&self, space: Space, name: &str, location: &Location) -> Result<usize, Error> {
        self.get(space, name).ok_or_else(|| {
            let what = ["texture", "texture", "material", "medium"][space as usize];
            let hint = did_you_mean(name, self.bindings[space as usize].keys().map(String::as_str));
            location.error(format!("there is no {what} {}{hint}", quote(name)))
        })
    }

    /// A mark to [`rewind`](Self::rewind) to.
    pub fn mark(&self) -> usize {
        self.hidden.len()
    }

    /// Brings back the definitions that were hidden since a mark, as the end of a block does in version 3.
    pub fn rewind(&mut self, mark: usize) {
        for (space, name, index) in self.hidden.drain(mark..).rev() {
            self.bindings[space as usize].insert(name, index);
        }
    }
}
