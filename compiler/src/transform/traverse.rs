//! Offers each node to every transform.

use smallvec::SmallVec;

use super::{Context, NodeTransform, Step};
use crate::ast::{DirectiveKind, Element, Group, Node, Prop};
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
    pending: &'p mut Pending<'a>,
    /// Where its later siblings begin in `pending`.
    first_later: usize,
}

/// The nodes that wait for their visit, the next one last. A long list goes to the heap, where it
/// is given back.
type Pending<'a> = SmallVec<[Node<'a>; 128]>;

impl<'a> Place<'_, 'a> {
    /// Its later siblings, as parsed.
    pub fn after(&self) -> impl Iterator<Item = &Node<'a>> {
        self.pending[self.first_later..].iter().rev()
    }

    /// Puts `node` in the place of the next sibling, if there is one, or else after this node.
    pub(super) fn replace_next(&mut self, node: Node<'a>) {
        self.pending.truncate(self.pending.len().saturating_sub(1).max(self.first_later));
        self.pending.push(node);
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
/// `=> FLAG` sees only the elements that [hold](Holds) that.
macro_rules! pipeline {
    ($($transform:expr $(=> $flag:ident)?,)+) => {
        |node, place, context| {
            let holds = $crate::transform::traverse::Holds::of(node);
            $(($(!holds.contains($crate::transform::traverse::Holds::$flag) ||)?
                context.offer(&$transform, node, place)))&&+
        }
    };
}
pub(super) use pipeline;

bitflags::bitflags! {
    /// The rarer things among an element's props, found in one pass.
    #[derive(Clone, Copy)]
    pub(super) struct Holds: u8 {
        const BARE_BIND = 1;
        const ONCE = 1 << 1;
        const BRANCH = 1 << 2;
        const MEMO = 1 << 3;
        const FOR = 1 << 4;
        const SLOT = 1 << 5;
        const STYLE = 1 << 6;
    }
}

impl Holds {
    #[inline]
    pub fn of(node: &Node<'_>) -> Self {
        let flag = |prop: &Prop<'_>| match prop {
            Prop::Attribute(attribute) if attribute.name == "style" => Self::STYLE,
            Prop::Attribute(_) => Self::empty(),
            Prop::Directive(directive) => match directive.kind {
                DirectiveKind::Bind if directive.expression.is_none() => Self::BARE_BIND,
                DirectiveKind::Once => Self::ONCE,
                DirectiveKind::If | DirectiveKind::ElseIf | DirectiveKind::Else => Self::BRANCH,
                DirectiveKind::Memo => Self::MEMO,
                DirectiveKind::For => Self::FOR,
                DirectiveKind::Slot => Self::SLOT,
                _ => Self::empty(),
            },
        };
        node.as_element().map_or(Self::empty(), |it| it.props.iter().map(flag).collect())
    }
}

impl<'a> Context<'a> {
    pub(super) fn traverse_root(&mut self, children: &mut List<'a, Node<'a>>) {
        let (before, pending) = (&mut self.arena.list([]), &mut Pending::new());
        let mut place = Place { parent: Parent::None, before, pending, first_later: 0 };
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
        let mut node = Node::Group(match self.spare_groups.pop() {
            Some(spare) => {
                *spare = group;
                spare
            }
            None => self.arena.alloc(group),
        });
        if !self.traverse(&mut node, place) {
            return;
        }
        match node {
            Node::Group(group) => {
                std::mem::swap(children, &mut group.children);
                self.spare_groups.push(group);
            }
            replacement => children.push(replacement),
        }
    }

    fn traverse_children(
        &mut self,
        mut children: List<'a, Node<'a>>,
        parent: Parent<'_, 'a>,
        pending: &mut Pending<'a>,
    ) -> List<'a, Node<'a>> {
        if children.is_empty() {
            return children;
        }
        // The nodes return to their own list one by one.
        let first_later = pending.len();
        pending.reserve(children.len());
        while let Some(child) = children.pop() {
            pending.push(child);
        }
        with_stack(|| {
            while pending.len() > first_later
                && let Some(mut node) = pending.pop()
            {
                let mut place = Place { parent, before: &mut children, pending, first_later };
                if !self.diagnostics.is_past_limit() && self.traverse(&mut node, &mut place) {
                    children.push(node);
                }
            }
        });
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
                element.children =
                    self.traverse_children(children, Parent::Element(element), place.pending);
            }
            Node::For(list) => {
                list.children = self.traverse_children(
                    arena.take(&mut list.children),
                    Parent::For,
                    place.pending,
                );
            }
            Node::Group(group) => {
                let parent = match place.parent {
                    Parent::None => Parent::Root,
                    outer => Parent::Branch(outer.as_element()),
                };
                group.children =
                    self.traverse_children(arena.take(&mut group.children), parent, place.pending);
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
