//! The syntax errors that oxc's parser leaves to a later pass, and that Vue's parser reports.

use oxc_ast::{AstKind, ast as js};
use oxc_ast_visit::{Visit, walk};
use oxc_syntax::scope::ScopeFlags;

use super::Syntax;
use super::declarations::{bound_names, parameter_names};
use super::oversights::oversight;
use super::parser::Refusal;
use crate::names::NameMap;
use crate::{Arena, List, Span};

/// The first early error in `syntax`.
pub(super) fn check<'a>(
    syntax: Syntax<'a>,
    text: &'a str,
    is_module: bool,
    arena: &'a Arena,
) -> Result<(), Refusal> {
    let mut checker =
        Checker { arena, text, frames: arena.list([]), place: Place::default(), error: None };
    checker.place.is_strict = is_module;
    checker.frame(true, |checker| syntax.visit(checker));
    checker.error.map_or(Ok(()), |reason| Err(Refusal::Syntax(reason, Span::default())))
}

struct Checker<'a> {
    arena: &'a Arena,
    text: &'a str,
    /// The functions and blocks around this point.
    frames: List<'a, Frame<'a>>,
    place: Place<'a>,
    error: Option<String>,
}

struct Frame<'a> {
    is_function: bool,
    names: NameMap<'a, Declared>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Declared {
    /// `let`, `const`, a class, or a parameter that has to be unique while its list is read.
    Unique,
    /// `var` or a parameter.
    Shared,
    /// A function in a block, which only another function may repeat.
    Function,
}

/// What is allowed at one point.
#[derive(Clone, Copy, Default)]
struct Place<'a> {
    /// The innermost label of this function.
    label: Option<&'a Label<'a>>,
    is_strict: bool,
    is_in_class: bool,
    /// It is the value of a class field, which has no `arguments`.
    is_in_field: bool,
    can_break: bool,
    can_continue: bool,
}

struct Label<'a> {
    name: &'a str,
    outer: Option<&'a Label<'a>>,
}

impl<'a> Checker<'a> {
    fn has_label(&self, name: &str) -> bool {
        std::iter::successors(self.place.label, |label| label.outer).any(|label| label.name == name)
    }

    fn jump_to(&mut self, label: Option<&js::LabelIdentifier<'a>>) {
        self.refuse_if(
            label.is_some_and(|it| !self.has_label(it.name.as_str())),
            "there is no such label",
        );
    }

    fn refuse_if(&mut self, is_wrong: bool, reason: &str) {
        if is_wrong && self.error.is_none() {
            self.error = Some(reason.to_owned());
        }
    }

    fn check_name(&mut self, name: &str) {
        self.refuse_if(
            self.place.is_strict && is_strictly_reserved(name),
            "strict code reserves this name",
        );
    }

    fn frame(&mut self, is_function: bool, walk: impl FnOnce(&mut Self)) {
        self.frames.push(Frame { is_function, names: NameMap::new(self.arena) });
        walk(self);
        self.frames.pop();
    }

    fn at(&mut self, place: Place<'a>, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.place, place);
        walk(self);
        self.place = outer;
    }

    fn function(&mut self, is_in_field: bool, walk: impl FnOnce(&mut Self)) {
        let place =
            Place { is_in_field, can_break: false, can_continue: false, label: None, ..self.place };
        self.at(place, |this| this.frame(true, walk));
    }

    /// Declares `name` here. A `var` is also declared in each block up to its function.
    fn declare(&mut self, name: &'a str, kind: Declared, is_hoisted: bool) {
        for frame in self.frames.iter_mut().rev() {
            let kind = if kind == Declared::Function && frame.is_function {
                Declared::Shared
            } else {
                kind
            };
            if frame
                .names
                .insert(name, kind)
                .is_some_and(|old| *old != kind || kind == Declared::Unique)
            {
                self.error.get_or_insert_with(|| format!("`{name}` is declared twice"));
            }
            if frame.is_function || !is_hoisted {
                break;
            }
        }
    }
}

word_set! {
    fn is_strictly_reserved:
    "implements" "interface" "let" "package" "private" "protected" "public" "static" "yield"
}

