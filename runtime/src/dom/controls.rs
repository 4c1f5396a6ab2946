//! The live state of form controls, which follows their attributes until a script sets it.

use std::borrow::Cow;
use std::cell::Cell;

use super::{Dom, NodeKind};
use crate::js::Value;
use crate::{Namespace, NodeId};

/// The elements that have such state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Control {
    None,
    Input,
    TextArea,
    Select,
    Option,
}

impl Control {
    pub fn of(tag: &str, namespace: Namespace) -> Self {
        match (namespace, tag) {
            (Namespace::Html, "input") => Self::Input,
            (Namespace::Html, "textarea") => Self::TextArea,
            (Namespace::Html, "select") => Self::Select,
            (Namespace::Html, "option") => Self::Option,
            _ => Self::None,
        }
    }
}

#[derive(Default)]
pub(super) struct ControlState<'a> {
    pub value: Cell<&'a str>,
    /// Whether `value` no longer follows the attribute, or a textarea's text.
    pub value_is_dirty: Cell<bool>,
    /// An input's checkedness, or an option's selectedness.
    is_on: Cell<bool>,
    is_on_is_dirty: Cell<bool>,
    /// Of a select: the one option that is known to be selected, so that adding others changes nothing.
    settled_on: Cell<Option<NodeId>>,
    /// The `v-model` that listens to it, with its modifiers, and the function that it assigns through.
    pub model: Cell<Option<(&'a str, Value<'a>)>>,
    /// The value that it last had.
    pub model_value: Cell<Value<'a>>,
}

impl<'a> Dom<'a> {
    pub(super) fn control(&mut self, element: NodeId) -> &'a ControlState<'a> {
        &self.extras(element).control
    }

    pub(super) fn existing_control(&self, element: NodeId) -> Option<&'a ControlState<'a>> {
        Some(&self.node(element).extras?.control)
    }

    /// Reads `checked` or `selected`.
    pub(super) fn is_on(&self, element: NodeId) -> bool {
        self.existing_control(element).is_some_and(|state| state.is_on.get())
    }

