//! The second pass: the statements that push the HTML.

use std::mem::take;

use super::component::outlet_helper;
use super::plan_of;
use crate::ast::{Element, ElementKind, For, If, Node, Prop};
use crate::expression::{Expression, Goal};
use crate::ir::server::{Code, Part};
use crate::ir::{Expr, Helper};
use crate::limits::with_stack;
use crate::shared::{escape_html, is_void_tag};
use crate::transform::Context;
use crate::transform::directives::v_slot::{SlotContent, build_slots};
use crate::{List, Span};

pub fn root<'a>(children: &mut [Node<'a>], context: &mut Context<'a>) -> Expr<'a> {
    let arena = context.arena;
    let mut writer = Writer::new(context, false);
    if let Some(variables) = writer.context.options.active_css_vars() {
        let variables =
            arena.alloc(Expression::new(arena, variables, Span::default(), Goal::Expression));
        let variables = Expr::User(writer.context.resolve(variables));
        writer.statement(writer.context.between("const _cssVars = { style: ", variables, "}"));
    }
    let is_text = |node: &Node<'_>| matches!(node, Node::Text(_) | Node::Interpolation(_));
    let is_fragment = children.len() > 1 && !children.iter().all(is_text);
    writer.children(children, Layout { is_fragment, ..Layout::default() });
    writer.finish()
}

/// How a list of children is written.
#[derive(Clone, Copy, Default)]
struct Layout {
    /// Markers stand around it, for hydration.
    is_fragment: bool,
    /// A transition flattens the fragments inside it, so they get no markers.
    is_flat: bool,
    /// A `<TransitionGroup>` drops comments.
    drops_comments: bool,
    /// It is the whole of a component's slot.
    is_slot: bool,
}

/// Gathers the statements of one block.
struct Writer<'w, 'a> {
    context: &'w mut Context<'a>,
    statements: List<'a, Expr<'a>>,
    /// What the next `_push` holds so far, but for `markup`.
    parts: List<'a, Part<'a>>,
    markup: Option<bumpalo::collections::String<'a>>,
    /// The block is inside a slot, where `_scopeId` has the scope of the component that shows it.
    in_slot: bool,
}

impl<'w, 'a> Writer<'w, 'a> {
    fn new(context: &'w mut Context<'a>, in_slot: bool) -> Self {
        let arena = context.arena;
        Self { context, statements: arena.list([]), parts: arena.list([]), markup: None, in_slot }
    }

    fn markup(&mut self, pieces: &[&str]) {
        let markup = self.markup.get_or_insert_with(|| self.context.arena.string(64));
        pieces.iter().for_each(|piece| markup.push_str(piece));
    }

    fn end_markup(&mut self) {
        self.parts.extend(self.markup.take().map(|markup| Part::Markup(markup.into_bump_str())));
    }

    fn value(&mut self, value: Expr<'a>) {
        self.end_markup();
        self.parts.push(Part::Value(value));
    }

    fn part(&mut self, part: Part<'a>) {
        match part {
            Part::Markup(markup) => self.markup(&[markup]),
            Part::Value(value) => self.value(value),
        }
    }

    fn flush(&mut self) {
        self.end_markup();
        if !self.parts.is_empty() {
            let html = self.context.code(Code::Template(self.context.arena.take(&mut self.parts)));
            self.statements.push(self.context.push_call(html));
        }
    }

    fn statement(&mut self, statement: Expr<'a>) {
        self.flush();
        self.statements.push(statement);
    }

    fn call(&mut self, helper: Helper, arguments: impl IntoIterator<Item = Expr<'a>>) {
        let call = self.context.call(helper, arguments);
        self.statement(call);
    }

