//! Mounts and patches elements.

use std::hint::cold_path;

use blocktree_compiler::shared::{is_model_listener, is_reserved_prop};

use super::{PatchPaths, Place, PostJob, Renderer, node_of};
use crate::counters::count;
use crate::host::{DirectiveHook, DirectiveTarget, Host, Namespace, NodeId};
use crate::js::{Object, Value};
use crate::program::Helper;
use crate::vnode::{Children, DirectiveBinding, Flags, PatchFlag, VNode, VNodeType};
use crate::{Eval, Failure, IncidentKind};

impl<'a, H: Host<'a>> Renderer<'a, H> {
    #[inline(always)]
    pub(super) fn process_element(
        &mut self,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        tag: &'a str,
        place: &Place<'a>,
    ) -> Eval<()> {
        let namespace = match tag {
            "svg" => Namespace::Svg,
            "math" => Namespace::MathMl,
            _ => place.namespace,
        };
        if self.observer.is_on && new.props.get().is_some_and(has_two_writers) {
            let node = old.map_or(Some(NodeId::new(self.host.node_count())), |old| old.el.get());
            self.vm.report(IncidentKind::TwoWriters, new.site.location, node);
        }
        match old {
            None => self.mount_element(new, tag, Place { namespace, ..*place }),
            Some(old) => self.patch_element(old, new, namespace, place),
        }
    }

    #[inline(never)]
    fn mount_element(&mut self, vnode: &'a VNode<'a>, tag: &'a str, place: Place<'a>) -> Eval<()> {
        let props = vnode.props.get();
        let element = self.host.create_element(&self.vm, tag, place.namespace, props)?;
        let el = self.created(element, vnode);
        vnode.el.set(el);
        match vnode.children.get() {
            Children::Text(text) => self.set_element_text(el, text, vnode)?,
            Children::Array(children) => {
                self.mount_children(children.cells(), children_place(vnode, place))?
            }
            _ => {}
        }
        self.invoke_directives(vnode, None, DirectiveHook::Created)?;
        // `value` goes last, since `min`, `max` and `type` limit it.
        let mut value = None;
        for (key, next) in props.iter().flat_map(|props| props.iter()) {
            if key == "value" {
                value = Some(next);
            } else if !is_reserved_prop(key) {
                self.patch_prop(vnode, key, Value::Null, next, place.namespace)?;
            }
        }
        if let Some(value) = value {
            self.patch_prop(vnode, "value", Value::Null, value, place.namespace)?;
        }
        self.invoke_directives(vnode, None, DirectiveHook::BeforeMount)?;
        self.insert(el, vnode, place)?;
        self.queue_enter(vnode);
        self.queue_directives(vnode, None, DirectiveHook::Mounted);
        Ok(())
    }

    #[inline(always)]
    fn patch_element(
        &mut self,
        old: &'a VNode<'a>,
        new: &'a VNode<'a>,
        namespace: Namespace,
        place: &Place<'a>,
    ) -> Eval<()> {
        new.el.set(old.el.get());
        let mut flag = new.patch_flag.get();
        if old.patch_flag.get().has_bits(Flags::FULL_PROPS) {
            flag = flag.with(Flags::FULL_PROPS);
        }
        self.invoke_directives(new, Some(old), DirectiveHook::BeforeUpdate)?;

        let mut optimized = place.optimized;
        let blocks = match (old.dynamic_children.get(), new.dynamic_children.get()) {
            (_, None) => None,
            (Some(old), Some(new)) if old.vnodes.len() == new.vnodes.len() => Some((old, new)),
            // These cannot be the same block, so no hint holds.
            _ => {
                cold_path();
                self.paths |= PatchPaths::UNEQUAL_BLOCKS;
                (flag, optimized) = (PatchFlag::default(), false);
                None
            }
        };
        if drops_content(old, new) {
            cold_path();
            self.paths |= PatchPaths::DROP_CONTENT;
            self.set_element_text(new.el.get(), "", new)?;
        }
        if blocks.is_some() || !optimized {
            let inside = children_place(new, Place { namespace, ..*place });
            match blocks {
                Some((old, new)) => self.patch_block_children(old, new, inside)?,
                None => self.patch_children(old, new, inside.optimized(false))?,
            }
        }

        if flag.0 > 0 {
            self.paths |= PatchPaths::FLAGGED_PROPS;
            self.patch_by_flag(old, new, flag, namespace)?;
        } else if !optimized && blocks.is_none() {
            self.paths |= PatchPaths::ALL_PROPS;
            self.patch_all_props(old, new, namespace)?;
        }
        self.queue_directives(new, Some(old), DirectiveHook::Updated);
        Ok(())
    }

    #[inline(always)]
    fn patch_by_flag(
        &mut self,
        old: &VNode<'a>,
        new: &VNode<'a>,
        flag: PatchFlag,
        namespace: Namespace,
    ) -> Eval<()> {
        if flag.has(Flags::FULL_PROPS) {
            self.patch_all_props(old, new, namespace)?;
        } else if flag.has(Flags::CLASS | Flags::STYLE | Flags::PROPS) {
            self.patch_flagged_props(old, new, flag, namespace)?;
        }
        if flag.has(Flags::TEXT) && !old.has_same_children(new) {
            let text = match new.children.get() {
                Children::Array(_) | Children::Slots(_) => {
                    self.vm.to_string(new.children.get().value())?
                }
                children => children.text(),
            };
            self.set_element_text(new.el.get(), text, new)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn patch_flagged_props(
        &mut self,
        old: &VNode<'a>,
        new: &VNode<'a>,
        flag: PatchFlag,
        namespace: Namespace,
    ) -> Eval<()> {
        if flag.has(Flags::CLASS) {
            let (previous, next) = (old.fixed_prop("class"), new.fixed_prop("class"));
            self.patch_if_changed(new, "class", previous, next, namespace)?;
        }
        if flag.has(Flags::STYLE) {
            count(&self.vm.counters.props_compared);
            let (previous, next) = (old.fixed_prop("style"), new.fixed_prop("style"));
            self.patch_prop(new, "style", previous, next, namespace)?;
        }
        if flag.has(Flags::PROPS) {
            for &key in new.site.dynamic_props {
                self.patch_if_changed(new, key, old.prop(key), new.prop(key), namespace)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn patch_all_props(
        &mut self,
        old: &VNode<'a>,
        new: &VNode<'a>,
        namespace: Namespace,
    ) -> Eval<()> {
        let (old_props, new_props) = (old.props.get(), new.props.get());
        if old_props.map(std::ptr::from_ref) == new_props.map(std::ptr::from_ref) {
            return Ok(());
        }
        let entries = |props: Option<&'a Object<'a>>| {
            props.into_iter().flat_map(Object::iter).filter(|(key, _)| !is_reserved_prop(key))
        };
        for (key, previous) in
            entries(old_props).filter(|(key, _)| !new_props.is_some_and(|props| props.has(key)))
        {
            self.patch_prop(new, key, previous, Value::Null, namespace)?;
        }
        let mut value = None;
        for (key, next) in entries(new_props) {
            if key == "value" {
                value = Some(next);
            } else {
                self.patch_if_changed(new, key, old.prop(key), next, namespace)?;
            }
        }
        value.map_or(Ok(()), |value| {
            self.patch_if_changed(new, "value", old.prop("value"), value, namespace)
        })
    }

    /// `value` is always set, because the user may have typed.
    #[inline(always)]
    fn patch_if_changed(
        &mut self,
        vnode: &VNode<'a>,
        key: &'a str,
        previous: Value<'a>,
        next: Value<'a>,
        namespace: Namespace,
    ) -> Eval<()> {
        count(&self.vm.counters.props_compared);
        if previous.strict_equals(next) && key != "value" {
            Ok(())
        } else {
            self.patch_prop(vnode, key, previous, next, namespace)
        }
    }

    #[inline(always)]
    fn patch_prop(
        &mut self,
        vnode: &VNode<'a>,
        key: &'a str,
        previous: Value<'a>,
        next: Value<'a>,
        namespace: Namespace,
    ) -> Eval<()> {
        if is_model_listener(key) {
            return Ok(());
        }
        count(&self.vm.counters.dom_ops);
        self.vm.spend_on_text(next.as_str().unwrap_or_default())?;
        self.host.patch_prop(
            &self.vm,
            node_of(vnode.el.get(), vnode)?,
            key,
            previous,
            next,
            namespace,
        )
    }

    #[inline(always)]
    pub(super) fn queue_directives(
        &mut self,
        vnode: &'a VNode<'a>,
        previous: Option<&'a VNode<'a>>,
        hook: DirectiveHook,
    ) {
        if vnode.extra(|extras| extras.directives).is_some() {
            cold_path();
            self.post_jobs.push(PostJob::Directives { vnode, previous, hook });
        }
    }

    #[inline(always)]
    pub(super) fn invoke_directives(
        &mut self,
        vnode: &VNode<'a>,
        previous: Option<&VNode<'a>>,
        hook: DirectiveHook,
    ) -> Eval<()> {
        match vnode.extra(|extras| extras.directives) {
            Some(bindings) => {
                cold_path();
                self.invoke_bindings(bindings, vnode, previous, hook)
            }
            None => Ok(()),
        }
    }

    #[inline(never)]
    fn invoke_bindings(
        &mut self,
        bindings: &'a [DirectiveBinding<'a>],
        vnode: &VNode<'a>,
        previous: Option<&VNode<'a>>,
        hook: DirectiveHook,
    ) -> Eval<()> {
        let old_bindings = previous.and_then(|previous| previous.extra(|extras| extras.directives));
        for (index, binding) in bindings.iter().enumerate() {
            if let Some(old_bindings) = old_bindings {
                let old = old_bindings.get(index);
                let old = old.ok_or_else(|| {
                    Failure::type_error(
                        "an element has more directives than the one that it replaces",
                    )
                })?;
                binding.old_value.set(old.value);
            }
            if touches_element(binding, hook) {
                let has_transition = vnode.extra(|extras| extras.transition).is_some();
                let element = node_of(vnode.el.get(), vnode)?;
                self.host.run_directive(
                    &self.vm,
                    element,
                    hook,
                    binding,
                    DirectiveTarget { props: vnode.props.get(), has_transition },
                )?;
            }
        }
        self.observer.saw_directives(vnode, bindings, hook);
        Ok(())
    }
}

/// Whether `v-show` or `v-model` uses its element in this hook, and so throws if it has none.
fn touches_element(binding: &DirectiveBinding<'_>, hook: DirectiveHook) -> bool {
    use DirectiveHook::{BeforeMount, BeforeUnmount, BeforeUpdate, Created, Mounted, Updated};
    match (binding.dir, hook) {
        (Value::Symbol(Helper::VShow), Updated) => {
            binding.value.is_truthy() != binding.old_value.get().is_truthy()
        }
        (Value::Symbol(Helper::VShow), _) => matches!(hook, BeforeMount | BeforeUnmount),
        (Value::Symbol(_), _) => matches!(hook, Created | Mounted | BeforeUpdate | Updated),
        _ => false,
    }
}

fn has_two_writers(props: &Object<'_>) -> bool {
    props.keys().any(|key| match key.split_at_checked(1) {
        Some((".", name)) => props.has(name) || props.has(&format!("^{name}")),
        Some(("^", name)) => props.has(name),
        _ => false,
    })
}

/// Whether `innerHTML` or `textContent` filled the element and no longer does.
#[inline(always)]
fn drops_content<'a>(old: &VNode<'a>, new: &VNode<'a>) -> bool {
    let Some(props) = old.props.get() else { return false };
    for key in props.keys() {
        if matches!(key, "innerHTML" | "textContent") && drops_prop(old, new, key) {
            return true;
        }
    }
    false
}

#[cold]
fn drops_prop<'a>(old: &VNode<'a>, new: &VNode<'a>, key: &str) -> bool {
    old.prop(key).is_truthy() && new.prop(key).is_nullish()
}

#[inline(always)]
fn children_place<'a>(vnode: &VNode<'a>, place: Place<'a>) -> Place<'a> {
    let holds_html = match place.namespace {
        Namespace::Html => true,
        Namespace::Svg => matches!(vnode.kind, VNodeType::Element("foreignObject")),
        Namespace::MathMl => {
            matches!(vnode.kind, VNodeType::Element("annotation-xml"))
                && vnode.prop("encoding").as_str().is_some_and(|text| text.contains("html"))
        }
    };
    Place {
        namespace: if holds_html { Namespace::Html } else { place.namespace },
        ..place.inside(vnode.el.get())
    }
}
