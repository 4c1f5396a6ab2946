//! Evaluates expressions, in JavaScript's order.

use std::cell::Cell;

use smallvec::SmallVec;

use super::operators::short_circuits;
use super::{Frame, FunctionKind, List, Object, Value, Vm, builtins};
use crate::component::Instance;
use crate::helpers::Directive;
use crate::program::{BinaryOperator, Expr, ExprKind, UnaryOperator};
use crate::{Eval, Failure, limits};

pub(crate) type Arguments<'a> = SmallVec<[Value<'a>; 6]>;

impl<'a> Vm<'a> {
    /// The leaves, which are most of any template, are evaluated without a call.
    #[inline(always)]
    pub(crate) fn eval(&self, expr: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<Value<'a>> {
        match expr.kind {
            ExprKind::String(text) => Ok(Value::String(text)),
            ExprKind::Local(local) => Ok(frame.local(local).get()),
            ExprKind::Member {
                object: &Expr { kind: ExprKind::Local(local), .. }, name, ..
            } if let Some(value) =
                frame.local(local).get().as_object().and_then(|object| object.own(name)) =>
            {
                Ok(value)
            }
            _ => self.eval_compound(expr, frame),
        }
    }

    fn eval_compound(&self, expr: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<Value<'a>> {
        let mut result = match expr.kind {
            ExprKind::Context(name) => {
                let instance = context(frame)?;
                self.read_context(instance, instance.definition.bindings[name as usize])
            }
            ExprKind::Member { object, name, .. }
                if !matches!(object.kind, ExprKind::Call { .. }) =>
            {
                self.eval(object, frame).and_then(|object| self.get(object, name))
            }
            ExprKind::Record(entries) => {
                let cells =
                    self.arena.alloc_slice_try_fill_iter(entries.iter().map(|(key, value)| {
                        self.eval(value, frame).map(|value| Cell::new((*key, value)))
                    }))?;
                Ok(Value::Object(Object::from_entries(self.arena, List::from_cells(cells))))
            }
            ExprKind::Array(items) => self.eval_array(items, frame),
            ExprKind::VNode(call) => {
                limits::with_stack(|| self.eval_vnode(call, frame)).map(Value::VNode)
            }
            ExprKind::Helper { helper, arguments, site } => {
                self.eval_helper(helper, arguments, site, frame)
            }
            ExprKind::Cached { index, value } => self.eval_cached(index, value, frame),
            ExprKind::Conditional { .. } => {
                // A loop, because a chain of `v-else-if` has no limit.
                let mut chosen = expr;
                while let ExprKind::Conditional { test, consequent, alternate } = chosen.kind {
                    chosen =
                        if self.eval(test, frame)?.is_truthy() { consequent } else { alternate };
                }
                self.eval(chosen, frame)
            }
            ExprKind::Binary { operator: BinaryOperator::StrictEquality, left, right } => {
                limits::with_stack(|| {
                    Ok(Value::Boolean(
                        self.eval(left, frame)?.strict_equals(self.eval(right, frame)?),
                    ))
                })
            }
            ExprKind::Function(code) => Ok(self.function(FunctionKind::Closure(code, frame))),
            ExprKind::Undefined => Ok(Value::Undefined),
            ExprKind::Null => Ok(Value::Null),
            ExprKind::Boolean(boolean) => Ok(Value::Boolean(boolean)),
            ExprKind::Number(number) => Ok(Value::Number(number)),
            ExprKind::Symbol(helper) => Ok(crate::app::symbol(helper)),
            _ => limits::with_stack(|| self.eval_script(expr, frame)),
        };
        // `map_err` would copy every value once more.
        if let Err(failure) = &mut result {
            failure.locate(expr.location);
        }
        result
    }

    /// The expressions that mostly users write. They are kept apart so that the common ones need little stack.
    #[inline(never)]
    fn eval_script(&self, expr: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<Value<'a>> {
        match expr.kind {
            ExprKind::Binary { operator, left, right } => {
                self.binary(operator, self.eval(left, frame)?, self.eval(right, frame)?)
            }
            ExprKind::Logical { operator, left, right } => match self.eval(left, frame)? {
                left if short_circuits(operator, left) => Ok(left),
                _ => self.eval(right, frame),
            },
            ExprKind::Unary { operator, argument } => self.eval_unary(operator, argument, frame),
            ExprKind::Template(parts) | ExprKind::Concat(parts) => {
                let mut texts = SmallVec::<[&str; 8]>::new();
                for part in parts {
                    texts.push(self.to_string(self.eval(part, frame)?)?);
                }
                self.concat(&texts).map(Value::String)
            }
            ExprKind::Member { .. } | ExprKind::Index { .. } | ExprKind::Call { .. } => {
                Ok(self.eval_link(expr, frame)?.unwrap_or_default().value)
            }
            ExprKind::Chain(last) => Ok(self.eval_link(last, frame)?.unwrap_or_default().value),
            ExprKind::New { callee, arguments } => {
                self.construct(self.eval(callee, frame)?, &self.eval_arguments(arguments, frame)?)
            }
            ExprKind::Object(entries) => self.eval_object(entries, frame),
            ExprKind::Sequence(parts) => {
                parts.iter().try_fold(Value::Undefined, |_, part| self.eval(part, frame))
            }
            ExprKind::Assign { target, value } => self.eval_assignment(target, value, frame),
            ExprKind::Modify { target, change } => self.eval_modification(target, change, frame),
            ExprKind::Global(name) => self.global(name)?.ok_or_else(|| not_defined(name)),
            ExprKind::RegExp { pattern, flags } => builtins::regexp(self, pattern, flags),
            ExprKind::This => context(frame).map(Value::Instance),
            ExprKind::Cache => Ok(Value::Array(context(frame)?.cache(self))),
            ExprKind::Once { index, value } => self.eval_once(index, value, frame),
            ExprKind::Kept(value) => {
                self.eval_kept(Directive::Once, value, None, frame).map(Value::VNode)
            }
            ExprKind::Memo(memo) => self.eval_memo(memo, frame),
            // No value is a promise, so what follows `await` merely runs later.
            ExprKind::Await(argument) if self.is_probing() => self.eval(argument, frame),
            ExprKind::Await(_) => Err(Failure::unsupported("`await` outside a listener")),
            ExprKind::SyntaxError(message) => Err(Failure::throw("SyntaxError", message)),
            ExprKind::Unsupported(what) => Err(Failure::unsupported(what)),
            _ => {
                unreachable!("`eval_compound` takes the other kinds, and a list takes its spreads")
            }
        }
    }

