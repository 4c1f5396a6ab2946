//! Repeated props, and the calls that bring `class` and `style` into one form.

use std::mem::take;

use super::is_merged;
use crate::List;
use crate::ir::{Expr, Helper, Key, Property};
use crate::names::name_bit;
use crate::shared::js_trim;
use crate::transform::Context;

/// Gathers repeated classes, styles and listeners into arrays. Of other props the first wins.
pub(super) fn dedupe<'a>(properties: &mut List<'a, Property<'a>>, context: &mut Context<'a>) {
    let mut bits = properties.iter().filter_map(|it| it.key.as_static()).map(name_bit);
    if bits.try_fold(0, |seen, bit| (seen & bit == 0).then_some(seen | bit)).is_some() {
        return;
    }
    context.seen_names.clear();
    let mut kept = 0;
    for index in 0..properties.len() {
        let name = properties[index].key.as_static();
        let Some(&mut first) = name.and_then(|name| context.seen_names.insert(name, kept)) else {
            if kept < index {
                properties.swap(kept, index);
            }
            kept += 1;
            continue;
        };
        if name.is_some_and(is_merged) {
            let value = take(&mut properties[index].value);
            context.append_to_array(&mut properties[first].value, value);
        }
    }
    properties.truncate(kept);
}

impl<'a> Context<'a> {
    /// Adds `item` to `array`, which first becomes an array of itself if it is none.
    pub(in crate::transform) fn append_to_array(&self, array: &mut Expr<'a>, item: Expr<'a>) {
        match array {
            Expr::Array(items) => items.push(item),
            _ => *array = self.array([take(array), item]),
        }
    }

    pub(in crate::transform) fn array(
        &self,
        items: impl IntoIterator<Item = Expr<'a>>,
    ) -> Expr<'a> {
        Expr::Array(self.arena.alloc(self.arena.list(items)))
    }
}

/// Wraps whatever may not be a plain class string or style object. `mergeProps` does so itself.
pub(super) fn normalize<'a>(
    mut props: Expr<'a>,
    style_changes: bool,
    context: &mut Context<'a>,
) -> Expr<'a> {
    let object = match &mut props {
        Expr::Object(object) => object,
        Expr::Call(_) => return props,
        _ => {
            context.helper(Helper::NormalizeProps);
            let guarded = context.call(Helper::GuardReactiveProps, [props]);
            return context.call(Helper::NormalizeProps, [guarded]);
        }
    };
    let (mut class, mut style) = (None, None);
    for Property { key, value, .. } in &mut object.properties {
        match key {
            Key::Static("class") => class = Some(value),
            Key::Static("style") => style = Some(value),
            Key::Static(_) | Key::On(_) => {}
            _ => return context.call(Helper::NormalizeProps, [props]),
        }
    }
    if let Some(class) = class.filter(|class| !matches!(class, Expr::String(_))) {
        *class = context.call(Helper::NormalizeClass, [take(class)]);
    }
    if let Some(style) = style.filter(|style| style_changes || is_array(style)) {
        *style = context.call(Helper::NormalizeStyle, [take(style)]);
    }
    props
}

fn is_array(style: &Expr<'_>) -> bool {
    match style {
        Expr::Array(_) => true,
        Expr::String(text) => js_trim(text).starts_with('['),
        Expr::User(code) => !code.is_compound() && js_trim(code.text).starts_with('['),
        _ => false,
    }
}
