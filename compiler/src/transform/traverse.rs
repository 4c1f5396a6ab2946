//! Offers each node to every transform.

use super::{Context, NodeTransform, Step};
use crate::ast::{Element, Group, Node};
use crate::ir::Helper;
use crate::limits::with_stack;
use crate::{List, Span};

/// Where a node stands while it is entered.
#[derive(Debug)]
pub struct Place<'p, 'a> {
    /// What holds it.
    pub parent: Parent<'p, 'a>,
    /// Its earlier siblings, which have been transformed. They may be changed or removed.
    pub before: &'p mut List<'a, Node<'a>>,
    /// Its later siblings, last first.
    pub(super) later: &'p mut List<'a, Node<'a>>,
}

impl<'a> Place<'_, 'a> {
    /// Its later siblings, as parsed.
    pub fn after(&self) -> impl Iterator<Item = &Node<'a>> {
        self.later.iter().rev()
    }
}

/// What holds a node.
#[derive(Clone, Copy, Debug)]
pub enum Parent<'p, 'a> {
    /// Nothing: the node is the root itself.
    None,
    /// The root.
    Root,
    /// An element, whose `children` are empty while they are visited.
    Element(&'p Element<'a>),
    /// A `v-if` branch, with the element that holds the chain, if one does.
    Branch(Option<&'p Element<'a>>),
    /// A `v-for`.
    For,
}

impl<'p, 'a> Parent<'p, 'a> {
    /// The element, if it is one.
    pub const fn as_element(self) -> Option<&'p Element<'a>> {
        match self {
            Self::Element(element) => Some(element),
            _ => None,
        }
    }
}

/// Offers a node to some built-in transforms in turn, and tells whether it stays.
pub(super) type Pipeline = for<'a> fn(&mut Node<'a>, &mut Place<'_, 'a>, &mut Context<'a>) -> bool;

/// The [`Pipeline`] of these transforms. Unlike a loop over them, it can be inlined. One with
/// `=> Kind` sees only the elements that have such a directive.
macro_rules! pipeline {
    ($($transform:expr $(=> $($kind:ident)|+)?,)+) => {
        |node, place, context| {
            let directives = node.as_element().into_iter().flat_map(|it| it.directives());
            let kinds = directives.fold(0_u32, |kinds, it| kinds | 1 << it.kind as u8);
            $(($(kinds & ($(1 << $crate::ast::DirectiveKind::$kind as u8)|+) == 0 ||)?
                context.offer(&$transform, node, place)))&&+
        }
    };
}
pub(super) use pipeline;

impl<'a> Context<'a> {
    pub(super) fn traverse_root(&mut self, children: &mut List<'a, Node<'a>>) {
        let (before, later) = (&mut self.arena.list([]), &mut self.arena.list([]));
        let mut place = Place { parent: Parent::None, before, later };
        self.traverse_group(children, Span::new(0, self.source.len()), &mut place);
    }

    /// Visits the root or a `v-if` branch. A branch has the place of its chain.
    pub(super) fn traverse_group(
        &mut self,
        children: &mut List<'a, Node<'a>>,
        span: Span,
        place: &mut Place<'_, 'a>,
    ) {
        let is_root = matches!(place.parent, Parent::None);
        let group = Group { children: self.arena.take(children), span, is_root };
        let mut node = Node::Group(self.arena.alloc(group));
        if self.traverse(&mut node, place) {
            *children = match node {
                Node::Group(group) => self.arena.take(&mut group.children),
                replacement => self.arena.list([replacement]),
            };
        }
    }

    fn traverse_children(
        &mut self,
        mut children: List<'a, Node<'a>>,
        parent: Parent<'_, 'a>,
    ) -> List<'a, Node<'a>> {
        if children.is_empty() {
            return children;
        }
        // The nodes wait in another list, last first, and return to their own one by one.
        let mut pending =
            self.spare_lists.pop().unwrap_or_else(|| self.arena.list_with_capacity(8));
        pending.reserve(children.len());
        while let Some(child) = children.pop() {
            pending.push(child);
        }
        with_stack(|| {
            while let Some(mut node) = pending.pop() {
                let mut place = Place { parent, before: &mut children, later: &mut pending };
                if !self.diagnostics.is_past_limit() && self.traverse(&mut node, &mut place) {
                    children.push(node);
                }
            }
        });
        self.spare_lists.push(pending);
        children
    }

    /// Visits one node, and tells whether it stays.
    fn traverse(&mut self, node: &mut Node<'a>, place: &mut Place<'_, 'a>) -> bool {
        let (outer_exits, outer_names) = (self.exits.len(), self.scope.len());
        let plugins = &self.options.node_transforms;
        if !((self.pipeline)(node, place, self)
            && plugins.iter().all(|it| self.offer(&**it, node, place)))
        {
            self.exits.truncate(outer_exits);
            self.scope.truncate(outer_names);
            return false;
        }
        self.descend(node, place);
        while self.exits.len() > outer_exits
            && let Some(transform) = self.exits.pop()
        {
            transform.exit(node, self);
        }
        true
    }

    /// Has one transform enter the node, and tells whether the node stays.
    #[inline(always)]
    pub(super) fn offer(
        &mut self,
        transform: &'a dyn NodeTransform,
        node: &mut Node<'a>,
        place: &mut Place<'_, 'a>,
    ) -> bool {
        let step = transform.enter(node, place, self);
        if step == Step::Exit {
            self.exits.push(transform);
        }
        step != Step::Remove
    }

    fn descend(&mut self, node: &mut Node<'a>, place: &mut Place<'_, 'a>) {
        let arena = self.arena;
        match node {
            Node::Comment(_) if !self.writes_html => self.helper(Helper::CreateCommentVNode),
            Node::Interpolation(_) if !self.writes_html => self.helper(Helper::ToDisplayString),
            Node::Element(element) => {
                let children = arena.take(&mut element.children);
                element.children = self.traverse_children(children, Parent::Element(element));
            }
            Node::For(list) => {
                list.children = self.traverse_children(arena.take(&mut list.children), Parent::For);
            }
            Node::Group(group) => {
                let parent = match place.parent {
                    Parent::None => Parent::Root,
                    outer => Parent::Branch(outer.as_element()),
                };
                group.children = self.traverse_children(arena.take(&mut group.children), parent);
            }
            Node::If(chain) => {
                for branch in &mut chain.branches {
                    self.traverse_group(&mut branch.children, branch.span, place);
                }
            }
            _ => {}
        }
    }
}
