//! Evaluates the literals that are made of parts: arrays, objects, texts and lists of arguments.

use std::cell::Cell;

use smallvec::SmallVec;

use super::{Array, Frame, Object, Text, Value, Vm};
use crate::Eval;
use crate::program::{Expr, ExprKind, Record};

/// No helper takes more arguments.
const FEW: usize = 6;

pub(crate) type Arguments<'a> = SmallVec<[Value<'a>; FEW]>;

impl<'a> Vm<'a> {
    /// Gives the values of `items`, with their spreads undone, to `use_them`.
    #[inline]
    pub(crate) fn with_arguments<T>(
        &self,
        items: &'a [Expr<'a>],
        frame: &'a Frame<'a>,
        use_them: impl FnOnce(&[Value<'a>]) -> Eval<T>,
    ) -> Eval<T> {
        let mut few = [Value::Undefined; FEW];
        match self.eval_few(items, frame, &mut few)? {
            count if count == items.len() => use_them(&few[..count]),
            count => {
                use_them(&self.eval_rest(few[..count].iter().copied(), &items[count..], frame)?)
            }
        }
    }

    /// Evaluates `items` up to a spread, or until `values` is full, and counts them.
    #[inline(never)]
    fn eval_few(
        &self,
        items: &'a [Expr<'a>],
        frame: &'a Frame<'a>,
        values: &mut [Value<'a>; FEW],
    ) -> Eval<usize> {
        for (count, item) in items.iter().enumerate() {
            if count == FEW || matches!(item.kind, ExprKind::Spread(_)) {
                return Ok(count);
            }
            values[count] = self.eval_inline(item, frame)?;
        }
        Ok(items.len())
    }

    /// The `known` values, then those of `items` with their spreads undone.
    #[inline(never)]
    fn eval_rest(
        &self,
        known: impl Iterator<Item = Value<'a>>,
        items: &'a [Expr<'a>],
        frame: &'a Frame<'a>,
    ) -> Eval<Arguments<'a>> {
        let mut values = Arguments::from_iter(known);
        for item in items {
            if let ExprKind::Spread(argument) = item.kind {
                self.iterate(self.eval(argument, frame)?, |value| {
                    values.push(value);
                    Ok(())
                })?;
                self.check_array_length(values.len())?;
            } else {
                values.push(self.eval(item, frame)?);
            }
        }
        Ok(values)
    }

    #[inline(never)]
    pub(crate) fn eval_array(
        &self,
        items: &'a [Expr<'a>],
        frame: &'a Frame<'a>,
    ) -> Eval<&'a Array<'a>> {
        self.eval_array_inline(items, frame)
    }

    #[inline(always)]
    pub(crate) fn eval_array_inline(
        &self,
        items: &'a [Expr<'a>],
        frame: &'a Frame<'a>,
    ) -> Eval<&'a Array<'a>> {
        let values = self.new_values(items.len());
        for (item, value) in items.iter().zip(values) {
            value.set(match item.kind {
                ExprKind::VNode(call) => Value::VNode(item.locates(self.eval_vnode(call, frame))?),
                ExprKind::Cached { index, .. } if let Some(cached) = self.cached(index, frame) => {
                    cached
                }
                ExprKind::Spread(_) => return self.eval_spreading(items, values, frame),
                _ => self.eval(item, frame)?,
            });
        }
        Ok(Array::new(self.arena, values))
    }

    /// Finishes an array, whose `values` are known up to its first spread.
    #[inline(never)]
    fn eval_spreading(
        &self,
        items: &'a [Expr<'a>],
        values: &[Cell<Value<'a>>],
        frame: &'a Frame<'a>,
    ) -> Eval<&'a Array<'a>> {
        let known =
            items.iter().take_while(|item| !matches!(item.kind, ExprKind::Spread(_))).count();
        Ok(self.array(&self.eval_rest(
            values[..known].iter().map(Cell::get),
            &items[known..],
            frame,
        )?))
    }

    #[inline(never)]
    pub(crate) fn eval_record(
        &self,
        record: &'a Record<'a>,
        frame: &'a Frame<'a>,
    ) -> Eval<&'a Object<'a>> {
        self.eval_record_inline(record, frame)
    }

    #[inline(always)]
    pub(crate) fn eval_record_inline(
        &self,
        record: &'a Record<'a>,
        frame: &'a Frame<'a>,
    ) -> Eval<&'a Object<'a>> {
        let entries = self.new_entries(record.fields.len());
        for ((key, field), entry) in record.fields.iter().zip(entries) {
            let value = match field.kind {
                ExprKind::Function(code) => self.closure(code, frame),
                ExprKind::Class(class) => {
                    Value::String(field.locates(self.eval_class(class, frame))?)
                }
                _ if field.is_test() => Value::from(field.locates(self.eval_test(field, frame))?),
                _ => self.eval_inline(field, frame)?,
            };
            entry.set((key, value));
        }
        Ok(Object::new(self.arena, entries, record.roles))
    }

    pub(super) fn eval_object(
        &self,
        entries: &'a [(Option<Expr<'a>>, Expr<'a>)],
        frame: &'a Frame<'a>,
    ) -> Eval<&'a Object<'a>> {
        let object = self.object();
        for (key, value) in entries {
            match key {
                Some(key) => object.set(
                    self.arena,
                    self.to_string(self.eval(key, frame)?)?,
                    self.eval(value, frame)?,
                ),
                None => self.for_each_entry(self.eval(value, frame)?, |key, value| {
                    object.set(self.arena, key, value);
                    self.spend(1)
                })?,
            }
        }
        Ok(object)
    }

    /// A template literal, or a text with interpolations.
    #[inline(never)]
    pub(super) fn eval_joined(
        &self,
        parts: &'a [Expr<'a>],
        frame: &'a Frame<'a>,
    ) -> Eval<Text<'a>> {
        if self.stack.is_low() {
            return self.deeper(|| self.eval_joined(parts, frame));
        }
        let mut texts = SmallVec::<[&str; 8]>::new();
        for part in parts {
            texts.push(match part.kind {
                ExprKind::String(text) => text,
                ExprKind::Display(value) => part.locates(self.eval_display(value, frame))?,
                _ => self.to_string(self.eval(part, frame)?)?,
            });
        }
        Ok(self.text(self.concat(&texts)?))
    }
}
