//! `v-model` on form controls. This is the way from state to control, and `events.rs` has the way back.

use rustc_hash::FxHashSet;

use super::{Control, Dom};
use crate::js::{Object, Value, Vm, parse_float};
use crate::program::Helper;
use crate::vnode::DirectiveBinding;
use crate::{DirectiveHook as Hook, Eval, Failure, NodeId};

/// One call of a hook.
struct Model<'m, 'a> {
    vm: &'m Vm<'a>,
    element: NodeId,
    binding: &'m DirectiveBinding<'a>,
    props: &'a Object<'a>,
}

impl<'a> Model<'_, 'a> {
    fn has_modifier(&self, name: &str) -> bool {
        self.binding.modifiers.as_object().is_some_and(|modifiers| modifiers.get(name).is_truthy())
    }

    fn has_changed(&self) -> bool {
        !self.binding.value.strict_equals(self.binding.old_value.get())
    }

    fn includes(&self, list: impl IntoIterator<Item = Value<'a>>, value: Value<'a>) -> Eval<bool> {
        list.into_iter()
            .try_fold(false, |found, item| Ok(found || self.vm.loose_equal(item, value)?))
    }
}

impl<'a> Dom<'a> {
    pub(super) fn v_model(
        &mut self,
        vm: &Vm<'a>,
        element: NodeId,
        directive: Helper,
        hook: Hook,
        binding: &DirectiveBinding<'a>,
        props: Option<&'a Object<'a>>,
    ) -> Eval<()> {
        let props =
            props.ok_or_else(|| Failure::type_error("v-model found no props on its vnode"))?;
        let model = &Model { vm, element, binding, props };
        let directive = match (directive, self.node(element).control, props.get("type").as_str()) {
            (Helper::VModelDynamic, Control::Select, _) => Helper::VModelSelect,
            (Helper::VModelDynamic, Control::TextArea, _) => Helper::VModelText,
            (Helper::VModelDynamic, _, Some("checkbox")) => Helper::VModelCheckbox,
            (Helper::VModelDynamic, _, Some("radio")) => Helper::VModelRadio,
            (Helper::VModelDynamic, ..) => Helper::VModelText,
            _ => directive,
        };
        self.control(element).model_value.set(binding.value);
        let state = &self.control(element).model;
        let assign = props.get("onUpdate:modelValue");
        match hook {
            Hook::Created => state.set(Some((listening_as(directive, model), assign))),
            Hook::BeforeUpdate => state.set(state.get().map(|(listener, _)| (listener, assign))),
            _ => {}
        }
        match (directive, hook) {
            (Helper::VModelText, Hook::Mounted) => self.show_text(model),
            (Helper::VModelText, Hook::BeforeUpdate) if !self.shows_text(model) => {
                self.show_text(model)
            }
            (Helper::VModelCheckbox, Hook::Mounted | Hook::BeforeUpdate) => {
                self.update_checkbox(model)
            }
            (Helper::VModelRadio, Hook::Created | Hook::BeforeUpdate) => {
                self.update_radio(model, hook)
            }
            (Helper::VModelSelect, Hook::Mounted | Hook::Updated) => self.update_select(model),
            _ => Ok(()),
        }
    }

    fn shows_text(&self, model: &Model<'_, 'a>) -> bool {
        let Some(shown) = self.control_value(model.element) else { return false };
        let is_numeric = model.has_modifier("number")
            || (self.node(model.element).control == Control::Input
                && self.input_type(model.element) == "number");
        let has_leading_zero = matches!(shown.as_bytes(), [b'0', b'0'..=b'9', ..]);
        let number = (is_numeric && !has_leading_zero)
            .then(|| parse_float(&shown))
            .filter(|number| !number.is_nan());
        match (number, text_value(model)) {
            (Some(number), value) => value.strict_equals(Value::from(number)),
            (None, value) => value.as_str() == Some(&shown),
        }
    }

    fn show_text(&mut self, model: &Model<'_, 'a>) -> Eval<()> {
        self.set_property(model.vm, model.element, "value", text_value(model))
    }

