//! Assignment and destructuring.

use std::cell::Cell;

use super::eval::{context, not_defined};
use super::literal::Arguments;
use super::operators::short_circuits;
use super::{Frame, Value, Vm};
use crate::program::{Change, Expr, ExprKind, Pattern};
use crate::{Eval, Failure};

/// Something that can be assigned to, with its object and key already evaluated.
#[derive(Clone, Copy)]
enum Reference<'a> {
    Variable(&'a Cell<Value<'a>>),
    Property(Value<'a>, &'a str),
}

impl<'a> Vm<'a> {
    pub(super) fn eval_assignment(
        &self,
        target: &'a Pattern<'a>,
        value: &'a Expr<'a>,
        frame: &'a Frame<'a>,
    ) -> Eval<Value<'a>> {
        let reference = if let Pattern::Reference(target) = target {
            Some(self.reference(target, frame)?)
        } else {
            None
        };
        let value = self.eval(value, frame)?;
        if let Pattern::Reference(target) = target {
            self.note_writer(target);
        }
        match reference {
            Some(reference) => self.write(reference, value)?,
            None => self.bind(target, value, frame)?,
        }
        Ok(value)
    }

    pub(super) fn eval_modification(
        &self,
        target: &'a Expr<'a>,
        change: Change<'a>,
        frame: &'a Frame<'a>,
    ) -> Eval<Value<'a>> {
        let reference = self.reference(target, frame)?;
        let old = match reference {
            Reference::Variable(variable) => variable.get(),
            Reference::Property(object, name) => self.get(object, name)?,
        };
        let new = match change {
            Change::Binary(operator, right) => {
                self.binary(operator, old, self.eval(right, frame)?)?
            }
            Change::Logical(operator, _) if short_circuits(operator, old) => return Ok(old),
            Change::Logical(_, right) => self.eval(right, frame)?,
            Change::Step { by, prefix } => {
                let old = self.to_number(old)?;
                self.note_writer(target);
                self.write(reference, Value::from(old + by))?;
                return Ok(Value::from(if prefix { old + by } else { old }));
            }
        };
        self.note_writer(target);
        self.write(reference, new)?;
        Ok(new)
    }

    pub(super) fn eval_delete(
        &self,
        target: &'a Expr<'a>,
        frame: &'a Frame<'a>,
    ) -> Eval<Value<'a>> {
        if let Reference::Property(object, name) = self.reference(target, frame)? {
            self.note_writer(target);
            self.delete(object, name)?;
        }
        Ok(Value::from(true))
    }

    fn reference(&self, target: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<Reference<'a>> {
        Ok(match target.kind {
            ExprKind::Local(local) => Reference::Variable(frame.local(local)),
            ExprKind::Context(name) => {
                let instance = context(frame)?;
                Reference::Property(Value::Instance(instance), instance.definition.name_at(name))
            }
            ExprKind::Member { object, name, .. } => {
                Reference::Property(self.eval(object, frame)?, name.text)
            }
            ExprKind::Index { object, index, .. } => Reference::Property(
                self.eval(object, frame)?,
                self.to_string(self.eval(index, frame)?)?,
            ),
            ExprKind::Global(name) => return Err(not_defined(name)),
            _ => return Err(Failure::unsupported("this kind of assignment")),
        })
    }

    fn write(&self, reference: Reference<'a>, value: Value<'a>) -> Eval<()> {
        match reference {
            Reference::Variable(variable) => {
                self.remember(variable);
                variable.set(value);
                Ok(())
            }
            Reference::Property(object, name) => self.set(object, name, value),
        }
    }

    /// Gives `value` to the variables of `pattern`.
    pub(super) fn bind(
        &self,
        pattern: &'a Pattern<'a>,
        value: Value<'a>,
        frame: &'a Frame<'a>,
    ) -> Eval<()> {
        if let Pattern::Slot(slot) = *pattern {
            frame.slots[slot as usize].set(value);
            return Ok(());
        }
        self.destructure(pattern, value, frame)
    }

    fn destructure(
        &self,
        pattern: &'a Pattern<'a>,
        value: Value<'a>,
        frame: &'a Frame<'a>,
    ) -> Eval<()> {
        if self.stack.is_low() {
            return self.deeper(|| self.destructure(pattern, value, frame));
        }
        match pattern {
            Pattern::Slot(_) => self.bind(pattern, value, frame),
            Pattern::Ignore => Ok(()),
            Pattern::Reference(target) => self.write(self.reference(target, frame)?, value),
            Pattern::Rest(inner) => self.bind(inner, value, frame),
            Pattern::Default(inner, default) => {
                let value = if matches!(value, Value::Undefined) {
                    self.eval(default, frame)?
                } else {
                    value
                };
                self.bind(inner, value, frame)
            }
            Pattern::Array(patterns) => {
                let mut items = Arguments::new();
                self.iterate(value, |item| {
                    items.push(item);
                    Ok(())
                })?;
                self.bind_each(patterns, &items, frame)
            }
            Pattern::Object(_) if value.is_nullish() => {
                Err(Failure::type_error(format_args!("Cannot destructure {value:?}")))
            }
            Pattern::Object(entries) => {
                let mut taken = smallvec::SmallVec::<[&str; 8]>::new();
                for (key, inner) in *entries {
                    let part = if let Some(key) = key {
                        let key = self.to_string(self.eval(key, frame)?)?;
                        taken.push(key);
                        self.get(value, key)?
                    } else {
                        self.without(value, &taken)?
                    };
                    self.bind(inner, part, frame)?;
                }
                Ok(())
            }
        }
    }

    /// Binds parameters to arguments, or an array pattern to items.
    pub(super) fn bind_each(
        &self,
        patterns: &'a [Pattern<'a>],
        values: &[Value<'a>],
        frame: &'a Frame<'a>,
    ) -> Eval<()> {
        for (index, pattern) in patterns.iter().enumerate() {
            let value = match pattern {
                Pattern::Rest(_) => {
                    Value::Array(self.array(values.get(index..).unwrap_or_default()))
                }
                _ => values.get(index).copied().unwrap_or_default(),
            };
            self.bind(pattern, value, frame)?;
        }
        Ok(())
    }

    fn without(&self, object: Value<'a>, taken: &[&str]) -> Eval<Value<'a>> {
        let rest = self.object();
        self.for_each_entry(object, |key, value| {
            if !taken.contains(&key.text()) {
                rest.set(self.arena, key, value);
            }
            Ok(())
        })?;
        Ok(Value::Object(rest))
    }
}
