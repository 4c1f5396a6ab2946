//! The tests by which the entries of the table tell that a fault is at work.

use std::ptr;

use blocktree_compiler::ir::PatchFlags;
use blocktree_compiler::shared::parse_string_style;
use blocktree_runtime::dom::Dom;
use blocktree_runtime::js::{Object, Roles, Value};
use blocktree_runtime::program::{Expr, ExprKind, FunctionCode, Helper, Statement, VNodeCall};
use blocktree_runtime::{ChildList, Event, NodeId, PatchFlag, VNode, VNodeType};
use rustc_hash::FxHashMap;

use super::incident::Subject;
use crate::observe::{Record, RowPairs};

/// Two vnodes from different places that are taken for one.
pub(super) struct Collision<'a> {
    pub subject: Subject<'a>,
    /// Whether hints are trusted that hold for only one of them.
    pub trusts_hints: bool,
    /// How many of the two have a key from the author. It is 0 if they have no key.
    pub own_keys: usize,
}

/// The vnodes that a patch takes for one, or that a keyed diff cannot tell apart.
pub(super) fn collisions<'a>(event: Event<'_, 'a>) -> Vec<Collision<'a>> {
    let collision = |old: &'a VNode<'a>, new: &'a VNode<'a>, trusts_hints| {
        let is_harmless = old.site().location == new.site().location
            || (old.kind().is_comment() && new.kind().is_comment());
        let own_keys =
            [old, new].iter().filter(|it| it.site().has_own_key && it.key().is_some()).count();
        let subject = Subject { pair: Some([old, new]), ..Subject::patched(old, new) };
        (!is_harmless).then_some(Collision { subject, trusts_hints, own_keys })
    };
    match event {
        Event::Patch { old: Some(old), new, optimized, .. } if !ptr::eq(old.site(), new.site()) => {
            let has_hints =
                new.patch_flag().0 > 0 || new.is_block() || matches!(new.kind(), VNodeType::Static);
            Vec::from_iter(collision(old, new, optimized || has_hints))
        }
        Event::KeyedDiff { children } => children
            .into_iter()
            .flat_map(equal_keys)
            .filter_map(|[a, b]| collision(a, b, true))
            .collect(),
        _ => Vec::new(),
    }
}

/// Each vnode whose key an earlier sibling has too, after that sibling.
fn equal_keys<'a>(siblings: ChildList<'a>) -> impl Iterator<Item = [&'a VNode<'a>; 2]> {
    let mut by_key = FxHashMap::default();
    let siblings =
        siblings.iter().filter(move |_| siblings.len() > 1).filter_map(|it| it.get().as_vnode());
    siblings.filter_map(move |vnode| Some([by_key.insert(vnode.key()?, vnode)?, vnode]))
}

pub(super) fn repeated_key<'a>(siblings: ChildList<'a>) -> Option<Subject<'a>> {
    let [_, row] = equal_keys(siblings).find(|[a, b]| a.site().location == b.site().location)?;
    Some(Subject::at(row.site().location))
}

/// The row of a list, if it is no block. The compiler makes it one unless the list is constant.
pub(super) fn plain_row<'a>(render: &'a FunctionCode<'a>) -> Option<&'a VNodeCall<'a>> {
    fn vnode_call<'a>(expr: &'a Expr<'a>) -> Option<&'a VNodeCall<'a>> {
        match expr.kind {
            ExprKind::VNode(call) => Some(call),
            ExprKind::Memo(memo) => vnode_call(&memo.value),
            ExprKind::Helper { helper: Helper::WithDirectives, arguments: [vnode, ..], .. } => {
                vnode_call(vnode)
            }
            _ => None,
        }
    }
    let [Statement::Return(result)] = render.body else { return None };
    vnode_call(result).filter(|call| !call.is_block)
}

/// Whether `vnode` is a row of the list that is being patched.
pub(super) fn is_row<'a>(record: &Record<'a>, vnode: &VNode<'a>) -> bool {
    let list = record.patching.last().filter(|list| list.site().is_list);
    list.and_then(|list| list.child_vnodes().next())
        .is_some_and(|row| ptr::eq(row.site(), vnode.site()))
}

