//! Takes one page through the steps of a scenario: their states, and their events.

use std::rc::Rc;

use blocktree_runtime::js::{Object, Value};
use blocktree_runtime::{
    Bump, Cache, Eval, Failure, FailureKind, Instance, NodeId, Observer, Page, PageOptions, VNode,
};

use crate::Lane;
use crate::lanes::Linked;
use crate::origin::Origin;
use crate::scenario::{EVENT, STEP};
use crate::state::{Registry, global_properties};

/// A page in one lane.
pub(crate) struct Player<'a> {
    page: Page<'a>,
    arena: &'a Bump,
    pub registry: &'a Registry<'a>,
    /// See [`STEP`].
    step: &'a Object<'a>,
    is_live: bool,
    /// The properties that the user has set, each with its element.
    entered: Vec<(NodeId, &'a str)>,
}

/// All that a [`Player`] is made of.
pub(crate) struct Stage<'a> {
    pub arena: &'a Bump,
    pub app: Linked<'a>,
    pub lane: Lane,
    pub origin: Origin,
    /// See [`PageOptions::donors`].
    pub donors: Vec<&'a Instance<'a>>,
}

impl<'a> Player<'a> {
    pub fn new(
        Stage { arena, app, lane, origin, donors }: Stage<'a>,
        observer: Option<Rc<dyn Observer<'a> + 'a>>,
        cache: Option<Rc<dyn Cache<'a> + 'a>>,
    ) -> Self {
        let registry = Registry::new(arena, app.is_strict && lane != Lane::Block);
        let mut properties = Vec::from(global_properties());
        properties.extend(app.has_scripts.then(|| registry.functions(arena)).into_iter().flatten());
        let step = &*arena.alloc(Object::default());
        properties.extend(app.has_scripts.then_some((STEP, step.into())));
        let options = PageOptions {
            observer,
            cache,
            ignores_hooks: origin.ignores_hooks() || app.is_strict,
            owns_state: app.is_live,
            global_properties: arena.alloc_slice_copy(&properties),
            donors,
        };
        Self {
            page: Page::new(arena, app.app, options),
            arena,
            registry,
            step,
            is_live: app.is_live,
            entered: Vec::new(),
        }
    }

    /// Assigns the keys of `state`, and then performs its event. That of the first state is not performed.
    pub fn show(&mut self, state: &Object<'a>) -> Eval<()> {
        let is_mount = self.page.root().is_none();
        self.page.focus(None);
        let number = self.step.get("number").as_number().map_or(0.0, |last| last + 1.0);
        self.step.set(self.arena, "number", number.into());
        self.page.show(state)?;
        if let Some(event) = state.get(EVENT).as_object().filter(|_| !is_mount) {
            self.perform(event, state)?;
        }
        self.follow_copies()?;
        // What the page has assigned to a key holds for the later steps too.
        for (key, _) in state.iter().filter(|_| self.is_live) {
            self.page.state(key).into_iter().for_each(|value| state.set(self.arena, key, value));
        }
        Ok(())
    }

    fn perform(&mut self, event: &Object<'a>, state: &Object<'a>) -> Eval<()> {
        if let Some(label) = event.get("call").as_str() {
            let mut due = Vec::from_iter(self.registry.callbacks()).into_iter();
            return due.try_for_each(|it| match it.label == label {
                true => self.page.call(it.function, it.arguments),
                false => Ok(()),
            });
        }
        let number = event.get("element").as_number();
        let element = number.and_then(|number| self.dom().elements().nth(number as usize));
        let (Some(element), Some(kind)) = (element, event.get("type").as_str()) else {
            let message = format!("`{EVENT}` needs a `type`, and an `element` that is on the page");
            let (location, node, trail) = Default::default();
            return Err(
                Failure { kind: FailureKind::Unsupported, message, location, node, trail }.into()
            );
        };
        for (name, value) in event.get("set").as_object().into_iter().flat_map(Object::iter) {
            self.entered.push((element, name));
            self.page.enter(element, name, value)?;
            // Only typing gives the focus, since only there does its loss interrupt the user.
            self.page.focus((kind == "input").then_some(element));
        }
        let Some(arguments) = event.get("arguments").as_array() else {
            return self.page.dispatch(element, kind);
        };
        let listeners = Vec::from_iter(self.dom().listeners_of(element, kind));
        let arguments = Vec::from_iter(
            arguments.iter().map(|key| key.as_str().map(|key| state.get(key)).into()),
        );
        listeners.into_iter().try_for_each(|it| self.page.call(it, &arguments))
    }

    /// Computes each copy anew. It is polled, since its sources need not be reactive.
    fn follow_copies(&mut self) -> Eval<()> {
        const MAX_ROUNDS: usize = 8;
        for _ in 0..MAX_ROUNDS {
            let mut is_settled = true;
            for copy in self.registry.copies() {
                let value = self.page.evaluate(copy.getter).ok();
                let sources = copy
                    .sources
                    .is_function()
                    .then(|| self.page.evaluate(copy.sources).ok())
                    .flatten();
                if let Some(value) =
                    value.filter(|&value| copy.note(self.arena, value, sources.into()))
                {
                    is_settled = false;
                    match self.registry.follows {
                        true => self.page.assign(copy.owner, copy.name, value)?,
                        // It changes nothing, but the observer gets to see the copy.
                        false => self.page.call(Value::Undefined, &[])?,
                    }
                }
            }
            if is_settled {
                break;
            }
        }
        Ok(())
    }

    /// The components that have a script, in the order in which a new mount would make them.
    pub fn components_with_scripts(&self) -> Vec<&'a Instance<'a>> {
        let (mut pending, mut found) = (Vec::from_iter(self.page.root()), Vec::new());
        while let Some(vnode) = pending.pop() {
            found.extend(vnode.component().filter(|it| it.definition().setup().is_some()));
            let children: Vec<&VNode> = vnode.child_vnodes().collect();
            pending.extend(vnode.rendered().map_or(children, |tree| vec![tree]).into_iter().rev());
        }
        found
    }

    /// Enters what the user has entered in `other`, into the elements that stand in the same positions.
    pub fn take_input_from(&mut self, other: &Self) -> Eval<()> {
        let pairs = Vec::from_iter(other.dom().elements().zip(self.dom().elements()));
        for (theirs, ours) in pairs {
            for &(_, name) in other.entered.iter().filter(|(element, _)| *element == theirs) {
                self.page.enter(ours, name, other.dom().user_property(theirs, name))?;
            }
            if other.dom().focused() == Some(theirs) {
                self.page.focus(Some(ours));
            }
        }
        Ok(())
    }
}

impl<'a> std::ops::Deref for Player<'a> {
    type Target = Page<'a>;

    fn deref(&self) -> &Page<'a> {
        &self.page
    }
}