    fn update_checkbox(&mut self, model: &Model<'_, 'a>) -> Eval<()> {
        let own = model.props.get("value");
        let is_checked = match model.binding.value {
            Value::Array(list) => model.includes(list.iter(), own)?,
            value if let Some(set) = value.as_set() => set.has(own),
            _ if !model.has_changed() => return Ok(()),
            // The hook runs before the props are patched, so the element has the old `true-value`.
            value => {
                let when_checked = self.field(model.element, "_trueValue");
                model.vm.loose_equal(value, when_checked.unwrap_or(Value::from(true)))?
            }
        };
        if is_checked == self.is_on(model.element)
            && self.node(model.element).control == Control::Input
        {
            return Ok(());
        }
        self.set_property(model.vm, model.element, "checked", Value::from(is_checked))
    }

    fn update_radio(&mut self, model: &Model<'_, 'a>, hook: Hook) -> Eval<()> {
        let is_checked = model.vm.loose_equal(model.binding.value, model.props.get("value"))?;
        if hook == Hook::BeforeUpdate && !model.has_changed() {
            return Ok(());
        }
        self.set_property(model.vm, model.element, "checked", Value::from(is_checked))
    }

    fn update_select(&mut self, model: &Model<'_, 'a>) -> Eval<()> {
        let Model { vm, element: select, binding: &DirectiveBinding { value, .. }, .. } = *model;
        if self.node(select).control != Control::Select {
            return Err(Failure::type_error("v-model found no options on its element"));
        }
        let options = Vec::from_iter(self.options(select).map(|option| {
            let shown = || vm.string(vm.keep(self.control_value(option).unwrap_or_default()));
            (option, self.field(option, "_value").unwrap_or_else(shown))
        }));
        if !self.has_attribute(select, "multiple") {
            let mut chosen = None;
            for &(option, own) in &options {
                if chosen.is_none() && vm.loose_equal(own, value)? {
                    chosen = Some(option);
                }
            }
            if chosen != self.options(select).find(|&option| self.is_on(option)) {
                self.choose_options(select, |_, _, option| Some(option) == chosen);
            }
        } else if value.as_array().is_some() || value.as_set().is_some() {
            let mut texts = None;
            for (option, own) in options {
                self.set_on(option, is_among_selected(model, own, &mut texts)?);
            }
        }
        Ok(())
    }
}

fn text_value<'a>(model: &Model<'_, 'a>) -> Value<'a> {
    if model.binding.value.is_nullish() { Value::String(&"") } else { model.binding.value }
}

/// Whether the array or the set of a multiple select holds an option's value. `texts` keeps the array's items as text.
fn is_among_selected<'a>(
    model: &Model<'_, 'a>,
    own: Value<'a>,
    texts: &mut Option<FxHashSet<&'a str>>,
) -> Eval<bool> {
    let vm = model.vm;
    if let Some(set) = model.binding.value.as_set() {
        let number = own.as_str().filter(|_| model.has_modifier("number")).map(parse_float);
        return Ok(set.has(own)
            || number.is_some_and(|number| !number.is_nan() && set.has(Value::from(number))));
    }
    let list = model.binding.value.as_array().into_iter().flat_map(|list| list.iter());
    if !matches!(own, Value::String(_) | Value::Number(_)) {
        vm.spend(list.size_hint().0)?;
        return model.includes(list, own);
    }
    let texts = match texts {
        Some(texts) => texts,
        None => texts.insert(list.map(|item| vm.to_string(item)).collect::<Eval<_>>()?),
    };
    Ok(texts.contains(vm.to_string(own)?))
}

/// The listeners are added once, so the kind of control and the modifiers of that moment stay in force.
fn listening_as<'a>(directive: Helper, model: &Model<'_, 'a>) -> &'a str {
    let (kind, modifiers): (_, &[&str]) = match directive {
        Helper::VModelCheckbox => ("checkbox", &[]),
        Helper::VModelRadio => ("radio", &[]),
        Helper::VModelSelect => ("select", &["number"]),
        _ => ("text", &["lazy", "number", "trim"]),
    };
    let given = modifiers.iter().filter(|name| model.has_modifier(name));
    given.fold(kind, |text, name| model.vm.arena.alloc_str(&format!("{text}.{name}")))
}
