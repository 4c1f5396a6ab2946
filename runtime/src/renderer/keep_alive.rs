//! `<KeepAlive>`: a component that leaves is moved out of sight, and moved back when it returns.

use std::cell::Cell;

use super::moves::{MoveType, instance_of};
use super::{PatchContext, PatchPaths, PostJob, Renderer};
use crate::component::{Definition, Instance, Render};
use crate::js::{List, Name, Value};
use crate::vnode::{VNode, VNodeType};
use crate::{Eval, Event, Failure};
use crate::{Namespace, NodeId};

pub(crate) static KEEP_ALIVE: Definition<'static> = Definition::built_in(
    "KeepAlive",
    &Name::each(["include", "exclude", "max"]),
    Render::KeepAlive,
);

pub(crate) struct KeepAliveState<'a> {
    pub storage: NodeId,
    /// Each key with its stored vnode, from the least to the most recently shown.
    entries: List<'a, (Value<'a>, Option<&'a VNode<'a>>)>,
    current: Cell<Option<&'a VNode<'a>>>,
    /// The key under which the tree that is being rendered will be stored.
    pending_key: Cell<Option<Value<'a>>>,
}

impl<'a> KeepAliveState<'a> {
    fn position(&self, key: Value<'a>) -> Option<usize> {
        self.entries.iter().position(|(other, _)| other == key)
    }

    fn stored(&self, key: Value<'a>) -> Option<&'a VNode<'a>> {
        self.entries.get(self.position(key)?)?.1
    }
}

fn cache_key<'a>(vnode: &VNode<'a>) -> Value<'a> {
    if vnode.has_key() { vnode.key.get() } else { vnode.kind.value() }
}

fn inner_child<'a>(vnode: &'a VNode<'a>) -> &'a VNode<'a> {
    vnode.extra(|extras| extras.suspense_content).unwrap_or(vnode)
}

