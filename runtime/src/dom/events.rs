//! What a user does to an element, and who hears of it.

use blocktree_compiler::shared::hyphenate;

use super::{Control, Dom, NodeKind};
use crate::js::{Value, Vm, parse_float};
use crate::{Eval, NodeId};

/// The type of the event that a listener's prop, such as `onClickOnce`, stands for.
pub fn event_type(key: &str) -> String {
    let mut name = key.strip_prefix("on:").or(key.strip_prefix("on")).unwrap_or(key);
    while let Some(rest) =
        ["Once", "Passive", "Capture"].iter().find_map(|it| name.strip_suffix(it))
    {
        name = rest;
    }
    hyphenate(name).into_owned()
}

impl<'a> Dom<'a> {
    /// The elements below the body, in the order of the document.
    pub fn elements(&self) -> impl Iterator<Item = NodeId> {
        let all = self.subtree(self.body()).skip(1);
        all.filter(|&node| matches!(self.kind(node), NodeKind::Element { .. }))
    }

    /// The element that has the focus.
    pub fn focused(&self) -> Option<NodeId> {
        self.focused
    }

    /// The type of the event after which the `v-model` of `element` assigns, if it has one.
    pub fn model_event(&self, element: NodeId) -> Option<&'static str> {
        let (kind, _) = self.existing_control(element)?.model.get()?;
        Some(if kind.starts_with("text") && !kind.contains("lazy") { "input" } else { "change" })
    }

    /// Reads `value`, `checked`, `selectedIndex` or `open`.
    pub fn user_property(&self, element: NodeId, name: &str) -> Value<'a> {
        match name {
            "value" => {
                let value = self.control_value(element).unwrap_or_default();
                Value::String(self.arena.alloc(&*self.arena.alloc_str(&value)))
            }
            "checked" => self.is_on(element).into(),
            "selectedIndex" => self.options(element).position(|it| self.is_on(it)).into(),
            _ => self.has_attribute(element, name).into(),
        }
    }

    /// Sets one of those.
    pub(crate) fn enter(
        &mut self,
        vm: &Vm<'a>,
        element: NodeId,
        name: &'a str,
        value: Value<'a>,
    ) -> Eval<()> {
        match (name, value.as_number()) {
            ("selectedIndex", Some(chosen)) => {
                self.choose_options(element, |_, at, _| at as f64 == chosen)
            }
            _ => self.set_property(vm, element, name, value)?,
        }
        Ok(())
    }

    pub(crate) fn focus(&mut self, element: Option<NodeId>) {
        self.focused = element;
    }

    /// The listeners of `element` for events of one type, apart from its `v-model`.
    pub fn listeners_of(&self, element: NodeId, event: &str) -> impl Iterator<Item = Value<'a>> {
        let all = self.node(element).extras.into_iter().flat_map(|it| it.listeners.iter());
        all.filter(move |(key, _)| event_type(key) == event).map(|(_, handler)| handler)
    }

    /// The function through which the `v-model` of `element` assigns, and what it assigns now.
    pub(crate) fn model_update(
        &self,
        vm: &Vm<'a>,
        element: NodeId,
    ) -> Eval<Option<[Value<'a>; 2]>> {
        let Some(state) = self.existing_control(element) else { return Ok(None) };
        let Some((kind, assign)) = state.model.get() else { return Ok(None) };
        let own =
            |node| self.field(node, "_value").unwrap_or_else(|| self.user_property(node, "value"));
        let is_on = self.is_on(element);
        let value = match (kind, state.model_value.get()) {
            ("checkbox", Value::Array(list)) => {
                let mut items = Vec::new();
                for item in list.iter() {
                    items.extend((!vm.loose_equal(item, own(element))?).then_some(item));
                }
                items.extend(is_on.then(|| own(element)));
                vm.array(&items).into()
            }
            ("checkbox", _) => self
                .field(element, if is_on { "_trueValue" } else { "_falseValue" })
                .unwrap_or(is_on.into()),
            _ if self.node(element).control == Control::Select => {
                let mut chosen = self.options(element).filter(|&it| self.is_on(it)).map(own);
                match self.has_attribute(element, "multiple") {
                    true => vm.array(&Vec::from_iter(chosen)).into(),
                    false => chosen.next().into(),
                }
            }
            ("radio", _) => own(element),
            _ => self.user_property(element, "value"),
        };
        let text =
            value.as_str().map(|text| if kind.contains("trim") { text.trim() } else { text });
        let is_numeric =
            kind.contains("number") || self.attribute(element, "type") == Some("number");
        let number = text.filter(|_| is_numeric).map(parse_float).filter(|it| !it.is_nan());
        Ok(Some([
            assign,
            number.map(Value::from).or(text.map(|it| vm.string(it))).unwrap_or(value),
        ]))
    }
}
