//! The names that Vue takes the functions, blocks and loops of an expression to declare.

use oxc_ast::ast as js;

/// Gets each name that is found.
type Declare<'d, 'a> = dyn FnMut(&'a str) + 'd;

pub(super) fn bound_names<'a>(pattern: &js::BindingPattern<'a>, declare: &mut Declare<'_, 'a>) {
    let rest = match pattern {
        js::BindingPattern::BindingIdentifier(it) => return declare(it.name.as_str()),
        js::BindingPattern::AssignmentPattern(it) => return bound_names(&it.left, declare),
        js::BindingPattern::ObjectPattern(it) => {
            it.properties.iter().for_each(|property| bound_names(&property.value, declare));
            &it.rest
        }
        js::BindingPattern::ArrayPattern(it) => {
            it.elements.iter().flatten().for_each(|element| bound_names(element, declare));
            &it.rest
        }
    };
    rest.iter().for_each(|rest| bound_names(&rest.argument, declare));
}

pub(super) fn parameter_names<'a>(
    params: &js::FormalParameters<'a>,
    declare: &mut Declare<'_, 'a>,
) {
    let rest = params.rest.iter().map(|rest| &rest.rest.argument);
    params
        .items
        .iter()
        .map(|item| &item.pattern)
        .chain(rest)
        .for_each(|it| bound_names(it, declare));
}

/// What the statements of a block declare for the whole block.
pub(super) fn block_names<'a>(statements: &[js::Statement<'a>], declare: &mut Declare<'_, 'a>) {
    for statement in statements {
        match statement {
            js::Statement::FunctionDeclaration(it) if it.body.is_some() => {
                it.id.iter().for_each(|id| declare(id.name.as_str()));
            }
            js::Statement::ClassDeclaration(it) if !it.declare => {
                it.id.iter().for_each(|id| declare(id.name.as_str()));
            }
            js::Statement::VariableDeclaration(it) if !it.declare => variable_names(it, declare),
            _ => header_names(statement, true, declare),
        }
    }
}

/// What a loop declares with `var`, which outlives it, or else what it declares for itself. All that
/// a `switch` declares counts both ways.
pub(super) fn header_names<'a>(
    statement: &js::Statement<'a>,
    wants_var: bool,
    declare: &mut Declare<'_, 'a>,
) {
    let variables = match statement {
        js::Statement::ForStatement(it) => match &it.init {
            Some(js::ForStatementInit::VariableDeclaration(variables)) => variables,
            _ => return,
        },
        js::Statement::ForInStatement(it) => match &it.left {
            js::ForStatementLeft::VariableDeclaration(variables) => variables,
            _ => return,
        },
        js::Statement::ForOfStatement(it) => match &it.left {
            js::ForStatementLeft::VariableDeclaration(variables) => variables,
            _ => return,
        },
        js::Statement::SwitchStatement(it) => {
            return it.cases.iter().for_each(|case| block_names(&case.consequent, declare));
        }
        _ => return,
    };
    if variables.kind.is_var() == wants_var {
        variable_names(variables, declare);
    }
}

fn variable_names<'a>(variables: &js::VariableDeclaration<'a>, declare: &mut Declare<'_, 'a>) {
    variables.declarations.iter().for_each(|declarator| bound_names(&declarator.id, declare));
}
