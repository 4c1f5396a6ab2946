//! Compares what lies beside the nodes of two pages: their components, and what should have left.

use std::fmt;

use blocktree_compiler::shared::is_on;
use blocktree_runtime::js::describe;
use blocktree_runtime::{Eval, Location};
use rustc_hash::FxHashSet;

use super::difference::{Difference, DifferenceKind};
use crate::lanes::CheckedPage;
use crate::observe::ShownComponent;

pub(super) fn leak(page: &CheckedPage<'_>) -> Option<Difference> {
    let leak = page.record().components.first_leak(&page.record().nodes, page.dom())?;
    let difference = DifferenceKind::Leak(leak.what).into();
    Some(Difference { nodes: (Some(leak.node), None), location: Some(leak.location), ..difference })
}

fn tag_of(shown: &ShownComponent<'_>) -> Location {
    shown.instance.vnode().site().location
}

/// A component that only one page has. `with_kept` includes those in a `v-once` or a `v-memo`.
pub(super) fn components<'a>(
    actual: &CheckedPage<'a>,
    expected: &CheckedPage<'a>,
    with_kept: bool,
) -> Eval<Option<Difference>> {
    let (mut ours, mut theirs) = (list(actual, with_kept)?, list(expected, with_kept)?);
    // Mostly both pages have mounted them in one order.
    if ours.iter().map(|it| &it.0).eq(theirs.iter().map(|it| &it.0)) {
        return Ok(None);
    }
    [&mut ours, &mut theirs].into_iter().for_each(|list| list.sort_by(|a, b| a.0.cmp(&b.0)));
    let Some(index) = (0..ours.len().max(theirs.len()))
        .find(|&i| ours.get(i).map(|it| &it.0) != theirs.get(i).map(|it| &it.0))
    else {
        return Ok(None);
    };
    let [actual, expected] = [ours.get(index).map(|it| &it.0), theirs.get(index).map(|it| &it.0)];
    // The lists are sorted, so the smaller entry is the one that the other list lacks.
    let is_surplus = actual.is_some_and(|ours| expected.is_none_or(|theirs| ours < theirs));
    let odd =
        if is_surplus { odd_one(&ours, index, &theirs) } else { odd_one(&theirs, index, &ours) };
    let ancestors = std::iter::successors(odd.instance.parent(), |parent| parent.parent());
    Ok(Some(Difference {
        kind: DifferenceKind::Component([actual, expected].map(|it| it.map(Entry::to_string))),
        nodes: if is_surplus { (odd.node, None) } else { (None, odd.node) },
        location: Some(tag_of(&odd)),
        trail: ancestors.map(|parent| parent.vnode().site().location).collect(),
    }))
}

/// What is compared of one component.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry<'a> {
    name: &'a str,
    reference: Option<String>,
    props: Vec<(&'a str, String)>,
}

type Listed<'a> = (Entry<'a>, ShownComponent<'a>);

impl fmt::Display for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.name)?;
        for (index, (name, value)) in self.props.iter().enumerate() {
            write!(f, "{} {name}: {value}", if index == 0 { " with" } else { "," })?;
        }
        self.reference.iter().try_for_each(|held| write!(f, " in the ref {held}"))
    }
}

fn list<'a>(page: &CheckedPage<'a>, with_kept: bool) -> Eval<Vec<Listed<'a>>> {
    let shown = page.record().components.shown(&page.record().nodes, page.dom());
    let shown = shown.filter(|shown| with_kept || !shown.is_in_region);
    let mut all = Vec::with_capacity(shown.size_hint().1.unwrap_or_default());
    for shown in shown {
        let mut props = Vec::new();
        let definition = shown.instance.definition();
        // No node shows a Transition's props, since transitions end at once. Only some compilers add `persisted`.
        let is_compared =
            |name| definition.is_transition() && name != "persisted" && !page.record().is_strict;
        for (name, value) in
            shown.instance.props().filter(|(name, value)| is_compared(*name) && !value.is_nullish())
        {
            let text = if is_on(name) { page.try_listener(value)? } else { describe(value) };
            props.extend((!text.is_empty()).then_some((name, text)));
        }
        all.push((
            Entry { name: definition.name(), reference: shown.reference.map(describe), props },
            shown,
        ));
    }
    Ok(all)
}

/// Of several that equal the entry at `index`, it is likely the one whose tag the other page does not show.
fn odd_one<'a>(more: &[Listed<'a>], index: usize, fewer: &[Listed<'_>]) -> ShownComponent<'a> {
    let tags = FxHashSet::from_iter(fewer.iter().map(|(_, shown)| tag_of(shown)));
    let is_odd =
        |(entry, shown): &&Listed<'a>| *entry == more[index].0 && !tags.contains(&tag_of(shown));
    more.iter().find(is_odd).unwrap_or(&more[index]).1
}
