//! Mounts, patches, moves and unmounts vnodes, as Vue's production renderer does.
//!
//! It trusts every hint that Vue trusts, and so goes wrong where Vue does. Where Vue would use a missing DOM node
//! and throw, the result is a [`FailureKind::LostNode`].

mod children;
mod component;
mod directives;
mod element;
mod fragment;
mod keep_alive;
mod keyed;
mod leaf;
mod moves;
mod patch;
mod paths;
mod props;
mod scheduler;
mod suspense;
mod teleport;
mod transition;
mod unmount;

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::keep_alive::{KEEP_ALIVE, KeepAliveState};
pub use self::keyed::longest_increasing_subsequence;
pub use self::paths::PatchPaths;
use self::scheduler::PostJob;
pub(crate) use self::suspense::SuspenseBoundary;
pub(crate) use self::teleport::TeleportState;
pub(crate) use self::transition::{TRANSITION, TRANSITION_GROUP, TransitionHooks, TransitionState};
use crate::component::Instance;
use crate::counters::count;
use crate::dom::Dom;
use crate::js::{Value, Vm};
use crate::program::{Program, Site};
use crate::vnode::{PatchFlag, VNode};
use crate::{Eval, Event, Failure, FailureKind, stack};
use crate::{Namespace, NodeId};

pub(crate) struct Renderer<'a> {
    pub vm: Rc<Vm<'a>>,
    pub dom: Dom<'a>,
    pub paths: PatchPaths,
    pub root: Option<&'a VNode<'a>>,
    /// What each component's module gave.
    render_functions: &'a [Value<'a>],
    post_jobs: Vec<PostJob<'a>>,
    /// The end of each Teleport's range in its target, by its start.
    pub teleport_ends: FxHashMap<NodeId, NodeId>,
    /// The Teleports whose mount waits for the end of the update.
    deferred_teleports: FxHashSet<*const VNode<'a>>,
    /// Whether the nearest Suspense is mounting a branch out of sight.
    is_suspense_pending: bool,
}

/// Where a vnode goes, and how far its hints are trusted.
#[derive(Clone, Copy)]
struct PatchContext<'a> {
    container: Option<NodeId>,
    anchor: Option<NodeId>,
    parent: Option<&'a Instance<'a>>,
    namespace: Namespace,
    /// Whether only flagged vnodes and flagged props can have changed.
    optimized: bool,
}

impl PatchContext<'_> {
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

impl<'a> Renderer<'a> {
    pub fn new(vm: Rc<Vm<'a>>, dom: Dom<'a>) -> Self {
        Self {
            vm,
            dom,
            paths: PatchPaths::empty(),
            root: None,
            render_functions: &[],
            post_jobs: Vec::new(),
            teleport_ends: FxHashMap::default(),
            deferred_teleports: FxHashSet::default(),
            is_suspense_pending: false,
        }
    }

    /// Runs each component's module, and mounts the app's root component.
    pub fn mount_app(&mut self) -> Eval<()> {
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
        self.patch(None, root, PatchContext::root(self.dom.app()))
    }

    /// Runs a level of a recursion for which the stack is low.
    fn deeper<T>(&mut self, level: impl FnOnce(&mut Self) -> T) -> T {
        stack::extend(self, |this| &this.vm.stack, |this| level(this))
    }

    /// The first DOM node of a vnode that is about to be patched or to serve as an anchor, as far as that vnode knows.
    fn known_host_node(&self, vnode: &'a VNode<'a>) -> Option<NodeId> {
        let node = vnode.first_host_node();
        self.vm.notify(|| Event::HostNode { vnode, node });
        node
    }

    /// The DOM node after all of those of `vnode`.
    fn next_host_node(&self, vnode: &'a VNode<'a>) -> Eval<Option<NodeId>> {
        let vnode = vnode.innermost();
        let next = self.dom.next_sibling(node_of(vnode.anchor.get().or(vnode.el.get()), vnode)?);
        Ok(match next.and_then(|next| self.teleport_ends.get(&next)) {
            Some(&teleport_end) => self.dom.next_sibling(teleport_end),
            None => next,
        })
    }

    /// Inserts `node`, which belongs to `vnode`.
    fn insert(
        &mut self,
        node: Option<NodeId>,
        vnode: &'a VNode<'a>,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        count(&self.vm.counters.dom_ops);
        let (node, parent) = (node_of(node, vnode)?, node_of(context.container, vnode)?);
        let anchor = context.anchor;
        self.vm.notify(|| Event::Insert { dom: &self.dom, node, vnode, parent, anchor });
        self.dom.insert(node, parent, anchor)
    }

    fn remove_node(&mut self, node: Option<NodeId>, vnode: &VNode<'a>) -> Eval<()> {
        count(&self.vm.counters.dom_ops);
        let node = node_of(node, vnode)?;
        self.vm.notify(|| Event::Remove { dom: &self.dom, node });
        self.dom.remove(node);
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
        self.dom.set_element_text(node_of(element, vnode)?, text);
        Ok(())
    }

    /// Takes note of a node that was just created for `vnode`.
    fn created(&mut self, node: NodeId, vnode: &'a VNode<'a>) -> Option<NodeId> {
        count(&self.vm.counters.dom_ops);
        self.vm.notify(|| Event::Create { dom: &self.dom, first: node, vnode });
        Some(node)
    }

    /// An empty text node that marks where something starts or ends.
    fn create_anchor(&mut self, vnode: &'a VNode<'a>) -> Option<NodeId> {
        let node = self.dom.create_text("");
        self.created(node, vnode)
    }
}

/// A DOM node that Vue is about to use without checking that it is there.
fn node_of(node: Option<NodeId>, vnode: &VNode<'_>) -> Eval<NodeId> {
    node.ok_or_else(|| {
        Failure::new(FailureKind::LostNode, "TypeError: a vnode has lost its DOM node")
            .at(vnode.rendered().map_or(vnode.site, |tree| tree.innermost().site).location)
    })
}

/// A child that has been mounted, which made it a vnode.
fn mounted<'a>(child: &Cell<Value<'a>>) -> Eval<&'a VNode<'a>> {
    child
        .get()
        .as_vnode()
        .ok_or_else(|| Failure::unsupported("a child that was never made into a vnode"))
}
