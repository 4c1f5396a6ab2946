//! Follows each rendered copy of a `v-once` or a `v-memo`, to tell when it may show old content.

use std::cell::Cell;
use std::ptr;

use super::{Place, Renderer, innermost};
use crate::helpers::Kept;
use crate::host::Host;
use crate::vnode::VNode;
use crate::{Eval, IncidentKind, Location};

/// One rendered copy of a `v-once` or a `v-memo`.
pub struct Region<'a> {
    /// The element that has the directive.
    pub location: Location,
    /// The region around it.
    pub parent: Option<&'a Region<'a>>,
    /// The last step at which it had to show the state of that moment.
    current_at: Cell<Option<u32>>,
    /// Whether it kept old content at the step before that one.
    had_paused: Cell<bool>,
    is_loose: Cell<bool>,
}

/// Two copies are never equal, whatever they show.
impl PartialEq for Region<'_> {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Region<'_> {
    /// Whether it also stands for kept content that has left no node, as an outlet does that falls back for want of any.
    pub fn is_loose(&self) -> bool {
        self.is_loose.get()
    }

    /// Whether the author allowed it to show old content at `step`. Only [`Keeping::PerCopy`](crate::Keeping) can tell.
    pub fn may_be_stale(&self, step: u32) -> bool {
        std::iter::successors(Some(self), |region| region.parent)
            .any(|region| region.current_at.get() != Some(step))
    }
}

impl<'a, H: Host<'a>> Renderer<'a, H> {
    /// Processes a vnode that may be, or may replace, kept content. Returns whether it was patched at all.
    pub(super) fn process_kept(
        &mut self,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        place: Place<'a>,
    ) -> Eval<bool> {
        let outer = self.observer.region;
        let earlier = old.and_then(|old| old.extra(|extras| extras.kept.zip(extras.region)));
        let mut own = None;
        if let Some(kept) = new.extra(|extras| extras.kept) {
            let same = earlier.filter(|(before, _)| before.location == kept.location);
            if kept.has_been_mounted.replace(true) {
                if old.is_none() {
                    self.vm.report(IncidentKind::CacheRemounted, kept.location, None);
                } else if same.is_some_and(|(before, _)| !std::ptr::eq(before, kept)) {
                    self.vm.report(IncidentKind::MemoRowsCrossed, kept.location, None);
                }
            }
            let is_unchanged = |(before, _): (&Kept, _)| {
                before.values == kept.values && !before.is_loose && !kept.is_loose
            };
            if let Some(old) =
                old.filter(|_| !self.vm.has_hints() && same.is_some_and(is_unchanged))
            {
                take_over(old, new);
                return Ok(false);
            }
            self.observer.has_regions = true;
            own = Some(self.enter_region(kept, same));
            new.change_extras(self.vm.arena, |extras| extras.region = own);
        }
        let region = own.or(outer);
        self.observer.region = region;
        old.and_then(|old| old.component.get()).inspect(|instance| instance.region.set(region));
        self.process_any(old, new, &place)?;
        match earlier.map(|(_, region)| region) {
            left if old.is_none() || left == own => {}
            Some(left) => self.observer.end_region(left, region),
            None => self.change_marks(new, |mark| {
                if mark.region.is_none() || mark.region == outer {
                    mark.region = region;
                }
            }),
        }
        self.observer.region = outer;
        Ok(true)
    }

    /// The region of content that is about to be rendered: the `same` as before, or a new one.
    fn enter_region(
        &self,
        kept: &Kept<'a>,
        same: Option<(&Kept<'a>, &'a Region<'a>)>,
    ) -> &'a Region<'a> {
        let (parent, step) = (self.observer.region, self.vm.step.get());
        let new = || {
            &*self.vm.arena.alloc(Region {
                location: kept.location,
                parent,
                current_at: None.into(),
                had_paused: false.into(),
                is_loose: false.into(),
            })
        };
        let region = same.map_or_else(new, |(_, region)| region);
        let must_be_current = match (parent, same) {
            // Vue may have rendered or replaced the enclosing one at other steps than this lane has.
            (Some(parent), _) => !kept.was_any_rendered_before && !parent.had_paused.get(),
            (None, Some((before, _))) => !before.is_loose,
            (None, None) => !kept.was_rendered_before,
        };
        let last = region.current_at.replace((must_be_current && !kept.is_loose).then_some(step));
        region.is_loose.set(kept.is_loose);
        region.had_paused.set(same.is_some() && last.is_none_or(|last| last + 1 < step));
        region
    }
}

/// Leaves the DOM as it is, and makes `new` stand for it as `old` did.
fn take_over<'a>(old: &'a VNode<'a>, new: &'a VNode<'a>) {
    new.props.set(old.props.get());
    new.children.set(old.children.get());
    new.el.set(innermost(old).el.get());
    new.anchor.set(old.anchor.get());
    new.extras.set(old.extras.get());
    new.component.set(old.component.get());
    old.component.get().inspect(|instance| instance.vnode.set(new));
    old.extra(|extras| extras.suspense).inspect(|suspense| suspense.vnode.set(new));
}
