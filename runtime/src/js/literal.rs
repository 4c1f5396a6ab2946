//! Evaluates the literals that are made of parts: arrays, objects, texts and lists of arguments.

use smallvec::SmallVec;

use super::{Array, Frame, Object, Text, Value, Vm};
use crate::Eval;
use crate::program::{Expr, ExprKind, Record};

/// No helper takes more than six.
pub(crate) type Arguments<'a> = SmallVec<[Value<'a>; 6]>;

impl<'a> Vm<'a> {
    /// Gives the values of `items`, with their spreads undone, to `use_them`.
    pub(crate) fn with_arguments<T>(
        &self,
        items: &'a [Expr<'a>],
        frame: &'a Frame<'a>,
        use_them: impl FnOnce(&[Value<'a>]) -> Eval<T>,
    ) -> Eval<T> {
        let mut values = Arguments::new();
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
        use_them(&values)
    }

    pub(crate) fn eval_array(
        &self,
        items: &'a [Expr<'a>],
        frame: &'a Frame<'a>,
    ) -> Eval<&'a Array<'a>> {
        if items.iter().any(|item| matches!(item.kind, ExprKind::Spread(_))) {
            return self.with_arguments(items, frame, |values| Ok(self.array(values)));
        }
        let values = self.new_values(items.len());
        for (item, value) in items.iter().zip(values) {
            value.set(self.eval(item, frame)?);
        }
        Ok(Array::new(self.arena, values))
    }

    pub(crate) fn eval_record(
        &self,
        record: &'a Record<'a>,
        frame: &'a Frame<'a>,
    ) -> Eval<&'a Object<'a>> {
        let entries = self.new_entries(record.fields.len());
        for ((key, field), entry) in record.fields.iter().zip(entries) {
            entry.set((key, self.eval(field, frame)?));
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
    pub(super) fn eval_joined(
        &self,
        parts: &'a [Expr<'a>],
        frame: &'a Frame<'a>,
    ) -> Eval<Text<'a>> {
        let mut texts = SmallVec::<[&str; 8]>::new();
        for part in parts {
            texts.push(self.to_string(self.eval(part, frame)?)?);
        }
        Ok(self.text(self.concat(&texts)?))
    }
}
