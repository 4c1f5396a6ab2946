//! The `style` prop.

use std::borrow::Cow;

use blocktree_compiler::shared::hyphenate;

use super::Dom;
use super::css::Declarations;
use super::v_show::Shown;
use crate::js::{Key, Value, Vm};
use crate::{Eval, Event, NodeId};

impl<'a> Dom<'a> {
    pub(super) fn style(&self, element: NodeId) -> Declarations<'a> {
        Declarations::parse(self.attribute(element, "style").unwrap_or_default())
    }

    pub(super) fn store_style(&mut self, element: NodeId, style: &Declarations<'a>) {
        if style.has_changed {
            self.set_attribute(element, Key::STYLE, style.text_in(self.arena));
        }
    }

    pub(super) fn patch_style(
        &mut self,
        vm: &Vm<'a>,
        element: NodeId,
        previous: Value<'a>,
        next: Value<'a>,
    ) -> Eval<()> {
        if next.as_str().is_some() && previous.strict_equals(next) {
            return Ok(());
        }
        if next.as_str().is_none() && !next.is_truthy() && previous.is_truthy() {
            self.write_attribute(element, Key::STYLE, None);
        }
        let mut style = self.style(element);
        let sets_display = apply_style(vm, &mut style, previous, next)?;
        style.refused.inspect(|&value| vm.notify(|| Event::StyleRefused { element, value }));
        if let Some(extras) = self.node(element).extras
            && let Some(Shown { is_hidden, .. }) = extras.shown.get()
        {
            let own_display = if sets_display { style.get("display") } else { "" };
            extras.shown.set(Some(Shown { own_display, is_hidden }));
            if is_hidden {
                style.set("display".into(), "none");
            }
        }
        self.store_style(element, &style);
        Ok(())
    }
}

/// Changes `style` from one value of the prop to the next. Returns whether the next says anything of `display`.
pub(super) fn apply_style<'a>(
    vm: &Vm<'a>,
    style: &mut Declarations<'a>,
    previous: Value<'a>,
    next: Value<'a>,
) -> Eval<bool> {
    if let Value::String(text) = next {
        *style = Declarations::parse(text);
        style.has_changed = true;
        return Ok(!style.get("display").is_empty());
    }
    if !next.is_truthy() {
        return Ok(false);
    }
    let mut clear_if_gone = |key| match vm.get(next, key)?.is_nullish() {
        true => set_declaration(vm, style, key, Value::Null),
        false => Ok(()),
    };
    match previous {
        Value::String(text) => {
            text.split(';')
                .filter_map(|part| part.split_once(':'))
                .try_for_each(|(key, _)| clear_if_gone(key.trim()))?;
        }
        _ => vm.for_each_entry(previous, |key, _| clear_if_gone(key.text()))?,
    }
    let mut sets_display = false;
    vm.for_each_entry(next, |key, value| {
        sets_display |= key.text() == "display";
        set_declaration(vm, style, key.text(), value)
    })?;
    Ok(sets_display)
}

fn set_declaration<'a>(
    vm: &Vm<'a>,
    style: &mut Declarations<'a>,
    key: &'a str,
    value: Value<'a>,
) -> Eval<()> {
    match value {
        Value::Array(values) => {
            return values
                .iter()
                .try_for_each(|value| vm.nested(|| set_declaration(vm, style, key, value)));
        }
        Value::Undefined | Value::Null => style.set(css_name(key), ""),
        _ => style.set(css_name(key), vm.to_string(value)?),
    }
    Ok(())
}

/// The CSS property that a key of a style object stands for.
fn css_name(key: &str) -> Cow<'_, str> {
    if key.starts_with('-') {
        return key.into();
    }
    match hyphenate(key) {
        name if name == "css-float" => "float".into(),
        name if ["webkit-", "moz-", "ms-"].iter().any(|prefix| name.starts_with(prefix)) => {
            format!("-{name}").into()
        }
        name => name,
    }
}