    /// Reads `value`, if the element is a control.
    pub(super) fn control_value(&self, element: NodeId) -> Option<Cow<'a, str>> {
        Some(match self.node(element).control {
            Control::None => return None,
            Control::Input => self.input_value(element).into(),
            Control::TextArea => {
                let typed =
                    self.existing_control(element).filter(|state| state.value_is_dirty.get());
                let raw = typed.map_or_else(
                    || self.text_of(self.children(element)),
                    |state| state.value.get().into(),
                );
                if raw.contains('\r') {
                    raw.replace("\r\n", "\n").replace('\r', "\n").into()
                } else {
                    raw
                }
            }
            Control::Select => match self.options(element).find(|&option| self.is_on(option)) {
                Some(option) => return self.control_value(option),
                None => "".into(),
            },
            Control::Option => self.attribute(element, "value").map_or_else(
                || {
                    Vec::from_iter(self.text_of(self.subtree(element)).split_ascii_whitespace())
                        .join(" ")
                        .into()
                },
                Cow::Borrowed,
            ),
        })
    }

    pub(super) fn control_attribute_changed(
        &mut self,
        element: NodeId,
        name: &str,
        old: Option<&'a str>,
    ) {
        match (self.node(element).control, name) {
            (Control::Input, "checked") | (Control::Option, "selected")
                if !self.control(element).is_on_is_dirty.get() =>
            {
                self.turn(element, self.has_attribute(element, name));
            }
            (Control::Input, "value") => self.follow_value_attribute(element),
            (Control::Input, "min" | "max") => self.follow_bounds(element),
            (Control::Input, "name") => self.uncheck_rest_of_group(element),
            (Control::Input, "type") => {
                self.has_groups |= self.input_type(element) == "radio";
                self.uncheck_rest_of_group(element);
                self.change_input_type(element, old);
            }
            (Control::Select, "multiple" | "size") => self.reset_select(element),
            _ => {}
        }
    }

    pub(super) fn copy_control_state(&mut self, original: NodeId, copy: NodeId) {
        if matches!(self.node(original).control, Control::Input | Control::TextArea) {
            let (from, to) = (self.control(original), self.control(copy));
            to.value.set(from.value.get());
            to.value_is_dirty.set(from.value_is_dirty.get());
            to.is_on.set(from.is_on.get());
            to.is_on_is_dirty.set(from.is_on_is_dirty.get());
            self.uncheck_rest_of_group(copy);
        }
    }

    /// Sets `checked` or `selected`.
    pub(super) fn set_on(&mut self, element: NodeId, is_on: bool) {
        self.control(element).is_on_is_dirty.set(true);
        self.turn(element, is_on);
    }

    fn turn(&mut self, element: NodeId, is_on: bool) {
        let was_on = self.control(element).is_on.replace(is_on);
        if self.node(element).control == Control::Input {
            return self.uncheck_rest_of_group(element);
        }
        let select = self
            .ancestry(element)
            .skip(1)
            .take(2)
            .find(|&above| self.node(above).control == Control::Select);
        let Some(select) = select.filter(|&select| !self.has_attribute(select, "multiple")) else {
            return;
        };
        if is_on {
            self.options(select)
                .filter(|&option| option != element)
                .for_each(|option| self.turn_off(option));
        }
        if is_on || was_on || self.control(select).settled_on.get().is_none() {
            self.reset_select(select);
        }
    }

    fn turn_off(&self, element: NodeId) {
        if self.existing_control(element).is_some_and(|state| state.is_on.replace(false)) {
            self.overruled.borrow_mut().push(element);
        }
    }

    /// The controls that have been switched off by another since the last call, although they are still marked as on.
    pub(crate) fn take_overruled(&self) -> impl Iterator<Item = NodeId> {
        let is_marked =
            |node| self.has_attribute(node, "checked") || self.has_attribute(node, "selected");
        self.overruled.take().into_iter().filter(move |&node| is_marked(node) && !self.is_on(node))
    }

    fn is_radio(&self, node: NodeId) -> bool {
        self.node(node).control == Control::Input && self.input_type(node) == "radio"
    }

    /// The element that bounds a radio button's group: its form, or else the root of its tree.
    fn group_root(&self, input: NodeId) -> Option<NodeId> {
        let mut above = self.ancestry(input).skip(1).take_while(|_| self.is_radio(input));
        above.find(|&above| self.node(above).parent.is_none() || self.tag(above) == "form")
    }

    fn uncheck_rest_of_group(&self, input: NodeId) {
        let checked_name =
            |node| self.attribute(node, "name").filter(|name| self.is_on(node) && !name.is_empty());
        let Some(name) = checked_name(input).filter(|_| self.is_radio(input)) else { return };
        let (root, mut by_name) = (self.group_root(input), self.checked_radios.borrow_mut());
        let others = by_name.entry(name).or_default();
        others.retain(|&other| other != input && checked_name(other) == Some(name));
        others
            .iter()
            .filter(|&&other| root.is_some() && self.group_root(other) == root)
            .for_each(|&other| self.turn_off(other));
        others.push(input);
    }

    /// To be called once `child` is in `parent`.
    pub(super) fn join_radio_groups(&self, parent: NodeId, child: NodeId) {
        if self.ancestry(parent).any(|above| self.is_html(above, "form")) {
            self.subtree(child).for_each(|node| self.uncheck_rest_of_group(node));
        }
    }

    /// Reads `options`.
    pub(super) fn options(&self, select: NodeId) -> impl Iterator<Item = NodeId> {
        let with_group = |child| {
            let members = (self.tag(child) == "optgroup").then(|| self.children(child));
            std::iter::once(child).chain(members.into_iter().flatten())
        };
        self.children(select)
            .flat_map(with_group)
            .filter(|&node| self.node(node).control == Control::Option)
    }

    /// Selects the options that `is_chosen` accepts by their position and node, and no other.
    pub(super) fn choose_options(
        &mut self,
        select: NodeId,
        is_chosen: impl Fn(&Self, usize, NodeId) -> bool,
    ) {
        self.control(select).settled_on.set(None);
        for (index, option) in Vec::from_iter(self.options(select)).into_iter().enumerate() {
            let (is_chosen, state) = (is_chosen(self, index, option), self.control(option));
            state.is_on.set(is_chosen);
            state.is_on_is_dirty.set(is_chosen || state.is_on_is_dirty.get());
        }
    }

    /// To be called once `child` has entered or left `parent`.
    pub(super) fn update_selects_above(&mut self, parent: NodeId, child: NodeId) {
        let mut next = matches!(self.kind(child), NodeKind::Element { .. }).then_some(parent);
        while let Some(above) = next {
            if self.node(above).control == Control::Select {
                match self.control(above).settled_on.get() {
                    // With no search for another selected option, emptying a select takes linear time.
                    Some(option) if option == child && self.node(child).parent.is_none() => {
                        self.settle(above, None)
                    }
                    Some(_) if !self.subtree(child).any(|node| self.is_on(node)) => {}
                    _ => self.reset_select(above),
                }
            }
            next = self.node(above).parent;
        }
    }

    /// Leaves a single select with its last selected option, or else with the first that can be chosen.
    fn reset_select(&mut self, select: NodeId) {
        self.control(select).settled_on.set(None);
        if self.has_attribute(select, "multiple") {
            return;
        }
        let last = self.options(select).filter(|&option| self.is_on(option)).last();
        self.options(select)
            .filter(|&option| Some(option) != last)
            .for_each(|option| self.turn_off(option));
        self.settle(select, last);
    }

    /// Selects `wanted`, or else the first option that can be chosen, in a single select that has no other selected.
    fn settle(&mut self, select: NodeId, wanted: Option<NodeId>) {
        let is_disabled = |node| self.has_attribute(node, "disabled");
        let can_be_chosen = |&option: &NodeId| {
            !self.ancestry(option).take_while(|&node| node != select).any(is_disabled)
        };
        let size =
            self.attribute(select, "size").and_then(|size| size.trim_ascii().parse::<u32>().ok());
        let chosen = wanted.or_else(|| {
            self.options(select).find(can_be_chosen).filter(|_| size.unwrap_or(1) == 1)
        });
        chosen.inspect(|&chosen| self.control(chosen).is_on.set(true));
        self.control(select).settled_on.set(chosen);
    }
}
