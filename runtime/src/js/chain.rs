//! Evaluates chains of members and calls, which `?.` may cut short.

use super::{Frame, Value, Vm};
use crate::Eval;
use crate::program::{Expr, ExprKind};

/// A value with the object that it was read from, which a call passes as `this`.
#[derive(Clone, Copy, Default)]
struct Link<'a> {
    value: Value<'a>,
    this: Value<'a>,
}

impl<'a> Vm<'a> {
    /// The value of the chain that ends with `last`.
    pub(super) fn eval_chain(&self, last: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<Value<'a>> {
        Ok(self.eval_link(last, frame)?.map_or(Value::Undefined, |link| link.value))
    }

    /// One link, or `None` once the chain has been cut short.
    fn eval_link(&self, expr: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<Option<Link<'a>>> {
        match expr.kind {
            ExprKind::Member { object: base, optional, .. }
            | ExprKind::Index { object: base, optional, .. }
            | ExprKind::Call { callee: base, optional, .. } => {
                self.eval_access(expr, base, optional, frame)
            }
            // Parentheses end a chain, and keep its `this`.
            ExprKind::Chain(last) => Ok(self.eval_link(last, frame)?.or(Some(Link::default()))),
            _ => Ok(Some(Link { value: self.eval(expr, frame)?, this: Value::Undefined })),
        }
    }

    /// A member or a call of `base`.
    fn eval_access(
        &self,
        expr: &'a Expr<'a>,
        base: &'a Expr<'a>,
        optional: bool,
        frame: &'a Frame<'a>,
    ) -> Eval<Option<Link<'a>>> {
        if self.stack.is_low() {
            return self.deeper(|| self.eval_access(expr, base, optional, frame));
        }
        let base = match expr.kind {
            ExprKind::Call { .. } => self.eval_link(base, frame),
            _ => self.unlogged(|| self.eval_link(base, frame)),
        }?;
        let Some(base) = base.filter(|base| !(optional && base.value.is_nullish())) else {
            return Ok(None);
        };
        let member = |value| Link { value, this: base.value };
        match expr.kind {
            ExprKind::Member { ref name, .. } => self.get(base.value, name).map(member),
            ExprKind::Index { index, .. } => self
                .get_computed(base.value, self.unlogged(|| self.eval(index, frame))?)
                .map(member),
            ExprKind::Call { callee, arguments, .. } => self
                .with_arguments(arguments, frame, |values| {
                    self.note_writer(callee);
                    self.call(base.value, base.this, values)
                })
                .map(|value| Link { value, this: Value::Undefined }),
            _ => unreachable!("`eval_link` admits only these"),
        }
        .map(Some)
        .map_err(|failure| failure.at(expr.location))
    }
}
