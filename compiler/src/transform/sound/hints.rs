//! One walk over the IR, which repairs each vnode for where it stands and for what it holds.

use std::mem::take;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::keys::{KnownKey, index_of};
use super::lists::has_static_child;
use super::props::add_flags;
use super::siblings::Meeting;
use super::{alternatives, dynamic_tag, may_be_element, uncached};
use crate::expression::Expression;
use crate::ir::{
    CacheReason, Expr, Helper, Key, PatchFlag, PatchFlags, RenderList, Repair, SlotFlag, Slots,
    Tag, VNodeCall,
};
use crate::limits::with_stack;
use crate::transform::Context;
use crate::{List, Span};

bitflags::bitflags! {
    /// Where a vnode stands.
    #[derive(Clone, Copy)]
    struct Position: u8 {
        /// It may be the root of its component.
        const ROOT = 1;
        /// It and its siblings may be diffed in full, as all in a slot may.
        const DIFFED = 1 << 1;
        /// Block tracking may be paused.
        const PAUSED = 1 << 2;
        /// No element lies between it and something that can move.
        const MOVABLE = 1 << 3;
        /// It is one branch of several.
        const BRANCH = 1 << 4;
        /// It is the children of a component's root fragment, which a directive on the component has Vue clone.
        const CLONED = 1 << 5;
    }

    /// What a place holds.
    #[derive(Clone, Copy, PartialEq, Eq)]
    struct Holds: u8 {
        /// Something that a block collects.
        const DYNAMIC = 1;
        /// `v-once` or `v-memo`.
        const CACHE = 1 << 1;
        const READS_SLOTS = 1 << 2;
        /// An element with the flag `BAIL` that can be replaced, with no block around it yet. A stable fragment or a
        /// Teleport would take it for static.
        const BAILED = 1 << 3;
        /// It is itself something that a diff may take for a sibling.
        const VARIABLE = 1 << 4;
    }
}

pub(super) fn repair<'a>(body: &mut Expr<'a>, context: &mut Context<'a>) {
    // Roots that are one string of HTML have no fragment yet.
    if matches!(uncached(body), Expr::Static(_)) {
        let fragment = context.fragment(
            None,
            PatchFlags::STABLE_FRAGMENT.into(),
            Span::new(0, context.source.len()),
        );
        fragment.children =
            Some(Expr::Array(context.arena.alloc(context.arena.list([take(body)]))));
        *body = Expr::VNode(fragment);
    }
    let mentions = context.arena.list(mentions_of_slots(context.source));
    Walk { context, mentions, slot_rows: Vec::new() }
        .alone(body, Position::ROOT | Position::MOVABLE);
}

struct Walk<'w, 'a> {
    context: &'w mut Context<'a>,
    /// See [`mentions_of_slots`].
    mentions: List<'a, u32>,
    /// The aliases of the enclosing loops over the vnodes of a slot.
    slot_rows: Vec<&'a str>,
}

/// Where the template says `$slots`, or the usual name for what `useSlots()` gives.
fn mentions_of_slots(source: &str) -> impl Iterator<Item = u32> {
    let is_word = |&at: &usize| {
        let (before, after) =
            (source[..at].chars().next_back(), source[at + "slots".len()..].chars().next());
        ![before, after].into_iter().flatten().any(char::is_alphanumeric)
    };
    static SLOTS: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("slots"));
    SLOTS.find_iter(source.as_bytes()).filter(is_word).map(|at| at as u32)
}

