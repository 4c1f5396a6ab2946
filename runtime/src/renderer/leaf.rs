//! Text, comments and stringified static content.

use super::{PatchContext, PatchPaths, Renderer, node_of};
use crate::NodeId;
use crate::counters::count;
use crate::js::same_text;
use crate::vnode::VNode;
use crate::{Eval, Event};

impl<'a> Renderer<'a> {
    pub(super) fn process_text(
        &mut self,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        let text = new.children.get().text();
        let Some(old) = old else {
            self.vm.spend_on_text(text)?;
            let node = self.dom.create_text(text);
            new.el.set(self.created(node, new));
            return self.insert(new.el.get(), new, context);
        };
        new.el.set(old.el.get());
        if !same_text(old.children.get().text(), text) {
            count(&self.vm.counters.dom_ops);
            self.vm.spend_on_text(text)?;
            self.dom.set_text(node_of(new.el.get(), new)?, text);
        }
        Ok(())
    }

    pub(super) fn process_comment(
        &mut self,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        if let Some(old) = old {
            new.el.set(old.el.get());
            return Ok(());
        }
        // `<component :is="null">` is a comment whose children are its slots.
        let children = Some(new.children.get().value()).filter(|children| children.is_truthy());
        let node = self
            .dom
            .create_comment(children.map_or(Ok(""), |children| self.vm.to_string(children))?);
        new.el.set(self.created(node, new));
        self.insert(new.el.get(), new, context)
    }

    /// Stringified content is never patched, and not even handed its DOM nodes.
    pub(super) fn process_static(
        &mut self,
        old: Option<&'a VNode<'a>>,
        vnode: &'a VNode<'a>,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        if old.is_some() {
            return Ok(());
        }
        count(&self.vm.counters.dom_ops);
        if vnode.el.get().is_some() {
            self.paths |= PatchPaths::COPY_STATIC;
        }
        self.vm.spend_on_text(vnode.children.get().text())?;
        let nodes_before = self.dom.node_count();
        let (first, last) = self.dom.insert_static_content(
            vnode.children.get().text(),
            node_of(context.container, vnode)?,
            context.anchor,
            context.namespace,
            (vnode.el.get(), vnode.anchor.get()),
        )?;
        self.vm.notify(|| Event::Create {
            dom: &self.dom,
            first: NodeId::new(nodes_before),
            vnode,
        });
        vnode.el.set(first);
        vnode.anchor.set(last);
        Ok(())
    }

    /// Visits a static vnode's nodes. If its last node does not follow its first, the walk takes all later siblings.
    pub(super) fn for_each_static_node(
        &mut self,
        vnode: &VNode<'a>,
        mut visit: impl FnMut(&mut Self, Option<NodeId>) -> Eval<()>,
    ) -> Eval<()> {
        let mut next = vnode.el.get();
        while let Some(node) = next.filter(|&node| Some(node) != vnode.anchor.get()) {
            self.vm.spend(1)?;
            next = self.dom.next_sibling(node);
            visit(self, Some(node))?;
        }
        visit(self, vnode.anchor.get())
    }
}
