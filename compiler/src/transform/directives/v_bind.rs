//! `v-bind:name`, `:name` and `.name`. The form without an argument is a spread of props.

use crate::ast::{Argument, Directive, DirectiveKind, Node, Prop};
use crate::expression::{Expression, Goal};
use crate::ir::{BindKey, Expr, Helper, Key};
use crate::transform::{Context, DirectiveTransform, DirectiveUse, NodeTransform, Place, Step};
use crate::{Code, Diagnostic};

/// Reads `:user-id` as `:user-id="userId"`.
pub struct SameNameShorthand;

impl NodeTransform for SameNameShorthand {
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        _: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        let Node::Element(element) = node else { return Step::Continue };
        for prop in &mut element.props {
            if let Prop::Directive(directive) = prop
                && directive.kind == DirectiveKind::Bind
                && directive.expression.is_none()
                && let Some(code) = implied_value(directive, context)
            {
                let arena = context.arena;
                let value = Expression::new(arena, code, directive.argument_span, Goal::Expression);
                *directive =
                    arena.alloc(Directive { expression: Some(arena.alloc(value)), ..**directive });
            }
        }
        Step::Continue
    }
}

fn implied_value<'a>(directive: &Directive<'a>, context: &mut Context<'a>) -> Option<&'a str> {
    let Argument::Static(name) = directive.argument? else {
        context.error(Code::VBindInvalidSameNameArgument, directive.argument_span);
        return Some("");
    };
    let name = context.arena.camelize(name);
    let can_start =
        |first: char| first.is_ascii_alphabetic() || "_$-".contains(first) || first >= '\u{a0}';
    name.starts_with(can_start).then_some(name)
}

pub struct VBind;

impl DirectiveTransform for VBind {
    fn transform<'a>(&self, usage: &mut DirectiveUse<'_, 'a>, context: &mut Context<'a>) {
        let directive = usage.directive;
        let Some(argument) = directive.argument else { return };
        let Some(value) = directive.expression.filter(|value| !value.is_blank()) else {
            let error = Diagnostic::new(Code::VBindNoExpression, directive.span);
            match directive.expression {
                Some(_) => context.report(error),
                // The argument is no name, so it implies no value, and Vue throws.
                None => context.crash = context.crash.take().or(Some(error)),
            }
            return usage.add_prop(argument.into(), Expr::String(""));
        };
        let key = match argument {
            Argument::Static(name) if directive.modifiers.is_empty() => Key::Static(name),
            _ => modified_key(argument, usage, context),
        };
        usage.add_prop(key, Expr::User(value));
    }
}

/// The key after `.camel`, `.prop` and `.attr`. Vue writes it back into the directive's argument.
fn modified_key<'a>(
    argument: Argument<'a>,
    usage: &mut DirectiveUse<'_, 'a>,
    context: &mut Context<'a>,
) -> Key<'a> {
    let (arena, directive) = (context.arena, usage.directive);
    let has = |modifier| directive.modifiers.contains(&modifier);
    let [prop, attr] = ["prop", "attr"].map(|modifier| has(modifier) && !context.options.ssr);
    let (key, argument) = match argument {
        Argument::Static(name) => {
            let name = if has("camel") { arena.camelize(name) } else { name };
            let name =
                arena.concat(&[if attr { "^" } else { "" }, if prop { "." } else { "" }, name]);
            (Key::Static(name), Argument::Static(name))
        }
        Argument::Dynamic(name) => {
            if has("camel") {
                context.helper(Helper::Camelize);
            }
            // Once `name` has become `name || ""`, Vue no longer sees a scope variable in it.
            let left = arena.alloc(name.clone());
            left.identifiers = if name.is_compound() { name.identifiers } else { &[] };
            let key = arena.alloc(BindKey { name, camel: has("camel"), prop, attr });
            (Key::Bind(key), Argument::Dynamic(left))
        }
    };
    usage.directive = arena.alloc(Directive { argument: Some(argument), ..*directive });
    key
}

impl<'a> From<Argument<'a>> for Key<'a> {
    fn from(argument: Argument<'a>) -> Self {
        match argument {
            Argument::Static(name) => Self::Static(name),
            Argument::Dynamic(name) => Self::Computed(name),
        }
    }
}