impl<'a> Walk<'_, 'a> {
    fn mentions_slots(&self, span: Span) -> bool {
        self.mentions
            .get(self.mentions.partition_point(|&at| at < span.start))
            .is_some_and(|&at| at < span.end)
    }

    fn calls_slot(&self, code: &Expression<'_>) -> bool {
        self.mentions_slots(code.span) && code.text.contains('(')
    }
    /// Visits what has no siblings, or is not diffed with them.
    fn alone(&mut self, expression: &mut Expr<'a>, position: Position) -> Holds {
        let mut holds = self.visit(expression, position);
        if holds.contains(Holds::VARIABLE)
            && self.context.separate([expression], Meeting::InOneList)
        {
            holds |= Holds::BAILED;
        }
        holds - Holds::VARIABLE
    }

    fn visit(&mut self, expression: &mut Expr<'a>, position: Position) -> Holds {
        if position.intersects(Position::DIFFED | Position::CLONED)
            && self.context.imports.has(Helper::CreateStaticVNode)
        {
            self.context.restore_vnodes(expression);
        }
        let position = position - Position::CLONED;
        match expression {
            Expr::VNode(vnode) => {
                let holds = self.vnode(vnode, position);
                match self.picks(vnode) {
                    Some(picks) => {
                        self.context.key_picked(vnode, picks);
                        holds | Holds::BAILED
                    }
                    None => holds,
                }
            }
            Expr::Array(items) if position.contains(Position::DIFFED) => {
                let mut holds =
                    items.iter_mut().map(|item| self.visit(item, position)).collect::<Holds>();
                if holds.contains(Holds::VARIABLE)
                    && self.context.separate(items.iter_mut(), Meeting::InOneList)
                {
                    holds |= Holds::BAILED;
                }
                holds - Holds::VARIABLE
            }
            Expr::Array(items) => items.iter_mut().map(|item| self.alone(item, position)).collect(),
            Expr::Cache(cache) if cache.reason == CacheReason::Once => {
                self.visit(&mut cache.value, position | Position::PAUSED | Position::DIFFED)
                    | Holds::CACHE
            }
            Expr::Memo(memo) => {
                if let Expr::VNode(vnode) = &mut memo.vnode
                    && may_be_element(vnode)
                {
                    self.context.make_block(vnode, Repair::MemoWithoutBlock);
                }
                self.visit(&mut memo.vnode, position) | Holds::CACHE | self.code(memo.dependencies)
            }
            Expr::Conditional(chain) => {
                let position = position | Position::BRANCH;
                let mut holds = self.visit(&mut chain.otherwise, position) | Holds::DYNAMIC;
                for branch in &mut chain.branches {
                    holds |= self.visit(&mut branch.value, position) | self.code(branch.condition);
                }
                holds
            }
            Expr::RenderList(list) => self.list(list, position),
            Expr::SlotOutlet(outlet) => {
                let inside = (position & Position::PAUSED) | Position::DIFFED | Position::MOVABLE;
                let fallback = outlet
                    .fallback
                    .as_mut()
                    .map_or(Holds::empty(), |it| with_stack(|| self.visit(it, inside)));
                (fallback - Holds::BAILED) | Holds::DYNAMIC | Holds::VARIABLE
            }
            Expr::DynamicSlot(slot) => self.visit(&mut slot.function, position),
            Expr::SlotFunction(function) => {
                self.visit(&mut function.body, position - Position::BRANCH)
            }
            Expr::Text(text) if text.patch_flag.bits().is_empty() => Holds::empty(),
            Expr::Text(text) => self.value(&mut text.content) | Holds::DYNAMIC,
            other => self.value(other),
        }
    }

    /// The value of `:is`, if that takes a vnode from a slot.
    fn picks(&self, vnode: &VNodeCall<'a>) -> Option<&'a Expression<'a>> {
        dynamic_tag(vnode).filter(|code| self.calls_slot(code))
    }

    fn code(&self, code: &Expression<'_>) -> Holds {
        if self.mentions_slots(code.span) { Holds::READS_SLOTS } else { Holds::empty() }
    }

    /// Visits what is no vnode.
    fn value(&self, value: &mut Expr<'a>) -> Holds {
        let mut holds = Holds::empty();
        if !self.mentions.is_empty() {
            value.walk_mut(&mut |part| {
                if let Expr::User(code) | Expr::Interpolation(code) = part {
                    holds |= self.code(code);
                }
            });
        }
        holds
    }

    fn list(&mut self, list: &mut RenderList<'a>, position: Position) -> Holds {
        let outer_rows = self.slot_rows.len();
        if self.calls_slot(list.source) {
            self.slot_rows.extend(list.aliases[0].map(|alias| alias.text));
        }
        if matches!(&list.body, Expr::VNode(row) if self.picks(row).and_then(index_of).is_some()) {
            self.context.key_by_position(list, Repair::SharedChildren);
        }
        let inside = (position - Position::ROOT - Position::BRANCH) | Position::MOVABLE;
        let mut holds = self.alone(&mut list.body, inside) | self.code(list.source);
        self.slot_rows.truncate(outer_rows);
        if let Expr::VNode(row) = uncached(&mut list.body)
            && position.contains(Position::MOVABLE)
            && has_static_child(row)
        {
            self.context.key_by_position(list, Repair::StaticNodesLost);
        }
        if list.memo.is_some() || matches!(list.body, Expr::Memo(_) | Expr::Cache(_)) {
            holds |= Holds::CACHE;
            if position.contains(Position::DIFFED) {
                self.context.key_by_position(list, Repair::MemoRowsCrossed);
            }
        }
        holds
    }

    fn vnode(&mut self, vnode: &mut VNodeCall<'a>, position: Position) -> Holds {
        let is_stable = vnode.patch_flag.bits().contains(PatchFlags::STABLE_FRAGMENT);
        if is_stable {
            self.context.repair_constant_loop(vnode);
        }
        let mut holds = self.children(vnode, position);

        let key = self.context.known_key(vnode.props.as_ref());
        if is_stable
            && position.contains(Position::MOVABLE)
            && !position.contains(Position::ROOT)
            && matches!((key, &vnode.children), (KnownKey::None, Some(Expr::RenderList(_))))
            && has_static_child(vnode)
        {
            let key = self.context.unique_key();
            self.context.set_key(vnode, Some(key));
            self.context.repaired(Repair::StaticNodesLost, vnode.span);
        }
        if vnode.is_block {
            holds -= Holds::BAILED;
        }
        self.context.repair_props(
            vnode,
            position.contains(Position::ROOT),
            holds.contains(Holds::DYNAMIC),
        );
        if key.is_own() || matches!(vnode.tag, Tag::Component(Expr::Call(_))) {
            holds |= Holds::VARIABLE;
        }
        let can_be_replaced =
            holds.contains(Holds::VARIABLE) || position.contains(Position::BRANCH);
        let is_slot_row =
            dynamic_tag(vnode).is_some_and(|code| self.slot_rows.contains(&code.text));
        let is_element = matches!(vnode.tag, Tag::Element(_)) || may_be_element(vnode);
        if is_slot_row || (vnode.patch_flag == PatchFlag::Bail && is_element && can_be_replaced) {
            holds |= Holds::BAILED;
        }
        if vnode.is_block || vnode.tag.is_component() || !vnode.patch_flag.bits().is_empty() {
            holds |= Holds::DYNAMIC;
        }
        if !holds.contains(Holds::READS_SLOTS) && self.mentions_slots(vnode.span) {
            holds.extend(vnode.props.iter_mut().map(|props| self.value(props)));
            holds.extend(
                vnode
                    .directives
                    .iter()
                    .filter_map(|it| it.value)
                    .chain(dynamic_tag(vnode))
                    .map(|code| self.code(code)),
            );
        }
        holds
    }

    fn children(&mut self, vnode: &mut VNodeCall<'a>, position: Position) -> Holds {
        let mut inside = position & (Position::DIFFED | Position::PAUSED);
        let built_in =
            if let Tag::Component(Expr::Helper(helper)) = vnode.tag { Some(helper) } else { None };
        let is_padded_root = vnode.patch_flag.bits().contains(PatchFlags::DEV_ROOT_FRAGMENT);
        match (&vnode.tag, built_in) {
            (Tag::Element(_), _) => {}
            (Tag::Fragment, _) if is_padded_root => {
                inside |= position & (Position::MOVABLE | Position::ROOT)
            }
            (Tag::Fragment, _) => {
                inside |= position & Position::MOVABLE;
                inside.set(Position::CLONED, position.contains(Position::ROOT));
            }
            (_, Some(Helper::Teleport)) => inside |= Position::MOVABLE,
            (
                _,
                Some(
                    Helper::KeepAlive
                    | Helper::Transition
                    | Helper::BaseTransition
                    | Helper::Suspense,
                ),
            ) => {
                inside = Position::all() - Position::BRANCH - Position::CLONED;
            }
            _ => inside = Position::DIFFED | Position::PAUSED | Position::MOVABLE,
        }
        let mut holds = match &mut vnode.children {
            None | Some(Expr::String(_)) => return Holds::empty(),
            Some(Expr::Slots(slots)) => with_stack(|| self.slots(slots, inside)),
            Some(children) => with_stack(|| self.visit(children, inside)),
        };
        match (&mut vnode.children, built_in) {
            (Some(Expr::Slots(slots)), Some(Helper::Suspense)) => {
                self.suspense(slots, vnode.span, position, holds)
            }
            (Some(children), Some(Helper::KeepAlive)) => self.keep_alive(children),
            _ => {}
        }
        if let Some(Expr::Slots(_)) = vnode.children {
            self.slot_flags(vnode, holds);
            return if may_be_element(vnode) { holds } else { holds - Holds::BAILED };
        }
        let inherits_nodes = built_in == Some(Helper::Teleport)
            || vnode.patch_flag.bits().contains(PatchFlags::STABLE_FRAGMENT);
        if inherits_nodes && holds.contains(Holds::BAILED) {
            self.bail(vnode, Repair::NodeOverwritten);
            if !position.contains(Position::DIFFED) {
                holds |= self.children(vnode, position | Position::DIFFED);
            }
        }
        holds
    }

    /// Has the props and the children of `vnode` diffed in full.
    fn bail(&mut self, vnode: &mut VNodeCall<'a>, repair: Repair) {
        (vnode.patch_flag, vnode.dynamic_props) = (PatchFlag::Bail, None);
        self.context.make_block(vnode, repair);
        self.context.repaired(repair, vnode.span);
    }

    fn slots(&mut self, slots: &mut Slots<'a>, inside: Position) -> Holds {
        let mut holds = Holds::empty();
        holds.extend(slots.fixed.iter_mut().map(|slot| self.visit(&mut slot.function, inside)));
        holds.extend(slots.dynamic.iter_mut().map(|slot| self.visit(slot, inside)));
        if slots.dynamic.is_empty()
            && slots.fixed.iter().all(|slot| slot.name.as_static().is_some())
        {
            return holds;
        }
        let mut all = Vec::from_iter(
            slots.fixed.iter_mut().map(|slot| (slot.name.as_static(), &mut slot.function)),
        );
        for dynamic in &mut slots.dynamic {
            let places = match dynamic {
                Expr::RenderList(list) => vec![&mut list.body],
                Expr::Conditional(chain) => chain
                    .branches
                    .iter_mut()
                    .map(|it| &mut it.value)
                    .chain([&mut chain.otherwise])
                    .collect(),
                _ => Vec::new(),
            };
            all.extend(places.into_iter().filter_map(|place| match place {
                Expr::DynamicSlot(slot) => Some((slot.name.as_static(), &mut slot.function)),
                _ => None,
            }));
        }
        // A computed name may equal any other.
        let has_computed = all.iter().any(|slot| slot.0.is_none());
        all.sort_by_key(|slot| slot.0);
        for namesakes in all
            .chunk_by_mut(|left, right| has_computed || left.0 == right.0)
            .filter(|it| it.len() > 1)
        {
            if self
                .context
                .separate(namesakes.iter_mut().map(|slot| &mut *slot.1), Meeting::AcrossSlots)
            {
                holds |= Holds::BAILED;
            }
        }
        holds
    }

    fn slot_flags(&mut self, vnode: &mut VNodeCall<'a>, holds: Holds) {
        let is_element = may_be_element(vnode);
        let Some(Expr::Slots(slots)) = &mut vnode.children else { return };
        let may_be_default = |name: Key<'_>| name.as_static().is_none_or(|name| name == "default");
        let mut changes_default = slots.fixed.iter().any(|slot| slot.name.as_static().is_none());
        for dynamic in slots.dynamic.iter_mut().filter(|_| is_element) {
            changes_default |=
                matches!(dynamic, Expr::DynamicSlot(slot) if may_be_default(slot.name));
            dynamic.for_each_child(&mut |it| {
                changes_default |=
                    matches!(it, Expr::DynamicSlot(slot) if may_be_default(slot.name))
            });
        }
        if holds.contains(Holds::BAILED)
            && matches!(slots.flag, Some(SlotFlag::Stable | SlotFlag::Forwarded))
        {
            slots.flag = Some(SlotFlag::Dynamic);
            add_flags(vnode, PatchFlags::DYNAMIC_SLOTS);
            self.context.repaired(Repair::NodeOverwritten, vnode.span);
        } else if holds.contains(Holds::READS_SLOTS) && slots.flag == Some(SlotFlag::Stable) {
            slots.flag = Some(SlotFlag::Forwarded);
            self.context.repaired(Repair::SlotsReadInSlot, vnode.span);
        }
        if is_element && changes_default {
            self.bail(vnode, Repair::ConditionalSlotOnElement);
        }
    }

    /// Suspense makes a block of its root from what it has collected itself, unless the slot is a bare function.
    fn suspense(&mut self, slots: &mut Slots<'a>, span: Span, position: Position, holds: Holds) {
        let repair = match holds.contains(Holds::CACHE) {
            true => Repair::OnceInSuspense,
            false if position.contains(Position::PAUSED) => Repair::SuspenseUntracked,
            false => return,
        };
        self.context.repaired(repair, span);
        for slot in slots.fixed.iter_mut().map(|slot| &mut slot.function).chain(&mut slots.dynamic)
        {
            if let Expr::SlotFunction(function) = slot {
                function.is_bare = true;
            }
            alternatives(slot, &mut |root| {
                if let Expr::VNode(vnode) = root {
                    self.context.make_block(vnode, repair);
                }
            });
        }
    }

    /// Without a key, KeepAlive stores each component under its type.
    fn keep_alive(&mut self, children: &mut Expr<'a>) {
        let mut all = Vec::new();
        alternatives(children, &mut |child| all.push(child));
        if let [Expr::VNode(only)] = &mut *all
            && dynamic_tag(only).is_some()
            && matches!(self.context.known_key(only.props.as_ref()), KnownKey::Branch(_))
        {
            self.context.set_key(only, None);
            self.context.repaired(Repair::KeptAliveUnderOneKey, only.span);
        }
    }
}
