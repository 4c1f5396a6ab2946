//! Mounts and patches elements.

use std::hint::cold_path;

use super::{PatchPaths, Place, PostJob, Renderer, node_of};
use crate::counters::count;
use crate::host::{DirectiveHook, DirectiveTarget, Host, Namespace, NodeId};
use crate::js::{Key, Object, Roles, Text, Value};
use crate::program::Helper;
use crate::vnode::{Children, DirectiveBinding, Flags, PatchFlag, VNode, VNodeType};
use crate::{Eval, Failure, IncidentKind};

impl<'a, H: Host<'a>> Renderer<'a, H> {
    #[inline(always)]
    pub(super) fn process_element(
        &mut self,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        tag: Text<'a>,
        place: &Place<'a>,
    ) -> Eval<()> {
        match old {
            None => self.mount_element(new, tag, place),
            Some(old) => self.patch_element(old, new, place),
        }
    }

    /// Notes an element with two props that write to the same thing.
    pub(super) fn report_two_writers(&self, old: Option<&VNode<'a>>, new: &VNode<'a>) {
        if new.props_with(Roles::PREFIXED).is_some_and(has_two_writers) && new.kind.is_element() {
            let node = old.map_or(Some(NodeId::new(self.host.node_count())), |old| old.el.get());
            self.vm.report(IncidentKind::TwoWriters, new.site.location, node);
        }
    }

    /// Notes a copy of an element whose children are on the page already, in another copy.
    pub(super) fn report_shared_children(&self, old: Option<&VNode<'a>>, new: &VNode<'a>) {
        let first = new.child_cells().first().and_then(|child| child.get().as_vnode()?.el.get());
        if let Some(holder) = first.and_then(|node| self.host.parent_node(node))
            && new.kind.is_element()
            && old.is_none_or(|old| old.el.get() != Some(holder))
            && self.host.parent_node(holder).is_some()
        {
            self.vm.report(IncidentKind::SharedChildren, new.site.location, Some(holder));
        }
    }

    #[inline(never)]
    fn mount_element(&mut self, vnode: &'a VNode<'a>, tag: &'a str, place: &Place<'a>) -> Eval<()> {
        let (props, outer) = (vnode.props.get(), place.namespace);
        let element = self.host.create_element(&self.vm, tag, namespace_of(vnode, outer), props)?;
        let el = self.created(element, vnode);
        vnode.el.set(el);
        match vnode.children.get() {
            text if text.is_text() => self.set_element_text(el, text.text(&self.vm), vnode)?,
            Children::Array(children) => {
                self.mount_children(children.cells(), children_place(vnode, place))?
            }
            _ => {}
        }
        self.invoke_directives(vnode, None, DirectiveHook::Created)?;
        if let Some(props) = props {
            self.mount_props(vnode, props, outer)?;
        }
        self.invoke_directives(vnode, None, DirectiveHook::BeforeMount)?;
        self.insert(el, vnode, *place)?;
        self.queue_enter(vnode);
        self.queue_directives(vnode, None, DirectiveHook::Mounted);
        Ok(())
    }

    #[inline(always)]
    fn mount_props(&mut self, vnode: &VNode<'a>, props: &Object<'a>, outer: Namespace) -> Eval<()> {
        for (key, next) in props.entries() {
            if !key.is(Roles::RESERVED | Roles::VALUE) {
                self.patch_prop(vnode, key, Value::Null, next, outer)?;
            }
        }
        match value_prop(props) {
            Some((key, next)) => self.patch_prop(vnode, key, Value::Null, next, outer),
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn patch_element(
        &mut self,
        old: &'a VNode<'a>,
        new: &'a VNode<'a>,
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
            let inside = children_place(new, place);
            match blocks {
                Some((old, new)) => self.patch_block_children(old, new, inside)?,
                None => self.patch_children(old, new, inside.optimized(false))?,
            }
        }

        if flag.0 > 0 {
            self.paths |= PatchPaths::FLAGGED_PROPS;
            self.patch_by_flag(old, new, flag, place)?;
        } else if !optimized && blocks.is_none() {
            self.paths |= PatchPaths::ALL_PROPS;
            self.patch_all_props(old, new, place.namespace)?;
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
        place: &Place<'a>,
    ) -> Eval<()> {
        if flag.has(Flags::FULL_PROPS) {
            self.patch_all_props(old, new, place.namespace)?;
        } else if flag.has(Flags::CLASS | Flags::STYLE | Flags::PROPS) {
            self.patch_flagged_props(old, new, flag, place.namespace)?;
        }
        if flag.has(Flags::TEXT) && !old.has_same_children(&self.vm, new) {
            let text = match new.children.get() {
                Children::Array(_) | Children::Slots(_) => {
                    self.vm.to_string(new.children.get().value(&self.vm))?
                }
                children => children.text(&self.vm),
            };
            self.set_element_text(new.el.get(), text, new)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn patch_flagged_props(
        &mut self,
        old: &VNode<'a>,
        new: &VNode<'a>,
        flag: PatchFlag,
        outer: Namespace,
    ) -> Eval<()> {
        let site = new.site;
        if flag.has(Flags::CLASS) {
            let previous = old.prop_at(Key::CLASS, site.class_position);
            let next = new.prop_at(Key::CLASS, site.class_position);
            self.patch_if_changed(new, Key::CLASS, previous, next, outer)?;
        }
        if flag.has(Flags::STYLE) {
            count(&self.vm.counters.props_compared);
            let previous = old.prop_at(Key::STYLE, site.style_position);
            let next = new.prop_at(Key::STYLE, site.style_position);
            self.patch_prop(new, Key::STYLE, previous, next, outer)?;
        }
        if flag.has(Flags::PROPS) {
            for (key, position) in site.dynamic_props {
                let (previous, next) = (old.prop_at(key, *position), new.prop_at(key, *position));
                self.patch_if_changed(new, key, previous, next, outer)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn patch_all_props(&mut self, old: &VNode<'a>, new: &VNode<'a>, outer: Namespace) -> Eval<()> {
        let (old_props, new_props) = (old.props.get(), new.props.get());
        if old_props.map(std::ptr::from_ref) == new_props.map(std::ptr::from_ref) {
            return Ok(());
        }
        if let Some(old_props) = old_props {
            for ((key, previous), position) in old_props.entries().zip(0..) {
                let stays = new_props.is_some_and(|props| props.own_at(key, position).is_some());
                if !stays && !key.is(Roles::RESERVED) {
                    self.patch_prop(new, key, previous, Value::Null, outer)?;
                }
            }
        }
        let Some(new_props) = new_props else { return Ok(()) };
        for ((key, next), position) in new_props.entries().zip(0..) {
            if !key.is(Roles::RESERVED | Roles::VALUE) {
                self.patch_if_changed(new, key, old.prop_at(key, position), next, outer)?;
            }
        }
        match value_prop(new_props) {
            Some((key, next)) => self.patch_if_changed(new, key, old.prop(key), next, outer),
            None => Ok(()),
        }
    }

    /// `value` is always set, because the user may have typed.
    #[inline(always)]
    fn patch_if_changed(
        &mut self,
        vnode: &VNode<'a>,
        key: &'a Key<'a>,
        previous: Value<'a>,
        next: Value<'a>,
        outer: Namespace,
    ) -> Eval<()> {
        count(&self.vm.counters.props_compared);
        if previous.strict_equals(next) && !key.is(Roles::VALUE) {
            Ok(())
        } else {
            self.patch_prop(vnode, key, previous, next, outer)
        }
    }

    #[inline(never)]
    fn patch_prop(
        &mut self,
        vnode: &VNode<'a>,
        key: &'a Key<'a>,
        previous: Value<'a>,
        next: Value<'a>,
        outer: Namespace,
    ) -> Eval<()> {
        if key.is(Roles::MODEL_LISTENER) {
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
            namespace_of(vnode, outer),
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

/// `value` is set after the other props, since `min`, `max` and `type` limit it.
#[inline(always)]
fn value_prop<'a>(props: &Object<'a>) -> Option<(&'a Key<'a>, Value<'a>)> {
    props.may_have(Roles::VALUE).then(|| props.entries().find(|(key, _)| key.is(Roles::VALUE)))?
}

fn has_two_writers(props: &Object<'_>) -> bool {
    props.iter().any(|(key, _)| match key.split_at_checked(1) {
        Some((".", name)) => props.has(name) || props.has(format!("^{name}").as_str()),
        Some(("^", name)) => props.has(name),
        _ => false,
    })
}

/// Whether `innerHTML` or `textContent` filled the element and no longer does.
#[inline(always)]
fn drops_content<'a>(old: &VNode<'a>, new: &VNode<'a>) -> bool {
    old.props_with(Roles::CONTENT).is_some_and(|props| {
        cold_path();
        let mut content = props.entries().filter(|(key, _)| key.is(Roles::CONTENT));
        content.any(|(key, before)| before.is_truthy() && new.prop(key).is_nullish())
    })
}

/// The namespace of an element whose container is in `outer`.
#[inline(always)]
fn namespace_of(element: &VNode<'_>, outer: Namespace) -> Namespace {
    match element.kind {
        VNodeType::Element(&"svg") => Namespace::Svg,
        VNodeType::Element(&"math") => Namespace::MathMl,
        _ => outer,
    }
}

#[inline(always)]
fn children_place<'a>(vnode: &VNode<'a>, place: &Place<'a>) -> Place<'a> {
    let namespace = namespace_of(vnode, place.namespace);
    let holds_html = match namespace {
        Namespace::Html => true,
        Namespace::Svg => matches!(vnode.kind, VNodeType::Element(&"foreignObject")),
        Namespace::MathMl => {
            matches!(vnode.kind, VNodeType::Element(&"annotation-xml"))
                && vnode.prop("encoding").as_str().is_some_and(|text| text.contains("html"))
        }
    };
    Place {
        namespace: if holds_html { Namespace::Html } else { namespace },
        ..place.inside(vnode.el.get())
    }
}
