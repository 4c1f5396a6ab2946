//! Records what the DOM alone does not tell: where each node comes from, refs, directives, and mounted components.

use std::ops::Range;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::moves::instance_of;
use super::{Place, Region, Renderer, innermost};
use crate::component::Instance;
use crate::host::{DirectiveHook, FIRST_NODES, Host, NodeId};
use crate::js::Value;
use crate::vnode::{DirectiveBinding, VNode, VNodeType};
use crate::{Eval, Location};

/// What is known about one DOM node.
#[derive(Clone, Copy)]
pub struct Mark<'a> {
    /// The place of the vnode that it was created for.
    pub location: Location,
    /// The component whose template made that vnode.
    owner: Option<&'a Instance<'a>>,
    /// The element that it was last put in. For teleported content, it is the Teleport's first anchor.
    pub home: Option<NodeId>,
    /// The innermost `v-once` or `v-memo` that it lies in.
    pub region: Option<&'a Region<'a>>,
    /// Whether it is at the top of a vnode that has a key from the author. Only code without hints notes this.
    pub is_keyed: bool,
    /// For a Teleport's first anchor, the two anchors in its target.
    pub teleported: Option<(NodeId, NodeId)>,
    /// The template ref that holds it.
    pub reference: Option<&'a Value<'a>>,
    /// Whether `$refs` has since been given something else under that name.
    is_ref_replaced: bool,
    directives: &'a [DirectiveBinding<'a>],
}

impl<'a> Mark<'a> {
    pub(crate) const NONE: Self = Self {
        location: Location::NOWHERE,
        owner: None,
        home: None,
        region: None,
        is_keyed: false,
        teleported: None,
        reference: None,
        is_ref_replaced: false,
        directives: &[],
    };

    /// Its own place, then that of the component that made it, and so on outwards.
    pub fn locations(&self) -> impl Iterator<Item = Location> + use<'a> {
        let tags = std::iter::successors(self.owner.map(|owner| owner.vnode.get()), |tag| {
            Some(tag.ctx?.vnode.get())
        });
        std::iter::once(self.location).chain(tags.map(|tag| tag.site.location))
    }

    /// The custom directives on it, by name, as they were when last called.
    pub fn directives(
        &self,
    ) -> impl Iterator<Item = (&'a str, &'a DirectiveBinding<'a>)> + use<'a> {
        self.directives.iter().filter_map(|binding| {
            if let Value::Directive(name) = binding.dir { Some((*name, binding)) } else { None }
        })
    }
}

pub(crate) struct Observer<'a> {
    pub is_on: bool,
    /// The region that is being patched.
    pub region: Option<&'a Region<'a>>,
    /// Whether there has been any region.
    pub has_regions: bool,
    marks: Vec<Mark<'a>>,
    /// The nodes that have a ref, a directive or teleported content, and perhaps some that no longer do.
    pub(super) holders: Vec<NodeId>,
    /// The mounted components, and perhaps some that no longer are.
    pub(super) instances: bumpalo::collections::Vec<'a, &'a Instance<'a>>,
    /// The node that was last put in `$refs`, by the number of the component and the name.
    named_refs: FxHashMap<(u32, Value<'a>), Option<NodeId>>,
}

impl<'a> Observer<'a> {
    pub fn new(arena: &'a Bump, is_on: bool) -> Self {
        Self {
            is_on,
            region: None,
            has_regions: false,
            marks: Vec::with_capacity(if is_on { FIRST_NODES } else { 0 }),
            holders: Vec::new(),
            instances: bumpalo::collections::Vec::new_in(arena),
            named_refs: FxHashMap::default(),
        }
    }

