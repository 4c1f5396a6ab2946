//! Finds the changes that a step's hints did not announce, by diffing its trees after the fact.

use std::ptr;

use blocktree_compiler::ir::PatchFlags;
use blocktree_runtime::js::{Key, Roles, is_alike};
use blocktree_runtime::{Location, VNode};
use rustc_hash::FxHashMap;

use crate::observe::Record;

/// The place of each vnode whose text or props have changed in this step, with no flag that says they can.
pub(super) fn missing_hints(record: &Record<'_>) -> Vec<Location> {
    let trees = record
        .replaced_trees
        .iter()
        .filter_map(|&(instance, old)| Some((old, instance.sub_tree()?)));
    let (mut pending, mut found) = (Vec::from_iter(trees), Vec::new());
    while let Some((old, new)) = pending.pop() {
        if ptr::eq(old, new) || !old.is_same_type(new) {
            continue;
        }
        if ptr::eq(old.site(), new.site()) && lacks_hint(old, new) {
            found.push(new.site().location);
        }
        let by_key = FxHashMap::from_iter(
            old.child_vnodes().filter_map(|child| Some((child.key()?, child))),
        );
        let by_position = old.child_vnodes().map(Some).chain(std::iter::repeat(None));
        for (new, old) in new.child_vnodes().zip(by_position) {
            pending.extend(
                new.key().map_or(old, |key| by_key.get(&key).copied()).map(|old| (old, new)),
            );
        }
        pending.extend(old.suspense_content().zip(new.suspense_content()));
    }
    found
}

fn lacks_hint<'a>(old: &VNode<'a>, new: &VNode<'a>) -> bool {
    let has = |flag| old.patch_flag().has(flag) || new.patch_flag().has(flag);
    let is_announced = |key: &Key| {
        key.is(Roles::RESERVED)
            || (key.is(Roles::CLASS) && has(PatchFlags::CLASS))
            || (key.is(Roles::STYLE) && has(PatchFlags::STYLE))
            || (has(PatchFlags::PROPS)
                && new.site().dynamic_props.iter().any(|(listed, _)| listed.name.is(&key.name)))
    };
    let mut props = new.props().into_iter().flat_map(|props| props.entries());
    // A vnode that was given to `:is` has lost its flags, and needs none.
    new.patch_flag().0 >= 0
        && ((!has(PatchFlags::TEXT) && old.text() != new.text())
            || (!has(PatchFlags::FULL_PROPS)
                && props.any(|(key, value)| !is_announced(key) && !is_alike(old.prop(key), value))))
}
