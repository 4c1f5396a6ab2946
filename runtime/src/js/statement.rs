//! Executes statements.

use super::{Frame, Value, Vm};
use crate::program::Statement;
use crate::{Eval, Failure, FailureKind};

/// How a statement ended.
pub(super) enum Flow<'a> {
    Next,
    Break,
    Continue,
    Return(Value<'a>),
}

impl<'a> Vm<'a> {
    pub(super) fn execute_all(
        &self,
        statements: impl IntoIterator<Item = &'a Statement<'a>>,
        frame: &'a Frame<'a>,
    ) -> Eval<Flow<'a>> {
        for statement in statements {
            match self.execute(statement, frame)? {
                Flow::Next => {}
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    fn execute(&self, statement: &'a Statement<'a>, frame: &'a Frame<'a>) -> Eval<Flow<'a>> {
        if self.stack.is_low() {
            return self.deeper(|| self.execute(statement, frame));
        }
        match statement {
            Statement::Expression(expr) => self.eval(expr, frame).map(|_| Flow::Next),
            Statement::Return(expr) => self.eval(expr, frame).map(Flow::Return),
            Statement::Throw(expr) => {
                let thrown = self.eval(expr, frame)?;
                Err(Failure::new(FailureKind::Throw, format!("{thrown:?}")).at(expr.location))
            }
            Statement::Break => Ok(Flow::Break),
            Statement::Continue => Ok(Flow::Continue),
            Statement::Block(statements) => self.execute_all(*statements, frame),
            Statement::If { test, consequent, alternate } => self.execute_all(
                [if self.eval_test(test, frame)? { *consequent } else { *alternate }],
                frame,
            ),
            Statement::Loop { test, update, body, test_first } => {
                let mut skip_test = !test_first;
                while std::mem::take(&mut skip_test) || self.eval_test(test, frame)? {
                    if let Some(end) = self
                        .execute_iteration(body, frame)
                        .map_err(|failure| failure.at(test.location))?
                    {
                        return Ok(end);
                    }
                    self.eval(update, frame)?;
                }
                Ok(Flow::Next)
            }
            Statement::ForEach { target, source, body, keys } => {
                let mut items = Vec::new();
                let mut add = |item| {
                    items.push(item);
                    Ok(())
                };
                match self.eval(source, frame)? {
                    object if *keys => {
                        self.for_each_entry(object, |key, _| add(Value::String(&key.name.text)))?
                    }
                    iterable => self.iterate(iterable, add)?,
                }
                for item in items {
                    self.bind(target, item, frame)?;
                    if let Some(end) = self.execute_iteration(body, frame)? {
                        return Ok(end);
                    }
                }
                Ok(Flow::Next)
            }
            Statement::Switch { discriminant, cases } => {
                let value = self.eval(discriminant, frame)?;
                let mut first =
                    cases.iter().position(|(test, _)| test.is_none()).unwrap_or(cases.len());
                for (index, (test, _)) in cases.iter().enumerate() {
                    if let Some(test) = test
                        && self.eval(test, frame)?.strict_equals(value)
                    {
                        first = index;
                        break;
                    }
                }
                let flow = self.execute_all(cases[first..].iter().map(|(_, body)| body), frame)?;
                Ok(if matches!(flow, Flow::Break) { Flow::Next } else { flow })
            }
        }
    }

    /// Runs a loop's body once. If that ends the loop, returns how the loop ends.
    fn execute_iteration(
        &self,
        body: &'a Statement<'a>,
        frame: &'a Frame<'a>,
    ) -> Eval<Option<Flow<'a>>> {
        self.spend(1)?;
        Ok(match self.execute_all([body], frame)? {
            Flow::Next | Flow::Continue => None,
            Flow::Break => Some(Flow::Next),
            flow @ Flow::Return(_) => Some(flow),
        })
    }
}
