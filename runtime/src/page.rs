//! A running app with its DOM.

use std::cell::RefCell;
use std::rc::Rc;

use bumpalo::Bump;

use crate::dom::Dom;
use crate::js::{Descriptions, Native, Object, Value, Vm};
use crate::renderer::{PatchPaths, Renderer};
use crate::{
    App, Cache, Counters, Eval, Event, Failure, Instance, NodeId, Observer, VNode, limits,
};

/// How a [`Page`] runs. By default it does just as Vue does.
#[derive(Clone, Default)]
pub struct PageOptions<'a> {
    /// Who is told what it does.
    pub observer: Option<Rc<dyn Observer<'a> + 'a>>,
    /// What takes the place of the render cache. No block collects anything then, since blocks rely on that cache.
    pub cache: Option<Rc<dyn Cache<'a> + 'a>>,
    /// Whether to ignore function refs, vnode hooks and a Transition's hooks. They are not really called, so
    /// otherwise one that would change what the page shows is [unsupported](crate::FailureKind::Unsupported).
    /// A render that sorts a list of the state then sorts a copy, since that too is only one more state.
    pub ignores_hooks: bool,
    /// Whether the page may change its state: that is then deeply reactive, and function refs are called. No other
    /// page that is updated may be shown the same objects.
    pub owns_state: bool,
    /// What every template and script can read, as with `app.config.globalProperties`.
    pub global_properties: &'a [(&'a str, Value<'a>)],
    /// Components of another page of the same app. Each component with a script takes over the variables of the next,
    /// and starts no watcher or hook.
    pub donors: Vec<&'a Instance<'a>>,
}

/// One app in one document. After a failure it must not be shown another state.
pub struct Page<'a> {
    vm: Rc<Vm<'a>>,
    /// It is lent to `vm` while code runs that may wait for an update.
    renderer: Option<Box<Renderer<'a>>>,
    described: RefCell<Descriptions>,
}

static DO_NOTHING: Native = Native { name: "function", call: Some(|_, _, _| Ok(Value::Undefined)) };
static STOP: Native = Native {
    name: "function",
    call: Some(|vm, _, _| {
        vm.is_propagation_stopped.set(true);
        Ok(Value::Undefined)
    }),
};

impl<'a> Page<'a> {
    /// An empty page.
    pub fn new(arena: &'a Bump, app: &'a App<'a>, options: PageOptions<'a>) -> Self {
        let vm = Rc::new(Vm::new(arena, app, options));
        Self {
            renderer: Some(Renderer::new(vm.clone(), Dom::new(arena, app.targets)).into()),
            vm,
            described: RefCell::default(),
        }
    }

    /// Assigns the keys of `state` that the [`App`] was given, and then mounts or updates the app.
    pub fn show(&mut self, state: &Object<'a>) -> Eval<()> {
        let vm = &self.vm;
        vm.reset_budget();
        for (position, (key, value)) in state.entries().enumerate() {
            if let Some(slot) = vm.app.state_slot_at(&key.name, position) {
                vm.write_state(slot, value);
            }
        }
        if self.root().is_none() {
            self.renderer_mut().mount_app()?;
            // The mount is complete before an `onMounted` hook changes anything.
            self.renderer_mut().run_post_jobs()?;
        }
        self.act(|_| Ok(()))
    }

