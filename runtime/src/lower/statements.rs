//! Lowers statements.
//!
//! A variable has one slot for each call of its function. To an inner function it is `undefined` before its declaration.

use oxc_ast::ast as js;
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

use super::Lowerer;
use super::script::Script;
use crate::program::{Expr, ExprKind, Pattern, Statement};

const NOTHING: Statement<'_> = Statement::Block(&[]);

impl<'a> Lowerer<'a> {
    pub(super) fn function_body(
        &mut self,
        statements: &[js::Statement<'_>],
        script: Script<'_>,
    ) -> &'a [Statement<'a>] {
        self.hoist_vars(statements);
        self.body(statements, script)
    }

    /// Declares each `var` of a function, unless a parameter or another `var` has its name.
    pub(super) fn hoist_vars(&mut self, statements: &[js::Statement<'_>]) {
        statements.iter().for_each(|statement| Vars(self).visit_statement(statement));
    }

    /// The statements of a function or a block. Functions are defined first, as in JavaScript.
    fn body(
        &mut self,
        statements: &[js::Statement<'_>],
        script: Script<'_>,
    ) -> &'a [Statement<'a>] {
        self.scope(|this| this.body_in_scope(statements, script))
    }

    pub(super) fn body_in_scope(
        &mut self,
        statements: &[js::Statement<'_>],
        script: Script<'_>,
    ) -> &'a [Statement<'a>] {
        self.declare_in(statements, script);
        // They are lowered in the order of the text, since a function may use what is declared before it.
        let mut lowered: Vec<_> = statements
            .iter()
            .map(|statement| (statement, self.statement(statement, script)))
            .collect();
        lowered.sort_by_key(|(statement, _)| {
            !matches!(declaration_in(statement), Some(js::Declaration::FunctionDeclaration(_)))
        });
        self.each(&lowered, |_, &(_, statement)| statement)
    }

    fn declare_in(&mut self, statements: &[js::Statement<'_>], script: Script<'_>) {
        for statement in statements {
            self.at_node(statement.span(), script, |this| {
                match (statement, declaration_in(statement)) {
                    (js::Statement::ImportDeclaration(import), _) => this.declare_imports(import),
                    (_, Some(js::Declaration::VariableDeclaration(declaration))) => {
                        this.declare_variables(declaration)
                    }
                    (_, Some(js::Declaration::FunctionDeclaration(function)))
                        if let Some(id) = &function.id =>
                    {
                        this.declare(&id.name);
                    }
                    _ => {}
                }
            });
        }
    }

    fn declare_variables(&mut self, declaration: &js::VariableDeclaration<'_>) {
        let first = self.variables.len();
        for declarator in declaration.declarations.iter().filter(|_| !declaration.kind.is_var()) {
            self.declare_all(&declarator.id);
        }
        for variable in &mut self.variables[first..] {
            (variable.is_const, variable.is_pending) = (declaration.kind.is_const(), true);
        }
    }

    fn boxed_statement(
        &mut self,
        statement: &js::Statement<'_>,
        script: Script<'_>,
    ) -> &'a Statement<'a> {
        self.arena.alloc(self.statement(statement, script))
    }

    fn statement(&mut self, statement: &js::Statement<'_>, script: Script<'_>) -> Statement<'a> {
        use js::Statement as Js;
        self.at_node(statement.span(), script, |this| match statement {
            Js::ExpressionStatement(statement) => {
                Statement::Expression(this.script(&statement.expression, script))
            }
            Js::ReturnStatement(statement) => Statement::Return(this.script_or(
                statement.argument.as_ref(),
                ExprKind::Undefined,
                script,
            )),
            Js::ThrowStatement(statement) => {
                Statement::Throw(this.script(&statement.argument, script))
            }
            Js::BreakStatement(statement) if statement.label.is_none() => Statement::Break,
            Js::ContinueStatement(statement) if statement.label.is_none() => Statement::Continue,
            Js::BlockStatement(block) => Statement::Block(this.body(&block.body, script)),
            Js::IfStatement(statement) => Statement::If {
                test: this.script(&statement.test, script),
                consequent: this.boxed_statement(&statement.consequent, script),
                alternate: statement
                    .alternate
                    .as_ref()
                    .map_or(&NOTHING, |alternate| this.boxed_statement(alternate, script)),
            },
            _ if let Some(js::Declaration::VariableDeclaration(declaration)) =
                declaration_in(statement) =>
            {
                this.declaration(declaration, script)
            }
            _ if let Some(js::Declaration::FunctionDeclaration(function)) =
                declaration_in(statement)
                && let Some(id) = &function.id =>
            {
                let value = this.function(function, script);
                Statement::Expression(this.assignment(this.declared(&id.name), this.expr(value)))
            }
            Js::ExportDefaultDeclaration(export) => Statement::Return(match &export.declaration {
                js::ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                    let function = this.function(function, script);
                    this.expr(function)
                }
                other => this.script_or(
                    other.as_expression(),
                    ExprKind::Unsupported("this default export"),
                    script,
                ),
            }),
            Js::WithStatement(with)
                if matches!(this.script(&with.object, script).kind, ExprKind::This) =>
            {
                let outer = std::mem::replace(&mut this.is_in_with, true);
                let body = this.statement(&with.body, script);
                this.is_in_with = outer;
                body
            }
            Js::WhileStatement(it) => this.repeat(Some(&it.test), None, &it.body, true, script),
            Js::DoWhileStatement(it) => this.repeat(Some(&it.test), None, &it.body, false, script),
            Js::ForStatement(it) => this.loop_scope(|this| this.for_loop(it, script)),
            Js::ForOfStatement(it) if !it.r#await => {
                this.for_each(&it.left, &it.right, &it.body, false, script)
            }
            Js::ForInStatement(it) => this.for_each(&it.left, &it.right, &it.body, true, script),
            Js::SwitchStatement(switch) => this.scope(|this| this.switch(switch, script)),
            Js::ExportNamedDeclaration(export)
                if export.specifiers.iter().all(|it| it.local.name() == it.exported.name()) =>
            {
                NOTHING
            }
            Js::EmptyStatement(_)
            | Js::ImportDeclaration(_)
            | Js::DebuggerStatement(_)
            | Js::TSTypeAliasDeclaration(_)
            | Js::TSInterfaceDeclaration(_) => NOTHING,
            _ => Statement::Expression(this.expr(ExprKind::Unsupported("this kind of statement"))),
        })
    }

    fn script_or(
        &mut self,
        tree: Option<&js::Expression<'_>>,
        default: ExprKind<'a>,
        script: Script<'_>,
    ) -> Expr<'a> {
        tree.map_or(self.expr(default), |tree| self.script(tree, script))
    }

    fn declaration(
        &mut self,
        declaration: &js::VariableDeclaration<'_>,
        script: Script<'_>,
    ) -> Statement<'a> {
        if declaration.declare || declaration.kind.is_using() {
            return Statement::Expression(self.expr(ExprKind::Unsupported("this declaration")));
        }
        Statement::Block(self.each(&declaration.declarations, |this, declarator| {
            let value = this.script_or(declarator.init.as_ref(), ExprKind::Undefined, script);
            let is_alias =
                declaration.kind.is_const() && this.declare_aliases(&declarator.id, value);
            let target = this.binding(&declarator.id, script);
            if is_alias || (declaration.kind.is_var() && declarator.init.is_none()) {
                return NOTHING;
            }
            Statement::Expression(this.assignment(target, value))
        }))
    }

    fn loop_scope<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let was_in_loop = std::mem::replace(&mut self.is_in_loop, true);
        let lowered = self.scope(lower);
        self.is_in_loop = was_in_loop;
        lowered
    }

    fn repeat(
        &mut self,
        test: Option<&js::Expression<'_>>,
        update: Option<&js::Expression<'_>>,
        body: &js::Statement<'_>,
        test_first: bool,
        script: Script<'_>,
    ) -> Statement<'a> {
        Statement::Loop {
            test: self.arena.alloc(self.script_or(test, ExprKind::Boolean(true), script)),
            update: self.arena.alloc(self.script_or(update, ExprKind::Undefined, script)),
            body: self.loop_scope(|this| this.boxed_statement(body, script)),
            test_first,
        }
    }

    fn for_loop(&mut self, statement: &js::ForStatement<'_>, script: Script<'_>) -> Statement<'a> {
        let start = match &statement.init {
            Some(js::ForStatementInit::VariableDeclaration(declaration)) => {
                self.declare_variables(declaration);
                self.declaration(declaration, script)
            }
            Some(init) => Statement::Expression(self.script(init.to_expression(), script)),
            None => NOTHING,
        };
        let repeat = self.repeat(
            statement.test.as_ref(),
            statement.update.as_ref(),
            &statement.body,
            true,
            script,
        );
        Statement::Block(self.slice(&[start, repeat]))
    }

    fn for_each(
        &mut self,
        left: &js::ForStatementLeft<'_>,
        right: &js::Expression<'_>,
        body: &js::Statement<'_>,
        keys: bool,
        script: Script<'_>,
    ) -> Statement<'a> {
        let source = self.script(right, script);
        self.loop_scope(|this| {
            let target = if let js::ForStatementLeft::VariableDeclaration(declaration) = left {
                this.declare_variables(declaration);
                declaration
                    .declarations
                    .first()
                    .map_or(Pattern::Ignore, |declarator| this.binding(&declarator.id, script))
            } else {
                this.target(left.to_assignment_target(), script)
            };
            Statement::ForEach {
                target: this.boxed(target),
                source,
                body: this.boxed_statement(body, script),
                keys,
            }
        })
    }

    fn switch(&mut self, switch: &js::SwitchStatement<'_>, script: Script<'_>) -> Statement<'a> {
        let mut statements = switch.cases.iter().flat_map(|case| &case.consequent);
        if statements.any(|it| matches!(it, js::Statement::FunctionDeclaration(_))) {
            return Statement::Expression(
                self.expr(ExprKind::Unsupported("a function in a `case`")),
            );
        }
        let discriminant = self.script(&switch.discriminant, script);
        switch.cases.iter().for_each(|case| self.declare_in(&case.consequent, script));
        let cases =
            self.each(&switch.cases, |this, case| {
                let test = case.test.as_ref().map(|test| this.script(test, script));
                (
                    test,
                    Statement::Block(this.each(&case.consequent, |this, statement| {
                        this.statement(statement, script)
                    })),
                )
            });
        Statement::Switch { discriminant, cases }
    }
}