    #[inline]
    pub fn mark(&self, node: NodeId) -> &Mark<'a> {
        self.marks.get(node.index()).unwrap_or(&Mark::NONE)
    }

    #[inline(always)]
    pub(super) fn created(&mut self, nodes: Range<usize>, vnode: &VNode<'a>) {
        if self.is_on {
            self.add_marks(nodes, vnode);
        }
    }

    #[inline(never)]
    fn add_marks(&mut self, nodes: Range<usize>, vnode: &VNode<'a>) {
        let (location, owner, region) = (vnode.site.location, vnode.ctx, self.region);
        while self.marks.len() < nodes.start {
            self.marks.push(Mark::NONE);
        }
        for _ in nodes {
            self.marks.push(Mark { location, owner, region, ..Mark::NONE });
        }
    }

    /// An anchor passes on its home, which for the end of a Teleport's range is not the target.
    #[inline]
    pub(super) fn inserted(&mut self, node: NodeId, container: NodeId, anchor: Option<NodeId>) {
        if self.is_on {
            let home = anchor.and_then(|anchor| self.mark(anchor).home).unwrap_or(container);
            self.set_home(node, Some(home));
        }
    }

    pub(super) fn set_home(&mut self, node: NodeId, home: Option<NodeId>) {
        if let Some(mark) = self.marks.get_mut(node.index()) {
            mark.home = home;
        }
    }

    #[inline]
    pub(super) fn mounted(&mut self, instance: &'a Instance<'a>) {
        if self.is_on {
            instance.region.set(self.region);
            self.instances.push(instance);
        }
    }

    /// Changes the mark of a node that holds, or has held, something that must be released.
    fn hold(&mut self, node: Option<NodeId>, change: impl FnOnce(&mut Mark<'a>)) {
        let Some((node, mark)) =
            node.and_then(|node| Some((node, self.marks.get_mut(node.index())?)))
        else {
            return;
        };
        if held(mark).is_none() {
            self.holders.push(node);
        }
        change(mark);
    }

    /// Outside a `v-for` a name holds one thing, so setting or clearing it lets go of the one before.
    fn replace_named_ref(&mut self, vnode: &VNode<'a>) {
        let name = vnode.extra(|extras| extras.reference);
        if let (true, Some(name @ (Value::String(_) | Value::Number(_))), Some(owner)) =
            (self.is_on, name, vnode.ctx)
            && !vnode.prop("ref_for").is_truthy()
        {
            let before = self.named_refs.insert((owner.uid, name), vnode.el.get()).flatten();
            self.hold(before, |mark| mark.is_ref_replaced |= mark.reference == Some(&name));
        }
    }

    pub(super) fn teleported(&mut self, vnode: &VNode<'a>, start: NodeId, end: NodeId) {
        self.hold(vnode.el.get(), |mark| mark.teleported = Some((start, end)));
    }

    pub(super) fn saw_directives(
        &mut self,
        vnode: &VNode<'a>,
        bindings: &'a [DirectiveBinding<'a>],
        hook: DirectiveHook,
    ) {
        match hook {
            DirectiveHook::Mounted | DirectiveHook::Updated => {
                self.hold(vnode.el.get(), |mark| mark.directives = bindings)
            }
            DirectiveHook::Unmounted => self.hold(vnode.el.get(), |mark| mark.directives = &[]),
            _ => {}
        }
    }

    /// Hands over what lies in a region whose vnode has been patched into another.
    pub(super) fn end_region(&mut self, ended: &Region<'a>, heir: Option<&'a Region<'a>>) {
        let has_ended =
            |region: Option<&Region<'a>>| region.is_some_and(|region| std::ptr::eq(region, ended));
        self.marks
            .iter_mut()
            .filter(|mark| has_ended(mark.region))
            .for_each(|mark| mark.region = heir);
        self.instances
            .iter()
            .filter(|it| has_ended(it.region.get()))
            .for_each(|it| it.region.set(heir));
    }

    /// Forgets what has been released.
    pub fn prune(&mut self) {
        self.holders.sort_unstable();
        self.holders.dedup();
        self.holders.retain(|node| held(&self.marks[node.index()]).is_some());
        self.instances.retain(|instance| !instance.is_unmounted.get());
    }
}

/// What a node holds that has to be released when it leaves.
pub(super) fn held(mark: &Mark<'_>) -> Option<&'static str> {
    if mark.teleported.is_some() {
        Some("the content of a Teleport")
    } else if mark.reference.is_some() && !mark.is_ref_replaced {
        Some("a template ref")
    } else {
        mark.directives().next().map(|_| "a directive")
    }
}

impl<'a, H: Host<'a>> Renderer<'a, H> {
    /// Processes a vnode that may have a ref, or be the content of a `v-once` or `v-memo`.
    pub(super) fn process_observed(
        &mut self,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        place: Place<'a>,
    ) -> Eval<()> {
        if !self.process_kept(old, new, place)? {
            return Ok(());
        }
        match (new.extra(|extras| extras.reference), old) {
            (reference @ Some(_), _) => self.set_ref(new, reference),
            (None, Some(old)) if old.extra(|extras| extras.reference).is_some() => {
                self.set_ref(old, None)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn set_ref(&mut self, vnode: &VNode<'a>, reference: Option<Value<'a>>) -> Eval<()> {
        self.observer.replace_named_ref(vnode);
        if let VNodeType::Component(_) = vnode.kind {
            instance_of(vnode)?.reference.set(reference);
        } else {
            let reference = reference.map(|reference| &*self.vm.arena.alloc(reference));
            self.observer.hold(vnode.el.get(), |mark| {
                (mark.reference, mark.is_ref_replaced) = (reference, false)
            });
        }
        Ok(())
    }

    #[inline]
    pub(super) fn mark_row(&mut self, vnode: &'a VNode<'a>) {
        if vnode.site.has_own_key && vnode.has_key() {
            // A list inside the row answers for its own nodes.
            let row = innermost(vnode);
            let parts = row
                .child_cells()
                .iter()
                .filter(|_| row.kind.is_fragment())
                .filter_map(|part| part.get().as_vnode());
            for part in parts.map(innermost).chain([row]).filter(|part| !part.kind.is_fragment()) {
                self.change_marks(part, |mark| mark.is_keyed = true);
            }
        }
    }

    /// Changes the marks of the topmost nodes of `vnode`.
    pub(super) fn change_marks(&mut self, vnode: &'a VNode<'a>, change: impl Fn(&mut Mark<'a>)) {
        let vnode = innermost(vnode);
        let last = vnode.anchor.get().or(vnode.el.get());
        let mut next = vnode.el.get();
        while let Some(node) = next {
            self.observer.marks.get_mut(node.index()).map(&change);
            next = self.host.next_sibling(node).filter(|_| Some(node) != last);
        }
    }

    /// Forgets a Teleport that has been unmounted.
    pub(super) fn release_teleport(&mut self, vnode: &VNode<'a>) {
        self.observer.hold(vnode.el.get(), |mark| mark.teleported = None);
    }
}
