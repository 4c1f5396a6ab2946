//! Compares two elements, without their children.

use std::borrow::Cow;

use crate::lanes::CheckedPage;
use blocktree_runtime::dom::Observed;
use blocktree_runtime::js::Value;
use blocktree_runtime::{Eval, NodeId};

use super::difference::DifferenceKind;

pub(super) type Observations<'a> = Vec<(Observed<'a>, Cow<'a, str>)>;
type Element<'p, 'a> = (&'p CheckedPage<'a>, NodeId);

/// `scratch` only saves allocations.
pub(super) fn attributes_and_properties<'a>(
    actual: Element<'_, 'a>,
    expected: Element<'_, 'a>,
    scratch: &mut Observations<'a>,
) -> Option<DifferenceKind> {
    if actual.0.dom().is_plainly_like(actual.1, expected.0.dom(), expected.1) {
        return None;
    }
    scratch.clear();
    actual.0.dom().observe(actual.1, scratch);
    let middle = scratch.len();
    expected.0.dom().observe(expected.1, scratch);
    let (ours, theirs) = scratch.split_at(middle);
    let (what, ours, theirs) = first_difference(ours, theirs)?;
    let values = [ours, theirs].map(|value| value.map(Cow::to_string));
    Some(match what {
        Observed::Attribute(name) => DifferenceKind::Attribute { name: name.into(), values },
        Observed::Property(name) => DifferenceKind::Property { name: name.into(), values },
    })
}

/// Compares the listeners, the directives and the ref.
pub(super) fn behaviour<'a>(
    actual: Element<'_, 'a>,
    expected: Element<'_, 'a>,
) -> Eval<Option<DifferenceKind>> {
    let (ours, theirs) = (listeners(actual)?, listeners(expected)?);
    if let Some((event, ours, theirs)) = first_difference(&ours, &theirs) {
        return Ok(Some(DifferenceKind::Listener {
            event: event.into(),
            effects: [ours.cloned(), theirs.cloned()],
        }));
    }
    let differing = |read: fn(Element) -> Option<String>| {
        Some([read(actual), read(expected)]).filter(|[a, b]| a != b)
    };
    Ok(differing(directives)
        .map(DifferenceKind::Directives)
        .or_else(|| differing(reference).map(DifferenceKind::Ref)))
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
    // A strict page's listeners are really called.
    if !page.dom().may_have_listeners(element) || page.record().is_strict {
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

fn directives((page, element): Element<'_, '_>) -> Option<String> {
    let written = page.info(element).directives().map(|(name, binding)| {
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
    written.reduce(|all, one| format!("{all} {one}"))
}

fn reference((page, element): Element<'_, '_>) -> Option<String> {
    page.info(element).reference.map(|&held: &Value| format!("the ref {held:?}"))
}
