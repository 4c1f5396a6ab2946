//! Mounts and patches elements.

use super::{PatchContext, PatchPaths, Renderer};
use crate::Eval;
use crate::js::{Roles, Text};
use crate::vnode::{Children, Flags, PatchFlag, VNode, VNodeType};
use crate::{DirectiveHook, Namespace};

impl<'a> Renderer<'a> {
    pub(super) fn process_element(
        &mut self,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        tag: Text<'a>,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        match old {
            None => self.mount_element(new, tag, context),
            Some(old) => self.patch_element(old, new, context),
        }
    }

    fn mount_element(
        &mut self,
        vnode: &'a VNode<'a>,
        tag: &'a str,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        let (props, outer) = (vnode.props.get(), context.namespace);
        let element = self.dom.create_element(&self.vm, tag, namespace_of(vnode, outer), props)?;
        let el = self.created(element, vnode);
        vnode.el.set(el);
        match vnode.children.get() {
            text if text.is_text() => self.set_element_text(el, text.text(), vnode)?,
            Children::Array(children) => {
                self.mount_children(children.cells(), children_context(vnode, context))?
            }
            _ => {}
        }
        self.invoke_directives(vnode, None, DirectiveHook::Created)?;
        if let Some(props) = props {
            self.mount_props(vnode, props, outer)?;
        }
        self.invoke_directives(vnode, None, DirectiveHook::BeforeMount)?;
        self.insert(el, vnode, context)?;
        self.queue_enter(vnode);
        self.queue_directives(vnode, None, DirectiveHook::Mounted);
        Ok(())
    }

    fn patch_element(
        &mut self,
        old: &'a VNode<'a>,
        new: &'a VNode<'a>,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        new.el.set(old.el.get());
        let mut flag = new.patch_flag.get();
        if old.patch_flag.get().has_bits(Flags::FULL_PROPS) {
            flag = flag.with(Flags::FULL_PROPS);
        }
        self.invoke_directives(new, Some(old), DirectiveHook::BeforeUpdate)?;

        let mut optimized = context.optimized;
        let blocks = match (old.dynamic_children.get(), new.dynamic_children.get()) {
            (_, None) => None,
            (Some(old), Some(new)) if old.vnodes.len() == new.vnodes.len() => Some((old, new)),
            // These cannot be the same block, so no hint holds.
            _ => {
                self.paths |= PatchPaths::UNEQUAL_BLOCKS;
                (flag, optimized) = (PatchFlag::default(), false);
                None
            }
        };
        if drops_content(old, new) {
            self.paths |= PatchPaths::DROP_CONTENT;
            self.set_element_text(new.el.get(), "", new)?;
        }
        if blocks.is_some() || !optimized {
            let inside = children_context(new, context);
            match blocks {
                Some((old, new)) => self.patch_block_children(old, new, inside)?,
                None => self.patch_children(old, new, inside.optimized(false))?,
            }
        }

        if flag.0 > 0 {
            self.paths |= PatchPaths::FLAGGED_PROPS;
            self.patch_by_flag(old, new, flag, context)?;
        } else if !optimized && blocks.is_none() {
            self.paths |= PatchPaths::ALL_PROPS;
            self.patch_all_props(old, new, context.namespace)?;
        }
        self.queue_directives(new, Some(old), DirectiveHook::Updated);
        Ok(())
    }

    fn patch_by_flag(
        &mut self,
        old: &VNode<'a>,
        new: &VNode<'a>,
        flag: PatchFlag,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        if flag.has(Flags::FULL_PROPS) {
            self.patch_all_props(old, new, context.namespace)?;
        } else if flag.has(Flags::CLASS | Flags::STYLE | Flags::PROPS) {
            self.patch_flagged_props(old, new, flag, context.namespace)?;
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
}

/// Whether `innerHTML` or `textContent` filled the element and no longer does.
fn drops_content<'a>(old: &VNode<'a>, new: &VNode<'a>) -> bool {
    old.props_with(Roles::CONTENT).is_some_and(|props| {
        let mut content = props.entries().filter(|(key, _)| key.is(Roles::CONTENT));
        content.any(|(key, before)| before.is_truthy() && new.prop(key).is_nullish())
    })
}

/// The namespace of an element whose container is in `outer`.
pub(super) fn namespace_of(element: &VNode<'_>, outer: Namespace) -> Namespace {
    match element.kind {
        VNodeType::Element(&"svg") => Namespace::Svg,
        VNodeType::Element(&"math") => Namespace::MathMl,
        _ => outer,
    }
}

fn children_context<'a>(vnode: &VNode<'a>, context: PatchContext<'a>) -> PatchContext<'a> {
    let namespace = namespace_of(vnode, context.namespace);
    let holds_html = match namespace {
        Namespace::Html => true,
        Namespace::Svg => matches!(vnode.kind, VNodeType::Element(&"foreignObject")),
        Namespace::MathMl => {
            matches!(vnode.kind, VNodeType::Element(&"annotation-xml"))
                && vnode.prop("encoding").as_str().is_some_and(|text| text.contains("html"))
        }
    };
    PatchContext {
        namespace: if holds_html { Namespace::Html } else { namespace },
        ..context.inside(vnode.el.get())
    }
}
