//! Mounts, patches, moves and unmounts vnodes, as Vue's production renderer does.
//!
//! It trusts every hint that Vue trusts, and so goes wrong where Vue does. Where Vue would use a missing DOM node
//! and throw, the result is a [`FailureKind::LostNode`].

mod census;
mod children;
mod component;
mod directives;
mod element;
mod fragment;
mod keep_alive;
mod keyed;
mod leaf;
mod moves;
mod observer;
mod patch;
mod paths;
mod props;
mod regions;
mod scheduler;
mod suspense;
mod teleport;
mod trace;
mod transition;
mod unmount;

use std::cell::Cell;

use rustc_hash::FxHashMap;

pub use self::census::{Leak, ShownComponent};
pub(crate) use self::keep_alive::{KEEP_ALIVE, KeepAliveState};
pub use self::observer::Mark;
use self::observer::Observer;
pub use self::paths::PatchPaths;
pub use self::regions::Region;
use self::scheduler::PostJob;
pub(crate) use self::suspense::SuspenseBoundary;
pub(crate) use self::teleport::TeleportState;
pub use self::trace::{Reason, Trace, Waste};
pub(crate) use self::transition::{TRANSITION, TRANSITION_GROUP, TransitionHooks, TransitionState};
use crate::component::Instance;
use crate::counters::count;
use crate::host::{Host, Namespace, NodeId};
use crate::js::{Value, Vm};
use crate::prefetch::Stream;
use crate::program::{Program, Site};
use crate::vnode::{PatchFlag, VNode, VNodeType};
use crate::{Eval, Failure, FailureKind, IncidentKind, stack};

pub(crate) struct Renderer<'a, H> {
    pub vm: Vm<'a>,
    pub host: H,
    pub observer: Observer<'a>,
    pub paths: PatchPaths,
    pub trace: Trace<'a>,
    /// Whether it is observed or traced.
    is_watched: bool,
    /// Follows the instances that are updated.
    instances: Stream,
    /// Follows their old trees.
    old_trees: Stream,
    root: Option<&'a VNode<'a>>,
    /// What each component's module gave.
    render_functions: &'a [Value<'a>],
    post_jobs: Vec<PostJob<'a>>,
    /// The end of each Teleport's range in its target, by its start.
    pub teleport_ends: FxHashMap<NodeId, NodeId>,
    /// The `to` of each Teleport that found no target when it was mounted.
    pub missed_targets: Vec<&'a str>,
    /// The Teleports whose mount waits for the end of the update, with the region that each lies in.
    deferred_teleports: FxHashMap<*const VNode<'a>, Option<&'a Region<'a>>>,
    /// The Transitions that have put off a child's coming or going in this update.
    waiting_transitions: Vec<&'a Instance<'a>>,
    /// Whether the nearest Suspense is mounting a branch out of sight.
    is_suspense_pending: bool,
}

/// Where a vnode goes, and how far its hints are trusted.
#[derive(Clone, Copy)]
struct Place<'a> {
    container: Option<NodeId>,
    anchor: Option<NodeId>,
    parent: Option<&'a Instance<'a>>,
    namespace: Namespace,
    /// Whether only flagged vnodes and flagged props can have changed.
    optimized: bool,
}

impl Place<'_> {
    /// The end of a container that belongs to no component.
    fn root(container: NodeId) -> Self {
        Self {
            container: Some(container),
            anchor: None,
            parent: None,
            namespace: Namespace::Html,
            optimized: false,
        }
    }

    fn before(self, anchor: Option<NodeId>) -> Self {
        Self { anchor, ..self }
    }

    fn inside(self, container: Option<NodeId>) -> Self {
        Self { container, anchor: None, ..self }
    }

    fn optimized(self, optimized: bool) -> Self {
        Self { optimized, ..self }
    }

    /// The place for the root of a tree, whose hints hold if it is a block.
    fn for_root(self, root: &VNode<'_>) -> Self {
        self.optimized(root.dynamic_children.get().is_some())
    }
}

