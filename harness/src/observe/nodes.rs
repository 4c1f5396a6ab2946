//! Where each DOM node comes from, and which refs, directives and Teleports hold it.

use std::iter::successors;
use std::ops::Range;

use blocktree_runtime::dom::Dom;
use blocktree_runtime::js::Value;
use blocktree_runtime::{
    DirectiveBinding, DirectiveHook, Instance, Location, NodeId, VNode, VNodeType,
};
use rustc_hash::FxHashMap;

use super::memo::Region;

/// What is known about one DOM node.
#[derive(Clone, Copy)]
pub(crate) struct NodeInfo<'a> {
    /// The place of the vnode that it was created for.
    pub location: Location,
    /// The component whose template made that vnode.
    pub owner: Option<&'a Instance<'a>>,
    pub(super) home: Option<NodeId>,
    /// The step at which it was taken out of its home, unless it has been put back.
    pub removed_at: Option<u32>,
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

impl<'a> NodeInfo<'a> {
    const NONE: Self = Self {
        location: Location::NOWHERE,
        owner: None,
        home: None,
        removed_at: None,
        region: None,
        is_keyed: false,
        teleported: None,
        reference: None,
        is_ref_replaced: false,
        directives: &[],
    };

    /// Its own place, then that of the component that made it, and so on outwards.
    pub fn locations(&self) -> impl Iterator<Item = Location> + use<'a> {
        let tags = successors(self.owner.map(Instance::vnode), |tag| Some(tag.owner()?.vnode()));
        std::iter::once(self.location).chain(tags.map(|tag| tag.site().location))
    }

    /// The custom directives on it, by name, as they were when last called.
    pub fn directives(
        &self,
    ) -> impl Iterator<Item = (&'a str, &'a DirectiveBinding<'a>)> + use<'a> {
        self.directives.iter().filter_map(|binding| match binding.dir {
            Value::Directive(name) => Some((*name, binding)),
            _ => None,
        })
    }

    /// What has to be released when it leaves.
    pub(super) fn held(&self) -> Option<&'static str> {
        if self.teleported.is_some() {
            Some("the content of a Teleport")
        } else if self.reference.is_some() && !self.is_ref_replaced {
            Some("a template ref")
        } else {
            self.directives().next().map(|_| "a directive")
        }
    }
}

#[derive(Default)]
pub(crate) struct Nodes<'a> {
    pub(super) all: Vec<NodeInfo<'a>>,
    /// The nodes that have a ref, a directive or teleported content, and perhaps some that no longer do.
    pub(super) holders: Vec<NodeId>,
    /// The node that was last put in `$refs`, by the number of the component and the name.
    named_refs: FxHashMap<(u32, Value<'a>), Option<NodeId>>,
}

impl<'a> Nodes<'a> {
    pub fn get(&self, node: NodeId) -> &NodeInfo<'a> {
        self.all.get(node.index()).unwrap_or(&NodeInfo::NONE)
    }

    pub(super) fn create(
        &mut self,
        nodes: Range<usize>,
        vnode: &VNode<'a>,
        region: Option<&'a Region<'a>>,
    ) {
        let (location, owner) = (vnode.site().location, vnode.owner());
        self.all.resize(nodes.start, NodeInfo::NONE);
        self.all.resize(nodes.end, NodeInfo { location, owner, region, ..NodeInfo::NONE });
    }

    /// An anchor passes on its home. The two in a Teleport's target have theirs where the Teleport stands.
    pub(super) fn insert(
        &mut self,
        node: NodeId,
        vnode: &VNode<'a>,
        parent: NodeId,
        anchor: Option<NodeId>,
    ) {
        let is_in_target = matches!(vnode.kind(), VNodeType::Teleport)
            && ![vnode.el(), vnode.anchor()].contains(&Some(node));
        let home =
            if is_in_target { vnode.el() } else { anchor.and_then(|anchor| self.get(anchor).home) };
        if let Some(info) = self.all.get_mut(node.index()) {
            (info.home, info.removed_at) = (home.or(Some(parent)), None);
        }
    }

    pub(super) fn remove(&mut self, node: NodeId, step: u32) {
        if let Some(info) = self.all.get_mut(node.index()) {
            info.removed_at = Some(step);
        }
    }

    /// Changes a node that holds, or has held, something that must be released.
    pub(super) fn hold(&mut self, node: Option<NodeId>, change: impl FnOnce(&mut NodeInfo<'a>)) {
        let Some(info) = node.and_then(|node| self.all.get_mut(node.index())) else { return };
        self.holders.extend(node.filter(|_| info.held().is_none()));
        change(info);
    }

    pub(super) fn release_teleport(&mut self, vnode: &VNode<'a>) {
        if let VNodeType::Teleport = vnode.kind() {
            self.hold(vnode.el(), |info| info.teleported = None);
        }
    }

    pub(super) fn set_ref(&mut self, vnode: &VNode<'a>, reference: Option<&'a Value<'a>>) {
        self.hold(vnode.el(), |info| (info.reference, info.is_ref_replaced) = (reference, false));
    }

    /// Outside a `v-for` a name holds one thing, so setting or clearing it lets go of the one before.
    pub(super) fn replace_named_ref(&mut self, vnode: &VNode<'a>) {
        if let (Some(name @ (Value::String(_) | Value::Number(_))), Some(owner)) =
            (vnode.reference(), vnode.owner())
            && !vnode.prop("ref_for").is_truthy()
        {
            let before = self.named_refs.insert((owner.uid(), name), vnode.el()).flatten();
            self.hold(before, |info| info.is_ref_replaced |= info.reference == Some(&name));
        }
    }

    pub(super) fn note_directives(&mut self, vnode: &VNode<'a>, hook: DirectiveHook) {
        match hook {
            DirectiveHook::Mounted | DirectiveHook::Updated => {
                self.hold(vnode.el(), |info| info.directives = vnode.directives());
            }
            DirectiveHook::Unmounted => self.hold(vnode.el(), |info| info.directives = &[]),
            _ => {}
        }
    }

    pub(super) fn note_keyed(&mut self, dom: &Dom<'a>, vnode: &'a VNode<'a>) {
        if vnode.site().has_own_key && vnode.key().is_some() {
            // A list inside the row answers for its own nodes.
            let row = vnode.innermost();
            let parts =
                row.child_vnodes().filter(|_| row.kind().is_fragment()).map(VNode::innermost);
            for part in parts.chain([row]).filter(|part| !part.kind().is_fragment()) {
                self.change(dom, part, |info| info.is_keyed = true);
            }
        }
    }

    /// Changes the topmost nodes of `vnode`.
    pub(super) fn change(
        &mut self,
        dom: &Dom<'a>,
        vnode: &'a VNode<'a>,
        change: impl Fn(&mut NodeInfo<'a>),
    ) {
        for node in dom.nodes_of(vnode) {
            self.all.get_mut(node.index()).map(&change);
        }
    }

    /// Forgets the holders that have been released.
    pub(super) fn prune(&mut self) {
        self.holders.sort_unstable();
        self.holders.dedup();
        self.holders.retain(|node| self.all[node.index()].held().is_some());
    }
}
