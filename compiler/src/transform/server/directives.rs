//! `v-model` and `v-show`, which on a server can only set attributes.

use super::plan_of;
use crate::Code;
use crate::ast::{Attribute, Element, ElementKind, Interpolation, Node, Prop};
use crate::expression::{Expression, Goal};
use crate::ir::server::{self, Part};
use crate::ir::{Expr, Helper, Key, Property};
use crate::limits::with_stack;
use crate::transform::directives::v_model;
use crate::transform::{Context, DirectiveTransform, DirectiveUse};

pub struct VShow;

impl DirectiveTransform for VShow {
    fn transform<'a>(&self, usage: &mut DirectiveUse<'_, 'a>, context: &mut Context<'a>) {
        let span = usage.directive.span;
        let Some(condition) = usage.directive.expression else {
            return context.error(Code::VShowNoExpression, span);
        };
        let hidden = Property { key: Key::Static("display"), value: Expr::String("none"), span };
        let hidden = context.object(context.arena.list([hidden]));
        usage.add_prop(
            Key::Static("style"),
            context.ternary(Expr::User(condition), Expr::Null, hidden),
        );
    }
}

pub struct VModel;

impl DirectiveTransform for VModel {
    fn transform<'a>(&self, usage: &mut DirectiveUse<'_, 'a>, context: &mut Context<'a>) {
        let span = usage.directive.span;
        if usage.element.kind != ElementKind::Element {
            v_model::add_props(usage, context);
            return;
        }
        if !v_model::may_have_another(usage, context) {
            return;
        }
        let tag = usage.element.tag;
        let is_input = tag == "input" || context.options.is_custom(tag);
        let model = usage.directive.expression.unwrap_or_else(|| {
            // Vue checks nothing here, and throws when it comes to print the missing value.
            if tag != "select" && !usage.element.binds_unknown_keys() {
                context.report_crash("`v-model` has nothing to bind", span);
            }
            context.arena.alloc(Expression::new(context.arena, "undefined", span, Goal::Expression))
        });
        match tag {
            _ if is_input => input(model, usage, context),
            "textarea" => {
                check_value(usage.element, context);
                show_as_content(usage.element, model, context);
            }
            "select" => select_options(&mut usage.element.children, model, context),
            _ => context.error(Code::VModelOnInvalidElement, span),
        }
    }
}

/// Replaces the element's children with `{{ expression }}`.
pub fn show_as_content<'a>(
    element: &mut Element<'a>,
    expression: &'a Expression<'a>,
    context: &Context<'a>,
) {
    let interpolation = context.arena.alloc(Interpolation { expression, span: expression.span });
    element.children = context.arena.list([Node::Interpolation(interpolation)]);
}

fn check_value(element: &Element<'_>, context: &mut Context<'_>) {
    if let Some(value) = element.valued_prop("value") {
        context.error(Code::VModelUnnecessaryValue, value.span());
    }
}

fn value_of<'a>(element: &Element<'a>, name: &str) -> Option<Expr<'a>> {
    element.valued_prop(name)?.value()
}

fn input<'a>(
    model: &'a Expression<'a>,
    usage: &mut DirectiveUse<'_, 'a>,
    context: &mut Context<'a>,
) {
    let element = &*usage.element;
    let operands = [Expr::User(model), value_of(element, "value").unwrap_or(Expr::Undefined)];
    match element.valued_prop("type") {
        Some(Prop::Attribute(Attribute { value: Some("radio"), .. })) => {
            usage.add_prop(Key::Static("checked"), context.call(Helper::SsrLooseEqual, operands));
        }
        Some(Prop::Attribute(Attribute { value: Some("file"), .. })) => {
            context.error(Code::VModelOnFileInputElement, usage.directive.span);
        }
        Some(
            kind
            @ (Prop::Directive(_) | Prop::Attribute(Attribute { value: Some("checkbox"), .. })),
        ) => {
            let arguments =
                kind.value().into_iter().chain(operands).chain(value_of(element, "true-value"));
            usage.markup = Some(context.call(Helper::SsrRenderDynamicModel, arguments));
        }
        None if element.binds_unknown_keys() => {}
        _ => {
            check_value(element, context);
            usage.add_prop(Key::Static("value"), Expr::User(model));
        }
    }
}

/// Has each `<option>` among `nodes` decide whether it is `selected`.
fn select_options<'a>(
    nodes: &mut [Node<'a>],
    model: &'a Expression<'a>,
    context: &mut Context<'a>,
) {
    for node in nodes {
        with_stack(|| match node {
            Node::Element(option) if option.tag == "option" => {
                select_option(option, model, context)
            }
            Node::Element(group) if group.tag == "optgroup" => {
                select_options(&mut group.children, model, context)
            }
            Node::For(list) => select_options(&mut list.children, model, context),
            Node::If(chain) => {
                chain
                    .branches
                    .iter_mut()
                    .for_each(|it| select_options(&mut it.children, model, context));
            }
            _ => {}
        });
    }
}

fn select_option<'a>(
    option: &mut Element<'a>,
    model: &'a Expression<'a>,
    context: &mut Context<'a>,
) {
    if option.props.iter().filter_map(|prop| prop.as_attribute()).any(|it| it.name == "selected") {
        return;
    }
    context.helper(Helper::SsrIncludeBooleanAttr);
    let is_list =
        context.code(server::Code::Call("Array.isArray", context.arena.list([Expr::User(model)])));
    let [contains, equals] = [Helper::SsrLooseContain, Helper::SsrLooseEqual].map(|helper| {
        context.call(helper, [Expr::User(model), value_of(option, "value").unwrap_or(Expr::Null)])
    });
    let is_selected = context
        .code(server::Code::Ternary { operands: [is_list, contains, equals], multiline: true });
    let attribute = context.boolean_attribute("selected", is_selected);
    plan_of(option, context.arena).start_tag.push(Part::Value(attribute));
}

impl<'a> Context<'a> {
    /// The attribute if `value` turns it on, or else nothing.
    pub(super) fn boolean_attribute(&mut self, name: &str, value: Expr<'a>) -> Expr<'a> {
        let is_on = self.call(Helper::SsrIncludeBooleanAttr, [value]);
        self.ternary(is_on, Expr::String(self.arena.concat(&[" ", name])), Expr::String(""))
    }
}
