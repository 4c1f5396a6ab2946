//! `patch`: what is done for a vnode of any type, before and after the work that its type calls for.
//!
//! A [`Place`] is passed by reference here: reading it whole right after its fields were written is slow.

use std::ptr;

use super::{PatchPaths, Place, Renderer, first_host_node};
use crate::counters::count;
use crate::host::{Host, NodeId};
use crate::js::describe;
use crate::vnode::{PatchFlag, VNode, VNodeType};
use crate::{Eval, Failure, IncidentKind};

impl<'a, H: Host<'a>> Renderer<'a, H> {
    /// Makes the DOM of `old` into that of `new`, or mounts `new`.
    #[inline(always)]
    pub(super) fn patch(
        &mut self,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        place: &Place<'a>,
    ) -> Eval<()> {
        if self.is_traced() {
            self.patch_traced(old, new, place)
        } else {
            self.patch_untraced(old, new, place)
        }
    }

    /// [`Renderer::patch`] for the loops that have found two vnodes to be of the same type. It does not test the stack.
    #[inline(always)]
    pub(super) fn patch_same_type(
        &mut self,
        old: &'a VNode<'a>,
        new: &'a VNode<'a>,
        place: &Place<'a>,
    ) -> Eval<()> {
        if self.is_watched || ptr::eq(old, new) || !is_plain(Some(old), new) {
            return self.patch(Some(old), new, place);
        }
        count(&self.vm.counters.visited);
        self.process_plain(Some(old), new, place)
            .map_err(|failure| within(failure, old.el.get(), new, place))
    }

    #[inline(always)]
    fn is_traced(&self) -> bool {
        self.vm.row_items.is_some()
    }

    #[inline(always)]
    pub(super) fn patch_untraced(
        &mut self,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        place: &Place<'a>,
    ) -> Eval<()> {
        match old {
            Some(old) => self.patch_pair(old, new, place),
            None => self.mount(new, None, place),
        }
    }

    #[inline(never)]
    fn patch_pair(
        &mut self,
        old: &'a VNode<'a>,
        new: &'a VNode<'a>,
        place: &Place<'a>,
    ) -> Eval<()> {
        if self.vm.stack.is_low() {
            return self.deeper(|this| this.patch_pair(old, new, place));
        }
        if ptr::eq(old, new) {
            self.paths |= PatchPaths::SAME_VNODE;
            return Ok(());
        }
        count(&self.vm.counters.visited);
        if old.is_same_type(new) {
            self.take_place_of(Some(old), old.el.get(), new, place)
        } else {
            self.replace(old, new, place)
        }
    }

    #[inline(never)]
    fn replace(&mut self, old: &'a VNode<'a>, new: &'a VNode<'a>, place: &Place<'a>) -> Eval<()> {
        self.paths |= PatchPaths::REPLACE;
        let (replaced, anchor) = (old.el.get(), self.next_host_node(old)?);
        self.unmount(old, place.parent, true, false)?;
        self.mount(new, replaced, &place.before(anchor))
    }

    #[inline(never)]
    fn mount(
        &mut self,
        vnode: &'a VNode<'a>,
        replaced: Option<NodeId>,
        place: &Place<'a>,
    ) -> Eval<()> {
        if self.vm.stack.is_low() {
            return self.deeper(|this| this.mount(vnode, replaced, place));
        }
        self.take_place_of(None, replaced, vnode, place)
    }

    /// `old` is of the same type as `new`. `node` is what stood there before.
    #[inline(always)]
    fn take_place_of(
        &mut self,
        old: Option<&'a VNode<'a>>,
        node: Option<NodeId>,
        new: &'a VNode<'a>,
        place: &Place<'a>,
    ) -> Eval<()> {
        if is_plain(old, new) {
            self.report_two_writers(old, new);
            self.process_plain(old, new, place)
        } else {
            self.process_unusual(old, new, *place)
        }
        .map_err(|failure| within(failure, node, new, place))?;
        if self.observer.is_on && !self.vm.has_hints() {
            self.mark_row(new);
        }
        Ok(())
    }

    #[inline(always)]
    fn process_plain(
        &mut self,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        place: &Place<'a>,
    ) -> Eval<()> {
        inherit_once(old, new);
        self.process(old, new, place)
    }

    /// Processes a vnode that may have extras, may drop its hints, or may come from another place than the old one.
    #[inline(never)]
    fn process_unusual(
        &mut self,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        mut place: Place<'a>,
    ) -> Eval<()> {
        let flag = new.patch_flag.get();
        if flag == PatchFlag::BAIL {
            self.paths |= PatchPaths::BAIL;
            place.optimized = false;
            new.dynamic_children.set(None);
            self.report_shared_children(old, new);
        }
        inherit_once(old, new);
        if let Some(old) = old.filter(|old| !ptr::eq(old.site, new.site)) {
            let is_block = new.dynamic_children.get().is_some();
            self.report_collision(old, new, place.optimized || flag.0 > 0 || is_block);
        }
        if [old, Some(new)].iter().flatten().any(|vnode| vnode.extras.get().is_some()) {
            self.process_observed(old, new, place)
        } else {
            self.process_any(old, new, &place)
        }
    }

    /// [`Renderer::process`], for the callers that are rare enough to share one copy of it.
    #[inline(never)]
    pub(super) fn process_any(
        &mut self,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        place: &Place<'a>,
    ) -> Eval<()> {
        self.report_two_writers(old, new);
        self.process(old, new, place)
    }

    /// Does the work that the type of `new` calls for.
    #[inline(always)]
    fn process(
        &mut self,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        place: &Place<'a>,
    ) -> Eval<()> {
        match new.kind {
            VNodeType::Element(tag) => self.process_element(old, new, tag, place),
            VNodeType::Component(_) | VNodeType::Functional(_) => {
                self.process_component(old, new, place)
            }
            _ => self.process_other(old, new, place),
        }
    }

    #[inline(never)]
    fn process_other(
        &mut self,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        place: &Place<'a>,
    ) -> Eval<()> {
        match new.kind {
            VNodeType::Text => self.process_text(old, new, *place),
            VNodeType::Comment => self.process_comment(old, new, *place),
            VNodeType::Static => self.process_static(old, new, *place),
            VNodeType::Fragment => self.process_fragment(old, new, *place),
            VNodeType::Teleport => self.process_teleport(old, new, *place),
            VNodeType::Suspense => self.process_suspense(old, new, *place),
            // An invalid type renders nothing.
            _ => Ok(()),
        }
    }

    #[cold]
    pub(super) fn report_collision(&self, old: &VNode<'a>, new: &VNode<'a>, trusts_hints: bool) {
        if (new.kind.is_comment() && old.kind.is_comment())
            || old.site.location == new.site.location
        {
            return;
        }
        if !trusts_hints && !matches!(new.kind, VNodeType::Static) {
            return self.vm.report(IncidentKind::Reused, new.site.location, first_host_node(old));
        }
        let kind = IncidentKind::Collision {
            old: old.site.location,
            key: new.has_key().then(|| describe(new.key)),
            own_keys: [old.site.has_own_key, new.site.has_own_key],
        };
        self.vm.report(kind, new.site.location, first_host_node(old));
    }
}

/// Whether `new` has no extras, keeps its hints, and comes from the same place as `old`.
#[inline(always)]
fn is_plain<'a>(old: Option<&VNode<'a>>, new: &VNode<'a>) -> bool {
    let is_like_new = |old: &VNode<'a>| ptr::eq(old.site, new.site) && old.extras.get().is_none();
    new.extras.get().is_none()
        && new.patch_flag.get() != PatchFlag::BAIL
        && old.is_none_or(is_like_new)
}

/// The failure lies at `node`, or else in the container.
#[cold]
fn within(
    failure: Box<Failure>,
    node: Option<NodeId>,
    vnode: &VNode<'_>,
    place: &Place<'_>,
) -> Box<Failure> {
    failure.within(vnode.site.location, node.or(place.container))
}

/// Cached `v-once` content is not rendered again, so only the old block knows of it.
#[inline(always)]
fn inherit_once<'a>(old: Option<&VNode<'a>>, new: &VNode<'a>) {
    if let Some(block) = new.dynamic_children.get()
        && old.and_then(|old| old.dynamic_children.get()).is_some_and(|old| old.has_once.get())
    {
        block.has_once.set(true);
    }
}
