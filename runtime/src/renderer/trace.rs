//! Records what each update touches, and the work in it that changes nothing.

use std::ptr;

use rustc_hash::{FxHashMap, FxHashSet};

use super::keyed::longest_increasing_subsequence;
use super::{Place, Renderer};
use crate::host::Host;
use crate::js::{Key, Object, Roles, Value, Vm, is_alike};
use crate::program::Site;
use crate::vnode::{Flags, VNode};
use crate::{Counters, Eval};

/// What one update did.
#[derive(Clone, Debug, Default)]
pub struct Trace<'a> {
    /// The vnodes that were compared with their old selves.
    pub visited: Vec<&'a Site<'a>>,
    /// The vnodes that were mounted, or whose own props, text or order of children changed.
    pub changed: Vec<&'a Site<'a>>,
    /// The needless work. What lies inside a needless render is not listed again.
    pub waste: Vec<Waste<'a>>,
}

/// Work for one vnode that changed nothing, or that a key would have saved.
#[derive(Clone, Copy, Debug)]
pub struct Waste<'a> {
    /// Why it was done.
    pub reason: Reason<'a>,
    /// The vnode.
    pub site: &'a Site<'a>,
    /// How much it was.
    pub cost: Counters,
    /// How many rendered copies of the vnode the cost is for.
    pub copies: u64,
}

/// Why some [`Waste`] was done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reason<'a> {
    /// This prop of a component is a new object or function that is just like the old one.
    NewProp(&'a str),
    /// This listener is a new function that is just like the old one.
    NewHandler(&'a str),
    /// The component's slots are dynamic.
    DynamicSlots,
    /// The component has a directive.
    Directive,
    /// `FULL_PROPS` had props compared that did not change.
    FullProps,
    /// Items moved, and rows were rewritten because they have no key.
    NoKey,
    /// Items moved, and rows were rewritten because their keys stay with the position.
    IndexKey,
}

/// The state of things before one vnode is patched.
struct Before {
    counters: Counters,
    changes: usize,
    wastes: usize,
    /// Its component's count of renders, unless that has to render anyway.
    version: Option<u32>,
}

impl<'a, H: Host<'a>> Renderer<'a, H> {
    #[inline(never)]
    pub(super) fn patch_traced(
        &mut self,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        place: &Place<'a>,
    ) -> Eval<()> {
        // A `v-if` placeholder has the place of the branch that it stands for.
        let site = if new.kind.is_comment() { Site::NONE } else { new.site };
        if old.is_some_and(|old| ptr::eq(old, new)) {
            return Ok(());
        }
        self.trace.visited.extend(old.map(|_| site));
        let Some(old) = old.filter(|old| old.is_same_type(new)) else {
            self.trace.changed.push(site);
            return self.patch_untraced(old, new, place);
        };
        let instance = old.component.get();
        let before = Before {
            counters: self.vm.counters.read(),
            changes: self.trace.changed.len(),
            wastes: self.trace.waste.len(),
            version: instance
                .filter(|instance| !instance.is_dirty.get())
                .map(|instance| instance.version.get()),
        };
        self.patch_untraced(Some(old), new, place)?;
        let cost = self.vm.counters.read() - before.counters;
        let props = PropChanges::between(old, new);
        if props.has_real_change || (instance.is_none() && !has_same_children(&self.vm, old, new)) {
            self.trace.changed.push(site);
        }
        let waste = |reason, cost| Waste { reason, site, cost, copies: 1 };
        let has_rendered = instance
            .zip(before.version)
            .is_some_and(|(instance, version)| instance.version.get() != version);
        if has_rendered && self.trace.changed.len() == before.changes {
            let reasons = reasons_to_render(new, &props);
            self.trace.waste.truncate(if reasons.is_empty() { usize::MAX } else { before.wastes });
            self.trace.waste.extend(reasons.into_iter().map(|reason| waste(reason, cost)));
        } else if new.kind.is_element() {
            let rewritten = props
                .renewed
                .iter()
                .filter(|key| key.is(Roles::LISTENER) && !key.is(Roles::MODEL_LISTENER));
            let cost = Counters { props_compared: 1, dom_ops: 1, ..Counters::default() };
            self.trace
                .waste
                .extend(rewritten.map(|key| waste(Reason::NewHandler(key.text()), cost)));
        }
        if props.unlisted_and_same > 0 && cost.props_compared > 0 {
            let props_compared = props.unlisted_and_same.min(cost.props_compared);
            self.trace
                .waste
                .push(waste(Reason::FullProps, Counters { props_compared, ..Counters::default() }));
        }
        self.trace.waste.extend(self.rewritten_rows(old, new, cost));
        Ok(())
    }

    /// The cost of a list's patch beyond the moves, if rows were given the items of other rows.
    fn rewritten_rows(
        &self,
        old: &VNode<'a>,
        new: &VNode<'a>,
        cost: Counters,
    ) -> Option<Waste<'a>> {
        let items = self.vm.row_items.as_ref()?.borrow();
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
        let reason = if first.has_key() { Reason::IndexKey } else { Reason::NoKey };
        (cost != Counters::default()).then_some(Waste { reason, site: new.site, cost, copies })
    }

    /// The sites of all the vnodes of the page.
    pub(crate) fn rendered_sites(&self) -> Vec<&'a Site<'a>> {
        let mut pending = Vec::from_iter(self.root);
        let mut sites = Vec::new();
        while let Some(vnode) = pending.pop() {
            sites.extend((!vnode.kind.is_comment()).then_some(vnode.site));
            match super::rendered_by(vnode) {
                Some(inner) => pending.push(inner),
                None => pending
                    .extend(vnode.child_cells().iter().filter_map(|child| child.get().as_vnode())),
            }
        }
        sites
    }
}

