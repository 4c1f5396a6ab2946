//! Vue 2's `value | filter(argument)`, which becomes `_filter_filter(value,argument)`.

use super::{Context, NodeTransform, Place, Step};
use crate::Compat;
use crate::ast::{Directive, DirectiveKind, Node, Prop};
use crate::expression::{Expression, Goal};
use crate::ir::{Asset, AssetKind};
use crate::shared::{is_word_byte, js_trim};

pub(super) struct Filters;

impl NodeTransform for Filters {
    #[inline]
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        _: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        if context.options.keeps(Compat::FILTERS) {
            rewrite_node(node, context);
        }
        Step::Continue
    }
}

#[cold]
fn rewrite_node<'a>(node: &mut Node<'a>, context: &mut Context<'a>) {
    match node {
        Node::Interpolation(it) => it.expression = rewrite(it.expression, context),
        Node::Element(element) => {
            for prop in &mut element.props {
                if let Prop::Directive(directive) = prop
                    && directive.kind != DirectiveKind::For
                {
                    let expression = directive.expression.map(|it| rewrite(it, context));
                    *directive = context.arena.alloc(Directive { expression, ..**directive });
                }
            }
        }
        _ => {}
    }
}

fn rewrite<'a>(expression: &'a Expression<'a>, context: &mut Context<'a>) -> &'a Expression<'a> {
    let parts = split_at_pipes(expression.text);
    let [value, filters @ ..] = &*parts else { return expression };
    if filters.is_empty() || expression.is_compound() {
        return expression;
    }
    context.uses_compat(Compat::FILTERS, expression.span);
    let calls = filters.iter().map(|&filter| filter.split_once('(').unwrap_or((filter, ")")));
    let mut code = String::new();
    for (name, _) in calls.clone().rev() {
        Asset { kind: AssetKind::Filter, name, maybe_self: false }.push_variable(&mut code);
        code.push('(');
    }
    code.push_str(value);
    for (name, arguments) in calls {
        context.asset(AssetKind::Filter, name, false);
        code.extend([if arguments == ")" { "" } else { "," }, arguments]);
    }
    let goal = if expression.goal == Goal::Params { Goal::Params } else { Goal::Expression };
    let arena = context.arena;
    arena.alloc(Expression::new(arena, arena.keep(code.into()), expression.span, goal))
}

/// The trimmed pieces between each `|` that stands alone, outside quotes and brackets.
fn split_at_pipes(code: &str) -> Vec<&str> {
    let bytes = code.as_bytes();
    let mut parts = Vec::new();
    let mut quote = None;
    let mut depths = [0_i32; 3];
    let (mut start, mut previous, mut last_visible) = (0, 0, 0);
    for (at, &byte) in bytes.iter().enumerate() {
        match (quote, byte) {
            (Some(open), _) if byte == open && previous != b'\\' => quote = None,
            (Some(_), _) => {}
            (None, b'|')
                if previous != b'|' && bytes.get(at + 1) != Some(&b'|') && depths == [0; 3] =>
            {
                parts.push(js_trim(&code[start..at]));
                start = at + 1;
            }
            (None, b'"' | b'\'' | b'`') => quote = Some(byte),
            (None, b'/') if !is_word_byte(last_visible) && !b").+-$]".contains(&last_visible) => {
                quote = Some(byte);
            }
            (None, _) => {
                if let Some(bracket) = b"([{)]}".iter().position(|&it| it == byte) {
                    depths[bracket % 3] += if bracket < 3 { 1 } else { -1 };
                }
            }
        }
        previous = byte;
        last_visible = if byte == b' ' { last_visible } else { byte };
    }
    parts.push(js_trim(&code[start..]));
    parts
}