impl<'a> Visit<'a> for Checker<'a> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        if let Some(reason) = oversight(node, self.text) {
            self.refuse_if(true, reason);
        }
    }

    fn visit_formal_parameters(&mut self, params: &js::FormalParameters<'a>) {
        let is_plain = |it: &js::FormalParameter<'_>| {
            it.pattern.is_binding_identifier() && it.initializer.is_none()
        };
        let may_repeat = params.kind == js::FormalParameterKind::FormalParameter
            && !self.place.is_strict
            && params.rest.is_none()
            && params.items.iter().all(is_plain);
        if !may_repeat {
            self.frame(true, |this| {
                parameter_names(params, &mut |name| this.declare(name, Declared::Unique, false))
            });
        }
        parameter_names(params, &mut |name| self.declare(name, Declared::Shared, false));
        walk::walk_formal_parameters(self, params);
    }

    fn visit_variable_declaration(&mut self, variables: &js::VariableDeclaration<'a>) {
        let is_var = variables.kind.is_var();
        let kind = if is_var { Declared::Shared } else { Declared::Unique };
        for declarator in &variables.declarations {
            bound_names(&declarator.id, &mut |name| self.declare(name, kind, is_var));
        }
        walk::walk_variable_declaration(self, variables);
    }

    fn visit_function(&mut self, function: &js::Function<'a>, flags: ScopeFlags) {
        if let Some(name) = function.id.as_ref().filter(|_| function.is_function_declaration()) {
            let is_strict_block =
                self.place.is_strict && self.frames.last().is_some_and(|it| !it.is_function);
            self.declare(
                name.name.as_str(),
                if is_strict_block { Declared::Unique } else { Declared::Function },
                false,
            );
        }
        self.function(false, |this| walk::walk_function(this, function, flags));
    }

    fn visit_arrow_function_expression(&mut self, arrow: &js::ArrowFunctionExpression<'a>) {
        self.function(self.place.is_in_field, |this| {
            walk::walk_arrow_function_expression(this, arrow)
        });
    }

    fn visit_class(&mut self, class: &js::Class<'a>) {
        if let Some(name) = class.id.as_ref().filter(|_| class.is_declaration()) {
            self.declare(name.name.as_str(), Declared::Unique, false);
        }
        self.at(Place { is_strict: true, is_in_class: true, ..self.place }, |this| {
            walk::walk_class(this, class)
        });
    }

    fn visit_property_definition(&mut self, field: &js::PropertyDefinition<'a>) {
        self.visit_property_key(&field.key);
        field
            .value
            .iter()
            .for_each(|value| self.function(true, |this| this.visit_expression(value)));
    }

    fn visit_catch_clause(&mut self, clause: &js::CatchClause<'a>) {
        self.frame(false, |this| {
            if let Some(param) = &clause.param {
                let kind = if param.pattern.is_binding_identifier() {
                    Declared::Shared
                } else {
                    Declared::Unique
                };
                bound_names(&param.pattern, &mut |name| this.declare(name, kind, false));
                this.visit_catch_parameter(param);
            }
            this.visit_statements(&clause.body.body);
        });
    }

    fn visit_block_statement(&mut self, block: &js::BlockStatement<'a>) {
        self.frame(false, |this| walk::walk_block_statement(this, block));
    }

    fn visit_statement(&mut self, statement: &js::Statement<'a>) {
        let walk = |this: &mut Self| walk::walk_statement(this, statement);
        let Place { can_break, can_continue, .. } = self.place;
        match statement {
            js::Statement::BreakStatement(it) if it.label.is_some() => {
                self.jump_to(it.label.as_ref())
            }
            js::Statement::ContinueStatement(it) if it.label.is_some() && can_continue => {
                self.jump_to(it.label.as_ref())
            }
            js::Statement::BreakStatement(_) => {
                self.refuse_if(!can_break, "there is nothing to break out of")
            }
            js::Statement::ContinueStatement(_) => {
                self.refuse_if(!can_continue, "there is no loop to continue")
            }
            js::Statement::LabeledStatement(it) => {
                let label = self
                    .arena
                    .alloc(Label { name: it.label.name.as_str(), outer: self.place.label });
                self.refuse_if(self.has_label(label.name), "a label is used inside itself");
                self.at(Place { label: Some(label), ..self.place }, walk);
            }
            _ if statement.is_iteration_statement()
                || matches!(statement, js::Statement::SwitchStatement(_)) =>
            {
                let can_continue = can_continue || statement.is_iteration_statement();
                self.at(Place { can_break: true, can_continue, ..self.place }, |this| {
                    this.frame(false, walk)
                });
            }
            _ if statement.is_module_declaration() => {
                self.refuse_if(true, "a template cannot import or export")
            }
            _ => walk(self),
        }
    }

    fn visit_identifier_reference(&mut self, reference: &js::IdentifierReference<'a>) {
        self.refuse_if(
            self.place.is_in_field && reference.name == "arguments",
            "a class field has no `arguments`",
        );
        self.check_name(reference.name.as_str());
    }

    fn visit_binding_identifier(&mut self, binding: &js::BindingIdentifier<'a>) {
        self.check_name(binding.name.as_str());
    }

    fn visit_numeric_literal(&mut self, number: &js::NumericLiteral<'a>) {
        let is_octal = number
            .raw
            .as_ref()
            .is_some_and(|raw| matches!(raw.as_bytes(), [b'0', b'0'..=b'9', ..]));
        self.refuse_if(
            self.place.is_strict && is_octal,
            "strict code cannot have a number with a leading zero",
        );
    }

    fn visit_ts_type(&mut self, annotation: &js::TSType<'a>) {
        self.frame(true, |this| walk::walk_ts_type(this, annotation));
    }

    fn visit_private_identifier(&mut self, _: &js::PrivateIdentifier<'a>) {
        self.refuse_if(!self.place.is_in_class, "a private name needs a class around it");
    }
}
