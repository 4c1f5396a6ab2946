//! Calls functions of every kind.

use std::cell::Cell;

use super::statement::Flow;
use super::{Frame, Function, FunctionKind, Native, Value, Vm, builtins};
use crate::component::Instance;
use crate::program::{ExprKind, FunctionCode, Pattern, Statement};
use crate::{Eval, Failure};

impl<'a> Vm<'a> {
    /// `callee.call(this, ...arguments)`.
    #[inline(always)]
    pub(crate) fn call(
        &self,
        callee: Value<'a>,
        this: Value<'a>,
        arguments: &[Value<'a>],
    ) -> Eval<Value<'a>> {
        let depth = self.enter()?;
        let result = match callee {
            Value::Function(Function { kind: FunctionKind::Closure(code, frame), .. }) => {
                self.run(code, Some(frame), frame.instance, arguments)
            }
            _ => self.call_other(callee, this, arguments),
        };
        self.leave(depth);
        result
    }

    #[inline(never)]
    fn call_other(
        &self,
        callee: Value<'a>,
        this: Value<'a>,
        arguments: &[Value<'a>],
    ) -> Eval<Value<'a>> {
        if self.stack.is_low() {
            return self.deeper(|| self.call_other(callee, this, arguments));
        }
        match callee {
            Value::Function(function) => self.call_function(function, arguments),
            Value::Native(Native { call: Some(call), .. }) => call(self, this, arguments),
            Value::Opaque(path) => self.call_opaque(path, arguments),
            _ => Err(Failure::type_error(format_args!("{callee:?} is not a function"))),
        }
    }

    #[inline]
    pub(crate) fn call_function(
        &self,
        function: &'a Function<'a>,
        arguments: &[Value<'a>],
    ) -> Eval<Value<'a>> {
        match function.kind {
            FunctionKind::Closure(code, frame) => {
                self.run(code, Some(frame), frame.instance, arguments)
            }
            FunctionKind::Slot(ref slot) => self.call_slot(slot, arguments),
            FunctionKind::KeyedSlot([slot, key]) => {
                let content = self.call(*slot, Value::Undefined, arguments)?;
                content.as_array().inspect(|content| content.key.set(Some(key)));
                Ok(content)
            }
            FunctionKind::Constant(content) => Ok(Value::Array(content)),
            FunctionKind::Bound(parts) => {
                self.call(parts[0], parts[1], &[&parts[2..], arguments].concat())
            }
            FunctionKind::Guarded(guard) => self.call_guarded(guard, arguments),
            FunctionKind::Emit(instance) => {
                self.emit(instance, arguments).map(|()| Value::Undefined)
            }
            FunctionKind::Invented(invented) => self.call_invented(invented, arguments),
        }
    }

    /// Runs `code` in a new frame.
    pub(crate) fn run(
        &self,
        code: &'a FunctionCode<'a>,
        parent: Option<&'a Frame<'a>>,
        instance: Option<&'a Instance<'a>>,
        arguments: &[Value<'a>],
    ) -> Eval<Value<'a>> {
        let frame = match (code.parameters, code.slots) {
            // This is the function of most rows and scoped slots.
            ([Pattern::Slot(0)], 1) => {
                let argument = arguments.first().unwrap_or(&Value::Undefined);
                let slots = self.arena.alloc_with(|| [Cell::new(*argument)]);
                self.arena.alloc(Frame { slots, parent, instance })
            }
            (parameters, slots) => {
                let slots = self.arena.alloc_slice_fill_default(slots as usize);
                let frame = &*self.arena.alloc(Frame { slots, parent, instance });
                self.bind_each(parameters, arguments, frame)?;
                frame
            }
        };
        if let [Statement::Return(result)] = code.body {
            return match result.kind {
                ExprKind::VNode(call) => {
                    result.locates(self.eval_vnode(call, frame)).map(Value::VNode)
                }
                _ => self.eval(result, frame),
            };
        }
        Ok(if let Flow::Return(result) = self.execute_all(code.body, frame)? {
            result
        } else {
            Value::Undefined
        })
    }

    /// `new callee(...arguments)`.
    pub(super) fn construct(&self, callee: Value<'a>, arguments: &[Value<'a>]) -> Eval<Value<'a>> {
        match callee {
            Value::Native(native) => builtins::construct(self, native, arguments),
            Value::Function(Function { kind: FunctionKind::Invented(_), .. })
            | Value::Opaque(_) => self.call(callee, Value::Undefined, arguments),
            Value::Function(_) => Err(Failure::unsupported("`new` on a function of the template")),
            _ => Err(Failure::type_error(format_args!("{callee:?} is not a constructor"))),
        }
    }
}