    /// Calls a function of a script, and updates the page.
    pub fn call(&mut self, function: Value<'a>, arguments: &[Value<'a>]) -> Eval<()> {
        self.act(|vm| vm.call_handlers(function, arguments))
    }

    /// Assigns to a name of a component, and updates the page.
    pub fn assign(&mut self, owner: &'a Instance<'a>, name: &'a str, value: Value<'a>) -> Eval<()> {
        self.act(|vm| vm.write_context(owner, name, value))
    }

    /// What a function of a script gives. It must change nothing.
    pub fn evaluate(&self, function: Value<'a>) -> Eval<Value<'a>> {
        self.vm.acting(|| self.vm.call(function, Value::Undefined, &[]))
    }

    /// Sets a property of `element` as a user would, with no event.
    pub fn enter(&mut self, element: NodeId, name: &'a str, value: Value<'a>) -> Eval<()> {
        let Renderer { vm, dom, .. } = self.renderer_mut();
        dom.enter(vm, element, name, value)
    }

    /// Moves the focus.
    pub fn focus(&mut self, element: Option<NodeId>) {
        self.renderer_mut().dom.focus(element);
    }

    /// Sends an event of one type to `element` and lets it bubble, and updates the page. Key and button modifiers are
    /// taken as met.
    pub fn dispatch(&mut self, element: NodeId, event: &'a str) -> Eval<()> {
        let (vm, dom) = (&*self.vm, self.dom());
        let (object, target) = (vm.object(), vm.object());
        ["value", "checked", "open"]
            .into_iter()
            .for_each(|name| target.set(vm.arena, name, dom.user_property(element, name)));
        let fields = [
            ("type", vm.string(event)),
            ("key", Value::String(&"Enter")),
            ("target", target.into()),
            ("currentTarget", target.into()),
            ("preventDefault", Value::Native(&DO_NOTHING)),
            ("stopPropagation", Value::Native(&STOP)),
        ];
        fields.into_iter().for_each(|(name, value)| object.set(vm.arena, name, value));
        let model =
            dom.model_update(vm, element)?.filter(|_| dom.model_event(element) == Some(event));
        let bubbles = !matches!(event, "focus" | "blur" | "load" | "error" | "scroll" | "toggle")
            && !event.ends_with("enter")
            && !event.ends_with("leave");
        let path = dom.ancestry(element).take(if bubbles { usize::MAX } else { 1 });
        let path = Vec::from_iter(path.map(|node| Vec::from_iter(dom.listeners_of(node, event))));
        self.act(|vm| {
            model.map_or(Ok(()), |[assign, value]| vm.call_handlers(assign, &[value]))?;
            vm.is_propagation_stopped.set(false);
            for (level, listeners) in path.iter().enumerate() {
                vm.is_bubbling.set(level > 0);
                listeners.iter().try_for_each(|&it| vm.call_handlers(it, &[object.into()]))?;
                if vm.is_propagation_stopped.get() {
                    break;
                }
            }
            vm.is_bubbling.set(false);
            Ok(())
        })
    }

    fn act(&mut self, work: impl FnOnce(&Vm<'a>) -> Eval<()>) -> Eval<()> {
        let vm = &*self.vm;
        self.described.get_mut().clear();
        vm.renderer.set(self.renderer.take());
        let result = vm.acting(|| work(vm)).and_then(|()| vm.settle());
        self.renderer = vm.renderer.take();
        result?;
        for control in self.dom().take_overruled() {
            vm.notify(|| Event::Overruled { control });
        }
        vm.notify(|| Event::Flushed { dom: self.dom() });
        Ok(())
    }

    fn renderer(&self) -> &Renderer<'a> {
        self.renderer.as_ref().expect("it is lent only inside `act`")
    }

    fn renderer_mut(&mut self) -> &mut Renderer<'a> {
        self.renderer.as_mut().expect("it is lent only inside `act`")
    }

    /// The value that a key of the state has now.
    pub fn state(&self, key: &str) -> Option<Value<'a>> {
        Some(self.vm.reactivity.state(self.vm.app.state_slot(key)?).peek())
    }

    /// The document.
    pub fn dom(&self) -> &Dom<'a> {
        &self.renderer().dom
    }

    /// The vnode of the root component, once that is mounted.
    pub fn root(&self) -> Option<&'a VNode<'a>> {
        self.renderer().root
    }

    /// The work done so far.
    pub fn counters(&self) -> Counters {
        self.vm.counters()
    }

    /// The branches that the renderer has taken so far.
    pub fn paths(&self) -> PatchPaths {
        self.renderer().paths
    }

    /// If `node` starts the range that a Teleport has in its target, the node that ends it.
    pub fn teleported_until(&self, node: NodeId) -> Option<NodeId> {
        self.renderer().teleport_ends.get(&node).copied()
    }

    /// What a listener does when it is called, one effect after another. Whatever it changes is changed back.
    pub fn try_listener(&self, handler: Value<'a>) -> Eval<String> {
        self.vm.reset_budget();
        Ok(self.vm.probe(handler, &mut self.described.borrow_mut())?.log)
    }
}

impl Vm<'_> {
    /// Runs watchers, renders and hooks until none is due. In the middle of a render or a trial, it does nothing.
    pub(crate) fn settle(&self) -> Eval<()> {
        let Some(renderer) = self.renderer.take() else { return Ok(()) };
        self.renderer.set(Some(renderer));
        // What an `await` resumes is no longer tracked.
        self.reactivity.begin_run(None);
        for _ in 0..limits::RECURSIVE_UPDATES {
            self.run_effects(|_| true)?;
            let mut renderer = self.renderer.take().expect("each use gives it back");
            let was_acting = self.is_acting.replace(false);
            let result = renderer.flush();
            self.is_acting.set(was_acting);
            self.renderer.set(Some(renderer));
            result?;
            if !self.reactivity.has_effects() {
                return Ok(());
            }
        }
        Err(Failure::limit(limits::RECURSIVE_UPDATES, "updates that each bring on another"))
    }
}