impl<'a, H: Host<'a>> Renderer<'a, H> {
    pub fn new(vm: Vm<'a>, host: H, observe: bool) -> Self {
        Self {
            render_functions: &[],
            is_watched: observe || vm.row_items.is_some(),
            observer: Observer::new(vm.arena, observe),
            vm,
            host,
            paths: PatchPaths::empty(),
            trace: Trace::default(),
            instances: Stream::default(),
            old_trees: Stream::default(),
            root: None,
            post_jobs: Vec::new(),
            teleport_ends: FxHashMap::default(),
            missed_targets: Vec::new(),
            deferred_teleports: FxHashMap::default(),
            waiting_transitions: Vec::new(),
            is_suspense_pending: false,
        }
    }

    /// Runs each component's module, and mounts the app's root component.
    pub fn mount_app(&mut self, container: NodeId) -> Eval<()> {
        let load = |program: &Program<'a>| self.vm.run(program.module, None, None, &[]);
        self.render_functions =
            self.vm.arena.alloc_slice_try_fill_iter(self.vm.app.programs.iter().map(load))?;
        let root = Value::Component(self.vm.app.root);
        let root = self.vm.create_vnode(
            root,
            Value::Null,
            Value::Null,
            PatchFlag::default(),
            Site::NONE,
        )?;
        self.root = Some(root);
        self.patch(None, root, &Place::root(container))
    }

    /// Runs a level of a recursion for which the stack is low.
    #[inline(always)]
    fn deeper<T>(&mut self, level: impl FnOnce(&mut Self) -> T) -> T {
        stack::extend(self, |this| &this.vm.stack, |this| level(this))
    }

    /// The first DOM node of a vnode that is about to be patched or to serve as an anchor, as far as that vnode knows.
    fn known_host_node(&self, vnode: &'a VNode<'a>) -> Option<NodeId> {
        let node = first_host_node(vnode);
        if self.observer.is_on && node != innermost(vnode).el.get() {
            let mut chain = std::iter::successors(Some(vnode), |&vnode| rendered_by(vnode));
            if let Some(suspense) = chain.find(|vnode| matches!(vnode.kind, VNodeType::Suspense)) {
                self.vm.report(IncidentKind::StaleSuspenseRoot, suspense.site.location, node);
            }
        }
        node
    }

    /// The DOM node after all of those of `vnode`.
    fn next_host_node(&self, vnode: &'a VNode<'a>) -> Eval<Option<NodeId>> {
        let vnode = innermost(vnode);
        let next = self.host.next_sibling(node_of(vnode.anchor.get().or(vnode.el.get()), vnode)?);
        Ok(match next.and_then(|next| self.teleport_ends.get(&next)) {
            Some(&teleport_end) => self.host.next_sibling(teleport_end),
            None => next,
        })
    }

    /// Inserts `node`, which belongs to `vnode`.
    #[inline(always)]
    fn insert(&mut self, node: Option<NodeId>, vnode: &VNode<'a>, place: Place<'a>) -> Eval<()> {
        count(&self.vm.counters.dom_ops);
        let (node, container) = (node_of(node, vnode)?, node_of(place.container, vnode)?);
        self.observer.inserted(node, container, place.anchor);
        self.host.insert(node, container, place.anchor)
    }

    fn remove_node(&mut self, node: Option<NodeId>, vnode: &VNode<'a>) -> Eval<()> {
        count(&self.vm.counters.dom_ops);
        self.host.remove(node_of(node, vnode)?);
        Ok(())
    }

    fn set_element_text(
        &mut self,
        element: Option<NodeId>,
        text: &'a str,
        vnode: &VNode<'a>,
    ) -> Eval<()> {
        count(&self.vm.counters.dom_ops);
        self.vm.spend_on_text(text)?;
        self.host.set_element_text(node_of(element, vnode)?, text);
        Ok(())
    }

    /// Takes note of a node that was just created for `vnode`.
    #[inline]
    fn created(&mut self, node: NodeId, vnode: &VNode<'a>) -> Option<NodeId> {
        count(&self.vm.counters.dom_ops);
        self.observer.created(node.index()..node.index() + 1, vnode);
        Some(node)
    }

    /// An empty text node that marks where something starts or ends.
    fn create_anchor(&mut self, vnode: &VNode<'a>) -> Option<NodeId> {
        let node = self.host.create_text("");
        self.created(node, vnode)
    }
}

/// A DOM node that Vue is about to use without checking that it is there.
#[inline]
fn node_of(node: Option<NodeId>, vnode: &VNode<'_>) -> Eval<NodeId> {
    node.ok_or_else(|| {
        Failure::new(FailureKind::LostNode, "TypeError: a vnode has lost its DOM node")
            .at(rendered_by(vnode).map_or(vnode.site, |tree| innermost(tree).site).location)
    })
}

/// A child that has been mounted, which made it a vnode.
#[inline]
fn mounted<'a>(child: &Cell<Value<'a>>) -> Eval<&'a VNode<'a>> {
    child
        .get()
        .as_vnode()
        .ok_or_else(|| Failure::unsupported("a child that was never made into a vnode"))
}

/// The tree of a component, or the branch of a Suspense.
fn rendered_by<'a>(vnode: &VNode<'a>) -> Option<&'a VNode<'a>> {
    let branch =
        || vnode.extra(|extras| extras.suspense).map(|suspense| suspense.active_branch.get());
    vnode.component.get().and_then(|instance| instance.sub_tree.get()).or_else(branch)
}

/// What `vnode` renders as, below any components and Suspense boundaries.
fn innermost<'a>(mut vnode: &'a VNode<'a>) -> &'a VNode<'a> {
    while let Some(inner) = rendered_by(vnode) {
        vnode = inner;
    }
    vnode
}

/// `vnode.el`, or else the first node of what it renders.
fn first_host_node(vnode: &VNode<'_>) -> Option<NodeId> {
    vnode.el.get().or_else(|| innermost(rendered_by(vnode)?).el.get())
}
