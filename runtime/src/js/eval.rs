//! Evaluates expressions, in JavaScript's order.
use super::operators::short_circuits;
use super::{Frame, FunctionKind, Value, Vm, builtins};
use crate::component::Instance;
use crate::program::{Expr, ExprKind, UnaryOperator};
use crate::{Eval, Event, Failure, FailureKind, MemoKind};

impl<'a> Vm<'a> {
    /// The leaves, which are most of any template, take no call.
    #[inline(always)]
    pub(crate) fn eval(&self, expr: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<Value<'a>> {
        match expr.kind {
            ExprKind::String(ref text) => Ok(Value::String(text)),
            ExprKind::Local(local) => Ok(frame.local(local).get()),
            _ => self.eval_compound(expr, frame),
        }
    }

    /// Evaluates a condition.
    pub(crate) fn eval_test(&self, expr: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<bool> {
        Ok(self.eval(expr, frame)?.is_truthy())
    }

    fn eval_compound(&self, expr: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<Value<'a>> {
        if self.stack.is_low() {
            return self.deeper(|| self.eval_compound(expr, frame));
        }
        self.eval_kind(expr, frame).map_err(|failure| failure.at(expr.location))
    }

    /// A loop, because a chain of `v-else-if` has no limit.
    fn eval_conditional(&self, mut expr: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<Value<'a>> {
        while let ExprKind::Conditional { test, consequent, alternate } = expr.kind {
            expr = if self.eval_test(test, frame)? { consequent } else { alternate };
        }
        self.eval(expr, frame)
    }

    fn eval_kind(&self, expr: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<Value<'a>> {
        match expr.kind {
            ExprKind::String(_) | ExprKind::Local(_) => self.eval(expr, frame),
            ExprKind::Undefined => Ok(Value::Undefined),
            ExprKind::Null => Ok(Value::Null),
            ExprKind::Boolean(boolean) => Ok(Value::from(boolean)),
            ExprKind::Number(number) => Ok(Value::from(number)),
            ExprKind::Symbol(ref helper) => Ok(crate::app::symbol(helper)),
            ExprKind::Function(code) => Ok(self.function(FunctionKind::Closure(code, frame))),
            ExprKind::Record(ref record) => self.eval_record(record, frame).map(Value::Object),
            ExprKind::Array(items) => self.eval_array(items, frame).map(Value::Array),
            ExprKind::VNode(call) => self.eval_vnode(call, frame).map(Value::VNode),
            ExprKind::Member { object, ref name, .. }
                if !matches!(object.kind, ExprKind::Call { .. }) =>
            {
                self.get(self.eval(object, frame)?, name)
            }
            ExprKind::Member { .. } | ExprKind::Index { .. } | ExprKind::Call { .. } => {
                self.eval_chain(expr, frame)
            }
            ExprKind::Chain(last) => self.eval_chain(last, frame),
            ExprKind::Binary { operator, left, right } => {
                self.binary(operator, self.eval(left, frame)?, self.eval(right, frame)?)
            }
            ExprKind::Logical { operator, left, right } => match self.eval(left, frame)? {
                left if short_circuits(operator, left) => Ok(left),
                _ => self.eval(right, frame),
            },
            ExprKind::Conditional { .. } => self.eval_conditional(expr, frame),
            ExprKind::Cached { entry, value } => self.eval_cached(entry, value, frame),
            ExprKind::Template(parts) | ExprKind::Concat(parts) => {
                self.eval_joined(parts, frame).map(Value::String)
            }
            ExprKind::Display(value) => self.eval_display(value, frame).map(Value::String),
            ExprKind::Class(class) => self.eval_class(class, frame).map(Value::String),
            ExprKind::Helper { helper, arguments, site } => {
                self.eval_helper(helper, arguments, site, frame)
            }
            ExprKind::Unary { operator, argument } => self.eval_unary(operator, argument, frame),
            ExprKind::Context(name) => {
                let instance = context(frame)?;
                self.read_context(instance, instance.definition.bindings[name as usize])
            }
            ExprKind::New { callee, arguments } => {
                let callee = self.eval(callee, frame)?;
                self.with_arguments(arguments, frame, |arguments| self.construct(callee, arguments))
            }
            ExprKind::Object(entries) => self.eval_object(entries, frame).map(Value::Object),
            ExprKind::Sequence(parts) => {
                parts.iter().try_fold(Value::Undefined, |_, part| self.eval(part, frame))
            }
            ExprKind::Assign { target, value } => self.eval_assignment(target, value, frame),
            ExprKind::Declare { name, value } => {
                let instance = context(frame)?;
                let binding = instance.definition.bindings[name as usize];
                self.declare(instance, binding, || self.eval(value, frame)).map(Value::from)
            }
            ExprKind::Modify { target, change } => self.eval_modification(target, change, frame),
            ExprKind::Global(name) => self.global(name)?.ok_or_else(|| {
                self.notify(|| Event::Undeclared { name });
                not_defined(name)
            }),
            ExprKind::RegExp { pattern, flags } => builtins::regexp(self, pattern, flags),
            ExprKind::This => context(frame).map(Value::Instance),
            ExprKind::Cache => Ok(Value::Array(context(frame)?.cache(self))),
            ExprKind::Once { entry, value } => self.eval_once(entry, value, frame),
            ExprKind::Kept(value) => {
                self.eval_content(MemoKind::Once, value, None, frame).map(Value::VNode)
            }
            ExprKind::Memo(memo) => self.eval_memo(memo, frame),
            ExprKind::Async(call) if self.may_write() => {
                self.eval(call, frame).map(|_| Value::Opaque(&"promise"))
            }
            ExprKind::Async(_) => Err(Failure::unsupported("an `async` call outside a listener")),
            // What follows `await` merely runs later.
            ExprKind::Await(argument) if self.may_write() => {
                self.eval(argument, frame).and_then(|value| self.settle().map(|()| value))
            }
            ExprKind::Await(_) => Err(Failure::unsupported("`await` outside a listener")),
            ExprKind::SyntaxError(message) => {
                Err(Failure::new(FailureKind::Syntax, format!("SyntaxError: {message}")))
            }
            ExprKind::Unsupported(what) => Err(Failure::unsupported(what)),
            ExprKind::Spread(_) => Err(Failure::unsupported("a spread among these arguments")),
        }
    }

    pub(super) fn global(&self, name: &'a str) -> Eval<Option<Value<'a>>> {
        match self.app.state_slot(name).filter(|_| builtins::is_host_global(name)) {
            Some(slot) => Ok(Some(self.reactivity.state(slot).peek())),
            None => builtins::global(name),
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
}

/// `_ctx`, which hoisted code cannot see.
pub(crate) fn context<'a>(frame: &Frame<'a>) -> Eval<&'a Instance<'a>> {
    frame.instance.ok_or_else(|| not_defined("_ctx"))
}

pub(super) fn not_defined(name: &str) -> Box<Failure> {
    Failure::throw("ReferenceError", format_args!("{name} is not defined"))
}