impl<'a> Renderer<'a> {
    pub(super) fn render_keep_alive(&mut self, instance: &'a Instance<'a>) -> Eval<Value<'a>> {
        let state = match instance.keep_alive.get() {
            Some(state) => *state,
            None => {
                let storage = self.dom.create_element(&self.vm, "div", Namespace::Html, None)?;
                let state = KeepAliveState {
                    storage,
                    entries: List::default(),
                    current: None.into(),
                    pending_key: None.into(),
                };
                *instance.keep_alive.get_or_init(|| self.vm.arena.alloc(state))
            }
        };
        state.pending_key.set(None);
        let previous = state.current.take();
        let Some(children) = self.call_default_slot(instance)? else { return Ok(Value::Null) };
        let raw = match children.get(0).unwrap_or_default() {
            _ if children.len() > 1 => return Ok(Value::Array(children)),
            Value::VNode(raw)
                if matches!(raw.kind, VNodeType::Component(_) | VNodeType::Suspense) =>
            {
                raw
            }
            other => return Ok(other),
        };
        let mut vnode = inner_child(raw);
        if vnode.kind.is_comment() {
            return Ok(Value::VNode(vnode));
        }
        // These match a component's `name`, and none here has one.
        if instance.prop("include").is_truthy() {
            vnode.change_extras(self.vm.arena, |extras| extras.should_keep_alive = false);
            state.current.set(Some(vnode));
            return Ok(Value::VNode(raw));
        }
        let is_suspense = matches!(raw.kind, VNodeType::Suspense);
        if vnode.el.get().is_some() {
            vnode = self.vm.clone_vnode(vnode, None)?;
            if is_suspense {
                raw.change_extras(self.vm.arena, |extras| extras.suspense_content = Some(vnode));
            }
        }
        self.keep(instance, state, vnode, previous)?;
        Ok(Value::VNode(if is_suspense { raw } else { vnode }))
    }

    /// Marks `vnode` as one to keep, and gives it the stored instance if there is one.
    fn keep(
        &mut self,
        instance: &'a Instance<'a>,
        state: &KeepAliveState<'a>,
        vnode: &'a VNode<'a>,
        previous: Option<&'a VNode<'a>>,
    ) -> Eval<()> {
        let key = cache_key(vnode);
        let stored = state.stored(key);
        state.position(key).inspect(|&position| state.entries.remove(position));
        state.entries.push(self.vm.arena, (key, stored));
        let max = instance.prop("max");
        if let Some(stored) = stored {
            self.vm.notify(|| Event::Restore { keep_alive: instance, stored, child: vnode });
            vnode.el.set(stored.el.get());
            vnode.component.set(stored.component.get());
            vnode
                .extra(|extras| extras.transition)
                .inspect(|hooks| self.set_transition(vnode, hooks));
        } else if max.is_truthy() && state.entries.len() as f64 > self.vm.to_number(max)?.trunc() {
            self.evict_oldest(instance, state, previous)?;
        }
        vnode.change_extras(self.vm.arena, |extras| {
            extras.kept_alive |= stored.is_some();
            extras.should_keep_alive = true;
        });
        state.pending_key.set(Some(key));
        state.current.set(Some(vnode));
        Ok(())
    }

    fn evict_oldest(
        &mut self,
        instance: &'a Instance<'a>,
        state: &KeepAliveState<'a>,
        current: Option<&'a VNode<'a>>,
    ) -> Eval<()> {
        let Some((key, stored)) = state.entries.get(0) else { return Ok(()) };
        self.paths |= PatchPaths::EVICT;
        state.entries.remove(0);
        match (stored, current) {
            (Some(stored), _) if !current.is_some_and(|current| stored.is_same_type(current)) => {
                self.release(stored);
                self.unmount(stored, Some(instance), true, false)?;
            }
            // It is on the page, so the coming patch unmounts it.
            (_, Some(current)) if cache_key(current) == key => {
                stored.into_iter().chain([current]).for_each(|it| self.release(it))
            }
            _ => {}
        }
        Ok(())
    }

    fn release(&self, vnode: &VNode<'a>) {
        vnode.change_extras(self.vm.arena, |extras| {
            (extras.should_keep_alive, extras.kept_alive) = (false, false)
        });
    }

    pub(super) fn queue_keep_alive_cache(&mut self, instance: &'a Instance<'a>) {
        if instance.keep_alive.get().is_some() {
            self.post_jobs.push(PostJob::CacheSubTree(instance));
        }
    }

    pub(super) fn cache_sub_tree(&self, instance: &Instance<'a>) {
        let (Some(state), Some(tree)) = (instance.keep_alive.get(), instance.sub_tree.get()) else {
            return;
        };
        let vnode = inner_child(tree);
        if let Some(key) = state.pending_key.get().filter(|_| vnode.component.get().is_some())
            && let Some(position) = state.position(key)
        {
            state.entries.cells()[position].set((key, Some(vnode)));
        }
    }

    pub(super) fn activate(&mut self, vnode: &'a VNode<'a>, context: PatchContext<'a>) -> Eval<()> {
        state_of(context.parent)?;
        self.paths |= PatchPaths::ACTIVATE;
        let instance = instance_of(vnode)?;
        self.move_vnode(vnode, context, MoveType::Enter)?;
        self.patch(
            Some(instance.vnode.get()),
            vnode,
            PatchContext { parent: Some(instance), ..context },
        )
    }

    /// Returns whether the vnode was stored. If not, it has to be unmounted.
    pub(super) fn deactivate(
        &mut self,
        vnode: &'a VNode<'a>,
        parent: &'a Instance<'a>,
    ) -> Eval<bool> {
        let state = state_of(Some(parent))?;
        let instance = |vnode: &VNode<'a>| vnode.component.get().map(std::ptr::from_ref);
        let is_stored = state
            .stored(cache_key(vnode))
            .is_some_and(|stored| instance(stored) == instance(vnode));
        if is_stored {
            self.move_vnode(vnode, PatchContext::root(state.storage), MoveType::Leave)?;
        }
        Ok(is_stored)
    }

    /// Unmounts all that a KeepAlive stores, when it is unmounted itself.
    pub(super) fn drop_kept_alive(&mut self, instance: &'a Instance<'a>) -> Eval<()> {
        let (Some(state), Some(tree)) = (instance.keep_alive.get(), instance.sub_tree.get()) else {
            return Ok(());
        };
        let shown = inner_child(tree);
        for stored in state.entries.iter().filter_map(|(_, stored)| stored) {
            if stored.is_same_type(shown) {
                self.release(shown);
            } else {
                self.release(stored);
                self.unmount(stored, Some(instance), true, false)?;
            }
        }
        Ok(())
    }
}

fn state_of<'a>(parent: Option<&Instance<'a>>) -> Eval<&'a KeepAliveState<'a>> {
    let state = parent.and_then(|parent| parent.keep_alive.get().copied());
    state.ok_or_else(|| {
        Failure::type_error("a vnode that is kept alive is used outside its KeepAlive")
    })
}
