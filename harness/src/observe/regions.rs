//! Follows each copy of a `v-once` or a `v-memo` through the patches, to tell when it may show old content.

use blocktree_runtime::VNode;
use blocktree_runtime::dom::Dom;

use super::components::Components;
use super::memo::{Memo, Memos, Region};
use super::nodes::Nodes;

type MaybeRegion<'a> = Option<&'a Region<'a>>;

#[derive(Default)]
pub(super) struct Regions<'a> {
    /// The region that is being patched.
    pub current: MaybeRegion<'a>,
    /// One for each vnode that is being patched.
    stack: Vec<Level<'a>>,
}

struct Level<'a> {
    outer: MaybeRegion<'a>,
    /// The regions that the old vnode and the new one start.
    earlier: MaybeRegion<'a>,
    own: MaybeRegion<'a>,
    old: Option<&'a VNode<'a>>,
    new: &'a VNode<'a>,
}

impl<'a> Regions<'a> {
    pub fn enter(
        &mut self,
        memos: &Memos<'a>,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        step: u32,
    ) {
        let earlier = old.map(|old| memos.of(old)).and_then(|notes| notes.memo.zip(notes.region));
        let own = memos.of(new).memo.map(|memo| {
            memo.has_been_mounted.set(true);
            let same = earlier.filter(|(before, _)| before.location == memo.location);
            let region = self.region_for(memos, new, memo, same, step);
            memos.annotate(new, |notes| notes.region = Some(region));
            region
        });
        self.stack.push(Level {
            outer: self.current,
            earlier: earlier.map(|(_, region)| region),
            own,
            old,
            new,
        });
        self.current = own.or(self.current);
    }

    /// The region of content that is about to be patched: the `same` as before, or a new one.
    fn region_for(
        &self,
        memos: &Memos<'a>,
        vnode: &VNode<'a>,
        memo: &Memo<'a>,
        same: Option<(&Memo<'a>, &'a Region<'a>)>,
        step: u32,
    ) -> &'a Region<'a> {
        let new = || {
            let (current_at, had_paused, is_indirect) = Default::default();
            &*memos.arena.alloc(Region {
                location: memo.location,
                parent: self.current,
                current_at,
                had_paused,
                is_indirect,
            })
        };
        let region = same.map_or_else(new, |(_, region)| region);
        let must_be_current = match (self.current, same) {
            // Vue may have rendered or replaced the enclosing one at other steps than this lane has.
            (Some(parent), _) => !memo.was_any_rendered_before.get() && !parent.had_paused.get(),
            (None, Some((before, _))) => !before.is_indirect,
            (None, None) => !memo.was_rendered_before.get() && !self.parent_had(memos, vnode, memo),
        };
        let last =
            region.current_at.replace((must_be_current && !memo.is_indirect).then_some(step));
        region.is_indirect.set(memo.is_indirect);
        region.had_paused.set(same.is_some() && last.is_none_or(|last| last + 1 < step));
        region
    }

    /// Whether the parent that is being patched held this copy already. Then only a change of the content's own tag,
    /// key or branch has it mounted anew, and a cache would have kept that too.
    fn parent_had(&self, memos: &Memos<'a>, vnode: &VNode<'a>, memo: &Memo<'a>) -> bool {
        let Some(&Level { old: Some(old), new, .. }) = self.stack.last() else { return false };
        let is_same_copy = |earlier: &VNode<'a>| {
            memos
                .of(earlier)
                .memo
                .is_some_and(|it| (it.location, it.values) == (memo.location, memo.values))
        };
        match (old.site().is_list, vnode.key()) {
            (false, _) => old.child_vnodes().chain(old.rendered()).any(is_same_copy),
            (true, Some(key)) => {
                old.child_vnodes().any(|row| row.key() == Some(key) && is_same_copy(row))
            }
            (true, None) => old
                .child_vnodes()
                .zip(new.child_vnodes())
                .any(|(row, now)| std::ptr::eq(now, vnode) && is_same_copy(row)),
        }
    }

    /// If a patch has made one region, or plain content, into another, the nodes change hands.
    pub fn leave(
        &mut self,
        nodes: &mut Nodes<'a>,
        components: &mut Components<'a>,
        dom: &Dom<'a>,
        was_mounted: bool,
        vnode: &'a VNode<'a>,
    ) {
        let Some(Level { outer, earlier, own, .. }) = self.stack.pop() else { return };
        self.current = outer;
        if !was_mounted || earlier == own {
            return;
        }
        if earlier.is_some() {
            let regions =
                nodes.all.iter_mut().map(|info| &mut info.region).chain(components.regions_mut());
            regions.filter(|region| **region == earlier).for_each(|region| *region = own.or(outer));
        } else {
            nodes.change(dom, vnode, |info| {
                if info.region.is_none() || info.region == outer {
                    info.region = own;
                }
            });
        }
    }
}
