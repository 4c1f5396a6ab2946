//! Records what each update touches, and the work in it that changes nothing.

use std::cell::RefCell;
use std::ptr;

use blocktree_compiler::ir::PatchFlags;
use blocktree_runtime::js::{Key, Object, Roles, Value, Vm, is_alike};
use blocktree_runtime::program::Site;
use blocktree_runtime::{Counters, Event, Observer, VNode, longest_increasing_subsequence};
use rustc_hash::{FxHashMap, FxHashSet};

use super::WasteKind;

/// Work for one vnode that changed nothing, or that a key would have saved.
pub(super) struct Waste<'a> {
    /// Each with the prop or the listener that is at fault, if one is.
    pub reasons: Vec<(WasteKind, &'a str)>,
    pub site: &'a Site<'a>,
    pub cost: Counters,
    /// How many rendered copies of the vnode the cost is for.
    pub copies: u64,
    /// The rows that it lies in, across components.
    pub rows: Vec<Row<'a>>,
}

/// The part of a list that is being patched.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub list: &'a VNode<'a>,
    /// It tells one row from another. The list as a whole has none.
    pub position: Option<u32>,
}

/// What one update did.
#[derive(Default)]
pub(super) struct Trace<'a> {
    /// The vnodes that were compared with their old selves.
    pub visited: Vec<&'a Site<'a>>,
    /// The vnodes that were mounted, or whose own props, text or order of children changed.
    pub changed: Vec<&'a Site<'a>>,
    /// Those of them that took over the element of another, and left it as it was.
    pub stale: Vec<&'a Site<'a>>,
    /// The needless work. What lies inside a needless render is not listed again.
    pub waste: Vec<Waste<'a>>,
    /// One for each pair of vnodes that is being patched.
    stack: Vec<Before>,
    /// One for each of those that is a list.
    rows: Vec<Row<'a>>,
}

/// The state of things before one vnode is patched.
struct Before {
    counters: Counters,
    changes: usize,
    wastes: usize,
    /// Its component's count of renders, unless that has to render anyway.
    renders: Option<u32>,
    is_list: bool,
    /// Whether the patch trusts the hints.
    optimized: bool,
}

#[derive(Default)]
pub(super) struct Tracer<'a> {
    pub trace: RefCell<Trace<'a>>,
    /// The item that each row of a `v-for` was rendered for.
    items: RefCell<FxHashMap<*const VNode<'a>, Value<'a>>>,
}

/// A `v-if` placeholder has the place of the branch that it stands for, which is not on the page.
fn site_of<'a>(vnode: &VNode<'a>) -> &'a Site<'a> {
    if vnode.kind().is_comment() { Site::NONE } else { vnode.site() }
}

/// The sites of `root` and of all the vnodes below it.
pub(super) fn rendered_sites<'a>(
    root: Option<&'a VNode<'a>>,
) -> impl Iterator<Item = &'a Site<'a>> {
    let mut pending = Vec::from_iter(root);
    std::iter::from_fn(move || {
        let vnode = pending.pop()?;
        match vnode.rendered() {
            Some(inner) => pending.push(inner),
            None => pending.extend(vnode.child_vnodes()),
        }
        Some(site_of(vnode))
    })
}

impl<'a> Observer<'a> for Tracer<'a> {
    fn notify(&self, vm: &Vm<'a>, event: Event<'_, 'a>) {
        let trace = &mut *self.trace.borrow_mut();
        match event {
            Event::Row { item, row: Value::VNode(row) } => {
                self.items.borrow_mut().insert(row, item);
            }
            Event::Replace { new, .. } => trace.visited.push(site_of(new)),
            Event::Patch { old: None, new, .. } => trace.changed.push(site_of(new)),
            Event::Patch { old: Some(old), new, optimized, .. } => {
                trace.visited.push(site_of(new));
                if let (Some(Before { is_list: true, .. }), Some(row)) =
                    (trace.stack.last(), trace.rows.last_mut())
                {
                    row.position = Some(row.position.map_or(0, |it| it + 1));
                }
                trace.rows.extend(new.site().is_list.then_some(Row { list: new, position: None }));
                trace.stack.push(Before {
                    is_list: new.site().is_list,
                    optimized,
                    // This visit has been counted already.
                    counters: vm.counters() - Counters { visited: 1, ..Counters::default() },
                    changes: trace.changed.len(),
                    wastes: trace.waste.len(),
                    renders: old.component().filter(|it| !it.is_dirty()).map(|it| it.renders()),
                });
            }
            Event::Patched { old: Some(old), new, .. } => {
                let Some(before) = trace.stack.pop() else { return };
                let cost = vm.counters() - before.counters;
                if before.is_list {
                    trace.rows.pop();
                    trace.waste.extend(self.rewritten_rows(old, new, cost, &trace.rows));
                }
                trace.note_patch(&before, old, new, cost);
            }
            _ => {}
        }
    }
}

