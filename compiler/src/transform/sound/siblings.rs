//! Keeps vnodes from different places, which may meet in one diff, from being patched as one.

use std::mem::take;

use super::keys::{KnownKey, changing_name};
use super::{alternatives, dynamic_tag, uncached};
use crate::ir::{CacheReason, Expr, Helper, PatchFlag, Repair, Tag};
use crate::transform::Context;

/// A vnode with more neighbours than this is taken to have each kind of them, so that the work stays linear.
const MAX_COMPARED: usize = 200;

/// How the vnodes of a group can meet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meeting {
    /// As siblings or branches. Those with neither a key nor a changing tag keep their order.
    InOneList,
    /// As the content of different slots that may get one name.
    AcrossSlots,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Type<'a> {
    /// What `:is` gives.
    Any,
    Named(&'a str),
    BuiltIn(Helper),
    /// An outlet, with its name if that is fixed.
    Outlet(Option<&'a str>),
}

#[derive(Clone, Copy)]
struct Sibling<'a> {
    kind: Type<'a>,
    key: KnownKey<'a>,
}

impl Type<'_> {
    fn may_equal(self, other: Self) -> bool {
        fn letters(name: &str) -> impl Iterator<Item = u8> {
            name.bytes().filter(|&it| it != b'-').map(|it| it.to_ascii_lowercase())
        }
        match (self, other) {
            (Self::Outlet(_), Self::Outlet(_)) => true,
            (Self::Outlet(_) | Self::BuiltIn(Helper::Fragment), Self::Any)
            | (Self::Any, Self::Outlet(_) | Self::BuiltIn(Helper::Fragment)) => false,
            (Self::Any, _) | (_, Self::Any) => true,
            (Self::Named(left), Self::Named(right)) => letters(left).eq(letters(right)),
            _ => self == other,
        }
    }
}

/// The others in a group that may have the type of one vnode.
struct Rivals<'g, 'a> {
    group: &'g [Sibling<'a>],
    own: usize,
}

impl<'a> Rivals<'_, 'a> {
    /// Whether any other in the group, of whatever type, can be replaced.
    fn has_other_change(&self) -> bool {
        let can_change = |it: &Sibling<'_>| {
            !matches!(it.key, KnownKey::None) || matches!(it.kind, Type::Any | Type::Outlet(_))
        };
        self.group.iter().enumerate().any(|(index, it)| index != self.own && can_change(it))
    }
    fn any(&self, test: impl Fn(Sibling<'a>) -> bool) -> bool {
        let kind = self.group[self.own].kind;
        let mut others = self.group.iter().enumerate().filter(|&(index, _)| index != self.own);
        self.group.len() > MAX_COMPARED
            || others.any(|(_, &other)| kind.may_equal(other.kind) && test(other))
    }
}

