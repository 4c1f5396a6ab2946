//! Evaluates expressions, in JavaScript's order.
//!
//! A [`Value`] is returned through memory, but a reference or a boolean in registers. So each common kind of expression
//! has a function that gives its own type, and a caller that expects that kind goes straight to it. A function whose
//! name ends in `_inline` is the body of the one without, for the few callers that cannot afford a call.

use std::cell::Cell;

use super::operators::short_circuits;
use super::{Frame, FunctionKind, Name, Value, Vm, builtins};
use crate::component::Instance;
use crate::helpers::Directive;
use crate::program::{
    BinaryOperator, Expr, ExprKind, FunctionCode, LogicalOperator, UnaryOperator,
};
use crate::{Eval, Failure};

impl Expr<'_> {
    /// Whether it is one of the operations that give a boolean and that [`Vm::eval_test`] does itself.
    #[inline(always)]
    pub(super) fn is_test(&self) -> bool {
        use BinaryOperator::{StrictEquality, StrictInequality};
        matches!(
            self.kind,
            ExprKind::Binary { operator: StrictEquality | StrictInequality, .. }
                | ExprKind::Unary { operator: UnaryOperator::LogicalNot, .. }
        )
    }

    /// Puts a failure in `result` here, unless a closer place is known.
    #[inline(always)]
    pub(crate) fn locates<T>(&self, result: Eval<T>) -> Eval<T> {
        result.map_err(|failure| failure.at(self.location))
    }
}

impl<'a> Vm<'a> {
    /// Like [`Vm::eval`], but the leaves, which are most of any template, take no call.
    #[inline(always)]
    pub(crate) fn eval_inline(&self, expr: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<Value<'a>> {
        match self.read(expr, frame) {
            Some(value) => Ok(value),
            None => self.eval(expr, frame),
        }
    }