/// Whether the tag makes the vnode a block anywhere but in a constant list.
pub(super) fn has_block_tag(call: &VNodeCall<'_>) -> bool {
    matches!(
        call.tag.kind,
        ExprKind::Symbol(Helper::Teleport | Helper::Suspense | Helper::KeepAlive)
            | ExprKind::Helper { helper: Helper::ResolveDynamicComponent, .. }
    )
}

/// Whether an element that is no block is replaced, while its dynamic children stay listed in the enclosing block.
pub(super) fn orphans_children(new: &VNode<'_>) -> bool {
    new.kind().is_element() && !new.is_block() && !new.child_cells().is_empty()
}

/// A `v-memo` whose dynamic children the enclosing block has collected, with that block as the place of the harm.
pub(super) fn memo_in_block<'a>(record: &Record<'a>, vnode: &VNode<'a>) -> Option<Subject<'a>> {
    let memo = record.memos.of(vnode).memo.filter(|memo| memo.spills_into_block.get())?;
    let block = record.patching.iter().rfind(|outer| outer.is_block())?;
    Some(Subject { around: block.site().location, node: block.el(), ..Subject::at(memo.location) })
}

/// Cached content that has been on the page before, and is now mounted, or else patched onto another copy.
pub(super) fn memo_used_again<'a>(
    record: &Record<'a>,
    old: Option<&VNode<'a>>,
    new: &VNode<'a>,
) -> Option<Subject<'a>> {
    let memo = record.memos.of(new).memo.filter(|memo| memo.has_been_mounted.get())?;
    let is_other_copy = |old| {
        record
            .memos
            .of(old)
            .memo
            .is_some_and(|it| it.location == memo.location && !ptr::eq(it, memo))
    };
    // With `v-once` on its first branch, a whole chain of `v-if` is cached.
    old.is_none_or(is_other_copy)
        .then(|| Subject { around: new.site().location, ..Subject::at(memo.location) })
}

/// Whether two outlets show different slots, or different branches of a conditional one.
pub(super) fn shows_other_slot<'a>(record: &Record<'a>, old: &VNode<'a>, new: &VNode<'a>) -> bool {
    new.kind().is_fragment()
        && record.memos.of(old).slot.zip(record.memos.of(new).slot).is_some_and(|(a, b)| a != b)
}

/// The element that holds the children of `new` already, if `new` is to be another.
pub(super) fn other_holder<'a>(
    dom: &Dom<'a>,
    old: Option<&VNode<'a>>,
    new: &VNode<'a>,
) -> Option<Subject<'a>> {
    let holder = dom.parent_node(new.child_cells().first()?.get().as_vnode()?.el()?)?;
    let is_other =
        old.is_none_or(|old| old.el() != Some(holder)) && dom.parent_node(holder).is_some();
    is_other.then(|| Subject { node: Some(holder), ..Subject::at(new.site().location) })
}

/// Whether a child of a stable fragment has no DOM node, or that of another copy of it.
pub(super) fn has_lost_static_nodes<'a>(dom: &Dom<'a>, fragment: &'a VNode<'a>) -> bool {
    let after = |node: Option<NodeId>| dom.next_sibling(node?);
    let mut next = after(fragment.el());
    fragment.patch_flag().has(PatchFlags::STABLE_FRAGMENT)
        && fragment.child_vnodes().any(|child| {
            let inner = child.innermost();
            let expected = std::mem::replace(&mut next, after(inner.anchor().or(inner.el())));
            !child.kind().is_component() && child.el() != expected
        })
}

/// The Suspense that `vnode` comes down to, if `node` is not that of its content.
pub(super) fn stale_suspense<'a>(
    vnode: &'a VNode<'a>,
    node: Option<NodeId>,
) -> Option<Subject<'a>> {
    let mut chain = std::iter::successors(Some(vnode), |vnode| vnode.rendered());
    let suspense = chain.find(|vnode| matches!(vnode.kind(), VNodeType::Suspense))?;
    (node != vnode.innermost().el())
        .then(|| Subject { node, ..Subject::at(suspense.site().location) })
}

