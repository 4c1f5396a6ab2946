//! Server code: a function that writes HTML.
//!
//! The first pass is the client's, with other transforms for elements, components and outlets. They
//! leave a [`Plan`] on each. The second pass, in [`write`], turns the tree into statements.

mod component;
mod directives;
mod element;
mod root;
mod write;

pub(super) use directives::{VModel, VShow};

use super::directives::v_slot::{self, SlotPlan};
use super::directives::{v_bind, v_for, v_if};
use super::props::Props;
use super::traverse::{Pipeline, pipeline};
use super::{Context, html, resolve};
use crate::ast::{Element, Node};
use crate::ir::server::{Code, Part};
use crate::ir::{Expr, Helper};
use crate::{Arena, List};

const PIPELINE: Pipeline = pipeline![
    v_bind::SameNameShorthand => BARE_BIND,
    v_if::VIf => BRANCH,
    v_for::VFor => FOR,
    v_slot::SlotLoopScope => FOR,
    resolve::ResolveExpressions,
    component::SlotOutlets,
    root::FallthroughAttrs,
    root::CssVars,
    element::Elements,
    component::Components,
    v_slot::SlotScope => SLOT,
    html::StaticStyle => STYLE,
    html::ImportAssets,
];

/// The statements of `ssrRender`.
pub(super) fn render<'a>(mut children: List<'a, Node<'a>>, context: &mut Context<'a>) -> Expr<'a> {
    context.pipeline = PIPELINE;
    context.traverse_root(&mut children);
    context.scope.truncate(0);
    write::root(&mut children, context)
}

/// What the first pass has prepared for one element.
#[derive(Debug)]
pub(crate) struct Plan<'a> {
    /// An element's start tag, without its `>`.
    start_tag: List<'a, Part<'a>>,
    /// What takes the place of an element's children.
    content: Option<Part<'a>>,
    /// A component, or the name of an outlet's slot.
    target: Expr<'a>,
    props: Option<Expr<'a>>,
    slots: Option<SlotPlan>,
    /// A component's children as they were parsed, to be compiled again as vnodes.
    copy: Option<Element<'a>>,
    /// The vnodes of the slot that this element declares, for a component with a render function.
    vnodes: Option<Expr<'a>>,
    /// The outlet is all that a transition holds, so its content is no fragment.
    is_in_transition: bool,
}

fn plan_of<'e, 'a>(element: &'e mut Element<'a>, arena: &'a Arena) -> &'e mut Plan<'a> {
    element.analysis.server.get_or_insert_with(|| {
        arena.alloc(Plan {
            start_tag: arena.list([]),
            content: None,
            target: Expr::Null,
            props: None,
            slots: None,
            copy: None,
            vnodes: None,
            is_in_transition: false,
        })
    })
}

impl<'a> Context<'a> {
    fn code(&self, code: Code<'a>) -> Expr<'a> {
        Expr::Server(self.arena.alloc(code))
    }

    fn verbatim(&self, code: &'a str) -> Expr<'a> {
        self.code(Code::Verbatim(code))
    }

    /// `inner` between two pieces of fixed code.
    fn between(&self, before: &'a str, inner: Expr<'a>, after: &'a str) -> Expr<'a> {
        self.code(Code::Joined(self.arena.list([
            self.verbatim(before),
            inner,
            self.verbatim(after),
        ])))
    }

    fn ternary(&self, test: Expr<'a>, consequent: Expr<'a>, alternate: Expr<'a>) -> Expr<'a> {
        self.code(Code::Ternary { operands: [test, consequent, alternate], multiline: false })
    }

    /// One object for the props and for what custom directives add to them.
    fn merge_server_props(&mut self, props: Props<'a>) -> Option<Expr<'a>> {
        let mut objects = match props.expression {
            Some(Expr::Call(call)) => self.arena.take(&mut call.arguments),
            other => self.arena.list(other),
        };
        for directive in props.directives {
            self.helper(Helper::SsrGetDirectiveProps);
            let directive = super::component::runtime_directive(directive, self);
            objects.push(self.code(Code::DirectiveProps(directive)));
        }
        if objects.len() > 1 { Some(self.call(Helper::MergeProps, objects)) } else { objects.pop() }
    }
}
