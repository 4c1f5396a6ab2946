//! `<Transition>` and `<TransitionGroup>`, with transitions that end at once, as with `:css="false"` and no hooks.

use std::cell::Cell;

use super::{PatchPaths, PostJob, Renderer};
use crate::component::{Definition, Instance, Render};
use crate::js::{Array, Name, Roles, Value};
use crate::program::{Helper, Site};
use crate::vnode::{Children, Flags, PatchFlag, VNode, VNodeType};
use crate::{Eval, Event, Failure, limits};

#[rustfmt::skip]
const PROPS: &[Name] = &Name::each([
    "mode",
    "appear", "persisted", "name", "type", "css", "duration",
    "enterFromClass", "enterActiveClass", "enterToClass", "appearFromClass", "appearActiveClass", "appearToClass",
    "leaveFromClass", "leaveActiveClass", "leaveToClass",
    "onBeforeEnter", "onEnter", "onAfterEnter", "onEnterCancelled",
    "onBeforeLeave", "onLeave", "onAfterLeave", "onLeaveCancelled",
    "onBeforeAppear", "onAppear", "onAfterAppear", "onAppearCancelled",
    "tag", "moveClass",
]);

/// It has neither `tag` nor `moveClass`.
pub(crate) static TRANSITION: Definition<'static> =
    Definition::built_in("Transition", PROPS.split_at(PROPS.len() - 2).0, Render::Transition);
/// It has no `mode`.
pub(crate) static TRANSITION_GROUP: Definition<'static> =
    Definition::built_in("TransitionGroup", PROPS.split_at(1).1, Render::TransitionGroup);

#[derive(Default)]
pub(crate) struct TransitionState<'a> {
    /// With `out-in`: the old child is leaving, and nothing is rendered meanwhile.
    is_leaving: Cell<bool>,
    /// With `in-out`: the old child, which stays until the new one has entered.
    delayed: Cell<Option<&'a VNode<'a>>>,
}

impl Instance<'_> {
    /// Whether it is a Transition that waits for one child to enter or to leave before it deals with the other.
    pub fn is_in_transition(&self) -> bool {
        self.transition
            .get()
            .is_some_and(|state| state.is_leaving.get() || state.delayed.get().is_some())
    }
}

/// Ties a vnode to the Transition around it.
pub(crate) struct TransitionHooks<'a> {
    owner: &'a Instance<'a>,
    /// The child has `v-show`, so being mounted or removed is no transition.
    persisted: bool,
    leave: Leave,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Leave {
    AtOnce,
    BeforeNextEnters,
    AfterNextEnters,
}