    fn finish(mut self) -> Expr<'a> {
        self.flush();
        self.context.code(Code::Block(self.statements))
    }

    /// `nodes` as a block of their own.
    fn block(&mut self, nodes: &mut [Node<'a>], is_fragment: bool) -> Expr<'a> {
        block(nodes, Layout { is_fragment, ..Layout::default() }, self.in_slot, self.context)
    }

    fn function(&mut self, params: &[&'a str], nodes: &mut [Node<'a>]) -> Expr<'a> {
        let params = self.context.arena.list(params.iter().map(|name| self.context.verbatim(name)));
        let body = self.block(nodes, false);
        self.context.code(Code::Function { params, body })
    }

    fn children(&mut self, nodes: &mut [Node<'a>], layout: Layout) {
        self.marker("<!--[-->", layout.is_fragment);
        with_stack(|| nodes.iter_mut().for_each(|node| self.node(node, layout)));
        self.marker("<!--]-->", layout.is_fragment);
    }

    fn marker(&mut self, marker: &str, is_wanted: bool) {
        if is_wanted {
            self.markup(&[marker]);
        }
    }

    fn node(&mut self, node: &mut Node<'a>, layout: Layout) {
        match node {
            Node::Element(element) => match element.kind {
                ElementKind::Element => self.element(element),
                ElementKind::Component => self.component(element, layout),
                ElementKind::Slot => self.outlet(element),
                ElementKind::Template => {}
            },
            Node::Text(text) => self.markup(&[&escape_html(text.content)]),
            Node::Comment(comment) if !layout.drops_comments => {
                self.markup(&["<!--", comment.content, "-->"])
            }
            Node::Interpolation(it) => {
                let text = self.context.call(Helper::SsrInterpolate, [Expr::User(it.expression)]);
                self.value(text);
            }
            Node::If(chain) => self.conditional(chain, layout),
            Node::For(list) => self.list(list, layout),
            _ => {}
        }
    }

    fn conditional(&mut self, chain: &mut If<'a>, layout: Layout) {
        let mut branches = self.context.arena.list([]);
        let mut otherwise = None;
        for branch in &mut chain.branches {
            let is_single = matches!(*branch.children, [Node::Element(_) | Node::For(_)]);
            let body = self.block(&mut branch.children, !layout.is_flat && !is_single);
            otherwise = None;
            match branch.condition {
                Some(condition) => branches.push((Expr::User(condition), body)),
                None => otherwise = Some(body),
            }
        }
        if otherwise.is_none() && !layout.drops_comments {
            otherwise = Some(self.context.push_call(self.context.verbatim("`<!---->`")));
        }
        self.statement(self.context.code(Code::If { branches, otherwise }));
    }

    fn list(&mut self, list: &mut For<'a>, layout: Layout) {
        let is_single = matches!(*list.children, [Node::Element(_)]);
        let body = self.block(&mut list.children, !layout.is_flat && !is_single);
        let params =
            self.context.arena.list([self.context.code(Code::Aliases(list.expression.aliases))]);
        let function = self.context.code(Code::Function { params, body });
        self.marker("<!--[-->", !layout.is_flat);
        self.call(Helper::SsrRenderList, [Expr::User(list.expression.source), function]);
        self.marker("<!--]-->", !layout.is_flat);
    }

    fn element(&mut self, element: &mut Element<'a>) {
        let plan = plan_of(element, self.context.arena);
        plan.start_tag.drain(..).for_each(|part| self.part(part));
        if self.in_slot {
            self.value(self.context.verbatim("_scopeId"));
        }
        self.markup(&[">"]);
        match plan.content.take() {
            Some(content) => self.part(content),
            None => self.children(&mut element.children, Layout::default()),
        }
        if !is_void_tag(element.tag) {
            self.markup(&["</", element.tag, ">"]);
        }
    }

    fn outlet(&mut self, outlet: &mut Element<'a>) {
        let fallback = if outlet.children.is_empty() {
            Expr::Null
        } else {
            self.function(&[], &mut outlet.children)
        };
        let context = &*self.context;
        let Context { arena, options, .. } = *context;
        let plan = plan_of(outlet, arena);
        let props = plan.props.take().unwrap_or_else(|| context.verbatim("{}"));
        let slotted = options
            .active_scope_id()
            .filter(|_| options.slotted)
            .map(|id| arena.concat(&["\"", id, "-s\""]));
        let scope = match (slotted.or(plan.is_in_transition.then_some("null")), self.in_slot) {
            (Some(own), true) => Some(arena.concat(&[own, " + _scopeId"])),
            (None, true) => Some("_scopeId"),
            (own, false) => own,
        };
        let rest = ["_push", "_parent"]
            .into_iter()
            .chain(scope)
            .chain(plan.is_in_transition.then_some("true"));
        let mut arguments =
            arena.list([context.verbatim("_ctx.$slots"), take(&mut plan.target), props, fallback]);
        arguments.extend(rest.map(|code| context.verbatim(code)));
        self.call(outlet_helper(plan.is_in_transition), arguments);
    }

    fn component(&mut self, element: &mut Element<'a>, layout: Layout) {
        let Expr::Helper(built_in) = plan_of(element, self.context.arena).target else {
            return self.user_component(element);
        };
        match built_in {
            Helper::Teleport => self.teleport(element),
            Helper::Suspense => self.suspense(element),
            Helper::TransitionGroup => self.transition_group(element),
            _ => {
                // A slot that pushes nothing at all would count as empty.
                self.marker("", layout.is_slot);
                let is_flat = built_in == Helper::Transition;
                // Until the client plays the transition, the content must not show.
                let is_hidden = is_flat && element.prop("appear").is_some();
                element.children.retain(|child| !(is_flat && child.is_comment()));
                self.marker("<template>", is_hidden);
                self.children(&mut element.children, Layout { is_flat, ..Layout::default() });
                self.marker("</template>", is_hidden);
            }
        }
    }

    fn user_component(&mut self, element: &mut Element<'a>) {
        let plan = plan_of(element, self.context.arena);
        let (target, props) = (take(&mut plan.target), plan.props.take().unwrap_or_default());
        let slots =
            plan.slots.map(|plan| build_slots(element, plan, self.context, &mut slot_function));
        let context = &mut *self.context;
        let is_dynamic = crate::transform::component::is_dynamic(&target);
        let vnode = [target, props, slots.unwrap_or_default()];
        let rest = ["_parent"].into_iter().chain(self.in_slot.then_some("_scopeId"));
        let rest = context.arena.list(rest.map(|name| context.verbatim(name)));
        if is_dynamic {
            let arguments = [context.verbatim("_push"), context.call(Helper::CreateVNode, vnode)];
            self.call(Helper::SsrRenderVNode, arguments.into_iter().chain(rest));
        } else {
            let html = context.call(Helper::SsrRenderComponent, vnode.into_iter().chain(rest));
            self.statement(self.context.push_call(html));
        }
    }

    fn teleport(&mut self, teleport: &mut Element<'a>) {
        let Some(target) = teleport.valued_prop("to").and_then(Prop::value) else {
            return self.context.error(crate::Code::SsrNoTeleportTarget, teleport.span);
        };
        let is_disabled = match teleport.prop("disabled") {
            Some(Prop::Attribute(_)) => Expr::Bool(true),
            bound => bound.and_then(Prop::value).unwrap_or(Expr::Bool(false)),
        };
        let content = self.function(&["_push"], &mut teleport.children);
        let [push, parent] = ["_push", "_parent"].map(|name| self.context.verbatim(name));
        self.call(Helper::SsrRenderTeleport, [push, content, target, is_disabled, parent]);
    }

    fn suspense(&mut self, suspense: &mut Element<'a>) {
        let Some(plan) = plan_of(suspense, self.context.arena).slots else { return };
        let in_slot = self.in_slot;
        let slots = build_slots(suspense, plan, self.context, &mut |mut slot, context| {
            Writer::new(context, in_slot).function(&[], &mut slot.children)
        });
        self.call(Helper::SsrRenderSuspense, [self.context.verbatim("_push"), slots]);
    }

    fn transition_group(&mut self, group: &mut Element<'a>) {
        let layout = Layout { is_flat: true, drops_comments: true, ..Layout::default() };
        let Some(tag) = group.valued_prop("tag") else {
            return self.children(&mut group.children, Layout { is_fragment: true, ..layout });
        };
        let name = || match tag.value().unwrap_or_default() {
            Expr::String(name) => Part::Markup(name),
            bound => Part::Value(bound),
        };
        self.markup(&["<"]);
        self.part(name());
        plan_of(group, self.context.arena).props.take().into_iter().for_each(|it| self.value(it));
        self.context.options.active_scope_id().inspect(|id| self.markup(&[" ", id]));
        self.markup(&[">"]);
        self.children(&mut group.children, layout);
        self.markup(&["</"]);
        self.part(name());
        self.markup(&[">"]);
    }
}

fn block<'a>(
    nodes: &mut [Node<'a>],
    layout: Layout,
    in_slot: bool,
    context: &mut Context<'a>,
) -> Expr<'a> {
    let mut writer = Writer::new(context, in_slot);
    writer.children(nodes, layout);
    writer.finish()
}

/// A slot that pushes HTML when it is given `_push`, and otherwise returns vnodes.
fn slot_function<'a>(mut slot: SlotContent<'_, 'a>, context: &mut Context<'a>) -> Expr<'a> {
    let html =
        block(&mut slot.children, Layout { is_slot: true, ..Layout::default() }, true, context);
    let vnodes = plan_of(slot.owner, context.arena).vnodes.take();
    let body = context.code(Code::If {
        branches: context.arena.list([(context.verbatim("_push"), html)]),
        otherwise: vnodes.map(|vnodes| context.between("return ", vnodes, "")),
    });
    context.code(Code::SlotFunction {
        params: slot.params,
        body,
        is_non_scoped: slot.is_non_scoped,
    })
}

impl<'a> Context<'a> {
    fn push_call(&self, html: Expr<'a>) -> Expr<'a> {
        self.code(Code::Call("_push", self.arena.list([html])))
    }
}
