//! Questions about the expressions that a template's author wrote.

use blocktree_compiler::expression::{Access, Expression, Role, Syntax};
use blocktree_compiler::ir::{Expr, Handler};
use oxc_ast::ast::{BinaryOperator, Expression as Tree};

/// The author's code that an expression holds itself.
pub fn code_in<'a>(expr: &Expr<'a>) -> Vec<&'a Expression<'a>> {
    match expr {
        Expr::User(code)
        | Expr::Interpolation(code)
        | Expr::Handler(Handler::Inline(code) | Handler::Forward(code) | Handler::Assign(code)) => {
            vec![code]
        }
        Expr::Conditional(conditional) => {
            conditional.branches.iter().map(|branch| branch.condition).collect()
        }
        Expr::RenderList(list) => vec![list.source],
        Expr::Memo(memo) => vec![memo.dependencies],
        Expr::VNode(call) => {
            call.directives.iter().filter_map(|directive| directive.value).collect()
        }
        _ => Vec::new(),
    }
}

/// The variables from outside that `code` reads, other than through `_ctx`.
pub fn locals<'a>(code: &Expression<'a>) -> impl Iterator<Item = &'a str> {
    let is_outer = |role: Role| role.contains(Role::REFERENCE) && !role.contains(Role::LOCAL);
    code.identifiers
        .iter()
        .filter(move |it| it.access() == Access::Unchanged && is_outer(it.role))
        .map(|it| it.name)
}

pub fn reads_only(code: &Expression<'_>, names: &[&str]) -> bool {
    code.identifiers.iter().all(|it| {
        !it.role.contains(Role::REFERENCE)
            || (it.access() == Access::Unchanged && names.contains(&it.name))
    })
}

fn tree<'a>(code: &Expression<'a>) -> Option<&'a Tree<'a>> {
    if let Syntax::Expression(tree) = code.syntax() {
        Some(tree.get_inner_expression())
    } else {
        None
    }
}

/// Whether the value of `:is` is a slot or a component's name, whichever way its conditions go.
pub fn names_a_component(is: &Expression<'_>) -> bool {
    fn is_name(tree: &Tree<'_>) -> bool {
        match tree.get_inner_expression() {
            Tree::StringLiteral(name) => name.value.starts_with(char::is_uppercase),
            Tree::ConditionalExpression(it) => is_name(&it.consequent) && is_name(&it.alternate),
            _ => false,
        }
    }
    is.text.strip_prefix("$slots.").is_some_and(|slot| slot.chars().all(char::is_alphanumeric))
        || tree(is).is_some_and(is_name)
}

/// Whether each render makes the value anew.
pub fn is_made_anew(value: &Expr<'_>) -> bool {
    let is_literal = |tree: &Tree| {
        tree.is_function() || matches!(tree, Tree::ObjectExpression(_) | Tree::ArrayExpression(_))
    };
    matches!(value, Expr::User(code) if tree(code).is_some_and(is_literal))
}

/// The code that cannot change while a key stays the same: itself, a position in it, and `x` in `JSON.stringify(x)`.
pub fn fixed_by_key<'a>(key: &Expression<'a>, positions: &[&'a str]) -> Vec<&'a str> {
    let whole = key.text.strip_prefix("JSON.stringify(").and_then(|rest| rest.strip_suffix(')'));
    let spelt = positions.iter().filter(|name| tree(key).is_some_and(|tree| spells(tree, name)));
    [key.text].into_iter().chain(whole).chain(spelt.copied()).collect()
}

/// Whether it joins texts of which one is the variable.
fn spells(tree: &Tree<'_>, name: &str) -> bool {
    match tree.get_inner_expression() {
        Tree::TemplateLiteral(template) => template.expressions.iter().any(|it| spells(it, name)),
        Tree::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
            spells(&sum.left, name) || spells(&sum.right, name)
        }
        Tree::CallExpression(call) => matches!(&call.callee, Tree::StaticMemberExpression(method)
            if method.property.name == "toString" && spells(&method.object, name)),
        other => other.is_specific_id(name),
    }
}
