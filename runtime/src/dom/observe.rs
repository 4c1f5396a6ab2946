//! What a user can observe of one element, in a form that compares with `==`.

use std::borrow::Cow;
use std::cell::Cell;

use blocktree_compiler::shared::is_boolean_attr;

use super::css::Declarations;
use super::property_table::Setter;
use super::{Control, Dom, Extras};
use crate::NodeId;
use crate::js::{Entry, Value, describe, same_text};

/// One aspect of an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Observed<'a> {
    /// An attribute, by name.
    Attribute(&'a str),
    /// A property that says more than the attributes do, by name. `v-model` stands for that directive's listeners.
    Property(&'a str),
}

type Observations<'a> = Vec<(Observed<'a>, Cow<'a, str>)>;

impl<'a> Dom<'a> {
    /// Appends the attributes and the live properties of `element`, sorted by name.
    ///
    /// It leaves out an empty `class` or `style`, the spacing of classes, the order of CSS declarations,
    /// and the value of a boolean attribute.
    pub fn observe(&self, element: NodeId, seen: &mut Observations<'a>) {
        let start = seen.len();
        for (name, value) in self.attributes(element) {
            let value = match name {
                "class" => collapse_whitespace(value),
                "style" => Declarations::parse(value).sorted_text().into(),
                _ if !value.is_empty() && self.is_boolean(element, name) => "".into(),
                _ => value.into(),
            };
            if !value.is_empty() || !matches!(name, "class" | "style") {
                seen.push((Observed::Attribute(name), value));
            }
        }
        if let Some(extras) = self.node(element).extras.filter(|_| self.has_live_state(element)) {
            self.observe_control(element, seen);
            self.observe_fields(element, extras, seen);
        }
        if self.focused == Some(element) {
            seen.push((Observed::Property("focused"), "true".into()));
        }
        seen[start..].sort_unstable_by_key(|&(aspect, _)| aspect);
    }

    /// Whether [`Dom::observe`] is sure to see the same in two elements of one name and namespace.
    ///
    /// It is if they have the same attributes in the same order, and no other state.
    pub fn is_plainly_like(&self, element: NodeId, other_dom: &Dom<'_>, other: NodeId) -> bool {
        let (ours, theirs) = (self.attribute_cells(element), other_dom.attribute_cells(other));
        let is_same = |(ours, theirs): (&Cell<Entry<'_>>, &Cell<Entry<'_>>)| {
            let ((key, value), (other_key, other_value)) = (ours.get(), theirs.get());
            let [text, other_text] =
                [value.as_str(), other_value.as_str()].map(Option::unwrap_or_default);
            key.name.is(&other_key.name) && same_text(text, other_text)
        };
        ours.len() == theirs.len()
            && !self.has_live_state(element)
            && !other_dom.has_live_state(other)
            && ours.iter().zip(theirs).all(is_same)
    }

    /// Whether more than its attributes may be observed.
    fn has_live_state(&self, element: NodeId) -> bool {
        let node = self.node(element);
        node.extras.is_some_and(|extras| {
            node.control != Control::None
                || !extras.fields.is_empty()
                || extras.control.model.get().is_some()
        })
    }

    /// Whether [`Dom::listeners`] may give any.
    pub fn may_have_listeners(&self, element: NodeId) -> bool {
        self.node(element).extras.is_some()
    }

    /// The handlers of `element`, by the keys of their props. Its `v-model` is among them.
    pub fn listeners(
        &self,
        element: NodeId,
    ) -> impl Iterator<Item = (&'a str, Value<'a>)> + use<'a> {
        self.node(element).extras.into_iter().flat_map(|extras| {
            let model =
                extras.control.model.get().map(|(_, assign)| ("onUpdate:modelValue", assign));
            let native =
                extras.fields.iter().filter(|&(name, value)| is_native_listener(name, value));
            extras.listeners.iter().chain(model).chain(native)
        })
    }

    fn is_boolean(&self, element: NodeId, attribute: &str) -> bool {
        (is_boolean_attr(attribute) || attribute == "hidden")
            && self
                .property(element, attribute)
                .is_none_or(|property| property.type_of == "boolean")
    }

    fn observe_control(&self, element: NodeId, seen: &mut Observations<'a>) {
        let control = self.node(element).control;
        let default_value = match control {
            Control::Input if self.has_live_value(element) => {
                Some(self.attribute(element, "value").unwrap_or_default().into())
            }
            Control::TextArea => Some(self.text_of(self.children(element))),
            _ => None,
        };
        if let Some(default) = default_value
            && let Some(value) = self.control_value(element).filter(|value| *value != default)
        {
            seen.push((Observed::Property("value"), describe(Value::String(&&*value)).into()));
        }
        let switch = if control == Control::Option { "selected" } else { "checked" };
        if matches!(control, Control::Input | Control::Option)
            && self.is_on(element) != self.has_attribute(element, switch)
            && !self.is_picked_by_browser(element)
        {
            seen.push((
                Observed::Property(switch),
                if self.is_on(element) { "true" } else { "false" }.into(),
            ));
        }
    }

    /// Whether it is an option of a select that the template leaves undecided. The browser then picks the first
    /// option that it is given and stays with it, as it would with the user's choice.
    fn is_picked_by_browser(&self, option: NodeId) -> bool {
        self.select_of(option).is_some_and(|select| {
            let is_bound = self.node(select).extras.is_some_and(|extras| {
                extras.control.model.get().is_some() || extras.fields.has("_value")
            });
            !is_bound && !self.options(select).any(|option| self.has_attribute(option, "selected"))
        })
    }

    fn select_of(&self, option: NodeId) -> Option<NodeId> {
        self.ancestry(option).take(3).find(|&above| self.node(above).control == Control::Select)
    }

    fn observe_fields(&self, element: NodeId, extras: &Extras<'a>, seen: &mut Observations<'a>) {
        let model = extras.control.model.get();
        seen.extend(model.map(|(listener, _)| (Observed::Property("v-model"), listener.into())));
        let select = self.select_of(element);
        let select_has_model =
            select.and_then(|select| self.existing_control(select)?.model.get()).is_some();
        // Only `v-model` reads the values that Vue keeps beside the attributes.
        let is_read = select_has_model || matches!(model, Some(("checkbox" | "radio", _)));
        for (name, value) in extras.fields.iter() {
            let says_more = match name {
                "_value" | "_trueValue" | "_falseValue" => is_read && value.as_str().is_none(),
                _ => !is_native_listener(name, value) && !self.is_blank(element, name, value),
            };
            if says_more {
                seen.push((Observed::Property(name), describe(value).into()));
            }
        }
    }

    /// Whether a field holds what Vue leaves behind when its prop goes away.
    fn is_blank(&self, element: NodeId, name: &str, value: Value<'a>) -> bool {
        let starts_at_one =
            self.property(element, name).is_some_and(|property| property.setter == Setter::Field)
                && matches!(name, "volume" | "playbackRate" | "defaultPlaybackRate");
        if starts_at_one { value.strict_equals(Value::from(1.0)) } else { !value.is_truthy() }
    }
}

fn is_native_listener(name: &str, value: Value<'_>) -> bool {
    name.starts_with("on") && value.is_function()
}

fn collapse_whitespace(classes: &str) -> Cow<'_, str> {
    let is_tidy = classes.split(' ').all(|class| !class.is_empty())
        && !classes.bytes().any(|byte| byte < b' ');
    if is_tidy {
        classes.into()
    } else {
        Vec::from_iter(classes.split_ascii_whitespace()).join(" ").into()
    }
}