/// Whether an element has a `.prop` or `.attr` binding and another of the same name.
pub(super) fn has_two_writers(element: &VNode<'_>) -> bool {
    element.props_with(Roles::PREFIXED).is_some_and(|props| {
        props.iter().any(|(key, _)| match key.split_at_checked(1) {
            Some((".", name)) => props.has(name) || props.has(format!("^{name}").as_str()),
            Some(("^", name)) => props.has(name),
            _ => false,
        })
    })
}

fn count_directives(element: &VNode<'_>, kinds: &[Helper]) -> usize {
    element
        .directives()
        .iter()
        .filter(|it| matches!(it.dir, Value::Symbol(kind) if kinds.contains(kind)))
        .count()
}

/// Whether an element has `v-show`, and another one or a `style` that says `display: none`.
pub(super) fn is_hidden_twice(element: &VNode<'_>) -> bool {
    let hides = || match element.prop("style") {
        Value::String(text) => parse_string_style(text)
            .into_iter()
            .any(|(name, value)| name == "display" && value == "none"),
        style => {
            style.as_object().is_some_and(|style| style.get("display").as_str() == Some("none"))
        }
    };
    let count = count_directives(element, &[Helper::VShow]);
    count > 1 || (count == 1 && hides())
}

/// Whether the own value of a radio button or a checkbox changes, which its `v-model` does not look for.
pub(super) fn model_misses_value<'a>(old: &VNode<'a>, new: &VNode<'a>) -> bool {
    count_directives(new, &[Helper::VModelCheckbox, Helper::VModelRadio, Helper::VModelDynamic]) > 0
        && ["value", "true-value"].into_iter().any(|name| old.prop(name) != new.prop(name))
}

/// Whether a Teleport is disabled in the update that changes its `to`.
pub(super) fn misses_target<'a>(old: &VNode<'a>, new: &VNode<'a>) -> bool {
    let is_disabled =
        |it: &VNode| it.prop("disabled").is_truthy() || it.prop("disabled").as_str().is_some();
    matches!(new.kind(), VNodeType::Teleport)
        && !is_disabled(old)
        && is_disabled(new)
        && old.prop("to") != new.prop("to")
}

/// The Teleports that have found no target in this step, although it is there now.
pub(super) fn late_targets<'a>(record: &Record<'a>, dom: &Dom<'a>) -> Vec<Subject<'a>> {
    let is_there = |to| dom.find(to).is_ok_and(|target| target.is_some());
    let is_disabled =
        |it: &VNode| it.prop("disabled").is_truthy() || it.prop("disabled").as_str().is_some();
    let late = record
        .lost_teleports
        .iter()
        .filter(|it| !is_disabled(it) && it.prop("to").as_str().is_some_and(is_there));
    late.map(|teleport| Subject::vnode(teleport)).collect()
}

/// On a strict page with hints, how the rows of a list that is being patched stand for the old ones.
pub(super) fn row_pairs<'a>(
    record: &Record<'a>,
    event: Event<'_, 'a>,
) -> Option<(RowPairs, Subject<'a>)> {
    let Event::Patch { dom, old: Some(old), new, .. } = event else { return None };
    let pairs = (record.is_strict && record.has_hints)
        .then(|| RowPairs::new(&record.memos, dom, old, new))??;
    Some((pairs, Subject::patched(old, new)))
}

/// Whether an element is given the very same reactive style object again.
pub(super) fn has_same_style<'a>(old: &VNode<'a>, new: &VNode<'a>) -> bool {
    let style = new.props_with(Roles::STYLE).map(|props| props.get("style"));
    style.is_some_and(|it| {
        it.as_object().is_some_and(Object::is_reactive) && it == old.prop("style")
    })
}

/// Whether a static child has a node of its own, since it has just replaced `old`.
pub(super) fn has_replaced<'a>(old: &VNode<'a>, new: &VNode<'a>) -> bool {
    new.patch_flag() != PatchFlag::CACHED && new.el().is_some() && !old.is_same_type(new)
}

/// The select on the page whose options change, when `node` does inside `parent`.
pub(super) fn select_around<'a>(dom: &Dom<'a>, parent: Option<NodeId>) -> Option<Subject<'a>> {
    let select = dom.ancestry(parent?).take(3).find(|&above| dom.tag(above) == "select")?;
    dom.parent_node(select).map(|_| Subject::node(select))
}
