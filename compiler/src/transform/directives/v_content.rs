//! `v-html` and `v-text`, which replace an element's children.

use crate::Code;
use crate::expression::Expression;
use crate::ir::{ConstantType, Expr, Helper, Key};
use crate::transform::{Context, DirectiveTransform, DirectiveUse};

pub struct VHtml;

impl DirectiveTransform for VHtml {
    fn transform<'a>(&self, usage: &mut DirectiveUse<'_, 'a>, context: &mut Context<'a>) {
        let html = content(usage, Code::VHtmlNoExpression, Code::VHtmlWithChildren, context);
        usage.add_prop(Key::Static("innerHTML"), html.map_or(Expr::String(""), Expr::User));
    }
}

pub struct VText;

impl DirectiveTransform for VText {
    fn transform<'a>(&self, usage: &mut DirectiveUse<'_, 'a>, context: &mut Context<'a>) {
        let text = match content(usage, Code::VTextNoExpression, Code::VTextWithChildren, context) {
            Some(value) if value.constant_type() > ConstantType::NotConstant => Expr::User(value),
            Some(value) => context.call(Helper::ToDisplayString, [Expr::User(value)]),
            None => Expr::String(""),
        };
        usage.add_prop(Key::Static("textContent"), text);
    }
}

/// The directive's value, once the element has been emptied for it.
fn content<'a>(
    usage: &mut DirectiveUse<'_, 'a>,
    no_value: Code,
    has_children: Code,
    context: &mut Context<'a>,
) -> Option<&'a Expression<'a>> {
    if usage.directive.expression.is_none() {
        context.error(no_value, usage.directive.span);
    }
    if !usage.element.children.is_empty() {
        context.error(has_children, usage.directive.span);
        usage.element.children.clear();
    }
    usage.directive.expression
}
