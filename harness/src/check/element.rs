//! Compares two elements, without their children.

use std::borrow::Cow;

use blocktree_runtime::dom::Observed;
use blocktree_runtime::js::Value;
use blocktree_runtime::{Eval, NodeId, Page};

use super::difference::{Aspect, Difference};

pub(super) type Observations<'a> = Vec<(Observed<'a>, Cow<'a, str>)>;
type Element<'p, 'a> = (&'p Page<'a>, NodeId);

/// `scratch` only saves allocations.
pub(super) fn attributes_and_properties<'a>(
    actual: Element<'_, 'a>,
    expected: Element<'_, 'a>,
    scratch: &mut Observations<'a>,
) -> Option<Difference> {
    if actual.0.dom().is_plainly_like(actual.1, expected.0.dom(), expected.1) {
        return None;
    }
    scratch.clear();
    actual.0.dom().observe(actual.1, scratch);
    let middle = scratch.len();
    expected.0.dom().observe(expected.1, scratch);
    let (ours, theirs) = scratch.split_at(middle);
    let (what, ours, theirs) = first_difference(ours, theirs)?;
    let (aspect, name, quote) = match what {
        Observed::Attribute(name) => (Aspect::Attribute, name.to_string(), "\""),
        Observed::Property(name) => (Aspect::Property, format!(".{name}"), ""),
    };
    let text = |value: Option<&Cow<str>>| {
        value.map_or_else(|| format!("no {name}"), |value| format!("{name}={quote}{value}{quote}"))
    };
    Some(Difference::new(aspect, text(ours), text(theirs)))
}

/// Compares the listeners, the directives and the ref.
pub(super) fn behaviour<'a>(
    actual: Element<'_, 'a>,
    expected: Element<'_, 'a>,
) -> Eval<Option<Difference>> {
    let (ours, theirs) = (listeners(actual)?, listeners(expected)?);
    if let Some((event, ours, theirs)) = first_difference(&ours, &theirs) {
        let text = |does: Option<&String>| does.map_or("does nothing", String::as_str).into();
        return Ok(Some(Difference::new(Aspect::Listener(event.into()), text(ours), text(theirs))));
    }
    let is_bare = |(page, element): Element| {
        page.mark(element).reference.is_none() && page.mark(element).directives().next().is_none()
    };
    if is_bare(actual) && is_bare(expected) {
        return Ok(None);
    }
    for (aspect, read) in
        [(Aspect::Directive, directives as fn(Element) -> String), (Aspect::Ref, reference)]
    {
        let (ours, theirs) = (read(actual), read(expected));
        if ours != theirs {
            return Ok(Some(Difference::new(aspect, or_nothing(ours), or_nothing(theirs))));
        }
    }
    Ok(None)
}

/// The first key whose values differ, in two lists that are sorted by key.
fn first_difference<'l, K: Ord + Copy, V: PartialEq>(
    ours: &'l [(K, V)],
    theirs: &'l [(K, V)],
) -> Option<(K, Option<&'l V>, Option<&'l V>)> {
    let index =
        (0..ours.len().max(theirs.len())).find(|&index| ours.get(index) != theirs.get(index))?;
    let key = ours.get(index).into_iter().chain(theirs.get(index)).map(|&(key, _)| key).min()?;
    let value =
        |list: &'l [(K, V)]| list.get(index).filter(|entry| entry.0 == key).map(|entry| &entry.1);
    Some((key, value(ours), value(theirs)))
}

/// What each listener of an element does.
#[inline]
fn listeners<'a>((page, element): Element<'_, 'a>) -> Eval<Vec<(&'a str, String)>> {
    if !page.dom().may_have_listeners(element) {
        return Ok(Vec::new());
    }
    let tried = page
        .dom()
        .listeners(element)
        .map(|(event, handler)| Ok((event, page.try_listener(handler)?)));
    let mut tried = tried.collect::<Eval<Vec<_>>>()?;
    // A cached handler is always there, even while the method that it forwards to is missing.
    tried.retain(|(_, does)| !does.is_empty());
    tried.sort_unstable();
    Ok(tried)
}

fn directives((page, element): Element<'_, '_>) -> String {
    let written = page.mark(element).directives().map(|(name, binding)| {
        let argument =
            if binding.arg.is_nullish() { String::new() } else { format!(":[{:?}]", binding.arg) };
        let modifiers = binding
            .modifiers
            .as_object()
            .into_iter()
            .flat_map(|all| all.iter())
            .map(|(name, _)| format!(".{name}"));
        format!("v-{name}{argument}{}={:?}", String::from_iter(modifiers), binding.value)
    });
    Vec::from_iter(written).join(" ")
}

fn reference((page, element): Element<'_, '_>) -> String {
    page.mark(element)
        .reference
        .map(|&held: &Value| format!("the ref {held:?}"))
        .unwrap_or_default()
}

fn or_nothing(text: String) -> String {
    if text.is_empty() { "nothing".into() } else { text }
}
