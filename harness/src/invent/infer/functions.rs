//! The template's own functions: their parameters and their statements.

use blocktree_compiler::limits::with_stack;
use blocktree_runtime::program::{ExprKind, FunctionCode, Local, Pattern, Statement};

use super::{Flow, Followed, Walker, either, list_of};
use crate::invent::place::Uses;

impl<'p> Walker<'p> {
    /// Follows one call of a function.
    pub(super) fn function(
        &mut self,
        code: &'p FunctionCode<'p>,
        arguments: &[Flow<'p>],
    ) -> Followed<'p> {
        self.in_frame(code, arguments, |this| match code.body {
            [Statement::Return(result)] => this.follow(result),
            body => this.statements(body).into(),
        })
    }

    pub(super) fn in_frame<T>(
        &mut self,
        code: &'p FunctionCode<'p>,
        arguments: &[Flow<'p>],
        follow: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.frames.push(self.slots.len());
        self.slots.resize(self.slots.len() + code.slots as usize, Flow::new());
        for (index, parameter) in code.parameters.iter().enumerate() {
            self.bind(parameter, arguments.get(index).unwrap_or(&Flow::new()));
        }
        let result = follow(self);
        self.frames.pop();
        result
    }

    pub(super) fn local(&mut self, Local { depth, slot }: Local) -> &mut Flow<'p> {
        &mut self.slots[self.frames[self.frames.len() - 1 - depth as usize] + slot as usize]
    }

    /// Follows statements, and gives what they return.
    pub(super) fn statements(
        &mut self,
        statements: impl IntoIterator<Item = &'p Statement<'p>>,
    ) -> Flow<'p> {
        statements.into_iter().fold(Flow::new(), |all, statement| {
            either(all, with_stack(|| self.statement(statement)))
        })
    }

    fn statement(&mut self, statement: &'p Statement<'p>) -> Flow<'p> {
        match statement {
            Statement::Return(result) => self.flow(result),
            Statement::Expression(expr) | Statement::Throw(expr) => {
                self.flow(expr);
                Flow::new()
            }
            Statement::Break | Statement::Continue => Flow::new(),
            Statement::Block(inner) => self.statements(*inner),
            Statement::If { test, consequent, alternate } => {
                self.tested(test);
                self.statements([*consequent, *alternate])
            }
            Statement::Loop { test, update, body, .. } => {
                self.tested(test);
                self.flow(update);
                self.statements([*body])
            }
            Statement::ForEach { target, source, body, keys } => {
                let source = self.used(source, if *keys { Uses::DICTIONARY } else { Uses::LIST });
                let item = if *keys { Flow::new() } else { self.items(&source) };
                self.bind(target, &item);
                self.statements([*body])
            }
            Statement::Switch { discriminant, cases } => {
                let value = self.flow(discriminant);
                for test in cases.iter().filter_map(|(test, _)| test.as_ref()) {
                    let case = self.flow(test);
                    self.equality(&value, &case);
                }
                self.statements(cases.iter().map(|(_, body)| body))
            }
        }
    }

    pub(super) fn bind(&mut self, pattern: &'p Pattern<'p>, value: &Flow<'p>) {
        with_stack(|| match pattern {
            Pattern::Slot(slot) => *self.local(Local { depth: 0, slot: *slot }) = value.clone(),
            Pattern::Reference(target) => {
                self.flow(target);
                self.assign(target, value.clone());
            }
            Pattern::Ignore => {}
            Pattern::Rest(inner) => self.bind(inner, &list_of(value.clone())),
            Pattern::Default(inner, default) => {
                let default = self.flow(default);
                self.bind(inner, &either(value.clone(), default));
            }
            Pattern::Array(parts) => {
                self.note(value, Uses::LIST);
                let item = self.items(value);
                parts.iter().for_each(|part| self.bind(part, &item));
            }
            Pattern::Object(entries) => {
                self.note(value, Uses::OBJECT);
                for (key, inner) in *entries {
                    let part = match key.as_ref().map(|key| (key, key.kind)) {
                        Some((_, ExprKind::String(name))) => self.member(value, name),
                        Some((key, _)) => {
                            let key = self.used(key, Uses::SHOWN);
                            self.lookup(value, &key)
                        }
                        None => value.clone(),
                    };
                    self.bind(inner, &part);
                }
            }
        });
    }
}