    /// The value of a literal, a variable, a key of the state, a prop, or an own property of one of the last three.
    #[inline(always)]
    fn read(&self, expr: &'a Expr<'a>, frame: &'a Frame<'a>) -> Option<Value<'a>> {
        match expr.kind {
            ExprKind::String(ref text) => Some(Value::String(text)),
            ExprKind::Number(number) => Some(Value::from(number)),
            ExprKind::Undefined => Some(Value::Undefined),
            ExprKind::Member { slot, object, ref name, .. } => {
                let variable = match frame.slots.get(slot as usize) {
                    Some(variable) => variable,
                    None => self.outer_variable(object, frame)?,
                };
                variable.get().as_object()?.own_inline(name)
            }
            _ => Some(self.variable(expr, frame)?.get()),
        }
    }

    #[inline(never)]
    fn outer_variable(&self, expr: &Expr<'a>, frame: &Frame<'a>) -> Option<&'a Cell<Value<'a>>> {
        self.variable(expr, frame)
    }

    /// What holds the value of `expr`, if that is a variable, a key of the state or a prop.
    #[inline(always)]
    fn variable(&self, expr: &Expr<'a>, frame: &Frame<'a>) -> Option<&'a Cell<Value<'a>>> {
        match expr.kind {
            ExprKind::Local(local) => Some(frame.local(local)),
            ExprKind::Context(name) => self.tracked(frame.instance?, name),
            _ => None,
        }
    }

    /// Evaluates a condition.
    #[inline(never)]
    pub(crate) fn eval_test(&self, expr: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<bool> {
        self.eval_test_inline(expr, frame)
    }

    #[inline(always)]
    pub(crate) fn eval_test_inline(&self, expr: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<bool> {
        use BinaryOperator::{StrictEquality, StrictInequality};
        match expr.kind {
            ExprKind::Binary {
                operator: operator @ (StrictEquality | StrictInequality),
                left,
                right,
            } => {
                let left = self.eval_inline(left, frame)?;
                let are_equal = left.strict_equals(self.eval_inline(right, frame)?);
                Ok(are_equal == (operator == StrictEquality))
            }
            ExprKind::Unary { operator: UnaryOperator::LogicalNot, argument } => {
                Ok(!self.eval(argument, frame)?.is_truthy())
            }
            _ => Ok(self.eval_inline(expr, frame)?.is_truthy()),
        }
    }

    #[inline(always)]
    pub(super) fn closure(&self, code: &'a FunctionCode<'a>, frame: &'a Frame<'a>) -> Value<'a> {
        self.function(FunctionKind::Closure(code, frame))
    }

    /// It only dispatches, so that it needs little stack.
    #[inline(never)]
    pub(crate) fn eval(&self, expr: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<Value<'a>> {
        if self.stack.is_low() {
            return self.deeper(|| self.eval(expr, frame));
        }
        if let Some(value) = self.read(expr, frame) {
            return Ok(value);
        }
        expr.locates(match expr.kind {
            ExprKind::Null => Ok(Value::Null),
            ExprKind::Boolean(boolean) => Ok(Value::from(boolean)),
            ExprKind::Symbol(ref helper) => Ok(crate::app::symbol(helper)),
            ExprKind::Function(code) => Ok(self.closure(code, frame)),
            ExprKind::Record(ref record) => self.eval_record(record, frame).map(Value::Object),
            ExprKind::Array(items) => self.eval_array(items, frame).map(Value::Array),
            ExprKind::VNode(call) => self.eval_vnode(call, frame).map(Value::VNode),
            ExprKind::Member { object, ref name, .. }
                if !matches!(object.kind, ExprKind::Call { .. }) =>
            {
                self.eval_member(object, name, frame)
            }
            _ if expr.is_test() => self.eval_test(expr, frame).map(Value::from),
            ExprKind::Binary { operator, left, right } => {
                self.eval_binary(operator, left, right, frame)
            }
            ExprKind::Member { .. } | ExprKind::Index { .. } | ExprKind::Call { .. } => {
                self.eval_chain(expr, frame)
            }
            ExprKind::Chain(last) => self.eval_chain(last, frame),
            ExprKind::Logical { operator, left, right } => {
                self.eval_logical(operator, left, right, frame)
            }
            ExprKind::Conditional { .. } => self.eval_conditional(expr, frame),
            ExprKind::Cached { index, value } => self.eval_cached(index, value, frame),
            ExprKind::Template(parts) | ExprKind::Concat(parts) => {
                self.eval_joined(parts, frame).map(Value::String)
            }
            ExprKind::Display(value) => self.eval_display(value, frame).map(Value::String),
            ExprKind::Class(class) => self.eval_class(class, frame).map(Value::String),
            ExprKind::Helper { helper, arguments, site } => {
                self.eval_helper(helper, arguments, site, frame)
            }
            _ => self.eval_script(expr, frame),
        })
    }

    #[inline(never)]
    fn eval_member(
        &self,
        object: &'a Expr<'a>,
        name: &'a Name<'a>,
        frame: &'a Frame<'a>,
    ) -> Eval<Value<'a>> {
        self.get(self.eval_inline(object, frame)?, name)
    }

    #[inline(never)]
    fn eval_binary(
        &self,
        operator: BinaryOperator,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
        frame: &'a Frame<'a>,
    ) -> Eval<Value<'a>> {
        self.binary(operator, self.eval_inline(left, frame)?, self.eval_inline(right, frame)?)
    }

    #[inline(never)]
    fn eval_logical(
        &self,
        operator: LogicalOperator,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
        frame: &'a Frame<'a>,
    ) -> Eval<Value<'a>> {
        match self.eval_inline(left, frame)? {
            left if short_circuits(operator, left) => Ok(left),
            _ => self.eval(right, frame),
        }
    }

    /// A loop, because a chain of `v-else-if` has no limit.
    #[inline(never)]
    fn eval_conditional(&self, mut expr: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<Value<'a>> {
        while let ExprKind::Conditional { test, consequent, alternate } = expr.kind {
            expr = if self.eval_test(test, frame)? { consequent } else { alternate };
        }
        self.eval(expr, frame)
    }

    /// The expressions that mostly users write. They are kept apart so that the common ones need little stack.
    #[inline(never)]
    fn eval_script(&self, expr: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<Value<'a>> {
        match expr.kind {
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
            ExprKind::Spread(_) => Err(Failure::unsupported("a spread among these arguments")),
            _ => unreachable!("`eval` takes the other kinds"),
        }
    }

    fn global(&self, name: &'a str) -> Eval<Option<Value<'a>>> {
        match self.app.state_slot(name).filter(|_| builtins::takes_stand_in(name)) {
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
#[inline]
pub(crate) fn context<'a>(frame: &Frame<'a>) -> Eval<&'a Instance<'a>> {
    frame.instance.ok_or_else(|| not_defined("_ctx"))
}

pub(super) fn not_defined(name: &str) -> Box<Failure> {
    Failure::throw("ReferenceError", format_args!("{name} is not defined"))
}
