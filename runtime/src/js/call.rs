//! Calls functions of every kind.

use super::statement::Flow;
use super::{Frame, Function, FunctionKind, Native, Value, Vm, builtins};
use crate::component::Instance;
use crate::program::{FunctionCode, Statement};
use crate::{Eval, Failure};

impl<'a> Vm<'a> {
    /// `callee.call(this, ...arguments)`.
    pub fn call(
        &self,
        callee: Value<'a>,
        this: Value<'a>,
        arguments: &[Value<'a>],
    ) -> Eval<Value<'a>> {
        self.nested(|| match callee {
            Value::Function(function) => self.call_function(function, arguments),
            Value::Native(Native { call: Some(call), .. }) => call(self, this, arguments),
            Value::Opaque(path) => self.call_opaque(path, arguments),
            _ => Err(Failure::type_error(format_args!("{callee:?} is not a function"))),
        })
    }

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
                content.as_array().inspect(|content| {
                    content.change_traits(self.arena, |traits| traits.key = Some(key))
                });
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
            FunctionKind::Host(function) => function.call(self, arguments),
            FunctionKind::Ref(_) => Err(Failure::type_error("a ref is not a function")),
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
        let slots = self.new_values(code.slots as usize);
        let frame = &*self.arena.alloc_with(|| Frame { slots, parent, instance });
        if code.has_plain_parameters {
            let parameters = &slots[..code.parameters.len()];
            parameters.iter().zip(arguments).for_each(|(slot, &argument)| slot.set(argument));
        } else {
            self.bind_each(code.parameters, arguments, frame)?;
        }
        match code.body {
            [Statement::Return(result)] => self.eval(result, frame),
            body => match self.execute_all(body, frame)? {
                Flow::Return(result) => Ok(result),
                _ => Ok(Value::Undefined),
            },
        }
    }

    /// `new callee(...arguments)`.
    pub(super) fn construct(&self, callee: Value<'a>, arguments: &[Value<'a>]) -> Eval<Value<'a>> {
        match callee {
            Value::Native(native) => builtins::construct(self, native, arguments),
            Value::Function(Function { kind: FunctionKind::Host(_), .. }) | Value::Opaque(_) => {
                self.call(callee, Value::Undefined, arguments)
            }
            Value::Function(_) => Err(Failure::unsupported("`new` on a function of the template")),
            _ => Err(Failure::type_error(format_args!("{callee:?} is not a constructor"))),
        }
    }
}