/// What a statement declares, whether it exports that or not.
fn declaration_in<'s, 't>(statement: &'s js::Statement<'t>) -> Option<&'s js::Declaration<'t>> {
    match statement {
        js::Statement::ExportDeclaration(export) => Some(&export.declaration),
        _ => statement.as_declaration(),
    }
}

/// Finds the `var`s of one function.
struct Vars<'v, 'a>(&'v mut Lowerer<'a>);

impl<'t> Visit<'t> for Vars<'_, '_> {
    fn visit_statement(&mut self, statement: &js::Statement<'t>) {
        if !matches!(declaration_in(statement), Some(js::Declaration::FunctionDeclaration(_))) {
            crate::limits::with_stack(|| walk::walk_statement(self, statement));
        }
    }

    fn visit_expression(&mut self, _: &js::Expression<'t>) {}

    fn visit_variable_declaration(&mut self, declaration: &js::VariableDeclaration<'t>) {
        let declarators = declaration.declarations.iter().filter(|_| declaration.kind.is_var());
        for id in declarators.flat_map(|declarator| declarator.id.get_binding_identifiers()) {
            if self.0.find(&id.name).is_none_or(|known| known.frame + 1 < self.0.frames.len()) {
                self.0.declare(&id.name);
            }
        }
    }
}
