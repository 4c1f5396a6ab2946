//! A running app with its DOM.

use bumpalo::Bump;

use crate::dom::{Dom, NodeKind};
use crate::helpers::Keeper;
use crate::js::{Object, Value, Vm};
use crate::program::Site;
use crate::renderer::{Leak, Mark, PatchPaths, Renderer, ShownComponent, Trace};
use crate::{App, Counters, Eval, Incident, IncidentKind, NodeId};

/// How `v-once` and `v-memo` keep their content.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keeping {
    /// In the render cache, as Vue does: one entry for each place in a template.
    #[default]
    InCache,
    /// Each rendered copy keeps its own, as an author expects. This is for code without hints: no block is collected.
    PerCopy,
}

/// How a [`Page`] runs.
#[derive(Clone, Copy, Debug, Default)]
pub struct PageOptions {
    /// How `v-once` and `v-memo` keep their content.
    pub keeping: Keeping,
    /// Whether to record [`Mark`]s, mounted components and leaks.
    pub observe: bool,
    /// Whether to record a [`Trace`] of each update.
    pub trace: bool,
}

/// One app in one document. After a failure it must not be shown another state.
pub struct Page<'a> {
    renderer: Renderer<'a, Dom<'a>>,
    is_mounted: bool,
}

impl<'a> Page<'a> {
    /// An empty page.
    pub fn new(arena: &'a Bump, app: &'a App<'a>, options: PageOptions) -> Self {
        let mut vm =
            Vm::new(arena, app, Keeper::new(options.keeping, options.observe), options.observe);
        vm.row_items = options.trace.then(Default::default);
        if options.keeping == Keeping::PerCopy {
            // `Suspense` and slot outlets open blocks of their own, even in code that has no hints.
            vm.blocks.set_tracking(-1, false);
        }
        Self {
            renderer: Renderer::new(vm, Dom::new(arena, app.targets), options.observe),
            is_mounted: false,
        }
    }

    /// Assigns the keys of `state`, and then mounts or updates the app.
    ///
    /// # Panics
    ///
    /// If a key is not among those that the [`App`] was given.
    pub fn show(&mut self, state: &Object<'a>) -> Eval<()> {
        let vm = &self.renderer.vm;
        vm.reset_budget();
        for (position, (key, value)) in state.entries().enumerate() {
            let slot = vm.app.state_slot_at(&key.name, position);
            let slot = slot.expect("the app knows each key of its states");
            vm.reactivity.write(vm.reactivity.state(slot), value);
        }
        if std::mem::replace(&mut self.is_mounted, true) {
            vm.step.set(vm.step.get() + 1);
        } else {
            self.renderer.mount_app(self.renderer.host.app())?;
        }
        self.renderer.flush()?;
        self.renderer.observer.prune();
        for control in self.dom().take_overruled() {
            self.renderer.vm.report(
                IncidentKind::TwoChosen,
                self.mark(control).location,
                Some(control),
            );
        }
        Ok(())
    }

    /// The document.
    pub fn dom(&self) -> &Dom<'a> {
        &self.renderer.host
    }

    /// How many updates there have been.
    pub fn step(&self) -> u32 {
        self.renderer.vm.step.get()
    }

    /// The work done so far.
    pub fn counters(&self) -> Counters {
        self.renderer.vm.counters.read()
    }

    /// The branches that the renderer has taken so far.
    pub fn paths(&self) -> PatchPaths {
        self.renderer.paths
    }

    /// What has been traced since the last call.
    pub fn take_trace(&mut self) -> Trace<'a> {
        std::mem::take(&mut self.renderer.trace)
    }

    /// The site of each vnode that is mounted.
    pub fn rendered_sites(&self) -> Vec<&'a Site<'a>> {
        self.renderer.rendered_sites()
    }

    /// All that looked suspect so far, in order.
    pub fn incidents(&self) -> Vec<Incident> {
        self.renderer.vm.incidents.borrow().clone()
    }

    /// What is known about a node.
    #[inline]
    pub fn mark(&self, node: NodeId) -> &Mark<'a> {
        self.renderer.observer.mark(node)
    }

    /// If `node` starts the range that a Teleport has in its target, the node that ends it.
    #[inline]
    pub fn teleported_until(&self, node: NodeId) -> Option<NodeId> {
        self.renderer.teleport_ends.get(&node).copied()
    }

    /// The `to` of each Teleport that found no target when it was mounted.
    pub fn missed_targets(&self) -> &[&'a str] {
        &self.renderer.missed_targets
    }

    /// What a listener does when it is called, as text. Whatever it changes is changed back.
    pub fn try_listener(&self, handler: Value<'a>) -> Eval<String> {
        self.renderer.vm.probe(handler)
    }

    /// The components on the page.
    pub fn shown_components(&self) -> impl Iterator<Item = ShownComponent<'a>> {
        self.renderer.shown_components(self.dom().body())
    }

    /// The first component, ref, directive or teleported content that stays although its nodes have left.
    pub fn first_leak(&self) -> Option<Leak> {
        self.renderer.first_leak(self.dom().body(), |node| {
            !matches!(self.dom().kind(node), NodeKind::Text("") | NodeKind::Comment(_))
        })
    }
}