impl<'a> Trace<'a> {
    fn note_patch(&mut self, before: &Before, old: &VNode<'a>, new: &VNode<'a>, cost: Counters) {
        let (site, instance, mut props) =
            (site_of(new), old.component(), PropChanges::between(old, new));
        // A constant object is made anew too, but is never compared.
        if before.optimized && !new.patch_flag().has(PatchFlags::FULL_PROPS) {
            props.renewed.retain(|key| {
                site.dynamic_props.iter().any(|(listed, _)| listed.text() == key.text())
            });
        }
        if props.has_real_change || (instance.is_none() && !has_same_children(old, new)) {
            self.changed.push(site);
            let is_untouched =
                new.kind().is_element() && cost.dom_ops == 0 && !ptr::eq(old.site(), new.site());
            self.stale.extend(is_untouched.then_some(site));
        }
        let waste =
            |reasons, cost| Waste { reasons, site, cost, copies: 1, rows: self.rows.clone() };
        let has_rendered =
            instance.zip(before.renders).is_some_and(|(it, renders)| it.renders() != renders);
        if has_rendered && self.changed.len() == before.changes {
            let reasons = reasons_to_render(new, &props);
            if !reasons.is_empty() {
                self.waste.truncate(before.wastes);
                return self.waste.push(waste(reasons, cost));
            }
        } else if new.kind().is_element() {
            let rewritten = props
                .renewed
                .iter()
                .filter(|key| key.is(Roles::LISTENER) && !key.is(Roles::MODEL_LISTENER));
            let cost = Counters { props_compared: 1, dom_ops: 1, ..Counters::default() };
            self.waste.extend(
                rewritten.map(|key| waste(vec![(WasteKind::UncachedHandler, key.text())], cost)),
            );
        }
        let props_compared = props.unlisted_and_same.min(cost.props_compared);
        if props_compared > 0 {
            self.waste.push(waste(
                vec![(WasteKind::FullProps, "")],
                Counters { props_compared, ..Counters::default() },
            ));
        }
    }
}

impl<'a> Tracer<'a> {
    /// The cost of a list's patch beyond the moves, if rows were given the items of other rows.
    fn rewritten_rows(
        &self,
        old: &VNode<'a>,
        new: &'a VNode<'a>,
        cost: Counters,
        outer: &[Row<'a>],
    ) -> Option<Waste<'a>> {
        let items = self.items.borrow();
        let rows = |list: &VNode<'a>| {
            let rows = list.child_cells().iter().map(|row| row.get().as_vnode());
            rows.map(|row| Some((row?, *items.get(&ptr::from_ref(row?))?)))
                .collect::<Option<Vec<_>>>()
        };
        let (old_rows, new_rows) = (rows(old)?, rows(new)?);
        let old_positions: FxHashMap<_, _> =
            old_rows.iter().zip(1..).map(|(&(_, item), position)| (item, position)).collect();
        let pairs =
            old_rows.iter().zip(&new_rows).filter(|((old, _), (new, _))| old.is_same_type(new));
        let copies = pairs
            .filter(|((_, was), (_, is))| was != is && old_positions.contains_key(is))
            .count() as u64;
        let sources: Vec<_> =
            new_rows.iter().filter_map(|(_, item)| old_positions.get(item).copied()).collect();
        if copies == 0 || old_positions.len() < old_rows.len() {
            return None;
        }
        // With keys, each row that is out of order would move once, and each new or dropped one would come or go.
        let moves = sources.len() - longest_increasing_subsequence(&sources).len();
        let unavoidable = moves
            + (old_rows.len() - sources.len().min(old_rows.len()))
            + (new_rows.len() - sources.len());
        let cost = Counters {
            dom_ops: cost.dom_ops.saturating_sub(unavoidable as u64),
            renders: cost.renders,
            ..Counters::default()
        };
        let (first, _) = new_rows[0];
        let kind = if first.key().is_some() { WasteKind::IndexKey } else { WasteKind::MissingKey };
        (cost != Counters::default()).then_some(Waste {
            reasons: vec![(kind, "")],
            rows: [outer, &[Row { list: new, position: None }]].concat(),
            site: new.site(),
            cost,
            copies,
        })
    }
}

