//! The broken code that oxc lets through and Babel refuses, as far as one node shows it.

use oxc_ast::{AstKind, ast as js};
use oxc_span::GetSpan;

use super::parser::in_text;
use super::syntax::is_reserved;

/// Why Babel refuses `node`, which is part of the tree of `text`.
pub(super) fn oversight(node: AstKind<'_>, text: &str) -> Option<&'static str> {
    let from = |offset: u32| text.get(offset as usize..).unwrap_or_default();
    let lacks_arrow =
        |result: &js::TSTypeAnnotation<'_>| !from(in_text(result.span).start).starts_with("=>");
    let (is_wrong, reason) = match node {
        AstKind::ImportMeta(_) => (true, "a template has no `import.meta`"),
        AstKind::Class(class) => {
            (class.is_declaration() && class.id.is_none(), "a class statement needs a name")
        }
        AstKind::ForOfStatement(js::ForOfStatement {
            left: js::ForStatementLeft::VariableDeclaration(variables),
            ..
        }) => (variables.has_init(), "the variable of `for`-`of` takes no value"),
        AstKind::AssignmentExpression(it) => {
            let is_bare = it.left.span().start == it.span.start;
            (is_bare && is_assertion(&it.left), BARE_ASSERTION)
        }
        AstKind::AssignmentTargetWithDefault(it) => {
            let is_bare = it.binding.span().start == it.span.start;
            (is_bare && is_assertion(&it.binding), BARE_ASSERTION)
        }
        AstKind::FormalParameter(it) => (
            it.optional && it.initializer.is_none() && !it.pattern.is_binding_identifier(),
            "a pattern cannot be optional",
        ),
        AstKind::JSDocNullableType(_)
        | AstKind::JSDocNonNullableType(_)
        | AstKind::JSDocUnknownType(_) => (true, "`?` and `!` are not part of a type"),
        AstKind::TSTypeReference(js::TSTypeReference {
            type_name: js::TSTypeName::IdentifierReference(it),
            ..
        }) => (it.name != "const" && is_reserved(&it.name), "a keyword is no type"),
        AstKind::TSFunctionType(it) => (lacks_arrow(&it.return_type), NO_ARROW),
        AstKind::TSConstructorType(it) => (lacks_arrow(&it.return_type), NO_ARROW),
        AstKind::TSTypeLiteral(it) => {
            let run_together = it.members.windows(2).any(|pair| {
                let gap =
                    in_text(pair[0].span()).range().end - 1..in_text(pair[1].span()).range().start;
                text.as_bytes()
                    .get(gap)
                    .is_some_and(|gap| !gap.iter().any(|it| b",;\n\r".contains(it)))
            });
            (run_together, "the members of a type need `,` or `;` between them")
        }
        AstKind::TSInstantiationExpression(it) => (
            from(in_text(it.span).end).trim_start_matches([' ', '\t']).starts_with('%'),
            "`%` cannot follow type arguments",
        ),
        _ => return None,
    };
    is_wrong.then_some(reason)
}

const BARE_ASSERTION: &str = "a type assertion that is assigned to needs brackets";
const NO_ARROW: &str = "the type of a function needs `=>`";

const fn is_assertion(target: &js::AssignmentTarget<'_>) -> bool {
    use js::AssignmentTarget::{TSAsExpression, TSSatisfiesExpression, TSTypeAssertion};
    matches!(target, TSAsExpression(_) | TSSatisfiesExpression(_) | TSTypeAssertion(_))
}