impl<'a> Renderer<'a> {
    /// Renders a Transition or a TransitionGroup.
    pub(super) fn render_with_transitions(
        &mut self,
        instance: &'a Instance<'a>,
    ) -> Eval<Value<'a>> {
        let is_group = matches!(instance.definition.render, Render::TransitionGroup);
        let given = self.call_default_slot(instance)?.map_or(&[][..], |children| children.cells());
        let children = self.vm.array(&[]);
        self.flatten(given, !is_group, Value::Null, children)?;
        let root = if is_group {
            self.render_group(instance, children)
        } else {
            self.render_single(instance, children)
        };
        let result = self.vm.normalize_vnode(root?)?;
        self.vm.notify(|| Event::Unwrap { result, sources: given });
        // Any other listener falls through to the child.
        self.queue_hooks(instance.vnode.get(), |key| {
            key.is(Roles::LISTENER) && instance.definition.prop_index(key.text()).is_some()
        });
        Ok(Value::VNode(result))
    }

    fn render_single(
        &mut self,
        instance: &'a Instance<'a>,
        children: &Array<'a>,
    ) -> Eval<Value<'a>> {
        let state =
            instance.transition.get_or_init(|| self.vm.arena.alloc(TransitionState::default()));
        let Some(child) = first_non_comment(children.cells()) else { return Ok(Value::Undefined) };
        let Some(inner) = inner_child(child).filter(|_| !state.is_leaving.get()) else {
            return self.empty_placeholder(child);
        };
        if !inner.kind.is_comment() {
            self.set_transition(inner, self.hooks(instance, Leave::AtOnce));
        }
        if let Some(tree) = instance.sub_tree.get().filter(|tree| transition_root(tree).is_some())
            && let Some(old) =
                inner_child(tree).filter(|old| !old.kind.is_comment() && !old.is_same_type(inner))
        {
            let leave = match instance.prop("mode").as_str().filter(|_| !inner.kind.is_comment()) {
                Some("out-in") => Leave::BeforeNextEnters,
                Some("in-out") => Leave::AfterNextEnters,
                _ => Leave::AtOnce,
            };
            self.set_transition(old, self.hooks(instance, leave));
            if leave == Leave::BeforeNextEnters {
                self.paths |= PatchPaths::OUT_IN;
                state.is_leaving.set(true);
                return self.empty_placeholder(child);
            }
        }
        Ok(Value::VNode(child))
    }

    fn render_group(&self, instance: &'a Instance<'a>, children: &'a Array<'a>) -> Eval<Value<'a>> {
        let hooks = self.hooks(instance, Leave::AtOnce);
        children
            .iter()
            .filter_map(Value::as_vnode)
            .filter(|child| child.has_key())
            .for_each(|child| self.set_transition(child, hooks));
        let tag = Some(instance.prop("tag"))
            .filter(|tag| tag.is_truthy())
            .unwrap_or(Value::Symbol(&Helper::Fragment));
        let site = self.vm.arena.alloc(Site::at(instance.vnode.get().site.location));
        self.vm
            .create_vnode(tag, Value::Null, Value::Array(children), PatchFlag::default(), site)
            .map(Value::VNode)
    }

    pub(super) fn call_default_slot(&self, instance: &Instance<'a>) -> Eval<Option<&'a Array<'a>>> {
        let Some(slot) = instance.slots.own("default") else { return Ok(None) };
        let content = self.vm.call(slot, Value::Undefined, &[])?.as_array();
        content.map(Some).ok_or_else(|| Failure::unsupported("a slot that gives no array"))
    }

    /// `getTransitionRawChildren`: takes the children out of their fragments, each with the fragment's key before its own.
    fn flatten(
        &self,
        children: &[Cell<Value<'a>>],
        keep_comments: bool,
        prefix: Value<'a>,
        flat: &Array<'a>,
    ) -> Eval<()> {
        let (vm, start) = (&self.vm, flat.len());
        let mut keyed_lists = 0;
        for (index, child) in children.iter().enumerate() {
            let mut child = super::mounted(child)?;
            let key = if prefix.is_nullish() {
                child.key.get()
            } else {
                let own = if child.has_key() { child.key.get() } else { Value::from(index) };
                vm.string(vm.concat(&[vm.to_string(prefix)?, vm.to_string(own)?])?)
            };
            if child.kind.is_fragment() {
                keyed_lists += usize::from(child.patch_flag.get().has_bits(Flags::KEYED_FRAGMENT));
                vm.nested(|| self.flatten(child.child_cells(), keep_comments, key, flat))?;
            } else if keep_comments || !child.kind.is_comment() {
                if !key.is_nullish() {
                    let props = vm.object();
                    props.set(vm.arena, "key", key);
                    child = vm.clone_vnode(child, Some(props))?;
                }
                flat.push(vm.arena, Value::VNode(child));
            }
        }
        // Rows of different lists may now meet under one key.
        if keyed_lists > 1 {
            flat.iter()
                .skip(start)
                .filter_map(Value::as_vnode)
                .for_each(|child| child.patch_flag.set(PatchFlag::BAIL));
        }
        Ok(())
    }

    fn hooks(&self, owner: &'a Instance<'a>, leave: Leave) -> &'a TransitionHooks<'a> {
        let persisted = owner.prop("persisted");
        self.vm.arena.alloc(TransitionHooks {
            owner,
            persisted: persisted.is_truthy() || persisted.as_str().is_some(),
            leave,
        })
    }

    /// A KeepAlive stays mounted while nothing is shown, so that it keeps what it stores.
    fn empty_placeholder(&self, child: &'a VNode<'a>) -> Eval<Value<'a>> {
        if !is_keep_alive(child) {
            return Ok(Value::Undefined);
        }
        let placeholder = self.vm.clone_vnode(child, None)?;
        placeholder.children.set(Children::None);
        self.vm.notify(|| Event::Placeholder { vnode: placeholder });
        Ok(Value::VNode(placeholder))
    }

    pub(super) fn set_root_transition(&self, root: &'a VNode<'a>, hooks: &'a TransitionHooks<'a>) {
        let teleported =
            matches!(root.kind, VNodeType::Teleport).then(|| inner_child(root)).flatten();
        self.set_transition(teleported.unwrap_or(root), hooks);
    }

    pub(super) fn set_transition(&self, vnode: &'a VNode<'a>, hooks: &'a TransitionHooks<'a>) {
        limits::with_stack(|| {
            if let VNodeType::Suspense = vnode.kind {
                match (
                    vnode.extra(|extras| extras.suspense),
                    vnode.extra(|extras| extras.suspense_content),
                ) {
                    (Some(suspense), _) => self.set_transition(suspense.active_branch.get(), hooks),
                    // Before the mount it goes no deeper, not even into another Suspense.
                    (None, Some(content)) => content
                        .change_extras(self.vm.arena, |extras| extras.transition = Some(hooks)),
                    (None, None) => {}
                }
                return;
            }
            vnode.change_extras(self.vm.arena, |extras| extras.transition = Some(hooks));
            if let Some(tree) = vnode.component.get().and_then(|instance| instance.sub_tree.get()) {
                self.set_root_transition(tree, hooks);
            } else if vnode.kind.is_fragment() {
                single_root(vnode.child_cells()).inspect(|child| self.set_transition(child, hooks));
            }
        });
    }

    pub(super) fn queue_enter(&mut self, vnode: &VNode<'a>) {
        if let Some(hooks) =
            active_hooks(vnode).filter(|hooks| hooks.owner.transition.get().is_some())
        {
            self.post_jobs.push(PostJob::Entered(hooks.owner));
        }
    }

    /// Returns whether the removal of `vnode` has to wait for the next child.
    pub(super) fn delay_leave(&self, vnode: &'a VNode<'a>) -> bool {
        active_hooks(vnode)
            .filter(|hooks| hooks.leave == Leave::AfterNextEnters)
            .filter(|_| transition_root(vnode).is_some_and(|root| root.kind.is_element()))
            .and_then(|hooks| hooks.owner.transition.get())
            .inspect(|state| state.delayed.set(Some(vnode)))
            .is_some()
    }

    pub(super) fn finish_delayed_leave(&mut self, transition: &Instance<'a>) -> Eval<()> {
        transition.transition.get().and_then(|state| state.delayed.take()).map_or(Ok(()), |vnode| {
            self.paths |= PatchPaths::IN_OUT;
            self.remove(vnode)
        })
    }

    pub(super) fn after_leave(&self, vnode: &VNode<'a>) {
        if let Some(hooks) =
            active_hooks(vnode).filter(|hooks| hooks.leave == Leave::BeforeNextEnters)
            && let Some(state) = hooks.owner.transition.get()
        {
            state.is_leaving.set(false);
            self.vm.reactivity.queue(hooks.owner);
        }
    }
}

