//! Which names the functions, blocks and loops of an expression bring into scope.

use oxc_ast::ast as js;

use crate::Arena;
use crate::names::{NameMap, Scope};

/// The names in scope during a walk, and the first early error that it met.
pub(super) struct Declarations<'a> {
    pub scope: Scope<'a>,
    pub error: Option<String>,
    /// The names of the parameter list or block that is being read, each with whether it may be
    /// declared only once.
    group: NameMap<'a, bool>,
    is_unique: bool,
}

impl<'a> Declarations<'a> {
    pub fn new(arena: &'a Arena) -> Self {
        Self { scope: Scope::new(arena), error: None, group: NameMap::new(arena), is_unique: true }
    }

    pub fn refuse(&mut self, reason: &str) {
        self.error.get_or_insert_with(|| reason.to_owned());
    }

    pub fn parameters(&mut self, params: &js::FormalParameters<'a>, is_unique: bool) {
        self.group.clear();
        self.is_unique = is_unique;
        let rest = params.rest.iter().map(|rest| &rest.rest.argument);
        params.items.iter().map(|item| &item.pattern).chain(rest).for_each(|it| self.names(it));
    }

    /// The parameter of a `catch`.
    pub fn pattern(&mut self, pattern: &js::BindingPattern<'a>) {
        self.group.clear();
        self.is_unique = true;
        self.names(pattern);
    }

    /// What the statements of a block declare.
    pub fn block(&mut self, statements: &[js::Statement<'a>]) {
        self.group.clear();
        self.statements(statements);
    }

    /// What a function's body declares, which must not clash with its parameters.
    pub fn body(&mut self, (first_param, end): (usize, usize), statements: &[js::Statement<'a>]) {
        self.group.clear();
        for name in &self.scope.names()[first_param..end] {
            self.group.insert(name, false);
        }
        self.statements(statements);
    }

    /// What a loop declares in its header, or a `switch` in its cases, for itself alone.
    pub fn header(&mut self, statement: &js::Statement<'a>) {
        self.group.clear();
        self.nested(statement, false);
    }

    fn statements(&mut self, statements: &[js::Statement<'a>]) {
        for statement in statements {
            let (name, is_unique) = match statement {
                js::Statement::FunctionDeclaration(it) if it.body.is_some() => (&it.id, false),
                js::Statement::ClassDeclaration(it) if !it.declare => (&it.id, true),
                js::Statement::VariableDeclaration(it) if !it.declare => {
                    self.variables(it);
                    continue;
                }
                _ => {
                    self.nested(statement, true);
                    continue;
                }
            };
            self.is_unique = is_unique;
            name.iter().for_each(|binding| self.declare(binding.name.as_str()));
        }
    }

    /// The variables of a loop or `switch`: either each `var`, which outlives it, or the others.
    fn nested(&mut self, statement: &js::Statement<'a>, wants_var: bool) {
        let variables = match statement {
            js::Statement::ForStatement(it) => match &it.init {
                Some(js::ForStatementInit::VariableDeclaration(variables)) => Some(&**variables),
                _ => None,
            },
            js::Statement::ForInStatement(it) => declared_in(&it.left),
            js::Statement::ForOfStatement(it) => declared_in(&it.left),
            js::Statement::SwitchStatement(it) => {
                // Vue lets every variable of a case out into the block, where it clashes with none.
                let outer = std::mem::replace(&mut self.group, NameMap::new(self.scope.arena()));
                it.cases.iter().for_each(|case| self.statements(&case.consequent));
                self.group = outer;
                None
            }
            _ => None,
        };
        if let Some(variables) = variables.filter(|it| it.kind.is_var() == wants_var) {
            self.variables(variables);
        }
    }

    fn variables(&mut self, variables: &js::VariableDeclaration<'a>) {
        self.is_unique = !variables.kind.is_var();
        variables.declarations.iter().for_each(|declarator| self.names(&declarator.id));
    }

    fn names(&mut self, pattern: &js::BindingPattern<'a>) {
        let rest = match pattern {
            js::BindingPattern::BindingIdentifier(it) => return self.declare(it.name.as_str()),
            js::BindingPattern::AssignmentPattern(it) => return self.names(&it.left),
            js::BindingPattern::ObjectPattern(it) => {
                it.properties.iter().for_each(|property| self.names(&property.value));
                &it.rest
            }
            js::BindingPattern::ArrayPattern(it) => {
                it.elements.iter().flatten().for_each(|element| self.names(element));
                &it.rest
            }
        };
        rest.iter().for_each(|rest| self.names(&rest.argument));
    }

    fn declare(&mut self, name: &'a str) {
        self.scope.declare(name);
        let is_unique = self.is_unique;
        if self.group.insert(name, is_unique).is_some_and(|was_unique| *was_unique || is_unique) {
            self.refuse(&format!("`{name}` is declared twice"));
        }
    }
}

fn declared_in<'t, 'a>(
    left: &'t js::ForStatementLeft<'a>,
) -> Option<&'t js::VariableDeclaration<'a>> {
    match left {
        js::ForStatementLeft::VariableDeclaration(variables) => Some(variables),
        _ => None,
    }
}
