//! Facts about HTML, CSS, JavaScript and Vue's naming rules that the runtime needs as well.
//!
//! Each function behaves as the one of `@vue/shared` with the same name.

mod html;
pub mod operators;
mod style;
mod text;

pub use html::*;
pub use style::{parse_string_style, push_style_declaration};
pub use text::*;

word_set! {
    /// Whether a template may use this global without it being read from the component.
    pub fn is_globally_allowed:
    "Array" "BigInt" "Boolean" "Date" "Error" "Infinity" "Intl" "JSON" "Map" "Math" "NaN" "Number"
    "Object" "RegExp" "Set" "String" "Symbol" "console" "decodeURI" "decodeURIComponent"
    "encodeURI" "encodeURIComponent" "isFinite" "isNaN" "parseFloat" "parseInt" "undefined"
}

word_set! {
    /// Whether Vue itself consumes this prop, so that it reaches no element or component.
    pub fn is_reserved_prop:
    "" "key" "ref" "ref_for" "ref_key" "onVnodeBeforeMount" "onVnodeMounted" "onVnodeBeforeUpdate"
    "onVnodeUpdated" "onVnodeBeforeUnmount" "onVnodeUnmounted"
}

/// Whether the prop is a listener: `on`, then anything but a lower-case letter.
pub fn is_on(name: &str) -> bool {
    matches!(name.as_bytes(), [b'o', b'n', third, ..] if !third.is_ascii_lowercase())
}

/// Whether the prop is the listener of a `v-model`.
pub fn is_model_listener(name: &str) -> bool {
    name.starts_with("onUpdate:")
}

/// The number that a property name stands for, if JavaScript would list it before other names.
pub fn array_index(name: &str) -> Option<u32> {
    let is_canonical = name == "0" || name.starts_with(|first| matches!(first, '1'..='9'));
    name.parse().ok().filter(|&index| is_canonical && index != u32::MAX)
}

/// Makes a list of assignments into the properties of a JavaScript object: integer names first,
/// the others by their first appearance, and each with its last value.
pub(crate) fn order_as_object<K: AsRef<str>, V>(entries: &mut Vec<(K, V)>) {
    const MAX_SEARCHED: usize = 16;
    let name = |index: usize| entries[index].0.as_ref();
    let is_in_order = entries.len() <= MAX_SEARCHED
        && (0..entries.len()).all(|index| {
            array_index(name(index)).is_none() && (0..index).all(|it| name(it) != name(index))
        });
    if is_in_order {
        return;
    }
    let mut first_seen = rustc_hash::FxHashMap::default();
    let rank = |index| match array_index(name(index)) {
        Some(number) => (false, number as usize),
        None => (true, *first_seen.entry(name(index)).or_insert(index)),
    };
    let ranks: Vec<_> = (0..entries.len()).map(rank).collect();
    let by_rank: std::collections::BTreeMap<_, _> =
        ranks.into_iter().zip(entries.drain(..)).collect();
    entries.extend(by_rank.into_values());
}
