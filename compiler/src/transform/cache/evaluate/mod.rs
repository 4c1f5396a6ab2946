//! Computes constant expressions, for the HTML of a static run.
//!
//! A constant has no variables, so literals and operators are all there is to it. Whatever else it
//! holds gives `None`, and the run then stays a list of cached vnodes.

mod value;

use std::cmp::Ordering;

use oxc_ast::ast as js;

use oxc_syntax::operator::{BinaryOperator, LogicalOperator, UnaryOperator};
pub(super) use value::Value;

use crate::expression::{Expression, Syntax};
use crate::limits::with_stack;
use crate::shared::{is_globally_allowed, operators, order_as_object};

pub(super) fn evaluate(expression: &Expression<'_>) -> Option<Value> {
    if expression.is_compound() {
        // Vue evaluates only the identifiers of such an expression, and joins the results.
        let texts = expression.identifiers.iter().map(|it| Some(global(it.name)?.to_string()));
        return texts.collect::<Option<_>>().map(Value::String);
    }
    match expression.syntax() {
        Syntax::Path(name) => global(name),
        Syntax::Expression(tree) => Evaluator { expression }.value(tree),
        _ => None,
    }
}

fn global(name: &str) -> Option<Value> {
    match name {
        "undefined" => Some(Value::Undefined),
        "NaN" => Some(Value::Number(f64::NAN)),
        "Infinity" => Some(Value::Number(f64::INFINITY)),
        "Math" | "JSON" | "Intl" | "console" => Some(Value::Opaque(format!("[object {name}]"))),
        "arguments" => Some(Value::Opaque("[object Arguments]".into())),
        _ if is_globally_allowed(name) => {
            Some(Value::Function(format!("function {name}() {{ [native code] }}")))
        }
        _ => None,
    }
}

struct Evaluator<'e, 'a> {
    expression: &'e Expression<'a>,
}

impl Evaluator<'_, '_> {
    fn value(&self, tree: &js::Expression<'_>) -> Option<Value> {
        use js::Expression as Js;
        with_stack(|| {
            Some(match tree {
                Js::NullLiteral(_) => Value::Null,
                Js::BooleanLiteral(literal) => Value::Bool(literal.value),
                Js::NumericLiteral(literal) => Value::Number(literal.value),
                Js::StringLiteral(it) if !it.lone_surrogates => Value::String(it.value.to_string()),
                Js::RegExpLiteral(literal) => Value::Opaque(literal.regex.to_string()),
                Js::ArrowFunctionExpression(function) => self.source_text(function.span)?,
                Js::FunctionExpression(function) => self.source_text(function.span)?,
                Js::ClassExpression(class) => self.source_text(class.span)?,
                Js::TemplateLiteral(template) => self.template(template)?,
                Js::ArrayExpression(array) => self.array(array)?,
                Js::ObjectExpression(object) => self.object(object)?,
                Js::ParenthesizedExpression(inner) => self.value(&inner.expression)?,
                Js::SequenceExpression(sequence) => self.value(sequence.expressions.last()?)?,
                Js::ComputedMemberExpression(access) => {
                    self.value(&access.object)?.get(&self.value(&access.expression)?.to_string())?
                }
                Js::UnaryExpression(unary) => {
                    apply_unary(unary.operator, &self.value(&unary.argument)?)?
                }
                Js::BinaryExpression(binary) => apply_binary(
                    binary.operator,
                    &self.value(&binary.left)?,
                    &self.value(&binary.right)?,
                )?,
                Js::LogicalExpression(logical) => {
                    let left = self.value(&logical.left)?;
                    let is_decided = match logical.operator {
                        LogicalOperator::Or => left.is_truthy(),
                        LogicalOperator::And => !left.is_truthy(),
                        LogicalOperator::Coalesce => !left.is_nullish(),
                    };
                    if is_decided { left } else { self.value(&logical.right)? }
                }
                Js::ConditionalExpression(it) => {
                    self.value(if self.value(&it.test)?.is_truthy() {
                        &it.consequent
                    } else {
                        &it.alternate
                    })?
                }
                _ => return None,
            })
        })
    }

    fn source_text(&self, span: oxc_span::Span) -> Option<Value> {
        Some(Value::Function(self.expression.text_at(span)?.to_owned()))
    }

