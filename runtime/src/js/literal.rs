//! Evaluates the literals that are made of parts: arrays, objects, texts and lists of arguments.

use smallvec::SmallVec;

use super::{Array, Frame, List, Object, Value, Vm};
use crate::Eval;
use crate::program::{Expr, ExprKind};

pub(crate) type Arguments<'a> = SmallVec<[Value<'a>; 6]>;

impl<'a> Vm<'a> {
    /// Gives the values of `items`, with their spreads undone, to `use_them`.
    #[inline]
    pub(crate) fn with_arguments<T>(
        &self,
        items: &'a [Expr<'a>],
        frame: &'a Frame<'a>,
        use_them: impl FnOnce(&[Value<'a>]) -> Eval<T>,
    ) -> Eval<T> {
        let mut values = Arguments::new();
        self.push_arguments(items, frame, &mut values)?;
        use_them(&values)
    }

    fn push_arguments(
        &self,
        items: &'a [Expr<'a>],
        frame: &'a Frame<'a>,
        values: &mut Arguments<'a>,
    ) -> Eval<()> {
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
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn eval_array(
        &self,
        items: &'a [Expr<'a>],
        frame: &'a Frame<'a>,
    ) -> Eval<&'a Array<'a>> {
        let values = self.arena.alloc_slice_fill_default(items.len());
        for (index, item) in items.iter().enumerate() {
            values[index] = match item.kind {
                ExprKind::VNode(call) => Value::VNode(item.locates(self.eval_vnode(call, frame))?),
                ExprKind::Cached { index, .. } if let Some(cached) = self.cached(index, frame) => {
                    cached
                }
                ExprKind::Spread(_) => {
                    return self.eval_spreading(&values[..index], &items[index..], frame);
                }
                _ => self.eval(item, frame)?,
            };
        }
        Ok(self.array_of(List::from_items(values)))
    }

    /// Finishes an array from its first spread on.
    #[inline(never)]
    fn eval_spreading(
        &self,
        done: &[Value<'a>],
        rest: &'a [Expr<'a>],
        frame: &'a Frame<'a>,
    ) -> Eval<&'a Array<'a>> {
        let mut values = Arguments::from_slice(done);
        self.push_arguments(rest, frame, &mut values)?;
        Ok(self.array(&values))
    }

    #[inline(never)]
    pub(crate) fn eval_record(
        &self,
        fields: &'a [(&'a str, Expr<'a>)],
        frame: &'a Frame<'a>,
    ) -> Eval<&'a Object<'a>> {
        let entries = self.arena.alloc_slice_try_fill_with(
            fields.len(),
            #[inline(always)]
            |index| {
                let (key, field) = &fields[index];
                Eval::Ok((
                    *key,
                    match field.kind {
                        ExprKind::Function(code) => self.closure(code, frame),
                        _ if let Some(text) = self.eval_if_text(field, frame) => {
                            Value::String(text?)
                        }
                        _ => self.eval(field, frame)?,
                    },
                ))
            },
        )?;
        Ok(Object::from_entries(self.arena, List::from_items(entries)))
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
    pub(super) fn eval_joined(&self, parts: &'a [Expr<'a>], frame: &'a Frame<'a>) -> Eval<&'a str> {
        if self.stack.is_low() {
            return self.deeper(|| self.eval_joined(parts, frame));
        }
        let mut texts = SmallVec::<[&str; 8]>::new();
        for part in parts {
            texts.push(match self.eval_if_text(part, frame) {
                Some(text) => text?,
                None => self.to_string(self.eval(part, frame)?)?,
            });
        }
        self.concat(&texts)
    }
}