impl<'a> Context<'a> {
    /// Tells the vnodes of `places` apart. Gives whether any of them now has no hints.
    pub(super) fn separate<'e>(
        &mut self,
        places: impl IntoIterator<Item = &'e mut Expr<'a>>,
        meeting: Meeting,
    ) -> bool
    where
        'a: 'e,
    {
        let mut members = self.arena.list([]);
        places
            .into_iter()
            .for_each(|place| alternatives(place, &mut |member| members.push(member)));
        members
            .retain_mut(|member| matches!(uncached(member), Expr::VNode(_) | Expr::SlotOutlet(_)));
        let group =
            self.arena.list(members.iter_mut().map(|member| self.sibling(uncached(member))));
        let mut has_bailed = false;
        for (own, member) in members.into_iter().enumerate() {
            let rivals = Rivals { group: &group, own };
            match group[own].kind {
                Type::Outlet(_) => self.separate_outlet(member, &rivals, meeting),
                _ => has_bailed |= self.separate_vnode(member, &rivals, meeting),
            }
        }
        has_bailed
    }

    fn sibling(&self, member: &Expr<'a>) -> Sibling<'a> {
        match member {
            Expr::VNode(vnode) => {
                let kind = match &vnode.tag {
                    Tag::Element(tag) => Type::Named(tag),
                    Tag::Fragment => Type::BuiltIn(Helper::Fragment),
                    Tag::Component(Expr::Helper(helper)) => Type::BuiltIn(*helper),
                    Tag::Component(Expr::Asset(asset)) => Type::Named(asset.name),
                    Tag::Component(Expr::Setup(it)) => {
                        Type::Named(self.arena.concat(&[it.name, it.member]))
                    }
                    Tag::Component(_) => Type::Any,
                };
                Sibling { kind, key: self.known_key(vnode.props.as_ref()) }
            }
            Expr::SlotOutlet(outlet) => {
                let name = if let Expr::String(name) = outlet.name { Some(name) } else { None };
                Sibling { kind: Type::Outlet(name), key: self.outlet_key(outlet) }
            }
            _ => Sibling { kind: Type::Any, key: KnownKey::Unique },
        }
    }

    fn separate_vnode(
        &mut self,
        member: &mut Expr<'a>,
        rivals: &Rivals<'_, 'a>,
        meeting: Meeting,
    ) -> bool {
        let Expr::VNode(vnode) = uncached(member) else { return false };
        let (key, span) = (rivals.group[rivals.own].key, vnode.span);
        let is_across = meeting == Meeting::AcrossSlots;
        let repair = match key {
            KnownKey::Branch(_) if rivals.any(|it| it.key.may_be_number()) => {
                Repair::KeyEqualsBranchKey
            }
            KnownKey::Branch(_)
                if is_across && rivals.any(|it| matches!(it.key, KnownKey::Branch(_))) =>
            {
                Repair::BlocksPaired
            }
            KnownKey::None => {
                // One change alone leaves all the others paired by their positions.
                let wanders =
                    is_across || (dynamic_tag(vnode).is_some() && rivals.has_other_change());
                if !rivals.any(|it| {
                    it.key.may_be_nullish() || (wanders && matches!(it.key, KnownKey::None))
                }) {
                    return false;
                }
                Repair::BlocksPaired
            }
            _ if key.is_own() && rivals.any(|it| it.key.is_own() && key.may_equal(it.key)) => {
                self.remove_hints(member);
                if let Expr::VNode(vnode) = member {
                    self.make_block(vnode, Repair::EqualKeys);
                }
                self.repaired(Repair::EqualKeys, span);
                return true;
            }
            _ => return false,
        };
        let unique = self.unique_key();
        let key = match (key, dynamic_tag(vnode)) {
            (KnownKey::None, Some(is)) => self.key_of_given(is, unique),
            _ => unique,
        };
        self.set_key(vnode, Some(key));
        self.repaired(repair, span);
        false
    }

    /// An outlet's fragment has its own key, or else that of its branch, of its conditional slot, or its name.
    fn separate_outlet(
        &mut self,
        member: &mut Expr<'a>,
        rivals: &Rivals<'_, 'a>,
        meeting: Meeting,
    ) {
        let Sibling { kind: Type::Outlet(name), key } = rivals.group[rivals.own] else { return };
        let Expr::SlotOutlet(outlet) = member else { return };
        let span = outlet.span;
        let has_namesake = rivals.any(|it| matches!(it.kind, Type::Outlet(other) if name.zip(other).is_none_or(|(a, b)| a == b)));
        let is_its_name = matches!((key, &outlet.name), (KnownKey::Code(key), Expr::User(name)) if key.text == name.text);
        match key {
            // Vue takes the number 0 for no key.
            KnownKey::None | KnownKey::Branch(0) => {
                if let Some(fallback) = outlet.fallback.as_mut().filter(|_| has_namesake) {
                    self.remove_hints(fallback);
                    self.repaired(Repair::OutletKeysEqual, span);
                }
            }
            KnownKey::Branch(_) if !has_namesake && meeting == Meeting::InOneList => {
                outlet.key = None;
                if rivals.any(|_| true) {
                    self.repaired(Repair::OutletKeysEqual, span);
                }
                self.repaired(Repair::OutletKeyHidesSlot, span);
            }
            KnownKey::Branch(_) => self.key_outlet(member, Repair::OutletKeysEqual),
            KnownKey::Unique => {}
            _ if name.is_none() && !is_its_name => {
                self.key_outlet(member, Repair::OutletKeyHidesSlot)
            }
            _ if rivals.any(|_| true) => self.key_outlet(member, Repair::OutletKeysEqual),
            _ => {}
        }
    }

    /// Makes the key of an outlet one that no other has, and that changes with its name.
    fn key_outlet(&mut self, member: &mut Expr<'a>, repair: Repair) {
        let Expr::SlotOutlet(outlet) = member else { return };
        self.repaired(repair, outlet.span);
        // The slot gets a key among the props too, so that one has to stay as it is.
        if self.known_key(outlet.props.as_ref()).is_own() {
            return self.copy_outlet(member);
        }
        let own = outlet.key.take().filter(|key| !matches!(key, Expr::BranchKey(_)));
        let name = changing_name(outlet);
        outlet.key = Some(self.key_of_values(own.into_iter().chain(name)));
    }

    /// Has all of `root` diffed in full, so that it may be patched into anything else that is.
    pub(super) fn remove_hints(&mut self, root: &mut Expr<'a>) {
        self.restore_vnodes(root);
        while let Expr::Cache(cache) = root
            && matches!(cache.reason, CacheReason::Static | CacheReason::StaticChildren)
        {
            *root = take(&mut cache.value);
        }
        match root {
            Expr::VNode(vnode) if matches!(vnode.tag, Tag::Component(Expr::Js(_))) => return,
            Expr::VNode(vnode) => (vnode.patch_flag, vnode.dynamic_props) = (PatchFlag::Bail, None),
            Expr::Text(text) if text.patch_flag == PatchFlag::Cached => {
                text.patch_flag = PatchFlag::NONE
            }
            Expr::Slots(slots) => slots.flag = None,
            _ => {}
        }
        crate::limits::with_stack(|| root.for_each_child(&mut |child| self.remove_hints(child)));
        // The content of an outlet is the caller's, and has hints.
        if let Expr::SlotOutlet(_) = root
            && !matches!(
                self.sibling(root).key,
                KnownKey::None | KnownKey::Branch(0) | KnownKey::Unique
            )
        {
            self.key_outlet(root, Repair::OutletKeysEqual);
        }
    }
}
