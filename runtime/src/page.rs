//! A running app with its DOM.

use std::rc::Rc;

use bumpalo::Bump;

use crate::dom::Dom;
use crate::js::{Object, Value, Vm};
use crate::renderer::{PatchPaths, Renderer};
use crate::{App, Cache, Counters, Eval, Event, NodeId, Observer, VNode};

/// How a [`Page`] runs. By default it does just as Vue does.
#[derive(Clone, Default)]
pub struct PageOptions<'a> {
    /// Who is told what it does.
    pub observer: Option<Rc<dyn Observer<'a> + 'a>>,
    /// What takes the place of the render cache. No block collects anything then, since blocks rely on that cache.
    pub cache: Option<Rc<dyn Cache<'a> + 'a>>,
    /// Whether to ignore function refs, vnode hooks and a Transition's hooks. They are never really called, so
    /// otherwise one that would change what the page shows is [unsupported](crate::FailureKind::Unsupported).
    pub ignores_hooks: bool,
}

/// One app in one document. After a failure it must not be shown another state.
pub struct Page<'a> {
    renderer: Renderer<'a>,
}

impl<'a> Page<'a> {
    /// An empty page.
    pub fn new(arena: &'a Bump, app: &'a App<'a>, options: PageOptions<'a>) -> Self {
        Self { renderer: Renderer::new(Vm::new(arena, app, options), Dom::new(arena, app.targets)) }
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
        if self.root().is_none() {
            self.renderer.mount_app()?;
        }
        self.renderer.flush()?;
        for control in self.dom().take_overruled() {
            self.renderer.vm.notify(|| Event::Overruled { control });
        }
        self.renderer.vm.notify(|| Event::Flushed);
        Ok(())
    }

    /// The document.
    pub fn dom(&self) -> &Dom<'a> {
        &self.renderer.dom
    }

    /// The vnode of the root component, once that is mounted.
    pub fn root(&self) -> Option<&'a VNode<'a>> {
        self.renderer.root
    }

    /// The work done so far.
    pub fn counters(&self) -> Counters {
        self.renderer.vm.counters()
    }

    /// The branches that the renderer has taken so far.
    pub fn paths(&self) -> PatchPaths {
        self.renderer.paths
    }

    /// If `node` starts the range that a Teleport has in its target, the node that ends it.
    pub fn teleported_until(&self, node: NodeId) -> Option<NodeId> {
        self.renderer.teleport_ends.get(&node).copied()
    }

    /// What a listener does when it is called, one effect after another. Whatever it changes is changed back.
    pub fn try_listener(&self, handler: Value<'a>) -> Eval<String> {
        self.renderer.vm.reset_budget();
        Ok(self.renderer.vm.probe(handler)?.log)
    }
}
