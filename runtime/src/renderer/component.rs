//! Mounts, renders, updates and unmounts components.

use std::ptr;

use super::moves::instance_of;
use super::{PatchContext, PatchPaths, Renderer, node_of};
use crate::NodeId;
use crate::component::{Instance, Render, Subscriber};
use crate::counters::count;
use crate::js::{Function, FunctionKind, Key, Object, Roles, Value};
use crate::vnode::{VNode, VNodeType};
use crate::{Eval, Event, Failure, limits};

impl<'a> Renderer<'a> {
    pub(super) fn process_component(
        &mut self,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        match old {
            Some(old) => self.patch_component(old, new, context.optimized),
            None if new.extra(|extras| extras.kept_alive) => self.activate(new, context),
            None => self.mount_component(new, context),
        }
    }

    fn patch_component(
        &mut self,
        old: &'a VNode<'a>,
        new: &'a VNode<'a>,
        optimized: bool,
    ) -> Eval<()> {
        let instance = instance_of(old)?;
        new.component.set(Some(instance));
        if self.vm.should_update_component(instance.definition, old, new, optimized)? {
            self.paths |= PatchPaths::PARENT_UPDATE;
            return self.update_component(instance, Some(new));
        }
        self.paths |= PatchPaths::SKIP_COMPONENT;
        new.el.set(old.el.get());
        instance.vnode.set(new);
        Ok(())
    }

    fn mount_component(&mut self, vnode: &'a VNode<'a>, context: PatchContext<'a>) -> Eval<()> {
        let instance =
            Instance::new(&self.vm, vnode, context.parent, context.namespace, context.optimized);
        if instance.depth > limits::COMPONENT_DEPTH {
            return Err(Failure::limit(limits::COMPONENT_DEPTH, "nested components"));
        }
        vnode.component.set(Some(instance));
        self.vm.set_full_props(instance, vnode.props.get());
        self.vm.assign_slots(instance, vnode)?;
        self.vm.set_up(instance)?;
        let tree = self.render_root(instance)?;
        instance.sub_tree.set(Some(tree));
        self.patch(None, tree, PatchContext { parent: Some(instance), ..context.for_root(tree) })?;
        vnode.el.set(tree.el.get());
        self.queue_keep_alive_cache(instance);
        Ok(())
    }

    /// Renders again: for the parent's new vnode, or else because something that the last render read has changed.
    pub(super) fn update_component(
        &mut self,
        instance: &'a Instance<'a>,
        next: Option<&'a VNode<'a>>,
    ) -> Eval<()> {
        if let Some(next) = next {
            let previous = instance.vnode.replace(next);
            next.el.set(previous.el.get());
            self.vm.update_props(instance, previous, next)?;
            if self.vm.update_slots(instance, next)? {
                self.vm.notify(|| Event::UpdateSlots { instance });
            }
            self.vm.run_watchers_of(instance)?;
        }
        let tree = self.render_root(instance)?;
        let Some(previous) = instance.sub_tree.replace(Some(tree)) else {
            return Err(Failure::unsupported("a component that is updated while it mounts"));
        };
        let context = PatchContext {
            container: self.dom.parent_node(node_of(self.known_host_node(previous), previous)?),
            anchor: self.next_host_node(previous)?,
            parent: Some(instance),
            namespace: instance.namespace,
            optimized: false,
        };
        self.patch(Some(previous), tree, context.for_root(tree))?;
        instance.vnode.get().el.set(tree.el.get());
        if next.is_none() {
            update_host_el(instance, tree.el.get());
        }
        self.queue_keep_alive_cache(instance);
        Ok(())
    }

    pub(super) fn unmount_component(
        &mut self,
        instance: &'a Instance<'a>,
        remove: bool,
    ) -> Eval<()> {
        self.drop_kept_alive(instance)?;
        instance.is_unmounted.set(true);
        instance
            .sub_tree
            .get()
            .map_or(Ok(()), |tree| self.unmount(tree, Some(instance), remove, false))
    }