/// Why a component rendered although nothing that it shows has changed.
fn reasons_to_render<'a>(vnode: &VNode<'a>, props: &PropChanges<'a>) -> Vec<Reason<'a>> {
    let is_ignored = |key: &Key| {
        vnode.component.get().is_some_and(|instance| instance.definition.is_emit_listener(key))
            || key.is(Roles::STYLE)
    };
    let renewed = props.renewed.iter().filter(|key| !is_ignored(key));
    let mut reasons: Vec<_> = renewed
        .map(|key| {
            if key.is(Roles::LISTENER) {
                Reason::NewHandler(key.text())
            } else {
                Reason::NewProp(key.text())
            }
        })
        .collect();
    reasons
        .extend(vnode.patch_flag.get().has(Flags::DYNAMIC_SLOTS).then_some(Reason::DynamicSlots));
    reasons.extend(vnode.extra(|extras| extras.directives).map(|_| Reason::Directive));
    reasons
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
        let count = |vnode: &VNode| vnode.props.get().map_or(0, Object::len);
        let compares_all = new.patch_flag.get().has(Flags::FULL_PROPS);
        let mut changes = Self { has_real_change: count(old) != count(new), ..Self::default() };
        let listed = FxHashSet::from_iter(
            new.site.dynamic_props.iter().filter(|_| compares_all).map(|(key, _)| key.text()),
        );
        for (key, value) in new
            .props
            .get()
            .into_iter()
            .flat_map(Object::entries)
            .filter(|(key, _)| !key.is(Roles::RESERVED))
        {
            let before = old.prop(key);
            if before.same_value(value) {
                changes.unlisted_and_same +=
                    u64::from(compares_all && !listed.contains(key.text()));
            } else if is_alike(before, value) {
                changes.renewed.push(key);
            } else {
                changes.has_real_change = true;
            }
        }
        let directives = |vnode: &VNode<'a>| {
            vnode.extra(|extras| extras.directives).unwrap_or_default().iter().map(|it| it.value)
        };
        changes.has_real_change |=
            directives(old).zip(directives(new)).any(|(before, now)| !is_alike(before, now));
        changes
    }
}

/// Whether the text is the same, and the children are of the same types in the same order.
fn has_same_children<'a>(vm: &Vm<'a>, old: &VNode<'a>, new: &VNode<'a>) -> bool {
    let is_same = |(old, new): (&std::cell::Cell<Value<'a>>, &std::cell::Cell<Value<'a>>)| match (
        old.get(),
        new.get(),
    ) {
        (Value::VNode(old), Value::VNode(new)) => old.is_same_type(new),
        _ => true,
    };
    // A branch that replaces another counts as a change of its own, so only a fragment's order matters.
    let has_same_order =
        !new.kind.is_fragment() || old.child_cells().iter().zip(new.child_cells()).all(is_same);
    old.children.get().text(vm) == new.children.get().text(vm)
        && old.child_cells().len() == new.child_cells().len()
        && has_same_order
}