    /// What a getter gives, if it does nothing else.
    fn returned(&self, getter: &js::Expression<'_>) -> Option<Value> {
        let js::Expression::FunctionExpression(function) = getter else { return None };
        match function.body.as_ref()?.statements.as_slice() {
            [] => Some(Value::Undefined),
            [js::Statement::ReturnStatement(it)] => self.value(it.argument.as_ref()?),
            _ => None,
        }
    }

    fn template(&self, template: &js::TemplateLiteral<'_>) -> Option<Value> {
        let mut text = String::new();
        for (index, piece) in template.quasis.iter().enumerate() {
            text += piece.value.cooked.as_ref().filter(|_| !piece.lone_surrogates)?;
            if let Some(substitution) = template.expressions.get(index) {
                text += &self.value(substitution)?.to_string();
            }
        }
        Some(Value::String(text))
    }

    fn array(&self, array: &js::ArrayExpression<'_>) -> Option<Value> {
        let mut items = Vec::new();
        for element in &array.elements {
            match element {
                js::ArrayExpressionElement::Elision(_) => items.push(Value::Undefined),
                js::ArrayExpressionElement::SpreadElement(spread) => {
                    match self.value(&spread.argument)? {
                        Value::Array(spread) => items.extend(spread),
                        _ => return None,
                    }
                }
                _ => items.push(self.value(element.as_expression()?)?),
            }
        }
        Some(Value::Array(items))
    }

    fn object(&self, object: &js::ObjectExpression<'_>) -> Option<Value> {
        let mut entries = Vec::new();
        for property in &object.properties {
            match property {
                js::ObjectPropertyKind::SpreadProperty(spread) => {
                    match self.value(&spread.argument)? {
                        Value::Object(spread) => entries.extend(spread),
                        Value::Array(_) | Value::String(_) => return None,
                        _ => {}
                    }
                }
                js::ObjectPropertyKind::ObjectProperty(property) => {
                    let name = match &property.key {
                        js::PropertyKey::StaticIdentifier(key) => key.name.to_string(),
                        key => self.value(key.as_expression()?)?.to_string(),
                    };
                    let changes_behavior =
                        matches!(&*name, "__proto__" | "toString" | "valueOf" | "toJSON");
                    if changes_behavior {
                        return None;
                    }
                    let value = match property.kind {
                        js::PropertyKind::Init if property.method => {
                            self.source_text(property.span)
                        }
                        js::PropertyKind::Init => self.value(&property.value),
                        js::PropertyKind::Get => self.returned(&property.value),
                        js::PropertyKind::Set => None,
                    };
                    entries.push((name, value?));
                }
            }
        }
        order_as_object(&mut entries);
        Some(Value::Object(entries))
    }
}

fn apply_unary(operator: UnaryOperator, operand: &Value) -> Option<Value> {
    Some(match operator {
        UnaryOperator::LogicalNot => Value::Bool(!operand.is_truthy()),
        UnaryOperator::Typeof => Value::String(operand.type_name().to_owned()),
        UnaryOperator::Void => Value::Undefined,
        _ => Value::Number(operators::unary(operator)?(operand.to_number())),
    })
}

fn apply_binary(operator: BinaryOperator, left: &Value, right: &Value) -> Option<Value> {
    use BinaryOperator as Op;
    if operator == Op::Addition && (left.is_text_like() || right.is_text_like()) {
        return Some(Value::String(format!("{left}{right}")));
    }
    let (a, b) = (left.to_number(), right.to_number());
    let order = match left.is_text_like() && right.is_text_like() {
        true => Some(left.to_string().encode_utf16().cmp(right.to_string().encode_utf16())),
        false => a.partial_cmp(&b),
    };
    let is_equal = match (left, right) {
        _ if left.is_nullish() || right.is_nullish() => left.is_nullish() && right.is_nullish(),
        // Each literal makes an object of its own.
        _ if left.is_object() && right.is_object() => false,
        _ => order == Some(Ordering::Equal),
    };
    let is_same = is_equal && std::mem::discriminant(left) == std::mem::discriminant(right);

    Some(match operator {
        Op::Equality | Op::Inequality => Value::Bool(is_equal == (operator == Op::Equality)),
        Op::StrictEquality | Op::StrictInequality => {
            Value::Bool(is_same == (operator == Op::StrictEquality))
        }
        _ => match operators::comparison(operator) {
            Some(holds) => Value::Bool(order.is_some_and(holds)),
            None => Value::Number(operators::arithmetic(operator)?(a, b)),
        },
    })
}
