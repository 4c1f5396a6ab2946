//! Mounts and patches elements.

use std::hint::cold_path;

use super::{PatchPaths, Place, Renderer};
use crate::host::{DirectiveHook, Host, Namespace};
use crate::js::{Roles, Text};
use crate::vnode::{Children, Flags, PatchFlag, VNode, VNodeType};
use crate::{Eval, IncidentKind};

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
                self.mount_children(children.cells(), &children_place(vnode, place))?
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
pub(super) fn namespace_of(element: &VNode<'_>, outer: Namespace) -> Namespace {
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