    /// `renderComponentRoot`: the component's tree, with what its parent put on it handed down to its root.
    fn render_root(&mut self, instance: &'a Instance<'a>) -> Eval<&'a VNode<'a>> {
        count(&self.vm.counters.renders);
        self.vm.spend(1)?;
        instance.version.set(instance.version.get() + 1);
        instance.is_dirty.set(false);
        self.vm.notify(|| Event::Render { instance });
        let rendered = self.render(instance);
        self.vm.reactivity.end_run(None);
        self.vm.rendering.set(None);
        let mut root = self.vm.normalize_vnode(rendered?)?;
        if let Some(attrs) = self
            .fallthrough_attrs(instance)
            .filter(|_| root.kind.is_element() || root.kind.is_component())
        {
            root = self.vm.clone_vnode(root, Some(attrs))?;
        }
        let vnode = instance.vnode.get();
        if let Some(directives) = vnode.extra(|extras| extras.directives) {
            root = self.vm.clone_vnode(root, None)?;
            self.vm.add_directives(root, directives);
        }
        if let Some(hooks) = vnode.extra(|extras| extras.transition) {
            self.set_root_transition(root, hooks);
        }
        Ok(root)
    }

    fn render(&mut self, instance: &'a Instance<'a>) -> Eval<Value<'a>> {
        let function = match instance.definition.render {
            Render::Template { index, .. } => self.render_functions[index],
            _ => instance.vnode.get().kind.value(),
        };
        self.vm.reactivity.begin_run(Some(Subscriber::Render(instance)));
        self.vm.rendering.set(Some(instance));
        match (instance.definition.render, function) {
            (
                Render::Template { .. },
                Value::Function(Function { kind: FunctionKind::Closure(code, module), .. }),
            ) => {
                // `_ctx`, `_cache`, `$props`, `$setup`, `$data` and `$options`. The state stands in for the last four.
                let mut arguments = [Value::Instance(instance); 6];
                if code.parameters.len() > 1 {
                    arguments[1] = Value::Array(instance.cache(&self.vm));
                }
                self.vm.run(code, Some(module), Some(instance), &arguments)
            }
            (Render::Template { .. }, _) => {
                Err(Failure::unsupported("a module that gives no render function"))
            }
            (_, Value::Object(options)) => {
                let this = Value::Instance(instance);
                self.vm.call(options.get("render"), this, &[this])
            }
            (Render::Functional | Render::Options, _) => self.vm.call(
                function,
                Value::Undefined,
                &[Value::Object(instance.attrs), Value::Null],
            ),
            (Render::Transition | Render::TransitionGroup, _) => {
                self.render_with_transitions(instance)
            }
            (Render::KeepAlive, _) => self.render_keep_alive(instance),
        }
    }

    fn fallthrough_attrs(&self, instance: &Instance<'a>) -> Option<&'a Object<'a>> {
        let definition = instance.definition;
        let falls_through = |key: &Key| {
            if instance.is_stateful() {
                // A component handles the listener of its own `v-model` itself.
                !key.is(Roles::MODEL_LISTENER)
                    || definition.prop_index(&key.text()["onUpdate:".len()..]).is_none()
            } else {
                key.is(Roles::CLASS | Roles::STYLE | Roles::LISTENER)
            }
        };
        if instance.attrs.is_empty() || !definition.inherit_attrs {
            return None;
        }
        if instance.attrs.entries().all(|(key, _)| falls_through(key)) {
            return Some(instance.attrs);
        }
        let attrs = self.vm.object();
        instance
            .attrs
            .entries()
            .filter(|(key, _)| falls_through(key))
            .for_each(|(key, value)| attrs.set(self.vm.arena, key, value));
        (instance.is_stateful() || !attrs.is_empty()).then_some(attrs)
    }
}

/// Tells each ancestor that renders nothing but this component about its new root node.
pub(super) fn update_host_el<'a>(instance: &Instance<'a>, el: Option<NodeId>) {
    let mut vnode = instance.vnode.get();
    for parent in std::iter::successors(instance.parent, |parent| parent.parent) {
        let Some(root) = parent.sub_tree.get() else { break };
        if let (VNodeType::Suspense, Some(suspense)) =
            (root.kind, root.extra(|extras| extras.suspense))
            && ptr::eq(suspense.active_branch.get(), vnode)
        {
            root.el.set(el);
            vnode = root;
        }
        if !ptr::eq(root, vnode) {
            break;
        }
        vnode = parent.vnode.get();
        vnode.el.set(el);
    }
    if let Some(suspense) =
        vnode.extra(|extras| extras.branch_of).filter(|it| ptr::eq(it.active_branch.get(), vnode))
    {
        suspense.vnode.get().el.set(el);
    }
}