fn active_hooks<'a>(vnode: &VNode<'a>) -> Option<&'a TransitionHooks<'a>> {
    vnode.extra(|extras| extras.transition).filter(|hooks| !hooks.persisted)
}

fn is_keep_alive(vnode: &VNode<'_>) -> bool {
    matches!(vnode.kind, VNodeType::Component(Definition { render: Render::KeepAlive, .. }))
}

fn first_non_comment<'a>(children: &[Cell<Value<'a>>]) -> Option<&'a VNode<'a>> {
    let vnodes = || children.iter().filter_map(|child| child.get().as_vnode());
    vnodes().find(|child| !child.kind.is_comment()).or_else(|| vnodes().next())
}

/// What the transition applies to, inside a Teleport or a KeepAlive.
fn inner_child<'a>(vnode: &'a VNode<'a>) -> Option<&'a VNode<'a>> {
    match (vnode.kind, vnode.component.get()) {
        (VNodeType::Teleport, _) if !matches!(vnode.children.get(), Children::None) => {
            first_non_comment(vnode.child_cells())
        }
        _ if !is_keep_alive(vnode) => Some(vnode),
        (_, Some(keep_alive)) => keep_alive.sub_tree.get(),
        (_, None) => vnode.child_cells().first()?.get().as_vnode(),
    }
}

/// `filterSingleRoot`: the only child apart from comments.
pub(super) fn single_root<'a>(children: &[Cell<Value<'a>>]) -> Option<&'a VNode<'a>> {
    let counts = |child: &VNode| {
        !child.kind.is_comment() || matches!(child.children.get(), Children::Text(&"v-if"))
    };
    let mut roots = children
        .iter()
        .map(|child| child.get().as_vnode())
        .filter(|child| child.is_none_or(counts));
    roots.next()?.filter(|_| roots.next().is_none())
}

/// `getTransitionRoot`: the one node that `vnode` comes down to, unless that is a comment.
fn transition_root<'a>(mut vnode: &'a VNode<'a>) -> Option<&'a VNode<'a>> {
    loop {
        vnode = match vnode.component.get() {
            Some(instance) => instance.sub_tree.get()?,
            None if vnode.kind.is_fragment() => single_root(vnode.child_cells())?,
            None => return Some(vnode).filter(|root| !root.kind.is_comment()),
        };
    }
}
