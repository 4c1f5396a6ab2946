//! Attributes, and the names that the DOM accepts for them and for elements.

use std::cell::Cell;

use super::{Control, Dom};
use crate::js::{AsName, Entry, Object, Text, Value};
use crate::{Eval, Failure, Namespace, NodeId};

impl<'a> Dom<'a> {
    /// The names and values of an element's attributes, in the order in which it got them.
    pub(super) fn attributes(
        &self,
        element: NodeId,
    ) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let entries = self.attribute_cells(element).iter();
        entries.map(Cell::get).map(|(key, value)| (key.text(), value.as_str().unwrap_or_default()))
    }

    pub(super) fn attribute_cells(&self, element: NodeId) -> &'a [Cell<Entry<'a>>] {
        self.node(element).attributes.map_or(&[], Object::cells)
    }

    /// Reads `getAttribute`.
    pub fn attribute(&self, element: NodeId, name: &str) -> Option<&'a str> {
        self.node(element).attributes?.own(name)?.as_str()
    }

    pub(super) fn has_attribute(&self, element: NodeId, name: &str) -> bool {
        self.attribute(element, name).is_some()
    }

    /// `name` is spelled as it is stored.
    pub(super) fn set_attribute(&mut self, element: NodeId, name: impl AsName<'a>, value: &'a str) {
        self.write_attribute(element, name, Some(self.arena.alloc(value)));
    }

    /// Sets or removes an attribute whose name is spelled as it is stored.
    pub(super) fn write_attribute(
        &mut self,
        element: NodeId,
        name: impl AsName<'a>,
        value: Option<Text<'a>>,
    ) {
        let (arena, node) = (self.arena, &mut self.nodes[element.index()]);
        let is_control = node.control != Control::None;
        let old = node
            .attributes
            .filter(|_| is_control)
            .and_then(|attributes| attributes.own(name)?.as_str());
        match value {
            Some(value) => {
                match node.attributes {
                    Some(attributes) => attributes.set(arena, name, Value::String(value)),
                    None => {
                        let first = (name.to_key(arena), Value::String(value));
                        node.attributes = Some(Object::from_entries(arena, [first]));
                    }
                }
                if name.text() == "id" {
                    self.ids.insert(value);
                }
            }
            None => node.attributes.into_iter().for_each(|attributes| attributes.remove(name)),
        }
        if is_control && (old.is_some() || value.is_some()) {
            self.control_attribute_changed(element, name.text(), old);
        }
    }

    /// `setAttribute` or `removeAttribute`, with a name as the template gives it.
    pub(super) fn assign_attribute(
        &mut self,
        element: NodeId,
        name: impl AsName<'a>,
        value: Option<Text<'a>>,
    ) -> Eval<()> {
        let namespace = self.namespace(element);
        let stored = if value.is_some() {
            self.valid_name(name.text(), namespace)?
        } else {
            self.fold_case(name.text(), namespace)
        };
        if std::ptr::eq(stored, name.text()) {
            self.write_attribute(element, name, value);
        } else {
            self.write_attribute(element, stored, value);
        }
        Ok(())
    }

    /// The name of an element or an attribute as it is stored. Throws unless XML allows it.
    pub(super) fn valid_name(&self, name: &'a str, namespace: Namespace) -> Eval<&'a str> {
        if let [b'a'..=b'z', rest @ ..] = name.as_bytes()
            && rest.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
        {
            return Ok(name);
        }
        self.other_valid_name(name, namespace)
    }

    fn other_valid_name(&self, name: &'a str, namespace: Namespace) -> Eval<&'a str> {
        if !name.starts_with(starts_name) || !name.chars().all(continues_name) {
            return Err(Failure::throw(
                "InvalidCharacterError",
                format_args!("{name:?} is not a valid name"),
            ));
        }
        Ok(self.fold_case(name, namespace))
    }

    fn fold_case(&self, name: &'a str, namespace: Namespace) -> &'a str {
        if namespace != Namespace::Html || !name.bytes().any(|byte| byte.is_ascii_uppercase()) {
            return name;
        }
        let copy = self.arena.alloc_str(name);
        copy.make_ascii_lowercase();
        copy
    }
}

fn starts_name(c: char) -> bool {
    matches!(c, ':' | '_' | 'A'..='Z' | 'a'..='z' | '\u{c0}'..='\u{d6}' | '\u{d8}'..='\u{f6}' | '\u{f8}'..='\u{2ff}'
        | '\u{370}'..='\u{37d}' | '\u{37f}'..='\u{1fff}' | '\u{200c}' | '\u{200d}' | '\u{2070}'..='\u{218f}'
        | '\u{2c00}'..='\u{2fef}' | '\u{3001}'..='\u{d7ff}' | '\u{f900}'..='\u{fdcf}' | '\u{fdf0}'..='\u{fffd}'
        | '\u{10000}'..='\u{effff}')
}

fn continues_name(c: char) -> bool {
    starts_name(c)
        || matches!(c, '-' | '.' | '0'..='9' | '\u{b7}' | '\u{300}'..='\u{36f}' | '\u{203f}' | '\u{2040}')
}