    fn global(&self, name: &'a str) -> Eval<Option<Value<'a>>> {
        match (name, self.app.state_slot(name)) {
            ("Date" | "Intl", Some(slot)) => Ok(Some(self.reactivity.state(slot).peek())),
            _ => builtins::global(name),
        }
    }

    fn eval_unary(
        &self,
        operator: UnaryOperator,
        argument: &'a Expr<'a>,
        frame: &'a Frame<'a>,
    ) -> Eval<Value<'a>> {
        match (operator, argument.kind) {
            (UnaryOperator::Typeof, ExprKind::Global(name)) => {
                self.unary(operator, self.global(name)?.unwrap_or_default())
            }
            (
                UnaryOperator::Delete,
                ExprKind::Member { .. } | ExprKind::Index { .. } | ExprKind::Context(_),
            ) => self.eval_delete(argument, frame),
            (UnaryOperator::Delete, ExprKind::Chain(_)) => {
                Err(Failure::unsupported("`delete` on an optional chain"))
            }
            _ => self.unary(operator, self.eval(argument, frame)?),
        }
    }

    /// One link of a chain of members and calls, or `None` once `?.` has cut the chain short.
    fn eval_link(&self, expr: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<Option<Link<'a>>> {
        let (ExprKind::Member { object: base, optional, .. }
        | ExprKind::Index { object: base, optional, .. }
        | ExprKind::Call { callee: base, optional, .. }) = expr.kind
        else {
            return Ok(Some(Link { value: self.eval(expr, frame)?, this: Value::Undefined }));
        };
        let base = limits::with_stack(|| match expr.kind {
            ExprKind::Call { .. } => self.eval_link(base, frame),
            _ => self.unlogged(|| self.eval_link(base, frame)),
        })?;
        let Some(base) = base.filter(|base| !(optional && base.value.is_nullish())) else {
            return Ok(None);
        };
        let member = |value| Link { value, this: base.value };
        match expr.kind {
            ExprKind::Member { name, .. } => self.get(base.value, name).map(member),
            ExprKind::Index { index, .. } => self
                .get_computed(base.value, self.unlogged(|| self.eval(index, frame))?)
                .map(member),
            ExprKind::Call { arguments, .. } => self
                .call(base.value, base.this, &self.eval_arguments(arguments, frame)?)
                .map(|value| Link { value, this: Value::Undefined }),
            _ => unreachable!("the pattern above admits only these"),
        }
        .map(Some)
        .map_err(|failure| failure.at(expr.location))
    }

    #[inline]
    pub(crate) fn eval_arguments(
        &self,
        items: &'a [Expr<'a>],
        frame: &'a Frame<'a>,
    ) -> Eval<Arguments<'a>> {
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
        Ok(values)
    }

    fn eval_array(&self, items: &'a [Expr<'a>], frame: &'a Frame<'a>) -> Eval<Value<'a>> {
        if items.iter().any(|item| matches!(item.kind, ExprKind::Spread(_))) {
            return Ok(Value::Array(self.array(&self.eval_arguments(items, frame)?)));
        }
        let cells = self.arena.alloc_slice_try_fill_iter(
            items.iter().map(|item| self.eval(item, frame).map(Cell::new)),
        )?;
        Ok(Value::Array(self.array_of(List::from_cells(cells))))
    }

    fn eval_object(
        &self,
        entries: &'a [(Option<Expr<'a>>, Expr<'a>)],
        frame: &'a Frame<'a>,
    ) -> Eval<Value<'a>> {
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
        Ok(Value::Object(object))
    }
}

/// A value with the object that it was read from, which a call passes as `this`.
#[derive(Clone, Copy, Default)]
struct Link<'a> {
    value: Value<'a>,
    this: Value<'a>,
}

/// `_ctx`, which hoisted code cannot see.
#[inline]
pub(crate) fn context<'a>(frame: &Frame<'a>) -> Eval<&'a Instance<'a>> {
    frame.instance.ok_or_else(|| not_defined("_ctx"))
}

pub(super) fn not_defined(name: &str) -> Box<Failure> {
    Failure::throw("ReferenceError", format_args!("{name} is not defined"))
}