/// Why a component rendered although nothing that it shows has changed.
fn reasons_to_render<'a>(vnode: &VNode<'a>, props: &PropChanges<'a>) -> Vec<(WasteKind, &'a str)> {
    let is_ignored = |key: &Key| {
        vnode.component().is_some_and(|instance| instance.definition().is_emit_listener(key))
            || key.is(Roles::STYLE)
    };
    let renewed = props.renewed.iter().filter(|key| !is_ignored(key));
    let mut reasons: Vec<_> = renewed
        .map(|key| {
            if key.is(Roles::LISTENER) && vnode.prop(*key).as_array().is_some() {
                (WasteKind::MergedListeners, key.text())
            } else if key.is(Roles::LISTENER) {
                (WasteKind::UncachedHandler, key.text())
            } else {
                (WasteKind::UnstableProp, key.text())
            }
        })
        .collect();
    reasons.extend(
        vnode.patch_flag().has(PatchFlags::DYNAMIC_SLOTS).then_some((WasteKind::DynamicSlots, "")),
    );
    reasons.extend(vnode.directives().first().map(|_| (WasteKind::ComponentDirective, "")));
    reasons
}

/// Whether a handler is written in a template. What it has captured changes nothing that is shown.
fn is_inline(handler: Value<'_>) -> bool {
    handler.owner().is_some()
}

#[derive(Default)]
struct PropChanges<'a> {
    has_real_change: bool,
    /// The props whose new value is another object or function, but just like the old one.
    renewed: Vec<&'a Key<'a>>,
    /// How many props are the same, of those that only `FULL_PROPS` compares.
    unlisted_and_same: u64,
}

impl<'a> PropChanges<'a> {
    fn between(old: &VNode<'a>, new: &VNode<'a>) -> Self {
        let count = |vnode: &VNode| vnode.props().map_or(0, Object::len);
        let compares_all = new.patch_flag().has(PatchFlags::FULL_PROPS);
        let mut changes = Self { has_real_change: count(old) != count(new), ..Self::default() };
        let listed = FxHashSet::from_iter(
            new.site().dynamic_props.iter().filter(|_| compares_all).map(|(key, _)| key.text()),
        );
        for (key, value) in new
            .props()
            .into_iter()
            .flat_map(Object::entries)
            .filter(|(key, _)| !key.is(Roles::RESERVED))
        {
            let before = old.prop(key);
            if before.same_value(value) {
                changes.unlisted_and_same +=
                    u64::from(compares_all && !listed.contains(key.text()));
            } else if is_alike(before, value)
                || (key.is(Roles::LISTENER) && is_inline(before) && is_inline(value))
            {
                changes.renewed.push(key);
            } else {
                changes.has_real_change = true;
            }
        }
        let directives = |vnode: &VNode<'a>| vnode.directives().iter().map(|it| it.value);
        changes.has_real_change |=
            directives(old).zip(directives(new)).any(|(before, now)| !is_alike(before, now));
        changes
    }
}

/// Whether the text is the same, and the children are of the same types in the same order.
fn has_same_children<'a>(old: &VNode<'a>, new: &VNode<'a>) -> bool {
    // A branch that replaces another counts as a change of its own, so only a fragment's order matters.
    let has_same_order = !new.kind().is_fragment()
        || old.child_vnodes().zip(new.child_vnodes()).all(|(old, new)| old.is_same_type(new));
    old.text() == new.text() && old.child_cells().len() == new.child_cells().len() && has_same_order
}
